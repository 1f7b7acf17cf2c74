//! What a game's records claim: along the way as columns, and about its end.

use tileproof_core::Direction;
use tileproof_record::names::Role;
use tileproof_record::{AnomalyKind, ClaimColumn, Claims, Note, ReadError};

use super::{Aligned, MOST_NAMED};
use crate::steps::decode::{Remark, Remarked};
use crate::steps::link::tile_count;
use crate::steps::schema::{SchemaField, Trust};

impl Aligned<'_> {
    pub(super) fn take_remarks(&mut self) {
        for (index, Remark { field, line, says }) in std::mem::take(&mut self.game.remarks) {
            let SchemaField { role, trust, .. } = self.schema.fields[field];
            let has_moved =
                (1..self.game.boards.len()).contains(&index) && !self.game.boards.repeats(index);
            let is_after_move = index > 0 && field == usize::from(self.schema.has_next_board);
            // Prose may use a label again for something else, as in `Best move: up (score: 15.2)`.
            let is_aside = self.schema.is_prose
                && self.game.numbers[field].get(index).is_some_and(|own| !own.is_nan());
            let kind = match says {
                // A value that is no move is no fault where no move is needed.
                Remarked::Unusable(_)
                    if role == Role::Move
                        && (!has_moved || !self.game.numbers[field][index].is_nan()) =>
                {
                    continue;
                }
                Remarked::Unusable(error) if trust > Trust::Guessed && !is_aside => {
                    AnomalyKind::Unusable(error)
                }
                Remarked::Unusable(_) | Remarked::Unplaced => {
                    self.game.doubt(field);
                    continue;
                }

                Remarked::InvalidCell(number) if is_after_move => AnomalyKind::InvalidCell(number),
                Remarked::InvalidCell(number) => {
                    AnomalyKind::Unusable(ReadError::found(number.to_string(), "a tile"))
                }
                Remarked::Board(board) if role == Role::Board => AnomalyKind::StartsFrom(board),
                Remarked::Board(board) => {
                    self.claim_at_end(field, Claims { board: Some(*board), ..Claims::default() });
                    continue;
                }
                Remarked::Text(text) => {
                    self.take_text(field, text);
                    continue;
                }
            };
            self.add_anomaly(field, index, Some(line), kind);
        }
    }

    /// Takes a player's name or a seed.
    fn take_text(&mut self, field: usize, text: String) {
        let is_seed = self.schema.fields[field].role == Role::Seed;
        if !is_seed && *self.replay.player.get_or_insert(text.clone()) == text
            || self.game.doubtful.contains(&field)
        {
            return;
        }
        self.replay.notes.extend(is_seed.then_some(Note::ForeignSeed(text)));
        self.game.doubt(field);
    }

    fn claim_at_end(&mut self, field: usize, claims: Claims) {
        if self.closing.len() < MOST_NAMED && self.closing.iter().all(|(_, other)| *other != claims)
        {
            self.closing.push((field, claims));
        }
    }

    fn claim_number_at_end(&mut self, field: usize, number: f64) {
        let mut claims = Claims::default();
        match self.schema.fields[field].role {
            _ if number.is_nan() => return,
            _ if self.schema.fields[field].trust == Trust::Guessed => {
                return self.game.doubt(field);
            }
            Role::Score => claims.score = Some(number as u64),
            Role::MaxTile => claims.max_tile = Some(number as u64),
            Role::Won => claims.won = Some(number == 1.0),
            Role::MoveCount => claims.moves = Some(number as u64),
            _ => return,
        }
        self.claim_at_end(field, claims);
    }

    /// The column of one field, if it claims anything along the way. Its claims about the end are kept.
    pub(super) fn claim_column(
        &mut self,
        index: usize,
        field: &SchemaField,
    ) -> Option<ClaimColumn> {
        let last = self.last;
        let role = field.role;
        let has_ended = self.is_flagged(last);
        let own = &mut self.game.numbers[index];
        let mut values = if field.is_flag() { own.clone() } else { std::mem::take(own) };
        let mut later = values.split_off(if field.shift.is_some() { last + 1 } else { 0 });
        values.resize(last + 1, f64::NAN);
        // Where a field has values that fit no board in mid-game, one more at the end means as little.
        if !self.game.doubtful.contains(&index) {
            later.extend(
                self.game.extras.iter().filter(|(own, _)| *own == index).map(|&(_, extra)| extra),
            );
        }
        // An environment that has reset itself shows the next game's figures.
        let may_be_reset = self.has_unmade_move || has_ended && last == self.game.boards.len();
        let is_reset = |value: f64| {
            may_be_reset
                && field.shift.is_some()
                && value <= if role == Role::MaxTile { 4.0 } else { 0.0 }
        };
        if !field.is_flag()
            && role != Role::Reward
            && !self.has_unmade_move
            && is_reset(values[last])
        {
            values[last] = f64::NAN;
        }
        for (place, value) in later.into_iter().enumerate().filter(|(_, value)| !value.is_nan()) {
            let is_past_shown =
                place == 0 && field.shift == Some(1) && self.played(last + 1).is_none();
            match role {
                // No step of the log has earned it.
                Role::Reward if value > 0.0 && !self.has_unmade_move => self.game.doubt(index),
                Role::Reward | Role::LegalMoves => {}
                _ if value == values[last] => {}
                _ if is_past_shown && self.may_follow_a_move(role, values[last], value) => {
                    self.game.doubt(index)
                }
                _ if field.is_flag() => {
                    let may_be_late = field.trust != Trust::Given || field.shift != Some(1);
                    if value == 1.0 && may_be_late
                        || values[last].is_nan() && !(may_be_reset && value == 0.0)
                    {
                        values[last] = value;
                    }
                }
                _ if is_reset(value) => {}
                // It heads the next game, if there is one.
                Role::Score if value == 0.0 && field.shift.is_some() && !values[last].is_nan() => {
                    if !self.game.is_followed {
                        self.game.doubt(index);
                    }
                }
                // A final score that is on every row is 0 until it is known.
                Role::Score
                    if field.shift.is_none()
                        && field.is_in_play
                        && value == 0.0
                        && !(has_ended && place + 1 >= self.game.lines.len().min(last + 1)) => {}
                _ if field.shift.is_some() && values[last].is_nan() => values[last] = value,
                _ => self.claim_number_at_end(index, value),
            }
        }

        // With no moves, a flag that is printed under each board may be about the move after it.
        let may_be_unseen = field.is_flag()
            && field.is_in_play
            && !field.is_beside_boards
            && self.schema.moves().is_none();
        if may_be_unseen && values[last] == 1.0 && self.may_follow_a_move(role, 0.0, 1.0) {
            values[last] = f64::NAN;
            self.game.doubt(index);
        }
        match role {
            Role::Reward => values[0] = f64::NAN,
            // Environments put anything on a game's last board, so that a sampler has a move to pick.
            Role::LegalMoves => values[last] = f64::NAN,
            // No rule says when an episode is cut off, and this one went on.
            Role::Truncated if values[..last].contains(&1.0) => self.game.doubt(index),
            Role::Score | Role::MaxTile | Role::Won
                if field.trust > Trust::Guessed && !self.game.is_cut_short =>
            {
                if role != Role::Score {
                    self.claim_number_at_end(index, std::mem::replace(&mut values[last], f64::NAN));
                } else if !self
                    .schema
                    .fields
                    .iter()
                    .any(|other| other.role == role && other.shift.is_none())
                {
                    self.claim_number_at_end(index, values[last]);
                }
            }
            _ => {}
        }
        let SchemaField { is_before_move, trust, misaligned, .. } = *field;
        let has_values = role == Role::LegalMoves || values.iter().any(|value| !value.is_nan());
        has_values.then(|| ClaimColumn {
            field: field.name.clone(),
            role,
            values,
            is_before_move,
            trust,
            misaligned,
        })
    }

    /// Whether a value can be true after one more move, which the log does not show.
    fn may_follow_a_move(&self, role: Role, earlier: f64, value: f64) -> bool {
        let board = self.board(self.last);
        let mut slides = Direction::ALL
            .into_iter()
            .map(|direction| board.slide(direction))
            .filter(|slide| slide.changed);
        slides.any(|slide| match role {
            Role::Score => earlier.max(0.0) + slide.points as f64 == value,
            Role::MaxTile => {
                slide.board.max_tile().is_some_and(|tile| tile.value().max(4) as f64 == value)
            }
            Role::Won => slide.board.max_tile() > board.max_tile(),
            _ => value == 1.0 && tile_count(&slide.board) + 1 == board.size().area(),
        })
    }
}
