//! What an organiser needs: lives and deadlines, results, flags for pace, and reasons for players.

use serde_json::{Value, json};
use tileproof_verify::ticket::{Gate, Results};
use tileproof_verify::{Run, Verifier};

use super::site::{NOON, Site, column, eventually, path_of, played};

const DAY: u64 = 86_400;

/// Creates the challenge `cup`, which closes in three days.
fn create_cup(site: &Site, mut terms: Value) {
    terms["closes_at"] = json!("2030-01-04T12:00:00Z");
    site.operator("PUT /v1/challenges/cup", terms).ok();
}

fn in_cup(player: &str) -> Value {
    json!({ "player": player, "challenge": "cup" })
}

fn extend(site: &Site, closes_at: &str) -> String {
    site.operator("PATCH /v1/challenges/cup", json!({ "closes_at": closes_at })).refusal()
}

#[test]
fn a_game_lasts_until_its_challenge_closes_unless_it_is_given_a_shorter_life() {
    for (terms, expiry, extended) in
        [(json!({}), "04T12", "06T12"), (json!({ "expires_in": 3600 }), "01T13", "01T13")]
    {
        let site = Site::new();
        create_cup(&site, terms);
        let game = site.start(in_cup("ada"));
        assert_eq!(game["expires_at"], format!("2030-01-{expiry}:00:00Z"));
        assert_eq!(extend(&site, "2030-01-06T12:00:00Z"), "200 accepted");
        assert_eq!(
            site.get(&path_of(&game)).ok()["expires_at"],
            format!("2030-01-{extended}:00:00Z")
        );
    }
}

#[test]
fn a_ticket_that_was_issued_before_an_extension_lasts_until_the_new_close() {
    let site = Site::new();
    create_cup(&site, json!({ "mode": "ticketed" }));
    let [early, late] =
        ["ada", "bob"].map(|name| site.operator("POST /v1/tickets", in_cup(name)).ok());
    assert_eq!(extend(&site, "2030-01-03T12:00:00Z"), "400 bad_request");
    extend(&site, "2030-01-06T12:00:00Z");
    site.pass(5 * DAY - 1);
    site.submit(&played(&early, 9)).ok();
    let stored = site.get("/v1/entries/1/replay");
    assert_eq!(site.post("/v1/verify?signed=true", stored.text()).ok()["status"], "valid");
    site.pass(1);
    assert!(site.submit(&played(&late, 9)).text().contains("ticket_expired"));
    assert_eq!(extend(&site, "2030-01-09T12:00:00Z"), "403 challenge_not_open");
}

#[test]
fn a_shared_seed_stays_sealed_through_an_extension() {
    let site = Site::new();
    create_cup(&site, json!({ "shared_seed": true }));
    site.move_and_finish(&site.start(in_cup("ada")));
    extend(&site, "2030-01-06T12:00:00Z");
    site.pass(4 * DAY);
    assert_eq!(site.get("/v1/entries/1/replay").refusal(), "403 seed_sealed");
    assert_eq!(site.get("/v1/challenges/cup/results").refusal(), "409 challenge_not_closed");
}

#[test]
fn only_a_challenge_with_no_attempts_can_be_deleted() {
    let site = Site::new();
    create_cup(&site, json!({ "size": "5x5" }));
    assert_eq!(site.operator("DELETE /v1/challenges/cup", Value::Null).status, 204);
    create_cup(&site, json!({}));
    site.start(in_cup("ada"));
    assert_eq!(
        site.operator("DELETE /v1/challenges/cup", Value::Null).refusal(),
        "409 challenge_has_attempts"
    );
}

#[test]
fn an_operator_can_enter_a_game_that_was_stamped_in_time() {
    let site = Site::new();
    create_cup(&site, json!({ "mode": "ticketed" }));
    let replay = played(&site.operator("POST /v1/tickets", in_cup("ada")).ok(), 9);
    let verifier = Verifier::default().with_gate(Gate::new(site.keys.clone()));
    let verdict = Run::new(verifier).received_at(NOON + 60).verify(&replay);
    let stamped = site.keys.stamp(replay.clone(), &verdict, NOON + 60).unwrap();
    site.pass(4 * DAY);
    let as_operator = |game: &tileproof_record::Replay| {
        site.operator("POST /v1/entries", game.to_json().unwrap().parse().unwrap())
    };
    assert!(site.submit(&stamped).text().contains("ticket_expired"));
    assert!(as_operator(&replay).text().contains("ticket_expired"));
    assert_eq!(as_operator(&stamped).ok()["received_at"], "2030-01-01T12:01:00Z");
}

#[test]
fn a_game_with_no_move_is_no_entry_and_outside_a_challenge_no_attempt() {
    let site = Site::new();
    create_cup(&site, json!({}));
    let finished = site.finish(&site.start(json!({ "player": "ada" })));
    assert_eq!(
        (&finished["entry"], &finished["closed"]),
        (&Value::Null, &json!("no move was made"))
    );
    assert_eq!(site.finish(&finished), finished);
    assert_eq!(site.submit(&played(&site.ticket("bob"), 0)).refusal(), "422 not_valid");
    let left = site.start(in_cup("ada"));
    site.move_and_finish(&site.start(json!({ "player": "ada" })));
    site.pass(4 * DAY);
    eventually(|| site.get(&path_of(&left)).ok()["closed"].is_string());
    assert_eq!(column(&site.get("/v1/entries").ok()["entries"], "moves"), json!([1]));
    let attempts = &site.operator("GET /v1/players/ada", Value::Null).ok()["attempts"];
    assert_eq!(
        (column(attempts, "challenge"), column(attempts, "attempts")),
        (json!([null, "cup"]), json!([1, 1]))
    );
}

