//! Splits rows into games. The sample and the whole log both go through here.
//!
//! Games that are played side by side each have a lane, and one game follows another within a lane.

use std::ops::Range;

use foldhash::HashMap;
use tileproof_core::Board;
use tileproof_record::ReadError;
use tileproof_record::names::Role;

use super::arrival::{Arrival, BoardPlacement};
use super::decode::{Decoded, NO_LANE, Remark, Remarked};
use super::game::{BoardRecord, LoggedGame};
use super::schema::Schema;
use super::summaries::Summaries;
use crate::parse::Scope;

#[derive(Default)]
pub(super) struct GameSplitter {
    lanes: HashMap<u64, LoggedGame>,
    /// The lane of the last board.
    current: u64,
    /// The values that wait for the next board of a lane, or under [`NO_LANE`] for any next board.
    pending: HashMap<u64, BoardRecord>,
    /// What the heading of a list says of each row in it, where rows stand alone.
    of_list: Vec<Remark>,
    summaries: Summaries,
    /// The most boards that one game may have.
    most_boards: usize,
    /// The bits of the unchecked fields that head the next board.
    pub leading_unchecked: u64,
    /// Whether an end flag has come with the next game's opening.
    pub has_late_flags: bool,
    /// The games that have ended and the damage that was met, each with its number.
    pub ended: Vec<(u64, Result<LoggedGame, ReadError>)>,
    begun: u64,
    rows: u64,
    boards: u64,
    rows_at_sweep: u64,
}

impl GameSplitter {
    pub(super) fn new(most_boards: usize) -> Self {
        Self { most_boards, ..Self::default() }
    }

    pub(super) fn push(&mut self, rows: &Decoded, mut range: Range<usize>, schema: &Schema) {
        while !range.is_empty() {
            let first = range.start;
            let turns = schema.key.turns as u64;
            let lane = match rows.lanes[first] {
                NO_LANE if turns > 0 => 1 + self.boards % turns,
                NO_LANE => self.current,
                lane => lane,
            };
            let taken = self.extend_game(rows, range.clone(), lane, schema);
            if taken == 0 {
                self.take_row(rows, first, lane, schema);
            }
            range.start += taken.max(1);
            self.rows += taken.max(1) as u64;
            if let Some(game) = self.lanes.get_mut(&self.current) {
                game.last_row = self.rows;
                if game.boards.len() > self.most_boards {
                    // Its later rows are still taken, so that they do not pass for another game.
                    let rest = LoggedGame::new(
                        game.number,
                        &game.last_board(),
                        BoardRecord::blank(game.lines[0], schema),
                        schema,
                    );
                    *game = LoggedGame { is_too_long: true, last_row: self.rows, ..rest };
                }
            }
            self.sweep(schema);
        }
    }

    /// Adds the ordinary rows at the start of `range` to the game in `lane`, and returns how many.
    #[inline]
    fn extend_game(
        &mut self,
        rows: &Decoded,
        range: Range<usize>,
        lane: u64,
        schema: &Schema,
    ) -> usize {
        let first = range.start;
        let Some(game) = self.lanes.get_mut(&lane).filter(|_| rows.is_ordinary[first]) else {
            return 0;
        };
        let size = Some(game.boards.size());
        let is_quiet = self.pending.is_empty()
            && game.extras.is_empty()
            && game.numbers.len() == rows.numbers.len();
        if !is_quiet || game.is_waiting() || game.is_flagged(schema) {
            return 0;
        }
        let end = if schema.key.turns > 1 { first + 1 } else { range.end };
        let mut count = count_while(&rows.is_ordinary[first..end], |&is_ordinary| is_ordinary);
        count = count_while(&rows.lanes[first..first + count], |&own| own == rows.lanes[first]);
        count = count_while(&rows.boards.sizes[first..first + count], |&own| own == size);
        if schema.has_next_board {
            let before = game.boards.small().last().into_iter().chain(&rows.boards.small[first..]);
            let starts =
                rows.starts.small[first..first + count].iter().zip(&rows.starts.sizes[first..]);
            count = starts
                .zip(before)
                .take_while(|&((start, &own), before)| start == before && own == size)
                .count();
        }
        game.extend(rows, first..first + count);
        self.boards += count as u64;
        self.current = lane;
        count
    }

