//! One test of a live engine, from its first request to its verdict.

use std::collections::BTreeSet;

use tileproof_core::{Direction, Game, Position, Tile};

use super::checker::{AnswerChecker, MERGE_BUGS};
use super::connection::Connection;
use super::fault_groups::{FaultGroup, FaultList, simpler};
use super::protocol::{Answer, Request, Trial};
use super::setup::{Engine, EngineTest};
use super::spawn_test::SpawnTest;
use super::trials::{TRIAL_SETS, Trials};
use crate::{ClaimKind, Evidence, Note, Verdict};

const OPENINGS: usize = 2000;
/// Games are played until they have this many moves together, and each stops at half as many.
const GAME_MOVES: usize = 2000;
const DEEP_ROUNDS: usize = 10;
/// How often a simpler board is tried, since a fault may depend on the spawn.
const SHRINK_TRIES: usize = 4;
const MOST_SHRINK_REQUESTS: usize = 3000;
const MOST_OTHER_KEYS: usize = 20;

/// The places of the two last sets of requests, which follow [`TRIAL_SETS`].
const OPENING_SET: usize = TRIAL_SETS.len();
const GAME_SET: usize = OPENING_SET + 1;

pub(super) struct TestRun<'a> {
    connection: Connection<'a>,
    test: EngineTest,
    checker: AnswerChecker,
    trials: Trials,
    faults: FaultList,
    spawn_test: SpawnTest,
    /// The number of answers in each set of requests.
    answered: [usize; GAME_SET + 1],
    /// The sets that a failure of the engine cut short.
    cut_short: BTreeSet<usize>,
    moves: usize,
    /// How many answers to a move had a score, an end, a win and legal moves.
    stated: [usize; 4],
    other_keys: BTreeSet<String>,
    /// Whether the engine ends its game at 2048, and so never moves a board that has one.
    stops_at_win: bool,
}

impl<'a> TestRun<'a> {
    pub(super) fn new(engine: &'a mut dyn Engine, test: EngineTest) -> Self {
        Self {
            connection: Connection::new(engine, test),
            test,
            checker: AnswerChecker { rules: test.rules, slides_only: test.slides_only },
            trials: Trials::new(test.rules, test.max_tile),
            faults: FaultList::default(),
            spawn_test: SpawnTest::new(test.rules),
            answered: [0; _],
            cut_short: BTreeSet::new(),
            moves: 0,
            stated: [0; 4],
            other_keys: BTreeSet::new(),
            stops_at_win: false,
        }
    }

    pub(super) fn run(mut self) -> Verdict {
        let rounds = if self.test.deep { DEEP_ROUNDS } else { 1 };
        for round in 0..rounds {
            if !self.faults.is_full() {
                self.run_round(round, rounds);
            }
        }
        let tests_spawns = self.connection.is_open() && !self.test.slides_only;
        let mut verdict = self.coverage(tests_spawns);
        for mut group in std::mem::take(&mut self.faults).into_groups() {
            let is_shrunk = self.shrink(&mut group).is_some();
            verdict.problems.push(group.into_problem(is_shrunk));
        }
        if tests_spawns {
            verdict.problems.extend(self.spawn_test.problems());
        }
        self.connection.report_failure(&mut verdict);
        verdict
    }

    /// Goes through each set of requests. A failure of the engine ends only the set that it is in.
    fn run_round(&mut self, round: usize, rounds: usize) {
        // One opening shows the size, and then moves come soon, so that a wrong shape shows early.
        if !self.test.slides_only {
            self.check(OPENING_SET, Request::Opening);
        }
        for set in 0..=GAME_SET {
            let share = (round as f64 + set as f64 / (GAME_SET + 1) as f64) / rounds as f64;
            self.connection.show_progress(share);
            let finished = match set {
                OPENING_SET => self.try_openings(),
                GAME_SET => self.play_games(),
                _ => self.try_moves(set),
            };
            if finished.is_none() {
                self.cut_short.insert(set);
            }
        }
    }

