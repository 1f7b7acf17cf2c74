//! Finds the fields that observe a step: its score, reward, end flag and legal moves.

use tileproof_core::{Board, Direction, Directions};

use super::moves::{Logged, Moves, orders};
use super::{Mismatch, Sample};
use crate::Reading;
use crate::error::quote;
use crate::import::steps::intervals::Interval;
use crate::import::steps::link;
use crate::import::steps::names::Words;
use crate::import::steps::rows::Value;

/// A field, and which of an interval's two boards it speaks of.
pub(crate) struct Column {
    pub name: String,
    pub is_of_start: bool,
}

impl Column {
    /// Of several values, the one nearest to its board.
    pub(crate) fn value<'a>(&self, interval: &'a Interval) -> Option<&'a Value> {
        let mut values = interval.values(&self.name).filter(|value| **value != Value::Blank);
        if self.is_of_start { values.next() } else { values.next_back() }
    }

    fn both_ways(name: &str) -> [Self; 2] {
        [true, false].map(|is_of_start| Self { name: name.into(), is_of_start })
    }

    fn number(&self, interval: &Interval) -> Option<f64> {
        self.value(interval)?.number()
    }

    fn board(&self, interval: &Interval) -> Option<Board> {
        if self.is_of_start { interval.from } else { interval.to.map(|(board, _)| board) }
    }
}

/// A legal step, between the steps around it.
struct Scoring<'a> {
    around: [Option<&'a Interval>; 3],
    points: f64,
}

impl Scoring<'_> {
    /// A column's value for the board before the step, or the one after it.
    fn number(&self, column: &Column, is_after: bool) -> Option<f64> {
        column.number(self.around[usize::from(column.is_of_start) + usize::from(is_after)]?)
    }

    fn growth(&self, column: &Column) -> Option<f64> {
        // The first step of a game may have no score before it.
        let is_first = self.around[1]
            .and_then(|step| step.from)
            .is_some_and(|board| board.score_ceiling() == 0);
        Some(
            self.number(column, true)?
                - self.number(column, false).filter(|_| !is_first).or(is_first.then_some(0.0))?,
        )
    }
}

/// The fields that count points.
pub(super) struct Points {
    pub score: Option<Column>,
    pub reward: Option<Column>,
    /// The scoring steps that they explain, and then all the steps that the score keeps up with.
    pub fit: (usize, usize),
    pub notes: Vec<String>,
}

