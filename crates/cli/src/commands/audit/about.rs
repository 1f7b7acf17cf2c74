//! The audit of one player, written for that player to read. It names no other player and no file.

use std::fmt::Write as _;
use std::io::Write;

use anyhow::ensure;
use tileproof_analysis::Luck;
use tileproof_analysis::audit::{
    AuditedGame, Conclusion, Escapes, Exhibit, MOST_LISTED, allowing_for,
};
use tileproof_record::Replay;
use tileproof_render::Diagram;
use tileproof_verify::History;

use super::text::{self, two_digits};
use crate::terminal::{Printable, counted};

/// The luckiest games, whose boards are drawn.
const MOST_DRAWN: usize = 3;

const TESTED: &str = "\
What was tested
  Each game was replayed. Each new tile was then compared with the others that could have come:
  how many were 4s, where they landed, whether those that would have ended the game failed to come,
  and whether they suited the board. The moves were not judged, and skill cannot raise a flag.
  With fair tiles and no foresight, at most a share p of games looks as lucky as one marked p.
  A game is flagged at p <= 0.001. That p is not the chance that anyone cheated.";

const OTHER_CAUSES: &str = "\
What else could cause a flag
  - Chance: up to 1 fair game in 1,000 is flagged, and more of those picked as the best of many.
  - A client with other rules or a fault, such as another share of 4s or a favourite cell.
  - Undo or a restart from a saved board, also where that was allowed.
  - Games that are missing: a count over several games is fair only if the lost ones are there too.
  - Someone else handing in games under this name, unless tickets or signatures were checked.";

#[derive(Default)]
pub(super) struct PlayerReport<'a> {
    player: &'a str,
    games: usize,
    /// The games under this name that failed a check of their ticket or signature.
    disowned: usize,
    lines: String,
    escapes: Escapes,
    /// The p and the boards of the luckiest games.
    drawn: Vec<(f64, String)>,
}

impl<'a> PlayerReport<'a> {
    pub(super) fn new(player: &'a str) -> Self {
        Self { player, ..Self::default() }
    }

    pub(super) fn add(&mut self, game: &AuditedGame, command: Option<String>) {
        let verdict = &game.verdict;
        if verdict.player() != Some(self.player) {
            return;
        }
        if verdict.has_failed_signature() {
            self.disowned += 1;
            return;
        }
        self.games += 1;
        if self.games <= MOST_LISTED {
            let _ = writeln!(self.lines, "  game {}: {}", self.games, describe(game));
            if let Some(id) = verdict.id() {
                let _ = writeln!(self.lines, "    id {id}");
            }
            if let Some(command) = command {
                let _ = writeln!(self.lines, "    to repeat this test: {command}");
            }
        }
        let (Some(exhibit), Some(luck)) = (&game.exhibit, &game.luck) else { return };
        self.escapes.add(exhibit.escapes);
        if !exhibit.key_steps.is_empty() {
            self.drawn.push((luck.p(), draw(self.games, exhibit, luck)));
            self.drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
            self.drawn.truncate(MOST_DRAWN);
        }
    }

    pub(super) fn write(
        &self,
        out: &mut impl Write,
        conclusion: &Conclusion,
    ) -> anyhow::Result<()> {
        ensure!(self.games + self.disowned > 0, "found no game of {:?}", self.player);
        writeln!(
            out,
            "Audit of {} by {}\n\n{TESTED}\n",
            counted(self.games, "game"),
            Printable(self.player)
        )?;
        write!(out, "What was found\n{}", self.lines)?;
        if self.disowned > 0 {
            writeln!(
                out,
                "  Left out: {} under this name with a ticket or signature that fails.",
                counted(self.disowned, "game")
            )?;
        }
        if let Some((p, _)) = self.drawn.first().filter(|_| conclusion.tested > 1) {
            let tested = conclusion.tested;
            let allowed = allowing_for(conclusion.tested, *p);
            writeln!(
                out,
                "  As the best of all {tested} games tested, the luckiest has p = {}.",
                two_digits(allowed)
            )?;
        }
        let mut pools = conclusion.pools.iter().flatten();
        if let Some(pool) = pools.find(|pool| pool.player.as_deref() == Some(self.player)) {
            writeln!(
                out,
                "  {} together: p = {}, {}",
                counted(pool.games, "game"),
                two_digits(pool.luck.p()),
                pool.luck
            )?;
            if !pool.left_out.is_empty() {
                writeln!(out, "  Left out of that: {}.", text::left_out(pool))?;
            }
        }
        let Escapes { close_calls, expected, happened } = self.escapes;
        writeln!(
            out,
            "\nEscapes\n  {} could have made a loss within three moves likely.",
            counted(close_calls, "new tile")
        )?;
        writeln!(
            out,
            "  Escapes expected by chance: {expected:.1}. Escapes that happened: {happened}."
        )?;
        for (_, boards) in &self.drawn {
            write!(out, "\n{boards}")?;
        }
        Ok(writeln!(out, "\n{OTHER_CAUSES}")?)
    }
}

/// The command that audits just this game. Its token names nobody, and needs no key.
pub(super) fn command(replay: &Replay, is_exact: bool) -> Option<String> {
    let mut game =
        if replay.to_token().is_ok() { replay.clone() } else { History::compact(replay).ok()? };
    (game.player, game.meta, game.ticket, game.receipt) = (None, None, None, None);
    let flag = if is_exact { " --exact" } else { "" };
    Some(format!("echo {} | tileproof audit{flag}", game.to_token().ok()?))
}

fn describe(game: &AuditedGame) -> String {
    let verdict = &game.verdict;
    let mut parts = vec![verdict.status().to_string()];
    // A problem's message may quote another name.
    parts.extend(verdict.problems().iter().map(|problem| problem.code().to_string()));
    parts.extend(verdict.score().map(|score| format!("score {score}")));
    parts.extend(verdict.moves().map(|moves| counted(moves, "move")));
    if let Some(luck) = &game.luck {
        parts.extend(luck.is_flagged().then(|| "flagged".into()));
        parts.push(format!("p = {}, {luck}", two_digits(luck.p())));
    }
    if game.duplicate_of.is_some() || game.shared_opening.is_some() {
        parts.push("shares play with another game, and nothing shows which came first".into());
    }
    parts.extend(game.pace.iter().filter(|pace| pace.flagged).map(ToString::to_string));
    parts.join(", ")
}

fn draw(number: usize, exhibit: &Exhibit, luck: &Luck) -> String {
    let panels = exhibit.key_steps.iter().map(text::key_panel);
    let boards = Diagram::new(panels).columns(3).ascii();
    let p = two_digits(luck.p());
    format!("The luckiest moves of game {number} (p = {p}), with * on the new tile\n{boards}")
}
