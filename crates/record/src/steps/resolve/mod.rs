//! The only place that guesses. Fit to the rules chooses the layout, and names and pins choose the
//! claims. Fit may add a check, and never removes one.

mod boards;
mod claims;
mod moves;
mod pins;
mod sample;
mod sources;
mod truths;

use std::num::NonZeroUsize;
use std::sync::Arc;

pub(super) use claims::by_name;
pub(super) use pins::Pins;
use tileproof_core::{RuleSet, Rules, Size};

use self::claims::Claims;
use self::moves::Moves;
use self::sample::Sample;
use self::truths::move_in;
use super::chain::Chain;
use super::link::is_young;
use super::mismatch::Mismatch;
use super::names::TUTORIAL_PROMPT;
use super::schema::{Binding, Role, Schema, Side};
use super::table::{Columns, Row, Scope};
use crate::sort::Sort;
use crate::{BoardTiming, Numbering, Order, ReadOptions, Reading, StepReading};

/// The first rows of a log.
#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    pub rows: &'a [Row],
    pub columns: &'a Columns,
    pub pins: &'a Pins,
    pub options: &'a ReadOptions,
    pub is_prose: bool,
}

/// One way to read a log's rows.
struct Attempt {
    chain: Chain,
    sample: Sample,
    moves: Vec<Moves>,
    bindings: Vec<Binding>,
    /// How well the moves fit, then the points, and last whether the reading is the usual one.
    fit: (usize, usize, bool),
}

