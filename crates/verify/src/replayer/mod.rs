//! The plain replay of any log, entry by entry. It explains faults, and is the reference for the
//! fast engines.

mod boards;
mod bulk;
mod columns;
mod moves;
mod opening;
mod paid_break;
mod trace;

use std::collections::VecDeque;
use std::slice;

use tileproof_core::kernel::BoardColumn;
use tileproof_core::{Board, Dealer, Position, Spawn};
use tileproof_record::{Action, Anomaly, Event, Replay, Spawns};

use self::trace::ReplayTrace;
use crate::claim_kind::ClaimKinds;
use crate::game_end::{Ending, GameEnd};
use crate::history::PlayedMove;
use crate::problem::Faults;
use crate::site::SiteCheck;
use crate::{Boards, Code, History, Note, Problem};
use tileproof_record::text::counted;

/// What a replay found.
pub(crate) struct Replayed {
    pub outcome: GameEnd,
    pub history: History,
    pub problems: Vec<Problem>,
    pub notes: Vec<Note>,
    /// The claims that the log's columns made.
    pub checked: ClaimKinds,
    pub site: Option<Box<SiteCheck>>,
    /// The columns that only resemble a claim, and do not fit it.
    pub unchecked: Vec<String>,
}

impl History {
    /// Replays a game, legal or not. None if it has no play, only claims.
    pub fn of(replay: &Replay) -> Option<Self> {
        (replay.spawns != Spawns::Unknown).then(|| Replayer::run(replay).history)
    }

    /// Replays a game to be shown. If it has a fault and no undo, no-op moves are steps too, so
    /// that each step has the number that a problem would give it.
    pub fn to_show(replay: &Replay) -> Option<Self> {
        let history = Self::of(replay)?;
        let has_fault = history.first_fault.is_some() || history.false_claim.is_some();
        let is_renumbered = has_fault
            && history.undos == replay.undos
            && history.played.len() < replay.events.len();
        Some(if is_renumbered { Replayer::run_listing(replay, true).history } else { history })
    }
}

pub(crate) struct Replayer<'a> {
    replay: &'a Replay,
    opening: Position,
    now: GameEnd,
    dealer: Option<Dealer>,
    site: Option<Box<SiteCheck>>,
    logged_spawns: Option<slice::Iter<'a, Spawn>>,
    framed_spawns: slice::Iter<'a, Option<Spawn>>,
    played: Vec<PlayedMove>,
    jumps: Vec<(usize, Position)>,
    /// The position before each of the last moves, with its counts of spawns and 4s, if the log
    /// has any undo.
    earlier: Option<VecDeque<(Position, u64, u64)>>,
    /// The time since the last move that counts.
    millis: Option<u32>,
    faults: Faults,
    steps_before_fault: Option<usize>,
    /// The anomalies of the entries that are still to come.
    anomalies: &'a [Anomaly],
    trace: ReplayTrace,
    /// What is wrong beside the play, whose moves may all be legal.
    false_claims: Vec<Problem>,
    checked: ClaimKinds,
    unchecked: Vec<String>,
    notes: Vec<Note>,
    /// Whether the history gets the moves that change nothing.
    lists_no_ops: bool,
}

impl<'a> Replayer<'a> {
    pub(crate) fn run(replay: &'a Replay) -> Replayed {
        Self::run_listing(replay, false)
    }

    fn run_listing(replay: &'a Replay, lists_no_ops: bool) -> Replayed {
        let mut replayer = Self::new(replay, lists_no_ops);
        replayer.enter_all();
        if let Some(log) = &replay.steps {
            replayer.check_columns(log);
        }
        replayer.finish()
    }

    fn new(replay: &'a Replay, lists_no_ops: bool) -> Self {
        let events = &replay.events;
        Self {
            replay,
            opening: Position::new(replay.rules),
            now: GameEnd { undos: replay.undos, ..GameEnd::at(Position::new(replay.rules)) },
            dealer: replay.seed().map(|seed| Dealer::new(replay.rules, seed)),
            site: SiteCheck::of(replay),
            logged_spawns: replay.spawns.list().map(<[Spawn]>::iter),
            framed_spawns: match &replay.spawns {
                Spawns::Frames { spawns, .. } => spawns.iter(),
                _ => [].iter(),
            },
            played: Vec::with_capacity(events.len()),
            jumps: Vec::new(),
            earlier: events.has_undo().then(VecDeque::new),
            millis: None,
            faults: Faults::default(),
            steps_before_fault: None,
            anomalies: &replay.anomalies,
            trace: ReplayTrace {
                boards: BoardColumn::new(replay.rules.size()),
                ..ReplayTrace::default()
            },
            false_claims: Vec::new(),
            checked: ClaimKinds::default(),
            unchecked: Vec::new(),
            notes: Vec::new(),
            lists_no_ops,
        }
    }

