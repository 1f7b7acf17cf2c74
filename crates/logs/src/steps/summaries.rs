//! Tells a summary of several games from the closing line of one.

use tileproof_record::names::{Name, Role};

use super::game::BoardRecord;
use super::schema::Schema;

/// For each field, how often rows with no board have stated it.
#[derive(Default)]
pub(super) struct Summaries(Vec<Mentions>);

#[derive(Clone, Copy, Default)]
struct Mentions {
    /// The number of boards before the last mention.
    boards: u64,
    since_board: u32,
    most_since_any_board: u32,
}

impl Summaries {
    /// Counts the figures of a row with no board. Once a log has had several games, a figure that
    /// follows a board more often than it ever has may be about any of them, and is set aside.
    pub(super) fn take_from(
        &mut self,
        record: &mut BoardRecord,
        boards: u64,
        games: u64,
        schema: &Schema,
    ) {
        self.0.resize(schema.fields.len(), Mentions::default());
        for (index, (field, mentions)) in schema.fields.iter().zip(&mut self.0).enumerate() {
            // A 0 may head the next game.
            let is_figure = matches!(field.role, Role::Score | Role::MaxTile)
                && record.numbers.get(index).is_some_and(|&number| number > 0.0);
            if !is_figure {
                continue;
            }
            let earlier = if mentions.boards == boards { mentions.since_board } else { 0 };
            mentions.boards = boards;
            mentions.since_board = earlier.saturating_add(1);
            if mentions.since_board > mentions.most_since_any_board {
                mentions.most_since_any_board = mentions.since_board;
                if games > 1 && !field.is_leading && !Name::of(&field.name).is_final() {
                    record.set_aside(index);
                }
            }
        }
    }
}
