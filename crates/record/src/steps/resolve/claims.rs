//! Binds each column by its name or its pin, and finds which board its values are about.

use std::collections::BTreeMap;

use tileproof_core::Direction;

use super::boards::first_best;
use super::moves::{Moves, Order, alphabet, is_counting, orders};
use super::pins::Pins;
use super::sample::Sample;
use super::truths::Truths;
use crate::steps::chain::Chain;
use crate::steps::schema::{Binding, Role, Side, Spelling};
use crate::steps::table::{Column, Columns, Scope};
use crate::steps::value::Value;
use crate::{BoardTiming, Says};

/// The binding that a column has before any of its values is seen.
pub(in crate::steps) fn by_name(index: usize, column: &Column, pins: &Pins) -> Binding {
    const SURE: &str = "score totalscore finalscore done over gameover terminated truncated won tile maxtile reward moves actions board";
    let Some(role) = pins.role_of(index, column) else {
        let role = Some(Role::by_name(column))
            .filter(|&role| column.scope != Scope::Step || !pins.is_settled(role));
        let is_sure = if role == Some(Role::LegalMoves) {
            column.words.is_mask()
        } else {
            column.words.has(SURE)
        };
        return Binding {
            is_tentative: !is_sure,
            ..Binding::new(role.unwrap_or(Role::Unused), column)
        };
    };
    Binding::new(role, column)
}

pub(super) struct Claims<'a> {
    sample: &'a Sample,
    columns: &'a Columns,
    pins: &'a Pins,
    truths: Truths<'a>,
    pub bindings: Vec<Binding>,
    /// How many scores and rewards are true under these bindings.
    pub fit: usize,
}

impl<'a> Claims<'a> {
    pub(super) fn new(
        sample: &'a Sample,
        chain: &Chain,
        moves: &mut [Moves],
        columns: &'a Columns,
        pins: &'a Pins,
        is_prose: bool,
    ) -> Self {
        let bindings =
            columns.list.iter().enumerate().map(|(index, column)| by_name(index, column, pins));
        let mut claims = Self {
            sample,
            columns,
            pins,
            truths: Truths::default(),
            bindings: bindings.collect(),
            fit: 0,
        };
        let cells =
            [&chain.board].into_iter().chain(&chain.next_board).flat_map(|source| &source.columns);
        let layout = chain
            .key
            .columns
            .iter()
            .map(|&id| (id, Role::Game))
            .chain(cells.map(|&cell| (cell, Role::Board)));
        for (index, role) in
            layout.chain(chain.first_boards.iter().map(|&first| (first, Role::FirstBoard)))
        {
            if role != Role::Game
                || !matches!(claims.bindings[index].role, Role::Player | Role::Seed)
            {
                claims.bindings[index] = Binding::new(role, &columns.list[index]);
            }
        }
        for each in moves.iter() {
            claims.bindings[each.column] = Binding {
                symbols: paired(&each.symbols, each.orders[0]),
                ..Binding::new(Role::Move, &columns.list[each.column])
            };
        }
        claims.truths = Truths::of(
            sample,
            moves.first().map(|first| (first.column, &claims.bindings[first.column])),
        );
        for game in sample.games() {
            let middle = game.get(1..game.len().saturating_sub(2)).unwrap_or_default();
            for field in middle
                .iter()
                .flat_map(|trial| &trial.fields)
                .filter(|field| field.value != Value::Blank)
            {
                claims.bindings[field.column].is_in_play = true;
            }
        }
        claims.bind_by_values(is_prose);
        let flags_may_lead = chain.next_board.is_none() && chain.timing == BoardTiming::Before;
        for index in 0..columns.list.len() {
            claims.settle(index, flags_may_lead || is_prose, chain, moves.first_mut());
        }
        claims
    }

