/// A count of 4s among spawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct FourCount {
    pub fours: u64,
    pub spawns: u64,
}

impl FourCount {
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
            format!("{fours} of {spawns} spawns are 4s ({share:.1}%), which a rate of {percent}% does not give; --four-percent states another")
        })
    }
}
