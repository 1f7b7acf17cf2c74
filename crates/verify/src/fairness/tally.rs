//! How often an event happened, against how often chance gives it.

use serde::{Deserialize, Serialize};

/// A p-value at or below this is worth a look.
pub const FLAG: f64 = 1e-3;

/// The count of one event over some trials, in each of which it had a known chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub seen: f64,
    /// The mean and the variance of the count under the rules.
    pub due: f64,
    pub variance: f64,
}

impl Tally {
    /// The count `seen` over `trials` that each had the same `chance`.
    pub(crate) fn of(seen: u64, trials: u64, chance: f64) -> Self {
        let due = trials as f64 * chance;
        Self { seen: seen as f64, due, variance: due * (1.0 - chance) }
    }

    /// Counts one trial.
    pub(crate) fn count(&mut self, happened: bool, chance: f64) {
        self.add(Self::of(happened.into(), 1, chance));
    }

    pub(crate) fn add(&mut self, more: Self) {
        self.seen += more.seen;
        self.due += more.due;
        self.variance += more.variance;
    }

    /// Minus the logarithm of Chernoff's bound on so large a departure to this side. The bound holds
    /// if the number of `trials` was fixed in advance.
    pub(crate) fn surprise(self, trials: f64) -> f64 {
        let part = |seen: f64, due: f64| if seen > 0.0 { seen * (seen / due).ln() } else { 0.0 };
        part(self.seen, self.due) + part(trials - self.seen, trials - self.due)
    }

    /// The logarithm of the mean wealth of bets on a surplus and on a shortfall. This bound holds
    /// however the trials were stopped. `unknown` more trials count as whatever lowers the wealth.
    ///
    /// A bet with the stake `s` ends with `exp(s * surplus - (e^s - 1 - s) * variance)`, whose mean
    /// never rises (Freedman's inequality). The stakes go from 2 down to what a billion spawns need.
    pub(crate) fn log_wealth(self, unknown: u64) -> f64 {
        let surplus = self.seen - self.due;
        let unknown = unknown as f64;
        let variance = self.variance + unknown / 4.0;
        let stakes = (-12..=1).map(|power| 2_f64.powi(power));
        log_mean(stakes.flat_map(|stake| {
            let cost = (stake.exp_m1() - stake) * variance;
            [surplus, -surplus].map(|gain| stake * (gain - unknown) - cost)
        }))
    }
}

/// The logarithm of the mean of the numbers whose logarithms are `logs`.
pub fn log_mean(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = logs.clone().fold(f64::MIN, f64::max);
    let count = logs.clone().count() as f64;
    largest + (logs.map(|log| (log - largest).exp()).sum::<f64>() / count).ln()
}

/// Ville's bound on the chance that a fair bet ever reaches `exp(log_wealth)`. It stops at 1e-300,
/// so that it is never 0.
pub fn p_value(log_wealth: f64) -> f64 {
    (-log_wealth).exp().clamp(1e-300, 1.0)
}
