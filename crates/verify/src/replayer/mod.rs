//! The plain replay of any log, entry by entry. It explains faults, and is the reference for the
//! fast engines.

mod boards;
mod moves;
mod observed;
mod opening;
mod paid_break;
mod quick;
mod statements;

use std::collections::VecDeque;
use std::slice;

use tileproof_core::{Board, Dealer, Position, Spawn};
use tileproof_record::{Action, Event, Moment, Replay, Spawns, Statement};

use self::observed::Observed;
#[cfg(feature = "engine-test")]
pub(crate) use self::statements::is_sum_of_some;
use crate::claim::Checked;
use crate::history::Played;
use crate::outcome::{Ending, Outcome};
use crate::problem::Faults;
use crate::site::SiteCheck;
use crate::words::counted;
use crate::{Boards, Code, History, Note, Problem};

/// What a replay found.
pub(crate) struct Replayed {
    pub outcome: Outcome,
    pub history: History,
    pub problems: Vec<Problem>,
    pub notes: Vec<Note>,
    /// The claims that the last entry's statements made.
    pub checked: Checked,
    pub site: Option<Box<SiteCheck>>,
    pub has_rewards: bool,
    pub has_legal_moves: bool,
}

impl History {
    /// Replays a game, legal or not. None if it has no play, only claims.
    pub fn of(replay: &Replay) -> Option<Self> {
        (replay.spawns != Spawns::Unknown).then(|| Replayer::run(replay).history)
    }

    /// The same, for showing a game. If it has a fault and no undo, moves that change nothing are
    /// steps too, so that each step has the number that a problem would give it.
    #[doc(hidden)]
    pub fn to_show(replay: &Replay) -> Option<Self> {
        let history = Self::of(replay)?;
        let has_fault = history.first_fault.is_some() || history.false_statement.is_some();
        let is_renumbered = has_fault
            && history.undos == replay.undos
            && history.played.len() < replay.events.len();
        Some(if is_renumbered { Replayer::run_listing(replay, true).history } else { history })
    }
}

pub(crate) struct Replayer<'a> {
    replay: &'a Replay,
    opening: Position,
    now: Outcome,
    dealer: Option<Dealer>,
    site: Option<Box<SiteCheck>>,
    logged_spawns: Option<slice::Iter<'a, Spawn>>,
    framed_spawns: slice::Iter<'a, Option<Spawn>>,
    played: Vec<Played>,
    jumps: Vec<(usize, Position)>,
    /// The position before each of the last moves, with its counts of spawns and 4s, if the log
    /// has any undo.
    earlier: Option<VecDeque<(Position, u64, u64)>>,
    /// The time since the last move that counts.
    millis: Option<u32>,
    faults: Faults,
    steps_before_fault: Option<usize>,
    /// Those that are still to be checked.
    statements: &'a [Statement],
    observed: Observed,
    notes: Vec<Note>,
    /// Whether the history gets the moves that change nothing.
    lists_idle: bool,
}

impl<'a> Replayer<'a> {
    pub(crate) fn run(replay: &'a Replay) -> Replayed {
        Self::run_listing(replay, false)
    }

    fn run_listing(replay: &'a Replay, lists_idle: bool) -> Replayed {
        let mut replayer = Self::new(replay, lists_idle);
        if replayer.enter_all().is_some() {
            let replayed = replayer.finish();
            let has_fault =
                replayed.problems.iter().any(|found| found.code() != Code::RewardMismatch);
            if !has_fault || replay.events.folded().1.is_empty() {
                return replayed;
            }
        }
        // A fault is explained by all that the log says.
        let mut unfolded = replay.clone();
        unfolded.unfold(0);
        Replayer::run_listing(&unfolded, lists_idle)
    }

    fn new(replay: &'a Replay, lists_idle: bool) -> Self {
        let events = &replay.events;
        Self {
            replay,
            opening: Position::new(replay.rules),
            now: Outcome { undos: replay.undos, ..Outcome::at(Position::new(replay.rules)) },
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
            statements: &replay.statements,
            observed: Observed::new(Board::empty(replay.rules.size())),
            notes: Vec::new(),
            lists_idle,
        }
    }

    /// None if it stops at a folded step.
    fn enter_all(&mut self) -> Option<()> {
        self.open();
        self.observed.before = *self.now.position.board();
        self.observe(Moment::after(0));
        let (mut entries, (claims, mut folded)) =
            (self.replay.events.iter(), self.replay.events.folded());
        if self.now.ending == Ending::Known {
            self.play_quickly(&mut entries);
        }
        while entries.len() > 0 {
            if self.now.ending != Ending::Known {
                // Without the last spawn there is no board to make this entry on.
                self.lose_track();
                break;
            }
            let first = self.faults.entry as usize + 1;
            if folded.first().is_none_or(|step| step.entry as usize != first) {
                self.enter(entries.next()?);
                continue;
            }
            self.observe(Moment::before(first));
            // The steps up to a gap, or to the next statement that is not folded.
            let stated = self.statements.first().map_or(Moment::END, |next| next.moment);
            let count = folded.partition_point(|step| Moment::before(step.entry as usize) < stated);
            let is_unbroken = |count: usize| folded[count - 1].entry as usize == first + count - 1;
            let count = if is_unbroken(count) {
                count
            } else {
                (1..count).take_while(|&count| is_unbroken(count)).count()
            };
            self.follow_quickly(claims, folded.split_off(..count)?)?;
            entries.nth(count - 1);
            self.observe(Moment::after(first + count - 1));
        }
        Some(())
    }

    #[inline]
    fn enter(&mut self, event: Event) {
        self.faults.entry += 1;
        self.spend(event.millis);
        if self.statements.is_empty() {
            return self.carry_out(event);
        }
        let entry = self.faults.entry as usize;
        self.observe(Moment::before(entry));
        let (before, moves, skipped) = (self.now.position, self.played.len(), self.now.skipped);
        self.carry_out(event);
        let observed = &mut self.observed;
        (observed.before, observed.is_idle) = (*before.board(), self.now.skipped > skipped);
        observed.last_move = self.played.get(moves).map(|played| played.direction);
        observed.points = self
            .now
            .position
            .score()
            .checked_sub(before.score())
            .filter(|_| event.action != Action::Undo);
        self.observe(Moment::after(entry));
    }

    #[inline]
    fn carry_out(&mut self, event: Event) {
        let stated = match event.action {
            Action::Move(_) => self.framed_spawns.next().copied().flatten(),
            _ => None,
        };
        let (steps, jumps) = (self.played.len(), self.jumps.len());
        match event.seen {
            Some(seen) => self.enter_observed(event.action, seen, stated),
            None => self.act(event.action, stated),
        }
        if self.lists_idle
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
        let Observed { checked, has_rewards, has_legal_moves, .. } = self.observed;
        let asides = self.observed.into_problems();
        let false_statement =
            asides.iter().find(|problem| problem.code() != Code::RewardMismatch).cloned();
        problems.extend(asides);
        let Outcome { position: end, ending, partial, undos, .. } = self.now;
        let history = History {
            opening: self.opening,
            played: self.played,
            jumps: self.jumps,
            end,
            ending,
            partial,
            undos,
            first_fault,
            false_statement,
        };
        Replayed {
            outcome: self.now,
            history,
            problems,
            notes: self.notes,
            checked,
            site: self.site,
            has_rewards,
            has_legal_moves,
        }
    }
}
