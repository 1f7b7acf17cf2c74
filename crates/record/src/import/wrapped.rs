//! Our JSON games as a list inside some other object, as an API returns them.

use memchr::memchr_iter;

use super::Games;
use crate::fields::Field;
use crate::read::input::Input;
use crate::value::{Value, each_element, each_member};
use crate::{ReadOptions, json};

/// Reads an object that is no game but has one list of them. Any other text is handed back.
pub(super) fn open<'a>(
    mut input: Input<'a>,
    options: &ReadOptions,
) -> Result<Games<'a>, Input<'a>> {
    let first_line = input.rest().split(|&byte| byte == b'\n').next().unwrap_or_default();
    let has_more_lines = first_line.trim_ascii_end().ends_with(b"}")
        && !input.rest()[first_line.len()..].trim_ascii().is_empty();
    if has_more_lines || !input.rest().trim_ascii_start().starts_with(b"{") {
        return Err(input);
    }
    let Ok(text) = String::from_utf8(input.peek(options.max_size).into()) else {
        return Err(input);
    };
    let (mut spans, mut lists, mut is_game) = (Vec::new(), 0, false);
    let walked = each_member(&text, |key, value| {
        is_game |= matches!(
            Field::named(key),
            Some(Field::Seed | Field::Spawns | Field::Moves | Field::Board)
        );
        let Value::Json(list) = value else { return Ok(()) };
        if !list.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with("{"))
            || key == "meta"
        {
            return Ok(());
        }
        lists += 1;
        each_element(list, |game| {
            let source = if let Value::Json(source) = game { source } else { &list[..0] };
            spans.push((
                (source.as_ptr().addr() - text.as_ptr().addr()) as u32,
                source.len() as u32,
            ));
            crate::Events::check_len(spans.len())
        })
    });
    if walked.is_err() || is_game || lists != 1 || u32::try_from(text.len()).is_err() {
        return Err(input);
    }
    let (text, mut place) = (text.into_bytes(), (0, 1));
    Ok(Box::new(spans.into_iter().map(move |(start, length)| {
        let start = start as usize;
        let passed = text.get(place.0..start).unwrap_or_default();
        place = (start.max(place.0), place.1 + memchr_iter(b'\n', passed).count() as u64);
        (Some(place.1), json::decode(&text[start..start + length as usize]))
    })))
}
