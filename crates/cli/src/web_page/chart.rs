//! A line chart in SVG.

use maud::{Markup, html};

/// The edges of the plot, in a picture of 800 by 296.
const LEFT: f64 = 70.0;
const RIGHT: f64 = 790.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 270.0;

/// The axes of a chart of some figure over the moves of a game.
pub(crate) struct Chart {
    pub moves: usize,
    /// A figure below this is drawn at the bottom.
    pub lowest: f64,
    pub highest: f64,
}

impl Chart {
    pub(crate) fn x(&self, number: usize) -> f64 {
        (LEFT + (RIGHT - LEFT) * number.min(self.moves) as f64 / self.moves.max(1) as f64).round()
    }

    pub(crate) fn y(&self, figure: f64) -> f64 {
        let share = (self.highest - figure.max(self.lowest)) / (self.highest - self.lowest);
        (TOP + (BOTTOM - TOP) * share).round()
    }

    /// A line through some moves and their figures.
    pub(crate) fn line(&self, class: &str, points: impl Iterator<Item = (usize, f64)>) -> Markup {
        let points =
            points.map(|(number, figure)| format!("{},{}", self.x(number), self.y(figure)));
        html! { polyline class=(class) points=(Vec::from_iter(points).join(" ")) {} }
    }

    /// A dashed line that points out a move.
    pub(crate) fn mark(&self, number: usize) -> Markup {
        html! { path.key d={ "M" (self.x(number)) " " (TOP) "V" (BOTTOM) } {} }
    }

    /// The chart, with a rule and a label at each of `levels`, and `plot` over them.
    pub(crate) fn figure(
        &self,
        levels: impl Iterator<Item = (f64, String)>,
        plot: Markup,
        description: &str,
        caption: Markup,
    ) -> Markup {
        html! {
            figure {
                svg.chart viewBox="0 0 800 296" role="img" aria-label=(description) {
                    @for (level, label) in levels {
                        path.rule d={ "M" (LEFT) " " (self.y(level)) "H" (RIGHT) } {}
                        text x=(LEFT - 8.0) y=(self.y(level)) dy="4" text-anchor="end" { (label) }
                    }
                    @for (number, anchor) in [(0, "start"), (self.moves / 2, "middle"), (self.moves, "end")] {
                        text x=(self.x(number)) y=(BOTTOM + 20.0) text-anchor=(anchor) { "move " (number) }
                    }
                    (plot)
                }
                figcaption { (caption) }
            }
        }
    }
}
