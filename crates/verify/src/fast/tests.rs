//! Compares every SIMD level of this machine with the plain engine.

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tileproof_core::{Board, Dealer, Direction, Position, Rules, Seed, Size};
use tileproof_record::{Events, Replay};

use super::{SeededGame, SmallBoard, end, ends, outcome, run_all};
use crate::replayer::Replayer;

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [
        best.as_avx2().map(fearless_simd::Simd::level),
        best.as_sse4_2().map(fearless_simd::Simd::level),
        best.as_sse2().map(fearless_simd::Simd::level),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lower = [None];
    lower.into_iter().flatten().chain([best]).collect()
}

/// A game from its opening or from any board, and where the plain engine says that it ends.
#[derive(Debug)]
struct Case {
    replay: Replay,
    start: Option<SmallBoard>,
    end: Option<SmallBoard>,
}

/// Where a game that starts at a board takes up its seed's words.
const LATE_START: usize = 32;

fn case() -> impl Strategy<Value = Case> {
    let cell = prop_oneof![Just(0), 1..4u8, 14..=17u8];
    // These tiles add up to nearly 65536, where four bits a cell run out and the engine changes.
    let on_the_brink = Just([0, 0, 0, 0, 5, 6, 0, 10, 7, 8, 9, 11, 15, 14, 13, 12]);
    let start = proptest::option::of(prop_oneof![proptest::array::uniform16(cell), on_the_brink]);
    let length = prop_oneof![0..20usize, 0..600usize];
    let damage = proptest::option::weighted(0.2, (0..200usize, 0..4usize));
    (any::<u64>(), prop_oneof![Just(10), 0..100u64], start, length, damage)
        .prop_map(|(seed, percent, start, length, damage)| {
            let rules = Rules::default().with_four_percent(percent).unwrap();
            let mut dealer = Dealer::new(rules, &Seed::from(seed));
            let board = Board::from_exponents(Size::STANDARD, &start.unwrap_or_default()).unwrap();
            let mut position = Position::resume(rules, board, 0);
            let mut moves = Vec::new();
            if start.is_some() {
                dealer.seek(LATE_START as u64);
                moves.resize(LATE_START - 2, Direction::Up);
            } else {
                for _ in 0..2 {
                    position.place(dealer.deal(position.board()).unwrap()).unwrap();
                }
            }
            let mut is_legal = true;
            for played in 0..length {
                let order =
                    [2, 3, 1, 0].map(|n| Direction::ALL[(n + usize::from(played % 9 == 0)) % 4]);
                let honest =
                    order.into_iter().find(|&direction| position.board().slide(direction).changed);
                let Some(direction) = damage
                    .filter(|&(at, _)| at == played)
                    .map(|(_, n)| Direction::ALL[n])
                    .or(honest)
                else {
                    break;
                };
                moves.push(direction);
                match position.slide(direction) {
                    Ok(_) => position.place(dealer.deal(position.board()).unwrap()).unwrap(),
                    Err(_) => is_legal = false,
                }
            }
            let mut replay = Replay::new(rules, Seed::from(seed));
            replay.events = Events::from_iter(moves);
            Case {
                replay,
                start,
                end: is_legal.then(|| position.board().exponents().try_into().unwrap()),
            }
        })
        .prop_filter("a late start has a move", |case| {
            case.start.is_none() || case.replay.events.len() > LATE_START - 2
        })
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(2048), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_level_ends_where_the_plain_engine_does(cases in prop_oneof![prop::collection::vec(case(), 0..8), prop::collection::vec(case(), 8..200)]) {
        for level in levels() {
            let mut runs = Vec::from_iter(cases.iter().enumerate().map(|(index, case)| {
                let run = SeededGame::start(index, &case.replay).unwrap();
                case.start.map_or(run, |cells| SeededGame { cells, dealt: LATE_START, ..run })
            }));
            let mut ends = vec![None; cases.len()];
            run_all(level, &mut runs, &mut ends);
            prop_assert_eq!(&ends, &Vec::from_iter(cases.iter().map(|case| case.end)), "{:?}", level);
        }
    }

    #[test]
    fn outcomes_are_the_plain_engines(cases in prop::collection::vec(case(), 0..40)) {
        let whole = Vec::from_iter(cases.iter().filter(|case| case.start.is_none()));
        for (case, cells) in whole.iter().zip(ends(whole.iter().map(|case| Some(&case.replay)))) {
            let plain = Replayer::run(&case.replay);
            prop_assert_eq!(cells, end(&case.replay));
            prop_assert_eq!(cells.and_then(|cells| outcome(&case.replay, &cells)), (plain.problems.is_empty() && plain.outcome.skipped == 0).then_some(plain.outcome));
        }
    }
}
