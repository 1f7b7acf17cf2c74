//! A game as a JSON object.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserializer as _, MapAccess, SeqAccess};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tileproof_core::{Rules, Size};

use crate::fields::{Field, Fields};
use crate::value::Value;
use crate::{Action, Opening, ReadError, Replay, WriteError, scalar, usual_json};

pub(crate) fn decode(object: &[u8]) -> Result<Replay, ReadError> {
    usual_json::decode(object).map_or_else(|| decode_any(object), Ok)
}

pub(crate) fn decode_any(object: &[u8]) -> Result<Replay, ReadError> {
    let mut fields = Fields::new();
    each_member(&scalar::text(object), |key, value| fields.set(key, Field::named(key), value))?;
    fields.finish()
}

/// Visits an object's keys and values in order, repeated keys too.
#[inline]
pub(crate) fn each_member(
    source: &str,
    mut visit: impl FnMut(&str, Value) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    if !source.trim_start().starts_with('{') {
        return Err(ReadError::found(source, "a JSON object"));
    }
    walk(source, &mut visit)
}

/// Visits a list's elements in order.
pub(crate) fn each_element(
    source: &str,
    mut visit: impl FnMut(Value) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    walk(source, &mut |_, value| visit(value))
}

type Visit<'a> = &'a mut dyn FnMut(&str, Value) -> Result<(), ReadError>;

/// Values stay as source text, so that a large seed keeps its digits and no tree is built.
fn walk(source: &str, visit: Visit) -> Result<(), ReadError> {
    let mut parser = serde_json::Deserializer::from_str(source);
    let mut walker = Walker { visit, refusal: None };
    let parsed = parser.deserialize_any(&mut walker).and_then(|()| parser.end());
    match (walker.refusal, parsed) {
        (Some(refusal), _) => Err(refusal),
        (None, parsed) => parsed.map_err(syntax_error),
    }
}

pub(crate) fn syntax_error(error: serde_json::Error) -> ReadError {
    let text = error.to_string();
    let reason = text.split(" at line ").next().unwrap_or(&text).escape_debug();
    ReadError::malformed(match (error.line(), error.column()) {
        (..=1, column) => format!("bad JSON at column {column}: {reason}"),
        (line, column) => format!("bad JSON at line {line} of the game, column {column}: {reason}"),
    })
}

struct Walker<'a> {
    visit: Visit<'a>,
    refusal: Option<ReadError>,
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Walker<'_> {
    fn visit<E: de::Error>(&mut self, key: &str, raw: &RawValue) -> Result<(), E> {
        let source = raw.get();
        let value = match source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(text) if memchr::memchr(b'\\', text.as_bytes()).is_none() => {
                Value::Text(text.into())
            }
            Some(_) => Value::Text(serde_json::from_str::<Text>(source).map_err(E::custom)?.0),
            None => Value::Json(source),
        };
        (self.visit)(key, value).map_err(|refusal| E::custom(self.refusal.insert(refusal)))
    }
}

impl<'de> de::Visitor<'de> for &mut Walker<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some((Text(key), raw)) = members.next_entry()? {
            self.visit(&key, raw)?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while let Some(raw) = elements.next_element()? {
            self.visit("", raw)?;
        }
        Ok(())
    }
}

impl Replay {
    /// The replay as one line of JSON. Rules that are the default are left out.
    ///
    /// A log of boards has to be replayed first, to find its spawns.
    pub fn to_json(&self) -> Result<String, WriteError> {
        let is_played = match (&self.opening, &self.spawns) {
            (Opening::Seed(_), _) | (Opening::Tiles | Opening::ForeignSeed(_), Some(_)) => true,
            (Opening::None, _) => false,
            _ => return Err(WriteError("a game without a seed or a list of spawns")),
        };
        let letters = self.events.iter().map(|event| match event.action {
            Action::Move(direction) if event.seen.is_none() => Ok(direction.letter()),
            Action::Undo => Ok('Z'),
            _ => Err(WriteError("entries other than moves and undos")),
        });
        let moves: String = letters.collect::<Result<_, _>>()?;
        // JSON has no raw line breaks within its strings, so these are all spacing.
        let meta =
            self.meta.as_ref().map(|meta| RawValue::from_string(meta.replace(['\r', '\n'], " ")));
        let meta = meta.transpose().map_err(|_| WriteError("meta that is not JSON"))?;
        let (rules, claims) = (self.rules, &self.claims);
        let usual = Rules::new(rules.set(), rules.size());
        let spawns = self.spawns.as_ref().map(|spawns| {
            Vec::from_iter(spawns.iter().map(|s| (s.cell.row, s.cell.col, s.tile.value())))
        });
        let times =
            self.events.is_timed().then(|| Vec::from_iter(self.events.iter().map(|e| e.millis)));

        let mut object = Object(String::new());
        object.put("player", self.player.as_ref());
        object.put("rules", (rules.set() != Rules::default().set()).then(|| rules.set().name()));
        object.put(
            "size",
            (rules.size() != Size::STANDARD || !is_played).then(|| rules.size().to_string()),
        );
        object.put("four_percent", (rules != usual).then(|| rules.four_percent()));
        object.put("seed", self.seed().map(|seed| seed.as_str()));
        object.put("moves", is_played.then_some(moves));
        object.put("move_count", claims.moves);
        object.put("score", claims.score);
        object.put("max_tile", claims.max_tile);
        object.put("over", claims.over);
        object.put("won", claims.won);
        object.put(
            "board",
            claims.board.map(|board| Vec::from_iter(board.rows().map(Vec::from_iter))),
        );
        object.put("spawns", spawns);
        object.put("times", times);
        object.put("undos", (self.undos > 0).then_some(self.undos));
        object.put("ticket", self.ticket.as_ref());
        object.put("receipt", self.receipt.as_ref());
        object.put("meta", meta);
        Ok(object.0 + "}")
    }
}

/// An object being written, with its keys in the order given.
struct Object(String);

impl Object {
    fn put(&mut self, key: &str, value: Option<impl Serialize>) {
        if let Some(Ok(value)) = value.map(|value| serde_json::to_string(&value)) {
            let opener = if self.0.is_empty() { "{\"" } else { ",\"" };
            self.0.extend([opener, key, "\":", &value]);
        }
    }
}
