//! Refereed games. A game's id is a secret, and whoever has it may move.

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use tileproof_core::Direction;
use tileproof_verify::ticket::seed_hash;

use super::attempts::{self, NewGameRequest};
use super::caller::Caller;
use super::extract::{AppState, JsonBody, Path};
use crate::json;
use crate::kind::{GameKind, Mode};
use crate::refusal::{Code, Result};
use crate::store::games::{self, Refereed, Step};
use crate::time::Time;

/// The most directions in one request, which the one writer plays while others wait.
const MAX_DIRECTIONS: usize = 64;

/// What the player may know of a game.
#[derive(Serialize)]
pub(super) struct ShownGame {
    game: String,
    player: String,
    #[serde(flatten)]
    kind: GameKind,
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
    closed: Option<String>,
    disqualified: Option<String>,
    seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<Step>>,
}

pub(super) fn shown(game: Refereed, now: Time) -> ShownGame {
    let Refereed { attempt, position, .. } = game;
    let may_tell = attempt.entry.is_some() && attempt.sealed_until.is_none_or(|close| now >= close);
    ShownGame {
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
        closed: attempt.closed,
        disqualified: game.disqualified,
        seed: may_tell.then(|| attempt.seed.to_string()),
        steps: None,
    }
}

pub(super) async fn start(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    JsonBody(asked): JsonBody<NewGameRequest>,
) -> Result<(StatusCode, Json<ShownGame>)> {
    let deal = |db: &_, attempt| games::start(db, &attempt);
    let game = attempts::begin(&app, caller, Mode::Refereed, asked, deal).await?;
    Ok((StatusCode::CREATED, Json(shown(game, app.now()))))
}

pub(super) async fn show(State(app): AppState, Path(id): Path<String>) -> Result<Json<ShownGame>> {
    Ok(Json(shown(app.store.read(move |db| games::get(db, &id)).await?, app.now())))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MovesRequest {
    #[serde(rename = "move")]
    number: u64,
    direction: Option<String>,
    directions: Option<Vec<String>>,
}

pub(super) async fn play(
    State(app): AppState,
    Path(id): Path<String>,
    JsonBody(MovesRequest { number, direction, directions }): JsonBody<MovesRequest>,
) -> Result<Json<ShownGame>> {
    let parse = |text: &String| text.parse::<Direction>().map_err(|e| Code::BadRequest.because(e));
    let keys = app.keys.clone();
    let now = app.now();
    match (direction, directions) {
        (Some(direction), None) => {
            let direction = parse(&direction)?;
            let play = move |db: &_| games::get(db, &id)?.play(db, number, direction, &keys, now);
            Ok(Json(shown(app.store.write(play).await?, now)))
        }
        (None, Some(directions)) if (1..=MAX_DIRECTIONS).contains(&directions.len()) => {
            let all = directions.iter().map(parse).collect::<Result<Vec<_>>>()?;
            let play = move |db: &_| games::get(db, &id)?.play_all(db, number, &all, &keys, now);
            let (game, steps) = app.store.write(play).await?;
            Ok(Json(ShownGame { steps: Some(steps), ..shown(game, now) }))
        }
        _ => Err(Code::BadRequest.because(format_args!(
            "body: expected either a `direction`, or 1 to {MAX_DIRECTIONS} `directions`"
        ))),
    }
}

pub(super) async fn finish(
    State(app): AppState,
    Path(id): Path<String>,
) -> Result<Json<ShownGame>> {
    let keys = app.keys.clone();
    let now = app.now();
    let game = app.store.write(move |db| games::get(db, &id)?.finish(db, &keys, now));
    Ok(Json(shown(game.await?, now)))
}
