//! One game of a step log while its rows come in: a record for each board.

use std::ops::Range;

use tileproof_core::Board;
use tileproof_core::kernel::BoardColumn;
use tileproof_record::Action;
use tileproof_record::names::Role;

use super::decode::{Decoded, Remark, Remarked};
use super::schema::{Schema, SchemaField, action};

/// The values that go with one board.
#[derive(Clone, Default)]
pub(super) struct BoardRecord {
    pub line: u32,
    /// One for each field, with NaN where there is none.
    pub numbers: Vec<f64>,
    pub remarks: Vec<Remark>,
    pub unchecked: u64,
}

impl BoardRecord {
    pub(super) fn blank(line: u32, schema: &Schema) -> Self {
        Self { line, numbers: vec![f64::NAN; schema.fields.len()], ..Self::default() }
    }

    pub(super) fn of(rows: &Decoded, row: usize) -> Self {
        let first = rows.remarks.partition_point(|&(earlier, _)| earlier < row);
        let remarks = rows.remarks[first..].iter().take_while(|&&(own, _)| own == row);
        Self {
            line: rows.lines[row],
            numbers: rows
                .numbers
                .iter()
                .map(|column| column.get(row).copied().unwrap_or(f64::NAN))
                .collect(),
            remarks: remarks.map(|(_, remark)| remark.clone()).collect(),
            unchecked: rows.unchecked.get(row).copied().unwrap_or(0),
        }
    }

    /// The numbers that it has, each with its field.
    pub(super) fn stated(&self) -> impl Iterator<Item = (usize, f64)> {
        self.numbers.iter().copied().enumerate().filter(|(_, number)| !number.is_nan())
    }

    /// Leaves a field's number unchecked.
    pub(super) fn set_aside(&mut self, field: usize) {
        self.numbers[field] = f64::NAN;
        self.remarks.push(Remark { field, line: self.line, says: Remarked::Unplaced });
    }

    /// Takes out the values of the fields that `is_taken` picks.
    pub(super) fn take(
        &mut self,
        schema: &Schema,
        is_taken: impl Fn(&SchemaField) -> bool,
    ) -> Self {
        let mut taken = Self::blank(self.line, schema);
        for (index, number) in self.numbers.iter_mut().enumerate() {
            if is_taken(&schema.fields[index]) {
                std::mem::swap(number, &mut taken.numbers[index]);
            }
        }
        taken
            .remarks
            .extend(self.remarks.extract_if(.., |remark| is_taken(&schema.fields[remark.field])));
        taken
    }
}

#[derive(Default)]
pub(super) struct LoggedGame {
    /// Its place among the games of the log, in the order in which they begin.
    pub number: u64,
    pub boards: BoardColumn,
    /// The line of each record. The last record may still lack its board.
    pub lines: Vec<u32>,
    /// For each field that has numbers, one for each record.
    pub numbers: Vec<Vec<f64>>,
    /// Each with its record.
    pub remarks: Vec<(usize, Remark)>,
    /// Further values since the last board, in fields that had one already.
    pub extras: Vec<(usize, f64)>,
    /// The fields of which some value could not be placed, and so was not checked.
    pub doubtful: Vec<usize>,
    pub unchecked: u64,
    /// The number of the log's rows up to its last.
    pub last_row: u64,
    /// Whether the game before it in its lane was seen to end.
    pub follows_end: bool,
    /// Whether another game began in its lane.
    pub is_followed: bool,
    /// Whether it ends at a board that could not be read, or at some other damage.
    pub is_cut_short: bool,
    pub is_too_long: bool,
}

impl LoggedGame {
    pub(super) fn new(number: u64, board: &Board, record: BoardRecord, schema: &Schema) -> Self {
        let mut game = Self { number, boards: BoardColumn::new(board.size()), ..Self::default() };
        game.push(board, record, schema);
        game
    }

    pub(super) fn last_board(&self) -> Board {
        self.boards.get(self.boards.len() - 1).expect("a game begins with a board")
    }

    /// Whether its last record lacks a board.
    pub(super) fn is_waiting(&self) -> bool {
        self.lines.len() > self.boards.len()
    }

    /// The value of a field about the board at `index`.
    #[inline]
    pub(super) fn value(&self, field: usize, shift: Option<isize>, index: usize) -> f64 {
        let record = shift.and_then(|shift| index.checked_add_signed(-shift));
        record.and_then(|record| self.numbers.get(field)?.get(record).copied()).unwrap_or(f64::NAN)
    }

    /// Whether a flag says that the game ends on its last board, or on the one that would come next.
    #[inline]
    pub(super) fn is_flagged(&self, schema: &Schema) -> bool {
        let last = self.boards.len() - 1;
        schema.flags().any(|(index, flag)| {
            self.value(index, flag.shift, last) == 1.0
                || self.value(index, flag.shift, last + 1) == 1.0
        })
    }

