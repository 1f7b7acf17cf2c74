//! Other programs' formats, written here from their specifications or by their own crate.

mod common;

use base64::Engine;
use common::{Turn, board, codes, flat, game_under, judge, judge_all, notes, turns};
use tileproof_core::{Direction, RuleSet, Rules, Spawn};
use tileproof_record::{ReadOptions, Reader};
use tileproof_verify::{Evidence, Verdict, Verifier};
use twothousand_forty_eight::direction::Direction as PeerMove;
use twothousand_forty_eight::unified;
use twothousand_forty_eight::v1::recording::Recording;
use twothousand_forty_eight::v1::validator::initialize_board;
use twothousand_forty_eight::v2::recording::SeededRecording;

/// Each tile of a game with the move before it; the opening tiles have none.
fn tiles(turns: &[Turn]) -> Vec<(Option<Turn>, Spawn)> {
    let later = turns.iter().map(|turn| {
        (Some(*turn), turn.before.slide(turn.direction).board.spawn_in(&turn.after).unwrap())
    });
    turns[0].before.tiles().map(|tile| (None, tile)).chain(later).collect()
}

fn parts((turn, spawn): (Option<Turn>, Spawn)) -> [u32; 4] {
    [
        turn.map_or(0, |turn| turn.direction as u32),
        spawn.cell.row.into(),
        spawn.cell.col.into(),
        u32::from(spawn.tile.exponent() - 1),
    ]
}

fn verse_new(turns: &[Turn]) -> String {
    let alphabet = Vec::from_iter(
        ('0'..='9').chain('a'..='z').chain('A'..='Z').chain('À'..='ÿ').chain(['¤', '¾']),
    );
    let records = tiles(turns).into_iter().map(parts).flat_map(|[direction, y, x, four]| {
        let record =
            [0, 3, 1, 2][direction as usize] | four << 2 | x << 4 | y << 7 | 1 << 10 | 100 << 13;
        [14, 7, 0].map(|shift| alphabet[record as usize >> shift & 127])
    });
    format!("{}-1_{}", turns[0].before.size(), String::from_iter(records))
}

fn verse_old(turns: &[Turn]) -> String {
    let alphabet = Vec::from_iter((' '..='~').chain("ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá".chars()));
    let records = tiles(turns).into_iter().map(parts).map(|[direction, y, x, four]| {
        alphabet[(y | x << 2 | four << 4 | direction << 5) as usize]
    });
    format!(
        "replay_{}{}",
        turns[0].before.size().to_string().replace("4x4", ""),
        String::from_iter(records)
    )
}

