//! GitHub Actions: annotations on standard output, and a table in the job's summary.

use std::io::{self, Read, Write};

use crate::{Run, Status, Verdict, text};
use tileproof_record::text::{Printable, counted, markdown_text};

/// The most problems that the job summary lists.
pub(super) const MOST_ROWS: usize = 100;

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub(super) fn annotate(
    out: &mut impl Write,
    rows: &mut Vec<String>,
    verdict: &Verdict,
) -> io::Result<()> {
    let Some(source) = verdict.source() else { return Ok(()) };
    let file = property(&Printable(source.name().trim_start_matches("./")).to_string());
    let game = Printable(source);
    let mut write = |level, line: Option<u64>, title: &str, message: String| {
        let line = line.or(source.line()).unwrap_or(1);
        writeln!(
            out,
            "::{level} file={file},line={line},title={}::{}",
            property(title),
            data(&message)
        )
    };
    if verdict.status() == Status::Consistent {
        let message = format!("{game}: the claim may be true, but has no moves to replay");
        write("warning", None, "consistent", message)?;
    }
    for problem in verdict.problems() {
        let boards = problem.boards().map_or(String::new(), |boards| {
            format!("\n{}", text::diagram(boards, verdict).trim_end())
        });
        write(
            "error",
            problem.line(),
            problem.code().name(),
            format!("{game}: {}{boards}", Printable(problem)),
        )?;
        if rows.len() < MOST_ROWS {
            rows.push(format!(
                "| {} | {} | `{}` | {} |\n",
                markdown_text(source),
                verdict.status(),
                problem.code(),
                markdown_text(problem)
            ));
        }
    }
    Ok(())
}

/// Writes the problems of the run, which must not be crowded out, and then the `count` in `annotations`.
pub(super) fn write(
    out: &mut impl Write,
    annotations: &mut impl Read,
    count: usize,
    run: &Run,
) -> io::Result<()> {
    /// The errors of a step that GitHub shows.
    const MOST_SHOWN: usize = 10;
    let problems = run.problems();
    for problem in &problems {
        let message = data(&Printable(problem).to_string());
        writeln!(out, "::error title={}::{message}", problem.code())?;
    }
    io::copy(annotations, out)?;
    if let Some(more @ 1..) = (problems.len() + count).checked_sub(MOST_SHOWN) {
        let more = counted(more, "more problem");
        writeln!(
            out,
            "::notice title=tileproof::{more} in the log, beyond the {MOST_SHOWN} that are shown"
        )?;
    }
    writeln!(out, "{run}")
}

pub(super) fn job_summary(run: &Run, rows: &[String]) -> String {
    let mut page = format!("### tileproof\n\n{run}\n\n");
    for problem in run.problems() {
        page += &format!("**Failed:** {}\n\n", markdown_text(problem));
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
    page
}
