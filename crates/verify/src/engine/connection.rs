//! Sends requests to a live engine, starts it a new game where play would, and restarts it if it fails.

use tileproof_core::Tile;
use tileproof_record::text::counted;

use super::protocol::{Answer, Request, Trial};
use super::setup::{Engine, EngineTest};
use crate::{Code, Note, Problem, Verdict};

const MOST_RESTARTS: usize = 5;
/// A score from here on does not fit a signed 16-bit number.
const LARGE_SCORE: u64 = 1 << 15;

pub(super) struct Connection<'a> {
    engine: &'a mut dyn Engine,
    test: EngineTest,
    has_answered: bool,
    /// Whether the last answer ended or won its game. An engine may keep such a flag until a new game.
    needs_new_game: bool,
    /// The first failure, and what the engine wrote on the side before it.
    failure: Option<(String, Vec<String>)>,
    restarts: usize,
    is_open: bool,
}

impl<'a> Connection<'a> {
    pub(super) fn new(engine: &'a mut dyn Engine, test: EngineTest) -> Self {
        Self {
            engine,
            test,
            has_answered: false,
            needs_new_game: false,
            failure: None,
            restarts: 0,
            is_open: true,
        }
    }

    /// Whether the engine still takes requests.
    pub(super) fn is_open(&self) -> bool {
        self.is_open
    }

    pub(super) fn show_progress(&mut self, share: f64) {
        self.engine.progress(share);
    }

    /// The engine's answer. None if it fails, or has failed for good.
    pub(super) fn ask(&mut self, request: Request) -> Option<Answer> {
        let loads_a_board = matches!(request, Request::Move(Trial { continues: false, .. }));
        if loads_a_board && self.needs_new_game && !self.test.slides_only {
            self.ask(Request::Opening)?;
        }
        if !self.is_open {
            return None;
        }
        let size = self.test.rules.size();
        let line = self.engine.ask(&request.to_json(size));
        let line = line.map_err(|cause| self.fail(request, cause, self.has_answered)).ok()?;
        let answer =
            Answer::parse(&line, size).map_err(|cause| self.fail(request, cause, false)).ok()?;
        self.has_answered = true;
        self.needs_new_game = [answer.over, answer.won].contains(&Some(true))
            || answer.board.is_stuck()
            || answer.board.max_tile() >= Some(Tile::WINNING);
        Some(answer)
    }

    /// Records a failure. An engine that never answered, or breaks the protocol, is not restarted.
    fn fail(&mut self, request: Request, cause: String, may_restart: bool) {
        let hint = match request {
            Request::Move(Trial { board, score, .. })
                if board.max_tile() > Some(Tile::WINNING) || score >= LARGE_SCORE =>
            {
                "; if it has a limit, state --max-tile"
            }
            Request::Opening if !self.has_answered => ", which asks for an opening",
            _ => "",
        };
        let line = request.to_json(self.test.rules.size());
        self.failure.get_or_insert_with(|| {
            (format!("{cause}. The request was {line}{hint}"), self.engine.remarks())
        });
        self.is_open = may_restart && self.restarts < MOST_RESTARTS && self.engine.restart();
        self.restarts += usize::from(self.is_open);
        self.needs_new_game = true;
    }

    /// Puts the first failure, if there was one, first among a verdict's problems.
    pub(super) fn report_failure(self, verdict: &mut Verdict) {
        let Some((mut message, remarks)) = self.failure else { return };
        if self.restarts > 0 {
            message += &format!(" (the test went on after {})", counted(self.restarts, "restart"));
        }
        verdict.problems.insert(0, Problem::new(Code::EngineFailure, message));
        verdict.notes.extend(remarks.into_iter().map(Note::EngineSaid));
    }
}
