//! The keys of a game, and how they may be spelt.

use crate::scalar::plain_name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Seed,
    Moves,
    Spawns,
    Times,
    Undos,
    Size,
    Rules,
    FourPercent,
    Player,
    Meta,
    Ticket,
    Receipt,
    Score,
    MaxTile,
    Over,
    Won,
    Board,
    MoveCount,
}

impl Field {
    /// Its key in our JSON.
    pub fn name(self) -> &'static str {
        const NAMES: &str = "seed moves spawns times undos size rules four_percent player meta ticket receipt \
            score max_tile over won board move_count";
        NAMES.split(' ').nth(self as usize).unwrap_or_default()
    }

    #[inline]
    pub fn named(key: &str) -> Option<Self> {
        Self::spelt(key).or_else(|| Self::spelt(&plain_name(key)))
    }

    #[inline]
    fn spelt(key: &str) -> Option<Self> {
        Some(match key {
            "seed" => Self::Seed,
            "moves" => Self::Moves,
            "spawns" => Self::Spawns,
            "times" => Self::Times,
            "undos" => Self::Undos,
            "size" => Self::Size,
            "rules" => Self::Rules,
            "four_percent" | "fourpercent" => Self::FourPercent,
            "player" => Self::Player,
            "meta" => Self::Meta,
            "ticket" => Self::Ticket,
            "receipt" => Self::Receipt,
            "score" | "finalscore" => Self::Score,
            "max_tile" | "maxtile" | "highesttile" | "largesttile" | "besttile" | "toptile" => {
                Self::MaxTile
            }
            "over" | "gameover" | "isover" | "isgameover" => Self::Over,
            "won" | "win" | "haswon" => Self::Won,
            "board" | "finalboard" | "grid" => Self::Board,
            "movecount" | "totalmoves" | "nummoves" => Self::MoveCount,
            _ => return None,
        })
    }
}
