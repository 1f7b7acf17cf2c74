//! JSON, binary records and tokens: round trips, damage, and files as people save them.

use proptest::collection::vec;
use proptest::option::of as maybe;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tileproof_core::{Board, Cell, Direction, RuleSet, Rules, Size, Spawn, Tile};
use tileproof_logs::{ReadOptions, Reader};
use tileproof_record::{Action, Events, ReadError, ReadErrorKind, Replay, Spawns};

fn read(input: impl AsRef<[u8]>) -> Vec<Result<Replay, ReadError>> {
    Reader::new(input.as_ref(), "test", &ReadOptions::default())
        .entries()
        .map(|entry| entry.replay)
        .collect()
}

fn error(input: impl AsRef<[u8]>) -> String {
    read(input).remove(0).unwrap_err().to_string()
}

prop_compose! {
    /// Any replay that all three formats hold, legal or not.
    fn replay()(
        (is_tutorial, rows, cols, percent) in (any::<bool>(), 2..=8usize, 2..=8usize, 0..=100u64),
        seed in maybe("[!-~]([ -~]{0,20}[!-~])?"),
        moves in vec((0..4usize, maybe(any::<u32>())), 0..70),
        is_timed in any::<bool>(),
        spawns in maybe(vec((0..8u8, 0..8u8, 1..=2u8), 0..20)),
        (score, max_tile, over, won) in any::<(Option<u64>, Option<u64>, Option<bool>, Option<bool>)>(),
        cells in maybe(vec(0..=40u8, 64)),
        undos in prop_oneof![Just(0), any::<u64>()],
        texts in [maybe(".{0,20}"), maybe(".{0,20}"), maybe(".{0,20}")],
    ) -> Replay {
        let size = Size::new(rows, cols).unwrap();
        let rules = Rules::new(if is_tutorial { RuleSet::Tutorial } else { RuleSet::Classic }, size);
        let mut replay = Replay::new(rules.with_four_percent(percent).unwrap_or(rules), Spawns::Unknown);
        for (direction, millis) in moves {
            replay.events.push(Action::Move(Direction::ALL[direction]), millis.filter(|_| is_timed));
        }
        let spawn = |(row, col, exponent)| Spawn { cell: Cell { row, col }, tile: Tile::from_exponent(exponent).unwrap() };
        let listed = spawns.map(|all| Vec::from_iter(all.into_iter().map(spawn)));
        replay.spawns = match seed {
            Some(seed) => Spawns::Seeded { seed: seed.parse().unwrap(), listed, compact: false },
            None => listed.unwrap_or_default().into(),
        };
        let claims = &mut replay.claims;
        claims.score = score;
        claims.max_tile = max_tile;
        claims.over = over;
        claims.won = won;
        claims.board = cells.map(|cells| Board::from_exponents(size, &cells[..size.area()]).unwrap());
        replay.undos = undos;
        [replay.player, replay.ticket, replay.receipt] = texts;
        replay
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(2048), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_format_gives_back_what_was_written(mut replay in replay()) {
        prop_assert_eq!(read(replay.to_json().unwrap()), [Ok(replay.clone())]);
        if let Spawns::Seeded { compact, .. } | Spawns::Listed { compact, .. } = &mut replay.spawns {
            *compact = true;
        }
        prop_assert_eq!(read(replay.to_binary().unwrap()), [Ok(replay.clone())]);
        prop_assert_eq!(read(replay.to_token().unwrap()), [Ok(replay.clone())]);
    }

    #[test]
    fn letters_are_packed_like_any_other_spelling(letters in "[UDLRudlr]{0,40}", stray in "[!-~]") {
        let spaced = Vec::from_iter(letters.chars().map(String::from)).join(" ") + " ";
        prop_assert_eq!(letters.parse::<Events>(), spaced.parse());
        prop_assert_eq!(format!("{letters}{stray}").parse::<Events>().ok(), format!("{spaced}{stray} ").parse().ok());
    }
}

const GAME: &str = r#"{"seed": "42", "moves": "DLDR", "score": 8}"#;

#[test]
fn a_record_takes_two_bits_a_move_and_at_most_forty_bytes_more() {
    let claims = r#""score": 3932100, "max_tile": 131072, "over": true, "won": true, "board": [[2,2,2,2],[2,2,2,2],[2,2,2,2],[2,2,2,2]]"#;
    let replay: Replay =
        format!(r#"{{"seed": "abcdef", "moves": "{}", {claims}}}"#, "L".repeat(131_000))
            .parse()
            .unwrap();
    assert!(replay.to_binary().unwrap().len() <= 131_000 / 4 + "abcdef".len() + 40);
}

#[test]
fn any_flipped_bit_or_cut_makes_one_record_unreadable_and_spares_the_others() {
    let record = GAME.parse::<Replay>().unwrap().to_binary().unwrap();
    let flipped = (0..record.len() * 8).map(|bit| {
        let mut copy = record.clone();
        copy[bit / 8] ^= 1 << (bit % 8);
        copy
    });
    for damaged in flipped.chain((1..record.len()).map(|length| record[..length].to_vec())) {
        for place in 0..3 {
            let mut archive = [&record[..]; 3];
            archive[place] = &damaged;
            let are_read = Vec::from_iter(read(archive.concat()).iter().map(Result::is_ok));
            assert_eq!(are_read, [0, 1, 2].map(|game| game != place), "{damaged:?} at {place}");
        }
        assert!(
            read(&damaged).iter().all(Result::is_err) && !read(&damaged).is_empty(),
            "{damaged:?}"
        );
    }
}

#[test]
fn json_is_read_however_it_is_laid_out_or_saved() {
    let pretty = GAME.replace(", ", ",\n  ").replace('{', "{\n  ").replace('}', "\n}");
    let token = GAME.parse::<Replay>().unwrap().to_token().unwrap();
    let layouts = [
        format!("{GAME}\n\n{GAME}\n"),
        format!("{GAME}{GAME}"),
        format!("{{\"page\": 1, \"entries\": [\n{pretty},\n{pretty}]}}"),
        format!("meta_id,token,score\n1,{token},8\n2,{token},\n"),
        format!("[{GAME}, {GAME}]"),
        format!("[\n{pretty},\n{pretty}\n]\n"),
        format!("{pretty}\n{pretty}"),
        format!("High scores, week 52\n# exported today\n{GAME}\n{GAME}"),
        format!("{GAME}\n{token}\n"),
        format!("```json\n{GAME}\n{GAME}\n```\n"),
        "seed,moves,score\n42,DLDR,8\n42,DLDR,8\nTotal,,16\n".into(),
        format!("`{token}`\n  \"{token}\",\n"),
        "Seed;Moves;Score\n42;DLDR;8\n\n42;\"d l d r\";8,0\n".into(),
    ];
    for text in layouts {
        let utf16 = |bom: &str, unit: fn(u16) -> [u8; 2]| {
            Vec::from_iter((bom.to_owned() + &text).encode_utf16().flat_map(unit))
        };
        let saved = [
            text.clone(),
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
        ]
        .map(String::into_bytes);
        for file in saved
            .into_iter()
            .chain([utf16("\u{feff}", u16::to_le_bytes), utf16("\u{feff}", u16::to_be_bytes)])
        {
            let games = Vec::from_iter(
                read(&file).into_iter().map(|game| game.map(|game| game.to_json().unwrap())),
            );
            assert_eq!(games, vec![Ok(GAME.replace(' ', "")); 2], "{text}");
        }
    }
}

#[test]
fn text_that_is_not_utf_8_names_the_flag_and_hides_no_other_game() {
    let latin_1 = &b"Zo\xeb"[..];
    let utf_8 = "Zoë".as_bytes();
    let table = |names: [&[u8]; 2]| {
        [b"player,seed,moves\n", names[0], b",42,D\n", names[1], b",42,D\n"].concat()
    };
    let games = read(table([latin_1, utf_8]));
    let error = games[0].as_ref().unwrap_err();
    assert!(error.to_string().contains("--encoding") && error.line() == Some(2), "{error}");
    assert_eq!(games[1].as_ref().unwrap().player.as_deref(), Some("Zoë"));

    let utf_16 = String::from_utf8(table([utf_8; 2])).unwrap();
    let utf_16 = Vec::from_iter(utf_16.encode_utf16().flat_map(u16::to_le_bytes));
    assert!(read(&utf_16)[0].as_ref().unwrap_err().to_string().contains("--encoding"));
    for (name, file) in [("latin1", table([latin_1; 2])), ("utf-16le", utf_16)] {
        let mut options = ReadOptions::default();
        options.reading.encoding = Some(name.parse().unwrap());
        let games = Reader::new(&file[..], "test", &options).entries();
        assert_eq!(
            Vec::from_iter(games.map(|game| game.replay.unwrap().player.unwrap())),
            ["Zoë"; 2]
        );
    }
}

#[test]
fn an_error_has_its_line_and_field() {
    let error = read(format!("{GAME}\n\n{}", GAME.replace('8', "-8"))).remove(1).unwrap_err();
    assert_eq!((error.line(), error.field()), (Some(3), Some("score")));
    assert_eq!(read("\n{\n\"seed\": 1,\n,}").remove(0).unwrap_err().line(), Some(4));
}

#[test]
fn a_damaged_game_in_a_list_hides_no_other() {
    let cut = r#"{"seed": "42", "moves": "DL"#;
    for (text, expected) in [
        (format!("[\n{GAME},\n{cut}\n{GAME}\n]"), vec![true, false, true]),
        (format!("[{GAME}, 7, {GAME}]"), vec![true, false, true]),
        (format!("[{GAME}, {GAME}"), vec![true, true, false]),
        (format!("{cut}\n{GAME}"), vec![false, true]),
    ] {
        assert_eq!(Vec::from_iter(read(&text).iter().map(Result::is_ok)), expected, "{text}");
    }
}

#[test]
fn a_seed_that_a_spreadsheet_reformatted_is_refused() {
    for seed in ["42.0", "1.23457E+15"] {
        assert!(
            error(format!("seed,moves\n{seed},DLDR"))
                .contains("a spreadsheet has made a number of it")
        );
    }
}

#[test]
fn a_claim_beside_a_token_is_not_dropped() {
    let token = GAME.parse::<Replay>().unwrap().to_token().unwrap();
    let both = read(format!("token,score\n{token},80")).remove(0).unwrap();
    assert_eq!((both.claims.score, both.differing_claims[0].score), (Some(8), Some(80)));
    assert!(both.to_json().is_err() && both.to_token().is_err());
    let titled = read(format!("Score: 80\n{token}")).remove(0).unwrap();
    assert!(titled.unknown_keys().map(|key| &key.name).eq(["Score: 80"]));
}

#[test]
fn an_integer_seed_keeps_all_its_digits() {
    let replay: Replay =
        r#"{"seed": 123456789012345678901234567890, "moves": ""}"#.parse().unwrap();
    assert_eq!(replay.seed().unwrap().as_str(), "123456789012345678901234567890");
}

#[test]
fn errors_say_where_what_was_found_and_what_was_expected() {
    let fields = [
        r#""moves": "DLX""#,
        r#""moves": "DLWA""#,
        r#""moves": [1, 12]"#,
        r#""moves": 157"#,
        r#""moves": "D", "score": 8.5"#,
        r#""moves": "D", "score": "8.000""#,
        r#""moves": "D", "score": 8, "SCORE": 8"#,
        r#""moves": "D", "over": "maybe""#,
        r#""moves": "D", "board": [[2, 3], [0, 0]]"#,
        r#""moves": "D", "board": [[2, 2], [0]]"#,
        r#""moves": "D", "spawns": [[0, 0, 2], [0, 2]]"#,
        r#""moves": "DL", "times": [5]"#,
        r#""moves": "D", "rules": "fibonacci""#,
        r#""moves": "D", "four_percent": 0.1"#,
        r#""moves": "D",,"#,
    ];
    let messages = fields
        .map(|fields| format!("{fields}\n  {}", error(format!(r#"{{"seed": "42", {fields}}}"#))));
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn what_is_over_a_limit_is_refused_as_that() {
    let game = |field: &str, value: String| {
        format!(
            r#"{{"seed": "42", "{field}": "{value}"{}}}"#,
            if field == "moves" { "" } else { r#", "moves": """# }
        )
    };
    for text in [
        game("moves", "L".repeat(Events::MAX + 1)),
        game("player", "x".repeat(Replay::MAX_PLAYER_BYTES + 1)),
        game("meta", "x".repeat((8 << 20) + 1)),
    ] {
        assert_eq!(read(text)[0].as_ref().unwrap_err().kind(), ReadErrorKind::OverLimit);
    }
    let mut options = ReadOptions::default();
    options.max_size = 1 << 17;
    for byte in [0, b'\n', b'[', b'"', b'7', b'#'] {
        let entries = Reader::new(std::io::repeat(byte), "endless", &options).entries();
        assert!(entries.into_iter().all(|entry| entry.replay.is_err()), "{byte}");
    }
}

#[test]
fn deep_nesting_is_carried_in_meta_and_refused_elsewhere() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    assert!(read(format!(r#"{{"seed": "42", "moves": "", "meta": {deep}}}"#))[0].is_ok());
    for key in ["moves", "board", "spawns", "history"] {
        assert!(read(format!(r#"{{"seed": "42", "{key}": {deep}}}"#))[0].is_err());
    }
}

#[test]
fn a_record_has_one_spelling() {
    // After the rules come the flags of the parts: 2 is a seed, here `7`. No moves follow it.
    let record = |body: &[u8]| {
        let record = [&[0xdb, 0x4e, 0x3c, 1, body.len() as u8 + 1, 0x1b], body].concat();
        [&record[..], &crc32fast::hash(&record).to_le_bytes()].concat()
    };
    assert!(read(record(b"\x02\x017\x00"))[0].is_ok());
    for (body, cause) in [
        (&b"\x02\x017\x00\x00"[..], "flags do not match"),
        (b"\x00\x00", "flags do not match"),
        (b"\x03\x0a\x017\x00", "flags do not match"),
        (b"\x22\x017\x00", "flags do not match"),
        (b"\x82\x01\x017\x00", "flags do not match"),
        (b"\x82\x08\x017\x00", "flags do not match"),
        (b"\x82\x10\x017\x00\x00", "flags do not match"),
        (b"\x02\x017\x80\x00", "padded or oversized"),
        (b"\x06\x017\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02", "padded or oversized"),
        (b"\x02\x017\x01\x04", "stray bits"),
    ] {
        assert!(error(record(body)).contains(cause), "{body:?}");
    }
}

#[test]
fn a_record_refuses_what_it_cannot_hold() {
    for spawn in ["[8, 0, 2]", "[0, 8, 2]", "[0, 0, 8]"] {
        let replay: Replay = format!(r#"{{"moves": "", "spawns": [{spawn}]}}"#).parse().unwrap();
        assert!(replay.to_binary().is_err(), "{spawn}");
    }
    let claim: Replay = r#"{"board": "8 2 / 4 .", "score": 20}"#.parse().unwrap();
    assert!(claim.to_binary().is_err());
    assert_eq!(claim.to_json().unwrap().parse(), Ok(claim));
}

#[test]
fn a_damaged_token_is_told_from_a_sound_one() {
    let token = GAME.parse::<Replay>().unwrap().to_token().unwrap();
    let (head, tail) = token.split_at(16);
    assert!(error(format!("{head}*{tail}")).contains("character 17 of the token"));
    assert!(error(format!("{token}AAAA")).contains("has characters added"));
    assert!(!tileproof_record::token::is_token(format!("{head}*{tail}").as_bytes()));
    assert!(
        tileproof_record::token::decode(b"4096")
            .unwrap_err()
            .to_string()
            .contains("starts with 2048")
    );
}

#[test]
fn moves_may_be_words_or_emoji() {
    assert_eq!("⬇️⬅️ undo ➡️".parse::<Events>(), "DLZR".parse());
}

#[test]
fn a_value_that_is_doubtful_or_doubled_is_refused() {
    for fields in [
        r#""moves": "D", "times": ["soon"]"#,
        r#""moves": "D", "times": [-1]"#,
        r#""moves": ["D", ""]"#,
        r#""moves": "D", "colour": 1, "colour": 2"#,
        r#""moves": "D", "score": "1234,567""#,
        r#""moves": "D", "score": "0,567""#,
    ] {
        assert!(read(format!(r#"{{"seed": "42", {fields}}}"#))[0].is_err(), "{fields}");
    }
    assert!(format!("{GAME}\n{GAME}").parse::<Replay>().is_err());
}
