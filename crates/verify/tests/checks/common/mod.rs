//! Games to write logs of, and ways to judge those logs.

// Each test file uses its own share of these.
#![allow(dead_code, unreachable_pub)]

pub mod writers;

use tileproof_core::Direction::{self, Down, Left, Right, Up};
use tileproof_core::{Board, Game, Rules, Seed};
use tileproof_logs::Reader;
use tileproof_verify::{Policy, Verdict, Verifier};

/// One move of a game, with all that a log might say about it.
#[derive(Clone, Copy)]
pub struct Turn {
    pub number: usize,
    pub before: Board,
    pub direction: Direction,
    pub points: u64,
    pub after: Board,
    pub score: u64,
    pub over: bool,
}

/// A game, of at most 20,000 moves, of down, left, right and up, whose order of preference turns
/// now and then.
pub fn game_under(rules: Rules, seed: u64) -> (Game, Vec<Turn>) {
    let mut game = Game::new(rules, Seed::from(seed));
    let mut turns = Vec::new();
    while !game.is_over() && turns.len() < 20_000 {
        let mut order = [Down, Left, Right, Up];
        order.rotate_left(if turns.len() % 7 == 6 { turns.len() % 4 } else { turns.len() % 2 });
        let direction = order.into_iter().find(|&d| game.legal_moves().contains(d)).unwrap();
        let before = *game.board();
        let points = game.play(direction).unwrap().points;
        let after = *game.board();
        let score = game.score();
        let over = game.is_over();
        turns.push(Turn { number: turns.len() + 1, before, direction, points, after, score, over });
    }
    (game, turns)
}

pub fn turns(seed: u64) -> Vec<Turn> {
    game_under(Rules::default(), seed).1
}

pub fn board(text: &str) -> Board {
    text.parse().unwrap()
}

pub fn rows(board: &Board) -> Vec<Vec<u64>> {
    board.rows().map(Vec::from_iter).collect()
}

/// The rows as JSON or Python would print them.
pub fn nested(board: &Board) -> String {
    format!("{:?}", rows(board))
}

pub fn flat(board: &Board, separator: &str) -> String {
    Vec::from_iter(board.rows().flatten().map(|value| value.to_string())).join(separator)
}

/// The replay of a log that holds one game.
#[track_caller]
pub fn read(log: &str) -> tileproof_record::Replay {
    Reader::new(log.as_bytes(), "log", &Policy::default().read_options()).single().unwrap()
}

pub fn judge_under(policy: Policy, log: impl AsRef<[u8]>) -> Vec<Verdict> {
    let entries =
        Vec::from_iter(Reader::new(log.as_ref(), "log", &policy.read_options()).entries());
    Verifier::new(policy).verify_batch(&entries)
}

pub fn read_from(log: impl AsRef<[u8]>) -> Vec<Verdict> {
    judge_under(Policy::default(), log)
}

/// Whether each game of a log is valid.
pub fn validity(log: impl AsRef<[u8]>) -> Vec<bool> {
    read_from(log).iter().map(Verdict::is_valid).collect()
}

/// The verdict of a log that holds one game.
#[track_caller]
pub fn judge(log: impl AsRef<[u8]>) -> Verdict {
    let mut verdicts = read_from(log);
    assert_eq!(verdicts.len(), 1, "{}", serde_json::to_string(&verdicts).unwrap());
    verdicts.remove(0)
}

/// A policy from `key=value` settings.
pub fn policy(settings: &str) -> Policy {
    let mut policy = Policy::default();
    for setting in settings.split_whitespace() {
        let (key, value) = setting.split_once('=').unwrap_or((setting, "true"));
        policy.set(key, value).unwrap();
    }
    policy
}

pub fn codes(verdict: &Verdict) -> Vec<&'static str> {
    verdict.problems().iter().map(|problem| problem.code().name()).collect()
}

pub fn notes(verdict: &Verdict) -> String {
    Vec::from_iter(verdict.notes().iter().map(ToString::to_string)).join("\n")
}
