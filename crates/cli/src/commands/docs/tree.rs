//! The files that `docs` was given: its pages, its pictures, and where it may write.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tileproof_render::page::Page;
use walkdir::{DirEntry, WalkDir};

use super::unused::Unused;

const PICTURES: [&str; 2] = ["svg", "png"];
const BUILD_FOLDERS: [&str; 2] = ["node_modules", "target"];

#[derive(Default)]
pub(super) struct Tree {
    /// Each page's real path, and the path to show for it.
    pub(super) pages: BTreeMap<PathBuf, PathBuf>,
    pub(super) unused: Unused,
    folders: HashSet<PathBuf>,
}

impl Tree {
    /// Adds a page, or everything in a folder, and returns what could not be read.
    pub(super) fn add(&mut self, path: &Path) -> Vec<anyhow::Error> {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_hidden = name.starts_with('.') && name != ".github";
            entry.depth() == 0 || !(is_hidden || BUILD_FOLDERS.contains(&&*name))
        };
        let entries = WalkDir::new(path).into_iter().filter_entry(is_wanted);
        entries.filter_map(|entry| self.add_entry(entry).err()).collect()
    }

    fn add_entry(&mut self, entry: Result<DirEntry, walkdir::Error>) -> Result<()> {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(Path::new("")).display().to_string();
            let cause = error.into_io_error().unwrap_or(io::Error::other("a loop of links"));
            anyhow::Error::from(cause).context(path)
        })?;
        let path = entry.path();
        let is_given = entry.depth() == 0;
        let is_file = entry.file_type().is_file();
        let shown = path.strip_prefix(".").unwrap_or(path).to_owned();
        if is_given && path.is_dir() {
            self.folders.insert(real_path(path)?);
        } else if is_given || (is_file && Page::has_format(extension(path))) {
            ensure!(path.is_file(), "{}: expected a page or a folder", path.display());
            let real = real_path(path)?;
            self.folders.extend(real.parent().filter(|_| is_given).map(Path::to_owned));
            self.pages.insert(real, shown);
        } else if is_file && is_picture(path) && is_generated(path) {
            self.unused.insert(real_path(path)?, shown);
        }
        Ok(())
    }

    /// The real path of a picture that may be written, whether or not it exists yet.
    pub(super) fn writable(&self, picture: &Path) -> Result<PathBuf> {
        let shown = picture.display();
        ensure!(is_picture(picture), "found {shown}, expected a .svg or .png file");
        let real = real_path(picture)?;
        ensure!(
            real.ancestors().any(|folder| self.folders.contains(folder)),
            "{shown} is outside the folder given; give a folder that holds both it and the page"
        );
        Ok(real)
    }
}

/// `path` made absolute, with the links resolved in the part of it that exists.
fn real_path(path: &Path) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        if matches!(part, Component::Normal(_)) && real.symlink_metadata().is_ok() {
            real = real.canonicalize().with_context(|| path.display().to_string())?;
        }
    }
    Ok(real)
}

pub(super) fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

fn is_picture(path: &Path) -> bool {
    PICTURES.iter().any(|kind| extension(path).eq_ignore_ascii_case(kind))
}

fn is_generated(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok()
        && tileproof_render::is_generated(&start)
}
