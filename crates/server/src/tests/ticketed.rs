use serde_json::{Value, json};
use tileproof_analysis::Strategy;
use tileproof_core::{RuleSet, Rules};
use tileproof_record::{Action, Replay};
use tileproof_verify::ticket::{Keys, Ticket};

use super::site::{NOON, Site, carrying, column, played, race};

const DAY: u64 = 86_400;

#[test]
fn the_computed_score_is_stored_under_the_tickets_player() {
    let site = Site::new();
    let honest = played(&site.ticket("ada"), 30);
    let mut unclaimed = honest.clone();
    unclaimed.claims = Default::default();
    site.pass(90);
    let entry = site.submit(&unclaimed).ok();
    assert_eq!((&entry["player"], &entry["score"]), (&json!("ada"), &json!(honest.claims.score)));
    assert_eq!(entry["issued_at"], "2030-01-01T12:00:00Z");
    assert_eq!(entry["received_at"], "2030-01-01T12:01:30Z");
    assert_eq!(site.get("/v1/entries/1").ok(), entry);
}

#[test]
fn a_retry_gets_the_same_answer_in_any_format_after_a_restart_and_after_expiry() {
    let mut site = Site::new();
    let replay = played(&site.ticket("ada"), 20);
    let first = site.submit(&replay);
    site.restart();
    site.pass(2 * DAY);
    for body in [replay.to_binary().unwrap(), replay.to_token().unwrap().into_bytes()] {
        let again = site.send("POST /v1/entries", &[], &body);
        assert_eq!((again.status, again.text()), (first.status, first.text()));
    }
    assert_eq!(column(&site.get("/v1/entries").ok()["entries"], "entry"), json!([1]));
}

#[test]
fn of_different_games_sent_at_once_on_one_ticket_one_counts() {
    let site = Site::new();
    let ticket = site.ticket("ada");
    let mut answers: Vec<_> =
        race(|n| site.submit(&played(&ticket, 5 + n))).iter().map(|a| a.refusal()).collect();
    answers.sort();
    assert_eq!(answers, [&["201 accepted"][..], &["409 ticket_used"; 7]].concat());

    let replay = played(&site.ticket("ada"), 9);
    assert!(race(|_| site.submit(&replay)).iter().all(|answer| answer.ok()["entry"] == 2));
}

#[test]
fn each_cheat_is_refused_with_its_code_and_leaves_the_ticket_unspent() {
    let site = Site::new();
    let ticket = site.ticket("ada");
    let honest = played(&ticket, 12);
    let problems = |replay: &Replay| {
        let answer = site.submit(replay);
        assert_eq!(answer.refusal(), "422 not_valid");
        column(&answer.json()["error"]["verdict"]["problems"], "code")
    };
    let changed = |change: &dyn Fn(&mut Replay)| {
        let mut replay = honest.clone();
        change(&mut replay);
        problems(&replay)
    };
    assert_eq!(changed(&|r| r.claims.score = Some(9000)), json!(["score_mismatch"]));
    assert_eq!(changed(&|r| r.ticket = None), json!(["ticket_missing"]));
    assert_eq!(changed(&|r| r.player = Some("eve".into())), json!(["ticket_borrowed"]));
    let extended =
        |r: &mut Replay| r.ticket = r.ticket.as_ref().map(|t| t.replace(".18935", ".18936"));
    assert_eq!(changed(&extended), json!(["ticket_forged"]));
    let undone = |r: &mut Replay| {
        r.events.push(Action::Undo, None);
        r.claims = Default::default();
    };
    assert_eq!(changed(&undone), json!(["undo_used"]));
    let slow = |r: &mut Replay| {
        r.events = Default::default();
        honest.events.iter().for_each(|event| r.events.push(event.action, Some(60_000)));
    };
    assert_eq!(changed(&slow), json!(["ticket_time_exceeded"]));

    let shopped = Strategy::Routine.play(Rules::default(), 1.into(), 12);
    assert_eq!(problems(&carrying(&ticket, &shopped)), json!(["seed_mismatch"]));
    let roomy = Rules::new(RuleSet::Classic, "8x8".parse().unwrap());
    let roomy = Strategy::Routine.play(roomy, honest.seed().unwrap().clone(), 12);
    assert_eq!(problems(&carrying(&ticket, &roomy)), json!(["rules_mismatch"]));
    assert_eq!(site.post("/v1/entries", "not a game").refusal(), "422 not_valid");
    let twice = format!("{0}\n{0}", honest.to_json().unwrap());
    assert_eq!(site.post("/v1/entries", twice).refusal(), "422 not_valid");
    assert_eq!(site.submit(&honest).status, 201);

    let late = played(&site.ticket("ada"), 12);
    site.pass(DAY);
    assert_eq!(problems(&late), json!(["ticket_expired"]));
}

