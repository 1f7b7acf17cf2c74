//! The shape of an array, and the boards that it can hold.

use tileproof_core::Size;

/// The lengths of up to three dimensions, followed by zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape([u16; 3]);

impl Shape {
    /// The most numbers that an array is read for. A one-hot 8x8 board has fewer.
    pub(crate) const MOST_NUMBERS: usize = 4096;

    /// The shape without its dimensions of length 1. None if it is too large or too deep.
    pub(crate) fn new(lengths: &[usize]) -> Option<Self> {
        let count = lengths.iter().try_fold(1_usize, |count, &length| count.checked_mul(length))?;
        let mut shape = Self([count.min(1) as u16, 0, 0]);
        for (dimension, &length) in lengths.iter().filter(|&&length| length > 1).enumerate() {
            *shape.0.get_mut(dimension)? = length as u16;
        }
        (count <= Self::MOST_NUMBERS).then_some(if count == 0 { Self([0; 3]) } else { shape })
    }

    /// Both lengths must be 2 or more.
    #[inline]
    pub(super) fn grid(rows: u16, cols: u16) -> Self {
        Self([rows, cols, 0])
    }

    /// Whether it is 4 by 4, or 16 in a row.
    #[inline(always)]
    pub(crate) fn is_standard_board(self) -> bool {
        matches!(self.0, [4, 4, 0] | [16, 0, 0])
    }

    pub(super) fn lengths(self) -> [usize; 3] {
        self.0.map(usize::from)
    }

    /// The number of elements.
    #[inline]
    pub(crate) fn len(self) -> usize {
        let [first, second, third] = self.lengths();
        first * second.max(1) * third.max(1)
    }

    /// The size of the board that has one number for each cell. A flat list is square unless it has
    /// the area of `flat`.
    #[inline]
    pub(crate) fn board_size(self, flat: Option<Size>) -> Option<Size> {
        match self.lengths() {
            [area, 0, 0] => flat_size(area, flat),
            [rows, cols, 0] => Size::new(rows, cols).ok(),
            _ => None,
        }
    }

    /// The size of the one-hot board that has its planes in the first or the last dimension.
    pub(crate) fn one_hot_size(self, are_planes_first: bool, flat: Option<Size>) -> Option<Size> {
        /// Planes up to 1024 at least, and no more than there are tiles.
        const PLANES: std::ops::RangeInclusive<usize> = 11..=40;
        let size = match (self.lengths(), are_planes_first) {
            ([_, 0, 0], _) => flat.unwrap_or(Size::STANDARD),
            ([_, area, 0], true) | ([area, _, 0], false) => flat_size(area, flat)?,
            ([_, rows, cols], true) | ([rows, cols, _], false) => Size::new(rows, cols).ok()?,
        };
        let planes = self.len() / size.area();
        (PLANES.contains(&planes) && planes * size.area() == self.len()).then_some(size)
    }

    /// Whether these numbers can be a one-hot board.
    pub(crate) fn is_one_hot(self, numbers: impl Iterator<Item = f64>, flat: Option<Size>) -> bool {
        let Some(size) = self.one_hot_size(false, flat).or(self.one_hot_size(true, flat)) else {
            return false;
        };
        let mut hot = numbers.filter(|&number| number != 0.0);
        let count = hot.try_fold(0, |count, number| (number == 1.0).then_some(count + 1));
        count.is_some_and(|count| (1..=size.area()).contains(&count))
    }

    /// Whether these numbers look like a board, in any coding.
    pub(crate) fn is_board(
        self,
        numbers: impl Iterator<Item = f64> + Clone,
        flat: Option<Size>,
    ) -> bool {
        let Some(size) = self.board_size(flat) else { return self.is_one_hot(numbers, flat) };
        // A list of pairs is likelier a list of cells.
        let is_likely = size.cols() > 2 || size.rows() == 2 || flat.is_some();
        // Chances and estimates come in such lists too, and seldom repeat a number.
        let is_repeated = |number| numbers.clone().filter(|&other| other == number).count() > 1;
        let is_whole = numbers.clone().all(|number| number.is_nan() || number.fract() == 0.0);
        is_likely && (is_whole || numbers.clone().any(is_repeated))
    }
}

/// Four numbers are likelier one row of a board than all of it.
fn flat_size(area: usize, flat: Option<Size>) -> Option<Size> {
    let square = || Size::new(area.isqrt(), area.isqrt()).ok().filter(|size| size.rows() > 2);
    flat.filter(|size| size.area() == area).or_else(|| square().filter(|size| size.area() == area))
}
