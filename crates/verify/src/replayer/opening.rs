//! How a replay begins.

use tileproof_core::{Board, Position};
use tileproof_record::{Moment, Says, Spawns, Statement};

use super::Replayer;
use crate::board_claim::Implied;
use crate::outcome::Ending;
use crate::{Boards, Code, Note};

impl Replayer<'_> {
    pub(super) fn open(&mut self) {
        if let Spawns::Boards { first, score } | Spawns::Frames { first, score, .. } =
            self.replay.spawns
        {
            self.open_at(first, score);
            return self.check_first_score(score);
        }
        for _ in 0..self.replay.rules.opening_tiles() {
            if self.now.ending == Ending::Known {
                self.spawn(None, None);
            }
        }
        self.opening = self.now.position;
    }

    fn open_at(&mut self, board: Board, score: Option<u64>) {
        let rules = self.replay.rules;
        self.now.position = Position::resume(rules, board, 0);
        self.opening = self.now.position;
        let points = score.unwrap_or(0);
        let is_possible = Implied::by(&board, points, rules).is_ok();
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
            self.anchor_score(score);
        }
    }

    /// A step log has its first score as a statement too, which names its field.
    fn check_first_score(&mut self, score: Option<u64>) {
        let moment = Moment::after(0);
        let mut stated = self.statements.iter().take_while(|found| found.moment == moment);
        if let Some(score) = score
            && !stated.any(|found| found.says == Says::Score(score))
        {
            let (field, says) = (String::from("score").into(), Says::Score(score));
            self.check_score(score, &Statement { moment, line: 0, field, says });
        }
    }

    /// Lets the score of a partial log count on from the first one logged.
    pub(super) fn anchor_score(&mut self, logged: u64) {
        let (rules, board) = (self.replay.rules, *self.now.position.board());
        let most = std::mem::take(&mut self.now.unlogged_points);
        let Some(unlogged @ 1..) = logged.checked_sub(self.now.position.score()) else { return };
        self.now.position = Position::resume(rules, board, logged);
        self.opening = Position::resume(rules, *self.opening.board(), unlogged);
        if unlogged > most {
            let most = logged - (unlogged - most);
            let message =
                format!("the board cannot show a score of {logged}: it gives at most {most}");
            let boards = Boards { logged: Some(board), ..Boards::default() };
            let asides = &mut self.observed.asides;
            (asides.entry, asides.line, asides.field) = (self.faults.entry, self.faults.line, None);
            asides.add(Code::ImpossibleScore, || (message, boards));
        } else {
            let is_possible = Implied::by(&board, logged, rules).is_ok();
            self.notes.push(Note::ScoreCountsOn { first: logged, is_possible });
        }
    }
}
