//! The sites' binary files, each of which is one game: `.hpr`, and RPL1 without its base64.

use super::{hpr, next_rpl1};
use crate::ReadOptions;
use crate::stream::input::Input;
use crate::stream::split::too_large;
use tileproof_record::{Format, ReadError, Replay};

/// Reads the whole input if it is such a file, and otherwise consumes nothing.
pub(crate) fn read(
    input: &mut Input,
    options: &ReadOptions,
) -> Option<(Format, Result<Replay, ReadError>)> {
    // A title may begin with the same letters.
    let is_binary = |head: &[u8]| head.iter().take(4).any(|&byte| byte < b'\t');
    let format = match (options.reading.format, input.peek(8)) {
        (Some(Format::Hpr), _) => Format::Hpr,
        (None, [b'H', b'P', b'R', _, rest @ ..]) if is_binary(rest) => Format::Hpr,
        (None | Some(Format::NextRpl1), [b'R', b'P', b'L', b'1', rest @ ..]) if is_binary(rest) => {
            Format::NextRpl1
        }
        _ => return None,
    };
    let is_too_large = input.peek(options.max_size.saturating_add(1)).len() > options.max_size;
    let game = match input.take_failure() {
        _ if is_too_large => Err(too_large("one game", options.max_size)),
        Some(failure) => Err(failure),
        None if format == Format::Hpr => hpr::decode(input.rest()),
        None => next_rpl1::decode_bytes(input.rest()),
    };
    Some((format, game))
}
