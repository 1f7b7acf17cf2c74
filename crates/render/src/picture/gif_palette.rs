//! The 256 colours of a GIF: those of its theme, and a few blends of them for smooth edges.

use std::collections::HashMap;

use tileproof_core::Tile;

use crate::palette::{Rgb, Theme};

/// The index that leaves a pixel as the frame before had it.
pub(super) const UNCHANGED: u8 = 255;
/// Larger tiles repeat the colours of smaller ones.
const LAST_EXPONENT: u8 = 17;
/// In how many steps one colour turns into another. Fewer steps compress better.
const LETTER_STEPS: u16 = 4;
const EDGE_STEPS: u16 = 2;

pub(super) struct GifPalette {
    colors: Vec<Rgb>,
    /// The index of each colour that was looked up.
    known: HashMap<Rgb, u8>,
}

impl GifPalette {
    pub(super) fn of(theme: Theme) -> Self {
        let palette = theme.palette();
        let mut colors = Vec::new();
        let mut blend = |from: Rgb, to: Rgb, steps: u16| {
            for step in 0..=steps {
                let mix = |from, to| {
                    ((u16::from(from) * (steps - step) + u16::from(to) * step) / steps) as u8
                };
                let color = Rgb(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2));
                if !colors.contains(&color) {
                    colors.push(color);
                }
            }
        };
        for tile in (1..=LAST_EXPONENT).flat_map(Tile::from_exponent) {
            blend(theme.fill(tile), theme.ink(tile), LETTER_STEPS);
            blend(theme.fill(tile), theme.board(), EDGE_STEPS);
        }
        blend(theme.background(), theme.text(), LETTER_STEPS);
        blend(palette.muted, theme.text(), LETTER_STEPS);
        blend(theme.background(), palette.edge, EDGE_STEPS);
        for color in [theme.background(), theme.empty(), palette.muted, palette.chosen] {
            blend(theme.board(), color, EDGE_STEPS);
        }
        Self { colors, known: HashMap::new() }
    }

    /// The colour table of the file.
    pub(super) fn table(&self) -> Vec<u8> {
        let mut table: Vec<u8> =
            self.colors.iter().flat_map(|color| [color.0, color.1, color.2]).collect();
        table.resize(3 * 256, 0);
        table
    }

    /// The index of the colour that is nearest to `color`.
    pub(super) fn index(&mut self, color: Rgb) -> u8 {
        let distance = |other: &Rgb| {
            let channels = [(color.0, other.0), (color.1, other.1), (color.2, other.2)];
            channels.iter().map(|&(own, other)| u32::from(own.abs_diff(other)).pow(2)).sum::<u32>()
        };
        let nearest = || (0..UNCHANGED).zip(&self.colors).min_by_key(|(_, other)| distance(other));
        *self.known.entry(color).or_insert_with(|| nearest().map_or(0, |(index, _)| index))
    }
}
