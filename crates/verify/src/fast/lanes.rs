//! Many games at once, one in each byte lane. A board is 16 vectors, one for each cell, so a move
//! needs no table and no branch.
//!
//! The lanes advance by blocks of 16 spawns, which is one ChaCha block. Between blocks, a lane
//! whose game has ended takes the next one.

use fearless_simd::prelude::*;

use super::{Cells, FEWEST_FOR_LANES, OPENING_TILES, Run, chacha};

const BLOCK: usize = 16;

/// The lanes of the widest vector.
const MOST_LANES: usize = 64;

/// A 32-bit value for each byte lane takes four vectors. Lane `n` is element `n / 4` of vector
/// `n % 4`, so its byte lies within its own element, and no shuffle is needed between the two.
type Wide<S> = [<S as Simd>::u32s; 4];

type Board<S> = [<S as Simd>::u8s; 16];

struct Lanes<S: Simd> {
    board: Board<S>,
    keys: [[S::u32s; 8]; 4],
    blocks: Wide<S>,
    fours_below: Wide<S>,
    /// The moves of the coming block, two bits each.
    moves: Wide<S>,
    /// 1 in the lanes whose coming block starts with the opening.
    is_opening: S::u8s,
}

/// The boards after one step of a block, and whether every move of the block so far has counted.
/// A game that ends within the block is read from its last step, so no step needs masking.
struct Step<S: Simd> {
    board: Board<S>,
    is_legal: S::u8s,
}

/// Fills in the end of each legal run, but for the last few, which it returns part-played.
#[inline(always)]
pub(super) fn run<'a, S: Simd>(
    simd: S,
    waiting: &mut dyn Iterator<Item = Run<'a>>,
    ends: &mut [Option<Cells>],
) -> Vec<Run<'a>> {
    let (bytes, words) = (S::u8s::splat(simd, 0), S::u32s::splat(simd, 0));
    let mut lanes = Lanes::<S> {
        board: [bytes; 16],
        keys: [[words; 8]; 4],
        blocks: [words; 4],
        fours_below: [words; 4],
        moves: [words; 4],
        is_opening: bytes,
    };
    let mut steps: [Step<S>; BLOCK] =
        std::array::from_fn(|_| Step { board: [bytes; 16], is_legal: bytes });
    let runs = &mut [None::<Run>; MOST_LANES][..S::u8s::LEN];
    loop {
        let mut busy = 0;
        for (lane, slot) in runs.iter_mut().enumerate() {
            if let Some(run) = slot {
                let last = &steps[(run.spawns - run.dealt - 1).min(BLOCK - 1)];
                run.dealt += BLOCK;
                if last.is_legal[lane] == 0 || run.dealt >= run.spawns {
                    ends[run.index] =
                        (last.is_legal[lane] != 0).then(|| cells::<S>(&last.board, lane));
                    *slot = None;
                }
            }
            if slot.is_none() {
                *slot = waiting.next().inspect(|run| lanes.seat(lane, run));
            }
            if let Some(run) = slot {
                lanes.load_moves(lane, run);
                busy += 1;
            }
        }
        if busy < FEWEST_FOR_LANES {
            let part_played = |(lane, run): (usize, &Option<Run<'a>>)| {
                run.map(|run| Run { cells: cells::<S>(&lanes.board, lane), ..run })
            };
            return runs.iter().enumerate().filter_map(part_played).collect();
        }
        lanes.play_block(simd, &mut steps);
    }
}

#[inline(always)]
fn cells<S: Simd>(board: &Board<S>, lane: usize) -> Cells {
    std::array::from_fn(|cell| board[cell][lane])
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn seat(&mut self, lane: usize, run: &Run) {
        let (vector, element) = (lane % 4, lane / 4);
        for (word, bytes) in self.keys[vector].iter_mut().zip(run.key.as_chunks().0) {
            word[element] = u32::from_le_bytes(*bytes);
        }
        self.blocks[vector][element] = (run.dealt / BLOCK) as u32;
        self.fours_below[vector][element] = run.fours_below;
        self.board.iter_mut().zip(run.cells).for_each(|(cell, exponent)| cell[lane] = exponent);
        self.is_opening[lane] = u8::from(run.dealt == 0);
    }

    /// Spawn `n` follows move `n - 2`, so a block's moves start half a byte early.
    #[inline(always)]
    fn load_moves(&mut self, lane: usize, run: &Run) {
        let first = (run.dealt / 4).wrapping_sub(1);
        let bytes = match run.moves.get(first..).and_then(<[u8]>::first_chunk) {
            Some(bytes) => *bytes,
            None => std::array::from_fn(|at| {
                run.moves.get(first.wrapping_add(at)).copied().unwrap_or(0)
            }),
        };
        self.moves[lane % 4][lane / 4] =
            (u64::from_le_bytes(bytes) >> (8 - 2 * OPENING_TILES)) as u32;
    }

    #[inline(always)]
    fn play_block(&mut self, simd: S, steps: &mut [Step<S>; BLOCK]) {
        let mut words = [[self.blocks[0]; BLOCK]; 4];
        for (vector, words) in words.iter_mut().enumerate() {
            *words = chacha::block(simd, self.keys[vector], self.blocks[vector]);
            self.blocks[vector] += 1;
        }
        let mut moves = [S::u32s::splat(simd, 0); 4];
        for (four, moves) in (0..).zip(&mut moves) {
            for (vector, all) in (0..).zip(self.moves) {
                *moves |= ((all >> (8 * four)) & 0xff) << (8 * vector);
            }
        }
        let mut board = self.board;
        let mut is_legal = S::u8s::splat(simd, 1);
        for (at, step) in steps.iter_mut().enumerate() {
            let before = board;
            let (four, bit): (S::u8s, u8) = (moves[at / 4].bitcast(), 1 << (at % 4 * 2));
            let (low, high) = ((four & bit).simd_eq(0), (four & (bit << 1)).simd_eq(0));
            // Up, right, down and left are 0 to 3.
            let mut changes = slide::<S>(&mut board, low, low ^ high);
            if at < OPENING_TILES {
                let stays = self.is_opening.simd_eq(1);
                for cell in 0..16 {
                    board[cell] = stays.select(before[cell], board[cell]);
                }
                changes |= self.is_opening;
            }
            is_legal = is_legal.min(changes);
            spawn(
                simd,
                &mut board,
                [words[0][at], words[1][at], words[2][at], words[3][at]],
                &self.fours_below,
            );
            *step = Step { board, is_legal };
        }
        (self.board, self.is_opening) = (board, S::u8s::splat(simd, 0));
    }
}

