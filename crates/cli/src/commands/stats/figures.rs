//! Statistics as flat fields, for CSV.

use tileproof_analysis::Stats;
use tileproof_record::text::csv_text;

use super::records::GameRow;

pub(super) const GAME_COLUMNS: [&str; 15] = [
    "source",
    "player",
    "moves",
    "score",
    "max_tile",
    "over",
    "opening_fours",
    "spawns",
    "fours",
    "merges",
    "millis",
    "moves_per_second",
    "rules",
    "size",
    "four_percent",
];

pub(super) fn of_game(game: &GameRow) -> [String; 15] {
    let [rules, size, four_percent] = game.rules.cells();
    let stats = &game.stats;
    [
        csv_text(Some(&game.source)),
        csv_text(game.player.as_deref()),
        stats.moves.to_string(),
        stats.score.to_string(),
        stats.max_tile.to_string(),
        stats.over.to_string(),
        or_blank(stats.opening_fours),
        stats.spawns.to_string(),
        stats.fours.to_string(),
        stats.merges.to_string(),
        or_blank(stats.time.millis),
        or_blank(stats.time.moves_per_second),
        rules,
        size,
        four_percent,
    ]
}

fn or_blank(figure: Option<impl ToString>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

/// Each figure's name and value. The names follow the paths of the JSON object.
pub(super) fn of_group(stats: &Stats) -> Vec<(String, String)> {
    let mut figures = Vec::new();
    let mut put = |name: &str, value: &dyn ToString| figures.push((name.into(), value.to_string()));
    put("games", &stats.games);
    put("over", &stats.over);
    for (fours, games) in stats.openings.iter().enumerate() {
        put(&format!("openings.{fours}"), games);
    }
    put("spawns", &stats.spawns);
    put("fours", &stats.fours);
    for (name, spread) in [("moves", &stats.moves), ("score", &stats.score)] {
        let mut put = |part: &str, value: &dyn ToString| put(&format!("{name}.{part}"), value);
        put("total", &spread.total);
        put("mean", &spread.mean);
        put("standard_deviation", &spread.standard_deviation);
        put("min", &spread.min);
        put("lower_quartile", &spread.lower_quartile);
        put("median", &spread.median);
        put("upper_quartile", &spread.upper_quartile);
        put("max", &spread.max);
        for bin in &spread.histogram {
            put(&format!("histogram.{}-{}", bin.from, bin.to), &bin.games);
        }
    }
    for count in &stats.tiles {
        put(&format!("tiles.{}.reached", count.tile), &count.reached);
        put(&format!("tiles.{}.largest", count.tile), &count.largest);
    }
    put("merges", &stats.merges);
    if let Some(millis) = stats.time.millis {
        put("millis", &millis);
        put("moves_per_second", &or_blank(stats.time.moves_per_second));
    }
    if let Some([least, most]) = stats.moves_minus_merges {
        put("moves_minus_merges.min", &least);
        put("moves_minus_merges.max", &most);
    }
    for made in stats.milestones.iter().flatten() {
        put(&format!("milestones.{}.move", made.tile), &made.number);
        put(&format!("milestones.{}.score", made.tile), &made.score);
        if let Some(millis) = made.millis {
            put(&format!("milestones.{}.millis", made.tile), &millis);
        }
    }
    figures
}