#[test]
fn a_ticket_that_was_signed_elsewhere_was_not_counted_and_is_refused() {
    let site = Site::new();
    let ticket = Ticket::new("ada", Rules::default(), NOON, 60, [1; 32]).unwrap();
    let ticket = json!({ "ticket": ticket.sign(&site.keys), "seed": ticket.seed().as_str() });
    assert_eq!(site.submit(&played(&ticket, 5)).refusal(), "422 ticket_unknown");
}

#[test]
fn a_retired_key_checks_old_tickets_but_cannot_alter_them_or_open_operator_routes() {
    let mut site = Site::new();
    let ticket = site.ticket("ada");
    let old = site.keys.clone();
    site.keys =
        format!("{}\n{}", Keys::new([8; 32]).reveal_newest(), old.reveal_newest()).parse().unwrap();
    site.restart();
    assert_eq!(
        site.with_key(&old.reveal_newest(), "GET /v1/export", Value::Null).refusal(),
        "401 unauthorized"
    );

    let issued = Ticket::check(ticket["ticket"].as_str().unwrap(), &old).unwrap();
    let altered = json!({ "ticket": issued.with_seed(1.into()).sign(&old), "seed": "1" });
    assert_eq!(site.submit(&played(&altered, 5)).refusal(), "422 ticket_unknown");
    assert_eq!(site.submit(&played(&ticket, 5)).status, 201);
}

#[test]
fn a_repeated_request_id_gives_the_same_ticket() {
    let site = Site::new();
    let issue = |size| {
        site.operator(
            "POST /v1/tickets",
            json!({ "player": "ada", "size": size, "request_id": "a" }),
        )
    };
    let first = issue("4x4").ok();
    site.pass(5);
    assert_eq!(issue("4x4").ok(), first);
    assert_eq!(issue("5x5").refusal(), "409 request_id_used");
    site.submit(&played(&first, 5)).ok();
    assert_eq!(site.get("/v1/leaderboard?mode=ticketed").ok()["standings"][0]["attempts"], 1);
}

#[test]
fn a_game_is_entered_in_any_spelling_that_is_valid() {
    let site = Site::new();
    for spelling in [
        r#"{"seed": "SEED", "moves": "MOVES", "ticket": "TICKET", "points": SCORE, "meta": 1, "x": 2}"#,
        r#"{"seed": "SEED", "moves": "MOVES", "ticket": " TICKET\n"}"#,
        r#"{"token": "TOKEN", "ticket": "TICKET", "move_count": 12}"#,
        "seed,moves,ticket,score\nSEED,MOVES,TICKET,SCORE\n",
    ] {
        let ticket = site.ticket("ada");
        let honest = played(&ticket, 12);
        let mut values: Value = honest.to_json().unwrap().parse().unwrap();
        values["token"] = honest.to_token().unwrap().into();
        let mut body = spelling.replace("SCORE", &values["score"].to_string());
        for name in ["seed", "moves", "ticket", "token"] {
            body = body.replace(&name.to_uppercase(), values[name].as_str().unwrap());
        }
        assert_eq!(site.post("/v1/entries", body).ok()["score"], values["score"]);
    }
    let export = site.operator("GET /v1/export", Value::Null);
    assert_eq!(site.post("/v1/verify?signed=true", export.text()).ok()["status"], "valid");
}
