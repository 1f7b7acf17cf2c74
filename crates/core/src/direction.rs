use std::{fmt, str::FromStr};

use crate::ValueError;

/// The way a move slides the tiles. Formats number them 0 to 3 in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// Toward row 0.
    Up,
    /// Toward the last column.
    Right,
    /// Toward the last row.
    Down,
    /// Toward column 0.
    Left,
}

impl Direction {
    /// Up, right, down and left.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// `up`, `right`, `down` or `left`.
    pub const fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// `U`, `R`, `D` or `L`.
    pub const fn letter(self) -> char {
        ['U', 'R', 'D', 'L'][self as usize]
    }

    /// The same move on a [transposed](crate::Board::transposed) board.
    pub const fn transposed(self) -> Self {
        Self::ALL[3 - self as usize]
    }

    /// The same move on a [mirrored](crate::Board::mirrored) board.
    pub const fn mirrored(self) -> Self {
        Self::ALL[(4 - self as usize) % 4]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Direction {
    type Err = ValueError;

    /// Reads a name or its first letter, in any case.
    fn from_str(text: &str) -> Result<Self, ValueError> {
        Self::ALL
            .into_iter()
            .find(|d| [d.name(), &d.name()[..1]].iter().any(|s| s.eq_ignore_ascii_case(text)))
            .ok_or_else(|| ValueError::text(text, "up, right, down or left"))
    }
}

/// A set of directions, such as the legal moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Directions(u8);

impl Directions {
    /// The set with a flag for each of [`Direction::ALL`].
    #[inline]
    pub fn from_flags(flags: [bool; 4]) -> Self {
        Self(flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u8::from(flag)))
    }

    /// The set as a number, with a bit for each of [`Direction::ALL`].
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Whether `direction` is in the set.
    pub const fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }

    /// Whether the set has no direction.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The directions, in the order of [`Direction::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Direction> + Clone {
        Direction::ALL.into_iter().filter(move |&direction| self.contains(direction))
    }
}

impl FromIterator<Direction> for Directions {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        Self(directions.into_iter().fold(0, |set, direction| set | 1 << direction as u8))
    }
}

impl fmt::Display for Directions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter().map(Direction::name).collect();
        f.write_str(&if names.is_empty() { "none".into() } else { names.join(", ") })
    }
}
