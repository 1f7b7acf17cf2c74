//! Other people's real files, held to the answers that come with them.

use std::path::PathBuf;

use serde_json::{Value, json};
use tileproof_verify::{Run, Verifier};

#[test]
#[ignore = "needs the folder named by TILEPROOF_CORPUS"]
fn every_file_gives_its_expected_answer() {
    let corpus = PathBuf::from(
        std::env::var_os("TILEPROOF_CORPUS").expect("TILEPROOF_CORPUS names the corpus"),
    );
    let files: Vec<Value> =
        serde_json::from_slice(&std::fs::read(corpus.join("expected.json")).unwrap()).unwrap();
    let mut differences = Vec::new();
    for file in &files {
        let name = file["file"].as_str().unwrap();
        // The answers are about the steps, and a made-up game need not follow from the seed in it.
        let mut run = Run::new(Verifier::new(crate::common::policy("allow=spawn_mismatch")));
        let verdicts =
            Vec::from_iter(run.read(std::fs::File::open(corpus.join(name)).unwrap(), name));
        let found = json!(verdicts);
        // Logs of events with no boards are not read, and must say so.
        if name.contains("json-plies") || name.contains("text-keys") {
            assert!(
                found.as_array().unwrap().iter().all(|game| game["verdict"] == "unreadable"),
                "{name}"
            );
            continue;
        }
        let also = file["also"].as_array().cloned().unwrap_or_default();
        let mut problems =
            Vec::from_iter(verdicts.iter().flat_map(|verdict| verdict.problems().to_vec()));
        problems.extend(run.problems());
        for code in
            also.iter().filter(|code| !problems.iter().any(|found| *code == found.code().name()))
        {
            differences.push(format!("{name}: no {code}"));
        }
        let expected = file["games"].as_array().unwrap();
        let count = file["totals"]["games"].as_u64().unwrap_or(expected.len() as u64);
        if found[0]["verdict"] != "unreadable" && found.as_array().unwrap().len() as u64 != count {
            differences.push(format!("{name}: not {count} games"));
        }
        for (expected, found) in expected.iter().zip(found.as_array().unwrap()) {
            differences.extend(
                compare(expected, found, &also)
                    .into_iter()
                    .map(|key| format!("{name}: {key} of {found}")),
            );
        }
    }
    assert!(files.len() > 30 && differences.is_empty(), "{}", differences.join("\n"));
}

/// The keys in which a verdict differs from the expected one. `also` has the codes of problems
/// that the file has beside those of its steps.
fn compare(expected: &Value, found: &Value, also: &[Value]) -> Vec<&'static str> {
    let problems = found["problems"].as_array().unwrap();
    let is_also = |problem: &Value| also.contains(&problem["code"]);
    let in_play = Vec::from_iter(
        problems.iter().filter(|problem| !problem["move"].is_null() && !is_also(problem)),
    );
    let has_false_score =
        expected.get("claimed_score").is_some_and(|claimed| *claimed != expected["score"]);
    let verdict = match expected["verdict"].as_str().unwrap() {
        "not a game log" => {
            return Vec::from_iter((problems[0]["code"] != "not_a_game_log").then_some("code"));
        }
        "impossible score for this board" => {
            return Vec::from_iter((problems[0]["code"] != "impossible_score").then_some("code"));
        }
        _ if has_false_score || problems.iter().any(is_also) => "invalid",
        verdict => verdict,
    };
    let figures = ["size", "moves", "score", "max_tile", "over"]
        .map(|key| (key, expected.get(key), found[key].clone()));
    let others = [
        ("verdict", Some(&json!(verdict)), found["verdict"].clone()),
        ("skipped", expected.get("idle_steps"), found["skipped"].clone()),
        (
            "first fault",
            expected["first_bad"].get("step"),
            in_play.first().map_or(Value::Null, |fault| fault["move"].clone()),
        ),
        (
            "faults",
            expected.get("bad_steps"),
            json!(in_play.iter().filter_map(|fault| fault["count"].as_u64()).sum::<u64>()),
        ),
        (
            "false score",
            Some(&json!(has_false_score)),
            json!(
                problems
                    .iter()
                    .any(|problem| problem["code"] == "score_mismatch" && !is_also(problem))
            ),
        ),
    ];
    let all = figures.into_iter().chain(others);
    all.filter(|(_, expected, found)| expected.is_some_and(|expected| expected != found))
        .map(|(key, ..)| key)
        .collect()
}
