//! Reading leaderboards.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::extract::{AppState, Query};
use super::paging::{cut_page, page_size};
use crate::kind::{Mode, asked_rules};
use crate::refusal::{Code, Result};
use crate::store::leaderboards::{self, LeaderboardName, PageStart, Standing};
use crate::time::Period;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LeaderboardQuery {
    challenge: Option<String>,
    #[serde(default)]
    mode: Mode,
    rules: Option<String>,
    size: Option<String>,
    four_percent: Option<u64>,
    #[serde(default)]
    period: Period,
    after: Option<String>,
    around: Option<String>,
    search: Option<String>,
    limit: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct StandingsPage {
    standings: Vec<Standing>,
    next: Option<String>,
}

pub(super) async fn page(
    State(app): AppState,
    Query(asked): Query<LeaderboardQuery>,
) -> Result<Json<StandingsPage>> {
    let rules = asked_rules(asked.rules.as_deref(), asked.size.as_deref(), asked.four_percent)?;
    let choice =
        LeaderboardName::new(app.challenge_name(asked.challenge).await?, asked.mode, rules)?;
    let start = match (asked.after, asked.around, asked.search) {
        (None, None, None) => PageStart::Top,
        (Some(cursor), None, None) => PageStart::After(cursor.parse()?),
        (None, Some(player), None) => PageStart::Around(player),
        (None, None, Some(text)) => PageStart::Search(text),
        _ => {
            return Err(Code::BadRequest.because("give only one of `after`, `around` and `search`"));
        }
    };
    let period = asked.period;
    let now = app.now();
    let size = page_size(asked.limit)?;
    let mut standings =
        app.store.read(move |db| leaderboards::page(db, &choice, period, now, start, size)).await?;
    let next = cut_page(&mut standings, size).map(|last| last.cursor().to_string());
    Ok(Json(StandingsPage { standings, next }))
}

pub(super) async fn list(State(app): AppState) -> Result<Json<Value>> {
    Ok(Json(json!({ "leaderboards": app.store.read(leaderboards::kinds).await? })))
}
