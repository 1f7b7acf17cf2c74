//! Makes a move, places its spawn, and takes both back.

use std::collections::VecDeque;

use tileproof_core::kernel::Slider;
use tileproof_core::{Board, Direction, MoveError, Position, Spawn, SpawnError, Tile};
use tileproof_record::{Action, Spawns};

use super::Replayer;
use crate::diagnosis::{Author, Diagnosis};
use crate::game_end::Ending;
use crate::history::PlayedMove;

use crate::{Boards, Code};

/// How many moves in a row can be taken back. Each keeps a position in memory until then.
const UNDO_DEPTH: usize = 100_000;

/// How many faulty boards a history follows. A log with more is replayed and judged in full, but
/// its later boards are not worth the memory.
const MOST_JUMPS: usize = 200_000;

impl Replayer<'_> {
    /// Carries out an action whose result the log does not show.
    #[inline]
    pub(super) fn act(&mut self, action: Action, spawn: Option<Spawn>) {
        match action {
            Action::Move(direction) => self.play(direction, spawn),
            Action::Undo => self.undo(),
            Action::Break => self.take_break(),
            _ => self.now.ending = Ending::LastSpawnUnknown,
        }
    }

    #[inline]
    pub(super) fn spend(&mut self, millis: Option<u32>) {
        if let Some(millis) = millis {
            self.millis = Some(self.millis.unwrap_or(0).saturating_add(millis));
        }
    }

    #[inline]
    pub(super) fn play(&mut self, direction: Direction, stated: Option<Spawn>) {
        let before = self.now.position;
        match self.now.position.slide(direction) {
            Ok(_) => {
                self.remember(before);
                let is_due = !self.now.position.board().is_full();
                let spawn = if is_due { self.spawn(stated, Some(before.board())) } else { None };
                self.record(
                    direction,
                    spawn,
                    is_due && spawn.is_none() && self.now.ending != Ending::LastSpawnUnknown,
                );
            }
            Err(MoveError::NoChange) if self.replay.spawns.is_compact() => {
                self.refuse_no_op(direction, stated)
            }
            Err(MoveError::NoChange) => self.now.skipped += 1,
            Err(_) => self.refuse_late_move(),
        }
    }

    #[inline]
    pub(super) fn remember(&mut self, before: Position) {
        if let Some(earlier) = &mut self.earlier {
            if earlier.len() == UNDO_DEPTH {
                earlier.pop_front();
            }
            earlier.push_back((before, self.now.spawns, self.now.fours));
        }
    }

    #[inline]
    pub(super) fn record(&mut self, direction: Direction, spawn: Option<Spawn>, is_faulty: bool) {
        let entry = self.faults.entry as u32;
        let millis = self.millis.take();
        let empty =
            spawn.and_then(|spawn| empty_before(spawn, *self.now.position.board())).unwrap_or(0);
        self.played.push(PlayedMove { direction, spawn, entry, millis, is_faulty, empty });
        if is_faulty {
            self.note_jump();
        }
    }

    /// Places the next tile, from the seed or else from the log, and returns it if it is legal.
    #[inline]
    pub(super) fn spawn(&mut self, stated: Option<Spawn>, before: Option<&Board>) -> Option<Spawn> {
        let slid = *self.now.position.board();
        let dealt = self.dealer.as_mut().and_then(|dealer| dealer.deal(&slid));
        let logged =
            self.logged_spawns.as_mut().map(|spawns| spawns.next().copied()).or(stated.map(Some));
        let boards = || Boards { before: before.copied(), expected: Some(slid), logged: None };
        let spawn = match (dealt, logged) {
            (Some(dealt), Some(logged)) if logged != Some(dealt) => {
                self.fault(Code::SpawnMismatch, || {
                    let logged = logged.map_or("no more spawns".into(), |spawn| spawn.to_string());
                    (format!("the seed gives {dealt}, but the log has {logged}"), boards())
                });
                dealt
            }
            (Some(spawn), _) | (None, Some(Some(spawn))) => spawn,
            (None, Some(None)) => {
                self.fault(Code::MissingSpawn, || ("the log has no more spawns".into(), boards()));
                self.now.ending = Ending::Lost;
                return None;
            }
            (None, None) => {
                self.now.ending = Ending::LastSpawnUnknown;
                return None;
            }
        };
        if let (Some(site), Some(before), None) = (&mut self.site, before, self.steps_before_fault)
        {
            site.observe(self.faults.entry, before, &slid, spawn);
        }
        self.count_spawn(spawn.tile);
        if let Err(error) = self.now.position.place(spawn) {
            self.refuse_spawn(spawn, error, boards());
            return None;
        }
        Some(spawn)
    }

    #[inline]
    pub(super) fn count_spawn(&mut self, tile: Tile) {
        self.now.spawns += 1;
        self.now.fours += u64::from(tile == Tile::FOUR);
    }

    #[cold]
    fn refuse_spawn(&mut self, spawn: Spawn, error: SpawnError, boards: Boards) {
        let Diagnosis { code, message } = Diagnosis::of_spawn(Author::LOG, spawn, error);
        self.fault(code, || (message, boards));
        if matches!(error, SpawnError::OffBoard | SpawnError::Occupied(_)) {
            self.now.ending = Ending::Lost;
        } else {
            self.force(spawn);
        }
    }

    /// Puts a tile where the log has it, though the rules would not.
    fn force(&mut self, spawn: Spawn) {
        let mut board = *self.now.position.board();
        board.set(spawn.cell, Some(spawn.tile));
        self.resume_from(board);
    }

    pub(super) fn resume_from(&mut self, board: Board) {
        self.now.position = Position::resume(self.replay.rules, board, self.now.position.score());
    }

    /// Goes on from a board that no move gave.
    pub(super) fn jump_to(&mut self, board: Board) {
        self.resume_from(board);
        self.note_jump();
    }

    pub(super) fn note_jump(&mut self) {
        if self.jumps.len() < MOST_JUMPS {
            self.jumps.push((self.played.len(), self.now.position));
        }
    }

    #[cold]
    fn refuse_no_op(&mut self, direction: Direction, stated: Option<Spawn>) {
        let boards = self.this_board();
        let are_stated = matches!(self.replay.spawns, Spawns::Listed { .. } | Spawns::Site { .. });
        let logged = self.logged_spawns.as_mut().filter(|_| are_stated).and_then(Iterator::next);
        match logged.copied().or(stated) {
            Some(spawn) => {
                let message =
                    || format!("the log spawns {spawn} after {direction}, which changes nothing");
                self.fault(Code::SpawnAfterNoOp, || (message(), boards));
                self.force(spawn);
                self.jump_to(*self.now.position.board());
            }
            None => {
                let message = || {
                    format!("{direction} changes nothing, and this format cannot hold a no-op move")
                };
                self.fault(Code::NoOpMove, || (message(), boards));
            }
        }
    }

    #[cold]
    pub(super) fn refuse_late_move(&mut self) {
        let boards = self.this_board();
        self.fault(Code::MoveAfterGameOver, || ("the game was already over".into(), boards));
    }

    pub(super) fn this_board(&self) -> Boards {
        Boards { before: Some(*self.now.position.board()), ..Boards::default() }
    }

    fn undo(&mut self) {
        let Some(undone) = self.played.pop() else {
            self.now.skipped += 1;
            return;
        };
        let Some(earlier) = self.earlier.as_mut().and_then(VecDeque::pop_back) else {
            let message = || format!("more than {UNDO_DEPTH} moves in a row are taken back");
            self.fault(Code::OverLimit, || (message(), Boards::default()));
            self.now.ending = Ending::Lost;
            return;
        };
        (self.now.position, self.now.spawns, self.now.fours) = earlier;
        self.now.undos = self.now.undos.saturating_add(1);
        self.spend(undone.millis);
        self.jumps.truncate(self.jumps.partition_point(|(moves, _)| *moves <= self.played.len()));
        if let Some(dealer) = &mut self.dealer {
            dealer.seek(self.now.spawns);
        }
    }
}

/// The cells that were empty before `spawn` came onto `board`, if that fits in a register.
fn empty_before(spawn: Spawn, mut board: Board) -> Option<u16> {
    Slider::of(board.size())?;
    board.set(spawn.cell, None);
    Some(board.empty_cells().fold(0, |empty, cell| empty | 1 << (4 * cell.row + cell.col)))
}
