//! Every claim that comes with a submission counts, however it is handed in.

use crate::common::{Sandbox, codes};
use serde_json::{Value, json};
use tileproof_analysis::Strategy;
use tileproof_record::Spawns;
use tileproof_verify::ticket::{Keys, RefereeTerms, Ticket};
use tileproof_verify::{Game, History, Replay, Rules};

fn short_game() -> Replay {
    r#"{"seed": "42", "moves": "DLDR", "score": 8}"#.parse().unwrap()
}

fn long_game(seed: &str) -> Game {
    Strategy::Routine.play(Rules::default(), seed.parse().unwrap(), usize::MAX)
}

fn token() -> String {
    short_game().to_token().unwrap()
}

/// The status, and the codes of each verdict.
fn verify(sandbox: &Sandbox, flags: &str, input: &str) -> (i32, String) {
    let args = ["verify", "--json", "input"].into_iter().chain(flags.split_whitespace());
    let run = sandbox.write("input", input).run(&Vec::from_iter(args));
    (
        run.status,
        Vec::from_iter(run.json().iter().map(|verdict| codes(verdict).join(" "))).join("; "),
    )
}

#[track_caller]
fn assert_answers(answers: &[(&str, &str, i32, &str)]) {
    let sandbox = Sandbox::new();
    for &(flags, input, status, codes) in answers {
        let input = input.replace("TOKEN", &token());
        assert_eq!(verify(&sandbox, flags, &input), (status, codes.into()), "{flags} {input}");
    }
}

