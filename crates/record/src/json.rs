//! A game as a JSON object.

use serde::Serialize;
use serde_json::value::RawValue;
use tileproof_core::{Rules, Size};

use crate::fields::{Field, GameFields};

use crate::value::each_member;
use crate::{Action, ReadError, Replay, Spawns, WriteError, bytes, token, usual_json};

/// Reads one game from a JSON object.
pub fn decode(object: &[u8]) -> Result<Replay, ReadError> {
    usual_json::decode(object).map_or_else(|| decode_any(object), Ok)
}

pub(crate) fn decode_any(object: &[u8]) -> Result<Replay, ReadError> {
    let mut fields = GameFields::keeping_unknown_values();
    let mut inner = None;
    each_member(bytes::text(object)?, |key, value| {
        let text = value.as_str().as_bytes();
        if inner.is_none() && matches!(key, "token" | "replay") && token::recognises(text) {
            inner = Some(token::decode(text).map_err(|error| error.in_field(key))?);
            return Ok(());
        }
        fields.set(key, Field::named(key), value)
    })?;
    match inner {
        Some(replay) => fields.added_to(replay),
        None => fields.finish(),
    }
}

impl Replay {
    /// Adds the claims in a JSON object, such as `{"score": 8}`, to the game.
    pub fn with_claims(self, object: &str) -> Result<Self, ReadError> {
        let mut fields = GameFields::default();
        each_member(object, |key, value| fields.set(key, Field::named(key), value))?;
        fields.added_to(self)
    }

    /// The replay as one line of JSON. Rules that are the default are left out.
    ///
    /// A log of boards has to be replayed first, to find its spawns.
    pub fn to_json(&self) -> Result<String, WriteError> {
        let is_played = self.spawns != Spawns::Unknown;
        if is_played && self.seed().is_none() && self.spawns.list().is_none() {
            return Err(WriteError("a game without a seed or a list of spawns"));
        }
        self.check_writable()?;
        let letters = self.events.iter().map(|event| match event.action {
            Action::Move(direction) => Ok(direction.letter()),
            Action::Undo => Ok('Z'),
            _ => Err(WriteError("entries other than moves and undos")),
        });
        let moves: String = letters.collect::<Result<_, _>>()?;
        // JSON has no raw line breaks within its strings, so these are all spacing.
        let meta =
            self.meta.as_ref().map(|meta| RawValue::from_string(meta.replace(['\r', '\n'], " ")));
        let meta = meta.transpose().map_err(|_| WriteError("meta that is not JSON"))?;
        let rules = self.rules;
        let claims = &self.claims;
        let usual = Rules::new(rules.set(), rules.size());
        let spawns = self.spawns.list().map(|spawns| {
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
        for member in self.unchecked.iter().filter_map(|field| field.json.as_deref()) {
            object.0.extend([",", member]);
        }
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
