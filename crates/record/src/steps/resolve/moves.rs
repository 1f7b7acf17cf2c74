//! Finds the columns with the moves, and what their values mean.

use std::collections::BTreeMap;

use tileproof_core::Direction;

use super::boards::first_best;
use super::pins::Pins;
use super::sample::{Sample, Trial};
use crate::sort::Sort;
use crate::steps::link::Link;
use crate::steps::schema::{Role, Side, Spelling, is_no_move};
use crate::steps::table::{Columns, Scope, values};
use crate::{Layout, Reading};

pub(super) type Order = [Direction; 4];

/// Letters keep their meaning, in the order of [`Direction::ALL`].
const KEYBOARDS: [[&str; 4]; 4] =
    [["u", "r", "d", "l"], ["w", "d", "s", "a"], ["k", "l", "j", "h"], ["n", "e", "s", "w"]];
/// These may stand for the directions in any order.
const NUMBERS: [[&str; 4]; 4] = [
    ["0", "1", "2", "3"],
    ["1", "2", "3", "4"],
    ["37", "38", "39", "40"],
    ["(0, -1)", "(1, 0)", "(0, 1)", "(-1, 0)"],
];
/// What a column called `action` holds in a log of events.
const EVENTS: &str = "move moved step play turn spawn slide merge submit key keydown draw update";

/// The support that a direction has from a step that it explains in full.
const LEGAL: usize = 3;
/// With fewer moves than this, a column with no telling name may fit by chance.
const FEWEST_TO_PROVE: usize = 8;

/// Every order of the directions, starting with ours.
pub(super) fn orders() -> impl Iterator<Item = Order> {
    let all = (0..256).map(|code| [6, 4, 2, 0].map(|shift| Direction::ALL[code >> shift & 3]));
    all.filter(|order| Direction::ALL.iter().all(|each| order.contains(each)))
}

/// A column, read as moves.
pub(super) struct Moves {
    pub column: usize,
    /// Its symbols, lowest first, and the orders of their directions that fit best.
    pub symbols: Vec<String>,
    pub orders: Vec<Order>,
    pub is_fixed: bool,
    /// How well it explains the steps, and how well any column could.
    pub fit: usize,
    attainable: usize,
    /// The steps for which it has a move.
    pub covered: usize,
    pub is_named: bool,
    /// How well each direction explains the steps with each spelling, and how many those are.
    support: BTreeMap<Spelling, (usize, [usize; 4])>,
}

impl Moves {
    fn new(column: usize, steps: &[(&Trial, [usize; 4])], reading: &Reading) -> Self {
        let (mut support, mut attainable) = (BTreeMap::<_, (usize, [usize; 4])>::new(), 0);
        for (trial, weights) in steps {
            let spelling = values(&trial.fields, column)
                .rev()
                .filter(|value| !is_no_move(value))
                .find_map(Spelling::of);
            if trial.step().is_some_and(|(from, to)| from != to) || spelling.is_some() {
                attainable += weights.iter().max().unwrap_or(&0);
            }
            if let Some(spelling) = spelling {
                let (count, total) = support.entry(spelling).or_default();
                (*count, *total) =
                    (*count + 1, [0, 1, 2, 3].map(|each| total[each] + weights[each]));
            }
        }
        let counts =
            Vec::from_iter(support.iter().map(|(spelling, (count, _))| (spelling.clone(), *count)));
        let (symbols, is_fixed) = alphabet(&counts);
        let mut moves = Self {
            column,
            symbols,
            orders: Vec::new(),
            is_fixed,
            fit: 0,
            attainable,
            covered: 0,
            is_named: false,
            support,
        };
        let orders = match reading.numbering {
            _ if is_fixed => vec![Direction::ALL],
            Some(numbering) => vec![numbering.0],
            None => orders().collect(),
        };
        moves.fit = orders.iter().map(|&order| moves.fit_under(order)).max().unwrap_or(0);
        moves.orders =
            orders.into_iter().filter(|&order| moves.fit_under(order) == moves.fit).collect();
        moves.covered = counts
            .iter()
            .filter(|(spelling, _)| moves.place(spelling).is_some())
            .map(|(_, count)| count)
            .sum();
        moves
    }

