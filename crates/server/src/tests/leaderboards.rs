use serde_json::{Value, json};
use tileproof_core::{Game, Rules};

use super::site::{Site, carrying, column, eventually, played};

#[test]
fn pages_list_each_players_best_game_with_ties_in_order_of_arrival() {
    let site = Site::new();
    for (player, moves) in [("a", 0), ("b", 0), ("c", 12), ("d", 0), ("b", 50), ("c", 0), ("e", 0)]
    {
        site.enter(player, moves);
    }
    site.ticket("a");
    site.ticket("never-finished");
    let mut rows = Vec::new();
    let mut after = Some(String::new());
    while let Some(query) = after {
        let page = site.get(&format!("/v1/leaderboard?mode=ticketed&limit=2{query}")).ok();
        let standings = page["standings"].as_array().unwrap().iter();
        rows.extend(standings.map(|row| json!([row["rank"], row["player"], row["attempts"]])));
        after = page["next"].as_str().map(|next| format!("&after={next}"));
    }
    assert_eq!(
        json!(rows),
        json!([[1, "b", 2], [2, "c", 2], [3, "a", 2], [4, "d", 1], [5, "e", 1]])
    );

    for other in ["mode=refereed", "mode=ticketed&size=5x5", "mode=ticketed&four_percent=0"] {
        assert_eq!(site.get(&format!("/v1/leaderboard?{other}")).ok()["standings"], json!([]));
    }
    assert_eq!(
        column(&site.get("/v1/leaderboards").ok()["leaderboards"], "mode"),
        json!(["ticketed"])
    );
    let own = site.get("/v1/entries?player=c&limit=1").ok();
    assert_eq!(json!([column(&own["entries"], "entry"), own["next"]]), json!([[6], "6"]));
    assert_eq!(
        column(&site.get("/v1/entries?player=c&after=6").ok()["entries"], "entry"),
        json!([3])
    );
}

#[test]
fn a_removed_entry_gives_way_to_the_next_best_and_cannot_come_back() {
    let site = Site::new();
    site.enter("ada", 0);
    let best = played(&site.ticket("ada"), 30);
    site.submit(&best).ok();
    assert_eq!(site.operator("DELETE /v1/entries/2", Value::Null).status, 204);
    let standings = || site.get("/v1/leaderboard?mode=ticketed").ok()["standings"].clone();
    assert_eq!(json!([standings()[0]["entry"], standings()[0]["attempts"]]), json!([1, 2]));
    assert_eq!(site.submit(&best).refusal(), "410 entry_removed");
    assert_eq!(site.get("/v1/entries/2/replay").refusal(), "410 entry_removed");
    site.operator("DELETE /v1/entries/1", Value::Null);
    assert_eq!(standings(), json!([]));
    assert_eq!(site.enter("bob", 1)["entry"], 3);
}

#[test]
fn an_old_export_verifies_in_each_format() {
    let site = Site::new();
    let entry = site.enter("ada", 20);
    site.finish(&site.any_move(&site.start(json!({ "player": "bob" }))).1);
    site.pass(365 * 86_400);
    let verdicts = |query: &str| {
        let export = site.operator(&format!("GET /v1/export?{query}"), Value::Null);
        site.send("POST /v1/verify?signed=true", &[], &export.bytes).ok()["verdicts"].clone()
    };
    for format in ["json", "binary", "token"] {
        let verdicts = verdicts(&format!("format={format}"));
        assert_eq!(column(&verdicts, "verdict"), json!(["valid", "valid"]));
        assert_eq!(column(&verdicts, "evidence"), json!(["seeded", "refereed"]));
        assert_eq!(verdicts[0]["id"], entry["id"]);
    }
    for query in ["mode=refereed", "after=1"] {
        assert_eq!(column(&verdicts(query), "player"), json!(["bob"]));
    }
    assert_eq!(site.operator("GET /v1/export?challenge=daily", Value::Null).text(), "");
    assert!(site.get("/v1/entries/1/picture").text().starts_with("<svg"));
    assert_eq!(site.get("/v1/entries/1/history").ok()["spawns"].as_array().unwrap().len(), 20);
}

/// Reads the seed, and picks each move for the tiles that it will bring.
fn peeking(ticket: &Value) -> Game {
    fn room(game: &Game, depth: u8) -> Option<(u64, Game)> {
        let tried = game.legal_moves().iter().map(|direction| {
            let mut next = game.clone();
            next.play(direction).unwrap();
            let ahead = match depth {
                0 => 1 + next.score() + 16 * next.board().empty_cells().count() as u64,
                _ => room(&next, depth - 1).map_or(0, |(value, _)| value),
            };
            (ahead, next)
        });
        tried.max_by_key(|(value, _)| *value)
    }
    let opening = Game::new(Rules::default(), ticket["seed"].as_str().unwrap().parse().unwrap());
    std::iter::successors(Some(opening), |game| Some(room(game, 3)?.1)).take(1500).last().unwrap()
}

