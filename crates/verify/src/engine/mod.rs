//! Tests a live engine: on the positions where engines break, or on games that were played on it.

mod checker;
mod connection;
mod fault_groups;
mod protocol;
mod setup;
mod spawn_test;
mod test_run;
mod trials;

use std::cmp::Reverse;
use std::io::Read;

use tileproof_logs::Entry;
use tileproof_record::text::Printable;
use tileproof_record::{Replay, Spawns};

pub use self::setup::{Engine, EngineTest};
use self::test_run::TestRun;
use crate::{Code, Evidence, Note, Problem, Run, Verdict};

impl Run {
    /// Tests an engine, and gives one verdict on it, which calls it `name`. The run's policy says which
    /// departures from the rules are allowed.
    ///
    /// ```
    /// use tileproof_verify::{Code, EngineTest, Run};
    ///
    /// let mut idle = |request: &str| Ok(request.to_owned());
    /// let mut test = EngineTest::default();
    /// test.slides_only = true;
    /// let mut verdict = Run::default().test_engine(&mut idle, "idle", &test);
    /// assert_eq!(verdict.problems()[0].code(), Code::MoveIgnored);
    /// ```
    pub fn test_engine(
        &mut self,
        engine: &mut dyn Engine,
        name: &str,
        test: &EngineTest,
    ) -> Verdict {
        let mut verdict = TestRun::new(engine, *test).run();
        self.verifier().policy().excuse(&mut verdict);
        self.add_engine(verdict, name)
    }

    /// Gives one verdict on a live program, from a log of the games that were played on it. It lists
    /// each bug once, the commonest first, and then any unfairness of the spawns. What the caller has
    /// reported with [`fail`](Self::fail) comes last.
    pub fn test_play(&mut self, log: impl Read + Send, name: &str) -> Verdict {
        let mut games = Self::new(self.verifier().clone().without_ids());
        let mut verdict = Verdict { evidence: Some(Evidence::Live), ..Verdict::default() };
        let mut over = 0;
        for mut game in games.read(log, name) {
            // After any other fault, a wrong final score is a consequence and no further bug.
            if game.problems.iter().any(|problem| problem.move_number().is_some()) {
                game.problems.retain(|problem| {
                    problem.code() != Code::ScoreMismatch || problem.move_number().is_some()
                });
            }

            over += u64::from(game.over() == Some(true));
            verdict.combine(game);
        }
        tiny_sort::stable::sort_by_key(&mut verdict.problems, |problem| {
            (problem.code().is_of_fairness(), Reverse(problem.count()))
        });
        for problem in &mut verdict.problems {
            if problem.count() > 1 && !problem.code().is_of_fairness() {
                problem.state_count(&format!("{} times", problem.count()));
            }
        }
        // The test of all games together says more than that of one game.
        games.problems.append(&mut self.problems);
        for problem in games.problems() {
            verdict.problems.retain(|of_one_game| of_one_game.code() != problem.code());
            verdict.problems.push(problem);
        }
        verdict.notes.push(Note::Played { games: games.total(), over });
        if !verdict.problems.is_empty()
            && verdict.problems.iter().all(|it| it.code().is_of_fairness())
        {
            verdict.notes.push(Note::OnlyOddsDiffer);
        }
        self.add_engine(verdict, name)
    }

    /// Gives the verdict on a live program that could not be played, and says why.
    pub fn add_unplayable(&mut self, name: &str, cause: &str) -> Verdict {
        let problems = vec![Problem::new(Code::EngineFailure, Printable(cause))];
        self.add_engine(Verdict { problems, ..Verdict::default() }, name)
    }

    fn add_engine(&mut self, mut verdict: Verdict, name: &str) -> Verdict {
        verdict.source =
            Some(Entry::new(name, Ok(Replay::new(Default::default(), Spawns::Unknown))).source);
        self.is_of_engines = true;
        self.add(&mut verdict);
        verdict
    }
}

impl Verdict {
    /// Replaces the notes on how the log was read with the remarks of the driver that wrote the log.
    pub fn with_driver_remarks(mut self, remarks: Vec<String>) -> Self {
        self.notes.retain(|note| !matches!(note, Note::Reading(_)));
        self.notes.extend(remarks.into_iter().map(Note::DriverSaid));
        self
    }
}
