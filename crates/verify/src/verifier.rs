use tileproof_record::{Entry, Opening, ReadError, Reader, Replay, Source};

use crate::outcome::{Ending, Outcome};
use crate::replayer::Replayer;
#[cfg(feature = "tickets")]
use crate::ticket::Gate;
use crate::{Code, Evidence, GameId, Policy, Verdict, fast};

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
        self.judge(replay, None, fast::replay_all([self.for_fast_engine(replay)]).next().flatten())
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
        let judge = |(entry, outcome): (&Entry, _)| match &entry.replay {
            Ok(replay) => self.judge(replay, Some(&entry.source), outcome),
            Err(error) => unreadable(&entry.source, error),
        };
        entries.iter().zip(fast::replay_all(replays)).map(judge).collect()
    }

    /// Only the plain engine looks at what a log observed on the way.
    fn for_fast_engine<'a>(&self, replay: &'a Replay) -> Option<&'a Replay> {
        (!self.policy.check_rewards && !self.policy.check_legal_moves).then_some(replay)
    }

    /// `fast` is the outcome, if the fast engine found one.
    fn judge(&self, replay: &Replay, source: Option<&Source>, fast: Option<Outcome>) -> Verdict {
        let mut verdict = Verdict {
            source: source.cloned(),
            evidence: Some(match replay.opening {
                Opening::Seed(_) | Opening::ForeignSeed(_) => Evidence::Seeded,
                Opening::None => Evidence::Board,
                _ => Evidence::Logged,
            }),
            rules: Some(replay.rules),
            seed: replay.seed().cloned(),
            player: replay.player.clone(),
            notes: replay.notes.iter().map(|note| note.clone().into()).collect(),
            ..Verdict::default()
        };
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
        self.policy.enforce(replay, breaks, &mut verdict);
        #[cfg(feature = "tickets")]
        self.gate.iter().for_each(|gate| gate.check(replay, &mut verdict));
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
        verdict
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

fn unreadable(source: &Source, error: &ReadError) -> Verdict {
    let mut verdict = Verdict { source: Some(source.clone()), ..Verdict::default() };
    verdict.refuse(error.kind().into(), error);
    verdict
}

impl Verdict {
    /// Takes over the figures of a replay.
    #[inline]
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
