//! How a replay begins.

use tileproof_core::{Board, Position};
use tileproof_record::Opening;

use super::Replayer;
use crate::board_claim::Implied;
use crate::outcome::Ending;
use crate::{Boards, Code};

impl Replayer<'_> {
    pub(super) fn open(&mut self) {
        if let Opening::Board { board, score } = self.replay.opening {
            return self.open_at(board, score);
        }
        if self.dealer.is_none() {
            self.logged_spawns.get_or_insert_default();
        }
        for _ in 0..self.replay.rules.opening_tiles() {
            if self.now.ending == Ending::Known {
                self.spawn(None, None);
            }
        }
    }

    fn open_at(&mut self, board: Board, score: Option<u64>) {
        let (rules, ceiling) = (self.replay.rules, board.score_ceiling());
        self.now.position = Position::resume(rules, board, 0);
        let points = score.unwrap_or(0);
        let is_possible = Implied::by(&board, points, rules).is_ok();
        let is_tile_sum = points == board.tile_sum() && !is_possible;
        // After a merge two tiles can look like an opening; then only the score tells.
        let is_later = points > 0 && is_possible && points != board.tile_sum();
        if rules.is_opening(&board) && !is_later {
            board.tiles().for_each(|opening| self.count_spawn(opening.tile));
            return self.check_score(score, None);
        }
        self.now.partial = true;
        self.notes
            .push("the log does not begin at an opening, and is judged on what it shows".into());
        if score.is_none() || is_tile_sum {
            self.now.unlogged_points = ceiling;
            return self.check_score(score, None);
        }
        self.now.position = Position::resume(rules, board, points);
        if points > ceiling {
            let message = format!(
                "the first board cannot show a score of {points}: it gives at most {ceiling}"
            );
            self.fault(Code::ImpossibleScore, || {
                (message, Boards { logged: Some(board), ..Boards::default() })
            });
        } else if points > 0 {
            let doubt =
                if is_possible { "" } else { ", though no classic game has it on that board" };
            self.notes.push(
                format!("the score counts on from {points}, the first one logged{doubt}").into(),
            );
        }
    }
}
