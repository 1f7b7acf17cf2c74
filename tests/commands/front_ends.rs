//! The binary, the library, the server and the JavaScript package give the same answers, and know
//! the same settings.
#![cfg(feature = "server")]

use crate::common;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{Sandbox, repository};
use serde_json::{Value, json};
use tileproof_logs::Reading;
use tileproof_record::Format;
use tileproof_record::settings::{Settings, Takes};
use tileproof_verify::{Direction, Game, History, Policy, Replay, Rules, Run, Verifier};

/// 60 short games with listed spawns and no 4, each of which passes alone.
fn games_without_fours() -> String {
    let game = |seed: u64| {
        let mut game = Game::new(Rules::default().with_four_percent(0).unwrap(), seed.into());
        for direction in Direction::ALL.into_iter().cycle().take(30) {
            let _ = game.play(direction);
        }
        let mut replay = Replay::from(&game);
        let history = History::of(&replay).unwrap();
        let spawns = history.opening().tiles().chain(history.steps().filter_map(|step| step.spawn));
        replay.rules = Rules::default();
        replay.spawns = Vec::from_iter(spawns).into();
        replay.to_json().unwrap() + "\n"
    };
    (0..60).map(game).collect()
}

/// Each has an `input` and a `policy`.
fn cases() -> Vec<Value> {
    let read = |name| fs::read_to_string(repository("fixtures").join(name)).unwrap();
    let vectors = read("conformance/verdicts.jsonl");
    let mut cases = Vec::from_iter(vectors.lines().map(|line| serde_json::from_str(line).unwrap()));
    for input in [games_without_fours(), read("faulty-steps.jsonl"), read("claims.csv")] {
        for policy in [
            json!({}),
            json!({"check_four_rate": true, "check_rewards": true}),
            json!({"allow": "four_rate_mismatch", "strict": true}),
        ] {
            cases.push(json!({"input": input, "policy": policy}));
        }
    }
    for case in &mut cases {
        case["policy"] = case.get("policy").cloned().unwrap_or(json!({}));
    }
    cases
}

fn settings(case: &Value) -> impl Iterator<Item = (&String, String)> {
    let typed = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    case["policy"].as_object().unwrap().iter().map(move |(key, value)| (key, typed(value)))
}

fn by_library(case: &Value) -> Value {
    let mut run = Run::new(Verifier::new(serde_json::from_value(case["policy"].clone()).unwrap()));
    let verdicts = Vec::from_iter(run.read(case["input"].as_str().unwrap().as_bytes(), "log"));
    json!({"status": run.status().name(), "problems": run.problems(), "verdicts": verdicts})
}

fn assert_binary_agrees(sandbox: &Sandbox, case: &Value, expected: &Value) {
    let flags = Vec::from_iter(settings(case).map(|(key, value)| match value.as_str() {
        "true" => format!("--{}", key.replace('_', "-")),
        _ => format!("--{}={value}", key.replace('_', "-")),
    }));
    let args = ["verify", "--json", "log"].into_iter().chain(flags.iter().map(String::as_str));
    let run = sandbox.write("log", case["input"].as_str().unwrap()).run(&Vec::from_iter(args));
    let status = ["valid", "invalid", "unreadable", "consistent"][run.status as usize];
    assert_eq!(
        (json!(status), json!(run.json())),
        (expected["status"].clone(), expected["verdicts"].clone())
    );
    for problem in expected["problems"].as_array().unwrap() {
        assert!(run.stderr.contains(problem["message"].as_str().unwrap()), "{}", run.stderr);
    }
}

/// Holds the binary and the server to the library, and returns its answers.
fn agreed_answers(cases: &[Value]) -> Vec<Value> {
    let sandbox = Sandbox::new();
    let mut serve = sandbox.command(&["serve", "--port", "0", "--rate-limit", "0"]);
    let mut server = serve.stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(server.stderr.take().unwrap()).lines().map_while(Result::ok);
    let url = log.find_map(|line| {
        line.split(' ').find(|word| word.starts_with("http://")).map(String::from)
    });
    let url = format!("{}/v1/verify", url.unwrap().trim_end_matches('/'));
    std::thread::spawn(|| log.count());
    let by_server = Vec::from_iter(cases.iter().map(|case| {
        let answer =
            ureq::post(&url).query_pairs(settings(case)).send(case["input"].as_str().unwrap());
        answer.and_then(|mut answer| answer.body_mut().read_to_string())
    }));
    server.kill().unwrap();
    server.wait().unwrap();

    let answers = Vec::from_iter(cases.iter().map(by_library));
    for ((case, expected), served) in cases.iter().zip(&answers).zip(by_server) {
        assert_binary_agrees(&sandbox, case, expected);
        assert_eq!(&serde_json::from_str::<Value>(&served.unwrap()).unwrap(), expected);
    }
    answers
}

