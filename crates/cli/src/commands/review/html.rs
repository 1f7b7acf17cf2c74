//! A game's review as one web page.

use maud::{Markup, PreEscaped, html};
use tileproof_analysis::{GameReview, Measure};
use tileproof_verify::History;

use super::text;
use crate::web_page::{Chart, web_page};

const MISTAKES_SHOWN: usize = 20;
/// About two for each pixel of the chart.
const MOST_POINTS: usize = 1500;

pub(super) fn page(history: &History, review: &GameReview) -> String {
    let body = html! {
        p { (text::headline(history)) }
        @if let Some(split) = &review.split {
            table.sum { @for (label, points) in text::split_rows(split, review.score) {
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
    web_page("tileproof review", body)
}

/// The sums over the game, with a dot for each of the moves shown.
fn chart(review: &GameReview) -> Markup {
    let GameReview { ref sums, moves, .. } = *review;
    let lowest = sums.as_flattened().iter().copied().fold(0.0, f64::min);
    let highest = sums.as_flattened().iter().copied().fold(1.0, f64::max);
    let chart = Chart { moves, lowest, highest };
    let line = |class, which: usize| {
        let numbers = (0..moves).step_by(moves.div_ceil(MOST_POINTS).max(1)).chain([moves]);
        chart.line(class, numbers.map(|number| (number, sums[number][which])))
    };
    let step = round_step(highest - lowest);
    let decimals = usize::from(step < 1.0);
    let levels = ((lowest / step).ceil() as i64..=(highest / step) as i64).map(|n| n as f64 * step);
    let plot = html! {
        @if review.measure == Measure::Value { (line("luck", 0)) }
        (line("accent", 1))
        @for mistake in review.mistakes.iter().take(MISTAKES_SHOWN) {
            a href={ "#move-" (mistake.number) } {
                circle.accent cx=(chart.x(mistake.number)) cy=(chart.y(sums[mistake.number][1])) r="4" {
                    title { (text::described(mistake, review.measure)) }
                }
            }
        }
    };
    let caption = html! {
        @match review.measure {
            Measure::Value => { b.luck { "Luck" } " and " b.accent { "points lost to moves" } }
            Measure::Risk => b.accent { "Needless risk" },
        }
        ", summed over the game. Each dot leads to a move below."
    };
    let levels = levels.map(|level| (level, format!("{level:.decimals$}")));
    chart.figure(levels, plot, "What the moves cost, summed over the game", caption)
}

/// 1, 2 or 5 times a power of ten, that divides `range` into three to eight parts.
fn round_step(range: f64) -> f64 {
    let power = 10_f64.powf((range / 3.0).log10().floor());
    [5.0, 2.0].into_iter().map(|n| n * power).find(|step| range / step >= 3.0).unwrap_or(power)
}
