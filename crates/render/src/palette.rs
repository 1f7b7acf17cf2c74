//! The colours of boards, shared by every front end.

use std::fmt;

use tileproof_core::Tile;

/// Red, green and blue. It displays as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub u8, pub u8, pub u8);

impl Rgb {
    /// The nearest of xterm's 256 colours, for terminals that show no others.
    pub fn indexed(self) -> u8 {
        let midpoints = [48, 115, 155, 195, 235];
        let level = |value| midpoints.iter().filter(|&&midpoint| value >= midpoint).count() as u8;
        16 + 36 * level(self.0) + 6 * level(self.1) + level(self.2)
    }
}

/// The board between its cells.
pub const BOARD: Rgb = rgb(0x222b38);
/// An empty cell.
pub const EMPTY: Rgb = rgb(0x344052);
/// Text on the board or an empty cell.
pub const TEXT: Rgb = rgb(0xffffff);

const DARK_TEXT: Rgb = rgb(0x141a23);

/// Fill and ink from 2 to 131072, the largest tile of a 4x4 game: cool while the tiles are small,
/// gold at 2048, and deep colours past it.
const TILES: [(u32, Rgb); 17] = [
    (0xe9f0f5, DARK_TEXT),
    (0xbfdff2, DARK_TEXT),
    (0x7fc4f0, DARK_TEXT),
    (0x5fd6cf, DARK_TEXT),
    (0x7fdb8e, DARK_TEXT),
    (0xc3e467, DARK_TEXT),
    (0xfbc59a, DARK_TEXT),
    (0xfb9475, DARK_TEXT),
    (0xf58fc0, DARK_TEXT),
    (0xbba2f7, DARK_TEXT),
    (0xffd230, DARK_TEXT),
    (0xc2410c, TEXT),
    (0xc81e5b, TEXT),
    (0xa428c0, TEXT),
    (0x5b4be6, TEXT),
    (0x0b6fc2, TEXT),
    (0x0a7f63, TEXT),
];
/// Larger tiles repeat the deep colours, which start here.
const FIRST_DEEP: usize = 11;

/// The background of `tile`.
pub fn fill(tile: Tile) -> Rgb {
    rgb(colors(tile).0)
}

/// The colour of the number on `tile`. Its contrast with the [`fill`] is at least 4.5 to 1.
pub fn ink(tile: Tile) -> Rgb {
    colors(tile).1
}

fn colors(tile: Tile) -> (u32, Rgb) {
    let index = usize::from(tile.exponent()) - 1;
    match index.checked_sub(FIRST_DEEP) {
        Some(deep) => TILES[FIRST_DEEP + deep % (TILES.len() - FIRST_DEEP)],
        None => TILES[index],
    }
}

pub(crate) const fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgb(red, green, blue)
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}
