//! Each check of the verifier on both sides of its bound, and every format through it.

mod allocations;
#[cfg(feature = "numpy")]
mod arrays;
mod beside;
mod board_bounds;
mod board_claims;
mod breaks;
mod claims;
mod common;
mod corpus;
mod diagnosis;
mod engines;
mod evidence;
mod four_rate;
#[cfg(feature = "tickets")]
mod gate;
mod generated;
mod headings;
mod history;
#[cfg(feature = "numpy")]
mod monitor;
mod named_formats;
mod observations;
mod openings;
mod pipes;
mod play;
mod policy;
mod settings;
mod sites;
mod step_faults;
mod step_games;
mod step_reading;
mod step_shapes;
mod tickets;
mod transitions;
mod vectors;
mod verdicts;
mod wrong_boards;

use common::{board, nested};
use tileproof_core::{Cell, RuleSet, Rules, Spawn, Tile};
use tileproof_record::names::Role;
use tileproof_record::{Action, ClaimColumn, Replay, Spawns, StepLog};
use tileproof_verify::{Verdict, Verifier};

/// The spawns of seed 42 under `DLDR`, which scores 8 and leaves tiles that sum to 12.
const SPAWNS: &str = "[[0, 0, 2], [0, 1, 2], [2, 1, 2], [1, 0, 2], [0, 0, 2], [1, 2, 2]]";

/// A game of seed 42, with `more` fields.
fn seeded(moves: &str, more: &str) -> String {
    format!(r#"{{"seed": "42", "moves": "{moves}"{more}}}"#)
}

/// A game that lists its spawns, with `more` fields.
fn listed(moves: &str, spawns: &str, more: &str) -> String {
    format!(r#"{{"moves": "{moves}", "spawns": {spawns}{more}}}"#)
}

/// A line of a step log, with `more` fields.
fn step(before: &str, direction: &str, after: &str, more: &str) -> String {
    let before = nested(&board(before));
    let after = nested(&board(after));
    format!("{{\"board\": {before}, \"move\": \"{direction}\", \"next_board\": {after}{more}}}\n")
}

/// A classic game from a first board. `B` among the moves is a paid break, and a spawn is a row, a
/// column and a value.
fn resumed(rows: &str, score: Option<u64>, moves: &str, spawns: &[(u8, u8, u64)]) -> Replay {
    let board = board(rows);
    let rules = Rules::new(RuleSet::Classic, board.size());
    let mut replay = Replay::new(rules, Spawns::Boards { first: board, score });
    if let Some(score) = score.filter(|_| moves.is_empty()) {
        let values = vec![score as f64];
        let column = ClaimColumn {
            field: "score".into(),
            role: Role::Score,
            values,
            is_before_move: false,
            trust: tileproof_record::Trust::Named,
            misaligned: None,
        };
        replay.steps = Some(StepLog { claims: vec![column], ..StepLog::default() }.into());
    }
    for letter in moves.chars() {
        let action = match letter {
            'B' => Action::Break,
            'Z' => Action::Undo,
            _ => Action::Move(letter.to_string().parse().unwrap()),
        };
        replay.events.push(action, None);
    }
    let spawn = |&(row, col, value)| Spawn {
        cell: Cell { row, col },
        tile: Tile::from_value(value).unwrap(),
    };
    if !spawns.is_empty() {
        let spawns = spawns.iter().map(spawn).map(Some).collect();
        replay.spawns = Spawns::Frames { first: board, score, spawns };
    }
    replay
}

fn verify(replay: &Replay) -> Verdict {
    Verifier::default().verify(replay)
}

fn submit(settings: &str, log: &str) -> Verdict {
    Verifier::new(common::policy(settings)).verify_submission(log.as_bytes())
}

/// The problems as a report shows them.
fn problems(verdict: &Verdict) -> Vec<String> {
    verdict.problems().iter().map(|problem| format!("{}: {problem}", problem.code())).collect()
}

#[track_caller]
fn assert_valid(verdict: &Verdict) {
    assert!(verdict.is_valid(), "{:?}", problems(verdict));
}
