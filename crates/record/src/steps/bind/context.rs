//! What a game needs to know of its log.

use super::ledger::Ledger;
use crate::steps::schema::{Role, Schema, Side};
use crate::steps::table::{Columns, Field, values};
use crate::{Action, Says};

pub(super) struct Context<'a> {
    pub schema: &'a Schema,
    pub columns: &'a Columns,
    pub ledger: &'a mut Ledger,
    pub max_size: usize,
}

impl Context<'_> {
    /// The last move among some fields. Any before it were refused, or a board would have been shown.
    pub(super) fn last_move(&self, fields: &[Field]) -> Option<Action> {
        let last = |&column: &usize| {
            values(fields, column)
                .rev()
                .find_map(|value| self.schema.bindings[column].action(value))
        };
        self.schema.moves.iter().find_map(last)
    }

    /// Whether a field says that the game ends on the board on one of `sides`.
    pub(super) fn is_flagged(&self, fields: &[Field], sides: &[Side]) -> bool {
        fields.iter().any(|Field { column, value, .. }| {
            let binding = &self.schema.bindings[*column];
            matches!(binding.role, Role::Over | Role::Done | Role::Truncated)
                && sides.contains(&binding.side)
                && matches!(
                    binding.says(&self.columns.list[*column], value),
                    Ok(Some(Says::Over(true) | Says::Done(true) | Says::Truncated))
                )
        })
    }

    pub(super) fn counter(&self, fields: &[Field]) -> Option<i64> {
        fields
            .iter()
            .find(|field| self.schema.bindings[field.column].role == Role::Counter)?
            .value
            .whole()
    }
}
