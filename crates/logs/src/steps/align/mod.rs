//! Turns a game's records into a replay: each value is moved to the board that it is about.

mod claims;

use tileproof_core::kernel::BoardColumn;
use tileproof_core::{Board, Direction};
use tileproof_record::names::Role;
use tileproof_record::{
    Action, Anomaly, AnomalyKind, ClaimColumn, Claims, Events, Note, ReadError, Replay, Spawns,
    StepLog,
};

use super::decode::{Remark, Remarked, UncheckedNames};
use super::game::LoggedGame;
use super::link::looks_like_opening;
use super::schema::{Schema, Trust, action};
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
    game: LoggedGame,
    schema: &'a Schema,
    replay: Replay,
    /// The index of the last board, shown or not.
    last: usize,
    /// Whether a move is logged after the end.
    has_unmade_move: bool,
    /// What is claimed about the end, each with its field.
    closing: Vec<(usize, Claims)>,
}

impl<'a> Aligned<'a> {
    pub(super) fn new(mut game: LoggedGame, schema: &'a Schema, has_late_flags: bool) -> Self {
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
        let is_score =
            |column: &&ClaimColumn| column.role == Role::Score && column.trust > Trust::Guessed;
        let score = claims
            .iter()
            .filter(is_score)
            .map(|column| column.values[0])
            .find(|score| !score.is_nan());
        replay.spawns = Spawns::Boards { first, score: score.map(|score| score as u64) };
        // A lone board claims the end of a game, unless it may be the start of one.
        let may_be_start = looks_like_opening(&first) || has_unmade_move && game.is_followed;
        if last == 0 && (schema.key.is_each_row && !schema.has_next_board || !may_be_start) {
            replay.spawns = Spawns::Unknown;
            replay.claims.board = Some(first);
            let over = claims
                .iter()
                .find(|column| column.role == Role::Over && column.trust > Trust::Guessed);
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
        for (field, claims) in closing {
            // The end of a game that is cut short is not known, so nothing that is said of it is false.
            let is_of_many = game.is_followed && schema.fields[field].scope != Scope::Step;
            if game.is_cut_short || is_of_many {
                game.doubtful.push(field);
            } else {
                replay.add_claims(claims);
            }
        }

        let doubtful =
            schema.fields.iter().enumerate().filter(|(index, _)| game.doubtful.contains(index));
        let mut names = unchecked.of(game.unchecked).chain(doubtful.map(|(_, field)| &*field.name));
        names.by_ref().take(MOST_NAMED).for_each(|name| replay.leave_unchecked(name));
        if let more @ 1.. = names.count() {
            replay.leave_unchecked(format!("{more} more"));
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
        let mut boards = BoardColumn::new(self.game.boards.size());
        let mut places = Vec::new();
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
        }
        for other in (first + 1..self.schema.fields.len())
            .filter(|&other| self.schema.fields[other].role == Role::Move)
        {
            for (index, &played) in (1..).zip(played) {
                let own = self.game.numbers[other][index];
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
        self.add_anomaly(field, index, line, AnomalyKind::Unusable(error));
    }

    fn add_anomaly(&mut self, field: usize, index: usize, line: Option<u32>, kind: AnomalyKind) {
        let entry = index.min(self.last) as u32;
        let field = self.schema.fields[field].name.clone();
        let place = self.replay.anomalies.partition_point(|earlier| earlier.entry <= Some(entry));
        self.replay.anomalies.insert(place, Anomaly { entry: Some(entry), line, field, kind });
    }
}
