//! Finds the columns with the moves, what their values mean, and which step each is of.

use std::cmp::Reverse;

use foldhash::HashMap;
use tileproof_core::Direction::{Down, Left, Right, Up};
use tileproof_core::kernel::check_step;
use tileproof_core::{Board, Direction, Rules};
use tileproof_record::is_nearly_all;
use tileproof_record::names::{Certainty, Role};

use super::probe::{Probe, ProbedColumn};
use crate::parse::{Scope, Value};
use crate::spelling::{EVENTS, KEYBOARDS, NUMBERS, direction_in};
use crate::steps::coding::Coding;
use crate::steps::link::is_near;
use crate::steps::schema::{SchemaField, Trust, symbol};
use crate::{BoardTiming, Layout};

/// The directions of four symbols.
pub(super) type Order = [Direction; 4];

/// The support that a direction has from a step that it explains in full.
const LEGAL: usize = 3;
/// With fewer moves than this, a column with no telling name may fit by chance.
const FEWEST_TO_PROVE: usize = 8;

/// What each direction becomes if a board is read column by column, or from its last cell.
const TRANSPOSED: Order = [Left, Down, Right, Up];
const OPPOSITES: Order = [Down, Left, Up, Right];

/// Every order of the directions, starting with ours.
pub(super) fn orders() -> Vec<Order> {
    let all = (0..256).map(|code| [6, 4, 2, 0].map(|shift| Direction::ALL[code >> shift & 3]));
    all.filter(|order| Direction::ALL.iter().all(|each| order.contains(each))).collect()
}

/// Four symbols for the directions, lowest first. Words for directions need none.
pub(super) struct MoveSymbols {
    symbols: Vec<String>,
    /// Whether they keep their meaning, which is that of [`Direction::ALL`].
    pub is_fixed: bool,
}

impl MoveSymbols {
    /// The alphabet that most of some symbols are of. Each comes with its count.
    pub(super) fn of<'a>(counts: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let (words, mut others): (Vec<_>, Vec<_>) =
            counts.partition(|(symbol, _)| direction_in(symbol).is_some());
        tiny_sort::stable::sort_by_key(&mut others, |&(symbol, count)| (Reverse(count), symbol));
        let total = |counts: &[(&str, usize)]| counts.iter().map(|(_, count)| count).sum::<usize>();
        let covered = |four: &[&str; 4]| {
            others
                .iter()
                .filter(|(symbol, _)| four.contains(symbol))
                .map(|(_, count)| count)
                .sum::<usize>()
        };
        let known = NUMBERS
            .iter()
            .map(|numbers| (numbers, false))
            .chain(KEYBOARDS.iter().map(|keys| (keys, true)));
        let (best, is_fixed) =
            known.min_by_key(|(four, _)| Reverse(covered(four))).expect("there are alphabets");
        if total(&words) > covered(best) {
            return Self {
                symbols: if is_fixed { best.map(String::from).into() } else { Vec::new() },
                is_fixed: true,
            };
        }
        // The codes of other keys, or the words of another language.
        let commonest = &others[..others.len().min(4)];
        let is_own = others.len() > 2
            && total(&others) >= FEWEST_TO_PROVE
            && is_nearly_all(total(commonest), total(&others));
        if is_own && covered(best) * 4 < total(commonest) * 3 {
            let mut symbols =
                Vec::from_iter(commonest.iter().map(|&(symbol, _)| String::from(symbol)));
            tiny_sort::stable::sort_by_key(&mut symbols, |symbol| (symbol.len(), symbol.clone()));
            return Self { symbols, is_fixed: false };
        }
        Self { symbols: best.map(String::from).into(), is_fixed }
    }

    pub(super) fn meanings(&self, order: Order) -> Vec<(String, Direction)> {
        self.symbols.iter().cloned().zip(order).collect()
    }

    /// The place of a symbol in an order.
    fn place(&self, symbol: &str) -> Option<usize> {
        let word =
            direction_in(symbol).filter(|_| self.is_fixed).map(|direction| direction as usize);
        word.or_else(|| self.symbols.iter().position(|known| known == symbol))
    }
}

/// A column, read as moves.
pub(super) struct MoveColumn {
    /// Its place among the probe's columns.
    pub column: usize,
    pub trust: Trust,
    pub shift: isize,
    pub alphabet: MoveSymbols,
    /// The orders that fit best.
    pub orders: Vec<Order>,
    /// How well it explains the steps, and how well any column could.
    fit: usize,
    attainable: usize,
    /// The values that are moves, and how many different ones they are.
    pub covered: usize,
    variety: usize,
    /// For each place of the alphabet, how well each direction explains the steps that have it.
    support: [[usize; 4]; 4],
}

/// How well each direction explains a step.
fn support(from: &Board, to: &Board) -> [usize; 4] {
    let legal = Direction::ALL
        .map(|direction| check_step(Rules::default(), from, Some(direction), to).is_some());
    Direction::ALL.map(|direction| match () {
        _ if legal[direction as usize] => LEGAL,
        _ if legal.contains(&true) || !is_near(direction, from, to) => 0,
        _ => 1 + usize::from(from.slide(direction).board.differences(to).count() <= 1),
    })
}

