//! Finds the labels that give a direction in nearly every step, and so which column each label gets.
//!
//! A step has one move. In `wanted=up played=left`, the two labels must be kept apart, so that
//! detection can choose between them.

use foldhash::HashMap;
use tileproof_record::is_nearly_all;
use tileproof_record::names::{Certainty, Name, Role};

/// With fewer steps, two labels may meet by chance, as when a refused key precedes a move.
const FEWEST_STEPS: usize = 3;
const ENOUGH_STEPS: usize = 16;

/// Counts the labels of directions, from one board to the next.
#[derive(Default)]
pub(super) struct LabelCounts {
    /// How often each label has come since the last board.
    in_step: HashMap<String, usize>,
    /// The number of steps that have each label exactly once.
    steps_with: HashMap<String, usize>,
    steps: usize,
}

impl LabelCounts {
    pub(super) fn add(&mut self, label: &str) {
        *self.in_step.entry(label.into()).or_default() += 1;
    }

    pub(super) fn end_step(&mut self) {
        self.steps += usize::from(!self.in_step.is_empty());
        for (label, count) in std::mem::take(&mut self.in_step) {
            *self.steps_with.entry(label).or_default() += usize::from(count == 1);
        }
    }

    pub(super) fn has_enough(&self) -> bool {
        self.steps >= ENOUGH_STEPS
    }

    pub(super) fn regular_labels(mut self) -> RegularLabels {
        self.steps_with
            .retain(|_, count| self.steps >= FEWEST_STEPS && is_nearly_all(*count, self.steps));
        let labels = Vec::from_iter(self.steps_with.into_keys());
        let names_move = labels.iter().any(|label| Name::of(label).is(Role::Move, Certainty::Sure));
        RegularLabels { labels, names_move }
    }
}

/// The labels that give one direction in nearly every step.
#[derive(Default)]
pub(super) struct RegularLabels {
    labels: Vec<String>,
    /// Whether one of them surely names the move. A label of another kind is then only a remark.
    pub names_move: bool,
}

impl RegularLabels {
    /// Whether `label` is one of several, and so needs a column of its own.
    pub(super) fn has_rival(&self, label: &str) -> bool {
        self.labels.len() > 1 && !label.is_empty() && self.labels.iter().any(|own| own == label)
    }
}
