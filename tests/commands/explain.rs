//! `tileproof explain`, and the other help that the command gives.

use std::fs;

use snapbox::Data;
use tileproof_verify::Code;

use crate::common::{Sandbox, repository};

/// The tests of the manual run the examples of that page.
#[test]
fn the_page_of_codes_is_the_text_of_explain() {
    let text = fs::read_to_string(repository("crates/cli/src/commands/explain/codes.md")).unwrap();
    snapbox::assert_data_eq!(text, Data::read_from(&repository("docs/codes.md"), None).raw());
}

#[test]
fn every_code_is_listed_and_has_an_example_that_gives_it_a_cause_and_a_fix() {
    let sandbox = Sandbox::new();
    let list = sandbox.run(&["explain"]).stdout;
    let mut listed =
        Vec::from_iter(list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()));
    let mut codes = Vec::from_iter(Code::ALL.iter().map(|code| code.name()));
    listed.sort();
    codes.sort();
    assert_eq!(listed, codes);
    for code in codes {
        let text = sandbox.run(&["explain", code]).stdout;
        let is_shown =
            text.contains(&format!(" [{code}]\n")) || text.contains(&format!("== [\"{code}\"]"));
        assert!(is_shown && text.contains("\nUsual cause: ") && text.contains("\nFix: "), "{text}");
        assert!(["```", "**", "]("].iter().all(|markup| !text.contains(markup)), "{text}");
    }
}

#[test]
fn a_code_may_be_typed_loosely_and_a_wrong_one_gets_the_nearest() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["explain", "[Double-Merge]"]).stdout.starts_with("double_merge\n"));
    let run = sandbox.run(&["explain", "dubble_merge"]);
    assert!(run.status == 2 && run.stderr.contains("such as double_merge"), "{run:?}");
}

#[test]
fn only_a_failing_text_report_ends_with_a_hint() {
    let hint = |args: &[&str], score: u32| {
        let game = format!(r#"{{"seed": "42", "moves": "DLDR", "score": {score}}}"#);
        Sandbox::new().pipe(args, game).stderr.ends_with("tileproof explain score_mismatch\n")
    };
    for command in ["verify", "audit", "standings"] {
        assert_eq!(
            [hint(&[command], 80), hint(&[command], 8), hint(&[command, "--json"], 80)],
            [true, false, false]
        );
    }
    assert!(!hint(&["verify", "--quiet"], 80));
}

#[test]
fn a_false_score_is_put_down_to_other_tiles_only_if_those_could_explain_it() {
    let has_note = |game: &[u8]| {
        Sandbox::new().pipe(&["verify"], game).stdout.contains("its own random tiles")
    };
    assert!(has_note(
        format!(r#"{{"seed": "1", "moves": "{}", "score": 400}}"#, "DDLL".repeat(40)).as_bytes()
    ));
    assert!(!has_note(&fs::read(repository("fixtures/forged-score.json")).unwrap()));
}

#[test]
fn every_short_help_fits_a_screen() {
    let sandbox = Sandbox::new();
    let overview = sandbox.run(&["-h"]).stdout;
    let commands = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands =
        commands.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    for command in commands {
        let help = sandbox.run(&[command, "-h"]).stdout;
        assert!(help.lines().count() <= 45 && help.contains("\nExample"), "{help}");
    }
}
