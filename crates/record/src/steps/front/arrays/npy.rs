//! One NumPy array: its header, and its elements in order, however they are stored.

use std::io::{self, BufReader, Cursor, Read};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, TypeStr};

use super::data::{Data, Element, MOST_NUMBERS};
use super::fortran::Transposed;
use super::store::Window;
use super::table::Reader;
use crate::ReadError;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// The bytes of an `.npy` file.
#[derive(Clone)]
pub(super) enum Stored<'a> {
    Plain(Window<'a>),
    Zipped { packed: Window<'a>, is_deflated: bool, length: u64, checksum: u32 },
}

impl<'a> Stored<'a> {
    fn len(&self) -> u64 {
        match self {
            Self::Plain(file) => file.len(),
            Self::Zipped { length, .. } => *length,
        }
    }

    fn open(&self) -> Box<dyn Read + Send + 'a> {
        match self.clone() {
            Self::Plain(file) => Box::new(file),
            Self::Zipped { packed, is_deflated, length, checksum } => {
                let bytes: Box<dyn Read + Send> = if is_deflated {
                    Box::new(DeflateDecoder::new(packed))
                } else {
                    Box::new(packed)
                };
                Box::new(Checked { bytes: CrcReader::new(bytes).take(length), checksum })
            }
        }
    }
}

/// Fails with its last byte if the checksum is wrong.
struct Checked<R> {
    bytes: io::Take<CrcReader<R>>,
    checksum: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(out)?;
        if self.bytes.limit() == 0 && self.bytes.get_ref().crc().sum() != self.checksum {
            return Err(io::Error::other("its checksum is wrong"));
        }
        Ok(count)
    }
}

/// An array with a name, in a file or in memory.
#[derive(Clone)]
pub struct Array<'a> {
    pub(super) name: String,
    pub(super) element: Element,
    pub(super) shape: Vec<u64>,
    pub(super) is_big_endian: bool,
    stored: Stored<'a>,
    header_bytes: u64,
    /// The shape that the elements have in storage and their bytes, if the first index moves fastest.
    fortran: Option<(Vec<u64>, usize)>,
    /// Of a field or a column: the bytes of each record, and those that are its own.
    within: Option<(usize, std::ops::Range<usize>)>,
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> ReadError {
    ReadError::malformed(format_args!("the file is damaged: {cause}"))
}

impl<'a> Array<'a> {
    /// The elements in `bytes`, last index fastest. `dtype` is as NumPy spells it, such as `<i8`.
    pub fn new(
        name: &str,
        dtype: &str,
        shape: Vec<u64>,
        bytes: &'a [u8],
    ) -> Result<Self, ReadError> {
        let kind = dtype.parse().map_err(|_| ReadError::found(dtype, "a type of NumPy"))?;
        let array =
            Self::plain(name, &kind, shape, Stored::Plain(Window::new(Cursor::new(bytes))?));
        check_length(&array.shape, array.element.bytes(), bytes.len() as u64).map(|()| array)
    }

    fn plain(name: &str, kind: &TypeStr, shape: Vec<u64>, stored: Stored<'a>) -> Self {
        let bytes = kind.num_bytes().unwrap_or(usize::MAX);
        let element = match kind.type_char() {
            TypeChar::Bool | TypeChar::Uint => Element::Unsigned(bytes),
            TypeChar::Int => Element::Signed(bytes),
            TypeChar::Float => Element::Float(bytes),
            TypeChar::ByteStr => Element::Text { bytes, character: 1 },
            TypeChar::UnicodeStr => Element::Text { bytes, character: 4 },
            _ => Element::Other(bytes),
        };
        let is_big_endian = kind.endianness() == Endianness::Big;
        Self {
            name: name.into(),
            element,
            shape,
            is_big_endian,
            stored,
            header_bytes: 0,
            fortran: None,
            within: None,
        }
    }

    /// The number of its elements, or 0 if they take no room.
    pub(super) fn elements(&self) -> u64 {
        let is_empty = self.element.bytes() == 0 || self.shape.contains(&0);
        if is_empty { 0 } else { self.shape.iter().product() }
    }

