//! One player's luck across games.

use super::wealth::Wealth;
use super::{Luck, RatedFours};

/// Carries each bet's wealth through a player's games, which finds help too slight to show in one.
///
/// The guarantee holds if the pool gets every game that the player began, abandoned ones too, and
/// none whose spawns were known from an earlier game: no repeated seed and no copy.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    wealth: Wealth,
    peak: Wealth,
    count: RatedFours,
}

impl Pool {
    /// Adds the player's next game, and returns whether it counted.
    ///
    /// A game that lacks a spawn does not count, since logs tend to drop the fatal one. The bets
    /// still pay its losses: a pool of the survivors alone would look lucky.
    pub fn add(&mut self, game: &Luck) -> bool {
        if game.lacks_spawn {
            self.wealth = self.wealth.carried_at_a_loss(&game.end);
            return false;
        }
        // Looking at two moments of each game, and not at every spawn, can only raise `p`.
        let at_peak = self.wealth.carried(&game.peak);
        self.wealth = self.wealth.carried(&game.end);
        for moment in [&at_peak, &self.wealth] {
            if moment.log_mean() > self.peak.log_mean() {
                self.peak = moment.clone();
            }
        }
        self.count.add(game.count);
        true
    }

    /// The luck of the games together.
    pub fn luck(&self) -> Luck {
        Luck { end: self.wealth.clone(), ..Luck::at_peak(self.peak.clone(), self.count) }
    }
}
