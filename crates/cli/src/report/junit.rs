//! JUnit XML, which most CI systems show as a test run.

use std::io::{self, Read, Seek, Write};

use tileproof_verify::{Status, Summary, Verdict};

use super::{labelled, source_of, text};
use crate::terminal::Printable;

/// Text for XML, which cannot hold most control characters even as references.
fn escaped(text: &str) -> String {
    let lines = Vec::from_iter(text.lines().map(|line| Printable(line).to_string())).join("\n");
    lines.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(super) fn write_case(out: &mut impl Write, verdict: &Verdict) -> io::Result<()> {
    let file = escaped(
        &verdict.source().map_or(String::new(), |source| Printable(source.name()).to_string()),
    );
    write!(
        out,
        r#"    <testcase classname="{file}" name="{}" file="{file}""#,
        escaped(&source_of(verdict))
    )?;
    let first = verdict.problems().first();
    let line = first
        .and_then(|problem| problem.line())
        .or(verdict.source().and_then(|source| source.line()));
    line.into_iter().try_for_each(|line| write!(out, r#" line="{line}""#))?;
    let mut details = Vec::new();
    text::write_details(&mut details, verdict)?;
    let details = escaped(&String::from_utf8_lossy(&details));
    match (verdict.status(), first) {
        (status, Some(problem)) => {
            let tag = if status == Status::Unreadable { "error" } else { "failure" };
            let (code, message) = (problem.code(), escaped(&labelled(problem)));
            write!(out, r#"><{tag} type="{code}" message="{message}">{details}</{tag}>"#)?;
        }
        (Status::Consistent, None) => {
            write!(out, r#"><skipped message="consistent: there are no moves to replay"/>"#)?
        }
        _ => write!(out, "><system-out>{details}</system-out>")?,
    }
    writeln!(out, "</testcase>")
}

/// `failures` are those of the run as a whole, each of which gets a case.
pub(super) fn write_suite(
    out: &mut impl Write,
    cases: &mut (impl Read + Seek),
    summary: &Summary,
    failures: &[String],
) -> io::Result<()> {
    let more = failures.len() as u64;
    let counts = format!(
        r#"name="tileproof" tests="{}" failures="{}" errors="{}" skipped="{}""#,
        summary.total() + more,
        summary.count(Status::Invalid) + more,
        summary.count(Status::Unreadable),
        summary.count(Status::Consistent),
    );
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts}>"
    )?;
    cases.rewind()?;
    io::copy(cases, out)?;
    for message in failures.iter().map(|failure| escaped(failure)) {
        writeln!(
            out,
            r#"    <testcase classname="tileproof" name="all games"><failure message="{message}"/></testcase>"#
        )?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}
