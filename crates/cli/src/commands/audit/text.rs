//! The audit in words.

use std::collections::BTreeMap;
use std::io::{self, Write};

use tileproof_analysis::Luck;
use tileproof_analysis::audit::{AuditedGame, Conclusion, PoolResult, Trigger, allowing_for};
use tileproof_render::Panel;
use tileproof_verify::{Run, Step};

use crate::terminal::{DOUBTFUL, Printable, counted};

/// The flagged games that the summary names.
const MOST_NAMED: usize = 10;

pub(super) const FLAG_MEANS: &str = "\
If spawns follow the rules and the player cannot foresee them, at most a share p of games looks
this lucky, whatever the player's skill. p says how rare the spawns are, not what caused them. A
client with other rules or a bug can also give a low p. Review a game at 0.001. A p of 1e-6 is
strong evidence.";

pub(super) const NO_FLAG_MEANS: &str = "\
Having no flag proves nothing. A few undos, a few re-rolls, trying many seeds and bots usually
go unnoticed.";

/// A chance, to two digits.
pub(super) fn two_digits(p: f64) -> String {
    match p {
        0.995.. => "1".into(),
        0.1.. => format!("{p:.2}"),
        0.01.. => format!("{p:.3}"),
        0.001.. => format!("{p:.4}"),
        _ => format!("{p:.1e}"),
    }
}

pub(super) fn write_game(out: &mut impl Write, game: &AuditedGame) -> io::Result<()> {
    writeln!(out, "{:#}", game.verdict)?;
    if let Some(luck) = &game.luck {
        write!(out, "  luck: {}", styled(luck))?;
        let moves = Vec::from_iter(luck.key_moves().iter().map(|key| key.number.to_string()));
        if luck.is_flagged() && !moves.is_empty() {
            write!(out, "; luckiest moves: {}", moves.join(", "))?;
        }
        writeln!(out)?;
    }
    game.remarks().iter().try_for_each(|remark| {
        writeln!(out, "  {DOUBTFUL}signal:{DOUBTFUL:#} {}", Printable(remark))
    })
}

/// The board after a move that weighed much, with its new tile marked.
pub(super) fn key_panel(step: &Step) -> Panel {
    let title = format!("move {}, {}", step.number, step.direction);
    Panel::new(step.after).title(title).mark(step.spawn.map(|spawn| spawn.cell))
}

fn styled(luck: &Luck) -> String {
    let flag =
        if luck.is_flagged() { format!("{DOUBTFUL}flagged{DOUBTFUL:#}, ") } else { String::new() };
    format!("{flag}p = {}, {luck}", two_digits(luck.p()))
}

pub(super) fn triggered(trigger: Trigger, games: u64) -> String {
    let what = match trigger {
        Trigger::Duplicate => "the same as another",
        Trigger::SharedOpening => "with a long run of another's play",
        Trigger::SameSeed => "with another's seed",
        Trigger::Pace => "faster than the human limit",
    };
    format!("{} {what}", counted(games, "game"))
}

/// How many games have each signal other than luck.
pub(super) fn signal_counts(conclusion: &Conclusion) -> String {
    let counts = Trigger::ALL.iter().zip(conclusion.triggers).filter(|(_, games)| *games > 0);
    let counts = Vec::from_iter(counts.map(|(&trigger, games)| triggered(trigger, games)));
    if counts.is_empty() { "none found".into() } else { counts.join("; ") }
}

/// The flags among `tested` games or pools, beside the number that chance accounts for.
pub(super) fn flag_count(flagged: u64, tested: u64, noun: &str) -> String {
    let by_chance = tested as f64 / Luck::FLAG.recip();
    format!(
        "{flagged} of {} flagged at p <= {}; chance alone gives at most {by_chance} on average",
        counted(tested, noun),
        Luck::FLAG
    )
}

pub(super) fn player(pool: &PoolResult) -> &str {
    pool.player.as_deref().unwrap_or("(no name)")
}

/// The games left out of a pool, counted by reason.
pub(super) fn left_out(pool: &PoolResult) -> String {
    let mut counts = BTreeMap::new();
    pool.left_out.iter().for_each(|game| *counts.entry(game.reason).or_insert(0) += 1);
    Vec::from_iter(counts.iter().map(|(reason, games)| format!("{games} {}", reason.words())))
        .join(", ")
}

pub(super) fn write_conclusion(
    out: &mut impl Write,
    run: &Run,
    conclusion: &Conclusion,
) -> io::Result<()> {
    let Conclusion { tested, flagged, .. } = conclusion;
    writeln!(out, "{run}")?;
    if *tested == 0 {
        return Ok(());
    }
    writeln!(out, "luck: {}", flag_count(*flagged, *tested, "game"))?;
    for game in conclusion.ranking.iter().take(MOST_NAMED) {
        let Some(luck) = game.luck.as_ref().filter(|luck| luck.is_flagged()) else { break };
        write!(out, "  {}: p = {}", Printable(&game.source), two_digits(luck.p()))?;
        if *tested > 1 {
            write!(
                out,
                " ({} as the best of {tested})",
                two_digits(allowing_for(*tested, luck.p()))
            )?;
        }
        writeln!(out, ", {luck}")?;
    }
    if let Some(more @ 1..) = flagged.checked_sub(MOST_NAMED as u64) {
        writeln!(out, "  and {more} more")?;
    }
    let flagged_pools = match &conclusion.pools {
        Some(pools) => write_pools(out, pools)?,
        None => 0,
    };
    writeln!(out, "copies and times: {}", signal_counts(conclusion))?;
    for engine in &conclusion.engines {
        let found = &engine.fairness;
        let spawns = counted(found.spawns, "spawn");
        let games = counted(found.games, "game");
        writeln!(out, "engine ({}): {spawns} in {games}", engine.engine)?;
        writeln!(out, "  4s: p = {}, {}", two_digits(found.fours.p), found.fours)?;
        writeln!(out, "  cells: p = {}, {}", two_digits(found.cells.p), found.cells)?;
    }
    writeln!(out)?;
    if flagged + flagged_pools > 0 {
        writeln!(out, "{FLAG_MEANS}")?;
    }
    writeln!(out, "{NO_FLAG_MEANS}")
}

/// Returns the number flagged.
fn write_pools(out: &mut impl Write, pools: &[PoolResult]) -> io::Result<u64> {
    let flagged = pools.iter().filter(|pool| pool.luck.is_flagged()).count() as u64;
    writeln!(out, "pools: {}", flag_count(flagged, pools.len() as u64, "player"))?;
    for pool in pools {
        write!(
            out,
            "  {}, {}: {}",
            Printable(player(pool)),
            counted(pool.games, "game"),
            styled(&pool.luck)
        )?;
        if !pool.left_out.is_empty() {
            write!(out, "; left out {}", left_out(pool))?;
        }
        writeln!(out)?;
    }
    Ok(flagged)
}
