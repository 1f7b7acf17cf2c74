mod about;
mod html;
mod text;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use tileproof_analysis::audit::{AuditState, Conclusion, GameFindings, Trigger};
use tileproof_analysis::{Luck, Pace};
use tileproof_logs::Entry;
use tileproof_verify::{Code, Run, Verdict, Verifier};

use self::about::PlayerReport;
use crate::atomic_file::AtomicFile;
use crate::guard::{ForceArg, OutputKind};
use crate::inputs::Inputs;
use crate::key_args::KeyArgs;
use crate::parallel::JobsArg;
use crate::policy_args::PolicyArgs;
use crate::read_args::ReadArgs;
use crate::report::{exit_code, print_problems, suggest_explain};
use crate::solutions::Solutions;
use crate::terminal;
use crate::values::one_of;
use crate::writing::write_json;

/// Find games that are legal but too lucky, copied or too fast
///
/// Verifies each game, and adds signals that change no verdict. With spawns dealt by the rules and
/// no foresight, at most a share p of games gets a luck of p or less, whatever the player's skill.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_args = super::common_flags("pool about json html quiet fail-below fail-on ranked four-percent"))]
pub(crate) struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also test each player's games together. This needs every game that they started
    #[arg(long)]
    pool: bool,
    /// Use exact move values for a sharper test, on boards of up to 9 cells
    #[arg(long)]
    exact: bool,
    /// Include the test of the spawn rules in --json, even if it finds nothing
    #[arg(long)]
    engine: bool,
    /// Print a report that you can send to this player. It names nobody else
    #[arg(long, value_name = "NAME", conflicts_with_all = ["json", "output", "quiet"])]
    about: Option<String>,
    /// Print one JSON object for each game, then each pool, then each engine
    #[arg(long)]
    json: bool,
    /// Also write a report as one web page
    #[arg(id = "output", long = "html", value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    /// Print only the summary
    #[arg(short, long, conflicts_with = "json")]
    quiet: bool,
    /// Fail if a p-value is at most this, after correcting for the number of tests
    #[arg(long, value_name = "P", value_parser = parse_chance)]
    fail_below: Option<f64>,
    /// Fail if two games are alike, or one is too fast
    #[arg(long, value_name = "SIGNAL", value_parser = one_of::<Trigger>(Trigger::NAMES), value_delimiter = ',')]
    fail_on: Vec<Trigger>,
    /// Flag a game that is faster than this many moves a second over 100 moves
    #[arg(long, value_name = "N", default_value_t = Pace::HUMAN_LIMIT, value_parser = clap::value_parser!(u32).range(1..))]
    human_limit: u32,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    keys: KeyArgs,
    #[command(flatten)]
    read: ReadArgs,
}

const AFTER_HELP: &str = "\
The exit status is the same as for `verify`. It is also 1 if --fail-below or --fail-on applies.

Examples:
  tileproof audit --pool --html report.html submissions/
  tileproof audit --about ada submissions/ > ada.txt
  tileproof audit --fail-below 1e-6 --quiet logs/";

