//! The step kernel: the fast implementation of the classic rules.
//!
//! It takes columns of boards and moves, and says which steps are legal. It explains nothing. Boards
//! of up to 4x4 are checked in a vector register, and larger ones with [`Board::slide`].

mod column;
mod slider;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

pub use self::column::BoardColumn;
pub use self::slider::{Slid, Slider, SmallBoard};
use crate::{Board, Direction, Rules, Spawn, Tile};

/// A step that follows the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LegalStep {
    /// The move.
    pub direction: Direction,
    /// The new tile. A move that changes nothing has none.
    pub spawn: Option<Spawn>,
    /// The points of the move's merges.
    pub points: u32,
    /// The empty cells after the slide, with four bits for each row. It is 0 for boards over 4x4.
    pub empty: u16,
}

/// Checks the step from each board to the next. The answer is none where the step breaks the rules.
///
/// `moves` has the move of each step. Where it has none, any move will do.
pub fn check_steps(
    rules: Rules,
    boards: &BoardColumn,
    moves: &[Option<Direction>],
) -> Vec<Option<LegalStep>> {
    let Some(slider) = Slider::of(boards.size()) else {
        let steps = boards.large().windows(2).zip(moves);
        return steps.map(|(two, &played)| check_step(rules, &two[0], played, &two[1])).collect();
    };
    let mut steps = vec![None; moves.len().min(boards.len().saturating_sub(1))];
    dispatch!(Level::new(), simd => {
        for ((step, two), &played) in steps.iter_mut().zip(boards.small().windows(2)).zip(moves) {
            *step = check_small(simd, slider, rules, two[0], played, two[1]);
        }
    });
    steps
}

/// Checks one step, as [`check_steps`] does.
pub fn check_step(
    rules: Rules,
    before: &Board,
    played: Option<Direction>,
    after: &Board,
) -> Option<LegalStep> {
    match Slider::of(before.size()) {
        _ if before.size() != after.size() => None,
        Some(slider) => {
            let before = slider.cells(before);
            let after = slider.cells(after);
            dispatch!(Level::new(), simd => check_small(simd, slider, rules, before, played, after))
        }
        None => Direction::ALL
            .into_iter()
            .filter(|&direction| played.is_none_or(|played| played == direction))
            .find_map(|direction| check_large(rules, before, direction, after)),
    }
}

#[inline(always)]
fn check_small<S: Simd>(
    simd: S,
    slider: &Slider,
    rules: Rules,
    before: SmallBoard,
    played: Option<Direction>,
    after: SmallBoard,
) -> Option<LegalStep> {
    let before = u8x16::simd_from(simd, before);
    let after = u8x16::simd_from(simd, after);
    if let Some(direction) = played {
        return slider.slide(before, direction).step_to(after, rules);
    }
    for direction in Direction::ALL {
        if let Some(step) = slider.slide(before, direction).step_to(after, rules) {
            return Some(step);
        }
    }
    None
}

fn check_large(
    rules: Rules,
    before: &Board,
    direction: Direction,
    after: &Board,
) -> Option<LegalStep> {
    let slide = before.slide(direction);
    let spawn = match slide.changed {
        true => Some(slide.board.spawn_in(after).filter(|spawn| rules.can_spawn(spawn.tile))?),
        false => (before == after).then_some(None)?,
    };
    Some(LegalStep { direction, spawn, points: slide.points.try_into().ok()?, empty: 0 })
}

impl<S: Simd> Slid<S> {
    /// The step, if the slide and one new tile give `after`, or if the move changes nothing and
    /// `after` is the same board.
    #[inline(always)]
    pub fn step_to(&self, after: u8x16<S>, rules: Rules) -> Option<LegalStep> {
        let direction = self.direction;
        let empty = self.empty_cells();
        let new = !(after.simd_eq(self.board).to_bitmask() as u16);
        if !self.has_moved() {
            return (new == 0).then_some(LegalStep { direction, spawn: None, points: 0, empty });
        }
        let twos = after.simd_eq(Tile::TWO.exponent()).to_bitmask() as u16;
        let fours = after.simd_eq(Tile::FOUR.exponent()).to_bitmask() as u16;
        let dealt = |tile, cells| if rules.can_spawn(tile) { cells } else { 0 };
        let may_be_new = empty & (dealt(Tile::TWO, twos) | dealt(Tile::FOUR, fours));
        if new & new.wrapping_sub(1) != 0 || new & may_be_new == 0 {
            return None;
        }
        let tile = Tile(1 + u8::from(new & fours != 0));
        let spawn = Some(Spawn { cell: Slider::cell(new.trailing_zeros()), tile });
        Some(LegalStep { direction, spawn, points: self.points()?, empty })
    }
}
