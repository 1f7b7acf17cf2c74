//! Boards to search with: any [`Board`], and the [`Bitboard`] of a 4x4 one, which is many times faster.

use std::sync::LazyLock;

use tileproof_core::{Bitboard, Board, Direction, Size, Tile};

/// What a search needs of a board. Cells are numbered in reading order.
pub(crate) trait SearchBoard: Copy + PartialEq {
    /// The board after each slide, in the order of [`Direction::ALL`].
    fn slides(self) -> [Self; 4];

    fn empty_cells(self) -> impl Iterator<Item = usize>;

    fn empties(self) -> usize;

    /// The board with `tile` in the empty `cell`.
    fn with(self, cell: usize, tile: Tile) -> Self;

    /// The lines heuristic: [`line_value`] summed over rows and columns.
    fn lines_value(self) -> f32;

    /// The corner heuristic: the sum of the tiles, each halved for every step from the best corner.
    fn corner_value(self) -> f32;

    /// The slides that change the board.
    fn moves(self) -> impl Iterator<Item = (Direction, Self)> {
        Direction::ALL.into_iter().zip(self.slides()).filter(move |&(_, slid)| slid != self)
    }
}

/// Rewards gaps, pairs and tiles in order, and charges for large tiles that are not yet merged.
fn line_value(exponents: impl Iterator<Item = u8>) -> f32 {
    let mut value = 0;
    let mut rise = 0;
    let mut fall = 0;
    let mut last_cube = None;
    let mut last_tile = 0;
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

impl SearchBoard for Board {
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

/// What the two heuristics make of one row of a bitboard.
#[derive(Clone, Copy)]
struct RowValues {
    line_value: f32,
    end_sums: [f32; 2],
}

static ROW_VALUES: LazyLock<Vec<RowValues>> = LazyLock::new(|| {
    let values = |row: [u8; 4]| RowValues {
        line_value: line_value(row.into_iter()),
        end_sums: end_sums(&row),
    };
    (0..=u16::MAX).map(Bitboard::exponents).map(values).collect()
});

/// The bitboard of a 4x4 board, unless a search could make a 65536 on it.
pub(crate) fn packed(board: &Board) -> Option<Bitboard> {
    const SAFE_TILE_SUM: u64 = 65_000;
    (board.size() == Size::STANDARD && board.tile_sum() < SAFE_TILE_SUM)
        .then(|| Bitboard::new(board))
}

#[inline]
fn row_values(board: Bitboard) -> [RowValues; 4] {
    let table = &ROW_VALUES[..1 << 16];
    board.rows().map(|row| table[usize::from(row)])
}

impl SearchBoard for Bitboard {
    #[inline]
    fn slides(self) -> [Self; 4] {
        self.slides()
    }

    #[inline]
    fn empty_cells(self) -> impl Iterator<Item = usize> {
        self.empty_cells(Size::STANDARD)
    }

    #[inline]
    fn empties(self) -> usize {
        self.empty_cells(Size::STANDARD).len()
    }

    #[inline]
    fn with(self, cell: usize, tile: Tile) -> Self {
        self.with(cell, tile)
    }

    #[inline]
    fn lines_value(self) -> f32 {
        let total = |board| row_values(board).iter().map(|row| row.line_value).sum::<f32>();
        total(self) + total(self.transposed())
    }

    #[inline]
    fn corner_value(self) -> f32 {
        best_corner(&row_values(self).map(|row| row.end_sums))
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
            let packed = super::packed(&board).unwrap();
            assert_eq!(packed.slides(), board.slides().map(|slid| Bitboard::new(&slid)));
            assert!(SearchBoard::empty_cells(packed).eq(SearchBoard::empty_cells(board)));
            assert_eq!(packed.empties(), board.empties());
            assert_eq!(packed.lines_value(), board.lines_value());
            assert_eq!(packed.corner_value(), board.corner_value());
        }
    }

    #[test]
    fn a_board_that_could_make_65536_is_not_packed() {
        let board = |text: &str| format!("{text} / . . . . / . . . . / . . . .").parse().unwrap();
        assert!(super::packed(&board("32768 16384 . .")).is_some());
        assert!(super::packed(&board("32768 32768 . .")).is_none());
    }

    #[test]
    fn the_heuristics_value_a_small_board() {
        assert_eq!(line_value([1, 0, 1, 2].into_iter()), (20 + 40 - 2 - 10) as f32);
        assert_eq!("2 8 / . 4".parse::<Board>().unwrap().corner_value(), 8.0 + 1.0 + 2.0);
    }
}
