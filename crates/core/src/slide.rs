//! How tiles slide and merge, which is the same under every rule set.

use crate::{Board, Cell, Direction, Directions, Size, Tile};

/// What a move does to a board, before any spawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slide {
    /// The board after the slide.
    pub board: Board,
    /// The sum of the tiles that merges made.
    pub points: u64,
    /// The number of merges.
    pub merges: u8,
    /// Whether any tile moved or merged.
    pub changed: bool,
}

/// Where one tile goes in a slide. Tiles that stay have `from == to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Motion {
    /// The tile, as it was before the slide.
    pub tile: Tile,
    /// Its cell before the slide.
    pub from: Cell,
    /// Its cell after the slide.
    pub to: Cell,
    /// Whether it is one of two tiles that merge in `to`.
    pub merged: bool,
}

impl Size {
    /// The rows or columns that a move slides along. Each yields its cells' places in reading
    /// order, starting at the wall that the tiles move toward.
    #[inline]
    pub fn lines(
        self,
        direction: Direction,
    ) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
        let rows = self.rows() as isize;
        let cols = self.cols() as isize;
        // A table, since a branch on a game's moves is mostly mispredicted.
        let (count, length, first_wall, next_wall, step) = [
            (cols, rows, 0, 1, cols),
            (rows, cols, cols - 1, cols, -1),
            (cols, rows, (rows - 1) * cols, 1, -cols),
            (rows, cols, 0, cols, 1),
        ][direction as usize];
        (0..count).map(move |line| {
            (0..length).map(move |place| (first_wall + line * next_wall + place * step) as usize)
        })
    }
}

impl Board {
    /// Slides every tile as far as it goes. Equal neighbours merge, nearest the wall first, and a
    /// tile made by a merge does not merge again in the same move.
    pub fn slide(&self, direction: Direction) -> Slide {
        self.slide_watched(direction, |_, _, _| {})
    }

    /// Where each tile goes in [`slide`](Self::slide), for drawing or animating it.
    pub fn motions(&self, direction: Direction) -> Vec<Motion> {
        let mut motions: Vec<Motion> = Vec::new();
        self.slide_watched(direction, |from, to, merged| {
            if let (true, Some(partner)) = (merged, motions.last_mut()) {
                partner.merged = true;
            }
            let tile = Tile(self.cells[from]);
            let from = self.size().cell(from);
            let to = self.size().cell(to);
            motions.push(Motion { tile, from, to, merged });
        });
        motions
    }

    /// The directions that change the board.
    pub fn legal_moves(&self) -> Directions {
        Direction::ALL.into_iter().filter(|&direction| self.slide(direction).changed).collect()
    }

    /// Whether the board is full and no two neighbours are equal, so that no move changes it.
    #[inline]
    pub fn is_stuck(&self) -> bool {
        let cells = self.exponents();
        let cols = self.size().cols();
        self.is_full()
            && cells.iter().zip(&cells[cols..]).all(|(above, below)| above != below)
            && cells.chunks(cols).all(|row| row.windows(2).all(|pair| pair[0] != pair[1]))
    }

    /// Tells `watch` where each tile comes from and goes, and whether it joins the one before it.
    #[inline(always)]
    fn slide_watched(
        &self,
        direction: Direction,
        mut watch: impl FnMut(usize, usize, bool),
    ) -> Slide {
        let mut board = Self::empty(self.size());
        let mut points = 0;
        let mut merges = 0;
        for line in self.size().lines(direction) {
            let mut free_cells = line.clone();
            // The last tile placed, as (cell, exponent), while it can still merge.
            let mut open = (0, 0);
            for from in line {
                let exponent = self.cells[from];
                if exponent == 0 {
                    continue;
                }
                let merged = exponent == open.1;
                if merged {
                    board.cells[open.0] += 1;
                    points += 2 << exponent;
                    merges += 1;
                    open.1 = 0;
                } else {
                    open = (free_cells.next().unwrap_or(from), exponent);
                    board.cells[open.0] = exponent;
                }
                watch(from, open.0, merged);
            }
        }
        Slide { changed: board.cells != self.cells, board, points, merges }
    }
}
