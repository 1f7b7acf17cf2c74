//! The SIMD engines, which take a seed, and the quick one, which takes logged spawns, against the
//! plain rules.

#![no_main]

use tileproof_core::{Direction, Game, Rules};
use tileproof_logs::Entry;
use tileproof_record::{Action, Replay};
use tileproof_verify::Verifier;

/// A byte above this keeps its moves that change nothing.
const KEEPS_SKIPPED: u8 = 250;

/// The game of four moves for each byte, and its replays with a seed and with logged spawns.
fn play(seed: u64, bytes: &[u8]) -> (Game, [Replay; 2]) {
    let rules = Rules::default().with_four_percent(seed % 101).unwrap();
    let mut game = Game::new(rules, seed.into());
    let mut replay = Replay::from(&game);
    let mut spawns = Vec::from_iter(game.board().tiles());
    for (byte, shift) in bytes.iter().flat_map(|byte| [0, 2, 4, 6].map(|shift| (*byte, shift))) {
        let direction = Direction::ALL[usize::from(byte >> shift & 3)];
        let turn = game.play(direction).ok();
        spawns.extend(turn.and_then(|turn| turn.spawn));
        if turn.is_some() || byte > KEEPS_SKIPPED {
            replay.events.push(Action::Move(direction), None);
        }
    }
    replay.claims = Replay::from(&game).claims;
    let mut logged = replay.clone();
    logged.spawns = spawns.into();
    (game, [replay, logged])
}

libfuzzer_sys::fuzz_target!(|input: (u32, &[u8])| {
    let mut plain = Vec::new();
    let mut entries = Vec::new();
    for (bytes, seed) in input.1.split(|&byte| byte == 0).zip(u64::from(input.0)..) {
        let (game, [seeded, logged]) = play(seed, bytes);
        entries.push(Entry::new("fuzz", Ok(seeded)));
        plain.push((game, logged));
    }
    let verifier = Verifier::default();
    for (fast, (game, logged)) in verifier.verify_batch(&entries).iter().zip(&plain) {
        let quick = verifier.verify(logged);
        assert_eq!((fast.problems(), fast.fours()), (quick.problems(), quick.fours()));
        for verdict in [fast, &quick] {
            assert_eq!(
                (verdict.board(), verdict.score(), verdict.moves()),
                (Some(game.board()), Some(game.score()), Some(game.moves().len() as u64))
            );
        }
    }
});
