use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc;

use anyhow::ensure;
use tileproof_logs::{Entry, Reader};
use tileproof_verify::{ReportFormat, Run, Section, Verdict, Verifier};

use crate::inputs::Inputs;
use crate::key_args::KeyArgs;
use crate::parallel::JobsArg;
use crate::policy_args::PolicyArgs;
use crate::read_args::ReadArgs;
use crate::report::ReportArgs;

/// Replay games and check their claims
///
/// tileproof detects each file's format from its content. A valid verdict proves a legal game, not fair play.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_args = super::common_flags("json format quiet explain score policy ranked single four-percent allow key-file"))]
pub(crate) struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
    /// After the report, show how each field of each input was read
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    jobs: JobsArg,
    /// Check that each game ends on this board, with / between rows. With --score and no PATH,
    /// check whether any game can reach that board and score
    #[arg(long, allow_hyphen_values = true, help_heading = "Claims")]
    board: Option<String>,
    /// Check that each game has this score
    #[arg(long, help_heading = "Claims")]
    score: Option<String>,
    /// Check that each game is over
    #[arg(long, help_heading = "Claims")]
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
  1  some game is invalid, or a check of all games together failed
  3  a board and a score are possible, but have no moves to prove them
  0  every game is valid

Examples:
  tileproof verify --ranked --single submission.json
  tileproof verify --ranked --score 20480 game.2048
  tileproof verify --ranked --format csv responses.csv > verdicts.csv
  tileproof verify --format github logs/
  tileproof verify --board \"2 32 16 . / 2 16 4 2 / 4 16 . . / 4 . . 2\" --score 264";

/// What a thread makes of some games.
enum JudgedBatch {
    Settled(Box<Run>, io::Result<Option<Section>>),
    /// A ticket counts once, and a replay buffer has one verdict, so these wait for those before them.
    InOrder(Vec<Verdict>),
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let listing = self.report.listing();
        let verifier = Verifier::new(self.policy.policy()?);
        let mut options = self.read.over(verifier.policy().read_options());
        let (explain, explanations) = mpsc::channel();
        options.explanations = self.explain.then_some(explain);
        let has_ids = listing.is_some_and(ReportFormat::shows_ids);
        let blank = self.keys.run_of(if has_ids { verifier } else { verifier.without_ids() })?;
        let over = self.over.then_some(true);
        let mut claims =
            serde_json::json!({"board": self.board, "score": self.score, "over": over});
        let is_claim_alone = self.board.is_some() && self.paths.is_empty();
        let has_claims = self.board.is_some() || self.score.is_some() || self.over;
        let added = (has_claims && !is_claim_alone).then(|| claims.to_string());

        let settle = |run: &mut Run, verdicts| {
            let verdicts = run.add_all(verdicts);
            listing.map(|format| Section::new(format, &verdicts)).transpose()
        };
        let judge = |mut entries: Vec<Entry>| {
            if let Some(claims) = &added {
                for entry in &mut entries {
                    entry.replay =
                        entry.replay.clone().and_then(|replay| replay.with_claims(claims));
                }
            }
            let verdicts = blank.verify_without_counting(&entries);
            let has_ticket =
                |entry: &Entry| entry.replay.as_ref().is_ok_and(|game| game.ticket.is_some());
            if entries.iter().any(|entry| has_ticket(entry) || entry.source.part().is_some()) {
                return JudgedBatch::InOrder(verdicts);
            }
            let mut part = blank.clone();
            let section = settle(&mut part, verdicts);
            JudgedBatch::Settled(part.into(), section)
        };
        let mut run = blank.clone();
        let mut report = self.report.open();
        let mut collect = |part| {
            let section = match part {
                JudgedBatch::InOrder(verdicts) => settle(&mut run, verdicts),
                JudgedBatch::Settled(part, section) => {
                    run.merge(*part);
                    section
                }
            };
            Ok(report.append(section?.unwrap_or_default())?)
        };

        if is_claim_alone {
            ensure!(self.score.is_some(), "--board needs --score, or a file with the game");
            claims["rules"] = options.rules.map(|rules| rules.name()).into();
            claims["size"] = options.size.map(|size| size.to_string()).into();
            claims["four_percent"] = options.four_percent.into();
            let claim = claims.to_string();
            collect(judge(Reader::new(claim.as_bytes(), "--board", &options).entries().collect()))?;
        } else {
            let inputs = Inputs::new(&self.paths, options)?;
            inputs.process(self.jobs.threads(), judge, collect)?.add_to(&mut run);
        }
        let status = self.report.close(report, &run)?;
        for explanation in BTreeSet::from_iter(explanations.try_iter()) {
            self.report.add_text(format_args!("\n{}", explanation.trim_end()))?;
        }
        Ok(status)
    }
}
