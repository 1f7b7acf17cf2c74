//! One verdict for the rows of a replay buffer, each of which was judged as a game of one move.

use std::mem::discriminant;

use tileproof_record::Part;

use crate::{Evidence, Note, Problem, Verdict};

/// A long buffer with damage all over would otherwise have a problem for each row.
const MOST_PROBLEMS: usize = 64;

/// The verdict on the rows so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transitions(Option<Box<Verdict>>);

impl Transitions {
    /// Takes in the next row, and gives the whole verdict with the last.
    pub(crate) fn add(&mut self, row: Verdict, part: Part) -> Option<Verdict> {
        let whole = self.0.get_or_insert_with(|| {
            let (source, evidence) = (row.source.clone(), Some(Evidence::Logged));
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
                Some(known) => known.recur(),
                None => whole.problems.push(problem.of_a_row()),
            }
        }
        let mut whole = self.0.take_if(|_| part == Part::Last)?;
        for problem in &mut whole.problems {
            problem.tell_rows();
        }
        Some(*whole)
    }
}
