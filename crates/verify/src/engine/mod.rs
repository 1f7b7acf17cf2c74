//! Tests a live engine on the positions where engines break, which play seldom reaches.

mod checker;
mod connection;
mod fault_groups;
mod protocol;
mod setup;
mod spawn_test;
mod test_run;
mod trials;

use tileproof_logs::Entry;
use tileproof_record::{Replay, Spawns};

pub use self::setup::{Engine, EngineTest};
use self::test_run::TestRun;
use crate::{Run, Verdict};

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
        verdict.source =
            Some(Entry::new(name, Ok(Replay::new(test.rules, Spawns::Unknown))).source);
        self.verifier().policy().excuse(&mut verdict);
        self.is_of_engines = true;
        self.add(&mut verdict);
        verdict
    }
}
