//! One game of a step log, as its intervals come in.

use tileproof_core::{Board, Tile};

use super::infer::{Column, Layout};
use super::intervals::{Interval, Shown};
use super::link::{Link, is_young};
use super::names::Words;
use super::rows::Value;
use super::summary::{Summary, read_names};
use crate::read::split::too_large;
use crate::{Action, BoardTiming, Note, ReadError, Replay, Seen, Spawns};

/// What a step counts for against the size limit, whatever its text takes.
const STEP_BYTES: usize = 64;

const TRUNCATED: &str = "the game was truncated";

/// What the games before it tell about one.
#[derive(Default)]
pub(super) struct Earlier {
    /// The length of the last game that was flagged as done with moves left.
    cut_off_at: Option<usize>,
    /// Their largest tile, which a closing line may be about.
    best_tile: Option<Tile>,
}

pub(super) struct Game {
    replay: Replay,
    board: Board,
    /// The largest tile before the last step.
    earlier_max: Option<Tile>,
    /// The last logged score, if no step has followed it.
    score: Option<u64>,
    /// Whether a flag has said that the game is at its end.
    is_flagged: bool,
    /// Whether the last board is unknown, or the last entry changed nothing.
    lacks_board: bool,
    is_idle: bool,
    counter: Option<i64>,
    /// A board that was shown between two steps, and does not match the one before it.
    jump: Option<Board>,
    is_too_long: bool,
    summary: Summary,
}

fn is_truncated(interval: &Interval, layout: &Layout) -> bool {
    layout
        .truncated
        .as_ref()
        .is_some_and(|name| interval.values(name).any(|value| value.flag() == Some(true)))
}

/// Whether an interval says that its step is the game's last.
fn is_flagged(interval: &Interval, layout: &Layout) -> bool {
    let end = layout.end.as_ref().filter(|end| !end.column.is_of_start);
    is_truncated(interval, layout)
        || end.and_then(|end| end.column.value(interval)?.flag()) == Some(true)
}

fn action_in(interval: &Interval, layout: &Layout) -> Option<Action> {
    layout.moves.as_ref()?.action(interval)
}

impl Game {
    pub(super) fn begin(interval: &Interval, (board, stray): Shown, layout: &Layout) -> Self {
        let mut replay =
            Replay::new(layout.rules(board.size()), Spawns::Boards { first: board, score: None });
        replay.notes.extend(layout.notes.iter().cloned().map(Note::StepLog));
        replay.notes.extend(stray.map(|number| {
            Note::StepLog(format!(
                "the first board has a {number}, which is no tile and was left out"
            ))
        }));
        let mut game = Game {
            replay,
            board,
            earlier_max: None,
            score: None,
            is_flagged: false,
            lacks_board: false,
            is_idle: false,
            counter: None,
            jump: None,
            is_too_long: false,
            summary: Summary::default(),
        };
        // The fields of a step that ended the game before say nothing of this one.
        let is_own = interval.from.is_none()
            || layout.chain.timing == BoardTiming::After && !is_flagged(interval, layout);
        if is_own {
            game.observe_score(
                layout.score.as_ref().filter(|column| !column.is_of_start),
                interval,
            );
            read_names(&mut game.replay, interval);
            game.summary.read(interval, layout);
        }
        game
    }

    /// Takes in an interval. False if the game ends in it.
    pub(super) fn goes_on(
        &mut self,
        interval: &Interval,
        layout: &Layout,
        max_size: usize,
    ) -> bool {
        self.observe(interval, true, layout);
        let to = interval.to.filter(|(to, _)| !self.is_left_for(to, interval, layout));
        match to {
            Some(to) => self.step(interval, to, layout, max_size),
            None => self.last_step(interval, layout),
        }
        to.is_some()
    }

    pub(super) fn end(
        mut self,
        layout: &Layout,
        earlier: &mut Earlier,
        max_size: usize,
    ) -> Result<Replay, ReadError> {
        self.settle_flag(layout, &mut earlier.cut_off_at);
        // A field on each step may be about the board before it.
        let excused = [earlier.best_tile, self.earlier_max.filter(|_| layout.has_running_max_tile)];
        self.summary.claim(
            &mut self.replay,
            self.score,
            &self.board,
            excused,
            layout.chain.board.cells,
        );
        earlier.best_tile = earlier.best_tile.max(self.board.max_tile());
        if self.is_too_long { Err(too_large(max_size)) } else { Ok(self.replay) }
    }

