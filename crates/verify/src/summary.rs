use std::collections::BTreeMap;
use std::fmt;

use crate::four_rate::FourRate;
use crate::{Code, Evidence, Problem, Status, Verdict};

/// The counts of a run over many games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    counts: [u64; 4],
    /// The logged spawns, by the rate of 4s that their games state.
    logged: BTreeMap<u8, FourRate>,
}

impl Summary {
    /// Counts one game.
    #[inline]
    pub fn add(&mut self, verdict: &Verdict) {
        self.counts[verdict.status() as usize] += 1;
        if let (Some(Evidence::Logged), Some(rules), Some(fours)) =
            (verdict.evidence, verdict.rules, verdict.fours)
        {
            self.add_spawns(rules.four_percent(), FourRate { fours, spawns: verdict.spawns });
        }
    }

    fn add_spawns(&mut self, percent: u8, more: FourRate) {
        let rate = self.logged.entry(percent).or_default();
        (rate.fours, rate.spawns) = (rate.fours + more.fours, rate.spawns + more.spawns);
    }

    /// Counts the games of another summary.
    pub fn merge(&mut self, other: &Self) {
        self.counts = [0, 1, 2, 3].map(|status| self.counts[status] + other.counts[status]);
        other.logged.iter().for_each(|(&percent, &rate)| self.add_spawns(percent, rate));
    }

    /// The number of games with this status.
    pub fn count(&self, status: Status) -> u64 {
        self.counts[status as usize]
    }

    /// The number of games.
    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The status of the run as a whole. One with no games is unreadable.
    pub fn status(&self) -> Status {
        let mut gravest_first =
            [Status::Unreadable, Status::Invalid, Status::Consistent, Status::Valid].into_iter();
        gravest_first.find(|&status| self.count(status) > 0).unwrap_or(Status::Unreadable)
    }

    /// The problem, if the logged spawns of all games together cannot have their stated rate of 4s.
    /// Short games each hide a wrong rate. A fair engine fails this at most once in a million runs.
    pub fn four_rate_problem(&self) -> Option<Problem> {
        let found =
            self.logged.iter().find_map(|(&percent, rate)| rate.contradiction(percent, 1e-6))?;
        Some(Problem::new(Code::FourRateMismatch, format_args!("over all games, {found}")))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (total, valid) = (self.total(), self.count(Status::Valid));
        write!(f, "{total} game{}: {valid} valid", if total == 1 { "" } else { "s" })?;
        let others = [Status::Invalid, Status::Consistent, Status::Unreadable].into_iter();
        others
            .filter(|&status| self.count(status) > 0)
            .try_for_each(|status| write!(f, ", {} {status}", self.count(status)))
    }
}
