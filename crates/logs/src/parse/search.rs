//! Finds the end of a short cell or string, where a call to search it would cost more than it saves.

/// The length of `text` up to the first of two bytes.
#[inline(always)]
pub(super) fn length_before(text: &[u8], [first, second]: [u8; 2]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    const SHORT_WORDS: usize = 4;
    let (words, rest) = text.as_chunks::<8>();
    for (index, &word) in words.iter().take(SHORT_WORDS).enumerate() {
        // The lowest bit of the answer is in the first byte that is `mark`.
        let find = |mark: u8| {
            let differences = u64::from_le_bytes(word) ^ (ONES * u64::from(mark));
            differences.wrapping_sub(ONES) & !differences & ONES << 7
        };
        if let found @ 1.. = find(first) | find(second) {
            return 8 * index + found.trailing_zeros() as usize / 8;
        }
    }
    if words.len() > SHORT_WORDS {
        return memchr::memchr2(first, second, text).unwrap_or(text.len());
    }
    8 * words.len()
        + rest.iter().position(|&byte| byte == first || byte == second).unwrap_or(rest.len())
}
