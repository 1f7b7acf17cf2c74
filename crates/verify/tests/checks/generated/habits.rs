//! The choices that a program makes when it logs its games.

use tileproof_core::{Direction, Size};

use super::Dice;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Syntax {
    JsonLines,
    JsonList,
    StepsInObject,
    PythonLines,
    Table(char),
    Logger,
    /// Each field on a line of its own, and boards as grids.
    Screen,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Encoding {
    Rows,
    Flat,
    Exponents,
    Floats,
    LogOfOneMore,
    Spaced,
    OneHot,
    Hexadecimal,
    /// A field for each cell.
    Spread,
    /// A field for each plane of each cell.
    SpreadOneHot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Timing {
    Both,
    After,
    Before,
    BeforeWithoutEnd,
}

/// Fields that say nothing of the game. A value is JSON, with `#` for a number that changes.
pub(super) const UNRELATED: &[(&str, &str)] = &[
    ("timestamp", "\"2026-03-01T10:0#:1#Z\""),
    ("time", "17723#.5#"),
    ("agent", "\"dqn v2\""),
    ("loss", "null"),
    ("epsilon", "0.#"),
    ("depth", "3"),
    ("explored", "true"),
    ("wins", "#"),
    ("last_score", "20480"),
    ("best_score", "9#"),
    ("q_values", "[0.#, 1.#, -2.#, 3.5]"),
    ("search", "{\"depth\": #, \"score\": 81#.5}"),
    ("best", "{\"score\": 20480, \"max_tile\": 2048}"),
    ("q", "{\"max\": #, \"min\": 0}"),
    ("caller", "\"game.go:12#\""),
    ("reasoning", "\"Score: 9#. Going left keeps the corner, so not up.\""),
    ("tutorial prompt", "\"off\""),
    ("nodes", "4#"),
];

#[derive(Clone, Debug)]
pub(super) struct Habits {
    pub size: Size,
    pub syntax: Syntax,
    pub encoding: Encoding,
    pub timing: Timing,
    pub board_names: [&'static str; 2],
    pub move_name: Option<&'static str>,
    /// As JSON, in the order of [`Direction::ALL`].
    pub spelling: [&'static str; 4],
    /// What stands for the move of a row that has none, as JSON.
    pub placeholder: &'static str,
    pub score_name: Option<&'static str>,
    pub is_score_before_move: bool,
    pub reward_name: Option<&'static str>,
    pub done_name: Option<&'static str>,
    pub id_name: Option<&'static str>,
    pub has_long_ids: bool,
    pub is_interleaved: bool,
    /// Indices of [`UNRELATED`].
    pub unrelated: Vec<usize>,
    /// The seed of the fields' order, or 0 for the usual one.
    pub field_order: u64,
}

impl Habits {
    pub(super) fn random(dice: &mut Dice) -> Self {
        use Encoding::*;
        use Syntax::*;
        let syntax = dice.pick(&[
            JsonLines,
            JsonLines,
            JsonList,
            StepsInObject,
            PythonLines,
            Table(','),
            Table(','),
            Table(';'),
            Table('\t'),
            Logger,
            Screen,
        ]);
        let encoding = dice.pick(match syntax {
            Screen => &[Rows, Exponents],
            Logger => &[Rows, Flat, Exponents, Floats, Hexadecimal],
            Table(_) => {
                &[Rows, Flat, Exponents, Spaced, Hexadecimal, Spread, Spread, Spread, SpreadOneHot]
            }
            _ => &[
                Rows,
                Rows,
                Flat,
                Exponents,
                Floats,
                LogOfOneMore,
                Spaced,
                OneHot,
                Hexadecimal,
                Spread,
            ],
        });
        let is_standard =
            matches!(encoding, Hexadecimal | OneHot | SpreadOneHot) || dice.below(5) > 0;
        let timings = [Timing::After, Timing::Before, Timing::BeforeWithoutEnd, Timing::Both];
        let timing = dice.pick(&timings[..if syntax == Screen { 3 } else { 4 }]);
        let mut numbers = dice.pick(&[["0", "1", "2", "3"], ["1", "2", "3", "4"]]);
        dice.shuffle(&mut numbers);
        let mut optional = |names: &[&'static str]| (dice.below(4) > 0).then(|| dice.pick(names));
        let move_name = optional(&["move", "action", "direction", "Action"]);
        let score_name = optional(&["score", "total_score", "currentScore", "Score"]);
        let reward_name = optional(&["reward", "gain"]);
        let done_name = optional(&["done", "game_over", "terminal", "is_terminal", "terminated"]);
        let id_name = optional(&["game", "episode", "game_id", "env"]);
        Self {
            size: if is_standard { Size::STANDARD } else { Size::new(3, 3).unwrap() },
            syntax,
            encoding,
            timing,
            board_names: dice.pick(&[
                ["board", "next_board"],
                ["state", "next_state"],
                ["obs", "new_obs"],
                ["before", "after"],
                ["grid", "result"],
            ]),
            move_name,
            spelling: dice.pick(&[
                ["\"up\"", "\"right\"", "\"down\"", "\"left\""],
                ["\"UP\"", "\"RIGHT\"", "\"DOWN\"", "\"LEFT\""],
                ["\"U\"", "\"R\"", "\"D\"", "\"L\""],
                ["\"w\"", "\"d\"", "\"s\"", "\"a\""],
                ["\"ArrowUp\"", "\"ArrowRight\"", "\"ArrowDown\"", "\"ArrowLeft\""],
                numbers,
                numbers,
            ]),
            placeholder: dice.pick(&[
                "null",
                "\"\"",
                "\"n/d\"",
                "\"?\"",
                "\"new game\"",
                "\"N/A\"",
                "-1",
                "\"start\"",
            ]),
            score_name,
            is_score_before_move: matches!(timing, Timing::Before | Timing::BeforeWithoutEnd)
                && dice.below(2) == 0,
            reward_name,
            done_name,
            id_name,
            has_long_ids: dice.below(3) == 0,
            is_interleaved: id_name.is_some() && syntax != Screen && dice.below(3) == 0,
            unrelated: Vec::from_iter((0..dice.below(4)).map(|_| dice.below(UNRELATED.len()))),
            field_order: 0,
        }
    }

    pub(super) fn spell(&self, direction: Direction) -> &'static str {
        self.spelling[direction as usize]
    }
}
