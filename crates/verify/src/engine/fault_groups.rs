//! Turns many wrong answers into a few problems, each with a small example and where it holds.

use std::collections::BTreeSet;

use tileproof_core::{Board, Direction, Directions, Tile};

use super::checker::Fault;
use super::protocol::{Request, Trial};
use crate::{Code, Problem};

/// A fault that strikes at random hardly ever keeps to some moves or one line this often.
const COINCIDENCE: f64 = 0.01;
/// Smaller tiles and scores than these are in every test, and so no condition.
const NOTABLE_TILE: u64 = 128;
const NOTABLE_SCORE: u64 = 1 << 15;
/// Enough to name any fault, in bounded memory.
const MOST_KEPT: usize = 50_000;

#[derive(Default)]
pub(super) struct FaultList {
    faults: Vec<Fault>,
}

/// The faults with one cause.
pub(super) struct FaultGroup {
    pub example: Fault,
    requests: Vec<Request>,
    /// Whether a new game gets the example right.
    pub needs_earlier_moves: bool,
    /// Whether every fault is an end of the game that its author may have meant.
    may_be_meant: bool,
}

/// What makes one example plainer than another.
fn complexity(request: Request) -> Option<(usize, u64, u64)> {
    let Request::Move(Trial { board, score, .. }) = request else { return None };
    Some((board.tiles().count(), board.tile_sum(), score))
}

impl FaultList {
    pub(super) fn add(&mut self, faults: Vec<Fault>) {
        self.faults.extend(faults);
    }

    pub(super) fn is_full(&self) -> bool {
        self.faults.len() >= MOST_KEPT
    }

    /// One bug can look like another by chance, so a fault goes to the commonest code that fits it.
    pub(super) fn into_groups(self) -> Vec<FaultGroup> {
        let mut counts = vec![0; Code::ALL.len()];
        for fault in self.faults.iter().filter(|fault| !fault.is_doubtful) {
            counts[fault.code as usize] += 1;
        }
        let mut groups = Vec::<FaultGroup>::new();
        let mut lookalikes = Vec::new();
        for fault in self.faults {
            let fitting = fault.also.iter().copied().chain([fault.code]);
            let code = fitting.max_by_key(|&code| counts[code as usize]).unwrap_or(fault.code);
            let key = |fault: &Fault| (fault.code, fault.request == Request::Opening);
            match groups.iter_mut().find(|group| key(&group.example) == key(&fault)) {
                _ if code != fault.code => lookalikes.push((code, fault)),
                None => groups.push(FaultGroup::new(fault)),
                Some(group) => {
                    group.requests.push(fault.request);
                    group.may_be_meant &= may_be_meant(&fault);
                    if complexity(fault.request) < complexity(group.example.request) {
                        group.example = fault;
                    }
                }
            }
        }
        for (code, fault) in lookalikes {
            let is_home = |group: &&mut FaultGroup| {
                group.example.code == code && group.example.request != Request::Opening
            };
            match groups.iter_mut().find(is_home) {
                Some(group) => group.requests.push(fault.request),
                None => groups.push(FaultGroup::new(fault)),
            }
        }
        tiny_sort::stable::sort_by_key(&mut groups, |group| {
            std::cmp::Reverse(group.requests.len())
        });
        groups
    }
}

/// Trials that are a step plainer than `trial`, the boldest steps first.
pub(super) fn simpler(trial: Trial) -> Vec<Trial> {
    let trial = Trial { continues: false, ..trial };
    let size = trial.board.size();
    let exponents = trial.board.exponents();
    let changed = |change: &dyn Fn(usize, u8) -> u8| {
        let cells = Vec::from_iter(exponents.iter().enumerate().map(|(cell, &e)| change(cell, e)));
        Board::from_exponents(size, &cells).ok().map(|board| Trial { board, ..trial })
    };
    let halved = |exponent: u8| exponent - u8::from(exponent > 1);
    // The smallest score that still fails shows how many bits the engine keeps.
    let scores = [0, trial.score % (1 << 8), trial.score % (1 << 16)];
    let mut trials = Vec::from(scores.map(|score| Some(Trial { score, ..trial })));
    for line in size.lines(trial.direction) {
        trials
            .push(changed(&|cell, e| if line.clone().any(|other| other == cell) { 0 } else { e }));
    }
    for gone in 0..size.area() {
        trials.push(changed(&|cell, e| if cell == gone { 0 } else { e }));
    }
    for least in BTreeSet::from_iter(exponents.iter().copied()) {
        trials.push(changed(&|_, e| if e >= least { halved(e) } else { e }));
    }
    for smaller in 0..size.area() {
        trials.push(changed(&|cell, e| if cell == smaller { e.min(1) } else { e }));
    }
    trials.retain(|simpler| simpler.is_some_and(|it| it != trial && it.board.max_tile().is_some()));
    trials.into_iter().flatten().collect()
}

