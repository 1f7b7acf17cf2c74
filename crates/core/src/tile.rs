use std::fmt;

use crate::{Cell, ValueError};

/// A tile: a power of two, from 2 up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(pub(crate) u8);

impl Tile {
    /// The usual spawn.
    pub const TWO: Self = Self(1);
    /// The rarer spawn.
    pub const FOUR: Self = Self(2);
    /// 2048.
    pub const WINNING: Self = Self(11);
    /// 2^40, the largest tile that can be given. A board full of them merges to 2^46, and its
    /// score stays below 2^53, which JSON readers hold exactly.
    pub const MAX: Self = Self(40);

    const EXPECTED: &str = "a tile: a power of two from 2 to 2^40";
    const LIMIT: &str = "at most 2^40, which is the limit for a tile";

    /// The tile that shows `value`.
    pub fn from_value(value: u64) -> Result<Self, ValueError> {
        match value.is_power_of_two() {
            true if value > Self::MAX.value() => Err(ValueError::over_limit(value, Self::LIMIT)),
            true if value > 1 => Ok(Self(value.ilog2() as u8)),
            _ => Err(ValueError::new(value, Self::EXPECTED)),
        }
    }

    /// The tile that shows 2^`exponent`.
    pub fn from_exponent(exponent: u8) -> Result<Self, ValueError> {
        match exponent {
            0 => Err(ValueError::new("2^0", Self::EXPECTED)),
            _ if exponent > Self::MAX.0 => {
                Err(ValueError::over_limit(format_args!("2^{exponent}"), Self::LIMIT))
            }
            _ => Ok(Self(exponent)),
        }
    }

    /// The number on the tile.
    pub const fn value(self) -> u64 {
        1 << self.0
    }

    /// The base-2 logarithm of the number on the tile.
    pub const fn exponent(self) -> u8 {
        self.0
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().fmt(f)
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tile({self})")
    }
}

/// A new tile and the cell where it appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spawn {
    /// Where it appears.
    pub cell: Cell,
    /// What appears.
    pub tile: Tile,
}

impl fmt::Display for Spawn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let article = if self.tile.to_string().starts_with('8') { "an" } else { "a" };
        write!(f, "{article} {} at {}", self.tile, self.cell)
    }
}
