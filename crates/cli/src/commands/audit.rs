mod finding;
mod html;
mod ledger;
mod pools;
mod text;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use rayon::prelude::*;
use tileproof_record::Entry;
use tileproof_verify::Status;

use self::finding::Finding;
use self::ledger::{Conclusion, Ledger};
use crate::atomic_file::AtomicFile;
use crate::inputs::{Completeness, Inputs, JobsArg};
use crate::policy_args::PolicyArgs;
use crate::read_args::ReadArgs;
use crate::report::exit_code;
use crate::terminal;
use crate::writing::write_json;

/// Find games that are legal but too lucky, copied or too fast
///
/// Verifies each game, and adds signals that change no verdict. With spawns dealt by the rules and
/// no foresight, at most a share p of games gets a luck of p or less, whatever the player's skill.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// Files, folders, or - for standard input; earlier games count as the originals
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also test each player's games together; it needs all of them, abandoned ones too
    #[arg(long)]
    pool: bool,
    /// Also give the test of the engine to --json and --fail-below
    #[arg(long)]
    engine: bool,
    /// Print one JSON object for each game, then each pool, then each engine
    #[arg(long)]
    json: bool,
    /// Also write a report as one web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the summary alone
    #[arg(short, long, conflicts_with = "json")]
    quiet: bool,
    /// Fail if some p, multiplied by the number of its kind that were tested, is at most this
    #[arg(long, value_name = "P", value_parser = chance)]
    fail_below: Option<f64>,
    /// Fail if a game is a copy, or too fast
    #[arg(long, value_name = "SIGNAL", value_enum, value_delimiter = ',')]
    fail_on: Vec<Trigger>,
    /// The most moves a second that a person keeps up for 100 moves
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    human_limit: u32,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    read: ReadArgs,
}

const AFTER_HELP: &str = "\
The exit status is that of `verify`, or 1 if --fail-below or --fail-on applies.

Examples:
  tileproof audit --pool --html report.html submissions/
  tileproof audit --engine --fail-below 1e-6 --quiet logs/";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Trigger {
    /// A game has a duplicate_of
    Duplicate,
    /// A game shares a long opening with an earlier one
    SharedOpening,
    /// A game has the seed of an earlier one
    SameSeed,
    /// A game is faster than --human-limit
    Pace,
}

fn chance(text: &str) -> anyhow::Result<f64> {
    let chance = text.parse()?;
    ensure!(0.0 < chance && chance < 1.0, "expected a chance between 0 and 1, such as 1e-6");
    Ok(chance)
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let verifier = self.policy.verifier()?;
        let inputs = Inputs::new(&self.paths, self.read.over(verifier.policy().read_options()))?;
        let page = self.html.as_deref().map(AtomicFile::create).transpose()?;
        // The audit costs far more than reading, so even one small file is shared among threads.
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs.threads().get()).build()?;
        let examine = |entries: Vec<Entry>| -> Vec<Finding> {
            let games = verifier.verify_batch(&entries).into_par_iter().zip(entries);
            let find = |(verdict, entry): (_, Entry)| {
                Finding::of(verdict, entry.replay.ok(), self.html.is_some())
            };
            threads.install(|| games.map(find).collect())
        };

        let mut ledger = Ledger::new(self.pool, self.human_limit);
        let completeness = inputs.process(self.jobs.threads(), examine, |findings| {
            let mut listing = Vec::new();
            for finding in findings {
                let game = ledger.add(finding);
                if self.json {
                    write_json(&mut listing, &game)?;
                } else if !self.quiet {
                    text::write_game(&mut listing, &game)?;
                }
                ledger.keep(game);
            }
            Ok(self.stdout().write_all(&listing)?)
        })?;

        let conclusion = ledger.conclude();
        self.write_conclusion(&conclusion)?;
        if let Some(mut page) = page {
            html::write(&mut page, &conclusion)?;
            page.commit()?;
        }
        let mut failures = self.failures(&conclusion);
        let rate_problem =
            conclusion.verdicts.four_rate_problem().filter(|_| verifier.policy().check_four_rate);
        failures.extend(rate_problem.map(|problem| problem.to_string()));
        failures.iter().for_each(terminal::error);
        Ok(exit_code(match conclusion.verdicts.status() {
            _ if completeness == Completeness::SomeInputEmpty => Status::Unreadable,
            Status::Valid | Status::Consistent if !failures.is_empty() => Status::Invalid,
            status => status,
        }))
    }

    fn stdout(&self) -> Box<dyn Write> {
        if self.json { Box::new(io::stdout()) } else { Box::new(anstream::stdout()) }
    }

    fn write_conclusion(&self, conclusion: &Conclusion) -> anyhow::Result<()> {
        let mut summary = Vec::new();
        text::write_conclusion(&mut summary, conclusion)?;
        if !self.json {
            let gap: &[u8] = if self.quiet { b"" } else { b"\n" };
            return Ok(self.stdout().write_all(&[gap, &summary].concat())?);
        }
        let mut out = io::BufWriter::new(io::stdout());
        conclusion.pools.iter().flatten().try_for_each(|pool| write_json(&mut out, pool))?;
        conclusion
            .engines
            .iter()
            .filter(|_| self.engine)
            .try_for_each(|engine| write_json(&mut out, engine))?;
        out.flush()?;
        terminal::remark(String::from_utf8_lossy(&summary).trim_end());
        Ok(())
    }

    /// The signals that the operator asked to fail on.
    fn failures(&self, conclusion: &Conclusion) -> Vec<String> {
        let lowest = [
            ("a game", conclusion.lowest_game_p()),
            ("a pool", conclusion.lowest_pool_p()),
            ("an engine", conclusion.lowest_engine_p().filter(|_| self.engine)),
        ];
        let too_lucky = lowest.into_iter().filter_map(|(what, p)| {
            let p = text::chance(p.filter(|&p| Some(p) <= self.fail_below)?);
            Some(format!("--fail-below: {what} has p = {p}, allowing for the number tested"))
        });
        let triggered = self.fail_on.iter().filter_map(|&trigger| {
            let games = conclusion.triggers[trigger as usize];
            (games > 0).then(|| format!("--fail-on: {}", text::triggered(trigger, games)))
        });
        too_lucky.chain(triggered).collect()
    }
}
