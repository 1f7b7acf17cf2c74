//! Tests of the share of 4s among some spawns.

use tileproof_core::Rules;

use super::tally::{Tally, log_mean, p_value};

/// A count of 4s among spawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct FourCount {
    /// The 4s.
    pub fours: u64,
    /// All spawns, the 4s included.
    pub spawns: u64,
}

/// What each bet on the rate of 4s multiplies the odds of a 4 by. From 10%, these lead to 0, 2.5,
/// 5, 7, 20 and 60%.
pub const FOUR_ODDS: [f64; 6] = [0.0, 3.0 / 13.0, 9.0 / 19.0, 21.0 / 31.0, 2.25, 13.5];

impl FourCount {
    /// Counts more spawns.
    pub fn add(&mut self, more: Self) {
        self.fours += more.fours;
        self.spawns += more.spawns;
    }

    /// The logarithm of what each bet of [`FOUR_ODDS`] makes of a stake of 1.
    pub fn log_wealth(self, rules: Rules) -> [f64; 6] {
        let rate = rules.four_chance();
        let twos = self.spawns.saturating_sub(self.fours);
        let log_power =
            |factor: f64, count: u64| if count == 0 { 0.0 } else { count as f64 * factor.ln() };
        FOUR_ODDS.map(|odds| {
            let mean = 1.0 - rate + rate * odds;
            // A bet on no 4s is called off where every spawn is a 4.
            if mean > 0.0 {
                log_power(1.0 / mean, twos) + log_power(odds / mean, self.fours)
            } else {
                0.0
            }
        })
    }

    /// A bound on the chance that the rules give a count this far from their rate.
    pub fn p_value(self, rules: Rules) -> f64 {
        p_value(log_mean(self.log_wealth(rules).into_iter()))
    }

    /// Says how the count differs from the rate of the rules, if its chance is below `level`.
    pub(crate) fn contradiction(self, rules: Rules, level: f64) -> Option<String> {
        let Self { fours, spawns } = self;
        let surprise = Tally::of(fours, spawns, rules.four_chance()).surprise(spawns as f64);
        // The count is tested on both sides.
        (2.0 * (-surprise).exp() < level).then(|| {
            let share = 100.0 * fours as f64 / spawns as f64;
            let percent = rules.four_percent();
            let measured = self.roundest_percent();
            format!(
                "{fours} of {spawns} spawns are 4s ({share:.1}%), which a rate of {percent}% does \
                 not give; if that is meant, pass --four-percent {measured}"
            )
        })
    }

    /// The share of 4s, or the multiple of 5 that is within two standard errors of it.
    fn roundest_percent(self) -> f64 {
        let share = self.fours as f64 / self.spawns as f64;
        let error = 100.0 * (share * (1.0 - share) / self.spawns as f64).sqrt();
        let round = (20.0 * share).round() * 5.0;
        if (round - 100.0 * share).abs() <= 2.0 * error { round } else { (100.0 * share).round() }
    }
}
