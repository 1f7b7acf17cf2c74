//! Checks the steps of live environments as they are made.
//!
//! The first steps are judged as a log of transitions, which settles how boards and actions are
//! read. From then on a step that is plainly legal is accepted at once, and any other is judged with
//! those first ones.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use tileproof_core::kernel::check_step;
use tileproof_core::{Board, Direction, Spawn};
use tileproof_logs::{Array, Observer, Reader};
use tileproof_record::{Action, ReadError, Replay, Spawns};

use crate::{Policy, Run, Status, Verdict, Verifier};

/// The steps with each action that are kept to show what it means.
const EXAMPLES_OF_AN_ACTION: usize = 8;
/// A few steps may fit no reading for lack of any that changes the board.
const FEWEST_TO_REFUSE: usize = 24;
/// The spawns of an environment are handed on to be tested after at most so many.
const SPAWNS_AT_ONCE: usize = 512;

/// What one step of an environment gave.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub struct Transition<'a> {
    pub action: i64,
    /// The bytes of the observation after it.
    pub board: &'a [u8],
    pub reward: f64,
    pub terminated: bool,
    pub truncated: bool,
}

/// The boards before and after some steps, and their actions, rewards and two flags.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Examples([Vec<u8>; 6]);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Environment {
    observation: Vec<u8>,
    /// The observation as a board, if it has been read.
    #[serde(skip)]
    board: Option<Board>,
    /// The game since its spawns were last handed on.
    #[serde(skip)]
    game: Option<Replay>,
}

/// Watches any number of environments whose observations have one type and shape.
#[derive(Debug)]
pub struct Monitor {
    policy: Policy,
    checks_openings: bool,
    dtype: String,
    shape: Vec<u64>,
    examples: Examples,
    examples_of: HashMap<i64, usize>,
    observer: Option<Arc<Observer>>,
    environments: HashMap<usize, Environment>,
    spawns: Run,
}

/// A run that failed, and its verdicts.
pub type Failure = Box<(Run, Vec<Verdict>)>;

impl Examples {
    fn len(&self) -> usize {
        self.0[5].len()
    }

    fn with(mut self, before: &[u8], step: Transition) -> Self {
        let action = step.action.to_le_bytes();
        let reward = step.reward.to_le_bytes();
        let row = [
            before,
            step.board,
            &action,
            &reward,
            &[step.terminated.into()],
            &[step.truncated.into()],
        ];
        for (column, bytes) in self.0.iter_mut().zip(row) {
            column.extend_from_slice(bytes);
        }
        self
    }

    fn arrays(&self, dtype: &str, shape: &[u64]) -> Result<Vec<Array<'_>>, ReadError> {
        let kinds = [
            ("board", dtype, shape),
            ("next_board", dtype, shape),
            ("action", "<i8", &[]),
            ("reward", "<f8", &[]),
            ("terminated", "|b1", &[]),
            ("truncated", "|b1", &[]),
        ];
        let columns = kinds.into_iter().zip(&self.0);
        columns
            .map(|((name, dtype, shape), bytes)| {
                Array::new(name, dtype, [&[self.len() as u64], shape].concat(), bytes)
            })
            .collect()
    }
}

impl Monitor {
    /// One for observations of a type as NumPy spells it.
    pub fn new(mut policy: Policy, dtype: &str, shape: Vec<u64>) -> Self {
        let of_spawns = Policy {
            allow: policy.allow.clone(),
            check_four_rate: policy.check_four_rate,
            ..Policy::default()
        };
        policy.reading.transitions = true;
        policy.reading.done_field.get_or_insert("terminated".into());
        // A step alone never begins at an opening, so that part of `strict` is checked at each reset.
        let checks_openings = std::mem::take(&mut policy.strict);
        policy.forbid_skipped |= checks_openings;

        let spawns = Run::new(Verifier::new(of_spawns).without_ids());
        Self {
            policy,
            checks_openings,
            dtype: dtype.into(),
            shape,
            examples: Examples::default(),
            examples_of: HashMap::new(),
            observer: None,
            environments: HashMap::new(),
            spawns,
        }
    }

    /// A monitor for a copy of the environments. It tests the copy's spawns afresh, since a copy
    /// repeats the random numbers of its original.
    pub fn fork(&self) -> Self {
        let mut environments = self.environments.clone();
        environments.values_mut().for_each(|environment| environment.game = None);
        Self {
            policy: self.policy.clone(),
            dtype: self.dtype.clone(),
            shape: self.shape.clone(),
            examples: self.examples.clone(),
            examples_of: self.examples_of.clone(),
            observer: self.observer.clone(),
            environments,
            spawns: Run::new(self.spawns.verifier().clone()),
            ..*self
        }
    }

    /// What a [fork](Self::fork) takes over, as JSON for another process.
    pub fn save(&self) -> serde_json::Result<String> {
        serde_json::to_string(&(&self.examples, &self.examples_of, &self.environments))
    }

    /// Takes over what a monitor of the same kind has [saved](Self::save).
    pub fn restore(&mut self, saved: &str) -> serde_json::Result<()> {
        (self.examples, self.examples_of, self.environments) = serde_json::from_str(saved)?;
        let arrays = self.examples.arrays(&self.dtype, &self.shape).unwrap_or_default();
        self.observer = Observer::new(arrays, &self.policy.read_options()).map(Arc::new);
        Ok(())
    }

