//! How a value becomes a board.

use std::hint::select_unpredictable;
use std::num::NonZeroU32;

use tileproof_core::kernel::SmallBoard;
use tileproof_core::{Board, Size, Tile};
use tileproof_record::ReadError;

use crate::parse::{Array, Value};
use crate::{Cells, Layout, Planes};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LoggedBoard {
    pub board: Board,
    /// The first number on it that is no tile. Its cell is left empty.
    pub invalid_cell: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Coding {
    pub cells: Cells,
    pub layout: Layout,
    /// The number in an empty cell.
    pub empty: f32,
    /// The size of a flat list that is not square.
    pub flat_size: Option<Size>,
    /// For a board that is packed into one number, the radix of one without `0x`.
    pub radix: Option<u32>,
    pub divisor: Option<NonZeroU32>,
    pub planes: Option<Planes>,
}

impl Default for Coding {
    fn default() -> Self {
        let cells = Cells::Values;
        let layout = Layout::Rows;
        Self {
            cells,
            layout,
            empty: 0.0,
            flat_size: None,
            radix: None,
            divisor: None,
            planes: None,
        }
    }
}

const LARGEST_EXPONENT: u32 = 40;
/// Stands for a number that is no tile. It is above any exponent.
const NO_TILE: u8 = 0x80;

impl Coding {
    /// The kind of its cells, if a 4x4 board is written cell by cell, row by row, in whole numbers.
    pub(super) fn standard_cells(&self) -> Option<Cells> {
        let is_plain =
            self.layout == Layout::Rows && self.divisor.is_none() && self.radix.is_none();
        (is_plain && self.flat_size.is_none_or(|size| size == Size::STANDARD)).then_some(self.cells)
    }

    /// The exponents of such a board, if it is all tiles.
    #[inline(always)]
    pub(super) fn read_standard(&self, cells: Cells, value: Value) -> Option<SmallBoard> {
        let Value::Array(Array { shape, numbers }) = value else { return None };
        let numbers: &[f32; 16] = numbers.first_chunk().filter(|_| shape.is_standard_board())?;
        let mut exponents = [0; 16];
        for (exponent, &number) in exponents.iter_mut().zip(numbers) {
            *exponent = self.exponent(cells, number, 0.0);
        }
        let bits = u128::from_le_bytes(exponents);
        (bits != 0 && bits & u128::from_le_bytes([NO_TILE; 16]) == 0).then_some(exponents)
    }

    /// The error for a number in a cell that is a tile, but a larger one than can be judged.
    pub(super) fn over_limit(&self, number: i64) -> Option<ReadError> {
        let error = Tile::from_value(number.try_into().ok()?).err()?;
        (self.cells == Cells::Values && error.is_over_limit()).then(|| error.into())
    }

    pub(super) fn read(&self, value: Value) -> Option<LoggedBoard> {
        let mut exponents = [0; 64];
        let mut invalid_cell = None;
        let size = match (value, self.radix, self.planes) {
            (Value::Array(flags), _, Some(planes)) => {
                self.read_one_hot(flags, planes, &mut exponents)?
            }
            (Value::Array(array), None, None) => {
                let size = array.shape.board_size(self.flat_size)?;
                invalid_cell = self.read_cells(array.numbers, &mut exponents)?;
                size
            }
            (_, Some(radix), _) => {
                let bits = unpack(value, radix)?;
                exponents =
                    std::array::from_fn(|cell| bits.unbounded_shr(4 * cell as u32) as u8 & 15);
                Size::STANDARD
            }
            _ => return None,
        };
        if self.layout == Layout::Reversed {
            exponents[..size.area()].reverse();
        }
        let board = Board::from_exponents(size, &exponents[..size.area()]).ok()?;
        let board = if self.layout == Layout::Columns { board.transposed() } else { board };
        Some(LoggedBoard { board, invalid_cell })
    }

    /// Fills in the exponents, and returns the first whole number that is no tile. None if some number
    /// is not even whole.
    fn read_cells(&self, numbers: &[f32], exponents: &mut [u8; 64]) -> Option<Option<i64>> {
        /// Half-precision floats and four printed digits stay well within this.
        const MOST_ERROR: f32 = 0.06;
        let is_exact = self.divisor.is_none() && self.cells != Cells::LogOfOneMore;
        let error = if is_exact { 0.0 } else { MOST_ERROR };
        let scale = self.divisor.map_or(1, u32::from);
        let mut invalid_cell = None;
        for (exponent, &logged) in exponents.iter_mut().zip(numbers) {
            let number = logged * scale as f32;
            *exponent = self.exponent(self.cells, number, error);
            if *exponent == NO_TILE {
                *exponent = 0;
                let whole = Some(number.round()).filter(|whole| (number - whole).abs() <= error)?;
                invalid_cell = invalid_cell.or(Some(whole as i64));
            }
        }
        Some(invalid_cell)
    }

    /// The exponent that a cell's number stands for, or [`NO_TILE`]. It has no branch, so that a
    /// board's cells are read at once.
    #[inline(always)]
    fn exponent(&self, cells: Cells, number: f32, error: f32) -> u8 {
        /// Adding this leaves a small number's nearest whole one in the lowest bits.
        const ROUNDER: f32 = (1 << 23) as f32;
        let rounded = |number: f32| (number + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits());
        let (exponent, exact) = match cells {
            Cells::Values => {
                // A float's exponent is its logarithm, rounded down.
                let power = (number + error).to_bits() >> 23;
                (power.wrapping_sub(127), f32::from_bits(power << 23))
            }
            Cells::Exponents => (rounded(number), number + ROUNDER - ROUNDER),
            Cells::LogOfOneMore => {
                let exponent = rounded(number - 0.25);
                (exponent, ((exponent as f32).exp2() + 1.0).log2())
            }
        };
        let is_tile =
            (exponent.wrapping_sub(1) < LARGEST_EXPONENT) & ((number - exact).abs() <= error);
        let is_empty = (number == self.empty) | number.is_nan();
        let tile = select_unpredictable(is_tile, exponent, NO_TILE.into());
        select_unpredictable(is_empty, 0, tile) as u8
    }

    fn read_one_hot(&self, flags: Array, planes: Planes, exponents: &mut [u8; 64]) -> Option<Size> {
        use Planes::*;
        let is_first = matches!(planes, First | FirstFromPlane1 | FirstFromPlane0);
        let size = flags.shape.one_hot_size(is_first, self.flat_size)?;
        let area = size.area();
        let count = flags.numbers.len() / size.area();
        let mut flagged = 0_u64;
        for (at, &flag) in flags.numbers.iter().enumerate().filter(|(_, flag)| **flag != 0.0) {
            let (cell, plane) =
                if is_first { (at % area, at / area) } else { (at / count, at % count) };
            let is_unused_plane = plane == 0 && matches!(planes, LastFromPlane1 | FirstFromPlane1);
            if flag != 1.0 || flagged >> cell & 1 == 1 || is_unused_plane {
                return None;
            }
            flagged |= 1 << cell;
            exponents[cell] =
                plane as u8 + u8::from(matches!(planes, LastFromPlane0 | FirstFromPlane0));
        }
        let has_plane_for_empty = matches!(planes, Last | First);
        (!has_plane_for_empty || flagged.count_ones() as usize == area).then_some(size)
    }
}

/// The number in which fast engines keep 16 exponents of four bits each.
fn unpack(value: Value, radix: u32) -> Option<u64> {
    match value {
        // Languages with no unsigned type print the same bits as a negative number.
        Value::Number(number) if radix == 10 && number.fract() == 0.0 => {
            Some((number as i64).cast_unsigned())
        }
        Value::Text(text) => match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            // Fewer hexadecimal digits may have been read as a number, as in `1e5`.
            None if radix == 16 => u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16),
            None => text.parse().ok().or(text.parse().ok().map(i64::cast_unsigned)),
        },
        _ => None,
    }
}

/// Whether a value is what an array of boards has where there is no board.
pub(super) fn is_padding(value: Value, is_final_board: bool) -> bool {
    let is_blank = |&number: &f32| number.is_nan() || is_final_board && number == 0.0;
    matches!(value, Value::Array(array) if array.numbers.iter().all(is_blank))
}
