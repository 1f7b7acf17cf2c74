//! Some rows of one array, and their values.

use half::f16;
use tileproof_core::Size;

use crate::Nibbles;
use crate::steps::front::line::value_of;
use crate::steps::one_hot::OneHot;
use crate::steps::typed::{Form, Slot, TypedRow};
use crate::steps::value::Value;

/// The most numbers that one row of an array is read for. A one-hot 8x8 board has fewer.
pub(super) const MOST_NUMBERS: usize = 4096;

/// What an element is, with its bytes. Numbers are little-endian.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Element {
    Unsigned(usize),
    Signed(usize),
    Float(usize),
    /// Text padded with zeros, in characters of this many bytes.
    Text {
        bytes: usize,
        character: usize,
    },
    Other(usize),
}

impl Element {
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Unsigned(bytes)
            | Self::Signed(bytes)
            | Self::Float(bytes)
            | Self::Other(bytes)
            | Self::Text { bytes, .. } => bytes,
        }
    }

    /// Replaces `numbers` with those of `bytes`. False if they are none.
    fn decode(self, bytes: &[u8], numbers: &mut Vec<f64>) -> bool {
        fn each<const N: usize>(
            bytes: &[u8],
            numbers: &mut Vec<f64>,
            number: impl Fn([u8; N]) -> f64,
        ) {
            numbers.extend(bytes.as_chunks().0.iter().map(|&chunk| number(chunk)));
        }
        numbers.clear();
        match self {
            Self::Unsigned(1) => each(bytes, numbers, |b| u8::from_le_bytes(b).into()),
            Self::Unsigned(2) => each(bytes, numbers, |b| u16::from_le_bytes(b).into()),
            Self::Unsigned(4) => each(bytes, numbers, |b| u32::from_le_bytes(b).into()),
            Self::Unsigned(8) => each(bytes, numbers, |b| u64::from_le_bytes(b) as f64),
            Self::Signed(1) => each(bytes, numbers, |b| i8::from_le_bytes(b).into()),
            Self::Signed(2) => each(bytes, numbers, |b| i16::from_le_bytes(b).into()),
            Self::Signed(4) => each(bytes, numbers, |b| i32::from_le_bytes(b).into()),
            Self::Signed(8) => each(bytes, numbers, |b| i64::from_le_bytes(b) as f64),
            Self::Float(2) => each(bytes, numbers, |b| f16::from_le_bytes(b).into()),
            Self::Float(4) => each(bytes, numbers, |b| f32::from_le_bytes(b).into()),
            Self::Float(8) => each(bytes, numbers, f64::from_le_bytes),
            _ => return false,
        }
        true
    }

    /// The value of elements that are laid out in `dims`. `size` is that of flat boards, if it is known.
    pub(super) fn value(self, bytes: &[u8], dims: &[usize], size: Option<Size>) -> Value {
        let mut dims = dims.to_vec();
        dims.retain(|&dim| dim != 1);
        let mut numbers = Vec::new();
        let value = match (self, &dims[..], bytes.first_chunk()) {
            // A packed board has more digits than a float keeps.
            (Self::Unsigned(8) | Self::Signed(8), [], Some(&eight))
                if i64::from_le_bytes(eight).unsigned_abs() >= 10_u64.pow(15) =>
            {
                Some(Value::Word(i64::from_le_bytes(eight).to_string().into()))
            }
            (Self::Text { character, .. }, [], _) => Some(value_of(&text(bytes, character), size)),
            _ if self.decode(bytes, &mut numbers) => tensor(&dims, &numbers, size),
            _ => None,
        };
        value.unwrap_or_else(|| Value::other(&format!("an array of shape {dims:?}")))
    }
}

fn text(bytes: &[u8], character: usize) -> String {
    let code = |bytes: &[u8]| bytes.iter().rev().fold(0, |code, &byte| code << 8 | u32::from(byte));
    bytes
        .chunks(character)
        .map(code)
        .take_while(|&code| code != 0)
        .filter_map(char::from_u32)
        .collect()
}

fn tensor(dims: &[usize], numbers: &[f64], size: Option<Size>) -> Option<Value> {
    let single = |&number: &f64| {
        if number.is_finite() {
            Value::Number(number)
        } else {
            Value::Word(number.to_string().into())
        }
    };
    let singles = || Vec::from_iter(numbers.iter().map(single));
    let plain = match *dims {
        [] => numbers.first().map(single),
        [0..=64] => Value::of_flat(&singles(), size),
        [rows @ 0..=8, cols @ 0..=8] => Value::grid(Size::new(rows, cols).ok()?, singles().iter()),
        _ => None,
    };
    plain.or_else(|| Some(Value::OneHot(OneHot::of(dims, numbers, size)?.into())))
}

