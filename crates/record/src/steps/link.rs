//! How well one logged board follows from the one before.

use tileproof_core::{Board, Direction, Tile};

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    /// The boards have nothing to do with each other.
    None,
    /// A faulty engine could get from one to the other in a step.
    Near,
    /// They are the same.
    Same,
    /// A move and a spawn lead from one to the other.
    Legal,
}

impl Link {
    pub(super) fn between(from: &Board, to: &Board) -> Self {
        if from == to {
            return Self::Same;
        }
        let mut best = Self::None;
        for direction in Direction::ALL {
            best = best.max(Self::by(direction, from, to));
            if best == Self::Legal {
                break;
            }
        }
        best
    }

    pub(super) fn by(direction: Direction, from: &Board, to: &Board) -> Self {
        let slide = from.slide(direction);
        match slide.board.spawn_in(to) {
            _ if from.size() != to.size() => Self::None,
            _ if from == to && !slide.changed => Self::Same,
            Some(spawn) if slide.changed && spawn.tile <= Tile::FOUR => Self::Legal,
            _ if is_near(direction, &slide.board, to) => Self::Near,
            _ => Self::None,
        }
    }
}

/// A bug in spawning changes a cell or two, and one in merging keeps each line's sum.
fn is_near(direction: Direction, slid: &Board, to: &Board) -> bool {
    let differing = slid.exponents().iter().zip(to.exponents()).filter(|(a, b)| a != b).count();
    let tiles = slid.exponents().iter().filter(|&&exponent| exponent != 0).count();
    let value = |board: &Board, index: usize| (1i64 << board.exponents()[index]) & !1;
    let lines = slid.size().lines(direction);
    let mut gains = lines
        .map(|line| line.map(|index| value(to, index) - value(slid, index)).sum::<i64>())
        .filter(|&gain| gain != 0);
    // On a nearly empty board, any other is only a cell or two away.
    let is_close = differing <= 2 && (tiles > 2 || to.tile_sum() >= slid.tile_sum());
    is_close || matches!((gains.next(), gains.next()), (None | Some(2 | 4), None))
}

/// Whether a board is at most one move into a game.
pub(super) fn is_young(board: &Board) -> bool {
    board.tile_sum() <= 12 && board.tiles().count() <= 3
}

/// Whether `to` is `from` after a slide, with no new tile yet.
pub(super) fn is_bare_slide(from: &Board, to: &Board) -> bool {
    from != to && Direction::ALL.into_iter().any(|direction| from.slide(direction).board == *to)
}

/// Whether a new tile and then a slide lead from one board to the other.
pub(super) fn is_spawn_then_slide(from: &Board, to: &Board) -> bool {
    let tile =
        to.tile_sum().checked_sub(from.tile_sum()).and_then(|value| Tile::from_value(value).ok());
    tile.is_some()
        && from.empty_cells().any(|cell| {
            let mut spawned = *from;
            spawned.set(cell, tile);
            is_bare_slide(&spawned, to)
        })
}
