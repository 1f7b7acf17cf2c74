//! GitHub Actions: annotations on standard output, and a table in the job's summary.

use std::fs::OpenOptions;
use std::io::{self, Write};

use anyhow::Context;
use tileproof_verify::{Status, Summary, Verdict};

use super::{source_of, text};
use crate::terminal::Printable;

/// The most problems that the job summary lists.
pub(super) const MOST_ROWS: usize = 100;

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

/// Text for a table's cell, in which no mark of Markdown or HTML has any effect.
fn cell(text: impl std::fmt::Display) -> String {
    let escape = |c: char| {
        if c.is_ascii_punctuation() && !",.:-/=;?%+()'\"".contains(c) {
            format!("&#{};", c as u8)
        } else {
            c.into()
        }
    };
    Printable(text).to_string().chars().map(escape).collect()
}

pub(super) fn write(
    out: &mut impl Write,
    rows: &mut Vec<String>,
    verdict: &Verdict,
) -> io::Result<()> {
    let Some(source) = verdict.source() else { return Ok(()) };
    let file = property(&Printable(source.name().trim_start_matches("./")).to_string());
    let mut annotate = |level, line: Option<u64>, title: &str, message: String| {
        let line = line.or(source.line()).unwrap_or(1);
        writeln!(
            out,
            "::{level} file={file},line={line},title={}::{}",
            property(title),
            data(&message)
        )
    };
    if verdict.status() == Status::Consistent {
        let message =
            format!("{}: the claim may be true, but has no moves to replay", source_of(verdict));
        annotate("warning", None, "consistent", message)?;
    }
    for problem in verdict.problems() {
        let boards = problem
            .boards()
            .map_or(String::new(), |boards| format!("\n{}", text::diagram(boards).trim_end()));
        annotate(
            "error",
            problem.line(),
            problem.code().name(),
            format!("{}: {}{boards}", source_of(verdict), Printable(problem)),
        )?;
        if rows.len() < MOST_ROWS {
            rows.push(format!(
                "| {} | {} | `{}` | {} |\n",
                cell(source),
                verdict.status(),
                problem.code(),
                cell(problem)
            ));
        }
    }
    Ok(())
}

/// `failures` are those of the run as a whole.
pub(super) fn finish(
    out: &mut impl Write,
    summary: &Summary,
    rows: &[String],
    failures: &[String],
) -> anyhow::Result<()> {
    let mut page = format!("### tileproof\n\n{summary}\n\n");
    for failure in failures {
        writeln!(out, "::error title=tileproof::{}", data(failure))?;
        page += &format!("**Failed:** {}\n\n", cell(failure));
    }
    if !rows.is_empty() {
        page += &format!(
            "| Game | Verdict | Code | Problem |\n| --- | --- | --- | --- |\n{}\n",
            rows.concat()
        );
    }
    if rows.len() == MOST_ROWS {
        page += &format!("The table stops at {MOST_ROWS} problems; the log has them all.\n\n");
    }
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let file = OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(page.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))
}
