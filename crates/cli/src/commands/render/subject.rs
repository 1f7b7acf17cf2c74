//! What a diagram shows.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::ArgGroup;
use tileproof_core::{Board, Cell, Direction, Position, RuleSet, Rules, Seed, Spawn};
use tileproof_record::{Events, Replay, Spawns};
use tileproof_render::{Diagram, DrawRequest, Panel, Situation, Span, TileGrid};

use super::comparison::Comparison;
use super::games::{FilmCache, film_of};
use crate::policy_args::RulesArgs;
use crate::read_args::ReadArgs;
use crate::terminal;
use crate::values::parse_tile;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("subject").required(true))]
pub(crate) struct SubjectArgs {
    /// A replay in any format, or - for standard input
    #[arg(group = "subject")]
    pub(crate) file: Option<PathBuf>,
    /// A row such as "2 2 . 4", rows separated by /, or a nested list. ? stands for any tile
    #[arg(long, group = "subject", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["at", "game", "rules", "size", "four_percent"])]
    board: Vec<String>,
    /// Start a game from this seed, and play --moves
    #[arg(long, group = "subject", allow_hyphen_values = true, conflicts_with = "game")]
    seed: Option<Seed>,
    /// The moves to make on --board or from --seed, such as left,up or LU
    #[arg(long, conflicts_with = "file")]
    moves: Option<Events>,
    /// A tile to add after a move on --board, where none appears otherwise; once for each move
    #[arg(long, value_name = "ROW,COL,VALUE", value_parser = spawn, conflicts_with_all = ["file", "seed"])]
    spawn: Vec<Spawn>,
    /// The move to show, or a range such as 10..12; 0 is the opening, and -1 the last [default: -1]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    at: Option<Span>,
    /// Show the result and the points of each of the four moves
    #[arg(long)]
    options: bool,
    /// Show these moves side by side, each with its risk of losing, such as left,down or all
    #[arg(long, value_name = "MOVES", conflicts_with = "options")]
    compare: Option<Comparison>,
    /// Use this game of a file that holds several, counting from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    #[command(flatten)]
    rules: RulesArgs,
}

fn spawn(text: &str) -> Result<Spawn> {
    let [row, col, value] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
        bail!("expected a row, a column and a value, such as 0,3,2");
    };
    let cell = Cell { row: row.parse()?, col: col.parse()? };
    Ok(Spawn { cell, tile: parse_tile(value)? })
}

impl SubjectArgs {
    /// The diagram, and its last board or each of several that stand alone.
    pub(super) fn diagram(
        &self,
        request: DrawRequest,
        reading: &ReadArgs,
        games: &mut FilmCache,
    ) -> Result<(Diagram, Vec<Situation>)> {
        if self.file.is_none() && reading.is_given() {
            terminal::warning("the flags for reading do nothing without a file");
        }
        let (diagram, last) = match (self.board.as_slice(), &self.file) {
            ([board], _) => self.of_board(board.parse().context("--board")?, request)?,
            ([_, ..], _) => return self.of_boards(request),
            (_, Some(path)) => {
                let mut options = reading.options();
                let RulesArgs { rules, size, four_percent } = self.rules;
                options.rules = rules;
                options.size = size;
                options.four_percent = four_percent;
                let film = games.read(path, self.game, &options)?;
                request.game(&film, self.at).with_context(|| path.display().to_string())?
            }
            _ => {
                let opening = self.seed.clone().map_or(Spawns::Unknown, Spawns::from);
                let mut replay = Replay::new(self.rules.rules()?, opening);
                replay.events = self.moves.clone().unwrap_or_default();
                request.game(&film_of(&replay)?, self.at)?
            }
        };
        let flag = match self.compare {
            Some(_) => "--compare",
            None if self.options => "--options",
            None => return Ok((diagram, vec![last])),
        };
        ensure!(!self.at.is_some_and(Span::is_range), "{flag} is for one move, not a range");
        ensure!(!request.style.plays(), "{flag} is not for an animation");
        let choices = match &self.compare {
            Some(comparison) => comparison.diagram(&last),
            None => last.options().map_err(Into::into),
        };
        Ok((choices.context(flag)?, vec![last]))
    }

    fn of_board(&self, grid: TileGrid, request: DrawRequest) -> Result<(Diagram, Situation)> {
        let moves = self.moves.clone().unwrap_or_default().slides().context("--moves")?;
        let slid = request.board(grid, &moves).context("--moves")?;
        if self.spawn.is_empty() {
            return Ok(slid);
        }
        with_spawns(grid.board().context("--spawn needs a whole board")?, &moves, &self.spawn)
    }

    fn of_boards(&self, request: DrawRequest) -> Result<(Diagram, Vec<Situation>)> {
        let is_played = self.moves.is_some()
            || !self.spawn.is_empty()
            || self.options
            || self.compare.is_some();
        ensure!(!is_played, "--moves, --spawn, --options and --compare are for one --board");
        Span::ALL.bounds(self.board.len() - 1, request.style.most_boards())?;
        let mut panels = Vec::new();
        let mut situations = Vec::new();
        for board in &self.board {
            let grid: TileGrid = board.parse().context("--board")?;
            panels.push(Panel::new(grid));
            situations.push(Situation::after(grid, &[])?);
        }
        Ok((Diagram::new(panels), situations))
    }
}

fn with_spawns(
    start: Board,
    moves: &[Direction],
    spawns: &[Spawn],
) -> Result<(Diagram, Situation)> {
    let found = spawns.len();
    let expected = moves.len();
    ensure!(found == expected, "found {found} --spawn, expected {expected}: one for each move");
    let mut position = Position::resume(Rules::new(RuleSet::Classic, start.size()), start, 0);
    let mut panels = vec![Panel::new(start).title("start")];
    for (&direction, &spawn) in moves.iter().zip(spawns) {
        let before = *position.board();
        let refusal = || format!("{spawn} cannot follow {direction} on `{before}`");
        position.slide(direction).with_context(refusal)?;
        position.place(spawn).with_context(refusal)?;
        panels.push(Panel::moved(before, direction, position.board()));
    }
    Ok((Diagram::new(panels), position.into()))
}
