//! `sim` and `stats`.

use crate::common::Sandbox;
use serde_json::json;

const TIMED: &str =
    r#"{"player": "=1+1", "seed": "42", "moves": "DLDR", "times": [100, 61250, 5, 5]}"#;

#[test]
fn games_are_the_same_at_any_thread_count_and_verify_in_both_formats() {
    let sandbox = Sandbox::new();
    let sim = |more: &[&str]| {
        let players = ["sim", "--player", "routine,random,expectimax", "--games", "150"];
        sandbox.run(
            &[&players[..], &["--depth", "1", "--size", "3x3", "--max-moves", "20"], more].concat(),
        )
    };
    let alone = sim(&["--jobs", "1"]);
    assert_eq!(alone.stdout, sim(&["--jobs", "5"]).stdout);
    assert!(alone.stderr.contains("at --max-moves 20"));
    assert_eq!((sim(&["-o", "a.jsonl"]).stdout, sim(&["-o", "a.2048"]).status), (String::new(), 0));
    assert_eq!(sandbox.read("a.jsonl"), alone.stdout.as_bytes());

    let games = |file| {
        let run = sandbox.run(&["verify", "--json", file]);
        assert_eq!(run.status, 0);
        Vec::from_iter(
            run.json().iter().map(|game| json!([game["player"], game["seed"], game["id"]])),
        )
    };
    let binary = games("a.2048");
    assert_eq!(binary, games("a.jsonl"));
    assert_eq!(
        (binary.len(), &binary[299][0], &binary[299][1]),
        (450, &json!("random"), &json!("150"))
    );
}

#[test]
fn sim_refuses_a_name_that_promises_another_format() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&["sim", "-o", "games.csv"]);
    assert!(
        run.status == 2 && run.stderr.contains(".jsonl") && !sandbox.path("games.csv").exists()
    );
}

#[test]
fn the_routines_figures_match_an_independent_implementation() {
    let sandbox = Sandbox::new();
    let games = sandbox.run(&["sim", "--player", "routine,random", "--games", "1000"]).stdout;
    let groups = sandbox.pipe(&["stats", "--by-player", "--json"], games).json();
    assert_eq!(
        Vec::from_iter(groups.iter().map(|group| group["player"].as_str())),
        [None, Some("routine"), Some("random")]
    );
    let routine = &groups[1];
    assert_eq!(
        (&routine["moves"]["total"], &routine["score"]["total"]),
        (&json!(224_035), &json!(2_519_920))
    );
    assert_eq!(routine["openings"], json!([802, 188, 10]));
    assert_eq!(
        (&groups[0]["games"], &groups[0]["moves_minus_merges"]),
        (&json!(2000), &json!([14, 14]))
    );
}

#[test]
fn one_game_shows_when_each_tile_was_first_made() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox.pipe(&["stats"], TIMED).stdout.ends_with("4               2       4   1:01.350\n")
    );
    let stats = &sandbox.pipe(&["stats", "--json"], TIMED).json()[0];
    assert_eq!(stats["milestones"], json!([{"tile": 4, "move": 2, "score": 4, "millis": 61_350}]));
    assert!(
        sandbox
            .pipe(&["stats", "--csv"], TIMED)
            .stdout
            .contains("\n,milestones.4.millis,61350,classic,4x4,10\n")
    );
}

#[test]
fn a_name_in_csv_is_no_formula() {
    let sandbox = Sandbox::new();
    let rows = sandbox.pipe(&["stats", "--csv", "--per-game"], TIMED).stdout;
    assert_eq!(
        rows.lines().nth(1),
        Some("stdin,'=1+1,4,8,4,false,0,6,0,2,61360,0.0651890482398957,classic,4x4,10")
    );
    assert!(
        sandbox.pipe(&["stats", "--csv", "--by-player"], TIMED).stdout.contains("\n'=1+1,games,1,")
    );
}

#[test]
fn claims_are_ignored_and_a_bad_game_hides_no_other() {
    let log = r#"{"seed": "42", "moves": "DLDR", "score": 9000}
{"seed": "42", "moves": "D?"}
{"board": [[2, 4], [0, 0]], "score": 0}"#;
    let run = Sandbox::new().pipe(&["stats", "--json"], log);
    assert_eq!((run.status, &run.json()[0]["score"]["total"]), (2, &json!(8)));
    assert!(run.stderr.contains("stdin:2") && run.stderr.contains("left out 1 claim"), "{run:?}");
    assert_eq!(Sandbox::new().pipe(&["stats"], "").status, 2);
}
