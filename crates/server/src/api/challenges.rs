//! Creating, changing and reading challenges.

use std::num::NonZeroU32;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tileproof_verify::ticket::seed_hash;

use super::caller::Operator;
use super::extract::{AppState, JsonBody, Path, Query};
use super::paging::{cut_page, page_size};
use crate::kind::{GameKind, Mode, asked_rules};
use crate::name;
use crate::refusal::{Code, Result};
use crate::secret::secret_seed;
use crate::store::actions::Action;
use crate::store::challenges::{self, Challenge};
use crate::time::Time;

#[derive(Serialize)]
pub(super) struct ShownChallenge {
    name: String,
    #[serde(flatten)]
    kind: GameKind,
    state: challenges::State,
    opens_at: Time,
    closes_at: Time,
    max_attempts: Option<NonZeroU32>,
    expires_in: Option<NonZeroU32>,
    visitors: bool,
    bots: bool,
    shared_seed: bool,
    seed_hash: Option<String>,
    seed: Option<String>,
}

pub(super) fn shown(challenge: Challenge, now: Time) -> ShownChallenge {
    let state = challenge.state(now);
    let Challenge { name, kind, opens_at, closes_at, max_attempts, shared_seed, .. } = challenge;
    ShownChallenge {
        name,
        kind,
        state,
        opens_at,
        closes_at,
        max_attempts,
        expires_in: challenge.expires_in,
        visitors: challenge.takes_visitors,
        bots: challenge.takes_bots,
        shared_seed: shared_seed.is_some(),
        seed_hash: shared_seed.as_ref().map(seed_hash),
        seed: shared_seed
            .filter(|_| state == challenges::State::Closed)
            .map(|seed| seed.to_string()),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewChallenge {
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
    visitors: Option<bool>,
    #[serde(default)]
    bots: bool,
    expires_in: Option<NonZeroU32>,
}

pub(super) async fn create(
    State(app): AppState,
    operator: Operator,
    Path(name): Path<String>,
    JsonBody(terms): JsonBody<NewChallenge>,
) -> Result<Json<ShownChallenge>> {
    let now = app.now();
    let rules = asked_rules(terms.rules.as_deref(), terms.size.as_deref(), terms.four_percent)?;
    let asked = Challenge {
        name,
        kind: GameKind { mode: terms.mode, rules: rules.unwrap_or_default() },
        opens_at: terms.opens_at.unwrap_or(now),
        closes_at: terms.closes_at,
        max_attempts: cap(terms.max_attempts, terms.shared_seed),
        shared_seed: terms.shared_seed.then(secret_seed).transpose()?,
        is_seed_retired: terms.closes_at <= now,
        takes_visitors: terms.visitors.unwrap_or(true),
        takes_bots: terms.bots,
        expires_in: terms.expires_in,
    };
    if let Some(fault) = fault(&asked) {
        return Err(Code::BadRequest.because(fault));
    }
    let stored = operator.act(&app, move |db, taken| {
        if challenges::named(db, &asked.name).is_err() {
            taken.push(Action::on("create_challenge", &asked.name));
        }
        let stored = challenges::create(db, &asked)?;
        // The default of `opens_at` moves, and `visitors` can change, so they count only if given.
        let is_repeat = stored.kind == asked.kind
            && stored.closes_at == asked.closes_at
            && (stored.takes_bots, stored.expires_in) == (asked.takes_bots, asked.expires_in)
            && stored.shared_seed.is_some() == terms.shared_seed
            && cap(stored.max_attempts, terms.shared_seed) == asked.max_attempts
            && terms.opens_at.is_none_or(|time| time == stored.opens_at)
            && terms.visitors.is_none_or(|visitors| visitors == stored.takes_visitors);
        if !is_repeat {
            return Err(Code::ChallengeExists.because("a challenge has that name and other terms"));
        }
        Ok(stored)
    });
    Ok(Json(shown(stored.await?, now)))
}

/// Nobody is dealt a shared seed twice, so by default nobody has a second attempt.
fn cap(max_attempts: Option<NonZeroU32>, is_seed_shared: bool) -> Option<NonZeroU32> {
    max_attempts.or(is_seed_shared.then_some(NonZeroU32::MIN))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ChallengeChange {
    visitors: Option<bool>,
    closes_at: Option<Time>,
}

pub(super) async fn change(
    State(app): AppState,
    operator: Operator,
    Path(name): Path<String>,
    JsonBody(ChallengeChange { visitors, closes_at }): JsonBody<ChallengeChange>,
) -> Result<Json<ShownChallenge>> {
    if visitors.is_none() && closes_at.is_none() {
        return Err(Code::BadRequest.because("body: expected `visitors` or `closes_at`"));
    }
    let name = app.challenge_name(Some(name)).await?.unwrap_or_default();
    let shared = Arc::clone(&app);
    let changed = operator.act(&app, move |db, taken| {
        if let Some(visitors) = visitors {
            challenges::set_visitors(db, &name, visitors)?;
            taken.push(Action::on(if visitors { "admit_visitors" } else { "bar_visitors" }, &name));
        }
        if let Some(closes_at) = closes_at {
            challenges::extend(db, &name, closes_at, shared.config.expires_in, shared.now())?;
            taken.push(Action::on("extend_challenge", &name));
        }
        challenges::named(db, &name)
    });
    Ok(Json(shown(changed.await?.1, app.now())))
}

pub(super) async fn delete(
    State(app): AppState,
    operator: Operator,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    let deleted = operator.act(&app, move |db, taken| {
        taken.push(Action::on("delete_challenge", &name));
        challenges::delete(db, &name)
    });
    deleted.await.map(|()| StatusCode::NO_CONTENT)
}

fn fault(
    Challenge { name, kind, opens_at, closes_at, shared_seed, .. }: &Challenge,
) -> Option<&'static str> {
    if !name::is_label(name) {
        Some("a challenge's name is 1 to 64 of a-z, 0-9 and -")
    } else if challenges::is_daily(name) {
        Some("the name daily, and those that start with daily-, are the built-in challenge's")
    } else if closes_at <= opens_at {
        Some("closes_at must be after opens_at, which is now if left out")
    } else if shared_seed.is_some() && kind.mode == Mode::Ticketed {
        Some("a ticket shows its seed, so a shared seed needs the mode refereed")
    } else {
        None
    }
}

pub(super) async fn show(
    State(app): AppState,
    Path(name): Path<String>,
) -> Result<Json<ShownChallenge>> {
    let name = app.challenge_name(Some(name)).await?.unwrap_or_default();
    let (_, challenge) = app.store.read(move |db| challenges::named(db, &name)).await?;
    Ok(Json(shown(challenge, app.now())))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ChallengesQuery {
    state: Option<challenges::State>,
    after: Option<String>,
    limit: Option<usize>,
}

pub(super) async fn list(
    State(app): AppState,
    Query(page): Query<ChallengesQuery>,
) -> Result<Json<Value>> {
    let size = page_size(page.limit)?;
    let now = app.now();
    app.open_daily().await?;
    let ChallengesQuery { state, after, .. } = page;
    let read = move |db: &_| challenges::page(db, state, now, after.as_deref(), size + 1);
    let mut found = app.store.read(read).await?;
    let next = cut_page(&mut found, size).map(|last| last.name.clone());
    let found: Vec<_> = found.into_iter().map(|challenge| shown(challenge, now)).collect();
    Ok(Json(json!({ "challenges": found, "next": next })))
}
