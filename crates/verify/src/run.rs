use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::Read;
use std::sync::Arc;

use tileproof_record::{Entry, Reader, Replay};

use crate::four_rate::FourRate;
use crate::words::{Printable, counted};
use crate::{Code, Evidence, Problem, Status, Verdict, Verifier};

/// Judges any number of games, and what follows from them together. It keeps no verdict, and
/// displays as a summary.
///
/// ```
/// use tileproof_verify::{Run, Status, Verifier};
///
/// let log = "{\"seed\": \"42\", \"moves\": \"DLDR\"}\n{\"seed\": \"42\", \"moves\": \"D\", \"score\": 4}";
/// let mut run = Run::new(Verifier::default());
/// for verdict in run.read(log.as_bytes(), "log") {
///     println!("{verdict}");
/// }
/// assert_eq!(run.status(), Status::Invalid);
/// assert_eq!(run.to_string(), "2 games: 1 valid, 1 invalid");
/// ```
///
/// To share the work, give each thread a clone of the new run, and [`merge`](Self::merge) those.
#[derive(Clone, Debug, Default)]
pub struct Run {
    verifier: Arc<Verifier>,
    received_at: Option<u64>,
    counts: [u64; 4],
    /// Whether it judges live engines, and not games.
    pub(crate) is_of_engines: bool,
    /// The logged spawns, by the rate of 4s that their games state.
    logged: BTreeMap<u8, FourRate>,
    problems: Vec<Problem>,
}

impl Run {
    /// A run with no games yet.
    pub fn new(verifier: Verifier) -> Self {
        Self { verifier: verifier.into(), ..Self::default() }
    }

    /// The same, for games that were received at `time`, in seconds since 1970, and not just now.
    pub fn received_at(self, time: u64) -> Self {
        Self { received_at: Some(time), ..self }
    }

    /// The verifier.
    pub fn verifier(&self) -> &Verifier {
        &self.verifier
    }

    /// Judges each game of an input in any format, as the iterator is read. Verdicts call the input
    /// `name`, and one with no game fails the run.
    pub fn read<'a>(
        &'a mut self,
        input: impl Read + Send + 'a,
        name: &str,
    ) -> impl Iterator<Item = Verdict> + 'a {
        let mut batches =
            Reader::new(input, name, &self.verifier.policy().read_options()).peekable();
        if batches.peek().is_none() {
            self.add_empty_input(name);
        }
        batches.flat_map(|batch| self.verify_batch(&batch.into_entries()))
    }

    /// Judges one game.
    pub fn verify(&mut self, replay: &Replay) -> Verdict {
        let verdict = self.verifier.verify_at(replay, self.received_at);
        self.add(&verdict);
        verdict
    }

    /// Judges what a player sent in, in any format. It must be exactly one game.
    pub fn verify_submission(&mut self, submission: &[u8]) -> Verdict {
        let verdict = self.verifier.verify_submission_at(submission, self.received_at);
        self.add(&verdict);
        verdict
    }

    /// Judges games that a [`Reader`] found.
    pub fn verify_batch(&mut self, entries: &[Entry]) -> Vec<Verdict> {
        let verdicts = self.verifier.verify_batch_at(entries, self.received_at);
        for verdict in &verdicts {
            self.add(verdict);
        }
        verdicts
    }

    #[inline]
    pub(crate) fn add(&mut self, verdict: &Verdict) {
        self.counts[verdict.status() as usize] += 1;
        let is_reported =
            || verdict.problems().iter().any(|problem| problem.code() == Code::FourRateMismatch);
        if let (Some(Evidence::Logged), Some(rules), Some(fours)) =
            (verdict.evidence, verdict.rules, verdict.fours)
            && !is_reported()
        {
            let rate = self.logged.entry(rules.four_percent()).or_default();
            rate.add(FourRate { fours, spawns: verdict.spawns });
        }
    }

    /// Fails the run for an input that holds no game.
    #[doc(hidden)]
    pub fn add_empty_input(&mut self, name: &str) {
        self.fail(Code::Malformed, format_args!("no game found in {name}"));
    }

    /// Fails the run for a reason that the caller found.
    #[doc(hidden)]
    pub fn fail(&mut self, code: Code, message: impl Display) {
        self.problems.push(Problem::new(code, message));
    }

    /// Takes in the games of another run.
    pub fn merge(&mut self, other: Self) {
        for (count, more) in self.counts.iter_mut().zip(other.counts) {
            *count += more;
        }
        for (percent, rate) in other.logged {
            self.logged.entry(percent).or_default().add(rate);
        }
        self.problems.extend(other.problems);
    }

    /// The number of games with this status.
    pub fn count(&self, status: Status) -> u64 {
        self.counts[status as usize]
    }

    /// The number of games.
    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// What is wrong with the run, and with no one game. Short games each hide a wrong rate of 4s.
    pub fn problems(&self) -> Vec<Problem> {
        let rates = self.logged.iter().filter_map(|(&percent, rate)| rate.contradiction(percent));
        let found = rates.map(|found| {
            Problem::new(Code::FourRateMismatch, format_args!("over all games, {found}"))
        });
        let refused = found.filter(|problem| !self.verifier.policy().allows(problem.code()));
        self.problems.iter().cloned().chain(refused).collect()
    }

    /// The run's [problems](Self::problems) as a verdict, to end a list of verdicts with.
    #[doc(hidden)]
    pub fn closing_verdict(&self) -> Option<Verdict> {
        let problems = self.problems();
        (!problems.is_empty()).then(|| Verdict { problems, ..Verdict::default() })
    }

    /// The gravest status of any game or problem. A run with no games is unreadable.
    pub fn status(&self) -> Status {
        let of_problems = self.closing_verdict().map(|verdict| verdict.status());
        [Status::Unreadable, Status::Invalid, Status::Consistent, Status::Valid]
            .into_iter()
            .find(|&status| self.count(status) > 0 || of_problems == Some(status))
            .unwrap_or(Status::Unreadable)
    }
}

/// `{:#}` puts a line for each of the run's problems first.
impl Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() {
            for problem in self.problems() {
                writeln!(f, "problem: {}", Printable(format_args!("{problem:#}")))?;
            }
        }
        let noun = if self.is_of_engines { "engine" } else { "game" };
        write!(f, "{}: {} valid", counted(self.total(), noun), self.count(Status::Valid))?;
        for status in [Status::Invalid, Status::Consistent, Status::Unreadable] {
            if self.count(status) > 0 {
                write!(f, ", {} {status}", self.count(status))?;
            }
        }
        Ok(())
    }
}