fn parse_chance(text: &str) -> anyhow::Result<f64> {
    let chance = text.parse()?;
    ensure!(0.0 < chance && chance < 1.0, "expected a chance between 0 and 1, such as 1e-6");
    Ok(chance)
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let blank = self.keys.run_of(Verifier::new(self.policy.policy()?))?;
        let options = self.read.over(blank.verifier().policy().read_options());
        let content = OutputKind::View(&self.paths, self.force);
        let page =
            self.html.as_deref().map(|path| AtomicFile::create(path, content)).transpose()?;
        let mut inputs = Inputs::new(&self.paths, options)?.for_slow_work();
        if let Some(page) = &self.html {
            inputs.leave_out(page);
        }
        let solutions = Solutions::new(blank.verifier().policy().four_percent);
        let examine = |entries: Vec<Entry>| {
            let games = blank.verify_without_counting(&entries).into_iter().zip(entries);
            Vec::from_iter(games.map(|(verdict, entry)| {
                let is_reported = self.about.is_some() && verdict.player() == self.about.as_deref();
                let command = entry
                    .replay
                    .as_ref()
                    .ok()
                    .filter(|_| is_reported)
                    .and_then(|replay| about::command(replay, self.exact));
                (self.examine(verdict, entry, &solutions), command)
            }))
        };

        let mut player_report = self.about.as_deref().map(PlayerReport::new);
        let mut run = blank.clone();
        let mut state = AuditState::new(self.pool, self.human_limit);
        let unread = inputs.process(self.jobs.threads(), examine, |findings| {
            let mut listing = Vec::new();
            for (mut finding, command) in findings {
                run.add(&mut finding.verdict);
                let game = state.add(finding);
                if let Some(player_report) = &mut player_report {
                    player_report.add(&game, command);
                } else if self.json {
                    write_json(&mut listing, &game)?;
                } else if !self.quiet {
                    text::write_game(&mut listing, &game)?;
                }
                state.keep(game);
            }
            Ok(self.stdout().write_all(&listing)?)
        })?;

        unread.add_to(&mut run);
        if self.exact && !solutions.were_used() {
            terminal::warning("--exact added no bet: no game is classic on up to 9 cells");
        }

        let conclusion = state.conclude();
        for failure in self.failures(&conclusion) {
            run.fail(Code::AuditSignal, failure);
        }
        match player_report {
            Some(player_report) => player_report.write(&mut io::stdout(), &conclusion)?,
            None => self.write_conclusion(&run, &conclusion)?,
        }
        if let Some(mut page) = page {
            page.write_all(html::page(&run, &conclusion).as_bytes())?;
            page.commit()?;
        }
        print_problems(&run);
        if !self.json && !self.quiet && self.about.is_none() {
            suggest_explain(&run);
        }
        Ok(exit_code(run.status()))
    }

    fn examine(&self, verdict: Verdict, entry: Entry, solutions: &Solutions) -> GameFindings {
        let exhibit_below = match &self.about {
            Some(player) if verdict.player() == Some(player) => 1.0,
            None if self.html.is_some() => Luck::FLAG,
            _ => 0.0,
        };
        let replay = entry.replay.ok();
        let played = replay.as_ref().filter(|replay| self.exact && !replay.events.is_empty());
        let solution = played.and_then(|replay| solutions.get(replay.rules));
        GameFindings::of(verdict, replay, solution.as_ref(), exhibit_below)
    }

    fn stdout(&self) -> Box<dyn Write> {
        if self.json { Box::new(io::stdout()) } else { Box::new(anstream::stdout()) }
    }

    fn write_conclusion(&self, run: &Run, conclusion: &Conclusion) -> anyhow::Result<()> {
        let mut summary = Vec::new();
        text::write_conclusion(&mut summary, run, conclusion)?;
        if !self.json {
            let gap: &[u8] = if self.quiet { b"" } else { b"\n" };
            return Ok(self.stdout().write_all(&[gap, &summary].concat())?);
        }
        let mut out = io::BufWriter::new(io::stdout());
        conclusion.pools.iter().flatten().try_for_each(|pool| write_json(&mut out, pool))?;
        for engine in &conclusion.engines {
            if self.engine || engine.fairness.fours.p.min(engine.fairness.cells.p) <= Luck::FLAG {
                write_json(&mut out, engine)?;
            }
        }
        out.flush()?;
        terminal::remark(String::from_utf8_lossy(&summary).trim_end());
        Ok(())
    }

    /// The signals that the operator asked to fail on.
    fn failures(&self, conclusion: &Conclusion) -> Vec<String> {
        let lowest = [
            ("a game", conclusion.lowest_game_p()),
            ("a pool", conclusion.lowest_pool_p()),
            ("an engine", conclusion.lowest_engine_p()),
        ];
        let mut failures = Vec::new();
        for (what, p) in lowest {
            if let (Some(p), Some(threshold)) = (p, self.fail_below)
                && p <= threshold
            {
                let p = text::two_digits(p);
                failures.push(format!(
                    "--fail-below: {what} has p = {p}, allowing for the number tested"
                ));
            }
        }
        for &trigger in &self.fail_on {
            if let games @ 1.. = conclusion.triggers[trigger as usize] {
                failures.push(format!("--fail-on: {}", text::triggered(trigger, games)));
            }
        }
        failures
    }
}
