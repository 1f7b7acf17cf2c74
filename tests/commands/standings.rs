//! `tileproof standings`.

use serde_json::{Value, json};
use tileproof_analysis::Strategy;
use tileproof_core::Rules;
use tileproof_record::Replay;
use tileproof_verify::ticket::{
    Keys, Results, ResultsEntry, ResultsGame, ResultsPlayer, ResultsSummary,
};

use crate::common::{Run, Sandbox, repository};

fn game(strategy: Strategy, seed: u64, moves: usize) -> Replay {
    Replay::from(&strategy.play(Rules::default(), seed.into(), moves))
}

fn token(seed: u64, moves: usize) -> String {
    game(Strategy::Routine, seed, moves).to_token().unwrap()
}

/// Each record's rank and player, as in `1 ada`.
fn ranks(run: &Run) -> Vec<String> {
    run.json()
        .iter()
        .map(|row| format!("{} {}", row["rank"], row["player"].as_str().unwrap()))
        .collect()
}

fn reason<'a>(records: &'a [Value], player: &str) -> &'a str {
    let record = records.iter().find(|record| record["player"] == player).unwrap();
    record["not_counted"][0]["reason"].as_str().unwrap()
}

#[test]
fn only_valid_games_count_each_once_and_the_rest_are_listed() {
    let sandbox = Sandbox::new();
    let lines = [
        r#"{"player": "ada", "seed": "42", "moves": "DLDR"}"#,
        r#"{"player": "Ada", "seed": "42", "moves": "DLDR", "score": 8}"#,
        r#"{"player": "tie", "seed": "42", "moves": "DLDRL"}"#,
        r#"{"player": "copy", "seed": "42", "moves": "DLDR"}"#,
        r#"{"player": "liar", "seed": "42", "moves": "DL", "score": 9000}"#,
        r#"{"player": "small", "seed": "42", "size": "3x3", "moves": "DLDR"}"#,
        r#"{"player": "photo", "board": "2 32 16 . / 2 16 4 2 / 4 16 . . / 4 . . 2", "score": 264}"#,
    ];
    sandbox.write("games.jsonl", lines.join("\n"));
    sandbox.write("bob/a.txt", token(1, 50)).write("bob/deep/b.txt", token(2, 90));
    let run = sandbox.run(&["standings", "--json", "games.jsonl", "bob/"]);
    assert_eq!(
        ranks(&run),
        ["1 bob", "2 ada", "2 tie", "1 small", "null copy", "null liar", "null photo"]
    );
    assert_eq!(run.status, sandbox.run(&["verify", "games.jsonl", "bob"]).status);
    let records = run.json();
    assert_eq!(
        [&records[0]["games"], &records[1]["games"], &records[1]["evidence"]],
        [&json!(2), &json!(1), &json!("seeded")]
    );
    assert_eq!(reason(&records, "ada"), "it is the same game as games.jsonl:1");
    assert!(reason(&records, "copy").ends_with("nothing shows who played it"));
    assert!(reason(&records, "liar").contains("score_mismatch"));
    assert_eq!(records[6]["claims"], json!([{ "source": "games.jsonl:7", "score": 264 }]));
}

#[test]
fn a_log_that_starts_late_is_not_ranked_by_its_stated_score() {
    let step = r#"{"board": [[1024, 1024], [0, 0]], "move": "left", "next_board": [[2048, 0], [2, 0]], "score": 20480}"#;
    let run = Sandbox::new().pipe(&["standings", "--json"], step);
    assert_eq!(ranks(&run), ["null stdin"]);
    assert!(reason(&run.json(), "stdin").contains("middle of a game"));
}

