//! Gives each other column its role, and finds which board its values are about.
//!
//! A pin or a sure name gives a role however badly the values fit. A resemblance gives one only if
//! nearly all values are true.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use tileproof_core::{Board, Direction, Tile};
use tileproof_record::names::{Certainty, Name, Role};
use tileproof_record::{Note, is_nearly_all};

use super::moves::{Alphabet, Moves, orders};
use super::pins::is_called;
use super::probe::{Probe, ProbedColumn, ProbedGame};
use crate::BoardTiming;
use crate::parse::{ColumnBatch, Scope, Value};
use crate::spelling::direction_in;
use crate::steps::link::looks_like_opening;
use crate::steps::schema::{Field, Form, Schema, Trust, listed, symbol};

/// Fewer scoring steps than this may agree by chance with a column that has no telling name.
const FEWEST_TO_PROVE: usize = 5;

/// Adds the moves and the claims to a schema.
pub(super) fn bind(probe: &Probe, moves: &mut [Moves], schema: &mut Schema) -> LateFields {
    let sample = probe.sample;
    let first_moves = moves.first().map(|first| (&probe.columns[first.column], first.field(probe)));
    let pinned_shift = sample
        .options
        .reading
        .board_timing
        .map(|timing| isize::from(timing == BoardTiming::Before));
    let shift = first_moves
        .as_ref()
        .filter(|(column, _)| column.field.is_beside_boards)
        .and_then(|(_, field)| field.shift);
    let mut binder = Binder {
        probe,
        truths: probe.games.iter().map(|game| Truth::of(game, first_moves.as_ref())).collect(),
        move_shift: if probe.has_pairs {
            Some(0)
        } else {
            shift.or(pinned_shift.filter(|_| first_moves.is_none()))
        },
        schema,
        claims: Vec::new(),
    };
    let is_free =
        |&(index, _): &(usize, &ProbedColumn)| moves.iter().all(|moves| moves.column != index);
    let free = probe.columns.iter().enumerate().filter(is_free);
    let mut meanings = Vec::from_iter(free.flat_map(|(_, column)| {
        binder.meanings(column).into_iter().map(move |meaning| (column, meaning))
    }));
    // A score goes first, since it shows which board the other fields of its row are about.
    meanings.sort_by_key(|(column, (role, trust))| {
        (std::cmp::Reverse(*trust), column.name.role().is_none(), *role != Role::Score)
    });
    for (column, (role, trust)) in meanings {
        binder.try_role(column, role, trust, moves.first_mut());
    }

    let Binder { mut claims, move_shift, .. } = binder;
    claims.sort_by_key(|&(index, _)| index);
    schema.fields.extend(moves.iter().map(|moves| moves.field(probe)));
    schema.fields.extend(claims.into_iter().map(|(_, field)| field));
    schema.leading = probe
        .columns
        .iter()
        .filter(|column| column.field.is_leading)
        .map(|column| column.field.name.clone())
        .collect();
    let changes = probe.steps().filter(|(from, to)| from != to).count();
    schema.needs_moves = moves.first().is_some_and(|first| {
        first.trust > Trust::Guessed && (!sample.is_prose || is_nearly_all(first.covered, changes))
    });
    let seen = (0..sample.names.len()).filter(|&index| sample.batch.values(index).next().is_some());
    LateFields {
        seen: seen.map(|index| sample.name(index).clone()).collect(),
        ignored: sample.options.reading.ignore_field.clone(),
        settled: sample.pins.settled.clone(),
        move_shift: move_shift.unwrap_or(0),
    }
}

/// What the rules say of one game.
struct Truth {
    /// The last may lack its spawn.
    boards: Vec<Board>,
    /// The points up to each board, and the number of steps so far whose points are not known.
    scores: Vec<(f64, usize)>,
}

impl Truth {
    fn of(game: &ProbedGame, moves: Option<&(&ProbedColumn, Field)>) -> Self {
        let (mut boards, mut points) = (game.boards.clone(), game.points());
        let last_move = moves.and_then(|(column, field)| {
            let (record, value) = game.values(column).last()?;
            field.direction(&symbol(value)?).filter(|_| {
                record.checked_add_signed(field.shift.unwrap_or(0)) == Some(boards.len())
            })
        });
        if let Some(slide) = last_move.map(|direction| boards[boards.len() - 1].slide(direction)) {
            boards.push(slide.board);
            points.push(slide.points.try_into().ok());
        }
        let scores = points.iter().scan((0.0, 0), |(score, unknown), points| {
            *score += f64::from(points.unwrap_or(0));
            *unknown += usize::from(points.is_none());
            Some((*score, *unknown))
        });
        Self { scores: scores.collect(), boards }
    }

