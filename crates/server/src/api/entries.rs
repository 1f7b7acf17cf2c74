//! Reading entries.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tileproof_analysis::Luck;
use tileproof_render::Diagram;

use super::caller::{Caller, Operator, Role};
use super::export::ExportFormat;
use super::extract::{AppState, Path, Query};
use super::paging::{cut_page, page_size};
use crate::app::App;
use crate::refusal::{Code, Result};
use crate::store::entries::{self, Entry};
use crate::store::{attempts, audits, challenges, players};
use crate::{json, replays};

/// About one for every two pixels of a drawn curve.
const CURVE_POINTS: usize = 400;

#[derive(Serialize)]
pub(super) struct ShownEntry {
    #[serde(flatten)]
    entry: Entry,
    rank: Option<u64>,
    #[serde(flatten)]
    review: Option<Review>,
}

/// What only the operator sees.
#[derive(Serialize)]
struct Review {
    flagged: bool,
    luck: Value,
    pace: Option<f64>,
    cleared: bool,
    hidden: bool,
    reason: Option<String>,
    banned: bool,
}

pub(super) fn for_anyone(db: &Connection, entry: Entry) -> Result<ShownEntry> {
    let entry = entry.on_show()?;
    Ok(ShownEntry { rank: entry.rank(db)?, entry, review: None })
}

pub(super) fn for_operator(db: &Connection, entry: Entry) -> Result<ShownEntry> {
    let (luck, cleared) = audits::of(db, entry.id)?;
    let reason = entry.hidden.clone();
    let banned = entry.player.is_banned;
    let pace = entry.inhuman_pace;
    let review = Review {
        flagged: luck["flagged"] == true || (pace.is_some() && !luck.is_null()),
        luck,
        pace,
        cleared,
        hidden: reason.is_some(),
        reason,
        banned,
    };
    Ok(ShownEntry { rank: entry.rank(db)?, entry, review: Some(review) })
}

fn shown(db: &Connection, id: i64, caller: &Caller) -> Result<ShownEntry> {
    let entry = entries::get(db, id)?;
    if caller.is_operator() { for_operator(db, entry) } else { for_anyone(db, entry) }
}

pub(super) async fn show(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Path(id): Path<i64>,
) -> Result<Json<ShownEntry>> {
    app.store.read(move |db| shown(db, id, &caller).map(Json)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EntryQuery {
    player: Option<String>,
    challenge: Option<String>,
    #[serde(default)]
    flagged: bool,
    cleared: Option<bool>,
    hidden: Option<bool>,
    banned: Option<bool>,
    after: Option<i64>,
    limit: Option<usize>,
}

pub(super) async fn list(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Query(asked): Query<EntryQuery>,
) -> Result<Json<Value>> {
    let EntryQuery { player, challenge, flagged, cleared, hidden, banned, after, limit } = asked;
    if flagged || challenge.is_some() || cleared.or(hidden).or(banned).is_some() {
        caller.require_operator()?;
    }
    let only_on_show = (!caller.is_operator()).then_some(false);
    let filter = entries::Filter {
        player,
        challenge: app.challenge_name(challenge).await?,
        flags_cleared: cleared.or(flagged.then_some(false)),
        hidden: hidden.or(only_on_show),
        banned: banned.or(only_on_show),
    };
    let size = page_size(limit)?;
    let after = after.unwrap_or(i64::MAX);
    let page = move |db: &Connection| {
        if let Some(name) = &filter.challenge {
            challenges::named(db, name)?;
        }
        let mut ids = entries::latest(db, &filter, after, size + 1)?;
        let next = cut_page(&mut ids, size).map(i64::to_string);
        let found = ids.into_iter().map(|id| shown(db, id, &caller)).collect::<Result<Vec<_>>>()?;
        Ok(Json(json!({ "entries": found, "next": next })))
    };
    app.store.read(page).await
}

pub(super) async fn picture(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Path(id): Path<i64>,
) -> Result<impl IntoResponse> {
    let entry = app.store.read(move |db| shown(db, id, &caller)).await?.entry;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], Diagram::board(entry.board).svg()))
}

/// A replay shows its seed and its moves, so while others may still play that seed only the
/// operator gets it. Its own player gets it even if it was hidden or removed.
async fn unsealed_replay(
    app: &Arc<App>,
    caller: Caller,
    id: i64,
    attempt: Option<String>,
) -> Result<Vec<u8>> {
    let now = app.now();
    let read = move |db: &Connection| {
        let entry = entries::get_even_if_removed(db, id)?;
        let is_own = match (&attempt, &caller.role) {
            (Some(handle), _) => attempts::has_made(db, handle, id)?,
            (None, Role::Visitor(key)) => players::with_key(db, key)?.id == entry.player.id,
            _ => false,
        };
        let entry = if is_own || caller.is_operator() { entry } else { entry.on_show()? };
        if let Some(close) =
            entry.sealed_until.filter(|&close| now < close && !caller.is_operator())
        {
            let message =
                format!("this game's seed is in play until its challenge closes at {close}");
            return Err(Code::SeedSealed.because(message));
        }
        entries::replay(db, id)
    };
    app.store.read(read).await
}

pub(super) async fn luck_curve(
    State(app): AppState,
    _: Operator,
    Path(id): Path<i64>,
) -> Result<Json<Value>> {
    let stored = app.store.read(move |db| entries::replay(db, entries::get(db, id)?.id)).await?;
    let trace = move || {
        let points: Vec<_> = (1..).zip(Luck::curve(&replays::history(&stored)?)).collect();
        // Each stretch is drawn by its highest point, so that the peak is never lost.
        let stretches = points.chunks(points.len().div_ceil(CURVE_POINTS).max(1));
        let peaks =
            stretches.filter_map(|stretch| stretch.iter().max_by(|a, b| a.1.total_cmp(&b.1)));
        let curve: Vec<&(u64, f64)> = peaks.collect();
        Ok(Json(json!({ "curve": curve, "flag": -Luck::FLAG.log10() })))
    };
    app.compute(trace).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Download {
    #[serde(default)]
    format: ExportFormat,
    /// The id of the game or the ticket that made the entry, which shows that its player asks.
    attempt: Option<String>,
}

pub(super) async fn replay(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Path(id): Path<i64>,
    Query(Download { format, attempt }): Query<Download>,
) -> Result<impl IntoResponse> {
    let stored = unsealed_replay(&app, caller, id, attempt).await?;
    let (media_type, extension) = match format {
        ExportFormat::Json => ("application/json", "json"),
        other => other.media_type_and_extension(),
    };
    let download = format!("attachment; filename=\"entry-{id}.{extension}\"");
    let body = app.compute(move || format.write(stored, None)).await?;
    Ok(([(CONTENT_TYPE, media_type.to_owned()), (CONTENT_DISPOSITION, download)], body))
}

#[derive(Serialize)]
struct EntryHistory {
    opening: Vec<Vec<u64>>,
    moves: String,
    spawns: Vec<Option<(u8, u8, u64)>>,
}

pub(super) async fn history(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Path(id): Path<i64>,
) -> Result<impl IntoResponse> {
    let stored = unsealed_replay(&app, caller, id, None).await?;
    let tell = move || {
        let history = replays::history(&stored)?;
        let told =
            history.steps().map(|step| (step.direction.letter(), step.spawn.map(json::spawn)));
        let (moves, spawns) = told.unzip();
        Ok(Json(EntryHistory { opening: json::rows(history.opening()), moves, spawns })
            .into_response())
    };
    app.compute(tell).await
}
