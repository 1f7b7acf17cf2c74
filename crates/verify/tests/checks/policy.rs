//! Each demand of a policy, met and not met.

use tileproof_record::{Replay, Spawns};
use tileproof_verify::Verifier;

use crate::common::{codes, judge_under, notes, policy};
use crate::{SPAWNS, assert_valid, listed, problems, resumed, seeded, step, submit};

const SCORE: &str = r#", "score": 8"#;

#[test]
fn a_demand_is_made_by_its_setting_or_its_preset_and_by_no_other() {
    let partial = step("8 . 2 / . . 4", "left", "8 2 . / 4 . 2", "");
    let cases: [(&str, String, &[&str]); 7] = [
        ("not_seeded", listed("DLDR", SPAWNS, SCORE), &["ranked", "require_seeded"]),
        ("no_score_claim", seeded("DLDR", ""), &["ranked", "require_score"]),
        ("undo_used", seeded("DLUZDR", SCORE), &["ranked", "forbid_undo"]),
        ("skipped_moves", seeded("UDLDR", SCORE), &["strict", "forbid_skipped"]),
        ("unknown_key", seeded("DLDR", r#", "bonus": 1"#), &["ranked", "strict"]),
        ("partial_log", partial, &["strict"]),
        ("not_finished", seeded("DLDR", SCORE), &["require_finished"]),
    ];
    let settings = "ranked strict require_seeded require_score forbid_undo forbid_skipped \
        require_finished single check_four_rate";
    for (code, log, demanding) in cases {
        assert_valid(&submit("", &log));
        let demands = |setting: &&str| codes(&submit(setting, &log)).contains(&code);
        assert_eq!(Vec::from_iter(settings.split(' ').filter(demands)), demanding, "{code}");
    }
    assert_valid(&submit(&settings.replace("require_finished", ""), &seeded("DLDR", SCORE)));
}

#[test]
fn a_finished_game_is_one_that_is_shown_to_be_over() {
    assert_valid(&submit("require_finished", &step(". 4 / 8 16", "left", "4 2 / 8 16", "")));
    let without_last_spawn = resumed(". 4 / 8 16", None, "L", &[]);
    let verdict = Verifier::new(policy("require_finished")).verify(&without_last_spawn);
    assert_eq!(codes(&verdict), ["not_finished"]);
}

#[test]
fn another_programs_seed_is_a_seed_but_is_not_ranked() {
    let mut replay: Replay = listed("DLDR", SPAWNS, SCORE).parse().unwrap();
    replay.spawns =
        Spawns::Generated { seed: "1".into(), spawns: replay.spawns.list().unwrap().into() };
    let under = |settings| Verifier::new(policy(settings)).verify(&replay);
    assert_valid(&under("require_seeded"));
    assert_eq!(codes(&under("ranked")), ["not_seeded"]);
}

#[test]
fn pinned_rules_are_required_and_override_the_preset() {
    for (settings, stated, mismatch) in [
        ("size=5x5", r#""size": "4x4""#, Some("a 5x5 board, and the game has 4x4")),
        ("four_percent=0", r#""four_percent": 10"#, Some("0% 4s, and the game has 10%")),
        ("ranked", r#""four_percent": 11"#, Some("10% 4s, and the game has 11%")),
        (
            "ranked",
            r#""rules": "tutorial""#,
            Some("classic rules, and the game has tutorial rules"),
        ),
        ("ranked size=5x5", r#""size": "5x5""#, None),
        ("ranked four_percent=0", r#""four_percent": 0"#, None),
        ("ranked rules=tutorial", r#""rules": "tutorial""#, None),
    ] {
        let verdict = submit(settings, &seeded("", &format!(", \"score\": 0, {stated}")));
        let expected = mismatch.map(|what| format!("rules_mismatch: the policy requires {what}"));
        assert_eq!(problems(&verdict), expected.as_slice(), "{settings}");
    }
}

#[test]
fn a_log_that_cannot_state_its_rules_gets_the_pinned_ones() {
    let verdict = submit("four_percent=0", &step("2 . / . 2", "left", "2 4 / 2 .", ""));
    assert_eq!(codes(&verdict), ["odd_spawn_value"]);
}

#[test]
fn a_pinned_seed_is_not_met_by_listing_its_spawns() {
    assert_eq!(
        problems(&submit("seed=42", &listed("DLDR", SPAWNS, ""))),
        [r#"seed_mismatch: the policy requires the seed "42", and the game has none"#]
    );
}

#[test]
fn a_ranked_game_on_a_seed_of_the_players_choice_gets_a_warning() {
    let warns = |settings, log: &str| notes(&submit(settings, log)).contains("chose the seed");
    let game = seeded("DLDR", SCORE);
    assert!(warns("ranked", &game));
    assert!(!warns("", &game) && !warns("ranked seed=42", &game));
    assert!(!warns("ranked", &listed("DLDR", SPAWNS, SCORE)));
}

#[test]
fn an_unknown_key_is_named_where_it_is_allowed() {
    let verdict = submit("", &seeded("", r#", "bonus": 1"#));
    assert_eq!(verdict.unchecked(), ["bonus"]);
}

#[test]
fn unknown_keys_that_are_long_or_many_are_all_accounted_for() {
    let stem = "q".repeat(64);
    let alike = submit("", &seeded("", &format!(r#", "{stem}a": 1, "{stem}b": 2"#)));
    assert_eq!(alike.unchecked(), [format!("{stem}..."), format!("{stem}...")]);

    let keys = String::from_iter((0..67).map(|number| format!(r#", "extra{number}": 1"#)));
    let many = submit("", &seeded("", &keys));
    assert_eq!(many.unchecked()[63..], ["extra63", "3 more"]);
}

#[test]
fn a_submission_is_exactly_one_game_under_any_policy() {
    let two = format!("{0}\n{0}\n", seeded("DLDR", ""));
    for settings in ["", "single"] {
        let verdict = submit(settings, &two);
        assert_eq!((codes(&verdict), verdict.id()), (vec!["multiple_games"], None));
        assert_eq!(submit(settings, "").status().name(), "unreadable");
    }
    let valid =
        |settings| judge_under(policy(settings), &two).iter().filter(|v| v.is_valid()).count();
    assert_eq!((valid(""), valid("single")), (2, 0));
}

#[test]
fn a_replay_of_a_game_admits_its_undos() {
    let mut game = tileproof_core::Game::new(Default::default(), 42.into());
    game.play(tileproof_core::Direction::Down).unwrap();
    game.undo();
    game.undo();
    let verdict = tileproof_verify::Verifier::new(crate::common::policy("ranked"))
        .verify(&Replay::from(&game));
    assert_eq!((verdict.undos(), codes(&verdict)), (1, vec!["undo_used"]));
}
