mod figure;
mod report;
mod tree;
mod unused;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail, ensure};
use figure::{MarkerDrawer, Picture};
use report::DocsReport;
use tileproof_render::page::Page;
use tileproof_render::{is_edited, is_generated};
use tree::Tree;

use super::render::project::Defaults;
use crate::atomic_file::AtomicFile;
use crate::guard::OutputKind;
use crate::inputs::read_whole;
use crate::writing::{create_folder, hash};

/// Draw and check the diagrams in Markdown, MDX, reStructuredText and AsciiDoc pages
///
/// Fills the lines between `<!-- tileproof render ARGS -->` and `<!-- /tileproof -->` with the
/// diagram that ARGS asks for. It also checks diagrams that you typed without markers. The other
/// formats use their own comments as markers: `{/* ... */}`, `.. ` and `// `.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Pages, or folders of pages. In a folder, files that Git ignores are skipped
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing, and show what is out of date
    #[arg(long)]
    check: bool,
    /// Skip the paths that match this .gitignore pattern. Repeat it for several
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Fail if a typed diagram cannot be checked, unless it has a `skip` marker
    #[arg(long)]
    strict: bool,
    /// Succeed even if there is no diagram, as a commit hook should
    #[arg(long)]
    allow_empty: bool,
}

const EXAMPLES: &str = "\
Examples:
  tileproof docs README.md docs           Draw and refresh the diagrams
  tileproof docs --check README.md docs   Check them in CI

Set defaults, such as theme = \"classic\", in a file named tileproof-docs.toml.

Exit status:
  0  every diagram is right
  1  a diagram is out of date or wrong
  2  a marker is broken, a file is missing, or there is no diagram";

const MAX_PAGE_MIB: usize = 16;
/// For one picture, and for all the new pictures of a page.
const MAX_PICTURES_MIB: usize = 256;

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let mut tree = Tree::new(&self.exclude)?;
        let mut report = DocsReport::new(self.check, self.strict);
        let mut errors: Vec<_> = self.paths.iter().flat_map(|path| tree.add(path)).collect();
        // A fault in the project's defaults is met at every page.
        errors.dedup_by_key(|error| error.to_string());
        errors.iter().for_each(|error| report.error(error));
        let pages = std::mem::take(&mut tree.pages);
        let mut run = Refresh {
            check: self.check,
            tree,
            report,
            drawer: MarkerDrawer::new(),
            drawn: HashMap::new(),
        };
        for (page, defaults) in pages.values() {
            let changes = run.changes(page, defaults).with_context(|| page.display().to_string());
            match changes {
                Ok(changes) => changes.iter().for_each(|change| run.apply(change)),
                Err(error) => run.report.error(&error),
            }
            run.report.flush()?;
        }
        run.report.finish(&self.paths, &run.tree.unused.into_sorted(), self.allow_empty)
    }
}

/// A file that is not as its markers would have it.
struct FileChange {
    path: PathBuf,
    bytes: Vec<u8>,
    /// In a check, the text now and as it should be, if the file exists and is text.
    texts: Option<(String, String)>,
}

impl FileChange {
    fn write(&self) -> Result<()> {
        create_folder(self.path.parent().unwrap_or(Path::new("")))?;
        AtomicFile::replace(&self.path, OutputKind::Update, &self.bytes)
    }
}

struct Refresh {
    check: bool,
    tree: Tree,
    report: DocsReport,
    drawer: MarkerDrawer,
    /// A hash of each picture so far, to notice two markers that fight over one file.
    drawn: HashMap<PathBuf, u64>,
}

