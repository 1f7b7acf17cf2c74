//! Turns a game's records into a replay: each value is moved to the board that it is about.

use tileproof_core::kernel::BoardColumn;
use tileproof_core::{Board, Direction};
use tileproof_record::names::Role;
use tileproof_record::{
    Action, ClaimColumn, Events, Note, ReadError, Replay, Says, Spawns, Statement, StepLog,
};

use super::decode::{Remark, Remarked, UncheckedNames};
use super::game::Game;
use super::link::{looks_like_opening, tile_count};
use super::schema::{Field, Schema, Trust, action};
use crate::parse::Scope;

/// A whole number below 256, from the lowest bits of its sum with 2^52. That is quicker than a cast.
#[inline(always)]
fn small_whole(number: f64) -> u8 {
    (number + (1_u64 << 52) as f64).to_bits() as u8
}

/// The most fields that a verdict names as unchecked, and the most claims about one game's end.
const MOST_NAMED: usize = 32;

/// A game whose columns have a value for each board, and two more for what is logged past the last.
pub(super) struct Aligned<'a> {
    game: Game,
    schema: &'a Schema,
    replay: Replay,
    /// The index of the last board, shown or not.
    last: usize,
    /// Whether a move is logged after the end.
    has_unmade_move: bool,
    /// What is claimed about the end, each with its field.
    closing: Vec<(usize, Says)>,
}

impl<'a> Aligned<'a> {
    pub(super) fn new(mut game: Game, schema: &'a Schema, has_late_flags: bool) -> Self {
        let boards = game.boards.len();
        game.numbers.resize(schema.fields.len(), Vec::new());
        for (column, field) in
            game.numbers.iter_mut().zip(&schema.fields).filter(|(_, field)| field.has_numbers())
        {
            // A flag that came with the next game's opening is about the last board.
            let late = (field.is_flag() && field.shift == Some(1) && column.len() > boards)
                .then(|| column.pop())
                .flatten();
            match field.shift {
                Some(1) => column.insert(0, f64::NAN),
                Some(-1) if !column.is_empty() => _ = column.remove(0),
                _ => {}
            }
            column.resize(boards + 2, f64::NAN);
            if field.is_flag() && field.shift == Some(1) {
                if has_late_flags {
                    // The log's flags come a row late, so the row with this one's may be missing.
                    column[boards] = late.unwrap_or(f64::NAN);
                }
                let is_late = column[1] == 1.0
                    && field.trust != Trust::Given
                    && boards > 1
                    && !schema.key.names_games;
                if is_late && game.boards.get(0).is_some_and(|first| looks_like_opening(&first)) {
                    column[1] = f64::NAN;
                    game.doubtful
                        .extend(schema.fields.iter().position(|own| std::ptr::eq(own, field)));
                }
            }
        }
        for (index, remark) in &mut game.remarks {
            *index = index.saturating_add_signed(schema.fields[remark.field].shift.unwrap_or(0));
        }
        if schema.moves().is_some_and(|moves| schema.fields[moves].shift == Some(1)) {
            game.lines.insert(0, game.lines[0]);
        }
        let replay = Replay::new(schema.rules(game.boards.size()), Spawns::Unknown);
        Self { game, schema, replay, last: boards - 1, has_unmade_move: false, closing: Vec::new() }
    }

