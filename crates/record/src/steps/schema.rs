//! The one reading of a log: its layout, and a role for each column.

use std::sync::Arc;

use tileproof_core::{Direction, Directions, Rules, Size};

use super::chain::Chain;
use super::names::direction_in;
use super::table::{Column, Scope};
use super::value::Value;
use crate::{Action, Says, StepReading, scalar};

crate::settings::named! {
    /// What a column holds.
    pub(crate) enum Role {
        /// A board of the game, or one of its cells.
        Board = "board",
        /// The opening, apart from the steps.
        FirstBoard = "first_board",
        /// The last board, apart from the steps.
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
        /// Whether the episode has ended.
        Done = "done",
        /// Whether it was cut off.
        Truncated = "truncated",
        /// Whether a 2048 was made.
        Won = "won",
        /// The largest tile.
        MaxTile = "max_tile",
        /// The legal moves.
        LegalMoves = "legal_moves",
        /// The number of moves in the game.
        MoveCount = "move_count",
        /// What tells games apart.
        Game = "game",
        /// The number of the step, which helps to tell where a game begins.
        Counter = "counter",
        /// The player's name.
        Player = "player",
        /// The seed of the program's own generator.
        Seed = "seed",
        /// Nothing that can be checked.
        Unused = "none",
    }
}

impl Role {
    /// The role that a column's name gives it, whatever its values.
    pub(super) fn by_name(Column { path, scope, words }: &Column) -> Self {
        const SETTINGS: [&str; 7] =
            ["meta.", "config.", "settings.", "params.", "args.", "options.", "rules."];
        let is_step = *scope == Scope::Step;
        match () {
            _ if *scope == Scope::File || SETTINGS.iter().any(|start| path.starts_with(start)) => {
                Self::Unused
            }
            _ if words.is_board() && words.is_final() => Self::FinalBoard,
            _ if words.is_score() && (!is_step || words.is_final()) => Self::FinalScore,
            _ if words.is_score() => Self::Score,
            _ if words.is_max_tile() => Self::MaxTile,
            _ if words.is_won() => Self::Won,
            _ if words.is_over() => Self::Over,
            _ if words.is_truncated() => Self::Truncated,
            _ if words.is_done() && (is_step || words.has("done terminated")) => Self::Done,
            _ if words.is_player() => Self::Player,
            _ if words.is_seed() => Self::Seed,
            _ if words.is_move_count() || !is_step && words.has("actions directions") => {
                Self::MoveCount
            }
            _ if is_step && words.is_reward() => Self::Reward,
            _ if is_step && words.may_be_mask() => Self::LegalMoves,
            _ => Self::Unused,
        }
    }
}

/// Which board a value is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    /// The one before the move that it is logged with.
    Before,
    After,
    /// The game's last.
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub role: Role,
    pub side: Side,
    /// Of moves and masks: what each symbol means, lowest first. Words keep their meaning.
    pub symbols: Vec<(String, Direction)>,
    /// Of a mask, that it has a flag for each move; of a largest tile, that it is an exponent.
    pub is_coded: bool,
    /// Whether its name may mean something else, so that a value of the wrong kind is no fault.
    pub is_tentative: bool,
    /// Whether it has values in the middle of a game, and not only above or below one.
    pub is_in_play: bool,
}

impl Binding {
    pub(super) fn new(role: Role, column: &Column) -> Self {
        let is_final = column.scope != Scope::Step || column.words.is_final();
        let is_of_end =
            is_final || matches!(role, Role::FinalScore | Role::MoveCount | Role::FinalBoard);
        let side = if is_of_end { Side::End } else { Side::After };
        Self {
            role,
            side,
            symbols: Vec::new(),
            is_coded: false,
            is_tentative: false,
            is_in_play: false,
        }
    }

    pub(super) fn action(&self, value: &Value) -> Option<Action> {
        let symbol = match Spelling::of(value)? {
            Spelling::Word(direction) => return Some(Action::Move(direction)),
            Spelling::Undo => return Some(Action::Undo),
            Spelling::Symbol(symbol) => symbol,
        };
        self.symbols.iter().find(|(known, _)| *known == symbol).map(|&(_, to)| Action::Move(to))
    }

    /// The same, if that is a move.
    pub(super) fn direction(&self, value: &Value) -> Option<Direction> {
        if let Action::Move(direction) = self.action(value)? { Some(direction) } else { None }
    }

