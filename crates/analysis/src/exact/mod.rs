//! Exact values on boards of up to nine cells.

mod small_size;
mod solver;
mod table;
mod worth;

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::sync::Arc;

use tileproof_core::{Bitboard, Board, Direction, RuleSet, Rules};

use self::small_size::SmallSize;
use self::solver::Solver;
use self::table::{ValueTable, block_of};
pub use self::worth::Worth;
use crate::grid::SearchBoard;

/// Raised with any change to the file's layout or values, so that older files are solved anew.
const FILE_VERSION: u32 = 1;
/// The share of a solve's time that goes to listing the boards.
const LISTING_SHARE: f64 = 0.4;
/// How many new positions are searched from a board that no game reaches: a few seconds' work.
const MOST_NEW_STATES: u64 = 6_000_000;

/// Rules that are small enough to solve: the classic ones on up to nine cells, at any rate of 4s.
/// A size and the same size on its side are one puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Puzzle(Rules);

/// The best expected score and the best chance of each tile, for each board of a [`Puzzle`]. Clones
/// share one table.
///
/// ```
/// use tileproof_analysis::Puzzle;
/// use tileproof_core::{RuleSet, Rules};
///
/// let puzzle = Puzzle::of(Rules::new(RuleSet::Classic, "2x2".parse()?)).expect("four cells");
/// let solution = puzzle.solve(|_share_done| {});
/// assert_eq!(format!("{:.4}", solution.new_game().unwrap().score()), "66.9641");
/// # Ok::<(), tileproof_core::ValueError>(())
/// ```
#[derive(Clone)]
pub struct Solution {
    puzzle: Puzzle,
    small: SmallSize,
    table: Arc<ValueTable>,
}

/// A figure for each of [`Direction::ALL`]; none for a move that changes nothing.
pub(crate) type PerMove<T> = [Option<T>; 4];

impl Puzzle {
    /// None for other rules, or a larger board.
    pub fn of(rules: Rules) -> Option<Self> {
        let size = SmallSize::new(rules.size()).filter(|_| rules.set() == RuleSet::Classic)?.size();
        Rules::new(rules.set(), size).with_four_percent(rules.four_percent().into()).ok().map(Self)
    }

    /// The rules, with no more rows than columns.
    pub fn rules(self) -> Rules {
        self.0
    }

    fn small(self) -> SmallSize {
        SmallSize::new(self.0.size()).expect("a puzzle is small")
    }

    fn title(self) -> String {
        format!("tileproof solution {FILE_VERSION}: {}\n", self.0)
    }

    /// Values every board that a game can reach, and tells `progress` the share that is done.
    pub fn solve(self, mut progress: impl FnMut(f64)) -> Solution {
        let small = self.small();
        let nothing = ValueTable::new(small);
        let mut table = ValueTable::new(small);
        let solver = Solver::new(small, self.0, &nothing);
        let most_layers = f64::from(2 << small.size().area());
        let layers = solver.list(solver.openings(), |layers| {
            progress(LISTING_SHARE * layers.slid.len() as f64 / most_layers);
            true
        });
        table.states = layers.states;
        let total: usize = layers.slid.iter().map(Vec::len).sum();
        let mut done = 0;
        solver.value(layers, |layer| {
            table.add(&layer.boards, &layer.worths);
            done += layer.boards.len();
            progress(LISTING_SHARE + (1.0 - LISTING_SHARE) * done as f64 / total as f64);
        });
        Solution { puzzle: self, small, table: Arc::new(table) }
    }

    /// Reads what [`Solution::write`] wrote. None if any part of it is damaged, or if it is of
    /// another version or puzzle.
    ///
    /// With `only`, it keeps little more than the moves of those boards and of the openings, which
    /// is several times as fast.
    pub fn read(self, file: impl Read, only: Option<&[Board]>) -> Option<Solution> {
        const LARGEST_OPENING: u32 = 8;
        let small = self.small();
        let blocks: Option<BTreeSet<_>> = only.map(|boards| {
            let slides = boards.iter().flat_map(|board| board.slides());
            slides.filter_map(|slid| small.pack(&slid).map(block_of)).collect()
        });
        let table = ValueTable::read(small, &self.title(), file, |block| {
            block.0 <= LARGEST_OPENING || blocks.as_ref().is_none_or(|only| only.contains(&block))
        })?;
        Some(Solution { puzzle: self, small, table: Arc::new(table) })
    }
}

impl Solution {
    /// What is solved.
    pub fn puzzle(&self) -> Puzzle {
        self.puzzle
    }

    /// Writes the table, for [`Puzzle::read`].
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        self.table.write(&self.puzzle.title(), out)
    }

    /// The boards that games reach before a slide, counting mirror images once.
    pub fn states(&self) -> u64 {
        self.table.states
    }

    /// The boards after a slide whose values it holds, counting mirror images once.
    pub fn afterstates(&self) -> u64 {
        self.table.len()
    }

    /// What a game is worth before its opening tiles are dealt.
    pub fn new_game(&self) -> Option<Worth> {
        let after_one_tile = |board| self.mean_over_spawns(board, |opening| self.best(&opening));
        self.mean_over_spawns(Board::empty(self.small.size()), after_one_tile)
    }

    fn mean_over_spawns(
        &self,
        board: Board,
        worth: impl Fn(Board) -> Option<Worth>,
    ) -> Option<Worth> {
        let mut mean = Worth::default();
        for cell in SearchBoard::empty_cells(board) {
            for (tile, chance) in self.puzzle.0.tile_chances() {
                mean.add(chance / board.empties() as f64, &worth(board.with(cell, tile))?);
            }
        }
        Some(mean)
    }

    /// What each of [`Direction::ALL`] is worth on `board`, with the move's own points; none for a
    /// move that changes nothing. None at all if the table lacks one, as no game reaches the board.
    pub fn moves(&self, board: &Board) -> Option<[Option<Worth>; 4]> {
        self.moves_by(board, |slid| self.table.get(slid))
    }

    /// As [`moves`](Self::moves), but a board that the table lacks is solved from there. None if that
    /// would take more than a few seconds.
    pub(crate) fn solve_moves(&self, board: &Board) -> Option<PerMove<Worth>> {
        if let Some(moves) = self.moves(board) {
            return Some(moves);
        }
        let solver = Solver::new(self.small, self.puzzle.0, &self.table);
        let starts = [vec![self.small.pack(board)?], Vec::new(), Vec::new()];
        let layers = solver.list(starts, |layers| layers.states <= MOST_NEW_STATES);
        if layers.states > MOST_NEW_STATES {
            return None;
        }
        let first = solver.value(layers, |_| {});
        self.moves_by(board, |slid| first.get(slid).or_else(|| self.table.get(slid)))
    }

    fn moves_by(
        &self,
        board: &Board,
        worth: impl Fn(Bitboard) -> Option<Worth>,
    ) -> Option<PerMove<Worth>> {
        let mut moves = [None; 4];
        for direction in Direction::ALL {
            let slide = board.slide(direction);
            if slide.changed {
                let slid = self.small.least_image(self.small.pack(&slide.board)?);
                moves[direction as usize] = Some(worth(slid)?.plus(slide.points as f64));
            }
        }
        Some(moves)
    }

    /// The best of each figure over the moves of `board`.
    pub(crate) fn best(&self, board: &Board) -> Option<Worth> {
        let mut best = Worth::default();
        for worth in self.moves(board)?.iter().flatten() {
            best.raise_to(worth);
        }
        Some(best)
    }
}

impl std::fmt::Debug for Solution {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Solution").field(&self.puzzle.0).finish()
    }
}
