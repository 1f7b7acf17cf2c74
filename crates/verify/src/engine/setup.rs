//! What a caller hands in.

use tileproof_core::{Rules, Tile};

/// What to test an engine on.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct EngineTest {
    /// The engine's rules.
    pub rules: Rules,
    /// No request has or makes a larger tile than this. The default is the largest that a game of
    /// the board's size can make.
    pub max_tile: Option<Tile>,
    /// Whether it answers with the board after the slide, and spawns elsewhere.
    pub slides_only: bool,
    /// Whether to go through ten times as many positions.
    pub deep: bool,
}

/// Something that answers requests, each a JSON object on one line. Any function from a request to
/// an answer is one.
pub trait Engine {
    /// The answer, or why there is none.
    fn ask(&mut self, request: &str) -> Result<String, String>;

    /// Hears what share of the test is done.
    fn progress(&mut self, _share: f64) {}

    /// Makes the engine ready for more requests after one failed, and returns whether it is.
    fn restart(&mut self) -> bool {
        true
    }

    /// What the engine wrote on the side before it failed.
    fn remarks(&mut self) -> Vec<String> {
        Vec::new()
    }
}

impl<F: FnMut(&str) -> Result<String, String>> Engine for F {
    fn ask(&mut self, request: &str) -> Result<String, String> {
        self(request)
    }
}
