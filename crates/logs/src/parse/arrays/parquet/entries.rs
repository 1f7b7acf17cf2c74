//! Some rows of a column as Parquet has them, and the values that its logical type makes of them.

use std::fmt::Write;

use half::f16;
use num_bigint::BigInt;
use parquet::basic::{ConvertedType, LogicalType};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{AsBytes, DataType};
use parquet::errors::Result as Parsed;
use parquet::schema::types::ColumnDescPtr;

use super::pages::external;
use crate::parse::Shape;
use crate::parse::arrays::budget::Budget;
use crate::parse::arrays::data::Data;
use crate::parse::arrays::element::Element;
use crate::parse::value::OPAQUE;

/// The bytes of the widest decimal, and of a SHA-256 hash.
const LONGEST_NUMBER: usize = 32;

pub(super) struct ColumnValues {
    column: ColumnDescPtr,
    /// For each entry, how much of it is there, and which list it goes on with.
    defined: Vec<i16>,
    repeated: Vec<i16>,
    /// The values of the entries that are not null. A number takes eight bytes.
    element: Element,
    numbers: Vec<u8>,
    texts: Vec<String>,
}

impl ColumnValues {
    pub(super) fn new(column: ColumnDescPtr) -> Self {
        Self {
            column,
            defined: Default::default(),
            repeated: Default::default(),
            element: Element::Signed(8),
            numbers: Default::default(),
            texts: Default::default(),
        }
    }

    /// Reads at most `rows` more rows, and returns how many there were.
    pub(super) fn read(
        &mut self,
        reader: &mut ColumnReader,
        rows: usize,
        budget: &Budget,
    ) -> Parsed<usize> {
        use ColumnReader::*;
        let is_unsigned =
            matches!(self.column.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
        let texts = self.texts.len();
        let rows = match reader {
            BoolColumnReader(own) => {
                self.read_each(own, rows, |all, &flag| all.keep_whole(flag.into()))
            }
            Int32ColumnReader(own) if is_unsigned => self
                .read_each(own, rows, |all, &number| all.keep_whole(number.cast_unsigned().into())),
            Int32ColumnReader(own) => {
                self.read_each(own, rows, |all, &number| all.keep_whole(number.into()))
            }
            Int64ColumnReader(own) => {
                self.element = if is_unsigned { Element::Unsigned(8) } else { self.element };
                self.read_each(own, rows, |all, &number| all.keep_whole(number))
            }
            Int96ColumnReader(own) => {
                self.read_each(own, rows, |all, time| all.keep_opaque(time.as_bytes()))
            }
            FloatColumnReader(own) => {
                self.read_each(own, rows, |all, &number| all.keep_float(number.into()))
            }
            DoubleColumnReader(own) => {
                self.read_each(own, rows, |all, &number| all.keep_float(number))
            }
            ByteArrayColumnReader(own) => {
                self.read_each(own, rows, |all, bytes| all.keep_bytes(bytes.data(), false))
            }
            FixedLenByteArrayColumnReader(own) => {
                self.read_each(own, rows, |all, bytes| all.keep_bytes(bytes.data(), true))
            }
        }?;
        // A dictionary can give each row a long text for a few bits.
        budget
            .spend(self.texts[texts..].iter().map(|text| text.len() as u64).sum())
            .map_err(external)?;
        Ok(rows)
    }

    fn read_each<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        keep: impl Fn(&mut Self, &T::T),
    ) -> Parsed<usize> {
        let mut values = Vec::new();
        let (rows, ..) = reader.read_records(
            rows,
            Some(&mut self.defined),
            Some(&mut self.repeated),
            &mut values,
        )?;
        values.iter().for_each(|value| keep(self, value));
        Ok(rows)
    }

    fn is_decimal(&self) -> bool {
        self.column.converted_type() == ConvertedType::DECIMAL
    }

    fn keep_whole(&mut self, number: i64) {
        if self.is_decimal() {
            self.keep_decimal(&number.into())
        } else {
            self.numbers.extend(number.to_le_bytes())
        }
    }

    fn keep_decimal(&mut self, unscaled: &BigInt) {
        // Parsing rounds once, where a division would round twice. An id keeps all its digits as text.
        let text = match self.column.type_scale() {
            0 => unscaled.to_string(),
            scale => format!("{unscaled}.e-{scale}"),
        };
        match text.parse() {
            Ok(number) if self.column.max_rep_level() > 0 => self.keep_float(number),
            _ => self.texts.push(text),
        }
    }

