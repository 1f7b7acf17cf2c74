//! A verdict in words and boards.

use std::fmt::{self, Display};

use tileproof_record::quote;
use tileproof_render::{Diagram, Panel};

use crate::{Boards, ClaimKind, Evidence, Status, Verdict};
use tileproof_record::text::{Printable, counted};

/// Several lines, the last without its break. `{:#}` colours the status for a terminal.
impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.status(), f.alternate()) {
            (status, false) => write!(f, "{status}")?,
            (status @ Status::Valid, true) => write!(f, "\x1b[1;32m{status}\x1b[0m")?,
            (status @ Status::Consistent, true) => write!(f, "\x1b[1;33m{status}\x1b[0m")?,
            (status, true) => write!(f, "\x1b[1;31m{status}\x1b[0m")?,
        }
        if let Some(source) = self.source() {
            write!(f, " {}", Printable(source))?;
        }
        if let Some(player) = self.player() {
            write!(f, " ({})", Printable(player))?;
        }
        let figures = figures(self);
        if !figures.is_empty() {
            write!(f, ": {figures}")?;
        }
        details(self).iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

fn figures(verdict: &Verdict) -> String {
    let is_implied = verdict.evidence() == Some(Evidence::Board);
    let figures = [
        verdict.score().map(|score| format!("score {score}")),
        verdict.max_tile().map(|tile| format!("max tile {tile}")),
        verdict.moves().filter(|_| !is_implied).map(|moves| counted(moves, "move")),
        (verdict.skipped() > 0).then(|| format!("{} skipped", verdict.skipped())),
        (verdict.undos() > 0).then(|| counted(verdict.undos(), "undo")),
        verdict.over().map(|over| if over { "game over" } else { "not over" }.into()),
        verdict.moves().zip(verdict.fours()).filter(|_| is_implied).map(|(moves, fours)| {
            format!("which implies {} and {}", counted(moves, "move"), counted(fours, "spawned 4"))
        }),
    ];
    Vec::from_iter(figures.into_iter().flatten()).join(", ")
}

/// The lines that say what was checked, what is wrong and what was noted.
pub(crate) fn details(verdict: &Verdict) -> Vec<String> {
    let mut lines = Vec::new();
    if let (Some(evidence), Some(rules)) = (verdict.evidence(), verdict.rules()) {
        let spawns = match evidence {
            Evidence::Board => "no moves to replay".into(),
            Evidence::Site => "spawns of a site's seed".into(),
            Evidence::Live => "a live engine".into(),
            _ => format!("{evidence} spawns"),
        };
        let checked = Vec::from_iter(verdict.checked().map(ClaimKind::name)).join(", ");
        let checked = if checked.is_empty() { "none" } else { &checked };
        lines.push(format!("{rules}; {spawns}; claims checked: {checked}"));
    }
    if !verdict.unchecked().is_empty() {
        let fields = Vec::from_iter(verdict.unchecked().iter().map(quote));
        lines.push(format!("not checked: {}", Printable(fields.join(", "))));
    }
    lines.extend(verdict.ticket_id().map(|id| format!("ticket {id}")));
    for problem in verdict.problems() {
        // The reader of a live test has seen no log.
        let line = problem.line().filter(|_| verdict.evidence() != Some(Evidence::Live));
        let line = line.map_or(String::new(), |line| format!("line {line}, "));
        lines.push(format!("problem: {line}{}", Printable(format_args!("{problem:#}"))));
        lines.extend(
            problem
                .boards()
                .map(|boards| diagram(boards, verdict))
                .unwrap_or_default()
                .lines()
                .map(String::from),
        );
    }
    lines.extend(verdict.notes().iter().map(|note| format!("note: {}", Printable(note))));
    lines
}

/// The boards side by side, with the cells in which the log differs from the rules marked.
pub(crate) fn diagram(boards: &Boards, verdict: &Verdict) -> String {
    let found = if verdict.evidence() == Some(Evidence::Live) { "got" } else { "logged" };
    let both = boards
        .expected
        .zip(boards.logged)
        .filter(|(expected, logged)| expected.size() == logged.size());
    let differing =
        both.map_or(Vec::new(), |(expected, logged)| expected.differences(&logged).collect());
    let panels = [
        boards.before.map(|board| Panel::new(board).title("before")),
        boards.expected.map(|board| Panel::new(board).title("expected").mark(differing.clone())),
        boards.logged.map(|board| Panel::new(board).title(found).mark(differing.clone())),
    ];
    Diagram::new(panels.into_iter().flatten()).columns(3).ascii()
}