    /// What a value states, if anything, or else what was expected in its place.
    pub(super) fn says(
        &self,
        column: &Column,
        value: &Value,
    ) -> Result<Option<Says>, &'static str> {
        let count = |expected| {
            let spelt = || scalar::whole_number(&value.symbol()?).ok();
            let whole = value.number().map_or_else(spelt, |_| u64::try_from(value.whole()?).ok());
            whole.ok_or(expected)
        };
        let flag = || value.flag().ok_or("true or false");
        Ok(Some(match self.role {
            Role::Score | Role::FinalScore => {
                Says::Score(count("a score: a whole number, 0 or more")?)
            }
            Role::MoveCount => {
                Says::MoveCount(count("a number of moves, or a move for each step")?)
            }
            Role::MaxTile => {
                let number = count("a tile")?;
                let tile = if self.is_coded {
                    u32::try_from(number).ok().and_then(|power| 1u64.checked_shl(power))
                } else {
                    Some(number)
                };
                Says::MaxTile(
                    tile.filter(|tile| tile.is_power_of_two() || column.words.has("tile"))
                        .ok_or("a tile")?,
                )
            }
            Role::Reward => Says::Reward(value.number().unwrap_or(f64::NAN)),
            Role::Won => Says::Won(flag()?),
            Role::Over => Says::Over(flag()?),
            Role::Done if !matches!(value, Value::Flag(_)) && column.words.has("discount") => {
                match value.number().ok_or("a number")? {
                    0.0 => Says::Done(true),
                    _ => return Ok(None),
                }
            }
            Role::Done => Says::Done(flag()?),
            Role::Truncated if column.words.is_step_type() => {
                return Ok((value.whole().ok_or("0, 1 or 2")? == 2).then_some(Says::Truncated));
            }
            Role::Truncated => return Ok(flag()?.then_some(Says::Truncated)),
            Role::LegalMoves => {
                let listed = self.listed(value).ok_or("four flags, or a list of moves")?;
                let lists_illegal = column.words.has("illegal invalid");
                Says::Legal(
                    Direction::ALL
                        .into_iter()
                        .filter(|&each| listed.contains(each) != lists_illegal)
                        .collect(),
                )
            }
            _ => return Ok(None),
        }))
    }

    fn listed(&self, mask: &Value) -> Option<Directions> {
        let items = match mask {
            Value::List(items) => items.to_vec(),
            Value::Word(word) if direction_in(word).is_some() => vec![mask.clone()],
            Value::Word(letters)
                if letters.chars().all(|c| "udlrwas01234".contains(c.to_ascii_lowercase())) =>
            {
                letters.chars().map(|letter| Value::of_word(&letter.to_string())).collect()
            }
            _ => return None,
        };
        if !self.is_coded {
            return items.iter().map(|item| self.direction(item)).collect();
        }
        let flags = items
            .iter()
            .map(Value::flag)
            .collect::<Option<Vec<_>>>()
            .filter(|flags| flags.len() == 4)?;
        Some(
            self.symbols
                .iter()
                .zip(flags)
                .filter(|(_, flag)| *flag)
                .map(|((_, to), _)| *to)
                .collect(),
        )
    }
}

/// How one move is written.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spelling {
    Word(Direction),
    Undo,
    /// A number, a letter or a word of another language.
    Symbol(String),
}

impl Spelling {
    pub(super) fn of(value: &Value) -> Option<Self> {
        if let Value::Move(direction) = value {
            return Some(Self::Word(*direction));
        }
        if let Value::List(flags) = value
            && flags.len() == 4
        {
            let flags = flags.iter().map(Value::flag).collect::<Option<Vec<_>>>()?;
            let mut hot = (0..4).filter(|&place| flags[place]);
            return hot
                .next()
                .filter(|_| hot.next().is_none())
                .map(|place| Self::Symbol(place.to_string()));
        }
        let text = value.symbol()?.to_lowercase();
        Some(match direction_in(&value.symbol()?) {
            Some(direction) => Self::Word(direction),
            None if text == "undo" => Self::Undo,
            None => Self::Symbol(text),
        })
    }
}

/// Whether a value in a column of moves says that there is none.
pub(super) fn is_no_move(value: &Value) -> bool {
    const WORDS: &str = "-1 nan n/a na noop start init initial reset new begin end done stop q quit exit \
        win won lose loose lost loss over gameover game_over final terminal";
    match value {
        Value::List(flags) if flags.len() != 1 => {
            flags.iter().all(|flag| flag.flag() == Some(false))
        }
        _ => value
            .symbol()
            .is_some_and(|text| WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(&text))),
    }
}

#[derive(Clone)]
pub(super) struct Schema {
    pub chain: Chain,
    /// One for each column.
    pub bindings: Vec<Binding>,
    /// The columns of moves. The first is followed, and the others must agree with it.
    pub moves: Vec<usize>,
    /// Whether a step with no move lacks something.
    pub needs_moves: bool,
    /// Whether it is plain text, which also shows the keys that a program refused.
    pub is_prose: bool,
    /// Whether games are logged from just after their openings.
    pub starts_late: bool,
    /// The number of tiles that most games open with, where their openings are shown.
    pub opening_tiles: Option<usize>,
    /// The number of entries at which several games are flagged as done.
    pub fixed_length: Option<usize>,
    /// Whether the sample showed enough that a longer one would be read the same.
    pub is_settled: bool,
    /// The rules, but for their size.
    pub rules: Rules,
    pub reading: Arc<StepReading>,
}

impl Schema {
    pub(super) fn rules(&self, size: Size) -> Rules {
        let rules = Rules::new(self.rules.set(), size);
        rules.with_four_percent(self.rules.four_percent().into()).unwrap_or(rules)
    }
}
