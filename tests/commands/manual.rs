//! Runs every command that the README and the docs show, and compares what it prints.
//!
//! In a `console` block, `...` alone on a line stands for any lines. The release's manual also has
//! `[..]` for any text.

#![cfg(all(unix, feature = "server", feature = "tui"))]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::common::{BINARY, Run, Sandbox, repository};

/// A fenced block of a page.
struct Block {
    language: String,
    content: String,
    /// The file to save it as, if the text above it ends in "as `NAME`:".
    file: Option<String>,
}

fn blocks(page: &str) -> Vec<Block> {
    let mut found = Vec::new();
    let mut lines = page.lines();
    let mut prose = String::new();
    while let Some(line) = lines.next() {
        let language = line.trim_start_matches('`');
        let fence = &line[..line.len() - language.len()];
        if fence.len() < 3 {
            prose = format!("{prose} {line}");
            continue;
        }
        let content = lines
            .by_ref()
            .take_while(|inner| *inner != fence)
            .flat_map(|inner| [inner, "\n"])
            .collect();
        let file = prose.trim_end().strip_suffix("`:").and_then(|text| text.rsplit_once(" as `"));
        found.push(Block {
            language: language.into(),
            content,
            file: file.map(|(_, name)| name.into()),
        });
        prose.clear();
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

/// The pages of the manual at `root`: its tutorials, and all the others.
fn pages(root: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let is_tutorial =
        |page: &PathBuf| page.file_name().unwrap().to_string_lossy().starts_with("tutorial-");
    pages.chain([root.join("README.md")]).partition(is_tutorial)
}

/// Follows each page in a new folder. Returns each command that prints something else than it shows, and how.
fn differences(pages: &[PathBuf], folder: impl Fn() -> Sandbox) -> Vec<(String, String)> {
    let mut count = 0;
    let mut differences = Vec::new();
    for page in pages {
        let sandbox = folder();
        for Block { language, content, file } in blocks(&fs::read_to_string(page).unwrap()) {
            if let Some(name) = file {
                sandbox.write(&name, &content);
            }
            if language != "console" {
                continue;
            }
            for example in format!("\n{}", content.replace("\\\n", "")).split("\n$ ").skip(1) {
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
    assert!(count > 20, "{count} commands");
    differences
}

fn assert_none(differences: &[(String, String)]) {
    let told = differences.iter().map(|(command, how)| format!("$ {command}\n{how}\n"));
    assert!(differences.is_empty(), "{}", String::from_iter(told));
}

#[test]
fn every_command_prints_what_its_page_shows() {
    let root = repository("");
    assert_none(&differences(&pages(&root).1, || scratch(&root)));
}

#[test]
#[ignore = "needs python3"]
fn every_tutorial_works_from_an_empty_folder() {
    assert_none(&differences(&pages(&repository("")).0, Sandbox::new));
}

#[test]
fn no_page_shows_a_wildcard() {
    let (tutorials, others) = pages(&repository(""));
    for page in tutorials.iter().chain(&others) {
        assert!(!fs::read_to_string(page).unwrap().contains("[..]"), "{}", page.display());
    }
}

#[test]
#[ignore = "needs the release's files in the folder named by TILEPROOF_RELEASE"]
fn the_released_manual_differs_only_as_the_changelog_says() {
    let root = PathBuf::from(env::var("TILEPROOF_RELEASE").unwrap());
    let mut found = differences(&pages(&root).1, || scratch(&root));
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
#[ignore = "needs python3"]
fn the_python_example_writes_a_log_that_the_engine_policy_accepts() {
    let sandbox = scratch(&repository(""));
    let blocks = blocks(&fs::read_to_string(repository("docs/ci.md")).unwrap());
    let example = blocks.into_iter().find(|block| block.language == "python").unwrap().content;
    let caller = "with open('log.jsonl', 'w') as log:\n    for line in open('fixtures/steps.jsonl'):\n        log_step(log, **json.loads(line))\n";
    sandbox.write("example.py", example + caller);
    let run = shell(
        &sandbox,
        "python3 example.py && tileproof verify -q --policy fixtures/engine.toml log.jsonl",
    );
    assert_eq!(run.stdout, "1 game: 1 valid\n");
}
