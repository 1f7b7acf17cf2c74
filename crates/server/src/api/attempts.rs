//! Who may begin a game, in either mode.

use std::sync::Arc;

use rusqlite::Connection;
use serde::Deserialize;

use super::caller::{Caller, Role};
use crate::app::App;
use crate::kind::{Mode, asked_rules};
use crate::refusal::{Code, Result};
use crate::secret::{secret, secret_seed};
use crate::store::attempts::{self, Attempt};
use crate::store::leaderboards::LeaderboardName;
use crate::store::{closing, players};
use crate::time::Time;

pub(super) const NEEDS_PLAYER_KEY: &str =
    "this needs a key from POST /v1/players, as `Authorization: Bearer ...`";

pub(super) fn require_open(app: &App) -> Result<()> {
    let message = "only the operator starts games here; `tileproof serve --open` lets visitors in";
    if app.config.open { Ok(()) } else { Err(Code::Forbidden.because(message)) }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewGameRequest {
    player: Option<String>,
    challenge: Option<String>,
    rules: Option<String>,
    size: Option<String>,
    four_percent: Option<u64>,
    request_id: Option<String>,
    #[serde(default)]
    replace: bool,
}

/// Counts an attempt, and runs `then` on it in the same transaction.
pub(super) async fn begin<T: Send + 'static>(
    app: &Arc<App>,
    caller: Caller,
    mode: Mode,
    asked: NewGameRequest,
    then: impl FnOnce(&Connection, Attempt) -> Result<T> + Send + 'static,
) -> Result<T> {
    match caller.role {
        Role::Visitor(_) => require_open(app)?,
        Role::Anyone if app.config.open => return Err(Code::Unauthorized.because(NEEDS_PLAYER_KEY)),
        _ => {
            caller.require_operator()?;
            if asked.player.is_none() {
                return Err(Code::BadRequest.because("body: missing field `player`"));
            }
        }
    }
    if asked.request_id.as_ref().is_some_and(|id| !(1..=64).contains(&id.len())) {
        return Err(Code::BadRequest.because("body: expected a request_id of 1 to 64 bytes"));
    }
    let rules = asked_rules(asked.rules.as_deref(), asked.size.as_deref(), asked.four_percent)?;
    let choice = LeaderboardName::new(app.challenge_name(asked.challenge).await?, mode, rules)?;
    let shared = Arc::clone(app);
    let handle = secret()?;
    let now = app.now();
    let request = attempts::Request {
        mode,
        choice,
        request_id: asked.request_id,
        handle: handle.clone(),
        seed: secret_seed()?,
        life: app.config.expires_in,
    };
    let job = move |db: &Connection| {
        let player = match &caller.role {
            Role::Visitor(key) => players::with_key(db, key)?,
            _ => players::of_operator(db, asked.player.as_deref().unwrap_or_default())?,
        };
        if asked.player.is_some_and(|name| name != player.name) {
            return Err(Code::Forbidden.because(format_args!("this key is {:?}'s", player.name)));
        }
        let attempt = attempts::begin(db, &player, request, now)?;
        let is_repeat = attempt.handle != handle;
        if !is_repeat {
            keep_to_limit(db, player.id, asked.replace, &shared, now)?;
        }
        then(db, attempt)
    };
    app.store.write(job).await
}

/// Refuses a new attempt that is one too many, or gives up the oldest for it.
fn keep_to_limit(db: &Connection, player: i64, replace: bool, app: &App, now: Time) -> Result<()> {
    let most = app.config.max_open_games.get();
    let excess = attempts::count_open(db, player, now)?.saturating_sub(most);
    if excess == 0 {
        return Ok(());
    }
    if !replace {
        return Err(Code::TooManyOpenGames.because(format_args!(
            "a player may hold {most} unfinished games and tickets; finish one, or give up the oldest with `\"replace\": true`"
        )));
    }
    for oldest in attempts::open(db, player, now)?.iter().take(excess as usize) {
        closing::give_up(db, oldest, &app.keys, now)?;
    }
    Ok(())
}