impl Head<'_> {
    /// Unless this `is_last_try`, a sample in which few games go on is refused as too small.
    pub(super) fn resolve(self, is_last_try: bool) -> Result<Schema, Mismatch> {
        let chain = boards::chain(self.rows, self.columns, self.pins, self.options)?;
        let Attempt { chain, sample, moves, bindings, .. } = self.best_timing(chain)?;
        let is_buffer = self.options.reading.transitions;
        if is_buffer && chain.next_board.is_none() {
            return Err(Mismatch::NoPairs);
        }
        let first_move = |trial: &_| {
            moves.first().and_then(|first| move_in(trial, (first.column, &bindings[first.column])))
        };
        let has_moves =
            moves.iter().any(|each| each.covered > 0 || sample.steps().next().is_some());
        if let Some(first) = moves.first() {
            sample.check_boards_keep_up(first.column)?;
        }
        sample.check_joined(has_moves || chain.next_board.is_some(), first_move)?;

        let (games, steps) = (sample.games().count(), sample.steps().count());
        if !is_last_try && games * 2 > steps && !is_buffer {
            return Err(Mismatch::Unjoined { joined: 0, links: games, has_moves: true });
        }

        let is_tutorial = self.columns.list.iter().any(|column| *column.path == TUTORIAL_PROMPT)
            || sample.spawns_as_the_tutorial();
        let set = self.options.rules.unwrap_or(if is_tutorial {
            RuleSet::Tutorial
        } else {
            RuleSet::Classic
        });
        let mut rules = Rules::new(set, Size::STANDARD);
        if let Some(percent) = self.options.four_percent {
            rules = rules
                .with_four_percent(percent.into())
                .map_err(|error| Mismatch::Refused(error.into()))?;
        }
        // Moves need each number to be seen, and flags a game that ends.
        let is_settled = (games > 2 || is_buffer)
            && moves.iter().all(|each| each.orders.len() == 1 && each.fits(9));
        let has_ended = |(column, binding): (usize, &Binding)| {
            !matches!(binding.role, Role::Done | Role::Over)
                || sample.values(column).any(|value| value.flag() == Some(true))
        };
        let is_settled = is_settled && bindings.iter().enumerate().all(has_ended);
        let moved = sample.steps().filter(|(_, from, to)| from != to).count();
        let starts_late = sample.0.first().is_some_and(|first| {
            first.to.is_some_and(|board| {
                is_young(&board)
                    && (board.tiles().count() > 2
                        || first_move(first).is_some() && chain.next_board.is_none())
            })
        });
        let schema = Schema {
            is_settled,
            reading: Arc::new(self.reading(&chain, &moves, &bindings)),
            needs_moves: moves.first().is_some_and(|first| {
                first.is_named && !self.is_prose || first.covered * 10 >= moved * 9
            }),
            moves: moves.iter().map(|each| each.column).collect(),
            is_prose: self.is_prose,
            starts_late,
            opening_tiles: None,
            fixed_length: None,
            chain,
            bindings,
            rules,
        };
        Ok(schema)
    }

    fn best_timing(self, chain: Chain) -> Result<Attempt, Mismatch> {
        let timings = match (&chain.next_board, self.options.reading.board_timing) {
            (Some(_), _) => vec![BoardTiming::Before],
            (None, Some(pinned)) => vec![pinned],
            (None, None) => vec![BoardTiming::After, BoardTiming::Before],
        };
        let best_of = |is_shifted| {
            let trials = timings
                .iter()
                .map(|&timing| self.try_chain(Chain { timing, is_shifted, ..chain.clone() }, true));
            trials.max_by_key(|trial| trial.fit).ok_or(Mismatch::NoBoards)
        };
        let fits = |trial: &Attempt| trial.moves.first().is_some_and(|first| first.fits(9));
        let usual = best_of(false)?;
        // Two moves may be one fault, and not a habit of printing each on the far side of its board.
        let is_long = usual.sample.steps().nth(2).is_some();
        if self.is_prose
            && is_long
            && !fits(&usual)
            && let shifted = best_of(true)?
            && fits(&shifted)
        {
            return Ok(shifted);
        }
        Ok(usual)
    }

    fn try_chain(self, mut chain: Chain, may_turn: bool) -> Attempt {
        let (reading, sample) =
            (&self.options.reading, Sample::new(self.rows, &chain, self.columns));
        let mut moves = moves::find(&sample, self.columns, self.pins, reading);
        let turned = moves.first().and_then(|first| {
            first.other_layout(chain.coding.layout, chain.coding.radix.is_some())
        });
        if let Some(layout) = turned.filter(|_| may_turn && reading.layout.is_none()) {
            chain.coding.layout = layout;
            for size in chain.sizes.iter_mut().filter(|_| layout == crate::Layout::Columns) {
                *size = tileproof_core::Board::empty(*size).transposed().size();
            }
            return self.try_chain(chain, false);
        }
        let Claims { bindings, fit, .. } =
            Claims::new(&sample, &chain, &mut moves, self.columns, self.pins, self.is_prose);
        // Without moves, a record's reward and flags are likelier those of the step to its board.
        let is_usual =
            (self.is_prose || !moves.is_empty()) == (chain.timing == BoardTiming::Before);
        let fit = (moves.first().map_or(0, |first| first.fit), fit, is_usual);
        Attempt { chain, sample, moves, bindings, fit }
    }

    /// The pins that give this reading with nothing guessed.
    fn reading(self, chain: &Chain, moves: &[Moves], bindings: &[Binding]) -> StepReading {
        let path = |column: usize| self.columns.list[column].path.to_string();
        let or_none = |column: Option<usize>| Some(column.map_or("none".into(), path));
        let of_steps =
            || (0..bindings.len()).filter(|&column| self.columns.list[column].scope == Scope::Step);
        let mut others = Vec::new();
        let mut first_of = |roles: &[Role]| {
            let mut bound =
                Vec::from_iter(of_steps().filter(|&column| roles.contains(&bindings[column].role)));
            bound.order_by(|&column| moves.iter().position(|each| each.column == column));
            others.extend(
                bound
                    .iter()
                    .skip(1)
                    .map(|&column| format!("{}={}", path(column), bindings[column].role)),
            );
            or_none(bound.first().copied())
        };
        let list = |columns: Vec<usize>| {
            if columns.is_empty() {
                vec!["none".into()]
            } else {
                columns.into_iter().map(path).collect()
            }
        };
        let given = &self.options.reading;
        let numbered =
            moves.iter().find(|each| !each.is_fixed).and_then(|each| each.orders.first());
        let mut pins = Reading {
            format: Some(crate::Format::Steps),
            cells: Some(chain.coding.cells),
            divisor: chain.coding.divisor,
            planes: chain.coding.planes,
            layout: Some(chain.coding.layout),
            order: given.order.or(Some(Order::OldestFirst)),
            environments: NonZeroUsize::new(chain.key.turns).filter(|_| !given.transitions),
            numbering: numbered.copied().map(Numbering),
            board_timing: Some(chain.timing),
            board_field: Some(path(chain.board.columns[0])),
            next_board_field: or_none(chain.next_board.as_ref().map(|source| source.columns[0])),
            move_field: first_of(&[Role::Move]),
            score_field: first_of(&[Role::Score]),
            reward_field: first_of(&[Role::Reward]),
            done_field: first_of(&[Role::Over, Role::Done]),
            legal_moves_field: first_of(&[Role::LegalMoves]),
            game_field: list(chain.key.columns.clone()),
            before_field: list(
                of_steps()
                    .filter(|&column| {
                        bindings[column].side == Side::Before
                            && bindings[column].role != Role::Unused
                    })
                    .collect(),
            ),
            ..given.clone()
        };
        others.retain(|mapping| !pins.field.contains(mapping));
        pins.field.extend(others);
        StepReading {
            pins,
            symbols: moves
                .first()
                .map(|first| bindings[first.column].symbols.clone())
                .unwrap_or_default(),
        }
    }
}
