//! With default settings, no command loses data or leaks a key.

#![cfg(all(unix, feature = "tui"))]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use crate::common::{BINARY, Run, Sandbox};
use serde_json::{Value, json};

const GAME: &str = "{\"seed\":\"42\",\"moves\":\"DLDR\"}\n";
const STEPS: &str = "{\"board\":[[2,2],[0,0]],\"move\":\"up\"}\n{\"board\":[[2,2],[0,0]],\"move\":\"left\"}\n\
                     {\"board\":[[4,0],[2,0]],\"move\":\"right\"}\n{\"board\":[[2,4],[0,2]]}\n";
const DIGITS: &str = "5f0c9e3ab7d14862e9a0c35b71fd8246d3b8a1907c4e6f25b09d7e13a5c8f462";

fn key() -> String {
    format!("tpkey_{DIGITS}\n")
}

/// `script` for a shell in which `tp` is the binary.
fn script(sandbox: &Sandbox, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &script.replace("tp ", "\"$TP\" ")]).current_dir(sandbox.path(""));
    command.env("TP", BINARY).env("TILEPROOF_HOME", "home").env_remove("TILEPROOF_KEY");
    command.env("GITHUB_STEP_SUMMARY", "/dev/stderr");
    command
}

fn shell(sandbox: &Sandbox, text: &str) -> Run {
    Run::of(script(sandbox, text), b"")
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

fn files(sandbox: &Sandbox) -> usize {
    std::fs::read_dir(sandbox.path("")).unwrap().count()
}

const VIEWS: [&str; 3] =
    ["audit game.json --html", "render game.json --at 1..2 -o", "render game.json --table -o"];
const GAME_WRITERS: [&str; 4] = [
    "record --seed 1 --moves L -o",
    "sim --games 1 -o",
    "convert game.json --to json -o",
    "play --seed 1 -o",
];

#[test]
fn no_output_replaces_what_it_should_not_unless_forced() {
    let any = [&VIEWS[..], &GAME_WRITERS].concat();
    for (commands, old, cause) in [
        (&any[..], format!("# ours\n{}", key()), "holds a secret key"),
        (&any, "SQLite format 3\0".into(), "is a database"),
        (&VIEWS, GAME.into(), "holds games"),
        (&VIEWS, STEPS.into(), "holds games"),
    ] {
        for command in commands {
            let sandbox = Sandbox::new();
            sandbox.write("game.json", GAME).write("old", &old);
            let run = shell(&sandbox, &format!("echo d l | tp {command} old"));
            assert!(run.status == 2 && run.stderr.contains(cause), "{command}: {run:?}");
            assert_eq!((text(&sandbox, "old"), files(&sandbox)), (old.clone(), 2));
            assert_eq!(shell(&sandbox, &format!("echo d l | tp {command} old --force")).status, 0);
            assert_ne!(sandbox.read("old"), old.as_bytes());
        }
    }
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.write("man/tileproof.1", key()).run(&["man", "-o", "man"]).status, 2);
}

#[test]
fn an_earlier_output_is_replaced() {
    for command in
        VIEWS.into_iter().chain(GAME_WRITERS).chain(["man -o", "render game.json --png -o"])
    {
        let sandbox = Sandbox::new();
        let run = shell(
            sandbox.write("game.json", GAME),
            &format!("tp {command} out && tp {command} out"),
        );
        assert_eq!(run.status, 0, "{command}: {run:?}");
    }
}

#[test]
fn a_stream_is_added_to() {
    let sandbox = Sandbox::new();
    let sim = "tp sim --games 1 -o";
    shell(
        sandbox.write("all", GAME),
        &format!("{sim} /dev/stdout >> all; {sim} /dev/fd/3 3>> all"),
    );
    assert_eq!(sandbox.run(&["verify", "-q", "all"]).stdout, "3 games: 3 valid\n");
}

