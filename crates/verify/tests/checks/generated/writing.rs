//! Writes games as a program with some habits would.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use serde_json::Value;
use tileproof_core::Board;

use super::Dice;
use super::habits::{Encoding, Habits, Syntax, Timing, UNRELATED};
use crate::common::{Turn, flat, nested};

/// Names, and values as JSON.
type Fields = Vec<(String, String)>;

const PLANES: u8 = 16;

impl Habits {
    pub(super) fn write(&self, games: &[Vec<Turn>]) -> String {
        let mut rows = Vec::new();
        for (game, turns) in games.iter().enumerate() {
            for (step, row) in self.steps(turns).into_iter().enumerate() {
                rows.push((
                    if self.is_interleaved { step } else { 0 },
                    self.with_others(row, game, step),
                ));
            }
        }
        rows.sort_by_key(|(turn, _)| *turn);
        let rows = Vec::from_iter(rows.into_iter().map(|(_, row)| row));
        let object = |row: &Fields| {
            format!(
                "{{{}}}",
                Vec::from_iter(row.iter().map(|(name, value)| format!("{name:?}: {value}")))
                    .join(", ")
            )
        };
        let objects = || Vec::from_iter(rows.iter().map(object));
        match self.syntax {
            Syntax::JsonLines => objects().join("\n") + "\n",
            Syntax::JsonList => format!("[\n{}\n]\n", objects().join(",\n")),
            Syntax::StepsInObject => {
                format!("{{\"version\": 2, \"steps\": [{}]}}", objects().join(", "))
            }
            Syntax::PythonLines => python(&objects().join("\n")) + "\n",
            Syntax::Table(delimiter) => table(&rows, delimiter),
            Syntax::Logger => rows.iter().map(logger_line).collect(),
            Syntax::Screen => rows.iter().map(screen).collect(),
        }
    }

    /// The fields of each row of a game, in groups that stay together.
    fn steps(&self, turns: &[Turn]) -> Vec<Vec<Fields>> {
        let first = turns[0];
        let last = turns[turns.len() - 1];
        let row = |turn: &Turn, played: &str| {
            let boards = match self.timing {
                Timing::Both => vec![turn.before, turn.after],
                Timing::After => vec![turn.after],
                _ => vec![turn.before],
            };
            let score = turn.score - if self.is_score_before_move { turn.points } else { 0 };
            let figures = [
                (self.move_name, played.to_owned()),
                (self.reward_name, turn.points.to_string()),
                (self.score_name, score.to_string()),
                (self.done_name, turn.over.to_string()),
            ];
            let figures = figures
                .into_iter()
                .filter_map(|(name, value)| Some(vec![(name?.to_owned(), value)]));
            Vec::from_iter(
                boards
                    .iter()
                    .zip(self.board_names)
                    .map(|(board, name)| self.board(name, board))
                    .chain(figures),
            )
        };
        let mut rows =
            Vec::from_iter(turns.iter().map(|turn| row(turn, self.spell(turn.direction))));
        match self.timing {
            Timing::After => rows.insert(
                0,
                row(
                    &Turn { after: first.before, points: 0, score: 0, over: false, ..first },
                    self.placeholder,
                ),
            ),
            Timing::Before => {
                rows.push(row(&Turn { before: last.after, points: 0, ..last }, self.placeholder))
            }
            _ => {}
        }
        rows
    }

    fn with_others(&self, mut groups: Vec<Fields>, game: usize, step: usize) -> Fields {
        let id = if self.has_long_ids {
            format!("\"3f2a9c1e-77b{game}-4d0e-9a1b-0c5d7e8f9a2{game}\"")
        } else {
            game.to_string()
        };
        groups.splice(..0, self.id_name.map(|name| vec![(name.into(), id)]));
        for (index, (name, value)) in
            UNRELATED.iter().enumerate().filter(|(index, _)| self.unrelated.contains(index))
        {
            let number = (step * 7 + index * step / 3 + game) % 10;
            groups.push(vec![(name.to_string(), value.replace('#', &number.to_string()))]);
        }
        // On a screen, the order says which board a value is about.
        if self.field_order != 0 && self.syntax != Syntax::Screen {
            Dice(ChaCha8Rng::seed_from_u64(self.field_order)).shuffle(&mut groups);
        }
        groups.concat()
    }

