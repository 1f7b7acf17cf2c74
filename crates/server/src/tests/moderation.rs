use serde_json::{Value, json};

use super::site::{Site, column, eventually, path_of, played};

fn board(site: &Site, query: &str) -> Value {
    column(&site.get(&format!("/v1/leaderboard?{query}")).ok()["standings"], "player")
}

fn export(site: &Site, query: &str) -> Vec<Value> {
    let export = site.operator(&format!("GET /v1/export?{query}"), Value::Null);
    export.text().lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_ban_takes_a_player_off_every_board_and_lifting_it_restores_all_but_open_attempts() {
    let site = Site::new();
    site.enter("ada", 5);
    site.enter("eve", 40);
    let game = site.any_move(&site.start(json!({ "player": "eve" }))).1;
    let unsent = played(&site.ticket("eve"), 60);
    let set = |banned| site.operator("PATCH /v1/players/eve", json!({ "banned": banned })).ok();

    assert_eq!(set(true)["banned"], true);
    assert_eq!(site.operator("GET /v1/bans", Value::Null).ok()["players"], json!(["eve"]));
    for period in ["all", "day", "week", "month"] {
        assert_eq!(board(&site, &format!("mode=ticketed&period={period}")), json!(["ada"]));
    }
    assert_eq!(site.get("/v1/entries/1").ok()["rank"], 1);
    assert_eq!(column(&site.get("/v1/entries").ok()["entries"], "entry"), json!([1]));
    assert_eq!(export(&site, "").len(), 1);
    for answer in [
        site.operator("POST /v1/games", json!({ "player": "eve" })),
        site.operator("POST /v1/tickets", json!({ "player": "eve" })),
        site.try_move(&game, "up"),
        site.submit(&unsent),
    ] {
        assert_eq!(answer.refusal(), "403 player_banned");
    }

    set(false);
    assert_eq!(board(&site, "mode=ticketed&period=day"), json!(["eve", "ada"]));
    assert_eq!(site.submit(&unsent).refusal(), "409 attempt_closed");
    assert_eq!(
        site.post(&format!("{}/finish", path_of(&game)), "").refusal(),
        "409 attempt_closed"
    );
    site.pass(1);
    let later = site.any_move(&site.start(json!({ "player": "ada" }))).1;
    site.pass(86_400);
    eventually(|| site.get(&path_of(&later)).ok()["entry"] == 3);
    assert_eq!(board(&site, ""), json!(["ada"]));
}

#[test]
fn an_erased_player_is_in_no_route_and_no_file() {
    let site = Site::with(|config| config.open = true);
    let key = site.claim("Mallory/9");
    let name = "Mallory%2F9";
    let begin = |route| site.with_key(&key, route, json!({})).ok();
    site.submit(&played(&begin("POST /v1/tickets"), 20)).ok();
    let game = site.any_move(&begin("POST /v1/games")).1;
    let ticket = begin("POST /v1/tickets");
    site.enter("ada", 3);
    site.operator("PATCH /v1/entries/1", json!({ "hidden": true, "reason": "Mallory cheats" }))
        .ok();

    assert_eq!(site.operator(&format!("DELETE /v1/players/{name}"), Value::Null).status, 204);
    assert_eq!(site.submit(&played(&ticket, 5)).refusal(), "422 ticket_unknown");
    assert_eq!(site.get(&path_of(&game)).refusal(), "404 not_found");
    assert_eq!(site.with_key(&key, "GET /v1/me", Value::Null).refusal(), "401 unauthorized");
    for route in
        ["entries", "entries/1", "actions", "export?pool=true", "leaderboard?mode=ticketed"]
    {
        assert!(
            !site.operator(&format!("GET /v1/{route}"), Value::Null).text().contains("Mallory")
        );
    }
    assert_eq!(site.get("/v1/entries/2").ok()["rank"], 1);
    for file in site.folder.path().read_dir().unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!bytes.windows(7).any(|word| word == b"Mallory"));
    }
    site.claim("Mallory/9");
}

