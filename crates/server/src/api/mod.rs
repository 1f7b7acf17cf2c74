//! The routes. `openapi.json` describes each one.

mod attempts;
mod challenges;
mod cors;
mod entries;
mod export;
mod extract;
mod games;
mod guard;
mod leaderboards;
mod tickets;
mod verify;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{Method, Uri};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::{Value, json};

use crate::app::App;
use crate::refusal::{Code, Result};
use crate::store::audits;
use crate::{ServerError, web};

type AppState = State<Arc<App>>;

pub(crate) fn router(app: &Arc<App>) -> Result<Router, ServerError> {
    let api = Router::new()
        .route("/v1/health", get(health))
        .route("/v1/server", get(about))
        .route("/v1/verify", post(verify::verify))
        .route("/v1/players", post(attempts::claim_nickname))
        .route("/v1/tickets", post(tickets::issue))
        .route("/v1/games", post(games::start))
        .route("/v1/games/{game}", get(games::show))
        .route("/v1/games/{game}/moves", post(games::play))
        .route("/v1/games/{game}/finish", post(games::finish))
        .route("/v1/entries", get(entries::list).post(tickets::submit))
        .route("/v1/entries/{entry}", get(entries::show).delete(entries::remove))
        .route("/v1/entries/{entry}/replay", get(entries::replay))
        .route("/v1/entries/{entry}/history", get(entries::history))
        .route("/v1/entries/{entry}/picture", get(entries::picture))
        .route("/v1/leaderboard", get(leaderboards::page))
        .route("/v1/leaderboards", get(leaderboards::list))
        .route("/v1/challenges", get(challenges::list))
        .route("/v1/challenges/{name}", get(challenges::show).put(challenges::create))
        .route("/v1/export", get(export::export))
        .fallback(|uri: Uri| async move {
            let message = format!("there is no route {}; see /v1/openapi.json", uri.path());
            Code::NotFound.because(message)
        })
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(Arc::clone(app), guard::admit));
    let router = api
        .merge(web::routes())
        .method_not_allowed_fallback(|method: Method, uri: Uri| async move {
            Code::MethodNotAllowed.because(format_args!("{} does not take {method}", uri.path()))
        })
        .layer(middleware::map_response(guard::protect))
        .with_state(Arc::clone(app));
    cors::allow(router, &app.config.cors_origins)
}

/// Goes through the writer, which is the part that can get stuck.
async fn health(State(app): AppState) -> Result<Json<Value>> {
    let pending_audits = app.store.write(audits::pending).await?;
    Ok(Json(json!({ "status": "ok", "pending_audits": pending_audits })))
}

async fn about(State(app): AppState) -> Json<Value> {
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "open": app.config.open,
        "referee_keys": app.keys.referee_keys().map(|key| key.to_string()).collect::<Vec<_>>(),
        "time": app.now(),
    }))
}
