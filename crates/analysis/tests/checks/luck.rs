//! The luck audit, pools and the test of an engine, on whole games.

use crate::common::{history, logged, played};
use tileproof_analysis::{Luck, LuckMeter, Pace, Pool, Signal, SpawnTally, Strategy};
use tileproof_core::{Dealer, Game, RuleSet, Rules, Size};
use tileproof_record::{Action, Events, Replay};
use tileproof_verify::{History, Verifier};

/// A game dealt under `rules` and logged as one under the usual rules.
fn passed_off(rules: Rules, seed: u64) -> Replay {
    let mut replay = logged(&Replay::from(&Strategy::Routine.play(rules, seed.into(), 1000)));
    replay.rules = Rules::default();
    replay
}

fn with_fours(percent: u64) -> Rules {
    Rules::default().with_four_percent(percent).unwrap()
}

/// A game in which each spawn is moved to the leftmost empty cell of its row.
fn leftmost_clone() -> Replay {
    let mut replay = logged(&played(1));
    let mut board = *history(&replay).opening();
    let mut spawns: Vec<_> = board.tiles().collect();
    let mut dealer = Dealer::new(replay.rules, &1.into());
    (replay.events, replay.claims) = Default::default();
    while let Some(direction) = board.legal_moves().iter().last() {
        board = board.slide(direction).board;
        let mut spawn = dealer.deal(&board).unwrap();
        spawn.cell = board.empty_cells().find(|cell| cell.row == spawn.cell.row).unwrap();
        board.set(spawn.cell, Some(spawn.tile));
        spawns.push(spawn);
        replay.events.push(Action::Move(direction), None);
    }
    replay.spawns = spawns.into();
    replay
}

fn without_last_spawn(game: &History) -> Luck {
    let mut meter = LuckMeter::new(game.rules());
    for step in game.steps() {
        meter.observe(&step.slid, step.spawn.filter(|_| step.number < game.steps().len()));
    }
    meter.luck()
}

fn tally(games: impl Iterator<Item = Replay>) -> SpawnTally {
    let tallies = games.map(|replay| SpawnTally::of(&history(&replay)));
    let add = |mut sum: SpawnTally, tally| {
        sum.add(&tally);
        sum
    };
    tallies.reduce(add).unwrap()
}

#[test]
fn games_dealt_by_the_rules_keep_the_bound() {
    let lucks: Vec<_> = (1..=400).map(|seed| Luck::of(&history(&played(seed)))).collect();
    for level in [0.5, 0.1, 0.02] {
        let found = lucks.iter().filter(|luck| luck.p() <= level).count();
        assert!(found as f64 <= level * 400.0, "{found} games at {level}");
    }
    let mut pool = Pool::default();
    assert!(lucks.iter().all(|luck| pool.add(luck)));
    assert!(!pool.luck().is_flagged());
}

#[test]
fn other_sizes_and_rules_are_judged_by_their_own_odds() {
    let tutorial = Rules::new(RuleSet::Tutorial, Size::STANDARD);
    let sized = |size: &str| Rules::new(RuleSet::Classic, size.parse().unwrap());
    let rates = [0, 50, 100].map(with_fours);
    for rules in rates.into_iter().chain([tutorial, sized("2x3"), sized("8x8")]) {
        let game = history(&Replay::from(&Strategy::Random.play(rules, 1.into(), 300)));
        assert!(!Luck::of(&game).is_flagged(), "{rules}");
        let fairness = SpawnTally::of(&game).fairness();
        assert!(fairness.fours.p > 0.01 && fairness.cells.p > 0.01, "{rules}");
    }
}

#[test]
fn a_wrong_rate_of_4s_is_worded_as_different_rules() {
    let few = Luck::of(&history(&passed_off(with_fours(0), 3)));
    let many = Luck::of(&history(&passed_off(with_fours(50), 1)));
    assert_eq!((few.signal(), many.signal()), (Some(Signal::FewFours), Some(Signal::ManyFours)));
    assert!(few.is_flagged() && many.is_flagged(), "{} {}", few.p(), many.p());
    assert!(many.to_string().ends_with("against 10%), as if played under different rules"));
}

#[test]
fn wealth_beyond_the_range_of_a_float_gives_the_least_p() {
    let game = Strategy::Expectimax { depth: 1 }.play(with_fours(100), 1.into(), 1000);
    let mut replay = logged(&Replay::from(&game));
    replay.rules = Rules::default();
    let history = history(&replay);
    assert_eq!(Luck::of(&history).p(), 1e-300);
    assert!((400.0..800.0).contains(&Luck::curve(&history).last().unwrap()));
}

