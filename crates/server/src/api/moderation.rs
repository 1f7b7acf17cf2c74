//! The operator's routes for players, names and entries. Each change is recorded.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::caller::Operator;
use super::extract::{AppState, JsonBody, Path, Query};
use super::paging::{cut_page, page_size};
use super::{entries, players};
use crate::refusal::{Code, Result};
use crate::secret::without_secrets;
use crate::store::actions::{self, Action};
use crate::store::entries::Entry;
use crate::store::moderation;
use crate::{name, store};

const ERASURE_TRIES: u32 = 5;
const ERASURE_PAUSE: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlayerChange {
    banned: Option<bool>,
    /// A new name.
    player: Option<String>,
    reason: Option<String>,
}

pub(super) async fn change_player(
    State(app): AppState,
    operator: Operator,
    Path(name): Path<String>,
    JsonBody(change): JsonBody<PlayerChange>,
) -> Result<Json<players::ShownPlayer>> {
    if change.banned.is_none() && change.player.is_none() {
        return Err(Code::BadRequest.because("body: expected `banned` or `player`"));
    }
    let shared = Arc::clone(&app);
    let changed = operator.act(&app, move |db, taken| {
        let player = store::players::named(db, &name)?;
        let new_name = change.player.unwrap_or(name);
        let action = |action| Action {
            player: Some(new_name.clone()),
            reason: change.reason.clone(),
            ..Action::new(action)
        };
        if let Some(is_banned) = change.banned {
            moderation::set_banned(db, &player, is_banned, change.reason.as_deref())?;
            taken.push(action(if is_banned { "ban" } else { "lift" }));
        }
        if new_name != player.name {
            moderation::rename(db, &player, &new_name, &shared.keys)?;
            taken.push(Action { subject: Some(player.name), ..action("rename") });
        }
        players::shown(db, store::players::named(db, &new_name)?, &shared, true)
    });
    changed.await
}

pub(super) async fn erase_player(
    State(app): AppState,
    operator: Operator,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    let erased = operator.act(&app, move |db, taken| {
        taken.push(Action::new("erase"));
        moderation::erase(db, &store::players::named(db, &name)?)
    });
    erased.await?;
    app.store.note_erasure().await;
    // Another request's read is soon over. A backup is not, and upkeep then finishes the erasure.
    for _ in 0..ERASURE_TRIES {
        if app.store.finish_erasures().await? {
            return Ok(StatusCode::NO_CONTENT);
        }
        tokio::time::sleep(ERASURE_PAUSE).await;
    }
    Ok(StatusCode::ACCEPTED)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlayerSearch {
    search: String,
    limit: Option<usize>,
}

pub(super) async fn search_players(
    State(app): AppState,
    _: Operator,
    Query(asked): Query<PlayerSearch>,
) -> Result<Json<Value>> {
    let size = page_size(asked.limit)?;
    let names = app.store.read(move |db| store::players::search(db, &asked.search, size)).await?;
    Ok(Json(json!({ "players": names })))
}

pub(super) async fn bans(State(app): AppState, _: Operator) -> Result<Json<Value>> {
    Ok(Json(json!({ "players": app.store.read(store::players::banned).await? })))
}

pub(super) async fn reserved_names(State(app): AppState, _: Operator) -> Result<Json<Value>> {
    Ok(Json(json!({ "names": app.store.read(store::players::reserved).await? })))
}

pub(super) async fn reserve_name(
    State(app): AppState,
    operator: Operator,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    name::check(&name)?;
    let reserved = operator.act(&app, move |db, taken| {
        taken.push(Action::on("reserve_name", &name));
        store::players::reserve(db, &name)
    });
    reserved.await.map(|()| StatusCode::NO_CONTENT)
}

pub(super) async fn release_name(
    State(app): AppState,
    operator: Operator,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    let released = operator.act(&app, move |db, taken| {
        taken.push(Action::on("release_name", &name));
        store::players::release(db, &name)
    });
    released.await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EntryChange {
    hidden: Option<bool>,
    cleared: Option<bool>,
    reason: Option<String>,
}

fn action_on(entry: &Entry, action: &str, reason: Option<&str>) -> Action {
    Action {
        player: Some(entry.player.name.clone()),
        entry: Some(entry.id),
        reason: reason.map(Into::into),
        ..Action::new(action)
    }
}

pub(super) async fn review_entry(
    State(app): AppState,
    operator: Operator,
    Path(id): Path<i64>,
    JsonBody(EntryChange { hidden, cleared, reason }): JsonBody<EntryChange>,
) -> Result<Json<entries::ShownEntry>> {
    let reason = reason.filter(|reason| !reason.trim().is_empty());
    if hidden.is_none() && cleared.is_none() {
        return Err(Code::BadRequest.because("body: expected `hidden` or `cleared`"));
    }
    if hidden == Some(true) && reason.is_none() {
        return Err(Code::BadRequest.because("body: hiding an entry needs a `reason`"));
    }
    let reviewed = operator.act(&app, move |db, taken| {
        let entry = store::entries::get(db, id)?;
        let reason = reason.as_deref();
        if let Some(is_hidden) = hidden {
            moderation::set_hidden(db, &entry, reason.filter(|_| is_hidden))?;
            taken.push(action_on(&entry, if is_hidden { "hide" } else { "restore" }, reason));
        }
        if let Some(is_cleared) = cleared {
            moderation::set_cleared(db, &entry, is_cleared)?;
            taken.push(action_on(&entry, if is_cleared { "clear" } else { "reflag" }, reason));
        }
        entries::for_operator(db, store::entries::get(db, id)?)
    });
    reviewed.await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Removal {
    reason: Option<String>,
}

pub(super) async fn remove_entry(
    State(app): AppState,
    operator: Operator,
    Path(id): Path<i64>,
    JsonBody(Removal { reason }): JsonBody<Removal>,
) -> Result<StatusCode> {
    let removed = operator.act(&app, move |db, taken| {
        let entry = store::entries::get(db, id)?;
        taken.push(action_on(&entry, "remove", reason.as_deref()));
        moderation::remove(db, &entry, reason.as_deref())
    });
    removed.await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ModerationQuery {
    after: Option<i64>,
    limit: Option<usize>,
}

pub(super) async fn actions(
    State(app): AppState,
    _: Operator,
    Query(page): Query<ModerationQuery>,
) -> Result<Json<Value>> {
    let size = page_size(page.limit)?;
    let after = page.after.unwrap_or(i64::MAX);
    let mut found = app.store.read(move |db| actions::latest(db, after, size + 1)).await?;
    // An earlier version stored reasons as they were typed.
    for reason in found.iter_mut().filter_map(|recorded| recorded.action.reason.as_mut()) {
        *reason = without_secrets(reason, &app.keys);
    }
    let next = cut_page(&mut found, size).map(|last| last.number.to_string());
    Ok(Json(json!({ "actions": found, "next": next })))
}
