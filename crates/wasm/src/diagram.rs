//! Diagrams of boards and replays.

use std::time::Duration;

use tileproof_logs::{ReadOptions, Reader};
use tileproof_record::{Action, Events};
use tileproof_render::{Diagram, Situation, Span, TileGrid};
use tileproof_verify::History;
use wasm_bindgen::prelude::*;

/// How a diagram is drawn.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Plain text.
    Ascii,
    /// Markdown tables.
    Table,
    /// An SVG picture.
    Svg,
    /// An SVG picture that plays.
    Animated,
}

impl Style {
    fn most_boards(self) -> usize {
        match self {
            Self::Ascii | Self::Table => Diagram::MOST_IN_TEXT,
            Self::Svg => Diagram::MOST_IN_PICTURE,
            Self::Animated => Diagram::MOST_IN_ANIMATION,
        }
    }

    fn draw(self, diagram: Diagram, columns: Option<usize>, delay: u32) -> String {
        let diagram = columns.into_iter().fold(diagram, Diagram::columns);
        match self {
            Self::Ascii => diagram.ascii(),
            Self::Table => diagram.table(),
            Self::Svg => diagram.svg(),
            Self::Animated => diagram.animated_svg(Duration::from_millis(delay.into())),
        }
    }
}

/// Draws a board, and what each of `moves` makes of it.
#[wasm_bindgen]
pub fn render_board(
    board: &str,
    moves: &str,
    style: Style,
    columns: Option<usize>,
    delay: u32,
) -> Result<String, JsError> {
    let (grid, moves): (TileGrid, Events) = (board.parse()?, moves.parse()?);
    Span::ALL.bounds(moves.len(), style.most_boards())?;
    let slides = moves.iter().map(|event| match event.action {
        Action::Move(direction) => Ok(direction),
        _ => Err(JsError::new("found an undo, expected slides of the board")),
    });
    let slides = slides.collect::<Result<Vec<_>, _>>()?;
    Situation::after(grid, &slides)?;
    let diagram =
        if slides.is_empty() { Diagram::board(grid) } else { Diagram::slides(grid, slides) };
    Ok(style.draw(diagram, columns, delay))
}

/// Draws the move or range `at` of a replay in any format.
#[wasm_bindgen]
pub fn render_replay(
    replay: &[u8],
    at: Option<String>,
    style: Style,
    columns: Option<usize>,
    delay: u32,
) -> Result<String, JsError> {
    let replay = Reader::new(replay, "replay", &ReadOptions::default()).single()?;
    let history =
        History::to_show(&replay).ok_or_else(|| JsError::new("found no moves to draw"))?;
    let usual = if style == Style::Animated { Span::ALL } else { Span::END };
    let span = at.map_or(Ok(usual), |at| at.parse())?;
    if let Some(last) = history.steps().position(|step| step.is_faulty)
        && span.bounds(history.steps().len(), usize::MAX)?.1 > last
    {
        let message = format!("the game breaks the rules after move {last}, the last to draw");
        return Err(JsError::new(&message));
    }
    let diagram = Diagram::replay(history.opening(), history.frames(), span, style.most_boards())?;
    Ok(style.draw(diagram, columns, delay))
}
