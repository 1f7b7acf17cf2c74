//! One game of a step log, as its intervals come in. Each value becomes an entry or a statement.

mod fates;

use std::collections::BTreeSet;

use tileproof_core::Board;

use self::fates::Beside;
use super::context::Context;
use super::ledger::Fate;
use crate::sort::Sort;
use crate::steps::lanes::Kind;
use crate::steps::link::is_young;
use crate::steps::schema::{Role, Schema, Side, is_no_move};
use crate::steps::source::Sighting;
use crate::steps::table::{Field, values};
use crate::steps::typed::{Form, Slot};
use crate::steps::value::Value;
use crate::stream::split::too_large;
use crate::{
    Action, Events, FoldedStep, Moment, Note, ReadError, Replay, Says, Seen, Spawns, Statement,
};

/// What a step and a statement count for against the size limit, whatever their text takes.
const STEP_BYTES: usize = 64;
const STATEMENT_BYTES: usize = 16;
/// The most fields that a verdict names as unchecked, and the most claims about one game's end.
const MOST_NAMED: usize = 32;

pub(super) struct Game {
    replay: Replay,
    pub board: Board,
    /// Whether a flag has said that the game ends on this board.
    pub is_flagged: bool,
    pub counter: Option<i64>,
    /// What is said about the end, and the last board if that is shown apart from the steps.
    closing: Vec<Statement>,
    final_board: Option<Sighting>,
    /// A move above the first board, as in `Move 1: left`, `Before:`, `After:`.
    early_move: Option<Field>,
    pub unchecked: BTreeSet<usize>,
    is_too_long: bool,
    /// Whether an environment reset itself in a step of its own after the last board.
    was_reset: bool,
}

impl Game {
    pub(super) fn new(first: Board, schema: &Schema) -> Self {
        let mut replay =
            Replay::new(schema.rules(first.size()), Spawns::Boards { first, score: None });
        replay.notes.push(Note::StepLog(schema.reading.clone()));

        Self {
            replay,
            board: first,
            is_flagged: false,
            counter: None,
            closing: Vec::new(),
            final_board: None,
            early_move: None,
            unchecked: BTreeSet::new(),
            is_too_long: false,
            was_reset: false,
        }
    }

    /// Whether its opening is still being dealt.
    pub(super) fn is_dealing(&self) -> bool {
        self.replay.events.is_empty()
            && self.board.tiles().count() < self.replay.rules.opening_tiles()
    }

    /// Makes `first` the first board, with the fields that come with it.
    pub(super) fn open(&mut self, first: Sighting, line: u64, fields: &[Field], cx: &mut Context) {
        self.board = first.board;
        self.replay.rules = cx.schema.rules(first.board.size());
        self.replay.spawns = Spawns::Boards { first: first.board, score: None };
        self.refuse_stray(first, line, cx);
        self.take(fields, Beside::Opening, cx);
        let is_move = |field: &&Field| {
            cx.schema.is_prose && cx.last_move(std::slice::from_ref(field)).is_some()
        };
        self.early_move = fields.iter().rfind(is_move).cloned();
    }

    pub(super) fn step(
        &mut self,
        to: Sighting,
        line: u64,
        kind: Kind,
        fields: &[Field],
        cx: &mut Context,
    ) {
        let early_move =
            self.early_move.take().filter(|early| values(fields, early.column).next().is_none());
        let with_early_move = early_move.map(|early| [&[early], fields].concat());
        let fields = with_early_move.as_deref().unwrap_or(fields);
        let (action, has_moved) =
            (cx.last_move(fields), to.board != self.board || to.stray.is_some());
        let has_ended = self.is_flagged || cx.is_flagged(fields, &[Side::Before]);
        let beside = match action {
            // Vector environments go on stepping a game that has ended.
            Some(_) if has_ended && !has_moved && self.board.is_stuck() => Beside::UnmadeMove,
            None if !has_moved && (kind == Kind::Seam || !cx.schema.moves.is_empty()) => {
                Beside::NoMove
            }
            None if kind == Kind::Seam => {
                self.refuse_stray(to, line, cx);
                let (moment, column) = (
                    Moment::before(self.replay.events.len() + 1),
                    cx.schema.chain.board.columns[0],
                );
                self.state(moment, column, line as u32, Says::Board(to.board.into()), cx);
                self.board = to.board;
                Beside::NoMove
            }
            _ => {
                self.enter(action, Some(to), line, fields, cx);
                Beside::Entry { has_moved }
            }
        };
        self.take(fields, beside, cx);
    }