    /// Whether `to` belongs to another game. Only a marker or a fresh opening says so; anything else
    /// that does not follow is a fault.
    fn is_left_for(&self, to: &Board, interval: &Interval, layout: &Layout) -> bool {
        if to.size() != self.board.size() {
            return true;
        }
        let has_dropped = to.tile_sum() < self.board.tile_sum();
        if !(has_dropped || self.is_flagged) || action_in(interval, layout) == Some(Action::Undo) {
            return false;
        }
        let counter =
            layout.counter.as_ref().and_then(|name| interval.values(name).next()?.whole());
        let is_recounted =
            counter.zip(self.counter).is_some_and(|(now, last)| now <= 1 && now < last);
        let is_fresh = self.replay.rules.is_opening(to)
            || is_young(to) && (layout.starts_late || is_recounted || is_flagged(interval, layout));
        is_fresh && has_dropped || self.is_flagged && Link::between(&self.board, to) == Link::None
    }

    fn step(&mut self, interval: &Interval, (to, stray): Shown, layout: &Layout, max_size: usize) {
        let is_same = to == self.board && stray.is_none();
        self.is_too_long |= self.replay.events.len() >= max_size / STEP_BYTES;
        match action_in(interval, layout) {
            _ if self.is_too_long => self.board = to,
            None if is_same && (interval.is_seam || layout.moves.is_some()) => {}
            None if interval.is_seam && interval.fields.is_empty() => {
                (self.jump, self.board) = (Some(to), to)
            }
            action => {
                self.push(action.unwrap_or(Action::Unnamed), Some((to, stray)), interval, layout)
            }
        }
        self.observe(interval, false, layout);
        self.summary.read(interval, layout);
    }

    /// Takes what the interval after the game's last board has to say about it.
    fn last_step(&mut self, interval: &Interval, layout: &Layout) {
        let is_own = interval.to.is_none()
            || layout.chain.timing == BoardTiming::Before
            || is_flagged(interval, layout);
        let named_final = interval.fields.iter().filter(|(name, _)| {
            // Any number unpacks to some board, so there only the name can tell one.
            let words = Words::of(name);
            words.is_final() && (layout.chain.board.packing.is_none() || words.is_board())
        });
        let last_board = named_final
            .filter_map(|(_, value)| layout.chain.board.board_in(value))
            .find(|(board, _)| board.size() == self.board.size());
        let is_tutorial = !self.replay.rules.is_classic();
        // An environment that resets itself, or a loop that asks before it checks, logs a move that
        // is never made.
        let has_ended = self.is_flagged
            || !is_tutorial && self.board.is_stuck()
            || last_board.is_some_and(|(board, _)| board == self.board);
        match action_in(interval, layout).filter(|_| is_own) {
            _ if self.is_too_long => {}
            Some(_) if has_ended => {
                let note = "the move logged after the game's last board was not made";
                self.replay.notes.extend(interval.to.is_none().then(|| Note::StepLog(note.into())));
            }
            Some(action) => {
                self.push(action, last_board, interval, layout);
                self.observe(interval, false, layout);
            }
            None if last_board
                .is_some_and(|(board, _)| layout.moves.is_none() && board != self.board) =>
            {
                self.push(Action::Unnamed, last_board, interval, layout);
            }
            None if interval.to.is_none() => self.observe(interval, false, layout),
            None => {}
        }
        if is_own {
            self.summary.read(interval, layout);
        }
        if interval.to.is_none() {
            read_names(&mut self.replay, interval);
        }
        if let Some((board, _)) = last_board.filter(|(board, _)| *board == self.board) {
            self.replay.claims.board = Some(board);
        }
    }

