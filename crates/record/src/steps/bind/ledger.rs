//! What became of each value of a log.

use std::fmt::Write;

use crate::error::quote;
use crate::steps::schema::{Role, Schema, Side};
use crate::steps::table::{Columns, Scope};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    /// The replayer gets it, or it told games apart.
    Checked,
    /// It is about no board of a game, as the move that an environment ignores when it resets.
    Excused,
    /// It cannot be used, which is a problem.
    Bad,
    /// The verdict names its column as unchecked.
    Unchecked,
}

/// Each value that enters the binder is counted once, so a column's counts add up to its rows.
#[derive(Default)]
pub(in crate::steps) struct Ledger {
    pub(super) rows: u64,
    counts: Vec<[u64; 4]>,
}

impl Ledger {
    pub(super) fn count(&mut self, column: usize, fate: Fate, values: u64) {
        self.counts.resize(self.counts.len().max(column + 1), [0; 4]);
        self.counts[column][fate as usize] += values;
    }

    /// A comment on each column, and the reading as a table of a policy.
    pub(in crate::steps) fn explanation(&self, schema: &Schema, columns: &Columns) -> String {
        let mut text = format!(": {} rows\n", self.rows);
        let sources = [&schema.chain.board].into_iter().chain(&schema.chain.next_board);
        let further_cells = Vec::from_iter(sources.flat_map(|source| &source.columns[1..]));
        for (index, (column, binding)) in columns.list.iter().zip(&schema.bindings).enumerate() {
            let [checked, excused, bad, unchecked] =
                self.counts.get(index).copied().unwrap_or_default();
            let absent = self.rows.saturating_sub(checked + excused + bad + unchecked);
            let counts =
                format!("{checked} checked, {absent} absent, {excused} excused, {bad} bad");
            let account = match (binding.role, Role::by_name(column), binding.side) {
                _ if further_cells.contains(&&index) => continue,
                (Role::Unused, ..) if column.scope == Scope::File => {
                    "unused: it is about the file, and no one game".into()
                }
                (Role::Unused, Role::Unused, _) => {
                    "unused: neither its name nor its values make it a claim".into()
                }
                (Role::Unused, Role::LegalMoves, _) => {
                    "unused: it is no mask that changes, or a pin names another".into()
                }
                (Role::Unused, role, _) => {
                    format!("unused: its values or a pin say that it is no {role}")
                }
                (role @ (Role::Counter | Role::Seed), ..) => format!("{role}: not checked"),
                (role, _, Side::Before) => format!("{role}, before the move: {counts}"),
                (role, ..) => format!("{role}: {counts}"),
            };
            let _ = writeln!(text, "#   {}: {account}", quote(&*column.path));
        }
        if !schema.rules.is_classic() {
            let _ = writeln!(text, "rules = \"{}\"", schema.rules.set());
        }
        text + &schema.reading.pins.to_toml()
    }
}