#[test]
fn a_dash_is_standard_output() {
    let sandbox = Sandbox::new();
    sandbox.write("game.json", GAME);
    for command in ["sim --games 1", "record --seed 1 --moves L", "convert game.json"] {
        let run = shell(&sandbox, &format!("tp {command} -o - | tp verify -q"));
        assert_eq!(run.stdout, "1 game: 1 valid\n", "{command}: {run:?}");
    }
    assert_eq!(shell(&sandbox, "tp render --board 2,4 -o -").stdout, "  2    4\n");
    assert_eq!(files(&sandbox), 1);
}

#[test]
fn a_run_never_reads_what_it_writes() {
    let sandbox = Sandbox::new();
    sandbox.write("d/a.json", GAME);
    for command in ["convert d --to json > d/z.jsonl", "convert d -o d/z.jsonl"] {
        assert_eq!(shell(&sandbox, &format!("tp {command}")).status, 0, "{command}");
        assert_eq!(text(&sandbox, "d/z.jsonl"), GAME);
    }
    for command in
        ["convert d/a.json --to json >> d/a.json", "convert --to json < d/a.json >> d/a.json"]
    {
        assert!(shell(&sandbox, &format!("tp {command}")).stderr.contains("own output"));
        assert_eq!(text(&sandbox, "d/a.json"), GAME);
    }
    let other = GAME.replace("42", "43");
    let run = shell(sandbox.write("d/z.jsonl", &other), "tp convert d -o d/z.jsonl");
    assert_eq!((run.status, text(&sandbox, "d/z.jsonl")), (2, other));
}

#[test]
fn a_conversion_in_place_loses_nothing() {
    let noted = GAME.replace('}', ",\"meta\":1}");
    let wrapped = format!("{{\"event\": \"cup\", \"games\": [{}]}}", GAME.trim());
    for old in [noted, wrapped, format!("# mine\n{GAME}"), STEPS.into()] {
        for input in ["s.jsonl", "link", "< s.jsonl"] {
            let sandbox = Sandbox::new();
            let convert =
                format!("ln -sf s.jsonl link; tp convert {input} --lossy --to binary -o s.jsonl");
            let run = shell(sandbox.write("s.jsonl", &old), &convert);
            assert!(run.status == 2 && run.stderr.contains("--force"), "{old}: {run:?}");
            assert_eq!(text(&sandbox, "s.jsonl"), old);
            assert_eq!(shell(&sandbox, &format!("{convert} --force")).status, 0);
        }
    }
    let sandbox = Sandbox::new();
    let round = "for to in binary token json; do tp convert s --to $to -o s || exit; done";
    assert_eq!(shell(sandbox.write("s", GAME.repeat(2)), round).status, 0);
    assert_eq!(text(&sandbox, "s"), GAME.repeat(2));
}

#[test]
fn json_keeps_everything_and_a_compact_format_names_what_it_cannot() {
    for (more, loss) in [
        (
            json!({"level": {"of": [1, "é\n"]}, "mood": "good"}),
            "the unknown keys \"level\", \"mood\"",
        ),
        (json!({"meta": [1]}), "meta"),
        (json!({"moves": "DLZ", "times": [1, 2, 3]}), "1 undone move"),
        (json!({"moves": "UD"}), "1 move that changed nothing"),
    ] {
        let mut game: Value = serde_json::from_str(GAME).unwrap();
        game.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let convert = |flags: &[&str]| {
            Sandbox::new().pipe(&[&["convert", "--to"], flags].concat(), format!("{game:#}"))
        };
        assert_eq!(convert(&["json"]).json(), std::slice::from_ref(&game));
        let refused = convert(&["token"]);
        assert!(
            refused.status == 2 && refused.stderr.contains(&format!("{loss}; --lossy")),
            "{refused:?}"
        );
        let dropped = convert(&["token", "--lossy"]);
        assert_eq!(
            (dropped.status, dropped.stderr),
            (0, format!("warning: stdin: left out {loss}\n"))
        );
    }
    assert_eq!(Sandbox::new().pipe(&["convert", "--to", "json"], STEPS).json()[0]["moves"], "ULR");

    let sandbox = Sandbox::new();
    let run = sandbox.pipe(&["convert", "-o", "x.2048"], GAME.replace('}', ",\"move_count\":4}"));
    assert_eq!((run.status, run.stderr.as_str(), sandbox.read("x.2048")[0]), (0, "", 0xdb));
}

