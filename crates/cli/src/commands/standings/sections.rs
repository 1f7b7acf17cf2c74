//! A ranking as titled tables for people, in plain text or Markdown.

use std::io::{self, Write};

use tileproof_analysis::standings::{Estimate, Row, Table};
use tileproof_record::text::markdown_text;
use unicode_width::UnicodeWidthStr;

use super::Outcome;
use crate::terminal::Printable;

const LEGAL_NOT_FAIR: &str = "A valid game is a legal game. That does not prove fair play.";
const INTERVALS: &str =
    "Brackets hold 95% intervals. A lead whose interval includes 0 may be chance.";
/// The columns of words. All others hold figures, and are aligned to the right.
const TEXT_COLUMNS: [&str; 5] = ["Player", "Evidence", "Game", "Reason", "Compared"];

pub(super) struct Section {
    pub(super) title: String,
    pub(super) header: Vec<String>,
    pub(super) rows: Vec<Vec<String>>,
}

impl Section {
    /// Every row gives its cells the same names, which become the header.
    fn new(title: String, rows: impl Iterator<Item = Vec<(String, String)>>) -> Option<Self> {
        let (mut headers, rows): (Vec<Vec<_>>, Vec<Vec<_>>) =
            rows.map(|row| row.into_iter().unzip()).unzip();
        Some(Self { title, header: headers.pop()?, rows })
    }

    pub(super) fn holds_figures(&self, column: usize) -> bool {
        !TEXT_COLUMNS.contains(&self.header[column].as_str())
    }
}

fn cell(name: impl ToString, value: impl ToString) -> (String, String) {
    (name.to_string(), value.to_string())
}

fn title_of(table: &Table) -> String {
    format!("{}{}", table.rules, if table.has_breaks { ", with paid breaks" } else { "" })
}

fn estimate(Estimate { value, interval, .. }: Estimate, show: fn(f64) -> String) -> String {
    let interval = interval.map(|[low, high]| format!(" [{}, {}]", show(low), show(high)));
    show(value) + &interval.unwrap_or_default()
}

