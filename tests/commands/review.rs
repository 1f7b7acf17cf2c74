//! `review`, the cache of solved boards, and the commands that share them.

use crate::common;
use crate::common::{Run, Sandbox};
use serde_json::json;

fn run(sandbox: &Sandbox, args: &[&str]) -> Run {
    let mut command = sandbox.command(args);
    command.env("XDG_CACHE_HOME", sandbox.path("cache"));
    Run::of(command, b"")
}

fn words(sandbox: &Sandbox, line: &str) -> Run {
    run(sandbox, &Vec::from_iter(line.split(' ')))
}

#[test]
#[cfg(unix)]
fn a_table_is_kept_and_a_damaged_one_is_solved_again() {
    const TABLE: &str = "cache/tileproof/2x3-10.table";
    let sandbox = Sandbox::new();
    let review = || run(&sandbox, &["review", "--json", "--board", "2 8 / 4 . / 16 2"]);
    let first = review();
    assert!(first.stderr.contains("solved 21752 states; kept ") && first.stderr.contains(TABLE));
    assert_eq!(first.json()[0]["values"]["left"], json!(null));
    let second = review();
    let table = sandbox.read(TABLE);
    assert_eq!((&second.stdout, second.stderr.as_str()), (&first.stdout, ""));

    let mut damaged = table.clone();
    damaged[table.len() / 2] ^= 1;
    sandbox.write(TABLE, damaged);
    let third = review();
    assert!(third.stderr.contains("is damaged or outdated"));
    assert_eq!((third.stdout, sandbox.read(TABLE)), (first.stdout, table));
}

#[test]
#[cfg(unix)]
fn a_cache_that_cannot_be_written_costs_only_time() {
    let sandbox = Sandbox::new();
    sandbox.write("cache", "a file");
    let review = run(&sandbox, &["review", "--board", "2 2 / . ."]);
    assert!(review.status == 0 && review.stderr.contains("not kept for next time"), "{review:?}");
}

#[test]
fn a_game_is_reviewed_from_a_file_or_a_token() {
    let sandbox = Sandbox::new();
    words(&sandbox, "sim --size 2x3 --player random,perfect --games 2 -o games.jsonl");
    let refused = words(&sandbox, "review games.jsonl");
    assert!(refused.status == 2 && refused.stderr.contains("--game"));

    let perfect = &words(&sandbox, "review games.jsonl --game 3 --json").json()[0];
    assert_eq!((&perfect["lost"], &perfect["best_moves"]), (&json!(0.0), &perfect["moves"]));

    let token = words(&sandbox, "convert games.jsonl --game 2 --to token").stdout;
    let review = &run(&sandbox, &["review", token.trim(), "--json", "--html", "r.html"]).json()[0];
    let stats = &words(&sandbox, "stats games.jsonl --game 2 --json").json()[0];
    let figure = |name: &str| review[name].as_f64().unwrap();
    let sum = figure("expected") + figure("luck") - figure("lost") - figure("left");
    assert!((sum - stats["score"]["total"].as_f64().unwrap()).abs() < 1e-6);
    let page = String::from_utf8(sandbox.read("r.html")).unwrap();
    assert_eq!(page.matches("<polyline").count(), 2);
    assert!(page.contains(&format!("id=\"move-{}\"", review["mistakes"][0]["move"])));
    assert!(run(&sandbox, &["verify", token.trim()]).stdout.starts_with("valid token"));
}

#[test]
fn what_is_false_or_cannot_be_reviewed_is_said() {
    let sandbox = Sandbox::new();
    sandbox.write("false.json", r#"{"seed": "42", "moves": "DLDR", "score": 80}"#);
    sandbox.write("tutorial.json", r#"{"seed": "42", "moves": "DL", "rules": "tutorial"}"#);
    let faulty = common::repository("fixtures/faulty-steps.jsonl");
    for (args, status, cause) in [
        (&["review", "false.json"][..], 1, "claimed 80"),
        (&["review", "false.json", "--four-percent", "20"], 2, "states 10%"),
        (&["review", "tutorial.json"], 2, "classic"),
        (&["review", faulty.to_str().unwrap()], 2, "move 5 breaks the rules"),
        (&["review", "--board", ". . / . ."], 2, "empty board"),
        (&["review", "--board", "2 2 / . .", "--from", "json"], 2, "cannot be used with"),
        (&["sim", "--player", "perfect"], 2, "up to 9 cells"),
        (&["stats", "false.json", "tutorial.json", "--game", "1"], 2, "expected one"),
        (&["convert", "false.json", "--game", "1", "-o", "false.json"], 2, "other games"),
        (&["review", "false.json", "--html", "false.json"], 2, "holds games"),
        (&["audit", "--exact", "false.json"], 1, "added no bet"),
    ] {
        let run = run(&sandbox, args);
        assert!(run.status == status && run.stderr.contains(cause), "{args:?}: {run:?}");
    }
}

#[test]
fn exact_bets_change_the_luck_of_small_boards_alone() {
    let sandbox = Sandbox::new();
    words(&sandbox, "sim --size 2x3 --games 20 -o small.jsonl");
    words(&sandbox, "sim --games 3 -o usual.jsonl");
    let lucks =
        |line| Vec::from_iter(words(&sandbox, line).json().iter().map(|g| g["luck"].clone()));
    let plain = lucks("audit --json usual.jsonl small.jsonl");
    let exact = lucks("audit --json --exact usual.jsonl small.jsonl");
    assert_eq!(plain[..3], exact[..3]);
    assert_ne!(plain[3..], exact[3..]);
}

#[test]
fn times_are_summed_and_splits_stand_side_by_side() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.json",
        r#"{"seed": "42", "moves": "DLDRU", "times": [800, 450, 300, 350, 2100]}"#,
    );
    sandbox.write("b.json", r#"{"seed": "42", "moves": "DLUR"}"#);
    let stats = &words(&sandbox, "stats --json a.json b.json").json()[0];
    assert_eq!((&stats["millis"], &stats["moves_per_second"]), (&json!(4000), &json!(1.25)));
    let splits = "
first made   A: move   score       time   B: move   score   time
4                  2       4   0:01.250         2       4      -
8                  5      16   0:04.000         -       -      -
end                5      16   0:04.000         4       8      -
";
    let diff = words(&sandbox, "diff a.json b.json").stdout;
    assert!(diff.ends_with(splits), "{diff}");
}
