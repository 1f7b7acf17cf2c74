//! The types of an array's elements.

use half::f16;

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
    /// Reads a type as NumPy spells it, such as `<i8` or `<M8[10ms]`.
    pub(super) fn of_dtype(dtype: &str) -> Option<Self> {
        let (kind, count) = dtype.strip_prefix(['<', '>', '|', '='])?.split_at_checked(1)?;
        let count: usize = count.split('[').next()?.parse::<u32>().ok()?.try_into().ok()?;
        Some(match (kind, count) {
            ("b" | "u", 1 | 2 | 4 | 8) => Self::Unsigned(count),
            ("i", 1 | 2 | 4 | 8) => Self::Signed(count),
            ("f", 2 | 4 | 8) => Self::Float(count),
            ("S" | "a", _) => Self::Text { bytes: count, character: 1 },
            ("U", _) => Self::Text { bytes: count.checked_mul(4)?, character: 4 },
            ("f" | "c" | "m" | "M" | "V", _) => Self::Other(count),
            _ => return None,
        })
    }

    pub(super) fn bytes(self) -> usize {
        let (Self::Unsigned(bytes)
        | Self::Signed(bytes)
        | Self::Float(bytes)
        | Self::Other(bytes)
        | Self::Text { bytes, .. }) = self;
        bytes
    }

    pub(super) fn is_number(self) -> bool {
        !matches!(self, Self::Text { .. } | Self::Other(_))
    }

    /// Adds the number of each element in `bytes` to `numbers`.
    #[inline]
    pub(super) fn decode<T>(self, bytes: &[u8], numbers: &mut Vec<T>, convert: impl Fn(f64) -> T) {
        fn each<const N: usize, T>(
            bytes: &[u8],
            numbers: &mut Vec<T>,
            number: impl Fn([u8; N]) -> T,
        ) {
            numbers.extend(bytes.as_chunks().0.iter().map(|&chunk| number(chunk)));
        }
        match self {
            Self::Unsigned(1) => each(bytes, numbers, |b| convert(u8::from_le_bytes(b).into())),
            Self::Unsigned(2) => each(bytes, numbers, |b| convert(u16::from_le_bytes(b).into())),
            Self::Unsigned(4) => each(bytes, numbers, |b| convert(u32::from_le_bytes(b).into())),
            Self::Unsigned(8) => each(bytes, numbers, |b| convert(u64::from_le_bytes(b) as f64)),
            Self::Signed(1) => each(bytes, numbers, |b| convert(i8::from_le_bytes(b).into())),
            Self::Signed(2) => each(bytes, numbers, |b| convert(i16::from_le_bytes(b).into())),
            Self::Signed(4) => each(bytes, numbers, |b| convert(i32::from_le_bytes(b).into())),
            Self::Signed(8) => each(bytes, numbers, |b| convert(i64::from_le_bytes(b) as f64)),
            Self::Float(2) => each(bytes, numbers, |b| convert(f16::from_le_bytes(b).into())),
            Self::Float(4) => each(bytes, numbers, |b| convert(f32::from_le_bytes(b).into())),
            Self::Float(8) => each(bytes, numbers, |b| convert(f64::from_le_bytes(b))),
            _ => {}
        }
    }

    /// The text of one element that is text, or a whole number of eight bytes.
    pub(super) fn text(self, bytes: &[u8]) -> String {
        let code =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |code, &byte| code << 8 | u64::from(byte));
        match self {
            Self::Text { character, .. } => {
                let codes = bytes.chunks(character).map(code).take_while(|&code| code != 0);
                codes.filter_map(|code| char::from_u32(code as u32)).collect()
            }
            Self::Signed(_) => code(bytes).cast_signed().to_string(),
            _ => code(bytes).to_string(),
        }
    }
}
