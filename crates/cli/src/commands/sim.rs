use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use tileproof_analysis::{Puzzle, Strategy};
use tileproof_core::{Game, Rules, Seed};
use tileproof_record::{Events, Replay};

use crate::atomic_file::AtomicFile;
use crate::guard::{ForceArg, OutputKind};
use crate::parallel::{self, JobsArg};
use crate::policy_args::RulesArgs;
use crate::solutions::solution;
use crate::terminal::{self, counted};
use crate::writing::names_binary;

/// Play seeded games with a built-in player
///
/// The seeds are 1 to N. The games are the same on any machine and at any number of threads.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The built-in player. If you name several, each plays the same seeds
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true, default_value = "routine")]
    player: Vec<BuiltInPlayer>,
    /// The number of games for each player
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Write to a .jsonl or .2048 file instead of piping JSON Lines
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArg,
    /// How many spawns expectimax looks ahead
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=5))]
    depth: u8,
    /// Stop a game after this many moves, since games on large boards rarely end
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(..=Events::MAX as i64))]
    max_moves: u32,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    jobs: JobsArg,
}

const EXAMPLES: &str = "\
Examples:
  tileproof sim --player expectimax --games 100 -o games.2048
  tileproof sim --player routine,random --games 1000 | tileproof stats --by-player";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum BuiltInPlayer {
    /// Down, else left, else right, else up
    Routine,
    /// Any move that changes the board
    Random,
    /// A search over the spawns that could come
    Expectimax,
    /// The best expected score, on a board of up to 9 cells
    Perfect,
}

/// Plays the game of a seed.
type PlayGame = Box<dyn Fn(Seed) -> Game + Sync>;

/// What some games add up to.
#[derive(Clone, Copy, Default)]
struct GameTotals {
    games: u64,
    moves: u64,
    points: u64,
    won: u64,
    stopped: u64,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let rules = self.rules.rules()?;
        let path = self.output.as_deref();
        let is_binary = path.map_or(Ok(false), names_binary)?;
        let mut file =
            path.map(|path| AtomicFile::create(path, OutputKind::Games(self.force))).transpose()?;
        let is_unwanted = self.output.is_none() && io::stdout().is_terminal();
        let out: &mut dyn Write = match &mut file {
            Some(file) => file,
            None if is_unwanted => &mut io::sink(),
            None => &mut io::stdout(),
        };
        let plays = self.player.iter().map(|&player| self.play_of(player, rules));
        for (&player, play) in self.player.iter().zip(plays.collect::<anyhow::Result<Vec<_>>>()?) {
            let totals = self.simulate(player, &play, rules, is_binary, out)?;
            let GameTotals { games, moves, points, won, stopped } = totals;
            let name = player.name();
            let games = counted(games, "game");
            terminal::remark(format_args!(
                "{name}: {games}, {moves} moves, {points} points, {won} won"
            ));
            if stopped > 0 {
                let stopped = counted(stopped, "game");
                let limit = self.max_moves;
                terminal::warning(format_args!("stopped {stopped} at --max-moves {limit}"));
            }
        }
        out.flush()?;
        file.map(AtomicFile::commit).transpose()?;
        if is_unwanted {
            terminal::remark("To keep the games, pass -o FILE or pipe them to another command.");
        }
        Ok(ExitCode::SUCCESS)
    }

    fn play_of(&self, player: BuiltInPlayer, rules: Rules) -> anyhow::Result<PlayGame> {
        let max_moves = self.max_moves as usize;
        let strategy = match player {
            BuiltInPlayer::Routine => Strategy::Routine,
            BuiltInPlayer::Random => Strategy::Random,
            BuiltInPlayer::Expectimax => Strategy::Expectimax { depth: self.depth },
            BuiltInPlayer::Perfect => {
                let puzzle = Puzzle::of(rules).with_context(|| {
                    format!(
                        "found {rules}; the perfect player needs the classic rules on up to 9 \
                         cells, such as --size 3x3"
                    )
                })?;
                let solution = solution(puzzle, None);
                return Ok(Box::new(move |seed| solution.play(rules, seed, max_moves)));
            }
        };
        Ok(Box::new(move |seed| strategy.play(rules, seed, max_moves)))
    }

    fn simulate(
        &self,
        player: BuiltInPlayer,
        play: &PlayGame,
        rules: Rules,
        is_binary: bool,
        out: &mut dyn Write,
    ) -> anyhow::Result<GameTotals> {
        const MOST_CELLS_OF_SHORT_GAMES: usize = 25;
        // A task should outweigh the cost of handing it over, and still leave the bar moving.
        let is_slow =
            player == BuiltInPlayer::Expectimax || rules.size().area() > MOST_CELLS_OF_SHORT_GAMES;
        let task_size = if is_slow { 1 } else { 64 };
        let last = u64::from(self.games);
        let tasks = (1..=last)
            .step_by(task_size as usize)
            .map(|first| first..=last.min(first + task_size - 1));
        let play = |seed: u64| -> anyhow::Result<_> {
            let game = play(seed.into());
            let mut replay = Replay::from(&game);
            replay.player = Some(player.name().into());
            let bytes =
                if is_binary { replay.to_binary()? } else { (replay.to_json()? + "\n").into() };
            Ok((game, bytes))
        };
        let work = |seeds: RangeInclusive<u64>| std::iter::once(Vec::from_iter(seeds.map(play)));

        let bar = terminal::progress_bar(Some(last));
        let mut totals = GameTotals::default();
        parallel::in_order(tasks, self.jobs.threads(), work, |games| {
            let mut bytes = Vec::new();
            for game in games {
                let (game, written) = game?;
                totals.games += 1;
                totals.moves += game.moves().len() as u64;
                totals.points += game.score();
                totals.won += u64::from(game.is_won());
                totals.stopped += u64::from(!game.is_over());
                bytes.extend(written);
            }
            bar.set_position(totals.games);
            Ok(out.write_all(&bytes)?)
        })?;
        Ok(totals)
    }
}

impl BuiltInPlayer {
    fn name(self) -> &'static str {
        ["routine", "random", "expectimax", "perfect"][self as usize]
    }
}