    /// Drops the roles that a vague name does not bear out, and adds those that values prove.
    fn bind_by_values(&mut self, is_prose: bool) {
        /// Fewer scoring steps than this may agree by chance.
        const FEWEST_TO_PROVE: usize = 5;
        let scoring = self.truths.scoring();
        let is_proved = |fit: usize| scoring >= FEWEST_TO_PROVE && fit * 10 >= scoring * 8;
        let has = |bindings: &[Binding], role| {
            self.pins.is_settled(role) || bindings.iter().any(|binding| binding.role == role)
        };
        for (index, column) in self.columns.list.iter().enumerate() {
            let (binding, words) = (&self.bindings[index], &column.words);
            if self.pins.role_of(index, column).is_some()
                || matches!(binding.role, Role::Board | Role::Move | Role::Game)
            {
                continue;
            }
            let is_usable = |value: &Value| match binding.role {
                Role::LegalMoves => {
                    let is_fraction =
                        |item: &Value| item.number().is_some() && item.whole().is_none();
                    matches!(value, Value::List(items) if !items.iter().any(is_fraction))
                }
                Role::FinalBoard => value.is_board(),
                Role::MaxTile => value
                    .whole()
                    .is_some_and(|number| number < 20 || number.cast_unsigned().is_power_of_two()),
                _ => binding.says(column, value).is_ok(),
            };
            let values = self.sample.values(index);
            let is_borne_out =
                values.clone().filter(|value| is_usable(value)).count() * 2 >= values.count();
            let is_vague = binding.is_tentative
                || is_prose
                    && !column.path.contains('_')
                    && (!matches!(binding.role, Role::Score | Role::FinalScore)
                        || words.has("direction action"));
            let [as_score, as_gain] = [Truths::score_fit, Truths::gain_fit].map(|fit| {
                let is_open = binding.role == Role::Unused && binding.is_in_play
                    || binding.role == Role::Score && binding.is_tentative;
                if is_open {
                    let fit_on = |side| fit(&self.truths, index, side).0;
                    fit_on(Side::Before).max(fit_on(Side::After))
                } else {
                    0
                }
            });
            let role = match binding.role {
                Role::Unused | Role::MoveCount
                    if words.is_counter() && is_counting(self.sample, index) =>
                {
                    Role::Counter
                }
                Role::MoveCount if binding.is_in_play => Role::Unused,
                Role::LegalMoves if self.sample.values(index).any(has_logits) => Role::Unused,
                // `points` may be those of the game or of the move.
                Role::Score if as_gain > as_score && !has(&self.bindings, Role::Reward) => {
                    Role::Reward
                }
                Role::Score if as_gain > as_score => Role::Unused,
                Role::Unused
                    if is_proved(as_score)
                        && as_score > as_gain
                        && !words.has("reward return")
                        && !has(&self.bindings, Role::Score) =>
                {
                    Role::Score
                }
                Role::Unused if is_proved(as_gain) && !has(&self.bindings, Role::Reward) => {
                    Role::Reward
                }
                _ if is_vague && !is_borne_out => Role::Unused,
                role => role,
            };
            self.bindings[index] = Binding { role, is_tentative: false, ..binding.clone() };
        }
    }

