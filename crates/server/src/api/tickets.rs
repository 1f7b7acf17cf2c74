//! Issuing a ticket, and giving one up.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::Serialize;
use tileproof_verify::ticket::Keys;

use super::attempts::{NewGameRequest, begin};
use super::caller::Caller;
use super::extract::{AppState, JsonBody, Path};
use crate::kind::{GameKind, Mode};
use crate::refusal::Result;
use crate::store::attempts::{self, Attempt};
use crate::store::closing;
use crate::time::Time;

#[derive(Serialize)]
pub(super) struct Issued {
    ticket: String,
    ticket_id: String,
    player: String,
    #[serde(flatten)]
    kind: GameKind,
    challenge: Option<String>,
    seed: String,
    issued_at: Time,
    expires_at: Time,
}

pub(super) async fn issue(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    JsonBody(asked): JsonBody<NewGameRequest>,
) -> Result<(StatusCode, Json<Issued>)> {
    let attempt = begin(&app, caller, Mode::Ticketed, asked, |_, attempt| Ok(attempt)).await?;
    Ok((StatusCode::CREATED, Json(issued(attempt, &app.keys)?)))
}

pub(super) fn issued(attempt: Attempt, keys: &Keys) -> Result<Issued> {
    Ok(Issued {
        ticket: attempt.ticket()?.sign(keys),
        ticket_id: attempt.handle,
        player: attempt.player.name,
        kind: attempt.kind,
        challenge: attempt.challenge,
        seed: attempt.seed.to_string(),
        issued_at: attempt.issued_at,
        expires_at: attempt.expires_at,
    })
}

pub(super) async fn give_up(State(app): AppState, Path(id): Path<String>) -> Result<StatusCode> {
    let keys = app.keys.clone();
    let now = app.now();
    let job =
        move |db: &_| closing::give_up(db, &attempts::get(db, &id, Mode::Ticketed)?, &keys, now);
    app.store.write(job).await.map(|()| StatusCode::NO_CONTENT)
}
