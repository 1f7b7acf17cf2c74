//! What a field's name says about its meaning, in games, tables and step logs alike.

tileproof_core::named! {
    /// What a field holds.
    pub enum Role {
        /// A board of the game.
        Board = "board",
        /// The opening, logged apart from the steps.
        FirstBoard = "first_board",
        /// The last board, logged apart from the steps.
        FinalBoard = "final_board",
        /// The move.
        Move = "move",
        /// The score so far.
        Score = "score",
        /// The score at the end.
        FinalScore = "final_score",
        /// A move's reward.
        Reward = "reward",
        /// Whether no move is left.
        Over = "over",
        /// Whether the episode has ended, for any reason.
        Done = "done",
        /// Whether the episode was cut off.
        Truncated = "truncated",
        /// Whether a 2048 was made.
        Won = "won",
        /// The largest tile.
        MaxTile = "max_tile",
        /// The legal moves.
        LegalMoves = "legal_moves",
        /// The number of moves in the game.
        MoveCount = "move_count",
        /// The id of a game, or of the environment that plays it.
        Game = "game",
        /// The number of the step.
        Counter = "counter",
        /// The player's name.
        Player = "player",
        /// The seed of the program's own generator.
        Seed = "seed",
        /// Nothing that can be checked.
        Unused = "none",
    }
}

/// How firmly a name gives a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The name has a telling word among unknown ones.
    Possible,
    /// The name is usual for the role, but may mean something else.
    Likely,
    /// The name can mean nothing else.
    Sure,
}

use Certainty::{Likely, Possible, Sure};

/// Each row has the telling words, of which a name needs one, and the other words that it may have.
/// `*` allows any other word. The first row that fits a name gives its role.
const NAMES: &[(Role, Certainty, &str, &str)] = &[
    (
        Role::Score,
        Sure,
        "score scores scored totalscore finalscore gamescore",
        "total cumulative running game episode claimed player my user agent bot ai env points",
    ),
    (
        Role::Score,
        Likely,
        "point points pt pts",
        "total cumulative running game episode claimed player my user agent bot ai env",
    ),
    (Role::Reward, Sure, "reward rewards rew", "step merge raw"),
    (
        Role::Reward,
        Likely,
        "gain gained r delta diff change increment added earned merge merged",
        "step move score point points",
    ),
    (
        Role::Board,
        Sure,
        "board boards bitboard state states grid grids ob obs observation observations matrix",
        "game terminal dead",
    ),
    (Role::Board, Likely, "cell cells tile tiles position", "game"),
    (Role::MaxTile, Likely, "max maximum highest largest biggest", "value reached"),
    (Role::Unused, Sure, "best top", "value reached"),
    (
        Role::MaxTile,
        Sure,
        "maxtile max maximum highest largest biggest best top",
        "tile value reached",
    ),
    (Role::Won, Sure, "won win", "has game"),
    (Role::Over, Sure, "over gameover lost dead", "game"),
    (
        Role::Done,
        Sure,
        "done dones terminated termination terminations terminal terminals finished ended discount discounts",
        "game episode",
    ),
    (Role::Truncated, Sure, "truncated truncation truncations trunc timeout timeouts", "*"),
    (Role::Truncated, Likely, "last", ""),
    (Role::LegalMoves, Likely, "mask masks", ""),
    (
        Role::Move,
        Sure,
        "move moves moved action actions direction directions dir",
        "index idx id name taken made chosen str label code player user enter choose",
    ),
    (
        Role::MoveCount,
        Sure,
        "move moves movecount totalmoves nummoves",
        "count total num number n no made",
    ),
    (
        Role::LegalMoves,
        Sure,
        "mask masks legal valid available possible allowed illegal invalid",
        "move moves action actions direction directions",
    ),
    (
        Role::Counter,
        Sure,
        "step steps turn t ply timestep",
        "id idx index no num number count episode",
    ),
    (Role::Truncated, Sure, "step", "type"),
    (Role::Seed, Sure, "seed", "random rng game"),
    (Role::Player, Sure, "player playername username nickname", "name"),
    (
        Role::Game,
        Sure,
        "game games gameid episode episodes ep match",
        "id ids idx index no num number uuid name",
    ),
    (
        Role::Game,
        Likely,
        "run env environment worker session trial trajectory traj rollout actor",
        "id ids idx index no num number uuid name",
    ),
    (
        Role::LegalMoves,
        Possible,
        "mask masks legal valid available possible allowed illegal invalid",
        "*",
    ),
    (Role::Score, Possible, "score scored", "*"),
    (
        Role::Move,
        Possible,
        "move moved moving action act direction dir key choice input swipe command a",
        "*",
    ),
];

const NEXT: &str = "next new after result to";
const FIRST: &str = "initial init start starting first opening";
const FINAL: &str = "final end ending";
/// These may mean the move before, or the game before.
const EARLIER: &str = "prev previous old last";
/// Any name may have these.
const FILLERS: &str = "before current cur curr now is was the of you your";
/// Words for something that was weighed, hoped for or achieved elsewhere, and is not of this game.
const ASIDES: &str = "best hi high highest top max min record average avg mean median target goal \
    expected estimated predicted heuristic eval evaluation search depth per normalized normalised \
    log rank hint suggest suggested suggestion recommended expert greedy optimal try trying \
    evaluating cannot t no time level undos illegal invalid meta config settings params args \
    options rules";
/// The objects that are about a step or its game, so that their fields keep their meaning.
const STEP_OBJECTS: &str = "info infos state obs observation step timestep transition game episode \
    env data event payload message extra extras stats summary result outcome";
