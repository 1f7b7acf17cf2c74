//! `audit` and `diff`.

use crate::common;
use crate::common::{Sandbox, corpus};
use serde_json::{Value, json};
use tileproof_analysis::Strategy;
use tileproof_core::Rules;
use tileproof_record::Replay;
use tileproof_verify::History;

const ALLOW_FOURS: [&str; 2] = ["--allow", "four_rate_mismatch"];

/// The routine's game on `seed`, on an engine that deals `four_percent` 4s.
fn dealt(seed: u64, four_percent: u64) -> Replay {
    let rules = Rules::default().with_four_percent(four_percent).unwrap();
    Replay::from(&Strategy::Routine.play(rules, seed.into(), usize::MAX))
}

fn seeded(seed: u64, player: &str) -> Value {
    let game: Value = serde_json::from_str(&dealt(seed, 10).to_json().unwrap()).unwrap();
    json!({"player": player, "seed": game["seed"], "moves": game["moves"]})
}

/// The game as moves and spawns under the usual rules, mirrored if asked.
fn logged(replay: &Replay, player: &str, mirrored: bool) -> Value {
    let history = History::of(replay).unwrap();
    let spawns = history.opening().tiles().chain(history.steps().filter_map(|step| step.spawn));
    let col = |col| if mirrored { 3 - col } else { col };
    let spawns =
        spawns.map(|spawn| json!([spawn.cell.row, col(spawn.cell.col), spawn.tile.value()]));
    let moves = history
        .steps()
        .map(|step| if mirrored { step.direction.mirrored() } else { step.direction });
    json!({"player": player, "moves": String::from_iter(moves.map(|d| d.letter())), "spawns": Vec::from_iter(spawns)})
}

fn cut(mut game: Value, moves: usize) -> Value {
    game["moves"] = game["moves"].as_str().unwrap()[..moves].into();
    game
}

fn lines(games: impl IntoIterator<Item = Value>) -> String {
    games.into_iter().map(|game| format!("{game}\n")).collect()
}

fn audit(flags: &[&str], log: &str) -> common::Run {
    Sandbox::new().pipe(&[&["audit"], flags].concat(), log)
}

#[test]
fn each_object_is_verifys_with_signals_added() {
    let log = lines([
        seeded(1, "ann"),
        logged(&dealt(3, 0), "bob", false),
        json!({"seed": "1", "moves": "?"}),
    ]);
    let audited = audit(&["--json"], &log);
    let verified = Sandbox::new().pipe(&["verify", "--json"], &log);
    assert_eq!((audited.status, audited.json().len()), (verified.status, 3));
    for (audited, verified) in audited.json().iter().zip(verified.json()) {
        assert!(verified.as_object().unwrap().iter().all(|(key, value)| audited[key] == *value));
    }
    let luck = Vec::from_iter(audited.json().iter().map(|game| game["luck"].clone()));
    assert_eq!(
        (&luck[0]["flagged"], &luck[1]["signal"], &luck[2]),
        (&json!(false), &json!("few_fours"), &Value::Null)
    );
    assert!(luck[1]["p"].as_f64().unwrap() < 1e-6);
    assert_eq!(luck[1]["key_moves"].as_array().unwrap().len(), 3);
    assert_eq!(audit(&["--json", "--jobs", "1"], &log).stdout, audited.stdout);
}

#[test]
fn signals_fail_a_run_only_when_asked_and_the_threshold_allows_for_the_games() {
    let lucky = lines([logged(&dealt(3, 0), "bob", false)]);
    let audit = |flags: &[&str], log: &str| audit(&[flags, &ALLOW_FOURS].concat(), log);
    let run = audit(&["--json"], &lucky);
    assert_eq!(run.status, 0);
    let threshold = (run.json()[0]["luck"]["p"].as_f64().unwrap() * 5.0).to_string();
    assert_eq!(audit(&["--fail-below", &threshold], &lucky).status, 1);
    let among_ten = lucky.clone() + &lines((1..=9).map(|seed| seeded(seed, "ann")));
    assert_eq!(audit(&["--fail-below", &threshold], &among_ten).status, 0);

    assert_eq!(audit(&["--fail-on", "duplicate,pace"], &among_ten).status, 0);
    assert_eq!(audit(&[], &lucky.repeat(2)).status, 0);
    assert_eq!(audit(&["--fail-on", "duplicate"], &lucky.repeat(2)).status, 1);
    assert_eq!(audit(&["--fail-below", "5"], &lucky).status, 2);
}

#[test]
fn copies_name_the_first_entry() {
    let original = dealt(1, 10);
    let log = lines([
        seeded(1, "ann"),
        seeded(2, "ann"),
        seeded(1, "bob"),
        logged(&original, "cat", true),
        cut(seeded(1, "dan"), 100),
    ]);
    let found = audit(&["--json"], &log).json();
    let field = |name: &str| Value::from_iter(found.iter().map(|game| game[name].clone()));
    assert_eq!(field("duplicate_of"), json!([null, null, "stdin:1", "stdin:1", null]));
    assert_eq!(field("same_seed_as"), json!([null, null, "stdin:1", null, "stdin:1"]));
    assert_eq!(found[4]["shared_opening"], json!({"with": "stdin:1", "moves": 64, "from_move": 1}));
    assert!(audit(&[], &log).stdout.contains("the same game as stdin:1, mirrored or rotated"));
}

