//! How fast a log says that its moves were made.

use serde::Serialize;
use tileproof_verify::History;

/// The fastest stretch of [`MOVES`](Self::MOVES) moves in a game. A log's times are only its own
/// claims, so this can point at a bot and never clear one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pace {
    /// The rate over the stretch. One logged as instant counts as a millisecond.
    pub moves_per_second: f64,
    /// The number of its first move.
    pub from_move: usize,
    /// The number of its last move.
    pub to_move: usize,
}

impl Pace {
    /// The length of a stretch, which is long enough to average out a burst of keys.
    pub const MOVES: usize = 100;

    /// The most moves a second that a person keeps up for such a stretch.
    pub const HUMAN_LIMIT: u32 = 20;

    /// The moves a second of the fastest stretch, if no person plays that fast. `seconds` are the times
    /// at which a server received the moves.
    pub fn beyond_human(seconds: &[u64]) -> Option<f64> {
        // A longer stretch, since a network can hold moves back. It may have lasted a second more than
        // its whole seconds show, and a clock that was put back shows nothing.
        let stretches =
            seconds.chunk_by(|a, b| a <= b).flat_map(|run| run.windows(3 * Self::MOVES));
        let shortest =
            stretches.map(|stretch| stretch[stretch.len() - 1] - stretch[0] + 1).min()?;
        Some((3 * Self::MOVES) as f64 / shortest as f64)
            .filter(|&pace| pace > Self::HUMAN_LIMIT.into())
    }

    /// None unless that many moves have times. One without a time is left out of its stretch.
    pub fn of(history: &History) -> Option<Self> {
        let timed = Vec::from_iter(
            history.steps().filter_map(|step| Some((step.number, u64::from(step.millis?)))),
        );
        let mut total: u64 = timed.iter().take(Self::MOVES - 1).map(|(_, millis)| millis).sum();
        let stretches = timed.windows(Self::MOVES).map(|stretch| {
            let first = stretch[0];
            let last = stretch[Self::MOVES - 1];
            let millis = total + last.1;
            total = millis - first.1;
            (millis, first.0, last.0)
        });
        let (millis, from_move, to_move) = stretches.min()?;
        Some(Self {
            moves_per_second: 1000.0 * Self::MOVES as f64 / millis.max(1) as f64,
            from_move,
            to_move,
        })
    }
}