/// Turns each board so that its move points left, slides it and turns it back. The result is
/// nonzero in the lanes that changed.
#[inline(always)]
fn slide<S: Simd>(board: &mut Board<S>, is_vertical: S::mask8s, is_away: S::mask8s) -> S::u8s {
    transpose::<S>(board, is_vertical);
    let changes = slide_row::<S>(board, 0, is_away)
        | slide_row::<S>(board, 4, is_away)
        | slide_row::<S>(board, 8, is_away)
        | slide_row::<S>(board, 12, is_away);
    transpose::<S>(board, is_vertical);
    changes
}

#[inline(always)]
fn transpose<S: Simd>(board: &mut Board<S>, lanes: S::mask8s) {
    for (above, below) in [(1, 4), (2, 8), (3, 12), (6, 9), (7, 13), (11, 14)] {
        (board[above], board[below]) =
            (lanes.select(board[below], board[above]), lanes.select(board[above], board[below]));
    }
}

#[inline(always)]
fn mirrored<S: Simd>([a, b, c, d]: [S::u8s; 4], lanes: S::mask8s) -> [S::u8s; 4] {
    [lanes.select(d, a), lanes.select(c, b), lanes.select(b, c), lanes.select(a, d)]
}

#[inline(always)]
fn slide_row<S: Simd>(board: &mut Board<S>, first: usize, is_away: S::mask8s) -> S::u8s {
    let before = mirrored::<S>(
        [board[first], board[first + 1], board[first + 2], board[first + 3]],
        is_away,
    );
    let mut row = before;
    for place in [2, 1, 0] {
        let is_empty = row[place].simd_eq(0);
        remove::<S>(&mut row, place, is_empty);
    }
    for place in [0, 1, 2] {
        // Empty cells are last by now, and adding a tile's minimum with 1 leaves them empty.
        let merges = row[place].simd_eq(row[place + 1]);
        row[place] = merges.select(row[place] + row[place].min(1), row[place]);
        remove::<S>(&mut row, place + 1, merges);
    }
    board[first..first + 4].copy_from_slice(&mirrored::<S>(row, is_away));
    // The last cell cannot change alone.
    (row[0] ^ before[0]) | (row[1] ^ before[1]) | (row[2] ^ before[2])
}

/// Takes the cell at `place` out of the row in some lanes, and moves up those behind it.
#[inline(always)]
fn remove<S: Simd>(row: &mut [S::u8s; 4], place: usize, lanes: S::mask8s) {
    for cell in place..3 {
        row[cell] = lanes.select(row[cell + 1], row[cell]);
    }
    row[3] = lanes.select(S::u8s::splat(row[3].token(), 0), row[3]);
}

#[inline(always)]
fn spawn<S: Simd>(simd: S, board: &mut Board<S>, words: Wide<S>, fours_below: &Wide<S>) {
    let mut empties = S::u8s::splat(simd, 16);
    for cell in *board {
        empties -= cell.min(1);
    }
    let empties: S::u32s = empties.bitcast();
    let (mut picks, mut tiles) = (S::u32s::splat(simd, 0), S::u32s::splat(simd, 0x0101_0101));
    for (vector, word) in words.into_iter().enumerate() {
        let byte = 8 * vector as u32;
        let (fraction, count) = (word * 100, (empties >> byte) & 0xff);
        // The high half of `fraction * count`, from two products that fit 32 bits.
        picks |= (((fraction >> 16) * count + (((fraction & 0xffff) * count) >> 16)) >> 16) << byte;
        tiles = word.simd_lt(fours_below[vector]).select(tiles + (1 << byte), tiles);
    }
    let (mut to_pass, tile): (S::u8s, S::u8s) = (picks.bitcast(), tiles.bitcast());
    for cell in board {
        let is_picked = (*cell | to_pass).simd_eq(0);
        to_pass = cell.simd_eq(0).select(to_pass - 1, to_pass);
        *cell = is_picked.select(tile, *cell);
    }
}
