//! What each move was worth: in points on a solved board, and in the chance of losing on any other.

mod board;
mod error;
mod game;
mod options;

pub use self::board::BoardReview;
pub use self::error::ReviewError;
pub use self::game::{GameReview, Mistake, Split};
pub use self::options::{Measure, Options};
