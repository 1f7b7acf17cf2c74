//! One verdict for the rows of a replay buffer, each of which was judged as a game of one move.

use std::collections::BTreeSet;
use std::mem::discriminant;

use tileproof_logs::Part;

use crate::fairness::run_spawns::GameSpawns;
use crate::{Evidence, Note, Problem, Verdict};

/// A long buffer with damage all over would otherwise have a problem for each row.
const MOST_PROBLEMS: usize = 64;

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
        whole.rules = whole.rules.or(row.rules);
        row.checked.iter().for_each(|claim| whole.checked.insert(claim));
        if row.evidence == Some(Evidence::Logged) {
            whole.moves = Some(whole.moves.unwrap_or(0) + row.moves.unwrap_or(0));
            whole.max_tile = whole.max_tile.max(row.max_tile);
            whole.skipped += row.skipped;
        }
        for name in row.unchecked {
            if !whole.unchecked.contains(&name) {
                whole.unchecked.push(name);
            }
        }
        for note in row.notes {
            let is_of_a_row =
                matches!(note, Note::Partial | Note::ScoreCountsOn { .. } | Note::LastBoardMissing);
            let is_new = whole.notes.iter().all(|known| match (known, &note) {
                (Note::Reading(known), Note::Reading(note)) => {
                    discriminant(known) != discriminant(note)
                }
                (Note::Allowed(known), Note::Allowed(note)) => known.code() != note.code(),
                _ => discriminant(known) != discriminant(&note),
            });
            if is_new && !is_of_a_row && row.evidence != Some(Evidence::Board) {
                whole.notes.push(note);
            }
        }
        for problem in row.problems {
            let count = whole.problems.len();
            let is_alike = |known: &&mut Problem| {
                known.code() == problem.code()
                    && (known.field() == problem.field() || count >= MOST_PROBLEMS)
            };
            match whole.problems.iter_mut().find(is_alike) {
                Some(known) => known.count_repeat(),
                None => whole.problems.push(problem.without_move_number()),
            }
        }
        let mut whole = self.whole.take_if(|_| part == Part::Last)?;
        for problem in &mut whole.problems {
            problem.state_row_count();
        }
        Some(*whole)
    }
}
