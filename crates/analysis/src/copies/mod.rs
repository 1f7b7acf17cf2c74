//! Finds games that repeat earlier ones, with a bounded number of hash look-ups a game.

mod comparison;
mod runs;
mod symmetry;
mod trace;

use std::collections::HashMap;
use std::ops::Range;

use sha2::{Digest, Sha256};
use tileproof_record::{Replay, Spawns};
use tileproof_verify::History;

pub use self::comparison::{Comparison, SharedRun};
use self::runs::RunMarker;
pub use self::symmetry::Symmetry;
use self::trace::{COINCIDENCE_BITS, Trace};

/// Openings are compared at this many moves, and at each double of it.
const SHORTEST_OPENING: usize = 32;

type GameHash = [u8; 16];
/// Shorter, since a game has several and a collision only adds a remark.
type OpeningHash = [u8; 8];

fn shortened<const N: usize>(digest: &[u8]) -> [u8; N] {
    std::array::from_fn(|place| digest[place])
}

/// The hashes by which [`Copies`] knows a game, whatever its name, format, padding or orientation.
#[derive(Clone, Debug)]
pub struct Fingerprint {
    game: GameHash,
    seed: Option<GameHash>,
    openings: Vec<(usize, OpeningHash)>,
    marks: Vec<RunMarker>,
    symmetry: Symmetry,
    is_short: bool,
}

impl Fingerprint {
    /// The fingerprint of `replay`, whose history is `history`.
    pub fn of(replay: &Replay, history: &History) -> Self {
        let seed = match &replay.spawns {
            Spawns::Seeded { seed, .. } => Some(shortened(&seed.key())),
            Spawns::Generated { seed, .. } => {
                Some(shortened(&Sha256::digest(format!("other:{seed}"))))
            }
            Spawns::Site { game, .. } if game.dealer.is_ok() => {
                game.seed.as_ref().map(|seed| shortened(&Sha256::digest(format!("site:{seed}"))))
            }
            _ => None,
        };
        let trace = Trace::of(history);
        let symmetry = trace.canonical_symmetry();
        let mut hasher = Sha256::new_with_prefix(trace.opening(symmetry));
        let mut openings = Vec::new();
        for (moves, step) in (1_usize..).zip(trace.steps(symmetry)) {
            hasher.update(step);
            if moves.is_power_of_two()
                && moves >= SHORTEST_OPENING
                && trace.bits(0..moves) >= COINCIDENCE_BITS
            {
                openings.push((moves, shortened(&hasher.clone().finalize())));
            }
        }
        Self {
            game: shortened(&hasher.finalize()),
            seed,
            openings,
            marks: runs::marks(&trace),
            symmetry,
            is_short: trace.bits(0..trace.len()) < COINCIDENCE_BITS,
        }
    }
}

/// What a game has in common with earlier ones, each given by its label.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repeats<'a, T> {
    /// The first entry of the same game.
    pub duplicate_of: Option<&'a T>,
    /// Whether that entry is a mirrored or rotated image of this one.
    pub is_turned: bool,
    /// Whether the game is so short that two players could have played it by chance.
    pub is_short: bool,
    /// If it is no duplicate, a game that begins as it does or shares a later run of play with it,
    /// and for at least how many moves.
    pub shared_opening: Option<(&'a T, usize)>,
    /// The first of those moves in this game, counting from 1.
    pub shared_from: usize,
    /// The first game with its seed.
    pub same_seed_as: Option<&'a T>,
}

impl<T> Repeats<'_, T> {
    /// Whether it is a duplicate that a test of spawns must leave out. Short games recur by chance,
    /// and dropping the common ones would leave the rare and lucky.
    pub(crate) fn is_copy(&self) -> bool {
        self.duplicate_of.is_some() && !self.is_short
    }
}

#[derive(Debug)]
struct SeenGame<T> {
    label: T,
    symmetry: Symmetry,
    is_seeded: bool,
}

/// The games seen so far, at about 200 bytes each, 4 a move, and their labels.
#[derive(Debug)]
pub struct Copies<T> {
    entries: Vec<SeenGame<T>>,
    /// Keyed by the game, and for a short seeded one also by the game and seed together.
    games: HashMap<GameHash, usize>,
    openings: HashMap<OpeningHash, usize>,
    marks: HashMap<u64, usize>,
    seeds: HashMap<GameHash, usize>,
}

impl<T> Default for Copies<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            games: Default::default(),
            openings: Default::default(),
            marks: Default::default(),
            seeds: Default::default(),
        }
    }
}

impl<T> Copies<T> {
    /// Adds the next game under `label`, and tells what it repeats.
    pub fn add(&mut self, print: &Fingerprint, label: T) -> Repeats<'_, T> {
        let this = self.entries.len();
        let is_seeded = print.seed.is_some();
        self.entries.push(SeenGame { label, symmetry: print.symmetry, is_seeded });
        let earlier = |first: &mut usize| Some(*first).filter(|&first| first != this);

        let mut original = earlier(self.games.entry(print.game).or_insert(this));
        if let (Some(seed), true) = (print.seed, print.is_short) {
            // Two seeds that deal the same short game are still two games.
            let seeded_game = std::array::from_fn(|place| print.game[place] ^ seed[place]);
            let same_seed = earlier(self.games.entry(seeded_game).or_insert(this));
            original = original.filter(|&first| !self.entries[first].is_seeded).or(same_seed);
        }
        let mut shared = None;
        for &(moves, hash) in &print.openings {
            let first = earlier(self.openings.entry(hash).or_insert(this));
            shared = first.map(|first| (first, 0..moves)).or(shared);
        }
        let mut runs: Vec<(usize, Range<usize>)> = Vec::new();
        for RunMarker { hash, moves } in &print.marks {
            let Some(first) = earlier(self.marks.entry(*hash).or_insert(this)) else { continue };
            match runs.last_mut() {
                Some((other, run)) if *other == first && moves.start < run.end => {
                    run.end = moves.end
                }
                _ => runs.push((first, moves.clone())),
            }
        }
        let shared = shared
            .or(runs.into_iter().max_by_key(|(_, run)| run.len()))
            .filter(|_| original.is_none());
        let seed = print.seed.and_then(|seed| earlier(self.seeds.entry(seed).or_insert(this)));

        let label = |entry: usize| &self.entries[entry].label;
        Repeats {
            duplicate_of: original.map(label),
            is_turned: original.is_some_and(|first| self.entries[first].symmetry != print.symmetry),
            is_short: print.is_short,
            shared_from: shared.as_ref().map_or(0, |(_, moves)| moves.start) + 1,
            shared_opening: shared.map(|(entry, moves)| (label(entry), moves.len())),
            same_seed_as: seed.map(label),
        }
    }
}