    pub(super) fn into_replay(mut self, unchecked: &UncheckedNames) -> Replay {
        self.replay.notes.clone_from(&self.schema.notes);
        self.drop_repeated_boards();
        self.find_last_entry();
        self.enter_moves();
        self.take_remarks();
        let mut claims = Vec::new();
        for (index, field) in self.schema.fields.iter().enumerate() {
            if field.has_numbers() && field.role != Role::Move {
                claims.extend(self.claim_column(index, field));
            }
        }

        let Self { mut game, mut replay, schema, last, closing, has_unmade_move } = self;
        let first = game.boards.get(0).expect("a game begins with a board");
        let is_score = |column: &&ClaimColumn| column.role == Role::Score && !column.is_guess;
        let score = claims
            .iter()
            .filter(is_score)
            .map(|column| column.values[0])
            .find(|score| !score.is_nan());
        replay.spawns = Spawns::Boards { first, score: score.map(|score| score as u64) };
        if last == 0
            && (schema.key.is_each_row && !schema.has_next_board
                || !looks_like_opening(&first) && !(has_unmade_move && game.is_followed))
        {
            replay.spawns = Spawns::Unknown;
            replay.claims.board = Some(first);
            let over = claims.iter().find(|column| column.role == Role::Over && !column.is_guess);
            replay.claims.over = over
                .map(|column| column.values[0])
                .filter(|over| !over.is_nan())
                .map(|over| over == 1.0);
        } else {
            game.lines.truncate(last + 1);
            let log =
                StepLog { boards: game.boards, lines: game.lines, claims, ..StepLog::default() };
            replay.steps = Some(log.into());
        }
        for (field, says) in closing {
            // The end of a game that is cut short is not known, so nothing that is said of it is false.
            let is_of_many = game.is_followed && schema.fields[field].scope != Scope::Step;
            if game.is_cut_short || is_of_many {
                game.doubtful.push(field);
            } else {
                replay.claim(Statement::of_game(&schema.fields[field].name, says));
            }
        }

        let doubtful =
            schema.fields.iter().enumerate().filter(|(index, _)| game.doubtful.contains(index));
        let mut names = unchecked.of(game.unchecked).chain(doubtful.map(|(_, field)| &*field.name));
        replay.unchecked.extend(names.by_ref().take(MOST_NAMED).map(String::from));
        if let more @ 1.. = names.count() {
            replay.unchecked.push(format!("{more} more"));
        }
        replay
    }

    fn played(&self, index: usize) -> Option<f64> {
        Some(self.game.numbers[self.schema.moves()?][index]).filter(|played| !played.is_nan())
    }

    fn is_flagged(&self, index: usize) -> bool {
        self.schema
            .flags()
            .any(|(flag, field)| field.shift.is_some() && self.game.numbers[flag][index] == 1.0)
    }

    fn board(&self, index: usize) -> Board {
        self.game.boards.get(index).unwrap_or(self.game.last_board())
    }

    fn has_remark(&self, index: usize, role: Role) -> bool {
        let remarks = &self.game.remarks;
        let near = remarks[remarks.partition_point(|&(own, _)| own + 2 < index)..]
            .iter()
            .take_while(|&&(own, _)| own <= index + 2);
        near.into_iter()
            .any(|(own, remark)| *own == index && self.schema.fields[remark.field].role == role)
    }

    /// Whether the board at `index` only shows the one before it again, which is kept at `kept`.
    fn is_repeat(&self, index: usize, kept: usize) -> bool {
        if !self.game.boards.repeats(index) || self.has_remark(index, Role::Board) {
            return false;
        }
        let is_dead = self.board(index).is_stuck();
        let keeps_score =
            self.schema.fields.iter().zip(&self.game.numbers).all(|(field, column)| {
                field.role != Role::Score
                    || field.shift.is_none()
                    || (column[kept] - column[index]).abs().max(0.0) == 0.0
            });
        // An environment may end its episode on a value that is no move.
        let is_penalty = !is_dead && self.is_flagged(index) && self.has_remark(index, Role::Move);
        match self.played(index) {
            // Vector environments go on stepping a game that has ended.
            Some(_) => is_dead && self.is_flagged(kept),
            None => (self.schema.moves().is_some() || is_dead) && keeps_score && !is_penalty,
        }
    }

