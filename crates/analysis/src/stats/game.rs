//! The figures of one game.

use serde::Serialize;
use tileproof_core::Tile;
use tileproof_verify::History;

/// What one game adds to [`Stats`](crate::Stats).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GameStats {
    /// The effective moves left after undos.
    pub moves: u64,
    /// The score.
    pub score: u64,
    /// The value of the largest tile.
    pub max_tile: u64,
    /// Whether the game is over.
    pub over: bool,
    /// The 4s among the opening tiles; none if the log begins later.
    pub opening_fours: Option<u8>,
    /// The tiles spawned, opening tiles included.
    pub spawns: u64,
    /// The 4s among them.
    pub fours: u64,
    /// The merges.
    pub merges: u64,
    /// The time taken.
    #[serde(flatten)]
    pub time: PlayTime,
    /// Each tile larger than all before it, in order of play.
    pub milestones: Vec<Milestone>,
}

/// The times that logs state. Both figures are none if they state none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct PlayTime {
    /// Their sum.
    pub millis: Option<u64>,
    /// The rate of the moves that have a time; none if that sum is 0.
    pub moves_per_second: Option<f64>,
    #[serde(skip)]
    timed_moves: u64,
}

impl PlayTime {
    pub(super) fn add(&mut self, other: Self) {
        let Some(more) = other.millis else { return };
        let millis = self.millis.unwrap_or(0).saturating_add(more);
        self.timed_moves += other.timed_moves;
        self.millis = Some(millis);
        self.moves_per_second =
            (millis > 0).then(|| 1000.0 * self.timed_moves as f64 / millis as f64);
    }
}

/// The first appearance of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Milestone {
    /// The tile's value.
    pub tile: u64,
    /// The move that brought it.
    #[serde(rename = "move")]
    pub number: usize,
    /// The score after that move.
    pub score: u64,
    /// The sum of the times logged up to that move; none if there are none.
    pub millis: Option<u64>,
}

impl GameStats {
    /// Counts what happened in a game.
    pub fn of(history: &History) -> Self {
        let opening = history.opening();
        let opening_fours = opening.tiles().filter(|found| found.tile == Tile::FOUR).count() as u8;
        let opening_fours = (!history.is_partial()).then_some(opening_fours);
        let mut stats = Self {
            moves: history.steps().len() as u64,
            score: history.end().score(),
            max_tile: opening.max_tile().map_or(0, Tile::value),
            over: history.end().is_over(),
            opening_fours,
            spawns: opening_fours.map_or(0, |_| opening.tiles().count() as u64),
            fours: opening_fours.map_or(0, u64::from),
            merges: 0,
            time: PlayTime::default(),
            milestones: Vec::new(),
        };
        for step in history.steps() {
            stats.merges += u64::from(step.merges);
            if let Some(spawn) = step.spawn {
                stats.spawns += 1;
                stats.fours += u64::from(spawn.tile == Tile::FOUR);
            }
            let millis = step.millis.map(u64::from);
            stats.time.add(PlayTime { millis, moves_per_second: None, timed_moves: 1 });
            let tile = step.after.max_tile().map_or(0, Tile::value);
            if tile > stats.max_tile {
                stats.max_tile = tile;
                let number = step.number;
                let score = step.score;
                let millis = stats.time.millis;
                stats.milestones.push(Milestone { tile, number, score, millis });
            }
        }
        stats
    }
}