pub(super) fn points(sample: &Sample, reading: &Reading) -> Result<Points, Mismatch> {
    let intervals = Vec::from_iter(sample.intervals.iter().filter(|interval| {
        !(interval.fields.is_empty() && interval.from == interval.to.map(|to| to.0))
    }));
    let legal = Vec::from_iter(intervals.iter().enumerate().filter_map(|(at, interval)| {
        let points = link::points(&interval.from?, &interval.to?.0)? as f64;
        let around = [at.wrapping_sub(1), at, at + 1]
            .map(|at| intervals.get(at).copied().filter(|other| other.lane == interval.lane));
        Some(Scoring { around, points })
    }));
    let scoring = Vec::from_iter(legal.iter().filter(|step| step.points > 0.0));
    let in_step = |column: &Column| {
        legal.iter().filter(|step| step.growth(column) == Some(step.points)).count()
    };
    let as_total = |column: &Column| {
        scoring.iter().filter(|step| step.growth(column) == Some(step.points)).count()
    };
    let as_gain = |column: &Column| {
        scoring.iter().filter(|step| step.number(column, true) == Some(step.points)).count()
    };
    let as_tile_sum = |column: &Column| {
        intervals
            .iter()
            .filter(|interval| {
                column
                    .board(interval)
                    .is_some_and(|board| column.number(interval) == Some(board.tile_sum() as f64))
            })
            .count()
    };
    // Where the points do not tell, as in a very short log, the right score is the possible one.
    let possible = |column: &Column| {
        let is_too_high = |interval: &&&Interval| {
            column
                .board(interval)
                .zip(column.number(interval))
                .is_some_and(|(board, score)| score > board.score_ceiling() as f64)
        };
        intervals.len() - intervals.iter().filter(is_too_high).count()
    };
    let explained = |column: &Column| as_total(column).max(as_tile_sum(column).saturating_sub(1));
    let is_proved = |fit: usize| scoring.len() >= 5 && fit * 10 >= scoring.len() * 8;
    let numbers = |name: &str| {
        Vec::from_iter(intervals.iter().filter_map(|interval| {
            Column { name: name.into(), is_of_start: true }.number(interval)
        }))
    };
    let as_score = |name: &str| {
        Column::both_ways(name)
            .into_iter()
            .max_by_key(|column| (explained(column), possible(column), in_step(column)))
    };
    let as_reward = |name: &str| Column::both_ways(name).into_iter().max_by_key(as_gain);

    let (mut scores, mut gains, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for name in sample.choices(&reading.score_field)? {
        let (Some(column), Some(gain), numbers) = (as_score(name), as_reward(name), numbers(name))
        else {
            continue;
        };
        let (is_named, fit) = (Words::of(name).is_running_score(), as_total(&column));
        match () {
            _ if reading.score_field.is_some() => scores.push((true, fit, column)),
            _ if numbers.is_empty() || !is_named && !is_proved(fit) => {}
            _ if as_gain(&gain) > fit.max(1) => gains.push(name),
            _ if numbers.iter().any(|number| number.fract() != 0.0 || *number < 0.0)
                && !is_proved(fit) =>
            {
                notes.push(format!("the field {} has fractions or negative numbers, so it was not read as the score", quote(name)));
            }
            _ => scores.push((is_named, fit, column)),
        }
    }
    // The field that is plainly called the score answers for it, even if another fits better.
    let score = scores.into_iter().rev().max_by_key(|(is_named, fit, column)| {
        (column.name.eq_ignore_ascii_case("score"), *is_named, *fit)
    });
    let score = score.map(|(.., column)| column);

    let is_named = |name: &str| {
        reading.reward_field.is_some() || Words::of(name).is_reward() || gains.contains(&name)
    };
    let rewards = sample
        .choices(&reading.reward_field)?
        .into_iter()
        .rev()
        .filter(|name| !numbers(name).is_empty())
        .filter_map(as_reward);
    let rewards = rewards.filter(|column| is_named(&column.name) || is_proved(as_gain(column)));
    let reward = rewards.max_by_key(|column| {
        (Words::of(&column.name).has("reward"), is_named(&column.name), as_gain(column))
    });
    // A shaped reward fits neither way, and belongs to its own step.
    let reward = reward.map(|column| Column {
        is_of_start: column.is_of_start && is_proved(as_gain(&column)),
        ..column
    });
    let fit = score.as_ref().map_or(0, explained) + reward.as_ref().map_or(0, as_gain);
    let fit = (fit, score.as_ref().map_or(0, in_step));
    Ok(Points { score, reward, fit, notes })
}

/// The flag that ends a game.
pub(crate) struct End {
    pub column: Column,
    /// Whether it may also mean that the episode was cut off.
    pub is_loose: bool,
}

/// Only a record with no board after its move `may_be_of_start`.
pub(super) fn end(
    sample: &Sample,
    reading: &Reading,
    may_be_of_start: bool,
) -> Result<Option<End>, Mismatch> {
    let names = sample.choices(&reading.done_field)?;
    let is_flag = |name: &&str| {
        sample
            .intervals
            .iter()
            .any(|interval| interval.values(name).any(|value| value.flag().is_some()))
    };
    let named = |is: fn(&Words) -> bool| {
        names.iter().copied().filter(is_flag).find(|name| is(&Words::of(name)))
    };
    let pinned = reading.done_field.as_ref().and(names.first().copied());
    let Some(name) = pinned.or(named(Words::is_over)).or(named(Words::is_done)) else {
        return Ok(None);
    };
    let agreement = |column: &Column| {
        let told = sample.intervals.iter().filter_map(|interval| {
            let board = column.board(interval).filter(|board| {
                column.is_of_start
                    || interval.from.is_none_or(|from| !super::is_restart(&from, board))
            })?;
            Some((column.value(interval)?.flag()?, board.is_stuck()))
        });
        told.map(|(flag, is_stuck)| if flag != is_stuck { -1 } else { i64::from(flag) })
            .sum::<i64>()
    };
    let column = Column::both_ways(name)
        .into_iter()
        .filter(|column| may_be_of_start || !column.is_of_start)
        .max_by_key(agreement);
    Ok(column.map(|column| End { column, is_loose: !Words::of(name).is_over() }))
}

/// A field that lists the legal moves.
pub(crate) struct Mask {
    pub column: Column,
    /// The directions of its four flags.
    order: [Direction; 4],
    /// Whether it has four flags, and not a list of moves.
    has_flags: bool,
    lists_illegal: bool,
}

impl Mask {
    pub(crate) fn legal_moves(
        &self,
        interval: &Interval,
        moves: Option<&Moves>,
    ) -> Option<Directions> {
        let listed: Directions = match self.column.value(interval)? {
            Value::Directions(set) => *set,
            Value::List(flags) if self.has_flags => self
                .order
                .into_iter()
                .zip(flags)
                .filter(|(_, flag)| **flag != 0)
                .map(|(d, _)| d)
                .collect(),
            Value::List(numbers) => numbers
                .iter()
                .map(|number| moves?.direction(&Logged::Symbol(number.to_string())))
                .collect::<Option<_>>()?,
            _ => return None,
        };
        Some(
            Direction::ALL
                .into_iter()
                .filter(|&direction| listed.contains(direction) != self.lists_illegal)
                .collect(),
        )
    }
}

pub(super) fn masks(sample: &Sample, moves: Option<&Moves>) -> Vec<Mask> {
    let numbered =
        moves.filter(|moves| moves.symbols.iter().all(|(symbol, _)| symbol.parse::<u8>().is_ok()));
    let numbering = numbered.and_then(|moves| {
        <[Direction; 4]>::try_from(Vec::from_iter(moves.symbols.iter().map(|(_, d)| *d))).ok()
    });
    let trial = Vec::from_iter(sample.intervals.iter().take(1000).map(|interval| {
        (
            interval,
            [interval.to.map(|to| to.0), interval.from]
                .map(|board| board.map(|board| board.legal_moves())),
        )
    }));
    let mask = |name: &String| {
        let (words, values) =
            (Words::of(name), sample.intervals.iter().flat_map(|interval| interval.values(name)));
        let has_flags = values.clone().all(|value| !matches!(value, Value::List(list) if list.len() != 4 || list.iter().any(|&n| n > 1)));
        values.clone().find(|value| matches!(value, Value::List(_) | Value::Directions(_)))?;
        let candidates = orders()
            .filter(|&order| numbering.is_none_or(|known| known == order))
            .flat_map(|order| {
                let lists_illegal = words.has("illegal invalid");
                Column::both_ways(name).map(|column| Mask {
                    column,
                    order,
                    has_flags,
                    lists_illegal,
                })
            });
        let candidates = Vec::from_iter(
            candidates.filter(|mask| !(mask.column.is_of_start && words.has("next"))),
        );
        candidates.into_iter().rev().max_by_key(|mask| {
            let told = trial.iter().filter_map(|(interval, legal)| {
                Some((
                    mask.legal_moves(interval, moves)?,
                    legal[usize::from(mask.column.is_of_start)]?,
                ))
            });
            told.filter(|(logged, legal)| logged == legal).count()
        })
    };
    sample
        .names
        .iter()
        .filter(|name| Words::of(name).is_legal_moves())
        .filter_map(mask)
        .take(2)
        .collect()
}
