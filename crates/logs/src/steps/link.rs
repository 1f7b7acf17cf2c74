//! How well one logged board follows from the one before.

use tileproof_core::kernel::check_step;
use tileproof_core::{Board, Direction, Rules, Tile};

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    /// The boards have nothing to do with each other.
    Broken,
    /// A known kind of bug could get from one to the other in a step.
    Near,
    /// They are the same.
    Same,
    /// A move and a spawn lead from one to the other.
    Legal,
}

impl Link {
    pub(super) fn between(from: &Board, to: &Board) -> Self {
        match () {
            _ if from == to => Self::Same,
            _ if check_step(Rules::default(), from, None, to).is_some() => Self::Legal,
            _ if Direction::ALL.into_iter().any(|direction| is_near(direction, from, to)) => {
                Self::Near
            }
            _ => Self::Broken,
        }
    }
}

/// How many links are of each kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    pub legal: usize,
    pub same: usize,
    pub near: usize,
    pub broken: usize,
    /// Of the near ones, those that are only a slide, and those that are only a new tile.
    pub bare_slides: usize,
    pub spawns: usize,
}

/// What a legal step adds to a layout's score. A near one adds 1.
const LEGAL_SCORE: usize = 4;

impl Links {
    pub(super) fn of<'a>(steps: impl Iterator<Item = (&'a Board, &'a Board)>) -> Self {
        let mut links = Self::default();
        for (from, to) in steps {
            match Link::between(from, to) {
                Link::Legal => links.legal += 1,
                Link::Same => links.same += 1,
                _ if from.size() == to.size() && from.spawn_in(to).is_some() => {
                    links.near += 1;
                    links.spawns += 1;
                }
                Link::Near => {
                    links.near += 1;
                    links.bare_slides += usize::from(is_bare_slide(from, to));
                }
                Link::Broken => links.broken += 1,
            }
        }
        links
    }

    pub(super) fn count(&self) -> usize {
        self.legal + self.same + self.near + self.broken
    }

    /// Whether most moves are shown twice: after the slide, and after the spawn.
    pub(super) fn shows_slides(&self) -> bool {
        self.bare_slides > self.legal
            && self.bare_slides.min(self.spawns + self.legal) * 5 > (self.count() - self.same) * 2
            && self.spawns > 0
    }

    /// How much it says for a layout that its boards follow so.
    pub(super) fn score(&self) -> usize {
        LEGAL_SCORE * self.legal + self.near * if self.shows_slides() { LEGAL_SCORE } else { 1 }
    }

    /// Whether the links score as if at least half of them were legal.
    pub(super) fn fits_well(&self) -> bool {
        self.score() > 0 && 2 * self.score() >= LEGAL_SCORE * (self.count() - self.same)
    }
}

/// Whether a faulty engine could have made this move. A bug in spawning changes a cell or two, and
/// one in merging keeps each line's sum.
pub(super) fn is_near(direction: Direction, from: &Board, to: &Board) -> bool {
    if from.size() != to.size() || tile_count(from).max(tile_count(to)) < 2 {
        return false;
    }
    let slid = from.slide(direction).board;
    let differing = slid.exponents().iter().zip(to.exponents()).filter(|(a, b)| a != b).count();
    let value = |board: &Board, index: usize| (1i64 << board.exponents()[index]) & !1;
    let lines = slid.size().lines(direction);
    let mut gains = lines
        .map(|line| line.map(|index| value(to, index) - value(&slid, index)).sum::<i64>())
        .filter(|&gain| gain != 0);
    // On a nearly empty board, any other is only a cell or two away.
    let is_close = differing <= 2 && (tile_count(&slid) > 2 || to.tile_sum() >= slid.tile_sum());
    is_close || matches!((gains.next(), gains.next()), (None | Some(2 | 4), None))
}

pub(super) fn tile_count(board: &Board) -> usize {
    board.exponents().iter().filter(|&&exponent| exponent != 0).count()
}

/// The most tiles that a game has after its first move.
pub(super) const MOST_EARLY_TILES: usize = 3;

/// Whether a board is at most one move into a game.
pub(super) fn looks_like_opening(board: &Board) -> bool {
    tile_count(board) <= MOST_EARLY_TILES
        && board.tile_sum() <= MOST_EARLY_TILES as u64 * Tile::FOUR.value()
}

/// Whether `to` is `from` after a slide, with no new tile yet.
pub(super) fn is_bare_slide(from: &Board, to: &Board) -> bool {
    from != to && Direction::ALL.into_iter().any(|direction| from.slide(direction).board == *to)
}
