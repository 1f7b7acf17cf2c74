//! One game in another format, and what it loses there.

use anyhow::{Context, bail};
use tileproof_logs::{ReadOptions, Reader};
use tileproof_record::{Action, Events, Note, Replay, Spawns, quote};
use tileproof_verify::{History, Verdict, Verifier};

use crate::terminal::counted;
use crate::writing::skipped_moves;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum OutputFormat {
    /// One object on each line
    Json,
    /// A .2048 file
    Binary,
    /// One token on each line
    Token,
}

pub(super) struct Converted {
    pub(super) bytes: Vec<u8>,
    /// What the game had and `bytes` lack, but for what is true and follows from its moves.
    pub(super) losses: Vec<String>,
}

impl OutputFormat {
    pub(super) fn convert(self, replay: &Replay) -> anyhow::Result<Converted> {
        let is_json = self == Self::Json;
        let mut written = if is_json && replay.spawns == Spawns::Unknown {
            replay.clone()
        } else {
            let compact = History::compact(replay).context("cannot convert this game")?;
            if is_json { with_every_entry(replay, compact) } else { compact }
        };

        let verdict = judge(replay);
        // A true count may include moves that are left out.
        if written.events.len() < replay.events.len() && verdict.problems().is_empty() {
            written.claims.moves = None;
        }

        let mut losses = Vec::from_iter(skipped_moves(replay, &written));
        if let undone @ 1.. = written.undos - replay.undos {
            losses.push(counted(undone, "undone move"));
        }
        let unknown_keys = replay.unknown_keys().map(|key| &key.name);
        if replay.unknown_keys().any(|key| !is_json || key.json.is_none()) {
            losses.push(format!("the unknown keys {}", listed(unknown_keys.clone())));
        }
        if !is_json && replay.meta.is_some() {
            losses.push("meta".into());
        }
        if replay.notes.contains(&Note::SiteAi) {
            losses.push("the site's record that its AI made moves".into());
        }
        if let Some(seed) = foreign_seed(replay) {
            if is_json && replay.meta.is_none() {
                written.meta = Some(serde_json::json!({ "original_seed": seed }).to_string());
            } else {
                losses.push("the other program's seed".into());
            }
        }

        let bytes = match self {
            Self::Json => (written.to_json()? + "\n").into(),
            Self::Token => (written.to_token()? + "\n").into(),
            Self::Binary => written.to_binary()?,
        };
        ensure_as_invalid(&verdict, &bytes)?;
        if replay.site_game().is_some() && verdict.is_valid() && !judge(&written).is_valid() {
            losses.push("the site's mode, without which its spawns are not fair".into());
        }
        let mut unread = verdict
            .unchecked()
            .iter()
            .filter(|name| unknown_keys.clone().all(|key| key != *name))
            .filter(|name| *name != "seed" || foreign_seed(replay).is_none())
            .peekable();
        if unread.peek().is_some() {
            losses.push(format!("the fields {}", listed(unread)));
        }
        Ok(Converted { bytes, losses })
    }
}

/// The fullest form of `replay` that JSON holds: with its undos, and moves that changed nothing.
fn with_every_entry(replay: &Replay, compact: Replay) -> Replay {
    if replay.to_json().is_ok() {
        return replay.clone();
    }
    let has_undos = compact.undos > replay.undos;
    let history = History::of(replay).filter(|_| compact.events.len() < replay.events.len());
    let Some(history) = history.filter(|_| !has_undos) else { return compact };
    // The boards of a log follow from its spawns, and they name the moves that it does not.
    let mut steps = history.steps().peekable();
    let mut events = Events::default();
    for (entry, event) in (1..).zip(replay.events.iter()) {
        match (steps.next_if(|step| step.entry == entry), event.action) {
            (Some(step), _) => events.push(Action::Move(step.direction), event.millis),
            (None, Action::Move(_)) => events.push(event.action, event.millis),
            (None, _) => {}
        }
    }
    let mut full = compact.clone();
    full.events = events;
    if History::compact(&full).is_ok_and(|again| again.events.len() == compact.events.len()) {
        full
    } else {
        compact
    }
}

fn foreign_seed(replay: &Replay) -> Option<&str> {
    if let Spawns::Generated { seed, .. } = &replay.spawns {
        return Some(seed);
    }
    if let Some(game) = replay.site_game() {
        return game.seed.as_deref();
    }
    replay.notes.iter().find_map(|note| match note {
        Note::ForeignSeed(seed) => Some(seed.as_str()),
        _ => None,
    })
}

/// Fails unless the converted game has every kind of problem that `verdict` found in the original.
fn ensure_as_invalid(verdict: &Verdict, converted: &[u8]) -> anyhow::Result<()> {
    if verdict.problems().is_empty() {
        return Ok(());
    }
    let after = judge(&Reader::new(converted, "", &ReadOptions::default()).single()?);
    for problem in verdict.problems() {
        if !after.problems().iter().any(|kept| kept.code() == problem.code()) {
            bail!("cannot convert this game: the format would hide that it is invalid: {problem}");
        }
    }
    Ok(())
}

fn judge(replay: &Replay) -> Verdict {
    Verifier::default().without_ids().verify(replay)
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    Vec::from_iter(names.map(quote)).join(", ")
}
