mod process;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use tileproof_core::{Rules, Tile};
use tileproof_verify::{EngineTest, Run, Verifier};

use self::process::Process;
use crate::policy_args::{RulesArgs, read_policy};
use crate::report::ReportArgs;
use crate::values::parse_tile;

/// Find the bugs in a 2048 engine by asking it for moves
///
/// It starts COMMAND and writes one JSON object on each line; the engine answers each with one line.
/// Boards are rows of tile values, with 0 for an empty cell.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_args = super::common_flags("size four-percent allow max-tile slides-only deep json format"))]
pub(crate) struct Args {
    /// The engine's program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    rules: RulesArgs,
    /// Accept this problem code, if your engine breaks that rule on purpose
    #[arg(long, value_name = "CODE")]
    allow: Vec<String>,
    /// Take the rules and the allowed problems from a policy file; flags add to it
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The largest tile to test [default: the largest that a game of this size can make]
    #[arg(long, value_name = "VALUE", value_parser = parse_tile)]
    max_tile: Option<Tile>,
    /// Test only slides. The engine answers with the board before its new tile
    #[arg(long, conflicts_with = "four_percent")]
    slides_only: bool,
    /// Test ten times as many positions
    #[arg(long)]
    deep: bool,
    /// The time limit for one answer. The whole test gets 60 times that, or 600 with --deep
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    report: ReportArgs,
}

const AFTER_HELP: &str = r#"Protocol:
  Request                                       Answer
  {"rows": 4, "cols": 4}                        {"board": ROWS}, the opening of a new game
  {"board": ROWS, "move": "left", "score": 8}   {"board": ROWS, "score": 12, "over": false}
Answer a move after its slide and its new tile. You may leave out "score" and "over".
A request with "continues": true follows your last answer, so keep the game between requests.

Exit status: 0 if no bug is found, 1 for a bug, 2 if the engine cannot be run or breaks the
protocol.

Examples:
  tileproof test-engine -- python3 adapter.py
  tileproof test-engine --max-tile 32768 --slides-only --format junit -- ./bitboard"#;

fn seconds(text: &str) -> anyhow::Result<Duration> {
    let seconds = text.parse()?;
    ensure!(
        0.0 < seconds && seconds <= 86_400.0,
        "expected more than 0 seconds, and at most a day"
    );
    Ok(Duration::from_secs_f64(seconds))
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let mut policy = read_policy(self.policy.as_deref())?;
        for code in &self.allow {
            policy.set("allow", code)?;
        }
        let RulesArgs { rules, size, four_percent } = self.rules;
        let mut test = EngineTest::default();
        test.rules = Rules::from_parts(
            rules.or(policy.rules),
            size.or(policy.size),
            four_percent.or(policy.four_percent),
        )?;
        test.max_tile = self.max_tile;
        test.slides_only = self.slides_only;
        test.deep = self.deep;
        let time_for_all = self.timeout * if self.deep { 600 } else { 60 };
        let mut engine = Process::new(&self.command, self.timeout, time_for_all)?;

        // A report points at the engine's script, if it has one.
        let script = self.command.iter().skip(1).find(|word| Path::new(word).is_file());
        let name = script.unwrap_or(&self.command[0]).to_string_lossy();
        let mut run = Run::new(Verifier::new(policy));
        let verdict = run.test_engine(&mut engine, &name, &test);
        drop(engine);

        let mut report = self.report.open();
        if self.report.listing().is_some() {
            report.add(&verdict)?;
        }
        self.report.close(report, &run)
    }
}
