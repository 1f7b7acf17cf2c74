//! Accepts legal moves on small boards, many at a time. It explains nothing, and stops before the
//! first entry in doubt.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch};
use tileproof_core::{Cell, Position, Spawn, Tile};
use tileproof_record::{Action, Claimed, Entries, FoldedClaim, FoldedStep, Nibbles};

use super::Replayer;
use crate::history::Played;
use crate::slider::Slider;

/// Two 32768s add up to this.
const TOO_MUCH_FOR_FOUR_BITS: u64 = 1 << 16;

/// The state of a game while it is played quickly.
#[derive(Clone, Copy)]
struct Quick {
    slider: Slider,
    board: Nibbles,
    score: u64,
    fours: u64,
}

impl Quick {
    /// Puts a new tile on `slid`, in the cell whose lowest bit is `cell`.
    #[inline(always)]
    fn spawn(&mut self, slid: Nibbles, cell: u64, is_four: bool) -> Option<Spawn> {
        self.board = Nibbles(slid.0 | cell << u32::from(is_four));
        self.fours += u64::from(is_four);
        Some(spawn_in(cell, is_four))
    }

    /// Whether what `claim` says of `board` is true, apart from any points.
    #[inline(always)]
    fn bears_out(&self, claim: Claimed, step: &FoldedStep, board: Nibbles) -> bool {
        let largest = || 1 << (0..16).map(|cell| board.0 >> (4 * cell) & 15).max().unwrap_or(0);
        match claim {
            Claimed::MaxTile => largest() == u64::from(step.max_tile),
            Claimed::NotWon => largest() < Tile::WINNING.value(),
            _ => self.slider.legal_moves(board) == step.legal,
        }
    }
}

#[inline(always)]
fn spawn_in(cell: u64, is_four: bool) -> Spawn {
    let place = cell.trailing_zeros() as u8 / 4;
    let tile = select_unpredictable(is_four, Tile::FOUR, Tile::TWO);
    Spawn { cell: Cell { row: place / 4, col: place % 4 }, tile }
}

/// The lowest bit of the cell that has `rank` of the `empty` ones before it.
#[inline(always)]
fn ranked(empty: u64, rank: usize) -> u64 {
    let up_to_each = empty.wrapping_mul(Nibbles::CELLS);
    empty & !Nibbles(up_to_each ^ (Nibbles::CELLS * (rank as u64 + 1))).tiles()
}

