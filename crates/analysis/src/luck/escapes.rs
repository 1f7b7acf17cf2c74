//! A game's close calls, counted for people to read. The count is no test of its own.

use tileproof_verify::History;

use super::bets::Bets;

/// How often a game came close to its end, and got away.
#[derive(Clone, Copy, Debug, Default)]
pub struct Escapes {
    /// The spawns that could have made a loss within three moves likelier than not, and need not have.
    pub close_calls: u64,
    /// How many of them chance would have let pass, on average.
    pub expected: f64,
    /// How many passed.
    pub happened: u64,
}

impl Escapes {
    pub(crate) fn of(history: &History) -> Self {
        let mut bets = Bets::new(history.rules(), None);
        let mut escapes = Self::default();
        for step in history.steps().filter(|step| !step.is_faulty) {
            bets.place(&step.slid);
            if let Some((expected, is_safe)) = step.spawn.and_then(|spawn| bets.escape(spawn)) {
                escapes.add(Self { close_calls: 1, expected, happened: is_safe.into() });
            }
        }
        escapes
    }

    /// Counts another game.
    pub fn add(&mut self, more: Self) {
        self.close_calls += more.close_calls;
        self.expected += more.expected;
        self.happened += more.happened;
    }
}
