//! Boards to search with: any [`Board`], and a 4x4 one packed into 64 bits, many times faster.

use std::sync::LazyLock;

use tileproof_core::{Board, Direction, Size, Tile};

/// What a search needs of a board. Cells are numbered in reading order.
pub(crate) trait Grid: Copy + PartialEq {
    /// The board after each slide, in the order of [`Direction::ALL`].
    fn slides(self) -> [Self; 4];

    fn empty_cells(self) -> impl Iterator<Item = usize>;

    fn empties(self) -> usize;

    /// The board with `tile` in the empty `cell`.
    fn with(self, cell: usize, tile: Tile) -> Self;

    /// The lines judge: [`line_value`] summed over rows and columns.
    fn lines_value(self) -> f32;

    /// The corner judge: the sum of the tiles, each halved for every step from the best corner.
    fn corner_value(self) -> f32;

    /// The slides that change the board.
    fn moves(self) -> impl Iterator<Item = (Direction, Self)> {
        Direction::ALL.into_iter().zip(self.slides()).filter(move |&(_, slid)| slid != self)
    }
}

/// The tiles that can spawn when `four_chance` of them are 4s, each with its chance.
pub(crate) fn tile_chances(four_chance: f64) -> impl Iterator<Item = (Tile, f64)> + Clone {
    let tiles = [(Tile::TWO, 1.0 - four_chance), (Tile::FOUR, four_chance)];
    tiles.into_iter().filter(|&(_, chance)| chance > 0.0)
}

/// Rewards gaps, pairs and tiles in order, and charges for large tiles that are not yet merged.
fn line_value(exponents: impl Iterator<Item = u8>) -> f32 {
    let (mut value, mut rise, mut fall) = (0, 0, 0);
    let (mut last_cube, mut last_tile) = (None, 0);
    for exponent in exponents {
        let cube = i32::from(exponent).pow(3);
        let change = cube - last_cube.unwrap_or(cube);
        rise += change.max(0);
        fall -= change.min(0);
        last_cube = Some(cube);
        if exponent == 0 {
            value += 20;
        } else {
            value += 40 * i32::from(exponent == last_tile) - cube;
            last_tile = exponent;
        }
    }
    (value - 2 * rise.min(fall)) as f32
}

/// The sum of `values`, each halved for every step from the last.
fn halving_sum(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, |sum, value| sum / 2.0 + value)
}

/// A row's halving sums from its left and right ends.
fn end_sums(row: &[u8]) -> [f32; 2] {
    let values = row.iter().map(|&exponent| ((1_i64 << exponent) & !1) as f32);
    [halving_sum(values.clone().rev()), halving_sum(values)]
}

#[inline]
fn best_corner(rows: &[[f32; 2]]) -> f32 {
    let best_of_side = |side: usize| {
        let sums = rows.iter().map(|row| row[side]);
        halving_sum(sums.clone().rev()).max(halving_sum(sums))
    };
    best_of_side(0).max(best_of_side(1))
}

impl Grid for Board {
    fn slides(self) -> [Self; 4] {
        Direction::ALL.map(|direction| self.slide(direction).board)
    }

    fn empty_cells(self) -> impl Iterator<Item = usize> {
        (0..self.size().area()).filter(move |&cell| self.exponents()[cell] == 0)
    }

    fn empties(self) -> usize {
        self.exponents().iter().filter(|&&exponent| exponent == 0).count()
    }

    fn with(mut self, cell: usize, tile: Tile) -> Self {
        self.set(self.size().cell(cell), Some(tile));
        self
    }

    fn lines_value(self) -> f32 {
        let cells = self.exponents();
        let lines = self.size().lines(Direction::Left).chain(self.size().lines(Direction::Up));
        lines.map(|line| line_value(line.map(|cell| cells[cell]))).sum()
    }

    fn corner_value(self) -> f32 {
        let mut rows = [[0.0; 2]; 8];
        for (sums, row) in rows.iter_mut().zip(self.exponents().chunks(self.size().cols())) {
            *sums = end_sums(row);
        }
        best_corner(&rows[..self.size().rows()])
    }
}

/// All that is asked about one packed row.
#[derive(Clone, Copy)]
struct SlidRow {
    left: u16,
    right: u16,
    line_value: f32,
    end_sums: [f32; 2],
}

static ROWS: LazyLock<Vec<SlidRow>> = LazyLock::new(|| (0..=u16::MAX).map(SlidRow::new).collect());

impl SlidRow {
    fn new(packed: u16) -> Self {
        let mut cells = [0; 16];
        cells[..4].copy_from_slice(&[0, 4, 8, 12].map(|shift| (packed >> shift & 15) as u8));
        let board = Board::from_exponents(Size::STANDARD, &cells).expect("16 tiles below 65536");
        let slid = |direction| pack(&board.slide(direction).board) as u16;
        Self {
            left: slid(Direction::Left),
            right: slid(Direction::Right),
            line_value: line_value(cells[..4].iter().copied()),
            end_sums: end_sums(&cells[..4]),
        }
    }
}

