//! `play` and `watch` without a terminal. Their screens are tested in `tileproof-tui`.

#![cfg(feature = "tui")]

use crate::common::{Run, Sandbox};
use serde_json::{Value, json};

fn play(sandbox: &Sandbox, flags: &[&str], lines: &str) -> Run {
    sandbox.pipe(&[&["play", "--home", "home"], flags].concat(), lines)
}

fn saved(sandbox: &Sandbox, file: &str) -> Value {
    let run = sandbox.run(&["verify", "--json", file]);
    assert_eq!(run.status, 0, "{run:?}");
    let verdict = &run.json()[0];
    json!([verdict["moves"], verdict["undos"], verdict["score"]])
}

#[test]
fn each_game_is_saved_and_the_last_can_be_resumed() {
    let sandbox = Sandbox::new();
    assert!(play(&sandbox, &["--resume"], "").stderr.contains("there is no game to resume"));
    assert_eq!(play(&sandbox, &["--seed", "42"], "n\nd\nl\nd\nr\nn\nd\nl\nz\n").status, 0);
    assert_eq!(saved(&sandbox, "home/games/game-1.json"), json!([4, 0, 8]));
    assert_eq!(saved(&sandbox, "home/games/game-2.json"), json!([1, 1, 0]));

    assert!(play(&sandbox, &["--resume"], "l\n").stdout.contains("move 2, score 4, best 8"));
    let game: Value = serde_json::from_slice(&sandbox.read("home/games/game-2.json")).unwrap();
    assert_eq!((&game["moves"], game["times"].as_array().unwrap().len()), (&json!("DLZL"), 4));
    assert!(play(&sandbox, &["--size", "3x3"], "").stdout.contains("best 0"));
    assert!(!sandbox.path("home/games/game-3.json").exists());
}

#[test]
fn a_named_file_takes_the_first_game_and_lends_its_name_to_the_next() {
    let sandbox = Sandbox::new();
    sandbox.write("mine-2.2048", "taken");
    play(&sandbox, &["--seed", "42", "--rules", "tutorial", "-o", "mine.2048"], "u u u z\nn\nl\n");
    assert_eq!(saved(&sandbox, "mine.2048").as_array().unwrap()[..2], [2, 1]);
    assert_eq!(saved(&sandbox, "mine-3.2048")[0], 1);
    assert_eq!(sandbox.read("mine-2.2048"), b"taken");
    play(&sandbox, &["--resume", "mine.2048"], "d\n");
    assert_eq!(saved(&sandbox, "mine.2048").as_array().unwrap()[..2], [3, 1]);
}

#[test]
fn resuming_never_loses_or_mends_what_a_file_said() {
    let sandbox = Sandbox::new();
    for (game, complaint) in [
        (r#"{"seed": "42", "moves": "DLDR", "score": 80}"#, "claimed 80"),
        (r#"{"spawns": [[0, 0, 2], [0, 1, 2]], "moves": ""}"#, "no tileproof seed"),
        (r#"{"seed": "42", "moves": "DLDR", "mood": "good"}"#, "game-1.json"),
    ] {
        let run = play(sandbox.write("game.json", game), &["--resume", "game.json"], "l\n");
        assert!(run.stderr.contains(complaint), "{run:?}");
        assert_eq!(sandbox.read("game.json"), game.as_bytes());
    }
}

#[test]
fn trouble_with_files_loses_no_game() {
    let sandbox = Sandbox::new();
    sandbox.write("home/best.json", "{damaged");
    let run = play(&sandbox, &["--seed", "42"], "d\nl\nsideways\n");
    assert!(run.status == 2 && run.stderr.contains("the best score was not kept"), "{run:?}");
    assert_eq!(saved(&sandbox, "home/games/game-1.json"), json!([2, 0, 4]));
    assert_eq!(sandbox.read("home/best.json"), b"{damaged");

    let run = play(&sandbox, &["--seed", "42", "-o", "missing/game.json"], "d\nl\n");
    assert!(run.status == 2 && run.stderr.contains(r#""moves":"DL""#), "{run:?}");
}

#[test]
#[cfg(unix)]
fn an_interrupt_saves_the_game() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["play", "--home", "home", "--seed", "42"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "d l").unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    output.find(|line| line.as_ref().unwrap().starts_with("move 2")).unwrap().unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(saved(&sandbox, "home/games/game-1.json"), json!([2, 0, 4]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_dumb_terminal_gets_lines() {
    let sandbox = Sandbox::new();
    // util-linux's `script` runs the command on a terminal.
    let mut command = std::process::Command::new("script");
    command.args(["-qec", "\"$TP\" play --home home --seed 42", "/dev/null"]);
    command.envs([("TP", crate::common::BINARY), ("SHELL", "/bin/sh"), ("TERM", "dumb")]);
    command.current_dir(sandbox.path(""));
    let run = Run::of(command, b"d l\nq\n");
    assert!(run.stdout.contains("move 2, score 4") && !run.stdout.contains('\x1b'), "{run:?}");
}

#[test]
fn a_saved_best_score_stays_readable() {
    let sandbox = Sandbox::new();
    sandbox.write("home/best.json", "{\n  \"classic 4x4, 10% 4s\": 20336\n}\n");
    assert!(play(&sandbox, &[], "").stdout.contains("best 20336"));
}

#[test]
fn watch_prints_the_board_at_its_target() {
    let watch = |flags: &[&str]| {
        let log = "{\"seed\": \"1\", \"moves\": \"\"}\n{\"seed\": \"42\", \"moves\": \"DLDR\"}";
        Sandbox::new().pipe(&[&["watch", "-", "--game", "2"], flags].concat(), log)
    };
    assert!(watch(&["--tile", "4"]).stdout.starts_with("move 2 of 4 (left), score 4\n"));
    assert!(watch(&["--at", "4"]).stdout.ends_with("  .    .    .    4\n"));
    assert_eq!(watch(&["--at", "5"]).stderr, "error: there is no move 5: the game has 4\n");
    assert_eq!(watch(&["--fault"]).status, 2);
}
