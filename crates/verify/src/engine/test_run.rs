//! One test from its first request to its verdict.

use std::collections::BTreeSet;

use tileproof_core::{Direction, Game, Position, Tile};

use super::checker::AnswerChecker;
use super::fault_groups::{FaultGroup, FaultList, simpler};
use super::protocol::{Answer, Request, Trial};
use super::setup::{Engine, EngineTest};
use super::spawn_test::SpawnTest;
use super::trials::{TRIAL_SETS, Trials};
use crate::{ClaimKind, Code, Evidence, Note, Problem, Verdict};

const OPENINGS: usize = 2000;
/// Games are played until they have this many moves together, and each stops at half as many.
const GAME_MOVES: usize = 2000;
const DEEP_ROUNDS: usize = 10;
/// How often a simpler board is tried, since a fault may depend on the spawn.
const SHRINK_TRIES: usize = 4;
const MOST_SHRINK_REQUESTS: usize = 3000;
const MOST_OTHER_KEYS: usize = 20;

pub(super) struct TestRun<'a> {
    engine: &'a mut dyn Engine,
    test: EngineTest,
    checker: AnswerChecker,
    trials: Trials,
    faults: FaultList,
    spawn_test: SpawnTest,
    /// The answers for each of [`TRIAL_SETS`], and then for openings and moves of games.
    answered: [usize; TRIAL_SETS.len() + 2],
    moves: usize,
    /// How many answers to a move had a score, an end, a win and legal moves.
    stated: [usize; 4],
    other_keys: BTreeSet<String>,
    has_wrong_board: bool,
}

impl<'a> TestRun<'a> {
    pub(super) fn new(engine: &'a mut dyn Engine, test: EngineTest) -> Self {
        Self {
            engine,
            test,
            checker: AnswerChecker { rules: test.rules, slides_only: test.slides_only },
            trials: Trials::new(test.rules.size(), test.max_tile),
            faults: FaultList::default(),
            spawn_test: SpawnTest::new(test.rules),
            answered: [0; _],
            moves: 0,
            stated: [0; 4],
            other_keys: BTreeSet::new(),
            has_wrong_board: false,
        }
    }

    pub(super) fn run(mut self) -> Verdict {
        let rounds = if self.test.deep { DEEP_ROUNDS } else { 1 };
        let mut outcome = (0..rounds).try_for_each(|round| self.run_round(round, rounds));
        let is_whole = outcome.is_ok();
        let mut problems = Vec::new();
        for mut group in std::mem::take(&mut self.faults).into_groups() {
            outcome = outcome.and_then(|()| self.shrink(&mut group));
            problems.push(group.into_problem(outcome.is_ok()));
        }
        // Among wrong boards, the right ones are no fair sample.
        let has_fair_sample = is_whole && !self.has_wrong_board && !self.test.slides_only;
        if has_fair_sample {
            problems.extend(self.spawn_test.problems());
        }
        let mut verdict = self.coverage(is_whole, has_fair_sample);
        let remarks = self.engine.remarks();
        if let Err(failure) = outcome {
            problems.insert(0, *failure);
            verdict.notes.extend(remarks.into_iter().map(Note::EngineSaid));
        }
        Verdict { problems, ..verdict }
    }

    fn run_round(&mut self, round: usize, rounds: usize) -> Result<(), Box<Problem>> {
        if self.faults.is_full() {
            return Ok(());
        }
        let openings = if self.test.slides_only { 0 } else { OPENINGS };
        // One opening shows the size, and then moves come soon, so that a wrong shape shows early.
        let mut requests = vec![(TRIAL_SETS.len(), Request::Opening); openings.min(1)];
        for (part, (_, make)) in TRIAL_SETS.iter().enumerate() {
            let made = make(&mut self.trials);
            let allowed = made.into_iter().filter(|trial| self.trials.allows(trial));
            requests.extend(allowed.map(|trial| (part, Request::Move(trial))));
        }
        requests.extend(vec![(TRIAL_SETS.len(), Request::Opening); openings.saturating_sub(1)]);
        let total = (requests.len() + GAME_MOVES) as f64;
        for (number, (part, request)) in requests.into_iter().enumerate() {
            self.engine.progress((round as f64 + number as f64 / total) / rounds as f64);
            match (request, self.check(part, request)?) {
                (_, None) => {}
                (Request::Opening, Some(right)) => self.spawn_test.add_opening(&right.board),
                (Request::Move(trial), Some(right)) => {
                    self.spawn_test.add_move(&trial, &right.board)
                }
            }
        }
        let mut moves = 0;
        while moves < GAME_MOVES {
            moves += self.play_game()?.max(1);
        }
        Ok(())
    }

