//! The log and metrics of requests, and the routes that say how the server is.

use std::net::IpAddr;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::{Value, json};

use super::caller::{self, Operator};
use super::extract::AppState;
use crate::refusal::{Code, Refusal, Result};
use crate::store::{audits, totals};

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
const OTHER: &str = "other";

/// Nothing that the client wrote is kept: its path or query may hold a game's id or a seed.
pub(super) async fn observe(
    State(app): AppState,
    Extension(peer): Extension<IpAddr>,
    route: Option<MatchedPath>,
    request: Request,
    next: Next,
) -> Response {
    let began = Instant::now();
    let address = caller::address(peer, request.headers(), &app);
    let method = METHODS.into_iter().find(|&known| request.method() == known).unwrap_or(OTHER);
    let route = route.as_ref().map_or(OTHER, MatchedPath::as_str);
    let response = next.run(request).await;

    let status = response.status();
    let took = began.elapsed();
    app.metrics.requests.with_label_values(&[method, route, status.as_str()]).inc();
    app.metrics.durations.with_label_values(&[route]).observe(took.as_secs_f64());
    let status = status.as_u16();
    let ms = took.as_micros() as f64 / 1000.0;
    if let Some(code) = response.extensions().get::<Code>() {
        let code = json!(code);
        let code = code.as_str().unwrap_or_default();
        app.metrics.refusals.with_label_values(&[code]).inc();
        tracing::warn!(%address, method, route, status, ms, code, "refusal");
    } else {
        tracing::info!(%address, method, route, status, ms, "request");
    }
    response
}

pub(super) async fn health(State(app): AppState) -> Result<Json<Value>> {
    app.store.probe().await.map_err(|refusal| match refusal.code() {
        Code::Internal => Code::Unavailable.because("the database takes no writes; see the log"),
        _ => refusal,
    })?;
    let pending_audits = app.store.read(audits::pending).await?;
    Ok(Json(json!({ "status": "ok", "pending_audits": pending_audits })))
}

pub(super) async fn about(State(app): AppState) -> Json<Value> {
    Json(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "open": app.config.open,
        "max_body_bytes": app.config.max_body_bytes,
        "referee_keys": app.keys.referee_keys().map(|key| key.to_string()).collect::<Vec<_>>(),
        "time": app.now(),
    }))
}

pub(super) async fn metrics(State(app): AppState, _: Operator) -> Result<impl IntoResponse> {
    let (totals, pending) =
        app.store.read(|db| Ok((totals::read(db)?, audits::pending(db)?))).await?;
    let metrics = &app.metrics;
    metrics.entries.set(totals.entries);
    metrics.pending_audits.set(pending);
    metrics.flags.set(totals.flags);
    metrics.open_games.set(totals.open_games);
    metrics.database_bytes.set(totals.bytes);
    Ok(([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], metrics.text().map_err(Refusal::internal)?))
}
