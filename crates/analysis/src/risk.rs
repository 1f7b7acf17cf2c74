//! The chance of losing soon, which can be worked out exactly on a board of any size.

use tileproof_core::Rules;

use crate::grid::SearchBoard;

/// The lowest chance, over all ways to play, that the game is over within `horizon` moves.
pub(crate) fn risk<G: SearchBoard>(grid: G, horizon: usize, rules: Rules) -> f64 {
    // A move fills at most one more cell.
    if grid.empties() > horizon || grid.moves().any(|(_, slid)| slid.empties() > horizon) {
        return 0.0;
    }
    let mut lowest = 1.0_f64;
    for (_, slid) in grid.moves() {
        lowest = lowest.min(risk_of_slide(slid, horizon, rules));
        if lowest == 0.0 {
            break;
        }
    }
    lowest
}

/// The lowest chance that the game is over within `horizon` moves, the first of which has slid the
/// tiles to `slid`.
pub(crate) fn risk_of_slide<G: SearchBoard>(slid: G, horizon: usize, rules: Rules) -> f64 {
    let mut total = 0.0;
    for cell in slid.empty_cells() {
        for (tile, chance) in rules.tile_chances() {
            total += chance * risk(slid.with(cell, tile), horizon - 1, rules);
        }
    }
    total / slid.empties() as f64
}

#[cfg(test)]
mod tests {
    use tileproof_core::Board;

    use super::*;

    #[test]
    fn risk_is_the_chance_of_losing_under_best_play() {
        let risk_of =
            |text: &str, horizon| risk(text.parse::<Board>().unwrap(), horizon, Rules::default());
        assert_eq!(risk_of("2 4 / 4 2", 0), 1.0);
        assert_eq!(risk_of(". 4 / 8 16", 0), 0.0);
        // Left, and then only a 4 saves the game.
        assert_eq!(risk_of(". 4 / 8 16", 1), 0.9);
        assert_eq!(risk_of("2 . . / . . 2", 3), 0.0);
    }
}
