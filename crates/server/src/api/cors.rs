//! Which other sites' pages may call the API.

use axum::Router;
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, Method, Uri};
use tower_http::cors::{AllowOrigin, CorsLayer};

use super::export::ATTEMPTS_WITHOUT_GAME;
use crate::error::ServerError;
use crate::time::DAY;

pub(super) fn allow(router: Router, origins: &[String]) -> Result<Router, ServerError> {
    let allowed = match origins {
        [] => return Ok(router),
        _ if origins.iter().any(|origin| origin == "*") => AllowOrigin::any(),
        _ => {
            let parse =
                |text: &String| origin(text).ok_or_else(|| ServerError::Origin(text.clone()));
            AllowOrigin::list(origins.iter().map(parse).collect::<Result<Vec<_>, _>>()?)
        }
    };
    let layer = CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([AUTHORIZATION, CONTENT_TYPE])
        .expose_headers([RETRY_AFTER, ATTEMPTS_WITHOUT_GAME])
        .max_age(DAY);
    Ok(router.layer(layer))
}

/// The origin as a browser would send it, which is without the usual port.
fn origin(text: &str) -> Option<HeaderValue> {
    let uri: Uri = text.to_ascii_lowercase().parse().ok()?;
    let origin = match (uri.scheme_str()?, uri.port_u16()) {
        (scheme @ "http", Some(80)) | (scheme @ "https", Some(443)) => {
            format!("{scheme}://{}", uri.host()?)
        }
        (scheme, _) => format!("{scheme}://{}", uri.authority()?),
    };
    origin.parse().ok().filter(|_| uri.path() == "/")
}
