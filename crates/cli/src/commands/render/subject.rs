//! What a diagram shows.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::ArgGroup;
use tileproof_core::{Board, Cell, Direction, Position, RuleSet, Rules, Seed, Spawn, Tile};
use tileproof_record::{Action, Events, ReadOptions, Replay, Spawns};
use tileproof_render::{Diagram, Frame, Grid, Panel, Span};
use tileproof_verify::{History, Step};

use super::Style;
use crate::inputs::read_game;
use crate::policy_args::RulesArgs;
use crate::read_args::ReadArgs;
use crate::terminal;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("subject").required(true))]
pub(crate) struct SubjectArgs {
    /// A replay in any format, or - for standard input
    #[arg(group = "subject")]
    pub(crate) file: Option<PathBuf>,
    /// A row such as "2 2 . 4", or rows separated by /
    #[arg(long, group = "subject", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["at", "game", "rules", "size", "four_percent"])]
    board: Option<String>,
    /// The seed of a game to play --moves in
    #[arg(long, group = "subject", allow_hyphen_values = true, conflicts_with = "game")]
    seed: Option<Seed>,
    /// The moves to make on --board or from --seed, such as left,up or LU
    #[arg(long, conflicts_with = "file")]
    moves: Option<Events>,
    /// A tile to add after a move on --board, where none appears otherwise; once for each move
    #[arg(long, value_name = "ROW,COL,VALUE", value_parser = spawn, conflicts_with_all = ["file", "seed"])]
    spawn: Vec<Spawn>,
    /// The move to show, or a range such as 10..12; move 0 is the opening [default: the last]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    at: Option<Span>,
    /// Which game of a file that holds several, counting from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    reading: ReadArgs,
}

fn spawn(text: &str) -> Result<Spawn> {
    let [row, col, value] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
        bail!("expected a row, a column and a value, such as 0,3,2");
    };
    let cell = Cell { row: row.parse()?, col: col.parse()? };
    Ok(Spawn { cell, tile: Tile::from_value(value.parse()?)? })
}

impl SubjectArgs {
    pub(super) fn diagram(&self, style: Style) -> Result<Diagram> {
        match (&self.board, &self.file) {
            (Some(board), _) => self.of_board(board, style),
            (_, Some(path)) => {
                let mut options = self.reading.over(ReadOptions::default());
                let RulesArgs { rules, size, four_percent } = self.rules;
                (options.rules, options.size, options.four_percent) = (rules, size, four_percent);
                let replay = read_game(path, self.game, &options)?;
                self.of_replay(&replay, style).with_context(|| path.display().to_string())
            }
            _ => {
                let opening = self.seed.clone().map_or(Spawns::Unknown, Spawns::from);
                let mut replay = Replay::new(self.rules.rules()?, opening);
                replay.events = self.moves.clone().unwrap_or_default();
                self.of_replay(&replay, style)
            }
        }
    }

    fn of_board(&self, board: &str, style: Style) -> Result<Diagram> {
        let grid: Grid = board.parse().context("--board")?;
        let moves = self.moves.iter().flat_map(Events::iter).map(|event| match event.action {
            Action::Move(direction) if grid.has_room(direction) => Ok(direction),
            Action::Move(direction) => bail!(
                "`{grid}` has no room to slide {direction}; \
                 a row is written like \"2 2 . .\", and a column like \"2 / 2 / . / .\""
            ),
            _ => bail!("--moves: found an undo, expected slides of --board"),
        });
        let moves: Vec<Direction> = moves.collect::<Result<_>>()?;
        Span::ALL.bounds(moves.len(), style.most_boards())?;
        match (moves.is_empty(), self.spawn.is_empty()) {
            (true, true) => Ok(Diagram::board(grid)),
            (false, true) => Ok(Diagram::slides(grid, moves)),
            _ => with_spawns(
                board.parse().context("--spawn needs a whole board")?,
                &moves,
                &self.spawn,
            ),
        }
    }

    fn of_replay(&self, replay: &Replay, style: Style) -> Result<Diagram> {
        let Some(history) = History::of(replay) else {
            let board = replay.claims.board.filter(|_| self.at.is_none());
            return board.map(Diagram::board).context("found no moves to draw");
        };
        let span = self.at.unwrap_or(if style == Style::Animated { Span::ALL } else { Span::END });
        if let Some((_, fault)) = history.first_fault() {
            // Other faults, such as a wrong score, leave the boards true.
            match history.steps().position(|step| step.is_faulty) {
                Some(last) => ensure!(
                    span.ends_by(last),
                    "the game breaks the rules ({fault}); --at {last} is the last board to draw"
                ),
                None => terminal::warning(format_args!("the game is not valid: {fault}")),
            }
        }
        let frame = |Step { before, direction, after, score, .. }| Frame {
            before,
            direction,
            after,
            score,
        };
        Ok(Diagram::replay(
            history.opening(),
            history.steps().map(frame),
            span,
            style.most_boards(),
        )?)
    }
}

fn with_spawns(start: Board, moves: &[Direction], spawns: &[Spawn]) -> Result<Diagram> {
    let (found, expected) = (spawns.len(), moves.len());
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
    Ok(Diagram::new(panels))
}