    fn enter_all(&mut self) {
        self.open();
        let mut entries = self.replay.events.iter();
        if self.now.ending == Ending::Known {
            self.play_in_bulk(&mut entries);
        }
        let checked = self.check_logged_steps();
        while entries.len() > 0 {
            if self.now.ending != Ending::Known {
                // Without the last spawn there is no board to make this entry on.
                return self.lose_track();
            }
            let accepted =
                self.accept(checked.get(self.faults.entry as usize..).unwrap_or_default());
            if let Some(event) = entries.nth(accepted) {
                self.enter(event);
            }
        }
    }

    /// The board that the log shows after an entry.
    fn logged_board(&self, entry: usize) -> Option<Board> {
        self.replay.steps.as_ref()?.boards.get(entry)
    }

    /// Keeps the score and the board, if the log has claims to check against them.
    fn extend_trace(&mut self) {
        if let Some(log) = self.replay.steps.as_ref().filter(|_| self.now.ending != Ending::Lost) {
            self.trace.scores.push(self.now.position.score());
            if log.boards.is_empty() {
                self.trace.boards.push(self.now.position.board());
            }
        }
    }

    #[inline]
    fn enter(&mut self, event: Event) {
        self.faults.entry += 1;
        self.spend(event.millis);
        let stated = match event.action {
            Action::Move(_) => self.framed_spawns.next().copied().flatten(),
            _ => None,
        };
        let steps = self.played.len();
        let jumps = self.jumps.len();
        match &self.replay.steps {
            Some(log) => self.enter_logged(log, event.action, stated),
            None => self.act(event.action, stated),
        }
        if self.lists_no_ops
            && self.played.len() == steps
            && let Action::Move(direction) = event.action
        {
            let has_jumped = self.jumps.drain(jumps..).next().is_some();
            self.record(direction, None, has_jumped);
        }
    }

    fn lose_track(&mut self) {
        if std::mem::replace(&mut self.now.ending, Ending::Lost) == Ending::LastSpawnUnknown {
            self.fault(Code::Malformed, || {
                ("the log shows no board or spawn after this move".into(), Boards::default())
            });
        }
    }

    fn fault(&mut self, code: Code, describe: impl FnOnce() -> (String, Boards)) {
        self.steps_before_fault.get_or_insert(self.played.len());
        self.faults.add(code, describe);
    }

    fn finish(mut self) -> Replayed {
        let unused = self.logged_spawns.as_ref().map_or(0, ExactSizeIterator::len);
        if unused > 0 && self.now.ending == Ending::Known && self.steps_before_fault.is_none() {
            let message = || format!("the log has {} than moves", counted(unused, "more spawn"));
            self.fault(Code::SpawnMismatch, || (message(), Boards::default()));
        }
        self.now.moves = self.played.iter().filter(|played| !played.is_faulty).count() as u64;
        self.note_breaks();
        let mut problems = self.faults.into_problems();
        let first_fault = self.steps_before_fault.zip(problems.first().cloned());
        let first_fault = first_fault.map(|(steps, fault)| (steps.min(self.played.len()), fault));
        let false_claim = self
            .false_claims
            .iter()
            .find(|problem| problem.code() != Code::RewardMismatch)
            .cloned();
        let score_codes = [
            Code::ImpossibleScore,
            Code::ScoreMismatch,
            Code::ScoreMissesMerge,
            Code::ScoreIsTileSum,
        ];
        let has_false_score =
            self.false_claims.iter().any(|problem| score_codes.contains(&problem.code()));
        problems.append(&mut self.false_claims);
        let GameEnd { position: mut end, ending, partial, undos, .. } = self.now;
        // A partial log's score counts on from its first one, unless some score of it is false.
        if partial && has_false_score {
            let logged = self.opening.score();
            let jumps = self.jumps.iter_mut().map(|(_, position)| position);
            for position in jumps.chain([&mut self.opening, &mut end]) {
                *position = Position::resume(
                    position.rules(),
                    *position.board(),
                    position.score().saturating_sub(logged),
                );
            }
        }
        let history = History {
            opening: self.opening,
            played: self.played,
            jumps: self.jumps,
            end,
            ending,
            partial,
            undos,
            first_fault,
            false_claim,
        };
        Replayed {
            outcome: self.now,
            history,
            problems,
            notes: self.notes,
            checked: self.checked,
            site: self.site,
            unchecked: self.unchecked,
        }
    }
}
