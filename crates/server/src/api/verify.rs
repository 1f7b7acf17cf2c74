//! Verdicts on any log, with nothing stored.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use tileproof_logs::Reader;
use tileproof_verify::ticket::Gate;
use tileproof_verify::{Policy, Problem, Run, Verdict, Verifier};

use super::extract::{AppState, Query};
use super::unpacking::{read_options, unpacked};
use crate::refusal::{Code, Result};

const MAX_GAMES: usize = 1000;
/// Every verdict repeats the name.
const MAX_NAME_CHARS: usize = 255;

#[derive(Serialize)]
struct VerifyResponse {
    status: &'static str,
    problems: Vec<Problem>,
    verdicts: Vec<Verdict>,
}

pub(super) async fn verify(
    State(app): AppState,
    Query(settings): Query<Vec<(String, String)>>,
    body: Bytes,
) -> Result<Response> {
    let mut policy = Policy::default();
    let mut name = "log".to_owned();
    let mut is_signed = false;
    for (key, value) in settings {
        let refuse = |error: &dyn std::fmt::Display| {
            Code::BadRequest.because(format_args!("query: {error}"))
        };
        match key.as_str() {
            "name" => name = value.chars().take(MAX_NAME_CHARS).collect(),
            "signed" => {
                is_signed = value.parse().map_err(|_| refuse(&"signed: expected true or false"))?
            }
            _ => policy.set(&key, &value).map_err(|error| refuse(&error))?,
        }
    }
    let mut verifier = Verifier::new(policy);
    if is_signed {
        verifier = verifier.with_gate(Gate::new(app.keys.clone()));
    }
    let mut run = Run::new(verifier).received_at(app.now().0);
    let max_body_bytes = app.config.max_body_bytes;
    let judge = move || {
        let body = unpacked(body, max_body_bytes)?;
        let reader =
            Reader::new(&body[..], &name, &read_options(run.verifier().policy(), max_body_bytes));
        let verdicts = Vec::from_iter(run.read_from(reader, &name).take(MAX_GAMES + 1));
        match verdicts.len() {
            0 => Err(Code::BadRequest.because("the body holds no game")),
            1..=MAX_GAMES => {
                let status = run.status().name();
                let problems = run.problems();
                Ok(Json(VerifyResponse { status, problems, verdicts }).into_response())
            }
            _ => Err(Code::TooLarge.because(format_args!("a log may hold {MAX_GAMES} games here"))),
        }
    };
    app.compute(judge).await
}
