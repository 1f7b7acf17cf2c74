//! Finds the field with the moves, and what its values mean.

use std::collections::BTreeMap;

use tileproof_core::Direction;

use super::{Mismatch, Sample};
use crate::error::quote;
use crate::import::steps::intervals::Interval;
use crate::import::steps::link::Link;
use crate::import::steps::names::{Words, direction_in};
use crate::import::steps::rows::Value;
use crate::{Action, Reading};

/// A value of the move field.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Logged {
    Named(Direction),
    Undo,
    /// A number, a letter or a word of another language.
    Symbol(String),
}

impl Logged {
    pub(crate) fn of(value: &Value) -> Option<Self> {
        let only = |mut items: Vec<Self>| items.pop().filter(|_| items.is_empty());
        match value {
            Value::Directions(set) => only(set.iter().map(Self::Named).collect()),
            Value::List(one) if one.len() == 1 => Some(Self::Symbol(one[0].to_string())),
            Value::List(flags) => only(
                (0..flags.len())
                    .filter(|&n| flags[n] != 0)
                    .map(|n| Self::Symbol(n.to_string()))
                    .collect(),
            ),
            _ => value.symbol().map(|text| match direction_in(&text) {
                Some(direction) => Self::Named(direction),
                None if text.eq_ignore_ascii_case("undo") => Self::Undo,
                None => Self::Symbol(text.to_lowercase()),
            }),
        }
    }
}

pub(crate) struct Moves {
    name: String,
    /// What each symbol means, lowest first.
    pub symbols: Vec<(String, Direction)>,
    /// Whether the moves are right only if the boards are logged column by column.
    pub(super) is_transposed: bool,
    has_fixed_meaning: bool,
    pub(super) fit: usize,
}

/// Letters keep their meaning, in the order of [`Direction::ALL`].
const KEYBOARDS: [[&str; 4]; 4] =
    [["u", "r", "d", "l"], ["w", "d", "s", "a"], ["k", "l", "j", "h"], ["n", "e", "s", "w"]];

/// Every order of the directions, starting with ours.
pub(super) fn orders() -> impl Iterator<Item = [Direction; 4]> {
    let all = (0..256).map(|code| [6, 4, 2, 0].map(|shift| Direction::ALL[code >> shift & 3]));
    all.filter(|order| Direction::ALL.iter().all(|each| order.contains(each)))
}

/// How well each direction explains the steps that have one value.
type Support = [usize; 4];

const LEGAL: usize = 3;

pub(super) fn find(sample: &Sample, reading: &Reading) -> Result<Option<Moves>, Mismatch> {
    let support = |(interval, from, to)| {
        let weight = |direction| match Link::by(direction, &from, &to) {
            Link::Legal | Link::Same => LEGAL,
            Link::Near => {
                1 + usize::from(from.slide(direction).board.differences(&to).count() <= 1)
            }
            Link::None => 0,
        };
        (interval, from != to, Direction::ALL.map(weight))
    };
    let steps: Vec<(&Interval, bool, Support)> = sample.steps().map(support).collect();
    let moved = steps.iter().filter(|(_, has_moved, _)| *has_moved).count();

    let mut best: Option<(bool, Moves)> = None;
    for name in sample.choices(&reading.move_field)? {
        let mut by_value = BTreeMap::<Logged, (usize, Support)>::new();
        let (mut attainable, mut numbers) = (0, Vec::new());
        for (interval, has_moved, support) in &steps {
            let value = interval.values(name).rev().find_map(Logged::of);
            attainable +=
                support.iter().max().filter(|_| *has_moved || value.is_some()).unwrap_or(&0);
            numbers.extend(interval.values(name).next().and_then(Value::whole));
            if let Some(value) = value {
                let (count, total) = by_value.entry(value).or_default();
                (*count, *total) = (*count + 1, [0, 1, 2, 3].map(|d| total[d] + support[d]));
            }
        }
        let is_named = reading.move_field.is_some() || Words::of(name).is_move();
        let Some((moves, covered)) = interpret(name, &by_value, reading) else { continue };
        let is_counter = numbers.len() > 2
            && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        // A field that is called a move is one however badly it fits; any other has to prove it.
        let is_accepted = match is_named {
            true => {
                // Numbers may stand for any direction, so those that fit none are not moves.
                let is_free = !moves.has_fixed_meaning
                    && reading.move_field.is_none()
                    && reading.numbering.is_none();
                (!is_free || moves.fit * 3 >= attainable * 2)
                    && covered * 2 >= moved.max(1)
                    && (!is_counter
                        || reading.move_field.is_some()
                        || !Words::of(name).is_counter())
            }
            false => {
                moves.fit * 10 >= attainable * 8
                    && covered > 0
                    && if moves.symbols.is_empty() {
                        by_value.len() > 1 || moved < 8
                    } else {
                        by_value.len() > 1 && moved >= 8 && moves.fit * 10 >= attainable * 9
                    }
            }
        };
        // Where both fit, words are surer than numbers.
        let rank = |is_named, moves: &Moves| {
            (is_named && moves.fit * 2 > attainable, moves.fit, is_named, moves.symbols.is_empty())
        };
        if is_accepted
            && best
                .as_ref()
                .is_none_or(|(was_named, best)| rank(is_named, &moves) > rank(*was_named, best))
        {
            best = Some((is_named, moves));
        }
    }
    match (best, &reading.move_field) {
        (None, Some(name)) if moved > 0 && !name.eq_ignore_ascii_case("none") => {
            Err(Mismatch::NoField(name.clone()))
        }
        (best, _) => Ok(best.map(|(_, moves)| moves)),
    }
}

