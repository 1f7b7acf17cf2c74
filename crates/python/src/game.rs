//! A seeded game.

use pyo3::prelude::*;
use tileproof_core::{Direction, Tile};
use tileproof_record::Replay;

use crate::error::bad_value;
use crate::policy::Policy;

#[pyclass(module = "tileproof._native")]
#[derive(Clone)]
pub(crate) struct Game(tileproof_core::Game);

#[pymethods]
impl Game {
    #[new]
    fn new(seed: &str, policy: Policy) -> PyResult<Self> {
        Ok(Self(tileproof_core::Game::new(policy.rules()?, seed.parse().map_err(bad_value)?)))
    }

    /// The points, or none if the move changes nothing or the game is over.
    fn play(&mut self, direction: &str) -> PyResult<Option<u64>> {
        Ok(self.0.play(direction.parse().map_err(bad_value)?).ok().map(|turn| turn.points))
    }

    fn undo(&mut self) -> bool {
        self.0.undo().is_some()
    }

    /// The moves that stand, and the number that were taken back.
    fn history(&self) -> (Vec<&'static str>, u64) {
        (self.0.moves().iter().map(|direction| direction.name()).collect(), self.0.undos())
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
