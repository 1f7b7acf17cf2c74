//! The boards of a replay, for a viewer.
//!
//! They are one list of numbers: rows, columns and the opening's cells, and then for each move its
//! direction, its milliseconds, the score after it, and the cells before and after it.

use tileproof_core::{Board, Direction, Game};
use tileproof_record::{Action, Replay};
use wasm_bindgen::prelude::*;

use crate::engine::{Engine, NO_TIME};

/// 256 MiB, which is over 900,000 moves on 4x4.
const MOST_NUMBERS: usize = 1 << 25;

struct Frames(Vec<f64>);

impl Frames {
    fn new(opening: &Board) -> Self {
        let mut frames = Self(vec![opening.size().rows() as f64, opening.size().cols() as f64]);
        frames.push_board(opening);
        frames
    }

    fn push(
        &mut self,
        direction: Direction,
        millis: Option<u32>,
        score: u64,
        boards: [&Board; 2],
    ) -> Result<(), JsError> {
        if self.0.len() > MOST_NUMBERS {
            return Err(JsError::new("the game is too long to open"));
        }
        self.0.extend([
            f64::from(direction as u8),
            millis.map_or(NO_TIME, f64::from),
            score as f64,
        ]);
        for board in boards {
            self.push_board(board);
        }
        Ok(())
    }

    fn push_board(&mut self, board: &Board) {
        self.0.extend(board.rows().flatten().map(|value| value as f64));
    }
}

/// The boards of a seeded token.
#[wasm_bindgen]
pub fn frames_of_token(token: &str) -> Result<Vec<f64>, JsError> {
    seeded_frames(&tileproof_record::token::decode(token.as_bytes())?)
}

/// The boards of a game in play.
#[wasm_bindgen]
pub fn frames_of_engine(engine: &Engine) -> Result<Vec<f64>, JsError> {
    seeded_frames(&engine.replay())
}

fn seeded_frames(replay: &Replay) -> Result<Vec<f64>, JsError> {
    let no_seed = || JsError::new("the game has no seed; openReplay of tileproof/verify opens any");
    let mut game = Game::new(replay.rules, replay.seed().ok_or_else(no_seed)?.clone());
    let mut frames = Frames::new(game.board());
    for (index, event) in replay.events.iter().enumerate() {
        let before = *game.board();
        match event.action {
            Action::Move(direction) if game.play(direction).is_ok() => {
                frames.push(direction, event.millis, game.score(), [&before, game.board()])?;
            }
            _ => return Err(JsError::new(&format!("move {} breaks the rules", index + 1))),
        }
    }
    Ok(frames.0)
}

/// The boards of a replay in any format.
#[cfg(feature = "verifier")]
#[wasm_bindgen]
pub fn frames_of_log(log: &[u8]) -> Result<Vec<f64>, JsError> {
    use tileproof_logs::{ReadOptions, Reader};
    use tileproof_verify::History;

    let replay = Reader::new(log, "replay", &ReadOptions::default()).single()?;
    let history = History::of(&replay).ok_or_else(|| JsError::new("found no moves to show"))?;
    if let Some((_, fault)) = history.first_fault() {
        return Err(JsError::new(&format!("the game breaks the rules: {fault}")));
    }
    let mut frames = Frames::new(history.opening());
    for step in history.steps() {
        frames.push(step.direction, step.millis, step.score, [&step.before, &step.after])?;
    }
    Ok(frames.0)
}
