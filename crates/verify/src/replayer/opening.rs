//! How a replay begins.

use tileproof_core::{Board, Position};
use tileproof_record::Spawns;

use super::Replayer;
use crate::board_claim::ImpliedPlay;
use crate::game_end::Ending;
use crate::problem::Faults;
use crate::{Boards, Code, Note};

impl Replayer<'_> {
    pub(super) fn open(&mut self) {
        if let Spawns::Boards { first, score } | Spawns::Frames { first, score, .. } =
            self.replay.spawns
        {
            return self.open_at(first, score);
        }
        for _ in 0..self.replay.rules.opening_tiles() {
            if self.now.ending == Ending::Known {
                self.spawn(None, None);
            }
        }
        self.opening = self.now.position;
        self.extend_trace();
    }

    fn open_at(&mut self, board: Board, score: Option<u64>) {
        let rules = self.replay.rules;
        self.now.position = Position::resume(rules, board, 0);
        self.opening = self.now.position;
        self.extend_trace();
        let points = score.unwrap_or(0);
        let is_possible = ImpliedPlay::by(&board, points, rules).is_ok();
        let is_tile_sum = points == board.tile_sum() && !is_possible;
        // After a merge two tiles can look like an opening; then only the score tells.
        let is_later = points > 0 && is_possible && points != board.tile_sum();
        if rules.is_opening(&board) && !is_later {
            for opening in board.tiles() {
                self.count_spawn(opening.tile);
            }
            return;
        }
        self.now.partial = true;
        self.notes.push(Note::Partial);
        self.now.unlogged_points = board.score_ceiling();
        if let Some(score) = score.filter(|_| !is_tile_sum) {
            self.anchor_score(score, 0, board);
        }
    }

    /// Lets the score of a partial log count on from the first one logged, which comes with `board`
    /// after `entry`.
    pub(super) fn anchor_score(&mut self, logged: u64, entry: usize, board: Board) {
        let rules = self.replay.rules;
        let most = std::mem::take(&mut self.now.unlogged_points);
        let counted = self.trace.scores.get(entry).copied().unwrap_or(0);
        let Some(unlogged @ 1..) = logged.checked_sub(counted) else { return };
        let jumps = self.jumps.iter_mut().map(|(_, position)| position);
        for position in jumps.chain([&mut self.opening, &mut self.now.position]) {
            position.add_points(unlogged);
        }
        for score in &mut self.trace.scores {
            *score = score.saturating_add(unlogged);
        }
        if unlogged > most {
            let most = logged - (unlogged - most);
            let message =
                format!("the board cannot show a score of {logged}: it gives at most {most}");
            let mut faults = Faults::default();
            faults.entry = entry as u64;
            faults.line = self.replay.steps.as_ref().and_then(|log| log.line(entry));
            faults.add(Code::ImpossibleScore, || {
                (message, Boards { logged: Some(board), ..Boards::default() })
            });
            self.false_claims.extend(faults.into_problems());
        } else {
            let is_possible = ImpliedPlay::by(&board, logged, rules).is_ok();
            self.notes.push(Note::ScoreCountsOn { first: logged, is_possible });
        }
    }
}
