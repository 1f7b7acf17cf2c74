//! The columns of a Parquet file, each as an array.

use std::io::{BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{ConvertedType, LogicalType};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as Parsed};
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;
use tileproof_core::Size;

use super::data::{Data, Element, MOST_NUMBERS};
use super::npy::damaged;
use super::store::Window;
use super::table::{Arrays, Member, Reader};
use crate::steps::front::line::value_of;
use crate::steps::table::MOST_FIELDS;
use crate::steps::value::Value;
use crate::{ReadError, ReadOptions};

type File = Arc<SerializedFileReader<Window<'static>>>;

impl Length for Window<'_> {
    fn len(&self) -> u64 {
        self.len()
    }
}

impl ChunkReader for Window<'static> {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Parsed<Self::T> {
        Ok(BufReader::new(self.part(start, u64::MAX)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Parsed<Bytes> {
        let mut part = self.part(start, length as u64);
        if part.len() < length as u64 {
            return Err(ParquetError::EOF("it is cut short".into()));
        }
        let mut bytes = vec![0; length];
        part.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// The library asserts some of what a damaged file gets wrong.
fn guarded<T>(read: impl FnOnce() -> Parsed<T>) -> Result<T, ReadError> {
    catch_unwind(AssertUnwindSafe(read))
        .map_err(|_| damaged("it is not valid Parquet"))?
        .map_err(damaged)
}

pub(super) fn open(
    file: Window<'static>,
    options: &ReadOptions,
) -> Result<Arrays<'static>, ReadError> {
    let file: File = Arc::new(guarded(|| SerializedFileReader::new(file))?);
    let (metadata, size) = (file.metadata(), options.size);
    let columns = metadata.file_metadata().schema_descr().columns();
    if columns.len() > MOST_FIELDS {
        return Err(ReadError::over_limit(format_args!(
            "the file has more than {MOST_FIELDS} columns"
        )));
    }
    let rows = metadata
        .row_groups()
        .iter()
        .fold(0, |rows: u64, group| rows.saturating_add(group.num_rows().unsigned_abs()));
    let member = |(index, column): (usize, &ColumnDescPtr)| {
        let is_wide = metadata.row_groups().iter().any(|group| {
            group.columns().get(index).is_none_or(|chunk| {
                chunk.num_values() / group.num_rows().max(1) > MOST_NUMBERS as i64
            })
        });
        let (file, name, column) = (file.clone(), name_of(column), column.clone());
        let open = move || -> Reader {
            if is_wide {
                return Box::new(|rows| Ok(Data::unread(rows)));
            }
            let mut leaf = Leaf {
                file: file.clone(),
                index,
                column: column.clone(),
                next_group: 0,
                reader: None,
            };
            Box::new(move |rows| {
                Ok(guarded(|| leaf.read(rows))?.into_data(&leaf.column, rows, size))
            })
        };
        Member { name, extent: [1, rows], open: Box::new(open) }
    };
    let members = columns.iter().enumerate().map(member).collect();
    Ok(Arrays { members, is_nested: false, beside: Vec::new(), size })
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

struct Leaf {
    file: File,
    index: usize,
    column: ColumnDescPtr,
    next_group: usize,
    reader: Option<ColumnReader>,
}

/// Some rows as Parquet has them: for each entry how much of it is there and which list it goes on
/// with, and the values of those that are not null.
#[derive(Default)]
struct Entries {
    defined: Vec<i16>,
    repeated: Vec<i16>,
    /// Eight bytes each.
    numbers: Vec<u8>,
    is_float: bool,
    texts: Vec<String>,
}

impl Entries {
    fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        mut keep: impl FnMut(&mut Self, &T::T),
    ) -> Parsed<usize> {
        let mut values = Vec::new();
        let (rows, ..) = reader.read_records(
            rows,
            Some(&mut self.defined),
            Some(&mut self.repeated),
            &mut values,
        )?;
        for value in &values {
            keep(self, value);
        }
        Ok(rows)
    }

    fn keep_whole(&mut self, number: i64) {
        self.numbers.extend(number.to_le_bytes());
    }

    fn keep_float(&mut self, number: f64) {
        self.is_float = true;
        self.numbers.extend(number.to_le_bytes());
    }

    fn keep_text(&mut self, bytes: &[u8]) {
        const LONGEST: usize = 1 << 14;
        self.texts.push(String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]).into());
    }

    fn into_data(mut self, column: &ColumnDescPtr, rows: usize, size: Option<Size>) -> Data {
        let element = if self.is_float { Element::Float(8) } else { Element::Signed(8) };
        let (depth, present) = (column.max_rep_level(), column.max_def_level());
        let entries = if depth == 0 { rows } else { self.repeated.len() };
        self.defined.resize(entries, present);
        self.repeated.resize(entries, 0);
        let (width, has_all) = (entries / rows, self.numbers.len() == 8 * entries);
        if has_all
            && let Some(dims) = dims(&self.repeated[..width], depth)
            && self.repeated.chunks(width).all(|row| row == &self.repeated[..width])
        {
            return Data::Even { element, dims, bytes: self.numbers };
        }
        let (mut numbers, mut texts, mut defined) =
            (&self.numbers[..], self.texts.iter(), &self.defined[..]);
        let mut values = Vec::new();
        for row in self.repeated.chunk_by(|_, next| *next > 0) {
            let levels = defined.split_off(..row.len()).unwrap_or_default();
            let dims = dims(row, depth).filter(|_| row.len() <= MOST_NUMBERS);
            if let (Some(dims), true) = (&dims, levels.iter().all(|&level| level == present))
                && let Some(bytes) = numbers.split_off(..8 * row.len())
            {
                values.push(element.value(bytes, dims, size));
                continue;
            }
            let single = |&level: &i16| match level == present {
                false => Value::Blank,
                true => match numbers.split_off(..8) {
                    Some(bytes) => element.value(bytes, &[], size),
                    None => texts.next().map_or(Value::Blank, |text| value_of(text, size)),
                },
            };
            let items = Vec::from_iter(levels.iter().map(single));
            let value = match (&items[..], dims.as_deref()) {
                ([Value::Blank], _) | ([_], Some([])) => Some(items[0].clone()),
                (_, Some([_])) => Value::of_flat(&items, size),
                (_, Some(&[rows, cols])) => {
                    Size::new(rows, cols).ok().and_then(|size| Value::grid(size, items.iter()))
                }
                _ => None,
            };
            values.push(value.unwrap_or_else(|| Value::other("lists of uneven length")));
        }
        values.resize(rows, Value::Missing);
        Data::Values(values)
    }
}

