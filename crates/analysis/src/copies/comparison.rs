//! Where two games part.

use tileproof_verify::{History, Step};

use super::Symmetry;

/// How far two games agree, in the orientation in which they agree longest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// What turns the first game into the second.
    pub symmetry: Symmetry,
    /// The leading moves that match, spawns included; none if the rule sets or openings differ.
    pub shared_moves: Option<usize>,
}

impl Comparison {
    /// Two openings often match by chance when one is turned. This many moves hardly do.
    const TURNED_MOVES: usize = 4;

    /// Compares the moves left after undos.
    pub fn of(first: &History, second: &History) -> Self {
        let compare = |symmetry: Symmetry| {
            let matches = |(a, b): &(Step, Step)| {
                symmetry.direction(a.direction) == b.direction
                    && symmetry.board(&a.after) == b.after
            };
            let same_opening = first.rules().set() == second.rules().set()
                && symmetry.board(first.opening()) == *second.opening();
            let shared = || first.steps().zip(second.steps()).take_while(matches).count();
            Self { symmetry, shared_moves: same_opening.then(shared) }
        };
        let enough = Self::TURNED_MOVES.min(first.steps().len().max(second.steps().len()));
        let turned =
            Symmetry::all().skip(1).map(compare).filter(|c| c.shared_moves >= Some(enough));
        turned.fold(compare(Symmetry::default()), |best, next| {
            if next.shared_moves > best.shared_moves { next } else { best }
        })
    }
}
