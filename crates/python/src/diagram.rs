//! Diagrams of boards and replays, each as text and as SVG.

use std::error::Error;

use pyo3::prelude::*;
use tileproof_logs::{ReadOptions, Reader};
use tileproof_record::Events;
use tileproof_render::{Diagram, DrawRequest, Style};
use tileproof_verify::History;

use crate::error::bad_value;

type Drawn = Result<Diagram, Box<dyn Error>>;

#[pyfunction]
pub(crate) fn render_board(board: &str, moves: &str, theme: &str) -> PyResult<(String, String)> {
    draw(theme, |request| Ok(request.board(board.parse()?, &moves.parse::<Events>()?.slides()?)?.0))
}

#[pyfunction]
pub(crate) fn render_replay(
    replay: &[u8],
    at: Option<&str>,
    theme: &str,
) -> PyResult<(String, String)> {
    draw(theme, |request| {
        let replay = Reader::new(replay, "replay", &ReadOptions::default()).single()?;
        Ok(request.game(&History::film_of(&replay)?, at.map(str::parse).transpose()?)?.0)
    })
}

fn draw(theme: &str, subject: impl FnOnce(&DrawRequest) -> Drawn) -> PyResult<(String, String)> {
    let theme = theme.parse().map_err(|error| bad_value(format_args!("theme: {error}")))?;
    let request = DrawRequest { style: Style::Svg, theme, ..DrawRequest::default() };
    let diagram = request.arrange(subject(&request).map_err(bad_value)?);
    Ok((diagram.ascii(), diagram.svg()))
}