    /// Whether an action would leave an environment's board as it is. None until that is known.
    pub fn is_no_op(&self, environment: usize, action: i64) -> Option<bool> {
        let observer = self.observer.as_ref()?;
        let board = observer.board(&self.environments.get(&environment)?.observation)?;
        Some(!board.slide(observer.direction(action)?).changed)
    }

    /// Begins a game in one of the environments.
    pub fn reset(&mut self, environment: usize, observation: &[u8]) -> Result<(), Failure> {
        let fresh = Environment { observation: observation.into(), ..Environment::default() };
        let last = self.environments.insert(environment, fresh);
        self.test_spawns(last.and_then(|last| last.game))?;
        if self.checks_openings
            && let Some(observer) = &self.observer
            && let Some(first) = observer.board(observation)
        {
            let mut run = Run::new(Verifier::new(Policy { strict: true, ..Policy::default() }));
            let verdict =
                run.verify(&Replay::new(observer.rules(), Spawns::Boards { first, score: None }));
            if !verdict.is_valid() {
                return Err((run, vec![verdict]).into());
            }
        }
        Ok(())
    }

    /// Checks the next step of one of the environments.
    pub fn step(&mut self, environment: usize, step: Transition) -> Result<(), Failure> {
        let mut own = self.environments.remove(&environment).unwrap_or_default();
        let accepted = self.accept(&mut own, step);
        let outcome = match accepted {
            Some(()) => Ok(()),
            None => self.judge(&own.observation, step),
        };
        let is_long = |game: &mut Replay| accepted.is_none() || game.events.len() >= SPAWNS_AT_ONCE;
        let game = own.game.take_if(is_long);
        own.board = own.board.filter(|_| accepted.is_some());
        step.board.clone_into(&mut own.observation);
        self.environments.insert(environment, own);
        outcome.and_then(|()| self.test_spawns(game))
    }

    /// Takes a step that needs no closer look.
    fn accept(&self, own: &mut Environment, step: Transition) -> Option<()> {
        let observer = self.observer.as_ref()?;
        let rules = observer.rules();
        let is_settled = *self.examples_of.get(&step.action)? >= EXAMPLES_OF_AN_ACTION;
        let direction =
            observer.direction(step.action).filter(|_| is_settled && rules.is_classic())?;
        let before = own.board.or_else(|| observer.board(&own.observation))?;
        let after = observer.board(step.board)?;
        let legal = check_step(rules, &before, Some(direction), &after)?;
        if self.policy.check_rewards && step.reward != f64::from(legal.points) {
            return None;
        }
        if let Some(spawn) = legal.spawn {
            if step.terminated != after.is_stuck() {
                return None;
            }
            let first = || {
                Replay::new(
                    rules,
                    Spawns::Frames { first: before, score: None, spawns: Vec::new() },
                )
            };
            add_move(own.game.get_or_insert_with(first), direction, spawn);
        } else if self.policy.forbid_skipped || before.is_stuck() {
            return None;
        }
        own.board = Some(after);
        Some(())
    }

    fn judge(&mut self, before: &[u8], step: Transition) -> Result<(), Failure> {
        const NAME: &str = "environment";
        let examples = self.examples.clone().with(before, step);
        let mut run = Run::new(Verifier::new(self.policy.clone()).without_ids());
        let arrays = match examples.arrays(&self.dtype, &self.shape) {
            Ok(arrays) => arrays,
            Err(error) => {
                let verdicts = run.verify_batch(&[tileproof_logs::Entry::new(NAME, Err(error))]);
                return Err((run, verdicts).into());
            }
        };
        let options = self.policy.read_options();
        let verdicts =
            Vec::from_iter(run.read_from(Reader::of_arrays(arrays.clone(), NAME, &options), NAME));
        let is_too_early = run.status() == Status::Unreadable && examples.len() < FEWEST_TO_REFUSE;
        if run.status() != Status::Valid && !is_too_early {
            return Err((run, verdicts).into());
        }
        let count = self.examples_of.entry(step.action).or_default();
        // An agent may try the same useless move for long.
        let is_kept = *count < EXAMPLES_OF_AN_ACTION && (before != step.board || is_too_early);
        if is_kept {
            *count += usize::from(before != step.board);
            self.observer = Observer::new(arrays, &options).map(Arc::new);
            self.examples = examples;
        }
        Ok(())
    }

    fn test_spawns(&mut self, game: Option<Replay>) -> Result<(), Failure> {
        let Some(verdict) = game.map(|game| self.spawns.verify(&game)) else { return Ok(()) };
        // The test of all games together takes longer than that of one.
        let is_due = self.spawns.total().is_power_of_two();
        if verdict.is_valid() && (!is_due || self.spawns.problems().is_empty()) {
            return Ok(());
        }
        Err((self.spawns.clone(), Vec::from_iter((!verdict.is_valid()).then_some(verdict))).into())
    }
}

fn add_move(game: &mut Replay, direction: Direction, spawn: Spawn) {
    game.events.push(Action::Move(direction), None);
    if let Spawns::Frames { spawns, .. } = &mut game.spawns {
        spawns.push(Some(spawn));
    }
}