    /// The columns of a matrix, each as an array.
    pub(super) fn columns(self) -> Vec<Self> {
        let (&[rows, cols], bytes) = (&self.shape[..], self.element.bytes()) else {
            return vec![self];
        };
        let (record, start) = self
            .within
            .as_ref()
            .map_or((cols as usize * bytes, 0), |(record, own)| (*record, own.start));
        let stem = if self.name == "board" { "column" } else { &self.name };
        let column = |col: usize| Self {
            name: format!("{stem} {}", col + 1),
            shape: vec![rows],
            within: Some((record, start + col * bytes..start + (col + 1) * bytes)),
            ..self.clone()
        };
        (0..cols as usize).map(column).collect()
    }

    /// Reads its rows, which the first `lead` dimensions count.
    pub(super) fn reader(&self, lead: usize) -> Reader<'a> {
        const LONGEST_ROW: u64 = 8 * MOST_NUMBERS as u64;
        let (element, is_big_endian) = (self.element, self.is_big_endian);
        let count: u64 = self.shape[lead..].iter().product();
        if count > MOST_NUMBERS as u64 || count * element.bytes() as u64 > LONGEST_ROW {
            return Box::new(|rows| Ok(Data::unread(rows)));
        }
        let dims = Vec::from_iter(self.shape[lead..].iter().map(|&dim| dim as usize));
        let mut elements = self.elements_in_order();
        Box::new(move |rows| {
            let mut bytes = vec![0; rows * count as usize * element.bytes()];
            elements
                .as_mut()
                .map_err(|error| damaged(&*error))?
                .read_exact(&mut bytes)
                .map_err(damaged)?;
            if is_big_endian {
                let width = if let Element::Text { character, .. } = element {
                    character
                } else {
                    element.bytes()
                };
                for number in bytes.chunks_mut(width) {
                    number.reverse();
                }
            }
            Ok(Data::Even { element, dims: dims.clone(), bytes })
        })
    }

    fn elements_in_order(&self) -> io::Result<Box<dyn Read + Send + 'a>> {
        const BUFFER: usize = 1 << 17;
        let mut bytes = match (&self.fortran, &self.stored) {
            (Some((shape, width)), Stored::Plain(file)) => {
                Box::new(Transposed::new(file.part(self.header_bytes, u64::MAX), shape, *width))
            }
            _ => {
                let mut bytes = self.stored.open();
                io::copy(&mut bytes.by_ref().take(self.header_bytes), &mut io::sink())?;
                bytes
            }
        };
        bytes = Box::new(BufReader::with_capacity(BUFFER, bytes));
        Ok(match self.within.clone() {
            Some((record, own)) => Box::new(Fields {
                bytes,
                gap: own.start,
                left: own.len(),
                between: record - own.len(),
                width: own.len(),
            }),
            None => bytes,
        })
    }
}

/// The array of an `.npy` file, or one for each field of its records.
pub(super) fn arrays<'a>(name: &str, mut stored: Stored<'a>) -> Result<Vec<Array<'a>>, ReadError> {
    let (header, header_bytes) = header(&stored)?;
    if header.uses_pickled_array() {
        return Err(ReadError::unsupported(
            "found an array of Python objects, which is a pickle and is never loaded; save arrays of numbers, one for each field",
        ));
    }
    let (dtype, shape) = (header.dtype(), header.shape().to_vec());
    let record = dtype.num_bytes().unwrap_or(usize::MAX);
    check_length(&shape, record, stored.len().saturating_sub(header_bytes))?;
    let is_fortran = header.order() == Order::Fortran && shape.len() > 1;
    if is_fortran {
        Transposed::check(&shape, record)?;
        if let Stored::Zipped { .. } = stored {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut stored.open(), &mut copy).map_err(damaged)?;
            stored = Stored::Plain(Window::new(copy)?);
        }
    }
    let fortran = is_fortran.then(|| (shape.clone(), record));
    let (mut arrays, mut start) = (Vec::new(), 0);
    let own_name = if matches!(dtype, DType::Record(_)) { "" } else { name };
    let mut pending = vec![(own_name.to_owned(), &dtype, shape)];
    while let Some((name, dtype, mut shape)) = pending.pop() {
        let own = start..start + dtype.num_bytes().unwrap_or(0);
        let mut inner = dtype;
        while let DType::Array(dim, element) = inner {
            shape.push(*dim);
            inner = element;
        }
        match (dtype, inner) {
            (DType::Record(fields), _) => pending.extend(fields.iter().rev().map(|field| {
                let path = format!("{name}.{}", field.name);
                (path.trim_matches('.').to_owned(), &field.dtype, shape.clone())
            })),
            (_, DType::Plain(kind)) => {
                start = own.end;
                let within = (own.len() < record).then_some((record, own));
                let array = Array::plain(&name, kind, shape, stored.clone());
                if !name.is_empty() {
                    arrays.push(Array { header_bytes, fortran: fortran.clone(), within, ..array });
                }
            }
            _ => return Err(ReadError::unsupported("found lists of records within records")),
        }
    }
    Ok(arrays)
}

