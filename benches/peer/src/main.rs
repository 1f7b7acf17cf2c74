//! Holds tileproof to the answers of the crate twothousand-forty-eight, and times the two.

#[cfg(test)]
mod tests;

use std::time::Instant;

use tileproof_logs::{ReadOptions, Reader};
use tileproof_verify::{History, Run, Verifier};
use twothousand_forty_eight::direction::Direction as PeerMove;
use twothousand_forty_eight::unified;
use twothousand_forty_eight::v1::recording::Recording;
use twothousand_forty_eight::v1::validator::initialize_board;
use twothousand_forty_eight::v2::recording::SeededRecording;

/// A game played by the other crate, in both its formats.
fn peer_game(
    seed: u32,
    cols: usize,
    rows: usize,
    most_moves: usize,
) -> (SeededRecording, Recording) {
    let mut board = initialize_board(cols, rows, seed, 2);
    let mut moves = Vec::new();
    let mut history = Vec::new();
    let routine = [PeerMove::DOWN, PeerMove::LEFT, PeerMove::RIGHT, PeerMove::UP];
    for _ in 0..most_moves {
        let before = board.tiles;
        let Some(direction) =
            routine.into_iter().find(|&direction| board.move_in_direction(direction).is_ok())
        else {
            break;
        };
        let spawn = board.get_random_tile_to_add().unwrap();
        board.set_tile(spawn.x, spawn.y, spawn.value);
        moves.push(direction);
        history.push((before, direction, Some(spawn)));
    }
    (
        SeededRecording::new(seed, cols, rows, moves),
        Recording { width: cols, height: rows, history },
    )
}

/// The least nanoseconds a move of five runs.
fn time(moves: u64, run: impl Fn()) -> f64 {
    let times = [(); 5].map(|()| {
        let start = Instant::now();
        run();
        start.elapsed().as_nanos() as f64 / moves as f64
    });
    times.into_iter().fold(f64::MAX, f64::min)
}

fn main() {
    let records =
        Vec::from_iter((1..=100).map(|seed| String::from(&peer_game(seed, 4, 4, 9999).0)));
    let steps = |text: &String| {
        let replay = Reader::new(text.as_bytes(), "", &ReadOptions::default()).single().unwrap();
        History::of(&replay).unwrap().steps().len() as u64
    };
    let moves = records.iter().map(steps).sum();
    let file = records.join("\n");
    let theirs =
        time(moves, || assert!(records.iter().all(|text| unified::validate(text).is_ok())));
    let ours = time(moves, || {
        let mut run = Run::new(Verifier::default().without_ids());
        assert_eq!(run.read(file.as_bytes(), "").filter(|game| game.is_valid()).count(), 100);
    });
    println!("ns a move: the crate {theirs:.0}, tileproof {ours:.0}; {:.0} times", theirs / ours);
}
