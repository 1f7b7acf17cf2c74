//! Diagrams of boards and replays, each as text and as SVG.

use std::error::Error;

use pyo3::prelude::*;
use tileproof_logs::{ReadOptions, Reader};
use tileproof_record::{Action, Events};
use tileproof_render::{Diagram, Situation, Span, Theme, TileGrid};
use tileproof_verify::History;

use crate::error::bad_value;

#[pyfunction]
pub(crate) fn render_board(board: &str, moves: &str, theme: &str) -> PyResult<(String, String)> {
    draw(of_board(board, moves).map_err(bad_value)?, theme)
}

#[pyfunction]
pub(crate) fn render_replay(
    replay: &[u8],
    at: Option<&str>,
    theme: &str,
) -> PyResult<(String, String)> {
    draw(of_replay(replay, at).map_err(bad_value)?, theme)
}

fn draw(diagram: Diagram, theme: &str) -> PyResult<(String, String)> {
    let diagram = diagram.theme(match theme {
        "dark" => Theme::Dark,
        "light" => Theme::Light,
        "classic" => Theme::Classic,
        _ => Err(bad_value(format!("found the theme {theme:?}, expected dark, light or classic")))?,
    });
    Ok((diagram.ascii(), diagram.svg()))
}

fn of_board(board: &str, moves: &str) -> Result<Diagram, Box<dyn Error>> {
    let (grid, moves): (TileGrid, Events) = (board.parse()?, moves.parse()?);
    Span::ALL.bounds(moves.len(), Diagram::MOST_IN_PICTURE)?;
    let slides = moves.iter().map(|event| match event.action {
        Action::Move(direction) => Ok(direction),
        _ => Err("found an undo, expected slides of the board"),
    });
    let slides = slides.collect::<Result<Vec<_>, _>>()?;
    Situation::after(grid, &slides)?;
    Ok(if slides.is_empty() { Diagram::board(grid) } else { Diagram::slides(grid, slides) })
}

fn of_replay(replay: &[u8], at: Option<&str>) -> Result<Diagram, Box<dyn Error>> {
    let replay = Reader::new(replay, "replay", &ReadOptions::default()).single()?;
    let history = History::to_show(&replay).ok_or("found no moves to draw")?;
    let span = at.map_or(Ok(Span::END), str::parse)?;
    if let Some(last) = history.steps().position(|step| step.is_faulty)
        && span.bounds(history.steps().len(), usize::MAX)?.1 > last
    {
        return Err(format!("the game breaks the rules after move {last}, the last to draw").into());
    }
    Ok(Diagram::replay(history.opening(), history.frames(), span, Diagram::MOST_IN_PICTURE)?)
}
