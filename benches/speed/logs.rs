//! Step logs of the benchmark's games, clean and as people really write them.

use std::fmt::Write as _;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use tileproof_core::{Board, Direction};
use tileproof_verify::{History, Step};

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

fn timestamp(row: usize) -> String {
    let seconds = row / 1000;
    let millis = row % 1000;
    format!(
        "2026-12-01T{:02}:{:02}:{:02}.{millis:03}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

/// What a JSON log has beside the recommended schema.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extra {
    Nothing,
    TimestampAndText,
    UuidAsGame,
    Null,
    NestedOnSomeRows,
}

/// The recommended schema, as Python's `json` writes it.
pub(crate) fn json_lines(games: &Games, extra: Extra) -> String {
    let mut log = String::new();
    for (row, (game, step)) in steps(games).enumerate() {
        let legal = Vec::from_iter(step.before.legal_moves().iter().map(Direction::name));
        let board = rows(&step.before);
        let next = rows(&step.after);
        let Step { direction, points, score, .. } = step;
        let game = match extra {
            Extra::UuidAsGame => format!("\"6f1c2a9e-41d7-4b3a-9c55-{game:012x}\""),
            _ => game.to_string(),
        };
        let more = match extra {
            Extra::TimestampAndText => {
                format!(", \"time\": \"{}\", \"agent\": \"dqn v2\"", timestamp(row))
            }
            Extra::Null => ", \"loss\": null".into(),
            Extra::NestedOnSomeRows if row % 7 == 3 => {
                format!(", \"train\": {{\"loss\": 0.{row}, \"lr\": 0.0003}}")
            }
            _ => String::new(),
        };
        writeln!(
            log,
            "{{\"game\": {game}, \"board\": {board:?}, \"legal_moves\": {legal:?}, \"move\": \"{direction}\", \
             \"next_board\": {next:?}, \"reward\": {points}, \"score\": {score}, \"over\": {}{more}}}",
            step.after.is_stuck()
        )
        .unwrap();
    }
    log
}

/// The board before each move in 16 columns, the move's number, and the score after it. A messy
/// table has a timestamp and some text too.
pub(crate) fn csv(games: &Games, is_messy: bool) -> String {
    let cells = String::from_iter((0..16).map(|cell| format!("c{cell},")));
    let mut log =
        format!("game,{cells}action,score{}\n", if is_messy { ",time,agent" } else { "" });
    for (row, (game, step)) in steps(games).enumerate() {
        let cells = String::from_iter(step.before.rows().flatten().map(|tile| format!("{tile},")));
        let more = if is_messy { format!(",{},dqn v2", timestamp(row)) } else { String::new() };
        writeln!(log, "{game},{cells}{},{}{more}", step.direction as u8, step.score).unwrap();
    }
    log
}

/// A column for each of 31 planes of each cell, and the move.
pub(crate) fn one_hot_csv(games: &Games) -> String {
    const PLANES: u8 = 31;
    let names = (0..16 * usize::from(PLANES)).map(|flag| format!("obs_{flag},"));
    let mut log = String::from_iter(names) + "action\n";
    for (_, step) in steps(games) {
        for &exponent in step.before.exponents() {
            log.extend((0..PLANES).map(|plane| if plane == exponent { "1," } else { "0," }));
        }
        writeln!(log, "{}", step.direction as u8).unwrap();
    }
    log
}

/// What a terminal game prints: the score, a drawn grid and the move.
pub(crate) fn text_grids(games: &Games) -> String {
    let mut log = String::new();
    for (_, step) in steps(games) {
        writeln!(log, "Score: {}", step.score - step.points).unwrap();
        for row in rows(&step.before) {
            let cells = String::from_iter(row.iter().map(|tile| format!("{tile:5} |")));
            writeln!(log, "|{cells}").unwrap();
        }
        writeln!(log, "Move: {}\n", step.direction).unwrap();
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
