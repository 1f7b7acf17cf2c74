//! What becomes of each value beside a game's boards.

use super::Game;
use crate::steps::bind::context::Context;
use crate::steps::bind::ledger::Fate;
use crate::steps::schema::{Role, Side, is_no_move};
use crate::steps::table::{Field, values};
use crate::steps::value::Value;
use crate::{Action, Moment, Note, ReadError, Says};

/// What some fields stand beside.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Beside {
    /// The game's first board.
    Opening,
    /// Two records of the same board, or the last board alone.
    NoMove,
    /// An entry, which may have changed the board.
    Entry { has_moved: bool },
    /// The last entry, whose board is not shown. The next game may have begun by then.
    LastEntry,
    /// A move that is logged after the end, and was not made.
    UnmadeMove,
}

impl Beside {
    fn is_entry(self) -> bool {
        matches!(self, Self::Entry { .. } | Self::LastEntry)
    }
}

impl Game {
    /// Gives each field its fate.
    pub(super) fn take(&mut self, fields: &[Field], beside: Beside, cx: &mut Context) {
        for (at, field) in fields.iter().enumerate() {
            let Field { column, line, value } = field;
            let (binding, has_moved) =
                (&cx.schema.bindings[*column], beside == Beside::Entry { has_moved: true });
            let outcome = match (binding.role, value) {
                (_, Value::Blank) => continue,
                (Role::Unused | Role::Counter | Role::Move | Role::Reward, Value::Missing) => {
                    continue;
                }
                (_, Value::Missing) if !has_moved => continue,
                _ if binding.side == Side::End && value.is_padding() => Ok(Fate::Excused),
                (_, Value::Missing) => Err("a value, as the other steps have"),
                (Role::Move, _) => {
                    self.take_move(field, &fields[at + 1..], cx.last_move(fields), beside, cx)
                }
                (Role::Board, _) => Err("a board of the game's size, in whole numbers"),
                (Role::FirstBoard, _) => {
                    cx.schema.chain.read(value).map(|_| Fate::Unchecked).ok_or("a board")
                }
                (Role::FinalBoard, _) => self.take_final_board(field, cx),
                (Role::Game, _) => Ok(Fate::Checked),
                (Role::Player, _) => {
                    let is_same =
                        |name| *self.replay.player.get_or_insert(String::clone(&name)) == name;
                    Ok(if value.symbol().is_some_and(is_same) {
                        Fate::Checked
                    } else {
                        Fate::Unchecked
                    })
                }
                (Role::Seed, _) if !self.unchecked.contains(column) => {
                    self.replay.notes.push(Note::ForeignSeed(value.to_string()));
                    Ok(Fate::Unchecked)
                }
                (Role::Seed | Role::Unused | Role::Counter, _) => Ok(Fate::Unchecked),
                _ => binding
                    .says(&cx.columns.list[*column], value)
                    .map(|says| self.take_claim(says, at, fields, beside, cx)),
            };
            let fate = match outcome {
                Ok(fate) => fate,
                Err(_) if binding.is_tentative => Fate::Unchecked,
                Err(expected) => {
                    let says = Says::Unusable(ReadError::found(value.to_string(), expected));
                    self.state(Moment::after(self.replay.events.len()), *column, *line, says, cx);
                    Fate::Bad
                }
            };
            if fate == Fate::Unchecked {
                self.unchecked.insert(*column);
            }
            cx.ledger.count(*column, fate, 1);
        }
        self.is_flagged |= cx.is_flagged(
            fields,
            if beside.is_entry() { &[Side::After] } else { &[Side::Before, Side::After] },
        );
    }

