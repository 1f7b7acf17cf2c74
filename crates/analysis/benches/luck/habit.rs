//! Ways to cheat, and the games that they leave in the log.

use std::collections::HashSet;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_analysis::Solution;
use tileproof_core::{Board, Cell, Direction, Rules, Seed, Spawn, Tile};

use crate::snake::{self, pack};

/// A move as the audit takes it: the board after the slide, and the spawn.
pub(crate) type Step = (Board, Spawn);

/// How a player judges moves.
#[derive(Clone, Copy)]
pub(crate) enum Player<'a> {
    /// On 4x4, by a search one spawn deep.
    Snake,
    /// On a solved board, by each move's value with a relative error. The error is this times a
    /// Gumbel variable, so that the player picks by a softmax.
    Blurred(&'a Solution, f64),
}

impl Player<'_> {
    pub(crate) fn rules(self) -> Rules {
        match self {
            Self::Snake => Rules::default(),
            Self::Blurred(solution, _) => solution.puzzle().rules(),
        }
    }
}

/// The moves of `board`, best first as they look through the error.
fn blurred(
    solution: &Solution,
    error: f64,
    board: &Board,
    whims: &mut ChaCha8Rng,
) -> Vec<Direction> {
    let mut uniform = || (f64::from(whims.next_u32()) + 0.5) / 2_f64.powi(32);
    let worths = solution.moves(board).expect("a game reaches the board");
    let seen = worths.map(|worth| Some(worth?.score() * (1.0 - error * (-uniform().ln()).ln())));
    let mut moves =
        Vec::from_iter(Direction::ALL.into_iter().zip(seen).filter_map(|(d, v)| Some((d, v?))));
    moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    moves.into_iter().map(|(direction, _)| direction).collect()
}

/// What a player does besides judging moves.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Habit {
    Nothing,
    /// Plays on an engine that deals this percentage of 4s.
    FourPercent(u64),
    /// Plays on an engine that moves each spawn to the leftmost empty cell of its row.
    Leftmost,
    /// Sees the spawn that each move would bring, and searches on from there. Such games last
    /// over twice as long as the others, so they stop at 2,000 moves.
    Peek,
    /// Sees the spawn that each move would bring, and does without the search.
    PeekOnly,
    /// Draws again, once, for this percentage of the spawns that are worse than the mean.
    Reroll(u32),
    /// On losing, this many times, takes back a few moves and plays another. The seed stays.
    Rescues(usize),
    /// On losing, this many times, takes back a few moves, on an engine whose undo deals new tiles.
    /// Hands in the longest line.
    RescuesWithNewTiles(usize),
    /// Plays this many seeds and hands in the longest game.
    BestOf(usize),
}

/// A game's words, kept so that an undo meets the same ones again.
struct Words {
    source: ChaCha8Rng,
    drawn: Vec<u32>,
}

impl Words {
    fn get(&mut self, n: usize) -> u32 {
        while self.drawn.len() <= n {
            self.drawn.push(self.source.next_u32());
        }
        self.drawn[n]
    }
}

fn spawned(&(mut board, spawn): &Step) -> Board {
    board.set(spawn.cell, Some(spawn.tile));
    board
}

impl Habit {
    /// The game that this player hands in.
    pub(crate) fn play(self, player: Player, seed: &str) -> Vec<Step> {
        if let Self::BestOf(seeds) = self {
            let games =
                (0..seeds).map(|attempt| Self::Nothing.play(player, &format!("{seed}/{attempt}")));
            return games.max_by_key(Vec::len).unwrap_or_default();
        }
        let key = seed.parse::<Seed>().expect("a short ASCII seed").key();
        let mut words = Words { source: ChaCha8Rng::from_seed(key), drawn: Vec::new() };
        let mut whims = ChaCha8Rng::from_seed(key);
        whims.set_stream(1);
        let empty = Board::empty(player.rules().size());
        let opening = (0..2).fold(empty, |board, n| spawned(&self.deal(board, words.get(n))));

        let mut steps: Vec<Step> = Vec::new();
        let mut directions: Vec<Direction> = Vec::new();
        let mut regretted = HashSet::new();
        let mut rescues = 0;
        let mut longest = Vec::new();
        loop {
            if self == Self::Peek && steps.len() == 2000 {
                return steps;
            }
            let board = steps.last().map_or(opening, spawned);
            let word = words.get(steps.len() + 2);
            let step_for = |direction| self.deal(board.slide(direction).board, word);
            let ranked = match player {
                Player::Blurred(solution, error) => blurred(solution, error, &board, &mut whims),
                Player::Snake => snake::ranked(&board, |direction, slid| match self {
                    Self::Peek => snake::searched(pack(&spawned(&step_for(direction)))),
                    Self::PeekOnly => snake::value(pack(&spawned(&step_for(direction)))),
                    _ => snake::expected(slid),
                }),
            };
            let mut moves_back = 1;
            if ranked.is_empty() {
                if steps.len() > longest.len() || !matches!(self, Self::RescuesWithNewTiles(_)) {
                    longest.clone_from(&steps);
                }
                if !matches!(self, Self::Rescues(allowed) | Self::RescuesWithNewTiles(allowed) if rescues < allowed)
                {
                    return longest;
                }
                rescues += 1;
                moves_back += whims.next_u32() as usize % 5;
            }
            if let Some(&direction) = ranked.iter().find(|&&d| !regretted.contains(&(board, d))) {
                steps.push(self.rerolled(step_for(direction), &mut whims));
                directions.push(direction);
            } else {
                let kept = steps.len().saturating_sub(moves_back);
                steps.truncate(kept);
                if let Self::RescuesWithNewTiles(_) = self {
                    words.drawn.truncate(kept + 2);
                } else {
                    regretted.insert((steps.last().map_or(opening, spawned), directions[kept]));
                }
                directions.truncate(kept);
            }
        }
    }

    /// The spawn rule, with this player's changes to it.
    fn deal(self, slid: Board, word: u32) -> Step {
        let percent = if let Self::FourPercent(percent) = self { percent } else { 10 };
        let scaled = u64::from(word) * 100;
        let tile = if scaled >> 32 < percent { Tile::FOUR } else { Tile::TWO };
        let empty: Vec<Cell> = slid.empty_cells().collect();
        let mut cell = empty[(((scaled & 0xffff_ffff) * empty.len() as u64) >> 32) as usize];
        if self == Self::Leftmost {
            cell = empty.into_iter().find(|other| other.row == cell.row).unwrap_or(cell);
        }
        (slid, Spawn { cell, tile })
    }

    fn rerolled(self, step: Step, whims: &mut ChaCha8Rng) -> Step {
        let Self::Reroll(percent) = self else { return step };
        let is_bad = snake::value(pack(&spawned(&step))) < snake::expected(pack(&step.0));
        if is_bad && whims.next_u32() % 100 < percent {
            self.deal(step.0, whims.next_u32())
        } else {
            step
        }
    }
}
