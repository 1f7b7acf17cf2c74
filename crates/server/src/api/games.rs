//! Refereed games. A game's id is a secret, and whoever has it may move.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use tileproof_core::Direction;
use tileproof_verify::ticket::seed_hash;

use super::AppState;
use super::attempts::{self, Asked};
use super::extract::{Fields, Path};
use super::guard::Caller;
use crate::json;
use crate::kind::{Kind, Mode};
use crate::refusal::{Code, Result};
use crate::store::games::{self, Refereed};
use crate::time::Time;

/// What the player may know of a game.
#[derive(Serialize)]
pub(super) struct Shown {
    game: String,
    player: String,
    #[serde(flatten)]
    kind: Kind,
    challenge: Option<String>,
    seed_hash: String,
    issued_at: Time,
    expires_at: Time,
    moves: u64,
    score: u64,
    board: Vec<Vec<u64>>,
    spawn: Option<(u8, u8, u64)>,
    won: bool,
    over: bool,
    entry: Option<i64>,
    seed: Option<String>,
}

fn shown(game: Refereed, now: Time) -> Json<Shown> {
    let Refereed { attempt, position, .. } = game;
    let may_tell = attempt.entry.is_some() && attempt.sealed_until.is_none_or(|close| now >= close);
    Json(Shown {
        game: attempt.handle,
        player: attempt.player.name,
        kind: attempt.kind,
        challenge: attempt.challenge,
        seed_hash: seed_hash(&attempt.seed),
        issued_at: attempt.issued_at,
        expires_at: attempt.expires_at,
        moves: game.moves,
        score: position.score(),
        board: json::rows(position.board()),
        spawn: game.last_spawn.map(json::spawn),
        won: position.is_won(),
        over: game.over,
        entry: attempt.entry,
        seed: may_tell.then(|| attempt.seed.to_string()),
    })
}

pub(super) async fn start(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Fields(asked): Fields<Asked>,
) -> Result<(StatusCode, Json<Shown>)> {
    let deal = |db: &_, attempt| games::start(db, &attempt);
    let game = attempts::begin(&app, caller, Mode::Refereed, asked, deal).await?;
    Ok((StatusCode::CREATED, shown(game, app.now())))
}

pub(super) async fn show(State(app): AppState, Path(id): Path<String>) -> Result<Json<Shown>> {
    Ok(shown(app.store.read(move |db| games::get(db, &id)).await?, app.now()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Move {
    #[serde(rename = "move")]
    number: u64,
    direction: String,
}

pub(super) async fn play(
    State(app): AppState,
    Path(id): Path<String>,
    Fields(Move { number, direction }): Fields<Move>,
) -> Result<Json<Shown>> {
    let direction: Direction =
        direction.parse().map_err(|error| Code::BadRequest.because(error))?;
    let (keys, now) = (app.keys.clone(), app.now());
    let game =
        app.store.write(move |db| games::get(db, &id)?.play(db, (number, direction), &keys, now));
    Ok(shown(game.await?, now))
}

pub(super) async fn finish(State(app): AppState, Path(id): Path<String>) -> Result<Json<Shown>> {
    let (keys, now) = (app.keys.clone(), app.now());
    Ok(shown(app.store.write(move |db| games::get(db, &id)?.finish(db, &keys, now)).await?, now))
}
