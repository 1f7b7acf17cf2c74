//! The sites' games against their seeds. The files were dealt and written by the sites' own code.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tileproof_verify::{Code, Evidence, Note, Policy, Site, Status, Verdict, Verifier};

const PREFIX: &str = "REPLAY_v1RPL_B64_";

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../fixtures/cases/sites/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn judge(input: &[u8], policy: &str) -> Verdict {
    Verifier::new(Policy::from_toml(policy.as_bytes()).unwrap()).verify_submission(input)
}

fn codes(verdict: &Verdict) -> Vec<&str> {
    verdict.problems().iter().map(|problem| problem.code().name()).collect()
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

fn sealed(body: Vec<u8>) -> Vec<u8> {
    [&body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
}

/// An RPL1 file with some bytes replaced, without its base64.
fn edited(name: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let record = STANDARD.decode(&file(name).trim_ascii()[PREFIX.len()..]).unwrap();
    sealed(replaced(&record[..record.len() - 4], old, new))
}

#[test]
fn honest_games_follow_from_their_seeds() {
    for (name, site, score) in [
        ("hpr1-3x4.hpr", Site::Tablebase, 1724),
        ("hpr1-4x4.hpr", Site::Tablebase, 1396),
        ("hpr2-4x4.hpr", Site::Tablebase, 2668),
        ("tablebase-ranked.txt", Site::Tablebase, 2780),
        ("tablebase-ranked-ai.txt", Site::Tablebase, 1304),
        ("next-3x3-undo-forced.txt", Site::Next, 4684),
        ("next-3x3-undo-seq1.txt", Site::Next, 392),
        ("next-4x4-seq1.txt", Site::Next, 3220),
        ("next-4x4-seq2.txt", Site::Next, 2348),
    ] {
        let verdict = judge(&file(name), &format!("site = '{site}'\nfour_percent = 10"));
        assert!(verdict.is_valid(), "{name}: {verdict}");
        assert_eq!((verdict.evidence(), verdict.score()), (Some(Evidence::Site), Some(score)));
        assert!(verdict.notes().iter().any(|note| matches!(note, Note::SiteSeed { .. })));
        assert!(codes(&judge(&file(name), "ranked = true")).contains(&"not_seeded"));
    }
    assert_eq!(codes(&judge(&file("hpr1-4x4.hpr"), "site = '2048next'")), ["not_seeded"]);
    assert_eq!(
        codes(&judge(br#"{"seed": "1", "moves": "L"}"#, "site = '2048next'")),
        ["not_seeded"]
    );
}

#[test]
fn a_forged_spawn_is_found_at_its_move_and_can_be_allowed() {
    for (name, entry) in [
        ("hpr1-3x4-forged.hpr", Some(1)),
        ("hpr1-4x4-forged.hpr", Some(30)),
        ("hpr2-4x4-forged.hpr", Some(55)),
        ("tablebase-ranked-forged.txt", Some(40)),
        ("next-4x4-seq2-forged.txt", Some(50)),
        ("next-3x3-undo-forced-forged.txt", Some(1558)),
        ("next-3x3-undo-seq1-forged.txt", None),
    ] {
        let verdict = judge(&file(name), "");
        assert_eq!(codes(&verdict), ["spawn_mismatch"], "{name}");
        assert!(entry.is_none() || verdict.problems()[0].move_number() == entry, "{verdict}");
        let allowed = judge(&file(name), "allow = ['spawn_mismatch']");
        assert_eq!((allowed.status(), allowed.evidence()), (Status::Valid, Some(Evidence::Logged)));
        assert!(allowed.unchecked().contains(&"seed".into()));
        assert!(allowed.to_string().contains("allowed: "), "{allowed}");
        assert!(!judge(&file(name), "allow = ['spawn_mismatch']\nsite = 'tablebase'").is_valid());
    }
    let ours = br#"{"seed": "42", "moves": "", "spawns": [[0, 0, 2], [3, 3, 2]]}"#;
    assert_eq!(judge(ours, "allow = ['spawn_mismatch']").problems()[0].code(), Code::SpawnMismatch);
}

#[test]
fn a_game_that_cannot_be_checked_is_logged_unless_the_check_is_demanded() {
    let unranked = edited("next-4x4-seq1.txt", b"\x19standard_4x4_pow2_no_undo", b"\x09board_4x4");
    for game in [unranked, file("tb-adversarial.txt")] {
        let verdict = judge(&game, "");
        assert_eq!((verdict.status(), verdict.evidence()), (Status::Valid, Some(Evidence::Logged)));
        assert!(verdict.unchecked().contains(&"seed".into()));
        assert!(verdict.notes().iter().any(|note| matches!(note, Note::SeedNotChecked(_))));
        assert_eq!(judge(&game, "site = 'tablebase'").status(), Status::Unreadable);
    }
    assert_eq!(judge(&file("tb-adversarial.txt"), "").fours(), None);
    let older = edited("next-4x4-seq1.txt", b"\x06424242", b"\x06424243");
    assert!(judge(&older, "").problems()[0].message().contains("older build"));
    assert_eq!(judge(&older, "").status(), Status::Unreadable);
    assert!(judge(&older, "allow = ['spawn_mismatch']").is_valid());
}

#[test]
fn a_modes_name_is_a_claim() {
    assert!(codes(&judge(&file("next-undo-in-no-undo.txt"), "")).contains(&"undo_used"));
    assert_eq!(codes(&judge(&edited("next-4x4-seq1.txt", b"_4x4_", b"_3x3_"), "")), ["malformed"]);
}

#[test]
fn a_ranked_games_rate_is_found_or_demanded() {
    // The seed opens on cells 10 and 13 with rolls of 1 and 883. Down then spawns on 7 with 826.
    let game = |seed: u128, first: u8| {
        let head = [&b"RPL1\x44\x00\x02"[..], &[first, 13, 0x83, 100, 17, 2], &seed.to_be_bytes()];
        sealed([&head.concat()[..], &[2 | 7 << 2, 50]].concat())
    };
    let short = game(0x9e3779b9_243f6a88_b7e15162_12345678, 10 | 16);
    assert!(judge(&short, "").to_string().contains("match 10 to 80%"));
    assert!(judge(&short, "four_percent = 50").is_valid());
    assert_eq!(codes(&judge(&short, "four_percent = 5")), ["rules_mismatch"]);
    assert_eq!(
        codes(&judge(&file("tablebase-ranked.txt"), "four_percent = 20")),
        ["rules_mismatch"]
    );
    assert_eq!(codes(&judge(&game(1, 10), "")), ["malformed"]);
}

#[test]
fn an_hpr_file_may_be_gzipped_and_a_damaged_one_is_refused() {
    let whole = file("hpr2-4x4.hpr");
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(&whole).unwrap();
    let packed = packed.finish().unwrap();
    assert!(judge(&packed, "").is_valid());
    for (damaged, code) in [
        (packed[..packed.len() - 20].to_vec(), "io_error"),
        (whole[..whole.len() - 1].to_vec(), "malformed"),
        (whole[..40].to_vec(), "malformed"),
        (replaced(&whole, b"HPR2", b"HPR1"), "malformed"),
        (replaced(&whole, b"HPR2", b"HPR3"), "unsupported"),
        (replaced(&whole, b"4x4", b"5x5"), "unsupported"),
        (replaced(&whole, b"rules_version", b"rules_edition"), "unsupported"),
        (replaced(&whole, b"0badcafe", b"0badcafg"), "malformed"),
        (replaced(&whole, b"0badcafe", b"00000000"), "malformed"),
        ([&whole[..], &vec![0; 1_000_000]].concat(), "over_limit"),
    ] {
        assert_eq!(codes(&judge(&damaged, "")), [code]);
    }
    let one_move_short = file("hpr1-4x4.hpr");
    let odd_code = [&one_move_short[..], &[0x80, 0, 0, 0, 0]].concat();
    assert_eq!(codes(&judge(&odd_code, "")), ["malformed"]);
    let odd_reason = replaced(&one_move_short, b"game_over", b"power_cut");
    assert!(judge(&odd_reason, "").unchecked().contains(&"reason".into()));
    assert_eq!(
        codes(&judge(&one_move_short[..one_move_short.len() - 5], "")),
        ["end_state_mismatch"]
    );
}

#[test]
fn oispa_v1_is_read_as_its_own_writer_spells_it() {
    assert!(judge(&file("oispa-v1-5x5-break.txt"), "").is_valid());
    for (prefix, end) in [("3x3S", "+;e"), ("", ";e")] {
        let game = format!("{prefix}2.0.0.0.0.4.0.0.0+1,0.2;3:2.2.0.4.0.0.0.0.0{end}");
        let verdict = judge(game.as_bytes(), "");
        assert_eq!((verdict.status(), verdict.moves()), (Status::Valid, Some(1)), "{verdict}");
        assert!(!judge(game.replace(":2.2", ":2.4").as_bytes(), "").is_valid());
    }
}
