//! A run's report on standard output, and its status as the program's.

use std::fmt::Display;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use tileproof_verify::{Report, ReportFormat, Run, Status};

use crate::terminal;

/// The status of a usage error, and of anything that could not be read or written.
pub(crate) const ERROR_STATUS: u8 = 2;

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    /// For people
    Text,
    /// One object for each game on each line
    Json,
    /// JUnit XML, with a test case for each game
    Junit,
    /// GitHub Actions annotations, and a job summary
    Github,
    /// A row for each game, safe to open in a spreadsheet
    Csv,
}

#[derive(clap::Args)]
pub(crate) struct ReportArgs {
    /// Print one JSON object for each game, as --format json does
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The kind of report
    #[arg(long, value_enum, default_value = "text")]
    format: FormatName,
    /// Print only the summary. A JUnit, GitHub or CSV report is still written
    #[arg(short, long)]
    quiet: bool,
}

impl ReportArgs {
    fn format(&self) -> ReportFormat {
        match if self.json { FormatName::Json } else { self.format } {
            FormatName::Text => ReportFormat::Terminal,
            FormatName::Json => ReportFormat::Json,
            FormatName::Junit => ReportFormat::Junit,
            FormatName::Github => ReportFormat::Github,
            FormatName::Csv => ReportFormat::Csv,
        }
    }

    /// The format in which games are listed, unless they are not.
    pub(crate) fn listing(&self) -> Option<ReportFormat> {
        let is_document =
            matches!(self.format, FormatName::Junit | FormatName::Github | FormatName::Csv);
        (is_document || !self.quiet).then(|| self.format())
    }

    pub(crate) fn open(&self) -> Report<Box<dyn Write>> {
        match self.format() {
            format @ ReportFormat::Terminal => Report::new(format, Box::new(anstream::stdout())),
            format => Report::new(format, Box::new(io::stdout())),
        }
    }

    /// Prints a line for people, where it does not get in the way of a report for programs.
    pub(crate) fn add_text(&self, line: impl Display) -> io::Result<()> {
        match self.format() {
            ReportFormat::Terminal => writeln!(io::stdout(), "{line}"),
            _ => writeln!(io::stderr(), "{line}"),
        }
    }

    pub(crate) fn close(&self, report: Report<impl Write>, run: &Run) -> anyhow::Result<ExitCode> {
        let job_summary = report.job_summary(run);
        print_problems(run);
        report.finish(run)?;
        match self.format() {
            ReportFormat::Terminal if self.quiet => {}
            ReportFormat::Terminal => suggest_explain(run),
            ReportFormat::Github => append_to_job_summary(&job_summary)?,
            _ => terminal::remark(run),
        }
        Ok(exit_code(run.status()))
    }
}

/// Prints what is wrong with the run as a whole, such as an input that could not be read.
pub(crate) fn print_problems(run: &Run) {
    run.problems().iter().for_each(|problem| terminal::error(format_args!("{problem:#}")));
}

/// Ends a failing text report. It goes to standard error, so the summary stays the last line of output.
pub(crate) fn suggest_explain(run: &Run) {
    if let Some(code) = run.first_code() {
        terminal::remark(format_args!(
            "For the usual cause and the fix, run: tileproof explain {code}"
        ));
    }
}

fn append_to_job_summary(page: &str) -> anyhow::Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let file = OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(page.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub(crate) fn exit_code(status: Status) -> ExitCode {
    ExitCode::from(match status {
        Status::Valid => 0,
        Status::Invalid => 1,
        Status::Unreadable => ERROR_STATUS,
        Status::Consistent => 3,
    })
}
