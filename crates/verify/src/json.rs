//! A verdict as a JSON object.

use std::fmt::Display;
use std::io;

use serde::ser::{Serialize, SerializeStruct, Serializer};
use tileproof_core::{Rules, Seed, Tile};
use tileproof_logs::Source;

use crate::problem::{AsList, BoardRows};
use crate::{ClaimKind, Evidence, Verdict};
use tileproof_record::text::make_json_printable;

struct AsText<T>(T);

impl<T: Display> Serialize for AsText<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.members(serializer.serialize_struct("Verdict", 25)?)
    }
}

impl Verdict {
    /// Appends the JSON that the verdict serializes as, in less time than serde_json takes.
    pub fn write_json(&self, out: &mut Vec<u8>) -> io::Result<()> {
        let start = out.len();
        self.members(PlainKeys { out, opener: b'{' })?;
        // Most verdicts quote no more of anyone's text than these.
        let names = [self.source().map(Source::name), self.seed().map(Seed::as_str), self.player()];
        let is_plain = names.into_iter().flatten().all(|name| {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" ./-".contains(&byte))
        });
        if !(is_plain
            && self.problems.is_empty()
            && self.notes.is_empty()
            && self.unchecked.is_empty())
        {
            make_json_printable(out, start);
        }
        Ok(())
    }

    fn members<O: SerializeStruct>(&self, mut object: O) -> Result<O::Ok, O::Error> {
        object.serialize_field("source", &self.source().map(AsText))?;
        object.serialize_field("verdict", self.status().name())?;
        object.serialize_field("evidence", &self.evidence.map(Evidence::name))?;
        object.serialize_field(
            "format",
            &self.source().and_then(Source::format).map(|format| format.name()),
        )?;
        object.serialize_field("rules", &self.rules.map(|rules| rules.set().name()))?;
        object.serialize_field("size", &self.rules.map(|rules| AsText(rules.size())))?;
        object.serialize_field("four_percent", &self.rules.map(Rules::four_percent))?;
        object.serialize_field("seed", &self.seed().map(Seed::as_str))?;
        object.serialize_field("player", &self.player)?;
        object.serialize_field("moves", &self.moves)?;
        object.serialize_field("score", &self.score)?;
        object.serialize_field("max_tile", &self.max_tile.map(Tile::value))?;
        object.serialize_field("over", &self.over)?;
        object.serialize_field("won", &self.won)?;
        object.serialize_field("board", &self.board().map(BoardRows))?;
        object.serialize_field("partial", &self.partial)?;
        object.serialize_field("skipped", &self.skipped)?;
        object.serialize_field("undos", &self.undos)?;
        object.serialize_field("fours", &self.fours)?;
        object.serialize_field("id", &self.id)?;
        object.serialize_field("ticket_id", &self.ticket_id)?;
        object.serialize_field("checked", &AsList(self.checked().map(ClaimKind::name)))?;
        object.serialize_field("unchecked", &self.unchecked)?;
        object.serialize_field("problems", &self.problems)?;
        object.serialize_field("notes", &AsList(self.notes.iter().map(AsText)))?;
        object.end()
    }
}

/// An object whose keys are known to need no escaping. They are half of a verdict's text.
struct PlainKeys<'a> {
    out: &'a mut Vec<u8>,
    opener: u8,
}

impl SerializeStruct for PlainKeys<'_> {
    type Ok = ();
    type Error = serde_json::Error;

    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: &'static str,
        value: &T,
    ) -> serde_json::Result<()> {
        self.out.extend_from_slice(&[std::mem::replace(&mut self.opener, b','), b'"']);
        self.out.extend_from_slice(key.as_bytes());
        self.out.extend_from_slice(b"\":");
        serde_json::to_writer(&mut *self.out, value)
    }

    fn end(self) -> serde_json::Result<()> {
        self.out.push(b'}');
        Ok(())
    }
}
