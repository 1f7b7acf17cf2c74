//! Gives each other column its role, and finds which board its values are about.
//!
//! A pin or a sure name gives a role however badly the values fit. A resemblance gives one only if
//! nearly all values are true.

use foldhash::HashMap;
use tileproof_core::Direction;
use tileproof_record::Note;
use tileproof_record::names::{Certainty, Role};

use super::agreement::{Agreement, Truth};
use super::late_fields::LateFields;
use super::moves::{MoveColumn, MoveSymbols, orders};
use super::probe::{Probe, ProbedColumn};
use crate::BoardTiming;
use crate::parse::{Scope, Value};
use crate::spelling::direction_in;
use crate::steps::schema::{Form, Schema, SchemaField, Trust, listed};

/// Fewer scoring steps than this may agree by chance with a column that has no telling name.
const FEWEST_TO_PROVE: usize = 5;

/// Adds the moves and the claims to a schema.
pub(super) fn bind(probe: &Probe, moves: &mut [MoveColumn], schema: &mut Schema) -> LateFields {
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
    tiny_sort::stable::sort_by_key(&mut meanings, |(column, (role, trust))| {
        (std::cmp::Reverse(*trust), column.name.role().is_none(), *role != Role::Score)
    });
    for (column, (role, trust)) in meanings {
        binder.try_role(column, role, trust, moves.first_mut());
    }

    let Binder { mut claims, move_shift, .. } = binder;
    tiny_sort::stable::sort_by_key(&mut claims, |&(index, _)| index);
    schema.fields.extend(moves.iter().map(|moves| moves.field(probe)));
    schema.fields.extend(claims.into_iter().map(|(_, field)| field));
    schema.leading = probe
        .columns
        .iter()
        .filter(|column| column.field.is_leading)
        .map(|column| column.field.name.clone())
        .collect();
    LateFields::new(sample, move_shift.unwrap_or(0))
}

struct Binder<'a> {
    probe: &'a Probe<'a>,
    truths: Vec<Truth>,
    /// The shift of the moves, if they share their rows with the boards.
    move_shift: Option<isize>,
    schema: &'a mut Schema,
    /// Each with the index of its column.
    claims: Vec<(usize, SchemaField)>,
}

