mod process;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use tileproof_core::Tile;
use tileproof_verify::{EngineTest, Run};

use self::process::Process;
use crate::policy_args::RulesArgs;
use crate::report::ReportArgs;
use crate::values::parse_tile;

/// Find the bugs in a 2048 engine by asking it for moves
///
/// It starts COMMAND and writes one JSON object on each line; the engine answers each with one line.
/// Boards are rows of tile values, with 0 for an empty cell.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Args {
    /// The engine's program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    #[command(flatten)]
    rules: RulesArgs,
    /// The largest tile that the engine can hold; larger tiles and their scores are not tested
    #[arg(long, value_name = "VALUE", value_parser = parse_tile)]
    max_tile: Option<Tile>,
    /// Test slides alone: the engine answers with the board before any spawn
    #[arg(long, conflicts_with = "four_percent")]
    slides_only: bool,
    /// Test ten times as many positions
    #[arg(long)]
    deep: bool,
    /// How long one answer may take; all of them may take 60 times that, or 600 with --deep
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    report: ReportArgs,
}

const AFTER_HELP: &str = r#"Protocol:
  request                                           answer
  one with no "board"                               {"board": ROWS}, a new opening
  {"board": ROWS, "move": "left", "score": 8}       {"board": ROWS, "score": 12, "over": false}
  The answer to a move comes after its slide and its spawn. "score" and "over" may be left out.

Exit status: 0 if no fault is found, 1 for a fault, 2 if the engine cannot be run or breaks the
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
        let mut test = EngineTest::default();
        test.rules = self.rules.rules()?;
        test.max_tile = self.max_tile;
        test.slides_only = self.slides_only;
        test.deep = self.deep;
        let time_for_all = self.timeout * if self.deep { 600 } else { 60 };
        let mut engine = Process::new(&self.command, self.timeout, time_for_all)?;

        // A report points at the engine's script, if it has one.
        let script = self.command.iter().skip(1).find(|word| Path::new(word).is_file());
        let name = script.unwrap_or(&self.command[0]).to_string_lossy();
        let mut run = Run::default();
        let verdict = run.test_engine(&mut engine, &name, &test);
        drop(engine);

        let mut report = self.report.open();
        if self.report.listing().is_some() {
            report.add(&verdict)?;
        }
        self.report.close(report, &run)
    }
}
