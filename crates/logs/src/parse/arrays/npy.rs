//! NumPy's `.npy`: a header that is a Python dictionary, and then the elements.

use std::io::{self, Read};

use tileproof_record::ReadError;

use super::array::{Array, stored_bytes};
use super::budget::Budget;
use super::damaged;
use super::fortran::Transposed;
use super::stored::Stored;
use super::window::Window;
use crate::parse::json::{Node, Tape};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

#[derive(PartialEq)]
struct NpyHeader {
    /// The fields of each record in order. An array of plain elements has one, with no name.
    fields: Vec<RecordField>,
    is_fortran: bool,
    shape: Vec<u64>,
    bytes: u64,
}

#[derive(PartialEq)]
struct RecordField {
    name: String,
    dtype: String,
    shape: Vec<u64>,
}

/// The array of an `.npy` file, or one for each field of its records.
pub(super) fn arrays<'a>(
    name: &str,
    mut stored: Stored<'a>,
    budget: &Budget,
) -> Result<Vec<Array<'a>>, ReadError> {
    let mut header = NpyHeader::of(&stored)?;
    let mut own_bytes = Vec::new();
    for field in &header.fields {
        let element = Array::of("", &field.dtype, Vec::new(), stored.clone())?.element;
        own_bytes.push(stored_bytes(&field.shape, element.bytes(), u32::MAX.into())? as usize);
    }
    let record = own_bytes.iter().fold(0, |sum: usize, &own| sum.saturating_add(own));
    let end = header.bytes
        + stored_bytes(&header.shape, record, stored.len().saturating_sub(header.bytes))?;
    header.is_fortran &= header.shape.len() > 1;
    match &stored {
        Stored::Plain(file) if end < file.len() => {
            stored = join_appended(&file.clone(), &mut header, record)?
        }
        _ if end < stored.len() => return Err(damaged("it goes on after its array")),
        Stored::Zipped { .. } if header.is_fortran => {
            budget.spend(end)?;
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut stored.open(), &mut copy).map_err(damaged)?;
            stored = Stored::Plain(Window::new(copy)?);
        }
        _ => {}
    }
    if header.is_fortran {
        Transposed::check(&header.shape, record)?;
    }

    let mut arrays = Vec::new();
    let mut start = 0;
    for (field, own) in header.fields.iter().zip(own_bytes) {
        let name =
            if header.fields.len() == 1 && field.name.is_empty() { name } else { &field.name };
        let array = Array::of(
            name,
            &field.dtype,
            [&header.shape[..], &field.shape].concat(),
            stored.clone(),
        )?;
        let fortran = header.is_fortran.then(|| (header.shape.clone(), record));
        let within = (own < record).then_some((record, start..start + own));
        // A field with no name is padding.
        arrays.extend((!name.is_empty()).then_some(Array {
            header_bytes: header.bytes,
            fortran,
            within,
            ..array
        }));
        start += own;
    }
    Ok(arrays)
}

/// Makes one array of those that were saved into one file in turn, as steps or as runs of them.
fn join_appended<'a>(
    file: &Window<'a>,
    first: &mut NpyHeader,
    record: usize,
) -> Result<Stored<'a>, ReadError> {
    const MOST_ARRAYS: usize = 1 << 19;
    let mut parts = Vec::new();
    let mut start = 0;
    let mut rows = 0_u64;
    let mut is_alike = true;
    while start < file.len() {
        let at = |error: ReadError| error.at(format_args!("array {}", parts.len() + 1));
        let header = NpyHeader::of(&Stored::Plain(file.part(start, u64::MAX))).map_err(at)?;
        if header.fields != first.fields
            || header.shape.get(1..) != first.shape.get(1..)
            || header.is_fortran
        {
            return Err(at(ReadError::unsupported(
                "the arrays differ in type or shape, or are in Fortran order; use numpy.savez",
            )));
        } else if parts.len() == MOST_ARRAYS {
            return Err(ReadError::over_limit(format_args!(
                "the file has more than {MOST_ARRAYS} arrays"
            )));
        }
        let length =
            stored_bytes(&header.shape, record, file.len().saturating_sub(start + header.bytes))
                .map_err(at)?;
        parts.push(file.part(start + header.bytes, length));
        start += header.bytes + length;
        rows = rows.saturating_add(header.shape.first().copied().unwrap_or(1));
        is_alike &= header.shape == first.shape;
    }
    let is_one_step =
        is_alike && matches!(first.shape[..], [] | [9 | 16 | 25 | 36 | 64] | [2..=8, 2..=8]);
    match first.shape.first_mut() {
        Some(length) if !is_one_step => *length = rows,
        _ => first.shape.insert(0, parts.len() as u64),
    }
    first.bytes = 0;
    Ok(Stored::Joined(parts.into()))
}

