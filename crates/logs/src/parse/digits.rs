//! Runs of whole numbers, which are most of any log. They are read 64 bytes at a time, with no branch
//! that depends on a number's length.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// A number with more digits is left to the caller.
const MOST_DIGITS: u32 = 8;

/// The 64 bytes that start at `at`. Past the end of the text it has zeros.
#[inline(always)]
fn block_at<S: Simd>(simd: S, text: &[u8], at: usize) -> u8x64<S> {
    let rest = &text[at..];
    match rest.first_chunk::<64>() {
        Some(block) => u8x64::from_slice(simd, block),
        None => {
            let mut padded = [0; 64];
            padded[..rest.len()].copy_from_slice(rest);
            u8x64::from_slice(simd, &padded)
        }
    }
}

/// A bit for each digit of a block, and for each byte that is one of `marks`.
#[inline(always)]
fn classify<S: Simd, const N: usize>(block: u8x64<S>, marks: [u8; N]) -> (u64, [u64; N]) {
    let mut found = [0; N];
    for (bits, mark) in found.iter_mut().zip(marks) {
        *bits = block.simd_eq(mark).to_bitmask();
    }
    ((block - b'0').simd_le(9).to_bitmask(), found)
}

/// The bits below the lowest that is set.
#[inline(always)]
fn below(bits: u64) -> u64 {
    !bits & bits.wrapping_sub(1)
}

/// The bits of the digits that have `count` others right before them.
#[inline(always)]
fn after_digits(digits: u64, count: u32) -> u64 {
    let four = (digits & digits << 1) & (digits & digits << 1) << 2;
    four & four << (count - 4) & digits << count
}

/// Adds the numbers that `digits` marks. None of them may be too long.
#[inline(always)]
fn add_numbers<S: Simd>(block: u8x64<S>, digits: u64, numbers: &mut Vec<f64>) {
    // Each place gets the value of the last two digits up to there, and of the two before those.
    let zeros = u8x64::splat(block.token(), 0);
    let is_digit: u8x64<S> = (block - b'0').simd_le(9).to_vector().bitcast();
    let ones = (block - b'0') & is_digit;
    let tens = zeros.slide::<63>(ones) & is_digit;
    let twos = tens + tens;
    let pairs = ones + twos + twos + twos + twos + twos;
    let low: [u8; 64] = pairs.into();
    let high: [u8; 64] = (zeros.slide::<62>(pairs) & zeros.slide::<63>(is_digit)).into();
    let last_four =
        |end: u32| i32::from(low[end as usize % 64]) + 100 * i32::from(high[end as usize % 64]);

    // The whole numbers become floats all at once, which is quicker than one by one.
    let ends = digits & !(digits >> 1);
    let mut wholes = [0; 32];
    let mut rest = ends;
    let count = ends.count_ones() as usize;
    for whole in &mut wholes[..count] {
        *whole = last_four(rest.trailing_zeros());
        rest &= rest.wrapping_sub(1);
    }
    let mut long = ends & after_digits(digits, 4);
    while long != 0 {
        wholes[(ends & below(long)).count_ones() as usize] +=
            10_000 * last_four(long.trailing_zeros() - 4);
        long &= long - 1;
    }
    let length = numbers.len() + count;
    numbers.extend(wholes.iter().map(|&whole| f64::from(whole)));
    numbers.truncate(length);
}

/// Adds the cells of a table's row from `at` on, as long as they are whole numbers. The row is the
/// first `length` bytes of `text`. Returns where the next cell starts, which is past the row if
/// there is none.
#[inline]
pub(super) fn read_cells(
    text: &[u8],
    length: usize,
    at: usize,
    delimiter: u8,
    numbers: &mut Vec<f64>,
) -> usize {
    dispatch!(Level::new(), simd => cells_with(simd, text, length, at, delimiter, numbers))
}