impl MoveColumn {
    /// `steps` has the support of each step of each game.
    fn new(probe: &Probe, steps: &[Vec<[usize; 4]>], column: usize, shift: isize) -> Self {
        let mut by_symbol = HashMap::<String, (usize, [usize; 4])>::default();
        let mut attainable = 0;
        for (game, steps) in probe.games.iter().zip(steps) {
            let mut is_due = Vec::from_iter(game.boards.windows(2).map(|two| two[0] != two[1]));
            for (record, value) in game.values(&probe.columns[column]) {
                let step = record.checked_add_signed(shift - 1).filter(|&step| step < steps.len());
                let Some(symbol) = symbol(value) else { continue };
                step.inspect(|&step| {
                    is_due[step] |=
                        direction_in(&symbol).is_some() || matches!(value, Value::Number(0.0..4.0))
                });
                let (count, total) = by_symbol.entry(symbol).or_default();
                *count += 1;
                step.inspect(|&step| {
                    *total = std::array::from_fn(|each| total[each] + steps[step][each])
                });
            }
            let due = steps.iter().zip(is_due).filter(|&(_, is_due)| is_due);
            attainable += due.filter_map(|(support, _)| support.iter().max()).sum::<usize>();
        }
        let alphabet =
            MoveSymbols::of(by_symbol.iter().map(|(symbol, &(count, _))| (symbol.as_str(), count)));
        let mut support = [[0; 4]; 4];
        let mut covered = 0;
        let mut variety = 0;
        for (symbol, (count, total)) in &by_symbol {
            if let Some(place) = alphabet.place(symbol) {
                support[place] = std::array::from_fn(|each| support[place][each] + total[each]);
                covered += count;
                variety += 1;
            }
        }
        let orders = match probe.sample.options.reading.numbering {
            _ if alphabet.is_fixed => vec![Direction::ALL],
            Some(numbering) => vec![numbering.0],
            None => orders(),
        };
        let mut moves = Self {
            column,
            trust: Trust::Guessed,
            shift,
            alphabet,
            orders,
            fit: 0,
            attainable,
            covered,
            variety,
            support,
        };
        moves.fit = moves.orders.iter().map(|&order| moves.fit_under(order)).max().unwrap_or(0);
        moves.orders = moves
            .orders
            .iter()
            .copied()
            .filter(|&order| moves.fit_under(order) == moves.fit)
            .collect();
        moves
    }

    fn fit_under(&self, order: Order) -> usize {
        self.support.iter().zip(order).map(|(support, direction)| support[direction as usize]).sum()
    }

    /// The fit, or that with the boards read in another order if that is nearly full.
    fn fit_in_any_layout(&self) -> usize {
        let others = [TRANSPOSED, OPPOSITES].map(|order| self.fit_under(order));
        others
            .into_iter()
            .filter(|&fit| is_nearly_all(fit, self.attainable) && self.alphabet.is_fixed)
            .fold(self.fit, usize::max)
    }

    fn fits(&self) -> bool {
        let fit = self.fit_in_any_layout();
        fit > 0 && is_nearly_all(fit.div_ceil(LEGAL), self.attainable.div_ceil(LEGAL))
    }

    /// The layout under which named moves fit, if they do not under the one that they were read in.
    /// One wrong direction is a fault; only a whole log of them is a matter of layout.
    pub(super) fn better_layout(&self, coding: &Coding) -> Option<Layout> {
        const FEWEST_MOVES: usize = 4;

        let (other, order) = match (coding.radix, coding.layout) {
            (None, _) => (Layout::Columns, TRANSPOSED),
            (_, Layout::Rows) => (Layout::Reversed, OPPOSITES),
            _ => (Layout::Rows, OPPOSITES),
        };
        let fit = self.fit_under(order);
        let is_plain = self.covered >= FEWEST_MOVES
            && fit > 2 * self.fit
            && is_nearly_all(fit, self.attainable);
        (self.alphabet.is_fixed && (is_plain || coding.radix.is_some() && fit > self.fit))
            .then_some(other)
    }

    pub(super) fn field(&self, probe: &Probe) -> SchemaField {
        let shift = Some(self.shift);
        let symbols = self.alphabet.meanings(self.orders[0]);
        SchemaField {
            role: Role::Move,
            trust: self.trust,
            shift,
            symbols,
            ..probe.columns[self.column].field.clone()
        }
    }
}

