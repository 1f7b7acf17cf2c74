//! Marks by which two games that share a long run of play are found, wherever the run is.
//!
//! A stretch is as many moves as it takes for their spawns to be too unlikely to recur. Each has a
//! hash that is the same in all eight symmetries. Of any few neighbouring stretches the one with the
//! lowest hash is a mark, so two games that share those few share a mark.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::num::Wrapping;
use std::ops::Range;

use super::symmetry::Symmetry;
use super::trace::Trace;

/// A game with spawns of its own repeats a given stretch at a given place once in 2 to this power.
const STRETCH_BITS: u64 = 64;
const NEIGHBOURS: usize = 16;
/// The most look-ups for a game. One of about 4,000 moves has this many marks.
const MOST_MARKS: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RunMarker {
    pub hash: u64,
    /// Counting from 0.
    pub moves: Range<usize>,
}

/// In order of play.
pub(super) fn marks(trace: &Trace) -> Vec<RunMarker> {
    let stretches = stretches(trace);
    let mut hashes = vec![u64::MAX; stretches.len()];
    for symmetry in Symmetry::all() {
        let steps = Vec::from_iter(trace.steps(symmetry));
        let rolling = Rolling::new(&steps);
        for (hash, stretch) in hashes.iter_mut().zip(&stretches) {
            *hash = rolling.hash(stretch).min(*hash);
        }
    }
    let places = Vec::from_iter(0..hashes.len());
    let groups = places.windows(NEIGHBOURS.min(places.len().max(1)));
    let mut chosen = Vec::from_iter(
        groups.filter_map(|group| group.iter().copied().min_by_key(|&at| hashes[at])),
    );
    chosen.dedup();
    chosen.sort_by_key(|&at| hashes[at]);
    chosen.truncate(MOST_MARKS);
    chosen.sort_unstable();
    chosen
        .into_iter()
        .map(|at| RunMarker { hash: hashes[at], moves: stretches[at].clone() })
        .collect()
}

/// The stretch that begins at each move, as long as there is one.
fn stretches(trace: &Trace) -> Vec<Range<usize>> {
    let mut end = 0;
    let stretch = |start| {
        end = (end..=trace.len())
            .find(|&end| end > start && trace.bits(start..end) >= STRETCH_BITS)?;
        Some(start..end)
    };
    (0..trace.len()).map_while(stretch).collect()
}

/// A polynomial hash of each prefix, from which that of any stretch follows at once.
struct Rolling(Vec<Wrapping<u64>>);

impl Rolling {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

    fn new(steps: &[[u8; 2]]) -> Self {
        let mut prefixes = vec![Wrapping(0)];
        for (index, &step) in steps.iter().enumerate() {
            prefixes.push(
                prefixes[index] * Wrapping(Self::BASE) + Wrapping(u16::from_le_bytes(step).into()),
            );
        }
        Self(prefixes)
    }

    fn hash(&self, Range { start, end }: &Range<usize>) -> u64 {
        let shift = Wrapping(Self::BASE.wrapping_pow((end - start) as u32));
        let sum = self.0[*end] - self.0[*start] * shift;
        BuildHasherDefault::<DefaultHasher>::default().hash_one(sum.0)
    }
}
