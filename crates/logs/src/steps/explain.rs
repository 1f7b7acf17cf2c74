//! Tells the user how a log was read: in a note on each verdict, and at length for `--explain`.

use std::fmt::Write;
use std::sync::Arc;

use tileproof_record::names::{Name, Role};
use tileproof_record::{Action, AnomalyKind, Replay, Trust, quote};

use super::schema::Schema;
use crate::parse::{ColumnBatch, Scope};
use crate::{Layout, Order, ReadOptions};

/// What became of the values of each column.
#[derive(Default)]
pub(super) struct ColumnTally {
    rows: usize,
    columns: Vec<ColumnCounts>,
    moves: usize,
}

#[derive(Default)]
struct ColumnCounts {
    name: Arc<str>,
    scope: Scope,
    present: usize,
    checked: usize,
    bad: usize,
}

impl ColumnTally {
    pub(super) fn count_batch(&mut self, batch: &ColumnBatch) {
        self.rows += batch.rows.len();
        for (index, column) in batch.columns.iter().enumerate() {
            let is_same =
                |counts: &ColumnCounts| counts.name == column.name && counts.scope == column.scope;
            let known = self.columns.get(index).is_some_and(is_same).then_some(index);
            let place =
                known.or_else(|| self.columns.iter().position(is_same)).unwrap_or_else(|| {
                    self.columns.push(ColumnCounts {
                        name: column.name.clone(),
                        scope: column.scope,
                        ..ColumnCounts::default()
                    });
                    self.columns.len() - 1
                });
            self.columns[place].present += batch.values(index).count();
        }
    }

    fn of(&mut self, name: &str) -> Option<&mut ColumnCounts> {
        self.columns.iter_mut().find(|counts| *counts.name == *name)
    }

    /// Counts a value as checked only if a wrong one would have failed.
    pub(super) fn count_game(&mut self, replay: &Replay) {
        let Some(log) = &replay.steps else { return };
        let shown = log.boards.len();
        // No board shows where a last move with no board after it led.
        self.moves += replay
            .events
            .iter()
            .take(shown - 1)
            .filter(|event| event.action != Action::Unnamed)
            .count();
        for column in &log.claims {
            let is_flag = matches!(column.role, Role::Over | Role::Done);
            let is_cut_off = |index| log.is_flagged(Role::Truncated, index);
            let is_checked = |&(index, value): &(usize, &f64)| {
                !value.is_nan() && (!is_flag || index < shown && !is_cut_off(index))
            };
            let is_closing =
                matches!(column.role, Role::MaxTile | Role::Won) && column.trust > Trust::Guessed;
            let checked = column.values.iter().enumerate().filter(is_checked).count()
                + usize::from(is_closing);
            self.of(&column.field).into_iter().for_each(|counts| counts.checked += checked);
        }
        for anomaly in replay
            .anomalies
            .iter()
            .filter(|anomaly| matches!(anomaly.kind, AnomalyKind::Unusable(_)))
        {
            self.of(&anomaly.field).into_iter().for_each(|counts| counts.bad += 1);
        }
    }

