//! Checks what is stated about a board: whether its game is over or won, and its legal moves.

use tileproof_core::{Directions, Tile};

use super::{Author, Diagnosis};
use crate::Code;

/// Checks a flag for the end of the game against the moves that are left.
pub(crate) fn wrong_end(is_declared_over: bool, legal: Directions) -> Option<Diagnosis> {
    match (is_declared_over, legal.is_empty()) {
        (true, false) => Some(Diagnosis::new(
            Code::GameOverEarly,
            format!("the game is declared over, with moves left: {legal}"),
        )),
        (false, true) => Some(Diagnosis::new(
            Code::GameOverLate,
            "no move is left, and the game is not declared over",
        )),
        _ => None,
    }
}

/// Checks a flag for a win against the value of the largest tile.
pub(crate) fn wrong_win(author: Author, is_declared_won: bool, largest: u64) -> Option<Diagnosis> {
    let what = if is_declared_won { "won" } else { "not won" };
    (is_declared_won != (largest >= Tile::WINNING.value())).then(|| {
        let message =
            format!("the game is {} as {what}, and its largest tile is {largest}", author.verb);
        Diagnosis::new(Code::EndStateMismatch, message)
    })
}

/// Checks a list of legal moves.
pub(crate) fn wrong_legal_moves(
    author: Author,
    listed: Directions,
    legal: Directions,
) -> Option<Diagnosis> {
    (listed != legal).then(|| {
        let message = format!("the legal moves are {} as {listed}, and are {legal}", author.verb);
        Diagnosis::new(Code::LegalMovesMismatch, message)
    })
}