    /// Chooses the side, coding and symbols under which most of a column's values are true.
    fn settle(
        &mut self,
        index: usize,
        flags_may_lead: bool,
        chain: &Chain,
        moves: Option<&mut Moves>,
    ) {
        let (binding, column) = (self.bindings[index].clone(), &self.columns.list[index]);
        let sides = match (&self.pins.before, binding.role) {
            _ if binding.side == Side::End => vec![Side::End],
            (Some(before), _) if before.contains(&index) => vec![Side::Before],
            (Some(_), Role::MaxTile | Role::Won) => vec![Side::After, Side::End],
            (Some(_), _) => vec![Side::After],
            _ if column.words.is_next() => vec![Side::After],
            (_, Role::LegalMoves) if chain.timing == BoardTiming::Before => {
                vec![Side::Before, Side::After]
            }
            (_, Role::Score | Role::LegalMoves) => vec![Side::After, Side::Before],
            (_, Role::Over | Role::Done | Role::Reward) if flags_may_lead => {
                vec![Side::After, Side::Before]
            }
            (_, Role::MaxTile | Role::Won) => vec![Side::After, Side::Before, Side::End],
            _ => vec![Side::After],
        };
        let codings = match binding.role {
            Role::MaxTile => vec![(Vec::new(), false), (Vec::new(), true)],
            Role::LegalMoves => self.mask_codings(index, moves.as_deref()),
            Role::Score | Role::Reward | Role::Over | Role::Done | Role::Won => {
                vec![(Vec::new(), false)]
            }
            _ => return,
        };
        let each = codings.iter().flat_map(|(symbols, is_coded)| {
            sides.iter().map(|&side| Binding {
                side,
                symbols: symbols.clone(),
                is_coded: *is_coded,
                ..binding.clone()
            })
        });
        let rated = each.map(|binding| (self.truths.agreement(index, column, &binding), binding));
        let Some(((true_ones, _), mut best)) = first_best(rated, |(agreement, _)| *agreement)
        else {
            return;
        };
        if matches!(best.role, Role::Score | Role::Reward) {
            self.fit += true_ones;
        }
        if best.role == Role::LegalMoves {
            let first = self.sample.values(index).next();
            let says = |value| best.says(column, value);
            let is_full = matches!(first.map(says), Some(Ok(Some(Says::Legal(set)))) if set.iter().count() == 4);
            let count = self.sample.values(index).count();
            let is_constant = (count > 1 || is_full)
                && self
                    .sample
                    .values(index)
                    .all(|value| Some(value) == first && says(value).is_ok());
            if is_constant
                && self.truths.agreement(index, column, &best).1 < 0
                && self.pins.role_of(index, column).is_none()
            {
                best.role = Role::Unused;
            } else if let Some(moves) =
                moves.filter(|moves| moves.symbols.len() == best.symbols.len() && !moves.is_fixed)
            {
                // The mask may settle the numbers that no move has.
                moves.orders.retain(|order| {
                    order.iter().zip(&best.symbols).all(|(own, (_, its))| own == its)
                });
                self.bindings[moves.column].symbols.clone_from(&best.symbols);
            }
        }
        self.bindings[index] = best;
    }

    /// The symbols that a mask may have, each with whether it has flags.
    fn mask_codings(
        &self,
        index: usize,
        moves: Option<&Moves>,
    ) -> Vec<(Vec<(String, Direction)>, bool)> {
        let (mut counts, mut balance) = (BTreeMap::new(), 0);
        for value in self.sample.values(index) {
            let items = if let Value::List(items) = value {
                items.to_vec()
            } else {
                value.to_string().chars().map(|c| Value::of_word(&c.to_string())).collect()
            };
            balance += if items.len() == 4 && items.iter().all(|item| item.flag().is_some()) {
                1
            } else {
                -1
            };
            for spelling in items.iter().filter_map(Spelling::of) {
                *counts.entry(spelling).or_insert(0) += 1;
            }
        }
        let has_flags = balance > 0;
        let (own, is_fixed) = alphabet(&Vec::from_iter(counts.into_iter().filter(|_| !has_flags)));
        let (symbols, orders) = match moves.filter(|moves| !moves.is_fixed) {
            _ if is_fixed => (own, vec![Direction::ALL]),
            Some(moves) => (moves.symbols.clone(), moves.orders.clone()),
            None => (own, orders().collect()),
        };
        orders.into_iter().map(|order| (paired(&symbols, order), has_flags)).collect()
    }
}

/// Whether a mask is one that is added to a network's outputs, with 0 for a legal move.
fn has_logits(mask: &Value) -> bool {
    const HIGHEST: f64 = -1e3;
    let is_logit = |item: &Value| match item {
        Value::Word(word) => word.to_lowercase().starts_with("-inf"),
        _ => item.number().is_some_and(|number| number < HIGHEST),
    };
    matches!(mask, Value::List(items) if items.iter().any(is_logit))
}

fn paired(symbols: &[String], order: Order) -> Vec<(String, Direction)> {
    symbols.iter().cloned().zip(order).collect()
}
