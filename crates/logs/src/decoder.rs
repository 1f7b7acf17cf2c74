use crate::stream::split::Framing;
use tileproof_record::{Format, ReadError, Replay};

/// A format whose games can be cut apart unread.
pub(crate) struct Decoder {
    pub format: Format,
    pub framing: Framing,
    /// Whether a game of this format starts here.
    pub recognises: fn(&[u8]) -> bool,
    /// Reads one game. The input's name comes second, since some formats keep claims in it.
    pub decode: fn(&[u8], &str) -> Result<Replay, ReadError>,
}

pub(crate) const EACH_LINE: Framing = Framing::Lines(b"");

pub(crate) const JSON_VALUES: Framing = Framing::Json { in_list: false };

/// The line on which a game starts, and the game in some form or why it cannot be had.
pub(crate) type OnLine<T> = (Option<u64>, Result<T, ReadError>);

/// The games of a format that cannot be cut apart unread.
pub(crate) type Imported<'a> = Box<dyn Iterator<Item = OnLine<Replay>> + Send + 'a>;
