//! `tileproof ticket`, and the key flags of `verify`.

use crate::common::{Run, Sandbox, codes};
use serde_json::json;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// A key in `k`, and in `game.json` a game on a ticket that it signed for ada.
fn ticketed() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&words("ticket new-key -o k")).stdout, "");
    let issued = sandbox
        .run(&words("ticket issue --key-file k --player ada --seed 42 --expires-in 1h --json"))
        .json();
    sandbox.write(
        "game.json",
        json!({ "seed": "42", "moves": "DLDR", "ticket": issued[0]["ticket"] }).to_string(),
    );
    let key = String::from_utf8(sandbox.read("k")).unwrap();
    (sandbox, key.trim().to_owned())
}

#[test]
fn the_key_comes_from_a_file_as_any_editor_saves_it_or_from_the_environment() {
    let (sandbox, key) = ticketed();
    let utf16 =
        format!("\u{feff}{key}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    sandbox.write("utf16", utf16);
    let from_file = sandbox.run(&words("verify --json --key-file utf16 game.json"));
    assert_eq!((from_file.status, &from_file.json()[0]["player"]), (0, &json!("ada")));

    let with_variable = |value: &str| {
        let mut command = sandbox.command(&words("verify --json game.json"));
        command.env("TILEPROOF_KEY", value);
        Run::of(command, b"")
    };
    assert_eq!(with_variable(&key).stdout, from_file.stdout);
    assert_eq!(
        with_variable("").status,
        2,
        "a secret that failed to load must not turn the check off"
    );
}

#[test]
fn a_flag_that_needs_a_key_fails_without_one() {
    let (sandbox, _) = ticketed();
    for flag in ["--signed", "--player=ada", "--received-at=0", "--seed-hash=00"] {
        let run = sandbox.run(&["verify", flag, "game.json"]);
        assert!(run.status == 2 && run.stderr.contains("no key"), "{run:?}");
    }
}

#[test]
fn a_key_in_the_wrong_place_is_not_printed() {
    let (sandbox, key) = ticketed();
    sandbox.write("cut", &key[..60]);
    for flags in [
        ["--key-file", &key],
        ["--key-file", &key[..60]],
        ["--referee-key", &key],
        ["--key-file", "cut"],
    ] {
        let run = sandbox.run(&["verify", flags[0], flags[1], "game.json"]);
        assert!(run.status == 2 && !run.stderr.contains(&key[6..40]), "{run:?}");
    }
}

#[test]
fn a_key_file_is_private_and_is_rotated_but_never_replaced() {
    let (sandbox, key) = ticketed();
    assert_eq!(sandbox.run(&words("ticket new-key -o k")).status, 2);
    assert_eq!(sandbox.run(&words("ticket new-key --rotate k")).status, 0);
    assert_eq!(
        String::from_utf8(sandbox.read("k")).unwrap().lines().position(|line| line == key),
        Some(1)
    );
    assert_eq!(sandbox.run(&words("verify --key-file k game.json")).status, 0);
    assert_eq!(sandbox.run(&words("ticket referee-key --key-file k")).stdout.lines().count(), 2);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&sandbox.path("k").metadata().unwrap()) & 0o777,
        0o600
    );
}

#[test]
fn a_stamped_game_outlives_its_ticket_and_a_late_one_is_not_stamped() {
    let (sandbox, _) = ticketed();
    let late = "--key-file k --received-at 2999-01-01T00:00:00+02:00";
    assert_eq!(
        codes(&sandbox.run(&words(&format!("verify --json {late} game.json"))).json()[0]),
        ["ticket_expired"]
    );
    let refused = sandbox.run(&words(&format!("ticket stamp {late} game.json")));
    assert_eq!((refused.status, &*refused.stdout), (1, ""));

    let stamped = sandbox.run(&words("ticket stamp --key-file k game.json")).stdout;
    assert_eq!(sandbox.pipe(&words(&format!("verify {late} -")), &stamped).status, 0);
    assert_eq!(sandbox.pipe(&words(&format!("ticket stamp {late} -")), &stamped).stdout, stamped);
}

#[test]
fn show_tells_a_checked_ticket_from_an_unchecked_and_a_forged_one() {
    let (sandbox, _) = ticketed();
    let issued = sandbox
        .run(&words("ticket issue --key-file k --player ada --size 3x5 --expires-in 7d --json"));
    let ticket = issued.json()[0]["ticket"].as_str().unwrap().to_owned();
    let checked = sandbox.run(&["ticket", "show", "--key-file", "k", &ticket]);
    assert_eq!((checked.stdout, &*checked.stderr), (issued.stdout, ""));
    assert!(sandbox.run(&["ticket", "show", &ticket]).stderr.contains("not checked"));
    assert_eq!(
        sandbox.run(&["ticket", "show", "--key-file", "k", &ticket.replace("3x5", "8x8")]).status,
        1
    );
}
