use tileproof_core::kernel::SmallBoard;
use tileproof_logs::{Entry, Reader};
use tileproof_record::{Replay, Spawns};

use crate::fairness::run_spawns::GameSpawns;
use crate::fast;
use crate::game_end::{Ending, GameEnd};
use crate::replayer::Replayer;
use crate::site::is_dealt_by_site;
#[cfg(feature = "tickets")]
use crate::ticket::Gate;
use crate::{Code, Departure, Evidence, GameId, Note, Policy, Verdict};

/// Judges games under one policy. It can be shared between threads, and kept for as long as a
/// program runs.
#[derive(Clone, Debug, Default)]
pub struct Verifier {
    policy: Policy,
    skips_ids: bool,
    #[cfg(feature = "tickets")]
    gate: Option<Gate>,
    #[cfg(feature = "tickets")]
    deadline: Option<u64>,
}

impl Verifier {
    /// A verifier that checks games against `policy`.
    pub fn new(policy: Policy) -> Self {
        Self { policy, ..Self::default() }
    }

    /// Leaves the [`id`](Verdict::id) out of its verdicts, which saves a hash of each game.
    pub fn without_ids(self) -> Self {
        Self { skips_ids: true, ..self }
    }

    /// Also requires that every game passes `gate`.
    #[cfg(feature = "tickets")]
    pub fn with_gate(self, gate: Gate) -> Self {
        Self { gate: Some(gate), ..self }
    }

    /// Also requires that every game was received by `time`, in seconds since 1970.
    #[cfg(feature = "tickets")]
    pub fn with_deadline(self, time: u64) -> Self {
        Self { deadline: Some(time), ..self }
    }

    /// The policy.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Judges one game.
    pub fn verify(&self, replay: &Replay) -> Verdict {
        self.verify_at(replay, None)
    }

    /// Judges what a player sent in, in any format. It must be exactly one game.
    pub fn verify_submission(&self, submission: &[u8]) -> Verdict {
        self.verify_submission_at(submission, None)
    }

    /// Judges many games, each by itself. A [`Run`](crate::Run) also judges them together.
    pub fn verify_batch(&self, entries: &[Entry]) -> Vec<Verdict> {
        self.verify_batch_at(entries, None)
    }

    /// `received_at` is the time against which tickets are held, if that is not now.
    pub(crate) fn verify_at(&self, replay: &Replay, received_at: Option<u64>) -> Verdict {
        let mut verdict = Verdict::default();
        self.judge(replay, fast::end(replay).as_ref(), received_at, &mut verdict);
        verdict
    }

    pub(crate) fn verify_submission_at(
        &self,
        submission: &[u8],
        received_at: Option<u64>,
    ) -> Verdict {
        let first =
            Reader::new(submission, "submission", &self.policy.read_options()).entries().next();
        let mut verdict =
            self.verify_batch_at(first.as_slice(), received_at).pop().unwrap_or_default();
        match verdict.source() {
            None => verdict.refuse(Code::Malformed, "found no game"),
            Some(source) if source.part().is_some() => {
                verdict.refuse(
                    Code::MultipleGames,
                    "the submission is read as transitions, and so is no game",
                );
            }
            Some(source) if !source.is_only() && !self.policy.single => {
                verdict.id = None;
                verdict.refuse(Code::MultipleGames, "the submission holds more than one game");
            }
            Some(_) => {}
        }
        verdict
    }

    pub(crate) fn verify_batch_at(
        &self,
        entries: &[Entry],
        received_at: Option<u64>,
    ) -> Vec<Verdict> {
        // A verdict is large, so each is filled in where it stays.
        let mut verdicts = Vec::from_iter(entries.iter().map(|_| Verdict::default()));
        let ends = fast::ends(entries.iter().map(|entry| entry.replay.as_ref().ok()));
        for ((entry, end), verdict) in entries.iter().zip(&ends).zip(&mut verdicts) {
            verdict.source = Some(entry.source.clone());
            match &entry.replay {
                Ok(replay) => self.judge(replay, end.as_ref(), received_at, verdict),
                Err(error) => {
                    verdict.player = error.player().map(String::from);
                    verdict.problems.push(error.into());
                }
            }
        }
        verdicts
    }

