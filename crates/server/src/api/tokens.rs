//! Making, listing and revoking operators' tokens.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::caller::{KEY, Operator};
use super::extract::{AppState, JsonBody, Path};
use crate::name;
use crate::refusal::{Code, Result};
use crate::secret::{TOKEN_PREFIX, secret};
use crate::store::actions::Action;
use crate::store::tokens;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewTokenRequest {
    name: String,
}

pub(super) async fn create(
    State(app): AppState,
    operator: Operator,
    JsonBody(NewTokenRequest { name }): JsonBody<NewTokenRequest>,
) -> Result<(StatusCode, Json<Value>)> {
    operator.require_key()?;
    if !name::is_label(&name) || name == KEY {
        let message = "a token's name is 1 to 64 of a-z, 0-9 and -, and is not `key`";
        return Err(Code::BadRequest.because(message));
    }
    let token = format!("{TOKEN_PREFIX}{}", secret()?);
    let now = app.now();
    let created = operator.act(&app, move |db, taken| {
        tokens::add(db, &name, &token, now)?;
        taken.push(Action::on("create_token", &name));
        Ok(json!({ "name": name, "created_at": now, "token": token }))
    });
    Ok((StatusCode::CREATED, Json(created.await?)))
}

pub(super) async fn list(State(app): AppState, operator: Operator) -> Result<Json<Value>> {
    operator.require_key()?;
    Ok(Json(json!({ "tokens": app.store.read(tokens::list).await? })))
}

pub(super) async fn revoke(
    State(app): AppState,
    operator: Operator,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    operator.require_key()?;
    let revoked = operator.act(&app, move |db, taken| {
        taken.push(Action::on("revoke_token", &name));
        tokens::revoke(db, &name)
    });
    revoked.await.map(|()| StatusCode::NO_CONTENT)
}
