//! Claiming a nickname, and what a player has on this server.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::attempts::{NEEDS_PLAYER_KEY, require_open};
use super::caller::{Caller, Role};
use super::extract::{AppState, JsonBody, Path};
use super::{games, tickets};
use crate::app::App;
use crate::kind::Mode;
use crate::refusal::{Code, Result};
use crate::secret::{player_key, secret};
use crate::store::leaderboards::{self, Standing};
use crate::store::players::{self, Player};
use crate::{name, store};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NameRequest {
    player: String,
    request_id: Option<String>,
}

pub(super) async fn claim(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    JsonBody(claim): JsonBody<NameRequest>,
) -> Result<(StatusCode, Json<Value>)> {
    require_open(&app)?;
    let name = name::nickname(&claim.player)?;
    let request_id = claim.request_id.map_or_else(secret, Ok)?;
    if !(16..=64).contains(&request_id.len()) {
        return Err(Code::BadRequest.because(
            "body: expected a random request_id of 16 to 64 bytes, since whoever repeats it gets the key",
        ));
    }
    if !caller.is_operator() {
        app.nicknames.admit(caller.address, Instant::now())?;
    }
    let key = player_key(&name, &request_id);
    let claimed = app.store.write(move |db| {
        Ok(json!({ "player": players::claim(db, &name, &key)?.name, "player_key": key }))
    });
    Ok((StatusCode::CREATED, Json(claimed.await?)))
}

#[derive(Serialize)]
pub(super) struct ShownPlayer {
    player: String,
    visitor: bool,
    banned: bool,
    best: Vec<Standing>,
    games: Vec<games::ShownGame>,
    tickets: Vec<tickets::Issued>,
}

pub(super) fn shown(db: &Connection, player: Player, app: &App) -> Result<Json<ShownPlayer>> {
    let mut games = Vec::new();
    let mut tickets = Vec::new();
    let now = app.now();
    for attempt in store::attempts::open(db, player.id, now)? {
        match attempt.kind.mode {
            Mode::Refereed => {
                games.push(games::shown(store::games::get(db, &attempt.handle)?, now))
            }
            Mode::Ticketed => tickets.push(tickets::issued(attempt, &app.keys)?),
        }
    }
    let best = leaderboards::bests(db, player.id)?;
    let Player { name, is_visitor, is_banned, .. } = player;
    Ok(Json(ShownPlayer {
        player: name,
        visitor: is_visitor,
        banned: is_banned,
        best,
        games,
        tickets,
    }))
}

pub(super) async fn me(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
) -> Result<Json<ShownPlayer>> {
    let Role::Visitor(key) = caller.role else {
        return Err(Code::Unauthorized.because(NEEDS_PLAYER_KEY));
    };
    let shared = Arc::clone(&app);
    app.store.read(move |db| shown(db, players::with_key(db, &key)?, &shared)).await
}

pub(super) async fn show(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Path(name): Path<String>,
) -> Result<Json<ShownPlayer>> {
    let shared = Arc::clone(&app);
    let show = move |db: &Connection| {
        let is_own = match &caller.role {
            Role::Visitor(key) => players::with_key(db, key)?.name == name,
            _ => false,
        };
        if !is_own {
            caller.require_operator()?;
        }
        shown(db, players::named(db, &name)?, &shared)
    };
    app.store.read(show).await
}
