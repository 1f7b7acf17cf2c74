//! A ranking as one web page.

use maud::{Markup, PreEscaped, html};
use tileproof_analysis::standings::Table;
use tileproof_render::Diagram;

use super::Outcome;
use super::sections::{self, Section};
use crate::terminal::Printable;
use crate::web_page::web_page;

/// The rows of a table that get a board and a place in the chart.
const MOST_DRAWN: usize = 100;

pub(super) fn page(outcome: &Outcome) -> String {
    let body = html! {
        @for table in &outcome.ranking.tables {
            @for section in sections::of_table(table, outcome) { (section_of(&section)) }
            (chart(table).unwrap_or_default())
            (boards(table))
        }
        @for section in sections::of_the_rest(outcome) { (section_of(&section)) }
        @for line in sections::closing_lines(outcome) { p.note { (line) } }
    };
    web_page(&Printable(&outcome.title).to_string(), body)
}

fn section_of(section: &Section) -> Markup {
    html! {
        h2 { (section.title) }
        div.table {
            table.ranks {
                tr { @for (column, name) in section.header.iter().enumerate() { th.figure[section.holds_figures(column)] { (name) } } }
                @for row in &section.rows {
                    tr { @for (column, text) in row.iter().enumerate() { td.figure[section.holds_figures(column)] { (Printable(text)) } } }
                }
            }
        }
    }
}

fn boards(table: &Table) -> Markup {
    html! {
        h3 { "The last board of each player's best game" }
        div.boards.small {
            @for row in table.rows.iter().take(MOST_DRAWN) {
                @if let Some(board) = row.best.board {
                    figure {
                        (PreEscaped(Diagram::board(board).svg()))
                        figcaption { (row.rank) ". " bdi { (Printable(&row.player)) } ", " (row.best_score) }
                    }
                }
            }
        }
    }
}

/// Each mean as a dot on the bar of its interval. None for a ranking by the best score.
fn chart(table: &Table) -> Option<Markup> {
    const LEFT: f64 = 200.0;
    const WIDTH: f64 = 560.0;
    const ROW_HEIGHT: usize = 28;
    const LONGEST_NAME: usize = 26;
    const DESCRIPTION: &str = "Each player's mean score, with its 95% interval";

    let rows = &table.rows[..table.rows.len().min(MOST_DRAWN)];
    let means: Vec<_> =
        rows.iter().map(|row| Some(row.averages.as_ref()?.mean)).collect::<Option<_>>()?;
    let ranges = Vec::from_iter(means.iter().map(|mean| mean.interval.unwrap_or([mean.value; 2])));
    let highest = ranges.iter().fold(1.0_f64, |highest, range| highest.max(range[1]));
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|unit| unit * 10_f64.powf((highest / 10.0).log10().floor().max(0.0)));
    let step = step.into_iter().find(|step| highest / step <= 10.0)?;
    let x = |score: f64| (LEFT + WIDTH * score.max(0.0) / highest).round();
    let bottom = rows.len() * ROW_HEIGHT;
    Some(html! {
        h3 { "Mean score" }
        figure {
            svg.chart viewBox={ "0 0 800 " (bottom + ROW_HEIGHT) } role="img" aria-label=(DESCRIPTION) {
                @for score in (0..=10).map(|count| f64::from(count) * step).filter(|&score| score <= highest) {
                    path.rule d={ "M" (x(score)) " 0V" (bottom) } {}
                    text x=(x(score)) y=(bottom + ROW_HEIGHT / 2) text-anchor="middle" { (score) }
                }
                @for (index, row) in rows.iter().enumerate() {
                    @let y = index * ROW_HEIGHT + ROW_HEIGHT / 2;
                    text x=(LEFT - 8.0) y=(y) dy="4" text-anchor="end" { (Printable(String::from_iter(row.player.chars().take(LONGEST_NAME)))) }
                    polyline.accent points={ (x(ranges[index][0])) "," (y) " " (x(ranges[index][1])) "," (y) } {}
                    circle.accent cx=(x(means[index].value)) cy=(y) r="4" fill="currentcolor" {}
                }
            }
            figcaption { (DESCRIPTION) "." }
        }
    })
}
