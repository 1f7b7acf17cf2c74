//! The usual line of a log: fixed text, with a number or a word for each value.

use std::collections::HashMap;
use std::sync::Arc;

use tileproof_core::Direction;

use super::lexicon::{Lexicon, mask, packed};
use crate::steps::typed::{Form, Slot, TypedRow};
use crate::steps::value::Value;

/// Up to eight bytes that each line has.
#[derive(Clone, Copy)]
struct Fixed {
    text: u64,
    mask: u64,
    length: usize,
}

impl Fixed {
    fn new(bytes: &[u8]) -> Self {
        Self { text: packed(bytes), mask: mask(bytes.len()), length: bytes.len() }
    }

    /// Where they end, if they are at `at`.
    #[inline(always)]
    fn skip(&self, text: &[u8], at: usize) -> Option<usize> {
        (word_at(text, at)? & self.mask == self.text).then_some(at + self.length)
    }
}

/// One value, and the fixed text before it.
struct Single {
    before: Fixed,
    /// Its likely spellings.
    lexicon: Arc<Lexicon>,
    slot: Slot,
    /// Its place on its board or in its mask.
    place: usize,
}

enum Part {
    Fixed(Fixed),
    /// Consecutive cells of one of the boards, each with the bits by which it is shifted.
    Cells(usize, Vec<(Single, u32)>),
    Single(Single),
    /// The legal moves: the first, and any further one. The last has another byte after it.
    List(Single, Single, Arc<Lexicon>),
}

pub(super) struct Template {
    form: Arc<Form>,
    parts: Vec<Part>,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'+' | b'_')
}

#[inline(always)]
fn word_at(text: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(text.get(at..at + 8)?.try_into().ok()?))
}

/// The likely words of a slot, each with its exponent, direction or flag.
fn words(form: &Form, slot: Slot) -> Vec<(String, u8)> {
    let spellings =
        |word: &str| [word.into(), word[..1].to_uppercase() + &word[1..], word.to_uppercase()];
    match slot {
        Slot::Board(_) | Slot::Cell(..) => {
            let numbers = (0..16).chain((4..14).map(|power| 1 << power));
            numbers
                .filter_map(|number| Some((number.to_string(), form.exponent(number)?)))
                .collect()
        }
        Slot::Move | Slot::Listed => {
            let names = Direction::ALL.map(Direction::name).into_iter();
            let all = names.chain("0 1 2 3 4 u r d l w a s".split(' ')).flat_map(spellings);
            all.filter_map(|word| form.direction(&Value::of_word(&word)).map(|to| (word, to as u8)))
                .collect()
        }
        Slot::Mask | Slot::Flag(_) => {
            let flags = [("0", 0), ("1", 1), ("false", 0), ("true", 1)].into_iter();
            flags.flat_map(|(word, flag)| spellings(word).map(|word| (word, flag))).collect()
        }
        _ => Vec::new(),
    }
}

impl Template {
    /// That of `line`, with its line break, if its words are the values of the form's model in order.
    pub(super) fn of(line: &[u8], form: &Arc<Form>) -> Option<Self> {
        let mut values = form.model.fields.iter().zip(&form.slots).flat_map(|(field, &slot)| {
            let singles = match &field.value {
                Value::Grid(_, cells) => {
                    cells.iter().map(|&cell| Value::Number(cell as f64)).collect()
                }
                Value::List(items) => items.to_vec(),
                single => vec![single.clone()],
            };
            singles.into_iter().enumerate().map(move |(place, value)| (slot, place, value))
        });
        let mut template = Self { form: form.clone(), parts: Vec::new() };
        let (mut fixed, mut rest, mut lexicons) = (Vec::new(), line, HashMap::new());
        for run in line.chunk_by(|&a, &b| is_in_word(a) == is_in_word(b)) {
            rest = &rest[run.len()..];
            let is_key = matches!(rest, [b'"' | b'\'', b':', ..]);
            if !is_in_word(run[0]) || is_key {
                fixed.extend_from_slice(run);
                continue;
            }
            let (slot, place, value) = values.next()?;
            if Value::of_word(str::from_utf8(run).ok()?) != value {
                return None;
            }
            let lexicon = lexicons.entry((words(form, slot), *rest.first()?));
            let lexicon = lexicon
                .or_insert_with_key(|(words, end)| Arc::new(Lexicon::new(words, *end)))
                .clone();
            let before = template.add_fixed(&std::mem::take(&mut fixed));
            template.add(Single { before, lexicon, slot, place })?;
        }
        let last = template.add_fixed(&fixed);
        template.parts.push(Part::Fixed(last));
        values.next().is_none().then_some(template)
    }

    /// Adds all but the last few of some bytes, and gives those.
    fn add_fixed(&mut self, bytes: &[u8]) -> Fixed {
        let (whole, last) = bytes.split_at(bytes.len().saturating_sub(1) / 8 * 8);
        self.parts.extend(whole.chunks(8).map(|eight| Part::Fixed(Fixed::new(eight))));
        Fixed::new(last)
    }

