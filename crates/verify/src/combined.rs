//! One verdict for many parts: the rows of a replay buffer, or the games of one program.

use std::mem::discriminant;

use crate::{ClaimKind, Evidence, Note, Problem, Verdict};

/// Damage all over a long input would otherwise give a problem for each field of each part.
const MOST_PROBLEMS: usize = 64;

impl Verdict {
    /// Takes in the verdict on one more part. Each kind of problem and of note is kept once.
    pub(crate) fn combine(&mut self, part: Self) {
        self.rules = self.rules.or(part.rules);
        part.checked.iter().for_each(|claim| self.checked.insert(claim));
        if part.evidence == Some(Evidence::Logged) {
            self.moves = Some(self.moves.unwrap_or(0) + part.moves.unwrap_or(0));
            self.max_tile = self.max_tile.max(part.max_tile);
            self.skipped += part.skipped;
        }
        for name in part.unchecked {
            if !self.unchecked.contains(&name) {
                self.unchecked.push(name);
            }
        }
        for note in part.notes {
            let is_about_one_part =
                matches!(note, Note::Partial | Note::ScoreCountsOn { .. } | Note::LastBoardMissing)
                    || part.evidence == Some(Evidence::Board);
            if !is_about_one_part && !self.notes.iter().any(|known| is_same_kind(known, &note)) {
                self.notes.push(note);
            }
        }
        if self.notes.iter().any(|note| matches!(note, Note::ShapedReward(_))) {
            self.checked.remove(ClaimKind::Reward);
        }
        for problem in part.problems {
            self.combine_problem(problem);
        }
    }

    fn combine_problem(&mut self, problem: Problem) {
        let is_full = self.problems.len() >= MOST_PROBLEMS;
        let is_alike = |known: &&mut Problem| {
            known.code() == problem.code() && (known.field() == problem.field() || is_full)
        };
        match self.problems.iter_mut().find(is_alike) {
            Some(known) => known.add_repeats(problem.count()),
            None => self.problems.push(problem.without_move_number()),
        }
    }
}

fn is_same_kind(a: &Note, b: &Note) -> bool {
    match (a, b) {
        (Note::Reading(a), Note::Reading(b)) => discriminant(a) == discriminant(b),
        (Note::Allowed(a), Note::Allowed(b)) => a.code() == b.code(),
        (Note::EndExcused(a), Note::EndExcused(b)) => a == b,
        _ => discriminant(a) == discriminant(b),
    }
}
