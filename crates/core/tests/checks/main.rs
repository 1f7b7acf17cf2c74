//! Worked examples that pin each rule and each bound of a value, and the rules' invariants.

mod boards;
mod dealing;
mod games;
mod kernel;
mod positions;
mod rules;
mod slides;
mod values;

use tileproof_core::{Board, Cell, RuleSet, Rules, Spawn, Tile};

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn cell(row: u8, col: u8) -> Cell {
    Cell { row, col }
}

fn tile(value: u64) -> Tile {
    Tile::from_value(value).unwrap()
}

fn spawn(row: u8, col: u8, value: u64) -> Spawn {
    Spawn { cell: cell(row, col), tile: tile(value) }
}

fn classic(size: &str) -> Rules {
    Rules::new(RuleSet::Classic, size.parse().unwrap())
}

fn tutorial(size: &str) -> Rules {
    Rules::new(RuleSet::Tutorial, size.parse().unwrap())
}
