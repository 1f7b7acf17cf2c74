//! What every request to the API passes first: who asks, how often, and with how large a body.

use std::net::{IpAddr, SocketAddr};
use std::time::Instant;

use axum::Extension;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::{BodyExt, LengthLimitError, Limited};

use super::AppState;
use super::extract::GZIP;
use crate::Config;
use crate::refusal::{Code, Result};

/// Each this many bytes of a body or an answer count as one more request.
const SMALL_BYTES: usize = 16 << 10;

#[derive(Clone)]
pub(super) struct Caller {
    pub(super) address: IpAddr,
    pub(super) role: Role,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Role {
    Anyone,
    /// With a player key that is yet to be looked up.
    Visitor(String),
    Operator,
}

impl Caller {
    pub(super) fn is_operator(&self) -> bool {
        self.role == Role::Operator
    }

    pub(super) fn require_operator(&self) -> Result<()> {
        let message = "this needs the operator's key, as `Authorization: Bearer tpkey_...`";
        match self.role {
            Role::Operator => Ok(()),
            Role::Visitor(_) => Err(Code::Forbidden.because(message)),
            Role::Anyone => Err(Code::Unauthorized.because(message)),
        }
    }
}

pub(super) const PLAYER_KEY_PREFIX: &str = "tpplayer_";

pub(super) async fn admit(
    State(app): AppState,
    Extension(peer): Extension<IpAddr>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let (mut head, body) = request.into_parts();
    let address = forwarded_for(&head.headers).filter(|_| app.config.behind_proxy).unwrap_or(peer);
    let role = match head.headers.get(header::AUTHORIZATION).and_then(bearer) {
        None => Ok(Role::Anyone),
        Some(key) if key.starts_with(PLAYER_KEY_PREFIX) => Ok(Role::Visitor(key.to_owned())),
        Some(key) if app.keys.is_newest(key) => Ok(Role::Operator),
        Some(_) => Err(Code::Unauthorized.because("that is not the operator's newest key")),
    };
    let is_large = body.size_hint().upper().is_none_or(|bytes| bytes > SMALL_BYTES as u64);
    let _room = if is_large { app.room_for_bodies.acquire().await.ok() } else { None };
    // The body is read first, since a client that is still sending it would not see a refusal.
    let body = read(body, &app.config).await;
    let is_limited = !matches!(role, Ok(Role::Operator));
    let charge = |bytes: usize| {
        if is_limited && bytes >= SMALL_BYTES {
            let requests = (bytes / SMALL_BYTES).try_into().unwrap_or(u16::MAX);
            app.requests.charge(address, requests, Instant::now());
        }
    };
    if is_limited {
        app.requests.admit(address, Instant::now())?;
    }
    let body = body?;
    charge(if body.starts_with(GZIP) { app.config.max_body_bytes } else { body.len() });
    head.extensions.insert(Caller { address, role: role? });
    let response = next.run(Request::from_parts(head, body.into())).await;
    charge(response.body().size_hint().lower() as usize);
    Ok(response)
}

/// Other schemes are not ours: a proxy in front may use them.
fn bearer(authorization: &HeaderValue) -> Option<&str> {
    let (scheme, key) = authorization.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| key.trim())
}

/// The address that the nearest proxy saw. Those before it are the client's own claims.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let list = headers.get_all("x-forwarded-for").iter().next_back()?.as_bytes();
    let last = str::from_utf8(list.rsplit(|&byte| byte == b',').next()?).ok()?.trim();
    last.parse().or_else(|_| last.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

async fn read(body: Body, config: &Config) -> Result<Bytes> {
    let (most, patience) = (config.max_body_bytes, config.request_timeout);
    if body.is_end_stream() {
        return Ok(Bytes::new());
    }
    match tokio::time::timeout(patience, Limited::new(body, most).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => {
            Err(Code::TooLarge.because(format_args!("the body is over the limit of {most} bytes")))
        }
        Ok(Err(_)) => Err(Code::BadRequest.because("the body is cut short")),
        Err(_) => Err(Code::Timeout.because(format_args!("the body took over {patience:?}"))),
    }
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