    fn take_row(&mut self, rows: &Decoded, row: usize, lane: u64, schema: &Schema) {
        let mut record = BoardRecord::of(rows, row);
        let start = rows.starts.get(row);
        let board = rows.boards.get(row);
        let is_lost =
            record.remarks.iter().any(|remark| schema.fields[remark.field].role == Role::Board);
        if start.is_none() && board.is_none() && !is_lost {
            let has_id = !schema.key.ids.is_empty() && rows.lanes[row] != NO_LANE;
            let is_keyed = has_id && self.lanes.contains_key(&lane);
            if !has_id {
                self.summaries.take_from(&mut record, self.boards, self.begun, schema);
            } else if !is_keyed {
                // Its id is that of no game in play, so it heads one or counts them in another way.
                let is_claim = |&(field, _): &(usize, f64)| {
                    schema.fields[field].role != Role::Move && !schema.fields[field].is_leading
                };
                for (field, _) in Vec::from_iter(record.stated().filter(is_claim)) {
                    record.set_aside(field);
                }
            }
            return self.take_boardless(record, if is_keyed { lane } else { NO_LANE }, schema);
        }
        self.boards += 1;
        for heading in [NO_LANE, lane].map(|own| self.pending.remove(&own)).into_iter().flatten() {
            self.add_heading(heading, &mut record, schema);
        }
        self.current = lane;
        self.take_first_board(&mut record, start.or(board), schema);
        if let Some(start) = start {
            let of_start = record.take(schema, |field| std::ptr::eq(field, &schema.fields[0]));
            self.reach(start, of_start, BoardPlacement::Start, schema);
        }
        match (board, self.lanes.get_mut(&lane)) {
            (Some(board), _) if schema.has_next_board => {
                self.reach(board, record, BoardPlacement::Next, schema)
            }
            (Some(board), _) => self.reach(board, record, BoardPlacement::OwnRow, schema),
            (None, Some(game)) if schema.has_next_board => game.push_values(record, schema),
            (None, _) => self.lose_board(record, schema),
        }
        if schema.key.is_each_row {
            self.close(lane);
        }
    }

    /// Gives the values of a row with no board to the board above it, or keeps them for the next.
    fn take_boardless(&mut self, mut record: BoardRecord, lane: u64, schema: &Schema) {
        let game = self.lanes.get_mut(if lane == NO_LANE { &self.current } else { &lane });
        let has_game = game.is_some();
        let mut heading = record.take(schema, |field| field.is_leading || !has_game);
        heading.unchecked = record.unchecked & if has_game { self.leading_unchecked } else { !0 };
        record.unchecked &= !heading.unchecked;
        if schema.key.is_each_row
            && heading.remarks.iter().any(|remark| schema.fields[remark.field].scope == Scope::Game)
        {
            self.of_list = std::mem::take(&mut heading.remarks);
        }
        let is_blank = heading.stated().next().is_none()
            && heading.remarks.is_empty()
            && heading.unchecked == 0;
        if let Some(game) = game {
            game.add_trailing(record, schema);
        }
        if !is_blank {
            if let Some(earlier) = self.pending.remove(&lane) {
                self.add_heading(earlier, &mut heading, schema);
            }
            self.pending.insert(lane, heading);
        }
    }

    /// Gives `record` the values that stand above it. Where it has another value, the earlier one
    /// belongs to the board before.
    fn add_heading(&mut self, mut heading: BoardRecord, record: &mut BoardRecord, schema: &Schema) {
        const MOST_WAITING_REMARKS: usize = 16;
        record.numbers.resize(schema.fields.len(), f64::NAN);
        for (field, earlier) in heading.stated() {
            let own = &mut record.numbers[field];
            match self.lanes.get_mut(&self.current) {
                _ if own.is_nan() || *own == earlier => *own = earlier,
                Some(game) if schema.fields[field].role != Role::Move => {
                    game.add_extra(field, earlier)
                }
                Some(game) => {
                    let is_entry = game.is_refused_key(field, earlier, schema);
                    if is_entry {
                        let mut key = BoardRecord::blank(heading.line, schema);
                        key.numbers[field] = earlier;
                        game.push(&game.last_board(), key, schema);
                    }
                }
                None => {}
            }
        }
        heading.remarks.truncate(MOST_WAITING_REMARKS);
        record.remarks.append(&mut heading.remarks);
        record.unchecked |= heading.unchecked;
    }

    /// Begins a game at an opening that is logged apart from its steps. `shown` is the row's own board.
    fn take_first_board(
        &mut self,
        record: &mut BoardRecord,
        shown: Option<Board>,
        schema: &Schema,
    ) {
        let is_first = |remark: &mut Remark| {
            schema.fields[remark.field].role == Role::FirstBoard
                && matches!(remark.says, Remarked::Board(_))
        };
        let first = record.remarks.extract_if(.., is_first).last();
        let Some(Remark { says: Remarked::Board(first), line, .. }) = first else { return };
        if self.lanes.get(&self.current).is_some_and(|game| game.boards.get(0) == Some(*first)) {
            return;
        }
        self.close(self.current);
        let has_move_to_it =
            schema.moves().is_some_and(|moves| schema.fields[moves].shift == Some(0));
        if shown != Some(*first) || has_move_to_it && !schema.has_next_board {
            self.open(&first, BoardRecord::blank(line, schema), false, schema);
        }
    }

