//! The keys of a game, and how they may be spelt.

use crate::scalar::plain_name;

tileproof_core::named! {
    /// A field of a game. Its name is its key in tileproof's JSON.
    pub enum Field {
        /// The seed.
        Seed = "seed",
        /// The moves, or their number.
        Moves = "moves",
        /// The list of spawns.
        Spawns = "spawns",
        /// The time of each move.
        Times = "times",
        /// The number of undos that are not among the moves.
        Undos = "undos",
        /// The size of the board.
        Size = "size",
        /// The rule set.
        Rules = "rules",
        /// The percentage of 4s.
        FourPercent = "four_percent",
        /// The player's name.
        Player = "player",
        /// Any other data.
        Meta = "meta",
        /// The ticket.
        Ticket = "ticket",
        /// The receipt.
        Receipt = "receipt",
        /// The claimed score.
        Score = "score",
        /// The claimed largest tile.
        MaxTile = "max_tile",
        /// The claim that the game is over.
        Over = "over",
        /// The claim that the game is won.
        Won = "won",
        /// The claimed last board.
        Board = "board",
        /// The claimed number of moves.
        MoveCount = "move_count",
    }
}

impl Field {
    /// The field that a key or column stands for, however it is spelt.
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