    /// The points between two boards, if they are known.
    fn points(&self, from: usize, to: usize) -> Option<f64> {
        let (&(before, unknown), &(after, still_unknown)) =
            (self.scores.get(from)?, self.scores.get(to)?);
        (unknown == still_unknown).then_some(after - before)
    }
}

/// How a field's values agree with the boards.
#[derive(Clone, Copy, Default)]
struct Agreement {
    right: usize,
    wrong: usize,
    /// The right values that are about a step which scores.
    telling: usize,
    /// The wrong scores that are the sum of their board's tiles.
    tile_sums: usize,
}

impl Agreement {
    /// The values that are right or wrong for a known reason, less the others.
    fn balance(self) -> isize {
        (self.right + 2 * self.tile_sums) as isize - self.wrong as isize
    }

    fn is_nearly_full(self) -> bool {
        self.right > 0 && is_nearly_all(self.right, self.right + self.wrong)
    }
}

struct Binder<'a> {
    probe: &'a Probe<'a>,
    truths: Vec<Truth>,
    /// That of the moves, if they share their rows with the boards.
    move_shift: Option<isize>,
    schema: &'a mut Schema,
    /// Each with the index of its column.
    claims: Vec<(usize, Field)>,
}

impl Binder<'_> {
    /// The roles that a column may have, likeliest first, each with how that would be known.
    fn meanings(&self, column: &ProbedColumn) -> Vec<(Role, Trust)> {
        let (key, is_closing) =
            (&self.schema.key, !column.field.is_in_play && !column.field.is_beside_boards);
        let of_steps = || vec![(Role::Score, Trust::Guessed), (Role::Reward, Trust::Guessed)];
        let is_count = column.values.iter().all(|value| value.count().is_some());
        // One closing value after several games sums them all up.
        let is_of_all = is_closing
            && self.probe.sample.is_whole
            && self.probe.games.len() > 1
            && column.values.len() == 1
            && column.field.scope == Scope::Step
            && self.probe.games.last().is_some_and(|last| last.values(column).next().is_some());
        let is_of_many = column.field.scope == Scope::Game && (key.turns > 0 || key.is_each_row);
        let has_final_boards = key.is_each_row && !self.probe.has_pairs;
        match (self.probe.sample.pins.role_of(column.index), column.name.role()) {
            (Some(role), _) => vec![(role, Trust::Given)],
            (_, Some((Role::Player, Certainty::Sure))) if has_final_boards => {
                vec![(Role::Player, Trust::Named)]
            }
            _ if is_of_all || is_of_many => Vec::new(),
            _ if column.field.role != Role::Unused => vec![(column.field.role, Trust::Named)],
            (_, Some((Role::Move | Role::MoveCount, Certainty::Sure)))
                if is_count
                    && (is_closing && column.values.len() <= self.probe.games.len()
                        || has_final_boards) =>
            {
                vec![(Role::MoveCount, Trust::Named)]
            }
            (_, Some((Role::MoveCount | Role::FirstBoard | Role::FinalBoard, _))) => Vec::new(),
            (_, Some((role, Certainty::Sure))) if !self.probe.is_crowded(column) => {
                vec![(role, Trust::Named)]
            }
            _ if column.name.is_inside_aside() => Vec::new(),
            (_, Some((Role::MaxTile, _))) if is_closing && !column.field.name.contains('.') => {
                vec![(Role::MaxTile, Trust::Named)]
            }
            (_, Some((Role::MaxTile, _))) => vec![(Role::MaxTile, Trust::Guessed)],
            _ if column.name.is_aside()
                && !column.name.is(Role::LegalMoves, Certainty::Possible) =>
            {
                Vec::new()
            }
            (_, Some((Role::Score | Role::Reward, _))) => of_steps(),
            (_, Some((role, _))) => vec![(role, Trust::Guessed)],
            (_, None) if column.field.is_in_play && !column.name.has("return returns") => {
                of_steps()
            }
            (_, None) => Vec::new(),
        }
    }

    fn try_role(
        &mut self,
        column: &ProbedColumn,
        role: Role,
        trust: Trust,
        moves: Option<&mut Moves>,
    ) {
        let sample = self.probe.sample;
        let is_settled = trust != Trust::Given
            && column.field.scope == Scope::Step
            && sample.pins.settled.contains(&role);
        let is_filled = |(index, field): &(usize, Field)| {
            *index == column.index
                || trust == Trust::Guessed && field.role == role && field.shift.is_some()
        };
        let is_claim =
            !matches!(role, Role::Board | Role::Move | Role::Game | Role::Counter | Role::Unused);
        if is_settled || !is_claim || self.claims.iter().any(is_filled) {
            return;
        }
        let own = Field::new(
            &column.field.name,
            column.field.scope,
            if role == Role::FinalScore { Role::Score } else { role },
            trust,
        );
        let own = Field {
            is_leading: column.field.is_leading,
            is_beside_boards: column.field.is_beside_boards,
            is_in_play: column.field.is_in_play,
            ..own
        };
        let forms = self.forms(column, own, moves.as_deref());
        if trust != Trust::Given && !forms.iter().any(|field| self.may_be(column, field)) {
            return;
        }
        let after = self.shift_after_move(column);
        let best_form = |shift| {
            let is_before_move = column.field.is_beside_boards
                && self.move_shift.is_some()
                && shift == Some(after - 1);
            let fields = forms.iter().map(|field| Field { shift, is_before_move, ..field.clone() });
            let rated = fields.map(|field| (self.agreement(column, &field), field));
            rated.min_by_key(|(agreement, _)| agreement.wrong).expect("a field has a form")
        };
        let shifts = self.shifts(column, role, trust);
        let (mut agreement, mut field) = best_form(shifts[0]);
        for &shift in &shifts[1..] {
            let (other, moved) = best_form(shift);
            let is_usual = role == Role::Score
                && shift.is_some()
                && (column.field.is_in_play || column.field.is_beside_boards);
            if agreement.wrong > 0
                && other.balance() > agreement.balance()
                && other.right + other.tile_sums > 0
                && (is_usual || other.is_nearly_full())
            {
                (agreement, field) = (other, moved);
            }
        }

        let is_sure_of_each = !matches!(role, Role::Score | Role::Reward) || agreement.wrong == 0;
        let is_proved = agreement.is_nearly_full()
            && (agreement.telling >= FEWEST_TO_PROVE
                || column.name.is(role, Certainty::Possible) && is_sure_of_each);
        let is_constant_mask = role == Role::LegalMoves
            && agreement.wrong > 0
            && column.values.len() > 1
            && column
                .values
                .iter()
                .all(|&value| value == column.values[0] && field.number(role, value).is_ok());
        if trust == Trust::Guessed && !is_proved && role != Role::Truncated
            || trust != Trust::Given && is_constant_mask
        {
            return;
        }
        if matches!(role, Role::Reward | Role::LegalMoves)
            && field.shift != shifts[0]
            && column.field.is_beside_boards
            && self.move_shift.is_some()
        {
            self.schema.notes.push(Note::Shifted(field.name.clone()));
        }
        // A mask may settle the numbers that no move has.
        if let Some(moves) =
            moves.filter(|moves| role == Role::LegalMoves && !moves.alphabet.is_fixed)
            && let Some(&order) =
                moves.orders.iter().find(|&&order| moves.alphabet.meanings(order) == field.symbols)
        {
            moves.orders = vec![order];
        }
        self.claims.push((column.index, field));
    }

    /// Whether a column's values are of the kind that a field has, or its name leaves no doubt.
    fn may_be(&self, column: &ProbedColumn, field: &Field) -> bool {
        let is_label =
            self.probe.sample.is_prose && field.role != Role::Score && !field.name.contains('_');
        let is_unmistakable =
            field.trust == Trust::Named && column.name.is_unmistakable() && !is_label;
        let is_list = |value: Value| {
            matches!(value, Value::Array(_))
                || matches!(value, Value::Text(text) if text.starts_with('['))
        };
        let is_usable = |&&value: &&Value| match (field.role, field.number(field.role, value)) {
            _ if !field.has_numbers() || is_unmistakable && !is_list(value) => true,
            (Role::MaxTile, Ok(tile)) => (tile as u64).is_power_of_two(),
            (_, number) => number.is_ok(),
        };
        // A mask of logits has 0 for a legal move.
        let has_logits = |value: &Value| matches!(value, Value::Array(mask) if mask.numbers.iter().any(|&flag| flag < -1e3));
        column.values.iter().filter(is_usable).count() * 2 >= column.values.len()
            && !column.values.iter().any(has_logits)
    }

    /// The ways in which a column may write what it claims.
    fn forms(&self, column: &ProbedColumn, field: Field, moves: Option<&Moves>) -> Vec<Field> {
        if field.role == Role::MaxTile {
            return vec![field.clone(), Field { form: Form::Exponent, ..field }];
        } else if field.role != Role::LegalMoves {
            return vec![field];
        }
        let is_flags = |value: &&Value| matches!(value, Value::Array(mask) if mask.numbers.len() == 4 && mask.numbers.iter().all(|&flag| flag == 0.0 || flag == 1.0));
        let has_flags = column.values.iter().filter(is_flags).count() * 2 > column.values.len();
        let mut counts = HashMap::<String, usize>::default();
        for symbol in
            column.values.iter().filter(|_| !has_flags).filter_map(|&value| listed(value)).flatten()
        {
            *counts.entry(symbol).or_default() += 1;
        }
        let own = Alphabet::of(counts.iter().map(|(symbol, &count)| (symbol.as_str(), count)));
        let names_directions = self
            .schema
            .joins
            .iter()
            .any(|(name, parts)| *name == field.name && direction_in(&parts[0]).is_some());
        let (alphabet, orders) = match moves.filter(|moves| !moves.alphabet.is_fixed) {
            _ if own.is_fixed || names_directions => (&own, vec![Direction::ALL]),
            Some(moves) => (&moves.alphabet, moves.orders.clone()),
            None => (&own, orders()),
        };
        let form = if has_flags { Form::Flags } else { Form::Plain };
        orders
            .into_iter()
            .map(|order| Field { symbols: alphabet.meanings(order), form, ..field.clone() })
            .collect()
    }

    /// The shift of a value that is about the board after the move beside it.
    fn shift_after_move(&self, column: &ProbedColumn) -> isize {
        if column.field.is_beside_boards {
            self.move_shift.unwrap_or(1)
        } else {
            (!column.field.is_leading).into()
        }
    }

    /// The boards that a column's values may be about, the usual one first.
    fn shifts(&self, column: &ProbedColumn, role: Role, trust: Trust) -> Vec<Option<isize>> {
        let after = self.shift_after_move(column);
        let (after, before, end) = (Some(after), Some(after - 1), None);
        let has_final_boards = self.schema.key.is_each_row && !self.probe.has_pairs;
        let is_of_a_step = matches!(role, Role::Reward | Role::LegalMoves);
        let is_flag = matches!(role, Role::Over | Role::Done | Role::Truncated);
        let is_by_move = column.field.is_beside_boards && self.move_shift.is_some();
        let has_score_before =
            self.claims.iter().any(|(_, field)| field.role == Role::Score && field.is_before_move);
        let mut shifts = match role {
            Role::Score
            | Role::Reward
            | Role::MaxTile
            | Role::Won
            | Role::LegalMoves
            | Role::Over
            | Role::Done
            | Role::Truncated
                if column.field.scope == Scope::Step && !has_final_boards =>
            {
                vec![Some(0), if after == Some(0) { before } else { after }]
            }
            _ => return vec![end],
        };
        match role {
            _ if !column.field.is_beside_boards
                && !column.field.is_in_play
                && !is_flag
                && !is_of_a_step =>
            {
                shifts.insert(0, end)
            }
            _ if column.name.is_next() => shifts = vec![after],
            Role::Reward if !column.field.is_beside_boards || is_by_move => {
                shifts = vec![after, before]
            }
            _ if !is_by_move => {}
            Role::LegalMoves if self.probe.has_pairs => shifts = vec![before, after],
            Role::LegalMoves => {}
            _ if is_flag && after == Some(0) => shifts = vec![after],
            Role::Over if has_score_before => {}
            _ => shifts = vec![after, before],
        }
        if matches!(role, Role::Score | Role::MaxTile | Role::Won) && !shifts.contains(&end) {
            shifts.push(end);
        }
        match &self.probe.sample.pins.before {
            Some(columns) if columns.contains(&column.index) => shifts = vec![before],
            Some(_) => {
                shifts.retain(|&shift| shift == end && role != Role::Score);
                shifts.insert(0, after);
            }
            None if trust == Trust::Given
                && is_by_move
                && matches!(role, Role::Reward | Role::Done) =>
            {
                shifts.truncate(1)
            }
            None => {}
        }
        shifts
    }

    fn agreement(&self, column: &ProbedColumn, field: &Field) -> Agreement {
        let mut agreement = Agreement::default();
        for (game, truth) in self.probe.games.iter().zip(&self.truths) {
            let mut last_score = looks_like_opening(&truth.boards[0]).then_some((0, 0.0));
            for (record, value) in game.values(column) {
                let index = field
                    .shift
                    .map_or(Some(truth.boards.len() - 1), |shift| record.checked_add_signed(shift));
                // With no moves, a game may end on a board that the log does not show.
                let ends_unseen = field.is_flag()
                    && field.is_beside_boards
                    && index == Some(truth.boards.len())
                    && value.flag() == Some(true);
                agreement.right += usize::from(
                    ends_unseen && truth.boards[truth.boards.len() - 1].empty_cells().count() <= 1,
                );
                let Some((index, board)) =
                    index.and_then(|index| Some((index, truth.boards.get(index)?)))
                else {
                    continue;
                };
                let Ok(number) = field.number(field.role, value) else {
                    agreement.wrong += 1;
                    continue;
                };
                let largest = board.max_tile().map_or(0, Tile::value);
                let (due, points) = match field.role {
                    Role::Score => {
                        let earlier = if field.shift.is_some() {
                            last_score.replace((index, number))
                        } else {
                            last_score
                        };
                        let Some((score, points)) = earlier
                            .and_then(|(since, score)| Some((score, truth.points(since, index)?)))
                        else {
                            continue;
                        };
                        (score + points, points)
                    }
                    Role::Reward
                        if let Some(points) = truth.points(index.wrapping_sub(1), index) =>
                    {
                        (points, points)
                    }
                    Role::MaxTile => (largest as f64, 0.0),
                    Role::Won => ((largest >= Tile::WINNING.value()).into(), 0.0),
                    Role::LegalMoves if index + 1 < truth.boards.len() => {
                        (board.legal_moves().bits().into(), 0.0)
                    }
                    Role::Over | Role::Done
                        if index < game.boards.len() && (number == 1.0 || board.is_stuck()) =>
                    {
                        (board.is_stuck().into(), 0.0)
                    }
                    Role::Over | Role::Done
                        if number == 1.0 && board.empty_cells().count() <= 1 =>
                    {
                        (1.0, 0.0)
                    }
                    _ => continue,
                };
                agreement.right += usize::from(number == due);
                agreement.wrong += usize::from(number != due);
                agreement.telling += usize::from(number == due && points > 0.0);
                agreement.tile_sums += usize::from(
                    number != due && field.role == Role::Score && number == board.tile_sum() as f64,
                );
            }
        }
        agreement
    }
}

