mod html;
mod records;
mod sections;
mod signed_results;

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;
use tileproof_analysis::standings::{RankBy, Ranking, Standings, Submission};
use tileproof_logs::{Entry, ReadOptions};
use tileproof_verify::ticket::Results;
use tileproof_verify::{Code, Run, Verifier};

use crate::inputs::{Inputs, name_of};
use crate::key_args::KeyArgs;
use crate::parallel::JobsArg;
use crate::policy_args::PolicyArgs;
use crate::read_args::ReadArgs;
use crate::report::{exit_code, print_problems, suggest_explain};
use crate::terminal;
use crate::values::one_of;

/// Rank players by their valid games
///
/// Reads whatever `verify` reads, and the signed results of a server's challenge. Every game that
/// does not count is listed with the reason.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_args = super::common_flags("by json format results policy ranked key-file referee-key challenge deadline received-field time-zone"))]
pub(crate) struct Args {
    /// Files, folders, or - for standard input. A game with no player belongs to its PATH
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Rank by each player's best score, or by their mean score with 95% intervals
    #[arg(long, value_name = "SCORE", default_value = "best", value_parser = one_of::<RankBy>(RankBy::NAMES))]
    by: RankBy,
    /// Print one JSON object for each player, as --format json does
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The kind of report; html is one page that needs no other file
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Require the input to be the signed results of a challenge
    #[arg(long, requires = "referee_key")]
    results: bool,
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
The exit status is the same as for `verify`: 0 only if every game is valid.

Examples:
  tileproof standings --ranked --format markdown entries/* > STANDINGS.md
  tileproof standings --deadline 2030-01-31T18:00:00Z --received-field Timestamp form.csv
  tileproof standings --by mean agent-a.jsonl agent-b.jsonl
  tileproof standings --results --referee-key tppub_... cup-results.json";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Markdown,
    Html,
}

/// A ranking, and all that a report says beside it.
struct Outcome {
    ranking: Ranking,
    run: Run,
    title: String,
    /// What was proved about the games as a whole.
    assurance: Option<String>,
    /// Each player's attempts, if signed results state them.
    attempts: HashMap<String, u64>,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let verifier = Verifier::new(self.policy.policy()?);
        let options = self.read.over(verifier.policy().read_options());
        let outcome = match signed_results::find(
            &self.paths,
            options.max_size,
            self.keys.has_public_key(),
        )? {
            Some(file) => match file.rank(self.by, verifier, &self.keys)? {
                Some(outcome) => outcome,
                None => return Ok(ExitCode::FAILURE),
            },
            None if self.results => bail!(
                "found no signed results, expected the file that the server published, as the only input"
            ),
            None => self.rank_games(verifier, options)?,
        };

        let mut out = BufWriter::new(io::stdout());
        let format = if self.json { Format::Json } else { self.format };
        match format {
            Format::Text => sections::write_text(&mut out, &outcome)?,
            Format::Markdown => sections::write_markdown(&mut out, &outcome)?,
            Format::Html => out.write_all(html::page(&outcome).as_bytes())?,
            Format::Json => records::write_lines(&mut out, &outcome)?,
            Format::Csv => records::write_csv(&mut out, &outcome)?,
        }
        out.flush()?;
        print_problems(&outcome.run);
        match format {
            Format::Text => suggest_explain(&outcome.run),
            _ => terminal::remark(&outcome.run),
        }
        Ok(exit_code(outcome.run.status()))
    }

    fn rank_games(&self, verifier: Verifier, options: ReadOptions) -> anyhow::Result<Outcome> {
        let gate = self.keys.gate()?;
        let is_signed = gate.is_some();
        let blank = self.keys.run_behind(gate, verifier);
        let judge = |entries: Vec<Entry>| {
            let games = blank.verify_without_counting(&entries).into_iter().zip(entries);
            Vec::from_iter(games.map(|(verdict, Entry { source, replay, .. })| {
                let replay = replay.ok();
                let meta = replay.as_ref().and_then(|replay| replay.meta.as_deref());
                let mut game =
                    Submission::new(verdict, replay.as_ref(), &self.owner_of(source.name()));
                let is_of_results = meta.is_some_and(|meta| meta.contains(Results::MARK));
                game.objection = is_of_results.then(|| CUT_FROM_RESULTS.into()).or(game.objection);
                (game, is_of_results)
            }))
        };
        let mut run = blank.clone();
        let mut standings = Standings::new(self.by, is_signed);
        let mut has_loose_results = false;
        let unread =
            Inputs::new(&self.paths, options)?.process(self.jobs.threads(), judge, |games| {
                for (mut game, is_of_results) in games {
                    run.add(&mut game.verdict);
                    standings.add(&game);
                    has_loose_results |= is_of_results;
                }
                Ok(())
            })?;
        unread.add_to(&mut run);
        if has_loose_results {
            run.fail(Code::Malformed, "some games are part of signed results; name that file itself, unpacked and with no other input");
        }
        let assurance = is_signed.then(|| "The ticket or signature of each game was checked. Nothing shows that no game was left out.".into());
        Ok(Outcome {
            ranking: standings.ranking(),
            run,
            title: "Standings".into(),
            assurance,
            attempts: HashMap::new(),
        })
    }

    /// The argument that led to a source: the file itself, or the nearest folder above it.
    fn owner_of(&self, source: &str) -> String {
        let holders = self.paths.iter().filter(|path| Path::new(source).starts_with(path));
        holders
            .max_by_key(|path| path.components().count())
            .map_or(source.into(), |path| name_of(path.components().as_path()))
    }
}

const CUT_FROM_RESULTS: &str = "it is part of signed results that were not checked as a whole";