/// The columns of moves, the surest first. Any other than the first must agree with that.
pub(super) fn find(probe: &Probe) -> Vec<MoveColumn> {
    let steps =
        |boards: &[Board]| Vec::from_iter(boards.windows(2).map(|two| support(&two[0], &two[1])));
    let steps = Vec::from_iter(probe.games.iter().map(|game| steps(&game.boards)));
    let changes = probe.steps().filter(|(from, to)| from != to).count();
    let mut found = Vec::new();
    for (index, column) in probe.columns.iter().enumerate() {
        let Some(trust) = trust(probe, column) else { continue };
        let mut readings = shifts(probe, column)
            .into_iter()
            .map(|shift| MoveColumn::new(probe, &steps, index, shift));
        let Some(mut moves) = readings.next() else { continue };
        for other in readings {
            // Two moves may be one fault, and not a habit of printing each on the far side of its
            // board.
            let is_usual = column.field.is_beside_boards && !probe.has_pairs;
            let is_plain = other.fits() && (changes > 2 || other.fit == other.attainable);
            if other.fit_in_any_layout() > moves.fit_in_any_layout() && (is_usual || is_plain) {
                moves = other;
            }
        }
        let is_proved = moves.fits()
            && (moves.alphabet.is_fixed && moves.alphabet.symbols.is_empty()
                || column.name.is(Role::Move, Certainty::Possible)
                || changes >= FEWEST_TO_PROVE && moves.variety > 1);
        let is_count = is_counting(probe, column)
            && (column.values.len() > 4
                || moves.fit < moves.attainable
                || !column.field.is_beside_boards)
            || column.values.iter().all(|value| value.count().is_some())
                && (column.name.has("moves") && moves.fit == 0
                    || !column.field.is_beside_boards && column.values.len() * 2 <= changes);
        moves.trust = if trust == Trust::Named
            && (moves.covered == 0 && !column.name.is_unmistakable() || is_count)
        {
            Trust::Guessed
        } else {
            trust
        };
        if moves.trust > Trust::Guessed || is_proved && !is_count {
            found.push(moves);
        }
    }
    tiny_sort::stable::sort_by_key(&mut found, |moves| {
        let is_usable = moves.covered > 0 || moves.trust == Trust::Given;
        Reverse((
            is_usable,
            moves.trust,
            moves.fit * 2 > moves.attainable,
            moves.alphabet.is_fixed,
            moves.fit,
        ))
    });
    // A few numbers beside the moves may count them.
    let is_second = |moves: &MoveColumn| {
        moves.trust == Trust::Given
            || moves.trust == Trust::Named && (moves.covered > 4 || moves.fits())
    };
    found
        .into_iter()
        .enumerate()
        .filter(|(rank, moves)| *rank == 0 || is_second(moves))
        .map(|(_, moves)| moves)
        .collect()
}

/// How it is known that a column has the moves. None if it cannot have them.
fn trust(probe: &Probe, column: &ProbedColumn) -> Option<Trust> {
    let pins = &probe.sample.pins;
    if let Some(role) = pins.role_of(column.index) {
        return (role == Role::Move).then_some(Trust::Given);
    }
    let is_event =
        |value: &Value| EVENTS.split(' ').any(|event| value.text().eq_ignore_ascii_case(event));
    let is_list = |value: &&Value| match value {
        Value::Array(list) => list.numbers.len() != 2 && symbol(**value).is_none(),
        Value::Text(text) => {
            text.starts_with('[')
                && text
                    .split([',', ' '])
                    .filter(|part| part.contains(char::is_alphanumeric))
                    .count()
                    > 1
        }
        _ => false,
    };
    let is_other = column.values.iter().any(is_event)
        || column.values.iter().filter(is_list).count() * 2 > column.values.len();

    let is_crowded = probe.is_crowded(column);
    match column.name.role() {
        _ if pins.settled.contains(&Role::Move)
            || column.field.scope != Scope::Step
            || is_other =>
        {
            None
        }
        Some((Role::Move, Certainty::Sure)) if !is_crowded => Some(Trust::Named),
        Some((_, Certainty::Sure)) if !is_crowded => None,
        _ => (!column.name.is_aside()).then_some(Trust::Guessed),
    }
}

/// The boards that a column's moves may lead to, counting from the one that each is logged with. The
/// usual one is first.
fn shifts(probe: &Probe, column: &ProbedColumn) -> Vec<isize> {
    match probe.sample.options.reading.board_timing {
        _ if !column.field.is_beside_boards && column.field.is_leading => vec![0, 1],
        _ if !column.field.is_beside_boards => vec![1, 0],
        _ if probe.has_pairs => vec![0],
        Some(timing) => vec![(timing == BoardTiming::Before).into()],
        None => vec![1, 0],
    }
}

/// Whether a column numbers the steps of each game.
fn is_counting(probe: &Probe, column: &ProbedColumn) -> bool {
    let mut rises = 0;
    let mut changes = 0;
    for game in &probe.games {
        let numbers = Vec::from_iter(game.values(column).filter_map(|(_, value)| value.count()));
        rises += numbers.windows(2).filter(|two| two[0] + 1.0 == two[1]).count();
        changes += numbers.windows(2).filter(|two| two[0] != two[1]).count();
    }
    rises > 0 && is_nearly_all(rises, changes)
}
