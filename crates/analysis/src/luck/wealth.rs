//! What each bet has made of a stake of 1.

use super::bets::{EXACT, FAMILIES, PerBet};
use tileproof_verify::fairness::log_mean;

/// The share of the whole stake that goes to the exact bets, where they are placed.
const EXACT_SHARE: f64 = 0.75;

/// Each family's share of the whole stake.
pub(super) fn stakes(has_exact: bool) -> [f64; FAMILIES] {
    let exact = if has_exact { EXACT_SHARE } else { 0.0 };
    let mut stakes = [(1.0 - exact) / (FAMILIES - 1) as f64; FAMILIES];
    stakes[EXACT] = exact;
    stakes
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Wealth {
    /// Natural logarithms, since wealth can pass any float's range.
    pub(super) logs: Box<PerBet>,
    has_exact: bool,
}

impl Wealth {
    pub(super) fn from_scaled(wealth: &PerBet, log_scale: f64, has_exact: bool) -> Self {
        let logs = wealth.map(|family| family.map(|wealth| wealth.ln() + log_scale));
        Self { logs: logs.into(), has_exact }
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
        if other.has_exact && !self.has_exact {
            // The exact bets get their share of what there is, which leaves the total as it was.
            result.logs[EXACT] = [self.log_mean(); 6];
            result.has_exact = true;
        }
        let others = other.logs.as_flattened();
        for (mine, other) in result.logs.as_flattened_mut().iter_mut().zip(others) {
            *mine = combine(*mine, *other);
        }
        result
    }

    /// The logarithm of what each family holds of a whole stake of 1.
    fn holdings(&self) -> [f64; FAMILIES] {
        let stakes = stakes(self.has_exact);
        std::array::from_fn(|family| stakes[family].ln() + log_mean(self.logs[family].into_iter()))
    }

    /// The logarithm of the bets' mean wealth, weighted by their stakes.
    pub(super) fn log_mean(&self) -> f64 {
        if self.has_exact {
            log_mean(self.holdings().into_iter()) + (FAMILIES as f64).ln()
        } else {
            log_mean(self.logs[..EXACT].as_flattened().iter().copied())
        }
    }

    pub(super) fn leading_family(&self) -> usize {
        richest(self.holdings())
    }
}

/// The place of the largest of `amounts`.
pub(super) fn richest<const N: usize>(amounts: [f64; N]) -> usize {
    (0..N).max_by(|&a, &b| amounts[a].total_cmp(&amounts[b])).unwrap_or(0)
}