/// Consecutive rows of one array.
pub(super) enum Data {
    /// The array has none of these rows.
    Absent,
    /// Each row has elements in `dims`.
    Even {
        element: Element,
        dims: Vec<usize>,
        bytes: Vec<u8>,
    },
    Values(Vec<Value>),
}

impl Data {
    pub(super) fn unread(rows: usize) -> Self {
        Self::Values(vec![Value::other("..."); rows])
    }

    pub(super) fn value(&self, row: usize, size: Option<Size>) -> Option<Value> {
        match self {
            Self::Absent => None,
            Self::Even { element, dims, bytes } => {
                let width = element.bytes() * dims.iter().product::<usize>();
                Some(element.value(&bytes[row * width..][..width], dims, size))
            }
            Self::Values(values) => Some(values[row].clone()),
        }
    }

    /// Fills one slot of each row, and marks those whose value does not fit it. `model` is the usual value.
    pub(super) fn put(
        &self,
        form: &Form,
        (slot, model): (Slot, &Value),
        rows: &mut [TypedRow],
        is_odd: &mut [bool],
        numbers: &mut Vec<f64>,
    ) {
        let each = rows.iter_mut().zip(is_odd.iter_mut());
        let (element, dims, bytes) = match self {
            Self::Even { element, dims, bytes } => (*element, dims, bytes),
            Self::Absent => return is_odd.fill(true),
            Self::Values(values) => {
                for ((row, is_odd), value) in each.zip(values) {
                    *is_odd |= put_value(form, row, slot, value).is_none();
                }
                return;
            }
        };
        let count: usize = dims.iter().product();
        let is_as_usual = match model {
            Value::Grid(size, _) => {
                dims.iter().filter(|&&dim| dim > 1).eq(&[size.rows(), size.cols()])
                    || dims.contains(&size.area()) && count == size.area()
            }
            Value::List(items) => count == items.len(),
            _ => count == 1,
        };
        match (slot, element) {
            (_, Element::Text { .. }) => {
                for (at, (row, is_odd)) in each.enumerate() {
                    *is_odd |= self
                        .value(at, None)
                        .and_then(|value| put_value(form, row, slot, &value))
                        .is_none();
                }
            }
            (Slot::Unused, _) => {}
            _ if !is_as_usual => is_odd.fill(true),
            (Slot::Board(which), Element::Unsigned(1) | Element::Signed(1))
                if form.is_in_reading_order =>
            {
                for ((row, is_odd), cells) in each.zip(bytes.as_chunks::<16>().0) {
                    let board = Nibbles::of_exponents(*cells).unwrap_or(Nibbles(u64::MAX));
                    // A 32768 sets all four bits.
                    *is_odd |= Nibbles(!board.0).tiles() != Nibbles::CELLS;
                    row.boards[which & 1] = board;
                }
            }
            (Slot::Flag(_), _)
                if bytes.iter().fold(0, |any, byte| any | byte) == 0
                    && !matches!(element, Element::Other(_)) => {}
            _ if !element.decode(bytes, numbers) => is_odd.fill(true),
            (Slot::Move, _) => put_each(form, Slot::Move, rows, is_odd, numbers),
            (Slot::Reward, _) => put_each(form, Slot::Reward, rows, is_odd, numbers),
            (Slot::Flag(flag), _) => put_each(form, Slot::Flag(flag), rows, is_odd, numbers),
            _ => {
                for ((row, is_odd), numbers) in each.zip(numbers.chunks(count)) {
                    for (part, &number) in numbers.iter().enumerate() {
                        *is_odd |= form.put_float(row, slot, part, number).is_none();
                    }
                }
            }
        }
    }
}

/// With the slot as a constant in each caller, no loop asks which it is.
#[inline(always)]
fn put_each(form: &Form, slot: Slot, rows: &mut [TypedRow], is_odd: &mut [bool], numbers: &[f64]) {
    for ((row, is_odd), &number) in rows.iter_mut().zip(is_odd).zip(numbers) {
        *is_odd |= form.put_float(row, slot, 0, number).is_none();
    }
}

fn put_value(form: &Form, row: &mut TypedRow, slot: Slot, value: &Value) -> Option<()> {
    match (slot, value) {
        (Slot::Listed, Value::List(items)) => {
            items.iter().try_for_each(|item| form.put_value(row, slot, 0, item))
        }
        (Slot::Board(_) | Slot::Mask | Slot::Listed, _) => None,
        _ => form.put_value(row, slot, 0, value),
    }
}