    /// Takes the next board of the current lane.
    fn reach(
        &mut self,
        board: Board,
        mut record: BoardRecord,
        place: BoardPlacement,
        schema: &Schema,
    ) {
        let Some(game) = self.lanes.get_mut(&self.current) else {
            return self.open(&board, record, false, schema);
        };
        let from = game.last_board();
        let arrival = Arrival { game, from, to: board, record: &record, place, schema };
        if place == BoardPlacement::Start && board == from && !arrival.game.is_waiting() {
            game.add_trailing(record, schema);
        } else if arrival.completes_board() {
            game.complete_board(&board, record);
        } else if arrival.begins_game() {
            let has_ended = arrival.game.is_flagged(schema);
            let is_flagged = arrival.is_flagged();
            let is_late = arrival.has_late_flag();
            if !has_ended && (is_flagged || is_late || place == BoardPlacement::Next) {
                // An environment that resets itself shows the next opening in the row of its last step.
                let of_last_step = record.take(schema, |field| {
                    !field.is_leading
                        && field.role != Role::Board
                        && (field.shift != Some(1) || is_late && field.is_flag())
                });
                game.push_values(of_last_step, schema);
                self.has_late_flags |= is_late;
            }
            game.is_followed = true;
            self.close(self.current);
            self.open(&board, record, has_ended || is_flagged || from.is_stuck(), schema);
        } else if place == BoardPlacement::Start && !game.is_waiting() {
            let start = Remark { field: 0, line: record.line, says: Remarked::Board(board.into()) };
            let entry = game.boards.len();
            game.remarks
                .extend(record.remarks.into_iter().chain([start]).map(|remark| (entry, remark)));
        } else {
            game.push(&board, record, schema);
        }
    }

    /// With one board in each row, nothing can be said of the steps around one that cannot be read.
    fn lose_board(&mut self, mut record: BoardRecord, schema: &Schema) {
        let lost = record.take(schema, |field| field.role == Role::Board);
        if let Some(game) = self.lanes.get_mut(&self.current) {
            game.is_cut_short = true;
            game.push_values(lost, schema);
            self.close(self.current);
        } else if let Some(Remark { field, line, says: Remarked::Unusable(error) }) =
            lost.remarks.into_iter().next()
        {
            self.add_damage(error.in_field(&schema.fields[field].name).on_line(Some(line.into())));
        }
    }

    fn open(&mut self, board: &Board, mut record: BoardRecord, follows_end: bool, schema: &Schema) {
        self.begun += 1;
        record.remarks.extend_from_slice(&self.of_list);
        let game = LoggedGame::new(self.begun, board, record, schema);
        self.lanes.insert(self.current, LoggedGame { follows_end, ..game });
    }

    fn close(&mut self, lane: u64) {
        self.ended.extend(self.lanes.remove(&lane).map(|game| (game.number, Ok(game))));
    }

    pub(super) fn add_damage(&mut self, damage: ReadError) {
        self.begun += 1;
        self.ended.push((self.begun, Err(damage)));
    }

    /// Ends every game, at the end of the log or at some damage.
    pub(super) fn close_all(&mut self, schema: &Schema) {
        for (lane, record) in self.pending.drain() {
            if let Some(game) =
                self.lanes.get_mut(if lane == NO_LANE { &self.current } else { &lane })
            {
                game.push_values(record, schema);
            }
        }
        self.ended.extend(self.lanes.drain().map(|(_, game)| (game.number, Ok(game))));
    }

    /// Ends the games whose lanes have had no row for far longer than the others take to have one.
    #[inline]
    fn sweep(&mut self, schema: &Schema) {
        const ROWS_BETWEEN_SWEEPS: u64 = 1 << 12;
        const FEWEST_IDLE_ROWS: u64 = 1 << 15;
        const MOST_IDLE_ROWS: u64 = 1 << 19;
        if self.rows < self.rows_at_sweep + ROWS_BETWEEN_SWEEPS.max(self.lanes.len() as u64) {
            return;
        }
        self.rows_at_sweep = self.rows;
        let most_idle = (4 * self.lanes.len().max(schema.key.turns) as u64)
            .clamp(FEWEST_IDLE_ROWS, MOST_IDLE_ROWS);
        let oldest = self.rows.saturating_sub(most_idle);
        let idle =
            self.lanes.extract_if(|&lane, game| game.last_row < oldest && lane != self.current);
        self.ended.extend(idle.map(|(_, game)| (game.number, Ok(game))));
        self.pending.retain(|lane, _| *lane == NO_LANE || self.lanes.contains_key(lane));
    }
}

/// The number of items at the start of a list that pass a test. It tests many at once.
#[inline(always)]
fn count_while<T>(items: &[T], passes: impl Fn(&T) -> bool) -> usize {
    let (blocks, _) = items.as_chunks::<16>();
    let whole = 16
        * blocks
            .iter()
            .take_while(|block| block.iter().fold(true, |all, item| all & passes(item)))
            .count();
    whole + items[whole..].iter().take_while(|item| passes(item)).count()
}
