use serde::{Serialize, Serializer};
use tileproof_core::{Board, Direction};
use tileproof_verify::{History, Step};

use super::error::{ReviewError, require_classic};
use super::options::{Measure, Options, rounded, serialize_board};
use crate::exact::Solution;

/// The moves of a game, each against the best one. It serializes as `tileproof review --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameReview {
    /// What the moves are judged by.
    pub measure: Measure,
    /// The score.
    pub score: u64,
    /// Where the score came from; none unless the moves are judged by value.
    #[serde(flatten)]
    pub split: Option<Split>,
    /// The moves left after undos.
    pub moves: usize,
    /// The moves that no other move beats.
    pub best_moves: usize,
    /// The moves at which some choice was worse than another.
    pub choices: usize,
    /// The moves that another beats, the costliest first.
    pub mistakes: Vec<Mistake>,
    /// The opening and then each move, with the sums of luck and of costs up to there. Luck stays 0
    /// unless the moves are judged by value.
    #[serde(skip)]
    pub sums: Vec<[f64; 2]>,
}

/// `score = expected + luck - lost - left`, exactly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Split {
    /// The best expected score: of a new game, or from the first board of a partial log.
    pub expected: f64,
    /// What the spawns were worth beyond their mean, the opening tiles included.
    pub luck: f64,
    /// What the moves were worth less than the best ones.
    pub lost: f64,
    /// What the last board is still worth, which is 0 if the game is over.
    pub left: f64,
}

/// A move that another beats.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The move's number, from 1, among those left after undos.
    #[serde(rename = "move")]
    pub number: usize,
    /// The board that it was made on.
    #[serde(serialize_with = "serialize_board")]
    pub board: Board,
    /// The move made.
    #[serde(serialize_with = "serialize_direction")]
    pub played: Direction,
    /// The best move, or the first of several.
    #[serde(serialize_with = "serialize_direction")]
    pub better: Direction,
    /// The points lost, or the risk added.
    pub cost: f64,
    /// The figure of each move.
    pub options: Options,
}

fn serialize_direction<S: Serializer>(direction: &Direction, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(direction.name())
}

impl GameReview {
    /// The boards whose moves a review looks up, for [`Puzzle::read`](crate::Puzzle::read).
    pub fn boards(history: &History) -> Vec<Board> {
        history.steps().map(|step| step.before).chain([*history.end().board()]).collect()
    }

    /// Judges the moves by value if there is a `solution` of the game's rules, and otherwise by risk.
    /// So it does too if the game leaves the solution's boards, by a paid break or from a start that
    /// no game reaches.
    pub fn of(history: &History, solution: Option<&Solution>) -> Result<Self, ReviewError> {
        require_classic(history.rules())?;
        if let Some(step) = history.steps().find(|step| step.is_faulty) {
            return Err(ReviewError::Fault(step.entry));
        }
        let by_value = solution.and_then(|solution| Self::by_value(history, solution));
        let mut review = by_value.unwrap_or_else(|| Self::by_risk(history));
        review.mistakes.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        Ok(review)
    }

    fn new(history: &History, measure: Measure) -> Self {
        let score = history.end().score();
        let moves = history.steps().len();
        let mistakes = Vec::new();
        let sums = Vec::new();
        Self { measure, score, split: None, moves, best_moves: moves, choices: 0, mistakes, sums }
    }

    fn by_risk(history: &History) -> Self {
        let mut review = Self::new(history, Measure::Risk);
        let mut added = 0.0;
        review.sums.push([0.0; 2]);
        for step in history.steps() {
            added += review.judge(&step, Options::of_risks(history.rules(), &step.before));
            review.sums.push([0.0, added]);
        }
        review
    }

    fn by_value(history: &History, solution: &Solution) -> Option<Self> {
        let value_of = |board: &Board| solution.best(board).map(|worth| worth.score());
        let mut review = Self::new(history, Measure::Value);
        let mut board = *history.opening();
        let mut left = value_of(history.opening())?;
        let first = history.opening_score() as f64 + left;
        let expected = if history.is_partial() { first } else { solution.new_game()?.score() };
        let mut luck = first - expected;
        let mut lost = 0.0;
        review.sums.push([luck, lost]);
        for step in history.steps() {
            let options = Options::of_values(&solution.moves(&board)?);
            let made = options.get(step.direction).filter(|_| step.before == board)?;
            review.judge(&step, options);
            lost += left - made;
            let before_spawn = made - step.points as f64;
            left = if step.spawn.is_some() { value_of(&step.after)? } else { before_spawn };
            luck += left - before_spawn;
            board = step.after;
            review.sums.push([luck, lost]);
        }
        let [expected, luck, lost, left] = [expected, luck, lost, left].map(|sum| rounded(sum, 7));
        review.split = Some(Split { expected, luck, lost, left });
        (board == *history.end().board()).then_some(review)
    }

    /// Notes the move if it is a mistake, and returns its cost.
    fn judge(&mut self, step: &Step, options: Options) -> f64 {
        let number = step.number;
        let board = step.before;
        let played = step.direction;
        let cost = options.cost(played).unwrap_or(0.0);
        self.choices +=
            usize::from(Direction::ALL.into_iter().any(|each| options.cost(each) > Some(0.0)));
        if let Some(better) = options.best().next().filter(|_| cost > 0.0) {
            self.best_moves -= 1;
            self.mistakes.push(Mistake { number, board, played, better, cost, options });
        }
        cost
    }
}