    /// A comment on each column, and the reading as a table of a policy.
    pub(super) fn explanation(&self, schema: &Schema, options: &ReadOptions) -> String {
        let mut text = format!(": {} rows\n", self.rows);
        for &ColumnCounts { ref name, scope, present, checked, bad } in &self.columns {
            let field =
                schema.fields.iter().find(|field| field.name == *name && field.scope == scope);
            let counts = |checked: usize| {
                let absent = self.rows.saturating_sub(present);
                let usable = present.saturating_sub(bad);
                let excused = usable.saturating_sub(checked);
                let checked = checked.min(usable);
                format!("{checked} checked, {absent} absent, {excused} not applicable, {bad} bad")
            };
            let account = match (field, field.map_or(Role::Unused, |field| field.role)) {
                (None, _) if schema.key.ids.contains(name) => format!("game: {}", counts(present)),
                (None, _) if schema.is_part_of_layout(name) => continue,
                (None, _) if scope == Scope::File => {
                    "unused: it is about the file, and no one game".into()
                }
                (None, _) => match Name::of(name).role() {
                    None | Some((Role::Unused, _)) => {
                        "unused: neither its name nor its values make it a claim".into()
                    }
                    Some((Role::Counter, _)) => "counter: not checked".into(),
                    Some((role, _)) => {
                        format!("unused: its values or a flag say that it is no {role}")
                    }
                },
                (_, role @ (Role::Seed | Role::Player | Role::Truncated)) => {
                    format!("{role}: not checked")
                }
                (_, Role::Reward) if !options.checks_rewards => {
                    format!(
                        "reward: {checked} compared, {bad} bad; --check-rewards makes a difference a problem"
                    )
                }
                (_, Role::Move) => format!("move: {}", counts(self.moves)),
                (Some(field), role) if field.shift.is_none() || role == Role::Board => {
                    format!("{role}: {}", counts(present))
                }
                (Some(field), role) if field.is_before_move => {
                    format!("{role}, before the move: {}", counts(checked))
                }
                (_, role) => format!("{role}: {}", counts(checked)),
            };
            let _ = writeln!(text, "#   {}: {account}", quote(schema.shown_name(name)));
        }
        if !schema.rules.is_classic() {
            let _ = writeln!(text, "rules = \"{}\"", schema.rules.set());
        }
        text + &schema.reading.to_toml()
    }
}

impl Schema {
    /// The name by which users know a field. A board with a column for each cell goes by its first.
    pub(super) fn shown_name<'a>(&'a self, name: &'a str) -> &'a str {
        let is_board =
            self.fields.iter().any(|field| *field.name == *name && field.role == Role::Board);
        let join = self.joins.iter().find(|(joined, _)| is_board && **joined == *name);
        join.map_or(name, |(_, parts)| &parts[0])
    }

    /// What the fields were taken to mean, in one line.
    pub(super) fn summary(&self) -> String {
        let reading = &self.reading;
        let named = |pin: &Option<String>| pin.as_ref().filter(|name| *name != "none").map(quote);
        let mut text = format!("board {}", named(&reading.board_field).unwrap_or_default());
        text += &match (named(&reading.next_board_field), self.moves(), reading.board_timing) {
            (Some(next), ..) => format!(" before the move and {next} after it"),
            (None, Some(_), Some(timing)) => format!(" {timing} the move"),
            _ => String::new(),
        };
        text += &format!(", as {}", self.coding.cells);
        text.extend(reading.divisor.map(|divisor| format!(" over {divisor}")));
        text.extend(reading.planes.map(|planes| format!(" in one-hot planes ({planes})")));
        text += match self.coding.layout {
            Layout::Columns => ", column by column",
            Layout::Reversed => ", the last cell first",
            Layout::Rows => "",
        };
        text += if reading.order == Some(Order::NewestFirst) { ", newest first" } else { "" };
        match self.moves().map(|moves| &self.fields[moves]) {
            Some(moves) => {
                text += &format!("; move {}", quote(&*moves.name));
                let meanings = moves
                    .symbols
                    .iter()
                    .map(|(symbol, to)| format!("{} {to}", symbol.escape_debug()));
                text.extend(
                    (!moves.symbols.is_empty())
                        .then(|| format!(" ({})", Vec::from_iter(meanings).join(", "))),
                );
            }
            None if self.key.is_each_row && !self.has_next_board => {
                text += "; each row is the end of a game"
            }
            None => text += "; moves from the boards",
        }
        let roles = [
            ("score", &reading.score_field),
            ("reward", &reading.reward_field),
            ("done", &reading.done_field),
            ("legal moves", &reading.legal_moves_field),
            ("game", &reading.game_field.first().cloned()),
        ];
        text.extend(
            roles.into_iter().filter_map(|(role, pin)| Some(format!("; {role} {}", named(pin)?))),
        );
        text.extend(reading.environments.map(|count| format!("; {count} games in turn")));
        text
    }
}