fn moves_in(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice::<Value>(&sandbox.read(name)).unwrap()["moves"].clone()
}

#[test]
fn play_keeps_the_earlier_game_and_writes_back_only_what_loses_nothing() {
    let sandbox = Sandbox::new();
    shell(&sandbox, "for move in d l; do echo $move | tp play --seed 42 -o game.json; done");
    assert_eq!([moves_in(&sandbox, "game.json"), moves_in(&sandbox, "game-2.json")], ["L", "D"]);

    let wrapped = format!("{{\"event\": \"cup\", \"games\": [{}]}}", GAME.trim());
    for (old, moves) in [(GAME.into(), ""), (wrapped, "l"), (format!("# mine\n{GAME}"), "l")] {
        let run = shell(
            sandbox.write("old.json", &old),
            &format!("echo {moves} | tp play --resume old.json"),
        );
        assert_eq!((run.status, text(&sandbox, "old.json")), (0, old));
        assert_eq!(run.stderr.contains("saved home/games/"), !moves.is_empty(), "{run:?}");
    }
}

/// A running `play` that has shown its first board.
fn playing(mut command: Command) -> Child {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap().starts_with("move ")).unwrap().unwrap();
    child
}

fn finish(mut child: Child, moves: &str) {
    writeln!(child.stdin.take().unwrap(), "{moves}").unwrap();
    assert!(child.wait_with_output().unwrap().status.success());
}

#[test]
fn two_players_of_one_file_both_keep_their_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("game.json", GAME);
    let [first, second] = [0, 1].map(|_| playing(script(&sandbox, "tp play --resume game.json")));
    finish(first, "l");
    finish(second, "u");
    assert_eq!(moves_in(&sandbox, "game.json"), "DLDRL");
    assert_eq!(moves_in(&sandbox, "home/games/game-1.json"), "DLDRU");
}

#[test]
fn processes_at_once_lose_no_update() {
    let sandbox = Sandbox::new();
    let each = "echo d l d r d l u r | tp play --seed 42 --four-percent $n & tp ticket new-key --rotate k &";
    shell(sandbox.write("k", key()), &format!("for n in $(seq 20); do {each} done; wait"));
    let best: Value = serde_json::from_slice(&sandbox.read("home/best.json")).unwrap();
    assert_eq!((best.as_object().unwrap().len(), text(&sandbox, "k").lines().count()), (20, 21));
}

#[test]
fn no_message_quotes_a_key() {
    let key = key();
    let sandbox = Sandbox::new();
    sandbox.write("d/site.key", &key).write("d/secret.txt", key.to_uppercase().repeat(3));
    sandbox.write(
        "d/games.jsonl",
        format!("{key}{GAME}{key}KEY={key}{{\"seed\":1,\"moves\":\"\",\"score\":{key:?}}}"),
    );
    sandbox.write("d/table.csv", format!("seed,moves,score\n1,,{key}"));
    sandbox.write(
        "d/page.md",
        format!("{key}<!-- tileproof render --board 2,2 -->\n<!-- /tileproof -->"),
    );
    sandbox.write("d/other.md", "<!-- tileproof render site.key -->\n<!-- /tileproof -->");
    let mut commands = Vec::from_iter(["docs --check d".to_owned(), "play < d/site.key".into()]);
    let readers = "verify,verify --json,verify --format junit,verify --format github,audit,stats,\
                   convert --to json,render,watch,diff d/games.jsonl,verify --policy,play --resume";
    for input in ["d", "d/site.key", "d/secret.txt", "- < d/site.key", "$(cat d/site.key)"] {
        commands.extend(readers.split(',').map(|reader| format!("{reader} {input}")));
    }
    commands.push("record --seed 1 --moves - < d/site.key".into());
    commands.push(format!("ticket referee-key --key-file {DIGITS}"));
    for command in commands {
        let Run { stdout, stderr, .. } = shell(&sandbox, &format!("tp {command}"));
        let printed = (stdout + &stderr).to_lowercase();
        assert!(!printed.is_empty(), "{command}");
        assert!((0..58).all(|at| !printed.contains(&DIGITS[at..at + 6])), "{command}: {printed}");
    }
}

