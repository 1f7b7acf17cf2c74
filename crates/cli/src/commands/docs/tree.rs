//! The files that `docs` was given: its pages, its pictures, and where it may write.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

const PAGES: [&str; 6] = ["md", "markdown", "mdx", "txt", "rst", "adoc"];
const PICTURES: [&str; 2] = ["svg", "png"];
const BUILD_FOLDERS: [&str; 2] = ["node_modules", "target"];

#[derive(Default)]
pub(super) struct Tree {
    /// Each page's real path, and the path to show for it.
    pub(super) pages: BTreeMap<PathBuf, PathBuf>,
    /// The same for the pictures that tileproof drew, until a page turns out to use them.
    pub(super) unused: BTreeMap<PathBuf, PathBuf>,
    folders: Vec<PathBuf>,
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
            error
                .into_io_error()
                .map_or(anyhow::anyhow!("a loop of links"), Into::into)
                .context(path)
        })?;
        let (path, is_given) = (entry.path(), entry.depth() == 0);
        let is_file_of = |kinds: &[&str]| entry.file_type().is_file() && has_extension(path, kinds);
        let shown = path.strip_prefix(".").unwrap_or(path).to_owned();
        if is_given && path.is_dir() {
            self.folders.push(real_path(path)?);
        } else if is_given || is_file_of(&PAGES) {
            ensure!(path.is_file(), "{}: expected a page or a folder", path.display());
            let real = real_path(path)?;
            self.folders.extend(real.parent().filter(|_| is_given).map(Path::to_owned));
            self.pages.insert(real, shown);
        } else if is_file_of(&PICTURES) && is_generated(path) {
            self.unused.insert(real_path(path)?, shown);
        }
        Ok(())
    }

    /// The real path of a picture that may be written, whether or not it exists yet.
    pub(super) fn writable(&self, picture: &Path) -> Result<PathBuf> {
        let shown = picture.display();
        ensure!(has_extension(picture, &PICTURES), "found {shown}, expected a .svg or .png file");
        let real = real_path(picture)?;
        ensure!(
            self.folders.iter().any(|folder| real.starts_with(folder)),
            "{shown} is outside the folder given; give a folder that holds both it and the page"
        );
        Ok(real)
    }

    /// Notes the pictures that a page in `folder` names, in a link, a tag or a sentence.
    pub(super) fn note_uses(&mut self, folder: &Path, text: &str) {
        self.unused.retain(|picture, _| !mentions(text, folder, picture));
    }
}

fn mentions(text: &str, folder: &Path, picture: &Path) -> bool {
    let name = picture.file_name().unwrap_or_default().to_string_lossy();
    let is_in_path = |c: char| c.is_alphanumeric() || "/\\.-_%".contains(c);
    [name.replace(' ', "%20"), name.to_string()].iter().any(|spelling| {
        text.match_indices(spelling.as_str()).any(|(at, _)| {
            let before = &text[text[..at].trim_end_matches(is_in_path).len()..at];
            let named = folder.join(before.replace('\\', "/")).join(&*name).canonicalize();
            // A URL or a path from a site's root leads to no file here, and may mean this one.
            (before.is_empty() || before.ends_with(['/', '\\']))
                && named.map_or(true, |named| named == picture)
        })
    })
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

fn has_extension(path: &Path, kinds: &[&str]) -> bool {
    path.extension().is_some_and(|found| kinds.iter().any(|kind| found.eq_ignore_ascii_case(kind)))
}

fn is_generated(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok()
        && tileproof_render::is_generated(&start)
}
