//! Times programs that take turns, and checks each of their answers.

use std::time::Instant;

pub(crate) const ROUNDS: usize = 9;

pub(crate) struct Contender<'a> {
    pub name: String,
    /// The moves or bytes that one run goes through.
    units: u64,
    answer: u64,
    run: Box<dyn Fn() -> u64 + 'a>,
}

impl<'a> Contender<'a> {
    pub(crate) fn new(name: &str, units: u64, answer: u64, run: impl Fn() -> u64 + 'a) -> Self {
        Self { name: name.into(), units, answer, run: Box::new(run) }
    }

    fn nanoseconds_a_unit(&self) -> f64 {
        let start = Instant::now();
        assert_eq!((self.run)(), self.answer, "{}", self.name);
        start.elapsed().as_nanos() as f64 / self.units as f64
    }
}

/// Each contender's median time for a unit of work, in nanoseconds.
pub(crate) fn medians(contenders: &[Contender]) -> Vec<f64> {
    let round = |()| Vec::from_iter(contenders.iter().map(Contender::nanoseconds_a_unit));
    let rounds = [(); ROUNDS].map(round);
    let median = |contender: usize| {
        let mut times = rounds.each_ref().map(|round| round[contender]);
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    };
    (0..contenders.len()).map(median).collect()
}
