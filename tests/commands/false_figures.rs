//! No command repeats a figure that `verify` rejects, or a secret that it was given by mistake.

use std::fs;

use serde_json::Value;

use crate::common::{Sandbox, repository};

/// A log that starts some moves in, with 100,000 added to each score.
fn forged_log() -> String {
    let honest = fs::read_to_string(repository("fixtures/steps.jsonl")).unwrap();
    let forge = |line: &str| {
        let mut step: Value = line.parse().unwrap();
        step["score"] = (step["score"].as_u64().unwrap() + 100_000).into();
        format!("{step}\n")
    };
    honest.lines().skip(5).map(forge).collect()
}

#[test]
fn stats_and_review_name_a_forged_score_and_do_not_count_it() {
    let sandbox = Sandbox::new();
    sandbox.write("forged.jsonl", forged_log());
    let stats = sandbox.run(&["stats", "--per-game", "--json", "forged.jsonl"]);
    assert!(stats.status == 1 && stats.stderr.contains("forged.jsonl: "), "{stats:?}");
    let review = sandbox.run(&["review", "--json", "forged.jsonl"]);
    for run in [stats, review] {
        assert!(run.status == 1 && run.json()[0]["score"].as_u64() < Some(10_000), "{run:?}");
    }
}

#[test]
fn a_claim_that_needs_an_unlikely_share_of_fours_gets_the_audits_figure() {
    let claim = r#"{"board": "512 256 . . / 2 . . . / . . . . / . . 2 .", "score": 5888}"#;
    let sandbox = Sandbox::new();
    let audit = sandbox.pipe(&["audit", "--json", "-"], claim).stdout;
    let verdict = sandbox.pipe(&["verify", "-"], claim);
    assert_eq!(verdict.status, 3);
    let figure = verdict.stdout.split_once("(p = ").unwrap().1.split_once(')').unwrap().0;
    let of_audit: f64 =
        audit.split_once("\"p\":").unwrap().1.split([',', '}']).next().unwrap().parse().unwrap();
    assert_eq!(figure, format!("{of_audit:.0e}"));
}

#[test]
fn the_digits_of_a_key_are_quoted_nowhere() {
    let sandbox = Sandbox::new();
    let digits = "ab12cd34".repeat(8);
    for run in [
        sandbox.pipe(&["verify", "-"], &digits),
        sandbox.pipe(
            &["verify", "-"],
            format!(r#"{{"seed": "1", "moves": "L", "size": "{digits}"}}"#),
        ),
        sandbox.run(&["verify", &digits]),
        sandbox.run(&["verify", "--size", &digits, "game.json"]),
        sandbox.run(&[&digits]),
    ] {
        assert!(run.status == 2 && !format!("{run:?}").contains("cd34ab12"), "{run:?}");
    }
}

#[test]
fn convert_needs_lossy_to_drop_the_fields_of_a_wrapper() {
    let sandbox = Sandbox::new();
    let wrapped = r#"{"contest": 7, "games": [{"seed": "42", "moves": "DL"}]}"#;
    let refused = sandbox.pipe(&["convert", "--to", "json", "-"], wrapped);
    assert!(refused.status == 2 && refused.stderr.contains("\"contest\""), "{refused:?}");
    assert_eq!(sandbox.pipe(&["convert", "--to", "json", "--lossy", "-"], wrapped).status, 0);
}

#[test]
fn a_damaged_parquet_file_prints_no_panic() {
    let sandbox = Sandbox::new();
    let whole = fs::read(repository("fixtures/cases/arrays/uuid-ids.parquet")).unwrap();
    for (number, at) in (4..whole.len()).step_by(whole.len() / 300).enumerate() {
        let mut damaged = whole.clone();
        damaged[at] ^= 0xff;
        sandbox.write(&format!("{number}.parquet"), damaged);
    }
    let run = sandbox.run(&["verify", "--quiet", "."]);
    assert!(run.status == 2 && !run.stderr.contains("panicked"), "{run:?}");
}

#[test]
fn convert_needs_lossy_to_drop_the_meta_of_a_wrapper() {
    let wrapped = r#"{"meta": {"event": "cup"}, "games": [{"seed": "42", "moves": "DL"}]}"#;
    let refused = Sandbox::new().pipe(&["convert", "--to", "json", "-"], wrapped);
    assert!(refused.status == 2 && refused.stderr.contains("\"meta\""), "{refused:?}");
}

#[test]
fn stats_names_a_false_claim_that_has_no_moves() {
    let games = r#"{"seed": "42", "moves": "DL"}
{"board": [[2, 4, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]], "score": 99996}"#;
    let run = Sandbox::new().pipe(&["stats", "-"], games);
    assert!(run.status == 1 && run.stderr.contains("99996"), "{run:?}");
}