fn header(stored: &Stored) -> Result<(NpyHeader, u64), ReadError> {
    const LONGEST: u64 = 1 << 14;
    /// The parser's time doubles with each level of brackets.
    const DEEPEST: i32 = 7;
    let mut head = Vec::new();
    stored.open().take(LONGEST).read_to_end(&mut head).map_err(damaged)?;
    let (start, length) = match head.strip_prefix(MAGIC) {
        Some(&[1, _, a, b, ..]) => (10, u16::from_le_bytes([a, b]).into()),
        Some(&[2 | 3, _, a, b, c, d, ..]) => (12, u32::from_le_bytes([a, b, c, d])),
        _ => return Err(damaged("it does not start as an array of NumPy does")),
    };
    let text = head[start..]
        .get(..length as usize)
        .ok_or_else(|| damaged("its header is cut short, or too long"))?;
    let is_tame = text.iter().try_fold(0, |depth, byte| match byte {
        b'(' | b'[' | b'{' => Some(depth + 1).filter(|&depth| depth <= DEEPEST),
        b')' | b']' | b'}' => Some((depth - 1).max(0)),
        _ => Some(depth),
    });
    // The parser multiplies the numbers of a shape without a check.
    let shapes = text
        .split(|&byte| byte == b'(')
        .map(|tuple| tuple.split(|&byte| byte == b')').next().unwrap_or(tuple));
    let is_countable =
        |tuple: &[u8]| tuple.iter().filter(|byte| byte.is_ascii_digit()).count() < 19;
    if is_tame.is_none() || !shapes.skip(1).all(is_countable) {
        return Err(damaged("its header describes no array that could exist"));
    }
    let header =
        NpyHeader::from_reader(&head[..]).map_err(|_| damaged("its header cannot be read"))?;
    Ok((header, start as u64 + u64::from(length)))
}

fn check_length(shape: &[u64], element_bytes: usize, found: u64) -> Result<(), ReadError> {
    match shape.iter().try_fold(element_bytes as u64, |bytes, &dim| bytes.checked_mul(dim)) {
        Some(promised) if promised <= found => Ok(()),
        _ => Err(ReadError::malformed(format_args!(
            "the file is cut short: its header promises an array of shape {shape:?}, and {found} bytes follow"
        ))),
    }
}

/// One field of each record.
struct Fields<R> {
    bytes: R,
    /// The bytes to pass over, and then those to give.
    gap: usize,
    left: usize,
    between: usize,
    width: usize,
}

impl<R: Read> Read for Fields<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut passed = [0; 256];
        while self.gap > 0 {
            let count = self.gap.min(passed.len());
            self.bytes.read_exact(&mut passed[..count])?;
            self.gap -= count;
        }
        let wanted = self.left.min(out.len());
        let count = self.bytes.read(&mut out[..wanted])?;
        self.left -= count;
        if self.left == 0 {
            (self.gap, self.left) = (self.between, self.width);
        }
        Ok(count)
    }
}