    fn push(&mut self, action: Action, to: Option<Shown>, interval: &Interval, layout: &Layout) {
        // A flag that play goes on after was not the end of an episode.
        if self.is_flagged && self.board.max_tile() < Some(Tile::WINNING) {
            self.seen().into_iter().for_each(|seen| seen.over = Some(true));
        }
        self.replay.events.push(action, None);
        let before = self.jump.take().map(Box::new);
        let masks = layout.masks.iter().filter(|mask| mask.column.is_of_start);
        let legal_before =
            masks.into_iter().find_map(|mask| mask.legal_moves(interval, layout.moves.as_ref()));
        let (board, stray, line) =
            (to.map(|to| to.0), to.and_then(|to| to.1), u32::try_from(interval.line).ok());
        self.seen().into_iter().for_each(|seen| {
            *seen =
                Seen { before: before.clone(), board, stray, line, legal_before, ..Seen::default() }
        });
        (self.earlier_max, self.is_idle, self.lacks_board) =
            (self.board.max_tile(), board == Some(self.board), board.is_none());
        (self.board, self.score, self.is_flagged) = (board.unwrap_or(self.board), None, false);
        self.summary.forget_latest();
        self.counter =
            layout.counter.as_ref().and_then(|name| interval.values(name).next()?.whole());
        if self.replay.events.len() == 1 {
            read_names(&mut self.replay, interval);
        }
    }

    fn seen(&mut self) -> Option<&mut Seen> {
        self.replay.events.last_seen()
    }

    /// Takes the fields that speak of the board at an interval's start, or of the one at its end.
    fn observe(&mut self, interval: &Interval, at_start: bool, layout: &Layout) {
        let here = |column: &&Column| column.is_of_start == at_start;
        self.observe_score(layout.score.as_ref().filter(here), interval);
        let end = layout
            .end
            .as_ref()
            .map(|end| &end.column)
            .filter(here)
            .and_then(|column| column.value(interval)?.flag());
        let is_cut_off = !at_start && is_truncated(interval, layout);
        self.is_flagged |= end == Some(true) || is_cut_off;
        let reward = layout.reward.as_ref().filter(here).and_then(|column| column.value(interval));
        let mut masks = layout.masks.iter().filter(|mask| !at_start && !mask.column.is_of_start);
        let legal_after = masks.find_map(|mask| mask.legal_moves(interval, layout.moves.as_ref()));
        let is_tutorial = !self.replay.rules.is_classic();
        if let Some(seen) = self.seen() {
            seen.legal_after = seen.legal_after.or(legal_after);
            seen.reward = seen.reward.or(reward.and_then(Value::number));
            // A true flag has several meanings, and waits until it is known whether play goes on.
            seen.over = match end {
                _ if is_cut_off => None,
                Some(false) if !is_tutorial => Some(false),
                Some(_) => None,
                None => seen.over,
            };
        }
        if is_cut_off {
            self.replay.notes.retain(|note| *note != Note::StepLog(TRUNCATED.into()));
            self.replay.notes.push(Note::StepLog(TRUNCATED.into()));
        }
    }

    fn observe_score(&mut self, column: Option<&Column>, interval: &Interval) {
        let Some(score) = column.and_then(|column| column.value(interval)?.whole()) else { return };
        // A negative score has overflowed, and is as wrong as any other.
        let score = Some(score.unsigned_abs() + u64::from(score < 0));
        match (self.replay.events.last_seen(), &mut self.replay.spawns) {
            (Some(seen), _) => seen.score = seen.score.or(score),
            (None, Spawns::Boards { score: first, .. }) => *first = first.or(score),
            (None, _) => {}
        }
        self.score = score;
    }

    /// Decides what the flag on the game's last step means.
    fn settle_flag(&mut self, layout: &Layout, cut_off_at: &mut Option<usize>) {
        let is_truncated =
            self.replay.notes.iter().any(|note| *note == Note::StepLog(TRUNCATED.into()));
        let Some(end) = layout.end.as_ref().filter(|_| self.is_flagged && !is_truncated) else {
            return;
        };
        let (max_tile, length) = (self.board.max_tile(), self.replay.events.len());
        let is_target =
            max_tile > self.earlier_max && max_tile.is_some_and(|tile| tile.value() >= 128);
        let meaning = match () {
            _ if !self.replay.rules.is_classic() || self.lacks_board => return,
            _ if self.board.is_stuck() => return self.replay.claims.over = Some(true),
            _ if is_target => "a win",
            _ if self.is_idle && !self.board.is_full() => {
                "the penalty for a move that changes nothing"
            }
            // A full board is the classic bug, unless games are cut off at a fixed length.
            _ if end.is_loose
                && layout.truncated.is_none()
                && (cut_off_at.replace(length) == Some(length) || !self.board.is_full()) =>
            {
                "a truncation"
            }
            _ => return self.seen().into_iter().for_each(|seen| seen.over = Some(true)),
        };
        self.replay.notes.push(Note::StepLog(format!(
            "the game ends with moves left, so its last flag was read as {meaning}"
        )));
    }
}
