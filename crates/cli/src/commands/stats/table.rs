//! Statistics as tables and histograms, for people.

use std::io::{self, Write};

use tileproof_analysis::{Distribution, Milestone, Stats};

use super::records::GroupRow;
use crate::columns::{clock, write_rows};
use crate::terminal::Printable;

/// Groups side by side; more go in a further table.
const COLUMNS: usize = 4;
const BAR_WIDTH: u64 = 40;

type TableRow = Vec<String>;
type Spread = fn(&Stats) -> &Distribution;

pub(super) fn write(out: &mut impl Write, groups: &[GroupRow]) -> io::Result<()> {
    let parts = Vec::from_iter(groups.chunk_by(|a, b| a.rules.all == b.rules.all));
    for (index, part) in parts.iter().enumerate() {
        if parts.len() > 1 {
            writeln!(out, "{}{}", if index > 0 { "\n" } else { "" }, part[0].rules.all)?;
        }
        write_part(out, part)?;
    }
    Ok(())
}

/// `groups` have one set of rules, and begin with that of all such games.
fn write_part(out: &mut impl Write, groups: &[GroupRow]) -> io::Result<()> {
    if let [GroupRow { stats: stats @ Stats { milestones: Some(milestones), .. }, .. }, ..] = groups
    {
        return write_game(out, stats, milestones);
    }
    let tiles = Vec::from_iter(
        groups.iter().take(1).flat_map(|all| &all.stats.tiles).map(|count| count.tile),
    );
    for (index, groups) in groups.chunks(COLUMNS).enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        write_rows(out, &summary(groups, &tiles))?;
    }
    for group in groups.iter().skip(usize::from(groups.len() > 1)) {
        write_histogram(out, &format!("moves, {}", name(group)), &group.stats.moves)?;
        write_histogram(out, &format!("score, {}", name(group)), &group.stats.score)?;
    }
    Ok(())
}

fn name(group: &GroupRow) -> String {
    Printable(group.player.as_deref().unwrap_or("all")).to_string()
}

fn share(part: u64, whole: u64) -> String {
    match whole {
        0 => "-".into(),
        _ => format!("{part} ({:.1}%)", 100.0 * part as f64 / whole as f64),
    }
}

fn summary(groups: &[GroupRow], tiles: &[u64]) -> Vec<TableRow> {
    let mut rows = vec![[String::new()].into_iter().chain(groups.iter().map(name)).collect()];
    let mut row = |label: &str, figure: &dyn Fn(&Stats) -> String| {
        let figures = groups.iter().map(|group| figure(&group.stats));
        rows.push([label.to_owned()].into_iter().chain(figures).collect());
    };
    row("games", &|stats| stats.games.to_string());
    row("games over", &|stats| stats.over.to_string());
    for (fours, label) in ["no 4", "one 4", "two 4s"].into_iter().enumerate() {
        let openings = |stats: &Stats| share(stats.openings[fours], stats.openings.iter().sum());
        row(&format!("openings with {label}"), &openings);
    }
    row("spawns", &|stats| stats.spawns.to_string());
    row("4s", &|stats| share(stats.fours, stats.spawns));
    let spreads: [Spread; 2] = [|stats| &stats.moves, |stats| &stats.score];
    for (label, of) in ["moves", "score"].into_iter().zip(spreads) {
        row(&format!("{label}, total"), &|stats| of(stats).total.to_string());
        row("  mean", &|stats| format!("{:.1}", of(stats).mean));
        row("  standard deviation", &|stats| format!("{:.1}", of(stats).standard_deviation));
        row("  median", &|stats| of(stats).median.to_string());
        row("  middle half", &|stats| {
            format!("{:.0} to {:.0}", of(stats).lower_quartile, of(stats).upper_quartile)
        });
        row("  range", &|stats| format!("{} to {}", of(stats).min, of(stats).max));
    }
    for &tile in tiles {
        let reached = |stats: &Stats| {
            stats.tiles.iter().find(|count| count.tile >= tile).map_or(0, |count| count.reached)
        };
        row(&format!("reached {tile}"), &|stats| share(reached(stats), stats.games));
    }
    row("merges", &|stats| stats.merges.to_string());
    row("moves minus merges", &|stats| match stats.moves_minus_merges {
        None => "-".into(),
        Some([least, most]) if least == most => format!("always {least}"),
        Some([least, most]) => format!("{least} to {most}"),
    });
    if groups.iter().any(|group| group.stats.time.millis.is_some()) {
        row("time, total", &|stats| clock(stats.time.millis));
        row("  moves a second", &pace);
    }
    rows
}

fn pace(stats: &Stats) -> String {
    stats.time.moves_per_second.map_or("-".into(), |rate| format!("{rate:.2}"))
}

fn write_game(out: &mut impl Write, stats: &Stats, milestones: &[Milestone]) -> io::Result<()> {
    let opening_fours = stats.openings.iter().position(|&games| games > 0);
    let figures = [
        ("moves", stats.moves.total.to_string()),
        ("score", stats.score.total.to_string()),
        ("game over", if stats.over > 0 { "yes" } else { "no" }.into()),
        ("4s in the opening", opening_fours.map_or("-".into(), |fours| fours.to_string())),
        ("spawns", stats.spawns.to_string()),
        ("4s", share(stats.fours, stats.spawns)),
        ("merges", stats.merges.to_string()),
    ];
    let rows = figures.into_iter().map(|(label, figure)| vec![label.into(), figure]);
    write_rows(out, &Vec::from_iter(rows))?;
    let made = milestones.iter().map(|made| {
        let time = clock(made.millis);
        vec![made.tile.to_string(), made.number.to_string(), made.score.to_string(), time]
    });
    let header = ["first made", "move", "score", "time"].map(String::from).to_vec();
    writeln!(out)?;
    write_rows(out, &Vec::from_iter([header].into_iter().chain(made)))
}

fn write_histogram(out: &mut impl Write, title: &str, spread: &Distribution) -> io::Result<()> {
    writeln!(out, "\n{title}")?;
    let tallest = spread.histogram.iter().map(|bin| bin.games).max().unwrap_or(1);
    let digits = spread.histogram.last().map_or(0, |bin| bin.to.to_string().len());
    let count_digits = tallest.to_string().len();
    for bin in &spread.histogram {
        let bar = "#".repeat((bin.games * BAR_WIDTH).div_ceil(tallest) as usize);
        let line = format!(
            "  {:digits$} to {:digits$}  {:count_digits$} {bar}",
            bin.from, bin.to, bin.games
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
