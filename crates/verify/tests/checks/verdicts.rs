//! What a verdict and a summary report.

use serde_json::json;
use tileproof_record::{ReadErrorKind, Replay};
use tileproof_verify::{Code, Evidence, Run, Status, Verdict, Verifier};

use crate::common::{board, judge, policy};
use crate::{SPAWNS, listed, problems, resumed, seeded, submit, verify};

#[test]
fn a_verdict_gives_the_computed_figures() {
    let verdict = submit("", &seeded("UUDLUZDR", r#", "player": "Zoë""#));
    assert_eq!((verdict.player(), verdict.seed()), (Some("Zoë"), Some(&42.into())));
    assert_eq!(
        (verdict.evidence(), verdict.rules()),
        (Some(Evidence::Seeded), Some(Default::default()))
    );
    assert_eq!((verdict.moves(), verdict.skipped(), verdict.undos()), (Some(4), 2, 1));
    assert_eq!((verdict.max_tile().unwrap().value(), verdict.fours()), (4, Some(0)));
    assert_eq!(
        (verdict.ticket_id(), verdict.source().unwrap().to_string().starts_with("submission")),
        (None, true)
    );
}

#[test]
fn a_game_without_a_source_or_ids_is_judged_the_same() {
    for log in [seeded("DLDR", ""), seeded("DLUZDR", ""), listed("DLDR", SPAWNS, "")] {
        let replay: Replay = log.parse().unwrap();
        let verdict = Verifier::default().without_ids().verify(&replay);
        assert_eq!((verdict.is_valid(), verdict.score(), verdict.id()), (true, Some(8), None));
        assert!(verify(&replay).id().is_some() && verdict.source().is_none());
    }
    assert_eq!(*Verifier::new(policy("strict")).without_ids().policy(), policy("strict"));
}

#[test]
fn a_repeated_fault_is_one_problem_with_a_count() {
    let verdict = verify(&resumed(". 4 / 8 16", None, "LUUU", &[(0, 1, 2)]));
    assert_eq!(
        problems(&verdict),
        ["move_after_game_over: the game was already over (3 times, first at move 2)"]
    );
    let found = json!(verdict.problems()[0]);
    assert_eq!((&found["count"], &found["move"]), (&json!(3), &json!(2)));
    assert_eq!(verdict.problems()[0].boards().unwrap().before, Some(board("4 2 / 8 16")));
    assert_eq!(judge(listed("DLD", SPAWNS, "")).problems()[0].boards(), None);
}

#[test]
fn a_verdict_writes_the_json_that_it_serializes_as() {
    for log in [seeded("DLDR", r#", "player": "\"Zoë\"\n", "score": 4"#), seeded("?", "")] {
        let verdict = judge(log);
        let mut written = Vec::new();
        verdict.write_json(&mut written).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), serde_json::to_string(&verdict).unwrap());
    }
}

#[test]
fn each_kind_of_unreadable_input_has_its_code() {
    use ReadErrorKind::{Io, Malformed, NotAGameLog, OverLimit, Unsupported};
    assert_eq!(
        [Malformed, Unsupported, OverLimit, NotAGameLog, Io].map(|kind| Code::from(kind).name()),
        ["malformed", "unsupported", "over_limit", "not_a_game_log", "io_error"]
    );
    assert_eq!(Verdict::default().status(), Status::Unreadable);
}

#[test]
fn a_run_has_the_status_of_its_gravest_game() {
    let mut summary = Run::default();
    assert_eq!((summary.total(), summary.status()), (0, Status::Unreadable));
    for (log, status) in [
        (seeded("D", ""), Status::Valid),
        (r#"{"board": "2 2 / . .", "score": 0}"#.into(), Status::Consistent),
        (seeded("D", r#", "score": 4"#), Status::Invalid),
        (seeded("D", ""), Status::Invalid),
        (seeded("?", ""), Status::Unreadable),
    ] {
        summary.verify_submission(log.as_bytes());
        assert_eq!(summary.status(), status);
    }
    summary.merge(summary.clone());
    assert_eq!(summary.to_string(), "10 games: 4 valid, 2 invalid, 2 consistent, 2 unreadable");
}

#[test]
fn the_readers_notes_are_passed_on() {
    let mut replay: Replay = seeded("D", "").parse().unwrap();
    replay.notes.push(tileproof_record::Note::Title("Scores".into()));
    assert_eq!(verify(&replay).notes()[0].to_string(), "skipped the title \"Scores\"");
}

#[test]
fn an_input_with_no_game_fails_its_run() {
    let mut run = Run::new(Verifier::default());
    assert_eq!(run.read(seeded("D", "").as_bytes(), "game").count(), 1);
    assert_eq!(run.read(&b"\n"[..], "blank").count(), 0);
    assert_eq!(run.status(), Status::Unreadable);
}

#[test]
fn text_cannot_turn_around_or_command_a_runner() {
    let shown = |text| tileproof_record::text::Printable(text).to_string();
    assert_eq!(shown("a\u{202e}b ##vso[x] ##[y]"), r"a\u{202e}b \u{23}#vso[x] \u{23}#[y]");
    assert_eq!([" ::error", ":-)"].map(shown), [r" \u{3a}:error", ":-)"]);
}