fn pack(board: &Board) -> u64 {
    board.exponents().iter().rev().fold(0, |bits, &exponent| bits << 4 | u64::from(exponent))
}

/// Swaps the rows and columns of four rows of 16 bits.
#[inline]
pub(crate) fn transposed(bits: u64) -> u64 {
    let swap = |bits: u64, mask: u64, distance: u32| {
        let differences = (bits ^ bits >> distance) & mask;
        bits ^ differences ^ differences << distance
    };
    swap(swap(bits, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24)
}

/// A 4x4 board of four bits a cell, with the first cell lowest.
#[derive(Clone, Copy)]
pub(crate) struct Packed {
    bits: u64,
    /// Held here so that a search does not ask at each step whether the table is built.
    table: &'static [SlidRow; 1 << 16],
}

impl Packed {
    /// Packs a 4x4 board, unless a search could make a 65536 on it, which four bits cannot hold.
    pub(crate) fn new(board: &Board) -> Option<Self> {
        if board.size() != Size::STANDARD || board.tile_sum() >= 65_000 {
            return None;
        }
        Some(Self { bits: pack(board), table: ROWS.first_chunk()? })
    }

    #[inline]
    pub(crate) fn rows(self) -> [u16; 4] {
        [0, 16, 32, 48].map(|shift| (self.bits >> shift) as u16)
    }

    #[inline]
    pub(crate) fn transposed(self) -> Self {
        Self { bits: transposed(self.bits), ..self }
    }

    #[inline]
    fn look_up<T>(self, field: impl Fn(&SlidRow) -> T) -> [T; 4] {
        self.rows().map(|row| field(&self.table[usize::from(row)]))
    }

    #[inline]
    fn slid(self, side: impl Fn(&SlidRow) -> u16) -> Self {
        let rows = self.look_up(side);
        Self { bits: rows.iter().rev().fold(0, |bits, &row| bits << 16 | u64::from(row)), ..self }
    }

    /// The lowest bit of each empty cell.
    #[inline]
    fn empty_bits(self) -> u64 {
        let pairs = self.bits | self.bits >> 2;
        !(pairs | pairs >> 1) & 0x1111_1111_1111_1111
    }
}

impl PartialEq for Packed {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl Grid for Packed {
    #[inline]
    fn slides(self) -> [Self; 4] {
        let columns = self.transposed();
        [
            columns.slid(|row| row.left).transposed(),
            self.slid(|row| row.right),
            columns.slid(|row| row.right).transposed(),
            self.slid(|row| row.left),
        ]
    }

    #[inline]
    fn empty_cells(self) -> impl Iterator<Item = usize> {
        let mut remaining = self.empty_bits();
        std::iter::from_fn(move || {
            let cell = (remaining != 0).then_some(remaining.trailing_zeros() as usize / 4)?;
            remaining &= remaining - 1;
            Some(cell)
        })
    }

    #[inline]
    fn empties(self) -> usize {
        self.empty_bits().count_ones() as usize
    }

    #[inline]
    fn with(self, cell: usize, tile: Tile) -> Self {
        Self { bits: self.bits | u64::from(tile.exponent()) << (4 * cell), ..self }
    }

    #[inline]
    fn lines_value(self) -> f32 {
        let total = |grid: Self| grid.look_up(|row| row.line_value).iter().sum::<f32>();
        total(self) + total(self.transposed())
    }

    #[inline]
    fn corner_value(self) -> f32 {
        best_corner(&self.look_up(|row| row.end_sums))
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn a_packed_board_answers_as_a_plain_one() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for round in 0..5000 {
            let cells = [(); 16].map(|()| (random.next_u32() % (2 + round % 12)) as u8);
            let board = Board::from_exponents(Size::STANDARD, &cells).unwrap();
            let packed = Packed::new(&board).unwrap();
            assert_eq!(packed.slides().map(|slid| slid.bits), board.slides().map(|b| pack(&b)));
            assert!(packed.empty_cells().eq(Grid::empty_cells(board)));
            assert_eq!(packed.empties(), board.empties());
            assert_eq!(packed.lines_value(), board.lines_value());
            assert_eq!(packed.corner_value(), board.corner_value());
        }
    }

    #[test]
    fn a_board_that_could_make_65536_is_not_packed() {
        let board = |text: &str| format!("{text} / . . . . / . . . . / . . . .").parse().unwrap();
        assert!(Packed::new(&board("32768 16384 . .")).is_some());
        assert!(Packed::new(&board("32768 32768 . .")).is_none());
    }

    #[test]
    fn the_judges_value_a_small_board() {
        assert_eq!(line_value([1, 0, 1, 2].into_iter()), (20 + 40 - 2 - 10) as f32);
        assert_eq!("2 8 / . 4".parse::<Board>().unwrap().corner_value(), 8.0 + 1.0 + 2.0);
    }
}
