//! What the server does unasked. It finds its work in the database, so a restart loses none.

use std::time::Duration;

use tileproof_analysis::Luck;

use crate::app::App;
use crate::refusal::{Refusal, Result};
use crate::replays;
use crate::store::export::{Selection, StoredReplay};
use crate::store::{audits, games};

const REST: Duration = Duration::from_millis(if cfg!(test) { 10 } else { 500 });

pub(crate) async fn run(app: &App) {
    let finish_erasures = async || app.store.finish_erasures().await.map(|_| false);
    tokio::join!(
        repeat(|| finish_overdue_games(app)),
        repeat(|| audit_new_entries(app)),
        repeat(finish_erasures)
    );
}

/// Runs `chore` for good, with a rest whenever it finds nothing to do. A failure was logged.
async fn repeat<Chore: Future<Output = Result<bool>>>(chore: impl Fn() -> Chore) {
    loop {
        match chore().await {
            Ok(true) => {}
            Ok(false) => tokio::time::sleep(REST).await,
            Err(_) => tokio::time::sleep(REST * 20).await,
        }
    }
}

/// An abandoned game is entered as it stands, so that a bad game cannot be hidden by leaving it.
async fn finish_overdue_games(app: &App) -> Result<bool> {
    let now = app.now();
    let overdue = app.store.read(move |db| games::overdue(db, now)).await?;
    let mut outcome = Ok(!overdue.is_empty());
    for handle in overdue {
        let keys = app.keys.clone();
        let finished = app.store.write(move |db| games::get(db, &handle)?.finish(db, &keys, now));
        outcome = finished.await.and(outcome);
    }
    outcome
}

/// The audit costs far more than the replay, so no submission waits for it.
async fn audit_new_entries(app: &App) -> Result<bool> {
    let batch = app.store.read(|db| Selection::default().after(db, audits::latest(db)?)).await?;
    if batch.is_empty() {
        return Ok(false);
    }
    let audit =
        |stored: StoredReplay| Ok((stored.entry, Luck::of(&replays::history(&stored.replay)?)));
    let audit_all = move || batch.into_iter().map(audit).collect::<Result<Vec<_>>>();
    let audited = tokio::task::spawn_blocking(audit_all).await.map_err(Refusal::internal)??;
    app.store
        .write(move |db| audited.iter().try_for_each(|(id, luck)| audits::add(db, *id, luck)))
        .await?;
    Ok(true)
}
