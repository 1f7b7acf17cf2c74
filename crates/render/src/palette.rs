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

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

tileproof_core::named! {
    /// A set of colours. In all but `Classic`, every number has a contrast of at least 4.5 to 1 with its tile.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Theme {
        /// A colour of its own for each tile up to 131072, on a dark board.
        #[default]
        Dark = "dark",
        /// The same tiles on a light board.
        Light = "light",
        /// The colours of the original game.
        Classic = "classic",
    }
}

impl Theme {
    /// The background of a page or picture.
    pub fn background(self) -> Rgb {
        self.palette().background
    }

    /// The board between its cells.
    pub fn board(self) -> Rgb {
        self.palette().board
    }

    /// An empty cell.
    pub fn empty(self) -> Rgb {
        self.palette().empty
    }

    /// Text on the background or an empty cell.
    pub fn text(self) -> Rgb {
        self.palette().text
    }

    /// The background of `tile`.
    pub fn fill(self, tile: Tile) -> Rgb {
        rgb(self.tile(tile).0)
    }

    /// The colour of the number on `tile`.
    pub fn ink(self, tile: Tile) -> Rgb {
        self.tile(tile).1
    }

    fn tile(self, tile: Tile) -> (u32, Rgb) {
        let tiles = self.palette().tiles;
        let index = usize::from(tile.exponent()) - 1;
        match index.checked_sub(FIRST_DEEP) {
            Some(deep) => tiles[FIRST_DEEP + deep % (tiles.len() - FIRST_DEEP)],
            None => tiles[index],
        }
    }

    pub(crate) fn palette(self) -> &'static Palette {
        match self {
            Self::Dark => &DARK,
            Self::Light => &LIGHT,
            Self::Classic => &CLASSIC,
        }
    }
}

pub(crate) struct Palette {
    background: Rgb,
    /// Sets a picture off from a page of its own colour.
    pub(crate) edge: Rgb,
    board: Rgb,
    empty: Rgb,
    text: Rgb,
    /// A tile whose value does not matter.
    pub(crate) muted: Rgb,
    /// The frames around marked cells.
    pub(crate) merged: Rgb,
    pub(crate) spawned: Rgb,
    pub(crate) chosen: Rgb,
    /// Fill and ink from 2 up.
    tiles: &'static [(u32, Rgb)],
}

/// The tiles past 2048 start here, and repeat their colours.
const FIRST_DEEP: usize = 11;

const WHITE: Rgb = rgb(0xffffff);
const SLATE: Rgb = rgb(0x141a23);
const TAUPE: Rgb = rgb(0x776e65);
const OFF_WHITE: Rgb = rgb(0xf9f6f2);

const DARK: Palette = Palette {
    background: rgb(0x151b24),
    edge: rgb(0x56657c),
    board: rgb(0x222b38),
    empty: rgb(0x344052),
    text: WHITE,
    muted: rgb(0x56657c),
    merged: rgb(0xffb020),
    spawned: rgb(0x4ade80),
    chosen: rgb(0xff5c5c),
    // Cool while the tiles are small, gold at 2048, and deep colours past it.
    tiles: &[
        (0xe9f0f5, SLATE),
        (0xbfdff2, SLATE),
        (0x7fc4f0, SLATE),
        (0x5fd6cf, SLATE),
        (0x7fdb8e, SLATE),
        (0xc3e467, SLATE),
        (0xfbc59a, SLATE),
        (0xfb9475, SLATE),
        (0xf58fc0, SLATE),
        (0xbba2f7, SLATE),
        (0xffd230, SLATE),
        (0xc2410c, WHITE),
        (0xc81e5b, WHITE),
        (0xa428c0, WHITE),
        (0x5b4be6, WHITE),
        (0x0b6fc2, WHITE),
        (0x0a7f63, WHITE),
    ],
};

const LIGHT: Palette = Palette {
    background: WHITE,
    edge: rgb(0xb4bfcd),
    board: rgb(0xb4bfcd),
    empty: rgb(0xc9d2dd),
    text: SLATE,
    muted: rgb(0xdde3eb),
    merged: rgb(0x8a4a00),
    spawned: rgb(0x0a6638),
    chosen: rgb(0xc4162a),
    tiles: DARK.tiles,
};

const CLASSIC: Palette = Palette {
    background: rgb(0xfaf8ef),
    edge: rgb(0xbbada0),
    board: rgb(0xbbada0),
    empty: rgb(0xcdc1b4),
    text: rgb(0x4f4841),
    muted: rgb(0xddd6ce),
    merged: rgb(0x5c3a1a),
    spawned: rgb(0x0a5c33),
    chosen: rgb(0xb01020),
    tiles: &[
        (0xeee4da, TAUPE),
        (0xede0c8, TAUPE),
        (0xf2b179, OFF_WHITE),
        (0xf59563, OFF_WHITE),
        (0xf67c5f, OFF_WHITE),
        (0xf65e3b, OFF_WHITE),
        (0xedcf72, OFF_WHITE),
        (0xedcc61, OFF_WHITE),
        (0xedc850, OFF_WHITE),
        (0xedc53f, OFF_WHITE),
        (0xedc22e, OFF_WHITE),
        (0x3c3a32, OFF_WHITE),
    ],
};

const fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    Rgb(red, green, blue)
}
