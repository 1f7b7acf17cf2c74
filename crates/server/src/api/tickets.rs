//! Ticketed games: issuing a ticket, and taking the replay that comes back on it.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use rusqlite::Connection;
use serde::Serialize;
use tileproof_record::{Entry as Found, Reader};
use tileproof_verify::ticket::{Gate, Keys, Ticket};
use tileproof_verify::{Policy, Run, Verdict, Verifier};

use super::attempts::{Asked, begin};
use super::caller::Caller;
use super::entries::{ShownEntry, for_anyone};
use super::extract::{AppState, Fields, Path, unpacked};
use crate::app::App;
use crate::kind::{Kind, Mode};
use crate::refusal::{Code, Refusal, Result};
use crate::replays::{self, MAX_MOVES, Proof};
use crate::store::attempts::{self, Attempt};
use crate::store::closing;
use crate::store::entries::{self, Entry};
use crate::time::Time;

#[derive(Serialize)]
pub(super) struct Issued {
    ticket: String,
    ticket_id: String,
    player: String,
    #[serde(flatten)]
    kind: Kind,
    challenge: Option<String>,
    seed: String,
    issued_at: Time,
    expires_at: Time,
}

pub(super) async fn issue(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    Fields(asked): Fields<Asked>,
) -> Result<(StatusCode, Json<Issued>)> {
    let attempt = begin(&app, caller, Mode::Ticketed, asked, |_, attempt| Ok(attempt)).await?;
    Ok((StatusCode::CREATED, Json(issued(attempt, &app.keys)?)))
}

pub(super) fn issued(attempt: Attempt, keys: &Keys) -> Result<Issued> {
    Ok(Issued {
        ticket: ticket_of(&attempt)?.sign(keys),
        ticket_id: attempt.handle,
        player: attempt.player.name,
        kind: attempt.kind,
        challenge: attempt.challenge,
        seed: attempt.seed.to_string(),
        issued_at: attempt.issued_at,
        expires_at: attempt.expires_at,
    })
}

fn ticket_of(attempt: &Attempt) -> Result<Ticket> {
    let Attempt { handle, player, kind, seed, issued_at, expires_at, .. } = attempt;
    replays::ticket(handle, &player.name, (kind.rules, seed), (issued_at.0, expires_at.0))
}

pub(super) async fn give_up(State(app): AppState, Path(id): Path<String>) -> Result<StatusCode> {
    let (keys, now) = (app.keys.clone(), app.now());
    let job =
        move |db: &_| closing::give_up(db, &attempts::get(db, &id, Mode::Ticketed)?, &keys, now);
    app.store.write(job).await.map(|()| StatusCode::NO_CONTENT)
}

pub(super) async fn submit(
    State(app): AppState,
    body: Bytes,
) -> Result<(StatusCode, Json<ShownEntry>)> {
    let now = app.now();
    let entry = match accept(&app, body.clone(), now).await? {
        Ok((ticket, proof)) => app.store.write(move |db| enter(db, &ticket, &proof, now)).await?,
        Err(verdict) => late_retry(&app, body, verdict).await?,
    };
    Ok((StatusCode::CREATED, Json(entry)))
}

/// Judges a submission as received at `now`.
async fn accept(
    app: &Arc<App>,
    body: Bytes,
    now: Time,
) -> Result<Result<(Ticket, Proof), Verdict>> {
    let shared = Arc::clone(app);
    let judge = move || {
        let (keys, mut policy) = (&shared.keys, Policy::default());
        (policy.forbid_undo, policy.single) = (true, true);
        let body = unpacked(body, shared.config.max_body_bytes)?;
        let first = Reader::new(&body[..], "submission", &policy.read_options()).entries().next();
        let mut found: Found =
            first.ok_or_else(|| Code::BadRequest.because("the body holds no game"))?;
        if let Ok(replay) = &mut found.replay {
            if replay.events.len() as u64 > MAX_MOVES {
                return Err(
                    Code::TooLarge.because(format_args!("an entry has at most {MAX_MOVES} moves"))
                );
            }
            // Only this server's own clock says when a game came in.
            replay.receipt = None;
        }
        let verifier = Verifier::new(policy).with_gate(Gate::new(keys.clone()));
        let mut run = Run::new(verifier).received_at(now.0);
        let verdict = run.verify_batch(std::slice::from_ref(&found)).pop().unwrap_or_default();
        let Some(replay) = found.replay.ok().filter(|_| verdict.is_valid()) else {
            return Ok(Err(verdict));
        };
        let ticket = Ticket::read_unchecked(replay.ticket.as_deref().unwrap_or_default());
        let ticket = ticket.map_err(Refusal::internal)?;
        let proof = Proof::new(replay, &verdict, |id| keys.ticket_receipt(ticket.id(), id, now.0))?;
        Ok(Ok((ticket, proof)))
    };
    app.judges.run(judge).await
}

/// Spends the ticket. The one writer sees every submission, so only one can be the first.
fn enter(db: &Connection, ticket: &Ticket, proof: &Proof, now: Time) -> Result<ShownEntry> {
    let attempt = attempts::get(db, ticket.id(), Mode::Ticketed)?;
    attempt.require_not_closed()?;
    if ticket_of(&attempt)? != *ticket {
        return Err(Code::TicketUnknown.because("this server issued the ticket with other terms"));
    }
    let id = attempt.entry.map_or_else(|| entries::add(db, &attempt.handle, proof, now), Ok)?;
    let entry = entries::get(db, id)?;
    if entry.game_id != proof.game_id {
        return Err(Code::TicketUsed
            .because(format_args!("the ticket was spent on another game, entry {id}")));
    }
    for_anyone(db, entry)
}

/// A submission on a spent ticket is judged at the time of the first, so that a retry gets the same
/// answer after the ticket has expired.
async fn late_retry(app: &Arc<App>, body: Bytes, mut verdict: Verdict) -> Result<ShownEntry> {
    let is_late =
        verdict.problems().iter().any(|p| p.code() == tileproof_verify::Code::TicketExpired);
    if let Some(id) = verdict.ticket_id().filter(|_| is_late).map(str::to_owned) {
        let spent = move |db: &_| {
            attempts::get(db, &id, Mode::Ticketed)?.entry.map(|id| entries::get(db, id)).transpose()
        };
        if let Some(Entry { received_at, .. }) = app.store.write(spent).await? {
            match accept(app, body, received_at).await? {
                Ok((ticket, proof)) => {
                    return app
                        .store
                        .write(move |db| enter(db, &ticket, &proof, received_at))
                        .await;
                }
                Err(earlier) => verdict = earlier,
            }
        }
    }
    let reason =
        verdict.problems().first().map_or("the game is not valid", |problem| problem.message());
    Err(Code::NotValid.because(reason).with_verdict(&verdict))
}