    fn take_move(
        &self,
        field: &Field,
        later: &[Field],
        made: Option<Action>,
        beside: Beside,
        cx: &Context,
    ) -> Result<Fate, &'static str> {
        let is_superseded = values(later, field.column).next().is_some();
        // Plain text shows the keys that a program refused, too.
        let may_be_refused =
            cx.schema.is_prose && (made.is_some() || beside != Beside::Entry { has_moved: true });
        let has_ended = beside == Beside::NoMove && (self.is_flagged || self.board.is_stuck());
        match cx.schema.bindings[field.column].action(&field.value) {
            Some(_) if !beside.is_entry() => Ok(Fate::Excused),
            Some(action) if Some(action) == made || cx.schema.moves[0] == field.column => {
                Ok(Fate::Checked)
            }
            Some(_) if is_superseded => Ok(Fate::Excused),
            Some(_) => Err("the move that the step's other field has"),
            None if is_no_move(&field.value) || may_be_refused || has_ended => Ok(Fate::Excused),
            None => Err("a move; --move-field none says that the field holds none"),
        }
    }

    fn take_final_board(
        &mut self,
        Field { column, line, value }: &Field,
        cx: &Context,
    ) -> Result<Fate, &'static str> {
        let last = cx
            .schema
            .chain
            .read(value)
            .filter(|last| last.stray.is_none())
            .ok_or("a board of tiles")?;
        self.final_board = Some(last);
        self.state(Moment::END, *column, *line, Says::Board(last.board.into()), cx);
        Ok(Fate::Checked)
    }

    /// Passes on what the field at `at` says, at the moment that it is about.
    fn take_claim(
        &mut self,
        says: Option<Says>,
        at: usize,
        fields: &[Field],
        beside: Beside,
        cx: &Context,
    ) -> Fate {
        let (Field { column, line, value }, Some(says)) = (&fields[at], says) else {
            return Fate::Checked;
        };
        let binding = &cx.schema.bindings[*column];
        let mut all = values(fields, *column);
        // Of several values that differ, the one nearest the column's board is about that.
        let side = match binding.side {
            Side::Before if all.next() != Some(value) => Side::After,
            Side::After if all.next_back() != Some(value) => Side::Before,
            side => side,
        };
        let is_fresh = matches!(says, Says::Score(0) | Says::MaxTile(..=4) | Says::Won(false));
        let is_last_step = || {
            let says_end = |field: &Field| {
                let flag = &cx.schema.bindings[field.column];
                matches!(flag.role, Role::Over | Role::Done)
                    && cx.is_flagged(std::slice::from_ref(field), &[Side::After])
            };
            beside.is_entry() && fields.iter().any(says_end)
        };
        let is_excused = match (side, beside, &says) {
            // A final score that is on every row is 0 until it is known.
            (Side::End, _, Says::Score(0)) => binding.is_in_play && !is_last_step(),
            (Side::End, ..) => false,
            (_, Beside::Opening, Says::Reward(_)) | (Side::Before, Beside::Opening, _) => true,
            (Side::After, Beside::UnmadeMove, Says::Over(false) | Says::Done(false)) => {
                // The flag may be in a row that the log does not have before this one.
                self.is_flagged || self.was_reset && self.replay.events.is_empty()
            }
            (Side::After, Beside::UnmadeMove, Says::Reward(_)) => true,
            (Side::After, Beside::NoMove, Says::Reward(_)) => {
                binding.is_in_play && !cx.schema.is_prose
            }
            // An environment that has reset itself shows the next game's figures.
            (Side::After, Beside::UnmadeMove, _) => is_fresh,
            (Side::After, Beside::LastEntry, _) => {
                is_fresh && cx.is_flagged(fields, &[Side::After])
            }
            _ => false,
        };
        let entries = self.replay.events.len();
        let moment = match (side, &says) {
            _ if is_excused => return Fate::Excused,
            (Side::End, _) => Moment::END,
            (Side::Before, Says::Legal(_)) if beside.is_entry() => Moment::before(entries),
            (Side::Before, _) if beside.is_entry() => Moment::after(entries.saturating_sub(1)),
            _ => Moment::after(entries),
        };
        self.state(moment, *column, *line, says, cx);
        Fate::Checked
    }
}
