//! Simulated players.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::{Board, Direction, Game, Rules, Seed};

use crate::exact::Solution;
use crate::grid::{self, SearchBoard};

/// How a simulated player chooses moves. It is shown the board, and never the coming spawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Down, else left, else right, else up.
    Routine,
    /// Any move that changes the board, each as likely.
    Random,
    /// The move with the best expected board.
    Expectimax {
        /// How many spawns, each with the best reply, it looks ahead. At most 8 are used.
        depth: u8,
    },
}

impl Strategy {
    /// Plays `seed` until the game is over or has `max_moves` moves. The same arguments always
    /// give the same game.
    pub fn play(self, rules: Rules, seed: Seed, max_moves: usize) -> Game {
        // Spawns come from stream 0 of the same key.
        let mut random = ChaCha8Rng::from_seed(seed.key());
        random.set_stream(1);
        play(rules, seed, max_moves, |board| self.choose(rules, board, &mut random))
    }

    fn choose(self, rules: Rules, board: &Board, random: &mut ChaCha8Rng) -> Option<Direction> {
        use Direction::{Down, Left, Right, Up};
        match self {
            Self::Routine => [Down, Left, Right, Up].into_iter().find(|&d| board.slide(d).changed),
            Self::Random => {
                let mut legal = board.legal_moves().iter();
                let pick = (u64::from(random.next_u32()) * legal.clone().count() as u64) >> 32;
                legal.nth(pick as usize)
            }
            Self::Expectimax { depth } => {
                let search = Search { rules };
                let depth = depth.min(Search::MOST_DEPTH);
                let best = match grid::packed(board) {
                    Some(packed) => search.best_move(packed, depth),
                    None => search.best_move(*board, depth),
                };
                best.map(|(direction, _)| direction)
            }
        }
    }
}

impl Solution {
    /// Plays as [`Strategy::play`] does, with the moves that have the best expected score. `rules` are
    /// those that the puzzle was made of.
    pub fn play(&self, rules: Rules, seed: Seed, max_moves: usize) -> Game {
        play(rules, seed, max_moves, |board| {
            let moves = Direction::ALL.into_iter().zip(self.moves(board)?);
            let valued = moves.filter_map(|(direction, worth)| Some((direction, worth?.score())));
            valued.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(direction, _)| direction)
        })
    }
}

fn play(
    rules: Rules,
    seed: Seed,
    max_moves: usize,
    mut choose: impl FnMut(&Board) -> Option<Direction>,
) -> Game {
    let mut game = Game::new(rules, seed);
    while game.moves().len() < max_moves {
        // On a stuck board, a tutorial game still needs a move to end it.
        if game.play(choose(game.board()).unwrap_or(Direction::Down)).is_err() {
            break;
        }
    }
    game
}

struct Search {
    rules: Rules,
}

impl Search {
    const LOST: f64 = -1e6;
    const MOST_DEPTH: u8 = 8;

    fn best_move<G: SearchBoard>(&self, grid: G, depth: u8) -> Option<(Direction, f64)> {
        let valued = grid.moves().map(|(direction, slid)| (direction, self.expected(slid, depth)));
        valued.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn expected<G: SearchBoard>(&self, slid: G, depth: u8) -> f64 {
        if depth == 0 {
            return slid.lines_value().into();
        }
        // A roomy board is safe and costly to search, so it gets less depth, or none.
        let empties = slid.empties();
        let depth = match empties {
            0..=7 => depth - 1,
            8..=15 => depth.saturating_sub(2),
            _ => return slid.lines_value().into(),
        };
        let mut total = 0.0;
        for cell in slid.empty_cells() {
            for (tile, chance) in self.rules.tile_chances() {
                let reply = self.best_move(slid.with(cell, tile), depth);
                total += chance * reply.map_or(Self::LOST, |(_, value)| value);
            }
        }
        total / empties as f64
    }
}
