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
use crate::secret::{player_key, secret, without_secrets};
use crate::store::entries::Entry;
use crate::store::leaderboards::{self, Standing, Tally};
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
    ban_reason: Option<String>,
    best: Vec<Standing>,
    attempts: Vec<Tally>,
    disqualified: Vec<Disqualified>,
    games: Vec<games::ShownGame>,
    tickets: Vec<tickets::Issued>,
}

#[derive(Serialize)]
struct Disqualified {
    reason: Option<String>,
    #[serde(flatten)]
    entry: Entry,
}

pub(super) fn shown(
    db: &Connection,
    player: Player,
    app: &App,
    is_for_operator: bool,
) -> Result<Json<ShownPlayer>> {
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
    let attempts = leaderboards::tallies(db, player.id)?;
    let ban_reason = players::ban_reason(db, &player, is_for_operator)?
        .map(|reason| without_secrets(&reason, &app.keys));
    let disqualified = store::entries::disqualified(db, player.id)?
        .into_iter()
        .map(|entry| Disqualified { reason: entry.disqualified.clone(), entry })
        .collect();
    let Player { name, is_visitor, is_banned, .. } = player;
    Ok(Json(ShownPlayer {
        player: name,
        visitor: is_visitor,
        banned: is_banned,
        ban_reason,
        best,
        attempts,
        disqualified,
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
    app.store.read(move |db| shown(db, players::with_key(db, &key)?, &shared, false)).await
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
        shown(db, players::named(db, &name)?, &shared, !is_own)
    };
    app.store.read(show).await
}
