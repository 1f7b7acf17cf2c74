use std::{fmt, str::FromStr};

use crate::{Board, Size, Tile, ValueError};

/// A named set of rules. Its behaviour is frozen: a change would take a new name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RuleSet {
    /// Two opening tiles; a 2 or 4 in any empty cell after each move that changes the board; over
    /// when no move does.
    #[default]
    Classic,
    /// One opening 2; a 2 in the leftmost empty cell of a row after every move, even one that
    /// changes nothing; over when a slide leaves no empty cell.
    Tutorial,
}

impl RuleSet {
    /// `classic` or `tutorial`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Tutorial => "tutorial",
        }
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for RuleSet {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        [Self::Classic, Self::Tutorial]
            .into_iter()
            .find(|set| set.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| ValueError::text(text, "the rules `classic` or `tutorial`"))
    }
}

/// All that decides how a game goes but its seed and moves. The default is classic 4x4 with 10% 4s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rules {
    set: RuleSet,
    size: Size,
    four_percent: u8,
}

impl Rules {
    /// The rule set on a board of `size`, with the set's usual rate of 4s.
    pub const fn new(set: RuleSet, size: Size) -> Self {
        let four_percent = match set {
            RuleSet::Classic => 10,
            RuleSet::Tutorial => 0,
        };
        Self { set, size, four_percent }
    }

    /// The rules with these parts, and the default for each part that is missing.
    pub fn from_parts(
        set: Option<RuleSet>,
        size: Option<Size>,
        four_percent: Option<impl Into<u64>>,
    ) -> Result<Self, ValueError> {
        let usual = Self::new(set.unwrap_or_default(), size.unwrap_or_default());
        four_percent.map_or(Ok(usual), |percent| usual.with_four_percent(percent.into()))
    }

    /// These rules with another rate of 4s. The tutorial rules can have no other than 0.
    pub fn with_four_percent(self, percent: u64) -> Result<Self, ValueError> {
        match (percent, self.set) {
            (101.., _) => Err(ValueError::new(percent, "a percentage of 4s from 0 to 100")),
            (1.., RuleSet::Tutorial) => Err(ValueError::new(
                format_args!("{percent}% 4s"),
                "0%: the tutorial rules spawn no 4s",
            )),
            _ => Ok(Self { four_percent: percent as u8, ..self }),
        }
    }

    /// The rule set.
    pub const fn set(self) -> RuleSet {
        self.set
    }

    /// The board's shape.
    pub const fn size(self) -> Size {
        self.size
    }

    /// The percentage of new tiles that are 4s.
    pub const fn four_percent(self) -> u8 {
        self.four_percent
    }

    /// The number of tiles that a game starts with.
    pub const fn opening_tiles(self) -> usize {
        match self.set {
            RuleSet::Classic => 2,
            RuleSet::Tutorial => 1,
        }
    }

    /// Whether these are the classic rules, on any board and at any rate of 4s.
    pub const fn is_classic(self) -> bool {
        matches!(self.set, RuleSet::Classic)
    }

    /// Whether a tile spawns even after a move that changes nothing.
    pub const fn spawns_after_any_move(self) -> bool {
        matches!(self.set, RuleSet::Tutorial)
    }

    /// Whether a spawn after the opening takes the leftmost empty cell of its row.
    pub const fn spawns_leftmost(self) -> bool {
        matches!(self.set, RuleSet::Tutorial)
    }

    /// Whether `tile` can be spawned.
    #[inline]
    pub fn can_spawn(self, tile: Tile) -> bool {
        (tile == Tile::TWO && self.four_percent < 100)
            || (tile == Tile::FOUR && self.four_percent > 0)
    }

    /// Whether a game can start with `board`.
    pub fn is_opening(self, board: &Board) -> bool {
        board.size() == self.size
            && board.tiles().count() == self.opening_tiles()
            && board.tiles().all(|found| self.can_spawn(found.tile))
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::new(RuleSet::Classic, Size::STANDARD)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}, {}% 4s", self.set, self.size, self.four_percent)
    }
}
