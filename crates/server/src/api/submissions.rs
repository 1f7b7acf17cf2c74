//! Taking the replay that comes back on a ticket.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use rusqlite::Connection;
use tileproof_logs::Reader;
use tileproof_verify::ticket::{Gate, Ticket};
use tileproof_verify::{Policy, Problem, Run, Verdict, Verifier};

use super::entries::{ShownEntry, for_anyone};
use super::extract::AppState;
use super::unpacking::{read_options, unpacked};
use crate::app::App;
use crate::kind::Mode;
use crate::refusal::{Code, Refusal, Result};
use crate::replays::{MAX_MOVES, VerifiedGame};
use crate::store::{attempts, entries};
use crate::time::Time;

/// A valid game with its ticket, or else the verdict against it.
type Judgement = Result<(Ticket, VerifiedGame), Verdict>;

pub(super) async fn submit(
    State(app): AppState,
    body: Bytes,
) -> Result<(StatusCode, Json<ShownEntry>)> {
    let judge_at = |time| {
        let shared = Arc::clone(&app);
        let body = body.clone();
        app.judges.run(move || judge(&shared, body, time))
    };
    let mut received_at = app.now();
    let mut judgement = judge_at(received_at).await?;
    // A retry is judged at the time of the first, so that it gets the same answer after the expiry.
    if let Some(id) = judgement.as_ref().err().and_then(expired_ticket)
        && let Some(first) = app.store.write(move |db| spent_at(db, &id)).await?
    {
        received_at = first;
        judgement = judge_at(first).await?;
    }
    let (ticket, proof) = judgement.map_err(not_valid)?;
    let entry = app.store.write(move |db| enter(db, &ticket, &proof, received_at)).await?;
    Ok((StatusCode::CREATED, Json(entry)))
}

fn judge(app: &App, body: Bytes, received_at: Time) -> Result<Judgement> {
    let mut policy = Policy::default();
    policy.forbid_undo = true;
    policy.single = true;
    let body = unpacked(body, app.config.max_body_bytes)?;
    let first =
        Reader::new(&body[..], "submission", &read_options(&policy, app.config.max_body_bytes))
            .entries()
            .next();
    let mut found = first.ok_or_else(|| Code::BadRequest.because("the body holds no game"))?;
    if let Ok(replay) = &mut found.replay {
        if replay.events.len() as u64 > MAX_MOVES {
            return Err(Code::TooLarge.because(format!("an entry has at most {MAX_MOVES} moves")));
        }
        // Only this server's own clock says when a game came in.
        replay.receipt = None;
    }
    let verifier = Verifier::new(policy).with_gate(Gate::new(app.keys.clone()));
    let mut run = Run::new(verifier).received_at(received_at.0);
    let verdict = run.verify_batch(std::slice::from_ref(&found)).pop().unwrap_or_default();
    let Some(replay) = found.replay.ok().filter(|_| verdict.is_valid()) else {
        return Ok(Err(verdict));
    };
    let ticket = Ticket::read_unchecked(replay.ticket.as_deref().unwrap_or_default());
    let ticket = ticket.map_err(Refusal::internal)?;
    let sign = |id| app.keys.ticket_receipt(ticket.id(), id, received_at.0);
    let proof = VerifiedGame::new(replay, &verdict, sign)?;
    Ok(Ok((ticket, proof)))
}

/// The id of the game's ticket, if that has expired.
fn expired_ticket(verdict: &Verdict) -> Option<String> {
    let is_expiry = |problem: &Problem| problem.code() == tileproof_verify::Code::TicketExpired;
    verdict.ticket_id().filter(|_| verdict.problems().iter().any(is_expiry)).map(Into::into)
}

fn spent_at(db: &Connection, ticket_id: &str) -> Result<Option<Time>> {
    let Some(entry) = attempts::get(db, ticket_id, Mode::Ticketed)?.entry else { return Ok(None) };
    Ok(Some(entries::get(db, entry)?.received_at))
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
