//! Tells a few short words apart by their first two bytes, with no branch that could be mispredicted.

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The word and the byte after it, and the bits that they take.
    text: u64,
    mask: u64,
    length: u8,
    meaning: u8,
}

pub(super) struct Lexicon(Box<[Entry; 1 << 10]>);

pub(super) fn packed(text: &[u8]) -> u64 {
    text.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// The bits of the first `length` bytes.
pub(super) fn mask(length: usize) -> u64 {
    u64::MAX.unbounded_shr(64 - 8 * length as u32)
}

#[inline(always)]
fn place(text: u64) -> usize {
    (u32::from(text as u16).wrapping_mul(0x9e37_79b1) >> 22) as usize
}

impl Lexicon {
    /// That of some words with their meanings, each followed by the byte `end`. Of two that share a
    /// place, the later is left out.
    pub(super) fn new(words: &[(String, u8)], end: u8) -> Self {
        let mut entries = Box::new([Entry { text: 1, ..Entry::default() }; 1 << 10]);
        for (word, meaning) in words.iter().rev().filter(|(word, _)| word.len() < 8) {
            let text = packed(&[word.as_bytes(), &[end]].concat());
            let (mask, length) = (mask(word.len() + 1), word.len() as u8);
            entries[place(text)] = Entry { text, mask, length, meaning: *meaning };
        }
        Self(entries)
    }

    /// The meaning and the length of the word that eight bytes start with.
    #[inline(always)]
    pub(super) fn find(&self, text: u64) -> Option<(u8, usize)> {
        let entry = &self.0[place(text)];
        (text & entry.mask == entry.text).then_some((entry.meaning, entry.length.into()))
    }
}
