//! Why a request fails, as the client is told.

use std::fmt::Display;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Value, json};

pub(crate) type Result<T, E = Refusal> = std::result::Result<T, E>;

/// What clients branch on. Each has one HTTP status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Code {
    BadRequest,
    Unauthorized,
    Forbidden,
    PlayerBanned,
    ChallengeNotOpen,
    NoAttemptsLeft,
    SeedSealed,
    NotFound,
    MethodNotAllowed,
    Timeout,
    AttemptClosed,
    ChallengeExists,
    ChallengeHasAttempts,
    ChallengeNotClosed,
    GameFinished,
    MoveOutOfOrder,
    MoveTaken,
    NameTaken,
    RequestIdUsed,
    TicketUsed,
    EntryRemoved,
    TooLarge,
    NoChange,
    NotValid,
    TicketUnknown,
    RateLimited,
    TooManyOpenGames,
    Internal,
    Unavailable,
}

impl Code {
    fn status(self) -> StatusCode {
        use Code::*;
        match self {
            BadRequest => StatusCode::BAD_REQUEST,
            Unauthorized => StatusCode::UNAUTHORIZED,
            Forbidden | PlayerBanned | ChallengeNotOpen | NoAttemptsLeft | SeedSealed => {
                StatusCode::FORBIDDEN
            }
            NotFound => StatusCode::NOT_FOUND,
            MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Timeout => StatusCode::REQUEST_TIMEOUT,
            AttemptClosed | ChallengeExists | ChallengeHasAttempts | ChallengeNotClosed
            | GameFinished | MoveOutOfOrder | MoveTaken | NameTaken | RequestIdUsed
            | TicketUsed => StatusCode::CONFLICT,
            EntryRemoved => StatusCode::GONE,
            TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            NoChange | NotValid | TicketUnknown => StatusCode::UNPROCESSABLE_ENTITY,
            RateLimited | TooManyOpenGames => StatusCode::TOO_MANY_REQUESTS,
            Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    pub(crate) fn because(self, message: impl Display) -> Refusal {
        Refusal { code: self, message: message.to_string(), verdict: None, retry_after: None }
    }
}

#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Refusal {
    code: Code,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Box<Value>>,
    #[serde(skip)]
    retry_after: Option<u64>,
}

impl Refusal {
    /// The server's own failure, whose cause goes to the log and not to the client.
    pub(crate) fn internal(cause: impl Display) -> Self {
        tracing::error!(cause = cause.to_string(), "failure");
        Code::Internal.because("the server failed; its log says why")
    }

    pub(crate) fn code(&self) -> Code {
        self.code
    }

    pub(crate) fn with_verdict(self, verdict: impl Serialize) -> Self {
        Self { verdict: Some(Box::new(json!(verdict))), ..self }
    }

    pub(crate) fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }
}

impl From<rusqlite::Error> for Refusal {
    fn from(error: rusqlite::Error) -> Self {
        Self::internal(format_args!("database: {error}"))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = (self.code.status(), Json(json!({ "error": self }))).into_response();
        // For the log, which takes no message: one may quote a seed or a game's id.
        response.extensions_mut().insert(self.code);
        let headers = response.headers_mut();
        if let Some(seconds) = self.retry_after {
            headers.insert(header::RETRY_AFTER, seconds.into());
        }
        if self.code == Code::Unauthorized {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
