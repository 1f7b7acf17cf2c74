//! Makes replays of a log's intervals, and decides where one game ends and the next begins.

use std::collections::{BTreeMap, HashMap};

use tileproof_core::{Board, RuleSet, Tile};

use super::infer::{Column, Layout};
use super::intervals::{Interval, Lanes, Shown};
use super::link::{Link, is_young};
use super::names::Words;
use super::rows::{Rows, Value};
use crate::import::foreign_seed_note;
use crate::read::Imported;
use crate::read::split::too_large;
use crate::{Action, BoardTiming, Cells, Claims, Opening, ReadError, Replay, Seen};

/// What a step counts for against the size limit, whatever its text takes.
const STEP_BYTES: usize = 64;

pub(super) struct Games<'a> {
    rows: Option<Rows<'a>>,
    lanes: Lanes,
    layout: Layout,
    max_size: usize,
    open: HashMap<u64, Game>,
    /// Games wait here until those that began before them have ended.
    ended: BTreeMap<u64, Imported>,
    begun: u64,
    yielded: u64,
    /// The length of the last game that was flagged as done with moves left.
    cut_off_at: Option<usize>,
}

struct Game {
    number: u64,
    line: u64,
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
}

impl<'a> Games<'a> {
    pub(super) fn new(rows: Rows<'a>, layout: Layout, max_size: usize) -> Self {
        let lanes = Lanes::new(layout.chain.clone());
        Self {
            rows: Some(rows),
            lanes,
            layout,
            max_size,
            open: HashMap::new(),
            ended: BTreeMap::new(),
            begun: 0,
            yielded: 0,
            cut_off_at: None,
        }
    }

    fn take(&mut self, interval: &Interval) {
        let mut game = self.open.remove(&interval.lane);
        if let Some(current) = &mut game {
            current.observe(interval, true, &self.layout);
            match interval.to.filter(|(to, _)| !current.is_left_for(to, interval, &self.layout)) {
                Some(to) => current.step(interval, to, &self.layout, self.max_size),
                None => {
                    current.last_step(interval, &self.layout);
                    game.take().into_iter().for_each(|game| self.end(game));
                }
            }
        }
        if let (None, Some((board, stray))) = (&game, interval.to) {
            game = Some(self.begin(interval, board, stray));
        }
        self.open.extend(game.map(|game| (interval.lane, game)));
    }

    fn begin(&mut self, interval: &Interval, board: Board, stray: Option<i64>) -> Game {
        let layout = &self.layout;
        let mut replay =
            Replay::new(layout.rules(board.size()), Opening::Board { board, score: None });
        replay.notes.clone_from(&layout.notes);
        replay.notes.extend(stray.map(|number| {
            format!("the first board has a {number}, which is no tile and was left out")
        }));
        self.begun += 1;
        let mut game = Game {
            number: self.begun,
            line: interval.to_line,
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
        };
        // The fields of a step that ended the game before say nothing of this one.
        let is_own = interval.from.is_none()
            || layout.chain.timing == BoardTiming::After && !is_flagged(interval, layout);
        if is_own {
            game.observe_score(
                layout.score.as_ref().filter(|column| !column.is_of_start),
                interval,
            );
            game.read_about(interval);
        }
        game
    }

    fn end(&mut self, mut game: Game) {
        game.settle_flag(&self.layout, &mut self.cut_off_at);
        game.replay.claims.score = game.replay.claims.score.or(game.score);
        let replay = if game.is_too_long { Err(too_large(self.max_size)) } else { Ok(game.replay) };
        self.ended.insert(game.number, (Some(game.line), replay));
    }
}

