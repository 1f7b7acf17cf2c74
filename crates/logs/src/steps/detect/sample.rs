//! The first rows of a log, with the names of their columns and what the user has said of them.

use std::sync::Arc;

use foldhash::HashMap;
use tileproof_core::Direction;
use tileproof_record::ReadError;
use tileproof_record::names::{Certainty, Name, Role};

use super::pins::Pins;
use crate::parse::csv::stem;
use crate::parse::{ColumnBatch, Join, Scope};
use crate::spelling::direction_in;
use crate::{Order, ReadOptions};

pub(super) struct Sample<'a> {
    pub batch: ColumnBatch,
    /// One for each column of the log.
    pub names: Vec<Name>,
    pub pins: Pins,
    /// The moves and masks that are spread over several columns.
    pub joins: Vec<Join>,
    pub is_whole: bool,
    pub is_prose: bool,
    pub order: Order,
    pub options: &'a ReadOptions,
}

impl<'a> Sample<'a> {
    pub(super) fn new(
        mut batch: ColumnBatch,
        is_whole: bool,
        is_prose: bool,
        options: &'a ReadOptions,
    ) -> Result<Self, ReadError> {
        let mut joins = Vec::new();
        for (name, parts) in spread_fields(&batch) {
            batch.join(&name, &parts);
            joins.push((
                name.into(),
                parts.iter().map(|&part| batch.columns[part].name.clone()).collect(),
            ));
        }
        let names = batch.columns.iter().map(|column| Name::of(&column.name)).collect();
        let pins = Pins::new(&options.reading, &batch)?;
        Ok(Self {
            batch,
            names,
            pins,
            joins,
            is_whole,
            is_prose,
            order: Order::OldestFirst,
            options,
        })
    }

    pub(super) fn name(&self, column: usize) -> &Arc<str> {
        &self.batch.columns[column].name
    }

    /// The columns of the steps to which the user has given no role.
    pub(super) fn free_columns(&self) -> impl Iterator<Item = usize> + Clone {
        let is_free = |&column: &usize| {
            self.batch.columns[column].scope == Scope::Step && self.pins.role_of(column).is_none()
        };
        (0..self.names.len()).filter(is_free)
    }
}

/// The columns of the steps that share a key, for each key that `split` gives. Each group is in the
/// order of the places that `split` gives.
pub(super) fn groups<P: Ord>(
    batch: &ColumnBatch,
    split: impl Fn(&str) -> Option<(String, P)>,
) -> Vec<(String, Vec<usize>)> {
    let mut groups = HashMap::<String, Vec<(P, usize)>>::default();
    for (index, column) in
        batch.columns.iter().enumerate().filter(|(_, column)| column.scope == Scope::Step)
    {
        if let Some((key, place)) = split(&column.name) {
            groups.entry(key).or_default().push((place, index));
        }
    }
    let in_order = |(key, mut parts): (String, Vec<(P, usize)>)| {
        tiny_sort::stable::sort(&mut parts);
        (key, Vec::from_iter(parts.into_iter().map(|(_, column)| column)))
    };
    let mut groups = Vec::from_iter(groups.into_iter().map(in_order));
    tiny_sort::stable::sort_by_key(&mut groups, |(_, columns)| columns[0]);
    groups
}

/// A name without its numbers, and those numbers.
pub(super) fn numbered(name: &str) -> Option<(String, Vec<u32>)> {
    let numbers = Vec::from_iter(
        name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()),
    );
    (!numbers.is_empty()).then(|| (stem(name), numbers))
}

/// The moves and masks that have a column for each direction, or for each axis.
fn spread_fields(batch: &ColumnBatch) -> Vec<(String, Vec<usize>)> {
    let by_direction = |name: &str| {
        let direction = direction_in(name)?;
        Some((
            name.get(..name.len().checked_sub(direction.name().len())?)?.to_owned(),
            direction as u8,
        ))
    };
    let by_axis = |name: &str| {
        name.strip_suffix(['x', 'y'])
            .filter(|key| key.ends_with('.'))
            .map(|key| (key.to_owned(), name.ends_with('y')))
    };
    let of_four = groups(batch, numbered)
        .into_iter()
        .filter(|(key, _)| !key.is_empty())
        .chain(groups(batch, by_direction));
    let all = of_four
        .filter(|(_, parts)| parts.len() == Direction::ALL.len())
        .chain(groups(batch, by_axis).into_iter().filter(|(_, parts)| parts.len() == 2));
    let named = all.filter_map(|(key, parts)| {
        let key = Some(key.trim_matches(|c: char| !c.is_alphabetic()))
            .filter(|key| !key.is_empty())
            .unwrap_or("mask");
        let name = Name::of(key);
        let has_role = name.is(Role::LegalMoves, Certainty::Possible)
            || name.is(Role::Move, Certainty::Likely);
        let are_flags = parts.len() == 2
            || parts
                .iter()
                .all(|&part| batch.values(part).take(8).all(|(_, value)| value.flag().is_some()));
        (has_role && are_flags && batch.find(key, Scope::Step).is_none())
            .then(|| (key.to_owned(), parts))
    });
    named.collect()
}
