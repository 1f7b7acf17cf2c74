//! Runs every command that the README and the docs show, and compares what it prints.
//!
//! In a `console` block, `...` alone on a line stands for any lines, and `[..]` for any text.

#![cfg(all(unix, feature = "server", feature = "tui"))]

mod common;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use common::{BINARY, Run, Sandbox, repository};

/// The contents of a page's fenced blocks in one language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let (mut found, mut lines) = (Vec::new(), page.lines());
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

/// A folder with the files that the examples use.
fn scratch() -> Sandbox {
    let sandbox = Sandbox::new();
    let copy = Command::new("cp")
        .arg("-R")
        .args(["README.md", "docs", "fixtures"].map(repository))
        .arg(sandbox.path(""))
        .status();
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

#[test]
fn every_command_prints_what_its_page_shows() {
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let (mut count, mut differences) = (0, Vec::new());
    for page in pages.chain([repository("README.md")]) {
        let sandbox = scratch();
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
                differences.extend(
                    compared.err().map(|error| format!("{}: {command}\n{error}", page.display())),
                );
                count += 1;
            }
        }
    }
    assert!(count > 30 && differences.is_empty(), "{count} commands\n{}", differences.join("\n"));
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
    let sandbox = scratch();
    let example = blocks(&fs::read_to_string(repository("docs/ci.md")).unwrap(), "python").concat();
    let caller = "with open('log.jsonl', 'w') as log:\n    for line in open('fixtures/steps.jsonl'):\n        log_step(log, **json.loads(line))\n";
    sandbox.write("example.py", example + caller);
    let run = shell(
        &sandbox,
        "python3 example.py && tileproof verify -q --policy fixtures/engine.toml log.jsonl",
    );
    assert_eq!(run.stdout, "1 game: 1 valid\n");
}
