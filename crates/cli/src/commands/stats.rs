mod figures;
mod records;
mod table;

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use tileproof_analysis::StatsTally;
use tileproof_core::Rules;
use tileproof_logs::Entry;
use tileproof_record::text::csv_text;

use self::records::{GameRow, GroupRow, ReadEntry};
use crate::inputs::Inputs;
use crate::parallel::JobsArg;
use crate::read_args::ReadArgs;
use crate::terminal::{self, counted};
use crate::writing::write_json;

/// Print statistics on games: scores, lengths, tiles reached and the rate of 4s
///
/// Every figure is computed by replaying, and none is taken from a claim. Games with illegal moves
/// are left out, and each set of rules is summed up by itself. For one game, it also gives the move
/// and time at which each tile was first made.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args = super::common_flags("game by-player per-game json csv"))]
pub(crate) struct Args {
    /// Files, folders, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take only this game of the file, counting from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    /// After the figures of all games, give those of each player
    #[arg(long)]
    by_player: bool,
    /// Give one record for each game instead of a summary
    #[arg(long, requires = "records", conflicts_with = "by_player")]
    per_game: bool,
    /// Print JSON, one object on each line
    #[arg(long, group = "records")]
    json: bool,
    /// Print CSV
    #[arg(long, group = "records")]
    csv: bool,
    #[command(flatten)]
    jobs: JobsArg,
    #[command(flatten)]
    read: ReadArgs,
}

const EXAMPLES: &str = "\
Exit status: 2 if something is unreadable, else 1 if a game has a false claim, else 0.

Examples:
  tileproof stats game.vrs
  tileproof stats --per-game --csv logs/ > games.csv
  tileproof sim --player routine,random --games 1000 | tileproof stats --by-player";

#[derive(Default)]
struct Tallies {
    all: StatsTally,
    /// Each named player's games, with the order in which the players first appear.
    players: HashMap<String, (usize, StatsTally)>,
}

impl Tallies {
    fn add(&mut self, game: GameRow, by_player: bool) {
        self.all.add(&game.stats);
        if let Some(player) = game.player.filter(|_| by_player) {
            let order = self.players.len();
            self.players.entry(player).or_insert((order, StatsTally::default())).1.add(&game.stats);
        }
    }

    fn into_groups(self, rules: Rules) -> Vec<GroupRow> {
        let mut players = Vec::from_iter(self.players);
        players.sort_by_key(|(_, (order, _))| *order);
        let named = players.into_iter().map(|(name, (_, tally))| (Some(name), tally));
        let tallies = std::iter::once((None, self.all)).chain(named);
        tallies
            .filter_map(|(player, tally)| {
                Some(GroupRow { player, rules: rules.into(), stats: tally.stats()? })
            })
            .collect()
    }
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let inputs = Inputs::new(&self.paths, self.read.options())?.only_game(self.game)?;
        let mut out = BufWriter::new(io::stdout());
        if self.per_game && self.csv {
            write_csv(&mut out, figures::GAME_COLUMNS.map(String::from))?;
        }
        let mut tallies = BTreeMap::<Rules, Tallies>::new();
        let mut unreadable = 0;
        let mut claims = 0;
        let mut faulty = 0;
        let mut has_false_claim = false;
        let work = |entries: Vec<Entry>| Vec::from_iter(entries.into_iter().map(GameRow::of));
        let unread = inputs.process(self.jobs.threads(), work, |games| {
            for game in games {
                match game {
                    ReadEntry::Faulty => faulty += 1,
                    ReadEntry::Legal { game, false_claim } => {
                        if let Some(problem) = false_claim {
                            terminal::error(format_args!("{problem}"));
                            has_false_claim = true;
                        }
                        let Some(game) = game else {
                            claims += 1;
                            continue;
                        };
                        match (self.per_game, self.csv) {
                            (true, true) => write_csv(&mut out, figures::of_game(&game))?,
                            (true, false) => write_json(&mut out, &game)?,
                            (false, _) => {}
                        }
                        tallies.entry(game.rules.all).or_default().add(*game, self.by_player);
                    }
                    ReadEntry::Unreadable(error) => {
                        terminal::error(format_args!("{error}"));
                        unreadable += 1;
                    }
                }
            }
            Ok(())
        })?;
        let has_empty_input = unread.report();
        if claims > 0 {
            terminal::warning(format_args!("left out {} with no moves", counted(claims, "claim")));
        }
        if faulty > 0 {
            let games = counted(faulty, "game");
            terminal::warning(format_args!(
                "left out {games} with illegal moves; `tileproof verify` shows them"
            ));
        }
        ensure!(!tallies.is_empty(), "found no game with legal moves");
        let groups = Vec::from_iter(
            tallies.into_iter().flat_map(|(rules, tallies)| tallies.into_groups(rules)),
        );
        if !self.per_game {
            self.write_summary(&mut out, &groups)?;
        }
        out.flush()?;
        let is_whole = unreadable == 0 && !has_empty_input;
        Ok(if is_whole {
            u8::from(has_false_claim).into()
        } else {
            crate::report::ERROR_STATUS.into()
        })
    }

    fn write_summary(&self, out: &mut impl Write, groups: &[GroupRow]) -> anyhow::Result<()> {
        if self.json {
            return groups.iter().try_for_each(|group| write_json(out, group));
        }
        if !self.csv {
            return Ok(table::write(out, groups)?);
        }
        write_csv(
            out,
            ["player", "figure", "value", "rules", "size", "four_percent"].map(String::from),
        )?;
        for group in groups {
            for (figure, value) in figures::of_group(&group.stats) {
                let [rules, size, four_percent] = group.rules.cells();
                write_csv(
                    out,
                    [csv_text(group.player.as_deref()), figure, value, rules, size, four_percent],
                )?;
            }
        }
        Ok(())
    }
}

fn write_csv<const N: usize>(out: &mut impl Write, fields: [String; N]) -> anyhow::Result<()> {
    let mut row = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    row.write_record(fields)?;
    Ok(out.write_all(&row.into_inner()?)?)
}
