//! What the solver costs, and what its values add to the audit of single 3x3 games.

use std::time::Instant;

use cpu_time::ProcessTime;
use rayon::prelude::*;
use tileproof_analysis::{LuckMeter, Puzzle, Solution};
use tileproof_core::{RuleSet, Rules};

use crate::habit::{Habit, Player};

/// A way to play, the player's error, and the percentage that `--exact` must flag, if any.
const CASES: [(&str, Habit, f64, Option<f64>); 5] = [
    ("honest", Habit::Nothing, 0.05, None),
    ("30 rescues, new tiles", Habit::RescuesWithNewTiles(30), 0.05, Some(35.0)),
    ("30 rescues, new tiles", Habit::RescuesWithNewTiles(30), 0.2, None),
    ("10 rescues, new tiles", Habit::RescuesWithNewTiles(10), 0.05, None),
    ("30 rescues, same seed", Habit::Rescues(30), 0.05, None),
];

/// The bound allows 1 of 1,000 honest games on average, and more than this hardly ever.
const MOST_FALSE_ALARMS: f64 = 0.5;

/// Solves a size, and holds the result to an independent solver's.
fn solve(size: &str, states: u64, score: &str) -> Solution {
    let rules = Rules::new(RuleSet::Classic, size.parse().expect("a size"));
    let start = Instant::now();
    let cpu_start = ProcessTime::now();
    let solution = Puzzle::of(rules).expect("a small board").solve(|_| {});
    println!("| {size} | {:.1?} | {:.1?} |", start.elapsed(), cpu_start.elapsed());
    let expected = solution.new_game().expect("the openings").score();
    assert_eq!((solution.states(), format!("{expected:.4}").as_str()), (states, score));
    solution
}

pub(crate) fn run(divisor: usize) -> bool {
    println!("| Solve | Time | CPU time |");
    solve("2x4", 4_980_767, "2641.8730");
    let solution = &solve("3x3", 48_713_519, "5468.4868");

    println!("\n| Player | Error | Mean moves | Flagged | With --exact | Target |");
    let games = 1000 / divisor;
    let mut all_met = true;
    for (name, habit, error, target) in CASES {
        let player = Player::Blurred(solution, error);
        let audit = |number| {
            let steps = habit.play(player, &format!("{name} {number}"));
            let is_flagged = |solution| {
                let mut meter = LuckMeter::with_solution(player.rules(), solution);
                for (slid, spawn) in &steps {
                    meter.observe(slid, Some(*spawn));
                }
                usize::from(meter.luck().is_flagged())
            };
            [steps.len(), is_flagged(None), is_flagged(Some(solution))]
        };
        let results: Vec<_> = (0..games).into_par_iter().map(audit).collect();
        let mean =
            |column: usize| results.iter().map(|r| r[column] as f64).sum::<f64>() / games as f64;
        let moves = mean(0);
        let plain = 100.0 * mean(1);
        let exact = 100.0 * mean(2);
        let met = match habit {
            Habit::Nothing => Some(exact <= MOST_FALSE_ALARMS),
            _ => target.map(|least| exact >= least),
        };
        let note = met.map_or("", |met| if met { "met" } else { "MISSED" });
        println!("| {name} | {error} | {moves:.0} | {plain:.1} | {exact:.1} | {note} |");
        all_met &= met != Some(false);
    }
    println!();
    all_met
}
