//! How logs spell moves.

use tileproof_core::Direction;

/// Letters that keep their meaning, in the order of [`Direction::ALL`].
pub(crate) const KEYBOARDS: [[&str; 4]; 4] =
    [["u", "r", "d", "l"], ["w", "d", "s", "a"], ["k", "l", "j", "h"], ["n", "e", "s", "w"]];

/// Symbols that may stand for the directions in any order.
pub(crate) const NUMBERS: [[&str; 4]; 4] = [
    ["0", "1", "2", "3"],
    ["1", "2", "3", "4"],
    ["37", "38", "39", "40"],
    ["[0, -1]", "[1, 0]", "[0, 1]", "[-1, 0]"],
];

/// What a field called `action` holds in a log of events.
pub(crate) const EVENTS: &str =
    "move moved step play turn spawn slide merge submit key keydown draw update";

/// The direction that a word such as `left`, `KLeft`, `Direction.LEFT` or `←` ends in.
pub(crate) fn direction_in(text: &str) -> Option<Direction> {
    if !text.ends_with(['p', 't', 'n', 'P', 'T', 'N', '↑', '→', '↓', '←']) {
        return None;
    }
    Direction::ALL.into_iter().zip(['↑', '→', '↓', '←']).find_map(|(direction, arrow)| {
        let start = text.len().saturating_sub(direction.name().len());
        let (before, word) = text.split_at_checked(start).unwrap_or((text, ""));
        let is_own_word = || {
            !before.ends_with(char::is_alphabetic)
                || word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
                || before.eq_ignore_ascii_case("arrow")
        };
        (text.chars().eq([arrow]) || word.eq_ignore_ascii_case(direction.name()) && is_own_word())
            .then_some(direction)
    })
}
