//! What every request to the API passes first: how often its sender asks, and with how large a body.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::Extension;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Uri, header};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::{BodyExt, Limited};
use tokio::time::timeout;

use super::caller::{self, Caller, Role};
use super::extract::AppState;
use crate::app::App;
use crate::fair_semaphore::{Client, Permit};
use crate::refusal::{Code, Result};
use crate::secret::without_secrets;

/// A body beyond this needs room, and each this many bytes count as one more request.
const SMALL_BYTES: usize = 16 << 10;

pub(super) async fn admit(
    State(app): AppState,
    Extension(peer): Extension<IpAddr>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let (mut head, body) = request.into_parts();
    let address = caller::address(peer, &head.headers, &app);
    let payer = Client { address, limit: Arc::clone(&app.requests) };
    let role = payer.clone().pay_for(Role::of(&head.headers, &app)).await;
    let is_operator = matches!(role, Ok(Role::Operator(_)));
    let admitted = if is_operator {
        refuse_secrets(&head.uri, &app)
    } else {
        app.requests.admit(address, Instant::now())
    };
    match admitted.and(role) {
        Ok(role) => head.extensions.insert(Caller { address, role }),
        Err(refusal) => {
            discard(body, &app).await;
            return Err(refusal);
        }
    };
    let charge = |bytes: usize| {
        if !is_operator && bytes >= SMALL_BYTES {
            app.requests.charge(address, (bytes / SMALL_BYTES) as f64, Instant::now());
        }
    };
    let answer = async {
        let patience = app.config.request_timeout;
        let late = |_| Code::Timeout.because(format_args!("the body took over {patience:?}"));
        let (body, _room) = timeout(patience, read(body, &app, charge)).await.map_err(late)??;
        let response = next.run(Request::from_parts(head, body.into())).await;
        app.retire_revealed_seeds().await?;
        charge(response.body().size_hint().lower() as usize);
        Ok(response)
    };
    if is_operator { answer.await } else { payer.pay_for(answer).await }
}

/// A name in a URL may be stored, and shown to others.
fn refuse_secrets(uri: &Uri, app: &App) -> Result<()> {
    let url = uri.to_string();
    if without_secrets(&url, &app.keys) == url {
        return Ok(());
    }
    Err(Code::BadRequest.because("the URL has a key or a token in it"))
}

/// A body takes room only once it has proved large, so one that never comes holds nobody up.
async fn read(
    mut body: Body,
    app: &App,
    charge: impl Fn(usize),
) -> Result<(Bytes, Option<Permit>)> {
    let mut bytes = Vec::new();
    let mut room = None;
    let most = app.config.max_body_bytes;
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| Code::BadRequest.because("the body is cut short"))?;
        let Ok(data) = frame.into_data() else { continue };
        let length = bytes.len() + data.len();
        if length > most {
            charge(length);
            let message = format_args!("the body is over the limit of {most} bytes");
            return Err(Code::TooLarge.because(message));
        }
        if length > SMALL_BYTES && room.is_none() {
            room = Some(app.room_for_bodies.take().await?);
        }
        bytes.extend_from_slice(&data);
    }
    charge(bytes.len());
    Ok((bytes.into(), room))
}

/// A client that is still sending its body would not see a refusal.
async fn discard(body: Body, app: &App) {
    let mut body = Limited::new(body, app.config.max_body_bytes);
    let to_the_end = async { while let Some(Ok(_)) = body.frame().await {} };
    timeout(app.config.request_timeout, to_the_end).await.ok();
}

/// Keeps browsers from fetching anything elsewhere, running users' text or caching secrets.
pub(super) async fn protect(mut response: Response) -> Response {
    for (name, value) in [
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'self'; base-uri 'none'; form-action 'none'",
        ),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
