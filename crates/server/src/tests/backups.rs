use std::error::Error;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::site::{Site, path_of, played};
use crate::{back_up, restore};

/// A site whose backup has an open game and ticket, and which went on after the backup was made.
fn outlived() -> (Site, PathBuf, [Value; 3]) {
    let site = Site::new();
    site.enter("ada", 9);
    let game = site.any_move(&site.start(json!({ "player": "eve" }))).1;
    let ticket = site.ticket("eve");
    let copy = site.folder.path().join("copy.db");
    site.get("/v1/challenges/daily").ok();
    back_up(&site.database(), &copy).unwrap();
    site.finish(&game);
    let daily = site.start(json!({ "player": "eve", "challenge": "daily" }));
    for player in 0..20 {
        site.enter(&player.to_string(), 9);
    }
    (site, copy, [game, ticket, daily])
}

fn assert_whole_and_closed(site: &mut Site, [game, ticket, daily]: &[Value; 3]) {
    site.restart();
    assert_eq!(site.get("/v1/entries").ok()["entries"].as_array().unwrap().len(), 2);
    assert_eq!(site.get(&path_of(game)).ok()["board"], game["board"]);
    assert_eq!(site.try_move(game, "up").refusal(), "409 game_finished");
    assert_eq!(site.submit(&played(ticket, 5)).refusal(), "409 attempt_closed");
    let again = site.start(json!({ "player": "eve", "challenge": "daily" }));
    assert_ne!(again["seed_hash"], daily["seed_hash"]);
    // From now on it is an ordinary database.
    site.restart();
    site.any_move(&again);
}

#[test]
fn a_backup_copied_over_a_crashed_database_opens_whole_with_its_games_closed() {
    let (site, copy, attempts) = outlived();
    let mut crashed = Site::stopped();
    for journal in ["test.db-wal", "test.db-shm"] {
        fs::copy(site.folder.path().join(journal), crashed.folder.path().join(journal)).unwrap();
    }
    fs::copy(copy, crashed.database()).unwrap();
    assert_whole_and_closed(&mut crashed, &attempts);
}

#[test]
fn a_restore_waits_for_the_server_to_stop_and_keeps_what_it_replaces() {
    let (mut site, copy, attempts) = outlived();
    let error = restore(&copy, &site.database()).unwrap_err();
    assert_eq!(error.source().unwrap().to_string(), "it is in use; stop the server first");
    assert!(back_up(&copy, &site.database()).is_err());
    site.stop();
    let before = fs::read(site.database()).unwrap();
    let former = restore(&copy, &site.database()).unwrap().unwrap();
    assert_eq!(fs::read(former).unwrap(), before);
    assert_whole_and_closed(&mut site, &attempts);
}

#[test]
fn a_damaged_backup_is_refused_untouched() {
    let (mut site, copy, _) = outlived();
    site.stop();
    let whole = fs::read(&copy).unwrap();
    let live = fs::read(site.database()).unwrap();
    let mut holed = whole.clone();
    holed[8192..16384].fill(0);
    for damaged in [&whole[..whole.len() / 2], &holed, b"scores"] {
        fs::write(&copy, damaged).unwrap();
        assert!(restore(&copy, &site.database()).is_err());
        assert_eq!(fs::read(site.database()).unwrap(), live);
        let other = Site::stopped();
        fs::write(other.database(), damaged).unwrap();
        other.refusal_to_start();
    }
}
