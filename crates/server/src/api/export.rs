//! All entries as replays, for `verify` and `audit`.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use futures_util::{TryStreamExt, stream};
use serde::Deserialize;

use super::AppState;
use super::extract::Query;
use super::guard::Caller;
use crate::app::App;
use crate::kind::Mode;
use crate::refusal::{Refusal, Result};
use crate::replays;
use crate::store::{challenges, entries};

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Format {
    #[default]
    Json,
    Binary,
    Token,
}

impl Format {
    /// The media type and extension of a file of any number of games.
    pub(super) fn of_many(self) -> (&'static str, &'static str) {
        match self {
            Self::Json => ("application/jsonl", "jsonl"),
            Self::Binary => ("application/octet-stream", "2048"),
            Self::Token => ("text/plain", "txt"),
        }
    }

    pub(super) fn write(self, stored: Vec<u8>) -> Result<Vec<u8>> {
        let line = match self {
            Self::Binary => return Ok(stored),
            Self::Json => replays::read(&stored)?.to_json(),
            Self::Token => replays::read(&stored)?.to_token(),
        };
        Ok((line.map_err(Refusal::internal)? + "\n").into_bytes())
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Asked {
    #[serde(default)]
    format: Format,
    mode: Option<Mode>,
    challenge: Option<String>,
    #[serde(default)]
    after: i64,
}

pub(super) async fn export(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Query(mut asked): Query<Asked>,
) -> Result<impl IntoResponse> {
    caller.require_operator()?;
    asked.challenge = app.challenge_name(asked.challenge).await?;
    if let Some(name) = asked.challenge.clone() {
        app.store.read(move |db| challenges::named(db, &name)).await?;
    }
    let (media_type, extension) = asked.format.of_many();
    let download = format!("attachment; filename=\"entries.{extension}\"");
    // A failure part of the way breaks the connection, so that a short export cannot pass as whole.
    let pieces = stream::try_unfold(asked, move |asked| next_piece(Arc::clone(&app), asked));
    let body = Body::from_stream(pieces.map_err(|_| "the export failed"));
    Ok(([(CONTENT_TYPE, media_type.to_owned()), (CONTENT_DISPOSITION, download)], body))
}

/// Each piece is read on its own, so that a slow client holds no snapshot of the database.
async fn next_piece(app: Arc<App>, asked: Asked) -> Result<Option<(Vec<u8>, Asked)>> {
    let piece = move |db: &_| {
        let batch =
            entries::replays_after(db, (asked.mode, asked.challenge.as_deref()), asked.after)?;
        let Some(&(after, _)) = batch.last() else { return Ok(None) };
        let games = batch.into_iter().map(|(_, stored)| asked.format.write(stored));
        Ok(Some((games.collect::<Result<Vec<_>>>()?.concat(), Asked { after, ..asked })))
    };
    app.store.read(piece).await
}
