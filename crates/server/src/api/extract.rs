//! The parts of a request, refused in our own format where axum would answer in plain text.

use std::io::Read;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{self, FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use crate::app::App;
use crate::refusal::{Code, Refusal, Result};

const GZIP: &[u8] = &[0x1f, 0x8b];
/// Enough for any request but a log, and a bound on what an error can quote.
const MAX_FIELDS_BYTES: usize = 4096;

pub(super) type AppState = extract::State<Arc<App>>;
pub(super) struct Path<T>(pub(super) T);
pub(super) struct Query<T>(pub(super) T);
/// A JSON object, whatever the `Content-Type`. An empty body is an empty object.
pub(super) struct Fields<T>(pub(super) T);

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

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Fields<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let body = Bytes::from_request(request, state).await.map_err(Refusal::internal)?;
        let text = match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body).trim_ascii() {
            [] => b"{}",
            text @ [b'{', ..] if text.len() <= MAX_FIELDS_BYTES => text,
            [b'{', ..] => return Err(Code::TooLarge.because("this route takes at most 4096 bytes")),
            _ => return Err(Code::BadRequest.because("body: expected a JSON object")),
        };
        let refuse =
            |error: &dyn std::error::Error| Code::BadRequest.because(format_args!("body: {error}"));
        let mut json = serde_json::Deserializer::from_slice(text);
        let fields = serde_path_to_error::deserialize(&mut json).map_err(|error| refuse(&error))?;
        json.end().map_err(|error| refuse(&error))?;
        Ok(Self(fields))
    }
}

/// A log without its gzip. The readers would limit each game in it, and this limits the whole.
pub(super) fn unpacked(body: Bytes, max_body_bytes: usize) -> Result<Bytes> {
    if !body.starts_with(GZIP) {
        return Ok(body);
    }
    let (mut log, most) = (Vec::new(), (max_body_bytes as u64).saturating_mul(4));
    match flate2::read::MultiGzDecoder::new(&body[..])
        .take(most.saturating_add(1))
        .read_to_end(&mut log)
    {
        Ok(length) if length as u64 > most => {
            Err(Code::TooLarge.because(format_args!("the log unpacks to more than {most} bytes")))
        }
        Ok(_) if log.starts_with(GZIP) => Err(Code::BadRequest.because("the log is gzipped twice")),
        Ok(_) => Ok(log.into()),
        Err(error) => Err(Code::BadRequest.because(format_args!("the gzip is damaged: {error}"))),
    }
}

/// How many rows a page gets.
pub(super) fn page_size(limit: Option<usize>) -> Result<usize> {
    match limit.unwrap_or(25) {
        limit @ 1..=100 => Ok(limit),
        limit => {
            Err(Code::BadRequest.because(format_args!("found limit {limit}, expected 1 to 100")))
        }
    }
}

/// Cuts rows that were fetched with one to spare down to a page, and returns its last row if
/// another page follows.
pub(super) fn cut_page<T>(rows: &mut Vec<T>, size: usize) -> Option<&T> {
    let has_more = rows.len() > size;
    rows.truncate(size);
    rows.last().filter(|_| has_more)
}
