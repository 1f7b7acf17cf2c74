use std::path::PathBuf;
use std::process::ExitCode;

use tileproof_record::Reader;

use crate::inputs::{Completeness, Inputs, JobsArg};
use crate::policy_args::PolicyArgs;
use crate::read_args::ReadArgs;
use crate::report::{Part, Report, ReportFormat};

/// Replay games and check their claims
///
/// Each format is detected by content. A valid verdict proves a legal game, not fair play.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each game; short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The kind of report
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,
    /// Print the summary alone
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    jobs: JobsArg,
    /// Check this board and --score, with no moves; rows are separated by /
    #[arg(
        long,
        requires = "score",
        conflicts_with = "paths",
        allow_hyphen_values = true,
        help_heading = "A claim with no log"
    )]
    board: Option<String>,
    /// The score claimed for --board
    #[arg(long, requires = "board", help_heading = "A claim with no log")]
    score: Option<String>,
    /// Also claim that the game is over
    #[arg(long, requires = "board", help_heading = "A claim with no log")]
    over: bool,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    read: ReadArgs,
}

const AFTER_HELP: &str = "\
Exit status, the first that applies:
  2  a usage error, no game found, or something unreadable
  1  some game is invalid
  3  some claim is merely consistent
  0  every game is valid

Examples:
  tileproof verify --ranked --single submission.json
  tileproof verify --format github logs/
  tileproof verify --board \"2 32 16 . / 2 16 4 2 / 4 16 . . / 4 . . 2\" --score 264";

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let format = match (self.json, self.quiet) {
            (true, _) => ReportFormat::Json,
            (false, true) => ReportFormat::Text,
            (false, false) => self.format,
        };
        let listing = (!self.quiet).then_some(format);
        let verifier = self.policy.verifier()?;
        let verifier =
            if listing == Some(ReportFormat::Json) { verifier } else { verifier.without_ids() };
        let options = self.read.over(verifier.policy().read_options());
        let judge = |entries: Vec<_>| Part::new(&verifier.verify_batch(&entries), listing);

        let mut report = Report::new(format);
        let completeness = if let Some(board) = &self.board {
            let claim = serde_json::json!({
                "board": board,
                "score": self.score,
                "over": self.over.then_some(true),
                "rules": options.rules.map(|rules| rules.name()),
                "size": options.size.map(|size| size.to_string()),
                "four_percent": options.four_percent,
            });
            report.add(judge(
                Reader::new(claim.to_string().as_bytes(), "--board", &options).entries().collect(),
            )?)?;
            Completeness::Whole
        } else {
            Inputs::new(&self.paths, options)?
                .process(self.jobs.threads(), judge, |part| Ok(report.add(part?)?))?
        };
        report.finish(completeness, verifier.policy().check_four_rate)
    }
}
