//! The audit as one web page.

use maud::{Markup, PreEscaped, html};
use tileproof_analysis::Luck;
use tileproof_analysis::audit::{Conclusion, Exhibit, MOST_LISTED, PoolResult, allowing_for};
use tileproof_render::Diagram;
use tileproof_verify::Run;

use super::text::{self, FLAG_MEANS, NO_FLAG_MEANS, two_digits};
use crate::terminal::Printable;
use crate::web_page::{Chart, web_page};

/// The ranking goes on to this many games even if fewer are flagged.
const LEAST_RANKED: usize = 20;

pub(super) fn page(run: &Run, conclusion: &Conclusion) -> String {
    let body = html! {
        p { (run) ". Signals change no verdict." }
        p.note { (FLAG_MEANS) " " (NO_FLAG_MEANS) }
        (ranking(conclusion))
        @if let Some(pools) = &conclusion.pools { (players(pools)) }
        (remarks(conclusion))
        (engines(conclusion))
        @for (rank, game) in (1..).zip(&conclusion.ranking) {
            @if let (Some(exhibit), Some(luck)) = (&game.exhibit, &game.luck) {
                section #{ "game-" (rank) } {
                    h2 { (rank) ". " (Printable(&game.source)) }
                    (evidence(exhibit, luck))
                }
            }
        }
    };
    web_page("tileproof audit", body)
}

fn table(header: &[&str], rows: Markup) -> Markup {
    html! { div.table { table { tr { @for name in header { th { (name) } } } (rows) } } }
}

/// A game's or a pool's p, the same as the best of `tested`, and its main signal.
fn luck_cells(luck: &Luck, tested: u64) -> Markup {
    html! { td { (two_digits(luck.p())) } td { (two_digits(allowing_for(tested, luck.p()))) } td { (luck) } }
}

fn ranking(conclusion: &Conclusion) -> Markup {
    let Conclusion { tested, flagged, .. } = *conclusion;
    let shown = conclusion.ranking.len().min(LEAST_RANKED.max(flagged as usize));
    let rows = html! {
        @for (rank, game) in (1..).zip(&conclusion.ranking[..shown]) {
            @if let Some(luck) = &game.luck {
                tr.flagged[luck.is_flagged()] {
                    td { a href=[game.exhibit.as_ref().map(|_| format!("#game-{rank}"))] { (Printable(&game.source)) } }
                    td { (Printable(game.verdict.player().unwrap_or_default())) }
                    td { (game.verdict.status()) }
                    @for figure in [game.verdict.score(), game.verdict.moves()] {
                        td { @if let Some(figure) = figure { (figure) } }
                    }
                    (luck_cells(luck, tested))
                }
            }
        }
    };
    let best_of = format!("As best of {tested}");
    html! {
        h2 { "Luck" }
        p { (text::flag_count(flagged, tested, "game")) ". These are the luckiest " (shown) "." }
        (table(&["Game", "Player", "Verdict", "Score", "Moves", "p", &best_of, "Main signal"], rows))
    }
}

fn players(pools: &[PoolResult]) -> Markup {
    let tested = pools.len() as u64;
    let flagged = pools.iter().filter(|pool| pool.luck.is_flagged()).count() as u64;
    let rows = html! {
        @for pool in pools.iter().take(MOST_LISTED) {
            tr.flagged[pool.luck.is_flagged()] {
                td { (Printable(text::player(pool))) }
                td { (pool.games) }
                (luck_cells(&pool.luck, tested))
                td { (text::left_out(pool)) }
            }
        }
    };
    html! {
        h2 { "Players" }
        p {
            (text::flag_count(flagged, tested, "player"))
            ". A pool's p holds only if every game that the player began is here."
        }
        (table(&["Player", "Games", "p", &format!("As best of {tested}"), "Main signal", "Left out"], rows))
    }
}

fn remarks(conclusion: &Conclusion) -> Markup {
    let rows = html! {
        @for (source, remarks) in &conclusion.remarks {
            tr { td { (Printable(source)) } td { (Printable(remarks.join("; "))) } }
        }
    };
    html! {
        h2 { "Copies and times" }
        p {
            "Signals: " (text::signal_counts(conclusion)) "."
            @if conclusion.remarks.len() == MOST_LISTED { " These are the first " (MOST_LISTED) "." }
        }
        @if !conclusion.remarks.is_empty() { (table(&["Game", "Signal"], rows)) }
    }
}

fn engines(conclusion: &Conclusion) -> Markup {
    let rows = html! {
        @for engine in &conclusion.engines {
            @let (fours, cells) = (&engine.fairness.fours, &engine.fairness.cells);
            @for (test, p, words) in [("4s", fours.p, fours.to_string()), ("cells", cells.p, cells.to_string())] {
                tr.flagged[p <= Luck::FLAG] {
                    td { (engine.engine) } td { (engine.fairness.spawns) }
                    td { (test) } td { (two_digits(p)) } td { (words) }
                }
            }
        }
    };
    html! { h2 { "Engine" } (table(&["Rules", "Spawns", "Test", "p", "Finding"], rows)) }
}

fn evidence(exhibit: &Exhibit, luck: &Luck) -> Markup {
    html! {
        p { "p = " (two_digits(luck.p())) ": " (luck) "." }
        (curve(exhibit))
        p { "The luckiest moves, each with its new tile marked:" }
        div.boards {
            @for step in &exhibit.key_steps {
                (PreEscaped(Diagram::new([text::key_panel(step)]).svg()))
            }
        }
    }
}

/// The bets' wealth over the game, on a logarithmic scale.
fn curve(Exhibit { curve, key_steps, .. }: &Exhibit) -> Markup {
    /// The pixels between two labels that do not overlap.
    const LABEL_HEIGHT: f64 = 14.0;
    let peak = curve.iter().fold(0.0_f64, |peak, point| peak.max(point.1));
    let highest = peak.max(-Luck::STRONG.log10());
    // Far below 1, how far no longer matters.
    let lowest = -highest / 3.0;
    let chart = Chart { moves: curve.last().map_or(0, |point| point.0), lowest, highest };
    let mut levels = vec![0.0, -Luck::FLAG.log10(), -Luck::STRONG.log10(), highest.floor()];
    levels.dedup_by(|above, below| chart.y(*below) - chart.y(*above) < LABEL_HEIGHT);
    let labelled =
        |level: f64| (level, if level == 0.0 { "1".into() } else { format!("1e{level:.0}") });
    let plot = html! {
        @for step in key_steps { (chart.mark(step.number)) }
        (chart.line("accent", curve.iter().copied()))
    };
    let description = "The wealth of the audit's bets after each move; p is 1 over its peak";
    let caption = html! { (description) ". Dashes mark the moves below." };
    chart.figure(levels.into_iter().map(labelled), plot, description, caption)
}
