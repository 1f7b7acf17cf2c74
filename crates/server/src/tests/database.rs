use std::error::Error;
use std::fs;

use rusqlite::Connection;
use serde_json::{Value, json};

use super::site::{Site, column, played};
use crate::{Server, back_up};

#[test]
fn a_database_of_version_1_opens_and_its_games_go_on() {
    let mut site = Site::stopped();
    fs::write(site.database(), include_bytes!("version-1.db")).unwrap();
    let issued: Value = include_str!("version-1.json").parse().unwrap();
    site.config.open = true;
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
        let before = fs::read(site.database()).unwrap();
        let error =
            Server::open(&site.database(), site.keys.clone(), site.config.clone()).err().unwrap();
        assert!(error.source().unwrap().to_string().starts_with(expected), "{error:?}");
        assert_eq!(fs::read(site.database()).unwrap(), before);
    }
}

#[test]
fn a_running_server_can_be_backed_up_and_no_file_is_overwritten() {
    let (site, mut restored) = (Site::new(), Site::stopped());
    let entry = site.submit(&played(&site.ticket("ada"), 9)).ok();
    back_up(&site.database(), &restored.database()).unwrap();
    assert!(back_up(&restored.database(), &site.database()).is_err());
    restored.restart();
    assert_eq!(restored.get("/v1/entries/1").ok(), entry);
}

#[test]
fn a_write_that_fails_is_not_acknowledged_and_spends_nothing() {
    let site = Site::new();
    let replay = played(&site.ticket("ada"), 9);
    let db = Connection::open(site.database()).unwrap();
    // SQLite may roll back the whole transaction like this when the disk is full.
    let fail =
        "CREATE TRIGGER fail BEFORE UPDATE ON standings BEGIN SELECT RAISE(ROLLBACK, 'full'); END";
    db.execute_batch(fail).unwrap();
    assert_eq!(site.submit(&replay).refusal(), "500 internal");
    db.execute_batch("DROP TRIGGER fail").unwrap();
    assert_eq!(site.submit(&replay).ok()["entry"], 1);
}
