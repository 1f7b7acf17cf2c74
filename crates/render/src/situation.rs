//! What can be said of a board in a diagram: its four moves, and whether the prose is right.

use std::str::FromStr;

use tileproof_core::{Board, Direction, Position, RuleSet, Rules, Tile};

use crate::diagram::Diagram;
use crate::grid::TileGrid;
use crate::panel::Panel;

const OPTIONS: [Direction; 4] = [Direction::Left, Direction::Right, Direction::Up, Direction::Down];

/// A board or row, and what is known of its game.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    grid: TileGrid,
    /// None unless the grid is a whole board.
    position: Option<Position>,
    score: Option<u64>,
}

/// What the prose says of a board. As text it is `over`, `not-over`, `won`, `not-won` or `score=N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expectation {
    /// Whether no move counts.
    Over(bool),
    /// Whether there is a tile of 2048 or more.
    Won(bool),
    /// The score.
    Score(u64),
}

/// A question that has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SituationError {
    /// The text is not an expectation.
    #[error("expected over, not-over, won, not-won or score=N")]
    Spelling,
    /// The answer depends on a cell that stands for any tile.
    #[error("found a `?`, and what happens depends on which tile that is")]
    Indefinite,
    /// A line of the move has both known tiles and a cell that stands for any tile.
    #[error("found a `?` in a line with numbers, so the move {0} depends on which tile that is")]
    Unpredictable(Direction),
    /// A row or column has no room for a move.
    #[error(
        "`{0}` has no room to slide {1}; \
         a row is written like \"2 2 . .\", and a column like \"2 / 2 / . / .\""
    )]
    NoRoom(TileGrid, Direction),
    /// A single row or column is never over.
    #[error("found a single row or column, and only a whole board can be over")]
    NotWhole,
    /// A board alone has no score.
    #[error("found a board with no moves, which has no score")]
    NoScore,
}

impl Situation {
    /// `start` after these slides, under the classic rules. Their points are its score.
    pub fn after(start: TileGrid, moves: &[Direction]) -> Result<Self, SituationError> {
        let mut grid = start;
        let mut score = None;
        for &direction in moves {
            if !grid.has_room(direction) {
                return Err(SituationError::NoRoom(start, direction));
            }
            if !grid.is_predictable(direction) {
                return Err(SituationError::Unpredictable(direction));
            }
            score = Some(score.unwrap_or(0) + grid.points(direction));
            grid = grid.slide(direction);
        }
        let resume =
            |board: Board| Position::resume(Rules::new(RuleSet::Classic, board.size()), board, 0);
        Ok(Self { grid, position: grid.board().map(resume), score })
    }

    /// The position, if the board is whole and all its tiles are known.
    pub fn position(&self) -> Option<&Position> {
        self.position.as_ref()
    }

    /// The board, and beside it what each move makes of it, with its points.
    pub fn options(&self) -> Result<Diagram, SituationError> {
        let moves = OPTIONS.into_iter().filter(|&direction| self.grid.has_room(direction));
        self.side_by_side(moves, |direction| format!("+{}", self.grid.points(direction)))
    }

    /// The board, and beside it what each of `moves` makes of it, before the spawn. Each move that
    /// counts has its `label` in its title.
    pub fn side_by_side(
        &self,
        moves: impl IntoIterator<Item = Direction>,
        label: impl Fn(Direction) -> String,
    ) -> Result<Diagram, SituationError> {
        let grid = self.definite()?;
        let mut panels = vec![Panel::new(grid).title("start")];
        for direction in moves {
            let slid = grid.slide(direction);
            let counts = match self.position {
                Some(position) => position.legal_moves().contains(direction),
                None => slid != grid,
            };
            panels.push(if counts {
                Panel::moved(grid, direction, slid)
                    .title(format!("{direction}: {}", label(direction)))
            } else {
                let mut panel = Panel::new(grid).title(format!("{direction}: no-op"));
                panel.direction = Some(direction);
                panel.is_no_op = true;
                panel
            });
        }
        let columns = panels.len();
        Ok(Diagram::new(panels).columns(columns))
    }

    /// How the board differs from what is `expected`, in words; none if it is so.
    pub fn contradiction(&self, expected: Expectation) -> Result<Option<String>, SituationError> {
        let grid = self.definite()?;
        let (found, truth) = match expected {
            Expectation::Over(_) => {
                let legal = self.position.ok_or(SituationError::NotWhole)?.legal_moves();
                let names: Vec<_> = legal.iter().map(Direction::name).collect();
                let truth = if names.is_empty() {
                    "is over".into()
                } else {
                    format!("is not over: it can move {}", names.join(", "))
                };
                (Expectation::Over(legal.is_empty()), truth)
            }
            Expectation::Won(_) => {
                let is_won = grid.cells().any(|cell| grid.get(cell) >= Some(Tile::WINNING));
                let truth = if is_won { "is won" } else { "is not won: it has no 2048" };
                (Expectation::Won(is_won), truth.into())
            }
            Expectation::Score(stated) => {
                let score = self.score.ok_or(SituationError::NoScore)?;
                (Expectation::Score(score), format!("has a score of {score}, not {stated}"))
            }
        };
        Ok((found != expected).then(|| format!("`{grid}` {truth}")))
    }

    pub(crate) fn without_score(self) -> Self {
        Self { score: None, ..self }
    }

    fn definite(&self) -> Result<TileGrid, SituationError> {
        if self.grid.is_definite() { Ok(self.grid) } else { Err(SituationError::Indefinite) }
    }
}

impl From<Position> for Situation {
    fn from(position: Position) -> Self {
        let score = Some(position.score());
        Self { grid: position.board().into(), position: Some(position), score }
    }
}

impl FromStr for Expectation {
    type Err = SituationError;

    fn from_str(text: &str) -> Result<Self, SituationError> {
        match text.to_ascii_lowercase().replace([' ', '-', '_'], "").as_str() {
            "over" => Ok(Self::Over(true)),
            "notover" => Ok(Self::Over(false)),
            "won" => Ok(Self::Won(true)),
            "notwon" => Ok(Self::Won(false)),
            _ => {
                let (name, number) = text.split_once(['=', ':', ' ']).unwrap_or_default();
                let score =
                    number.trim().parse().ok().filter(|_| name.eq_ignore_ascii_case("score"));
                score.map(Self::Score).ok_or(SituationError::Spelling)
            }
        }
    }
}
