//! Reading leaderboards.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::AppState;
use super::extract::{Query, cut_page, page_size};
use crate::kind::{Mode, asked_rules};
use crate::refusal::Result;
use crate::store::leaderboards::{self, Choice, Standing};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Asked {
    challenge: Option<String>,
    #[serde(default)]
    mode: Mode,
    rules: Option<String>,
    size: Option<String>,
    four_percent: Option<u64>,
    after: Option<String>,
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
    let (after, size) =
        (asked.after.map(|text| text.parse()).transpose()?, page_size(asked.limit)?);
    let mut standings =
        app.store.read(move |db| leaderboards::page(db, &choice, after, size + 1)).await?;
    let next = cut_page(&mut standings, size).map(|last| last.cursor().to_string());
    Ok(Json(Page { standings, next }))
}

pub(super) async fn list(State(app): AppState) -> Result<Json<Value>> {
    Ok(Json(json!({ "leaderboards": app.store.read(leaderboards::kinds).await? })))
}
