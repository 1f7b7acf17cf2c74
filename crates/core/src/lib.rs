//! A deterministic 2048 engine: boards, rules, seeded spawns and games.
//!
//! This crate is the readable statement of the rules. It has no I/O, clock or JSON.
//!
//! ```
//! use tileproof_core::{Direction::*, Game, Rules};
//!
//! let mut game = Game::new(Rules::default(), "42".parse()?);
//! for direction in [Down, Left, Down, Right] {
//!     game.play(direction)?;
//! }
//! assert_eq!(game.board().to_string(), ". . . 2 / . . 2 . / . . . 4 / . . . 4");
//! assert_eq!(game.score(), 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bitboard;
mod board;
mod dealer;
mod direction;
mod error;
mod game;
pub mod kernel;
mod named;
mod odds;
mod position;
mod rules;
mod seed;
mod size;
mod slide;
mod tile;

pub use bitboard::Bitboard;
pub use board::Board;
pub use dealer::Dealer;
pub use direction::{Direction, Directions};
pub use error::ValueError;
pub use game::{Game, Turn};
pub use named::find_name;
pub use odds::SpawnCell;
pub use position::{MoveError, Position, SpawnError};
pub use rules::{RuleSet, Rules};
pub use seed::Seed;
pub use size::{Cell, Size};
pub use slide::{Motion, Slide};
pub use tile::{Spawn, Tile};