    fn drop_repeated_boards(&mut self) {
        let has_gaps = self.schema.moves().is_some_and(|moves| {
            self.game.numbers[moves][1..=self.last]
                .iter()
                .fold(false, |any, played| any | played.is_nan())
        });
        if !has_gaps && (self.last == 0 || !self.game.boards.repeats(self.last)) {
            return;
        }
        let (mut boards, mut places) = (BoardColumn::new(self.game.boards.size()), Vec::new());
        let mut kept = 0;
        for index in 0..self.last + 3 {
            let is_repeat = (1..=self.last).contains(&index) && self.is_repeat(index, kept);
            places.push(places.last().map_or(0, |&place| place + usize::from(!is_repeat)));
            if !is_repeat {
                kept = index;
                self.game.boards.get(index).inspect(|board| boards.push(board));
                continue;
            }
            for (field, column) in self.schema.fields.iter().zip(&mut self.game.numbers) {
                let is_about_the_board =
                    field.has_numbers() && !matches!(field.role, Role::Move | Role::Reward);
                if is_about_the_board
                    && (column[kept].is_nan() || field.is_flag() && column[index] == 1.0)
                {
                    column[kept] = column[index];
                }
            }
        }
        let is_kept = |index: usize| index == 0 || places.get(index) != places.get(index - 1);
        let mut index = 0..;
        self.game.lines.retain(|_| index.next().is_some_and(is_kept));
        for column in &mut self.game.numbers {
            let mut index = 0..;
            column.retain(|_| index.next().is_some_and(is_kept));
        }
        let is_about_a_move = |remark: &Remark| self.schema.fields[remark.field].role == Role::Move;
        self.game.remarks.retain(|(index, remark)| is_kept(*index) || !is_about_a_move(remark));
        for (index, _) in &mut self.game.remarks {
            *index = places[(*index).min(places.len() - 1)];
        }
        self.last = boards.len() - 1;
        self.game.boards = boards;
    }

    /// Adds the entry after the last board of the steps, if the log has its move or its board.
    fn find_last_entry(&mut self) {
        let board = self.board(self.last);
        let final_board =
            self.game.remarks.iter().rev().find_map(|(_, remark)| match &remark.says {
                Remarked::Board(last)
                    if self.schema.fields[remark.field].role == Role::FinalBoard =>
                {
                    Some(**last)
                }
                _ => None,
            });
        let shown = final_board.filter(|last| *last != board && last.size() == board.size());
        // An environment that resets itself, or a loop that asks before it checks, logs a move that is
        // never made.
        let has_ended = self.is_flagged(self.last)
            || self.replay.rules.is_classic() && board.is_stuck()
            || final_board == Some(board);
        let has_move = self.played(self.last + 1).is_some() && !self.game.is_cut_short;
        if has_move && has_ended {
            self.has_unmade_move = true;
            self.replay.notes.extend((!self.game.is_followed).then_some(Note::MoveNotMade));
        } else if has_move || shown.is_some() && self.schema.moves().is_none() {
            self.last += 1;
            shown.inspect(|board| self.game.boards.push(board));
        }
    }

    fn enter_moves(&mut self) {
        let Some(first) = self.schema.moves() else {
            return (0..self.last).for_each(|_| self.replay.events.push(Action::Unnamed, None));
        };
        let moves = std::mem::take(&mut self.game.numbers[first]);
        let played = &moves[1..=self.last];
        if played.iter().fold(true, |all, &number| all & (number < Direction::ALL.len() as f64)) {
            let pack = |four: &[f64]| {
                four.iter().rev().fold(0, |bits, &number| bits << 2 | small_whole(number))
            };
            self.replay.events =
                Events::from_packed(played.chunks(4).map(pack).collect(), played.len());
        } else {
            played.iter().for_each(|&number| self.replay.events.push(action(number), None));
            let is_missing =
                |&index: &usize| moves[index].is_nan() && !self.game.boards.repeats(index);
            let missing = Vec::from_iter((1..self.game.boards.len()).filter(is_missing));
            for index in missing.into_iter().filter(|_| self.schema.needs_moves) {
                if !self.has_remark(index, Role::Move) {
                    self.refuse(
                        first,
                        index,
                        ReadError::found("", "the move that changes the board"),
                    );
                }
            }
        }
        for other in (first + 1..self.schema.fields.len())
            .filter(|&other| self.schema.fields[other].role == Role::Move)
        {
            for index in 1..=self.last {
                let (own, played) = (self.game.numbers[other][index], moves[index]);
                if let (Action::Move(own), true) = (action(own), !played.is_nan() && own != played)
                {
                    self.refuse(
                        other,
                        index,
                        ReadError::found(own.name(), "the move that the step's other field has"),
                    );
                }
            }
        }
        self.game.numbers[first] = moves;
    }

