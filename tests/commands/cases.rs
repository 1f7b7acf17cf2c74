//! Small logs and submissions, each with the answer that it must get.

use crate::common;
use std::fs;

use crate::common::{Sandbox, repository};
use serde_json::Value;

/// What is wrong with the answer to a case, if anything.
fn miss(case: &Value) -> Option<String> {
    let file = repository("fixtures/cases").join(case["file"].as_str().unwrap());
    let flags = case["flags"].as_array().into_iter().flatten().map(|flag| flag.as_str().unwrap());
    let start = [case["command"].as_str().unwrap_or("verify"), "--json", file.to_str().unwrap()];
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&Vec::from_iter(start.into_iter().chain(flags)));
    command.current_dir(repository(""));
    let run = common::Run::of(command, b"");

    let verdicts =
        Vec::from_iter(run.json().into_iter().filter(|line| line["verdict"].is_string()));
    let problems =
        Vec::from_iter(verdicts.iter().flat_map(|each| each["problems"].as_array().unwrap()));
    let has_code = |code: &Value| problems.iter().any(|problem| problem["code"] == *code);
    let says = |word| {
        problems.iter().any(|problem| problem["message"].to_string().to_lowercase().contains(word))
    };
    let scores = Value::from_iter(verdicts.iter().map(|verdict| verdict["score"].clone()));
    let is_right = !verdicts.is_empty()
        && case["exit"].as_array().unwrap().contains(&run.status.into())
        && case.get("games").is_none_or(|games| *games == verdicts.len())
        && case.get("score").is_none_or(|expected| *expected == scores)
        && case.get("code").is_none_or(has_code)
        && !case.get("not_code").is_some_and(has_code)
        && case["says"].as_str().is_none_or(says);
    (!is_right).then(|| format!("{case}\n{run:?}"))
}

#[test]
fn each_case_gets_its_answer() {
    let cases = fs::read_to_string(repository("fixtures/cases/expected.jsonl")).unwrap();
    let cases =
        Vec::from_iter(cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let misses = Vec::from_iter(cases.iter().filter_map(miss));
    assert!(!cases.is_empty() && misses.is_empty(), "{}", misses.join("\n\n"));
}