/// The best meaning of a field's values, and the number of steps that it gives a move.
fn interpret(
    name: &str,
    by_value: &BTreeMap<Logged, (usize, Support)>,
    reading: &Reading,
) -> Option<(Moves, usize)> {
    let mut symbols =
        Vec::from_iter(by_value.iter().filter_map(|(value, (count, _))| match value {
            Logged::Symbol(symbol) => Some((symbol.as_str(), *count)),
            _ => None,
        }));
    symbols.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let in_symbols: usize = symbols.iter().map(|(_, count)| count).sum();
    let in_words = by_value.values().map(|(count, _)| count).sum::<usize>() - in_symbols;
    let covered_by = |four: &[&str]| {
        symbols
            .iter()
            .filter(|(symbol, _)| four.contains(symbol))
            .map(|(_, count)| count)
            .sum::<usize>()
    };
    let best_of = |sets: &[[&'static str; 4]]| {
        sets.iter()
            .rev()
            .copied()
            .max_by_key(|set| covered_by(set))
            .filter(|set| covered_by(set) * 10 >= in_symbols * 8)
    };

    let (four, has_fixed_meaning) =
        match (best_of(&KEYBOARDS), best_of(&[["0", "1", "2", "3"], ["1", "2", "3", "4"]])) {
            _ if in_words >= in_symbols => (Vec::new(), true),
            (Some(keys), _) => (keys.to_vec(), true),
            (_, Some(numbers)) => (numbers.to_vec(), false),
            _ => {
                let mut commonest =
                    Vec::from_iter(symbols.iter().take(4).map(|&(symbol, _)| symbol));
                commonest.sort_by_key(|symbol| (symbol.len(), *symbol));
                // A few numbers that hardly repeat are counts or ids.
                let is_numeric = commonest.iter().all(|symbol| symbol.parse::<f64>().is_ok());
                (!is_numeric || in_symbols >= 12).then_some(())?;
                (covered_by(&commonest) * 10 >= in_symbols * 9).then_some((commonest, false))?
            }
        };
    let moves_under = |order: [Direction; 4], is_transposed: bool| {
        let mut moves = Moves {
            name: name.into(),
            symbols: four.iter().map(|symbol| symbol.to_string()).zip(order).collect(),
            is_transposed,
            has_fixed_meaning,
            fit: 0,
        };
        let explained = by_value.iter().filter_map(|(value, (_, support))| {
            let direction = moves.direction(value)?;
            Some(support[if is_transposed { direction.transposed() } else { direction } as usize])
        });
        moves.fit = explained.sum();
        moves
    };
    let covered = in_words + covered_by(&four);
    let moves = match reading.numbering {
        _ if has_fixed_meaning => {
            // One wrong direction is a fault; only a whole log of them is a matter of layout.
            let (straight, turned) =
                (moves_under(Direction::ALL, false), moves_under(Direction::ALL, true));
            if covered >= 4
                && turned.fit > straight.fit * 2
                && turned.fit * 10 >= covered * LEGAL * 8
            {
                turned
            } else {
                straight
            }
        }
        Some(numbering) => moves_under(numbering.0, false),
        None => orders()
            .map(|order| moves_under(order, false))
            .reduce(|best, next| if next.fit > best.fit { next } else { best })?,
    };
    Some((moves, covered))
}

impl Moves {
    pub(crate) fn direction(&self, value: &Logged) -> Option<Direction> {
        match value {
            Logged::Named(direction) => Some(*direction),
            Logged::Undo => None,
            Logged::Symbol(text) => self
                .symbols
                .iter()
                .find(|(symbol, _)| symbol == text)
                .map(|(_, direction)| *direction),
        }
    }

    /// The last move in an interval. Any before it were refused, or the board would have been shown.
    pub(crate) fn action(&self, interval: &Interval) -> Option<Action> {
        let mut values = interval.values(&self.name).rev().filter_map(Logged::of);
        values.find_map(|value| {
            if value == Logged::Undo {
                Some(Action::Undo)
            } else {
                self.direction(&value).map(Action::Move)
            }
        })
    }

    pub(super) fn description(&self) -> String {
        let meanings = Vec::from_iter(
            self.symbols
                .iter()
                .map(|(symbol, direction)| format!("{} {direction}", symbol.escape_debug())),
        );
        let meanings =
            if meanings.is_empty() { String::new() } else { format!(" ({})", meanings.join(", ")) };
        format!("move {}{meanings}", quote(&self.name))
    }
}
