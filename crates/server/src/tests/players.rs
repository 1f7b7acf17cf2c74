use serde_json::{Value, json};

use super::site::{Site, column, path_of, played, race};

#[test]
fn by_default_only_the_operator_begins_games() {
    let site = Site::new();
    assert_eq!(site.post("/v1/players", json!({ "player": "ada" })).refusal(), "403 forbidden");
    for route in ["/v1/tickets", "/v1/games"] {
        assert_eq!(site.post(route, json!({ "player": "ada" })).refusal(), "401 unauthorized");
        for nameless in [json!({}), json!({ "player": "" }), json!({ "player": "a\nb" })] {
            assert_eq!(
                site.operator(&format!("POST {route}"), nameless).refusal(),
                "400 bad_request"
            );
        }
    }
}

#[test]
fn a_visitor_plays_as_themselves_alone_and_only_while_the_server_is_open() {
    let mut site = Site::with(|config| config.open = true);
    let claimed = site.post("/v1/players", json!({ "player": "  <b>Zoë</b>  L " })).ok();
    let key = claimed["player_key"].as_str().unwrap();
    assert_eq!(site.with_key(key, "POST /v1/games", json!({})).ok()["player"], "<b>Zoë</b> L");
    assert_eq!(
        site.with_key(key, "POST /v1/games", json!({ "player": "ada" })).refusal(),
        "403 forbidden"
    );
    assert_eq!(
        site.with_key("tpplayer_0", "POST /v1/games", json!({})).refusal(),
        "401 unauthorized"
    );
    assert_eq!(site.post("/v1/games", json!({ "player": "ada" })).refusal(), "401 unauthorized");

    for line in ["entries?flagged=true", "entries?hidden=true", "players/ada"] {
        let line = format!("GET /v1/{line}");
        assert_eq!(site.with_key(key, &line, Value::Null).refusal(), "403 forbidden");
        assert_eq!(site.send(&line, &[], b"").refusal(), "401 unauthorized");
    }
    site.config.open = false;
    site.restart();
    assert_eq!(site.with_key(key, "POST /v1/games", json!({})).refusal(), "403 forbidden");
}

#[test]
fn nobody_else_gets_a_name_or_one_that_looks_like_it() {
    let site = Site::with(|config| config.open = true);
    let claim = |name: &str| site.post("/v1/players", json!({ "player": name }));
    assert_eq!(race(|_| claim("Alice")).iter().filter(|answer| answer.status == 201).count(), 1);
    site.ticket("bob");
    for alike in
        ["alice", "ALICE", "AIice", "A1ice", "\u{410}lice", "Ａlice", "AL1CE", "Bob", "B0b", "B0B"]
    {
        assert_eq!(claim(alike).refusal(), "409 name_taken", "{alike}");
    }
    assert_eq!(
        site.operator("POST /v1/games", json!({ "player": "Alice" })).refusal(),
        "409 name_taken"
    );
    for unseen in [
        "",
        " ",
        "Ali\u{200d}ce",
        "\u{202e}ecilA",
        "Alice\u{3164}",
        "a\0",
        "..",
        "x/../bob",
        &"x".repeat(33),
    ] {
        assert_eq!(claim(unseen).refusal(), "400 bad_request", "{unseen:?}");
    }
    for ordinary in [
        "Alicia",
        "José",
        "Дмитрий",
        "さくら",
        "李雷",
        "민준",
        "अर्जुन",
        "O'Neil-2",
        "Nguyễn",
        "ผึ้ง",
        "ကျော်",
    ] {
        assert_eq!(claim(ordinary).ok()["player"], ordinary);
    }
}

#[test]
fn no_name_is_blank_or_stacks_accents_whoever_gives_it() {
    let site = Site::with(|config| config.open = true);
    let stacked = ["a\u{301}\u{302}\u{303}", "e\u{301}\u{301}", "ก\u{e49}\u{e49}\u{e49}"];
    for name in ["\u{3164}", "\u{2800}", "\u{200b}", "\u{301}", "\u{b4}"].into_iter().chain(stacked)
    {
        let asked = json!({ "player": name });
        assert_eq!(site.post("/v1/players", &asked).refusal(), "400 bad_request", "{name:?}");
        if name != "\u{b4}" {
            assert_eq!(
                site.operator("POST /v1/games", asked).refusal(),
                "400 bad_request",
                "{name:?}"
            );
        }
    }
    site.ticket("🙂");
}

#[test]
fn a_claim_may_be_repeated_by_whoever_made_it() {
    let site = Site::with(|config| config.open = true);
    let claim = |id: &str| site.post("/v1/players", json!({ "player": "ada", "request_id": id }));
    assert_eq!(claim("guessable").refusal(), "400 bad_request");
    assert_eq!(claim("5b0e7c1d9a3f4e62").ok(), claim("5b0e7c1d9a3f4e62").ok());
    assert_eq!(claim("0000000000000000").refusal(), "409 name_taken");
}

#[test]
fn a_key_fetches_its_name_best_scores_and_open_attempts() {
    let site = Site::with(|config| config.open = true);
    let key = site.claim("ada");
    let begin = |route| site.with_key(&key, route, json!({})).ok();
    let best = site.submit(&played(&begin("POST /v1/tickets"), 20)).ok();
    let game = begin("POST /v1/games");
    let ticket = begin("POST /v1/tickets");
    let me = site.with_key(&key, "GET /v1/me", Value::Null).ok();
    assert_eq!(json!([me["player"], me["games"], me["tickets"]]), json!(["ada", [game], [ticket]]));
    assert_eq!(column(&me["best"], "score"), json!([best["score"]]));
    assert_eq!(site.with_key(&key, "GET /v1/players/ada", Value::Null).ok(), me);
    assert_eq!(site.operator("GET /v1/players/ada", Value::Null).ok(), me);
    assert_eq!(site.get("/v1/me").refusal(), "401 unauthorized");
}

#[test]
fn an_attempt_that_is_given_up_makes_room_and_stays_counted() {
    let site = Site::with(|config| config.max_open_games = 2.try_into().unwrap());
    let game = site.any_move(&site.start(json!({ "player": "ada" }))).1;
    let oldest = site.ticket("ada");
    let replace = |id| {
        site.operator(
            "POST /v1/tickets",
            json!({ "player": "ada", "replace": true, "request_id": id }),
        )
        .ok()
    };
    let second = replace("2");
    assert_eq!(site.get(&path_of(&game)).ok()["entry"], 1);
    let third = replace("3");
    assert_eq!(replace("3"), third);
    assert_eq!(site.submit(&played(&oldest, 5)).refusal(), "409 attempt_closed");
    site.submit(&played(&second, 5)).ok();

    let give_up = |ticket: &Value| {
        site.send(
            &format!("DELETE /v1/tickets/{}", ticket["ticket_id"].as_str().unwrap()),
            &[],
            b"",
        )
    };
    assert_eq!([give_up(&third).status, give_up(&third).status], [204, 204]);
    assert_eq!(give_up(&second).refusal(), "409 ticket_used");
    assert_eq!(site.operator("GET /v1/players/ada", Value::Null).ok()["tickets"], json!([]));
    assert_eq!(site.get("/v1/leaderboard?mode=ticketed").ok()["standings"][0]["attempts"], 3);
}
