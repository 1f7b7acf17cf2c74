//! A ranking for programs and spreadsheets.

use std::collections::HashMap;
use std::io::Write;

use serde_json::{Value, json};
use tileproof_analysis::standings::{Claim, NotCounted, Row, Table};
use tileproof_record::text::csv_text;

use super::Outcome;
use crate::writing::write_json;

/// The keys of a record that become columns. A path leads into an object or a list.
const CSV_COLUMNS: [(&str, &str); 21] = [
    ("rank", "/rank"),
    ("player", "/player"),
    ("score", "/score"),
    ("games", "/games"),
    ("attempts", "/attempts"),
    ("max_tile", "/max_tile"),
    ("evidence", "/evidence"),
    ("rules", "/rules"),
    ("size", "/size"),
    ("four_percent", "/four_percent"),
    ("paid_breaks", "/paid_breaks"),
    ("source", "/best/source"),
    ("id", "/best/id"),
    ("score_low", "/interval/0"),
    ("score_high", "/interval/1"),
    ("lead", "/lead/value"),
    ("lead_low", "/lead/interval/0"),
    ("lead_high", "/lead/interval/1"),
    ("lead_pairs", "/lead/pairs"),
    ("no_op_share", "/no_op_share"),
    ("reason", "/reason"),
];

/// What a player sent that is in no table.
#[derive(Default)]
struct Leftovers<'a> {
    claims: Vec<&'a Claim>,
    not_counted: Vec<&'a NotCounted>,
}

fn ranked(table: &Table, row: &Row) -> Value {
    let mut record = json!({
        "rank": row.rank,
        "player": row.player,
        "score": row.best_score,
        "games": row.games,
        "max_tile": row.max_tile,
        "evidence": row.evidence.name(),
        "remarks": row.remarks,
        "rules": table.rules.set().name(),
        "size": table.rules.size().to_string(),
        "four_percent": table.rules.four_percent(),
        "paid_breaks": table.has_breaks,
        "best": row.best,
    });
    if let Some(averages) = &row.averages {
        record["score"] = json!(averages.mean.value);
        record["interval"] = json!(averages.mean.interval);
        record["tiles"] = json!(averages.tiles);
        record["no_op_share"] = json!(averages.no_op_share);
        record["lead"] = json!(averages.lead);
    }
    record
}

/// A record for each row of each table, and then for each player who is in none.
fn records(outcome: &Outcome) -> impl Iterator<Item = Value> {
    let Outcome { ranking, attempts, .. } = outcome;
    let rows = ranking
        .tables
        .iter()
        .flat_map(|table| table.rows.iter().map(move |row| (&row.player, ranked(table, row))));
    let unranked = ranking.unranked.iter().map(|player| {
        (player, json!({ "rank": null, "player": player, "score": null, "games": 0 }))
    });
    rows.chain(unranked).map(|(player, mut record)| {
        if let Some(attempts) = attempts.get(player) {
            record["attempts"] = json!(attempts);
        }
        record
    })
}

pub(super) fn write_lines(out: &mut impl Write, outcome: &Outcome) -> anyhow::Result<()> {
    let mut leftovers = HashMap::<&str, Leftovers>::new();
    for claim in &outcome.ranking.claims {
        leftovers.entry(&claim.player).or_default().claims.push(claim);
    }
    for game in &outcome.ranking.not_counted {
        leftovers.entry(&game.player).or_default().not_counted.push(game);
    }
    for mut record in records(outcome) {
        let own =
            leftovers.remove(record["player"].as_str().unwrap_or_default()).unwrap_or_default();
        record["claims"] = json!(own.claims);
        record["not_counted"] = json!(own.not_counted);
        write_json(out, &record)?;
    }
    Ok(())
}

/// After the players come the claims and the games that do not count, with a `reason` and no rank.
pub(super) fn write_csv(out: &mut impl Write, outcome: &Outcome) -> anyhow::Result<()> {
    let leftover = |player: &str, source: &str, reason: &str| json!({ "player": player, "best": { "source": source }, "reason": reason });
    let claims = outcome.ranking.claims.iter().map(|claim| {
        leftover(
            &claim.player,
            &claim.source,
            &format!("a claim of {} points with no moves", claim.score),
        )
    });
    let not_counted = outcome
        .ranking
        .not_counted
        .iter()
        .map(|game| leftover(&game.player, &game.source, &game.reason));
    let mut table =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(out);
    table.write_record(CSV_COLUMNS.map(|(name, _)| name))?;
    for record in records(outcome).chain(claims).chain(not_counted) {
        table.write_record(CSV_COLUMNS.map(|(_, path)| match record.pointer(path) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => csv_text(Some(text)),
            Some(figure) => figure.to_string(),
        }))?;
    }
    Ok(table.flush()?)
}
