//! The SIMD engines against the plain one.

#![no_main]

use tileproof_core::{Direction, Game, Rules};
use tileproof_record::{Action, Entry, Replay};
use tileproof_verify::Verifier;

/// A byte is four moves, which are dropped where they change nothing unless it is above 250.
fn play(seed: u64, bytes: &[u8]) -> (Replay, Replay) {
    let rules = Rules::default().with_four_percent(seed % 101).unwrap();
    let mut game = Game::new(rules, seed.into());
    let (mut replay, mut spawns) = (Replay::from(&game), Vec::from_iter(game.board().tiles()));
    for (byte, shift) in bytes.iter().flat_map(|byte| [0, 2, 4, 6].map(|shift| (*byte, shift))) {
        let direction = Direction::ALL[usize::from(byte >> shift & 3)];
        let turn = game.play(direction).ok();
        spawns.extend(turn.and_then(|turn| turn.spawn));
        if turn.is_some() || byte > 250 {
            replay.events.push(Action::Move(direction), None);
        }
    }
    replay.claims = Replay::from(&game).claims;
    // Only the plain engine takes logged spawns.
    let mut logged = replay.clone();
    logged.spawns = spawns.into();
    (replay, logged)
}

libfuzzer_sys::fuzz_target!(|input: (u32, &[u8])| {
    let games = input.1.split(|&byte| byte == 0).zip(u64::from(input.0)..);
    let (seeded, logged): (Vec<_>, Vec<_>) = games.map(|(bytes, seed)| play(seed, bytes)).unzip();
    let entries = Vec::from_iter(seeded.into_iter().map(|replay| Entry::new("fuzz", Ok(replay))));
    let verifier = Verifier::default();
    for (fast, logged) in verifier.verify_batch(&entries).iter().zip(&logged) {
        let plain = verifier.verify(logged);
        assert_eq!(
            (fast.problems(), fast.board(), fast.score(), fast.moves(), fast.fours()),
            (plain.problems(), plain.board(), plain.score(), plain.moves(), plain.fours())
        );
    }
});