    fn board(&self, name: &str, board: &Board) -> Fields {
        let exponents = board.exponents();
        let cols = board.size().cols();
        let values = Vec::from_iter(board.rows().flatten());
        let flags =
            |&exponent: &u8| Vec::from_iter((0..PLANES).map(|plane| u8::from(plane == exponent)));
        let spread = |numbers: Vec<String>| {
            numbers
                .into_iter()
                .enumerate()
                .map(|(place, number)| (format!("{name}_{place}"), number))
                .collect()
        };
        let value = match self.encoding {
            Encoding::Rows => nested(board),
            Encoding::Flat => format!("{values:?}"),
            Encoding::Exponents => format!("{:?}", Vec::from_iter(exponents.chunks(cols))),
            Encoding::Floats => {
                format!("{:?}", Vec::from_iter(values.iter().map(|&value| value as f64)))
            }
            Encoding::LogOfOneMore => format!(
                "{:.4?}",
                Vec::from_iter(values.iter().map(|&value| (value as f64 + 1.0).log2()))
            ),
            Encoding::Spaced => format!("{:?}", flat(board, " ")),
            Encoding::OneHot => format!("{:?}", Vec::from_iter(exponents.iter().map(flags))),
            Encoding::Hexadecimal => format!(
                "\"{:#018x}\"",
                exponents.iter().fold(0, |bits, &cell| bits << 4 | u64::from(cell))
            ),
            Encoding::Spread => return spread(values.iter().map(u64::to_string).collect()),
            Encoding::SpreadOneHot => {
                return spread(
                    exponents.iter().flat_map(flags).map(|flag| flag.to_string()).collect(),
                );
            }
        };
        vec![(name.into(), value)]
    }
}

fn python(json: &str) -> String {
    json.replace('"', "'").replace("true", "True").replace("false", "False").replace("null", "None")
}

/// A value as a program would print it.
fn printed(json: &str) -> String {
    serde_json::from_str::<String>(json).unwrap_or_else(|_| python(json))
}

fn table(rows: &[Fields], delimiter: char) -> String {
    let line = |cells: Vec<String>| {
        let quoted =
            |cell: String| if cell.contains(delimiter) { format!("\"{cell}\"") } else { cell };
        Vec::from_iter(cells.into_iter().map(quoted)).join(&delimiter.to_string()) + "\n"
    };
    let cell = |(_, value): &(String, String)| {
        if value == "null" { String::new() } else { printed(value) }
    };
    line(rows[0].iter().map(|(name, _)| name.clone()).collect())
        + &String::from_iter(rows.iter().map(|row| line(row.iter().map(cell).collect())))
}

fn logger_line(row: &Fields) -> String {
    let pair = |(name, value): &(String, String)| match printed(value) {
        text if value.starts_with('"') && text.contains(' ') => format!(" {name}={value}"),
        text => format!(" {name}={text}"),
    };
    format!("2026-03-01 10:11:12,345 INFO{}\n", String::from_iter(row.iter().map(pair)))
}

fn screen(row: &Fields) -> String {
    let part =
        |(name, value): &(String, String)| match serde_json::from_str::<Vec<Vec<Value>>>(value) {
            Ok(rows) => rows
                .iter()
                .map(|cells| {
                    String::from_iter(cells.iter().map(|cell| format!("{:>6}", cell.to_string())))
                        + "\n"
                })
                .collect(),
            Err(_) => format!("{name}: {}\n", printed(value)),
        };
    String::from_iter(row.iter().map(part)) + "\n"
}
