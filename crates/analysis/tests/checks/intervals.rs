//! The intervals of `standings --by mean` hold the truth about 95 times in 100.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_analysis::Strategy;
use tileproof_analysis::standings::Estimate;
use tileproof_core::Rules;

const TRIALS: usize = 4000;

/// Real scores, which are skewed, stand for all the games that a player could play.
fn scores_of(strategy: Strategy) -> Vec<f64> {
    let play = |seed: u64| strategy.play(Rules::default(), seed.into(), usize::MAX);
    (0..1000).map(|seed| play(seed).position().score() as f64).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn coverage(
    truth: f64,
    estimate: impl Fn(&mut dyn FnMut(&[f64], usize) -> Vec<f64>) -> Estimate,
) -> f64 {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut sample = |all: &[f64], games: usize| {
        (0..games).map(|_| all[random.next_u32() as usize % all.len()]).collect()
    };
    let intervals = (0..TRIALS).map(|_| estimate(&mut sample).interval.unwrap());
    intervals.filter(|[low, high]| (low..=high).contains(&&truth)).count() as f64 / TRIALS as f64
}

#[test]
fn means_and_differences_have_their_coverage() {
    let [strong, weak] = [Strategy::Routine, Strategy::Random].map(scores_of);
    let gaps = Vec::from_iter(strong.iter().zip(&weak).map(|(a, b)| a - b));
    for games in [10, 30, 100] {
        for found in [
            coverage(mean(&strong), |sample| Estimate::of_mean(&sample(&strong, games))),
            coverage(mean(&gaps), |sample| Estimate::of_mean(&sample(&gaps, games))),
            coverage(mean(&gaps), |sample| {
                Estimate::of_difference(&sample(&strong, games), &sample(&weak, 3 * games))
            }),
        ] {
            assert!((0.93..0.965).contains(&found), "{found} with {games} games");
        }
    }
}

#[test]
fn rates_have_at_least_their_coverage() {
    let numbers = Vec::from_iter((0..100).map(f64::from));
    for (percent, games) in [(1.0, 30), (10.0, 30), (50.0, 100), (97.0, 100)] {
        let found = coverage(percent / 100.0, |sample| {
            Estimate::of_rate(
                sample(&numbers, games).iter().filter(|&&it| it < percent).count(),
                games,
            )
        });
        assert!((0.95..0.9995).contains(&found), "{found} at {percent}%");
    }
}

#[test]
fn intervals_match_the_textbook() {
    let rounded =
        |estimate: Estimate| estimate.interval.map(|ends| ends.map(|end| (end * 1000.0).round()));
    assert_eq!(rounded(Estimate::of_mean(&[1.0, 2.0, 3.0])), Some([-484.0, 4484.0]));
    assert_eq!(rounded(Estimate::of_rate(0, 10)), Some([0.0, 308.0]));
    assert_eq!(rounded(Estimate::of_rate(5, 10)), Some([187.0, 813.0]));
    assert_eq!(rounded(Estimate::of_mean(&[8.0])), None);
    assert_eq!(rounded(Estimate::of_difference(&[8.0], &[1.0, 2.0])), None);
}
