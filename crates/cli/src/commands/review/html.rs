//! A game's review as one web page.

use maud::{Markup, PreEscaped, html};
use tileproof_analysis::{GameReview, Measure};
use tileproof_verify::History;

use super::text;
use crate::web_page::web_page;

const MISTAKES_SHOWN: usize = 20;
/// About two for each pixel of the chart.
const MOST_POINTS: usize = 1500;
/// The edges of the chart's plot.
const LEFT: f64 = 60.0;
const RIGHT: f64 = 790.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 270.0;

pub(super) fn page(history: &History, review: &GameReview) -> String {
    let body = html! {
        p { (text::headline(history)) }
        @if let Some(split) = &review.split {
            table {
                @for (label, points) in text::split_rows(split, review.score) {
                    tr { th { (label) } td { (points) } }
                }
            }
        }
        p { (text::summary(review).join(" ")) }
        (chart(review))
        @if !review.mistakes.is_empty() { h2 { "The costliest moves" } }
        @for mistake in review.mistakes.iter().take(MISTAKES_SHOWN) {
            section id={ "move-" (mistake.number) } {
                p { (text::described(mistake, review.measure)) }
                (PreEscaped(text::diagram(mistake).svg()))
            }
        }
    };
    web_page("tileproof review", include_str!("page.css"), body)
}

/// The sums over the game, with a dot for each of the moves shown.
fn chart(review: &GameReview) -> Markup {
    let (sums, moves) = (&review.sums, review.moves.max(1));
    let (lowest, highest) = sums
        .as_flattened()
        .iter()
        .fold((0.0, 1.0), |(low, high), &sum| (sum.min(low), sum.max(high)));
    let x = |number: usize| format!("{:.1}", LEFT + (RIGHT - LEFT) * number as f64 / moves as f64);
    let y =
        |sum: f64| format!("{:.1}", TOP + (BOTTOM - TOP) * (highest - sum) / (highest - lowest));
    let line = |which: usize| {
        let numbers = (0..review.moves).step_by(moves.div_ceil(MOST_POINTS)).chain([review.moves]);
        Vec::from_iter(numbers.map(|number| x(number) + "," + &y(sums[number][which]))).join(" ")
    };
    let step = round_step(highest - lowest);
    let levels = ((lowest / step).ceil() as i64..=(highest / step) as i64).map(|n| n as f64 * step);
    let decimals = usize::from(step < 1.0);
    html! {
        figure {
            svg.chart viewBox="0 0 800 296" role="img" aria-labelledby="legend" {
                @for level in levels {
                    path.rule d={ "M" (LEFT) " " (y(level)) "H" (RIGHT) } {}
                    text x=(LEFT - 8.0) y=(y(level)) dy="4" text-anchor="end" { (format!("{level:.decimals$}")) }
                }
                @for (number, anchor) in [(0, "start"), (moves / 2, "middle"), (moves, "end")] {
                    text x=(x(number)) y=(BOTTOM + 20.0) text-anchor=(anchor) { "move " (number) }
                }
                @if review.measure == Measure::Value { polyline.luck points=(line(0)) {} }
                polyline.cost points=(line(1)) {}
                @for mistake in review.mistakes.iter().take(MISTAKES_SHOWN) {
                    a href={ "#move-" (mistake.number) } {
                        circle.cost cx=(x(mistake.number)) cy=(y(sums[mistake.number][1])) r="4" {
                            title { (text::described(mistake, review.measure)) }
                        }
                    }
                }
            }
            figcaption #legend {
                @match review.measure {
                    Measure::Value => { b.luck { "Luck" } " and " b.cost { "points lost to moves" } }
                    Measure::Risk => b.cost { "Needless risk" },
                }
                ", summed over the game. Each dot leads to a move below."
            }
        }
    }
}

/// 1, 2 or 5 times a power of ten, that divides `range` into three to eight parts.
fn round_step(range: f64) -> f64 {
    let power = 10_f64.powf((range / 3.0).log10().floor());
    [5.0, 2.0].into_iter().map(|n| n * power).find(|step| range / step >= 3.0).unwrap_or(power)
}
