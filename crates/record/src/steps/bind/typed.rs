//! Binds typed rows. One in the middle of a game becomes a folded step at once, as it would have
//! become an entry and some statements. Any other is spelt out, and takes the way of all rows.

use std::sync::Arc;

use tileproof_core::Direction;

use super::Binder;
use super::ledger::Fate;
use crate::BoardTiming;
use crate::folded::Nibbles;
use crate::steps::link::Link;
use crate::steps::table::Columns;
use crate::steps::typed::{Form, Slot, TypedRow};

impl Binder {
    pub(in crate::steps) fn push_typed(
        &mut self,
        mut rows: &[TypedRow],
        form: &Arc<Form>,
        columns: &Columns,
    ) {
        self.lanes.form.get_or_insert_with(|| form.clone());
        let (count, mut folded) = (rows.len() as u64, 0);
        while let Some(row) = rows.first() {
            let taken = self.fold(rows, form).unwrap_or(0);
            self.lanes.skip(taken);
            folded += taken as u64;
            if taken == 0 {
                let mut intervals = std::mem::take(&mut self.intervals);
                self.lanes.push_typed(row, form, &mut intervals);
                self.take(intervals, columns);
            }
            rows = &rows[taken.max(1)..];
        }
        self.ledger.rows += count;
        for (field, slot) in form.model.fields.iter().zip(&form.slots) {
            match slot {
                Slot::Board(_) | Slot::Cell(..) => {
                    self.ledger.count(field.column, Fate::Checked, count)
                }
                Slot::Unused | Slot::Counter => {
                    self.ledger.count(field.column, Fate::Unchecked, folded)
                }
                _ => self.ledger.count(field.column, Fate::Checked, folded),
            }
        }
    }

    /// Folds the first rows, as far as they go on with one game, and gives their number.
    fn fold(&mut self, rows: &[TypedRow], form: &Form) -> Option<usize> {
        let (lane, in_turn) = self.lanes.quiet_lane(rows)?;
        let game = &mut self.open.get_mut(&lane.id)?.game;
        let (entries, room) = game.room_to_fold(form, self.max_size)?;
        let mut board = Nibbles::of(&game.board).filter(|_| lane.last_board == Some(game.board))?;
        let has_both = self.schema.chain.next_board.is_some();
        // A row with the board before its move is a step once the next row shows where that led.
        let is_held = !has_both && self.schema.chain.timing == BoardTiming::Before;
        let mut held = if is_held { lane.held.as_ref()? } else { &rows[0] };
        let mut counter = 0;
        self.steps.clear();
        for row in &rows[..in_turn.min(room)] {
            let (fields, to) =
                (if is_held { held } else { row }, row.boards[usize::from(has_both)]);
            let goes_on = fields.flags == 0
                && (row.keys, row.list) == (rows[0].keys, rows[0].list)
                && (!has_both || row.boards[0] == board)
                && !may_begin_game(
                    board,
                    Direction::ALL[usize::from(fields.direction & 3)],
                    to,
                    form,
                );
            if !goes_on {
                break;
            }
            self.steps.push(form.step(fields, to, entries + self.steps.len() + 1));
            (board, held, counter) = (to, row, fields.counter);
        }
        if !self.steps.is_empty() {
            game.fold(&self.steps, counter, form);
            if is_held {
                lane.hold(*held);
            }
            lane.last_board = Some(game.board);
        }
        Some(self.steps.len())
    }
}

/// Whether `to` has so few tiles that it may be an opening, and does not follow from `from`.
#[inline]
fn may_begin_game(from: Nibbles, direction: Direction, to: Nibbles, form: &Form) -> bool {
    const SIXTEENS_AND_UP: u64 = Nibbles::CELLS * 0b1100;
    to.0 & SIXTEENS_AND_UP == 0
        && to.tiles().count_ones() <= 3
        && Link::by(direction, &from.board(form.size), &to.board(form.size)) < Link::Same
}