    fn add(&mut self, single: Single) -> Option<()> {
        let cell = match single.slot {
            Slot::Board(board) => Some((board, self.form.shift(single.place))),
            Slot::Cell(board, cell) => Some((board, self.form.shift(cell))),
            _ => None,
        };
        match (cell, self.parts.last_mut()) {
            (Some((board, shift)), Some(Part::Cells(own, cells))) if *own == board => {
                cells.push((single, shift))
            }
            (Some((board, shift)), _) => self.parts.push(Part::Cells(board, vec![(single, shift)])),
            (None, Some(Part::List(.., last))) if single.slot == Slot::Listed => {
                *last = single.lexicon
            }
            (None, _) if single.slot == Slot::Listed && single.place > 0 => {
                let Part::Single(first) = self.parts.pop()? else { return None };
                let (lexicon, last) = (first.lexicon.clone(), single.lexicon.clone());
                self.parts.push(Part::List(first, Single { lexicon, ..single }, last));
            }
            (None, _) => self.parts.push(Part::Single(single)),
        }
        Some(())
    }

    /// Reads the line that starts at `at`, and gives its end. Eight more bytes must follow that.
    #[inline]
    pub(super) fn read(&self, text: &[u8], mut at: usize, row: &mut TypedRow) -> Option<usize> {
        for part in &self.parts {
            match part {
                Part::Fixed(fixed) => at = fixed.skip(text, at)?,
                Part::Cells(board, cells) => at = self.read_cells(*board, cells, text, at, row)?,
                Part::Single(single) => {
                    at = self.read_single(
                        single,
                        &single.lexicon,
                        text,
                        single.before.skip(text, at)?,
                        row,
                    )?;
                }
                Part::List(first, further, last) => {
                    let (mut start, mut items) = (first.before.skip(text, at), 0);
                    start?;
                    while let (Some(next), 0..4) = (start, items) {
                        let is_last = further.lexicon.find(word_at(text, next)?).is_none();
                        at = self.read_single(
                            first,
                            if is_last { last } else { &further.lexicon },
                            text,
                            next,
                            row,
                        )?;
                        (start, items) = (further.before.skip(text, at), items + 1);
                    }
                }
            }
        }
        Some(at)
    }

    /// Where numbers start is found for many at once, so that no cell waits for the length of the last.
    #[inline(always)]
    fn read_cells(
        &self,
        board: usize,
        cells: &[(Single, u32)],
        text: &[u8],
        mut at: usize,
        row: &mut TypedRow,
    ) -> Option<usize> {
        let (mut bits, mut base, mut starts) = (0, 0, 0);
        for (cell, shift) in cells {
            let due = cell.before.skip(text, at)?;
            if starts == 0 {
                (base, starts) = (due, number_starts(text, due));
            }
            let start = base + starts.trailing_zeros() as usize;
            starts &= starts.wrapping_sub(1);
            // The compiler would otherwise use `due` in place of `start`, once it knows them equal.
            match word_at(text, start).and_then(|word| cell.lexicon.find(word)) {
                Some((exponent, length)) if std::hint::black_box(due) == start => {
                    (bits, at) = (bits | u64::from(exponent) << shift, start + length);
                }
                _ => (starts, at) = (0, self.read_any(cell, text, due, row)?),
            }
        }
        row.boards[board & 1].0 |= bits;
        Some(at)
    }

    #[inline(always)]
    fn read_single(
        &self,
        single: &Single,
        lexicon: &Lexicon,
        text: &[u8],
        at: usize,
        row: &mut TypedRow,
    ) -> Option<usize> {
        let word = word_at(text, at)?;
        let Some((meaning, length)) = lexicon.find(word) else {
            return match whole_number(word)
                .filter(|(_, digits)| !is_in_word((word >> (8 * digits)) as u8))
            {
                Some((number, digits)) => {
                    self.form.put(row, single.slot, single.place, number).map(|()| at + digits)
                }
                None => self.read_any(single, text, at, row),
            };
        };
        match single.slot {
            Slot::Move => row.direction = meaning,
            Slot::Listed => row.mask |= 1 << meaning,
            _ => self.form.put(row, single.slot, single.place, meaning.into())?,
        }
        Some(at + length)
    }

    /// Reads a value in any spelling, and gives its end.
    #[inline(never)]
    fn read_any(
        &self,
        single: &Single,
        text: &[u8],
        at: usize,
        row: &mut TypedRow,
    ) -> Option<usize> {
        let end = at + text[at..].iter().position(|&byte| !is_in_word(byte))?;
        let value = Value::of_word(str::from_utf8(&text[at..end]).ok()?);
        self.form.put_value(row, single.slot, single.place, &value).map(|()| end)
    }
}

/// A bit for each of the 64 bytes from `at` on at which a run of digits starts.
#[inline]
fn number_starts(text: &[u8], at: usize) -> u64 {
    let mut others = 0;
    for (eighth, bytes) in
        text.get(at..at + 64).unwrap_or_default().as_chunks().0.iter().enumerate()
    {
        let flags = other_than_digits(u64::from_le_bytes(*bytes));
        others |= flags.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * eighth);
    }
    !others & (others << 1 | 1)
}

const BYTES: u64 = 0x0101_0101_0101_0101;

/// The top bit of each byte that is no digit.
#[inline(always)]
fn other_than_digits(word: u64) -> u64 {
    let digits = word ^ (BYTES * 0x30);
    (((digits & (BYTES * 0x7f)) + BYTES * 0x76) | digits) & (BYTES * 0x80)
}

/// The number of up to seven digits that a word starts with, and how many those are. It has no
/// branch on their count, which a processor could not predict.
#[inline]
fn whole_number(word: u64) -> Option<(u32, usize)> {
    let (digits, count) = (word ^ (BYTES * 0x30), other_than_digits(word).trailing_zeros() / 8);
    if !(1..8).contains(&count) {
        return None;
    }
    let pairs = (digits << (64 - 8 * count)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, count as usize))
}
