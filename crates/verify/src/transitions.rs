//! One verdict for the rows of a replay buffer, each of which was judged as a game of one move.

use std::collections::BTreeSet;

use tileproof_logs::Part;

use crate::fairness::run_spawns::GameSpawns;
use crate::{Evidence, Note, Verdict};

/// The rows whose spawns are tested. So many find a share of 4s that is half a point off.
const MOST_TESTED: usize = 1 << 19;

#[derive(Clone, Debug, Default)]
pub(crate) struct Transitions {
    /// The verdict on the rows so far.
    whole: Option<Box<Verdict>>,
    /// The boards and moves whose spawns have been tested.
    tested: BTreeSet<u64>,
}

impl Transitions {
    /// Whether a row's spawn is to be tested. A buffer may have one row many times, so only the first
    /// with each board and move is, whatever it spawned.
    pub(crate) fn is_fresh(&mut self, spawns: &GameSpawns) -> bool {
        self.tested.len() < MOST_TESTED
            && spawns.only_move().is_some_and(|key| self.tested.insert(key))
    }

    /// Takes in the next row, and gives the whole verdict with the last.
    pub(crate) fn add(&mut self, row: Verdict, part: Part) -> Option<Verdict> {
        let whole = self.whole.get_or_insert_with(|| {
            let source = row.source.clone();
            let evidence = Some(Evidence::Logged);
            Verdict {
                source,
                evidence,
                partial: true,
                notes: vec![Note::Transitions],
                ..Verdict::default()
            }
            .into()
        });
        whole.combine(row);
        let mut whole = self.whole.take_if(|_| part == Part::Last)?;
        for problem in whole.problems.iter_mut().filter(|problem| problem.count() > 1) {
            problem.state_count(&format!("in {} rows", problem.count()));
        }
        Some(*whole)
    }
}
