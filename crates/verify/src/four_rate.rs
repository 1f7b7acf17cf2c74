/// A count of 4s among spawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct FourCount {
    pub fours: u64,
    pub spawns: u64,
}

/// What each bet on the rate of 4s multiplies the odds of a 4 by. From 10%, these lead to 0, 2.5,
/// 5, 7, 20 and 60%.
#[doc(hidden)]
pub const FOUR_ODDS: [f64; 6] = [0.0, 3.0 / 13.0, 9.0 / 19.0, 21.0 / 31.0, 2.25, 13.5];

impl FourCount {
    /// A bound on the chance of a count this far from `percent`: one over the mean wealth of the bets.
    pub(crate) fn p_value(self, percent: u8) -> f64 {
        let (rate, twos) = (f64::from(percent) / 100.0, self.spawns.saturating_sub(self.fours));
        let log_power =
            |factor: f64, count: u64| if count == 0 { 0.0 } else { count as f64 * factor.ln() };
        let wealth = |odds: &f64| {
            let mean = 1.0 - rate + rate * odds;
            if mean > 0.0 {
                (log_power(1.0 / mean, twos) + log_power(odds / mean, self.fours)).exp()
            } else {
                1.0
            }
        };
        (FOUR_ODDS.len() as f64 / FOUR_ODDS.iter().map(wealth).sum::<f64>())
            .clamp(f64::MIN_POSITIVE, 1.0)
    }

    pub(crate) fn add(&mut self, more: Self) {
        (self.fours, self.spawns) = (self.fours + more.fours, self.spawns + more.spawns);
    }

    /// Says how the count differs from `percent`, if its chance is below `level`. The bound is
    /// Chernoff's, on both sides.
    pub(crate) fn contradiction(self, percent: u8, level: f64) -> Option<String> {
        let (fours, spawns, rate) =
            (self.fours as f64, self.spawns as f64, f64::from(percent) / 100.0);
        let surprise =
            |seen: f64, due: f64| if seen > 0.0 { seen * (seen / due).ln() } else { 0.0 };
        let divergence =
            surprise(fours, spawns * rate) + surprise(spawns - fours, spawns * (1.0 - rate));
        (2.0 * (-divergence).exp() < level).then(|| {
            let share = 100.0 * fours / spawns;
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
