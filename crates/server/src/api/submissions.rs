//! Taking the replay that comes back on a ticket.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::{Extension, Json};
use rusqlite::Connection;
use tileproof_logs::Reader;
use tileproof_verify::ticket::{Gate, Ticket};
use tileproof_verify::{Policy, Problem, Run, Verdict, Verifier};

use super::caller::Caller;
use super::entries::{ShownEntry, for_anyone};
use super::extract::AppState;
use super::unpacking::{read_options, unpacked};
use crate::app::App;
use crate::kind::Mode;
use crate::refusal::{Code, Refusal, Result};
use crate::replays::{MAX_MOVES, VerifiedGame};
use crate::store::{attempts, entries};
use crate::time::Time;

type Submission = tileproof_logs::Entry;

pub(super) async fn submit(
    State(app): AppState,
    Extension(caller): Extension<Caller>,
    body: Bytes,
) -> Result<(StatusCode, Json<ShownEntry>)> {
    let mut received_at = app.now();
    let shared = Arc::clone(&app);
    let mut submission = app.judges.run(move || read(&shared, body)).await?;
    if let Ok(replay) = &mut submission.replay {
        // Only an operator may say that a game came in earlier than the server's own clock does.
        replay.receipt.take_if(|_| !caller.is_operator());
        if let Some(sent) =
            replay.ticket.as_deref().and_then(|text| Ticket::check(text, &app.keys).ok())
            && let Some((current, spent_at)) =
                app.store.read(move |db| current_terms(db, &sent)).await?
        {
            replay.ticket = Some(current.sign(&app.keys));
            // A retry is judged at the time of the first, so that it gets the same answer after the expiry.
            received_at = spent_at.unwrap_or(received_at);
        }
    }
    let shared = Arc::clone(&app);
    let (ticket, proof, received_at) =
        app.judges.run(move || judge(&shared, submission, received_at)).await?;
    let entry = app.store.write(move |db| enter(db, &ticket, &proof, received_at)).await?;
    Ok((StatusCode::CREATED, Json(entry)))
}

fn policy() -> Policy {
    let mut policy = Policy::default();
    policy.forbid_undo = true;
    policy.single = true;
    policy
}

fn read(app: &App, body: Bytes) -> Result<Submission> {
    let body = unpacked(body, app.config.max_body_bytes)?;
    let options = read_options(&policy(), app.config.max_body_bytes);
    let first = Reader::new(&body[..], "submission", &options).entries().next();
    let found = first.ok_or_else(|| Code::BadRequest.because("the body holds no game"))?;
    if found.replay.as_ref().is_ok_and(|replay| replay.events.len() as u64 > MAX_MOVES) {
        return Err(Code::TooLarge.because(format!("an entry has at most {MAX_MOVES} moves")));
    }
    Ok(found)
}

/// The ticket as this server would issue it now, with its challenge and any later expiry, and when it
/// was spent. None unless the server issued the ticket that was `sent`.
fn current_terms(db: &Connection, sent: &Ticket) -> Result<Option<(Ticket, Option<Time>)>> {
    let Ok(attempt) = attempts::get(db, sent.id(), Mode::Ticketed) else { return Ok(None) };
    let current = attempt.ticket()?;
    let is_same = (sent.player(), sent.seed(), sent.rules())
        == (current.player(), current.seed(), current.rules());
    let spent_at = attempt
        .entry
        .and_then(|id| entries::get_even_if_removed(db, id).ok())
        .map(|entry| entry.received_at);
    Ok((is_same && sent.expires_at() <= current.expires_at()).then_some((current, spent_at)))
}

/// A valid game's ticket and figures, and when it was received.
fn judge(app: &App, submission: Submission, now: Time) -> Result<(Ticket, VerifiedGame, Time)> {
    let verifier = Verifier::new(policy()).with_gate(Gate::new(app.keys.clone()));
    let mut run = Run::new(verifier).received_at(now.0);
    let verdict = run.verify_batch(std::slice::from_ref(&submission)).pop().unwrap_or_default();
    let Some(replay) = submission.replay.ok().filter(|_| verdict.is_valid()) else {
        return Err(not_valid(verdict));
    };
    let Some(ticket) = verdict.ticket_id().and(replay.ticket.as_deref()) else {
        return Err(
            Code::NotValid.because("a refereed game is entered by the server that refereed it")
        );
    };
    if verdict.moves() == Some(0) {
        return Err(Code::NotValid.because("a game with no move is no entry"));
    }
    let ticket = Ticket::read_unchecked(ticket).map_err(Refusal::internal)?;
    let received_at = verdict.received_at().map_or(now, Time).min(now);
    let sign = |id| app.keys.ticket_receipt(ticket.id(), id, received_at.0);
    let proof = VerifiedGame::new(replay, &verdict, sign)?;
    Ok((ticket, proof, received_at))
}

fn not_valid(verdict: Verdict) -> Refusal {
    let reason = verdict.problems().first().map_or("the game is not valid", Problem::message);
    Code::NotValid.because(reason).with_verdict(&verdict)
}

/// Spends the ticket. The one writer sees every submission, so only one can be the first.
fn enter(db: &Connection, ticket: &Ticket, proof: &VerifiedGame, now: Time) -> Result<ShownEntry> {
    let attempt = attempts::get(db, ticket.id(), Mode::Ticketed)?;
    attempt.require_not_closed()?;
    if attempt.ticket()? != *ticket {
        return Err(Code::TicketUnknown.because("this server issued the ticket with other terms"));
    }
    let id = attempt.entry.map_or_else(|| entries::add(db, &attempt.handle, proof, now), Ok)?;
    let entry = entries::get(db, id)?;
    if entry.game_id != proof.game_id {
        let message = format!("the ticket was spent on another game, entry {id}");
        return Err(Code::TicketUsed.because(message));
    }
    for_anyone(db, entry)
}