    /// Plays on from the engine's own answers until one is wrong, and returns the number of moves.
    /// Where the engine deals no tile, a seed does.
    fn play_game(&mut self) -> Result<usize, Box<Problem>> {
        use Direction::{Down, Left, Right, Up};
        let rules = self.test.rules;
        let part = TRIAL_SETS.len() + 1;
        let mut dealt = Game::new(rules, (self.trials.below(1 << 30) as u64).into());
        let mut position = *dealt.position();
        if !self.test.slides_only {
            let Some(opening) = self.check(TRIAL_SETS.len(), Request::Opening)? else {
                return Ok(0);
            };
            position = Position::resume(rules, opening.board, 0);
        }
        for moves in 0..GAME_MOVES / 2 {
            // Mostly toward one corner, so that tiles grow.
            let direction = [Down, Left, Down, Left, Down, Left, Right, Up][self.trials.below(8)];
            let trial = Trial { board: *position.board(), direction, score: position.score() };
            if position.is_over() || !self.trials.allows(&trial) {
                return Ok(moves);
            }
            let Some(answer) = self.check(part, Request::Move(trial))? else { return Ok(moves) };
            let _ = position.slide(direction);
            if self.test.slides_only {
                let _ = dealt.play(direction);
                position = *dealt.position();
            } else if let Some(spawn) = position.board().spawn_in(&answer.board) {
                let _ = position.place(spawn);
            }
        }
        Ok(GAME_MOVES / 2)
    }

    fn ask(&mut self, request: Request) -> Result<Answer, Box<Problem>> {
        let size = self.test.rules.size();
        let line = request.to_json(size);
        let answer = self.engine.ask(&line).and_then(|answer| Answer::parse(&answer, size));
        answer.map_err(|cause| {
            let is_large = |trial: Trial| {
                trial.board.max_tile() > Some(Tile::WINNING) || trial.score >> 15 > 0
            };
            let hint = match request {
                Request::Move(trial) if is_large(trial) => "; if it has a limit, state --max-tile",
                Request::Opening if self.answered == [0; _] => ", which asks for an opening",
                _ => "",
            };
            let message = format_args!("{cause}. The request was {line}{hint}");
            Problem::new(Code::EngineFailure, message).into()
        })
    }

    /// Asks and judges. The answer comes back if its board is right.
    fn check(&mut self, part: usize, request: Request) -> Result<Option<Answer>, Box<Problem>> {
        let mut answer = self.ask(request)?;
        self.answered[part] += 1;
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
        self.has_wrong_board |= !is_right;
        self.faults.add(faults);
        Ok(is_right.then_some(answer))
    }

    /// Makes the example simpler for as long as the engine goes on showing the same fault.
    fn shrink(&mut self, group: &mut FaultGroup) -> Result<(), Box<Problem>> {
        let mut requests = 0;
        'simpler: while let Request::Move(trial) = group.example.request {
            for candidate in simpler(trial) {
                for _ in 0..SHRINK_TRIES {
                    if requests == MOST_SHRINK_REQUESTS || !self.trials.allows(&candidate) {
                        break;
                    }
                    requests += 1;
                    let answer = self.ask(Request::Move(candidate))?;
                    let mut faults =
                        self.checker.faults(Request::Move(candidate), &answer).into_iter();
                    if let Some(same) = faults.find(|fault| fault.code == group.example.code) {
                        group.example = same;
                        continue 'simpler;
                    }
                }
            }
            break;
        }
        Ok(())
    }

    /// A verdict that says what was tested, and what was not.
    fn coverage(&mut self, is_whole: bool, has_fair_sample: bool) -> Verdict {
        let evidence = Some(Evidence::Live);
        let rules = Some(self.test.rules);
        let mut verdict = Verdict { evidence, rules, ..Verdict::default() };
        let mut untested = Vec::new();
        let claims = [ClaimKind::Score, ClaimKind::Over, ClaimKind::Won, ClaimKind::Legal];
        for (claim, stated) in claims.into_iter().zip(self.stated) {
            if stated > 0 {
                verdict.checked.insert(claim);
            }
            let is_usual = matches!(claim, ClaimKind::Score | ClaimKind::Over);
            if stated == 0 && is_usual {
                untested.push(claim.name().to_owned());
            } else if 0 < stated && stated < self.moves {
                untested.push(format!("{} where it was left out", claim.name()));
            }
        }
        let gaps = [
            self.test.slides_only.then(|| "spawns and openings".into()),
            (!has_fair_sample && !self.test.slides_only).then(|| "fairness of spawns".into()),
            self.test.max_tile.map(|limit| format!("tiles above {limit}")),
            (!is_whole).then(|| "all that comes after the failure".into()),
        ];
        verdict.unchecked.extend(untested.into_iter().chain(gaps.into_iter().flatten()));
        verdict.unchecked.extend(std::mem::take(&mut self.other_keys));

        let parts =
            TRIAL_SETS.iter().map(|(name, _)| *name).chain(["openings", "moves of whole games"]);
        let tested = Vec::from_iter(parts.zip(self.answered).filter(|&(_, answers)| answers > 0));
        if !tested.is_empty() {
            verdict.notes.push(Note::EngineTested { parts: tested, fairness: has_fair_sample });
        }
        verdict
    }
}
