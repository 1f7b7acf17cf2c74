//! The audit as one web page, with no script and nothing fetched.

use std::fmt::Display;
use std::io::{self, Write};

use tileproof_analysis::Luck;
use tileproof_render::{Diagram, Panel};

use super::finding::Exhibit;
use super::ledger::{Audited, Conclusion, MOST_LISTED, allowing_for};
use super::pools::PoolResult;
use super::text::{self, FLAG_MEANS, NO_FLAG_MEANS, chance};
use crate::terminal::Printable;

/// The ranking goes on to this many games even if fewer are flagged.
const LEAST_RANKED: usize = 20;

const HEAD: &str = concat!(
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<title>tileproof audit</title>\n<style>\n",
    include_str!("report.css"),
    "</style>\n<h1>tileproof audit</h1>",
);

fn escaped(text: impl Display) -> String {
    let text = Printable(text).to_string();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A row of cells that are HTML already, and whether it stands out.
type Row<const N: usize> = ([String; N], bool);

fn write_table<const N: usize>(
    out: &mut impl Write,
    header: [&str; N],
    rows: impl Iterator<Item = Row<N>>,
) -> io::Result<()> {
    writeln!(out, "<div class=\"table\"><table>\n<tr><th>{}", header.join("<th>"))?;
    for (cells, is_flagged) in rows {
        let class = if is_flagged { " class=\"flagged\"" } else { "" };
        writeln!(out, "<tr{class}><td>{}", cells.join("<td>"))?;
    }
    writeln!(out, "</table></div>")
}

pub(super) fn write(out: &mut impl Write, conclusion: &Conclusion) -> io::Result<()> {
    writeln!(out, "{HEAD}\n<p>{}. Signals change no verdict.", conclusion.verdicts)?;
    writeln!(out, "<p class=\"note\">{FLAG_MEANS} {NO_FLAG_MEANS}")?;
    write_ranking(out, conclusion)?;
    conclusion.pools.iter().try_for_each(|pools| write_pools(out, pools))?;
    write_remarks(out, conclusion)?;
    write_engines(out, conclusion)?;
    (1..).zip(&conclusion.ranking).try_for_each(|(rank, game)| write_exhibit(out, rank, game))
}

fn write_ranking(out: &mut impl Write, conclusion: &Conclusion) -> io::Result<()> {
    let Conclusion { tested, flagged, .. } = *conclusion;
    let shown = conclusion.ranking.len().min(LEAST_RANKED.max(flagged as usize));
    let count = escaped(text::flag_count(flagged, tested, "game"));
    writeln!(out, "<h2>Luck</h2>\n<p>{count}. These are the luckiest {shown}.")?;
    let rows = (1..).zip(&conclusion.ranking[..shown]).filter_map(|(rank, game)| {
        let (luck, verdict, source) = (game.luck.as_ref()?, &game.verdict, escaped(&game.source));
        let link = game.exhibit.as_ref().map(|_| format!("<a href=\"#game-{rank}\">{source}</a>"));
        let figure =
            |figure: Option<u64>| figure.map(|figure| figure.to_string()).unwrap_or_default();
        let cells = [
            link.unwrap_or(source),
            escaped(verdict.player().unwrap_or_default()),
            verdict.status().to_string(),
            figure(verdict.score()),
            figure(verdict.moves()),
            chance(luck.p()),
            chance(allowing_for(tested, luck.p())),
            escaped(luck),
        ];
        Some((cells, luck.is_flagged()))
    });
    let best_of = format!("As best of {tested}");
    write_table(
        out,
        ["Game", "Player", "Verdict", "Score", "Moves", "p", &best_of, "Main signal"],
        rows,
    )
}

fn write_pools(out: &mut impl Write, pools: &[PoolResult]) -> io::Result<()> {
    let tested = pools.len() as u64;
    let flagged = pools.iter().filter(|pool| pool.luck.is_flagged()).count() as u64;
    writeln!(
        out,
        "<h2>Players</h2>\n<p>{}.",
        escaped(text::flag_count(flagged, tested, "player"))
    )?;
    writeln!(out, "A pool's p holds only if every game that the player began is here.")?;
    let rows = pools.iter().take(MOST_LISTED).map(|pool| {
        let [p, overall] = [pool.luck.p(), allowing_for(tested, pool.luck.p())].map(chance);
        let (player, games) = (escaped(text::player(pool)), pool.games.to_string());
        (
            [player, games, p, overall, escaped(&pool.luck), text::left_out(pool)],
            pool.luck.is_flagged(),
        )
    });
    write_table(
        out,
        ["Player", "Games", "p", &format!("As best of {tested}"), "Main signal", "Left out"],
        rows,
    )
}

fn write_remarks(out: &mut impl Write, conclusion: &Conclusion) -> io::Result<()> {
    let counts = escaped(text::signal_counts(conclusion));
    writeln!(out, "<h2>Copies and times</h2>\n<p>Signals: {counts}.")?;
    match conclusion.remarks.len() {
        0 => return Ok(()),
        MOST_LISTED => writeln!(out, "These are the first {MOST_LISTED}.")?,
        _ => {}
    }
    let rows = conclusion
        .remarks
        .iter()
        .map(|(source, remarks)| ([escaped(source), escaped(remarks.join("; "))], false));
    write_table(out, ["Game", "Signal"], rows)
}

fn write_engines(out: &mut impl Write, conclusion: &Conclusion) -> io::Result<()> {
    writeln!(out, "<h2>Engine</h2>")?;
    let rows = conclusion.engines.iter().flat_map(|engine| {
        let found = &engine.fairness;
        let tests = [
            ("4s", found.fours.p, escaped(&found.fours)),
            ("cells", found.cells.p, escaped(&found.cells)),
        ];
        tests.map(|(test, p, words)| {
            (
                [escaped(&engine.engine), found.spawns.to_string(), test.into(), chance(p), words],
                p <= Luck::FLAG,
            )
        })
    });
    write_table(out, ["Rules", "Spawns", "Test", "p", "Finding"], rows)
}

fn write_exhibit(out: &mut impl Write, rank: usize, game: &Audited) -> io::Result<()> {
    let Some((exhibit, luck)) = game.exhibit.as_ref().zip(game.luck.as_ref()) else {
        return Ok(());
    };
    writeln!(out, "<section id=\"game-{rank}\">\n<h2>{rank}. {}</h2>", escaped(&game.source))?;
    writeln!(out, "<p>p = {}: {}.", chance(luck.p()), escaped(luck))?;
    write_curve(out, exhibit)?;
    writeln!(
        out,
        "<p>The moves that weighed most, each with its new tile marked:\n<div class=\"boards\">"
    )?;
    for step in &exhibit.key_steps {
        let title = format!("move {}, {}", step.number, step.direction);
        let panel = Panel::new(step.after).title(title).mark(step.spawn.map(|spawn| spawn.cell));
        write!(out, "{}", Diagram::new([panel]).svg())?;
    }
    writeln!(out, "</div>\n</section>")
}

/// The bets' wealth over the game, on a logarithmic scale.
fn write_curve(out: &mut impl Write, Exhibit { curve, key_steps }: &Exhibit) -> io::Result<()> {
    let (left, right, top, bottom) = (70.0, 790.0, 12.0, 190.0);
    let moves = curve.last().map_or(1, |point| point.0.max(1));
    let peak = curve.iter().fold(0.0_f64, |peak, point| peak.max(point.1));
    let highest = peak.max(-Luck::STRONG.log10());
    // Far below 1, how far no longer matters.
    let lowest = -highest / 3.0;
    let x = |number: usize| left + (right - left) * number as f64 / moves as f64;
    let y = |log: f64| top + (bottom - top) * (highest - log.max(lowest)) / (highest - lowest);

    let label = "The wealth of the audit's bets after each move; p is 1 over its peak";
    writeln!(
        out,
        "<figure><svg class=\"curve\" viewBox=\"0 0 800 212\" role=\"img\" aria-label=\"{label}\">"
    )?;
    let mut last_labelled = f64::MAX;
    for level in [0.0, -Luck::FLAG.log10(), -Luck::STRONG.log10(), highest.floor()] {
        writeln!(out, "<path class=\"rule\" d=\"M{left} {:.1}H{right}\"/>", y(level))?;
        if last_labelled - y(level) > 14.0 {
            last_labelled = y(level);
            let wealth = if level == 0.0 { "1".into() } else { format!("1e{level:.0}") };
            writeln!(
                out,
                "<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{wealth}</text>",
                left - 8.0,
                y(level) + 4.0
            )?;
        }
    }
    for step in key_steps {
        writeln!(
            out,
            "<path class=\"key\" d=\"M{:.1} {top}V{bottom}\"/>",
            x(step.number.min(moves))
        )?;
    }
    let points = Vec::from_iter(
        curve.iter().map(|&(number, log)| format!("{:.1},{:.1}", x(number), y(log))),
    );
    writeln!(out, "<polyline points=\"{}\"/>", points.join(" "))?;
    for (number, anchor) in [(0, "start"), (moves / 2, "middle"), (moves, "end")] {
        writeln!(
            out,
            "<text x=\"{:.1}\" y=\"206\" text-anchor=\"{anchor}\">move {number}</text>",
            x(number)
        )?;
    }
    writeln!(out, "</svg><figcaption>{label}. Dashes mark the moves below.</figcaption></figure>")
}