fn may_be_meant(fault: &Fault) -> bool {
    fault.is_stop_at_win() || fault.is_stop_at_no_op()
}

impl FaultGroup {
    fn new(example: Fault) -> Self {
        let may_be_meant = may_be_meant(&example);
        Self { requests: vec![example.request], example, needs_earlier_moves: false, may_be_meant }
    }

    /// `is_shrunk` says that the example was searched for, and so tells what the fault needs.
    pub(super) fn into_problem(self, is_shrunk: bool) -> Problem {
        let count = self.requests.len();
        let conditions = if is_shrunk { self.conditions() } else { Vec::new() };
        let conditions = String::from_iter(conditions.iter().map(|only| format!("; only {only}")));
        let Fault { code, message, boards, .. } = self.example;
        let times = if count == 1 { "once".into() } else { format!("{count} times") };
        let hint = match self.may_be_meant {
            true => {
                "; if the game is meant to end at 2048 or at a no-op move, pass --allow game_over_early"
            }
            false => "",
        };
        let problem = Problem::new(code, format_args!("{message} ({times}{conditions}){hint}"));
        problem.with_boards(boards).repeated(count as u64)
    }

    fn conditions(&self) -> Vec<String> {
        let requests = self.requests.iter().chain([&self.example.request]);
        let trials = Vec::from_iter(requests.filter_map(|request| match request {
            Request::Move(trial) => Some(*trial),
            Request::Opening => None,
        }));
        if trials.is_empty() {
            return Vec::new();
        }
        let is_telling = |share: f64, count: usize| share.powi(count as i32) < COINCIDENCE;
        let directions = Directions::from_iter(trials.iter().map(|trial| trial.direction));
        let share = directions.iter().count() as f64 / 4.0;
        let lines = Vec::from_iter(trials.iter().filter_map(only_line));
        let is_one_line = BTreeSet::from_iter(&lines).len() == 1 && is_telling(0.5, lines.len());
        let tile = trials.iter().filter_map(|trial| trial.board.max_tile()).min().map(Tile::value);
        let tile = tile.filter(|&tile| tile >= NOTABLE_TILE);
        let scores = trials.iter().map(|it| it.score + it.board.slide(it.direction).points);
        let score = scores.min().filter(|&score| score >= NOTABLE_SCORE && tile.is_none());
        let is_full = trials.iter().all(|trial| trial.board.is_full());
        let conditions = [
            is_telling(share, self.requests.len()).then(|| format!("going {directions}")),
            is_one_line.then(|| format!("in {}", lines[0])),
            tile.map(|tile| format!("from {tile}")),
            score.map(|score| format!("from a score of {score}")),
            is_full.then(|| "on a full board".into()),
            self.needs_earlier_moves
                .then(|| "after earlier moves, so some state is not cleared".into()),
        ];
        conditions.into_iter().flatten().collect()
    }
}

/// The line along the move that has all of the trial's tiles, if one has.
fn only_line(trial: &Trial) -> Option<String> {
    let is_row = matches!(trial.direction, Direction::Left | Direction::Right);
    let places =
        trial.board.tiles().map(|found| if is_row { found.cell.row } else { found.cell.col });
    let places = BTreeSet::from_iter(places);
    let place = places.first().filter(|_| places.len() == 1)?;
    Some(format!("{} {place}", if is_row { "row" } else { "column" }))
}
