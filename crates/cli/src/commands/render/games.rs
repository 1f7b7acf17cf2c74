//! Games to draw. Each file is replayed once, however many markers show it.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use tileproof_logs::ReadOptions;
use tileproof_record::Replay;
use tileproof_render::Film;
use tileproof_verify::History;

use crate::inputs::read_game;
use crate::terminal;

/// About 100 MB of films.
const MOST_MOVES_KEPT: usize = 10_000_000;

#[derive(Default)]
pub(crate) struct FilmCache {
    /// By file, number in the file, and the options of reading as text.
    kept: HashMap<(PathBuf, Option<NonZeroUsize>, String), Rc<Film>>,
    moves: usize,
}

impl FilmCache {
    pub(super) fn read(
        &mut self,
        path: &Path,
        game: Option<NonZeroUsize>,
        options: &ReadOptions,
    ) -> Result<Rc<Film>> {
        let key = (path.canonicalize().unwrap_or(path.into()), game, format!("{options:?}"));
        if let Some(film) = self.kept.get(&key) {
            return Ok(film.clone());
        }
        let film = film_of(&read_game(path, game, options)?);
        let film = Rc::new(film.with_context(|| path.display().to_string())?);
        if self.moves > MOST_MOVES_KEPT {
            *self = Self::default();
        }
        self.moves += film.moves();
        self.kept.insert(key, film.clone());
        Ok(film)
    }
}

/// The film of a replay. A fault that leaves its boards true gets a warning.
pub(super) fn film_of(replay: &Replay) -> Result<Film> {
    let film = History::film_of(replay)?;
    if let Some((fault, None)) = &film.fault {
        terminal::warning(format_args!("the game is not valid: {fault}"));
    }
    Ok(film)
}