/// The shape of one row, if its lists at each depth are equally long.
fn dims(repeated: &[i16], depth: i16) -> Option<Vec<usize>> {
    let (mut dims, mut length) = (Vec::new(), repeated.len());
    for level in 1..=depth {
        let mut items = repeated.chunk_by(|_, next| *next > level).map(<[i16]>::len);
        let item = items.next()?;
        if !items.all(|other| other == item) {
            return None;
        }
        dims.push(std::mem::replace(&mut length, item) / item);
    }
    (dims.iter().product::<usize>() == repeated.len()).then_some(dims)
}

impl Leaf {
    fn read(&mut self, mut rows: usize) -> Parsed<Entries> {
        let mut entries = Entries::default();
        let is_half = self.column.logical_type_ref() == Some(&LogicalType::Float16);
        let unit = match self.column.converted_type() {
            ConvertedType::DECIMAL => Some(10_f64.powi(self.column.type_scale())),
            _ => None,
        };
        let keep_whole = |all: &mut Entries, number: i64| match unit {
            Some(unit) => all.keep_float(number as f64 / unit),
            None => all.keep_whole(number),
        };
        while rows > 0 {
            let read = match &mut self.reader {
                None => 0,
                Some(ColumnReader::BoolColumnReader(own)) => {
                    entries.read(own, rows, |all, &flag| all.keep_whole(flag.into()))?
                }
                Some(ColumnReader::Int32ColumnReader(own)) => {
                    entries.read(own, rows, |all, &number| keep_whole(all, number.into()))?
                }
                Some(ColumnReader::Int64ColumnReader(own)) => {
                    entries.read(own, rows, |all, &number| keep_whole(all, number))?
                }
                Some(ColumnReader::Int96ColumnReader(own)) => {
                    entries.read(own, rows, |all, _| all.keep_text(b"time"))?
                }
                Some(ColumnReader::FloatColumnReader(own)) => {
                    entries.read(own, rows, |all, &number| all.keep_float(number.into()))?
                }
                Some(ColumnReader::DoubleColumnReader(own)) => {
                    entries.read(own, rows, |all, &number| all.keep_float(number))?
                }
                Some(ColumnReader::ByteArrayColumnReader(own)) => {
                    entries.read(own, rows, |all, text| all.keep_text(text.data()))?
                }
                Some(ColumnReader::FixedLenByteArrayColumnReader(own)) => {
                    entries.read(own, rows, |all, bytes| match *bytes.data() {
                        [low, high] if is_half => {
                            all.keep_float(half::f16::from_le_bytes([low, high]).into())
                        }
                        _ => all.keep_text(b"bytes"),
                    })?
                }
            };
            rows -= read;
            if read == 0 && self.next_group == self.file.num_row_groups() {
                return Err(ParquetError::EOF("a column has too few rows".into()));
            } else if read == 0 {
                self.reader =
                    Some(self.file.get_row_group(self.next_group)?.get_column_reader(self.index)?);
                self.next_group += 1;
            }
        }
        Ok(entries)
    }
}
