//! The inputs at and under some paths.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::bail;
use indicatif::ProgressBar;
use tileproof_record::{ReadOptions, Reader};
use tileproof_verify::words;
use walkdir::{DirEntry, WalkDir};

use super::named::{name_of, open};
use crate::streams;

/// What a folder holds beside its logs.
const NEVER_LOGS: &str = "md rst html css pdf png jpg jpeg gif svg mp4 toml yaml yml ini lock py pyc \
    ipynb js ts rs sh pt pth ckpt h5 onnx safetensors key";

pub(super) struct Input {
    pub(super) path: PathBuf,
    /// None for a stream.
    pub(super) size: Option<u64>,
    /// Whether it is a file that was found in a folder, and not named.
    pub(super) is_found: bool,
    /// Why it could not be listed.
    failure: Option<io::Error>,
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) inputs: Vec<Input>,
    pub(super) passed_over: Vec<String>,
}

impl Listing {
    pub(super) fn add(&mut self, path: &Path) -> anyhow::Result<()> {
        if path == "-" || !path.is_dir() {
            let size = path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
            self.inputs.push(Input { path: path.into(), size, is_found: false, failure: None });
            return Ok(());
        }
        let listed = self.inputs.len();
        self.add_folder(path);
        if self.inputs.len() > listed {
            return Ok(());
        }
        if self.passed_over.is_empty() {
            bail!("no game found in {}", path.display());
        }
        bail!("no game found in {}; {}", path.display(), words::passed_over(&self.passed_over))
    }

    fn add_folder(&mut self, folder: &Path) {
        let mut entries =
            WalkDir::new(folder).follow_links(true).sort_by_file_name().min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_file() && streams::is_written(entry.path()) => {}
                Ok(entry) if is_passed_over(&entry) => {
                    if entry.file_type().is_dir() {
                        entries.skip_current_dir();
                    }
                    self.passed_over.push(name_of(entry.path()));
                }
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => self.inputs.push(Input {
                    size: entry.metadata().ok().map(|file| file.len()),
                    path: entry.into_path(),
                    is_found: true,
                    failure: None,
                }),
                Err(error) => self.inputs.push(Input {
                    path: error.path().unwrap_or(folder).into(),
                    size: Some(0),
                    is_found: false,
                    failure: Some(io::Error::other(error.to_string())),
                }),
            }
        }
    }
}

/// Whether something in a folder is hidden, is no plain file, or is named as no log is.
fn is_passed_over(entry: &DirEntry) -> bool {
    if entry.file_name().as_encoded_bytes().starts_with(b".") {
        return true;
    }
    if !entry.file_type().is_file() {
        return !entry.file_type().is_dir();
    }
    let is_never_a_log = |extension: &OsStr| {
        NEVER_LOGS.split(' ').any(|never| extension.eq_ignore_ascii_case(never))
    };
    entry.path().extension().is_some_and(is_never_a_log)
}

impl Input {
    pub(super) fn open(self, options: &ReadOptions, bar: &ProgressBar) -> Reader<'static> {
        let name = name_of(&self.path);
        if let Some(size @ 1..) = self.size
            && self.path != Path::new("-")
            && !streams::is_written(&self.path)
            && let Ok(file) = File::open(&self.path)
        {
            return Reader::seekable(Counted(file, bar.clone()).take(size), &name, options);
        }
        let opened = match self.failure {
            Some(failure) => Err(failure),
            None => open(&self.path),
        };
        let stream = opened.unwrap_or_else(|error| Box::new(Failed(Some(error))));
        // A program further down the pipe may be writing our own output into the folder.
        let stream = stream.take(self.size.filter(|_| self.is_found).unwrap_or(u64::MAX));
        Reader::new(bar.wrap_read(stream), &name, options)
    }
}

/// A file whose reads move a progress bar, and whose seeks do not.
struct Counted(File, ProgressBar);

impl Read for Counted {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).inspect(|&count| self.1.inc(count as u64))
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// An input that could not be opened, which is reported in its place among the others.
struct Failed(Option<io::Error>);

impl Read for Failed {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}
