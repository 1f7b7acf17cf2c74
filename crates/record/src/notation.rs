//! Moves as people and programs type them.

use std::str::FromStr;

use tileproof_core::Direction::{self, Down, Left, Right, Up};

use crate::{Action, Events, ReadError};

/// A family of spellings. One game keeps to one, since `d` is down in one and right in another.
#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    Letters,
    Wasd,
    Words,
    KeyNames,
    Arrows,
    Digits,
}

impl Alphabet {
    /// Longer spellings come first, so that `up` is not read as `u`.
    const ALL: [(Self, [&str; 4]); 6] = [
        (Self::KeyNames, ["arrowup", "arrowright", "arrowdown", "arrowleft"]),
        (Self::Words, ["up", "right", "down", "left"]),
        (Self::Arrows, ["↑", "→", "↓", "←"]),
        (Self::Letters, ["u", "r", "d", "l"]),
        (Self::Wasd, ["w", "d", "s", "a"]),
        (Self::Digits, ["0", "1", "2", "3"]),
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Letters => "UDLR letters",
            Self::Wasd => "WASD letters",
            Self::Words => "words",
            Self::KeyNames => "key names",
            Self::Arrows => "arrows",
            Self::Digits => "digits",
        }
    }
}

const EXPECTED: &str = "a move: UDLR or WASD letters, words, arrows, key names, 0-3, or Z for undo";

/// The entries of `text`, each with its alphabet. An undo belongs to none.
fn symbols(
    text: &str,
    d_is_right: bool,
) -> impl Iterator<Item = Result<(Action, Option<Alphabet>), ReadError>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;|\u{fe0f}".contains(c));
        let first = rest.chars().next()?;
        let mut take = |spelling: &str| {
            let found =
                rest.get(..spelling.len()).is_some_and(|s| s.eq_ignore_ascii_case(spelling));
            rest = &rest[if found { spelling.len() } else { 0 }..];
            found
        };
        if take("undo") || take("z") {
            return Some(Ok((Action::Undo, None)));
        }
        for (alphabet, spellings) in Alphabet::ALL {
            if let Some(index) = spellings.into_iter().position(&mut take) {
                let (direction, alphabet) = match (Direction::ALL[index], alphabet) {
                    (Down, Alphabet::Letters) if d_is_right => (Right, Alphabet::Wasd),
                    other => other,
                };
                return Some(Ok((Action::Move(direction), Some(alphabet))));
            }
        }
        if let Some((_, direction)) = EMOJI.iter().find(|(arrow, _)| *arrow == first) {
            rest = &rest[first.len_utf8()..];
            return Some(Ok((Action::Move(*direction), Some(Alphabet::Arrows))));
        }
        Some(Err(ReadError::found(std::mem::take(&mut rest), EXPECTED)))
    })
}

const EMOJI: [(char, Direction); 4] = [('⬆', Up), ('➡', Right), ('⬇', Down), ('⬅', Left)];

/// Packs text that is nothing but `UDLR` letters, eight at a time.
pub(crate) fn pack_letters(text: &[u8]) -> Option<Events> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mut packed = vec![0; text.len().div_ceil(8) * 2];
    let mut wrong = 0;
    let mut pack = |letters: [u8; 8]| {
        let letters = u64::from_le_bytes(letters) & !(ONES * 0x20);
        // U, R, D and L are 0x55, 0x52, 0x44 and 0x4c: bit 4 and bits 1 and 3 tell them apart.
        let high = !letters >> 4 & ONES;
        let low = (letters >> 1 | letters >> 3) & ONES;
        let spelt = (ONES * 0x55) ^ (low * 0x07) ^ (high * 0x11) ^ ((low & high) * 0x0f);
        wrong |= spelt ^ letters;
        let pairs = low | high << 1;
        let nibbles = pairs | pairs >> 6;
        let bytes = nibbles | nibbles >> 12;
        [bytes as u8, (bytes >> 32) as u8]
    };
    let (whole, rest) = text.as_chunks::<8>();
    let slots = packed.as_chunks_mut::<2>().0;
    for (slot, letters) in slots.iter_mut().zip(whole) {
        *slot = pack(*letters);
    }
    if let Some(slot) = slots.get_mut(whole.len()) {
        let padded = rest
            .iter()
            .rev()
            .fold(ONES * 0x55, |letters, &letter| letters << 8 | u64::from(letter));
        *slot = pack(padded.to_le_bytes());
    }
    packed.truncate(text.len().div_ceil(4));
    (wrong == 0).then(|| Events::from_packed(packed, text.len()))
}

impl FromStr for Events {
    type Err = ReadError;

    /// Reads `UDLR` or `WASD` letters, words, arrows, `ArrowUp` key names, or 0 to 3 for up, right,
    /// down and left, with or without commas or spaces. `Z` or `undo` is an undo.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        if let Some(events) = pack_letters(text.as_bytes()) {
            return Events::check_len(events.len()).map(|()| events);
        }
        let mut known = symbols(text, false).take(Events::MAX).flatten();
        let d_is_right = known.any(|(_, alphabet)| alphabet == Some(Alphabet::Wasd));

        let mut events = Events::default();
        let mut in_use = None;
        for (index, symbol) in symbols(text, d_is_right).enumerate() {
            let place = |error: ReadError| error.at(format_args!("move {}", index + 1));
            let (action, alphabet) = symbol.map_err(place)?;
            if let Some(alphabet) = alphabet
                && let first = *in_use.get_or_insert(alphabet)
                && first != alphabet
            {
                let found = alphabet.name();
                let first = first.name();
                let mixed = format_args!("found {found} after {first}, expected one alphabet");
                return Err(place(ReadError::malformed(mixed)));
            }
            events.log(action, None)?;
        }
        Ok(events)
    }
}
