//! The files that `docs` was given: its pages, its pictures, and where it may write.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, WalkBuilder};
use tileproof_render::page::Page;
use tileproof_render::{PICTURE_EXTENSIONS, SIGNATURE_BYTES};

use super::unused::Unused;
use crate::commands::render::project::{Defaults, repository};

/// Folders that are skipped even if no `.gitignore` lists them.
const BUILD_FOLDERS: [&str; 4] = ["node_modules", "target", "_build", "_site"];

pub(super) struct Tree {
    /// Each page's real path, with the path to show for it and its project's defaults.
    pub(super) pages: BTreeMap<PathBuf, (PathBuf, Defaults)>,
    pub(super) unused: Unused,
    /// Where pictures may be written.
    folders: HashSet<PathBuf>,
    excluded: Gitignore,
}

impl Tree {
    /// An empty tree, to which no path is added that matches one of the `excluded` patterns.
    pub(super) fn new(excluded: &[String]) -> Result<Self> {
        let excluded = patterns(&real_path(Path::new("."))?, excluded).context("--exclude")?;
        Ok(Self {
            pages: BTreeMap::new(),
            unused: Unused::default(),
            folders: HashSet::new(),
            excluded,
        })
    }

    /// Adds a page, or everything in a folder that Git does not ignore. Returns what could not be read.
    pub(super) fn add(&mut self, path: &Path) -> Vec<anyhow::Error> {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_hidden = name.starts_with('.') && name != ".github";
            !is_hidden && !BUILD_FOLDERS.contains(&&*name)
        };
        // Outside a repository a `.gitignore` counts too. Inside one, those above it do not.
        let is_in_repository = real_path(path).is_ok_and(|real| repository(&real).is_some());
        let mut walk = WalkBuilder::new(path);
        walk.hidden(false).require_git(is_in_repository).filter_entry(is_wanted);
        walk.build().filter_map(|entry| self.add_entry(entry).err()).collect()
    }

    fn add_entry(&mut self, entry: Result<DirEntry, ignore::Error>) -> Result<()> {
        let entry = entry?;
        let path = entry.path();
        let is_given = entry.depth() == 0;
        let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
        if is_given && path.is_dir() {
            self.folders.insert(real_path(path)?);
            return Ok(());
        }
        let is_page = is_given || (is_file && Page::has_format(extension(path)));
        if !(is_page || (is_file && is_picture(path) && is_generated(path))) {
            return Ok(());
        }
        ensure!(path.is_file(), "{}: expected a page or a folder", path.display());
        let real = real_path(path)?;
        let defaults = Defaults::find(&real)?;
        let of_project = patterns(&defaults.folder, &defaults.exclude).context("exclude")?;
        if matches(&self.excluded, &real) || matches(&of_project, &real) {
            return Ok(());
        }
        if is_given {
            self.folders.extend(repository(&real).or(real.parent()).map(Path::to_owned));
        }
        let shown = path.strip_prefix(".").unwrap_or(path).to_owned();
        if is_page {
            self.pages.insert(real, (shown, defaults));
        } else {
            self.unused.insert(real, shown);
        }
        Ok(())
    }

    /// The real path of a picture that may be written, whether or not it exists yet.
    pub(super) fn writable(&self, picture: &Path) -> Result<PathBuf> {
        let shown = picture.display();
        ensure!(is_picture(picture), "found {shown}, expected a .svg, .png or .gif file");
        let real = real_path(picture)?;
        ensure!(
            real.ancestors().any(|folder| self.folders.contains(folder)),
            "{shown} is outside the folder given; give a folder that holds both it and the page"
        );
        Ok(real)
    }
}

/// `lines` as a `.gitignore` in `folder`.
fn patterns(folder: &Path, lines: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    for line in lines {
        builder.add_line(
            None,
            &line.strip_prefix("./").map_or(line.clone(), |rest| format!("/{rest}")),
        )?;
    }
    Ok(builder.build()?)
}

fn matches(patterns: &Gitignore, file: &Path) -> bool {
    // For a file elsewhere, only patterns that name no folder from the top can match.
    let inside = file.strip_prefix(patterns.path()).unwrap_or(file);
    let relative: PathBuf =
        inside.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    patterns.matched_path_or_any_parents(relative, false).is_ignore()
}

/// The path from the folder `images` to `picture`. Both start from `folder`, which holds their page.
pub(super) fn link_from(images: &str, folder: &Path, picture: &str) -> Result<String> {
    ensure!(
        !images.starts_with('/') && !images.contains([':', '{']),
        "found the imagesdir {images}, expected a folder relative to the page"
    );
    let folder = real_path(&folder.join("."))?;
    // A browser resolves `..` by the text of the path, and follows no link.
    let resolved = |path: &str| {
        let mut parts =
            Vec::from_iter(folder.iter().map(|part| part.to_string_lossy().into_owned()));
        for part in path.split('/').filter(|part| !["", "."].contains(part)) {
            if part == ".." {
                parts.truncate(parts.len().saturating_sub(1))
            } else {
                parts.push(part.into())
            }
        }
        parts
    };
    let [from, to] = [images, picture].map(resolved);
    let shared = from.iter().zip(&to).take_while(|(from, to)| from == to).count();
    Ok("../".repeat(from.len() - shared) + &to[shared..].join("/"))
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
    PICTURE_EXTENSIONS.iter().any(|kind| extension(path).eq_ignore_ascii_case(kind))
}

fn is_generated(path: &Path) -> bool {
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(SIGNATURE_BYTES as u64).read_to_end(&mut start))
        .is_ok()
        && tileproof_render::is_generated(&start)
}
