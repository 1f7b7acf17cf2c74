//! The simulated players, and the statistics of their games.

use tileproof_analysis::{GameStats, Stats, StatsTally, Strategy};
use tileproof_core::{RuleSet, Rules};
use tileproof_record::Replay;
use tileproof_verify::History;

fn stats(strategy: Strategy, games: u64, max_moves: usize) -> Stats {
    let mut tally = StatsTally::default();
    for seed in 1..=games {
        let game = strategy.play(Rules::default(), seed.into(), max_moves);
        tally.add(&GameStats::of(&History::of(&Replay::from(&game)).unwrap()));
    }
    tally.stats().unwrap()
}

#[test]
fn the_routine_matches_an_independent_implementation() {
    let routine = stats(Strategy::Routine, 1000, usize::MAX);
    assert_eq!((routine.moves.total, routine.score.total), (224_035, 2_519_920));
    assert_eq!(routine.openings, [802, 188, 10]);
    assert_eq!(routine.moves_minus_merges, Some([14, 14]));
    assert!(routine.tiles.iter().all(|count| count.tile < 2048));
}

#[test]
fn random_play_lasts_about_half_as_long() {
    let random = stats(Strategy::Random, 1000, usize::MAX);
    assert!((112.0..124.0).contains(&random.moves.mean));
    assert_eq!((random.over, random.openings), (1000, [802, 188, 10]));
}

#[test]
fn expectimax_reaches_2048() {
    let tiles = stats(Strategy::Expectimax { depth: 2 }, 10, 1100).tiles;
    assert!(tiles.iter().any(|count| count.tile == 2048 && count.reached >= 9), "{tiles:?}");
}

#[test]
fn every_strategy_finishes_a_game_under_any_rules() {
    for strategy in [Strategy::Routine, Strategy::Random, Strategy::Expectimax { depth: 1 }] {
        for (set, size) in
            [(RuleSet::Tutorial, "3x3"), (RuleSet::Classic, "2x2"), (RuleSet::Classic, "2x5")]
        {
            assert!(
                strategy.play(Rules::new(set, size.parse().unwrap()), 1.into(), 10_000).is_over()
            );
        }
        let endless = Rules::new(RuleSet::Classic, "8x8".parse().unwrap());
        assert_eq!(strategy.play(endless, 1.into(), 50).moves().len(), 50);
    }
}

#[test]
fn one_game_has_milestones_with_times() {
    let replay = r#"{"seed": "42", "moves": "DLDR", "times": [100, 250, 5, 5]}"#.parse().unwrap();
    let game = GameStats::of(&History::of(&replay).unwrap());
    let made: Vec<_> = game.milestones.iter().map(|m| (m.tile, m.number, m.millis)).collect();
    assert_eq!(made, [(4, 2, Some(350))]);
    assert_eq!((game.spawns, game.fours, game.merges), (6, 0, 2));
}
