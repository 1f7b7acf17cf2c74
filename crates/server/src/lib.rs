//! A 2048 leaderboard service with ticketed and refereed games: what `tileproof serve` runs.
//!
//! A [`Server`] keeps everything in one SQLite file, serves a JSON API under `/v1` that
//! `/v1/openapi.json` describes, and a web page at `/`.
//!
//! ```
//! use std::net::TcpListener;
//! use tileproof_server::{Config, Server};
//! use tileproof_verify::ticket::Keys;
//!
//! # let folder = tempfile::tempdir()?;
//! # let database = folder.path().join("tileproof.db");
//! let mut random = [0; 32];
//! getrandom::fill(&mut random)?;
//! let server = Server::open(&database, Keys::new(random), Config::default())?;
//!
//! // It serves until this future is ready, which here is at once.
//! let stop = async {};
//! server.run(TcpListener::bind("127.0.0.1:0")?, stop)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It logs through [`tracing`]: its own failures as errors, refusals and operators' actions as
//! warnings, and other requests as information. No event holds a key, a seed or a game's id.

mod api;
mod app;
mod config;
mod connections;
mod error;
mod fair_semaphore;
mod json;
mod kind;
mod metrics;
mod name;
mod rate;
mod refusal;
mod replays;
mod secret;
mod server;
mod store;
#[cfg(test)]
mod tests;
mod time;
mod upkeep;
mod web;

pub use config::Config;
pub use error::ServerError;
pub use server::{Server, interrupted};
pub use store::{back_up, make_private, restore};