/// The labels of a model's reasoning.
const PROSE: &str = "reasoning reason thought thoughts thinking explanation analysis rationale \
    response prompt comment note";
/// What loggers put before a message.
const LOG_LEVELS: &str = "trace debug info warn warning error root main";

/// A field's name, as words in lower case: `info.totalScore` has `total` and `score`, inside `info`.
#[derive(Clone, Debug)]
pub struct Name {
    words: Vec<String>,
    /// The words of the objects that hold the field.
    outer: Vec<String>,
    is_phrase: bool,
}

impl Name {
    /// Splits a field's path.
    pub fn of(path: &str) -> Self {
        let (outer, own) = path.rsplit_once('.').unwrap_or(("", path));
        Self { words: words(own), outer: words(outer), is_phrase: own.contains(' ') }
    }

    /// The role that the name gives, and how firmly.
    pub fn role(&self) -> Option<(Role, Certainty)> {
        let (role, mut certainty) =
            NAMES.iter().find_map(|&(role, certainty, telling, others)| {
                self.fits(telling, others).then_some((role, certainty))
            })?;
        if certainty == Possible && role == Role::Score && self.is_phrase {
            certainty = Likely;
        }
        let is_of_the_step = |word: &String| {
            [STEP_OBJECTS, NEXT, FINAL, FILLERS].iter().any(|list| is_in(word, list))
        };
        let is_other_move = role == Role::Move && (self.is_next() || self.is_final());
        if self.is_earlier() || is_other_move || !self.outer.iter().all(is_of_the_step) {
            certainty = certainty.min(Likely);
        }
        let role = match role {
            Role::Board if self.is_first() => Role::FirstBoard,
            Role::Board if self.is_final() || self.has("terminal dead") => Role::FinalBoard,
            Role::Score if self.is_final() => Role::FinalScore,
            Role::Game if self.is_next() || self.is_final() => return None,
            _ if self.is_first() => return None,
            role => role,
        };
        (certainty > Possible || !self.is_aside()).then_some((role, certainty))
    }

    /// Whether the name gives this role, at least as firmly as `least`.
    pub fn is(&self, role: Role, least: Certainty) -> bool {
        self.role().is_some_and(|(own, certainty)| own == role && certainty >= least)
    }

    fn fits(&self, telling: &str, others: &str) -> bool {
        let is_allowed = |word: &String| {
            [telling, others, NEXT, FIRST, FINAL, EARLIER, FILLERS]
                .iter()
                .any(|list| is_in(word, list))
        };

        self.has(telling) && (others == "*" || self.words.iter().all(is_allowed))
    }

    /// Whether any word of the field's own name is in the space-separated `list`.
    pub fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_in(word, list))
    }

    /// Whether it gives its role whatever the values are. `ended` or `dir` may hold a time or a path.
    pub fn is_unmistakable(&self) -> bool {
        const WORDS: &str = "score scores totalscore finalscore reward rewards done dones over \
            gameover terminated truncated won tile maxtile move moves action actions direction \
            directions mask masks";
        self.has(WORDS)
    }

    /// Whether it is about the board after the move.
    pub fn is_next(&self) -> bool {
        self.words.iter().chain(&self.outer).any(|word| is_in(word, NEXT))
    }

    /// Whether it is about the start of a game.
    pub fn is_first(&self) -> bool {
        self.has(FIRST)
    }

    /// Whether it is about the end of a game.
    pub fn is_final(&self) -> bool {
        self.has(FINAL)
    }

    /// Whether it is about an earlier move or game.
    pub fn is_earlier(&self) -> bool {
        self.has(EARLIER)
    }

    /// Whether it is about a search, a record or a setting, and not about what was played.
    pub fn is_aside(&self) -> bool {
        self.has(ASIDES) || self.is_inside_aside()
    }

    /// Whether the object that holds it is about a search, a record or a setting.
    pub fn is_inside_aside(&self) -> bool {
        self.outer.iter().any(|word| is_in(word, ASIDES))
    }

    /// Whether it labels free text, such as a model's reasoning.
    pub fn is_prose(&self) -> bool {
        self.has(PROSE)
    }

    /// The words of a form's question that say what it asks for, run together.
    pub fn subject(&self) -> String {
        const ASKING: &str =
            "what whats which is was the a your paste enter upload here please full game";
        self.words.iter().filter(|word| !is_in(word, ASKING)).map(String::as_str).collect()
    }
}

/// Whether a word in lower case is one that loggers put before a message.
pub fn is_log_level(word: &str) -> bool {
    is_in(word, LOG_LEVELS)
}

/// Whether a word in lower case can be part of a telling name, or rules one out.
pub fn is_known_word(word: &str) -> bool {
    let in_names = NAMES.iter().flat_map(|&(.., telling, others)| [telling, others]);
    in_names.chain([NEXT, FIRST, FINAL, EARLIER, ASIDES]).any(|list| is_in(word, list))
}

/// The words of `snake_case`, `camelCase` or a phrase. Digits are no part of a word.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::<String>::new();
    let mut previous = ' ';
    for c in name.chars() {
        let goes_on = previous.is_alphabetic() && !(c.is_uppercase() && previous.is_lowercase());
        match words.last_mut() {
            _ if !c.is_alphabetic() => {}
            Some(word) if goes_on => word.extend(c.to_lowercase()),
            _ => words.push(c.to_lowercase().collect()),
        }
        previous = c;
    }
    words
}

fn is_in(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}
