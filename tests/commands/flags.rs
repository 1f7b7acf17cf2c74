//! No flag is accepted and then ignored: each one that a command's help lists is refused, or changes
//! what the command does.

use std::fs;

use crate::common::{Sandbox, repository};

/// Each command with the ways to call it. A flag with a value must matter in each, a switch in one.
const CALLS: &[(&str, &[&str])] = &[
    (
        "verify",
        &[
            "log",
            "game",
            "--board 2,2/4,8 --score 16",
            "undone --allow four_rate_mismatch",
            "two",
            "--json timed",
        ],
    ),
    ("audit", &["log", "--json timed", "undone two", "--board-field board log", "claim"]),
    ("stats", &["log", "--json two"]),
    ("convert", &["log --to token", "undone --to token"]),
    ("diff", &["log log"]),
    ("record", &["--seed 1 --moves DLULDRUL"]),
    ("sim", &["--player random --games 2 --max-moves 5"]),
    (
        "render",
        &[
            "log",
            "log --png -o out",
            "game --svg",
            "game --animate",
            "--board 2,2/4,8",
            "--seed 1 --moves DLULDRUL --table",
        ],
    ),
    #[cfg(feature = "tui")]
    ("watch", &["log"]),
    ("ticket stamp", &["game --key-file key"]),
];

/// A value for a flag that no call above has by default, or could meet by chance.
fn sample(flag: &str, value_name: &str) -> &'static str {
    match (flag, value_name) {
        ("--format", _) => "junit",
        ("--from", _) => "tcg",
        ("--to", _) => "token",
        ("--encoding", _) => "utf-16",
        ("--cells", _) => "exponents",
        ("--layout", _) => "columns",
        ("--order", _) => "newest-first",
        ("--numbering", _) => "LRUD",
        ("--board-timing", _) => "after",
        ("--ignore-field", _) => "board",
        ("--rules", _) => "tutorial",
        ("--theme", _) => "classic",
        ("--expect", _) => "over",
        ("--moves", _) => "UR",
        ("--max-size", _) => "10",
        ("--board", _) => "2,4/4,8",
        ("--player", "PLAYER") => "routine",
        (_, "ROWSxCOLS") => "3x5",
        (_, "ROW,COL" | "N,M") => "2,2",
        (_, "N" | "MS" | "SCORE") => "3",
        _ => "banana",
    }
}

/// These set a limit or a pace, or refuse what only a site's file has, and may leave a result as it is.
const NEED_NOT_SHOW: &str =
    "--help --jobs --speed --depth --human-limit --columns --check-four-rate --forbid-ai";

/// A game has the same figures when its boards are turned, and is the same as itself.
const SAME_WHEN_TURNED: [&str; 2] = ["stats", "diff"];

fn outcome(args: &[&str]) -> (i32, String, String, Vec<Vec<u8>>) {
    let sandbox = Sandbox::new();
    let game = r#"{"seed": "42", "moves": "DLDR", "score": 8}"#;
    let steps = fs::read_to_string(repository("fixtures/steps.jsonl")).unwrap();
    let numbered =
        ["up", "right", "down", "left"].iter().zip(0..).fold(steps, |steps, (word, number)| {
            steps.replace(&format!("\"{word}\""), &number.to_string())
        });
    sandbox
        .write("log", numbered)
        .write("game", game)
        .write("two", format!("{game}\n{}", game.replace('{', "{\"player\": \"ada\", ")));
    sandbox
        .write("undone", r#"{"seed": "42", "moves": "DDDDDDDDDLZ"}"#)
        .write("claim", r#"{"board": "2 2 / 4 8", "score": 16}"#);
    sandbox.write("timed", game.replace('{', "{\"times\": [1, 1, 1, 1], "));
    sandbox.write("key", tileproof_verify::ticket::Keys::new([7; 32]).reveal_newest());
    let run = sandbox.run(args);
    let written = ["out", "banana"].iter().filter_map(|name| fs::read(sandbox.path(name)).ok());
    (run.status, run.stdout, run.stderr, written.collect())
}

#[test]
fn no_flag_is_accepted_and_ignored() {
    let mut ignored = Vec::new();
    for (command, calls) in CALLS {
        let call = |rest: &str, more: &[&str]| {
            outcome(
                &[Vec::from_iter(command.split(' ').chain(rest.split(' '))), more.to_vec()]
                    .concat(),
            )
        };
        let plain = Vec::from_iter(calls.iter().map(|rest| call(rest, &[])));
        let help = call("--help", &[]).1;
        let mut is_policy = false;
        for line in help.lines() {
            if line.starts_with(char::is_uppercase) {
                is_policy = line == "Policy:";
            }
            if !line.starts_with("  -") && !line.starts_with("      --") {
                continue;
            }
            let mut words = line.split_whitespace().skip_while(|word| !word.starts_with("--"));
            let Some(flag) =
                words.next().filter(|flag| !NEED_NOT_SHOW.split(' ').any(|known| known == *flag))
            else {
                continue;
            };
            let value = words.next().and_then(|word| word.strip_prefix('<')?.strip_suffix('>'));
            // The commands share one policy, whose switches `verify` is given games for.
            if is_policy && value.is_none() && *command != "verify"
                || (flag, *command) == ("--four-percent", "render")
                || flag == "--layout" && SAME_WHEN_TURNED.contains(command)
            {
                continue;
            }
            let more =
                Vec::from_iter([flag].into_iter().chain(value.map(|name| sample(flag, name))));
            let unchanged = Vec::from_iter(
                calls.iter().zip(&plain).filter(|(rest, plain)| call(rest, &more) == **plain),
            );
            if unchanged.len() == calls.len() || value.is_some() && !unchanged.is_empty() {
                ignored.extend(
                    unchanged
                        .iter()
                        .map(|(rest, _)| format!("{command} {rest} {}", more.join(" "))),
                );
            }
        }
    }
    assert!(ignored.is_empty(), "{}", ignored.join("\n"));
}
