//! What the name of a field suggests. A name only ever nominates a field; the boards decide.

use tileproof_core::Direction;

/// The words of a name's last part in lower case: `info.totalScore` has `total` and `score`.
#[derive(Clone)]
pub(super) struct Words(Vec<String>);

impl Words {
    pub(super) fn of(name: &str) -> Self {
        let (mut words, mut previous) = (Vec::<String>::new(), ' ');
        for c in name.rsplit('.').next().unwrap_or(name).chars() {
            match words.last_mut() {
                _ if !c.is_alphanumeric() => {}
                Some(word)
                    if previous.is_alphanumeric()
                        && !(c.is_uppercase() && previous.is_lowercase()) =>
                {
                    word.extend(c.to_lowercase());
                }
                _ => words.push(c.to_lowercase().collect()),
            }
            previous = c;
        }
        Self(words)
    }

    /// Whether any word, or its singular, is in the space-separated `list`.
    pub(super) fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| is_in(word, list))
    }

    /// Whether there is a word of `list`, and no other but those of `fillers`.
    fn is(&self, list: &str, fillers: &str) -> bool {
        self.has(list) && self.0.iter().all(|word| is_in(word, list) || is_in(word, fillers))
    }

    pub(super) fn is_move(&self) -> bool {
        let fillers = "index idx id name taken made chosen last prev previous next str label code key pressed your player user";
        self.is("move moved action act direction dir key choice input swipe command a", fillers)
    }

    pub(super) fn is_running_score(&self) -> bool {
        self.is(
            "score point totalscore",
            "total current cur cumulative running game new next after before so far your",
        )
    }

    pub(super) fn is_reward(&self) -> bool {
        self.is("reward gain gained rew r", "step merge score point raw")
            || self.has("score point")
                && self.has("step delta diff change increment added earned move merge")
    }

    pub(super) fn is_game_id(&self) -> bool {
        let games = "game episode ep run env environment worker session match trial trajectory traj rollout seed actor player gameid";
        self.is(games, "id idx index no num number uuid name")
    }

    pub(super) fn is_counter(&self) -> bool {
        self.is("step move turn t ply timestep", "id idx index no num number count episode")
    }

    pub(super) fn is_legal_moves(&self) -> bool {
        self.has("mask") || self.has("legal valid available possible allowed illegal invalid")
    }

    /// Says that no move is left, or at least that the game was won.
    pub(super) fn is_over(&self) -> bool {
        self.is("over gameover lost dead terminal terminated termination", "is game")
    }

    /// Says that the episode ended, for whatever reason.
    pub(super) fn is_done(&self) -> bool {
        self.is("done finished ended", "is game episode")
    }

    pub(super) fn is_truncated(&self) -> bool {
        self.has("truncated truncation trunc timeout")
    }

    pub(super) fn is_first(&self) -> bool {
        self.has("initial init start starting first opening")
    }

    pub(super) fn is_final(&self) -> bool {
        self.has("final end terminal header")
    }

    pub(super) fn is_board(&self) -> bool {
        self.is("board bitboard state grid obs observation", "final end terminal header game")
    }

    /// Any score that is not plainly another game's, or one step's.
    pub(super) fn is_any_score(&self) -> bool {
        let others = "best high highest top max min record average avg mean median target step move delta gain reward last";
        self.has("score scored totalscore") && !self.has(others)
            || self.is("point", "final total header")
    }

    pub(super) fn is_max_tile(&self) -> bool {
        self.is("maxtile max highest largest biggest", "final header tile value reached")
            || self.has("tile") && self.is("best top", "final header tile point")
    }

    pub(super) fn is_claim(&self) -> bool {
        self.is_any_score() || self.is_max_tile() || self.is_won() || self.has("over gameover")
    }

    pub(super) fn is_won(&self) -> bool {
        self.is("won win", "final header has is game")
    }

    pub(super) fn is_seed(&self) -> bool {
        self.is("seed", "final header random rng game")
    }

    pub(super) fn is_player(&self) -> bool {
        self.is("player", "final header name")
    }
}

fn is_in(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| {
        listed == word || (listed.len() > 1 && Some(listed) == word.strip_suffix('s'))
    })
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
