//! The games of a log, in the order in which they begin.

use super::front::FrontEnd;
use super::plan::Plan;
use crate::decoder::OnLine;
use crate::{ReadOptions, Replay};

pub(super) struct Games<'a> {
    plan: Plan,
    rows: Option<Box<dyn FrontEnd + 'a>>,
    name: String,
    options: ReadOptions,
}

impl<'a> Games<'a> {
    pub(super) fn new(
        mut plan: Plan,
        mut rows: Box<dyn FrontEnd + 'a>,
        name: &str,
        options: &ReadOptions,
    ) -> Self {
        if let Some(turned) = plan.turned_rows.take() {
            rows = Box::new(turned.into_iter());
        }
        Self { plan, rows: Some(rows), name: name.into(), options: options.clone() }
    }
}

impl Iterator for Games<'_> {
    type Item = OnLine<Replay>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(game) = self.plan.binder.next_game() {
                return Some(game);
            }
            if self.plan.advance(&mut **self.rows.as_mut()?).is_none() {
                self.rows = None;
                let Plan { binder, columns, .. } = &self.plan;
                self.options
                    .explain(&self.name, || binder.ledger.explanation(&binder.schema, columns));
            }
        }
    }
}
