//! The JSON object that most programs write, read in about half the time of any other.

use serde::Deserialize;
use tileproof_core::{Board, Rules, Seed};

use crate::notation::pack_letters;
use crate::{Claims, Events, Replay};

/// A standard game, with each key and value spelt as we write it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UsualGame<'a> {
    seed: &'a str,
    /// Bytes are found faster than text, and packing checks each of them.
    moves: &'a [u8],
    score: Option<u64>,
    max_tile: Option<u64>,
    over: Option<bool>,
    won: Option<bool>,
    board: Option<[[u64; 4]; 4]>,
    player: Option<&'a str>,
    ticket: Option<&'a str>,
}

/// None for anything else, faults included, which the general reader then reads or explains.
#[inline]
pub(crate) fn decode(object: &[u8]) -> Option<Replay> {
    // A list would be taken for the fields in order.
    if !object.starts_with(b"{") {
        return None;
    }
    let UsualGame { seed, moves, score, max_tile, over, won, board, player, ticket } =
        serde_json::from_slice(object).ok()?;
    Events::check_len(moves.len()).ok()?;
    let board = board.map(|rows| Board::from_rows(&rows)).transpose().ok()?;
    let replay = Replay {
        events: pack_letters(moves)?,
        claims: Claims { score, max_tile, over, won, board, moves: None },
        player: player.map(String::from),
        ticket: ticket.map(String::from),
        ..Replay::new(Rules::default(), seed.parse::<Seed>().ok()?)
    };
    replay.check_lengths().ok().map(|()| replay)
}

#[cfg(test)]
mod tests {
    use super::decode;
    use crate::json::decode_any;

    const OBJECT: &str = r#"{"player":"Zoë","seed":"7","moves":"LdRU","score":12,"max_tile":8,"over":false,"won":null,"board":[[0,2,4,8],[0,0,0,0],[0,0,0,0],[0,0,0,2]],"ticket":"t"}"#;

    #[test]
    fn whatever_it_reads_is_what_the_general_reader_reads() {
        assert!(decode(OBJECT.as_bytes()).is_some());
        let mut objects = vec![
            OBJECT.replace("won", "over").into_bytes(),
            OBJECT.replace("null", r#"null,"won":true"#).into(),
            OBJECT.replace("Zoë", &"z".repeat(257)).into(),
            OBJECT.replace("LdRU", "").into(),
            br#"["7","L",null,null,null,null,null,null,null]"#.into(),
        ];
        for (at, byte) in (0..OBJECT.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let (before, after) = OBJECT.as_bytes().split_at(at);
            objects.extend([after, &after[1..]].map(|after| [before, &[byte], after].concat()));
        }
        for object in objects {
            if let Some(replay) = decode(&object) {
                assert_eq!(Ok(replay), decode_any(&object), "{}", object.escape_ascii());
            }
        }
    }
}