#[test]
fn p_is_one_over_the_peak_of_the_curve_and_key_moves_come_before_it() {
    let game = history(&leftmost_clone());
    let luck = Luck::of(&game);
    let (at, peak) = (1..).zip(Luck::curve(&game)).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert_eq!(luck.signal(), Some(Signal::CellBias));
    assert!((luck.p().log10() + peak).abs() < 1e-9);
    let keys = luck.key_moves();
    assert!(keys.len() == 3 && keys.is_sorted_by(|a, b| a.factor >= b.factor));
    assert!(keys.iter().all(|key| key.factor > 1.0 && key.number <= at));
}

#[test]
fn a_pool_finds_what_no_single_game_shows() {
    let mut pool = Pool::default();
    for seed in 1..=20 {
        let luck = Luck::of(&history(&passed_off(with_fours(6), seed)));
        assert!(luck.p() > Luck::STRONG);
        pool.add(&luck);
        if seed == 1 {
            assert!((pool.luck().p() - luck.p()).abs() < 1e-12);
        }
    }
    assert!(pool.luck().p() <= Luck::STRONG);
}

#[test]
fn a_game_without_its_last_spawn_can_only_clear_a_pool() {
    let mut pool = Pool::default();
    assert!(!pool.add(&without_last_spawn(&history(&leftmost_clone()))));
    assert_eq!(pool.luck().p(), 1.0);

    let lucky = Luck::of(&history(&passed_off(with_fours(0), 3)));
    let mut pool = Pool::default();
    pool.add(&without_last_spawn(&history(&played(1))));
    pool.add(&lucky);
    assert!(pool.luck().p() > 1000.0 * lucky.p());
}

#[test]
fn a_board_and_score_get_the_test_on_4s() {
    let claim = |game: &Game, score: u64| {
        let rows: Vec<Vec<u64>> = game.board().rows().map(Vec::from_iter).collect();
        let replay = format!(r#"{{"board": {rows:?}, "score": {score}}}"#).parse().unwrap();
        Luck::of_claim(&Verifier::default().verify(&replay))
    };
    let game = Strategy::Expectimax { depth: 1 }.play(Rules::default(), 1.into(), 1000);
    assert!(!claim(&game, game.score()).unwrap().is_flagged());
    let padded = claim(&game, game.score() + 320).unwrap();
    assert!(padded.p() <= Luck::STRONG && padded.signal() == Some(Signal::FewFours));
    assert_eq!(claim(&game, game.score() + 2), None);
    assert_eq!(Luck::of_claim(&Verifier::default().verify(&played(1))), None);
}

#[test]
fn an_engines_rate_of_4s_lies_in_the_interval() {
    for percent in [8, 10, 12] {
        let games = (1..=100).map(|seed| passed_off(with_fours(percent), seed));
        let fours = tally(games).fairness().fours;
        let [low, high] = fours.interval;
        assert!((low..high).contains(&(percent as f64)) && high - low < 2.5, "{fours:?}");
        assert_eq!(fours.p <= Luck::FLAG, percent != 10, "{fours:?}");
    }
}

#[test]
fn an_engines_cell_bias_is_named() {
    assert!(tally((1..=100).map(played)).fairness().cells.p > 0.01);
    let cells = tally([leftmost_clone()].into_iter()).fairness().cells;
    assert_eq!((cells.class.as_str(), cells.percent), ("the leftmost empty cell of a row", 100.0));
    assert!(cells.p <= Luck::STRONG);
}

#[test]
fn the_pace_is_that_of_the_fastest_timed_stretch() {
    let pace = |millis: &dyn Fn(usize) -> Option<u32>| {
        let mut replay = played(1);
        let mut timed = Events::default();
        (1..).zip(replay.events.iter()).for_each(|(n, event)| timed.push(event.action, millis(n)));
        replay.events = timed;
        Pace::of(&history(&replay))
            .map(|pace| (pace.moves_per_second, pace.from_move, pace.to_move))
    };
    let burst = |n| Some(if (21..=120).contains(&n) { 20 } else { 500 });
    assert_eq!(pace(&burst), Some((50.0, 21, 120)));
    assert_eq!(pace(&|_| Some(0)), Some((100_000.0, 1, 100)));
    assert_eq!(pace(&|n| (n % 99 != 0).then_some(1)), Some((1000.0, 1, 101)));
    assert_eq!(pace(&|n| (n < 100).then_some(1)), None);
}
