//! Many games at once, one in each byte lane.
//!
//! The lanes advance by blocks of 16 spawns, which is one ChaCha block. Between blocks, a lane
//! whose game has ended takes the next one.

use fearless_simd::prelude::*;
use tileproof_core::kernel::SmallBoard;

use super::boards::{LaneBoards, Wide};
use super::chacha;
use super::seeded_game::{OPENING_TILES, SeededGame};

/// With fewer games than this, turning a whole vector of lanes costs more than one game at a time.
pub(super) const FEWEST_FOR_LANES: usize = 8;

const BLOCK: usize = 16;

/// The lanes of the widest vector.
const MOST_LANES: usize = 64;

struct Lanes<S: Simd> {
    /// The boards before a block and after each of its steps. A game that ends within the block is
    /// read from its last step, so no step needs masking.
    boards: [LaneBoards<S>; BLOCK + 1],
    /// The steps of the last block before any whose move changed nothing.
    legal_steps: S::i8s,
    keys: [[S::u32s; 8]; 4],
    blocks: Wide<S>,
    /// Room for a block's words, so that it need not be cleared each time.
    words: [[S::u32s; BLOCK]; 4],
    fours_below: Wide<S>,
    /// The moves of the coming block, two bits each.
    moves: Wide<S>,
    /// Negative in the lanes whose coming block starts with the opening.
    is_opening: S::i8s,
}

/// Fills in the end of each legal run, but for the last few, which it returns part-played.
#[inline(always)]
pub(super) fn run<'a, S: Simd>(
    simd: S,
    runs: &mut [SeededGame<'a>],
    ends: &mut [Option<SmallBoard>],
) -> Vec<SeededGame<'a>> {
    let bytes = S::i8s::splat(simd, 0);
    let words = S::u32s::splat(simd, 0);
    let mut lanes = Lanes::<S> {
        boards: [LaneBoards::empty(simd); BLOCK + 1],
        legal_steps: bytes,
        words: [[words; BLOCK]; 4],
        keys: [[words; 8]; 4],
        blocks: [words; 4],
        fours_below: [words; 4],
        moves: [words; 4],
        is_opening: bytes,
    };
    let mut waiting = runs.iter_mut();
    let seated = &mut [const { None::<&mut SeededGame> }; MOST_LANES][..S::u8s::LEN];
    loop {
        // Finished lanes are only noted here, so that this loop has no branch to mispredict.
        let mut finished = 0_u64;
        for (lane, slot) in seated.iter_mut().enumerate() {
            let goes_on = slot.as_mut().is_some_and(|run| {
                run.dealt += BLOCK;
                lanes.load_moves(lane, run);
                (run.dealt < run.spawns) & (lanes.legal_steps[lane] == BLOCK as i8)
            });
            finished |= u64::from(!goes_on) << lane;
        }
        let mut busy = seated.len();
        while finished != 0 {
            let lane = finished.trailing_zeros() as usize;
            finished &= finished - 1;
            if let Some(run) = &seated[lane] {
                let steps = run.spawns + BLOCK - run.dealt;
                ends[run.index] = (steps <= lanes.legal_steps[lane] as usize)
                    .then(|| lanes.boards[steps].get(lane));
            }
            seated[lane] = waiting.next();
            match &seated[lane] {
                Some(run) => lanes.seat(lane, run),
                None => busy -= 1,
            }
        }
        if busy < FEWEST_FOR_LANES {
            let part_played = |(lane, run): (usize, &Option<&mut SeededGame<'a>>)| {
                Some(SeededGame { cells: lanes.boards[0].get(lane), ..**run.as_ref()? })
            };
            return seated.iter().enumerate().filter_map(part_played).collect();
        }
        lanes.play_block(simd);
    }
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn seat(&mut self, lane: usize, run: &SeededGame) {
        let vector = lane % 4;
        let element = lane / 4;
        for (word, bytes) in self.keys[vector].iter_mut().zip(run.key.as_chunks().0) {
            word[element] = u32::from_le_bytes(*bytes);
        }
        self.blocks[vector][element] = (run.dealt / BLOCK) as u32;
        self.fours_below[vector][element] = run.fours_below;
        self.boards[0].set(lane, &run.cells);
        self.is_opening[lane] = -i8::from(run.dealt == 0);
        self.load_moves(lane, run);
    }

    /// Spawn `n` follows move `n - 2`, so a block's moves start half a byte early. The bits that the
    /// rotation brings round are never played.
    #[inline(always)]
    fn load_moves(&mut self, lane: usize, run: &SeededGame) {
        let first = (run.dealt / 4).saturating_sub(1).min(run.moves.len().saturating_sub(8));
        let bytes = match run.moves[first..].first_chunk() {
            Some(bytes) => *bytes,
            None => std::array::from_fn(|at| run.moves.get(at).copied().unwrap_or(0)),
        };
        let early = (2 * run.dealt - 8 * first).wrapping_sub(2 * OPENING_TILES);
        self.moves[lane % 4][lane / 4] =
            u64::from_le_bytes(bytes).rotate_right(early as u32) as u32;
    }

    #[inline(always)]
    fn play_block(&mut self, simd: S) {
        for (vector, words) in self.words.iter_mut().enumerate() {
            *words = chacha::block(simd, self.keys[vector], self.blocks[vector]);
            self.blocks[vector] += 1;
        }
        let mut moves = [S::u32s::splat(simd, 0); 4];
        for (four, moves) in (0..).zip(&mut moves) {
            for (vector, all) in (0..).zip(self.moves) {
                *moves |= ((all >> (8 * four)) & 0xff) << (8 * vector);
            }
        }
        let mut is_legal = S::i8s::splat(simd, -1);
        let mut legal_steps = S::i8s::splat(simd, 0);
        for at in 0..BLOCK {
            // Hidden from the compiler, which would else keep a second copy of each cell.
            let mut boards = std::hint::black_box(&self.boards)[at];

            let (four, bit): (S::u8s, u8) = (moves[at / 4].bitcast(), 1 << (at % 4 * 2));
            let low = (four & bit).simd_eq(0);
            let high = (four & (bit << 1)).simd_eq(0);
            // Up, right, down and left are 0 to 3.
            let mut changes = boards.slide(low, low ^ high);
            if at < OPENING_TILES {
                boards.take(&self.boards[at], self.is_opening.simd_lt(0));
                changes |= self.is_opening;
            }
            is_legal &= changes;
            legal_steps -= is_legal.simd_lt(0).to_vector();
            boards.spawn(
                simd,
                [0, 1, 2, 3].map(|vector| self.words[vector][at]),
                &self.fours_below,
            );
            self.boards[at + 1] = boards;
        }
        self.boards[0] = self.boards[BLOCK];
        self.legal_steps = legal_steps;
        self.is_opening = S::i8s::splat(simd, 0);
    }
}
