//! What is likely in 2048: simulated players, statistics, standings, a luck audit, a search for copies, and
//! exact values on small boards.
//!
//! Nothing here changes a verdict. A legal game stays legal however lucky it was.
//!
//! ```
//! use tileproof_analysis::{Luck, Strategy};
//! use tileproof_core::Rules;
//! use tileproof_record::Replay;
//! use tileproof_verify::History;
//!
//! let game = Strategy::Routine.play(Rules::default(), "1".parse()?, usize::MAX);
//! let history = History::of(&Replay::from(&game)).expect("the replay has moves");
//!
//! let luck = Luck::of(&history);
//! assert!(luck.p() > Luck::FLAG);
//! assert_eq!(luck.to_string(), "no unusual luck found");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod audit;
mod copies;
mod exact;
mod grid;
mod luck;
mod pace;
mod review;
mod risk;
pub mod standings;
mod stats;
mod strategy;

pub use copies::{Comparison, Copies, Fingerprint, Repeats, SharedRun, Symmetry};
pub use exact::{Puzzle, Solution, Worth};
pub use luck::{KeyMove, Luck, LuckMeter, Pool, Signal};
pub use pace::Pace;
pub use review::{BoardReview, GameReview, Measure, Mistake, Options, ReviewError, Split};
pub use stats::{Bin, Distribution, GameStats, Milestone, PlayTime, Stats, StatsTally, TileCount};
pub use strategy::Strategy;
pub use tileproof_verify::fairness::{CellBias, Fairness, FourRate, SpawnTally};
