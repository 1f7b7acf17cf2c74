use std::fs;

use rusqlite::Connection;
use serde_json::{Value, json};
use tileproof_verify::Verifier;
use tileproof_verify::ticket::{Gate, Keys};

use super::site::{Site, column, played};

#[test]
fn a_database_of_version_1_opens_and_its_games_go_on() {
    let mut site = Site::stopped();
    fs::write(site.database(), include_bytes!("version-1.db")).unwrap();
    let issued: Value = include_str!("version-1.json").parse().unwrap();
    site.config.open = true;
    let own = std::mem::replace(&mut site.keys, Keys::new([9; 32]));
    assert!(site.refusal_to_start().starts_with("it belongs with another key"));
    site.keys = own;
    site.restart();

    let export = site.operator("GET /v1/export", Value::Null);
    let verdicts = site.post("/v1/verify?signed=true", export.text()).ok()["verdicts"].clone();
    assert_eq!(column(&verdicts, "verdict"), json!(["valid", "valid"]));
    assert_eq!(column(&verdicts, "id"), column(&issued["entries"], "id"));
    assert_eq!(site.get("/v1/leaderboard?mode=ticketed").ok()["standings"][0]["attempts"], 2);
    assert_eq!(site.get("/v1/entries/2/replay").refusal(), "403 seed_sealed");

    assert_eq!(site.submit(&played(&issued["ticket"], 5)).ok()["entry"], 3);
    assert_eq!(site.finish(&site.any_move(&issued["game"]).1)["moves"], 3);
    let key = issued["player_key"].as_str().unwrap();
    assert_eq!(site.with_key(key, "POST /v1/games", json!({})).ok()["player"], "Zoë");
    assert_eq!(site.post("/v1/players", json!({ "player": "zoë" })).refusal(), "409 name_taken");
    assert_eq!(site.post("/v1/players", json!({ "player": "B0b" })).refusal(), "409 name_taken");
    assert_eq!(
        site.get("/v1/leaderboard?challenge=daily&period=day").ok()["standings"][0]["entry"],
        2
    );
}

#[test]
fn a_file_that_is_not_ours_to_change_is_refused_and_left_alone() {
    let sqlite = |sql: &'static str| {
        move |site: &Site| Connection::open(site.database()).unwrap().execute_batch(sql).unwrap()
    };
    let text = |site: &Site| fs::write(site.database(), "scores\n".repeat(100)).unwrap();
    let cases = [
        (
            &sqlite("CREATE TABLE notes (text)") as &dyn Fn(&Site),
            "it is another program's database",
        ),
        (&sqlite("PRAGMA user_version = 99"), "a newer tileproof wrote it: found version 99"),
        (&text, "file is not a database"),
    ];
    for (create, expected) in cases {
        let site = Site::stopped();
        create(&site);
        assert!(site.refusal_to_start().starts_with(expected), "{expected}");
    }
}

#[test]
fn another_key_is_refused_unless_the_operator_insists() {
    let mut site = Site::new();
    site.stop();
    let own = std::mem::replace(&mut site.keys, Keys::new([9; 32]));
    assert!(site.refusal_to_start().contains(&own.referee_keys().next().unwrap().to_string()));
    for accept_new_key in [true, false] {
        site.config.accept_new_key = accept_new_key;
        site.restart();
    }
}

#[test]
fn health_is_not_ok_while_there_is_room_only_for_a_small_write() {
    let site = Site::new();
    let db = Connection::open(site.database()).unwrap();
    db.execute_batch(
        "CREATE TRIGGER full BEFORE INSERT ON attempts BEGIN SELECT RAISE(ROLLBACK, 'full'); END;
         CREATE TRIGGER nearly_full BEFORE INSERT ON probe WHEN length(new.filler) > 4096
             BEGIN SELECT RAISE(ROLLBACK, 'full'); END",
    )
    .unwrap();
    assert_eq!(site.operator("POST /v1/games", json!({ "player": "ada" })).status, 500);
    assert_eq!(site.get("/v1/health").refusal(), "503 unavailable");
    db.execute_batch("DROP TRIGGER full; DROP TRIGGER nearly_full").unwrap();
    assert_eq!(site.get("/v1/health").ok()["status"], "ok");
}

#[test]
fn a_write_that_fails_is_not_acknowledged_and_spends_nothing() {
    let site = Site::new();
    let replay = played(&site.ticket("ada"), 9);
    let db = Connection::open(site.database()).unwrap();
    // SQLite may roll back the whole transaction like this when the disk is full.
    let fail =
        "CREATE TRIGGER fail BEFORE INSERT ON places BEGIN SELECT RAISE(ROLLBACK, 'full'); END";
    db.execute_batch(fail).unwrap();
    assert_eq!(site.submit(&replay).refusal(), "500 internal");
    db.execute_batch("DROP TRIGGER fail").unwrap();
    assert_eq!(site.submit(&replay).ok()["entry"], 1);
}

#[test]
fn a_database_of_version_2_opens_and_keeps_its_reasons_private() {
    let mut site = Site::stopped();
    fs::write(site.database(), include_bytes!("version-2.db")).unwrap();
    let issued: Value = include_str!("version-2.json").parse().unwrap();
    site.restart();

    assert_eq!(site.get("/v1/entries/3").ok()["moves"], 0);
    let board = site.get("/v1/leaderboard").ok()["standings"].clone();
    assert_eq!(
        (column(&board, "player"), column(&board, "attempts")),
        (json!(["ada"]), json!([1]))
    );
    assert_eq!(site.finish(&site.any_move(&issued["game"]).1)["entry"], 6);
    assert_eq!(site.submit(&played(&issued["ticket"], 5)).ok()["challenge"], "post");
    assert!(site.get("/v1/entries/7/replay").ok()["ticket"].as_str().unwrap().contains(".post."));

    // An old signature still holds, and names no challenge.
    let old = site.get("/v1/entries/1/replay").ok().to_string().parse().unwrap();
    let judged = |gate| Verifier::default().with_gate(gate).verify(&old).is_valid();
    let gate = Gate::new(site.keys.clone());
    assert_eq!([judged(gate.clone()), judged(gate.with_challenge("cup"))], [true, false]);

    site.pass(86_400);
    assert_eq!(
        site.operator("GET /v1/entries/2", Value::Null).ok()["reason"],
        "a private suspicion"
    );
    let results = site.get("/v1/challenges/cup/results").ok();
    assert_eq!(results["games"][1]["meta"]["disqualified"], "hidden: no reason was published");
}
