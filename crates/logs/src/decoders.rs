//! The formats whose games can be cut apart unread, and where in a text those games begin.

use memchr::memmem;

use crate::decoder::{Decoder, EACH_LINE, JSON_VALUES};
#[cfg(feature = "importers")]
use crate::import;
use crate::stream::json_scan::value_length;
use crate::stream::split::Framing;
use tileproof_record::{Format, binary, json, token};

#[cfg(not(feature = "importers"))]
const FOREIGN: &[Decoder] = &[];
#[cfg(feature = "importers")]
const FOREIGN: &[Decoder] = &[
    import::verse_new::DECODER,
    import::verse_old::DECODER,
    import::next_rpl1::DECODER,
    import::oispa_v1::DECODER,
    import::oispa_v2::DECODER,
    import::tcg::DECODER,
    import::game_state::DECODER,
];

pub(crate) const BINARY: Decoder = Decoder {
    format: Format::Binary,
    framing: Framing::Records,
    // A damaged first record must not hide an archive. No text has these two bytes in a row.
    recognises: |head| {
        head.starts_with(&binary::MAGIC)
            || memmem::find(head, &[&binary::MAGIC[..], &[binary::VERSION]].concat()).is_some()
    },
    decode: |record, _| binary::decode(record),
};

pub(crate) const JSON: Decoder = Decoder {
    format: Format::Json,
    framing: JSON_VALUES,
    recognises: |start| match start {
        [b'[', rest @ ..] => {
            rest.trim_ascii_start().first().is_none_or(|next| b"{]".contains(next))
        }
        _ => start.starts_with(b"{"),
    },
    decode: |object, _| json::decode(object),
};

const TOKEN: Decoder = Decoder {
    format: Format::Token,
    framing: EACH_LINE,
    recognises: token::recognises,
    decode: |line, _| token::decode(line),
};

/// The text formats. Those of other programs come first, as some of them are JSON too.
fn decoders() -> impl Iterator<Item = &'static Decoder> {
    FOREIGN.iter().chain([&JSON, &TOKEN])
}

pub(crate) fn decoder_of(format: Format) -> Option<&'static Decoder> {
    decoders().chain([&BINARY]).find(|decoder| decoder.format == format)
}

pub(crate) fn recognise(start: &[u8]) -> Option<&'static Decoder> {
    decoders().find(|decoder| (decoder.recognises)(start))
}

/// Where the games of a text begin, and their format if it has a decoder.
pub(crate) struct GamesStart<'a> {
    pub decoder: Option<&'static Decoder>,
    /// The head from the first game on.
    pub games: &'a [u8],
    /// The lines of prose before it.
    pub titles: Vec<&'a [u8]>,
}

impl<'a> GamesStart<'a> {
    pub(crate) fn of(head: &'a [u8]) -> Self {
        let mut rest = head.trim_ascii_start();
        let mut titles = Vec::new();
        while !rest.is_empty() && titles.len() <= 8 {
            if let Some(decoder) = recognise(rest) {
                return Self { decoder: Some(decoder), games: rest, titles };
            }
            let (line, after) = rest.split_at(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
            if ![&b"#"[..], b"//", b"```"].iter().any(|mark| line.starts_with(mark)) {
                titles.push(line.trim_ascii());
            }
            rest = after.trim_ascii_start();
        }
        Self { decoder: None, games: head, titles: Vec::new() }
    }

    /// How the games are cut apart. Lines are the surest cut, so JSON that keeps to them gets it.
    pub(crate) fn framing(&self, decoder: &Decoder) -> Framing {
        if decoder.framing != JSON_VALUES {
            return decoder.framing;
        }
        let games = self.games.trim_ascii_start();
        let lines = games
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
            .filter(|l| !l.is_empty());
        let mut whole = 0;
        let mut all = 0;
        for line in lines.take(64) {
            let is_object = line.starts_with(b"{") && line.ends_with(b"}");
            whole += usize::from(is_object || token::recognises(line));
            all += 1;
        }
        let is_run_together =
            [&b"}{"[..], b"} {"].iter().any(|join| memmem::find(games, join).is_some());
        // In `{"steps": [{...},` and `{...}]}`, one line of two looks whole.
        let is_two_line_value =
            all == 2 && value_length(games) == Some(games.trim_ascii_end().len());
        match games.starts_with(b"[") {
            _ if games.starts_with(b"'") || games.starts_with(b"\"") => EACH_LINE,
            false if whole * 2 >= all && !is_run_together && !is_two_line_value => EACH_LINE,
            in_list => Framing::Json { in_list },
        }
    }
}

/// Whether a line above the first game is prose, and not a game damaged beyond recognition.
pub(crate) fn is_title(line: &[u8]) -> bool {
    let longest_word = line.split(u8::is_ascii_whitespace).map(<[u8]>::len).max();
    longest_word < Some(24) && !line.iter().any(|byte| b"{}".contains(byte))
}
