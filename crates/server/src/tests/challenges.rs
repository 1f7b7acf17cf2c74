use serde_json::{Value, json};

use super::site::{Site, column, path_of, played, race};

#[test]
fn a_challenge_has_a_window_and_a_leaderboard_of_its_own() {
    let site = Site::new();
    let terms = json!({ "mode": "ticketed", "opens_at": "2030-01-01T14:00:00+01:00", "closes_at": "2030-01-01T14:00:00Z" });
    assert_eq!(site.operator("PUT /v1/challenges/cup", terms).ok()["state"], "coming");
    let enter = |route| site.operator(route, json!({ "player": "ada", "challenge": "cup" }));
    assert_eq!(enter("POST /v1/tickets").refusal(), "403 challenge_not_open");
    site.pass(3600);
    assert_eq!(enter("POST /v1/games").refusal(), "400 bad_request");
    let [early, late] = [(); 2].map(|()| enter("POST /v1/tickets").ok());
    assert_ne!(early["seed"], late["seed"]);
    site.pass(3599);
    site.submit(&played(&early, 9)).ok();
    site.pass(1);
    assert!(site.submit(&played(&late, 9)).text().contains("ticket_expired"));
    assert_eq!(enter("POST /v1/tickets").refusal(), "403 challenge_not_open");

    assert_eq!(
        column(&site.get("/v1/leaderboard?challenge=cup").ok()["standings"], "attempts"),
        json!([2])
    );
    assert_eq!(site.get("/v1/leaderboard?mode=ticketed").ok()["standings"], json!([]));
    assert_eq!(site.get("/v1/leaderboard?challenge=cap").refusal(), "404 not_found");
}

#[test]
fn attempts_are_counted_at_issue_even_when_asked_for_at_once() {
    let site = Site::new();
    site.operator(
        "PUT /v1/challenges/cup",
        json!({ "closes_at": "2031-01-01T00:00:00Z", "max_attempts": 3 }),
    )
    .ok();
    let enter =
        |player| site.operator("POST /v1/games", json!({ "player": player, "challenge": "cup" }));
    let mut answers: Vec<_> =
        race(|_| enter("ada")).iter().map(|answer| answer.refusal()).collect();
    answers.sort();
    assert_eq!(answers, [&["201 accepted"; 3][..], &["403 no_attempts_left"; 5]].concat());
    assert_eq!(enter("bob").status, 201);
}

#[test]
fn the_daily_seed_is_shared_and_shows_nowhere_until_midnight() {
    let site = Site::new();
    let daily = |player| json!({ "player": player, "challenge": "daily" });
    let ada = site.start(daily("ada"));
    let bob = site.start(daily("bob"));
    assert_eq!(
        (&ada["seed_hash"], &ada["challenge"]),
        (&bob["seed_hash"], &json!("daily-2030-01-01"))
    );
    assert_eq!(site.operator("POST /v1/games", daily("ada")).refusal(), "403 no_attempts_left");

    let mut public = site.finish(&site.any_move(&ada).1).to_string();
    let seed = site.operator("GET /v1/entries/1/replay", Value::Null).ok()["seed"].clone();
    site.pass(12 * 3600 - 1);
    for path in [
        "challenges",
        "challenges/daily",
        "entries",
        "entries/1/picture",
        "leaderboard?challenge=daily",
    ] {
        public += site.get(&format!("/v1/{path}")).text();
    }
    assert!(!public.contains(seed.as_str().unwrap()));
    for path in ["/v1/entries/1/replay", "/v1/entries/1/history"] {
        assert_eq!(site.get(path).refusal(), "403 seed_sealed");
    }

    site.pass(1);
    assert_eq!(site.try_move(&bob, "up").refusal(), "409 game_finished");
    for path in [&path_of(&ada), "/v1/challenges/daily-2030-01-01", "/v1/entries/1/replay"] {
        assert_eq!(site.get(path).ok()["seed"], seed);
    }
    assert_ne!(site.start(daily("ada"))["seed_hash"], ada["seed_hash"]);
    let first = site.get("/v1/challenges?limit=1").ok();
    assert_eq!(first["next"], "daily-2030-01-02");
    let second = site.get("/v1/challenges?after=daily-2030-01-02").ok();
    assert_eq!(column(&second["challenges"], "state"), json!(["closed"]));
    let open = site.get("/v1/challenges?state=open").ok();
    assert_eq!(column(&open["challenges"], "name"), json!(["daily-2030-01-02"]));
}