    /// The place of a spelling in an order.
    fn place(&self, spelling: &Spelling) -> Option<usize> {
        match spelling {
            Spelling::Word(direction) => Some(*direction as usize).filter(|_| self.is_fixed),
            Spelling::Undo => None,
            Spelling::Symbol(symbol) => self.symbols.iter().position(|known| known == symbol),
        }
    }

    fn fit_under(&self, order: Order) -> usize {
        let explained = self.support.iter().filter_map(|(spelling, (_, total))| {
            Some(total[order[self.place(spelling)?] as usize])
        });
        explained.sum()
    }

    pub(super) fn fits(&self, tenths: usize) -> bool {
        self.fit * 10 >= self.attainable * tenths
    }

    /// The layout under which named moves fit, if they do not under the one that they were read in.
    /// One wrong direction is a fault; only a whole log of them is a matter of layout.
    pub(super) fn other_layout(&self, layout: Layout, is_packed: bool) -> Option<Layout> {
        const FEWEST_MOVES: usize = 4;
        let (other, order) = match (is_packed, layout) {
            (false, _) => (Layout::Columns, Direction::ALL.map(Direction::transposed)),
            (true, layout) => (
                if layout == Layout::Rows { Layout::Reversed } else { Layout::Rows },
                [2, 3, 0, 1].map(|opposite| Direction::ALL[opposite]),
            ),
        };
        let fit = self.fit_under(order);
        let is_plain = self.covered >= FEWEST_MOVES
            && fit > self.fit * 2
            && fit * 10 >= self.covered * LEGAL * 8;
        (self.is_fixed && (is_plain || is_packed && fit > self.fit)).then_some(other)
    }
}

/// The symbols that most of some spellings are, and whether their meaning is fixed.
pub(super) fn alphabet(counts: &[(Spelling, usize)]) -> (Vec<String>, bool) {
    let mut symbols =
        Vec::from_iter(counts.iter().filter_map(|(spelling, count)| match spelling {
            Spelling::Symbol(symbol) => Some((symbol.as_str(), *count)),
            _ => None,
        }));
    let in_symbols: usize = symbols.iter().map(|(_, count)| count).sum();
    let in_words = counts.iter().map(|(_, count)| count).sum::<usize>() - in_symbols;
    let covered = |four: &[&str]| {
        symbols
            .iter()
            .filter(|(symbol, _)| four.contains(symbol))
            .map(|(_, count)| count)
            .sum::<usize>()
    };
    let known = KEYBOARDS
        .iter()
        .map(|keys| (keys, true))
        .chain(NUMBERS.iter().map(|numbers| (numbers, false)));
    let (best, is_fixed) =
        first_best(known, |(four, _)| covered(*four)).unwrap_or((&NUMBERS[0], false));
    let in_best = covered(best);
    if in_words >= in_symbols && in_words > 0 {
        return (
            if is_fixed && in_best > 0 { best.map(String::from).into() } else { Vec::new() },
            true,
        );
    }
    symbols.order_by(|&(_, count)| std::cmp::Reverse(count));
    let in_commonest: usize = symbols.iter().take(4).map(|(_, count)| count).sum();
    // The codes of other keys, or the words of another language.
    let is_own =
        symbols.len() > 2 && in_symbols >= FEWEST_TO_PROVE && in_commonest * 10 >= in_symbols * 9;
    if is_own && in_best * 4 < in_commonest * 3 {
        let mut own = Vec::from_iter(symbols.iter().take(4).map(|(symbol, _)| symbol.to_string()));
        own.order_by(|symbol| (symbol.len(), symbol.clone()));
        return (own, false);
    }
    if in_best == 0 {
        (NUMBERS[0].map(String::from).into(), false)
    } else {
        (best.map(String::from).into(), is_fixed)
    }
}

/// Whether a column numbers the steps of each game.
pub(super) fn is_counting(sample: &Sample, column: usize) -> bool {
    let (mut rises, mut others) = (0, 0);
    for game in sample.games() {
        let numbers = Vec::from_iter(
            game.iter().filter_map(|trial| trial.value(column, Side::Before)?.whole()),
        );
        let rising = numbers.windows(2).filter(|two| two[0] + 1 == two[1]).count();
        rises += rising;
        others += numbers.windows(2).filter(|two| two[0] != two[1]).count() - rising;
    }
    rises > 0 && rises >= 9 * others
}

