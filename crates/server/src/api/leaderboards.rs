//! Reading leaderboards.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::extract::{AppState, Query};
use super::paging::{cut_page, page_size};
use crate::kind::{Mode, asked_rules};
use crate::refusal::{Code, Result};
use crate::store::leaderboards::{self, Choice, Standing, Start};
use crate::time::Period;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Asked {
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
    limit: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct Page {
    standings: Vec<Standing>,
    next: Option<String>,
}

pub(super) async fn page(State(app): AppState, Query(asked): Query<Asked>) -> Result<Json<Page>> {
    let rules = asked_rules(asked.rules.as_deref(), asked.size.as_deref(), asked.four_percent)?;
    let choice = Choice::new(app.challenge_name(asked.challenge).await?, asked.mode, rules)?;
    let start = match (asked.after, asked.around) {
        (None, None) => Start::Top,
        (Some(cursor), None) => Start::After(cursor.parse()?),
        (None, Some(player)) => Start::Around(player),
        (Some(_), Some(_)) => {
            return Err(Code::BadRequest.because("give `after` or `around`, not both"));
        }
    };
    let (period, now, size) = (asked.period, app.now(), page_size(asked.limit)?);
    let mut standings =
        app.store.read(move |db| leaderboards::page(db, &choice, period, now, start, size)).await?;
    let next = cut_page(&mut standings, size).map(|last| last.cursor().to_string());
    Ok(Json(Page { standings, next }))
}

pub(super) async fn list(State(app): AppState) -> Result<Json<Value>> {
    Ok(Json(json!({ "leaderboards": app.store.read(leaderboards::kinds).await? })))
}
