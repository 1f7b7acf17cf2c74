//! OispaHalla's paid break: the one part of a replay that is not in the rules of 2048.

use tileproof_core::Position;
use tileproof_record::PaidBreak;

use super::Replayer;
use crate::game_end::Ending;
use crate::{Code, Note};

impl Replayer<'_> {
    pub(super) fn take_break(&mut self) {
        let position = self.now.position;
        let score = position.score();
        let cost = PaidBreak::cost(self.replay);
        let flaw = match score.checked_sub(cost) {
            _ if position.is_over() => "the game was already over".into(),
            _ if self.now.breaks == PaidBreak::LIMIT => {
                format!("a game has at most {}", PaidBreak::LIMIT)
            }
            None => format!("it costs {cost} points, and the score is {score}"),
            Some(left) => {
                self.now.breaks += 1;
                self.now.peak = self.now.peak.max(score);
                self.now.position =
                    Position::resume(position.rules(), PaidBreak::clear(position.board()), left);
                return self.note_jump();
            }
        };
        let boards = self.this_board();
        self.fault(Code::IllegalBreak, || (format!("a break is not allowed: {flaw}"), boards));
        self.now.ending = Ending::Lost;
    }

    pub(super) fn note_breaks(&mut self) {
        if let breaks @ 1.. = self.now.breaks {
            let peak = self.now.peak.max(self.now.position.score());
            self.notes.push(Note::PaidBreaks { count: breaks, peak });
        }
    }
}