    fn try_moves(&mut self, set: usize) -> Option<()> {
        for trial in TRIAL_SETS[set].1(&mut self.trials) {
            if self.is_reachable(&trial) {
                match self.check(set, Request::Move(trial))? {
                    Some(right) => self.spawn_test.add_move(&trial, &right.board),
                    None => self.spawn_test.add_wrong_move(),
                }
            }
        }
        Some(())
    }

    fn try_openings(&mut self) -> Option<()> {
        for _ in 1..if self.test.slides_only { 0 } else { OPENINGS } {
            if let Some(right) = self.check(OPENING_SET, Request::Opening)? {
                self.spawn_test.add_opening(&right.board);
            }
        }
        Some(())
    }

    fn is_reachable(&self, trial: &Trial) -> bool {
        self.trials.allows(trial)
            && !(self.stops_at_win && trial.board.max_tile() >= Some(Tile::WINNING))
    }

    fn play_games(&mut self) -> Option<()> {
        let mut moves = 0;
        while moves < GAME_MOVES {
            moves += self.play_game()?.max(1);
        }
        Some(())
    }

    /// Plays on from the engine's own answers until one is wrong, and returns the number of moves.
    /// If the engine spawns no tiles, a seed does.
    fn play_game(&mut self) -> Option<usize> {
        use Direction::{Down, Left, Right, Up};
        let EngineTest { rules, slides_only, .. } = self.test;
        let mut seeded = Game::new(rules, (self.trials.below(1 << 30) as u64).into());
        let mut position = *seeded.position();
        if !slides_only {
            let Some(opening) = self.check(OPENING_SET, Request::Opening)? else { return Some(0) };
            position = Position::resume(rules, opening.board, 0);
        }
        for moves in 0..GAME_MOVES / 2 {
            // Mostly toward one corner, so that tiles grow.
            let direction = [Down, Left, Down, Left, Down, Left, Right, Up][self.trials.below(8)];
            let trial = Trial {
                board: *position.board(),
                direction,
                score: position.score(),
                continues: !slides_only,
            };
            if position.is_over() || !self.is_reachable(&trial) {
                return Some(moves);
            }
            let answer = self.check(GAME_SET, Request::Move(trial))?;
            let Some(answer) = answer.filter(|answer| answer.over != Some(true)) else {
                return Some(moves + 1);
            };
            let _ = position.slide(direction);
            if slides_only {
                let _ = seeded.play(direction);
                position = *seeded.position();
            } else if let Some(spawn) = position.board().spawn_in(&answer.board) {
                let _ = position.place(spawn);
            }
            // A wrong score is one fault, and not one in each later move.
            let score = answer.score.map_or(position.score(), |score| score as u64);
            if score != position.score() {
                return Some(moves + 1);
            }
        }
        Some(GAME_MOVES / 2)
    }

    /// Asks and checks. None if the engine failed, and otherwise the answer if its board is right.
    fn check(&mut self, set: usize, request: Request) -> Option<Option<Answer>> {
        let mut answer = self.connection.ask(request)?;
        self.answered[set] += 1;
        if request != Request::Opening {
            let Answer { score, over, won, legal, .. } = answer;
            let fields = [score.is_some(), over.is_some(), won.is_some(), legal.is_some()];
            for (count, is_stated) in self.stated.iter_mut().zip(fields) {
                *count += usize::from(is_stated);
            }
            self.moves += 1;
            let room = MOST_OTHER_KEYS.saturating_sub(self.other_keys.len());
            self.other_keys.extend(answer.other_keys.drain(..).take(room));
        }
        let faults = self.checker.faults(request, &answer);
        let is_right = faults.iter().all(|fault| !fault.is_of_board);
        self.stops_at_win |= faults.iter().any(|fault| fault.is_stop_at_win());
        self.faults.add(faults);
        Some(is_right.then_some(answer))
    }