impl Binder<'_> {
    /// The roles that a column may have, likeliest first, each with how that would be known.
    fn meanings(&self, column: &ProbedColumn) -> Vec<(Role, Trust)> {
        let key = &self.schema.key;
        let is_closing = !column.field.is_in_play && !column.field.is_beside_boards;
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
        moves: Option<&mut MoveColumn>,
    ) {
        let sample = self.probe.sample;
        let is_settled = trust != Trust::Given
            && column.field.scope == Scope::Step
            && sample.pins.settled.contains(&role);
        let is_filled = |(index, field): &(usize, SchemaField)| {
            *index == column.index
                || trust == Trust::Guessed && field.role == role && field.shift.is_some()
        };
        let is_claim =
            !matches!(role, Role::Board | Role::Move | Role::Game | Role::Counter | Role::Unused);
        if is_settled || !is_claim || self.claims.iter().any(is_filled) {
            return;
        }
        let own = SchemaField::new(
            &column.field.name,
            column.field.scope,
            if role == Role::FinalScore { Role::Score } else { role },
            trust,
        );
        let own = SchemaField {
            is_leading: column.field.is_leading,
            is_beside_boards: column.field.is_beside_boards,
            is_in_play: column.field.is_in_play,
            ..own
        };
        if trust != Trust::Given && own.role == Role::LegalMoves && never_lists_moves(column) {
            return;
        }
        let forms = self.forms(column, own, moves.as_deref());
        if trust != Trust::Given && !forms.iter().any(|field| self.may_be(column, field)) {
            return;
        }
        let after = self.shift_after_move(column);
        let best_form = |shift| {
            let is_before_move = column.field.is_beside_boards
                && self.move_shift.is_some()
                && shift == Some(after - 1);
            let fields =
                forms.iter().map(|field| SchemaField { shift, is_before_move, ..field.clone() });
            let rated = fields
                .map(|field| (Agreement::of(self.probe, &self.truths, column, &field), field));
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
                agreement = other;
                field = moved;
            }
        }

        // A timing that the user gave is never shifted to fit. The fault says where the values do fit.
        if trust == Trust::Given
            && sample.pins.before.is_some()
            && !agreement.is_nearly_full()
            && matches!(role, Role::Score | Role::Reward | Role::LegalMoves)
        {
            let fits = |&(by, _): &(isize, _)| {
                let (other, _) = best_form(field.shift.map(|shift| shift + by));
                let evidence = if role == Role::LegalMoves { other.right } else { other.telling };
                other.is_nearly_full() && evidence >= FEWEST_TO_PROVE
            };
            field.misaligned =
                [(-1, "later"), (1, "earlier")].into_iter().find(fits).map(|(_, when)| when);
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
    fn may_be(&self, column: &ProbedColumn, field: &SchemaField) -> bool {
        let is_label =
            self.probe.sample.is_prose && field.role != Role::Score && !field.name.contains('_');
        let is_unmistakable =
            field.trust == Trust::Named && column.name.is_unmistakable() && !is_label;
        let is_usable = |&&value: &&Value| match (field.role, field.number(field.role, value)) {
            _ if field.has_numbers() && value.is_opaque() => false,
            _ if !field.has_numbers() || is_unmistakable && !is_list(value) => true,
            (Role::MaxTile, Ok(tile)) => (tile as u64).is_power_of_two(),
            (_, number) => number.is_ok(),
        };
        // A mask of logits has 0 for a legal move.
        let has_logits = |value: &Value| value.numbers().iter().any(|&flag| flag < -1e3);
        column.values.iter().filter(is_usable).count() * 2 >= column.values.len()
            && !column.values.iter().any(has_logits)
    }

    /// The ways in which a column may write what it claims.
    fn forms(
        &self,
        column: &ProbedColumn,
        field: SchemaField,
        moves: Option<&MoveColumn>,
    ) -> Vec<SchemaField> {
        if field.role == Role::MaxTile {
            return vec![field.clone(), SchemaField { form: Form::Exponent, ..field }];
        } else if field.role != Role::LegalMoves {
            return vec![field];
        }
        let is_flags = |value: &&Value| {
            value.numbers().len() == 4
                && value.numbers().iter().all(|&flag| flag == 0.0 || flag == 1.0)
        };
        let has_flags = column.values.iter().filter(is_flags).count() * 2 > column.values.len();
        let mut counts = HashMap::<String, usize>::default();
        for symbol in
            column.values.iter().filter(|_| !has_flags).filter_map(|&value| listed(value)).flatten()
        {
            *counts.entry(symbol).or_default() += 1;
        }
        let own = MoveSymbols::of(counts.iter().map(|(symbol, &count)| (symbol.as_str(), count)));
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
            .map(|order| SchemaField { symbols: alphabet.meanings(order), form, ..field.clone() })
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
        let before = Some(after - 1);
        let after = Some(after);
        let end = None;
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
}

fn is_list(value: Value) -> bool {
    matches!(value, Value::Array(_)) || value.text().starts_with('[')
}

/// Whether each value is a flag, a number or one move. `valid_moves` may be a count, and
/// `invalid_move` may be a flag or the move that was refused.
fn never_lists_moves(column: &ProbedColumn) -> bool {
    let is_one_move = |value: Value| {
        !is_list(value)
            && matches!(listed(value).as_deref(), Some([word]) if direction_in(word).is_some())
    };
    column.values.iter().all(|&value| {
        value.flag().is_some() || matches!(value, Value::Number(_)) || is_one_move(value)
    })
}
