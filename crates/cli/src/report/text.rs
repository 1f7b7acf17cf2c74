//! A verdict in words and boards.

use std::io::{self, Write};

use tileproof_render::{Diagram, Panel};
use tileproof_verify::{Boards, Claim, Evidence, Status, Verdict};

use super::{labelled, source_of};
use crate::terminal::{BAD, DOUBTFUL, GOOD, Printable, counted};

/// Writes a verdict in colour, which a stream from `anstream` takes out where it should.
pub(crate) fn write(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    let status = verdict.status();
    let style = match status {
        Status::Valid => GOOD,
        Status::Consistent => DOUBTFUL,
        Status::Invalid | Status::Unreadable => BAD,
    };
    write!(out, "{style}{status}{style:#} {}", source_of(verdict))?;
    verdict.player().into_iter().try_for_each(|player| write!(out, " ({})", Printable(player)))?;
    match figures(verdict) {
        figures if figures.is_empty() => writeln!(out)?,
        figures => writeln!(out, ": {figures}")?,
    }
    write_details(out, verdict)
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

/// What was checked, what is wrong and what was noted, without colour.
pub(super) fn write_details(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    if let (Some(evidence), Some(rules)) = (verdict.evidence(), verdict.rules()) {
        let spawns = if evidence == Evidence::Board {
            "no moves to replay".into()
        } else {
            format!("{evidence} spawns")
        };
        let checked = Vec::from_iter(verdict.checked().map(Claim::name)).join(", ");
        writeln!(
            out,
            "  {rules}; {spawns}; claims checked: {}",
            if checked.is_empty() { "none" } else { &checked }
        )?;
    }
    verdict.ticket_id().into_iter().try_for_each(|id| writeln!(out, "  ticket {id}"))?;
    for problem in verdict.problems() {
        let line = problem.line().map_or(String::new(), |line| format!("line {line}, "));
        writeln!(out, "  problem: {line}{}", Printable(labelled(problem)))?;
        for line in problem.boards().map(diagram).unwrap_or_default().lines() {
            writeln!(out, "  {line}")?;
        }
    }
    verdict.notes().try_for_each(|note| writeln!(out, "  note: {}", Printable(note)))
}

/// The boards side by side, with the cells in which the log differs from the rules marked.
pub(super) fn diagram(boards: &Boards) -> String {
    let both = boards
        .expected
        .zip(boards.logged)
        .filter(|(expected, logged)| expected.size() == logged.size());
    let differing =
        both.map_or(Vec::new(), |(expected, logged)| expected.differences(&logged).collect());
    let panels = [
        boards.before.map(|board| Panel::new(board).title("before")),
        boards.expected.map(|board| Panel::new(board).title("expected").mark(differing.clone())),
        boards.logged.map(|board| Panel::new(board).title("logged").mark(differing.clone())),
    ];
    Diagram::new(panels.into_iter().flatten()).columns(3).ascii()
}
