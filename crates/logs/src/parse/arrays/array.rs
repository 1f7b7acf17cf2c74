//! One array of NumPy, and its elements in order.

use std::io::{self, Cursor, Read};
use std::ops::Range;

use tileproof_record::ReadError;

use super::budget::Budget;
use super::damaged;
use super::data::Data;
use super::element::Element;
use super::fortran::Transposed;
use super::stored::Stored;
use super::table::ReadRows;
use super::window::Window;
use crate::parse::batch::narrowed;
use crate::parse::{self, Shape, Value};

/// A longer row or record is no part of a step.
const LONGEST_ROW: usize = 1 << 16;

/// An array with a name, in a file or in memory.
#[derive(Clone)]
pub struct Array<'a> {
    pub(super) name: String,
    pub(super) element: Element,
    pub(super) shape: Vec<u64>,
    pub(super) is_big_endian: bool,
    pub(super) stored: Stored<'a>,
    pub(super) header_bytes: u64,
    /// The shape that the records have in storage and their bytes, if the first index moves fastest.
    pub(super) fortran: Option<(Vec<u64>, usize)>,
    /// Of a field: the bytes of each record, and those that are its own.
    pub(super) within: Option<(usize, Range<usize>)>,
}

impl<'a> Array<'a> {
    /// The elements in `bytes`, last index fastest. `dtype` is as NumPy spells it, such as `<i8`.
    pub fn new(
        name: &str,
        dtype: &str,
        shape: Vec<u64>,
        bytes: &'a [u8],
    ) -> Result<Self, ReadError> {
        let array = Self::of(name, dtype, shape, Stored::Plain(Window::new(Cursor::new(bytes))?))?;
        stored_bytes(&array.shape, array.element.bytes(), bytes.len() as u64).map(|_| array)
    }

    pub(super) fn of(
        name: &str,
        dtype: &str,
        shape: Vec<u64>,
        stored: Stored<'a>,
    ) -> Result<Self, ReadError> {
        let element = Element::of_dtype(dtype).ok_or_else(|| match dtype.contains('O') {
            true => ReadError::unsupported(
                "found an array of Python objects, which is a pickle and is never loaded; save arrays of numbers, one for each field",
            ),
            false => ReadError::found(dtype, "a type of NumPy"),
        })?;
        let is_big_endian = dtype.starts_with('>');
        Ok(Self {
            name: name.into(),
            element,
            shape,
            is_big_endian,
            stored,
            header_bytes: 0,
            fortran: None,
            within: None,
        })
    }

    /// The number of its elements, or 0 if they take no room.
    pub(super) fn elements(&self) -> u64 {
        let is_empty = self.element.bytes() == 0 || self.shape.contains(&0);
        if is_empty { 0 } else { self.shape.iter().product() }
    }

    /// The shape of each row, where the first `lead` dimensions count rows. None if it is too large.
    pub(super) fn row_shape(&self, lead: usize) -> Option<Shape> {
        let lengths = Vec::from_iter(
            self.shape.get(lead..)?.iter().map(|&length| length.try_into().unwrap_or(usize::MAX)),
        );
        let fits = |shape: &Shape| shape.len().saturating_mul(self.element.bytes()) <= LONGEST_ROW;
        Shape::new(&lengths)
            .filter(fits)
            .filter(|_| self.within.as_ref().is_none_or(|&(record, _)| record <= LONGEST_ROW))
    }

    /// The reader of further rows like its own, where its first dimension counts them.
    pub(crate) fn row_reader(&self) -> Option<RowReader> {
        Some(RowReader {
            element: self.element,
            shape: self.row_shape(1).filter(|_| !self.is_big_endian)?,
        })
    }

    /// Reads its rows, which the first `lead` dimensions count.
    pub(super) fn reader(&self, lead: usize, budget: Budget) -> ReadRows<'a> {
        let Some(shape) = self.row_shape(lead) else { return Box::new(|_| Ok(Data::Skipped)) };
        let array = self.clone();
        let mut stream = None;
        // The bytes of a field that are left over from the last record.
        let mut spare = Vec::new();
        Box::new(move |rows| {
            let Self { element, .. } = array;
            let stream = match &mut stream {
                Some(stream) => stream,
                None => stream.insert(array.records().map_err(damaged)?),
            };
            let wanted = rows * shape.len() * element.bytes();
            let mut read = |length: usize| {
                budget.spend(length as u64)?;
                let mut bytes = vec![0; length];
                stream.read_exact(&mut bytes).map_err(damaged).map(|()| bytes)
            };
            let mut bytes = match array.within.clone() {
                None => read(wanted)?,
                Some((record, own)) => {
                    while spare.len() < wanted {
                        let records =
                            (wanted - spare.len()).div_ceil(own.len()).min(LONGEST_ROW / record);
                        read(records * record)?
                            .chunks(record)
                            .for_each(|record| spare.extend_from_slice(&record[own.clone()]));
                    }
                    spare.drain(..wanted).collect()
                }
            };
            if array.is_big_endian {
                let width = if let Element::Text { character, .. } = element {
                    character
                } else {
                    element.bytes()
                };
                bytes.chunks_mut(width.max(1)).for_each(<[u8]>::reverse);
            }
            Ok(Data::Even { element, shape, bytes })
        })
    }

    /// Its records, last index fastest.
    fn records(&self) -> io::Result<Box<dyn Read + Send + 'a>> {
        if let (Some((shape, width)), Stored::Plain(file)) = (&self.fortran, &self.stored) {
            return Ok(Box::new(Transposed::new(
                file.part(self.header_bytes, u64::MAX),
                shape,
                *width,
            )));
        }
        let mut bytes = self.stored.open();
        io::copy(&mut bytes.by_ref().take(self.header_bytes), &mut io::sink())?;
        Ok(Box::new(io::BufReader::new(bytes)))
    }
}

pub(crate) struct RowReader {
    element: Element,
    shape: Shape,
}

impl RowReader {
    /// The value of one row, whose numbers are put in `numbers`.
    pub(crate) fn value<'a>(&self, bytes: &[u8], numbers: &'a mut Vec<f32>) -> Option<Value<'a>> {
        self.element.decode(bytes, numbers, narrowed);
        (numbers.len() == self.shape.len())
            .then_some(Value::Array(parse::Array { shape: self.shape, numbers }))
    }
}

/// The bytes that an array of this shape takes, if `found` are enough.
pub(super) fn stored_bytes(
    shape: &[u64],
    element_bytes: usize,
    found: u64,
) -> Result<u64, ReadError> {
    let promised =
        shape.iter().try_fold(element_bytes as u64, |bytes, &length| bytes.checked_mul(length));
    promised.filter(|&promised| promised <= found).ok_or_else(|| {
        let promise = format!("its header promises an array of shape {shape:?}");
        ReadError::malformed(format_args!(
            "the file is cut short: {promise}, and {found} bytes follow"
        ))
    })
}
