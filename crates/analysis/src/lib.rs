//! What is likely in 2048: simulated players, statistics, a luck audit and a search for copies.
//!
//! Nothing here changes a verdict. A legal game stays legal however lucky it was.
//!
//! ```
//! use tileproof_analysis::{LuckMeter, Strategy};
//! use tileproof_core::{Game, Rules};
//!
//! let rules = Rules::default();
//! let played = Strategy::Routine.play(rules, "1".parse()?, usize::MAX);
//!
//! let mut game = Game::new(rules, played.seed().clone());
//! let mut meter = LuckMeter::new(rules);
//! for &direction in played.moves() {
//!     let slid = game.board().slide(direction).board;
//!     meter.observe(&slid, game.play(direction)?.spawn);
//! }
//! assert!(!meter.luck().is_flagged());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod grid;
mod luck;
mod odds;
mod strategy;

pub use luck::{KeyMove, Luck, LuckMeter, Pool, Signal};
pub use strategy::Strategy;
