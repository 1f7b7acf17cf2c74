//! All entries as replays, for `verify` and `audit`.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::HeaderName;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use futures_util::{TryStreamExt, stream};
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Value, json};

use super::caller::Operator;
use super::extract::{AppState, Query};
use crate::app::App;
use crate::kind::Mode;
use crate::refusal::{Code, Refusal, Result};
use crate::replays;
use crate::store::export::{Selection, StoredReplay};
use crate::store::{challenges, entries};

pub(super) const ATTEMPTS_WITHOUT_GAME: HeaderName =
    HeaderName::from_static("attempts-without-game");

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ExportFormat {
    #[default]
    Json,
    Binary,
    Token,
}

impl ExportFormat {
    /// The media type and extension of a file of any number of games.
    pub(super) fn media_type_and_extension(self) -> (&'static str, &'static str) {
        match self {
            Self::Json => ("application/jsonl", "jsonl"),
            Self::Binary => ("application/octet-stream", "2048"),
            Self::Token => ("text/plain", "txt"),
        }
    }

    /// Only JSON has room for `meta`.
    pub(super) fn write(self, stored: Vec<u8>, meta: Option<Value>) -> Result<Vec<u8>> {
        let line = match self {
            Self::Binary => return Ok(stored),
            Self::Token => replays::read(&stored)?.to_token(),
            Self::Json => {
                let mut replay = replays::read(&stored)?;
                replay.meta = meta.map(|meta| meta.to_string());
                replay.to_json()
            }
        };
        Ok((line.map_err(Refusal::internal)? + "\n").into_bytes())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExportQuery {
    #[serde(default)]
    format: ExportFormat,
    mode: Option<Mode>,
    challenge: Option<String>,
    #[serde(default)]
    after: i64,
    /// For `audit --pool`: also export hidden entries, and count the attempts that have no game.
    #[serde(default)]
    pool: bool,
}

struct Export {
    format: ExportFormat,
    selection: Selection,
    /// For a pool, how many of each player's attempts have no game.
    attempts_without_game: Option<HashMap<i64, u64>>,
}

pub(super) async fn export(
    State(app): AppState,
    _: Operator,
    Query(ExportQuery { format, mode, challenge, after, pool }): Query<ExportQuery>,
) -> Result<impl IntoResponse> {
    if pool && after != 0 {
        return Err(Code::BadRequest.because("a pool needs every game: leave out `after`"));
    }
    let challenge = app.challenge_name(challenge).await?;
    let plan = move |db: &Connection| {
        if let Some(name) = &challenge {
            challenges::named(db, name)?;
        }
        let last = Some(entries::last(db)?);
        let selection = Selection { mode, challenge, visible_only: !pool, last };
        let attempts_without_game =
            pool.then(|| selection.attempts_without_game(db)).transpose()?;
        Ok(Arc::new(Export { format, selection, attempts_without_game }))
    };
    let export = app.store.read(plan).await?;
    let total = export.attempts_without_game.as_ref().map(|attempts_without_game| {
        [(ATTEMPTS_WITHOUT_GAME, attempts_without_game.values().sum::<u64>())]
    });
    let (media_type, extension) = format.media_type_and_extension();
    let download = format!("attachment; filename=\"entries.{extension}\"");
    // A failure part of the way breaks the connection, so that a short export cannot pass as whole.
    let pieces = stream::try_unfold(after, move |after| {
        Arc::clone(&export).piece_after(Arc::clone(&app), after)
    });
    let body = Body::from_stream(pieces.map_err(|_| "the export failed"));
    Ok(([(CONTENT_TYPE, media_type.to_owned()), (CONTENT_DISPOSITION, download)], total, body))
}

impl Export {
    /// Each piece is read on its own, so that a slow client holds no snapshot of the database.
    async fn piece_after(
        self: Arc<Self>,
        app: Arc<App>,
        after: i64,
    ) -> Result<Option<(Vec<u8>, i64)>> {
        let piece = move |db: &Connection| {
            let batch = self.selection.after(db, after)?;
            let Some(last) = batch.last().map(|stored| stored.entry) else { return Ok(None) };
            let games = batch.into_iter().map(|stored| self.write(stored));
            Ok(Some((games.collect::<Result<Vec<_>>>()?.concat(), last)))
        };
        app.store.read(piece).await
    }

    fn write(&self, stored: StoredReplay) -> Result<Vec<u8>> {
        let mut meta = json!({ "entry": stored.entry, "challenge": stored.challenge });
        if let Some(attempts_without_game) = &self.attempts_without_game {
            meta["hidden"] = (!stored.is_on_show).into();
            meta["attempts_without_game"] =
                attempts_without_game.get(&stored.player).copied().unwrap_or(0).into();
        }
        self.format.write(stored.replay, Some(meta))
    }
}
