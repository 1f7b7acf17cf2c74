//! What the operator can do to a player or an entry.

use rusqlite::Connection;
use tileproof_verify::ticket::{Keys, RefereeTerms};

use super::entries::{self, Entry};
use super::players::{self, Player};
use super::sql::Sql;
use super::{closing, places, shared_seeds};
use crate::refusal::{Code, Result};
use crate::replays;

pub(crate) fn set_banned(
    db: &Connection,
    player: &Player,
    is_banned: bool,
    reason: Option<&str>,
) -> Result<()> {
    let sql = "UPDATE players SET banned = ?, public_reason = ? WHERE id = ?";
    db.run(sql, (is_banned, reason.filter(|_| is_banned), player.id))?;
    if is_banned {
        closing::after_ban(db, player.id)?;
    }
    places::review(db, player.id)
}

/// Frees the player's name. Their replays are signed again, so that the next owner of the name is
/// not taken for their author.
pub(crate) fn rename(db: &Connection, player: &Player, name: &str, keys: &Keys) -> Result<()> {
    shared_seeds::before_freeing(db, player)?;
    players::rename(db, player.id, name)?;
    let sql = "SELECT id FROM entries WHERE player = ?";
    for id in db.all(sql, [player.id], |row| row.get::<_, i64>(0))? {
        let entry = entries::get_even_if_removed(db, id)?;
        let terms = RefereeTerms {
            player: name,
            challenge: entry.challenge.as_deref(),
            issued_at: entry.issued_at.0,
            received_at: entry.received_at.0,
            is_shared: entry.sealed_until.is_some(),
        };
        let renamed = replays::renamed(&entries::replay(db, id)?, &terms, keys)?;
        db.run("UPDATE entries SET replay = ? WHERE id = ?", (renamed, id))?;
    }
    Ok(())
}

/// Deletes all that is known of the player. The record of actions keeps only that they were taken.
pub(crate) fn erase(db: &Connection, player: &Player) -> Result<()> {
    shared_seeds::before_freeing(db, player)?;
    for sql in [
        "UPDATE actions SET player = NULL, subject = NULL, reason = NULL WHERE player = ?",
        "DELETE FROM moves WHERE attempt IN (SELECT id FROM attempts WHERE player = ?)",
        "DELETE FROM games WHERE attempt IN (SELECT id FROM attempts WHERE player = ?)",
        "DELETE FROM attempts WHERE player = ?",
        "DELETE FROM places WHERE player = ?",
        "DELETE FROM tallies WHERE player = ?",
        "DELETE FROM entries WHERE player = ?",
        "DELETE FROM players WHERE id = ?",
    ] {
        db.run(sql, [player.id])?;
    }
    Ok(())
}

/// Hides the entry for a reason, or with none shows it again.
pub(crate) fn set_hidden(db: &Connection, entry: &Entry, reason: Option<&str>) -> Result<()> {
    db.run("UPDATE entries SET hidden = ?1, public_reason = ?1 WHERE id = ?2", (reason, entry.id))?;
    places::review(db, entry.player.id)
}

pub(crate) fn set_cleared(db: &Connection, entry: &Entry, is_cleared: bool) -> Result<()> {
    let sql = "UPDATE audits SET cleared = ? WHERE entry = ? AND flagged RETURNING 1";
    db.first(sql, (is_cleared, entry.id), |_| Ok(()))?
        .ok_or_else(|| Code::BadRequest.because(format_args!("entry {} has no flag", entry.id)))
}

/// Takes the entry away for good. Its attempt stays counted, and its ticket spent.
pub(crate) fn remove(db: &Connection, entry: &Entry, reason: Option<&str>) -> Result<()> {
    let sql = "UPDATE entries SET removed = 1, hidden = '', public_reason = coalesce(?, public_reason) WHERE id = ?";
    db.run(sql, (reason, entry.id))?;
    places::review(db, entry.player.id)
}