fn rpl1(turns: &[Turn], extra_records: &[u8]) -> String {
    let size = turns[0].before.size();
    let is_wide = size.area() > 16;
    let mut bytes =
        [b"RPL1", &[(size.rows() << 4 | size.cols()) as u8, if is_wide { 8 } else { 0 }, 2][..]]
            .concat();
    for (turn, spawn) in tiles(turns) {
        let (cell, four) = (size.index(spawn.cell).unwrap() as u8, spawn.tile.exponent() - 1);
        bytes.extend(match (turn.map(|turn| turn.direction as u8), is_wide) {
            (None, false) => vec![cell | four << 4],
            (None, true) => vec![cell * 2 + four],
            (Some(direction), false) => vec![direction | cell << 2 | four << 6, 50],
            (Some(direction), true) => vec![0x85, direction, cell, four, 50],
        });
    }
    bytes.extend(extra_records);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    format!("REPLAY_v1RPL_B64_{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

fn tcg(turns: &[Turn]) -> String {
    let actions = tiles(turns).into_iter().map(|(turn, spawn)| {
        let slide = turn.map_or(String::new(), |turn| {
            format!("#{}[{}](3)", turn.direction.letter(), turn.points).replace("[0]", "")
        });
        format!("{slide}{:X}{}", spawn.cell.row * 4 + spawn.cell.col, spawn.tile.exponent())
    });
    format!("bot:random@1000|{}|random@2000", String::from_iter(actions))
}

fn oispa_v1(turns: &[Turn]) -> String {
    let frames = tiles(turns).into_iter().filter_map(|(turn, Spawn { cell, tile })| {
        let direction = if turn?.over { "f".into() } else { (turn?.direction as u8).to_string() };
        Some(format!("{}+{},{}.{tile};{direction}", flat(&turn?.before, "."), cell.col, cell.row))
    });
    let size = turns[0].before.size();
    format!("{}x{}S{}", size.cols(), size.rows(), Vec::from_iter(frames).join(":"))
}

#[test]
fn a_game_has_one_id_in_every_format() {
    for size in ["4x4", "3x3", "2x4", "3x4", "5x5"] {
        let (game, turns) = game_under(Rules::new(RuleSet::Classic, size.parse().unwrap()), 3);
        let latin1 = Vec::from_iter(verse_new(&turns).chars().map(|c| c as u8));
        let texts = [
            Some(verse_new(&turns)),
            Some(rpl1(&turns, &[0x84])),
            Some(oispa_v1(&turns)),
            (size != "5x5").then(|| verse_old(&turns)),
            (size == "4x4").then(|| tcg(&turns)),
        ];
        let id = judge(&latin1).id();
        for text in texts.into_iter().flatten() {
            let verdict = judge(format!("{text}\r\n"));
            assert_eq!(
                (verdict.score(), verdict.board(), verdict.id()),
                (Some(game.score()), Some(game.board()), id),
                "{text}"
            );
            assert!(id.is_some() && verdict.evidence() == Some(Evidence::Logged));
        }
    }
}

#[test]
fn a_downloads_name_claims_its_score() {
    let (game, turns) = game_under(Rules::default(), 1);
    let named = |name: &str| -> Verdict {
        let entries = Vec::from_iter(
            Reader::new(verse_new(&turns).as_bytes(), name, &ReadOptions::default()).entries(),
        );
        Verifier::default().verify_batch(&entries).remove(0)
    };
    let honest = named(&format!("downloads/player_1_4x4_2026-12-25_{} (1).vrs", game.score()));
    assert_eq!(
        (honest.is_valid(), honest.player(), honest.checked().count()),
        (true, Some("player_1"), 1)
    );
    assert_eq!(codes(&named("player_4x4_2026-12-25_99996.vrs")), ["score_mismatch"]);
    assert_eq!(named("game_2.vrs").checked().count(), 0);
}

#[test]
fn a_move_that_changes_nothing_is_a_fault_where_every_move_has_a_spawn() {
    assert_eq!(codes(&judge("replay_ $(")), ["spawn_after_no_op"]);
}

#[test]
fn rpl1_undoes_and_refuses_variants() {
    let game = &turns(1)[..10];
    let undone = judge(rpl1(game, &[0x80, 5, 0x81, 2, 5, 0x83, 101, 1, 0]));
    assert_eq!((undone.undos(), undone.id()), (3, judge(rpl1(&game[..7], &[])).id()));
    for variant in [
        &b"\x83\x02\x09fibonacci"[..],
        b"\x83\x01\x08diag_4x4",
        b"\x83\x08\x01\x08",
        b"\x85\x05\x00\x00\x00",
        b"\x86",
    ] {
        assert_eq!(codes(&judge(rpl1(game, variant))), ["unsupported"]);
    }
    assert_eq!(codes(&judge(rpl1(game, &[0x81, 0xff, 0xff, 0x7f, 0]))), ["malformed"]);
    assert_eq!(codes(&judge(rpl1(game, &[]).replace("B64_UlBMMU", "B64_UlBMMV"))), ["malformed"]);
}

#[test]
fn tcg_points_are_claims_and_other_games_are_refused() {
    let mut game = turns(1);
    game[20].points += 8;
    assert_eq!(judge(tcg(&game)).problems()[0].move_number(), Some(21));
    assert_eq!(codes(&judge("a:b@1|011223#L41|b@2")), ["unsupported"]);
}

#[test]
fn a_saved_game_is_indexed_by_column() {
    let tile = |value| format!(r#"{{"position": {{"x": 0, "y": 0}}, "value": {value}}}"#);
    let state = |score| {
        format!(
            r#"{{"grid": {{"size": 2, "cells": [[{}, {}], [null, {}]]}}, "score": {score}, "over": false}}"#,
            tile(8),
            tile(4),
            tile(2)
        )
    };
    for text in [state(20), format!("'{}'", state(20)), format!("{:?}", state(20))] {
        let verdict = judge(text);
        assert_eq!(
            (verdict.status().name(), verdict.board()),
            ("consistent", Some(&board("8 . / 4 2")))
        );
    }
    assert_eq!(codes(&judge(state(24))), ["impossible_score"]);
}

/// A game played by the other crate, in both its formats.
fn peer_game(seed: u32, cols: usize, rows: usize) -> (SeededRecording, Recording) {
    let (mut board, mut moves, mut history) =
        (initialize_board(cols, rows, seed, 2), Vec::new(), Vec::new());
    let routine = [PeerMove::DOWN, PeerMove::LEFT, PeerMove::RIGHT, PeerMove::UP];
    for _ in 0..400 {
        let before = board.tiles;
        let Some(direction) =
            routine.into_iter().find(|&direction| board.move_in_direction(direction).is_ok())
        else {
            break;
        };
        let spawn = board.get_random_tile_to_add().unwrap();
        board.set_tile(spawn.x, spawn.y, spawn.value);
        moves.push(direction);
        history.push((before, direction, Some(spawn)));
    }
    (
        SeededRecording::new(seed, cols, rows, moves),
        Recording { width: cols, height: rows, history },
    )
}

#[test]
fn the_other_crates_games_get_its_scores() {
    for (seed, (cols, rows)) in
        (1..=18).zip([(4, 4), (3, 3), (5, 5), (2, 3), (4, 3), (6, 6)].into_iter().cycle())
    {
        let (seeded, boards) = peer_game(seed * 7919, cols, rows);
        let text = String::from(&seeded);
        let (verdict, expected) = (judge(&text), unified::validate(&text).unwrap());
        assert_eq!(
            (verdict.is_valid(), verdict.score()),
            (true, Some(expected.score_end as u64)),
            "{text}"
        );
        assert_eq!(verdict.evidence(), Some(Evidence::Seeded));
        if (cols, rows) == (4, 4) {
            assert_eq!(judge(boards.to_string()).board(), verdict.board());
        }
    }
}

#[test]
fn a_paid_break_is_allowed_exactly_where_the_other_crate_allows_it() {
    let (mut allowed, mut refused) = (0, 0);
    for (seed, side) in [(1, 4), (2, 4), (3, 3), (4, 5)] {
        let game = peer_game(seed, side, side).0;
        for (length, breaks) in [
            (10, 1),
            (game.moves.len() - 3, 1),
            (game.moves.len() - 3, 3),
            (game.moves.len() - 3, 4),
            (game.moves.len(), 1),
        ] {
            let moves = [&game.moves[..length], &vec![PeerMove::BREAK; breaks]].concat();
            let text = String::from(&SeededRecording::new(seed, side, side, moves));
            match unified::validate(&text) {
                Ok(expected) => {
                    let claiming = |score| judge(format!("{text}\nScore: {score}\n"));
                    assert!(
                        claiming(expected.score).is_valid()
                            && claiming(expected.score_end).is_valid()
                    );
                    assert_eq!(codes(&claiming(expected.score + 4)), ["score_mismatch"]);
                    assert_eq!(judge(&text).score(), Some(expected.score_end as u64));
                    assert!(notes(&judge(&text)).contains("paid break"));
                    assert_eq!(
                        codes(&common::judge_under(common::policy("rules=classic"), &text)[0]),
                        ["rules_mismatch"]
                    );
                    allowed += 1;
                }
                Err(_) => {
                    assert_eq!(codes(&judge(&text)), ["illegal_break"], "{text}");
                    refused += 1;
                }
            }
        }
    }
    assert!(allowed >= 3 && refused >= 3);
}

#[test]
fn an_unmarked_break_is_found_between_frames_and_any_other_loss_of_tiles_is_a_fault() {
    let turns = turns(1);
    let last = turns[turns.len() - 4];
    let going_on = |board: tileproof_core::Board| {
        let direction: Direction = board.legal_moves().iter().next().unwrap();
        format!("{}:{};{}", oispa_v1(&turns[..last.number]), flat(&board, "."), direction as u8)
    };
    let mut cleared = tileproof_record::PaidBreak::clear(&last.after);
    assert!(
        last.score > 1000 && notes(&judge(going_on(cleared))).contains("paid break was used 1")
    );
    cleared.set(cleared.tiles().map(|found| found.cell).last().unwrap(), None);
    assert_eq!(
        judge_all(going_on(cleared))[0].problems()[0].move_number(),
        Some(last.number as u64)
    );
}
