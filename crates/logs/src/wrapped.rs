//! Our JSON games as a list inside some other object, as an API returns them.

use memchr::memchr_iter;

use crate::ReadOptions;
use crate::decoder::Imported;
use crate::stream::input::Input;
use tileproof_record::fields::Field;
use tileproof_record::fields::GameFields;
use tileproof_record::value::{Value, each_element, each_member};
use tileproof_record::{Events, ReadError, Replay, json};

/// What stands beside the list is read again for each game, so there is little of it.
const MOST_MEMBERS: usize = 64;
const LONGEST_MEMBER: usize = 8192;

/// Reads an object that is no game but has one list of them.
pub(crate) fn games(input: &mut Input, options: &ReadOptions) -> Option<Imported<'static>> {
    let first_line = input.rest().split(|&byte| byte == b'\n').next().unwrap_or_default();
    let has_more_lines = first_line.trim_ascii_end().ends_with(b"}")
        && !input.rest()[first_line.len()..].trim_ascii().is_empty();
    if has_more_lines || !input.rest().trim_ascii_start().starts_with(b"{") {
        return None;
    }
    let text = String::from_utf8(input.peek(options.max_size).into()).ok()?;
    u32::try_from(text.len()).ok()?;
    let mut spans = Vec::new();
    let mut lists = 0;
    let mut wrapper = Wrapper::default();
    let walked = each_member(&text, |key, value| {
        let is_list = |source: &str| {
            source.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
        };
        let list = match value {
            Value::Json(list) if is_list(list) && key != "meta" => list,
            _ => return wrapper.add(key, &value),
        };
        lists += 1;
        each_element(list, |game| {
            let source = if let Value::Json(source) = game { source } else { &list[..0] };
            spans.push((
                (source.as_ptr().addr() - text.as_ptr().addr()) as u32,
                source.len() as u32,
            ));
            Events::check_len(spans.len())
        })
    });
    if walked.is_err() || lists != 1 {
        return None;
    }
    let text = text.into_bytes();
    let mut place = (0, 1);
    let is_alone = spans.len() == 1;
    Some(Box::new(spans.into_iter().map(move |(start, length)| {
        let start = start as usize;
        let passed = text.get(place.0..start).unwrap_or_default();
        place = (start.max(place.0), place.1 + memchr_iter(b'\n', passed).count() as u64);
        let game = json::decode(&text[start..start + length as usize]);
        (Some(place.1), game.and_then(|game| wrapper.around(game, is_alone)))
    })))
}

/// The other members, each with its text and whether that is a string's.
#[derive(Default)]
struct Wrapper(Vec<(String, String, bool)>);

impl Wrapper {
    /// Fails if the object is a game itself, or has too much beside its list.
    fn add(&mut self, key: &str, value: &Value) -> Result<(), ReadError> {
        let is_game = matches!(
            Field::named(key),
            Some(Field::Seed | Field::Spawns | Field::Moves | Field::Board)
        );
        if is_game || self.0.len() == MOST_MEMBERS {
            return Err(ReadError::malformed("no wrapper"));
        }
        let text = value.as_str();
        self.0.push((
            key.into(),
            text[..text.floor_char_boundary(LONGEST_MEMBER)].into(),
            matches!(value, Value::Text(_)),
        ));
        Ok(())
    }

    fn around(&self, mut game: Replay, is_alone: bool) -> Result<Replay, ReadError> {
        let mut fields = GameFields::default();
        let mut of_no_one_game = Vec::new();
        for (key, text, is_string) in &self.0 {
            let value = if *is_string { Value::Text(text.into()) } else { Value::Json(text) };
            match Field::named(key) {
                Some(Field::Meta) => game.leave_unchecked(key),
                field @ Some(Field::Player | Field::Rules | Field::Size | Field::FourPercent) => {
                    fields.set(key, field, value)?
                }
                None if !GameFields::is_claim(key, &value) => of_no_one_game.push(key.clone()),
                field if is_alone => fields.set(key, field, value)?,
                _ => of_no_one_game.push(key.clone()),
            }
        }
        let mut game = fields.added_to(game)?;
        of_no_one_game.into_iter().for_each(|key| game.add_unknown_key(key));
        Ok(game)
    }
}
