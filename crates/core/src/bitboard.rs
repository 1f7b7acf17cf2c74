//! A board of up to 4x4 in one 64-bit word, for searches that visit millions of boards.

use std::sync::LazyLock;

use crate::{Board, Direction, Size, Tile};

/// A board with 4 bits for each cell and 16 for each row. The first cell is in the lowest bits, and
/// a smaller board lies in the top left corner.
///
/// Four bits hold no tile above 32768, so the caller must not merge two of those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bitboard(pub u64);

/// What slides make of one row.
#[derive(Clone, Copy)]
struct SlidRow {
    left: u16,
    right: u16,
    /// A row scores as much in one direction as in the other.
    points: u32,
}

/// Every row, by its bits.
static ROWS: LazyLock<Box<[SlidRow; 1 << 16]>> = LazyLock::new(|| {
    let rows = Box::<[SlidRow]>::from_iter((0..=u16::MAX).map(slid_row));
    rows.try_into().ok().expect("one entry for each row")
});

fn slid_row(row: u16) -> SlidRow {
    let mut board = Board::empty(Size::STANDARD);
    board.cells[..4].copy_from_slice(&Bitboard::exponents(row));
    let [left, right] = [Direction::Left, Direction::Right].map(|direction| board.slide(direction));
    let first_row = |board: &Board| Bitboard::new(board).0 as u16;
    SlidRow {
        left: first_row(&left.board),
        right: first_row(&right.board),
        points: left.points as u32,
    }
}

impl Bitboard {
    /// Packs a board of up to 4x4 that has no tile above 32768.
    pub fn new(board: &Board) -> Self {
        let rows = board.exponents().chunks(board.size().cols());
        let pack = |row: &[u8]| row.iter().rev().fold(0, |bits, &cell| bits << 4 | u64::from(cell));
        Self(rows.rev().fold(0, |bits, row| bits << 16 | pack(row)))
    }

    /// The exponents in one of the [`rows`](Self::rows), with 0 for an empty cell.
    #[inline]
    pub fn exponents(row: u16) -> [u8; 4] {
        [0, 4, 8, 12].map(|shift| (row >> shift & 15) as u8)
    }

    /// The bits of each row, from the top.
    #[inline]
    pub fn rows(self) -> [u16; 4] {
        [0, 16, 32, 48].map(|shift| (self.0 >> shift) as u16)
    }

    #[inline]
    fn from_rows(rows: [u16; 4]) -> Self {
        Self(rows.iter().rev().fold(0, |bits, &row| bits << 16 | u64::from(row)))
    }

    /// The board with rows and columns swapped.
    #[inline]
    pub fn transposed(self) -> Self {
        let swap = |bits: u64, mask: u64, distance: u32| {
            let differences = (bits ^ bits >> distance) & mask;
            bits ^ differences ^ differences << distance
        };
        Self(swap(swap(self.0, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24))
    }

    /// The board after a slide to the left, and the points of that slide. This suits any size.
    #[inline]
    pub fn slide_left(self) -> (Self, u32) {
        let table = &**ROWS;
        let rows = self.rows().map(|row| table[usize::from(row)]);
        (Self::from_rows(rows.map(|row| row.left)), rows.iter().map(|row| row.points).sum())
    }

    /// A 4x4 board after each slide, in the order of [`Direction::ALL`].
    #[inline]
    pub fn slides(self) -> [Self; 4] {
        let table = &**ROWS;
        let [rows, columns] = [self, self.transposed()]
            .map(|lines| lines.rows().map(|line| table[usize::from(line)]));
        [
            Self::from_rows(columns.map(|column| column.left)).transposed(),
            Self::from_rows(rows.map(|row| row.right)),
            Self::from_rows(columns.map(|column| column.right)).transposed(),
            Self::from_rows(rows.map(|row| row.left)),
        ]
    }

    /// The empty cells of a board of `size`, each numbered `4 * row + column`.
    #[inline]
    pub fn empty_cells(self, size: Size) -> impl ExactSizeIterator<Item = usize> {
        let in_row = 0x1111_u64 >> (16 - 4 * size.cols());
        let on_board = (in_row * 0x0001_0001_0001_0001) >> (64 - 16 * size.rows());
        let pairs = self.0 | self.0 >> 2;
        let mut remaining = !(pairs | pairs >> 1) & on_board;
        (0..remaining.count_ones()).map(move |_| {
            let cell = remaining.trailing_zeros() as usize / 4;
            remaining &= remaining - 1;
            cell
        })
    }

    /// The board with `tile` in one of its [empty cells](Self::empty_cells).
    #[inline]
    pub fn with(self, cell: usize, tile: Tile) -> Self {
        Self(self.0 | u64::from(tile.exponent()) << (4 * cell))
    }
}
