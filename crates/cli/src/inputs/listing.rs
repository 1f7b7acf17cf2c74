//! The inputs at and under some paths.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::bail;
use indicatif::ProgressBar;
use tileproof_logs::{ReadOptions, Reader};

use tileproof_record::text;
use walkdir::{DirEntry, WalkDir};

use super::field_file::FieldFile;
use super::named::{name_of, open};
use crate::streams;

/// What a folder holds beside its logs.
const NEVER_LOGS: &str = "md rst html css pdf png jpg jpeg gif svg mp4 toml yaml yml ini lock py pyc \
    ipynb js ts rs sh pt pth ckpt h5 onnx safetensors key";

/// How the names start of what Spark, Dask and Delta Lake keep beside the shards of a data set.
const DATA_SET_MARKERS: [&str; 7] = [
    "_SUCCESS",
    "_metadata",
    "_common_metadata",
    "_started_",
    "_committed_",
    "_temporary",
    "_delta_log",
];

pub(super) struct InputFile {
    pub(super) path: PathBuf,
    /// None for a stream.
    pub(super) size: Option<u64>,
    /// Whether it is a file that was found in a folder, and not named.
    pub(super) is_found: bool,
    /// All the files of a log that has an `.npy` file for each field.
    field_files: Vec<PathBuf>,
    /// Why it could not be listed.
    failure: Option<io::Error>,
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) inputs: Vec<InputFile>,
    pub(super) passed_over: Vec<String>,
}

impl Listing {
    pub(super) fn add(&mut self, path: &Path) -> anyhow::Result<()> {
        if path == "-" || !path.is_dir() {
            let size = path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
            self.inputs.push(InputFile {
                path: path.into(),
                size,
                is_found: false,
                field_files: Vec::new(),
                failure: None,
            });
            return Ok(());
        }
        let listed = self.inputs.len();
        self.add_folder(path);
        if cfg!(feature = "numpy") {
            self.join_field_files(listed);
        }
        if self.inputs.len() > listed {
            return Ok(());
        }
        if self.passed_over.is_empty() {
            bail!("no game found in {}", path.display());
        }
        bail!("no game found in {}; {}", path.display(), text::passed_over(&self.passed_over))
    }

    /// Makes one input of the `.npy` files from `first` on that are the fields of one log.
    fn join_field_files(&mut self, first: usize) {
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for (index, input) in self.inputs.iter().enumerate().skip(first) {
            if let Some(file) = FieldFile::of(&input.path) {
                groups
                    .entry((input.path.parent().map(Path::to_owned), file.log))
                    .or_default()
                    .push(index);
            }
        }
        let is_beside_boards = |&index: &usize| {
            FieldFile::of(&self.inputs[index].path).is_some_and(|file| file.is_beside_boards())
        };
        let logs = Vec::from_iter(
            groups
                .into_values()
                .filter(|files| files.len() > 1 && files.iter().any(is_beside_boards)),
        );
        let mut joined = BTreeSet::new();
        for files in logs {
            self.inputs[files[0]].field_files =
                files.iter().map(|&index| self.inputs[index].path.clone()).collect();
            self.inputs[files[0]].size = files.iter().map(|&index| self.inputs[index].size).sum();
            joined.extend(files.into_iter().skip(1));
        }
        let mut index = 0..;
        self.inputs.retain(|_| index.next().is_some_and(|index| !joined.contains(&index)));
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
                Ok(entry) => self.inputs.push(InputFile {
                    size: entry.metadata().ok().map(|file| file.len()),
                    path: entry.into_path(),
                    is_found: true,
                    field_files: Vec::new(),
                    failure: None,
                }),
                Err(error) => self.inputs.push(InputFile {
                    path: error.path().unwrap_or(folder).into(),
                    size: Some(0),
                    is_found: false,
                    field_files: Vec::new(),
                    failure: Some(io::Error::other(error.to_string())),
                }),
            }
        }
    }
}

/// Whether something in a folder is hidden, is no plain file, or is named as no log is.
fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if name.starts_with('.') || DATA_SET_MARKERS.iter().any(|marker| name.starts_with(marker)) {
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

impl InputFile {
    pub(super) fn open(self, options: &ReadOptions, bar: &ProgressBar) -> Reader<'static> {
        let name = name_of(&self.path);
        #[cfg(feature = "numpy")]
        if let [first, ..] = &self.field_files[..] {
            let open =
                |path: &PathBuf| (FieldFile::of(path).unwrap_or_default().field, File::open(path));
            let pattern = FieldFile::of(first).unwrap_or_default().pattern;
            bar.inc(self.size.unwrap_or(0));
            return Reader::of_field_files(
                self.field_files.iter().map(open).collect(),
                &name_of(&first.with_file_name(pattern)),
                options,
            );
        }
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
