//! What each bet has made of a stake of 1.

use super::bets::{FAMILIES, PerBet};

/// Natural logarithms, since wealth can pass any float's range.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Wealth(pub(super) Box<PerBet>);

impl Wealth {
    pub(super) fn from_scaled(wealth: &PerBet, log_scale: f64) -> Self {
        Self(Box::new(wealth.map(|family| family.map(|wealth| wealth.ln() + log_scale))))
    }

    /// The wealth after staking all of `self` on a game that turns 1 into `gain`.
    pub(super) fn carried(&self, gain: &Self) -> Self {
        self.combined(gain, |wealth, gain| wealth + gain)
    }

    /// As [`carried`](Self::carried), with the game's losses and none of its gains.
    pub(super) fn carried_at_a_loss(&self, gain: &Self) -> Self {
        self.combined(gain, |wealth, gain| wealth + gain.min(0.0))
    }

    fn combined(&self, other: &Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        let mut result = self.clone();
        for (mine, other) in result.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *mine = combine(*mine, *other);
        }
        result
    }

    pub(super) fn log_mean(&self) -> f64 {
        log_mean(self.0.as_flattened().iter().copied())
    }

    pub(super) fn leading_family(&self) -> usize {
        richest(self.0.map(|family| log_mean(family.into_iter())))
    }
}

impl Default for Wealth {
    fn default() -> Self {
        Self(Box::new([[0.0; 6]; FAMILIES]))
    }
}

/// The place of the largest of `amounts`.
pub(super) fn richest<const N: usize>(amounts: [f64; N]) -> usize {
    (0..N).max_by(|&a, &b| amounts[a].total_cmp(&amounts[b])).unwrap_or(0)
}

/// The logarithm of the mean of the numbers whose logarithms are `logs`.
pub(crate) fn log_mean(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = logs.clone().fold(f64::MIN, f64::max);
    let count = logs.clone().count() as f64;
    largest + (logs.map(|log| (log - largest).exp()).sum::<f64>() / count).ln()
}

/// Ville's bound on the chance that a fair bet ever reaches `exp(log_wealth)`. It stops at 1e-300,
/// so that it is never 0.
pub(crate) fn p_value(log_wealth: f64) -> f64 {
    (-log_wealth).exp().clamp(1e-300, 1.0)
}
