//! What the extensions of an RPL1 file say about its game. Two sites write them.

use std::collections::BTreeMap;

use tileproof_core::{Size, Spawn};

use tileproof_record::quote;
use tileproof_record::site::{NextDealer, NotFromSeed, SiteDealer, SiteGame, TablebaseDealer};
use tileproof_record::{Note, ReadError, Replay};

const MODE: u64 = 1;
const RULE_SET: u64 = 2;
const NEXT_SEED: u64 = 4;
const NICKNAME: u64 = 7;
const OTHER_SPAWN: u64 = 8;
const SEQUENCE: u64 = 9;
const TABLEBASE_SEED: u64 = 100;
const DIFFICULTY: u64 = 101;
const AI_PLAYED: u64 = 102;

const MOST_KINDS: usize = 64;
/// JavaScript's largest exact integer.
const LARGEST_NEXT_SEED: u64 = (1 << 53) - 1;
/// The modes that deal from the seed, without their `_undo` or `_no_undo`.
const RANKED_MODES: [&str; 6] = [
    "standard_4x4_pow2",
    "classic_4x4_pow2",
    "board_3x3_pow2",
    "board_5x5_pow2",
    "board_3x4_pow2",
    "board_2x4_pow2",
];

#[derive(Default)]
pub(super) struct Extensions<'a> {
    /// The first of each kind, which is the one that the sites read.
    first: BTreeMap<u64, &'a [u8]>,
    has_adversary: bool,
}

pub(super) fn variant(what: impl std::fmt::Display) -> ReadError {
    ReadError::unsupported(format_args!("the replay has {what}, which classic 2048 does not"))
}

#[derive(Default)]
struct SiteMode {
    is_ranked: bool,
    /// None if the name does not say.
    has_undo: Option<bool>,
}

impl SiteMode {
    /// Reads a name such as `board_3x3_pow2_no_undo`, which must fit the file's `size`.
    fn named(name: &[u8], size: Size) -> Result<Self, ReadError> {
        const PLAIN: [&[u8]; 6] = [b"board", b"standard", b"classic", b"pow2", b"no", b"undo"];
        let words = name.split(|&byte| byte == b'_').filter(|word| !PLAIN.contains(word));
        let sizes = words.map(|word| super::dimensions(word).filter(|(.., rest)| rest.is_empty()));
        let sizes: Option<Vec<_>> = sizes.collect();
        let sizes = sizes.ok_or_else(|| variant(format_args!("the mode {}", quote(name))))?;
        if sizes.iter().any(|&(rows, cols, _)| (rows, cols) != (size.rows(), size.cols())) {
            let error = format_args!("the mode is {}, but the board is {size}", quote(name));
            return Err(ReadError::malformed(error));
        }
        let (stem, has_undo) = match (name.strip_suffix(b"_no_undo"), name.strip_suffix(b"_undo")) {
            (Some(stem), _) => (stem, false),
            (_, Some(stem)) => (stem, true),
            _ => return Ok(Self::default()),
        };
        let is_ranked = RANKED_MODES.iter().any(|ranked| ranked.as_bytes() == stem);
        Ok(Self { is_ranked, has_undo: Some(has_undo) })
    }
}

impl<'a> Extensions<'a> {
    /// Takes the next one. A variant of the game is refused at once, as its records may differ.
    pub(super) fn add(&mut self, kind: u64, data: &'a [u8], size: Size) -> Result<(), ReadError> {
        match kind {
            MODE => _ = SiteMode::named(data, size)?,
            RULE_SET if data != b"pow2" => {
                return Err(variant(format_args!("the rule set {}", quote(data))));
            }
            OTHER_SPAWN => return Err(variant("spawns of other values")),
            DIFFICULTY => match data {
                [difficulty @ ..=100] => self.has_adversary |= *difficulty > 0,
                _ => return Err(ReadError::found(data, "a difficulty of one byte, up to 100")),
            },
            _ if self.first.len() == MOST_KINDS => {
                return Err(ReadError::over_limit("the replay has too many kinds of extension"));
            }
            _ => {}
        }
        self.first.entry(kind).or_insert(data);
        Ok(())
    }

