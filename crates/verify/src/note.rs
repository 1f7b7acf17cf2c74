use std::fmt;

use tileproof_core::Rules;
use tileproof_record::text::counted;
use tileproof_record::{NotFromSeed, PaidBreak, Site};

use crate::fairness::FourCount;
use crate::{ClaimKind, Problem};

/// A remark that changes no verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant tells its fields")]
pub enum Note {
    /// How the log was read.
    Reading(tileproof_record::Note),
    /// A departure from the rules that the policy allows.
    Allowed(Box<Problem>),
    /// The rewards are not the merge gains, and the policy does not say that they are.
    ShapedReward(Box<Problem>),
    /// The log does not show enough to check this claim.
    NotShown(ClaimKind),
    /// The log does not begin at an opening.
    Partial,
    /// A partial log's score counts on from the `first` one logged, which a whole game may not have.
    ScoreCountsOn { first: u64, is_possible: bool },
    /// The game is flagged as ended with moves left, which this explains.
    EndExcused(Leniency),
    /// A board and a score imply a count of 4s that the rules seldom give.
    UnlikelyFours(FourCount, Rules),
    /// The log lacks its last board.
    LastBoardMissing,
    /// Each row was judged by itself.
    Transitions,
    /// The game has `count` of OispaHalla's paid breaks, and held at most the score `peak`.
    PaidBreaks { count: u64, peak: u64 },
    /// A live engine answered so many requests of each kind, and was or was not tested for `fairness`.
    EngineTested { parts: Vec<(&'static str, usize)>, fairness: bool },
    /// A live program was played for so many `games`, of which so many were `over`.
    Played { games: u64, over: u64 },
    /// A live program made every move by the rules, and only its spawns are unfair.
    OnlyOddsDiffer,
    /// A remark of the driver that played a live program.
    DriverSaid(String),
    /// A line of what a live engine wrote on standard error before it failed.
    EngineSaid(String),
    /// Every spawn follows from this `seed` of a `site`.
    SiteSeed { site: Site, seed: String },
    /// The least and most thousandths of 4s that fit a game whose file states no rate.
    SiteRates([u32; 2]),
    /// The spawns of a site's game were not held to a seed.
    SeedNotChecked(NotFromSeed),
    /// The claims are false as they would be if the game had not taken its tiles from the seed.
    OtherGenerator,
    /// Nobody issued the seed.
    OwnSeed,
    /// The seed is a ticket's or a referee's, and there was no key to check that with.
    IssuerNotChecked,
    /// The game's ticket or signature is for this challenge.
    Challenge(String),
    /// The referee dealt the seed to other games too.
    SharedSeed,
    /// The referee's signature covers the moves, and not their times.
    TimesNotSigned,
}

/// Why a program may end a game that has moves left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leniency {
    /// It has reached its goal tile.
    Win,
    /// It is flagged as truncated, or has the length at which other games end too.
    Truncation,
    /// Its last move changes nothing.
    IllegalMove,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reading(note) => note.fmt(f),
            Self::Allowed(problem) => write!(f, "allowed: {problem:#}"),
            Self::ShapedReward(problem) => problem.fmt(f),
            Self::NotShown(claim) => {
                write!(f, "the log does not show enough to check the claim of {}", claim.name())
            }
            Self::Partial => {
                f.write_str("the log does not begin at an opening, and is judged on what it shows")
            }
            Self::ScoreCountsOn { first, is_possible } => {
                let doubt =
                    if *is_possible { "" } else { ", though no whole game has it on that board" };
                write!(f, "the score counts on from {first}, the first one logged{doubt}")
            }
            Self::EndExcused(leniency) => {
                let meaning = match leniency {
                    Leniency::Win => "a win",
                    Leniency::Truncation => "a truncation",
                    Leniency::IllegalMove => "the penalty for a move that changes nothing",
                };
                write!(f, "the game ends with moves left, which was read as {meaning}")
            }
            &Self::UnlikelyFours(count @ FourCount { fours, spawns }, rules) => {
                let chance = count.p_value(rules);
                let percent = rules.four_percent();
                write!(
                    f,
                    "the board and the score imply that {fours} of {spawns} spawns were 4s, "
                )?;
                write!(f, "which is unlikely at a rate of {percent}% (p = {chance:.0e})")
            }
            Self::LastBoardMissing => f.write_str(
                "the log lacks its last board, so the last spawn and the end state are unknown",
            ),
            Self::Transitions => f.write_str(
                "each row was checked by itself, so nothing shows that the rows come from \
                 whole games",
            ),
            Self::PaidBreaks { count, peak } => write!(
                f,
                "OispaHalla's paid break was used {count} of {} times; \
                 the highest score was {peak}",
                PaidBreak::LIMIT
            ),
            Self::EngineTested { parts, fairness } => {
                let parts =
                    Vec::from_iter(parts.iter().map(|(part, count)| format!("{part} ({count})")));
                let spawns = if *fairness { ", and the fairness of the spawns" } else { "" };
                write!(f, "tested {}{spawns}", parts.join(", "))
            }
            Self::Played { games, over } => {
                write!(f, "played {}, and {over} reached game over", counted(games, "game"))
            }
            Self::OnlyOddsDiffer => {
                f.write_str("no move broke the rules; only the odds of new tiles differ")
            }
            Self::DriverSaid(remark) => f.write_str(remark),
            Self::EngineSaid(line) => write!(f, "standard error: {line}"),
            Self::SiteSeed { site, seed } => write!(
                f,
                "every spawn is the one that {site} derives from the seed {seed}; that does not show \
                 that the site issued this seed, or that the player did not look ahead or go back"
            ),
            Self::SiteRates(rates) => {
                let [least, most] = rates.map(|thousandths| f64::from(thousandths) / 10.0);
                let range =
                    if least == most { format!("{least}") } else { format!("{least} to {most}") };
                write!(f, "the file does not state its rate of 4s; its spawns match {range}%")
            }
            Self::SeedNotChecked(reason) => write!(f, "the spawns are taken as logged: {reason}"),
            Self::OtherGenerator => f.write_str(
                "an honest game also fails like this if it makes its own random tiles; it must use \
                 tileproof's spawn rule, or log its tiles as \"spawns\" in place of the seed",
            ),
            Self::OwnSeed => {
                f.write_str("the player chose the seed, and may have tried many or looked ahead")
            }
            Self::IssuerNotChecked => f.write_str(
                "the game says that its seed was issued; \
                 to check that, pass --key-file or --referee-key",
            ),
            Self::Challenge(name) => write!(f, "signed as an entry to the challenge {name}"),
            Self::TimesNotSigned => {
                f.write_str("the signature does not cover the times, which anyone can have changed")
            }
            Self::SharedSeed => {
                f.write_str("other games had this seed, so it may have been rehearsed")
            }
        }
    }
}
