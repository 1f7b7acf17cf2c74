//! Other programs' formats.

use crate::common::writers::{oispa_v1, rpl1, tcg, verse_new, verse_old};
use crate::common::{board, codes, flat, game_under, judge, notes, read_from, turns};
use tileproof_core::{Direction, RuleSet, Rules};
use tileproof_logs::{ReadOptions, Reader};
use tileproof_verify::{Evidence, Verdict, Verifier};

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
    let other_size = named(&format!("player_3x3_2026-12-25_{}.vrs", game.score()));
    assert_eq!(codes(&other_size), ["conflicting_claims"]);
    for name in ["game_2.vrs", "player_4x4_yesterday_2.vrs", "player_4x4_2026-12-25_2nd.vrs"] {
        assert_eq!(named(name).checked().count(), 0, "{name}");
    }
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
        read_from(going_on(cleared))[0].problems()[0].move_number(),
        Some(last.number as u64)
    );
}

#[test]
fn a_file_that_is_cut_or_out_of_order_is_refused() {
    let whole = verse_new(&turns(1)[..5]);
    let cut = String::from_iter(whole.chars().take(whole.chars().count() - 1));
    for (text, code) in [
        (&cut[..], "malformed"),
        ("4x4-1_000", "malformed"),
        ("4x4-1_00000o", "malformed"),
        ("replay_!", "malformed"),
        ("a:b@1|0111#D#L|b@2", "malformed"),
        ("a:b@1|0111#D2131|b@2", "malformed"),
        ("a:b@1|01|b@2", "unsupported"),
        ("::3:4:4:1:AQ", "unsupported"),
        ("::2:4:4:1:AQ\nscore: 0\nScore: 4", "malformed"),
    ] {
        assert_eq!(codes(&judge(text)), [code], "{text}");
    }
}

#[test]
fn oispa_v2_is_dealt_by_its_own_generator() {
    // From seed 1 its draws, modulo the empty cells and 4, give these tiles. `Aw` is the move down.
    assert_eq!(
        judge("::2:4:4:1:AA").board(),
        Some(&board(". . . . / . 2 2 . / . . . . / . . . ."))
    );
    let played = judge("::2:4:4:1:Aw\nmoves: 1");
    assert_eq!(
        (played.is_valid(), played.board()),
        (true, Some(&board(". . . . / . . 4 . / . . . . / . 2 2 .")))
    );
    assert_eq!(codes(&judge("::2:4:4:1:Aw\nscore: 400")), ["score_mismatch"]);
}
