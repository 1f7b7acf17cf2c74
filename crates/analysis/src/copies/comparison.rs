//! Where two games part, and what they share.

use std::collections::HashMap;

use tileproof_verify::{History, Step};

use super::symmetry::Symmetry;
use super::trace::{COINCIDENCE_BITS, Trace};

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

/// Moves and spawns that two games both have in a row, wherever that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SharedRun {
    /// What turns the first game's run into the second's.
    pub symmetry: Symmetry,
    /// The number of its first move in each game, counting from 1.
    pub from: [usize; 2],
    /// Its length.
    pub moves: usize,
}

impl SharedRun {
    /// Runs are found by this many of their moves.
    const ANCHOR: usize = 12;

    /// The longest one that chance does not explain.
    pub fn of(first: &History, second: &History) -> Option<Self> {
        let first = Trace::of(first);
        let second = Trace::of(second);
        let b = Vec::from_iter(second.steps(Symmetry::default()));
        let mut longest: Option<Self> = None;
        for symmetry in Symmetry::all() {
            let a = Vec::from_iter(first.steps(symmetry));
            let places: HashMap<_, _> = a
                .windows(Self::ANCHOR)
                .enumerate()
                .rev()
                .map(|(at, anchor)| (anchor, at))
                .collect();
            let mut in_b = 0;
            while let Some(anchor) = b.get(in_b..in_b + Self::ANCHOR) {
                let in_a = places.get(anchor).copied().unwrap_or(a.len());
                let moves = a[in_a..].iter().zip(&b[in_b..]).take_while(|(a, b)| a == b).count();
                if second.bits(in_b..in_b + moves) >= COINCIDENCE_BITS
                    && longest.is_none_or(|run| moves > run.moves)
                {
                    longest = Some(Self { symmetry, from: [in_a + 1, in_b + 1], moves });
                }
                in_b += moves.max(1);
            }
        }
        longest
    }
}
