use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::Read;
use std::sync::Arc;

use tileproof_logs::{Entry, Reader, Source};
use tileproof_record::Replay;

use crate::fairness::run_spawns::RunSpawns;
use crate::transitions::Transitions;
use crate::{Code, Problem, Status, Verdict, Verifier};
use tileproof_record::text::{Printable, counted, passed_over};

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
    /// The code of the first problem of any game.
    first_code: Option<Code>,
    /// Whether it judges live engines, and not games.
    pub(crate) is_of_engines: bool,
    spawns: RunSpawns,
    transitions: Transitions,
    /// The valid game on each ticket.
    tickets: BTreeMap<Box<str>, String>,
    passed_over: Vec<String>,
    pub(crate) problems: Vec<Problem>,
}

impl Run {
    /// A run with no games yet.
    pub fn new(verifier: Verifier) -> Self {
        Self { verifier: verifier.into(), ..Self::default() }
    }

    /// Says that the games were received at `time`, in seconds since 1970, and not just now.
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
        let reader = Reader::new(input, name, &self.verifier.policy().read_options());
        self.read_from(reader, name)
    }

    /// Judges each game of a reader, as the iterator is read. If it has none, the run fails.
    pub fn read_from<'a, 'b: 'a>(
        &'a mut self,
        reader: Reader<'b>,
        name: &str,
    ) -> impl Iterator<Item = Verdict> + use<'a, 'b> {
        let mut batches = reader.peekable();
        if batches.peek().is_none() {
            self.add_empty_input(name);
        }
        batches.flat_map(|batch| self.verify_batch(&batch.into_entries()))
    }

    /// Judges one game.
    pub fn verify(&mut self, replay: &Replay) -> Verdict {
        let mut verdict = self.verifier.verify_at(replay, self.received_at);
        self.add(&mut verdict);
        verdict
    }

    /// Judges what a player sent in, in any format. It must be exactly one game.
    pub fn verify_submission(&mut self, submission: &[u8]) -> Verdict {
        let mut verdict = self.verifier.verify_submission_at(submission, self.received_at);
        self.add(&mut verdict);
        verdict
    }

    /// Judges games that a [`Reader`] found.
    pub fn verify_batch(&mut self, entries: &[Entry]) -> Vec<Verdict> {
        self.add_all(self.verify_without_counting(entries))
    }

    /// Counts the next games, and gives their last verdicts. A replay buffer's comes with its last row.
    pub fn add_all(&mut self, mut verdicts: Vec<Verdict>) -> Vec<Verdict> {
        if verdicts.first().and_then(Verdict::source).is_some_and(|source| source.part().is_some())
        {
            let whole = |row: Verdict| {
                if let Some(spawns) = &row.spawns
                    && self.transitions.is_fresh(spawns)
                {
                    self.spawns.add(spawns);
                }
                let part = row.source()?.part()?;
                self.transitions.add(row, part)
            };
            verdicts = verdicts.into_iter().filter_map(whole).collect();
        }
        for verdict in &mut verdicts {
            self.add(verdict);
        }
        verdicts
    }

    /// Judges games on any thread. They are part of the run once they are [added](Self::add_all).
    pub fn verify_without_counting(&self, entries: &[Entry]) -> Vec<Verdict> {
        self.verifier.verify_batch_at(entries, self.received_at)
    }

    /// Counts the next game, and refuses it if an earlier one has used its ticket.
    #[inline]
    pub fn add(&mut self, verdict: &mut Verdict) {
        if let Some(ticket) = verdict.ticket.clone().filter(|_| verdict.problems.is_empty())
            && let Some(problem) = self.use_ticket(
                ticket,
                verdict.source.as_ref().map_or("a game".into(), Source::to_string),
            )
        {
            verdict.problems.push(problem);
            verdict.id = None;
            verdict.has_failed_signature = true;
        }
        self.counts[verdict.status() as usize] += 1;
        self.first_code = self.first_code.or(verdict.problems.first().map(Problem::code));
        if let Some(spawns) = &verdict.spawns {
            self.spawns.add(spawns);
        }
    }

    fn use_ticket(&mut self, ticket: Box<str>, source: String) -> Option<Problem> {
        let Some(first) = self.tickets.get(&ticket) else {
            self.tickets.insert(ticket, source);
            return None;
        };
        Some(Problem::new(
            Code::TicketReused,
            format_args!("{source} has the ticket that {first} has used"),
        ))
    }

    /// Has the summary name files that were not read.
    pub fn add_skipped_files(&mut self, names: Vec<String>) {
        self.passed_over.extend(names);
    }

    /// Fails the run for an input that holds no game.
    pub fn add_empty_input(&mut self, name: &str) {
        self.fail(Code::Malformed, format_args!("no game found in {name}"));
    }

    /// Fails the run for a reason that the caller found.
    pub fn fail(&mut self, code: Code, message: impl Display) {
        self.problems.push(Problem::new(code, message));
    }

    /// Takes in the games of another run. A ticket that both have used is a problem of the whole.
    pub fn merge(&mut self, other: Self) {
        for (count, more) in self.counts.iter_mut().zip(other.counts) {
            *count += more;
        }
        self.first_code = self.first_code.or(other.first_code);
        self.spawns.merge(&other.spawns);
        self.problems.extend(other.problems);
        self.passed_over.extend(other.passed_over);
        for (ticket, source) in other.tickets {
            let reuse = self.use_ticket(ticket, source);
            self.problems.extend(reuse);
        }
    }

    /// What it has counted, for a run in another process to [`restore`](Self::restore).
    pub fn save(&self) -> serde_json::Result<String> {
        let problems = Vec::from_iter(
            self.problems.iter().map(|found| (found.code().name(), found.message())),
        );
        let Self { counts, is_of_engines, spawns, tickets, passed_over, .. } = self;
        serde_json::to_string(&(counts, is_of_engines, spawns, tickets, passed_over, problems))
    }

    /// A run under `verifier` that has counted what was [saved](Self::save).
    pub fn restore(verifier: Verifier, saved: &str) -> serde_json::Result<Self> {
        let (counts, is_of_engines, spawns, tickets, passed_over, problems) =
            serde_json::from_str(saved)?;
        let mut run =
            Self { counts, is_of_engines, spawns, tickets, passed_over, ..Self::new(verifier) };
        let problems: Vec<(String, String)> = problems;
        for (name, message) in problems {
            run.fail(name.parse().unwrap_or(Code::Malformed), message);
        }
        Ok(run)
    }

    /// The number of games with this status.
    pub fn count(&self, status: Status) -> u64 {
        self.counts[status as usize]
    }

    /// The number of games.
    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// What is wrong with the run, and with no one game. Short games each hide unfair spawns.
    pub fn problems(&self) -> Vec<Problem> {
        let unfair = self.spawns.problems(self.count(Status::Valid) == self.total());
        let found = self.problems.iter().cloned().chain(unfair);
        found.filter(|problem| !self.verifier.policy().excuses(problem)).collect()
    }

    /// The code of the first problem of a game, or else of the run.
    pub fn first_code(&self) -> Option<Code> {
        self.first_code.or_else(|| self.problems().first().map(Problem::code))
    }

    /// The run's [problems](Self::problems) as a verdict, to end a list of verdicts with.
    pub fn closing_verdict(&self) -> Option<Verdict> {
        let problems = self.problems();
        (!problems.is_empty()).then(|| Verdict { problems, ..Verdict::default() })
    }

    /// The worst status of any game or problem. A run with no games is unreadable.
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
        if !self.passed_over.is_empty() {
            write!(f, "; {}", passed_over(&self.passed_over))?;
        }
        if self.spawns.has_repeated_seed() {
            f.write_str(
                "; a seed repeats, so the tests of spawns count games that open alike once",
            )?;
        }
        match &self.problems()[..] {
            [] => Ok(()),
            [only] => write!(f, "; the run fails: {}", Printable(only)),
            [first, more @ ..] => {
                write!(f, "; the run fails: {} (and {} more)", Printable(first), more.len())
            }
        }
    }
}
