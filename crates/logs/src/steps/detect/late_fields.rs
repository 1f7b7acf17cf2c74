//! The fields that have their first value after the sample.

use std::sync::Arc;

use foldhash::HashSet;
use tileproof_record::names::{Certainty, Name, Role};

use super::sample::Sample;
use crate::parse::{ColumnBatch, Scope, is_called};
use crate::steps::schema::{Schema, SchemaField, Trust};

/// Binds them by their names alone.
pub(in crate::steps) struct LateFields {
    seen: HashSet<Arc<str>>,
    ignored: Vec<String>,
    settled: Vec<Role>,
    move_shift: isize,
}

impl LateFields {
    /// `move_shift` is that of the moves, where they share their rows with the boards.
    pub(super) fn new(sample: &Sample, move_shift: isize) -> Self {
        let seen =
            (0..sample.names.len()).filter(|&index| sample.batch.values(index).next().is_some());
        Self {
            seen: seen.map(|index| sample.name(index).clone()).collect(),
            ignored: sample.options.reading.ignore_field.clone(),
            settled: sample.pins.settled.clone(),
            move_shift,
        }
    }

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
        let name = &batch.columns[column].name;
        let scope = batch.columns[column].scope;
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
        let mut field = SchemaField::new(name, scope, role, Trust::Named);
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