/// Binds the fields that have their first value after the sample, by their names alone.
pub(in crate::steps) struct LateFields {
    seen: HashSet<Arc<str>>,
    ignored: Vec<String>,
    settled: Vec<Role>,
    move_shift: isize,
}

impl LateFields {
    /// The columns that had a value in the sample.
    pub(super) fn seen(&self) -> impl Iterator<Item = &Arc<str>> {
        self.seen.iter()
    }

    /// Adds a field for a column to the schema, and returns whether it did.
    pub(in crate::steps) fn bind(
        &self,
        batch: &ColumnBatch,
        column: usize,
        schema: &mut Schema,
    ) -> bool {
        let (name, scope) = (&batch.columns[column].name, batch.columns[column].scope);
        let Some(((role, Certainty::Sure), (row, value))) =
            Name::of(name).role().zip(batch.values(column).next())
        else {
            return false;
        };
        let is_barred = self.seen.contains(name)
            || self.settled.contains(&role)
            || self.ignored.iter().any(|ignored| is_called(name, ignored));
        let is_beside_board = batch
            .find(&schema.fields[0].name, Scope::Step)
            .is_some_and(|boards| batch.get(boards, row).is_some());
        let mut field = Field::new(name, scope, role, Trust::Named);
        match role {
            _ if is_barred
                || scope == Scope::File
                || scope == Scope::Game && schema.key.turns > 0 =>
            {
                return false;
            }
            Role::FinalScore => field.role = Role::Score,
            Role::Move | Role::MoveCount if !is_beside_board => field.role = Role::MoveCount,
            Role::Over
            | Role::Done
            | Role::Truncated
            | Role::Score
            | Role::MaxTile
            | Role::Won
            | Role::Reward
                if is_beside_board =>
            {
                field.shift = Some(self.move_shift);
            }
            Role::Over | Role::Done | Role::Truncated => {
                field.shift = (scope == Scope::Step).then_some(0)
            }
            Role::Score | Role::MaxTile | Role::Won | Role::Player | Role::Seed => {}
            Role::FinalBoard if schema.coding.read(value).is_some() => {}
            _ => return false,
        }
        let is_usable = !field.has_numbers()
            || field.role == Role::Score && !schema.is_prose
            || field.number(field.role, value).is_ok();
        schema.fields.extend(is_usable.then_some(field));
        is_usable
    }
}