    /// Makes the example simpler for as long as the engine goes on showing the same fault. None if
    /// the engine fails meanwhile.
    fn shrink(&mut self, group: &mut FaultGroup) -> Option<()> {
        let mut requests = 0;
        while let Request::Move(trial) = group.example.request {
            let mut is_simpler = false;
            for candidate in simpler(trial) {
                if requests < MOST_SHRINK_REQUESTS && self.is_reachable(&candidate) {
                    requests += SHRINK_TRIES;
                    is_simpler = self.shows_fault(group, candidate)?;
                }
                if is_simpler {
                    break;
                }
            }
            if is_simpler {
                continue;
            }
            if MERGE_BUGS.contains(&group.example.code) && !self.test.slides_only {
                group.needs_earlier_moves = self.is_right_in_new_game(trial)?;
            }
            break;
        }
        self.connection.is_open().then_some(())
    }

    /// Whether a new game gets a trial right. It is asked several times, since a spawn can make a wrong
    /// slide look right.
    fn is_right_in_new_game(&mut self, trial: Trial) -> Option<bool> {
        let request = Request::Move(Trial { continues: false, ..trial });
        for _ in 0..2 * SHRINK_TRIES {
            self.connection.ask(Request::Opening)?;
            let answer = self.connection.ask(request)?;
            if !self.checker.faults(request, &answer).is_empty() {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Whether a trial shows the group's fault too. If so, it becomes the example.
    fn shows_fault(&mut self, group: &mut FaultGroup, trial: Trial) -> Option<bool> {
        for _ in 0..SHRINK_TRIES {
            let answer = self.connection.ask(Request::Move(trial))?;
            let faults = self.checker.faults(Request::Move(trial), &answer);
            if let Some(same) = faults.into_iter().find(|fault| fault.code == group.example.code) {
                group.example = same;
                return Some(true);
            }
        }
        Some(false)
    }

    /// A verdict that says what was tested, and what was not.
    fn coverage(&mut self, tests_spawns: bool) -> Verdict {
        let mut verdict = Verdict {
            evidence: Some(Evidence::Live),
            rules: Some(self.test.rules),
            ..Verdict::default()
        };
        let untested = &mut verdict.unchecked;
        let claims = [ClaimKind::Score, ClaimKind::Over, ClaimKind::Won, ClaimKind::Legal];
        for (claim, stated) in claims.into_iter().zip(self.stated) {
            if stated > 0 {
                verdict.checked.insert(claim);
            }
            if stated == 0 && matches!(claim, ClaimKind::Score | ClaimKind::Over) {
                untested.push(claim.name().into());
            } else if 0 < stated && stated < self.moves {
                untested.push(format!("{claim} where it was left out"));
            }
        }
        if self.test.slides_only {
            untested.push("spawns and openings".into());
        } else if !tests_spawns {
            untested.push("fairness of spawns".into());
        }
        untested.extend(self.trials.lowered_limit().map(|limit| format!("tiles above {limit}")));
        untested.extend(self.stops_at_win.then(|| "play after 2048".into()));
        let names =
            TRIAL_SETS.iter().map(|(name, _)| *name).chain(["openings", "moves of whole games"]);
        let sets = Vec::from_iter(names.zip(self.answered));
        if self.connection.is_open() {
            untested.extend(
                self.cut_short.iter().map(|&set| format!("the rest of the {}", sets[set].0)),
            );
        } else {
            untested.push("all that comes after the failure".into());
        }
        untested.extend(std::mem::take(&mut self.other_keys));
        let parts = Vec::from_iter(sets.into_iter().filter(|&(_, answers)| answers > 0));
        if !parts.is_empty() {
            verdict.notes.push(Note::EngineTested { parts, fairness: tests_spawns });
        }
        verdict
    }
}
