//! Slides a board of up to 4x4 in one 64-bit register, on any processor and with no branch.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use tileproof_core::{Direction, Directions, Size};
use tileproof_record::Nibbles;

const LINES: usize = 1 << 16;

/// Each line after a slide toward its first cell, and after one toward its last. A quarter of the
/// points is in the upper half.
type Table = [[u32; LINES]; 2];

pub(crate) static SLID_LINES: LazyLock<Box<Table>> = LazyLock::new(|| {
    let reversed =
        |line: u32| (line & 15) << 12 | (line & 0xf0) << 4 | (line >> 4 & 0xf0) | (line >> 12 & 15);
    let behind = |tile: u32, rest: u32| tile | (rest & 0xfff) << 4 | rest & !0xffff;
    let mut table: Box<Table> = vec![[0; LINES]; 2].try_into().expect("it has two halves");
    for line in 1..LINES as u32 {
        // Each entry follows from that of a smaller line: the same without its first tile or two.
        let (first, rest) = (line & 15, line >> 4);
        let from_second = rest >> (rest.trailing_zeros() & 12);
        let slid = match first {
            0 => table[0][rest as usize],
            1..15 if first == from_second & 15 => {
                behind(first + 1, table[0][from_second as usize >> 4]) + (1 << (first - 1) << 16)
            }
            _ => behind(first, table[0][rest as usize]),
        };
        table[0][line as usize] = slid;
        table[1][reversed(line) as usize] = reversed(slid) | slid & !0xffff;
    }
    table
});

/// It does not merge two 32768s, so its callers must not let a board have two.
#[derive(Clone, Copy)]
pub(crate) struct Slider {
    table: &'static Table,
    /// The lowest bit of each cell of the board.
    cells: u64,
    /// For each direction, the bits between the board's wall and the register's.
    margins: [u32; 4],
}

impl Slider {
    pub(crate) fn new(size: Size) -> Option<Self> {
        Nibbles::fits(size).then(|| {
            let [below, beside] = [size.rows(), size.cols()].map(|side| 4 * (4 - side as u32));
            let cells = ((0x1111 >> beside) * 0x0001_0001_0001_0001) >> (4 * below);
            Self { table: &SLID_LINES, cells, margins: [0, beside, below, 0] }
        })
    }

    /// The board after a move, and the points.
    #[inline(always)]
    pub(crate) fn slide(&self, Nibbles(board): Nibbles, direction: Direction) -> (Nibbles, u32) {
        let direction = direction as usize;
        let (is_vertical, table) =
            (direction & 1 == 0, &self.table[(direction ^ direction >> 1) & 1]);
        let lines = select_unpredictable(is_vertical, transposed(board), board);
        let (mut slid, mut points) = (0, 0);
        for shift in [0, 16, 32, 48] {
            let entry = table[usize::from((lines >> shift) as u16)];
            slid |= u64::from(entry as u16) << shift;
            points += entry >> 16;
        }
        slid >>= self.margins[direction];
        (Nibbles(select_unpredictable(is_vertical, transposed(slid), slid)), 4 * points)
    }

    /// The lowest bit of each empty cell.
    #[inline(always)]
    pub(crate) fn empty_cells(&self, board: Nibbles) -> u64 {
        self.cells & !board.tiles()
    }

    #[inline]
    pub(crate) fn legal_moves(&self, board: Nibbles) -> Directions {
        const NOT_LAST_COLUMN: u64 = 0x0111_0111_0111_0111;
        let (tiles, empty) = (board.tiles(), self.empty_cells(board));
        // Whether a tile can go toward the first cell of its line, and toward the last.
        let along = |step: u32, firsts: u64| {
            let merges = tiles & !Nibbles(board.0 ^ board.0 >> step).tiles();
            [empty & tiles >> step, tiles & empty >> step].map(|gaps| (gaps | merges) & firsts != 0)
        };
        let ([left, right], [up, down]) = (along(4, NOT_LAST_COLUMN), along(16, u64::MAX));
        Directions::from_flags([up, right, down, left])
    }

    #[inline(always)]
    pub(crate) fn is_stuck(&self, board: Nibbles) -> bool {
        self.empty_cells(board) == 0 && self.legal_moves(board).is_empty()
    }
}

#[inline(always)]
fn transposed(board: u64) -> u64 {
    let swap = |bits: u64, mask: u64, distance: u32| {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^ differing ^ differing << distance
    };
    swap(swap(board, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24)
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};
    use tileproof_core::Board;

    use super::*;

    #[test]
    fn it_slides_as_the_plain_engine_does() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for trial in 0..9000 {
            let size = Size::new(2 + trial % 3, 2 + trial / 3 % 3).unwrap();
            let lowest = random.next_u32() % 12;
            let exponent = |_| {
                Some(random.next_u32() % 4)
                    .filter(|&more| more > 0)
                    .map_or(0, |more| (lowest + more) as u8)
            };
            let board =
                Board::from_exponents(size, &Vec::from_iter((0..size.area()).map(exponent)))
                    .unwrap();
            let (slider, nibbles) = (Slider::new(size).unwrap(), Nibbles::of(&board).unwrap());
            assert_eq!(slider.legal_moves(nibbles), board.legal_moves(), "{board}");
            for direction in Direction::ALL {
                let ((slid, points), plain) =
                    (slider.slide(nibbles, direction), board.slide(direction));
                assert_eq!(
                    (slid.board(size), u64::from(points)),
                    (plain.board, plain.points),
                    "{board}"
                );
            }
        }
    }
}
