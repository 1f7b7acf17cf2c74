//! Who asks.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, header};
use rusqlite::Connection;

use crate::app::App;
use crate::refusal::{Code, Refusal, Result};
use crate::secret::{PLAYER_KEY_PREFIX, TOKEN_PREFIX};
use crate::store::actions::{self, Action};
use crate::store::tokens;

/// Stands for the signing key where a token has its name.
pub(super) const KEY: &str = "key";

#[derive(Clone)]
pub(super) struct Caller {
    pub(super) address: IpAddr,
    pub(super) role: Role,
}

#[derive(Clone)]
pub(super) enum Role {
    Anyone,
    /// With a player key that is yet to be looked up.
    Visitor(String),
    Operator(Operator),
}

/// The holder of the signing key or of a token. As an extractor, it refuses anyone else.
#[derive(Clone)]
pub(super) struct Operator {
    name: String,
}

impl Role {
    pub(super) async fn of(headers: &HeaderMap, app: &App) -> Result<Self> {
        let Some(key) = headers.get(header::AUTHORIZATION).and_then(bearer) else {
            return Ok(Self::Anyone);
        };
        let name = if key.starts_with(PLAYER_KEY_PREFIX) {
            return Ok(Self::Visitor(key.to_owned()));
        } else if key.starts_with(TOKEN_PREFIX) {
            let token = key.to_owned();
            app.store.read(move |db| tokens::name_of(db, &token)).await?
        } else if app.keys.is_newest(key) {
            KEY.to_owned()
        } else {
            return Err(Code::Unauthorized.because("that is not the operator's newest key"));
        };
        Ok(Self::Operator(Operator { name }))
    }
}

impl Caller {
    pub(super) fn is_operator(&self) -> bool {
        matches!(self.role, Role::Operator(_))
    }

    pub(super) fn require_operator(&self) -> Result<&Operator> {
        let message = "this needs the operator's key or a token, as `Authorization: Bearer ...`";
        match &self.role {
            Role::Operator(operator) => Ok(operator),
            Role::Visitor(_) => Err(Code::Forbidden.because(message)),
            Role::Anyone => Err(Code::Unauthorized.because(message)),
        }
    }
}

impl<S: Sync> FromRequestParts<S> for Operator {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let caller = parts.extensions.get::<Caller>();
        caller.ok_or_else(|| Refusal::internal("a route has no guard"))?.require_operator().cloned()
    }
}

impl Operator {
    /// A token that could make tokens would outlive being revoked.
    pub(super) fn require_key(&self) -> Result<()> {
        let message = "only the signing key manages tokens";
        if self.name == KEY { Ok(()) } else { Err(Code::Forbidden.because(message)) }
    }

    /// Makes a change, and records the actions that `job` lists in the same transaction.
    pub(super) async fn act<T: Send + 'static>(
        &self,
        app: &Arc<App>,
        job: impl FnOnce(&Connection, &mut Vec<Action>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let name = self.name.clone();
        let now = app.now();
        let recorded = move |db: &Connection| {
            let mut taken = Vec::new();
            let outcome = job(db, &mut taken)?;
            for action in &taken {
                actions::add(db, &name, action, now)?;
            }
            Ok((outcome, taken))
        };
        let (outcome, taken) = app.store.write(recorded).await?;
        // A reason is free text, in which an operator may have pasted anything.
        for Action { action, player, entry, subject, reason: _ } in taken {
            tracing::warn!(operator = self.name, action, player, entry, subject, "action");
        }
        Ok(outcome)
    }
}

/// Other schemes are not ours: a proxy in front may use them.
fn bearer(authorization: &HeaderValue) -> Option<&str> {
    let (scheme, key) = authorization.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| key.trim())
}

/// The peer, or behind a proxy the address that it saw. Those before it are the client's claims.
pub(super) fn address(peer: IpAddr, headers: &HeaderMap, app: &App) -> IpAddr {
    let forwarded = || {
        let list = headers.get_all("x-forwarded-for").iter().next_back()?.as_bytes();
        let last = str::from_utf8(list.rsplit(|&byte| byte == b',').next()?).ok()?.trim();
        last.parse().or_else(|_| last.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
    };
    forwarded().filter(|_| app.config.behind_proxy).unwrap_or(peer)
}
