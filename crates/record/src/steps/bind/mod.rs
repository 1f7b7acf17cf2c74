//! Applies a schema to rows, and guesses nothing.

mod context;
mod game;
mod ledger;
mod typed;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use tileproof_core::Board;

use self::context::Context;
use self::game::Game;
use self::ledger::{Fate, Ledger};
use super::lanes::{Interval, Kind, Lanes};
use super::link::{Link, is_young};
use super::schema::{Role, Schema, Side};
use super::table::{Columns, Field, Row, Scope};
use super::value::Value;
use crate::decoder::OnLine;
use crate::{Action, BoardTiming, FoldedStep, ReadError, Replay};

/// A game in play, with its place among those of the log and its first line.
struct Open {
    number: u64,
    line: u64,
    game: Game,
    /// Whether the game before it in its lane was seen to end.
    follows_end: bool,
    /// Whether that game had no flag for its end, which may yet come with this one's first board.
    may_inherit_flag: bool,
}

pub(super) struct Binder {
    pub schema: Schema,
    pub ledger: Ledger,
    lanes: Lanes,
    max_size: usize,
    open: HashMap<u64, Open>,
    /// Games wait here until those that began before them have ended. One may turn out to be none.
    ended: BTreeMap<u64, Option<OnLine<Replay>>>,
    begun: u64,
    yielded: u64,
    /// The columns with values that are about no one game.
    unchecked: BTreeSet<usize>,
    /// Room that each row uses again.
    intervals: Vec<Interval>,
    steps: Vec<FoldedStep>,
}

impl Binder {
    pub(super) fn new(schema: Schema, max_size: usize) -> Self {
        Self {
            lanes: Lanes::new(schema.chain.clone()),
            schema,
            ledger: Ledger::default(),
            max_size,
            open: HashMap::default(),
            ended: BTreeMap::new(),
            begun: 0,
            yielded: 0,
            unchecked: BTreeSet::new(),
            intervals: Vec::new(),
            steps: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, row: Row, columns: &Columns) {
        self.ledger.rows += 1;
        if row.scope == Scope::File {
            return self.leave_unchecked(&row.fields);
        }
        let mut intervals = std::mem::take(&mut self.intervals);
        self.lanes.push(row, &mut intervals);
        self.take(intervals, columns);
    }

    /// Ends every game, at the end of the log or at some damage.
    pub(super) fn close(&mut self, columns: &Columns) {
        let mut intervals = Vec::new();
        self.lanes.close(&mut intervals);
        self.take(intervals, columns);
        for (column, boards) in self.lanes.taken.drain() {
            self.ledger.count(column, Fate::Checked, boards);
        }
    }

    pub(super) fn add_damage(&mut self, damage: ReadError) {
        self.begun += 1;
        self.ended.insert(self.begun, Some((damage.line(), Err(damage.without_line()))));
    }

    /// The next game in the order in which they began, once it has ended.
    pub(super) fn next_game(&mut self) -> Option<OnLine<Replay>> {
        loop {
            let game = self.ended.remove(&(self.yielded + 1))?;
            self.yielded += 1;
            if game.is_some() {
                return game;
            }
        }
    }

    fn leave_unchecked(&mut self, fields: &[Field]) {
        for field in fields.iter().filter(|field| field.value != Value::Blank) {
            self.unchecked.insert(field.column);
            self.ledger.count(field.column, Fate::Unchecked, 1);
        }
    }

    fn take(&mut self, mut intervals: Vec<Interval>, columns: &Columns) {
        self.unchecked.append(&mut self.lanes.overflowed);
        // A lane with no board has no game to name its fields in, so the others do.
        for interval in
            intervals.iter().filter(|interval| interval.from.is_none() && interval.to.is_none())
        {
            self.leave_unchecked(&interval.fields);
            if let Some(Field { line, value, column }) = lost_board(&interval.fields, &self.schema)
            {
                let error = ReadError::found(value.to_string(), "a board")
                    .in_field(&columns.list[*column].path);
                self.add_damage(error.on_line(Some((*line).into())));
            }
        }
        for interval in intervals.drain(..) {
            self.take_one(interval, columns);
        }
        self.intervals = intervals;
    }

    /// A loop that stores `done` with the next observation has it on the next game's opening.
    fn pass_over_late_flag(&mut self, interval: &mut Interval) {
        let Some(open) = self.open.get_mut(&interval.lane) else { return };
        if !std::mem::take(&mut open.may_inherit_flag) {
            return;
        }
        for Field { column, value, .. } in &mut interval.fields {
            if self.schema.bindings[*column].role == Role::Done && value.flag() == Some(true) {
                *value = Value::Blank;
                open.game.unchecked.insert(*column);
                self.ledger.count(*column, Fate::Unchecked, 1);
            }
        }
    }

    fn take_one(&mut self, mut interval: Interval, columns: &Columns) {
        self.pass_over_late_flag(&mut interval);
        let cx = &mut Context {
            schema: &self.schema,
            columns,
            ledger: &mut self.ledger,
            max_size: self.max_size,
        };
        let Interval { lane, to, ref fields, parts: [heading, own], kind, line, .. } = interval;
        let (mut opening, mut follows_end, mut may_inherit_flag) = (&fields[..], false, false);
        if let Some(Open { game, .. }) = self.open.get_mut(&lane) {
            // With one board in each row, nothing can be said of the steps around one that is lost.
            let is_lost =
                cx.schema.chain.next_board.is_none() && lost_board(fields, cx.schema).is_some();
            match to {
                _ if is_lost => {
                    game.abandon(&fields[..if to.is_some() { heading } else { fields.len() }], cx);
                    opening = &fields[heading..];
                }
                Some(to) if is_dealt(game, &interval, &to.board, cx) => {
                    return game.open(to, line, fields, cx);
                }
                Some(to) if !begins_game(game, &interval, &to.board, cx) => {
                    return game.step(to, line, kind, fields, cx);
                }
                // An environment that resets itself shows the next opening in the row of its last step.
                _ if cx.is_flagged(&fields[own..], &[Side::After]) && !game.is_flagged => {
                    game.close(&[&fields[..heading], &fields[own..]].concat(), true, cx);
                    opening = &fields[heading..own];
                }
                _ => {
                    game.close(&fields[..heading], to.is_some(), cx);
                    opening = &fields[heading..];
                }
            }
            follows_end = game.is_flagged || game.board.is_stuck();
            let chain = &cx.schema.chain;
            may_inherit_flag = !game.is_flagged
                && chain.next_board.is_none()
                && chain.timing == BoardTiming::Before;
        }
        if let Some(Open { number, line, mut game, follows_end, .. }) = self.open.remove(&lane) {
            game.unchecked.extend(&self.unchecked);
            // Some programs clear the board when a game ends.
            let is_cleared = game.is_dealing() && game.board.max_tile().is_none();
            let replay = match is_cleared {
                true => Err(ReadError::malformed(
                    "found a board with no tiles, expected a game to go on or begin",
                )),
                false => game.finish(number == 1, cx),
            };
            self.ended
                .insert(number, (!is_cleared || !follows_end).then_some((Some(line), replay)));
        }
        if let Some(first) = to {
            self.begun += 1;
            let mut game = Game::new(first.board, cx.schema);
            game.open(first, line, opening, cx);
            self.open.insert(
                lane,
                Open { number: self.begun, line, game, follows_end, may_inherit_flag },
            );
        }
    }
}

/// A value in a column of boards that is none.
fn lost_board<'a>(fields: &'a [Field], schema: &Schema) -> Option<&'a Field> {
    let is_board = |field: &&Field| schema.bindings[field.column].role == Role::Board;
    fields
        .iter()
        .filter(is_board)
        .find(|field| !matches!(field.value, Value::Blank | Value::Missing))
}

