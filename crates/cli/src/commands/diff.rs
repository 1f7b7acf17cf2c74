use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use tileproof_analysis::{Comparison, GameStats, SharedRun};
use tileproof_record::Replay;
use tileproof_render::{Diagram, Panel};
use tileproof_verify::{History, Step};

use crate::columns::{clock, write_rows};
use crate::inputs::{name_of, read_game};
use crate::read_args::ReadArgs;
use crate::terminal::{Printable, counted};

/// Show where two replays diverge
///
/// It compares the moves left after undos, with their spawns, in any two formats. It also notices
/// when one game is a mirrored or rotated image of the other, or they share a later run of play.
/// Two different games get their splits side by side: the move, score and time at each new largest tile.
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
#[command(mut_args = super::common_flags("game"))]
pub(crate) struct Args {
    /// The first replay, or - for standard input
    a: PathBuf,
    /// The second replay
    b: PathBuf,
    /// Compare game N of A with game M of B, counting from 1
    #[arg(long, value_name = "N,M", value_parser = two_numbers)]
    game: Option<(NonZeroUsize, NonZeroUsize)>,
    #[command(flatten)]
    read: ReadArgs,
}

const AFTER_HELP: &str = "\
Exit status: 0 if the games are the same, 1 if they differ, 2 if a game cannot be read.

Examples:
  tileproof diff client.json server.2048
  tileproof diff games.jsonl games.jsonl --game 3,17";

fn two_numbers(text: &str) -> anyhow::Result<(NonZeroUsize, NonZeroUsize)> {
    let (a, b) = text.split_once(',').context("expected a number for each file, as in 3,1")?;
    Ok((a.trim().parse()?, b.trim().parse()?))
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        let options = self.read.options();
        let read = |path: &Path, game| -> anyhow::Result<_> {
            let replay = read_game(path, game, &options)?;
            let history = History::of(&replay)
                .with_context(|| format!("{} has no moves to compare", name_of(path)))?;
            Ok((replay, history))
        };
        let (game_a, game_b) = self.game.unzip();
        let a = read(&self.a, game_a)?;
        let b = read(&self.b, game_b)?;
        let out = &mut io::stdout().lock();
        write_game(out, "A", &a)?;
        write_game(out, "B", &b)?;
        let comparison = Comparison::of(&a.1, &b.1);
        let is_same = write_parting(out, comparison, &a.1, &b.1)?;
        if let Some(run) = SharedRun::of(&a.1, &b.1) {
            let is_the_opening = run.from == [1, 1] && Some(run.moves) <= comparison.shared_moves;
            if !is_the_opening {
                write_shared_run(out, run)?;
            }
        }
        if is_same && a.0.claims.score.zip(b.0.claims.score).is_some_and(|(a, b)| a != b) {
            writeln!(out, "They claim different scores.")?;
        }
        let games = [&a.1, &b.1].map(GameStats::of);
        if !is_same && games[0].milestones != games[1].milestones {
            write_splits(out, games)?;
        }
        Ok(u8::from(!is_same).into())
    }
}

fn write_game(
    out: &mut impl Write,
    label: &str,
    (replay, history): &(Replay, History),
) -> io::Result<()> {
    let moves = counted(history.steps().len() as u64, "move");
    write!(out, "{label}: {moves}, score {}; {}", history.end().score(), history.rules())?;
    if let Some(seed) = replay.seed() {
        write!(out, "; seed {seed}")?;
    }
    if let Some(player) = &replay.player {
        write!(out, "; by {}", Printable(player))?;
    }
    if let Some((_, fault)) = history.first_fault() {
        write!(out, "\n   breaks the rules: {}", Printable(fault))?;
    }
    writeln!(out)
}

/// Returns whether the two games are the same.
fn write_parting(
    out: &mut impl Write,
    comparison: Comparison,
    a: &History,
    b: &History,
) -> io::Result<bool> {
    let Comparison { symmetry, shared_moves, .. } = comparison;
    let Some(shared) = shared_moves else {
        let what = if a.rules().set() == b.rules().set() { "openings" } else { "rules" };
        writeln!(out, "The {what} differ.")?;
        let panels = [Panel::new(*a.opening()).title("A"), Panel::new(*b.opening()).title("B")];
        return write_panels(out, panels).map(|()| false);
    };
    if !symmetry.is_identity() {
        writeln!(out, "B is A {symmetry}.")?;
    }
    let agreement = format!("They share the opening and {}", counted(shared as u64, "move"));
    match [a, b].map(|game| game.steps().nth(shared)) {
        [None, None] => {
            writeln!(out, "They are the same game.")?;
            return Ok(symmetry.is_identity());
        }
        [Some(_), None] => writeln!(out, "{agreement}. Then B ends, and A goes on.")?,
        [None, Some(_)] => writeln!(out, "{agreement}. Then A ends, and B goes on.")?,
        [Some(a), Some(b)] => {
            writeln!(out, "{agreement}, and diverge at move {}.", shared + 1)?;
            writeln!(out, "A: {}\nB: {}", described(&a), described(&b))?;
            let differing =
                Vec::from_iter(a.after.differences(&b.after).filter(|_| symmetry.is_identity()));
            let after =
                |title, step: Step| Panel::new(step.after).title(title).mark(differing.clone());
            write_panels(
                out,
                [Panel::new(a.before).title("before, in A"), after("A", a), after("B", b)],
            )?;
        }
    }
    Ok(false)
}

fn write_shared_run(out: &mut impl Write, run: SharedRun) -> io::Result<()> {
    let SharedRun { symmetry, from, moves, .. } = run;
    let [a, b] = from.map(|from| format!("{from} to {}", from + moves - 1));
    write!(out, "They share a run of {moves} moves with their spawns: {a} of A are {b} of B")?;
    if symmetry.is_identity() { writeln!(out, ".") } else { writeln!(out, ", {symmetry}.") }
}

fn write_splits(out: &mut impl Write, games: [GameStats; 2]) -> io::Result<()> {
    let header = ["first made", "A: move", "score", "time", "B: move", "score", "time"];
    let mut rows = vec![header.map(String::from).to_vec()];
    let made = games.iter().flat_map(|game| &game.milestones);
    for tile in BTreeSet::from_iter(made.map(|made| made.tile)) {
        let mut row = vec![tile.to_string()];
        for game in &games {
            row.extend(match game.milestones.iter().find(|made| made.tile == tile) {
                Some(made) => [made.number.to_string(), made.score.to_string(), clock(made.millis)],
                None => ["-"; 3].map(String::from),
            });
        }
        rows.push(row);
    }
    let ends =
        games.map(|end| [end.moves.to_string(), end.score.to_string(), clock(end.time.millis)]);
    rows.push([&["end".into()], ends.as_flattened()].concat());
    writeln!(out)?;
    write_rows(out, &rows)
}

fn described(step: &Step) -> String {
    let spawn = step.spawn.map_or_else(|| "no known spawn".into(), |spawn| spawn.to_string());
    format!("{}, then {spawn}", step.direction)
}

fn write_panels<const N: usize>(out: &mut impl Write, panels: [Panel; N]) -> io::Result<()> {
    write!(out, "{}", Diagram::new(panels).columns(N).ascii())
}
