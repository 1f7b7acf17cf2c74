//! The plain replay of any log, entry by entry. It explains faults, and is the reference for the
//! fast engines.

mod observed;
mod opening;
mod paid_break;
mod quick;
mod statements;

use std::collections::VecDeque;
use std::slice;

use tileproof_core::{Board, Dealer, Direction, MoveError, Position, Spawn, SpawnError, Tile};
use tileproof_record::{Action, Event, Moment, Nibbles, Replay, Spawns, Statement};

#[cfg(feature = "engine-test")]
pub(crate) use self::statements::is_sum_of_some;
use crate::claim::Checked;
use crate::diagnosis::Diagnosis;
use crate::fast::Slider;
use crate::history::Played;
use crate::outcome::{Ending, Outcome};
use crate::problem::Faults;
use crate::site::SiteCheck;
use crate::words::counted;
use crate::{Boards, Code, History, Note, Problem};

/// How many moves in a row can be taken back. Each keeps a position in memory until then.
const UNDO_DEPTH: usize = 100_000;

/// How many faulty boards a history follows. A log with more is replayed and judged in full, but
/// its later boards are not worth the memory.
const MOST_JUMPS: usize = 200_000;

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

/// What a replay keeps for checking a log's statements.
struct Observed {
    /// The board before the last entry, its move if that counted, its points unless it was an undo,
    /// and whether it was a move that changes nothing.
    before: Board,
    last_move: Option<Direction>,
    points: Option<u64>,
    is_idle: bool,
    /// The last logged score less the computed one, so that one slip is one fault.
    score_offset: i128,
    /// Whether a step since then broke the rules, so that its points are anyone's guess.
    score_is_adrift: bool,
    /// The logged scores, and those of them that are the sum of the tiles.
    scores: u64,
    tile_sums: u64,
    /// The false scores, if that is a pattern and if it is not.
    as_tile_sums: Faults,
    as_scores: Faults,
    /// What else is wrong beside the play, whose moves may all be legal.
    asides: Faults,
    /// Whether the game was flagged as ended on making 2048.
    ends_at_win: bool,
    checked: Checked,
    has_rewards: bool,
    has_legal_moves: bool,
}

impl Observed {
    fn new(before: Board) -> Self {
        let (last_move, points, is_idle, score_offset, score_is_adrift, scores, tile_sums) =
            Default::default();
        let (as_tile_sums, as_scores, asides, ends_at_win, checked, has_rewards, has_legal_moves) =
            Default::default();
        Self {
            before,
            last_move,
            points,
            is_idle,
            score_offset,
            score_is_adrift,
            scores,
            tile_sums,
            as_tile_sums,
            as_scores,
            asides,
            ends_at_win,
            checked,
            has_rewards,
            has_legal_moves,
        }
    }