fn points(value: f64) -> String {
    format!("{value:.0}")
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn rank_cells(row: &Row, outcome: &Outcome) -> Vec<(String, String)> {
    let mut cells = vec![cell("Rank", row.rank), cell("Player", &row.player)];
    match &row.averages {
        None => cells.extend([cell("Score", row.best_score), cell("Tile", row.max_tile)]),
        Some(averages) => {
            let lead = averages.lead.as_ref();
            let method = lead.map(|lead| {
                lead.pairs.map_or("unpaired".into(), |pairs| format!("on {pairs} seeds"))
            });
            cells.extend([
                cell("Mean", estimate(averages.mean, points)),
                cell(
                    "Lead over the next",
                    lead.map(|lead| estimate(lead.points, points)).unwrap_or_default(),
                ),
                cell("Compared", method.unwrap_or_default()),
                cell("No-op moves", percent(averages.no_op_share)),
            ]);
        }
    }
    cells.push(cell("Games", row.games));
    cells.extend(outcome.attempts.get(&row.player).map(|attempts| cell("Attempts", attempts)));
    cells.push(cell(
        "Evidence",
        [vec![row.evidence.to_string()], row.remarks.clone()].concat().join(", "),
    ));
    cells.extend(row.averages.is_none().then(|| cell("Game", &row.best.source)));
    cells
}

/// The ranks under one set of rules and, for means, the rate of reaching each tile.
pub(super) fn of_table(table: &Table, outcome: &Outcome) -> impl Iterator<Item = Section> {
    let tiles = table.rows.iter().filter_map(|row| {
        let rates = row.averages.as_ref()?.tiles.iter().skip(1);
        let rates = rates.map(|reached| cell(reached.tile, estimate(reached.rate, percent)));
        Some(Vec::from_iter([cell("Player", &row.player)].into_iter().chain(rates)))
            .filter(|cells| cells.len() > 1)
    });
    let ranks =
        Section::new(title_of(table), table.rows.iter().map(|row| rank_cells(row, outcome)));
    ranks.into_iter().chain(Section::new("Games that reach each tile".into(), tiles))
}

/// What is in no table.
pub(super) fn of_the_rest(
    Outcome { ranking, attempts, .. }: &Outcome,
) -> impl Iterator<Item = Section> {
    let claims = ranking.claims.iter().map(|claim| {
        vec![cell("Player", &claim.player), cell("Score", claim.score), cell("Game", &claim.source)]
    });
    let not_counted = ranking.not_counted.iter().map(|game| {
        vec![cell("Player", &game.player), cell("Game", &game.source), cell("Reason", &game.reason)]
    });
    let unranked = ranking.unranked.iter().filter_map(|player| {
        Some(vec![cell("Player", player), cell("Attempts", attempts.get(player)?)])
    });
    let sections = [
        Section::new("Claims with no moves, which may be true and are not proved".into(), claims),
        Section::new("Games that do not count".into(), not_counted),
        Section::new("Players with no game that counts".into(), unranked),
    ];
    sections.into_iter().flatten()
}

/// The sentences below the tables.
pub(super) fn closing_lines(outcome: &Outcome) -> impl Iterator<Item = String> {
    let has_means = outcome
        .ranking
        .tables
        .iter()
        .flat_map(|table| &table.rows)
        .any(|row| row.averages.is_some());
    let lines = [
        has_means.then(|| INTERVALS.into()),
        outcome.assurance.clone(),
        Some(LEGAL_NOT_FAIR.into()),
        Some(outcome.run.to_string()),
    ];
    lines.into_iter().flatten()
}

fn all(outcome: &Outcome) -> impl Iterator<Item = Section> {
    outcome
        .ranking
        .tables
        .iter()
        .flat_map(|table| of_table(table, outcome))
        .chain(of_the_rest(outcome))
}

pub(super) fn write_text(out: &mut impl Write, outcome: &Outcome) -> io::Result<()> {
    for section in all(outcome) {
        let lines = std::iter::once(&section.header).chain(&section.rows);
        let lines = Vec::from_iter(
            lines.map(|row| Vec::from_iter(row.iter().map(|text| Printable(text).to_string()))),
        );
        let widest = |column: usize| lines.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths = Vec::from_iter((0..section.header.len()).map(widest));
        writeln!(out, "{}", section.title)?;
        for row in &lines {
            let mut line = String::new();
            for (column, text) in row.iter().enumerate() {
                let padding = " ".repeat(widths[column] - text.width());
                let parts =
                    if section.holds_figures(column) { [&padding, text] } else { [text, &padding] };
                line.extend(["  ", parts[0], parts[1]]);
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        writeln!(out)?;
    }
    closing_lines(outcome).try_for_each(|line| writeln!(out, "{line}"))
}

pub(super) fn write_markdown(out: &mut impl Write, outcome: &Outcome) -> io::Result<()> {
    writeln!(out, "# {}", markdown_text(&outcome.title))?;
    for section in all(outcome) {
        let rule = |column| if section.holds_figures(column) { "---:" } else { "---" };
        let rules = Vec::from_iter((0..section.header.len()).map(rule));
        writeln!(
            out,
            "\n## {}\n\n| {} |\n| {} |",
            section.title,
            section.header.join(" | "),
            rules.join(" | ")
        )?;
        for row in &section.rows {
            let escaped = |(column, text): (usize, &String)| {
                if section.holds_figures(column) { text.clone() } else { markdown_text(text) }
            };
            writeln!(
                out,
                "| {} |",
                Vec::from_iter(row.iter().enumerate().map(escaped)).join(" | ")
            )?;
        }
    }
    closing_lines(outcome).try_for_each(|line| writeln!(out, "\n{}", markdown_text(line)))
}
