use serde_json::json;
use tileproof_core::{Game, Rules};
use tileproof_verify::ticket::seed_hash;

use super::site::{Site, eventually, path_of, race};
use crate::json::rows;
use crate::kind::asked_rules;

#[test]
fn a_whole_game_follows_the_seed_that_was_committed_to_and_told_only_at_the_end() {
    let site = Site::new();
    for rules in ["classic", "tutorial"] {
        let mut answers =
            vec![site.start(json!({ "player": "ada", "rules": rules, "size": "2x3" }))];
        let mut moves = Vec::new();
        while let Some(game) = answers.last().filter(|game| game["over"] == false) {
            let (direction, next) = site.any_move(game);
            moves.push(direction);
            answers.push(next);
        }
        let (last, earlier) = answers.split_last().unwrap();
        let seed = last["seed"].as_str().unwrap();
        assert!(!json!(earlier).to_string().contains(seed));

        let rules: Rules = asked_rules(Some(rules), Some("2x3"), None).unwrap().unwrap();
        let mut game = Game::new(rules, seed.parse().unwrap());
        assert_eq!(answers[0]["seed_hash"], seed_hash(game.seed()));
        for (direction, answer) in moves.iter().zip(&answers[1..]) {
            let spawn =
                game.play(direction.parse().unwrap()).unwrap().spawn.map(crate::json::spawn);
            let dealt = json!([answer["board"], answer["score"], answer["spawn"]]);
            assert_eq!(dealt, json!([rows(game.board()), game.score(), spawn]));
        }
        assert!(game.is_over());
        assert_eq!(&site.get(&path_of(last)).ok(), last);
        assert_eq!(&site.try_move(earlier.last().unwrap(), moves.last().unwrap()).ok(), last);
        assert_eq!(site.try_move(last, "up").refusal(), "409 game_finished");

        let replay = site.get(&format!("/v1/entries/{}/replay", last["entry"]));
        let verdict = |query| {
            site.post(&format!("/v1/verify{query}"), replay.text()).ok()["verdicts"][0].clone()
        };
        assert_eq!(verdict("")["evidence"], "seeded");
        let signed = verdict("?signed=true");
        assert_eq!(
            json!([signed["verdict"], signed["evidence"], signed["score"]]),
            json!(["valid", "refereed", game.score()])
        );
    }
}

#[test]
fn a_move_may_be_repeated_but_not_taken_back_even_by_a_restart() {
    let mut site = Site::new();
    let opening = site.start(json!({ "player": "ada" }));
    let (direction, first) = site.any_move(&opening);
    site.restart();
    assert_eq!(site.try_move(&opening, direction).ok(), first);
    assert_eq!(site.try_move(&opening, "up").refusal(), "409 move_taken");
    let (_, second) = site.any_move(&first);
    assert_eq!(site.try_move(&opening, direction).refusal(), "409 move_taken");
    for number in [0, 4, u64::MAX] {
        let skipped = site.post(
            &format!("{}/moves", path_of(&opening)),
            json!({ "move": number, "direction": "up" }),
        );
        assert_eq!(skipped.refusal(), "409 move_out_of_order");
    }
    assert_eq!(site.get(&path_of(&opening)).ok(), second);
}

#[test]
fn asking_for_all_directions_at_once_shows_the_tile_of_one() {
    let site = Site::new();
    let game = site.start(json!({ "player": "ada", "rules": "tutorial" }));
    let answers = race(|n| site.try_move(&game, ["up", "right", "down", "left"][n % 4]));
    let accepted: Vec<_> =
        answers.iter().filter(|answer| answer.status == 200).map(|a| a.json()).collect();
    let stands = site.get(&path_of(&game)).ok();
    assert_eq!(accepted, [stands.clone(), stands]);
}

#[test]
fn a_move_that_changes_nothing_deals_no_tile() {
    let site = Site::new();
    let mut game = site.start(json!({ "player": "ada" }));
    let refused = loop {
        match site.try_move(&game, "left") {
            answer if answer.status == 200 => game = answer.json(),
            answer => break answer,
        }
    };
    assert_eq!(refused.refusal(), "422 no_change");
    assert_eq!(site.get(&path_of(&game)).ok(), game);
}

#[test]
fn finishing_twice_makes_one_entry() {
    let site = Site::new();
    let (_, game) = site.any_move(&site.start(json!({ "player": "ada" })));
    let finished = site.finish(&game);
    assert_eq!(
        json!([finished["entry"], finished["over"], finished["moves"]]),
        json!([1, false, 1])
    );
    assert_eq!(site.finish(&game), finished);
    assert_eq!(site.get("/v1/entries/2").refusal(), "404 not_found");
}

#[test]
fn an_abandoned_game_is_entered_when_its_time_runs_out() {
    let site = Site::new();
    let (_, game) = site.any_move(&site.start(json!({ "player": "ada" })));
    site.pass(86_400);
    assert_eq!(site.try_move(&game, "up").refusal(), "409 game_finished");
    eventually(|| site.get(&path_of(&game)).ok()["entry"] == 1);
    assert_eq!(site.get("/v1/entries/1").ok()["board"], game["board"]);
}

#[test]
fn a_game_with_no_move_refuses_a_late_move_alike_before_and_after_it_is_closed() {
    let site = Site::new();
    let game = site.start(json!({ "player": "ada" }));
    site.pass(86_400);
    assert_eq!(site.try_move(&game, "up").refusal(), "409 game_finished");
    site.finish(&game);
    assert_eq!(site.try_move(&game, "up").refusal(), "409 game_finished");
}

#[test]
fn a_tickets_id_is_no_game() {
    let site = Site::new();
    let game = json!({ "game": site.ticket("ada")["ticket_id"] });
    assert_eq!(site.post(&format!("{}/finish", path_of(&game)), "").refusal(), "404 not_found");
}

#[test]
fn several_moves_are_made_in_order_without_those_that_change_nothing_and_may_be_repeated() {
    let mut site = Site::new();
    let mut game = site.start(json!({ "player": "ada", "size": "2x3" }));
    let directions = ["left", "left", "left", "down", "down", "right", "up"];
    let mut told = Vec::new();
    while game["over"] == false {
        let path = format!("{}/moves", path_of(&game));
        let first = game["moves"].as_u64().unwrap() + 1;
        let request = json!({ "move": first, "directions": directions });
        game = site.post(&path, &request).ok();
        if told.is_empty() {
            site.restart();
        }
        assert_eq!(site.post(&path, &request).ok(), game);
        let other = json!({ "move": first, "directions": directions[1..] });
        assert_eq!(site.post(&path, other).refusal(), "409 move_taken");
        told.extend(game["steps"].as_array().unwrap().clone());
    }
    let rules = asked_rules(None, Some("2x3"), None).unwrap().unwrap();
    let mut replayed = Game::new(rules, game["seed"].as_str().unwrap().parse().unwrap());
    for (direction, step) in directions.iter().cycle().zip(told) {
        let made = replayed.play(direction.parse().unwrap()).ok();
        let spawn = made.as_ref().and_then(|made| made.spawn).map(crate::json::spawn);
        assert_eq!(step, json!({ "moved": made.is_some(), "spawn": spawn }));
    }
    assert_eq!(site.get("/v1/entries/1").ok()["board"], json!(rows(replayed.board())));
}
