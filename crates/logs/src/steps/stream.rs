//! Reads the games of a whole log under one schema, in bounded memory.

use std::sync::Arc;

use foldhash::HashMap;
use tileproof_record::{ReadError, Replay};

use super::align::Aligned;
use super::decode::{Decoded, UncheckedNames};
use super::detect::LateFields;
use super::explain::ColumnTally;
use super::game::LoggedGame;
use super::link::tile_count;
use super::queue::GameQueue;
use super::schema::Schema;
use super::split::GameSplitter;
use crate::ReadOptions;
use crate::decoder::OnLine;
use crate::parse::{Batches, ColumnBatch, Scope};
use crate::stream::split::too_large;

/// What a step counts for against the size limit, whatever its text takes.
const STEP_BYTES: usize = 64;

pub(super) struct GameStream<'a> {
    /// None once the log has ended.
    batches: Option<Batches<'a>>,
    schema: Schema,
    late_fields: LateFields,
    /// For each column so far, whether it is left unchecked.
    is_unchecked: HashMap<(Scope, Arc<str>), bool>,
    unchecked: UncheckedNames,
    rows: Decoded,
    splitter: GameSplitter,
    queue: GameQueue,
    /// It is kept only if the user asks how the log was read.
    tally: Option<ColumnTally>,
    name: String,
    options: ReadOptions,
}

impl<'a> GameStream<'a> {
    pub(super) fn new(
        batches: Batches<'a>,
        schema: Schema,
        late_fields: LateFields,
        name: &str,
        options: &ReadOptions,
    ) -> Self {
        Self {
            batches: Some(batches),
            schema,
            late_fields,
            is_unchecked: HashMap::default(),
            unchecked: UncheckedNames::default(),
            rows: Decoded::default(),
            splitter: GameSplitter::new(options.max_size / STEP_BYTES),
            queue: GameQueue::default(),
            tally: options.explanations.is_some().then(ColumnTally::default),
            name: name.into(),
            options: options.clone(),
        }
    }

    fn read(&mut self, batch: &mut ColumnBatch) {
        self.schema.join_columns(batch);
        let mut unchecked = Vec::new();
        for (index, column) in batch
            .columns
            .iter()
            .enumerate()
            .filter(|&(index, _)| batch.values(index).next().is_some())
        {
            let is_unchecked =
                self.is_unchecked.entry((column.scope, column.name.clone())).or_insert_with(|| {
                    let Schema { fields, .. } = &self.schema;
                    let is_read = fields
                        .iter()
                        .any(|field| field.name == column.name && field.scope == column.scope);
                    !is_read
                        && !self.schema.is_part_of_layout(&column.name)
                        && !self.late_fields.bind(batch, index, &mut self.schema)
                });
            unchecked.extend(is_unchecked.then_some(index));
        }
        self.rows.fill(batch, &self.schema);
        self.rows.mark_unchecked(batch, &unchecked, &self.schema, &mut self.unchecked);
        self.splitter.leading_unchecked = self.unchecked.leading;
        if let Some(tally) = &mut self.tally {
            tally.count_batch(batch);
        }
        // The games so far are judged up to any damage, and taken up again after it.
        let mut start = 0;
        for (row, damage) in batch.damage.drain(..) {
            self.splitter.push(&self.rows, start..row, &self.schema);
            self.splitter.close_all(&self.schema);
            self.splitter.add_damage(damage);
            start = row;
        }
        self.splitter.push(&self.rows, start..batch.rows.len(), &self.schema);
    }

    /// None for what is no game.
    fn finish(&mut self, game: LoggedGame) -> Option<OnLine<Replay>> {
        let line = Some(game.lines[0].into());
        let board = game.last_board();
        let is_one_board = game.lines.len() == 1;
        let size = self.schema.rules.size();
        let error = if game.is_too_long {
            too_large("one game", self.options.max_size)
        } else if is_one_board && tile_count(&board) == 0 {
            // Some programs clear the board when a game ends.
            (!game.follows_end).then(|| {
                ReadError::malformed(
                    "found a board with no tiles, expected a game to go on or begin",
                )
            })?
        } else if game.boards.len() == 1 && board.size() != size && !self.schema.key.is_each_row {
            ReadError::malformed(format_args!(
                "found one board of {}, expected {size} as the others are",
                board.size()
            ))
        } else {
            let replay = Aligned::new(game, &self.schema, self.splitter.has_late_flags)
                .into_replay(&self.unchecked);
            if let Some(tally) = &mut self.tally {
                tally.count_game(&replay);
            }
            return Some((line, Ok(replay)));
        };
        Some((line, Err(error)))
    }
}

impl Iterator for GameStream<'_> {
    type Item = OnLine<Replay>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(game) = self.queue.pop(self.batches.is_none()) {
                return Some(game);
            }
            let mut batches = self.batches.take()?;
            if let Some(mut batch) = batches.next() {
                self.read(&mut batch);
                batches.recycle(batch);
                self.batches = Some(batches);
            } else {
                self.splitter.close_all(&self.schema);
            }
            let key = &self.schema.key;
            let is_window = key.turns > 0 || !key.ids.is_empty() && !key.names_games;
            for (number, game) in std::mem::take(&mut self.splitter.ended) {
                let may_start_late = is_window && game.as_ref().is_ok_and(|game| !game.follows_end);
                let game =
                    game.map_or_else(|damage| Some((None, Err(damage))), |game| self.finish(game));
                self.queue.push(number, game, may_start_late);
            }
            if let Some(tally) = self.tally.as_ref().filter(|_| self.batches.is_none()) {
                self.options.explain(&self.name, || tally.explanation(&self.schema, &self.options));
            }
        }
    }
}