impl Replayer<'_> {
    fn quick(&self) -> Option<Quick> {
        let (rules, position) = (self.replay.rules, &self.now.position);
        let is_plain =
            rules.is_classic() && self.earlier.is_none() && self.site.is_none() && !self.lists_idle;
        // No sum of points on such a board can overflow a score that starts below this.
        if !is_plain || self.steps_before_fault.is_some() || position.score() > u32::MAX.into() {
            return None;
        }
        let (slider, board) = (Slider::new(rules.size())?, Nibbles::of(position.board())?);
        Some(Quick { slider, board, score: position.score(), fours: 0 })
    }

    /// Goes on from `quick`, which has made the moves after the first `played`.
    fn resume(&mut self, quick: &Quick, played: usize) {
        let rules = self.replay.rules;
        self.now.position = Position::resume(rules, quick.board.board(rules.size()), quick.score);
        self.now.spawns += (self.played.len() - played) as u64;
        self.now.fours += quick.fours;
    }

    /// Makes the next moves of a game that has a seed or a list of spawns, and nothing beside its moves.
    pub(super) fn play_quickly(&mut self, entries: &mut Entries) {
        dispatch!(Level::new(), _ => self.play_all(entries));
    }

    /// It is compiled for each kind of processor, since the newer count and shift bits faster.
    #[inline(always)]
    fn play_all(&mut self, entries: &mut Entries) {
        let has_one_source = self.dealer.is_some() != self.logged_spawns.is_some();
        let Some(mut quick) = self.quick().filter(|_| has_one_source && self.statements.is_empty())
        else {
            return;
        };
        let room =
            TOO_MUCH_FOR_FOUR_BITS.saturating_sub(self.now.position.board().tile_sum() + 1) / 4;
        let (played, may_skip) = (self.played.len(), !self.replay.spawns.is_compact());
        let (mut listed, rules) = (
            self.logged_spawns.as_ref().map_or(&[][..], |spawns| spawns.as_slice()),
            self.replay.rules,
        );
        let (mut entry, mut millis) = (self.faults.entry as u32, self.millis);
        let first_entry = entry;
        for event in entries.clone().take(room as usize) {
            let (Action::Move(direction), None) = (event.action, event.seen) else { break };
            let (slid, points) = quick.slider.slide(quick.board, direction);
            let spent =
                event.millis.map(|more| more.saturating_add(millis.unwrap_or(0))).or(millis);
            if slid == quick.board {
                if !may_skip || quick.slider.is_stuck(slid) {
                    break;
                }
                (entry, millis, self.now.skipped) = (entry + 1, spent, self.now.skipped + 1);
                continue;
            }
            let empty = quick.slider.empty_cells(slid);
            let spawn = match (&mut self.dealer, listed) {
                (Some(dealer), _) => {
                    let (rank, tile) = dealer.pick(empty.count_ones() as usize);
                    quick.spawn(slid, ranked(empty, rank), tile == Tile::FOUR)
                }
                (
                    None,
                    [Spawn { cell: Cell { row: row @ ..4, col: col @ ..4 }, tile }, later @ ..],
                ) if empty >> (16 * row + 4 * col) & 1 == 1 && rules.can_spawn(*tile) => {
                    listed = later;
                    quick.spawn(slid, 1 << (16 * row + 4 * col), *tile == Tile::FOUR)
                }
                _ => break,
            };
            (entry, millis, quick.score) = (entry + 1, None, quick.score + u64::from(points));
            self.played.push(Played {
                direction,
                spawn,
                entry,
                millis: spent,
                is_faulty: false,
                empty,
            });
        }
        if let Some(last) = (entry - first_entry).checked_sub(1) {
            entries.nth(last as usize);
            (self.faults.entry, self.millis) = (entry.into(), millis);
            self.logged_spawns = self.logged_spawns.as_ref().map(|_| listed.iter());
            self.resume(&quick, played);
        }
    }

    /// Makes some consecutive folded steps. None if any of them is in doubt, and the replay then goes no
    /// further.
    pub(super) fn follow_quickly(
        &mut self,
        claims: &[FoldedClaim],
        steps: &[FoldedStep],
    ) -> Option<()> {
        let has = |kind| claims.iter().find(|claim| claim.kind == kind);
        let observed = &self.observed;
        let is_score_known = self.now.unlogged_points == 0
            && observed.score_offset == 0
            && !observed.score_is_adrift;
        let mut quick = self.quick().filter(|_| is_score_known || has(Claimed::Score).is_none())?;
        // Later boards have no 32768, since they are folded.
        if self.now.position.board().max_tile()?.value() * 2 >= TOO_MUCH_FOR_FOUR_BITS {
            return None;
        }
        let last = steps.last()?;
        let boards = || std::iter::once(quick.board).chain(steps.iter().map(|step| step.board));
        for claim in claims {
            let boards = boards().skip(usize::from(!claim.is_before_move));
            let is_true = match claim.kind {
                Claimed::Score | Claimed::Reward => true,
                // No move could follow an earlier one.
                Claimed::NotOver | Claimed::NotDone => {
                    claim.is_before_move || !quick.slider.is_stuck(last.board)
                }
                kind => {
                    steps.iter().zip(boards).all(|(step, board)| quick.bears_out(kind, step, board))
                }
            };
            if !is_true {
                return None;
            }
        }
        let before_last = steps.iter().nth_back(1).map_or(quick.board, |step| step.board);
        let played = self.played.len();
        let points = dispatch!(Level::new(), _ => self.follow_slides(&mut quick, steps))?;
        let (mut score, earlier_points) = (quick.score, self.observed.points);
        quick.score += points.iter().map(|&points| u64::from(points)).sum::<u64>();
        if let Some(claim) = has(Claimed::Score) {
            for (step, &points) in steps.iter().zip(&points) {
                let before = score;
                score = before + u64::from(points);
                let due = if claim.is_before_move { before } else { score };
                if u64::from(step.score) != due {
                    return None;
                }
            }
        }
        if let Some(claim) = has(Claimed::Reward) {
            let rewarded = &steps[usize::from(claim.is_before_move)..];
            if claim.is_before_move {
                self.observed.points = earlier_points;
                self.check_reward(steps[0].reward, &steps[0].statement(claim));
            }
            for (step, &points) in rewarded.iter().zip(&points) {
                if step.reward != f64::from(points) {
                    self.observed.points = Some(points.into());
                    self.check_reward(step.reward, &step.statement(claim));
                }
            }
            self.observed.has_rewards = true;
        }
        self.resume(&quick, played);
        (self.faults.entry, self.faults.line) = (last.entry.into(), Some(last.line));
        let observed = &mut self.observed;
        (observed.before, observed.is_idle) =
            (before_last.board(self.replay.rules.size()), before_last == last.board);
        observed.last_move = (!observed.is_idle).then_some(last.direction);
        observed.points = points.last().map(|&points| points.into());
        observed.has_legal_moves |= has(Claimed::Legal).is_some();
        Some(())
    }

    /// The points of each step, if each is a slide and a spawn, or a move that changes nothing.
    #[inline(always)]
    fn follow_slides(&mut self, quick: &mut Quick, steps: &[FoldedStep]) -> Option<Vec<u32>> {
        let (slider, mut board, mut fours) = (quick.slider, quick.board, 0);
        let (mut all_points, mut played) = (vec![0; steps.len()], std::mem::take(&mut self.played));
        let moves = played.len();
        for (step, its_points) in steps.iter().zip(&mut all_points) {
            // Each step starts from a logged board, so none waits for the slide before it.
            let before = std::mem::replace(&mut board, step.board);
            let (slid, points) = slider.slide(before, step.direction);
            if slid == before {
                if board != before || slider.is_stuck(before) {
                    return None;
                }
                self.now.skipped += 1;
                continue;
            }
            let (empty, new) = (slider.empty_cells(slid), board.0 ^ slid.0);
            let (cell, is_four) = ((new | new >> 1) & empty, new & empty == 0);
            if new & new.wrapping_sub(1) != 0 || cell == 0 {
                return None;
            }
            (*its_points, fours) = (points, fours + u64::from(is_four));
            let (spawn, direction, entry) =
                (Some(spawn_in(cell, is_four)), step.direction, step.entry);
            played.push(Played { direction, spawn, entry, millis: None, is_faulty: false, empty });
        }
        let twos = (played.len() - moves) as u64 - fours;
        (quick.board, quick.fours, self.played) = (board, fours, played);
        let is_dealt = |(count, tile)| count == 0 || self.replay.rules.can_spawn(tile);
        [(twos, Tile::TWO), (fours, Tile::FOUR)].into_iter().all(is_dealt).then_some(all_points)
    }
}
