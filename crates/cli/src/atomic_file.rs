//! Files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use tempfile::TempPath;

use crate::terminal;

/// The drafts being written, which an interrupt must not leave behind.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// What a shell reports for an interrupt.
const INTERRUPTED: i32 = 130;

pub(crate) fn clean_up_on_interrupt() {
    // Without a handler an interrupt still leaves every file whole, so failing to set one is no error.
    let _ = ctrlc::set_handler(|| {
        let drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
        drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
        terminal::error("interrupted; no file was left half written");
        std::process::exit(INTERRUPTED);
    });
}

/// A file that takes the place of its path on [`commit`](Self::commit), and is otherwise dropped.
pub(crate) struct AtomicFile {
    file: BufWriter<File>,
    /// None for a device or a pipe, which cannot be replaced.
    draft: Option<TempPath>,
    path: PathBuf,
}

impl AtomicFile {
    pub(crate) fn create(path: &Path) -> anyhow::Result<Self> {
        Self::open(path).with_context(|| cannot_write(path))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self {
                file: BufWriter::new(File::create(path)?),
                draft: None,
                path: path.into(),
            });
        }
        // A link keeps pointing at the file, which is what gets replaced.
        let path = if path.is_symlink() { fs::canonicalize(path)? } else { path.into() };
        let mut drafts = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = path.parent().unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new()
            .prefix(".tileproof-")
            .make_in(folder, |draft| File::create_new(draft));
        let (file, draft) = draft.map_err(|error| io::Error::from(error.kind()))?.into_parts();
        drafts.retain(|earlier| earlier.exists());
        drafts.push(draft.to_path_buf());
        old.into_iter().try_for_each(|old| file.set_permissions(old.permissions()))?;
        Ok(Self { file: BufWriter::with_capacity(1 << 16, file), draft: Some(draft), path })
    }

    pub(crate) fn commit(mut self) -> anyhow::Result<()> {
        self.flush()?;
        let Self { file, draft: Some(draft), path } = self else { return Ok(()) };
        let synced = file.get_ref().sync_all();
        drop(file);
        synced.and_then(|()| Ok(draft.persist(&path)?)).with_context(|| cannot_write(&path))
    }

    /// Replaces the file at `path` with `contents`.
    pub(crate) fn replace(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(contents.as_ref())?;
        file.commit()
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", cannot_write(&self.path)))
    }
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
