//! The sites where people compete, and how each deals tiles from the seed in its files.

mod next;
mod tablebase;

use tileproof_core::{Board, Size, Spawn};

pub use self::next::NextDealer;
pub use self::tablebase::TablebaseDealer;

tileproof_core::named! {
    /// A site whose generator is known.
    #[non_exhaustive]
    pub enum Site {
        /// 2048next.
        Next = "2048next",
        /// The site of the 2048 Endgame Tablebase.
        Tablebase = "tablebase",
    }
}

/// What a site's file says about how its game was dealt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteGame {
    /// The seed, as the site spells it.
    pub seed: Option<String>,
    /// How the tiles follow from the seed, or why they do not.
    pub dealer: Result<SiteDealer, NotFromSeed>,
    /// Whether the game's mode has no undo.
    pub forbids_undo: bool,
}

/// Why a game's spawns do not follow from a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotFromSeed {
    /// There is no seed.
    #[error("the file has no seed")]
    NoSeed,
    /// The site spawns at random in this mode.
    #[error("the file names no ranked mode, and only ranked modes use the seed")]
    UnrankedMode,
    /// A search that cannot be repeated placed tiles.
    #[error("the site's adversary was switched on, whose tiles follow from no seed and no odds")]
    Adversary,
}

/// A site's generator, before the opening.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SiteDealer {
    /// 2048next's.
    Next(NextDealer),
    /// The Tablebase site's.
    Tablebase(TablebaseDealer),
}

impl SiteDealer {
    /// The site whose generator this is.
    pub fn site(&self) -> Site {
        match self {
            Self::Next(_) => Site::Next,
            Self::Tablebase(_) => Site::Tablebase,
        }
    }

    /// Deals the two opening tiles.
    pub fn open(&mut self, size: Size) -> Board {
        let mut board = Board::empty(size);
        for step in 0..2 {
            let spawn = match self {
                Self::Next(dealer) => dealer.spawn(step, &board),
                Self::Tablebase(dealer) => dealer.spawn(&board),
            };
            if let Some(Spawn { cell, tile }) = spawn {
                board.set(cell, Some(tile));
            }
        }
        board
    }

    /// The spawn after the file's next move, undone or not, which slid the tiles to `slid`. Where
    /// the site's builds differ, it is the `logged` one if any build deals that.
    pub fn deal(&mut self, slid: &Board, logged: Spawn) -> Option<Spawn> {
        match self {
            Self::Next(dealer) => dealer.deal(slid, logged),
            Self::Tablebase(dealer) => dealer.deal(slid),
        }
    }

    /// The least and most thousandths of 4s that fit the file best, where it does not state them.
    pub fn rates(&self) -> Option<[u32; 2]> {
        match self {
            Self::Next(_) => None,
            Self::Tablebase(dealer) => dealer.rates,
        }
    }
}
