mod encoding;
mod figure;
mod report;
mod tree;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use encoding::Encoding;
use figure::{Figure, Picture};
use report::Report;
use tileproof_render::page::{Marker, Page};
use tree::Tree;

use crate::atomic_file::AtomicFile;

/// Keep the diagrams in Markdown and text pages true
///
/// Draws what each `<!-- tileproof render ARGS -->` marker asks for, up to its
/// `<!-- /tileproof -->`, and checks the diagrams that were typed without markers.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Pages, and folders of them; nothing is written outside these folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing, and show what is out of date
    #[arg(long)]
    check: bool,
}

const EXAMPLES: &str = "\
Examples:
  tileproof docs README.md docs           Draw and refresh
  tileproof docs --check README.md docs   In CI

Exit status: 0 all true; 1 a diagram is stale or wrong; 2 a broken marker, a missing file or
nothing to check";

const MAX_PAGE_MIB: u64 = 16;

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let (mut tree, mut report) = (Tree::default(), Report::new(self.check));
        self.paths.iter().flat_map(|path| tree.add(path)).for_each(|error| report.error(&error));
        let pages = std::mem::take(&mut tree.pages);
        let mut run = Run { check: self.check, tree, report, drawn: HashMap::new() };
        for page in pages.values() {
            let changes = run.changes(page).with_context(|| page.display().to_string());
            match changes {
                Ok(changes) => changes.iter().for_each(|change| run.apply(change)),
                Err(error) => run.report.error(&error),
            }
            run.report.flush()?;
        }
        run.report.finish(&self.paths, run.tree.unused.values())
    }
}

/// A file that is not as its markers would have it.
struct Change {
    path: PathBuf,
    bytes: Vec<u8>,
    /// The text now and as it should be, if the file exists and is text.
    texts: Option<(String, String)>,
}

struct Run {
    check: bool,
    tree: Tree,
    report: Report,
    /// The bytes of each picture so far, to notice two markers that fight over one file.
    drawn: HashMap<PathBuf, Vec<u8>>,
}

impl Run {
    /// What the page at `path` needs, pictures first. A page with a broken marker is left alone.
    fn changes(&mut self, path: &Path) -> Result<Vec<Change>> {
        let (encoding, text) = Encoding::decode(&read(path, MAX_PAGE_MIB)?)?;
        let page = Page::parse(&text);
        let place = |line| format!("{}:{line}", path.display());
        self.report.page(path, &page);
        for error in page.errors() {
            self.report.error(&anyhow!(error.clone()).context(place(error.line())));
        }

        let (mut contents, mut changes, mut unnamed) = (Vec::new(), Vec::new(), 0);
        for marker in page.markers() {
            let figure = Figure::of(marker, path, &mut unnamed).and_then(|figure| {
                if let Some(picture) = figure.picture {
                    changes.extend(self.picture_change(picture, &page, marker)?);
                }
                Ok(figure.content)
            });
            match figure {
                Ok(content) => contents.push(content),
                Err(error) => self.report.error(&error.context(place(marker.line()))),
            }
        }
        if !page.errors().is_empty() || contents.len() < page.markers().len() {
            return Ok(Vec::new());
        }
        let filled = page.filled(contents);
        self.tree.note_uses(path.parent().unwrap_or(path), &filled);
        if filled != text {
            let bytes = encoding.encode(&filled)?;
            changes.push(Change { path: path.into(), bytes, texts: Some((text, filled)) });
        }
        Ok(changes)
    }

    fn picture_change(
        &mut self,
        Picture { path, link, bytes }: Picture,
        page: &Page<'_>,
        marker: &Marker,
    ) -> Result<Option<Change>> {
        let (real, shown) = (self.tree.writable(&path)?, path.display());
        self.tree.unused.remove(&real);
        if let Some(earlier) = self.drawn.get(&real) {
            ensure!(*earlier == bytes, "another marker draws something else into {shown}");
            return Ok(None);
        }
        self.drawn.insert(real, bytes.clone());
        if !path.exists() {
            return Ok(Some(Change { path, bytes, texts: None }));
        }
        let old = read(&path, 16 * MAX_PAGE_MIB).with_context(|| shown.to_string())?;
        ensure!(
            tileproof_render::is_generated(&old) || page.content(marker).contains(&link),
            "{shown} was not drawn by tileproof; delete it, or choose another name with -o"
        );
        let Ok(new) = str::from_utf8(&bytes) else {
            return Ok((old != bytes).then_some(Change { path, bytes, texts: None }));
        };
        // A checkout or an editor may have given an SVG other line endings, or a byte order mark.
        let old = tileproof_record::decode_text(&old).replace("\r\n", "\n");
        let texts = (old != new).then(|| (old, new.to_owned()));
        Ok(texts.is_some().then_some(Change { path, bytes, texts }))
    }

    /// Makes a change or, in a check, shows it.
    fn apply(&mut self, change: &Change) {
        let write = || {
            let folder = change.path.parent().unwrap_or(Path::new(""));
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            AtomicFile::replace(&change.path, &change.bytes)
        };
        match if self.check { Ok(()) } else { write() } {
            Ok(()) => self.report.change(&change.path, change.texts.as_ref()),
            Err(error) => self.report.error(&error),
        }
    }
}

fn read(path: &Path, max_mib: u64) -> Result<Vec<u8>> {
    ensure!(path.is_file(), "expected a plain file");
    let mut bytes = Vec::new();
    File::open(path)?.take((max_mib << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= max_mib << 20, "the file is larger than {max_mib} MiB");
    Ok(bytes)
}
