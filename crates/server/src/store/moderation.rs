//! What the operator can do to a player or an entry.

use rusqlite::Connection;
use tileproof_verify::ticket::Keys;

use super::entries::Entry;
use super::players::{self, Player};
use super::sql::Sql;
use super::{closing, places, shared_seeds};
use crate::refusal::{Code, Result};
use crate::replays;

pub(crate) fn set_banned(db: &Connection, player: &Player, is_banned: bool) -> Result<()> {
    db.run("UPDATE players SET banned = ? WHERE id = ?", (is_banned, player.id))?;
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
        let sql = "SELECT replay, sealed_until IS NOT NULL FROM entries WHERE id = ?";
        let (stored, is_shared): (Vec<u8>, bool) = db.query_row(sql, [id], |row| row.try_into())?;
        let renamed = replays::renamed(&stored, name, is_shared, keys)?;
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
    db.run("UPDATE entries SET hidden = ? WHERE id = ?", (reason, entry.id))?;
    places::review(db, entry.player.id)
}

pub(crate) fn set_cleared(db: &Connection, entry: &Entry, is_cleared: bool) -> Result<()> {
    let sql = "UPDATE audits SET cleared = ? WHERE entry = ? AND flagged RETURNING 1";
    db.first(sql, (is_cleared, entry.id), |_| Ok(()))?
        .ok_or_else(|| Code::BadRequest.because(format_args!("entry {} has no flag", entry.id)))
}

/// Deletes the entry. Its attempt stays counted, and its ticket spent.
pub(crate) fn remove(db: &Connection, entry: &Entry) -> Result<()> {
    db.run("DELETE FROM entries WHERE id = ?", [entry.id])?;
    places::review(db, entry.player.id)
}
