//! Verdicts for people, programs and CI systems.

mod github;
mod junit;
pub(crate) mod text;

use std::io::{self, Write};
use std::process::ExitCode;

use tileproof_verify::{Problem, Status, Summary, Verdict};

use crate::inputs::Completeness;
use crate::terminal;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ReportFormat {
    /// For people
    Text,
    /// One object for each game on each line
    Json,
    /// JUnit XML, with a test case for each game
    Junit,
    /// GitHub Actions annotations, and a job summary
    Github,
}

/// The report on some games, which any thread can prepare.
#[derive(Default)]
pub(crate) struct Part {
    body: Vec<u8>,
    summary: Summary,
    /// Rows of GitHub's job summary.
    rows: Vec<String>,
}

impl Part {
    /// Without a format there is only the summary.
    pub(crate) fn new(verdicts: &[Verdict], format: Option<ReportFormat>) -> io::Result<Self> {
        let mut part = Self::default();
        part.body.reserve(format.map_or(0, |_| verdicts.len() * 512));
        for verdict in verdicts {
            part.summary.add(verdict);
            match format {
                None => {}
                Some(ReportFormat::Text) => text::write(&mut part.body, verdict)?,
                Some(ReportFormat::Json) => {
                    verdict.write_json(&mut part.body)?;
                    part.body.push(b'\n');
                }
                Some(ReportFormat::Junit) => junit::write_case(&mut part.body, verdict)?,
                Some(ReportFormat::Github) => {
                    github::write(&mut part.body, &mut part.rows, verdict)?
                }
            }
        }
        Ok(part)
    }
}

/// A report being written to standard output.
pub(crate) struct Report {
    format: ReportFormat,
    summary: Summary,
    rows: Vec<String>,
    /// JUnit states its counts before its cases, so these wait here.
    cases: tempfile::SpooledTempFile,
}

impl Report {
    pub(crate) fn new(format: ReportFormat) -> Self {
        Self {
            format,
            summary: Summary::default(),
            rows: Vec::new(),
            cases: tempfile::spooled_tempfile(4 << 20),
        }
    }

    pub(crate) fn add(&mut self, part: Part) -> io::Result<()> {
        self.summary.merge(&part.summary);
        self.rows.extend(part.rows.into_iter().take(github::MOST_ROWS - self.rows.len()));
        match self.format {
            ReportFormat::Text => anstream::stdout().lock().write_all(&part.body),
            ReportFormat::Junit => self.cases.write_all(&part.body),
            ReportFormat::Json | ReportFormat::Github => io::stdout().write_all(&part.body),
        }
    }

    /// Closes the report. `checks_four_rate` adds the test of all logged spawns together.
    pub(crate) fn finish(
        mut self,
        completeness: Completeness,
        checks_four_rate: bool,
    ) -> anyhow::Result<ExitCode> {
        let summary = &self.summary;
        let rate_problem = summary.four_rate_problem().filter(|_| checks_four_rate);
        let empty =
            (completeness == Completeness::SomeInputEmpty).then_some("an input holds no game");
        let failures = Vec::from_iter(
            rate_problem.as_ref().map(labelled).into_iter().chain(empty.map(String::from)),
        );
        rate_problem.iter().for_each(|problem| terminal::error(labelled(problem)));
        match self.format {
            ReportFormat::Text | ReportFormat::Json => {}
            ReportFormat::Junit => {
                junit::write_suite(&mut io::stdout().lock(), &mut self.cases, summary, &failures)?
            }
            ReportFormat::Github => {
                github::finish(&mut io::stdout(), summary, &self.rows, &failures)?
            }
        }
        match self.format {
            ReportFormat::Text | ReportFormat::Github => writeln!(io::stdout(), "{summary}")?,
            ReportFormat::Json | ReportFormat::Junit => terminal::remark(summary),
        }
        Ok(exit_code(match summary.status() {
            _ if empty.is_some() => Status::Unreadable,
            Status::Valid | Status::Consistent if rate_problem.is_some() => Status::Invalid,
            status => status,
        }))
    }
}

pub(crate) fn exit_code(status: Status) -> ExitCode {
    ExitCode::from(match status {
        Status::Valid => 0,
        Status::Invalid => 1,
        Status::Unreadable => crate::TROUBLE,
        Status::Consistent => 3,
    })
}

fn labelled(problem: &Problem) -> String {
    format!("{problem} [{}]", problem.code())
}

fn source_of(verdict: &Verdict) -> String {
    verdict.source().map_or_else(String::new, |source| terminal::Printable(source).to_string())
}
