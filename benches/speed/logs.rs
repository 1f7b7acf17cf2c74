//! Step logs of the benchmark's games, and a checker for each as an engineer would write it.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use tileproof_core::{Board, Direction};
use tileproof_verify::{History, Step};

use crate::baseline::Baseline;
use crate::games::Games;

/// Each step, with the number of its game.
fn steps(games: &Games) -> impl Iterator<Item = (usize, Step)> {
    let steps = |(game, replay)| {
        Vec::from_iter(History::of(replay).unwrap().steps().map(|step| (game, step)))
    };
    games.replays().enumerate().flat_map(steps)
}

fn rows(board: &Board) -> Vec<Vec<u64>> {
    board.rows().map(Vec::from_iter).collect()
}

/// The recommended schema, as Python's `json` writes it.
pub(crate) fn json_lines(games: &Games) -> String {
    let mut log = String::new();
    for (game, step) in steps(games) {
        let legal = Vec::from_iter(step.before.legal_moves().iter().map(Direction::name));
        let (board, next) = (rows(&step.before), rows(&step.after));
        let Step { direction, points, score, .. } = step;
        writeln!(
            log,
            "{{\"game\": {game}, \"board\": {board:?}, \"legal_moves\": {legal:?}, \"move\": \"{direction}\", \
            \"next_board\": {next:?}, \"reward\": {points}, \"score\": {score}, \"over\": {}}}",
            step.after.is_stuck()
        )
        .unwrap();
    }
    log
}

/// The board before each move in 16 columns, the move's number, and the score after it.
pub(crate) fn csv(games: &Games) -> String {
    let mut log = format!(
        "game,{}action,score\n",
        String::from_iter((0..16).map(|cell| format!("c{cell},")))
    );
    for (game, step) in steps(games) {
        let cells = String::from_iter(step.before.rows().flatten().map(|tile| format!("{tile},")));
        writeln!(log, "{game},{cells}{},{}", step.direction as u8, step.score).unwrap();
    }
    log
}

/// The boards before each move as bytes, with actions, rewards and dones, `copies` times over.
pub(crate) fn write_npz(games: &Games, copies: usize, path: &Path) {
    let mut arrays = [
        ("obs", "|u1", ", 4, 4"),
        ("actions", "|u1", ","),
        ("rewards", "<f4", ","),
        ("dones", "|b1", ","),
    ]
    .map(|header| (header, Vec::new()));
    for (_, step) in steps(games) {
        arrays[0].1.extend(step.before.exponents());
        arrays[1].1.push(step.direction as u8);
        arrays[2].1.extend((step.points as f32).to_le_bytes());
        arrays[3].1.push(step.after.is_stuck().into());
    }
    let mut archive = zip::ZipWriter::new(File::create(path).unwrap());
    for ((name, kind, dims), bytes) in arrays {
        let rows = games.moves as usize * copies;
        let header =
            format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({rows}{dims}), }}");
        archive
            .start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::default())
            .unwrap();
        archive
            .write_all(&[b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes()].concat())
            .unwrap();
        archive.write_all(&bytes.repeat(copies)).unwrap();
    }
    archive.finish().unwrap();
}

#[derive(serde::Deserialize)]
struct Logged<'a> {
    game: u64,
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
    let (new, place) = (slid ^ next, (slid ^ next).trailing_zeros() & 60);
    matches!(new >> place, 1 | 2) && slid >> place & 15 == 0
}

fn for_each_line(path: &Path, mut check: impl FnMut(&str)) {
    let (mut file, mut line) = (BufReader::new(File::open(path).unwrap()), String::new());
    while file.read_line(&mut line).unwrap() > 0 {
        check(line.trim_end());
        line.clear();
    }
}

/// The number of games, all of whose steps must be right.
pub(crate) fn check_json_lines(baseline: &Baseline, path: &Path) -> u64 {
    let (mut games, mut last) = (0, (u64::MAX, 0, 0));
    let letter = |word: &str| word.as_bytes()[0].to_ascii_uppercase();
    let is_legal = |board, letter| baseline.slide(board, letter).unwrap().0 != board;
    for_each_line(path, |line| {
        let step: Logged = serde_json::from_str(line).unwrap();
        let (board, next) =
            (packed(step.board.as_flattened()), packed(step.next_board.as_flattened()));
        if step.game != last.0 {
            (games, last) = (games + 1, (step.game, board, 0));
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
        last = (step.game, next, step.score);
    });
    games
}

/// The same.
pub(crate) fn check_csv(baseline: &Baseline, path: &Path) -> u64 {
    let (mut games, mut last) = (0, (u32::MAX, 0, 0));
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
            (games, last) = (games + 1, (game, board, 0));
        } else {
            assert!(is_spawn(last.1, board));
        }
        let (slid, points) = baseline.slide(board, b"URDL"[action as usize]).unwrap();
        assert!(slid != board && u64::from(score) == last.2 + points);
        last = (game, slid, score.into());
    });
    games
}
