//! A review in words, for the terminal and for the web page.

use std::io::{self, Write};

use tileproof_analysis::{BoardReview, GameReview, Measure, Mistake, Options, Split};
use tileproof_core::Direction;
use tileproof_render::{Diagram, Panel};
use tileproof_verify::History;

use crate::terminal::{chance, counted};

const MISTAKES_SHOWN: usize = 5;

pub(super) fn write_board(out: &mut impl Write, review: &BoardReview) -> io::Result<()> {
    writeln!(out, "{}", Diagram::board(review.board).ascii())?;
    if review.best.is_empty() {
        return writeln!(out, "The game is over: no move changes the board.");
    }
    let mut row = |label: &str, cells: [String; 4]| {
        let [up, right, down, left] = cells;
        writeln!(out, "{label:<22}{up:>11}{right:>11}{down:>11}{left:>11}")
    };
    let cells = |options: &Options, words: fn(f64) -> String| {
        Direction::ALL.map(|direction| options.get(direction).map_or("-".into(), words))
    };
    row("", Direction::ALL.map(|direction| direction.to_string()))?;
    if let Some(values) = &review.values {
        row("expected points", cells(values, |value| format!("{value:.4}")))?;
    }
    for (tile, chances) in review.chance_of_tile.iter().flatten() {
        row(&format!("chance of {tile}"), cells(chances, chance))?;
    }
    row(&format!("lost within {} moves", Measure::HORIZON), cells(&review.risks, chance))?;
    let best = review.best.join(", ");
    match review.values {
        Some(_) => writeln!(out, "\nBest for the score: {best}."),
        None => writeln!(out, "\nSafest: {best}. A board this large has no exact values."),
    }
}

pub(super) fn write_game(
    out: &mut impl Write,
    history: &History,
    review: &GameReview,
) -> io::Result<()> {
    writeln!(out, "{}\n", headline(history))?;
    if let Some(split) = &review.split {
        for (label, points) in split_rows(split, review.score) {
            writeln!(out, "  {label:<24}{points:>10}")?;
        }
        writeln!(out)?;
    }
    writeln!(out, "{}", summary(review).join("\n"))?;
    for mistake in review.mistakes.iter().take(MISTAKES_SHOWN) {
        let words = described(mistake, review.measure);
        let boards = diagram(mistake).ascii();
        write!(out, "\n{words}\n{boards}")?;
    }
    Ok(())
}

pub(super) fn headline(history: &History) -> String {
    let end = history.end();
    let moves = counted(history.steps().len(), "move");
    let state = if end.is_over() { "game over" } else { "not over" };
    format!("{}: score {}, {moves}, {state}", history.rules(), end.score())
}

pub(super) fn split_rows(split: &Split, score: u64) -> Vec<(&'static str, String)> {
    let mut rows = vec![
        ("best expected score", format!("{:.2}", split.expected)),
        ("luck of the spawns", format!("{:+.2}", split.luck)),
        ("lost to moves", format!("-{:.2}", split.lost)),
    ];
    if split.left > 0.0 {
        rows.push(("still on the board", format!("-{:.2}", split.left)));
    }
    rows.push(("score", format!("{score}.00")));
    rows
}

pub(super) fn summary(review: &GameReview) -> Vec<String> {
    let GameReview { moves, best_moves, choices, .. } = *review;
    let count = |part: usize, whole: usize| {
        format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
    };
    match review.measure {
        Measure::Value => vec![format!("Best moves: {}.", count(best_moves, moves))],
        Measure::Risk => vec![
            format!(
                "No exact values here. A move's risk is its chance of losing within {} moves under \
                 the safest play.",
                Measure::HORIZON
            ),
            match choices {
                0 => "No choice of move changed the risk.".into(),
                _ => format!(
                    "Where the choice changed the risk, the safest move was played in {}.",
                    count(choices - review.mistakes.len(), choices)
                ),
            },
        ],
    }
}

pub(super) fn described(mistake: &Mistake, measure: Measure) -> String {
    let Mistake { number, played, better, cost, options, .. } = *mistake;
    let [made, best] = [played, better].map(|direction| options.get(direction).unwrap_or(0.0));
    match measure {
        Measure::Value => format!(
            "Move {number} lost {cost:.2} points: {played} is worth {made:.2}, and {better} {best:.2}."
        ),
        Measure::Risk => format!(
            "Move {number} took a needless risk: {} with {played}, and {} with {better}.",
            chance(made),
            chance(best)
        ),
    }
}

pub(super) fn diagram(Mistake { board, played, better, .. }: &Mistake) -> Diagram {
    let after = |label: &str, direction: Direction| {
        let panel = Panel::moved(*board, direction, board.slide(direction).board);
        panel.title(format!("{label}: {direction}"))
    };
    let before = Panel::new(*board).title("before");
    Diagram::new([before, after("played", *played), after("better", *better)]).columns(3)
}