#[test]
fn the_binary_the_library_and_the_server_agree() {
    let answers = agreed_answers(&cases());
    let fails_together = |answer: &&Value| answer["problems"][0]["code"] == "four_rate_mismatch";
    let failed =
        Vec::from_iter(answers.iter().filter(fails_together).map(|answer| &answer["status"]));
    assert_eq!(failed, ["invalid"; 2]);
}

#[test]
#[ignore = "needs node, and the package built in crates/wasm/dist"]
fn javascript_agrees_with_them() {
    const SCRIPT: &str = r#"
        import fs from "node:fs";
        import { verifyAll } from "./dist/verify.js";
        for (const { input, policy } of JSON.parse(fs.readFileSync(0, "utf8"))) {
          const all = verifyAll(input, { policy });
          const problems = all.find(({ source }) => source === null)?.problems ?? [];
          const verdicts = all.filter(({ source }) => source !== null);
          console.log(JSON.stringify({ status: all.status, problems, verdicts }));
        }"#;
    let cases = cases();
    let mut node = Command::new("node");
    node.args(["--input-type=module", "--eval", SCRIPT]).current_dir(repository("crates/wasm"));
    let run = common::Run::of(node, json!(cases).to_string().as_bytes());
    assert_eq!(run.json(), agreed_answers(&cases), "{}", run.stderr);
}

fn table<T: Settings>() -> impl Iterator<Item = (&'static str, Takes)> {
    T::ALL.iter().map(|setting| (setting.name, setting.takes))
}

fn source(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

#[test]
fn openapi_has_each_setting_and_no_other() {
    let api: Value = serde_json::from_str(&source("crates/server/openapi.json")).unwrap();
    let parameters = api["paths"]["/v1/verify"]["post"]["parameters"].as_array().unwrap();
    let settings = Vec::from_iter(table::<Policy>().chain(table::<Reading>()));
    for (name, takes) in &settings {
        let schema = &parameters.iter().find(|found| found["name"] == *name).expect(name)["schema"];
        match takes {
            Takes::Switch => assert_eq!(schema["type"], "boolean", "{name}"),
            Takes::OneOf(_, choices) => assert_eq!(schema["enum"], json!(choices), "{name}"),
            Takes::Many(_) => assert_eq!(schema["type"], "array", "{name}"),
            Takes::One(_) => assert_ne!(schema["type"], "boolean", "{name}"),
        }
    }
    assert_eq!(parameters.len(), settings.len() + ["name", "signed"].len());
}

/// The optional keys of a TypeScript interface, sorted.
fn keys_of<'a>(source: &'a str, interface: &str) -> Vec<&'a str> {
    let body = source.split(&format!("interface {interface} ")).nth(1).expect(interface);
    let lines = body.lines().take_while(|line| *line != "}");
    let mut keys = Vec::from_iter(lines.filter_map(|line| Some(line.split_once("?:")?.0.trim())));
    keys.sort_unstable();
    keys
}

#[test]
fn the_typescript_types_have_each_setting_and_format() {
    let judge = source("crates/wasm/js/judge.ts");
    let types = source("crates/wasm/js/types.ts");
    let mut typed = [keys_of(&judge, "Policy"), keys_of(&types, "Rules")].concat();
    let mut policy = Vec::from_iter(table::<Policy>().map(|(name, _)| name).chain(["reading"]));
    // JavaScript decodes text by itself, and its package has no table of time zones.
    let is_left_out =
        |name: &&str| ["encoding", "received_field", "date_order", "time_zone"].contains(name);
    let mut reading =
        Vec::from_iter(table::<Reading>().map(|(name, _)| name).filter(|name| !is_left_out(name)));
    for keys in [&mut typed, &mut policy, &mut reading] {
        keys.sort_unstable();
    }
    assert_eq!((typed, keys_of(&judge, "Reading")), (policy, reading));

    let verdict = source("crates/wasm/js/verdict.ts");
    let union = verdict.split("type Format =").nth(1).unwrap().split(';').next().unwrap();
    assert!(union.split('"').skip(1).step_by(2).eq(Format::ALL.iter().map(|format| format.name())));
}

#[test]
fn the_manual_has_each_setting_and_format() {
    let manual = ["verify", "log-reference", "formats"]
        .map(|page| source(&format!("docs/{page}.md")))
        .concat();
    let settings = table::<Policy>().chain(table::<Reading>()).map(|(name, _)| name);
    for name in settings.chain(Format::ALL.iter().map(|format| format.name())) {
        let spellings = [format!("`{name}`"), format!("`--{}", name.replace('_', "-"))];
        assert!(spellings.iter().any(|spelt| manual.contains(spelt)), "{name}");
    }
}