    /// Its entries, and how many more may be folded; none if the next step needs a closer look.
    pub(super) fn room_to_fold(&self, form: &Form, max_size: usize) -> Option<(usize, usize)> {
        let most = max_size / STEP_BYTES.max(STATEMENT_BYTES * form.claims.len());
        let entries = self.replay.events.len();
        let is_under_way = entries > 0 && !self.is_flagged && self.board.size() == form.size;
        is_under_way.then(|| (entries, most.min(Events::MOST_SEEN).saturating_sub(entries)))
    }

    /// `counter` is that of the last step.
    pub(super) fn fold(&mut self, steps: &[FoldedStep], counter: u32, form: &Form) {
        if self.replay.events.folded().1.is_empty() {
            let slots = form.model.fields.iter().zip(&form.slots);
            let unused = slots.filter(|(_, slot)| matches!(slot, Slot::Unused | Slot::Counter));
            self.unchecked.extend(unused.map(|(field, _)| field.column));
        }
        self.replay.events.fold(&form.claims, steps);
        self.board = steps.last().map_or(self.board, |last| last.board.board(form.size));
        self.counter = form.slots.contains(&Slot::Counter).then_some(counter.into());
    }

    /// Takes the fields after the game's last board. `is_followed` says that they end on another's.
    pub(super) fn close(&mut self, fields: &[Field], is_followed: bool, cx: &mut Context) {
        let is_final = |field: &&Field| {
            cx.schema.bindings[field.column].role == Role::FinalBoard && !field.value.is_padding()
        };
        let last = fields
            .iter()
            .filter(is_final)
            .find_map(|field| cx.schema.chain.read(&field.value))
            .or(self.final_board);
        let last_differs = last.is_some_and(|last| last.board != self.board);
        // An environment that resets itself, or a loop that asks before it checks, logs a move that is
        // never made.
        let has_ended = self.is_flagged
            || cx.is_flagged(fields, &[Side::Before])
            || self.replay.rules.is_classic() && self.board.is_stuck()
            || last.is_some() && !last_differs;
        let line = fields.first().map_or(0, |field| field.line.into());
        let beside = match cx.last_move(fields) {
            Some(_) if has_ended => {
                self.was_reset = is_followed;
                if !is_followed {
                    self.replay.notes.push(Note::MoveNotMade);
                }
                Beside::UnmadeMove
            }
            None if !(last_differs && cx.schema.moves.is_empty()) => Beside::NoMove,
            action => {
                self.enter(action, last, line, fields, cx);
                Beside::LastEntry
            }
        };
        self.take(fields, beside, cx);
    }

    fn enter(
        &mut self,
        action: Option<Action>,
        to: Option<Sighting>,
        line: u64,
        fields: &[Field],
        cx: &Context,
    ) {
        let in_moves = |field: &&Field| cx.schema.moves.first() == Some(&field.column);
        let tried = fields.iter().filter(in_moves).filter_map(|field| {
            Some((cx.schema.bindings[field.column].action(&field.value)?, field.line))
        });
        let mut line = u32::try_from(line).ok();
        for (tried, its_line) in tried {
            if Some(tried) == action {
                line = Some(its_line);
            } else {
                self.push(
                    tried,
                    Seen { board: Some(self.board), stray: None, line: Some(its_line) },
                    cx,
                );
            }
        }
        self.push(
            action.unwrap_or(Action::Unnamed),
            Seen { board: to.map(|to| to.board), stray: to.and_then(|to| to.stray), line },
            cx,
        );
        (self.board, self.is_flagged, self.counter) =
            (to.map_or(self.board, |to| to.board), false, cx.counter(fields));

        let has_value = |&column: &usize| values(fields, column).any(|value| !is_no_move(value));
        if let (None, true, Some(&column)) =
            (action, cx.schema.needs_moves, cx.schema.moves.first())
            && !cx.schema.moves.iter().any(has_value)
        {
            let shown = values(fields, column).next().unwrap_or(&Value::Missing);
            let says = Says::Unusable(ReadError::found(
                shown.to_string(),
                "the move that changes the board",
            ));
            self.state(
                Moment::before(self.replay.events.len()),
                column,
                line.unwrap_or(0),
                says,
                cx,
            );
        }
    }

    fn push(&mut self, action: Action, seen: Seen, cx: &Context) {
        let has_room = self.replay.events.len() < cx.max_size / STEP_BYTES;
        self.is_too_long |= !has_room || self.replay.events.log_seen(action, None, seen).is_err();
    }

    fn refuse_stray(&mut self, sighting: Sighting, line: u64, cx: &Context) {
        if let Some(number) = sighting.stray {
            let says = Says::Unusable(ReadError::found(number.to_string(), "a tile"));
            self.state(
                Moment::after(self.replay.events.len()),
                cx.schema.chain.board.columns[0],
                line as u32,
                says,
                cx,
            );
        }
    }

