use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use tileproof_record::Reader;
use tileproof_verify::{ReportFormat, Run, Section, Verifier};

use crate::inputs::{Inputs, JobsArg};
use crate::key_args::KeyArgs;
use crate::policy_args::PolicyArgs;
use crate::read_args::ReadArgs;
use crate::report::ReportArgs;

/// Replay games and check their claims
///
/// Each format is detected by content. A valid verdict proves a legal game, not fair play.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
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
    keys: KeyArgs,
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
        let listing = self.report.listing();
        let verifier = Verifier::new(self.policy.policy()?);
        let options = self.read.over(verifier.policy().read_options());
        let has_ids = listing == Some(ReportFormat::Json);
        let blank = self.keys.run_of(if has_ids { verifier } else { verifier.without_ids() })?;
        let judge = |entries: Vec<_>| {
            let mut part = blank.clone();
            let verdicts = part.verify_batch(&entries);
            (part, listing.map(|format| Section::new(format, &verdicts)))
        };
        let (mut run, mut report) = (blank.clone(), self.report.open());
        let mut collect = |(part, section): (Run, Option<io::Result<Section>>)| {
            run.merge(part);
            Ok(report.append(section.transpose()?.unwrap_or_default())?)
        };

        if let Some(board) = &self.board {
            let claim = serde_json::json!({
                "board": board,
                "score": self.score,
                "over": self.over.then_some(true),
                "rules": options.rules.map(|rules| rules.name()),
                "size": options.size.map(|size| size.to_string()),
                "four_percent": options.four_percent,
            });
            let claim = claim.to_string();
            collect(judge(Reader::new(claim.as_bytes(), "--board", &options).entries().collect()))?;
        } else {
            let inputs = Inputs::new(&self.paths, options)?;
            inputs.process(self.jobs.threads(), judge, collect)?.add_to(&mut run);
        }
        self.report.close(report, &run)
    }
}