#[test]
fn a_stretch_that_is_too_fast_for_a_person_is_flagged_unless_bots_may_play() {
    for (bots, seconds_a_request, is_flagged) in
        [(false, 0, true), (false, 2, false), (true, 0, false)]
    {
        let site = Site::new();
        create_cup(&site, json!({ "size": "8x8", "bots": bots }));
        let mut game = site.start(in_cup("ada"));
        // A long wait before the first move hides nothing.
        site.pass(DAY);
        for _ in 0..12 {
            let directions = ["down", "left", "up", "right"].repeat(8);
            let body =
                json!({ "move": game["moves"].as_u64().unwrap() + 1, "directions": directions });
            game = site.post(&format!("{}/moves", path_of(&game)), body).ok();
            site.pass(seconds_a_request);
        }
        site.finish(&game);
        let entry = || site.operator("GET /v1/entries/1", Value::Null).ok();
        eventually(|| entry()["luck"].is_object());
        assert_eq!(entry()["pace"].is_number(), is_flagged);
        let flags = site.operator("GET /v1/entries?flagged=true", Value::Null).ok();
        assert_eq!(flags["entries"] != json!([]), is_flagged || entry()["luck"]["flagged"] == true);
    }
}

#[test]
fn a_player_sees_why_an_entry_is_gone_and_can_fetch_its_replay() {
    let site = Site::with(|config| config.open = true);
    let [key, other] = ["eve", "mal"].map(|name| site.claim(name));
    let games = [(); 2]
        .map(|()| site.move_and_finish(&site.with_key(&key, "POST /v1/games", json!({})).ok()));
    site.operator("PATCH /v1/entries/1", json!({ "hidden": true, "reason": "too lucky" })).ok();
    assert_eq!(site.operator("DELETE /v1/entries/2", json!({ "reason": "a bot" })).status, 204);

    let me = site.with_key(&key, "GET /v1/me", Value::Null).ok();
    assert_eq!(
        column(&me["disqualified"], "reason"),
        json!(["removed: a bot", "hidden: too lucky"])
    );
    for (entry, game) in (1..).zip(&games) {
        let path = format!("/v1/entries/{entry}/replay");
        let with_id = |game: &Value| {
            site.get(&format!("{path}?attempt={}", game["game"].as_str().unwrap())).status
        };
        assert!(site.get(&path_of(game)).ok()["disqualified"].is_string());
        assert_eq!(
            [with_id(game), with_id(&games[2 - entry]), site.get(&path).status],
            [200, 410, 410]
        );
        assert_eq!(
            [&key, &other]
                .map(|key| site.with_key(key, &format!("GET {path}"), Value::Null).status),
            [200, 410]
        );
    }
}

#[test]
fn results_list_every_entry_attempt_and_disqualification_under_one_signature() {
    let site = Site::new();
    create_cup(&site, json!({}));
    for player in ["ada", "=bob", "cy", "dee", "ada"] {
        site.move_and_finish(&site.start(in_cup(player)));
    }
    site.start(in_cup("idle"));
    site.any_move(&site.start(in_cup("late")));
    site.operator("DELETE /v1/entries/3", json!({ "reason": "two accounts" }));
    site.operator("PATCH /v1/players/dee", json!({ "banned": true, "reason": "a bot" })).ok();
    site.pass(3 * DAY);

    let answer = site.get("/v1/challenges/cup/results");
    let results = Results::read_unchecked(answer.text()).unwrap();
    Gate::refereed(site.keys.referee_keys()).check_results(&results).unwrap();
    let reasons =
        Vec::from_iter(results.games.iter().map(|game| game.meta.disqualified.as_deref()));
    assert_eq!(
        reasons,
        [
            None,
            None,
            Some("removed: two accounts"),
            Some("its player is banned: a bot"),
            None,
            None
        ]
    );
    let board = site.get("/v1/leaderboard?challenge=cup").ok()["standings"].clone();
    let players = answer.json()["meta"]["players"].clone();
    for field in ["player", "rank", "attempts"] {
        assert_eq!(
            column(&players, field).as_array().unwrap()[..3],
            column(&board, field).as_array().unwrap()[..]
        );
    }
    assert_eq!(
        site.post("/v1/verify?signed=true&ranked=true", answer.text()).ok()["status"],
        "valid"
    );
    let table = site.get("/v1/challenges/cup/results?format=csv");
    assert!(
        table.text().contains(",'=bob,") && table.text().ends_with(",idle,,1,\n"),
        "{}",
        table.text()
    );
}

#[test]
fn names_can_be_searched_and_later_pages_have_current_ranks() {
    let site = Site::new();
    for (player, moves) in [("Bobby", 60), ("ada", 40), ("B0b", 5)] {
        site.enter(player, moves);
    }
    assert_eq!(
        site.operator("GET /v1/players?search=bob", Value::Null).ok()["players"],
        json!(["B0b", "Bobby"])
    );
    let page = |query: &str| site.get(&format!("/v1/leaderboard?mode=ticketed&{query}")).ok();
    assert_eq!(column(&page("search=BOB")["standings"], "rank"), json!([1, 3]));
    let next = page("limit=2")["next"].as_str().unwrap().to_owned();
    site.operator("PATCH /v1/players/Bobby", json!({ "banned": true })).ok();
    assert_eq!(column(&page(&format!("after={next}"))["standings"], "rank"), json!([2]));
}
