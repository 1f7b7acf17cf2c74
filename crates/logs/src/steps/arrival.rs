//! Whether a board goes on with a game, completes its last board, or begins another.

use tileproof_core::Board;
use tileproof_record::names::Role;

use super::game::{BoardRecord, LoggedGame};
use super::link::{Link, is_bare_slide, looks_like_opening, tile_count};
use super::schema::{Schema, SchemaField, Trust, UNDO};

/// A board that comes after the last board of a game.
pub(super) struct Arrival<'a> {
    pub game: &'a LoggedGame,
    pub from: Board,
    pub to: Board,
    pub record: &'a BoardRecord,
    pub place: BoardPlacement,
    pub schema: &'a Schema,
}

impl Arrival<'_> {
    /// A field's value about the new board.
    fn value(&self, field: usize) -> f64 {
        match self.schema.fields[field].shift {
            Some(0) if !self.record.numbers[field].is_nan() => self.record.numbers[field],
            shift => self.game.value(field, shift, self.game.boards.len()),
        }
    }

    fn played(&self) -> Option<f64> {
        Some(self.value(self.schema.moves()?)).filter(|played| !played.is_nan())
    }

    pub(super) fn is_flagged(&self) -> bool {
        self.schema.flags().any(|(flag, _)| self.value(flag) == 1.0)
    }

    /// Whether the new board's row ends a game before its first move. A training loop that stores
    /// `done` with the next observation has it so.
    pub(super) fn has_late_flag(&self) -> bool {
        let is_late = |(index, flag): (usize, &SchemaField)| {
            flag.shift == Some(1) && flag.trust != Trust::Given && self.record.numbers[index] == 1.0
        };
        self.schema.flags().any(is_late)
    }

    /// Whether the new board is the last one with a tile that was still to come: in an opening that is
    /// dealt tile by tile, or after a slide that is shown by itself.
    pub(super) fn completes_board(&self) -> bool {
        let Self { game, from, to, .. } = self;
        if self.place == BoardPlacement::Next || game.is_waiting() {
            return false;
        }
        let Some(before) =
            game.boards.len().checked_sub(2).and_then(|index| game.boards.get(index))
        else {
            let is_next_tile = from.spawn_in(to).is_some()
                && tile_count(from) < self.schema.rules.opening_tiles()
                && self.played().is_none();
            return from.size() == to.size()
                && (is_next_tile || tile_count(from) == 0 && looks_like_opening(to));
        };
        self.schema.shows_slides && from.spawn_in(to).is_some() && is_bare_slide(&before, from)
    }

    /// Whether the new board belongs to another game. Only a flag or a fresh opening says so. Any other
    /// board that does not follow is a fault.
    pub(super) fn begins_game(&self) -> bool {
        let Self { from, to, .. } = self;
        let has_ended = self.game.is_flagged(self.schema);
        let is_fresh = looks_like_opening(to);
        if from.size() != to.size() {
            return true;
        }
        if !has_ended && !is_fresh || self.played() == Some(UNDO) {
            return false;
        }
        let has_dropped = to.tile_sum() < from.tile_sum();
        let is_opening = tile_count(to) <= 2;
        match Link::between(from, to) {
            Link::Same | Link::Legal => false,
            link if has_ended => link == Link::Broken || is_fresh && (has_dropped || is_opening),
            // Within one row, only the end of a game can put an opening in place of the next board.
            _ if self.place == BoardPlacement::Next => {
                has_dropped && (self.is_flagged() || from.empty_cells().count() <= 1)
            }
            _ if self.is_said_to_go_on() || !is_opening && !self.may_lack_opening() => false,
            link => {
                has_dropped
                    || is_opening
                        && (link == Link::Broken
                            || self.place == BoardPlacement::Start
                            || self.is_flagged())
            }
        }
    }

    /// Whether the log may begin a game at the board after its first move. One that has each board with
    /// the move that follows it does so only if it shows where the game before began or ended.
    fn may_lack_opening(&self) -> bool {
        self.schema.moves().is_none_or(|moves| self.schema.fields[moves].shift != Some(1))
            || self.game.boards.get(0).is_some_and(|first| looks_like_opening(&first))
            || self.from.empty_cells().count() <= 1
    }

    /// Whether a logged move leads to the new board, under the same game id and with the end flag
    /// false or some points scored.
    fn is_said_to_go_on(&self) -> bool {
        let is_false = |(flag, field): (usize, &SchemaField)| {
            field.role != Role::Truncated && self.value(flag) == 0.0
        };
        let has_scored = |(score, field): (usize, &SchemaField)| {
            field.role == Role::Score && self.value(score) > 0.0
        };
        self.schema.key.names_games
            && self.place == BoardPlacement::OwnRow
            && self.played().is_some()
            && (self.schema.flags().any(is_false)
                || self.schema.fields.iter().enumerate().any(has_scored))
            && !self.is_flagged()
            && !self.has_late_flag()
    }
}

/// Where a board stands, next to the one before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BoardPlacement {
    /// In a row of its own.
    OwnRow,
    /// It is the first of its row's two boards, and so should repeat the one before it.
    Start,
    /// It is the second of its row's two boards.
    Next,
}