    fn state(&mut self, moment: Moment, column: usize, line: u32, says: Says, cx: &Context) {
        let statement =
            Statement { moment, line, field: cx.columns.list[column].path.clone(), says };
        self.is_too_long |= self.replay.statements.len() >= cx.max_size / STATEMENT_BYTES;
        if moment != Moment::END {
            if !self.is_too_long {
                self.replay.statements.push(statement);
            }
        } else if self.closing.len() < MOST_NAMED
            && self.closing.iter().all(|other| other.says != statement.says)
        {
            self.closing.push(statement);
        }
    }

    /// Names every field as unchecked but those that are no board, for an interval that lost its board.
    pub(super) fn abandon(&mut self, fields: &[Field], cx: &mut Context) {
        let (boards, others): (Vec<_>, Vec<_>) = fields
            .iter()
            .cloned()
            .partition(|field| cx.schema.bindings[field.column].role == Role::Board);
        self.take(&boards, Beside::NoMove, cx);
        for field in others.iter().filter(|field| field.value != Value::Blank) {
            self.unchecked.insert(field.column);
            cx.ledger.count(field.column, Fate::Unchecked, 1);
        }
        // The end of the game is not known, so nothing that is said of it can be false.
        self.replay.unchecked.extend(self.closing.drain(..).map(|claim| claim.field.to_string()));
    }

    /// `is_first` says that it is the first game of its log, which may have been joined late.
    pub(super) fn finish(mut self, is_first: bool, cx: &Context) -> Result<Replay, ReadError> {
        if self.is_too_long {
            return Err(too_large("one game", cx.max_size));
        }
        let (schema, entries) = (cx.schema, self.replay.events.len());
        // What the last step says is looked at below.
        if let (_, [earlier @ .., last]) = self.replay.events.folded()
            && last.entry as usize == entries
        {
            self.replay.unfold(earlier.len());
        }
        let (last, board_column) = (Moment::after(entries), schema.chain.board.columns[0]);
        if schema.fixed_length == Some(entries) {
            self.state(last, board_column, 0, Says::AtFixedLength, cx);
        }
        let Spawns::Boards { first, .. } = self.replay.spawns else { return Ok(self.replay) };
        // Without moves or pairs of boards, one with more tiles may be the board after a first move.
        let may_be_later = is_first || schema.moves.is_empty() && schema.chain.next_board.is_none();
        if let Some(usual) = schema
            .opening_tiles
            .filter(|&usual| is_young(&first) && (first.tiles().count() < usual || !may_be_later))
        {
            self.state(Moment::after(0), board_column, 0, Says::OthersOpenWith(usual), cx);
        }

        let (mut replay, mut closing) = (self.replay, self.closing);
        let is_end_flag = |claim: &mut Statement| {
            matches!(claim.says, Says::Over(_) | Says::Done(_) | Says::Truncated)
        };
        replay.statements.extend(
            closing.extract_if(.., is_end_flag).map(|flag| Statement { moment: last, ..flag }),
        );
        replay.statements.order_by(|statement| statement.moment);
        // What the last step says is claimed for the game.
        let is_claim = |found: &mut Statement| {
            found.moment == last && matches!(found.says, Says::MaxTile(_) | Says::Won(_))
        };
        closing.extend(replay.statements.extract_if(.., is_claim));
        let last_score = replay
            .statements
            .iter()
            .rfind(|found| found.moment == last && matches!(found.says, Says::Score(_)));
        closing.extend(
            last_score
                .cloned()
                .filter(|_| !closing.iter().any(|claim| matches!(claim.says, Says::Score(_)))),
        );
        let score = replay.statements.iter().find_map(|found| match found.says {
            Says::Score(score) if found.moment == Moment::after(0) => Some(score),
            _ => None,
        });
        replay.spawns = Spawns::Boards { first, score };
        if entries == 0 && !is_young(&first) && !self.was_reset {
            (replay.spawns, replay.claims.board) = (Spawns::Unknown, Some(first));
        }
        for claim in closing {
            replay.claim(Statement { moment: Moment::END, ..claim });
        }
        // No rule says when an episode is cut off, and this one went on.
        let is_early_cut =
            |found: &&Statement| found.says == Says::Truncated && found.moment < last;
        let early_cut = replay.statements.iter().find(is_early_cut);
        replay.unchecked.extend(early_cut.map(|found| found.field.to_string()));
        replay.unchecked.extend(
            self.unchecked
                .iter()
                .take(MOST_NAMED)
                .map(|&column| cx.columns.list[column].path.to_string()),
        );
        if self.unchecked.len() > MOST_NAMED {
            replay.unchecked.push(format!("{} more", self.unchecked.len() - MOST_NAMED));
        }
        Ok(replay)
    }
}
