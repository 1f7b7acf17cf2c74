//! How fast a log says that its moves were made.

use std::collections::VecDeque;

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

    /// None unless that many moves in a row have times.
    pub fn of(history: &History) -> Option<Self> {
        let mut window = VecDeque::new();
        let mut total = 0;
        let mut fastest: Option<(u64, usize)> = None;
        for step in history.steps() {
            let Some(millis) = step.millis.map(u64::from) else {
                window.clear();
                total = 0;
                continue;
            };
            window.push_back(millis);
            total += millis;
            if window.len() == Self::MOVES {
                if fastest.is_none_or(|(least, _)| total < least) {
                    fastest = Some((total, step.number));
                }
                total -= window.pop_front()?;
            }
        }
        fastest.map(|(millis, to_move)| Self {
            moves_per_second: 1000.0 * Self::MOVES as f64 / millis.max(1) as f64,
            from_move: to_move + 1 - Self::MOVES,
            to_move,
        })
    }
}
