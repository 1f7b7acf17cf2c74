//! Hands on a log's games in the order in which they began, each with what the other games show
//! about it.
//!
//! A game that depends on the others waits for them, so that their order changes no verdict.

use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use tileproof_core::Board;
use tileproof_record::names::Role;
use tileproof_record::{Action, Replay, Spawns};

use super::link::{looks_like_opening, tile_count};
use crate::decoder::OnLine;

/// The most entries that wait in order behind one game, and the most that wait out of order.
const MOST_WAITING: usize = 1 << 17;

/// What a game needs to know of the others.
#[derive(Clone, Copy, Default)]
struct Questions {
    /// It is flagged as done with moves left, after this many entries. The flag says whether it began
    /// before the log did.
    cut_off: Option<(usize, bool)>,
    /// It opens with another number of tiles than two.
    has_odd_opening: bool,
}

struct Waiting {
    game: OnLine<Replay>,
    questions: Questions,
    weight: usize,
}

#[derive(Default)]
pub(super) struct GameQueue {
    /// The games that ended before an earlier one, by number. Some turn out to be no game.
    early: BTreeMap<u64, Option<Waiting>>,
    next_number: u64,
    in_order: VecDeque<Waiting>,
    /// The games that have held up the others for too long, and now wait for the end of the log.
    set_aside: VecDeque<Waiting>,
    weights: [usize; 2],
    /// The entries of the longest game, and the different games of that length that were cut off.
    longest: usize,
    cut_off_at_longest: HashMap<u64, ()>,
    has_opening_of_two: bool,
}

impl GameQueue {
    /// Takes game `number`, counting from 1. `may_start_late` says that its start may not be in the
    /// log.
    pub(super) fn push(&mut self, number: u64, game: Option<OnLine<Replay>>, may_start_late: bool) {
        /// What a game takes beside its entries, in the same unit.
        const OWN_WEIGHT: usize = 16;
        let waiting = game.map(|game| {
            let replay = game.1.as_ref().ok();
            let questions =
                replay.and_then(|replay| self.learn(replay, may_start_late)).unwrap_or_default();
            let weight = OWN_WEIGHT + replay.map_or(0, |replay| replay.events.len());
            Waiting { game, questions, weight }
        });
        let mut next = Some(waiting);
        if number != self.next_number + 1 {
            self.early.extend(next.take().map(|waiting| (number, waiting)));
        }
        while let Some(waiting) = next {
            self.next_number += 1;
            self.weights[0] += waiting.as_ref().map_or(0, |waiting| waiting.weight);
            self.in_order.extend(waiting);
            next = self.early.remove(&(self.next_number + 1));
        }
    }

    fn learn(&mut self, replay: &Replay, may_start_late: bool) -> Option<Questions> {
        let (Spawns::Boards { first, .. }, Some(log)) = (&replay.spawns, &replay.steps) else {
            return None;
        };
        let entries = replay.events.len();
        let tiles = tile_count(first);
        if entries > self.longest {
            self.longest = entries;
            self.cut_off_at_longest.clear();
        }
        self.has_opening_of_two |=
            !may_start_late && replay.rules.is_classic() && replay.rules.is_opening(first);
        let is_done =
            log.is_flagged(Role::Done, entries) && !log.is_flagged(Role::Truncated, entries);
        let last = log.boards.get(log.boards.len() - 1)?;
        let is_cut_off = is_done && !may_be_dead(replay, &last, log.boards.len() > entries);
        // A full board with moves left is where a common bug ends a game, and no evidence of a limit.
        if is_cut_off && entries == self.longest && self.cut_off_at_longest.len() < 3 {
            let identity = FixedState::default().hash_one((first, last));
            self.cut_off_at_longest.insert(identity, ());
        }
        Some(Questions {
            cut_off: is_cut_off.then_some((
                entries,
                may_start_late || !replay.rules.is_opening(first) && tiles > 1,
            )),
            has_odd_opening: tiles != 2 && looks_like_opening(first),
        })
    }

    /// Whether later games can still change the answers.
    fn must_wait(&self, questions: Questions) -> bool {
        questions
            .cut_off
            .is_some_and(|(entries, starts_late)| starts_late || entries == self.longest)
            || questions.has_odd_opening && !self.has_opening_of_two
    }

    /// The next game whose turn has come. `is_complete` says that the log has no more.
    pub(super) fn pop(&mut self, is_complete: bool) -> Option<OnLine<Replay>> {
        while let Some(first) = self.in_order.front() {
            let must_wait = !is_complete && self.must_wait(first.questions);
            if must_wait && self.weights[0] <= MOST_WAITING {
                return None;
            }
            let first = self.in_order.pop_front()?;
            self.weights[0] -= first.weight;
            let lacks_evidence = first.questions.cut_off.is_some() && !self.has_time_limit();
            if !(must_wait && lacks_evidence && self.weights[1] <= MOST_WAITING) {
                return Some(self.answer(first));
            }
            self.weights[1] += first.weight;
            self.set_aside.push_back(first);
        }
        let last = is_complete.then(|| self.set_aside.pop_front()).flatten()?;
        Some(self.answer(last))
    }

    /// Copies of one game are no evidence.
    fn has_time_limit(&self) -> bool {
        self.cut_off_at_longest.len() > 1
    }

    fn answer(&self, Waiting { mut game, questions, .. }: Waiting) -> OnLine<Replay> {
        if let Ok(Replay { steps: Some(log), .. }) = &mut game.1 {
            let is_at_limit = |(entries, starts_late)| starts_late || entries == self.longest;
            log.is_at_time_limit =
                self.has_time_limit() && questions.cut_off.is_some_and(is_at_limit);
            log.has_odd_opening = questions.has_odd_opening && self.has_opening_of_two;
        }
        game
    }
}

/// Whether a game may have no move left. `last` is its last board, or the one before its last move.
fn may_be_dead(replay: &Replay, last: &Board, is_shown: bool) -> bool {
    let Some(Action::Move(direction)) =
        replay.events.iter().last().map(|event| event.action).filter(|_| !is_shown)
    else {
        return last.is_stuck();
    };
    let slid = last.slide(direction).board;
    let ends_with = |cell, tile| {
        let mut board = slid;
        board.set(cell, Some(tile));
        board.is_stuck()
    };
    slid.empty_cells().take(1).any(|cell| {
        [tileproof_core::Tile::TWO, tileproof_core::Tile::FOUR]
            .into_iter()
            .any(|tile| ends_with(cell, tile))
    })
}
