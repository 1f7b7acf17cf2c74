//! The columns of a Parquet file, each as an array.

mod entries;
mod pages;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::errors::{ParquetError, Result as Parsed};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::ColumnDescPtr;
use tileproof_record::ReadError;
use tileproof_record::names::Name;

use self::entries::ColumnValues;
use super::budget::Budget;
use super::damaged;
use super::data::Data;
use super::table::{Member, ReadRows, Table};
use super::window::Window;
use crate::parse::Shape;

/// Each column holds a page in memory.
const MOST_COLUMNS: usize = 1024;
/// A column that takes more for each row is no part of a step.
const LONGEST_ROW: i64 = 1 << 16;

/// Nor is a large one that holds next to nothing, such as a buffer of zeros.
const FEW_VALUES: i64 = 1 << 20;
const MOST_VALUES_IN_A_BYTE: i64 = 64;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// The library asserts some of what a damaged file gets wrong. That is an error here, and prints
/// nothing.
fn guarded<T>(read: impl FnOnce() -> Parsed<T>) -> Result<T, ReadError> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                usual(info);
            }
        }));
    });
    IS_GUARDED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(false);
    result.map_err(|_| damaged("it is not valid Parquet"))?.map_err(|error| match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(damaged, |own| *own),
        other => damaged(other),
    })
}

pub(super) fn open(file: &Window<'static>, budget: Budget) -> Result<Table<'static>, ReadError> {
    let metadata = Arc::new(guarded(|| ParquetMetaDataReader::new().parse_and_finish(file))?);
    let columns = metadata.file_metadata().schema_descr().columns();
    if columns.len() > MOST_COLUMNS {
        return Err(ReadError::over_limit(format_args!(
            "the file has more than {MOST_COLUMNS} columns"
        )));
    }
    let rows = metadata
        .row_groups()
        .iter()
        .fold(0, |rows: u64, group| rows.saturating_add(group.num_rows().unsigned_abs()));
    let member = |(index, column): (usize, &ColumnDescPtr)| {
        let is_wide = metadata.row_groups().iter().any(|group| {
            let rows = group.num_rows().max(1);
            let is_wide = |chunk: &ColumnChunkMetaData| {
                chunk.num_values() / rows > Shape::MOST_NUMBERS as i64
                    || chunk.uncompressed_size() / rows > LONGEST_ROW
                    || chunk.num_values()
                        > FEW_VALUES
                            .max(chunk.compressed_size().saturating_mul(MOST_VALUES_IN_A_BYTE))
            };
            group.columns().get(index).is_none_or(is_wide)
        });
        let file = file.clone();
        let metadata = metadata.clone();
        let name = name_of(column);
        let is_skipped = is_wide && Name::of(&name).role().is_none();
        let open = move |budget| -> ReadRows {
            let mut leaf = ColumnCursor {
                file: file.clone(),
                metadata: metadata.clone(),
                index,
                next_group: 0,
                reader: None,
                budget,
            };
            Box::new(
                move |rows| {
                    if is_skipped { Ok(Data::Skipped) } else { guarded(|| leaf.read(rows)) }
                },
            )
        };
        Member { name: name.into(), parts: Arc::default(), extent: [1, rows], open: Box::new(open) }
    };
    let members = columns.iter().enumerate().map(member).collect();
    Ok(Table { members, is_nested: false, beside: Arc::default(), budget })
}

/// The path of a column, without the levels that only say that it is a list.
fn name_of(column: &ColumnDescPtr) -> String {
    let is_list = |part: &str| {
        column.max_rep_level() > 0 && ["list", "element", "item", "array", "bag"].contains(&part)
    };
    let parts = column.path().parts().iter().enumerate();
    Vec::from_iter(
        parts.filter(|(depth, part)| *depth == 0 || !is_list(part)).map(|(_, part)| part.as_str()),
    )
    .join(".")
}

/// One column, through all groups of rows.
struct ColumnCursor {
    file: Window<'static>,
    metadata: Arc<ParquetMetaData>,
    index: usize,
    next_group: usize,
    reader: Option<ColumnReader>,
    budget: Budget,
}

impl ColumnCursor {
    fn read(&mut self, rows: usize) -> Parsed<Data> {
        let column = self.metadata.file_metadata().schema_descr().column(self.index);
        let mut entries = ColumnValues::new(column.clone());
        let mut left = rows;
        while left > 0 {
            let read = self
                .reader
                .as_mut()
                .map_or(Ok(0), |reader| entries.read(reader, left, &self.budget))?;
            left -= read;
            if read == 0 {
                let group = self.metadata.row_groups().get(self.next_group);
                let group =
                    group.ok_or_else(|| ParquetError::EOF("a column has too few rows".into()))?;
                let pages = pages::open(&self.file, group, self.index, &self.budget)?;
                self.reader = Some(get_column_reader(column.clone(), pages));
                self.next_group += 1;
            }
        }
        Ok(entries.into_data(rows))
    }
}