    /// `end` is the last board, if the fast engine found it.
    fn judge(
        &self,
        replay: &Replay,
        end: Option<&SmallBoard>,
        received_at: Option<u64>,
        verdict: &mut Verdict,
    ) {
        verdict.evidence = Some(match &replay.spawns {
            Spawns::Seeded { .. } | Spawns::Generated { .. } => Evidence::Seeded,
            Spawns::Site { game, .. } if is_dealt_by_site(game) => Evidence::Site,
            Spawns::Unknown => Evidence::Board,
            _ => Evidence::Logged,
        });
        verdict.rules = Some(replay.rules);
        verdict.seed = replay.seed().cloned();
        verdict.player.clone_from(&replay.player);
        verdict.received_at = replay.received_at.or(received_at);
        if replay.events.is_timed() {
            verdict.millis =
                Some(replay.events.iter().filter_map(|event| event.millis).map(u64::from).sum());
        }
        verdict.unchecked.extend(replay.unchecked.iter().map(|field| field.name.clone()));
        verdict.notes.extend(replay.notes.iter().cloned().map(Note::Reading));
        let fast = end.and_then(|end| fast::outcome(replay, end));
        if let Some((outcome, seed)) = fast.as_ref().zip(replay.seed()) {
            verdict.state(outcome);
            verdict.check_claims(replay, outcome);
            if !replay.anomalies.is_empty() {
                verdict.report_anomalies(replay);
            }
            verdict.id =
                self.needs_ids().then(|| GameId::of_seeded(replay.rules, seed, &replay.events));
            self.policy.enforce(replay, None, verdict);
        } else if replay.spawns == Spawns::Unknown {
            verdict.undos = replay.undos;
            verdict.check_board_claim(replay);
            for claims in &replay.differing_claims {
                verdict.check_further_claim(replay, claims);
            }
            verdict.report_anomalies(replay);
            self.policy.enforce(replay, None, verdict);
        } else {
            self.judge_by_replay(replay, verdict);
        }
        if !verdict.problems.is_empty() && replay.seed().is_some() {
            verdict.note_other_generator();
        }
        #[cfg(feature = "tickets")]
        crate::ticket::check(self.gate.as_ref(), replay, verdict);
        #[cfg(feature = "tickets")]
        if let Some(deadline) = self.deadline {
            crate::ticket::check_deadline(deadline, verdict);
        }
        #[cfg(not(feature = "tickets"))]
        for (name, text) in [("ticket", &replay.ticket), ("receipt", &replay.receipt)] {
            if text.is_some() {
                verdict.unchecked.push(name.into());
            }
        }
        if self.policy.ranked
            && self.policy.seed.is_none()
            && !self.has_gate()
            && replay.seed().is_some()
        {
            let is_issued = replay.ticket.is_some() || replay.receipt.is_some();
            verdict.notes.push(if is_issued { Note::IssuerNotChecked } else { Note::OwnSeed });
        }
        verdict.id = verdict.id.filter(|_| verdict.problems.is_empty());
    }

    fn judge_by_replay(&self, replay: &Replay, verdict: &mut Verdict) {
        let mut replayed = Replayer::run(replay);
        verdict.problems.append(&mut replayed.problems);
        verdict.notes.append(&mut replayed.notes);
        let outcome = &replayed.outcome;
        verdict.state(outcome);
        verdict.checked = replayed.checked;
        verdict.unchecked.append(&mut replayed.unchecked);
        verdict.check_claims(replay, outcome);
        verdict.report_anomalies(replay);
        if verdict.evidence == Some(Evidence::Logged) {
            let spawns = GameSpawns::of(&replayed.history, outcome, replay.spawns.list().is_some());
            let problems = spawns.problems(verdict.problems.is_empty());
            // A game that fails alone would fail the run too, and say nothing new.
            verdict.spawns = problems.is_empty().then(|| spawns.into());
            verdict.problems.extend(problems);
        }
        self.policy.excuse(verdict);
        if let Some(game) = replay.site_game() {
            let check = replayed.site.take();
            let opening = replayed.history.opening();
            verdict.check_site(game, check, opening, self.policy.allows(Departure::SiteSeed));
        }
        if verdict.problems.is_empty() && self.needs_ids() {
            verdict.id = Some(GameId::of_history(&replayed.history, replay.seed()));
        }
        self.policy.enforce(replay, Some(&replayed), verdict);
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
    fn state(&mut self, outcome: &GameEnd) {
        let position = &outcome.position;
        self.moves = Some(outcome.moves);
        self.score = Some(position.score());
        self.max_tile = position.board().max_tile();
        self.won = Some(position.is_won());
        self.partial = outcome.partial;
        self.skipped = outcome.skipped;
        self.undos = outcome.undos;
        self.fours = Some(outcome.fours);
        if outcome.ending == Ending::LastSpawnUnknown {
            self.notes.push(Note::LastBoardMissing);
        } else {
            self.board = Some(*position.board());
            self.over = Some(position.is_over());
        }
    }
}
