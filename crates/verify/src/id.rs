use std::fmt;

use sha2::{Digest, Sha256};
use tileproof_core::{Rules, Seed};
use tileproof_record::Events;

use crate::History;

/// A game's fingerprint: the same in every format, whatever its name, claims, times, undos or
/// skipped moves. It is shown as 64 hexadecimal digits, and `docs/formats.md` defines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameId([u8; 32]);

impl GameId {
    /// The SHA-256 digest.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    pub(crate) fn of_seeded(rules: Rules, seed: &Seed, moves: &Events) -> Self {
        Self(hash_game(rules, b's', seed.as_str().as_bytes(), moves).finalize().into())
    }

    pub(crate) fn of_history(history: &History, seed: Option<&Seed>) -> Self {
        let moves = history.played.iter().map(|played| played.direction).collect();
        if let Some(seed) = seed {
            return Self::of_seeded(history.rules(), seed, &moves);
        }
        let mut hash = hash_game(history.rules(), b'b', history.opening().exponents(), &moves);
        let spawns = history.played.iter().flat_map(|played| {
            played
                .spawn
                .map_or([0; 3], |spawn| [spawn.cell.row, spawn.cell.col, spawn.tile.exponent()])
        });
        hash.update(Vec::from_iter(spawns));
        // In a valid game the board jumps only at a paid break.
        for (moves, _) in &history.jumps {
            hash.update((*moves as u32).to_le_bytes());
        }
        Self(hash.finalize().into())
    }

    /// Calls `with` on the id's text, without the cost of a formatter.
    #[inline]
    fn as_hex<T>(&self, with: impl FnOnce(&str) -> T) -> T {
        let mut digits = [0; 64];
        for (pair, byte) in digits.as_chunks_mut().0.iter_mut().zip(self.0) {
            *pair = [byte >> 4, byte & 15]
                .map(|digit| digit + if digit < 10 { b'0' } else { b'a' - 10 });
        }
        with(str::from_utf8(&digits).unwrap_or_default())
    }
}

fn hash_game(rules: Rules, kind: u8, opening: &[u8], moves: &Events) -> Sha256 {
    let rows = rules.size().rows() as u8;
    let cols = rules.size().cols() as u8;
    Sha256::new_with_prefix("tileproof/id/1:")
        .chain_update(rules.set().name())
        .chain_update([0, rows, cols, rules.four_percent(), kind, opening.len() as u8])
        .chain_update(opening)
        .chain_update((moves.len() as u32).to_le_bytes())
        .chain_update(moves.packed().unwrap_or_default())
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_hex(|text| f.pad(text))
    }
}

impl serde::Serialize for GameId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_hex(|text| serializer.serialize_str(text))
    }
}
