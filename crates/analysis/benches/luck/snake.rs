//! The benchmark's player. It lays tiles along a snake, a taste that the audit's judges don't have.

use std::sync::LazyLock;

use tileproof_core::{Bitboard, Board, Direction, Rules};

use crate::grid::{SearchBoard, packed};

const LOST: f64 = -1e12;

/// What each packed row is worth in each of the board's four rows.
static ROW_VALUES: LazyLock<Vec<[f32; 4]>> = LazyLock::new(|| {
    let steps = [[15, 14, 13, 12], [8, 9, 10, 11], [7, 6, 5, 4], [0, 1, 2, 3]];
    let ratio = 1.3_f32;
    let values = |row: u16| {
        let tiles = [0, 4, 8, 12].map(|shift| ((1 << (row >> shift & 15)) & !1) as f32);
        steps.map(|steps| tiles.iter().zip(steps).map(|(t, step)| t * ratio.powi(step)).sum())
    };
    (0..=u16::MAX).map(values).collect()
});

pub(crate) fn pack(board: &Board) -> Bitboard {
    packed(board).expect("these players stay far below 65536")
}

fn snake_value(grid: Bitboard) -> f64 {
    let rows = grid.rows().into_iter().enumerate();
    rows.map(|(place, row)| f64::from(ROW_VALUES[usize::from(row)][place])).sum()
}

/// The value of the best slide from `grid`.
pub(crate) fn value(grid: Bitboard) -> f64 {
    grid.moves().map(|(_, slid)| snake_value(slid)).fold(LOST, f64::max)
}

/// The mean [`value`] over the spawns that can follow a slide to `slid`.
pub(crate) fn expected(slid: Bitboard) -> f64 {
    let spawned =
        |cell| Rules::default().tile_chances().map(move |(t, p)| p * value(slid.with(cell, t)));
    SearchBoard::empty_cells(slid).flat_map(spawned).sum::<f64>() / slid.empties() as f64
}

/// The best [`expected`] value of a slide from `grid`.
pub(crate) fn searched(grid: Bitboard) -> f64 {
    grid.moves().map(|(_, slid)| expected(slid)).fold(2.0 * LOST, f64::max)
}

/// The moves of `board`, best first by the `worth` of the board that each slides to.
pub(crate) fn ranked(
    board: &Board,
    mut worth: impl FnMut(Direction, Bitboard) -> f64,
) -> Vec<Direction> {
    let mut moves: Vec<_> = pack(board).moves().map(|(d, slid)| (d, worth(d, slid))).collect();
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    moves.into_iter().map(|(direction, _)| direction).collect()
}
