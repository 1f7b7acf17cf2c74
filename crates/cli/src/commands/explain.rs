use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use tileproof_record::quote;

/// A section for each code, in Markdown. `docs/codes.md` is a copy.
const CODES: &str = include_str!("explain/codes.md");

/// Explain a problem code: what it means, its usual cause and the fix
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tileproof explain double_merge\n  tileproof explain")]
pub(crate) struct Args {
    /// The code, as a report shows it in brackets. Leave it out to list all codes
    code: Option<String>,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let text = match &self.code {
            Some(code) => explanation(code)?,
            None => list(),
        };
        io::stdout().write_all(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Each code of a part of the page, with its text.
fn sections(markdown: &str) -> impl Iterator<Item = (&str, &str)> {
    markdown.split("\n### ").skip(1).filter_map(|section| {
        let (code, text) = section.split_once('\n')?;
        Some((code.trim(), text.split("\n## ").next()?.trim()))
    })
}

fn list() -> String {
    let mut text = String::new();
    for group in CODES.split("\n## ").skip(1) {
        text += &format!("{}:\n", group.lines().next().unwrap_or_default());
        for (code, section) in sections(group) {
            text += &format!("  {code:<24}{}\n", plain(section.lines().next().unwrap_or_default()));
        }
        text.push('\n');
    }
    text + "For an example, the usual cause and the fix, run: tileproof explain CODE\n"
}

fn explanation(typed: &str) -> Result<String> {
    let name = typed.trim_matches(['[', ']', ' ']).to_lowercase().replace(['-', ' '], "_");
    let (code, section) = sections(CODES).find(|&(code, _)| code == name).with_context(|| {
        let distance = |code: &&str| strsim::levenshtein(code, &name[..name.floor_char_boundary(64)]);
        let nearest = sections(CODES).map(|(code, _)| code).min_by_key(distance).unwrap_or_default();
        format!("found {}, expected a problem code such as {nearest}; `tileproof explain` lists them all", quote(typed))
    })?;
    let mut text = format!("{code}\n\n");
    let mut is_example = false;
    for line in section.lines() {
        if line.starts_with("```") {
            is_example = !is_example;
        } else if is_example {
            text += &format!("    {line}\n");
        } else {
            text += &(plain(line) + "\n");
        }
    }
    Ok(text)
}

/// A line of Markdown without bold marks, and with each link as its text and its path.
fn plain(line: &str) -> String {
    line.replace("**", "").replace("](", " (docs/").replace('[', "")
}