    fn into_problems(self) -> Vec<Problem> {
        /// One or two scores can be the sum of the tiles by chance.
        const FEWEST_FOR_PATTERN: u64 = 3;
        let is_pattern =
            self.tile_sums >= FEWEST_FOR_PATTERN && self.tile_sums * 4 >= self.scores * 3;
        let scores = if is_pattern { self.as_tile_sums } else { self.as_scores };
        [scores.into_problems(), self.asides.into_problems()].concat()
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

    /// Carries out an action whose result the log does not show.
    #[inline]
    fn act(&mut self, action: Action, spawn: Option<Spawn>) {
        match action {
            Action::Move(direction) => self.play(direction, spawn),
            Action::Undo => self.undo(),
            Action::Break => self.take_break(),
            _ => self.now.ending = Ending::LastSpawnUnknown,
        }
    }

    #[inline]
    fn spend(&mut self, millis: Option<u32>) {
        if let Some(millis) = millis {
            self.millis = Some(self.millis.unwrap_or(0).saturating_add(millis));
        }
    }

    #[inline]
    fn play(&mut self, direction: Direction, stated: Option<Spawn>) {
        let before = self.now.position;
        match self.now.position.slide(direction) {
            Ok(_) => {
                self.remember(before);
                let is_due = !self.now.position.board().is_full();
                let spawn = if is_due { self.spawn(stated, Some(before.board())) } else { None };
                self.record(
                    direction,
                    spawn,
                    is_due && spawn.is_none() && self.now.ending != Ending::LastSpawnUnknown,
                );
            }
            Err(MoveError::NoChange) if self.replay.spawns.is_compact() => {
                self.refuse_no_op(direction, stated)
            }
            Err(MoveError::NoChange) => self.now.skipped += 1,
            Err(_) => self.refuse_late_move(),
        }
    }

    #[inline]
    fn remember(&mut self, before: Position) {
        if let Some(earlier) = &mut self.earlier {
            if earlier.len() == UNDO_DEPTH {
                earlier.pop_front();
            }
            earlier.push_back((before, self.now.spawns, self.now.fours));
        }
    }

    #[inline]
    fn record(&mut self, direction: Direction, spawn: Option<Spawn>, is_faulty: bool) {
        let (entry, millis) = (self.faults.entry as u32, self.millis.take());
        let empty =
            spawn.and_then(|spawn| empty_before(spawn, *self.now.position.board())).unwrap_or(0);
        self.played.push(Played { direction, spawn, entry, millis, is_faulty, empty });
        if is_faulty {
            self.note_jump();
        }
    }

    /// Places the next tile, from the seed or else from the log, and returns it if it is legal.
    #[inline]
    fn spawn(&mut self, stated: Option<Spawn>, before: Option<&Board>) -> Option<Spawn> {
        let slid = *self.now.position.board();
        let dealt = self.dealer.as_mut().and_then(|dealer| dealer.deal(&slid));
        let logged =
            self.logged_spawns.as_mut().map(|spawns| spawns.next().copied()).or(stated.map(Some));
        let boards = || Boards { before: before.copied(), expected: Some(slid), logged: None };
        let spawn = match (dealt, logged) {
            (Some(dealt), Some(logged)) if logged != Some(dealt) => {
                self.fault(Code::SpawnMismatch, || {
                    let logged = logged.map_or("no more spawns".into(), |spawn| spawn.to_string());
                    (format!("the seed deals {dealt}, but the log has {logged}"), boards())
                });
                dealt
            }
            (Some(spawn), _) | (None, Some(Some(spawn))) => spawn,
            (None, Some(None)) => {
                self.fault(Code::MissingSpawn, || ("the log has no more spawns".into(), boards()));
                self.now.ending = Ending::Lost;
                return None;
            }
            (None, None) => {
                self.now.ending = Ending::LastSpawnUnknown;
                return None;
            }
        };
        if let (Some(site), Some(before), None) = (&mut self.site, before, self.steps_before_fault)
        {
            site.observe(self.faults.entry, before, &slid, spawn);
        }
        self.count_spawn(spawn.tile);
        if let Err(error) = self.now.position.place(spawn) {
            self.refuse_spawn(spawn, error, boards());
            return None;
        }
        Some(spawn)
    }

    #[inline]
    fn count_spawn(&mut self, tile: Tile) {
        self.now.spawns += 1;
        self.now.fours += u64::from(tile == Tile::FOUR);
    }

    #[cold]
    fn refuse_spawn(&mut self, spawn: Spawn, error: SpawnError, boards: Boards) {
        let Diagnosis { code, message } = Diagnosis::of_spawn(spawn, error);
        self.fault(code, || (message, boards));
        if matches!(error, SpawnError::OffBoard | SpawnError::Occupied(_)) {
            self.now.ending = Ending::Lost;
        } else {
            self.force(spawn);
        }
    }

    /// Puts a tile where the log has it, though the rules would not.
    fn force(&mut self, spawn: Spawn) {
        let mut board = *self.now.position.board();
        board.set(spawn.cell, Some(spawn.tile));
        self.resume_from(board);
    }

    fn resume_from(&mut self, board: Board) {
        self.now.position = Position::resume(self.replay.rules, board, self.now.position.score());
    }

    /// Goes on from a board that no move gave.
    fn jump_to(&mut self, board: Board) {
        self.resume_from(board);
        self.note_jump();
    }

    fn note_jump(&mut self) {
        if self.jumps.len() < MOST_JUMPS {
            self.jumps.push((self.played.len(), self.now.position));
        }
    }

    #[cold]
    fn refuse_no_op(&mut self, direction: Direction, stated: Option<Spawn>) {
        let boards = self.this_board();
        let are_stated = matches!(self.replay.spawns, Spawns::Listed { .. } | Spawns::Site { .. });
        let logged = self.logged_spawns.as_mut().filter(|_| are_stated).and_then(Iterator::next);
        match logged.copied().or(stated) {
            Some(spawn) => {
                let message =
                    || format!("the log spawns {spawn} after {direction}, which changes nothing");
                self.fault(Code::SpawnAfterNoOp, || (message(), boards));
                self.force(spawn);
                self.jump_to(*self.now.position.board());
            }
            None => {
                let message = || {
                    format!(
                        "{direction} changes nothing, and this format holds effective moves only"
                    )
                };
                self.fault(Code::NoOpMove, || (message(), boards));
            }
        }
    }

    #[cold]
    fn refuse_late_move(&mut self) {
        let boards = self.this_board();
        self.fault(Code::MoveAfterGameOver, || ("the game was already over".into(), boards));
    }

    fn this_board(&self) -> Boards {
        Boards { before: Some(*self.now.position.board()), ..Boards::default() }
    }

    fn undo(&mut self) {
        let Some(undone) = self.played.pop() else {
            self.now.skipped += 1;
            return;
        };
        let Some(earlier) = self.earlier.as_mut().and_then(VecDeque::pop_back) else {
            let message = || format!("more than {UNDO_DEPTH} moves in a row are taken back");
            self.fault(Code::OverLimit, || (message(), Boards::default()));
            self.now.ending = Ending::Lost;
            return;
        };
        (self.now.position, self.now.spawns, self.now.fours) = earlier;
        self.now.undos = self.now.undos.saturating_add(1);
        self.spend(undone.millis);
        self.jumps.truncate(self.jumps.partition_point(|(moves, _)| *moves <= self.played.len()));
        if let Some(dealer) = &mut self.dealer {
            dealer.seek(self.now.spawns);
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

/// The cells that were empty before `spawn` came onto `board`, if that fits in a register.
fn empty_before(spawn: Spawn, mut board: Board) -> Option<u64> {
    let slider = Slider::new(board.size())?;
    board.set(spawn.cell, None);
    Some(slider.empty_cells(Nibbles::of(&board)?))
}
