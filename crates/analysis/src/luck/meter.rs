//! Follows the bets' wealth through one game.

use tileproof_core::{Board, Rules, Spawn, Tile};
use tileproof_verify::{History, Step};

use super::bets::{Bets, EXACT, FAMILIES, PerBet};
use super::wealth::{Wealth, stakes};
use super::{KeyMove, Luck, RatedFours};
use crate::exact::Solution;

/// Outside this range the total is scaled back to 1.
const USUAL_TOTALS: std::ops::Range<f64> = 1e-30..1e30;
/// Writing off a bet with less than this is safe, and avoids slow subnormal numbers.
const RUINED: f64 = 1e-250;

/// The moves that paid a family most, best first.
type BestMoves = [KeyMove; 3];

/// Measures a game's [`Luck`] one move at a time.
#[derive(Clone, Debug)]
pub struct LuckMeter {
    bets: Bets,
    /// Each bet's wealth, divided by `exp(log_scale)` to keep it in range.
    wealth: PerBet,
    log_scale: f64,
    has_exact: bool,
    /// Each bet's share of the whole stake, by family.
    stakes: [f64; FAMILIES],
    total: f64,
    /// The highest total so far, on the same scale.
    peak_total: f64,
    peak: (PerBet, f64, [BestMoves; FAMILIES]),
    best_moves: [BestMoves; FAMILIES],
    moves: usize,
    count: RatedFours,
    lacks_spawn: bool,
}

impl LuckMeter {
    /// A meter for a game under `rules`, before its first move.
    pub fn new(rules: Rules) -> Self {
        Self::with_solution(rules, None)
    }

    /// A meter that also bets on exact values, if there is a `solution` of the game's size. The
    /// guarantee holds whatever rate of 4s it was solved for.
    pub fn with_solution(rules: Rules, solution: Option<&Solution>) -> Self {
        let wealth = [[1.0; 6]; FAMILIES];
        let best_moves = [[KeyMove { number: 0, factor: 1.0 }; 3]; FAMILIES];
        Self {
            bets: Bets::new(rules, solution.cloned()),
            has_exact: solution.is_some(),
            stakes: stakes(solution.is_some()).map(|stake| stake / 6.0),
            wealth,
            log_scale: 0.0,
            total: 1.0,
            peak_total: 1.0,
            peak: (wealth, 0.0, best_moves),
            best_moves,
            moves: 0,
            count: RatedFours::new(rules),
            lacks_spawn: false,
        }
    }

    /// Takes the next move: the board after its slide, and the tile that then spawned.
    ///
    /// A spawn that is not known, or that the rules could not deal, counts as the least lucky one.
    pub fn observe(&mut self, slid: &Board, spawn: Option<Spawn>) {
        self.moves += 1;
        self.bets.place(slid);
        let factors = match spawn.and_then(|spawn| Some((spawn, self.bets.settle(spawn)?))) {
            Some((spawn, factors)) => {
                self.count.seen.spawns += 1;
                self.count.seen.fours += u64::from(spawn.tile == Tile::FOUR);
                factors
            }
            None => {
                self.lacks_spawn |= !slid.is_full();
                self.bets.least_factors()
            }
        };
        self.pay(&factors);
        if self.total > self.peak_total {
            self.peak_total = self.total;
            self.peak = (self.wealth, self.log_scale, self.best_moves);
        }
        if !USUAL_TOTALS.contains(&self.total) {
            self.rescale();
        }
    }

    fn observe_step(&mut self, step: &Step) {
        if step.is_faulty {
            // The rules gave no odds for what happened, so there is nothing to bet on.
            self.moves += 1;
            self.lacks_spawn = true;
        } else {
            self.observe(&step.slid, step.spawn);
        }
    }

    fn pay(&mut self, factors: &PerBet) {
        self.total = 0.0;
        let placed = if self.has_exact { FAMILIES } else { EXACT };
        for (family, factors) in factors[..placed].iter().enumerate() {
            let before: f64 = self.wealth[family].iter().sum();
            for (wealth, factor) in self.wealth[family].iter_mut().zip(factors) {
                *wealth = if *wealth < RUINED { 0.0 } else { *wealth * factor };
            }
            let after: f64 = self.wealth[family].iter().sum();
            self.total += after * self.stakes[family];
            let best = &mut self.best_moves[family];
            // The margin keeps rounding from preferring a later move to an equal one.
            if after > before * best[2].factor * (1.0 + 1e-9) {
                best[2] = KeyMove { number: self.moves, factor: after / before };
                best.sort_by(|a, b| b.factor.total_cmp(&a.factor));
            }
        }
    }

    fn rescale(&mut self) {
        let unit = self.total.max(f64::MIN_POSITIVE);
        self.wealth.as_flattened_mut().iter_mut().for_each(|wealth| *wealth /= unit);
        self.log_scale += unit.ln();
        // A peak that overflows here is out of reach, so that it stands for good.
        self.peak_total /= unit;
        self.total /= unit;
    }

    fn log10_wealth(&self) -> f64 {
        (self.total.ln() + self.log_scale) / std::f64::consts::LN_10
    }

    /// The luck of the moves so far.
    pub fn luck(&self) -> Luck {
        let (wealth, log_scale, best_moves) = &self.peak;
        let peak = Wealth::from_scaled(wealth, *log_scale, self.has_exact);
        let paid = best_moves[peak.leading_family()].into_iter().filter(|key| key.number > 0);
        Luck {
            key_moves: paid.collect(),
            end: Wealth::from_scaled(&self.wealth, self.log_scale, self.has_exact),
            lacks_spawn: self.lacks_spawn,
            ..Luck::at_peak(peak, self.count)
        }
    }
}

impl Luck {
    /// The luck of the moves left after undos. No bet is placed on the opening tiles.
    pub fn of(history: &History) -> Self {
        Self::with_solution(history, None)
    }

    /// The luck of a game, with bets on exact values too if there is a `solution` of its size.
    pub fn with_solution(history: &History, solution: Option<&Solution>) -> Self {
        let mut meter = LuckMeter::with_solution(history.rules(), solution);
        history.steps().for_each(|step| meter.observe_step(&step));
        let luck = meter.luck();
        Self { lacks_spawn: luck.lacks_spawn || !history.has_last_spawn(), ..luck }
    }

    /// For each move, the base-10 logarithm of the bets' mean wealth. `p` is 1 over the highest mean.
    pub fn curve(history: &History) -> impl ExactSizeIterator<Item = f64> {
        Self::curve_with_solution(history, None)
    }

    pub(crate) fn curve_with_solution(
        history: &History,
        solution: Option<&Solution>,
    ) -> impl ExactSizeIterator<Item = f64> {
        let mut meter = LuckMeter::with_solution(history.rules(), solution);
        history.steps().map(move |step| {
            meter.observe_step(&step);
            meter.log10_wealth()
        })
    }
}
