//! Diagrams of a move, or a range of moves, of a game.

use tileproof_core::{Board, Direction, Position, RuleSet, Rules, Spawn};

use crate::diagram::Diagram;
use crate::panel::Panel;
use crate::situation::Situation;
use crate::span::{Span, SpanError};

/// No move is further than this from one that is kept whole.
const KEY_INTERVAL: usize = 32;

/// One move of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The board that the move is made on.
    pub before: Board,
    /// The move.
    pub direction: Direction,
    /// The board after the move and its spawn.
    pub after: Board,
    /// The score after the move.
    pub score: u64,
}

impl Frame {
    fn followed_by(&self, direction: Direction, spawn: Option<Spawn>) -> Self {
        let slide = self.after.slide(direction);
        let mut after = slide.board;
        if let Some(Spawn { cell, tile }) = spawn {
            after.set(cell, Some(tile));
        }
        let score = self.score.saturating_add(slide.points);
        Self { before: self.after, direction, after, score }
    }
}

/// A game in a few bytes a move, of which any part can be drawn without playing it from the start.
#[derive(Clone, Debug)]
pub struct Film {
    opening: Position,
    /// None for a board that is only claimed, with no play.
    end: Option<Position>,
    /// What is wrong with the game, and the last move whose board is true if a later one is not.
    pub fault: Option<(String, Option<usize>)>,
    moves: Vec<(Direction, Option<Spawn>)>,
    /// Whole frames by their index: at intervals, and wherever one does not follow from the last.
    keys: Vec<(usize, Frame)>,
}

impl Film {
    /// A board that is only claimed, with no play.
    pub fn still(board: Board) -> Self {
        let position = Position::resume(Rules::new(RuleSet::Classic, board.size()), board, 0);
        Self { end: None, ..Self::new(position, [], position) }
    }

    /// The game that `frames` take from `opening` to `end`.
    pub fn new(opening: Position, frames: impl IntoIterator<Item = Frame>, end: Position) -> Self {
        let mut moves = Vec::new();
        let mut keys = Vec::new();
        let mut last = None::<Frame>;
        for (index, frame) in frames.into_iter().enumerate() {
            let spawn = frame.before.slide(frame.direction).board.spawn_in(&frame.after);
            let follows =
                last.is_some_and(|last| last.followed_by(frame.direction, spawn) == frame);
            if !follows || index % KEY_INTERVAL == 0 {
                keys.push((index, frame));
            }
            moves.push((frame.direction, spawn));
            last = Some(frame);
        }
        Self { opening, end: Some(end), fault: None, moves, keys }
    }

    /// The number of moves.
    pub fn moves(&self) -> usize {
        self.moves.len()
    }

    /// The move with this number, counting from 1.
    pub fn frame(&self, number: usize) -> Option<Frame> {
        let earlier_keys = self.keys.partition_point(|&(index, _)| index < number);
        let &(index, key) = self.keys[..earlier_keys].last()?;
        let later = self.moves.get(index + 1..number)?;
        Some(later.iter().fold(key, |frame, &(to, spawn)| frame.followed_by(to, spawn)))
    }

    /// Whether it has a game, and not only a claimed board.
    pub(crate) fn has_play(&self) -> bool {
        self.end.is_some()
    }

    /// The game after the move with this number, where 0 is the opening.
    pub(crate) fn situation(&self, number: usize) -> Situation {
        match (self.end, self.frame(number)) {
            (None, _) => Situation::from(self.opening).without_score(),
            (_, None) => self.opening.into(),
            (Some(end), _) if number == self.moves() => end.into(),
            (Some(end), Some(frame)) => {
                Position::resume(end.rules(), frame.after, frame.score).into()
            }
        }
    }

    /// The moves in `span`, in at most `most` boards. A single move is a bare board. In a range,
    /// each board has its move and score for a title.
    pub fn diagram(&self, span: Span, most: usize) -> Result<Diagram, SpanError> {
        let (first, last) = span.bounds(self.moves(), most)?;
        let panel = |number| match self.frame(number) {
            Some(Frame { before, direction, after, score }) => {
                let title = format!("move {number}: {direction}, score {score}");
                Panel::moved(before, direction, after).title(title)
            }
            None => Panel::new(*self.opening.board()).title("move 0"),
        };
        if span.is_range() {
            Ok(Diagram::new((first..=last).map(panel)))
        } else {
            Ok(Diagram::board(panel(last).grid))
        }
    }
}
