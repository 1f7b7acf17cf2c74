use tileproof_core::Position;

/// How much of a game's end a replay found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// All of it.
    Known,
    /// All but the last spawn, which the log lacks.
    LastSpawnUnknown,
    /// Nothing: after a fault there was no board to carry on from.
    Lost,
}

/// Where a replay ends, by whichever engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameEnd {
    pub position: Position,
    pub ending: Ending,
    pub moves: u64,
    pub skipped: u64,
    pub undos: u64,
    /// The spawns left after undos, opening tiles included, and the 4s among them.
    pub spawns: u64,
    pub fours: u64,
    pub partial: bool,
    /// Of a partial log with no score at its start: the most that it can have been.
    pub unlogged_points: u64,
    pub breaks: u64,
    /// The highest score held before a break was paid for.
    pub peak: u64,
}

impl GameEnd {
    pub(crate) fn at(position: Position) -> Self {
        Self {
            position,
            ending: Ending::Known,
            moves: 0,
            skipped: 0,
            undos: 0,
            spawns: 0,
            fours: 0,
            partial: false,
            unlogged_points: 0,
            breaks: 0,
            peak: 0,
        }
    }
}