impl NpyHeader {
    fn of(stored: &Stored) -> Result<Self, ReadError> {
        const LONGEST: u32 = 1 << 16;
        let mut file = stored.open();
        let mut start = Vec::new();
        file.by_ref().take(12).read_to_end(&mut start).map_err(damaged)?;
        let (version, offset, length) = match start.strip_prefix(MAGIC) {
            Some(&[1, _, a, b, _, _]) => (1, 10, u16::from_le_bytes([a, b]).into()),
            Some(&[version @ (2 | 3), _, a, b, c, d]) => {
                (version, 12, u32::from_le_bytes([a, b, c, d]))
            }
            _ => return Err(damaged("it does not start as an array of NumPy does")),
        };
        let mut bytes = vec![0; length.min(LONGEST) as usize];
        if length > LONGEST || start[offset..].chain(file).read_exact(&mut bytes).is_err() {
            return Err(damaged("its header is cut short, or too long"));
        }
        // The format has Latin-1 before version 3, and UTF-8 from then on.
        let text: String = if version < 3 {
            bytes.into_iter().map(char::from).collect()
        } else {
            String::from_utf8_lossy(&bytes).into()
        };
        let mut tape = Tape::default();
        let root = tape.parse(&text, usize::MAX);
        let member = |key: &str| tape.children(&root).find(|member| text[member.key()] == *key);
        let header = || {
            let mut fields = Vec::new();
            add_fields(&text, &tape, "", &member("descr")?, Vec::new(), &mut fields)?;
            let is_fortran = text[member("fortran_order")?.source()] == *"True";
            Some(Self {
                fields,
                is_fortran,
                shape: lengths(&tape, &member("shape")?)?,
                bytes: offset as u64 + u64::from(length),
            })
        };
        header()
            .filter(|_| !tape.is_cut)
            .ok_or_else(|| damaged("its header describes no array that could exist"))
    }
}

fn lengths(tape: &Tape, tuple: &Node) -> Option<Vec<u64>> {
    let length = |&number: &f64| (number >= 0.0 && number.fract() == 0.0).then_some(number as u64);
    tape.numbers(tuple)?.iter().map(length).collect()
}

/// Adds the fields that a type describes. It is a string, or a list of names with types and shapes.
fn add_fields(
    text: &str,
    tape: &Tape,
    name: &str,
    dtype: &Node,
    shape: Vec<u64>,
    fields: &mut Vec<RecordField>,
) -> Option<()> {
    if !dtype.is_list() {
        fields.push(RecordField { name: name.into(), dtype: text[dtype.source()].into(), shape });
        return Some(());
    }
    for field in tape.children(dtype) {
        let mut parts = tape.children(&field).filter(|_| shape.is_empty());
        let own = parts.next()?;
        let dtype = parts.next()?;
        // A field with a title has that and its name as a pair.
        let own = &text[tape.children(&own).last().unwrap_or(own).source()];
        let path = if name.is_empty() || own.is_empty() {
            own.to_owned()
        } else {
            format!("{name}.{own}")
        };
        add_fields(
            text,
            tape,
            &path,
            &dtype,
            parts.next().map_or(Some(Vec::new()), |shape| lengths(tape, &shape))?,
            fields,
        )?;
    }
    Some(())
}