#[test]
fn a_pool_finds_a_slight_edge_and_says_what_it_left_out() {
    let bob = (1..=20).map(|seed| logged(&dealt(seed, 6), "bob", false));
    let ann = [
        seeded(31, "ann"),
        seeded(32, "ann"),
        cut(seeded(31, "ann"), 5),
        logged(&dealt(32, 10), "ann", true),
    ];
    let log = lines(ann.into_iter().chain([cut(seeded(31, "cat"), 9)]).chain(bob));
    let found = audit(&["--json", "--pool"], &log).json();
    let [bob, others @ ..] = &found[25..] else { panic!() };
    assert_eq!((&bob["player"], &bob["games"]), (&json!("bob"), &json!(20)));
    assert!(bob["luck"]["p"].as_f64().unwrap() < 1e-6);
    let pool = |name| others.iter().find(|pool| pool["player"] == name).unwrap();
    let left_out = json!([{"source": "stdin:3", "reason": "same_seed"}, {"source": "stdin:4", "reason": "duplicate"}]);
    assert_eq!((&pool("ann")["games"], &pool("ann")["left_out"]), (&json!(2), &left_out));
    assert_eq!(pool("cat")["games"], 1);
    let pooled = audit(&["--fail-below", "1e-6", "--pool"], &log);
    assert!(pooled.status == 1 && pooled.stderr.contains("a pool has p"), "{pooled:?}");
}

#[test]
fn an_engine_is_tested_on_each_spawn_once() {
    let log = lines((1..=40).map(|seed| logged(&dealt(seed, 14), "bot", false)));
    let engine = |log: &str| audit(&["--json", "--engine"], log).json().pop().unwrap();
    let found = engine(&log);
    assert!(found["fours"]["interval"][0].as_f64().unwrap() > 10.0, "{found}");
    assert!(found["cells"]["p"].as_f64().unwrap() > 0.01);
    assert_eq!(engine(&log.repeat(2)), found);
    let run = audit(&["--engine", "--fail-below", "1e-6", "--quiet"], &log);
    assert!(run.status == 1 && run.stdout.contains("this engine has different rules"), "{run:?}");
}

#[test]
fn a_pace_above_the_limit_is_a_signal() {
    let mut game = cut(seeded(1, "ann"), 120);
    game["times"] = json!(vec![40; 120]);
    let log = lines([game]);
    assert!(audit(&[], &log).stdout.contains("25.0 moves a second over moves 1 to 100"));
    assert_eq!(audit(&["--fail-on", "pace"], &log).status, 1);
    assert_eq!(audit(&["--fail-on", "pace", "--human-limit", "25"], &log).status, 0);
}

#[test]
fn the_page_stands_alone_and_no_report_claims_too_much() {
    let name = "<script>alert(1)</script>\x1b[2J";
    let sandbox = Sandbox::new();
    let log = lines([seeded(1, "ann"), logged(&dealt(3, 0), name, false)]);
    let run = sandbox.pipe(&["audit", "--pool", "--html", "report.html"], log);
    let page = String::from_utf8(sandbox.read("report.html")).unwrap();
    assert!(page.contains("&lt;script&gt;") && page.contains("href=\"#game-1\""));
    assert_eq!((page.matches("<polyline ").count(), page.matches("<svg").count()), (1, 4));
    assert!(["<script", "src=", "url(", "<link"].iter().all(|markup| !page.contains(markup)));
    for report in [page, run.stdout] {
        assert!(
            ["honest", "cheat", "clean", "fair", "\x1b"].iter().all(|word| !report.contains(word))
        );
    }
}

#[test]
fn diff_tells_how_two_games_relate() {
    let sandbox = Sandbox::new();
    let diff = |b: Value| {
        sandbox.write("a.json", seeded(1, "ann").to_string()).write("b.json", b.to_string());
        let run = sandbox.run(&["diff", "a.json", "b.json"]);
        (run.status, run.stdout.lines().nth(2).map(String::from).unwrap_or(run.stderr))
    };
    let mut moved_spawn = logged(&dealt(1, 10), "bob", false);
    moved_spawn["spawns"][2][2] = (6 - moved_spawn["spawns"][2][2].as_u64().unwrap()).into();
    for (b, status, line) in [
        (logged(&dealt(1, 10), "bob", false), 0, "They are the same game."),
        (logged(&dealt(1, 10), "bob", true), 1, "B is A mirrored left to right."),
        (
            cut(seeded(1, "bob"), 50),
            1,
            "They share the opening and 50 moves. Then B ends, and A goes on.",
        ),
        (seeded(2, "bob"), 1, "The openings differ."),
        (
            json!({"board": [[2, 4], [0, 0]], "score": 0}),
            2,
            "error: b.json has no moves to compare\n",
        ),
    ] {
        assert_eq!(diff(b), (status, line.into()));
    }
    assert_eq!(diff(moved_spawn).0, 1);
    assert!(sandbox.run(&["diff", "a.json", "b.json"]).stdout.contains("and diverge at move 1."));
}

#[test]
#[ignore = "needs TILEPROOF_CORPUS"]
fn the_corpus_is_flagged_where_its_rate_of_4s_is_wrong_and_nowhere_else() {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(corpus("expected.json")).unwrap()).unwrap();
    let mut flagged = Vec::new();
    for file in expected.as_array().unwrap().iter().map(|entry| entry["file"].as_str().unwrap()) {
        let games = Sandbox::new().run(&["audit", "--json", corpus(file).to_str().unwrap()]).json();
        for game in games.iter().filter(|game| game["luck"]["flagged"] == true) {
            assert_eq!(game["luck"]["signal"], "many_fours", "{file}");
            flagged.push(file);
        }
    }
    flagged.dedup();
    let wrong_rates = [
        "oispa-v1/3x3-all-fours.txt",
        "oispa-v1/4x4-all-fours.txt",
        "steps/csv-transitions.csv",
        "steps/json-episodes-exponents.json.gz",
        "steps/text-rows-1024.log",
        "steps/text-rows-2048.log",
    ];
    assert_eq!(flagged, wrong_rates);
}
