//! The language-neutral vectors and the frozen samples, through the library and the binary.

use crate::common;
use std::fs;

use crate::common::{Sandbox, codes, repository};
use serde_json::{Value, json};
use tileproof_core::Board;
use tileproof_verify::Verifier;

fn lines(name: &str) -> Vec<Value> {
    let text = fs::read_to_string(repository("fixtures/conformance").join(name)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn slides() {
    let table = fs::read_to_string(repository("fixtures/conformance/slides.txt")).unwrap();
    let rows = Vec::from_iter(table.lines().skip(1).map(|row| Vec::from_iter(row.split(" | "))));
    assert!(rows.len() > 40);
    for row in rows {
        let slide = row[0].parse::<Board>().unwrap().slide(row[1].parse().unwrap());
        assert_eq!([slide.board.to_string(), slide.points.to_string()], row[2..]);
    }
}

#[test]
fn seeded_games_are_valid_with_and_without_their_spawns_in_every_format() {
    let games = lines("seeded-games.jsonl");
    let sandbox = Sandbox::new();
    assert_eq!(games.len(), 25);
    for left_out in ["nothing", "spawns", "seed"] {
        let mut text = String::new();
        for mut game in games.clone() {
            game.as_object_mut().unwrap().remove(left_out);
            text += &format!("{game}\n");
        }
        let verdicts = sandbox.pipe(&["verify", "--json"], &text).json();
        for (game, verdict) in games.iter().zip(&verdicts) {
            assert_eq!(verdict["verdict"], "valid", "{verdict}");
            assert!(
                ["score", "max_tile", "over", "board"].iter().all(|key| verdict[key] == game[key])
            );
        }
        for target in ["json", "token", "binary"] {
            assert_eq!(
                sandbox.pipe(&["convert", "--lossy", "--to", target, "-o", "games"], &text).status,
                0
            );
            let facts = |verdicts: &[Value]| {
                Vec::from_iter(verdicts.iter().map(|v| (v["id"].clone(), v["checked"].clone())))
            };
            assert_eq!(
                facts(&sandbox.run(&["verify", "--json", "games"]).json()),
                facts(&verdicts)
            );
        }
    }
}

#[test]
fn verdicts() {
    let vectors = lines("verdicts.jsonl");
    let sandbox = Sandbox::new();
    assert!(vectors.len() > 60);
    for vector in vectors {
        let input = vector["input"].as_str().unwrap();
        let policy = vector.get("policy").cloned().unwrap_or(json!({}));
        let toml: String = policy
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| format!("{key} = {value}\n"))
            .collect();
        let run = sandbox
            .write("policy.toml", format!("# A policy\n{toml}"))
            .pipe(&["verify", "--json", "--policy", "policy.toml"], input);
        let from_library = Verifier::new(serde_json::from_value(policy).unwrap())
            .verify_submission(input.as_bytes());
        for mut verdict in [run.json().remove(0), json!(from_library)] {
            (verdict["codes"], verdict["move"]) =
                (json!(codes(&verdict)), verdict["problems"][0]["move"].clone());
            for (key, expected) in vector["expect"].as_object().unwrap() {
                assert_eq!(&verdict[key], expected, "{key} of {}: {verdict}", vector["name"]);
            }
        }
        let statuses = ["valid", "invalid", "unreadable", "consistent"];
        assert_eq!(statuses[run.status as usize], vector["expect"]["verdict"]);
    }
}

#[test]
fn frozen_samples_open_whole_and_are_written_back_the_same() {
    let sandbox = Sandbox::new();
    let frozen = |name| repository("fixtures/frozen").join(name);
    let samples = [
        ("json", frozen("games.jsonl")),
        ("token", frozen("tokens.txt")),
        ("binary", frozen("games.2048")),
    ];
    for (_, from) in &samples {
        // The second has any words for its ticket and receipt.
        let verdicts = sandbox.run(&["verify", "--json", from.to_str().unwrap()]).json();
        let found = Vec::from_iter(verdicts.iter().map(|verdict| common::codes(verdict).join(" ")));
        assert_eq!(found, ["", "ticket_forged receipt_forged", ""]);
        for (target, expected) in &samples {
            let run =
                sandbox.run(&["convert", from.to_str().unwrap(), "--to", target, "-o", "copy"]);
            assert_eq!((run.status, sandbox.read("copy")), (0, fs::read(expected).unwrap()));
        }
    }
    let policy =
        tileproof_verify::Policy::from_toml(&fs::read(frozen("policy.toml")).unwrap()).unwrap();
    assert!(policy.check_four_rate && policy.reading.game_field == ["episode"]);
}