    /// How the game was dealt. It also gives `replay` its player, notes and rate of 4s.
    pub(super) fn into_game(
        mut self,
        replay: &mut Replay,
        spawns: &[Spawn],
        mut records_before: Vec<u32>,
    ) -> Result<SiteGame, ReadError> {
        let mut take = |kind| self.first.remove(&kind);
        let mode = take(MODE).map(|name| SiteMode::named(name, replay.rules.size())).transpose()?;
        let SiteMode { is_ranked, has_undo } = mode.unwrap_or_default();
        replay.player = take(NICKNAME).map(|name| String::from_utf8_lossy(name).into());
        if take(AI_PLAYED).is_some() {
            replay.notes.push(Note::SiteAi);
        }
        let is_version_2 = match take(SEQUENCE) {
            None => false,
            Some(b"2") => true,
            Some(other) => {
                return Err(ReadError::unsupported(ReadError::found(
                    other,
                    "the spawn sequence 2",
                )));
            }
        };
        let mut forbids_undo = has_undo == Some(false);
        let (seed, generator) = match (take(NEXT_SEED), take(TABLEBASE_SEED)) {
            (None, None) if self.has_adversary => (None, Err(NotFromSeed::Adversary)),
            (None, None) => (None, Err(NotFromSeed::NoSeed)),
            (Some(_), Some(_)) => return Err(ReadError::malformed("found the seeds of two sites")),
            (Some(text), None) if !is_ranked => {
                (Some(String::from_utf8_lossy(text).into()), Err(NotFromSeed::UnrankedMode))
            }
            (Some(text), None) => {
                let seed = next_seed(text)?;
                let mode_has_undo = has_undo == Some(true);
                records_before.reverse();
                let dealer = NextDealer { seed, is_version_2, mode_has_undo, records_before };
                (Some(seed.to_string()), Ok(SiteDealer::Next(dealer)))
            }
            (None, Some(data)) => {
                forbids_undo = true;
                let (seed, dealer) = tablebase_seed(data, replay.rules.size())?;
                let generator = if self.has_adversary {
                    Err(NotFromSeed::Adversary)
                } else {
                    let dealer = dealer.ranked(spawns);
                    replay.rules = replay.rules.with_four_percent(dealer.four_percent().into())?;
                    Ok(SiteDealer::Tablebase(dealer))
                };
                (Some(format!("{seed:032x}")), generator)
            }
        };
        for kind in self.first.into_keys() {
            match kind {
                RULE_SET | DIFFICULTY => {}
                3 => replay.leave_unchecked("challenge_id"),
                5 => replay.leave_unchecked("timer_settings"),
                6 => replay.leave_unchecked("user_id"),
                _ => replay.leave_unchecked(format!("extension {kind}")),
            }
        }
        Ok(SiteGame { seed, dealer: generator, forbids_undo })
    }
}

fn next_seed(text: &[u8]) -> Result<u64, ReadError> {
    match super::digits(text) {
        Some((seed @ ..=LARGEST_NEXT_SEED, [])) => Ok(seed),
        _ => Err(ReadError::found(text, "a seed of decimal digits, below 2^53")),
    }
}

fn tablebase_seed(data: &[u8], size: Size) -> Result<(u128, TablebaseDealer), ReadError> {
    if size != Size::STANDARD {
        return Err(ReadError::malformed(format_args!(
            "found a ranked game on {size}, expected 4x4"
        )));
    }
    let seed = match data {
        [1 | 2, seed @ ..] | seed @ [] => seed.try_into().ok().map(u128::from_be_bytes),
        [version, ..] => {
            let error = format_args!("found the site's rules version {version}, expected 1 or 2");
            return Err(ReadError::unsupported(error));
        }
    };
    let dealt = seed.and_then(|seed| Some((seed, TablebaseDealer::new(seed)?)));
    dealt.ok_or_else(|| ReadError::malformed("the seed is not four words that are not 0"))
}
