//! `tileproof verify`, `record` and `convert`, as a user runs them.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::common::{Run, Sandbox, codes, repository};
use flate2::{Compression, write::GzEncoder};

const TRUE: &str = "{\"seed\": \"42\", \"moves\": \"DLDR\", \"score\": 8}\n";
const FORGED: &str = "{\"seed\": \"42\", \"moves\": \"DLDR\", \"score\": 80}\n";
const CLAIM: &str = "{\"board\": [[2, 4], [0, 2]], \"score\": 4}\n";
const DAMAGED: &str = "{\"seed\": \"42\", \"moves\": \"DL\n";

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(repository("fixtures").join(name)).unwrap()
}

fn column<'a>(verdicts: &'a [serde_json::Value], key: &str) -> Vec<&'a str> {
    verdicts.iter().map(|verdict| verdict[key].as_str().unwrap()).collect()
}

#[test]
fn the_exit_status_is_the_first_that_applies() {
    let status = |games: &[&str]| Sandbox::new().pipe(&["verify"], games.concat()).status;
    assert_eq!(status(&[TRUE, TRUE]), 0);
    assert_eq!(status(&[TRUE, CLAIM]), 3);
    assert_eq!(status(&[TRUE, CLAIM, FORGED]), 1);
    assert_eq!(status(&[TRUE, CLAIM, FORGED, DAMAGED]), 2);
}

#[test]
fn a_run_that_checked_nothing_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/README.md", "# Logs").write("empty.json", "[]").write("true.json", TRUE);
    for paths in [
        &["docs"][..],
        &["-"],
        &["empty.json"],
        &["true.json", "empty.json"],
        &["true.json", "missing.json"],
    ] {
        assert_eq!(sandbox.run(&[&["verify"], paths].concat()).status, 2, "{paths:?}");
    }
}

#[test]
fn folders_are_read_in_order_and_one_bad_game_hides_no_other() {
    let sandbox = Sandbox::new();
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(TRUE.as_bytes()).unwrap();
    sandbox
        .write("logs/b.jsonl", [DAMAGED, TRUE, FORGED].concat())
        .write("logs/a.gz", gzip.finish().unwrap());
    sandbox
        .write("logs/.hidden", "junk")
        .write("logs/plot.png", "junk")
        .write("logs/c/steps", fixture("steps.jsonl"));
    let verdicts = sandbox.run(&["verify", "--json", "logs"]).json();
    let sources = column(&verdicts, "source").join(" ").replace('\\', "/");
    assert_eq!(sources, "logs/a.gz logs/b.jsonl:1 logs/b.jsonl:2 logs/b.jsonl:3 logs/c/steps");
    assert_eq!(column(&verdicts, "verdict"), ["valid", "unreadable", "valid", "invalid", "valid"]);
}