impl Iterator for Games<'_> {
    type Item = Imported;

    fn next(&mut self) -> Option<Imported> {
        let mut intervals = Vec::new();
        loop {
            if let Some(game) = self.ended.remove(&(self.yielded + 1)) {
                self.yielded += 1;
                return Some(game);
            }
            let mut damage: Option<(Option<u64>, ReadError)> = None;
            match self.rows.as_mut()?.next() {
                Some(Ok(row)) => self.lanes.push(row, &mut intervals),
                // The games so far are judged up to the damage, and taken up again after it.
                end_or_damage => {
                    self.lanes.close(&mut intervals);
                    damage = end_or_damage.and_then(Result::err);
                    self.rows.take_if(|_| damage.is_none());
                }
            }
            intervals.drain(..).for_each(|interval| self.take(&interval));
            if let Some((line, error)) = damage {
                self.begun += 1;
                self.ended.insert(self.begun, (line, Err(error)));
            }
        }
    }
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
        self.read_summary(interval, layout);
    }

    /// Takes what the interval after the game's last board has to say about it.
    fn last_step(&mut self, interval: &Interval, layout: &Layout) {
        let is_own = interval.to.is_none()
            || layout.chain.timing == BoardTiming::Before
            || is_flagged(interval, layout);
        let named_final = interval.fields.iter().filter(|(name, _)| Words::of(name).is_final());
        let last_board = named_final
            .filter_map(|(_, value)| layout.chain.board.board_in(value))
            .find(|(board, _)| board.size() == self.board.size());
        let is_tutorial = self.replay.rules.set() == RuleSet::Tutorial;
        // An environment that resets itself, or a loop that asks before it checks, logs a move that is never made.
        let has_ended = self.is_flagged
            || !is_tutorial && self.board.is_stuck()
            || last_board.is_some_and(|(board, _)| board == self.board);
        match action_in(interval, layout).filter(|_| is_own) {
            _ if self.is_too_long => {}
            Some(_) if has_ended && interval.to.is_some() => {}
            Some(_) if has_ended => self
                .replay
                .notes
                .push("the move logged after the game's last board was not made".into()),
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
            self.read_summary(interval, layout);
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
        self.replay.claims = Claims::default();
        self.counter =
            layout.counter.as_ref().and_then(|name| interval.values(name).next()?.whole());
        if self.replay.events.len() == 1 {
            self.read_about(interval);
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
        let is_tutorial = self.replay.rules.set() == RuleSet::Tutorial;
        if let Some(seen) = self.seen() {
            seen.legal_after = seen.legal_after.or(legal_after);
            seen.reward = seen.reward.or(if let Some(Value::Number(reward)) = reward {
                Some(*reward)
            } else {
                None
            });
            // A true flag has several meanings, and waits until it is known whether play goes on.
            seen.over = match end {
                _ if is_cut_off => None,
                Some(false) if !is_tutorial => Some(false),
                Some(_) => None,
                None => seen.over,
            };
        }
        if is_cut_off {
            self.replay.notes.retain(|note| note != TRUNCATED);
            self.replay.notes.push(TRUNCATED.into());
        }
    }

    fn observe_score(&mut self, column: Option<&Column>, interval: &Interval) {
        let Some(score) = column.and_then(|column| column.value(interval)?.whole()) else { return };
        // A negative score has overflowed, and is as wrong as any other.
        let score = Some(score.unsigned_abs() + u64::from(score < 0));
        match (self.replay.events.last_seen(), &mut self.replay.opening) {
            (Some(seen), _) => seen.score = seen.score.or(score),
            (None, Opening::Board { score: first, .. }) => *first = first.or(score),
            (None, _) => {}
        }
        self.score = score;
    }

    /// Decides what the flag on the game's last step means.
    fn settle_flag(&mut self, layout: &Layout, cut_off_at: &mut Option<usize>) {
        let is_truncated = self.replay.notes.iter().any(|note| note == TRUNCATED);
        let Some(end) = layout.end.as_ref().filter(|_| self.is_flagged && !is_truncated) else {
            return;
        };
        let (max_tile, length) = (self.board.max_tile(), self.replay.events.len());
        let is_target =
            max_tile > self.earlier_max && max_tile.is_some_and(|tile| tile.value() >= 128);
        let meaning = match () {
            _ if self.replay.rules.set() == RuleSet::Tutorial || self.lacks_board => return,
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
        self.replay
            .notes
            .push(format!("the game ends with moves left, so its last flag was read as {meaning}"));
    }

    /// Takes the claims about the game as a whole. A later step shows that they were not that.
    fn read_summary(&mut self, interval: &Interval, layout: &Layout) {
        for (name, value) in interval
            .fields
            .iter()
            .filter(|(name, _)| !layout.step_fields.iter().any(|own| **own == **name))
        {
            let (words, claims) = (Words::of(name), &mut self.replay.claims);
            // A 0 is the next game's heading, or a field that was never filled in.
            let number = value
                .whole()
                .and_then(|number| u64::try_from(number).ok())
                .filter(|&number| number > 0);
            if words.is_final_score() || words.is_running_score() && layout.score.is_none() {
                claims.score = claims.score.or(number);
            } else if words.is_max_tile() && (words.is_final() || self.number == 1) {
                let is_exponent = |number| {
                    layout.chain.board.cells == Cells::Exponents
                        && number < 20
                        && self.board.max_tile().map(Tile::value) != Some(number)
                };
                claims.max_tile =
                    claims
                        .max_tile
                        .or(number
                            .map(|number| if is_exponent(number) { 1 << number } else { number }));
            } else if words.is_won() && words.is_final() {
                claims.won = value.flag();
            } else if words.is_final()
                && words.has("over gameover")
                && self.board.max_tile() < Some(Tile::WINNING)
            {
                claims.over = value.flag();
            }
        }
        if interval.to.is_none() {
            self.read_about(interval);
        }
    }

    /// Takes the player's name, and notes the seed.
    fn read_about(&mut self, interval: &Interval) {
        for (words, text) in interval
            .fields
            .iter()
            .filter_map(|(name, value)| Some((Words::of(name), value.symbol()?)))
        {
            if words.is_player() {
                self.replay.player.get_or_insert(text);
            } else if words.is_seed()
                && !self.replay.notes.iter().any(|note| note.starts_with("the log's seed"))
            {
                self.replay.notes.push(foreign_seed_note(text));
            }
        }
    }
}

const TRUNCATED: &str = "the game was truncated";
