//! Runs every command that the README and the docs show, and compares what it prints.
//!
//! In a `console` block, `...` alone on a line stands for any lines, and `[..]` for any text.

#![cfg(all(unix, feature = "server", feature = "tui"))]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::common::{BINARY, Run, Sandbox, repository};

/// The contents of a page's fenced blocks in one language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        let name = line.trim_start_matches('`');
        if let fence @ 3.. = line.len() - name.len() {
            let block: String = lines
                .by_ref()
                .take_while(|inner| *inner != &line[..fence])
                .flat_map(|inner| [inner, "\n"])
                .collect();
            found.extend((name == language).then_some(block));
        }
    }
    found
}

/// A folder with the files that the examples of the manual at `root` use.
fn scratch(root: &Path) -> Sandbox {
    let sandbox = Sandbox::new();
    let parts = ["README.md", "docs", "fixtures"].map(|part| root.join(part));
    let copy = Command::new("cp").arg("-R").args(parts).arg(sandbox.path("")).status();
    assert!(copy.unwrap().success());
    sandbox
}

fn shell(sandbox: &Sandbox, script: &str) -> Run {
    let path =
        format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut command = Command::new("sh");
    command.args(["-c", &format!("exec 2>&1\n{script}")]).current_dir(sandbox.path(""));
    command.env_clear().env("PATH", path).env("HOME", sandbox.path(""));
    Run::of(command, b"")
}

/// Each command of the manual at `root` that prints something else than it shows, and how.
fn differences(root: &Path) -> Vec<(String, String)> {
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let mut count = 0;
    let mut differences = Vec::new();
    for page in pages.chain([root.join("README.md")]) {
        let sandbox = scratch(root);
        for block in blocks(&fs::read_to_string(&page).unwrap(), "console") {
            for example in format!("\n{}", block.replace("\\\n", "")).split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let printed = shell(&sandbox, command).stdout;
                let [printed, shown] =
                    [printed.as_str(), shown].map(|text| format!("{}\n", text.trim_end()));
                let compared = snapbox::Assert::new().normalize_paths(false).try_eq(
                    None,
                    printed.into(),
                    shown.into(),
                );
                differences.extend(compared.err().map(|error| (command.into(), error.to_string())));
                count += 1;
            }
        }
    }
    assert!(count > 30, "{count} commands");
    differences
}

fn assert_none(differences: &[(String, String)]) {
    let told = differences.iter().map(|(command, how)| format!("$ {command}\n{how}\n"));
    assert!(differences.is_empty(), "{}", String::from_iter(told));
}

#[test]
fn every_command_prints_what_its_page_shows() {
    assert_none(&differences(&repository("")));
}

#[test]
#[ignore = "needs the release's files in the folder named by TILEPROOF_RELEASE"]
fn the_released_manual_differs_only_as_the_changelog_says() {
    let mut found = differences(env::var("TILEPROOF_RELEASE").unwrap().as_ref());
    let changelog = fs::read_to_string(repository("CHANGELOG.md")).unwrap().replace("\n  ", " ");
    let intended = fs::read_to_string(repository("tests/released-manual.txt")).unwrap();
    for entry in intended.split("\n\n").skip(1) {
        let (reason, commands) = entry.split_once('\n').unwrap();
        assert!(changelog.contains(reason), "the changelog does not say {reason:?}");
        for command in commands.lines() {
            let place =
                found.iter().position(|(differing, _)| differing.starts_with(&command[2..]));
            found.remove(place.unwrap_or_else(|| panic!("{command} prints what it did")));
        }
    }
    assert_none(&found);
}

#[test]
fn the_docs_list_every_code() {
    let docs = ["docs/verify.md", "docs/logs.md"]
        .map(|page| fs::read_to_string(repository(page)).unwrap())
        .concat();
    let unlisted = Vec::from_iter(
        tileproof_verify::Code::ALL.iter().filter(|code| !docs.contains(&format!("`{code}`"))),
    );
    assert!(unlisted.is_empty(), "{unlisted:?}");
}

#[test]
#[ignore = "needs python3"]
fn the_python_example_writes_a_log_that_the_engine_policy_accepts() {
    let sandbox = scratch(&repository(""));
    let example = blocks(&fs::read_to_string(repository("docs/ci.md")).unwrap(), "python").concat();
    let caller = "with open('log.jsonl', 'w') as log:\n    for line in open('fixtures/steps.jsonl'):\n        log_step(log, **json.loads(line))\n";
    sandbox.write("example.py", example + caller);
    let run = shell(
        &sandbox,
        "python3 example.py && tileproof verify -q --policy fixtures/engine.toml log.jsonl",
    );
    assert_eq!(run.stdout, "1 game: 1 valid\n");
}