impl Refresh {
    /// What the page at `path` needs, pictures first. A page with a broken marker is left alone.
    fn changes(&mut self, path: &Path, defaults: &Defaults) -> Result<Vec<FileChange>> {
        let file = page_text(read_whole(path, MAX_PAGE_MIB << 20, "a page")?)?;
        let text = file.trim_start_matches('\u{feff}');
        let extension = tree::extension(path);
        let page = Page::parse_as(text, extension);
        let has_markers = !(page.markers().is_empty() && page.errors().is_empty());
        ensure!(
            !has_markers || extension.is_empty() || Page::has_format(extension),
            "found markers in a .{extension} file, expected Markdown, MDX, reStructuredText or AsciiDoc; \
             for this page, draw a picture with `tileproof render -o` and link to it"
        );
        let place = |line| format!("{}:{line}", path.display());
        self.report.page(path, &page)?;
        for error in page.errors() {
            self.report.error(&anyhow!(error.clone()).context(place(error.line())));
        }

        let mut contents = Vec::new();
        let mut changes = Vec::new();
        let mut unnamed = 0;
        let mut text_bytes = 0;
        let mut picture_bytes = 0;
        for marker in page.markers() {
            let drawn = self.drawer.draw(marker, path, defaults, &mut unnamed).and_then(|figure| {
                self.report.contradictions(&place(marker.line()), &figure.contradictions);
                let change = figure.picture.map(|picture| self.picture_change(picture));
                Ok((figure.content, change.transpose()?.flatten()))
            });
            match drawn {
                Ok((content, change)) => {
                    text_bytes += content.len();
                    picture_bytes += change.as_ref().map_or(0, |change| change.bytes.len());
                    contents.push(content);
                    changes.extend(change);
                }
                Err(error) => self.report.error(&error.context(place(marker.line()))),
            }
            ensure!(
                text_bytes <= MAX_PAGE_MIB << 20 && picture_bytes <= MAX_PICTURES_MIB << 20,
                "its diagrams take over {MAX_PAGE_MIB} MiB, or its pictures {MAX_PICTURES_MIB} MiB"
            );
        }
        if !page.errors().is_empty() || contents.len() < page.markers().len() {
            return Ok(Vec::new());
        }
        let filled = page.filled(contents);
        ensure!(filled.len() <= MAX_PAGE_MIB << 20, "filled, it would be over {MAX_PAGE_MIB} MiB");
        self.tree.unused.remove_named(path.parent().unwrap_or(path), &filled);
        if filled != text {
            let bytes = [&file[..file.len() - text.len()], &filled].concat().into();
            let texts = self.check.then(|| (text.into(), filled));
            changes.push(FileChange { path: path.into(), bytes, texts });
        }
        Ok(changes)
    }

    fn picture_change(&mut self, picture: Picture) -> Result<Option<FileChange>> {
        let real = self.tree.writable(&picture.path)?;
        let shown = picture.path.display();
        self.tree.unused.remove(&real);
        let hash = hash(&picture.bytes);
        if let Some(&earlier) = self.drawn.get(&real) {
            ensure!(
                earlier == hash,
                "another marker draws something else into {shown}; choose another name with -o"
            );
            return Ok(None);
        }
        let mut texts = None;
        let mut is_current = false;
        if picture.path.exists() {
            ensure!(picture.path.is_file(), "{shown}: expected a plain file");
            let old = read_whole(&picture.path, MAX_PICTURES_MIB << 20, "a picture")?;
            ensure!(
                // A check changes nothing, and its difference shows the edit.
                is_generated(&old) && (self.check || !is_edited(&old)),
                "{shown} was not drawn by tileproof, or has been edited since; \
                 delete it, or choose another name with -o"
            );
            is_current = picture.is_shown_by(&old);
            if let (Ok(old), Ok(new)) = (str::from_utf8(&old), str::from_utf8(&picture.bytes)) {
                texts = self.check.then(|| (old.replace("\r\n", "\n"), new.into()));
            }
        }
        self.drawn.insert(real, hash);
        Ok((!is_current).then_some(FileChange { path: picture.path, bytes: picture.bytes, texts }))
    }

    /// Makes a change or, in a check, shows it.
    fn apply(&mut self, change: &FileChange) {
        if !self.check
            && let Err(error) = change.write()
        {
            return self.report.error(&error);
        }
        self.report.change(&change.path, change.texts.as_ref());
    }
}

fn page_text(bytes: Vec<u8>) -> Result<String> {
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") || bytes.contains(&0) {
        bail!("found UTF-16 or binary data, expected UTF-8; save the page as UTF-8");
    }
    String::from_utf8(bytes).map_err(|error| {
        let (valid, rest) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let line = valid.split(|&byte| byte == b'\n').count();
        let byte = rest[0];
        anyhow!("line {line}: found the byte 0x{byte:02x}, expected UTF-8; save the page as UTF-8")
    })
}