#[test]
fn a_renamed_player_keeps_their_games_and_the_old_name_is_free() {
    let site = Site::with(|config| config.open = true);
    let key = site.claim("rude");
    site.submit(&played(&site.with_key(&key, "POST /v1/tickets", json!({})).ok(), 9)).ok();
    site.finish(&site.any_move(&site.with_key(&key, "POST /v1/games", json!({})).ok()).1);
    site.claim("ada");
    let rename = |name| site.operator("PATCH /v1/players/rude", json!({ "player": name }));
    assert_eq!(rename("ADA").refusal(), "409 name_taken");
    rename("player 7").ok();

    assert_eq!(site.with_key(&key, "GET /v1/me", Value::Null).ok()["player"], "player 7");
    let games = site.operator("GET /v1/export", Value::Null);
    let verdicts = site.post("/v1/verify?signed=true", games.text()).ok()["verdicts"].clone();
    assert_eq!(column(&verdicts, "verdict"), json!(["valid", "valid"]));
    assert_eq!(column(&verdicts, "player"), json!(["player 7", "player 7"]));
    site.claim("rude");
}

#[test]
fn a_reserved_name_is_the_operators_alone() {
    let site = Site::with(|config| config.open = true);
    assert_eq!(site.operator("PUT /v1/reserved-names/admin", Value::Null).status, 204);
    assert_eq!(
        site.operator("GET /v1/reserved-names", Value::Null).ok()["names"],
        json!(["admin"])
    );
    assert_eq!(site.post("/v1/players", json!({ "player": "ADM1N" })).refusal(), "409 name_taken");
    assert_eq!(site.operator("DELETE /v1/reserved-names/admin", Value::Null).status, 204);
    site.claim("ADM1N");
    site.operator("PUT /v1/reserved-names/staff", Value::Null);
    site.ticket("staff");
}

#[test]
fn a_hidden_entry_stays_for_the_operator_and_can_be_restored() {
    let site = Site::new();
    site.enter("ada", 0);
    site.enter("ada", 30);
    let review = |change| site.operator("PATCH /v1/entries/2", change);
    let best = || site.get("/v1/leaderboard?mode=ticketed").ok()["standings"][0]["entry"].clone();
    for unclear in [json!({}), json!({ "hidden": true }), json!({ "cleared": true })] {
        assert_eq!(review(unclear).refusal(), "400 bad_request");
    }
    assert_eq!(review(json!({ "hidden": true, "reason": "a bot" })).ok()["reason"], "a bot");
    assert_eq!(best(), 1);
    for part in ["", "/replay", "/history", "/picture"] {
        assert_eq!(site.get(&format!("/v1/entries/2{part}")).refusal(), "410 entry_removed");
        assert_eq!(site.operator(&format!("GET /v1/entries/2{part}"), Value::Null).status, 200);
    }
    let hidden = site.operator("GET /v1/entries?hidden=true", Value::Null).ok();
    assert_eq!(column(&hidden["entries"], "entry"), json!([2]));
    review(json!({ "hidden": false })).ok();
    assert_eq!(best(), 2);

    let actions = site.operator("GET /v1/actions?limit=1&after=2", Value::Null).ok();
    let hid = json!({
        "number": 1, "at": "2030-01-01T12:00:00Z", "operator": "key", "action": "hide",
        "player": "ada", "entry": 2, "subject": null, "reason": "a bot",
    });
    assert_eq!(actions["actions"], json!([hid]));
}

#[test]
fn the_export_names_entries_and_for_a_pool_leaves_nothing_out_in_silence() {
    let site = Site::new();
    for player in ["ada", "eve", "eve", "eve"] {
        site.enter(player, 9);
    }
    site.move_and_finish(&site.start(json!({ "player": "ada", "challenge": "daily" })));
    site.ticket("eve");
    site.ticket("never-finished");
    site.operator("DELETE /v1/entries/2", Value::Null);
    site.operator("PATCH /v1/entries/3", json!({ "hidden": true, "reason": "undo" })).ok();

    let metas = |query| column(&json!(export(&site, query)), "meta");
    assert_eq!(column(&metas(""), "entry"), json!([1, 4, 5]));
    assert_eq!(metas("after=4"), json!([{ "entry": 5, "challenge": "daily-2030-01-01" }]));
    let pool = metas("pool=true");
    assert_eq!(column(&pool, "hidden"), json!([false, true, false, false]));
    assert_eq!(column(&pool, "attempts_without_game"), json!([0, 2, 2, 0]));
    for (query, total) in [("format=token", "3"), ("mode=refereed", "0")] {
        let answer = site.operator(&format!("GET /v1/export?pool=true&{query}"), Value::Null);
        assert_eq!(answer.headers["attempts-without-game"], total);
    }
}

