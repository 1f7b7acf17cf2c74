//! 95% confidence intervals.

use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// The chance that an interval leaves out the truth on one given side.
const TAIL: f64 = 0.025;

/// A figure that is estimated from games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure in these games.
    pub value: f64,
    /// Its 95% interval, from low to high. None if there are too few games.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// The mean, with Student's t interval.
    pub fn of_mean(values: &[f64]) -> Self {
        Self::with_t_interval(mean(values), variance_of_mean(values), freedom(values))
    }

    /// The difference of the means of two independent samples, with Welch's interval.
    pub fn of_difference(ours: &[f64], theirs: &[f64]) -> Self {
        let [a, b] = [ours, theirs].map(variance_of_mean);
        let freedom = (a + b).powi(2) / (a * a / freedom(ours) + b * b / freedom(theirs));
        Self::with_t_interval(mean(ours) - mean(theirs), a + b, freedom)
    }

    /// The share of `games` that are `hits`, with Clopper and Pearson's exact interval.
    pub fn of_rate(hits: usize, games: usize) -> Self {
        let (hits, misses) = (hits as f64, (games - hits) as f64);
        let low = Beta::new(hits, misses + 1.0).map_or(0.0, |beta| beta.inverse_cdf(TAIL));
        let high = Beta::new(hits + 1.0, misses).map_or(1.0, |beta| beta.inverse_cdf(1.0 - TAIL));
        Self { value: hits / (hits + misses), interval: Some([low, high]) }
    }

    fn with_t_interval(value: f64, variance: f64, freedom: f64) -> Self {
        let t = StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| variance.is_finite());
        let margin = t.map(|t| t.inverse_cdf(1.0 - TAIL) * variance.sqrt());
        Self { value, interval: margin.map(|margin| [value - margin, value + margin]) }
    }
}

/// A sum of scores is exact, so equal means are equal whatever the order of the games.
pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn variance_of_mean(values: &[f64]) -> f64 {
    values.variance() / values.len() as f64
}

fn freedom(values: &[f64]) -> f64 {
    values.len() as f64 - 1.0
}