#[test]
fn a_claim_by_flag_is_about_the_files_game() {
    assert_answers(&[
        ("--ranked --single --score 8", "TOKEN", 0, ""),
        ("--ranked --single --score 999999", "TOKEN", 1, "score_mismatch"),
        ("--score banana", "TOKEN", 2, "malformed"),
        ("--over", "TOKEN", 1, "end_state_mismatch"),
        ("--board 2,2/2,2", "TOKEN", 1, "board_mismatch"),
        ("--ranked --score 8", r#"{"seed": "42", "moves": "DLDR"}"#, 0, ""),
    ]);
}

#[test]
fn a_token_and_its_row_are_one_set_of_claims() {
    assert_answers(&[
        (
            "--ranked",
            "token,seed,size,rules,four_percent,undos,moves\nTOKEN,42,4x4,classic,10,0,DLDR\n",
            0,
            "",
        ),
        ("", "token,seed\nTOKEN,43\n", 1, "conflicting_claims"),
        ("", "token,rules\nTOKEN,tutorial\n", 1, "conflicting_claims"),
        ("", "token,four_percent\nTOKEN,50\n", 1, "conflicting_claims"),
        ("", "token,seed,moves\nTOKEN,42,DLDL\n", 1, "conflicting_claims"),
        ("", "token,moves\nTOKEN,5\n", 1, "move_count_mismatch"),
        ("", "token,ticket\nTOKEN,junk\n", 1, "ticket_forged"),
        ("", "token,score,points\nTOKEN,8,9\n", 1, "score_mismatch"),
        ("--ranked", "token,undos\nTOKEN,7\n", 1, "undo_used"),
        ("", r#"{"token": "TOKEN", "score": 99999}"#, 1, "score_mismatch"),
    ]);
    let mut named = short_game();
    named.player = Some("Ada".into());
    let sheet = |name| format!("name,token\n{name},{}\n", named.to_token().unwrap());
    assert_answers(&[("", &sheet("ADA"), 0, ""), ("", &sheet("Bob"), 1, "conflicting_claims")]);
}

#[test]
fn claims_count_under_any_name_and_around_a_list() {
    let around = |claims: &str, games: usize| {
        format!(
            "{{{claims}, \"games\": [{}]}}",
            vec![short_game().to_json().unwrap(); games].join(",")
        )
    };
    assert_answers(&[
        ("", r#"{"seed": "42", "moves": "DLDR", "points": 99999}"#, 1, "score_mismatch"),
        ("--ranked", r#"{"seed": "42", "moves": "DLDR", "totalScore": 8}"#, 0, ""),
        ("", r#"{"seed": "42", "moves": "DLDR", "high_score": 99999, "previous_score": 4}"#, 0, ""),
        ("--ranked", &around(r#""score": 99999, "undos": 5"#, 1), 1, "score_mismatch undo_used"),
        ("--ranked", &around(r#""meta": {"page": 1}, "score": 8"#, 1), 0, ""),
        ("", &around(r#""page": 1, "score": 8"#, 1), 0, ""),
        ("--ranked", &around(r#""page": 1, "score": 8"#, 1), 1, "unknown_key"),
        ("--ranked", &around(r#""points": 99999"#, 2), 1, "unknown_key; unknown_key"),
    ]);
}

#[test]
fn sheets_are_read_as_operators_get_them() {
    let form =
        "Timestamp,Your name,Paste your replay,What was your score?\n12/25/2026 10:00,ada,TOKEN,8";
    assert_answers(&[
        ("--ranked", form, 0, ""),
        ("--ranked", &form.replace(",8", ",80"), 1, "score_mismatch"),
        ("--ranked", "Wer;Spiel;Punkte\nada;TOKEN;80\n", 1, "unknown_key"),
        (
            "--ranked --ignore-field wer --field Punkte=score",
            "Wer;Spiel;Punkte\nada;TOKEN;80\n",
            1,
            "score_mismatch",
        ),
        ("--field Punkt=score", "Spiel;Punkte\nTOKEN;80\n", 2, "malformed"),
        ("", "name,token,score\nTotal,TOKEN,99\nMean,,99\n", 1, "score_mismatch"),
        ("", "name,token,score\nada,TOKEN,8\nbob,TOKEN", 2, "; malformed"),
        ("", "name,token,score\nada,TOKEN,8\nbob,TOKEN,", 2, "; malformed"),
        ("", "name,token,score\nada,TOKEN,\n", 0, ""),
    ]);
}

#[test]
fn a_row_may_name_a_file_beside_its_sheet_and_no_other() {
    let sandbox = Sandbox::new();
    let rows = "ada,games/a.2048,8\nbob,games/a.2048,80\neve,../outside.2048,8\nmax,lost.json,8\n";
    sandbox.write("in/sheet.csv", format!("name,replay file,score\n{rows}"));
    sandbox.write("in/games/a.2048", token()).write("outside.2048", token());
    let verdicts = sandbox.run(&["verify", "--json", "in/sheet.csv"]).json();
    let found = Vec::from_iter(verdicts.iter().map(|verdict| codes(verdict).join(" ")));
    assert_eq!(found, ["", "score_mismatch", "malformed", "malformed"]);
}

#[test]
fn verdicts_go_back_into_a_sheet() {
    let game = json!({"player": "=1+1", "seed": "42", "moves": "DLDR", "score": 9, "times": [500, 500, null, 250]});
    let run = Sandbox::new().pipe(&["verify", "--format", "csv"], format!("{game}\n{{"));
    let mut sheet = csv::Reader::from_reader(run.stdout.as_bytes());
    let rows = Vec::from_iter(
        sheet.deserialize::<std::collections::HashMap<String, String>>().map(Result::unwrap),
    );
    let cells = |row: usize| {
        ["player", "verdict", "score", "duration_seconds", "codes"]
            .map(|name| rows[row][name].as_str())
    };
    assert_eq!(cells(0), ["'=1+1", "invalid", "8", "1.25", "score_mismatch"]);
    assert_eq!(cells(1), ["", "unreadable", "", "", "malformed"]);
}

#[test]
fn a_summary_names_the_files_that_were_skipped() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.txt", token()).write("in/.hack.json", "{}").write("in/b.md", "");
    let summary = sandbox.run(&["verify", "--quiet", "in"]).stdout.replace('\\', "/");
    assert_eq!(summary, "1 game: 1 valid; 2 files skipped (in/.hack.json, in/b.md)\n");
}

const KEYS: [u8; 32] = [7; 32];

/// A game by `player` on a ticket for ada.
fn on_ticket(player: &str, seed: &str, number: u8) -> Value {
    let ticket = Ticket::new("ada", Rules::default(), 1_700_000_000, 3_000_000_000, [number; 32]);
    let ticket = ticket.unwrap().with_seed(seed.parse().unwrap()).sign(&Keys::new(KEYS));
    let mut game: Value =
        serde_json::from_str(&Replay::from(&long_game(seed)).to_json().unwrap()).unwrap();
    game["player"] = player.into();
    game["ticket"] = ticket.into();
    game
}

fn with_key() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("key", Keys::new(KEYS).reveal_newest());
    sandbox
}

#[test]
fn a_tickets_terms_are_compared_with_no_key_and_it_counts_once() {
    let sandbox = with_key();
    let honest = on_ticket("ada", "1", 1);
    let changed = |key: &str, value: Value| {
        let mut game = honest.clone();
        game[key] = value;
        verify(&sandbox, "--ranked", &game.to_string())
    };
    assert_eq!(changed("player", "bob".into()), (1, "ticket_borrowed".into()));
    assert_eq!(
        changed("ticket", on_ticket("ada", "2", 2)["ticket"].take()),
        (1, "seed_mismatch".into())
    );
    assert_eq!(changed("receipt", "junk".into()), (1, "receipt_forged".into()));
    let verdicts = sandbox.pipe(&["verify", "--json", "--ranked"], honest.to_string()).json();
    assert_eq!(
        (&verdicts[0]["verdict"], &verdicts[0]["unchecked"]),
        (&json!("valid"), &json!(["ticket signature"]))
    );

    sandbox.write("first", honest.to_string());
    for flags in ["first", "first --key-file key"] {
        assert_eq!(verify(&sandbox, flags, &honest.to_string()), (1, "; ticket_reused".into()));
    }
}

#[test]
fn a_signature_says_that_it_does_not_cover_the_times() {
    let mut game = short_game();
    let keys = Keys::new(KEYS);
    let id = tileproof_verify::Verifier::default().verify(&game).id().unwrap();
    game.receipt = Some(keys.referee_receipt(
        &RefereeTerms { player: "", ..RefereeTerms::default() },
        game.seed().unwrap(),
        id,
    ));
    let timed = game.to_json().unwrap().replace('{', "{\"times\": [1, 1, 1, 1], ");
    let verdict = &with_key().pipe(&["verify", "--json", "--key-file", "key"], timed).json()[0];
    assert_eq!(
        (&verdict["evidence"], &verdict["unchecked"]),
        (&json!("refereed"), &json!(["times"]))
    );
}

#[test]
fn a_stamp_needs_a_game_that_keeps_the_policy() {
    let sandbox = with_key();
    let mut undone = on_ticket("ada", "1", 1);
    undone["undos"] = 1.into();
    sandbox
        .write("games", format!("{}\n{undone}\n", on_ticket("ada", "1", 1)))
        .write("casual.toml", "single = false");
    let status = |flags: &str| {
        sandbox
            .run(&Vec::from_iter(
                "ticket stamp games --key-file key".split(' ').chain(flags.split(' ')),
            ))
            .status
    };
    let flags = ["--game 1", "--game 1 --size 3x3", "--game 2", "--game 2 --policy casual.toml"];
    assert_eq!(flags.map(status), [0, 1, 1, 0]);
}

/// The games and the reasons for leaving any out, of ada's pool.
fn adas_pool(sandbox: &Sandbox, flags: &[&str], games: &[Value]) -> (Value, Vec<Value>) {
    let input = String::from_iter(games.iter().map(|game| format!("{game}\n")));
    let lines = sandbox.pipe(&[&["audit", "--pool", "--json"], flags].concat(), input).json();
    let pool =
        lines.iter().find(|line| line["player"] == "ada" && line["left_out"].is_array()).unwrap();
    (
        pool["games"].clone(),
        pool["left_out"].as_array().unwrap().iter().map(|game| game["reason"].clone()).collect(),
    )
}

#[test]
fn nobody_can_add_to_or_take_from_anothers_pool() {
    let sandbox = with_key();
    let own = on_ticket("ada", "1", 1);
    let mut planted = on_ticket("ada", "2", 2);
    planted["ticket"] = own["ticket"].clone();
    for flags in [&[][..], &["--key-file", "key"]] {
        assert_eq!(
            adas_pool(&sandbox, flags, &[planted.clone(), own.clone()]),
            (json!(1), vec![json!("ticket")])
        );
    }
    let mut stolen = on_ticket("eve", "1", 1);
    stolen["ticket"].take();
    assert_eq!(adas_pool(&sandbox, &[], &[stolen, own]), (json!(1), vec![]));
}

/// The game from its 41st move on, mirrored, as a log of boards by eve.
fn stolen_part(game: &Game) -> String {
    let history = History::of(&Replay::from(game)).unwrap();
    let line = |step: tileproof_verify::Step| {
        let [board, next] = [step.before, step.after]
            .map(|board| Vec::from_iter(board.mirrored().rows().map(Vec::from_iter)));
        format!(
            "{}\n",
            json!({"player": "eve", "board": board, "move": step.direction.mirrored().name(), "next_board": next})
        )
    };
    history.steps().skip(40).take(90).map(line).collect()
}

#[test]
fn a_run_of_play_is_found_anywhere_in_any_symmetry() {
    let sandbox = Sandbox::new();
    let game = long_game("1");
    sandbox.write("a", Replay::from(&game).to_token().unwrap()).write("b", stolen_part(&game));
    let run = sandbox.run(&["audit", "--json", "--fail-on", "shared-opening", "b", "a"]);
    let shared = &run.json()[1]["shared_opening"];
    let from = shared["from_move"].as_u64().unwrap();
    let moves = shared["moves"].as_u64().unwrap();
    assert!(run.status == 1 && from > 40 && from + moves <= 131 && moves >= 45, "{shared}");
    let diff = sandbox.run(&["diff", "a", "b"]).stdout;
    assert!(diff.contains("41 to 130 of A are 1 to 90 of B, mirrored left to right"), "{diff}");
}

#[test]
fn a_players_report_names_nobody_else() {
    let sandbox = Sandbox::new();
    let game = long_game("1");
    sandbox.write("eves", stolen_part(&game)).write("mine", on_ticket("ada", "1", 1).to_string());
    let report = sandbox.run(&["audit", "--pool", "--about", "ada", "eves", "mine"]).stdout;
    assert!(
        !report.split(|c: char| !c.is_alphabetic()).any(|word| word.starts_with("eve")),
        "{report}"
    );
    insta::assert_snapshot!(report);
    assert_eq!(sandbox.run(&["audit", "--about", "bob", "mine"]).status, 2);
}

#[test]
fn a_crooked_engine_fails_an_audit_that_asks_for_no_more_than_a_level() {
    let game = |seed: u64| {
        let rules = Rules::default().with_four_percent(16).unwrap();
        let history =
            History::of(&Replay::from(&Strategy::Routine.play(rules, seed.into(), 60))).unwrap();
        let spawns = history.opening().tiles().chain(history.steps().filter_map(|step| step.spawn));
        let mut replay = Replay::new(Rules::default(), Spawns::from(Vec::from_iter(spawns)));
        replay.events = history.steps().map(|step| step.direction).collect();
        replay.to_json().unwrap() + "\n"
    };
    let flags = ["audit", "--json", "--allow", "four_rate_mismatch", "--fail-below", "1e-6"];
    let run = Sandbox::new().pipe(&flags, String::from_iter((0..60).map(game)));
    assert!(run.status == 1 && run.stderr.contains("an engine has p"), "{}", run.stderr);
    assert!(run.json().last().unwrap()["engine"].is_string());
}

#[test]
fn stats_keep_rules_apart_and_leave_out_illegal_games() {
    let games = r#"{"seed": "42", "moves": "DLDR"}
        {"seed": "42", "size": "3x3", "moves": "DL"}
        {"moves": "L", "spawns": [[0, 0, 2], [0, 1, 2], [0, 0, 2]]}"#;
    for flags in [&["stats", "--json"][..], &["stats", "--json", "--per-game"]] {
        let run = Sandbox::new().pipe(flags, games);
        let mut sizes = Vec::from_iter(run.json().iter().map(|line| line["size"].to_string()));
        sizes.sort();
        assert_eq!(sizes, ["\"3x3\"", "\"4x4\""]);
        assert!(run.stderr.contains("left out 1 game with illegal moves"), "{}", run.stderr);
    }
}

#[test]
fn a_fault_has_one_number_in_verify_watch_and_render() {
    let step = |board, next| {
        format!("{{\"board\": {board}, \"move\": \"left\", \"next_board\": {next}}}\n")
    };
    let [first, second, third] =
        ["[[0,2,0],[0,0,2],[0,0,0]]", "[[2,0,0],[2,0,0],[2,0,0]]", "[[2,0,0],[2,0,0],[2,0,2]]"];
    let sandbox = Sandbox::new();
    sandbox.write(
        "log",
        [step(first, second), step(second, second), step(second, second), step(second, third)]
            .concat(),
    );
    assert_eq!(sandbox.run(&["verify", "--json", "log"]).json()[0]["problems"][0]["move"], 4);
    assert!(sandbox.run(&["render", "log"]).stderr.contains("move 3 is the last one"));
    #[cfg(feature = "tui")]
    assert!(sandbox.run(&["watch", "log", "--at", "4"]).stdout.contains("move 4 of 4"));
}