#[test]
fn a_sheet_gets_its_deadline_row_by_row_and_a_copy_goes_to_the_later_row() {
    for heading in ["Discord username", "Discord name", "Runner", "What is your GitHub handle?"] {
        let [best, other, late] = [token(1, 90), token(2, 50), token(3, 150)];
        let sheet = format!(
            "Timestamp,{heading},Replay\n1/2/2020 11:00:00,copier,{best}\n1/2/2020 10:00:00,ada,{best}\n\
             1/3/2020 0:59:59,bob,{other}\n1/3/2020 1:00:01,late,{late}\n1/2/2020 9:00:00,torn,oops\n"
        );
        let standings = |more: &[&str]| {
            let args = ["standings", "--json", "--ranked", "--deadline", "2020-01-03T00:00:00Z"];
            Sandbox::new().pipe(&[&args, more].concat(), &sheet)
        };
        let flags = [
            "--received-field",
            "timestamp",
            "--date-order",
            "mdy",
            "--time-zone",
            "Europe/Berlin",
        ];
        let run = standings(&flags);
        assert_eq!(ranks(&run), ["1 ada", "2 bob", "null copier", "null late", "null torn"]);
        assert!(reason(&run.json(), "copier").ends_with("of ada, which was received first"));
        assert!(reason(&run.json(), "late").contains("1 s after the deadline [deadline_missed]"));
        for given in [0, 2, 4] {
            assert!(reason(&standings(&flags[..given]).json(), "ada").contains(flags[given]));
        }
    }
}

#[test]
fn means_are_compared_seed_by_seed_where_seeds_are_shared() {
    let sandbox = Sandbox::new();
    for (name, strategy, seeds) in [
        ("a", Strategy::Routine, 0..40),
        ("b", Strategy::Random, 1..40),
        ("c", Strategy::Random, 100..140),
    ] {
        let moves = if name == "c" { 50 } else { usize::MAX };
        sandbox.write(
            name,
            String::from_iter(
                seeds.map(|seed| game(strategy, seed, moves).to_json().unwrap() + "\n"),
            ),
        );
    }
    let run = sandbox.run(&["standings", "--by", "mean", "--json", "c", "b", "a"]);
    assert_eq!((run.status, ranks(&run)), (0, ["1 a", "2 b", "3 c"].map(String::from).into()));
    let [a, b, c] = &run.json()[..] else { panic!() };
    let stats = &sandbox.run(&["stats", "--json", "a"]).json()[0]["score"];
    let margin = 2.0227 * stats["standard_deviation"].as_f64().unwrap() / 40_f64.sqrt();
    assert_eq!(a["score"], stats["mean"]);
    assert!(
        (a["interval"][1].as_f64().unwrap() - a["score"].as_f64().unwrap() - margin).abs() < 0.1
    );
    assert_eq!(
        [&a["lead"]["pairs"], &b["lead"]["pairs"], &c["lead"]],
        [&json!(39), &Value::Null, &Value::Null]
    );
    assert_eq!(c["remarks"], json!(["40 unfinished"]));
    let page = sandbox.run(&["standings", "--by", "mean", "--format", "html", "a", "b"]).stdout;
    assert_eq!((page.matches("<circle").count(), page.matches("<svg").count()), (2, 3));
}

#[test]
fn a_name_stays_text_in_every_format() {
    let name = "=1|<b>x</b>[a](b)\u{1b}";
    let log = json!({ "player": name, "seed": "42", "moves": "DLDR" }).to_string();
    let written = |format| Sandbox::new().pipe(&["standings", "--format", format], &log).stdout;
    for (format, forbidden) in [
        ("text", "\u{1b}"),
        ("html", "<b>"),
        ("markdown", "1|"),
        ("markdown", "[a]"),
        ("csv", "\"=1"),
    ] {
        assert!(written(format).contains("=1") && !written(format).contains(forbidden), "{format}");
    }
}

#[test]
fn several_sites_can_be_accepted_and_help_from_an_ai_refused() {
    let files = ["tablebase-ranked.txt", "tablebase-ranked-ai.txt", "next-4x4-seq1.txt"];
    let paths =
        files.map(|name| repository("fixtures/cases/sites").join(name).display().to_string());
    let flags = ["verify", "--json", "--site", "tablebase", "--site", "2048next", "--forbid-ai"];
    let run = Sandbox::new().run(&[&flags[..], &paths.each_ref().map(String::as_str)].concat());
    let verdicts = run.json();
    assert_eq!(
        Vec::from_iter(verdicts.iter().map(crate::common::codes)),
        [vec![], vec!["ai_assisted"], vec![]]
    );
}

