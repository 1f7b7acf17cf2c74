//! What can be found out about a game without looking at any other, and so on any thread.

use tileproof_record::Replay;
use tileproof_verify::{History, Step, Verdict};

use crate::luck::Escapes;
use crate::{Fingerprint, Luck, Pace, Solution, SpawnTally};

/// About one for every two pixels of a drawn curve.
const CURVE_POINTS: usize = 400;

/// What the audit finds in one game by itself.
pub struct GameFindings {
    /// The verdict of `verify`.
    pub verdict: Verdict,
    /// None if the game has no spawns to test.
    pub luck: Option<Luck>,
    /// None unless there are moves.
    pub play: Option<PlaySignals>,
    /// None unless the game is lucky enough to be shown.
    pub exhibit: Option<Exhibit>,
}

pub struct PlaySignals {
    pub fingerprint: Fingerprint,
    pub spawns: SpawnTally,
    pub pace: Option<Pace>,
    pub is_faulty: bool,
}

/// What a report shows of a game.
pub struct Exhibit {
    /// Moves, and the base-10 logarithm of the bets' wealth after them.
    pub curve: Vec<(usize, f64)>,
    /// The moves that weighed most.
    pub key_steps: Vec<Step>,
    /// The game's close calls.
    pub escapes: Escapes,
}

impl GameFindings {
    /// The game gets an exhibit if its luck is at most `exhibit_below`.
    pub fn of(
        verdict: Verdict,
        replay: Option<Replay>,
        solution: Option<&Solution>,
        exhibit_below: f64,
    ) -> Self {
        let history = replay.as_ref().and_then(History::of);
        let (Some(replay), Some(history)) = (replay, history) else {
            return Self { luck: Luck::of_claim(&verdict), verdict, play: None, exhibit: None };
        };
        let luck = Luck::with_solution(&history, solution);
        let play = PlaySignals {
            fingerprint: Fingerprint::of(&replay, &history),
            spawns: SpawnTally::of(&history),
            pace: Pace::of(&history),
            is_faulty: history.first_fault().is_some(),
        };
        let exhibit = (luck.p() <= exhibit_below).then(|| Exhibit::of(&history, solution, &luck));
        Self { verdict, luck: Some(luck), play: Some(play), exhibit }
    }
}

impl Exhibit {
    fn of(history: &History, solution: Option<&Solution>, luck: &Luck) -> Self {
        // Each stretch is drawn by its highest point, so that the peak is never lost.
        let stretch = history.steps().len().div_ceil(CURVE_POINTS).max(1);
        let mut curve = vec![(0, 0.0)];
        for (index, wealth) in Luck::curve_with_solution(history, solution).enumerate() {
            match curve.last_mut().filter(|_| index % stretch != 0) {
                Some(highest) if highest.1 < wealth => *highest = (index + 1, wealth),
                Some(_) => {}
                None => curve.push((index + 1, wealth)),
            }
        }
        let is_key = |step: &Step| luck.key_moves().iter().any(|key| key.number == step.number);
        Self {
            curve,
            key_steps: history.steps().filter(is_key).collect(),
            escapes: Escapes::of(history),
        }
    }
}