    fn refuse(&mut self, field: usize, index: usize, error: ReadError) {
        let line = self.game.lines.get(index).copied();
        self.state(field, index, line, Says::Unusable(error));
    }

    fn state(&mut self, field: usize, index: usize, line: Option<u32>, says: Says) {
        let (entry, field) = (index.min(self.last) as u32, self.schema.fields[field].name.clone());
        let place = self.replay.statements.partition_point(|earlier| earlier.entry <= Some(entry));
        self.replay.statements.insert(place, Statement { entry: Some(entry), line, field, says });
    }

    fn take_remarks(&mut self) {
        for (index, Remark { field, line, says }) in std::mem::take(&mut self.game.remarks) {
            let Field { role, trust, .. } = self.schema.fields[field];
            let has_moved =
                (1..self.game.boards.len()).contains(&index) && !self.game.boards.repeats(index);
            let is_after_move = index > 0 && field == usize::from(self.schema.has_next_board);
            let says = match says {
                // A value that is no move is no fault where no move is needed.
                Remarked::Unusable(_)
                    if role == Role::Move
                        && (!has_moved || !self.game.numbers[field][index].is_nan()) =>
                {
                    continue;
                }
                Remarked::Unusable(_) if trust == Trust::Guessed => {
                    self.game.doubtful.push(field);
                    continue;
                }
                Remarked::Unusable(error) => Says::Unusable(error),
                Remarked::InvalidCell(number) if is_after_move => Says::InvalidCell(number),
                Remarked::InvalidCell(number) => {
                    Says::Unusable(ReadError::found(number.to_string(), "a tile"))
                }
                Remarked::Board(board) if role == Role::Board => Says::Board(board),
                Remarked::Board(board) => {
                    self.claim_at_end(field, Says::Board(board));
                    continue;
                }
                Remarked::Text(text) => {
                    self.take_text(field, text);
                    continue;
                }
            };
            self.state(field, index, Some(line), says);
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
        self.game.doubtful.push(field);
    }

    fn claim_at_end(&mut self, field: usize, says: Says) {
        if self.closing.len() < MOST_NAMED && self.closing.iter().all(|(_, other)| *other != says) {
            self.closing.push((field, says));
        }
    }

    fn claim_number_at_end(&mut self, field: usize, number: f64) {
        let says = match self.schema.fields[field].role {
            _ if number.is_nan() => return,
            _ if self.schema.fields[field].trust == Trust::Guessed => {
                return self.game.doubtful.push(field);
            }
            Role::Score => Says::Score(number as u64),
            Role::MaxTile => Says::MaxTile(number as u64),
            Role::Won => Says::Won(number == 1.0),
            Role::MoveCount => Says::MoveCount(number as u64),
            _ => return,
        };
        self.claim_at_end(field, says);
    }

    /// The column of one field, if it claims anything along the way. Its claims about the end are kept.
    fn claim_column(&mut self, index: usize, field: &Field) -> Option<ClaimColumn> {
        let (last, role) = (self.last, field.role);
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
                Role::Reward | Role::LegalMoves => {}
                _ if value == values[last] => {}
                _ if is_past_shown && self.may_follow_a_move(role, values[last], value) => {
                    self.game.doubtful.push(index)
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

        match role {
            Role::Reward => values[0] = f64::NAN,
            // Environments put anything on a game's last board, so that a sampler has a move to pick.
            Role::LegalMoves => values[last] = f64::NAN,
            // No rule says when an episode is cut off, and this one went on.
            Role::Truncated if values[..last].contains(&1.0) => self.game.doubtful.push(index),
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
        let (is_before_move, is_guess) = (field.is_before_move, field.trust == Trust::Guessed);
        let has_values = role == Role::LegalMoves || values.iter().any(|value| !value.is_nan());
        has_values.then(|| ClaimColumn {
            field: field.name.clone(),
            role,
            values,
            is_before_move,
            is_guess,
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
