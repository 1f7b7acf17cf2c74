//! The games of a step log, in the order in which they begin.

use std::collections::{BTreeMap, HashMap};

use super::game::{Earlier, Game};
use super::infer::Layout;
use super::intervals::{Interval, Lanes};
use super::rows::Rows;
use crate::ReadError;
use crate::read::Imported;

pub(super) struct Games<'a> {
    rows: Option<Rows<'a>>,
    lanes: Lanes,
    layout: Layout,
    max_size: usize,
    /// The game in each lane, with its number and first line.
    open: HashMap<u64, (u64, u64, Game)>,
    /// Games wait here until those that began before them have ended.
    ended: BTreeMap<u64, Imported>,
    begun: u64,
    yielded: u64,
    earlier: Earlier,
}

impl<'a> Games<'a> {
    pub(super) fn new(rows: Rows<'a>, layout: Layout, max_size: usize) -> Self {
        let lanes = Lanes::new(layout.chain.clone());
        let (open, ended, begun, yielded, earlier) = Default::default();
        Self { rows: Some(rows), lanes, layout, max_size, open, ended, begun, yielded, earlier }
    }

    fn take(&mut self, interval: &Interval) {
        if let Some((.., game)) = self.open.get_mut(&interval.lane)
            && game.goes_on(interval, &self.layout, self.max_size)
        {
            return;
        }
        if let Some((number, line, game)) = self.open.remove(&interval.lane) {
            let replay = game.end(&self.layout, &mut self.earlier, self.max_size);
            self.ended.insert(number, (Some(line), replay));
        }
        if let Some(first) = interval.to {
            self.begun += 1;
            let game = Game::begin(interval, first, &self.layout);
            self.open.insert(interval.lane, (self.begun, interval.to_line, game));
        }
    }
}

impl Iterator for Games<'_> {
    type Item = Imported;

    fn next(&mut self) -> Option<Imported> {
        let mut intervals = Vec::new();
        loop {
            if let Some(game) = self.ended.remove(&(self.yielded + 1)) {
                self.yielded += 1;
                return Some(game);
            }
            let mut damage: Option<(Option<u64>, ReadError)> = None;
            match self.rows.as_mut()?.next() {
                Some(Ok(row)) => self.lanes.push(row, &mut intervals),
                // The games so far are judged up to the damage, and taken up again after it.
                end_or_damage => {
                    self.lanes.close(&mut intervals);
                    damage = end_or_damage.and_then(Result::err);
                    self.rows.take_if(|_| damage.is_none());
                }
            }
            intervals.drain(..).for_each(|interval| self.take(&interval));
            if let Some((line, error)) = damage {
                self.begun += 1;
                self.ended.insert(self.begun, (line, Err(error)));
            }
        }
    }
}
