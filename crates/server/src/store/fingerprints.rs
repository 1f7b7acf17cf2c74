//! Which keys a database belongs with.

use rusqlite::Connection;
use tileproof_verify::ticket::Keys;

use super::file::Cause;
use super::sql::Sql;
use crate::replays;

/// Refuses keys that would disown the tickets and entries in the database, and remembers any others.
pub(super) fn admit(db: &Connection, keys: &Keys, accept_new: bool) -> Result<(), Cause> {
    let given: Vec<_> = keys.referee_keys().map(|key| key.to_string()).collect();
    let sql = "SELECT referee_key FROM fingerprints ORDER BY rowid";
    let known: Vec<String> = db.all(sql, [], |row| row.get(0))?;
    let belongs = if accept_new {
        true
    } else if known.is_empty() {
        // A database of version 1 has no fingerprints, but its entries show who signed them.
        let sql = "SELECT replay FROM entries ORDER BY id DESC LIMIT 1";
        match db.first(sql, [], |row| row.get::<_, Vec<u8>>(0))? {
            Some(latest) => replays::is_signed_with(&latest, keys)?,
            None => true,
        }
    } else {
        given.iter().any(|key| known.contains(key))
    };
    if !belongs {
        let which =
            known.last().map_or(String::new(), |key| format!(", whose referee key is {key}"));
        let advice = "give that key, or --accept-new-key if it is lost";
        return Err(format!("it belongs with another key{which}; {advice}").into());
    }
    for key in given.iter().rev() {
        db.run("INSERT OR IGNORE INTO fingerprints VALUES (?)", [key])?;
    }
    Ok(())
}