/// Whether a column names all four directions at most steps, as a prompt does.
fn is_menu(sample: &Sample, column: usize) -> bool {
    let names_all = |(trial, ..): &(&Trial, _, _)| {
        let spellings = || values(&trial.fields, column).filter_map(Spelling::of);
        values(&trial.fields, column).nth(3).is_some()
            && Direction::ALL.iter().all(|&each| spellings().any(|own| own == Spelling::Word(each)))
    };
    sample.steps().filter(names_all).count() * 2 > sample.steps().count()
}

/// The columns of moves, the surest first.
pub(super) fn find(
    sample: &Sample,
    columns: &Columns,
    pins: &Pins,
    reading: &Reading,
) -> Vec<Moves> {
    let weigh = |trial: &Trial| match trial.step() {
        Some((from, to)) => Direction::ALL.map(|direction| match Link::by(direction, &from, &to) {
            Link::Legal | Link::Same => LEGAL,
            Link::Near => {
                1 + usize::from(from.slide(direction).board.differences(&to).count() <= 1)
            }
            Link::None => 0,
        }),
        None => [0; 4],
    };
    // A lone step may have its move above its first board.
    let lone = match &sample.0[..] {
        [above, step, _] => {
            Some(Trial { fields: [&above.fields[..], &step.fields].concat(), ..*step })
        }
        _ => None,
    };
    let steps = Vec::from_iter(
        sample
            .0
            .iter()
            .map(|trial| lone.as_ref().filter(|_| trial.step().is_some()).unwrap_or(trial))
            .filter(|trial| trial.step().is_some() || trial.to.is_none())
            .map(|trial| (trial, weigh(trial))),
    );
    let moved = sample.steps().filter(|(_, from, to)| from != to).count();
    let mut is_present = vec![false; columns.list.len()];
    for field in sample.0.iter().flat_map(|trial| &trial.fields) {
        is_present[field.column] = true;
    }

    let mut found = Vec::new();
    for (index, column) in columns.list.iter().enumerate().filter(|(index, _)| is_present[*index]) {
        let (words, pinned) = (&column.words, pins.role_of(index, column));
        let is_free =
            pinned.is_none() && !pins.is_settled(Role::Move) && column.scope == Scope::Step;
        if pinned != Some(Role::Move)
            && !(is_free && (words.may_be_move() || Role::by_name(column) == Role::Unused))
        {
            continue;
        }
        if pinned.is_none() && is_menu(sample, index) {
            continue;
        }
        let mut moves = Moves::new(index, &steps, reading);
        let is_event = |spelling: &Spelling| matches!(spelling, Spelling::Symbol(word) if EVENTS.split(' ').any(|event| event == word));
        let is_spelt_out =
            moves.symbols.is_empty() || moves.support.len() > 1 || words.may_be_move();
        let is_number = words.is_counter()
            && is_counting(sample, index)
            && (moves.covered > 3 || !moves.fits(10) || moves.support.len() > 4)
            || words.is_move_count()
                && sample.values(index).count() * 2
                    <= moved.max(2) * usize::from(moves.covered < moved.max(1) || !moves.fits(10));
        moves.is_named = pinned.is_some()
            || words.is_move() && !is_number && !moves.support.keys().any(is_event);
        // A column that is called a move, or spells moves out, is one however badly it fits. Any
        // other has to prove it.
        let is_taken = moves.is_named
            || !words.is_aside()
                && !is_number
                && moves.covered * 2 >= moved.max(1)
                && if moves.is_fixed {
                    is_spelt_out
                } else {
                    moves.fits(if words.may_be_move() { 6 } else { 9 })
                        && (words.may_be_move()
                            || moved >= FEWEST_TO_PROVE && moves.support.len() > 1)
                };
        if is_taken {
            found.push(moves);
        }
    }
    found.order_by(|moves| {
        std::cmp::Reverse((
            moves.fits(5) && moves.covered > 0,
            moves.is_fixed,
            moves.is_named,
            moves.fit,
        ))
    });
    // Beside moves that are spelt out, a number that fits badly counts them.
    let has_words = found.first().is_some_and(|first| first.is_fixed);
    let mut rank = 0;
    found.retain(|moves| {
        rank += 1;
        let may_count =
            has_words && !moves.is_fixed && columns.list[moves.column].words.is_counter();
        rank == 1 || !may_count && (moves.is_named && moves.covered > 0 || moves.fits(10))
    });
    found
}
