use serde_json::json;

use super::site::{Site, race};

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

    let terms = json!({ "closes_at": "2031-01-01T00:00:00Z" });
    for line in [
        "GET /v1/export",
        "DELETE /v1/entries/1",
        "PUT /v1/challenges/cup",
        "GET /v1/entries?flagged=true",
    ] {
        assert_eq!(site.with_key(key, line, terms.clone()).refusal(), "403 forbidden");
        assert_eq!(
            site.send(line, &[], terms.to_string().as_bytes()).refusal(),
            "401 unauthorized"
        );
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
    for alike in ["alice", "ALICE", "AIice", "A1ice", "\u{410}lice", "Ａlice", "Bob"] {
        assert_eq!(claim(alike).refusal(), "409 name_taken", "{alike}");
    }
    assert_eq!(
        site.operator("POST /v1/games", json!({ "player": "Alice" })).refusal(),
        "409 name_taken"
    );
    for unseen in
        ["", " ", "Ali\u{200d}ce", "\u{202e}ecilA", "Alice\u{3164}", "a\0", &"x".repeat(33)]
    {
        assert_eq!(claim(unseen).refusal(), "400 bad_request", "{unseen:?}");
    }
    for ordinary in ["Alicia", "José", "Дмитрий", "さくら", "李雷", "민준", "अर्जुन", "O'Neil-2"]
    {
        assert_eq!(claim(ordinary).ok()["player"], ordinary);
    }
}
