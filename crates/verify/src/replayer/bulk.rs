//! Takes the steps that the kernel accepts, many at a time. Any other step is left to the plain
//! replay, which explains it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};
use tileproof_core::kernel::{LegalStep, Slider, check_steps};
use tileproof_core::{Board, Position, Spawn, Tile};
use tileproof_record::{Action, Entries, Spawns};

use super::Replayer;
use crate::history::PlayedMove;

impl Replayer<'_> {
    /// Whether the replay needs nothing of a legal step but its board and its points.
    fn may_go_in_bulk(&self) -> bool {
        self.replay.rules.is_classic()
            && self.earlier.is_none()
            && self.site.is_none()
            && !self.lists_no_ops
    }

    /// The kernel's answer for each entry of a step log that shows its boards.
    pub(super) fn check_logged_steps(&self) -> Vec<Option<LegalStep>> {
        let replay = self.replay;
        let is_of_boards = matches!(replay.spawns, Spawns::Boards { .. });
        let Some(log) = replay.steps.as_ref().filter(|_| is_of_boards && self.may_go_in_bulk())
        else {
            return Vec::new();
        };
        let mut steps = check_steps(replay.rules, &log.boards, &replay.events.directions());
        // An anomaly at an entry means that its boards are not all that they seem.
        for entry in replay.anomalies.iter().filter_map(|anomaly| anomaly.entry) {
            if let Some(step) = steps.get_mut((entry as usize).wrapping_sub(1)) {
                *step = None;
            }
        }
        steps
    }

    /// Takes `steps` up to the first that is not legal, and returns how many it took.
    pub(super) fn accept(&mut self, steps: &[Option<LegalStep>]) -> usize {
        if !matches!(steps, [Some(_), ..]) {
            return 0;
        }
        let first = self.faults.entry as u32;
        let played = self.played.len();
        let mut entry = first;
        let mut score = self.now.position.score();
        for step in steps.iter().map_while(Option::as_ref) {
            entry += 1;
            score = score.saturating_add(step.points.into());
            self.trace.scores.push(score);
            if step.spawn.is_some() {
                self.played.push(PlayedMove::of(step, entry, None));
            }
        }
        if let Some(board) = self.logged_board(entry as usize) {
            self.resume_after(played, entry, board, score);
        }
        (entry - first) as usize
    }

    /// Makes the first moves of a game that has a seed or a list of spawns, and logs nothing else.
    pub(super) fn play_in_bulk(&mut self, entries: &mut Entries) {
        let has_one_source = self.dealer.is_some() != self.logged_spawns.is_some();
        let is_plain = has_one_source && self.replay.steps.is_none() && self.may_go_in_bulk();
        if let Some(slider) = Slider::of(self.replay.rules.size())
            && is_plain
            && self.steps_before_fault.is_none()
        {
            dispatch!(Level::new(), simd => self.play_legal_moves(simd, slider, entries));
        }
    }

    #[inline(always)]
    fn play_legal_moves<S: Simd>(&mut self, simd: S, slider: &Slider, entries: &mut Entries) {
        let rules = self.replay.rules;
        let may_skip = !self.replay.spawns.is_compact();
        let mut listed = self.logged_spawns.as_ref().map_or(&[][..], |spawns| spawns.as_slice());
        let mut board = u8x16::simd_from(simd, slider.cells(self.now.position.board()));
        let mut entry = 0;
        let mut score = 0;
        let mut millis = self.millis;
        let places = u8x16::from_fn(simd, |place| place as u8);
        for event in entries.clone() {
            let Action::Move(direction) = event.action else { break };
            let spent =
                event.millis.map(|more| more.saturating_add(millis.unwrap_or(0))).or(millis);
            let slid = slider.slide(board, direction);
            if !slid.has_moved() {
                if !may_skip || slider.legal_moves(board).is_empty() {
                    break;
                }
                entry += 1;
                millis = spent;
                continue;
            }
            let empty = slid.empty_cells();
            let (place, tile) = match (&mut self.dealer, listed) {
                (Some(dealer), _) => {
                    let (rank, tile) = dealer.pick(empty.count_ones() as usize);
                    (place_of_rank(empty, rank), tile)
                }
                (None, [Spawn { cell, tile }, ..]) if cell.row | cell.col < 4 => {
                    (4 * cell.row + cell.col, *tile)
                }
                _ => break,
            };
            let is_there: u8x16<S> = places.simd_eq(place).to_vector().bitcast();
            let after = slid.board + (is_there & tile.exponent());
            // A seed deals only legal spawns, and no game of 4x4 has points too large for the kernel.
            let Some(step) = slid.step_to(after, rules) else { break };
            entry += 1;
            self.played.push(PlayedMove::of(&step, entry, spent));
            board = after;
            score += u64::from(step.points);
            millis = None;
            listed = listed.get(1..).unwrap_or_default();
        }
        if entry > 0 {
            entries.nth(entry as usize - 1);
            self.millis = millis;
            self.logged_spawns = self.logged_spawns.as_ref().map(|_| listed.iter());
            self.resume_after(0, entry, slider.board(&board.into()), score);
        }
    }

    /// Goes on from `board`, after the entries up to `entry`. They made the moves after the first
    /// `played`.
    fn resume_after(&mut self, played: usize, entry: u32, board: Board, score: u64) {
        let moves = (self.played.len() - played) as u64;
        // Each spawn adds 2 to the sum of the tiles, and a 4 adds 2 more.
        let added = board.tile_sum() - self.now.position.board().tile_sum();
        self.now.fours += added / Tile::TWO.value() - moves;
        self.now.spawns += moves;
        self.now.skipped += u64::from(entry) - self.faults.entry - moves;
        self.now.position = Position::resume(self.replay.rules, board, score);
        self.faults.entry = entry.into();
    }
}

/// The place of the set bit that has `rank` others below it.
#[inline(always)]
fn place_of_rank(bits: u16, rank: usize) -> u8 {
    /// For each byte, the places of its set bits.
    static PLACES: [[u8; 8]; 256] = {
        let mut places = [[0; 8]; 256];
        let mut at = 0_usize;
        while at < 256 * 8 {
            let byte = at / 8;
            let bit = at % 8;
            if byte >> bit & 1 == 1 {
                places[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
            }
            at += 1;
        }
        places
    };
    let [low, high] = bits.to_le_bytes();
    let in_low = low.count_ones() as usize;
    let among_high = 8 + PLACES[usize::from(high)][rank.wrapping_sub(in_low) & 7];
    std::hint::select_unpredictable(rank < in_low, PLACES[usize::from(low)][rank & 7], among_high)
}
