//! Ending attempts before their time. They stay counted.

use rusqlite::Connection;
use tileproof_verify::ticket::Keys;

use super::attempts::{Attempt, BANNED, GIVEN_UP, RESTORED};
use super::games;
use super::sql::Sql;
use crate::kind::Mode;
use crate::refusal::{Code, Result};
use crate::time::Time;

/// A refereed game is entered as it stands, so that a bad one cannot be hidden.
pub(crate) fn give_up(db: &Connection, attempt: &Attempt, keys: &Keys, now: Time) -> Result<()> {
    match (attempt.kind.mode, attempt.entry) {
        (Mode::Refereed, _) => games::get(db, &attempt.handle)?.finish(db, keys, now).map(drop),
        (Mode::Ticketed, Some(entry)) => {
            Err(Code::TicketUsed.because(format_args!("the ticket was spent on entry {entry}")))
        }
        (Mode::Ticketed, None) => {
            let sql = "UPDATE attempts SET closed = ? WHERE id = ? AND closed IS NULL";
            Ok(db.run(sql, (GIVEN_UP, attempt.id))?)
        }
    }
}

/// No attempt that the player has begun becomes an entry, even if the ban is lifted.
pub(super) fn after_ban(db: &Connection, player: i64) -> Result<()> {
    let sql =
        "UPDATE attempts SET closed = ? WHERE player = ? AND entry IS NULL AND closed IS NULL";
    db.run(sql, (BANNED, player))?;
    let sql = "UPDATE games SET due_at = NULL
               WHERE attempt IN (SELECT id FROM attempts WHERE player = ? AND entry IS NULL)";
    Ok(db.run(sql, [player])?)
}

/// Since the backup was made, its open games may have ended and told their seeds, its tickets may
/// have been spent, and anyone may have played its shared seeds.
pub(super) fn after_restore(db: &Connection, keys: &Keys, now: Time) -> Result<()> {
    let sql = "SELECT handle FROM games JOIN attempts ON attempts.id = attempt
               WHERE due_at IS NOT NULL ORDER BY due_at";
    let open: Vec<String> = db.all(sql, [], |row| row.get(0))?;
    for handle in &open {
        games::get(db, handle)?.finish(db, keys, now)?;
    }
    let sql =
        "UPDATE attempts SET closed = ? WHERE entry IS NULL AND closed IS NULL AND expires_at > ?";
    let tickets = db.execute(sql, (RESTORED, now))?;
    db.run("UPDATE leaderboards SET seed_retired = 1 WHERE opens_at <= ?", [now])?;
    tracing::warn!(games = open.len(), tickets, "this is a backup: closing what was open in it");
    Ok(())
}
