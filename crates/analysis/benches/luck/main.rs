//! Measures the luck audit's false alarms, power and cost on simulated players.
//!
//! `cargo bench -p tileproof-analysis -- [false-alarms] [power] [exact] [cost] [quick]`. It fails if a
//! target is missed. `quick` plays a tenth of the games, and only reports.

mod exact;
#[allow(unused, reason = "the players borrow the fast board, and not the audit's judges")]
#[path = "../../src/grid.rs"]
mod grid;
mod habit;
mod snake;

use std::process::ExitCode;

use cpu_time::ThreadTime;
use rayon::prelude::*;
use tileproof_analysis::{Luck, LuckMeter, Pool, Strategy};
use tileproof_core::{Game, Rules};

use crate::habit::{Habit, Player, Step};

/// The columns of the power table.
#[derive(Clone, Copy)]
enum Level {
    GameFlag,
    GameStrong,
    PoolFlag,
    PoolStrong,
}

/// A way to cheat, and the percentage that must be caught, if any.
type Case = (&'static str, Habit, Option<(Level, f64)>);

const CASES: [Case; 11] = [
    ("no 4s", Habit::FourPercent(0), Some((Level::GameStrong, 99.0))),
    ("5% 4s", Habit::FourPercent(5), Some((Level::GameStrong, 80.0))),
    ("leftmost-cell clone", Habit::Leftmost, Some((Level::GameStrong, 99.0))),
    ("peeks one tile ahead", Habit::Peek, Some((Level::GameStrong, 85.0))),
    ("peeks in place of searching", Habit::PeekOnly, Some((Level::GameStrong, 85.0))),
    ("re-rolls every bad spawn", Habit::Reroll(100), Some((Level::GameFlag, 75.0))),
    ("re-rolls 30% of bad spawns", Habit::Reroll(30), None),
    ("30 rescues by undo", Habit::Rescues(30), Some((Level::PoolStrong, 90.0))),
    ("10 rescues by undo", Habit::Rescues(10), None),
    ("3 rescues by undo", Habit::Rescues(3), None),
    ("best of 10 seeds", Habit::BestOf(10), None),
];

fn audit(rules: Rules, steps: &[Step]) -> Luck {
    let mut meter = LuckMeter::new(rules);
    steps.iter().for_each(|(slid, spawn)| meter.observe(slid, Some(*spawn)));
    meter.luck()
}

fn steps_of(strategy: Strategy, rules: Rules, seed: &str) -> Vec<Step> {
    let played = strategy.play(rules, seed.parse().expect("a short ASCII seed"), 5000);
    let mut game = Game::new(rules, played.seed().clone());
    let step =
        |&direction| Some((game.board().slide(direction).board, game.play(direction).ok()?.spawn?));
    played.moves().iter().map_while(step).collect()
}

/// Audits `games` games, alone and in pools of ten. Returns their mean length, and the number
/// flagged at each [`Level`].
fn trial(name: &str, games: usize, play: impl Fn(&str) -> Vec<Step> + Sync) -> (usize, [usize; 4]) {
    let audit_game = |number| {
        let steps = play(&format!("{name} {number}"));
        (steps.len(), audit(Rules::default(), &steps))
    };
    let (moves, lucks): (Vec<_>, Vec<_>) = (0..games).into_par_iter().map(audit_game).unzip();
    let pool_of = |games: &[Luck]| {
        let mut pool = Pool::default();
        assert!(games.iter().all(|game| pool.add(game)));
        pool.luck()
    };
    let pools: Vec<_> = lucks.chunks(10).map(pool_of).collect();
    let at = |lucks: &[Luck], level| lucks.iter().filter(|luck| luck.p() <= level).count();
    let mut flags = [0; 4];
    flags[Level::GameFlag as usize] = at(&lucks, Luck::FLAG);
    flags[Level::GameStrong as usize] = at(&lucks, Luck::STRONG);
    flags[Level::PoolFlag as usize] = at(&pools, Luck::FLAG);
    flags[Level::PoolStrong as usize] = at(&pools, Luck::STRONG);
    (moves.iter().sum::<usize>() / games, flags)
}

fn false_alarms(divisor: usize) -> bool {
    println!("| Player | Games | Mean moves | Game 1e-3 | Game 1e-6 | Pool 1e-3 | Pool 1e-6 |");
    let mut flagged = 0;
    for (name, games, strategy) in [
        ("random", 50_000, Some(Strategy::Random)),
        ("routine", 45_000, Some(Strategy::Routine)),
        ("snake", 4000, None),
        ("expectimax, depth 1", 1000, Some(Strategy::Expectimax { depth: 1 })),
    ] {
        let games = games / divisor;
        let (moves, [a, b, c, d]) = trial(name, games, |seed| match strategy {
            Some(strategy) => steps_of(strategy, Rules::default(), seed),
            None => Habit::Nothing.play(Player::Snake, seed),
        });
        println!("| {name} | {games} | {moves} | {a} | {b} | {c} | {d} |");
        flagged += a;
    }
    println!("{flagged} flagged at 1e-3; the target is at most {}\n", 100 / divisor);
    flagged <= 100 / divisor
}

fn power(divisor: usize) -> bool {
    println!("| Cheat | Mean moves | Game 1e-3 | Game 1e-6 | Pool 1e-3 | Pool 1e-6 | Target |");
    let games = 1000 / divisor;
    let mut all_met = true;
    for (name, habit, target) in CASES {
        let (moves, flags) = trial(name, games, |seed| habit.play(Player::Snake, seed));
        let tried = [games, games, games / 10, games / 10];
        let percents = [0, 1, 2, 3].map(|level| 100.0 * flags[level] as f64 / tried[level] as f64);
        let met = target.map(|(level, least)| percents[level as usize] >= least);
        let note = met.map_or("", |met| if met { "met" } else { "MISSED" });
        let [a, b, c, d] = percents;
        println!("| {name} | {moves} | {a:.1} | {b:.1} | {c:.0} | {d:.0} | {note} |");
        all_met &= met != Some(false);
    }
    println!();
    all_met
}

fn cost() {
    println!("| Games | CPU time a move |");
    let report = |name: &str, rules: Rules, games: Vec<Vec<Step>>| {
        let moves: usize = games.iter().map(Vec::len).sum();
        let run = |_| {
            let start = ThreadTime::now();
            let flagged = games.iter().filter(|steps| audit(rules, steps).is_flagged()).count();
            assert!(flagged <= games.len() / 10);
            start.elapsed().as_secs_f64() * 1e6 / moves as f64
        };
        let mut times: Vec<f64> = (0..5).map(run).collect();
        times.sort_by(f64::total_cmp);
        println!("| {name} | {:.2} µs |", times[2]);
    };
    let snakes = (0..100).map(|seed| Habit::Nothing.play(Player::Snake, &seed.to_string()));
    report("4x4, snake", Rules::default(), snakes.collect());
    for (size, games) in [("4x4", 1000), ("3x3", 500), ("5x5", 20), ("8x8", 10)] {
        let rules = Rules::new(Default::default(), size.parse().expect("a size"));
        let games = (0..games).map(|seed| steps_of(Strategy::Routine, rules, &seed.to_string()));
        report(&format!("{size}, routine"), rules, games.collect());
    }
}

fn main() -> ExitCode {
    let given = |word: &str| std::env::args().any(|argument| argument == word);
    // `cargo test --all-targets` runs this too, without `--bench`.
    if !given("--bench") {
        return ExitCode::SUCCESS;
    }
    let wanted =
        |part| given(part) || !["false-alarms", "power", "exact", "cost"].into_iter().any(given);
    let divisor = if given("quick") { 10 } else { 1 };
    let mut met = !wanted("false-alarms") || false_alarms(divisor);
    met &= !wanted("power") || power(divisor);
    met &= !wanted("exact") || exact::run(divisor);
    if wanted("cost") {
        cost();
    }
    ExitCode::from(u8::from(!met && !given("quick")))
}