#[test]
fn only_the_operator_sees_the_luck_audit() {
    let site = Site::new();
    site.enter("ada", 0);
    // Seeds are random, so even this player is not flagged in every game.
    let flagged = (0..20).find_map(|_| {
        let ticket = site.ticket("eve");
        let entry = site.submit(&carrying(&ticket, &peeking(&ticket))).ok();
        assert!(entry.get("luck").is_none());
        eventually(|| site.get("/v1/health").ok()["pending_audits"] == 0);
        site.operator("GET /v1/entries?flagged=true", Value::Null).ok()["entries"].get(0).cloned()
    });
    let flagged = flagged.unwrap();
    assert!(flagged["player"] == "eve" && flagged["luck"]["p"].as_f64().unwrap() <= 1e-3);
    assert!(
        site.operator("GET /v1/entries/1", Value::Null).ok()["luck"]["p"].as_f64().unwrap() > 1e-3
    );
    assert_eq!(
        site.operator("GET /v1/entries?flagged=true&player=ada", Value::Null).ok()["entries"],
        json!([])
    );
    assert_eq!(site.get("/v1/entries?flagged=true").refusal(), "401 unauthorized");
    for path in ["/v1/entries", "/v1/entries/2", "/v1/leaderboard?mode=ticketed"] {
        assert!(!site.get(path).text().contains("luck"));
    }

    let entry = format!("/v1/entries/{}", flagged["entry"]);
    let luck = site.operator(&format!("GET {entry}/luck"), Value::Null).ok();
    let heights = luck["curve"].as_array().unwrap().iter().map(|point| point[1].as_f64().unwrap());
    let peak = heights.fold(0.0, f64::max);
    assert!((peak + flagged["luck"]["p"].as_f64().unwrap().log10()).abs() < 1e-6);
    let count = |query| {
        let page =
            site.operator(&format!("GET /v1/entries?flagged=true&{query}"), Value::Null).ok();
        page["entries"].as_array().unwrap().len()
    };
    assert_eq!(count("challenge=daily"), 0);
    for (cleared, counts) in [(true, [0, 1]), (false, [1, 0])] {
        site.operator(&format!("PATCH {entry}"), json!({ "cleared": cleared })).ok();
        assert_eq!([count(""), count("cleared=true")], counts);
    }
}

#[test]
fn each_rank_is_the_players_row_and_around_finds_its_page() {
    let site = Site::new();
    for n in 0..40 {
        site.enter(&format!("p{}", n % 23), n * 37 % 11 * 8);
    }
    site.operator("DELETE /v1/players/p3", Value::Null);
    let page = |query: &str| site.get(&format!("/v1/leaderboard?mode=ticketed&{query}"));
    let all = page("limit=100").ok()["standings"].as_array().unwrap().clone();
    assert_eq!(all.len(), 22);
    for (index, row) in all.iter().enumerate() {
        let player = row["player"].as_str().unwrap();
        for entry in
            site.get(&format!("/v1/entries?player={player}")).ok()["entries"].as_array().unwrap()
        {
            assert_eq!(entry["rank"], index + 1);
        }
        let around = page(&format!("limit=5&around={player}")).ok();
        assert_eq!(around["standings"], json!(all.chunks(5).nth(index / 5)));
    }
    assert_eq!(page("around=p3").refusal(), "404 not_found");
}

#[test]
fn a_period_ranks_the_best_entries_since_its_start() {
    const DAY: u64 = 86_400;
    let site = Site::new();
    let entries = |period| {
        let page = site.get(&format!("/v1/leaderboard?mode=ticketed&period={period}")).ok();
        column(&page["standings"], "entry")
    };
    let boards = || json!(["day", "week", "month", "all"].map(entries));
    site.enter("ada", 60);
    // The last second of Sunday, 6 January.
    site.pass(5 * DAY + DAY / 2 - 1);
    site.enter("ada", 0);
    assert_eq!(boards(), json!([[2], [1], [1], [1]]));
    site.pass(1);
    site.enter("bob", 0);
    assert_eq!(boards(), json!([[3], [3], [1, 3], [1, 3]]));
    site.pass(25 * DAY);
    assert_eq!(boards(), json!([[], [], [], [1, 3]]));
}
