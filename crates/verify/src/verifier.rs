use tileproof_record::{Entry, Opening, Reader, Replay};

use crate::fast::{self, Cells};
use crate::outcome::{Ending, Outcome};
use crate::replayer::Replayer;
#[cfg(feature = "tickets")]
use crate::ticket::Gate;
use crate::{Code, Evidence, GameId, Policy, Verdict};

/// Judges games under one policy. It can be shared between threads.
#[derive(Clone, Debug, Default)]
pub struct Verifier {
    policy: Policy,
    skips_ids: bool,
    #[cfg(feature = "tickets")]
    gate: Option<Gate>,
}

impl Verifier {
    /// A verifier that holds games to `policy`.
    pub fn new(policy: Policy) -> Self {
        Self { policy, ..Self::default() }
    }

    /// The same, but its verdicts have no [`id`](Verdict::id), which saves a hash of each game.
    pub fn without_ids(self) -> Self {
        Self { skips_ids: true, ..self }
    }

    /// The same, and every game must pass `gate`.
    #[cfg(feature = "tickets")]
    pub fn with_gate(self, gate: Gate) -> Self {
        Self { gate: Some(gate), ..self }
    }

    /// The policy.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Judges one game.
    pub fn verify(&self, replay: &Replay) -> Verdict {
        let mut verdict = Verdict::default();
        self.judge(replay, self.for_fast_engine(replay).and_then(fast::end).as_ref(), &mut verdict);
        verdict
    }

    /// Judges what a player sent in, in any format. It must be exactly one game.
    pub fn verify_submission(&self, submission: &[u8]) -> Verdict {
        let first =
            Reader::new(submission, "submission", &self.policy.read_options()).entries().next();
        let mut verdict = self.verify_batch(first.as_slice()).pop().unwrap_or_default();
        match verdict.source() {
            None => verdict.refuse(Code::Malformed, "found no game"),
            Some(source) if !source.is_only() && !self.policy.single => {
                verdict.id = None;
                verdict.refuse(Code::MultipleGames, "the submission holds more than one game");
            }
            Some(_) => {}
        }
        verdict
    }

    /// Judges many games, in order. This is the fastest way to do so.
    pub fn verify_batch(&self, entries: &[Entry]) -> Vec<Verdict> {
        let replays = entries.iter().map(|entry| self.for_fast_engine(entry.replay.as_ref().ok()?));
        // A verdict is large, so each is filled in where it stays.
        let mut verdicts = Vec::from_iter(entries.iter().map(|_| Verdict::default()));
        let ends = fast::ends(replays);
        for ((entry, end), verdict) in entries.iter().zip(&ends).zip(&mut verdicts) {
            verdict.source = Some(entry.source.clone());
            match &entry.replay {
                Ok(replay) => self.judge(replay, end.as_ref(), verdict),
                Err(error) => verdict.refuse(error.kind().into(), error),
            }
        }
        verdicts
    }

    /// Only the plain engine looks at what a log observed on the way.
    fn for_fast_engine<'a>(&self, replay: &'a Replay) -> Option<&'a Replay> {
        (!self.policy.check_rewards && !self.policy.check_legal_moves).then_some(replay)
    }

    /// `end` is the last board, if the fast engine found it.
    fn judge(&self, replay: &Replay, end: Option<&Cells>, verdict: &mut Verdict) {
        verdict.evidence = Some(match replay.opening {
            Opening::Seed(_) | Opening::ForeignSeed(_) => Evidence::Seeded,
            Opening::None => Evidence::Board,
            _ => Evidence::Logged,
        });
        (verdict.rules, verdict.seed) = (Some(replay.rules), replay.seed().cloned());
        verdict.player.clone_from(&replay.player);
        verdict.notes.extend(replay.notes.iter().map(|note| note.clone().into()));
        let fast = end.and_then(|end| fast::outcome(replay, end));
        let mut breaks = 0;
        if let Some((outcome, seed)) = fast.as_ref().zip(replay.seed()) {
            verdict.state(outcome);
            verdict.check_claims(&replay.claims, outcome);
            verdict.id =
                self.needs_ids().then(|| GameId::of_seeded(replay.rules, seed, &replay.events));
        } else if replay.opening == Opening::None {
            verdict.undos = replay.undos;
            verdict.check_board_claim(replay);
        } else {
            let replayed = Replayer::run(replay, &self.policy);
            (verdict.problems, breaks) = (replayed.problems, replayed.outcome.breaks);
            verdict.notes.extend(replayed.notes);
            verdict.state(&replayed.outcome);
            verdict.check_claims(&replay.claims, &replayed.outcome);
            if verdict.problems.is_empty() && self.needs_ids() {
                verdict.id = Some(GameId::of_history(&replayed.history, replay.seed()));
            }
        }
        self.policy.enforce(replay, breaks, verdict);
        #[cfg(feature = "tickets")]
        self.gate.iter().for_each(|gate| gate.check(replay, verdict));
        if self.policy.ranked
            && self.policy.seed.is_none()
            && !self.has_gate()
            && replay.seed().is_some()
        {
            verdict
                .notes
                .push("the player chose the seed, and may have tried many or looked ahead".into());
        }
        verdict.id = verdict.id.filter(|_| verdict.problems.is_empty());
    }

    /// A gate checks signatures over the id.
    fn needs_ids(&self) -> bool {
        !self.skips_ids || self.has_gate()
    }

    fn has_gate(&self) -> bool {
        #[cfg(feature = "tickets")]
        return self.gate.is_some();
        #[cfg(not(feature = "tickets"))]
        false
    }
}

impl Verdict {
    /// Takes over the figures of a replay.
    #[inline(always)]
    fn state(&mut self, outcome: &Outcome) {
        let position = &outcome.position;
        (self.moves, self.score) = (Some(outcome.moves), Some(position.score()));
        (self.max_tile, self.won) = (position.board().max_tile(), Some(position.is_won()));
        (self.partial, self.skipped, self.undos) =
            (outcome.partial, outcome.skipped, outcome.undos);
        (self.fours, self.spawns) = (Some(outcome.fours), outcome.spawns);
        if outcome.ending == Ending::LastSpawnUnknown {
            self.notes.push(
                "the log lacks its last board, so the last spawn and the end state are unknown"
                    .into(),
            );
        } else {
            (self.board, self.over) = (Some(*position.board()), Some(position.is_over()));
        }
    }
}
