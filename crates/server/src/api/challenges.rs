//! Creating and reading challenges.

use std::num::NonZeroU32;

use axum::extract::State;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tileproof_verify::ticket::seed_hash;

use super::AppState;
use super::extract::{Fields, Path, Query, cut_page, page_size};
use super::guard::Caller;
use crate::app::secret_seed;
use crate::kind::{Kind, Mode, asked_rules};
use crate::refusal::{Code, Result};
use crate::store::challenges::{self, Challenge, DAILY};
use crate::time::Time;

#[derive(Serialize)]
pub(super) struct Shown {
    name: String,
    #[serde(flatten)]
    kind: Kind,
    state: &'static str,
    opens_at: Time,
    closes_at: Time,
    max_attempts: Option<NonZeroU32>,
    shared_seed: bool,
    seed_hash: Option<String>,
    seed: Option<String>,
}

fn shown(challenge: Challenge, now: Time) -> Shown {
    let Challenge { name, kind, opens_at, closes_at, max_attempts, shared_seed } = challenge;
    let is_closed = now >= closes_at;
    Shown {
        name,
        kind,
        state: if is_closed {
            "closed"
        } else if now < opens_at {
            "coming"
        } else {
            "open"
        },
        opens_at,
        closes_at,
        max_attempts,
        shared_seed: shared_seed.is_some(),
        seed_hash: shared_seed.as_ref().map(seed_hash),
        seed: shared_seed.filter(|_| is_closed).map(|seed| seed.to_string()),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Terms {
    #[serde(default)]
    mode: Mode,
    rules: Option<String>,
    size: Option<String>,
    four_percent: Option<u64>,
    opens_at: Option<Time>,
    closes_at: Time,
    max_attempts: Option<NonZeroU32>,
    #[serde(default)]
    shared_seed: bool,
}

pub(super) async fn create(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Path(name): Path<String>,
    Fields(terms): Fields<Terms>,
) -> Result<Json<Shown>> {
    caller.require_operator()?;
    let now = app.now();
    let rules = asked_rules(terms.rules.as_deref(), terms.size.as_deref(), terms.four_percent)?;
    let asked = Challenge {
        name,
        kind: Kind { mode: terms.mode, rules: rules.unwrap_or_default() },
        opens_at: terms.opens_at.unwrap_or(now),
        closes_at: terms.closes_at,
        max_attempts: terms.max_attempts,
        shared_seed: terms.shared_seed.then(secret_seed).transpose()?,
    };
    if let Some(fault) = fault(&asked) {
        return Err(Code::BadRequest.because(fault));
    }
    let stored = app.store.write(move |db| {
        let stored = challenges::create(db, &asked)?;
        let terms_of = |challenge: &Challenge| {
            let Challenge { kind, opens_at, closes_at, max_attempts, .. } = *challenge;
            (
                kind,
                terms.opens_at.and(Some(opens_at)),
                closes_at,
                max_attempts,
                challenge.shared_seed.is_some(),
            )
        };
        let message = "a challenge has that name and other terms, which never change";
        (terms_of(&stored) == terms_of(&asked))
            .then_some(stored)
            .ok_or(Code::ChallengeExists.because(message))
    });
    Ok(Json(shown(stored.await?, now)))
}

fn fault(
    Challenge { name, kind, opens_at, closes_at, shared_seed, .. }: &Challenge,
) -> Option<&'static str> {
    let in_name = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    if name.len() > 64 || !name.bytes().all(in_name) {
        Some("a challenge's name is 1 to 64 of a-z, 0-9 and -")
    } else if name.split('-').next() == Some(DAILY) {
        Some("the name daily, and those that start with daily-, are the built-in challenge's")
    } else if closes_at <= opens_at {
        Some("closes_at must be after opens_at, which is now if left out")
    } else if shared_seed.is_some() && kind.mode == Mode::Ticketed {
        Some("a ticket shows its seed, so a shared seed needs the mode refereed")
    } else {
        None
    }
}

pub(super) async fn show(State(app): AppState, Path(name): Path<String>) -> Result<Json<Shown>> {
    let name = app.challenge_name(Some(name)).await?.unwrap_or_default();
    let (_, challenge) = app.store.read(move |db| challenges::named(db, &name)).await?;
    Ok(Json(shown(challenge, app.now())))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Page {
    after: Option<String>,
    limit: Option<usize>,
}

pub(super) async fn list(State(app): AppState, Query(page): Query<Page>) -> Result<Json<Value>> {
    let size = page_size(page.limit)?;
    app.open_daily().await?;
    let mut found =
        app.store.read(move |db| challenges::page(db, page.after.as_deref(), size + 1)).await?;
    let next = cut_page(&mut found, size).map(|last| last.name.clone());
    let found: Vec<_> = found.into_iter().map(|challenge| shown(challenge, app.now())).collect();
    Ok(Json(json!({ "challenges": found, "next": next })))
}