#[inline(always)]
fn cells_with<S: Simd>(
    simd: S,
    text: &[u8],
    length: usize,
    mut at: usize,
    delimiter: u8,
    numbers: &mut Vec<f64>,
) -> usize {
    while at < length {
        let block = block_at(simd, text, at);
        let (digits, [delimiters]) = classify(block, [delimiter]);
        let row_end = 1_u64.unbounded_shl((length - at).min(64) as u32);
        let ends = (delimiters | row_end) & digits << 1;
        let others = !(digits | ends) | after_digits(digits, MOST_DIGITS) | row_end << 1;
        let taken = u64::BITS - (ends & below(others)).leading_zeros();
        add_numbers(block, digits & !u64::MAX.unbounded_shl(taken), numbers);
        at += taken as usize;
        if others != 0 {
            break;
        }
    }
    at
}

/// Adds the numbers of the list whose bracket is just before `at`, if it has only whole numbers, or
/// only lists of them that are equally long. Returns where it ends, and the number of its lists.
#[inline]
pub(super) fn read_list(text: &[u8], at: usize, numbers: &mut Vec<f64>) -> Option<(usize, usize)> {
    dispatch!(Level::new(), simd => list_with(simd, text, at, numbers))
}

#[inline(always)]
fn list_with<S: Simd>(
    simd: S,
    text: &[u8],
    mut at: usize,
    numbers: &mut Vec<f64>,
) -> Option<(usize, usize)> {
    let first = numbers.len();
    let is_nested = text.get(at) == Some(&b'[');
    let mut opened = 0;
    let mut closed = 0;
    let mut width = None;

    loop {
        let block = block_at(simd, text, at);
        let (digits, [commas, spaces, opens, closes]) = classify(block, *b", []");
        let opens = if is_nested { opens } else { 0 };
        let last = if is_nested { closes & closes << 1 } else { closes };
        let others =
            !(digits | commas | spaces | opens | closes) | after_digits(digits, MOST_DIGITS);
        // A number or a bracket at the end of a block is read again with the next.
        let length = if last == 0 {
            u64::BITS - (commas | spaces).leading_zeros()
        } else {
            last.trailing_zeros()
        };
        let taken = !u64::MAX.unbounded_shl(length);
        if others & taken != 0 || last == 0 && length == 0 {
            return None;
        }
        let starts = digits & !(digits << 1);
        let mut closes = closes & taken;
        while closes != 0 {
            let earlier = below(closes);
            let count = numbers.len() - first + (starts & earlier).count_ones() as usize;
            closed += 1;
            if count != closed * *width.get_or_insert(count)
                || opened + (opens & earlier).count_ones() as usize != closed
            {
                return None;
            }
            closes &= closes - 1;
        }
        opened += (opens & taken).count_ones() as usize;
        add_numbers(block, digits & taken, numbers);
        at += length as usize;
        if last != 0 {
            return Some((at + 1, closed));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Numbers of every length that is read, in an order that depends on their count.
    fn numbers(count: u32) -> Vec<u32> {
        let number = |place: u32| {
            (place + count).wrapping_mul(2_654_435_761) % 10_u32.pow(1 + place * count / 3 % 8)
        };
        (0..count).map(number).collect()
    }

    #[test]
    fn cells_are_read_up_to_the_first_that_is_no_short_whole_number() {
        for cells in (1..80).map(numbers) {
            let row = Vec::from_iter(cells.iter().map(u32::to_string)).join(",");
            for rest in ["", ",x,1", ",,2", ",123456789", ",1.5"] {
                let text = format!("{row}{rest}\n7,8");
                let mut read = Vec::new();
                let next = read_cells(text.as_bytes(), row.len() + rest.len(), 0, b',', &mut read);
                assert_eq!(next, row.len() + 1, "{text}");
                assert!(read.into_iter().eq(cells.iter().map(|&cell| f64::from(cell))), "{text}");
            }
        }
    }

    #[test]
    fn lists_are_read_if_their_rows_are_equally_long() {
        for (cells, width) in (2..80).map(numbers).zip((1..8).cycle()) {
            let rows = Vec::from_iter(cells.chunks(width));
            let text = format!("{rows:?}");
            let mut read = Vec::new();
            let is_even = rows.iter().all(|row| row.len() == rows[0].len());
            let end = read_list(format!("{text}], 7").as_bytes(), 1, &mut read);
            assert_eq!(end, is_even.then_some((text.len(), rows.len())), "{text}");
            assert!(!is_even || read.into_iter().eq(cells.into_iter().map(f64::from)), "{text}");
        }
    }
}