fn signed_results(keys: &Keys, winner: &str) -> Value {
    let entries = [("Zoë", 90, None), ("bob", 200, Some("hidden: a bot")), ("bob", 50, None)];
    let games = (1..).zip(entries).map(|(entry, (player, moves, reason))| ResultsGame {
        player: player.into(),
        score: game(Strategy::Routine, 1, moves).claims.score.unwrap(),
        token: token(1, moves),
        meta: ResultsEntry { challenge: "cup".into(), entry, disqualified: reason.map(Into::into) },
    });
    let players = [(winner, Some(1)), ("bob", Some(2)), ("idle", None)];
    let players =
        players.map(|(player, rank)| ResultsPlayer { player: player.into(), rank, attempts: 2 });
    let terms = [("mode".into(), json!("refereed"))].into();
    let meta = ResultsSummary {
        challenge: "cup".into(),
        terms,
        players: players.into(),
        signature: String::new(),
    };
    json!(Results { meta, games: games.collect() }.sign(keys))
}

#[test]
fn signed_results_are_recomputed_and_any_change_fails() {
    let keys = Keys::new([1; 32]);
    let referee = keys.referee_keys().next().unwrap().to_string();
    let sandbox = Sandbox::new();
    let check =
        |text: String| sandbox.pipe(&["standings", "--json", "--referee-key", &referee], text);
    let results = signed_results(&keys, "Zoë");

    let saved_elsewhere =
        format!("\u{feff}{results:#}").replace('\n', "\r\n").replace('ë', "\\u00eb");
    let run = check(saved_elsewhere);
    assert_eq!(
        (run.status, ranks(&run)),
        (0, ["1 Zoë", "2 bob", "null idle"].map(String::from).into())
    );
    assert_eq!(
        (reason(&run.json(), "bob"), &run.json()[1]["attempts"]),
        ("hidden: a bot", &json!(2))
    );

    let changes: [fn(&mut Value); 8] = [
        |it| drop(it["games"].as_array_mut().unwrap().pop()),
        |it| it["games"].as_array_mut().unwrap().extend_from_within(..1),
        |it| it["games"][1]["meta"]["disqualified"] = Value::Null,
        |it| it["games"][0]["prize"] = json!(true),
        |it| it["meta"]["players"][0]["attempts"] = json!(1),
        |it| it["meta"]["terms"]["mode"] = json!("ticketed"),
        |it| drop(it.as_object_mut().unwrap().remove("meta")),
        |it| *it = json!({ "games": [{ "token": it["games"][1]["token"] }] }),
    ];
    for change in changes {
        let mut changed = results.clone();
        change(&mut changed);
        let run = check(changed.to_string());
        assert!(run.status != 0 && run.stdout.is_empty(), "{run:?}");
    }
    assert_eq!(check(signed_results(&Keys::new([2; 32]), "Zoë").to_string()).status, 1);
    assert!(
        check(signed_results(&keys, "idle").to_string())
            .stderr
            .contains("the ranks that the file states")
    );

    let loose = sandbox.pipe(&["standings", "--results", "--referee-key", &referee], token(1, 9));
    assert!(loose.status == 2 && loose.stderr.contains("found no signed results"), "{loose:?}");

    sandbox.write("all/results.json", results.to_string());
    let named = |more: &[&str]| sandbox.run(&[&["standings", "all/results.json"], more].concat());
    assert!(named(&[]).stdout.contains("was not checked"));
    assert_eq!(named(&["--referee-key", &referee, "--challenge", "mug"]).status, 1);
    assert_eq!(sandbox.run(&["standings", "all"]).status, 2);
}

#[test]
fn results_that_a_server_once_published_still_check() {
    let key = "tppub_d18ac42fc8dad051235f1ac6f8acac554001b57e6e785f7c17afbae9e43028d6";
    let results = std::fs::read(repository("fixtures/frozen/results.json")).unwrap();
    let run =
        Sandbox::new().pipe(&["standings", "--json", "--results", "--referee-key", key], results);
    assert_eq!(
        (run.status, &ranks(&run)[..3]),
        (0, &["1 ada", "2 bob", "3 Renée"].map(String::from)[..])
    );
}

#[test]
fn a_key_can_come_through_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.write("ada.txt", token(1, 40));
    let args = ["standings", "--json", "--key-file", "-", "ada.txt"];
    let run = sandbox.pipe(&args, Keys::new([1; 32]).reveal_newest());
    assert_eq!(run.status, 1);
    assert!(reason(&run.json(), "ada.txt").contains("no ticket"));
}
