//! Diagrams of boards and replays.

use tileproof_logs::{ReadOptions, Reader};
use tileproof_record::Events;
use tileproof_render::{Colors, Diagram, DrawRequest};
use tileproof_verify::History;
use wasm_bindgen::prelude::*;

/// Draws diagrams in one style.
#[wasm_bindgen]
pub struct Painter(DrawRequest);

#[wasm_bindgen]
impl Painter {
    /// A painter with the default for each part that is missing.
    #[wasm_bindgen(constructor)]
    pub fn new(style: &str, columns: Option<usize>, delay: Option<u32>) -> Result<Self, JsError> {
        Ok(Self(DrawRequest { style: style.parse()?, columns, delay, ..DrawRequest::default() }))
    }

    /// Draws a board, and what each of `moves` makes of it.
    pub fn board(self, board: &str, moves: &str) -> Result<String, JsError> {
        Ok(self.text(self.0.board(board.parse()?, &moves.parse::<Events>()?.slides()?)?.0))
    }

    /// Draws the move or range `at` of a replay in any format.
    pub fn replay(self, replay: &[u8], at: Option<String>) -> Result<String, JsError> {
        let replay = Reader::new(replay, "replay", &ReadOptions::default()).single()?;
        let at = at.map(|at| at.parse()).transpose()?;
        Ok(self.text(self.0.game(&History::film_of(&replay)?, at)?.0))
    }

    fn text(&self, diagram: Diagram) -> String {
        self.0.text(&self.0.arrange(diagram), Colors::None)
    }
}
