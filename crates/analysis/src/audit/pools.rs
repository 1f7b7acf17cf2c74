//! Each player's games, tested together.

use std::collections::BTreeMap;

use serde::Serialize;
use tileproof_verify::Verdict;

use super::finding::PlaySignals;
use crate::{Copies, Luck, Pool};

/// Why a game would void a pool's guarantee.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LeftOutReason {
    Ticket,
    SameSeed,
    Duplicate,
    SharedOpening,
    MissingSpawn,
    Fault,
    NoMoves,
}

impl LeftOutReason {
    pub fn words(self) -> &'static str {
        match self {
            Self::Ticket => "with a ticket or signature that fails",
            Self::SameSeed => "with a seed that the player had seen",
            Self::Duplicate => "that the player had handed in before",
            Self::SharedOpening => "with a run of play that the player had seen",
            Self::MissingSpawn => "without the last spawn",
            Self::Fault => "with an illegal move",
            Self::NoMoves => "with no moves",
        }
    }
}

#[derive(Serialize)]
pub struct LeftOut {
    pub source: String,
    pub reason: LeftOutReason,
}

/// One player's result. Games without a name make one pool, with no player.
#[derive(Serialize)]
pub struct PoolResult {
    /// The player's name.
    pub player: Option<String>,
    /// The games that count.
    pub games: u64,
    /// Their luck together.
    pub luck: Luck,
    /// The games that do not count.
    pub left_out: Vec<LeftOut>,
}

#[derive(Default)]
struct PlayerPool {
    pool: Pool,
    /// Another player may share a seed with this one, so these are kept apart from the corpus's.
    seen: Copies<()>,
    games: u64,
    left_out: Vec<LeftOut>,
}

#[derive(Default)]
pub(super) struct Pools(BTreeMap<Option<String>, PlayerPool>);

impl Pools {
    /// A game that another player has too counts for both, since nothing shows whose it is.
    pub(super) fn add(
        &mut self,
        verdict: &Verdict,
        source: &str,
        game: Option<(&PlaySignals, &Luck)>,
    ) {
        let account = self.0.entry(verdict.player().map(String::from)).or_default();
        let added = match game {
            _ if verdict.has_failed_signature() => Err(LeftOutReason::Ticket),
            Some((play, luck)) => account.add(play, luck),
            None => Err(LeftOutReason::NoMoves),
        };
        match added {
            Ok(()) => account.games += 1,
            Err(reason) => account.left_out.push(LeftOut { source: source.into(), reason }),
        }
    }

    /// The luckiest first.
    pub(super) fn results(self) -> Vec<PoolResult> {
        let result = |(player, PlayerPool { pool, games, left_out, .. })| PoolResult {
            player,
            games,
            luck: pool.luck(),
            left_out,
        };
        let mut results = Vec::from_iter(self.0.into_iter().map(result));
        results.sort_by(|a, b| a.luck.p().total_cmp(&b.luck.p()));
        results
    }
}

impl PlayerPool {
    fn add(&mut self, play: &PlaySignals, luck: &Luck) -> Result<(), LeftOutReason> {
        let repeats = self.seen.add(&play.fingerprint, ());
        if repeats.same_seed_as.is_some() {
            Err(LeftOutReason::SameSeed)
        } else if repeats.is_copy() {
            Err(LeftOutReason::Duplicate)
        } else if repeats.shared_opening.is_some() {
            Err(LeftOutReason::SharedOpening)
        } else if self.pool.add(luck) {
            Ok(())
        } else {
            Err(if play.is_faulty { LeftOutReason::Fault } else { LeftOutReason::MissingSpawn })
        }
    }
}
