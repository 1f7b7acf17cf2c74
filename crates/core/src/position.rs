use crate::dealer::leftmost_empty;
use crate::{Board, Cell, Direction, Directions, RuleSet, Rules, Spawn, Tile};

/// Why a move does not count. The position is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The move changes nothing, and the rules skip such moves.
    #[error("the move changes nothing")]
    NoChange,
    /// The game is over.
    #[error("the game is over")]
    GameOver,
}

/// Why a tile cannot be spawned. The position is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpawnError {
    /// The cell is not on the board.
    #[error("that cell is off the board")]
    OffBoard,
    /// The cell holds this tile.
    #[error("that cell holds a {0}")]
    Occupied(Tile),
    /// The rules never spawn that tile.
    #[error("these rules never spawn that tile")]
    OddValue,
    /// The tutorial rules would have used this cell of the row.
    #[error("these rules spawn in the row's leftmost empty cell, {0}")]
    NotLeftmost(Cell),
}

/// A board and score under some rules, whoever deals the spawns. A move is a
/// [`slide`](Self::slide) and then, unless the slide ended the game, a [`place`](Self::place).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    rules: Rules,
    board: Board,
    score: u64,
    /// A tutorial game ends with a move, which the board alone does not show.
    ended_by_slide: bool,
}

impl Position {
    /// An empty board, ready for the opening tiles.
    pub const fn new(rules: Rules) -> Self {
        Self::resume(rules, Board::empty(rules.size()), 0)
    }

    /// A position part of the way through a game.
    pub const fn resume(rules: Rules, board: Board, score: u64) -> Self {
        Self { rules, board, score, ended_by_slide: false }
    }

    /// Slides the tiles and returns the points that it scores.
    #[inline]
    pub fn slide(&mut self, direction: Direction) -> Result<u64, MoveError> {
        let slide = self.board.slide(direction);
        match self.rules.set() {
            RuleSet::Classic if slide.changed => {}
            _ if self.is_over() => return Err(MoveError::GameOver),
            RuleSet::Classic => return Err(MoveError::NoChange),
            RuleSet::Tutorial => self.ended_by_slide = slide.board.is_full(),
        }
        self.board = slide.board;
        self.score = self.score.saturating_add(slide.points);
        Ok(slide.points)
    }

    /// Puts a new tile on the board, if the rules could have spawned it there.
    #[inline]
    pub fn place(&mut self, spawn: Spawn) -> Result<(), SpawnError> {
        self.board.size().index(spawn.cell).ok_or(SpawnError::OffBoard)?;
        if let Some(tile) = self.board.get(spawn.cell) {
            return Err(SpawnError::Occupied(tile));
        }
        if !self.rules.can_spawn(spawn.tile) {
            return Err(SpawnError::OddValue);
        }
        if self.rules.spawns_leftmost() && self.board.max_tile().is_some() {
            let leftmost = leftmost_empty(&self.board, spawn.cell);
            if leftmost != spawn.cell {
                return Err(SpawnError::NotLeftmost(leftmost));
            }
        }
        self.board.set(spawn.cell, Some(spawn.tile));
        Ok(())
    }

    /// Adds points that were scored before a log began.
    pub fn add_points(&mut self, points: u64) {
        self.score = self.score.saturating_add(points);
    }

    /// The rules in force.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// The board.
    pub const fn board(&self) -> &Board {
        &self.board
    }

    /// The sum of all tiles made by merges.
    pub const fn score(&self) -> u64 {
        self.score
    }

    /// Whether a 2048 tile has been made. A won game goes on, and may be over too.
    #[inline]
    pub fn is_won(&self) -> bool {
        self.board.max_tile() >= Some(Tile::WINNING)
    }

    /// Whether no further move counts.
    #[inline]
    pub fn is_over(&self) -> bool {
        match self.rules.set() {
            RuleSet::Classic => self.board.is_stuck(),
            RuleSet::Tutorial => self.ended_by_slide,
        }
    }

    /// The moves that count.
    pub fn legal_moves(&self) -> Directions {
        let counts = |&direction: &Direction| { *self }.slide(direction).is_ok();
        Direction::ALL.into_iter().filter(counts).collect()
    }
}
