//! The parts of a request, refused in our own format where axum would answer in plain text.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{self, FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use super::caller::Caller;
use crate::app::App;
use crate::refusal::{Code, Refusal, Result};
use crate::secret::without_secrets;

/// Enough for any request but a log, and a bound on what an error can quote.
const MAX_FIELDS_BYTES: usize = 4096;

pub(super) type AppState = extract::State<Arc<App>>;
pub(super) struct Path<T>(pub(super) T);
pub(super) struct Query<T>(pub(super) T);
/// A JSON object, whatever the `Content-Type`. An empty body is an empty object.
pub(super) struct JsonBody<T>(pub(super) T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|_| {
            Code::NotFound.because(format_args!("there is nothing at {}", parts.uri.path()))
        })
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let query = serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(query));
        query.map(Self).map_err(|error| Code::BadRequest.because(format_args!("query: {error}")))
    }
}

impl<T: DeserializeOwned> FromRequest<Arc<App>> for JsonBody<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self> {
        let is_operator = request.extensions().get().is_some_and(Caller::is_operator);
        let body = Bytes::from_request(request, app).await.map_err(Refusal::internal)?;
        let text = match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body).trim_ascii() {
            [] => b"{}",
            text @ [b'{', ..] if text.len() <= MAX_FIELDS_BYTES => text,
            [b'{', ..] => {
                let message = format!("this route takes at most {MAX_FIELDS_BYTES} bytes");
                return Err(Code::TooLarge.because(message));
            }
            _ => return Err(Code::BadRequest.because("body: expected a JSON object")),
        };
        // What an operator pastes by mistake is then neither stored nor quoted.
        let redacted = str::from_utf8(text)
            .ok()
            .filter(|_| is_operator)
            .map(|text| without_secrets(text, &app.keys));
        let text = redacted.as_ref().map_or(text, String::as_bytes);
        let refuse =
            |error: &dyn std::error::Error| Code::BadRequest.because(format_args!("body: {error}"));
        let mut json = serde_json::Deserializer::from_slice(text);
        let fields = serde_path_to_error::deserialize(&mut json).map_err(|error| refuse(&error))?;
        json.end().map_err(|error| refuse(&error))?;
        Ok(Self(fields))
    }
}
