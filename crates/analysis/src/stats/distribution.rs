//! Exact summaries of whole numbers, in memory that grows only with the distinct values.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Clone, Debug, Default)]
pub(super) struct ValueCounts(BTreeMap<u64, u64>);

/// The centre, spread and shape of a figure over games.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Distribution {
    /// The sum over all games.
    pub total: u64,
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation; 0 for one game.
    pub standard_deviation: f64,
    /// The smallest.
    pub min: u64,
    /// The value that a quarter of the games are below. Quantiles are interpolated linearly.
    pub lower_quartile: f64,
    /// The median.
    pub median: f64,
    /// The value that a quarter of the games are above.
    pub upper_quartile: f64,
    /// The largest.
    pub max: u64,
    /// Up to 16 ranges of one round width, from the smallest value to the largest.
    pub histogram: Vec<Bin>,
}

/// One bar of a histogram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Bin {
    /// The lowest value that it holds.
    pub from: u64,
    /// The highest value that it holds.
    pub to: u64,
    /// The games in that range.
    pub games: u64,
}

impl ValueCounts {
    pub(super) fn add(&mut self, value: u64) {
        *self.0.entry(value).or_default() += 1;
    }

    pub(super) fn distribution(&self) -> Option<Distribution> {
        let &min = self.0.keys().next()?;
        let &max = self.0.keys().next_back()?;
        let games: u64 = self.0.values().sum();
        let sum_of = |term: &dyn Fn(f64) -> f64| -> f64 {
            self.0.iter().map(|(&value, &count)| term(value as f64) * count as f64).sum()
        };
        let mean = sum_of(&|value| value) / games as f64;
        let variance = sum_of(&|value| (value - mean).powi(2)) / (games - 1).max(1) as f64;
        let quantile = |share: f64| {
            let rank = share * (games - 1) as f64;
            let [below, above] = [rank.floor(), rank.ceil()].map(|rank| self.nth(rank as u64));
            below + (above - below) * rank.fract()
        };
        let totals = self.0.iter().map(|(value, &count)| value.saturating_mul(count));
        Some(Distribution {
            total: totals.fold(0, u64::saturating_add),
            mean,
            standard_deviation: variance.sqrt(),
            min,
            lower_quartile: quantile(0.25),
            median: quantile(0.5),
            upper_quartile: quantile(0.75),
            max,
            histogram: self.histogram(min, max),
        })
    }

    /// The value with `rank` values before it.
    fn nth(&self, rank: u64) -> f64 {
        let mut passed = 0;
        let found = self.0.iter().find(|&(_, count)| {
            passed += count;
            passed > rank
        });
        found.map_or(0.0, |(&value, _)| value as f64)
    }

    fn histogram(&self, min: u64, max: u64) -> Vec<Bin> {
        let mut widths = (0..19).flat_map(|power| [1, 2, 5].map(|unit| unit * 10_u64.pow(power)));
        let width = widths.find(|width| max / width - min / width < 16).unwrap_or(u64::MAX);
        let bin = |number: u64| {
            let from = number * width;
            let to = (number * width).saturating_add(width - 1);
            Bin { from, to, games: self.0.range(from..=to).map(|(_, count)| count).sum() }
        };
        (min / width..=max / width).map(bin).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distribution(values: &[u64]) -> Option<Distribution> {
        let mut counts = ValueCounts::default();
        values.iter().for_each(|&value| counts.add(value));
        counts.distribution()
    }

    #[test]
    fn figures_match_a_hand_calculation() {
        let found = distribution(&[40, 10, 20, 10]).unwrap();
        assert_eq!((found.total, found.mean, found.min, found.max), (80, 20.0, 10, 40));
        assert_eq!((found.lower_quartile, found.median, found.upper_quartile), (10.0, 15.0, 25.0));
        assert_eq!(found.standard_deviation, 200_f64.sqrt());
        assert_eq!(found.histogram.len(), 16);
        assert_eq!(found.histogram[0], Bin { from: 10, to: 11, games: 2 });
    }

    #[test]
    fn extremes_do_not_overflow() {
        assert_eq!(distribution(&[]), None);
        let found = distribution(&[0, u64::MAX, u64::MAX]).unwrap();
        assert_eq!(found.histogram.iter().map(|bin| bin.games).sum::<u64>(), 3);
    }
}
