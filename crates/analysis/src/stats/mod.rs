//! Statistics over any number of games.

mod distribution;
mod game;

use std::collections::BTreeMap;

use serde::Serialize;

use self::distribution::ValueCounts;
pub use self::distribution::{Bin, Distribution};
pub use self::game::{GameStats, Milestone, PlayTime};

/// Gathers games into [`Stats`], without keeping them.
#[derive(Clone, Debug, Default)]
pub struct StatsTally {
    games: u64,
    over: u64,
    openings: [u64; 3],
    spawns: u64,
    fours: u64,
    merges: u64,
    time: PlayTime,
    moves: ValueCounts,
    scores: ValueCounts,
    max_tiles: BTreeMap<u64, u64>,
    moves_minus_merges: Option<[i64; 2]>,
    first_milestones: Vec<Milestone>,
}

/// The figures of a set of games. It serializes as the object of `tileproof stats --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The number of games.
    pub games: u64,
    /// The games that are over.
    pub over: u64,
    /// The games that open with no, one and two 4s.
    pub openings: [u64; 3],
    /// The tiles spawned, opening tiles included.
    pub spawns: u64,
    /// The 4s among them.
    pub fours: u64,
    /// The moves of a game.
    pub moves: Distribution,
    /// The score of a game.
    pub score: Distribution,
    /// How often each tile was reached, from the smallest that ended up largest in a game.
    pub tiles: Vec<TileCount>,
    /// The merges of all games.
    pub merges: u64,
    /// The time of all games.
    #[serde(flatten)]
    pub time: PlayTime,
    /// The least and most that moves exceed merges by, over games logged from opening to end.
    pub moves_minus_merges: Option<[i64; 2]>,
    /// If there is just one game, when it first made each tile.
    pub milestones: Option<Vec<Milestone>>,
}

/// How many games got to a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TileCount {
    /// The tile's value.
    pub tile: u64,
    /// The games that made it, or a larger one.
    pub reached: u64,
    /// The games that made no larger one.
    pub largest: u64,
}

impl StatsTally {
    /// Counts a game.
    pub fn add(&mut self, game: &GameStats) {
        if self.games == 0 {
            self.first_milestones.clone_from(&game.milestones);
        }
        self.games += 1;
        self.over += u64::from(game.over);
        self.spawns += game.spawns;
        self.fours += game.fours;
        self.merges += game.merges;
        self.time.add(game.time);
        self.moves.add(game.moves);
        self.scores.add(game.score);
        *self.max_tiles.entry(game.max_tile).or_default() += 1;
        let opening =
            game.opening_fours.and_then(|fours| self.openings.get_mut(usize::from(fours)));
        if let Some(games) = opening {
            *games += 1;
            if game.over {
                let gap = game.moves as i64 - game.merges as i64;
                let [least, most] = self.moves_minus_merges.unwrap_or([gap; 2]);
                self.moves_minus_merges = Some([least.min(gap), most.max(gap)]);
            }
        }
    }

    /// The figures so far; none before the first game.
    pub fn stats(&self) -> Option<Stats> {
        let (&smallest, &largest) =
            self.max_tiles.keys().next().zip(self.max_tiles.keys().last())?;
        let count = |tile| TileCount {
            tile,
            reached: self.max_tiles.range(tile..).map(|(_, games)| games).sum(),
            largest: self.max_tiles.get(&tile).copied().unwrap_or(0),
        };
        let tiles = (1..u64::BITS).map(|exponent| 1 << exponent);
        Some(Stats {
            games: self.games,
            over: self.over,
            openings: self.openings,
            spawns: self.spawns,
            fours: self.fours,
            moves: self.moves.distribution()?,
            score: self.scores.distribution()?,
            tiles: tiles.filter(|tile| (smallest..=largest).contains(tile)).map(count).collect(),
            merges: self.merges,
            time: self.time,
            moves_minus_merges: self.moves_minus_merges,
            milestones: (self.games == 1).then(|| self.first_milestones.clone()),
        })
    }
}
