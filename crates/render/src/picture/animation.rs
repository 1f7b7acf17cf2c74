//! Animated SVG, in SMIL, which needs no script and plays inside an `<img>`.
//!
//! Each cell is one group that holds every tile it ever shows. In a move the group slides to where
//! its tile goes, then jumps back as it changes to the tile of the next board. So a longer game
//! lengthens the lists of times, and adds no tiles for the browser to draw.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tileproof_core::{Cell, Tile};

use super::layout::{self, Slot};
use super::shapes::{self, Point};
use super::svg::{document, elements};
use crate::diagram::Diagram;
use crate::palette::Theme;
use crate::panel::{Mark, Panel};

/// Time is counted in ticks. Each panel is shown for this many.
const PANEL: usize = 10;
/// The slide takes the last ticks of the panel before it.
const SLIDE: usize = 4;
/// Merged and new tiles grow to size in the first ticks of their panel.
const GROW: usize = 3;
/// The last panel stays this much longer before the loop starts again.
const REST: usize = 4 * PANEL;

impl Diagram {
    /// An SVG picture that shows the panels in turn, each for `delay`, and then starts again.
    /// Tiles slide into a panel made by [`Panel::moved`]. A viewer that cannot animate shows the
    /// first panel.
    pub fn animated_svg(&self, delay: Duration) -> String {
        let [first, _, ..] = self.panels.as_slice() else { return self.svg() };
        let ticks = self.panels.len() * PANEL + REST;
        let millis = delay.as_millis().max(1) * ticks as u128 / PANEL as u128;
        let theme = self.theme;
        let timeline = Keyframes { panels: &self.panels, ticks, millis, theme };

        let slot = Slot::of(self);
        let mut size = slot.picture_size(1, 1);
        let corner = slot.corner(0, 0);
        let caption = layout::caption(self, &mut size);
        let board = slot.board_corner(corner);
        let center = |cell| board + shapes::center(cell);
        let mut body = elements(shapes::card(theme, size));
        body += &elements([shapes::board(theme, board, &first.grid)]);
        body += &elements(first.grid.cells().map(|cell| shapes::empty_cell(theme, center(cell))));
        body.extend(first.grid.cells().map(|cell| timeline.cell(cell, center(cell))));
        body += &timeline.overlays(board);
        body += &elements(caption);
        for (index, panel) in self.panels.iter().enumerate() {
            body += &timeline.shown([index], SLIDE, &elements(slot.heading(corner, panel)));
        }
        document(size, &self.description(), &body)
    }
}

struct Keyframes<'a> {
    panels: &'a [Panel],
    ticks: usize,
    millis: u128,
    theme: Theme,
}

