//! Games to draw. Each file is replayed once, however many markers show it.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use tileproof_core::{Board, Position};
use tileproof_logs::ReadOptions;
use tileproof_record::Replay;
use tileproof_render::{Diagram, Film, Situation, Span};
use tileproof_verify::History;

use crate::inputs::read_game;
use crate::terminal;

/// About 100 MB of films.
const MOST_MOVES_KEPT: usize = 10_000_000;

#[derive(Default)]
pub(crate) struct Games {
    /// By file, number in the file, and the options of reading as text.
    kept: HashMap<(PathBuf, Option<NonZeroUsize>, String), Rc<Footage>>,
    moves: usize,
}

impl Games {
    pub(super) fn read(
        &mut self,
        path: &Path,
        game: Option<NonZeroUsize>,
        options: &ReadOptions,
    ) -> Result<Rc<Footage>> {
        let key = (path.canonicalize().unwrap_or(path.into()), game, format!("{options:?}"));
        if let Some(footage) = self.kept.get(&key) {
            return Ok(footage.clone());
        }
        let footage = Rc::new(Footage::of(&read_game(path, game, options)?));
        if self.moves > MOST_MOVES_KEPT {
            *self = Self::default();
        }
        if let Footage::Played { film, .. } = &*footage {
            self.moves += film.moves();
        }
        self.kept.insert(key, footage.clone());
        Ok(footage)
    }
}

/// What can be drawn of a replay.
pub(super) enum Footage {
    /// The board that it claims, with no play.
    Claimed(Option<Board>),
    Played {
        film: Box<Film>,
        opening: Position,
        end: Position,
        /// The last move whose board is true, and what is wrong with the next.
        fault: Option<(usize, String)>,
    },
}

impl Footage {
    pub(super) fn of(replay: &Replay) -> Self {
        let Some(history) = History::to_show(replay) else {
            return Self::Claimed(replay.claims.board);
        };
        let mut fault = None;
        if let Some((_, problem)) = history.first_fault() {
            // Other faults, such as a wrong score, leave the boards true.
            match history.steps().position(|step| step.is_faulty) {
                Some(last) => fault = Some((last, problem.to_string())),
                None => terminal::warning(format_args!("the game is not valid: {problem}")),
            }
        }
        let film = Box::new(Film::new(history.opening(), history.frames()));
        let opening =
            Position::resume(history.rules(), *history.opening(), history.opening_score());
        Self::Played { film, opening, end: *history.end(), fault }
    }

    /// The moves `at`, or else the `usual` ones, and the last of their boards.
    pub(super) fn diagram(
        &self,
        at: Option<Span>,
        usual: Span,
        most: usize,
    ) -> Result<(Diagram, Situation)> {
        match self {
            Self::Claimed(board) => {
                let board = board.filter(|_| at.is_none()).context("found no moves to draw")?;
                Ok((Diagram::board(board), Situation::after(board.into(), &[])?))
            }
            Self::Played { film, opening, end, fault } => {
                let span = at.unwrap_or(usual);
                let (_, last) = span.bounds(film.moves(), usize::MAX)?;
                if let Some((true_to, fault)) =
                    fault.as_ref().filter(|(true_to, _)| last > *true_to)
                {
                    bail!(
                        "the game breaks the rules ({fault}); --at {true_to} is the last board to draw"
                    );
                }
                let position = match film.frame(last) {
                    None => *opening,
                    Some(_) if last == film.moves() => *end,
                    Some(frame) => Position::resume(end.rules(), frame.after, frame.score),
                };
                Ok((film.diagram(span, most)?, position.into()))
            }
        }
    }
}
