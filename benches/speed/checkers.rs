//! A checker for each step log, as an engineer would write it for that one schema.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::baseline::Baseline;

#[derive(serde::Deserialize)]
struct Logged<'a> {
    #[serde(borrow)]
    game: &'a serde_json::value::RawValue,
    board: [[u32; 4]; 4],
    #[serde(borrow)]
    legal_moves: Vec<&'a str>,
    r#move: &'a str,
    next_board: [[u32; 4]; 4],
    reward: u64,
    score: u64,
    over: bool,
}

fn packed(tiles: &[u32]) -> u64 {
    tiles.iter().rev().fold(0, |board, &tile| board << 4 | u64::from(tile.max(1).ilog2()))
}

fn is_spawn(slid: u64, next: u64) -> bool {
    let new = slid ^ next;
    let place = (slid ^ next).trailing_zeros() & 60;
    matches!(new >> place, 1 | 2) && slid >> place & 15 == 0
}

fn for_each_line(path: &Path, mut check: impl FnMut(&str)) {
    let mut file = BufReader::new(File::open(path).unwrap());
    let mut line = String::new();
    while file.read_line(&mut line).unwrap() > 0 {
        check(line.trim_end());
        line.clear();
    }
}

/// The number of games, all of whose steps must be right.
pub(crate) fn check_json_lines(baseline: &Baseline, path: &Path) -> u64 {
    let mut games = 0;
    let mut last = (String::new(), 0, 0);
    let letter = |word: &str| word.as_bytes()[0].to_ascii_uppercase();
    let is_legal = |board, letter| baseline.slide(board, letter).unwrap().0 != board;
    for_each_line(path, |line| {
        let step: Logged = serde_json::from_str(line).unwrap();
        let board = packed(step.board.as_flattened());
        let next = packed(step.next_board.as_flattened());
        if step.game.get() != last.0 {
            games += 1;
            last = (step.game.get().into(), board, 0);
        }
        let (slid, points) = baseline.slide(board, letter(step.r#move)).unwrap();
        assert!(board == last.1 && is_spawn(slid, next));
        assert!(step.reward == points && step.score == last.2 + points);
        for each in *b"URDL" {
            assert_eq!(
                step.legal_moves.iter().any(|word| letter(word) == each),
                is_legal(board, each)
            );
        }
        assert_eq!(step.over, !b"URDL".iter().any(|&each| is_legal(next, each)));
        last.1 = next;
        last.2 = step.score;
    });
    games
}

/// The number of games, all of whose steps must be right. Columns after the score are not read.
pub(crate) fn check_csv(baseline: &Baseline, path: &Path) -> u64 {
    let mut games = 0;
    let mut last = (u32::MAX, 0, 0);
    for_each_line(path, |line| {
        if line.starts_with("game") {
            return;
        }
        let mut cells = [0_u32; 19];
        for (cell, text) in cells.iter_mut().zip(line.split(',')) {
            *cell = text.parse().unwrap();
        }
        let [game, ref tiles @ .., action, score] = cells;
        let board = packed(tiles);
        if game != last.0 {
            games += 1;
            last = (game, board, 0);
        } else {
            assert!(is_spawn(last.1, board));
        }
        let (slid, points) = baseline.slide(board, b"URDL"[action as usize]).unwrap();
        assert!(slid != board && u64::from(score) == last.2 + points);
        last = (game, slid, score.into());
    });
    games
}