#[test]
fn a_token_acts_under_its_name_until_it_is_revoked_and_makes_no_other() {
    let site = Site::new();
    let create = |key: &str| site.with_key(key, "POST /v1/tokens", json!({ "name": "kim" }));
    let created = create(&site.keys.reveal_newest()).ok();
    let token = created["token"].as_str().unwrap();
    assert_eq!(create(token).refusal(), "403 forbidden");
    assert_eq!(create(&site.keys.reveal_newest()).refusal(), "409 name_taken");
    assert!(!site.operator("GET /v1/tokens", Value::Null).text().contains(token));

    site.with_key(token, "POST /v1/games", json!({ "player": "eve" })).ok();
    site.with_key(token, "PATCH /v1/players/eve", json!({ "banned": true })).ok();
    assert_eq!(site.operator("DELETE /v1/tokens/kim", Value::Null).status, 204);
    assert_eq!(site.with_key(token, "GET /v1/export", Value::Null).refusal(), "401 unauthorized");
    let actions = site.operator("GET /v1/actions", Value::Null).ok()["actions"].clone();
    assert_eq!(column(&actions, "operator"), json!(["key", "kim", "key"]));
    assert_eq!(column(&actions, "action"), json!(["revoke_token", "ban", "create_token"]));
}

#[test]
fn metrics_count_by_route_and_hold_nothing_that_a_client_wrote() {
    let site = Site::new();
    let game = site.start(json!({ "player": "ada" }));
    site.get(&path_of(&game));
    site.get("/v1/secret");
    let metrics = site.operator("GET /v1/metrics", Value::Null);
    for line in [
        r#"tileproof_requests_total{method="GET",route="/v1/games/{game}",status="200"} 1"#,
        r#"tileproof_refusals_total{code="not_found"} 1"#,
        "tileproof_open_games 1",
    ] {
        assert!(metrics.text().lines().any(|found| found == line), "{}", metrics.text());
    }
    assert!(!metrics.text().contains("secret"));
}

#[test]
fn an_erasure_waits_for_a_reader_and_holds_up_nobody() {
    let site = Site::new();
    site.enter("Mallory", 3);
    let reader = rusqlite::Connection::open(site.database()).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM players").unwrap();
    assert_eq!(site.operator("DELETE /v1/players/Mallory", Value::Null).status, 202);
    site.enter("ada", 3);
    let is_erased = || {
        let mut files = site
            .folder
            .path()
            .read_dir()
            .unwrap()
            .map(|file| std::fs::read(file.unwrap().path()).unwrap());
        files.all(|bytes| !bytes.windows(7).any(|word| word == b"Mallory"))
    };
    assert!(!is_erased());
    drop(reader);
    super::site::eventually(is_erased);
}

#[test]
fn a_key_that_an_operator_pastes_is_not_kept() {
    let site = Site::new();
    let id = site.enter("ada", 3)["id"].as_str().unwrap().to_owned();
    let key = site.keys.reveal_newest();
    let digits = key.trim_start_matches("tpkey_");
    let reason = format!("see {id}: {key}, {digits} or tptoken_0123");
    site.operator("PATCH /v1/entries/1", json!({ "hidden": true, "reason": reason })).ok();
    site.operator("PATCH /v1/players/ada", json!({ "banned": true, "reason": reason })).ok();
    let kept = format!("see {id}: tpkey_[secret], [secret] or [secret]");
    let actions = site.operator("GET /v1/actions", Value::Null).ok();
    assert_eq!(column(&actions["actions"], "reason"), json!([kept, kept]));
    assert!(!site.operator("GET /v1/entries/1", Value::Null).text().contains(digits));

    for (route, body) in [
        (format!("PUT /v1/reserved-names/{digits}"), Value::Null),
        ("POST /v1/tokens".into(), json!({ "name": digits })),
        ("GET /v1/actions".into(), Value::Null),
    ] {
        assert!(!site.operator(&route, body).text().contains(digits), "{route}");
    }
}
