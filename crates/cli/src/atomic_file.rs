//! Files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use same_file::Handle;
use tempfile::TempPath;

use crate::guard::OutputKind;
use crate::{signals, streams, terminal};

/// The drafts being written, which an interrupt must not leave behind.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(crate) fn clean_up_on_interrupt() {
    // Without a handler an interrupt still leaves every file whole, so failing to set one is no error.
    let _ = signals::on_request_to_end(|| {
        let drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
        for draft in drafts.iter() {
            let _ = fs::remove_file(draft);
        }
        terminal::error("interrupted; no file was left half written");
        std::process::exit(signals::INTERRUPTED);
    });
}

/// A file that takes the place of its path on [`commit`](Self::commit), and is otherwise dropped.
pub(crate) struct AtomicFile {
    file: BufWriter<File>,
    /// None for a device, a pipe or an open stream, which cannot be replaced.
    draft: Option<TempPath>,
    path: PathBuf,
    may_replace: bool,
}

impl AtomicFile {
    /// Starts to write `content` for `path`, unless the guard refuses that.
    pub(crate) fn create(path: &Path, content: OutputKind<'_>) -> anyhow::Result<Self> {
        let may_replace = !matches!(content, OutputKind::NewSecret);
        let stream = match content {
            OutputKind::NewSecret => Ok(None),
            OutputKind::Games(_) | OutputKind::View(..) if path == "-" => {
                streams::output().map(Some)
            }
            _ => streams::named_by(path),
        };
        let (file, draft, path) = match stream.with_context(|| cannot_write(path))? {
            Some(stream) => (stream, None, path.into()),
            None => {
                content.check(path)?;
                let (file, draft, path) =
                    draft_of(path, content).with_context(|| cannot_write(path))?;
                (file, Some(draft), path)
            }
        };
        Ok(Self { file: BufWriter::with_capacity(1 << 16, file), draft, path, may_replace })
    }

    pub(crate) fn commit(mut self) -> anyhow::Result<()> {
        self.flush()?;
        let Self { file, draft: Some(draft), path, may_replace } = self else { return Ok(()) };
        file.get_ref().sync_all().with_context(|| cannot_write(&path))?;
        drop(file);
        let moved = if may_replace { draft.persist(&path) } else { draft.persist_noclobber(&path) };
        moved.map_err(io::Error::from).with_context(|| cannot_write(&path))
    }

    /// Replaces the file at `path` with `bytes`.
    pub(crate) fn replace(
        path: &Path,
        content: OutputKind<'_>,
        bytes: impl AsRef<[u8]>,
    ) -> anyhow::Result<()> {
        let mut file = Self::create(path, content)?;
        file.write_all(bytes.as_ref())?;
        file.commit()
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", cannot_write(&self.path)))
    }
}

/// A new file beside the one that `path` leads to, its name, and that file's.
fn draft_of(path: &Path, content: OutputKind<'_>) -> io::Result<(File, TempPath, PathBuf)> {
    // A link keeps pointing at the file, which is what gets replaced.
    let path = if path.is_symlink() { fs::canonicalize(path)? } else { path.into() };
    let mut drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    builder.prefix(".tileproof-");
    // A temporary file is its owner's alone, and any other has the usual permissions.
    let draft = if content.is_secret() {
        builder.tempfile_in(folder)
    } else {
        builder.make_in(folder, |draft| File::create_new(draft))
    };
    let (file, draft) = draft.map_err(|error| io::Error::from(error.kind()))?.into_parts();
    drafts.retain(|earlier| earlier.exists());
    drafts.push(draft.to_path_buf());
    if let Some(old) = fs::metadata(&path).ok().filter(|_| !content.is_secret()) {
        file.set_permissions(old.permissions())?;
    }
    Ok((file, draft, path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(|error| self.named(error))
    }
}

/// Keeps other runs of tileproof from replacing a file between our reading and our replacing it.
pub(crate) struct Lock(Handle);

impl Lock {
    /// Waits for the file at `path`, which must exist.
    pub(crate) fn wait_for(path: &Path) -> io::Result<Self> {
        loop {
            let handle = Handle::from_path(path)?;
            handle.as_file().lock()?;
            // Whoever held the lock may have put another file at the path.
            if handle == Handle::from_path(path)? {
                return Ok(Self(handle));
            }
        }
    }

    /// The file's bytes, or the first `most` of them.
    pub(crate) fn read(&self, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.as_file().take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
