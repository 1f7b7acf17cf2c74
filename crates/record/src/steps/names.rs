//! What the name of a column says of its role.

use tileproof_core::Direction;

use crate::vocabulary::Words;

/// The column in which the Python tutorial's prompt is kept.
pub(super) const TUTORIAL_PROMPT: &str = "tutorial prompt";

const BOARDS: &str = "board bitboard state grid ob obs observation cell tile matrix";
const NEXT: &str = "next new after result to";

impl Words {
    /// A name that can only be that of the move, or of its number.
    pub(super) fn is_move(&self) -> bool {
        let fillers =
            "index idx id name taken made chosen str label code your player user enter choose";
        self.is("move moved action direction dir", fillers)
    }

    /// A name that may be that of the move.
    pub(super) fn may_be_move(&self) -> bool {
        self.is_move()
            || self.has("move moved action act direction dir key choice input swipe command a")
                && !self.is_aside()
    }

    /// The name of a direction that was weighed and need not have been played.
    pub(super) fn is_aside(&self) -> bool {
        self.has(
            "best hint suggest suggested suggestion recommended expert greedy optimal predicted \
            legal valid available possible allowed illegal invalid mask try trying evaluating cannot t \
            moves no time level undos",
        )
    }

    pub(super) fn is_reward(&self) -> bool {
        self.is("reward gain gained rew r", "step merge score point raw")
            || self.has("score point")
                && self.has("step delta diff change increment added earned move merge")
    }

    pub(super) fn is_game_id(&self) -> bool {
        let games = "game episode ep run env environment worker session match trial trajectory traj \
            rollout seed actor player gameid";
        self.is(games, "id idx index no num number uuid name")
    }

    pub(super) fn is_counter(&self) -> bool {
        self.is("step move turn t ply timestep", "id idx index no num number count episode")
    }

    /// A name that may be that of a mask of moves.
    pub(super) fn may_be_mask(&self) -> bool {
        self.has("mask legal valid available possible allowed illegal invalid")
    }

    pub(super) fn is_mask(&self) -> bool {
        let words = "mask legal valid available possible allowed next move action direction";
        self.may_be_mask()
            && self.is("moves actions directions mask", words)
            && !self.is("mask", "")
    }

    /// Says that the episode ended, for whatever reason.
    pub(super) fn is_done(&self) -> bool {
        self.is("done terminated termination terminal finished ended discount", "is game episode")
    }

    /// Says that the episode ended, and that this may be no fault of the board.
    pub(super) fn is_truncated(&self) -> bool {
        self.has("truncated truncation trunc timeout")
            || self.is("last", "is") && self.has("is")
            || self.is_step_type()
    }

    /// That of dm_env, in which 2 marks an episode's last step.
    pub(super) fn is_step_type(&self) -> bool {
        self.has("step") && self.is("type", "step")
    }

    pub(super) fn is_first(&self) -> bool {
        self.has("initial init start starting first opening")
    }

    pub(super) fn is_final(&self) -> bool {
        self.has("final end ending terminal")
    }

    pub(super) fn is_next(&self) -> bool {
        self.has(NEXT)
    }

    pub(super) fn is_board(&self) -> bool {
        self.is(
            BOARDS,
            &format!("{NEXT} final end terminal initial start first game before current"),
        )
    }

    pub(super) fn is_seed(&self) -> bool {
        self.is("seed", "random rng game")
    }
}

/// The direction that a word such as `left`, `KLeft`, `Direction.LEFT` or `←` ends in.
pub(super) fn direction_in(text: &str) -> Option<Direction> {
    Direction::ALL.into_iter().zip(["↑", "→", "↓", "←"]).find_map(|(direction, arrow)| {
        let start = text.len().saturating_sub(direction.name().len());
        let (before, word) = text.split_at_checked(start).unwrap_or((text, ""));
        let is_own_word = !before.ends_with(char::is_alphabetic)
            || word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
            || before.eq_ignore_ascii_case("arrow");
        (text == arrow || word.eq_ignore_ascii_case(direction.name()) && is_own_word)
            .then_some(direction)
    })
}
