//! Who may begin a game, in either mode.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use rusqlite::Connection;
use serde::Deserialize;
use serde_json::{Value, json};
use tileproof_verify::ticket::Ticket;

use super::AppState;
use super::extract::Fields;
use super::guard::{Caller, PLAYER_KEY_PREFIX, Role};
use crate::app::{App, secret, secret_seed};
use crate::kind::{Mode, asked_rules};
use crate::name;
use crate::refusal::{Code, Result};
use crate::store::attempts::{self, Attempt};
use crate::store::leaderboards::Choice;
use crate::store::players;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Claim {
    player: String,
}

pub(super) async fn claim_nickname(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Fields(claim): Fields<Claim>,
) -> Result<(StatusCode, Json<Value>)> {
    require_open(&app)?;
    let (name, key) = (name::nickname(&claim.player)?, format!("{PLAYER_KEY_PREFIX}{}", secret()?));
    if !caller.is_operator() {
        app.nicknames.admit(caller.address, Instant::now())?;
    }
    let answer = json!({ "player": name, "player_key": key });
    app.store.write(move |db| players::claim(db, &name, &key)).await?;
    Ok((StatusCode::CREATED, Json(answer)))
}

fn require_open(app: &App) -> Result<()> {
    let message = "only the operator starts games here; `tileproof serve --open` lets visitors in";
    if app.config.open { Ok(()) } else { Err(Code::Forbidden.because(message)) }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Asked {
    player: Option<String>,
    challenge: Option<String>,
    rules: Option<String>,
    size: Option<String>,
    four_percent: Option<u64>,
    request_id: Option<String>,
}

/// Counts an attempt, and runs `then` on it in the same transaction.
pub(super) async fn begin<T: Send + 'static>(
    app: &Arc<App>,
    caller: Caller,
    mode: Mode,
    asked: Asked,
    then: impl FnOnce(&Connection, Attempt) -> Result<T> + Send + 'static,
) -> Result<T> {
    match caller.role {
        Role::Visitor(_) => require_open(app)?,
        Role::Anyone if app.config.open => {
            let message = "this needs a key from POST /v1/players, as `Authorization: Bearer ...`";
            return Err(Code::Unauthorized.because(message));
        }
        _ => {
            caller.require_operator()?;
            let name = asked.player.as_deref();
            let name =
                name.ok_or_else(|| Code::BadRequest.because("body: missing field `player`"))?;
            Ticket::check_player(name).map_err(|error| Code::BadRequest.because(error))?;
        }
    }
    if asked.request_id.as_ref().is_some_and(|id| !(1..=64).contains(&id.len())) {
        return Err(Code::BadRequest.because("body: expected a request_id of 1 to 64 bytes"));
    }
    let rules = asked_rules(asked.rules.as_deref(), asked.size.as_deref(), asked.four_percent)?;
    let request = attempts::Request {
        mode,
        choice: Choice::new(app.challenge_name(asked.challenge).await?, mode, rules)?,
        request_id: asked.request_id,
        handle: secret()?,
        seed: secret_seed()?,
    };
    let (config, now) = (app.config.clone(), app.now());
    let job = move |db: &Connection| {
        let player = match &caller.role {
            Role::Visitor(key) => players::with_key(db, key)?,
            _ => players::of_operator(db, asked.player.as_deref().unwrap_or_default())?,
        };
        if asked.player.is_some_and(|name| name != player.name) {
            return Err(Code::Forbidden.because(format_args!("this key is {:?}'s", player.name)));
        }
        then(db, attempts::begin(db, player, request, &config, now)?)
    };
    app.store.write(job).await
}
