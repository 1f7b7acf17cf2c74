//! The positions that an engine is given, in a fixed and seeded order.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::{Board, Direction, Rules, Size, Tile};

use super::protocol::Trial;

/// The tiles of the largest merge that is tried make 2^34, past any 32-bit number.
const LARGEST_MERGED: u8 = 33;
/// Where counters of common widths run out, and single-precision floats stop counting.
const SCORE_BITS: [u32; 5] = [15, 16, 24, 31, 32];
/// A line's patterns take as many different tiles as keep them under this number, and at least two.
const MOST_PATTERNS: usize = 1100;
/// For each direction, how many patterns are also tried alone on the board. It is all on 4x4.
const MOST_ALONE: usize = 2500;
const RANDOM_BOARDS: usize = 2000;
const DEAD_BOARDS: usize = 40;

/// What each part holds, for the report, and how to make it.
pub(super) type TrialSet = (&'static str, fn(&mut Trials) -> Vec<Trial>);

pub(super) const TRIAL_SETS: [TrialSet; 7] = [
    ("patterns of a line", Trials::lines),
    ("large tiles", Trials::large_tiles),
    ("large scores", Trials::large_scores),
    ("moves that change nothing", Trials::no_op_moves),
    ("full boards with one merge", Trials::last_merges),
    ("moves that end the game", Trials::dead_boards),
    ("random boards", Trials::random_boards),
];

/// Makes trials. Each call of a part gives other random ones.
pub(super) struct Trials {
    rules: Rules,
    size: Size,
    /// The exponents of the largest tile that a game can make, and of the largest that is tried.
    natural_limit: u8,
    limit: u8,
    most_points: u64,
    random: ChaCha8Rng,
}

/// A trial with the score that its board would have, in case the engine checks its input.
fn trial(board: Board, direction: Direction) -> Trial {
    Trial { board, direction, score: board.score_ceiling(), continues: false }
}

fn set(board: &mut Board, cell: usize, exponent: u8) {
    board.set(board.size().cell(cell), Tile::from_exponent(exponent).ok());
}

impl Trials {
    pub(super) fn new(rules: Rules, max_tile: Option<Tile>) -> Self {
        let size = rules.size();
        // The fullest board has each tile from the largest down to the largest that spawns.
        let natural_limit = size.area() as u8 + u8::from(rules.can_spawn(Tile::FOUR));
        let limit = max_tile.map_or(natural_limit.min(Tile::MAX.exponent()), Tile::exponent);
        let fullest = (0..size.area() as u8).map(|cell| {
            if limit > natural_limit { limit } else { limit.min(natural_limit - cell) }
        });
        let most_points = fullest.map(|exponent| u64::from(exponent - 1) << exponent).sum();
        Self {
            rules,
            size,
            natural_limit,
            limit,
            most_points,
            random: ChaCha8Rng::seed_from_u64(2048),
        }
    }

    /// The stated limit on tiles, if a game can make larger ones.
    pub(super) fn lowered_limit(&self) -> Option<u64> {
        (self.limit < self.natural_limit.min(Tile::MAX.exponent())).then_some(1 << self.limit)
    }

    /// Whether play can reach such a trial: its game is not over, and its tiles and its score stay
    /// within the limit.
    pub(super) fn allows(&self, trial: &Trial) -> bool {
        let slide = trial.board.slide(trial.direction);
        !(self.rules.is_classic() && trial.board.is_stuck())
            && slide.board.max_tile().is_none_or(|tile| tile.exponent() <= self.limit)
            && trial.score + slide.points <= self.most_points
    }

    pub(super) fn below(&mut self, end: usize) -> usize {
        ((u64::from(self.random.next_u32()) * end as u64) >> 32) as usize
    }

    fn lines_of(&self, direction: Direction) -> Vec<Vec<usize>> {
        self.size.lines(direction).map(Vec::from_iter).collect()
    }

    fn with_line(&self, line: &[usize], exponents: &[u8]) -> Board {
        let mut board = Board::empty(self.size);
        for (&cell, &exponent) in line.iter().zip(exponents) {
            set(&mut board, cell, exponent);
        }
        board
    }

    /// Every pattern in every line: among other patterns, and then alone, in tiles that no spawn can
    /// be taken for.
    fn lines(&mut self) -> Vec<Trial> {
        let mut trials = Vec::new();
        for direction in Direction::ALL {
            let lines = self.lines_of(direction);
            let length = lines[0].len() as u32;
            let kinds = [5_usize, 4].into_iter().find(|kinds| kinds.pow(length) < MOST_PATTERNS);
            let kinds = kinds.unwrap_or(3);
            let patterns = kinds.pow(length);
            let fill = |board: &mut Board, line: &[usize], mut pattern: usize, least: u8| {
                for &cell in line {
                    let kind = (pattern % kinds) as u8;
                    set(board, cell, if kind == 0 { 0 } else { least + kind - 1 });
                    pattern /= kinds;
                }
            };
            let offsets = Vec::from_iter(lines.iter().map(|_| self.below(patterns)));
            for pattern in 0..patterns {
                let mut board = Board::empty(self.size);
                for (line, offset) in lines.iter().zip(&offsets) {
                    fill(&mut board, line, (pattern + offset) % patterns, 1);
                }
                trials.push(trial(board, direction));
            }
            let all = patterns * lines.len();
            for number in 0..all.min(MOST_ALONE) {
                let number = if all > MOST_ALONE { self.below(all) } else { number };
                let mut board = Board::empty(self.size);
                fill(&mut board, &lines[number / patterns], number % patterns, 3);
                trials.push(trial(board, direction));
            }
        }
        trials.retain(|trial| trial.board.max_tile().is_some());
        trials
    }

    fn large_tiles(&mut self) -> Vec<Trial> {
        let mut trials = Vec::new();
        for direction in Direction::ALL {
            let lines = self.lines_of(direction);
            for e in 2..=LARGEST_MERGED {
                let patterns: [&[u8]; 9] = [
                    &[0, e],
                    &[e, e],
                    &[e, 0, e],
                    &[e, e, e],
                    &[e, e, e, e],
                    &[e, e - 1],
                    &[e - 1, e - 1, e],
                    // Equal in four bits.
                    &[e, e % 16],
                    &[e, 0, e - 1],
                ];
                for pattern in patterns {
                    let line = &lines[self.below(lines.len())];
                    let board = self.with_line(line, pattern);
                    trials.push(Trial { score: 0, ..trial(board, direction) });
                }
            }
        }
        trials
    }

    fn large_scores(&mut self) -> Vec<Trial> {
        let mut trials = Vec::new();
        for direction in Direction::ALL {
            let line = &self.lines_of(direction)[0];
            for limit in SCORE_BITS.map(|bits| 1_u64 << bits) {
                for score in [limit - 8, limit - 4, limit + 4, 3 * limit] {
                    for pattern in [[1, 1], [0, 1], [1, 0]] {
                        trials.push(Trial {
                            score,
                            ..trial(self.with_line(line, &pattern), direction)
                        });
                    }
                }
            }
        }
        trials
    }

    /// Tiles at the wall with no two equal, from one tile to all but one.
    fn no_op_moves(&mut self) -> Vec<Trial> {
        let mut trials = Vec::new();
        for direction in Direction::ALL {
            let lines = self.lines_of(direction);
            for round in 0..DEAD_BOARDS {
                let mut board = self.dead_board(1);
                for line in lines.iter().skip(round % 2) {
                    for &cell in &line[self.below(line.len() + 1)..] {
                        set(&mut board, cell, 0);
                    }
                }
                if board.max_tile().is_some() {
                    trials.push(trial(board, direction));
                }
            }
        }
        trials
    }

    /// A full board with no equal neighbours, of so few values that equal tiles lie all around.
    fn dead_board(&mut self, least: u8) -> Board {
        let mut board = Board::empty(self.size);
        let cols = self.size.cols();
        let kinds = 3 + self.below(3);
        for cell in 0..self.size.area() {
            let left = (cell % cols > 0).then(|| board.exponents()[cell - 1]);
            let above = cell.checked_sub(cols).map(|above| board.exponents()[above]);
            let fitting =
                (least..least + kinds as u8).filter(|&e| ![left, above].contains(&Some(e)));
            let fitting = Vec::from_iter(fitting);
            set(&mut board, cell, fitting[self.below(fitting.len())]);
        }
        board
    }

    /// Each move on `full`, and on each board that a slide and a spawn at the end of a line make
    /// into it. An engine may judge the end only after a spawn.
    fn around(&self, full: Board, trials: &mut Vec<Trial>) {
        for direction in Direction::ALL {
            trials.push(trial(full, direction));
            for line in self.lines_of(direction) {
                let mut board = full;
                set(&mut board, line[0], 0);
                for pair in line.windows(2) {
                    set(&mut board, pair[1], full.exponents()[pair[0]]);
                }
                trials.push(trial(board, direction));
            }
        }
    }

    fn last_merges(&mut self) -> Vec<Trial> {
        let mut trials = Vec::new();
        for line in [Direction::Left, Direction::Up].map(|along| self.lines_of(along)).concat() {
            for pair in line.windows(2) {
                // A pair of 2s and one of 1024s, among tiles that are neither.
                for exponent in [1, 10] {
                    let mut board = self.dead_board(3);
                    set(&mut board, pair[0], exponent);
                    set(&mut board, pair[1], exponent);
                    self.around(board, &mut trials);
                }
            }
        }
        trials
    }

    fn dead_boards(&mut self) -> Vec<Trial> {
        let mut trials = Vec::new();
        for round in 0..DEAD_BOARDS {
            // With 2s and 4s around, the spawn decides whether the game is over.
            let mut board = self.dead_board([1, 1, 3, 9][round % 4]);
            self.around(board, &mut trials);
            // A win with the last move.
            let direction = Direction::ALL[round % 4];
            board = self.dead_board(3);
            for &cell in &self.lines_of(direction)[0][..2] {
                set(&mut board, cell, 10);
            }
            trials.push(trial(board, direction));
        }
        trials
    }

    fn random_boards(&mut self) -> Vec<Trial> {
        let random_trial = |number: usize| {
            let least = 1 + self.below(9);
            let kinds = 2 + self.below(4);
            let gaps = self.below(4);
            let mut board = Board::empty(self.size);
            for cell in 0..self.size.area() {
                if cell == number % self.size.area() || self.below(4) >= gaps {
                    set(&mut board, cell, (least + self.below(kinds)) as u8);
                }
            }
            let direction = Direction::ALL[self.below(4)];
            Trial {
                score: board.score_ceiling().min(4 * self.below(2000) as u64),
                ..trial(board, direction)
            }
        };
        (0..RANDOM_BOARDS).map(random_trial).collect()
    }
}