#[test]
fn the_daily_challenge_can_be_left_out() {
    assert_eq!(
        Site::with(|config| config.daily_attempts = 0).get("/v1/challenges/daily").status,
        404
    );
}

#[test]
fn terms_are_checked_and_never_change() {
    let site = Site::new();
    let put = |name, mut terms: Value| {
        terms.as_object_mut().unwrap().entry("closes_at").or_insert("2031-01-01T00:00:00Z".into());
        site.operator(&format!("PUT /v1/challenges/{name}"), terms)
    };
    let first = put("cup", json!({ "shared_seed": true })).ok();
    site.pass(9);
    assert_eq!(put("cup", json!({ "shared_seed": true })).ok(), first);
    assert_eq!(put("cup", json!({})).refusal(), "409 challenge_exists");
    for (name, terms) in [
        ("Cup", json!({})),
        ("daily-2030-01-02", json!({})),
        ("a", json!({ "closes_at": "2029-01-01T00:00:00Z" })),
        ("a", json!({ "closes_at": "2031-01-01 00:00" })),
        ("a", json!({ "max_attempts": 0 })),
        ("a", json!({ "max_attemps": 1 })),
        ("a", json!({ "mode": "ticketed", "shared_seed": true })),
    ] {
        assert_eq!(put(name, terms.clone()).refusal(), "400 bad_request", "{name} {terms}");
    }
}

#[test]
fn nobody_who_could_have_rehearsed_is_dealt_a_shared_seed() {
    let site = Site::with(|config| (config.open, config.daily_attempts) = (true, 2));
    let shared = site.get("/v1/challenges/daily").ok()["seed_hash"].clone();
    let as_user = || site.start(json!({ "player": "ada", "challenge": "daily" }));
    let as_visitor = |name| {
        site.with_key(&site.claim(name), "POST /v1/games", json!({ "challenge": "daily" })).ok()
    };
    let games = [as_user(), as_user(), as_visitor("eve"), as_visitor("eve again")];
    assert_eq!(
        games.each_ref().map(|game| game["seed_hash"] == shared),
        [true, false, false, false]
    );
    assert_ne!(games[2]["seed_hash"], games[3]["seed_hash"]);
    assert_eq!(
        games.map(|game| site.move_and_finish(&game)["seed"].is_null()),
        [true, false, false, false]
    );
    assert_eq!(site.get("/v1/entries/3/replay").status, 200);

    let terms = json!({ "closes_at": "2031-01-01T00:00:00Z", "shared_seed": true });
    assert_eq!(site.operator("PUT /v1/challenges/cup", terms).ok()["max_attempts"], 1);
}

#[test]
fn a_challenge_can_be_closed_to_visitors() {
    let site = Site::with(|config| config.open = true);
    let terms = json!({ "closes_at": "2031-01-01T00:00:00Z", "visitors": false });
    site.operator("PUT /v1/challenges/prize", terms).ok();
    let key = site.claim("eve");
    let visit = || site.with_key(&key, "POST /v1/games", json!({ "challenge": "prize" })).refusal();
    assert_eq!(visit(), "403 forbidden");
    site.start(json!({ "player": "ada", "challenge": "prize" }));
    site.operator("PATCH /v1/challenges/prize", json!({ "visitors": true })).ok();
    assert_eq!(visit(), "201 accepted");
}

#[test]
fn a_seed_that_was_revealed_is_not_dealt_after_the_clock_is_put_back() {
    let mut site = Site::new();
    let daily = site.get("/v1/challenges/daily").ok();
    site.pass(2 * 86_400);
    assert!(
        site.get(&format!("/v1/challenges/{}", daily["name"].as_str().unwrap())).ok()["seed"]
            .is_string()
    );
    site.put_clock_back(2 * 86_400);
    site.restart();
    assert_ne!(
        site.start(json!({ "player": "ada", "challenge": "daily" }))["seed_hash"],
        daily["seed_hash"]
    );
}

#[test]
fn a_freed_name_is_not_dealt_its_seed_again_and_other_names_are_dealt_it() {
    let site = Site::new();
    let shared = site.get("/v1/challenges/daily").ok()["seed_hash"].clone();
    let is_dealt = |player| {
        site.start(json!({ "player": player, "challenge": "daily" }))["seed_hash"] == shared
    };
    assert_eq!(["ada", "bob"].map(is_dealt), [true; 2]);
    site.operator("PATCH /v1/players/ada", json!({ "player": "player 7" })).ok();
    assert_eq!(site.operator("DELETE /v1/players/bob", Value::Null).status, 204);
    assert_eq!(["ada", "bob", "cy"].map(is_dealt), [false, false, true]);
}
