//! Tests of whether new tiles have the values and cells that chance gives.
//!
//! A [`SpawnTally`] counts the spawns of any number of games, and tests them together.

mod four_count;
pub(crate) mod run_spawns;
mod small_counts;
mod spawn_tally;
pub(crate) mod tally;

pub use self::four_count::{FOUR_ODDS, FourCount};
pub use self::spawn_tally::{CellBias, Fairness, FourRate, SpawnTally};
pub use self::tally::{FLAG, log_mean, p_value};
