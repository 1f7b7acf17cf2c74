//! Terminal screens to play 2048 and to watch a replay.
//!
//! [`play`] and [`play_lines`] run a [`Session`]; a [`Viewer`] steps through any game. Nothing here
//! opens a file: a [`Store`] keeps the games.
//!
//! ```
//! use tileproof_render::Colors;
//! use tileproof_tui::{Target, Viewer};
//! use tileproof_verify::{History, Verifier};
//!
//! let replay = r#"{"seed": "42", "moves": "DLDR"}"#.parse()?;
//! let history = History::of(&replay).expect("the replay has moves");
//! let verdict = Verifier::default().verify(&replay);
//!
//! let mut viewer = Viewer::new(&history, &verdict, 10, Colors::None);
//! viewer.seek(Target::Move(4))?;
//! assert!(viewer.to_string().starts_with("move 4 of 4 (right), score 8"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod layout;
mod lines;
mod play;
mod session;
mod terminal;
#[cfg(test)]
mod tests;
mod timeline;
mod viewer;

pub use lines::play_lines;
pub use play::play;
pub use session::{Session, Store};
pub use viewer::{SeekError, Target, Viewer};