    /// Adds some ordinary rows, each of which has a board.
    #[inline]
    pub(super) fn extend(&mut self, rows: &Decoded, range: Range<usize>) {
        self.boards.extend_small(&rows.boards.small[range.clone()]);
        self.lines.reserve(range.len() + 4);
        self.lines.extend_from_slice(&rows.lines[range.clone()]);
        for (own, column) in self.numbers.iter_mut().zip(&rows.numbers) {
            if let Some(more) = column.get(range.clone()) {
                // The last rows of a game come one by one, and alignment adds two.
                own.reserve(more.len() + 4);
                own.extend_from_slice(more);
            }
        }
        let unchecked = rows.unchecked.get(range).unwrap_or_default();
        self.unchecked = unchecked.iter().fold(self.unchecked, |all, bits| all | bits);
    }

    pub(super) fn push(&mut self, board: &Board, record: BoardRecord, schema: &Schema) {
        // A value that is about neither board around it may be anything, such as a remark in prose.
        for (field, extra) in std::mem::take(&mut self.extras) {
            if record.numbers.get(field) != Some(&extra) {
                self.doubt(field);
            }
        }
        self.push_values(record, schema);
        self.boards.push(board);
    }

    /// Adds the values of the next record, whose board may never come.
    pub(super) fn push_values(&mut self, record: BoardRecord, schema: &Schema) {
        if !self.is_waiting() {
            self.lines.push(record.line);
        }
        self.fill_columns(schema);
        self.overwrite(record);
    }

    /// Gives each field a number for each record. The schema may have grown since the game began.
    fn fill_columns(&mut self, schema: &Schema) {
        self.numbers.resize(schema.fields.len(), Vec::new());
        for (column, _) in
            self.numbers.iter_mut().zip(&schema.fields).filter(|(_, field)| field.has_numbers())
        {
            column.resize(self.lines.len(), f64::NAN);
        }
    }

    /// Gives the last record the values of another.
    fn overwrite(&mut self, record: BoardRecord) {
        /// Far more than an honest log has between two boards.
        const MOST_REMARKS_FOR_A_BOARD: usize = 16;
        let last = self.lines.len() - 1;
        for (field, number) in record.stated() {
            self.numbers[field][last] = number;
        }
        let known = self.remarks.iter().rev().take_while(|&&(own, _)| own == last).count();
        let remarks =
            record.remarks.into_iter().take(MOST_REMARKS_FOR_A_BOARD.saturating_sub(known));
        self.remarks.extend(remarks.map(|remark| (last, remark)));
        self.unchecked |= record.unchecked;
    }

    /// Replaces the last board with the same board after a new tile.
    pub(super) fn complete_board(&mut self, board: &Board, record: BoardRecord) {
        self.boards.truncate(self.boards.len() - 1);
        self.boards.push(board);
        self.overwrite(record);
    }

    /// Adds the values of a row that has no board to the record above it.
    pub(super) fn add_trailing(&mut self, mut record: BoardRecord, schema: &Schema) {
        self.fill_columns(schema);
        let last = self.lines.len() - 1;
        for (index, number) in
            record.numbers.iter_mut().enumerate().filter(|(_, number)| !number.is_nan())
        {
            let field = &schema.fields[index];
            let earlier = self.numbers[index][last];
            if earlier.is_nan() || earlier == *number {
                continue;
            }
            if field.role == Role::Move && self.is_refused_key(index, earlier, schema) {
                let repeat = BoardRecord::blank(record.line, schema);
                self.push(&self.last_board(), repeat, schema);
                break;
            } else if field.role != Role::Move {
                self.add_extra(index, std::mem::replace(number, f64::NAN));
            }
        }
        if schema.moves().is_some_and(|moves| {
            !record.numbers[moves].is_nan() && schema.fields[moves].shift == Some(1)
        }) {
            *self.lines.last_mut().expect("a game has a record") = record.line;
        }
        self.overwrite(record);
    }

    /// Lists a field as unchecked, since one of its values could not be placed.
    pub(super) fn doubt(&mut self, field: usize) {
        if !self.doubtful.contains(&field) {
            self.doubtful.push(field);
        }
    }

    pub(super) fn add_extra(&mut self, field: usize, number: f64) {
        const MOST_EXTRAS: usize = 32;
        let is_known =
            self.numbers[field].last() == Some(&number) || self.extras.contains(&(field, number));
        if self.extras.len() == MOST_EXTRAS {
            self.doubt(field);
        } else if !is_known {
            self.extras.push((field, number));
        }
    }

    /// Whether a move that another follows, with no board between, is an entry of its own. Prose also
    /// names moves that were only thought of, so there it must be one that changes nothing.
    pub(super) fn is_refused_key(&mut self, field: usize, number: f64, schema: &Schema) -> bool {
        if schema.fields[field].form == super::schema::Form::Ordinal {
            return false;
        }
        let is_no_op =
            matches!(action(number), Action::Move(key) if !self.last_board().slide(key).changed);
        let is_entry = !self.is_waiting() && (is_no_op || !schema.is_prose);
        if !is_entry {
            self.doubt(field);
        }
        is_entry
    }
}