impl Keyframes<'_> {
    /// What stands still above the tiles of the board at `corner`. Each shape is written once.
    fn overlays(&self, corner: Point) -> String {
        let mut overlays = BTreeMap::<String, Vec<usize>>::new();
        for (index, panel) in self.panels.iter().enumerate() {
            let mut add = |group: String| overlays.entry(group).or_default().push(index);
            for cell in panel.grid.cells() {
                let center = corner + shapes::center(cell);
                if panel.grid.is_unknown(cell) {
                    add(elements(shapes::muted_tile(self.theme, center, None)));
                }
                if panel.has_mark(cell, Mark::Chosen) {
                    add(elements([shapes::cell_frame(self.theme, center, Mark::Chosen)]));
                }
            }
            for arrow in layout::path_arrows(self.theme, corner, panel) {
                add(elements(arrow));
            }
        }
        // Backwards, a `<rect>` comes before the `<polygon>` of an arrow that crosses it.
        overlays.into_iter().rev().map(|(group, indexes)| self.shown(indexes, 0, &group)).collect()
    }

    /// Everything that happens in one cell.
    fn cell(&self, cell: Cell, Point(x, y): Point) -> String {
        let tiles: BTreeSet<Tile> = self.panels.iter().filter_map(|p| p.grid.get(cell)).collect();
        let mut group = format!("<g transform=\"translate({x} {y})\">\n");
        group += &self.transform("translate", "0", self.slides(cell));
        group += &self.transform("scale", "1", self.growth(cell));
        for tile in tiles {
            let holds_it = |&index: &usize| self.panels[index].grid.get(cell) == Some(tile);
            let drawn = elements(shapes::tile(self.theme, Point(0, 0), tile));
            group += &self.shown((0..self.panels.len()).filter(holds_it), 0, &drawn);
        }
        group + "</g>\n"
    }

    fn slides(&self, cell: Cell) -> Vec<(usize, String)> {
        let mut keys = Vec::new();
        for (index, pair) in self.panels.windows(2).enumerate() {
            let motions = pair[1].direction.map(|direction| pair[0].grid.motions(direction));
            if let Some(motion) = motions.iter().flatten().find(|m| m.from == cell && m.to != cell)
            {
                let from = shapes::center(cell);
                let to = shapes::center(motion.to);
                let offset = format!("{} {}", to.0 - from.0, to.1 - from.1);
                let end = (index + 1) * PANEL;
                keys.extend([(end - SLIDE, "0".into()), (end, offset), (end, "0".into())]);
            }
        }
        keys
    }

    fn growth(&self, cell: Cell) -> Vec<(usize, String)> {
        let mut keys = Vec::new();
        for (index, panel) in self.panels.iter().enumerate().skip(1) {
            let scales = [(Mark::Merged, "1.15"), (Mark::Spawned, "0.3")];
            let mut scales = scales.into_iter().filter(|&(mark, _)| panel.has_mark(cell, mark));
            let Some((_, scale)) = scales.next() else { continue };
            let start = index * PANEL;
            keys.extend([(start, "1".into()), (start, scale.into()), (start + GROW, "1".into())]);
        }
        keys
    }

    /// A transform that passes through `keys`, and is `still` at both ends of the loop.
    fn transform(&self, kind: &str, still: &str, mut keys: Vec<(usize, String)>) -> String {
        if keys.is_empty() {
            return String::new();
        }
        keys.insert(0, (0, still.into()));
        keys.push((self.ticks, still.into()));
        let timing = self.timing(&keys);
        format!(
            "<animateTransform attributeName=\"transform\" type=\"{kind}\" additive=\"sum\" {timing}/>\n"
        )
    }

    /// `content`, displayed during the panels with these ascending indexes, but `early` by so many
    /// ticks.
    fn shown(
        &self,
        indexes: impl IntoIterator<Item = usize>,
        early: usize,
        content: &str,
    ) -> String {
        let start = |index: usize| (index * PANEL).saturating_sub(early);
        let mut keys = vec![(0, "none".to_owned())];
        for index in indexes {
            // Hiding it only to show it again at once is left out.
            let was_shown = keys.pop_if(|(tick, _)| *tick == start(index)).is_some() && index > 0;
            if !was_shown {
                keys.push((start(index), "inline".into()));
            }
            if index + 1 < self.panels.len() {
                keys.push((start(index + 1), "none".into()));
            }
        }
        let at_first = &keys[0].1;
        let timing = self.timing(&keys);
        format!(
            "<g display=\"{at_first}\">\
             <animate attributeName=\"display\" calcMode=\"discrete\" {timing}/>\n{content}</g>\n"
        )
    }

    fn timing(&self, keys: &[(usize, String)]) -> String {
        let fraction = |&(tick, _): &(usize, String)| match tick {
            0 => "0".into(),
            _ if tick == self.ticks => "1".into(),
            _ => format!("0.{:07}", tick as u64 * 10_000_000 / self.ticks as u64),
        };
        let times = keys.iter().map(fraction).collect::<Vec<_>>().join(";");
        let values = keys.iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(";");
        let millis = self.millis;
        format!(r#"dur="{millis}ms" repeatCount="indefinite" keyTimes="{times}" values="{values}""#)
    }
}