/// Whether `to` is the game's opening with more of its tiles dealt.
fn is_dealt(game: &Game, interval: &Interval, to: &Board, cx: &Context) -> bool {
    let is_filled = if game.board.max_tile().is_none() {
        is_young(to)
    } else {
        game.board.spawn_in(to).is_some()
    };
    game.is_dealing()
        && is_filled
        && interval.kind != Kind::Pair
        && cx.last_move(&interval.fields).is_none()
}

/// Whether `to` belongs to another game. Only a flag, a heading or a fresh opening says so; anything
/// else that does not follow is a fault.
fn begins_game(game: &Game, interval: &Interval, to: &Board, cx: &Context) -> bool {
    let (from, fields) = (&game.board, &interval.fields);
    let has_ended = game.is_flagged || cx.is_flagged(fields, &[Side::Before]);
    if !has_ended && !is_young(to) && to.size() == from.size()
        || cx.last_move(fields) == Some(Action::Undo)
    {
        return false;
    }
    let link = Link::between(from, to);
    let has_dropped = to.tile_sum() < from.tile_sum();
    let is_flagged = cx.is_flagged(fields, &[Side::After]);
    let is_recounted = cx
        .counter(&fields[interval.parts[0]..])
        .or(cx.counter(fields))
        .zip(game.counter)
        .is_some_and(|(now, last)| now <= 1 && now <= last);
    let heading = &fields[interval.parts[0]..interval.parts[1]];
    let is_headed = heading.iter().any(|field| !cx.schema.bindings[field.column].is_in_play);
    let is_opening = to.tiles().count() <= 2;
    match link {
        _ if to.size() != from.size() => true,
        Link::Same | Link::Legal => false,
        _ if has_ended => link == Link::None || is_young(to) && (has_dropped || is_opening),
        // Within one row, only the end of a game can put an opening in place of the next board.
        _ if interval.kind == Kind::Pair => {
            has_dropped && (is_flagged || from.empty_cells().count() <= 1)
        }
        _ if has_dropped => {
            is_opening
                || is_flagged
                || is_recounted
                || is_headed
                || from.is_stuck()
                || cx.schema.starts_late
        }
        _ => {
            is_opening
                && (link == Link::None || interval.kind == Kind::Seam || is_flagged || is_headed)
                || is_recounted && cx.schema.starts_late
        }
    }
}
