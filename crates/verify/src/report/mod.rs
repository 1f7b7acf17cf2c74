//! Verdicts for people, programs and CI systems.

mod github;
mod junit;
mod sheet;

use std::io::{self, Seek, Write};

use crate::{Run, Verdict};

/// A kind of report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReportFormat {
    /// For people.
    Text,
    /// Text in colour, without the run's problems, which belong on standard error.
    Terminal,
    /// One object for each game on each line.
    Json,
    /// JUnit XML, with a test case for each game.
    Junit,
    /// GitHub Actions annotations.
    Github,
    /// A row for each game, safe to open in a spreadsheet.
    Csv,
}

impl ReportFormat {
    /// Whether the report shows each game's id. A verifier for any other can [skip](crate::Verifier::without_ids) them.
    pub fn shows_ids(self) -> bool {
        match self {
            Self::Json | Self::Csv => true,
            Self::Text | Self::Terminal | Self::Junit | Self::Github => false,
        }
    }
}

/// The part of a report on some games, which any thread can prepare.
#[derive(Debug, Default)]
pub struct Section {
    body: Vec<u8>,
    /// Rows of GitHub's job summary.
    rows: Vec<String>,
    problems: usize,
}

impl Section {
    /// What a report in `format` says of `verdicts`.
    pub fn new(format: ReportFormat, verdicts: &[Verdict]) -> io::Result<Self> {
        let mut body = Vec::with_capacity(verdicts.len() * 512);
        let mut rows = Vec::new();
        for verdict in verdicts {
            match format {
                ReportFormat::Csv => sheet::write_row(&mut body, verdict)?,
                ReportFormat::Text => writeln!(body, "{verdict}")?,
                ReportFormat::Terminal => writeln!(body, "{verdict:#}")?,
                ReportFormat::Json => {
                    verdict.write_json(&mut body)?;
                    body.push(b'\n');
                }
                ReportFormat::Junit => junit::write_case(&mut body, verdict)?,
                ReportFormat::Github => github::annotate(&mut body, &mut rows, verdict)?,
            }
        }
        Ok(Self {
            body,
            rows,
            problems: verdicts.iter().map(|verdict| verdict.problems().len()).sum(),
        })
    }
}

/// A report on a [`Run`], written as the verdicts come.
#[derive(Debug)]
pub struct Report<W> {
    format: ReportFormat,
    out: W,
    rows: Vec<String>,
    lacks_header: bool,
    problems: usize,
    /// JUnit states its counts first, and GitHub the problems of the run, so the games wait here.
    cases: tempfile::SpooledTempFile,
}

impl<W: Write> Report<W> {
    /// A report that goes to `out`.
    pub fn new(format: ReportFormat, out: W) -> Self {
        Self {
            format,
            out,
            rows: Vec::new(),
            problems: 0,
            lacks_header: format == ReportFormat::Csv,
            cases: tempfile::spooled_tempfile(4 << 20),
        }
    }

    /// Reports on the next game.
    pub fn add(&mut self, verdict: &Verdict) -> io::Result<()> {
        self.append(Section::new(self.format, std::slice::from_ref(verdict))?)
    }

    /// Reports on the next games, from a section in the same format.
    pub fn append(&mut self, section: Section) -> io::Result<()> {
        if std::mem::take(&mut self.lacks_header) {
            writeln!(self.out, "{}", sheet::HEADER)?;
        }
        self.problems += section.problems;
        self.rows.extend(section.rows.into_iter().take(github::MOST_ROWS - self.rows.len()));
        match self.format {
            ReportFormat::Junit | ReportFormat::Github => self.cases.write_all(&section.body),
            _ => self.out.write_all(&section.body),
        }
    }

    /// The Markdown for the summary of a GitHub job.
    pub fn job_summary(&self, run: &Run) -> String {
        github::job_summary(run, &self.rows)
    }

    /// Closes the report with the run's problems and summary. JSON and CSV have the games alone.
    pub fn finish(mut self, run: &Run) -> io::Result<()> {
        match self.format {
            ReportFormat::Json | ReportFormat::Csv => {}
            ReportFormat::Junit => {
                self.cases.rewind()?;
                junit::write_suite(&mut self.out, &mut self.cases, run)?;
            }
            ReportFormat::Github => {
                self.cases.rewind()?;
                github::write(&mut self.out, &mut self.cases, self.problems, run)?;
            }
            ReportFormat::Text => writeln!(self.out, "{run:#}")?,
            ReportFormat::Terminal => writeln!(self.out, "{run}")?,
        }
        self.out.flush()
    }
}