fn many_games() -> String {
    (0..6000)
        .map(|seed| format!("{{\"seed\": {seed}, \"moves\": \"DLRU\", \"score\": 4}}\n"))
        .collect()
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let run =
        |jobs| Sandbox::new().pipe(&["verify", "--json", "--jobs", jobs], many_games()).stdout;
    assert_eq!(run("1").lines().count(), 6000);
    assert!(run("1") == run("3"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.write("games", many_games()).command(&["verify", "--json", "games"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(141), Vec::new()));
}

#[test]
fn single_refuses_a_true_game_sent_with_a_forged_one() {
    let verdicts =
        Sandbox::new().pipe(&["verify", "--json", "--single"], [TRUE, FORGED].concat()).json();
    assert_eq!(codes(&verdicts[0]), ["multiple_games"]);
    assert_eq!(Sandbox::new().pipe(&["verify", "--single"], TRUE).status, 0);
}

#[test]
fn each_policy_flag_refuses_what_it_names() {
    let game = r#"{"moves": "UDZD", "spawns": [[0, 0, 2], [0, 1, 2], [0, 0, 2], [0, 0, 2]]}"#;
    for (flags, code) in [
        ("--seed 1", "seed_mismatch"),
        ("--rules tutorial", "rules_mismatch"),
        ("--size 5x5", "rules_mismatch"),
        ("--four-percent 20", "rules_mismatch"),
        ("--require-finished", "not_finished"),
        ("--require-score", "no_score_claim"),
        ("--require-seeded", "not_seeded"),
        ("--forbid-undo", "undo_used"),
        ("--forbid-skipped", "skipped_moves"),
        ("--strict", "skipped_moves"),
        ("--check-rewards", "reward_mismatch"),
        ("--check-legal-moves", "legal_moves_mismatch"),
    ] {
        let args = Vec::from_iter(["verify", "--json"].into_iter().chain(flags.split(' ')));
        assert_eq!(codes(&Sandbox::new().pipe(&args, game).json()[0]), [code], "{flags}");
    }
}

#[test]
fn ranked_says_who_chose_the_seed() {
    let says_so = |flags: &[&str]| {
        Sandbox::new().pipe(&[&["verify"], flags].concat(), TRUE).stdout.contains("chose the seed")
    };
    assert!(says_so(&["--ranked"]) && !says_so(&["--ranked", "--seed", "42"]) && !says_so(&[]));
}

#[test]
fn a_misspelt_policy_is_refused_with_its_line() {
    let run = Sandbox::new()
        .write("policy.toml", "ranked = true\nforbid_undos = true\n")
        .pipe(&["verify", "--policy", "policy.toml"], TRUE);
    assert_eq!(run.status, 2);
    assert!(
        run.stderr.starts_with("error: policy.toml: line 2: \"forbid_undos\": no such setting"),
        "{run:?}"
    );
}

#[test]
fn short_games_together_show_a_wrong_rate_of_fours() {
    let opening = |game: usize| {
        let [two, four] = [game % 16, (game + 1 + game / 16) % 16]
            .map(|cell| format!("{}, {}", cell / 4, cell % 4));
        format!("{{\"moves\": \"\", \"spawns\": [[{two}, 2], [{four}, 4]]}}\n")
    };
    let games = String::from_iter((0..40).map(opening));
    assert_eq!(Sandbox::new().pipe(&["verify", "--allow", "four_rate_mismatch"], &games).status, 0);
    let run = Sandbox::new().pipe(&["verify", "-q"], &games);
    assert!(run.status == 1 && run.stderr.contains("40 of 80 spawns"), "{run:?}");
}

const HOSTILE: &str =
    r#"{"player": "\u001b[2J\n::error::x", "seed": "42", "moves": "D", "<b>&|`%\n": 1}"#;

#[test]
fn a_name_stays_text_in_a_terminal() {
    let run = Sandbox::new().pipe(&["verify"], HOSTILE);
    assert!(run.stdout.starts_with(r"valid stdin (\u{1b}[2J\n::error::x): score 0"), "{run:?}");
}

fn report(format: &str) -> (Sandbox, Run) {
    let sandbox = Sandbox::new();
    sandbox
        .write("a&b, c.jsonl", [TRUE, CLAIM, DAMAGED, HOSTILE].concat())
        .write("steps.jsonl", fixture("faulty-steps.jsonl"));
    let mut command =
        sandbox.command(&["verify", "--strict", "--format", format, "a&b, c.jsonl", "steps.jsonl"]);
    command.env("GITHUB_STEP_SUMMARY", sandbox.path("summary.md"));
    (sandbox, Run::of(command, b""))
}

#[test]
fn junit_report() {
    insta::assert_snapshot!(report("junit").1.stdout);
}

#[test]
fn github_report() {
    let (sandbox, run) = report("github");
    insta::assert_snapshot!(run.stdout + &String::from_utf8(sandbox.read("summary.md")).unwrap());
}

#[test]
fn a_recorded_game_passes_as_ranked_unless_it_had_an_undo() {
    let sandbox = Sandbox::new();
    let token = sandbox.run(&["record", "--seed", "42", "--moves", "UDLDR"]);
    assert_eq!(token.stderr, "warning: left out 1 move that changed nothing\n");
    assert_eq!(sandbox.pipe(&["verify", "--ranked", "--strict"], token.stdout).status, 0);

    sandbox.pipe(&["record", "--seed", "42", "--moves", "-", "-o", "game.2048"], "DLZ\r\n");
    assert_eq!(
        codes(&sandbox.run(&["verify", "--ranked", "--json", "game.2048"]).json()[0]),
        ["undo_used"]
    );
}

#[test]
fn converting_launders_nothing() {
    let sandbox = Sandbox::new();
    let token = sandbox.pipe(&["convert", "--to", "token"], FORGED).stdout;
    assert_eq!(codes(&sandbox.pipe(&["verify", "--json"], token).json()[0]), ["score_mismatch"]);

    let faulty = sandbox.pipe(&["convert", "--to", "json"], fixture("faulty-steps.jsonl"));
    assert!(
        faulty.status == 2 && faulty.stdout.is_empty() && faulty.stderr.contains("merged twice")
    );

    let miscounted = r#"{"seed": "42", "moves": "DLDR", "score": 8, "move_count": 3000}"#;
    for target in ["token", "binary"] {
        let run = sandbox.pipe(&["convert", "--lossy", "--to", target], miscounted);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains("3000"), "{run:?}");
    }
}

#[test]
fn a_failed_conversion_leaves_the_old_file_and_nothing_else() {
    let sandbox = Sandbox::new();
    let games = [TRUE, DAMAGED].concat();
    assert_eq!(
        sandbox
            .write("games", &games)
            .run(&["convert", "games", "--to", "binary", "-o", "games"])
            .status,
        2
    );
    assert_eq!(sandbox.read("games"), games.as_bytes());
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn max_size_raises_the_limit() {
    let game = format!("{{\"seed\": \"42\", \"moves\": \"{}\"}}\n{TRUE}", "U".repeat(3000));
    let verdicts =
        |size| Sandbox::new().pipe(&["verify", "--json", "--max-size", size], &game).json();
    assert_eq!(codes(&verdicts("1KiB")[0]), ["over_limit"]);
    assert_eq!(column(&verdicts("1KiB"), "verdict"), ["unreadable", "valid"]);
    assert_eq!(column(&verdicts("4KiB"), "verdict"), ["valid", "valid"]);
}

#[cfg(unix)]
#[test]
fn a_symlink_loop_is_reported_beside_the_games() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(
        sandbox.write("logs/a.json", TRUE).path("logs"),
        sandbox.path("logs/loop"),
    )
    .unwrap();
    let verdicts = sandbox.run(&["verify", "--json", "logs"]).json();
    assert_eq!(
        (column(&verdicts, "verdict"), codes(&verdicts[1])),
        (vec!["valid", "unreadable"], vec!["io_error"])
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let run = Sandbox::new().pipe(&["convert", "--to", "json", "-o", "/dev/full"], TRUE);
    assert!(
        run.status == 2 && run.stderr.contains("cannot write /dev/full: No space left"),
        "{run:?}"
    );
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_old_file_and_nothing_else() {
    let sandbox = Sandbox::new();
    let mut command =
        sandbox.write("out", "old").command(&["convert", "--to", "json", "-o", "out"]);
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    // The pipe holds less than this, so the command is at work once it is written.
    stdin.write_all(many_games().as_bytes()).unwrap();
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), sandbox.read("out")), (Some(130), b"old".to_vec()));
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
fn completions_and_the_man_page_know_the_commands() {
    for args in [&["completions", "bash"][..], &["man"]] {
        assert!(Sandbox::new().run(args).stdout.contains("convert"));
    }
}

#[test]
fn github_gets_the_problems_of_the_run_first_and_a_count_of_those_it_hides() {
    let sandbox = Sandbox::new();
    sandbox
        .write("false", "{\"seed\": \"1\", \"moves\": \"\", \"score\": 4}\n".repeat(12))
        .write("empty", "");
    let report = sandbox.run(&["verify", "--format", "github", "false", "empty"]).stdout;
    assert!(report.starts_with("::error title=malformed::no game found in empty"), "{report}");
    assert!(report.contains("\n::notice title=tileproof::3 more problems"), "{report}");
}

#[test]
fn json_has_no_control_command_or_key_and_keeps_its_text() {
    let name = "\u{9b}\u{202e}##[error]é";
    let key = format!("tpkey_{}", "ab".repeat(32));
    let games = [name, &key]
        .map(|player| serde_json::json!({"seed": "1", "moves": "", "player": player}).to_string());
    for command in
        [&["verify", "--json"][..], &["audit", "--json"], &["stats", "--per-game", "--json"]]
    {
        let run = Sandbox::new().pipe(command, games.join("\n"));
        assert!(
            !["\u{9b}", "\u{202e}", "##[", "abab"].iter().any(|bad| run.stdout.contains(bad)),
            "{run:?}"
        );
        assert_eq!(run.json()[0]["player"], name);
    }
}

#[test]
fn a_seed_is_over_the_limit_from_129_characters() {
    for (length, status) in [(128, 0), (129, 2)] {
        let game = format!("{{\"seed\": \"{}\", \"moves\": \"\"}}", "a".repeat(length));
        let run = Sandbox::new().pipe(&["verify"], game);
        assert_eq!((run.status, run.stdout.contains("[over_limit]")), (status, status == 2));
    }
}

#[test]
fn a_sites_game_is_held_to_a_pinned_seed() {
    let file = repository("fixtures/cases/sites/hpr1-4x4.hpr");
    let status =
        |seed| Sandbox::new().run(&["verify", "--seed", seed, file.to_str().unwrap()]).status;
    assert_eq!([status("9e3779b9243f6a88b7e1516212345678"), status("1")], [0, 1]);
}
