//! A seeded game, and pictures.

use pyo3::prelude::*;
use tileproof_core::{Direction, Rules, Size, Tile};
use tileproof_record::{Action, Events, ReadOptions, Reader, Replay};
use tileproof_render::{Diagram, Situation, Span, Theme, TileGrid};
use tileproof_verify::History;

use crate::report::{Policy, bad_value};

/// The rules that a policy pins, and else the usual ones.
pub(crate) fn rules(policy: &tileproof_verify::Policy) -> PyResult<Rules> {
    let rules = Rules::new(policy.rules.unwrap_or_default(), policy.size.unwrap_or(Size::STANDARD));
    policy
        .four_percent
        .map_or(Ok(rules), |percent| rules.with_four_percent(percent.into()))
        .map_err(bad_value)
}

#[pyclass(module = "tileproof._native")]
#[derive(Clone)]
pub(crate) struct Game(tileproof_core::Game);

#[pymethods]
impl Game {
    #[new]
    fn new(seed: &str, policy: Policy) -> PyResult<Self> {
        Ok(Self(tileproof_core::Game::new(
            rules(&policy.policy)?,
            seed.parse().map_err(bad_value)?,
        )))
    }

    /// The points, or none if the move changes nothing or the game is over.
    fn play(&mut self, direction: &str) -> PyResult<Option<u64>> {
        Ok(self.0.play(direction.parse().map_err(bad_value)?).ok().map(|turn| turn.points))
    }

    fn undo(&mut self) -> bool {
        self.0.undo().is_some()
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    fn board(&self) -> Vec<Vec<u64>> {
        self.0.board().rows().map(Vec::from_iter).collect()
    }

    /// The score, the largest tile, and whether the game is over and won.
    fn figures(&self) -> (u64, u64, bool, bool) {
        let largest = self.0.board().max_tile().map_or(0, Tile::value);
        (self.0.score(), largest, self.0.is_over(), self.0.is_won())
    }

    fn legal_moves(&self) -> Vec<&'static str> {
        self.0.legal_moves().iter().map(Direction::name).collect()
    }

    fn write(&self, as_token: bool, player: Option<String>) -> PyResult<String> {
        let mut replay = Replay::from(&self.0);
        replay.player = player;
        if as_token { replay.to_token() } else { replay.to_json() }.map_err(bad_value)
    }
}

/// A diagram as text and as SVG.
fn draw(diagram: Diagram, theme: &str) -> PyResult<(String, String)> {
    let theme = match theme {
        "dark" => Theme::Dark,
        "light" => Theme::Light,
        "classic" => Theme::Classic,
        _ => {
            return Err(bad_value(format_args!(
                "found the theme {theme:?}, expected dark, light or classic"
            )));
        }
    };
    let diagram = diagram.theme(theme);
    Ok((diagram.ascii(), diagram.svg()))
}

#[pyfunction]
pub(crate) fn render_board(board: &str, moves: &str, theme: &str) -> PyResult<(String, String)> {
    let grid: TileGrid = board.parse().map_err(bad_value)?;
    let moves: Events = moves.parse().map_err(bad_value)?;
    Span::ALL.bounds(moves.len(), Diagram::MOST_IN_PICTURE).map_err(bad_value)?;
    let slide = |action| match action {
        Action::Move(direction) => Ok(direction),
        _ => Err(bad_value("found an undo, expected slides of the board")),
    };
    let slides = moves.iter().map(|event| slide(event.action)).collect::<PyResult<Vec<_>>>()?;
    Situation::after(grid, &slides).map_err(bad_value)?;
    draw(
        if slides.is_empty() { Diagram::board(grid) } else { Diagram::slides(grid, slides) },
        theme,
    )
}

#[pyfunction]
pub(crate) fn render_replay(
    replay: &[u8],
    at: Option<&str>,
    theme: &str,
) -> PyResult<(String, String)> {
    let replay =
        Reader::new(replay, "replay", &ReadOptions::default()).single().map_err(bad_value)?;
    let history = History::of(&replay).ok_or_else(|| bad_value("found no moves to draw"))?;
    let span = at.map_or(Ok(Span::END), str::parse).map_err(bad_value)?;
    if let Some((_, fault)) = history.first_fault() {
        return Err(bad_value(format_args!("the game breaks the rules: {fault}")));
    }
    let frames = history.frames();
    draw(
        Diagram::replay(history.opening(), frames, span, Diagram::MOST_IN_PICTURE)
            .map_err(bad_value)?,
        theme,
    )
}