#[test]
fn a_key_file_is_its_owners_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("c", key());
    shell(
        &sandbox,
        "umask 0; tp ticket new-key > a; tp ticket new-key -o b; tp ticket new-key --rotate c",
    );
    let mode = |name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(["a", "b", "c"].map(mode), [0o600; 3]);
}

#[test]
fn no_name_or_path_gives_a_command_to_a_ci_runner() {
    let sandbox = Sandbox::new();
    for (index, name) in
        ["::error::x", " ::error::x", "a\n::error::x", "a ##[error]x"].iter().enumerate()
    {
        let game = json!({"seed": "42", "moves": "DLDR", "player": name, *name: 1}).to_string();
        sandbox.write(&format!("{name}{index}.json"), game);
        sandbox.write(&format!("{name}{index}.md"), "start 2 2\nleft 2 2");
    }
    let commands = [
        "audit --pool *.json",
        "verify --ranked *.json",
        "stats --by-player *.json",
        "diff ::*.json a?::*.json",
        "watch ::*.json",
        "docs .",
        "convert --to token *.json",
        "verify --jobs a?::*.json",
        "play --resume ::*.json",
    ];
    for command in commands {
        let Run { stdout, stderr, .. } = shell(&sandbox, &format!("tp {command}"));
        let is_obeyed = |line: &str| line.trim_start().starts_with("::") || line.contains("##[");
        assert!(
            !stdout.lines().chain(stderr.lines()).any(is_obeyed),
            "{command}\n{stdout}{stderr}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_hang_up_stays_ignored() {
    let sandbox = Sandbox::new();
    let child = playing(script(&sandbox, "trap '' HUP; exec tp play --seed 42 -o game.json"));
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:\t")).unwrap();
    assert_eq!(u64::from_str_radix(ignored, 16).unwrap() & 1, 1);
    shell(&sandbox, &format!("kill -HUP {}", child.id()));
    finish(child, "d l");
    assert_eq!(moves_in(&sandbox, "game.json"), "DL");
}

#[test]
fn past_a_limit_on_size_a_write_fails_and_leaves_no_draft() {
    for command in
        ["sim --games 50 -o out", "render --board 2,2 --svg -o out", "ticket new-key -o new"]
    {
        let sandbox = Sandbox::new();
        let run = shell(sandbox.write("out", "old"), &format!("ulimit -f 0; tp {command}"));
        assert!(run.status == 2 && run.stderr.contains("cannot write"), "{run:?}");
        assert_eq!((text(&sandbox, "out"), files(&sandbox)), ("old".into(), 1));
    }
}

#[test]
fn games_outlive_a_forgotten_name_and_a_likeness_to_a_diagram() {
    let sandbox = Sandbox::new();
    let game = |seed| format!("{{\"seed\": \"{seed}\", \"moves\": \"\"}}\n");
    sandbox.write("a.json", game(1)).write("b.json", game(2));
    sandbox
        .write("table", "| seed | moves |\n| 42 | DLDR |\n")
        .write("steps", "  2  2\n  0  0\n\n  4  0\n  0  2\n");
    for words in
        [["convert", "-o", "a.json"], ["audit", "--html", "table"], ["audit", "--html", "steps"]]
    {
        let before = sandbox.read(words[2]);
        assert_eq!(sandbox.run(&[&words[..], &["b.json"]].concat()).status, 2, "{words:?}");
        assert_eq!(sandbox.read(words[2]), before);
    }
}

#[test]
fn a_remark_under_a_diagram_is_no_caption() {
    let sandbox = Sandbox::new();
    sandbox.write("page.md", "<!-- tileproof render --board \"2 2\" -->\n<!-- /tileproof -->\n");
    sandbox.run(&["docs", "page.md"]);
    let filled = String::from_utf8(sandbox.read("page.md")).unwrap();
    sandbox.write("page.md", filled.replace("\n```\n", "\n\n  My own remark\n```\n"));
    assert_eq!(sandbox.run(&["docs", "page.md"]).status, 2);
}
