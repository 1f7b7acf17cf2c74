//! The files behind standard input, output and error.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::LazyLock;

use same_file::Handle;

/// Standard output and error, where they go to plain files.
static WRITTEN: LazyLock<Vec<Handle>> = LazyLock::new(|| {
    let is_plain = |handle: &Handle| handle.as_file().metadata().is_ok_and(|found| found.is_file());
    [Handle::stdout(), Handle::stderr()].into_iter().flatten().filter(is_plain).collect()
});

/// The plain file at `path`, or behind standard input for `-`.
pub(crate) fn plain_file(path: &Path) -> Option<Handle> {
    if path == "-" {
        return Handle::stdin().ok();
    }
    // Opening a named pipe would wait for its other end.
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// Whether both paths lead to one plain file.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// Whether this run's standard output or error goes to the input at `path`.
pub(crate) fn is_written(path: &Path) -> bool {
    !WRITTEN.is_empty() && plain_file(path).is_some_and(|file| WRITTEN.contains(&file))
}

/// The device, pipe or open stream that `path` names. A file behind a stream is added to, as the
/// shell that opened it meant.
pub(crate) fn named_by(path: &Path) -> io::Result<Option<File>> {
    // Here `-` is a file of that name, and not standard input.
    let file = plain_file(path).filter(|_| path != "-");
    if let Some(stream) = WRITTEN.iter().find(|&stream| file.as_ref() == Some(stream)) {
        return stream.as_file().try_clone().map(Some);
    }
    let is_descriptor =
        path.is_symlink() && (path.starts_with("/dev") || path.starts_with("/proc"));
    if path.exists() && (is_descriptor || !path.is_file()) {
        return File::options().append(true).open(path).map(Some);
    }
    Ok(None)
}

/// Standard output, whatever it goes to.
pub(crate) fn output() -> io::Result<File> {
    Handle::stdout()?.as_file().try_clone()
}

/// If standard output goes to a plain file, makes that its owner's alone.
pub(crate) fn make_output_private() -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;

        let output = output()?;
        if output.metadata()?.is_file() {
            output.set_permissions(PermissionsExt::from_mode(0o600))?;
        }
    }
    Ok(())
}
