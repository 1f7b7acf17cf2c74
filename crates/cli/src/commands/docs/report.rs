//! What `docs` prints, and its exit status.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anstyle::Style;
use anyhow::{Result, ensure};
use similar::TextDiff;
use tileproof_render::page::{Outcome, Page};
use tileproof_render::{Diagram, Panel};

use crate::terminal::{self, BAD, GOOD, Printable, counted};

/// The difference in a picture's source is a hint; in a page it is the point.
const PICTURE_DIFF_LINES: usize = 20;
const DIFF_LINE_CHARS: usize = 400;
/// Comparing longer texts takes many times their size in memory.
const MOST_LINES_TO_DIFF: usize = 200_000;
const PENDING_BYTES: usize = 1 << 16;
const PLAIN: Style = Style::new();

#[derive(Default)]
pub(super) struct DocsReport {
    check: bool,
    strict: bool,
    /// Lines for standard output that have not been written yet.
    pending: String,
    pages: usize,
    marked: usize,
    typed: usize,
    wrong: usize,
    unchecked: usize,
    /// Of those, the ones that their author asked to skip.
    skipped: usize,
    changed: usize,
    errors: usize,
}

impl DocsReport {
    pub(super) fn new(check: bool, strict: bool) -> Self {
        Self { check, strict, ..Self::default() }
    }

    pub(super) fn error(&mut self, error: &anyhow::Error) {
        self.errors += 1;
        terminal::error(format_args!("{error:#}"));
    }

    /// Counts a page's diagrams, and reports the typed ones that are not known to be right.
    pub(super) fn page(&mut self, path: &Path, page: &Page<'_>) -> Result<()> {
        self.pages += 1;
        self.marked += page.markers().len();
        for typed in page.typed() {
            let place = format!("{}:{}", path.display(), typed.line);
            match &typed.outcome {
                Outcome::Right => self.typed += 1,
                Outcome::Wrong { before, direction, found, expected } => {
                    self.typed += 1;
                    self.wrong += 1;
                    let gives = format!("{direction} on `{before}` gives `{expected}`");
                    self.line(BAD, format_args!("{place}: wrong: {gives}, not `{found}`"));
                    let right = Panel::new(*expected).title(direction.name());
                    for line in Diagram::new([right]).ascii().lines() {
                        self.line(PLAIN, line);
                    }
                }
                Outcome::Unchecked(why) => {
                    self.unchecked += 1;
                    let style = if self.strict { BAD } else { PLAIN };
                    self.line(style, format_args!("{place}: not checked: {why}"));
                }
                Outcome::Skipped => {
                    self.unchecked += 1;
                    self.skipped += 1;
                    let why = "a `skip` marker stands before it";
                    self.line(PLAIN, format_args!("{place}: not checked: {why}"));
                }
            }
            if self.pending.len() > PENDING_BYTES {
                self.flush()?;
            }
        }
        Ok(())
    }

    /// Reports how the board of the marker at `place` is not what it expects.
    pub(super) fn contradictions(&mut self, place: &str, contradictions: &[String]) {
        self.wrong += usize::from(!contradictions.is_empty());
        for contradiction in contradictions {
            self.line(BAD, format_args!("{place}: wrong: {contradiction}"));
        }
    }

    /// Reports a file that was written or, in a check, should be.
    pub(super) fn change(&mut self, path: &Path, texts: Option<&(String, String)>) {
        self.changed += 1;
        let (style, state) = match (self.check, path.exists()) {
            (false, _) => (PLAIN, "written"),
            (true, true) => (BAD, "stale"),
            (true, false) => (BAD, "missing"),
        };
        self.line(style, format_args!("{}: {state}", path.display()));
        let Some((old, new)) = texts else { return };
        if old.matches(['\n', '\r']).count().max(new.lines().count()) > MOST_LINES_TO_DIFF {
            return self.line(PLAIN, "(too long to show the difference)");
        }
        let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(old, new);
        let name = path.display().to_string();
        let diff = diff.unified_diff().context_radius(2).header(&name, &name).to_string();
        let most = if new.starts_with("<svg") { PICTURE_DIFF_LINES } else { usize::MAX };
        for line in diff.lines().take(most) {
            let style = match line.chars().next() {
                Some('-') => BAD,
                Some('+') => GOOD,
                _ => PLAIN,
            };
            self.line(style, line.chars().take(DIFF_LINE_CHARS).collect::<String>());
        }
        if diff.lines().count() > most {
            self.line(PLAIN, "(and more)");
        }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        Ok(anstream::stdout().write_all(std::mem::take(&mut self.pending).as_bytes())?)
    }

    pub(super) fn finish(
        mut self,
        paths: &[PathBuf],
        unused: &[PathBuf],
        allow_empty: bool,
    ) -> Result<ExitCode> {
        // A page that could not be read or drawn may be the one that uses them.
        let is_certain = self.errors == 0;
        for picture in unused.iter().filter(|_| is_certain) {
            let why = "drawn by tileproof, but none of these pages shows it";
            self.line(PLAIN, format_args!("{}: unused: {why}", picture.display()));
        }
        let Self { check, pages, marked, typed, wrong, unchecked, changed, errors, .. } = self;
        let pages = counted(pages, "page");
        let files = counted(changed, "file");
        let state = if check { "stale" } else { "written" };
        let diagrams = counted(marked + typed, "diagram");
        self.line(
            PLAIN,
            format_args!(
                "{diagrams} in {pages} ({marked} marked, {typed} typed): \
                 {wrong} wrong, {files} {state}; {unchecked} not checked"
            ),
        );
        let is_stale = check && changed > 0;
        if is_stale {
            let paths: Vec<_> = paths.iter().map(|path| quoted(path)).collect();
            self.line(
                PLAIN,
                format_args!("To refresh them, run: tileproof docs {}", paths.join(" ")),
            );
        }
        self.flush()?;
        if errors > 0 {
            return Ok(crate::report::ERROR_STATUS.into());
        }
        let lacks_checks = self.strict && unchecked > self.skipped;
        ensure!(
            marked + typed > 0 || lacks_checks || allow_empty,
            "nothing to check: found no marker and no typed diagram"
        );
        Ok(u8::from(is_stale || wrong > 0 || lacks_checks).into())
    }

    fn line(&mut self, style: Style, text: impl Display) {
        self.pending += &format!("{style}{}{style:#}\n", Printable(text));
    }
}

/// `path` as one word for this system's shell.
fn quoted(path: &Path) -> String {
    let path = path.display().to_string();
    let is_plain =
        |c: char| c.is_alphanumeric() || "._-/".contains(c) || std::path::is_separator(c);
    match path.chars().all(is_plain) {
        true => path,
        false if cfg!(windows) => format!("\"{path}\""),
        false => format!("'{}'", path.replace('\'', r"'\''")),
    }
}
