//! The luck audit: bets on spawns that no player without foresight can expect to win.

mod bets;
mod escapes;
mod meter;
mod pool;
mod wealth;

use std::fmt;

use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};
use tileproof_core::Rules;
use tileproof_verify::{Evidence, Verdict};

use self::bets::{CELLS, EXACT, FOURS, RISK};
pub use self::escapes::Escapes;
pub use self::meter::LuckMeter;
pub use self::pool::Pool;
use self::wealth::{Wealth, richest};
use tileproof_verify::fairness::{FOUR_ODDS, FourCount, p_value};

/// How lucky the spawns of a game, or of a [`Pool`] of games, were.
///
/// It displays as its main signal in plain words, and serializes as the `luck` object of
/// `tileproof audit --json`.
#[derive(Clone, Debug, PartialEq)]
pub struct Luck {
    p: f64,
    signal: Option<Signal>,
    key_moves: Vec<KeyMove>,
    count: RatedFours,
    peak: Wealth,
    end: Wealth,
    lacks_spawn: bool,
}

/// The kind of luck that stood out most. It explains a flag, and is no evidence of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Signal {
    /// Fewer 4s than the rules give.
    FewFours,
    /// More 4s than the rules give.
    ManyFours,
    /// Some cells got more than their share of spawns.
    CellBias,
    /// Spawns that would have ended the game did not come.
    Escapes,
    /// Spawns suited the board.
    HelpfulSpawns,
}

/// A move whose spawn weighed most for the main signal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KeyMove {
    /// The move's number, from 1, among those left after undos.
    #[serde(rename = "move")]
    pub number: usize,
    /// What its spawn multiplied the wealth of the signal's bets by.
    pub factor: f64,
}

/// A count of 4s, with the rate that it is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct RatedFours {
    seen: FourCount,
    /// The rate that the rules state; none for a pool of games with several.
    percent: Option<u8>,
    /// Whether the counts follow from a claimed score, and not from moves.
    is_implied: bool,
}

impl RatedFours {
    fn new(rules: Rules) -> Self {
        Self { percent: Some(rules.four_percent()), ..Self::default() }
    }

    fn add(&mut self, other: Self) {
        let agree = self.seen.spawns == 0 || self.percent == other.percent;
        self.percent = other.percent.filter(|_| agree);
        self.seen.add(other.seen);
    }
}

impl Luck {
    /// The `p` at or below which a game is flagged for review.
    pub const FLAG: f64 = tileproof_verify::fairness::FLAG;
    /// The `p` at or below which the evidence is strong.
    pub const STRONG: f64 = 1e-6;

    /// The test on 4s alone, for a claim of a board and a score, which imply how many there were.
    /// None for any other verdict, or if no game gives that board and score.
    pub fn of_claim(verdict: &Verdict) -> Option<Self> {
        verdict.evidence().filter(|&evidence| evidence == Evidence::Board)?;
        let rules = verdict.rules()?;
        let fours = verdict.fours()?;
        let seen = FourCount { fours, spawns: verdict.moves()? + rules.opening_tiles() as u64 };
        // Only the bets on the rate of 4s can be placed, so they get the whole stake.
        let p = seen.p_value(rules);
        let signal = (p < 1.0).then(|| four_signal(seen.log_wealth(rules)));
        let count = RatedFours { seen, is_implied: true, ..RatedFours::new(rules) };
        Some(Self { p, signal, ..Self::at_peak(Wealth::default(), count) })
    }

    fn at_peak(peak: Wealth, count: RatedFours) -> Self {
        let p = p_value(peak.log_mean());
        let signal = (p < 1.0).then(|| match peak.leading_family() {
            FOURS => four_signal(peak.logs[FOURS]),
            CELLS => Signal::CellBias,
            RISK | EXACT => Signal::Escapes,
            _ => Signal::HelpfulSpawns,
        });
        let key_moves = Vec::new();
        let end = Wealth::default();
        Self { p, signal, key_moves, count, peak, end, lacks_spawn: false }
    }

    /// If spawns follow the rules and the player cannot foresee them, at most this share of games looks this
    /// lucky, whatever the player's skill. It is not the probability that anyone cheated.
    pub fn p(&self) -> f64 {
        self.p
    }

    /// Whether `p` is at most [`FLAG`](Self::FLAG).
    pub fn is_flagged(&self) -> bool {
        self.p <= Self::FLAG
    }

    /// The kind of luck that stood out most; none if `p` is 1.
    pub fn signal(&self) -> Option<Signal> {
        self.signal
    }

    /// Up to three moves that weighed most, heaviest first. Pools and claims have none.
    pub fn key_moves(&self) -> &[KeyMove] {
        &self.key_moves
    }
}

/// `log_wealth` has an entry for each of [`FOUR_ODDS`].
fn four_signal(log_wealth: [f64; 6]) -> Signal {
    if FOUR_ODDS[richest(log_wealth)] < 1.0 { Signal::FewFours } else { Signal::ManyFours }
}

impl fmt::Display for Luck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount = match self.signal.filter(|_| self.is_flagged()) {
            None => return f.write_str("no unusual luck found"),
            Some(Signal::CellBias) => return f.write_str("spawns favour some cells over others"),
            Some(Signal::Escapes) => return f.write_str("escapes from near-certain loss"),
            Some(Signal::HelpfulSpawns) => return f.write_str("spawns that suit the board"),
            Some(Signal::FewFours) => "fewer",
            Some(Signal::ManyFours) => "more",
        };
        let RatedFours { seen: FourCount { spawns, fours }, percent, is_implied } = self.count;
        let share = 100.0 * fours as f64 / spawns.max(1) as f64;
        write!(f, "{amount} 4s than the rules give ({share:.1}% of {spawns} spawns")?;
        if let Some(percent) = percent {
            write!(f, ", against {percent}%")?;
        }
        let other_cause = if is_implied { " or given another score" } else { "" };
        write!(f, "), as if played under different rules{other_cause}")
    }
}

impl Serialize for Luck {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut luck = serializer.serialize_struct("Luck", 7)?;
        luck.serialize_field("p", &self.p)?;
        luck.serialize_field("flagged", &self.is_flagged())?;
        luck.serialize_field("signal", &self.signal)?;
        luck.serialize_field("message", &format_args!("{self}"))?;
        luck.serialize_field("key_moves", &self.key_moves)?;
        luck.serialize_field("spawns", &self.count.seen.spawns)?;
        luck.serialize_field("fours", &self.count.seen.fours)?;
        luck.end()
    }
}
