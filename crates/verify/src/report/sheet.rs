//! Verdicts as CSV, to go back into a spreadsheet.

use std::fmt::Display;
use std::io::{self, Write};

use crate::{Note, Verdict};
use tileproof_record::text::csv_text;

pub(super) const HEADER: &str = "source,player,verdict,score,max_tile,moves,over,duration_seconds,\
    evidence,rules,size,four_percent,seed,id,ticket_id,codes,problems,unchecked,notes";

pub(super) fn write_row(out: impl Write, verdict: &Verdict) -> io::Result<()> {
    // A spreadsheet that splits at semicolons finds none outside quotes.
    let mut row = csv::WriterBuilder::new()
        .buffer_capacity(512)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(out);
    let rules = verdict.rules();
    let problems = verdict.problems();
    let site_seed = verdict.notes().iter().find_map(|note| match note {
        Note::SiteSeed { seed, .. } => Some(seed.as_str()),
        _ => None,
    });
    row.write_record([
        cell(verdict.source()),
        cell(verdict.player()),
        cell(Some(verdict.status())),
        cell(verdict.score()),
        cell(verdict.max_tile()),
        cell(verdict.moves()),
        cell(verdict.over()),
        cell(verdict.duration().map(|duration| duration.as_secs_f64())),
        cell(verdict.evidence()),
        cell(rules.map(|rules| rules.set())),
        cell(rules.map(|rules| rules.size())),
        cell(rules.map(|rules| rules.four_percent())),
        cell(verdict.seed().map(|seed| seed.as_str()).or(site_seed)),
        cell(verdict.id()),
        cell(verdict.ticket_id()),
        joined(problems.iter().map(|problem| problem.code().name()), " "),
        joined(problems, "; "),
        joined(verdict.unchecked(), "; "),
        joined(verdict.notes(), "; "),
    ])?;
    row.flush()
}

fn cell(value: Option<impl Display>) -> String {
    csv_text(value.map(|value| value.to_string()).as_deref())
}

fn joined(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    cell(Some(Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)))
}