    /// Keeps enough of some bytes to tell ids apart.
    fn keep_opaque(&mut self, bytes: &[u8]) {
        self.texts.push(bytes.iter().take(LONGEST_NUMBER).fold(
            OPAQUE.into(),
            |mut text: String, byte| {
                let _ = write!(text, "{byte:02x}");
                text
            },
        ));
    }

    fn keep_float(&mut self, number: f64) {
        self.element = Element::Float(8);
        self.numbers.extend(number.to_le_bytes());
    }

    fn keep_bytes(&mut self, bytes: &[u8], is_fixed_length: bool) {
        // The words of a list are moves, and the text of a row may be a printed board.
        let longest = if self.column.max_rep_level() > 0 { 32 } else { 1 << 14 };
        let start = &bytes[..bytes.len().min(longest)];
        match *bytes {
            [low, high] if self.column.logical_type_ref() == Some(&LogicalType::Float16) => {
                self.keep_float(f16::from_le_bytes([low, high]).into())
            }
            _ if self.is_decimal() && bytes.len() <= LONGEST_NUMBER => {
                self.keep_decimal(&BigInt::from_signed_bytes_be(bytes))
            }
            _ if is_fixed_length || str::from_utf8(bytes).is_err() => self.keep_opaque(bytes),
            _ => self.texts.push(String::from_utf8_lossy(start).into()),
        }
    }

    pub(super) fn into_data(mut self, rows: usize) -> Data {
        let element = self.element;
        let depth = self.column.max_rep_level();
        let present = self.column.max_def_level();
        let entries = if depth == 0 { rows } else { self.repeated.len() };
        self.defined.resize(entries, present);
        self.repeated.resize(entries, 0);
        let first = &self.repeated[..entries / rows];
        if self.numbers.len() == 8 * entries
            && let Some(shape) = shape_of(first, depth)
            && self.repeated.chunks(first.len()).all(|row| row == first)
        {
            return Data::Even { element, shape, bytes: self.numbers };
        }

        let mut numbers = self.numbers.chunks(8);
        let mut texts = self.texts.into_iter();
        let mut defined = &self.defined[..];
        let each = self.repeated.chunk_by(|_, next| *next > 0).map(|row| {
            let levels = defined.split_off(..row.len()).unwrap_or_default();
            let count = levels.iter().filter(|&&level| level == present).count();
            let words = Vec::from_iter(texts.by_ref().take(count));
            let bytes = Vec::from_iter(numbers.by_ref().take(count).flatten().copied());
            Some(match shape_of(row, depth) {
                _ if count == 0 && row.len() == 1 => return None,
                _ if depth == 0 && bytes.is_empty() => Data::Text(words.concat()),
                _ if bytes.is_empty() => Data::Text(format!("{words:?}")),
                Some(shape) if count == row.len() => Data::Even { element, shape, bytes },
                // A null in a list is an empty cell.
                Some(shape) => {
                    let mut known = Vec::new();
                    element.decode(&bytes, &mut known, |number| number);
                    let mut known = known.into_iter();
                    let cells = levels.iter().map(|&level| {
                        (level == present).then(|| known.next()).flatten().unwrap_or(f64::NAN)
                    });
                    Data::Even {
                        element: Element::Float(8),
                        shape,
                        bytes: cells.flat_map(f64::to_le_bytes).collect(),
                    }
                }
                None => Data::Text("lists of uneven length".into()),
            })
        });
        Data::Uneven(each.collect())
    }
}

/// The shape of one row, if its lists at each depth are equally long.
fn shape_of(repeated: &[i16], depth: i16) -> Option<Shape> {
    let mut lengths = Vec::new();
    let mut length = repeated.len();
    for level in 1..=depth {
        let mut items = repeated.chunk_by(|_, next| *next > level).map(<[i16]>::len);
        let item = items.next()?;
        if !items.all(|other| other == item) {
            return None;
        }
        lengths.push(std::mem::replace(&mut length, item) / item);
    }
    Shape::new(&lengths).filter(|shape| shape.len() == repeated.len())
}
