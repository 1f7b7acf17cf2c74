//! What `stats` prints as JSON.

use serde::Serialize;
use tileproof_analysis::{GameStats, Stats};
use tileproof_record::{Entry, ReadError};
use tileproof_verify::History;

/// The figures of one player's games, or of all games.
#[derive(Serialize)]
pub(super) struct Group {
    pub player: Option<String>,
    #[serde(flatten)]
    pub stats: Stats,
}

#[derive(Serialize)]
pub(super) struct Game {
    pub source: String,
    pub player: Option<String>,
    #[serde(flatten)]
    pub stats: GameStats,
    #[serde(skip)]
    pub is_faulty: bool,
}

impl Game {
    /// None for a claim with no moves.
    pub(super) fn of(
        Entry { source, replay, .. }: Entry,
    ) -> Result<Option<Self>, (String, ReadError)> {
        let source = source.to_string();
        let replay = replay.map_err(|error| (source.clone(), error))?;
        Ok(History::of(&replay).map(|history| Self {
            source,
            player: replay.player,
            stats: GameStats::of(&history),
            is_faulty: history.first_fault().is_some(),
        }))
    }
}
