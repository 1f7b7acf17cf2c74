//! Reading and removing entries.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tileproof_render::Diagram;

use super::AppState;
use super::export::Format;
use super::extract::{Path, Query, cut_page, page_size};
use super::guard::Caller;
use crate::app::App;
use crate::refusal::{Code, Result};
use crate::store::audits;
use crate::store::entries::{self, Entry};
use crate::{json, replays};

#[derive(Serialize)]
pub(super) struct Shown {
    #[serde(flatten)]
    entry: Entry,
    #[serde(skip_serializing_if = "Option::is_none")]
    luck: Option<Value>,
}

fn shown(db: &Connection, id: i64, caller: &Caller) -> Result<Shown> {
    let luck = caller.is_operator().then(|| audits::luck(db, id)).transpose()?;
    Ok(Shown { entry: entries::get(db, id)?, luck })
}

pub(super) async fn show(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Path(id): Path<i64>,
) -> Result<Json<Shown>> {
    app.store.read(move |db| shown(db, id, &caller).map(Json)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Filter {
    player: Option<String>,
    #[serde(default)]
    flagged: bool,
    after: Option<i64>,
    limit: Option<usize>,
}

pub(super) async fn list(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Query(filter): Query<Filter>,
) -> Result<Json<Value>> {
    let (size, after) = (page_size(filter.limit)?, filter.after.unwrap_or(i64::MAX));
    let page = move |db: &Connection| {
        let player = filter.player.as_deref();
        let mut ids = if filter.flagged {
            caller.require_operator()?;
            audits::flagged(db, player, after, size + 1)?
        } else {
            entries::latest(db, player, after, size + 1)?
        };
        let next = cut_page(&mut ids, size).map(i64::to_string);
        let found = ids.into_iter().map(|id| shown(db, id, &caller)).collect::<Result<Vec<_>>>()?;
        Ok(Json(json!({ "entries": found, "next": next })))
    };
    app.store.read(page).await
}

pub(super) async fn remove(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Path(id): Path<i64>,
) -> Result<StatusCode> {
    caller.require_operator()?;
    app.store.write(move |db| entries::remove(db, id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn picture(
    State(app): AppState,
    Path(id): Path<i64>,
) -> Result<impl IntoResponse> {
    let entry = app.store.read(move |db| entries::get(db, id)).await?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], Diagram::board(entry.board).svg()))
}

/// A replay shows its seed and its moves, so while others may still play that seed only the
/// operator gets it.
async fn unsealed_replay(app: &Arc<App>, caller: &Caller, id: i64) -> Result<Vec<u8>> {
    match app.store.read(move |db| entries::replay(db, id)).await? {
        (_, Some(close)) if app.now() < close && !caller.is_operator() => Err(Code::SeedSealed
            .because(format_args!(
                "this game's seed is in play until its challenge closes at {close}"
            ))),
        (stored, _) => Ok(stored),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Download {
    #[serde(default)]
    format: Format,
}

pub(super) async fn replay(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Path(id): Path<i64>,
    Query(Download { format }): Query<Download>,
) -> Result<impl IntoResponse> {
    let stored = unsealed_replay(&app, &caller, id).await?;
    let (media_type, extension) = match format {
        Format::Json => ("application/json", "json"),
        other => other.of_many(),
    };
    let download = format!("attachment; filename=\"entry-{id}.{extension}\"");
    let body = app.compute(move || format.write(stored)).await?;
    Ok(([(CONTENT_TYPE, media_type.to_owned()), (CONTENT_DISPOSITION, download)], body))
}

#[derive(Serialize)]
struct History {
    opening: Vec<Vec<u64>>,
    moves: String,
    spawns: Vec<Option<(u8, u8, u64)>>,
}

pub(super) async fn history(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Path(id): Path<i64>,
) -> Result<impl IntoResponse> {
    let stored = unsealed_replay(&app, &caller, id).await?;
    let tell = move || {
        let history = replays::history(&stored)?;
        let told =
            history.steps().map(|step| (step.direction.letter(), step.spawn.map(json::spawn)));
        let (moves, spawns) = told.unzip();
        Ok(Json(History { opening: json::rows(history.opening()), moves, spawns }).into_response())
    };
    app.compute(tell).await
}
