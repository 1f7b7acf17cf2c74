//! The games of a sample under one layout, on which meanings for the other columns are tried.

use tileproof_core::kernel::check_step;
use tileproof_core::{Board, Direction, Position, RuleSet, Rules, Size, Tile};
use tileproof_record::is_nearly_all;
use tileproof_record::names::{Certainty, Name, Role};

use super::sample::Sample;
use crate::parse::{Scope, Value};
use crate::steps::decode::{Decoded, Remark, Remarked};
use crate::steps::game::LoggedGame;
use crate::steps::link::Link;
use crate::steps::schema::{Form, Schema, SchemaField, Trust};
use crate::steps::split::GameSplitter;

/// Enough steps to settle any meaning.
const MOST_STEPS: usize = 1 << 13;
/// The most values, over all columns, that are placed in their games.
const MOST_VALUES: usize = 1 << 22;

pub(super) struct Probe<'a> {
    pub sample: &'a Sample<'a>,
    pub games: Vec<ProbedGame>,
    pub columns: Vec<ProbedColumn<'a>>,
    /// Whether the rows have the boards before and after the move.
    pub has_pairs: bool,
    /// The steps of the whole sample, of which `games` may have only the first.
    all_steps: usize,
}

pub(super) struct ProbedGame {
    game: LoggedGame,
    pub boards: Vec<Board>,
    /// The rows whose first board is not the one that the row before left.
    pub torn_rows: usize,
    /// The steps whose two boards are the same.
    pub uncopied_rows: usize,
}

/// A column that is no part of the layout.
pub(super) struct ProbedColumn<'a> {
    pub index: usize,
    /// Its name inside the object that holds the board, if it is in that.
    pub name: Name,
    pub values: Vec<Value<'a>>,
    /// A field for it, with no role yet.
    pub field: SchemaField,

    /// Its field's place in the games.
    place: usize,
}

impl<'a> Probe<'a> {
    pub(super) fn new(sample: &'a Sample<'a>, layout: &Schema) -> Self {
        let batch = &sample.batch;
        let mut schema = layout.clone();
        let mut has_board = vec![false; batch.rows.len()];
        for column in layout.fields.iter().filter_map(|field| batch.find(&field.name, field.scope))
        {
            batch.values(column).for_each(|(row, _)| has_board[row] = true);
        }
        let first_row = has_board.iter().position(|&has| has).unwrap_or(0);
        let parent = layout.fields[0]
            .name
            .rsplit_once('.')
            .map_or(String::new(), |(parent, _)| format!("{parent}."));

        let is_other = |&index: &usize| {
            let name = sample.name(index);
            let scope = batch.columns[index].scope;
            let is_board =
                scope == Scope::Step && layout.fields.iter().any(|field| field.name == *name);
            !is_board
                && !layout.is_part_of_layout(name)
                && scope != Scope::File
                && batch.values(index).next().is_some()
        };
        let mut others = Vec::from_iter((0..sample.names.len()).filter(is_other));
        tiny_sort::stable::sort_by_key(&mut others, |&index| {
            sample.pins.role_of(index).is_none() && sample.names[index].role().is_none()
        });
        others.truncate((MOST_VALUES / batch.rows.len().max(1)).clamp(16, 256));
        tiny_sort::stable::sort_by_key(&mut others, |&index| index);
        let mut columns = Vec::new();
        for index in others {
            let path = sample.name(index);
            let values = batch.values(index);
            let mut field =
                SchemaField::new(path, batch.columns[index].scope, Role::Unused, Trust::Guessed);
            field.is_beside_boards = values.clone().filter(|&(row, _)| has_board[row]).count() * 2
                > values.clone().count();
            field.is_leading |=
                !field.is_beside_boards && values.clone().take(1).any(|(row, _)| row < first_row);
            let name = Name::of(path.strip_prefix(&parent).unwrap_or(path));
            let values = Vec::from_iter(values.map(|(_, value)| value));
            let mut column =
                ProbedColumn { index, name, values, field, place: schema.fields.len() };
            match column.board_role(sample, layout) {
                Some(role) => {
                    column.field.role = role;
                    column.field.is_leading |= role == Role::FirstBoard;
                    schema.fields.push(column.field.clone());
                }
                // As with moves, the last of several values between two boards is kept.
                None => schema.fields.push(SchemaField {
                    role: Role::Move,
                    form: Form::Ordinal,
                    shift: Some(0),
                    ..column.field.clone()
                }),
            }
            columns.push(column);
        }

        let mut rows = Decoded::default();
        let mut splitter = GameSplitter::new(usize::MAX);
        rows.fill(batch, &schema);
        splitter.push(&rows, 0..batch.rows.len(), &schema);
        splitter.close_all(&schema);
        tiny_sort::stable::sort_by_key(&mut splitter.ended, |&(number, _)| number);
        let all_steps = splitter
            .ended
            .iter()
            .flat_map(|(_, game)| game)
            .map(|game| game.boards.len() - 1)
            .sum();
        let mut steps = 0;
        let games =
            splitter.ended.into_iter().filter_map(|(_, game)| game.ok()).take_while(|game| {
                steps += game.boards.len();
                steps - game.boards.len() < MOST_STEPS
            });
        let games = Vec::from_iter(games.map(|game| ProbedGame::new(game, &schema)));
        for column in &mut columns {
            let is_in_play = |game: &ProbedGame| {
                // Two values may be a heading and a closing line.
                game.values(column).nth(2).is_some()
                    || game
                        .values(column)
                        .any(|(record, _)| 0 < record && record + 2 < game.boards.len())
            };
            column.field.is_in_play = games.iter().any(is_in_play);
        }
        Self { sample, games, columns, has_pairs: layout.has_next_board, all_steps }
    }

    /// The boards before and after each step.
    pub(super) fn steps(&self) -> impl Iterator<Item = (&Board, &Board)> + Clone {
        self.games.iter().flat_map(|game| game.boards.iter().zip(&game.boards[1..]))
    }

    /// Whether prose has a label so often that it lists choices, as a prompt or a search does.
    pub(super) fn is_crowded(&self, column: &ProbedColumn) -> bool {
        /// A player tries fewer keys than this for each board.
        const MOST_FOR_A_STEP: usize = 3;
        self.sample.is_prose && column.values.len() > MOST_FOR_A_STEP * self.all_steps.max(1)
    }

    pub(super) fn usual_size(&self) -> Size {
        let longest = self.games.iter().max_by_key(|game| game.boards.len());
        longest.map_or(Size::STANDARD, |game| game.boards[0].size())
    }

    /// Whether the log has a score, and boards that are named as final or mostly have no move left.
    pub(super) fn may_be_final_boards(&self, layout: &Schema) -> bool {
        let boards = || self.games.iter().flat_map(|game| &game.boards);
        let are_final = Name::of(&layout.fields[0].name).is(Role::FinalBoard, Certainty::Likely)
            || boards().filter(|board| board.is_stuck()).count() * 2 > boards().count();
        let is_score = |column: &ProbedColumn| {
            [Role::Score, Role::FinalScore]
                .iter()
                .any(|&role| column.name.is(role, Certainty::Sure))
        };
        are_final && self.columns.iter().any(is_score) && !self.has_pairs && !layout.key.is_each_row
    }

    /// Whether the game opens with one 2, and too many tiles land in a row's leftmost empty cell for
    /// chance to explain.
    pub(super) fn spawns_as_the_tutorial(&self) -> bool {
        const FEWEST_STEPS: usize = 10;
        let is_tutorial_step = |&(from, to): &(&Board, &Board)| {
            Direction::ALL.into_iter().any(|direction| {
                let mut position =
                    Position::resume(Rules::new(RuleSet::Tutorial, from.size()), *from, 0);
                position.slide(direction).is_ok()
                    && position
                        .board()
                        .spawn_in(to)
                        .is_some_and(|spawn| position.place(spawn).is_ok())
            })
        };
        let steps = self.steps().count();
        self.games.first().is_some_and(|game| game.boards[0].tile_sum() == Tile::TWO.value())
            && steps >= FEWEST_STEPS
            && is_nearly_all(self.steps().filter(is_tutorial_step).count(), steps)
    }
}

impl ProbedColumn<'_> {
    /// The role of a column with a game's first or last board.
    fn board_role(&self, sample: &Sample, layout: &Schema) -> Option<Role> {
        let board = || {
            self.values
                .iter()
                .find_map(|&value| layout.coding.read(value))
                .map(|logged| logged.board)
        };
        match (sample.pins.role_of(self.index), self.name.role()) {
            (Some(role), _) => {
                Some(role).filter(|role| matches!(role, Role::FirstBoard | Role::FinalBoard))
            }
            (_, Some((role @ (Role::FirstBoard | Role::FinalBoard), Certainty::Sure))) => {
                board().and(Some(role))
            }
            (_, Some((Role::Board, Certainty::Sure))) if self.field.scope == Scope::Game => {
                Some(if crate::steps::link::looks_like_opening(&board()?) {
                    Role::FirstBoard
                } else {
                    Role::FinalBoard
                })
            }
            _ => None,
        }
    }
}

impl ProbedGame {
    fn new(game: LoggedGame, schema: &Schema) -> Self {
        let mut boards = Vec::from_iter(
            (0..game.boards.len().min(MOST_STEPS)).filter_map(|index| game.boards.get(index)),
        );
        let apart = |role| {
            game.remarks.iter().filter_map(move |(_, remark)| match &remark.says {
                Remarked::Board(board) if schema.fields[remark.field].role == role => Some(**board),
                _ => None,
            })
        };
        // The step to a board that stands apart may be the only one to show what a move's number means.
        let last = apart(Role::FinalBoard)
            .next_back()
            .filter(|last| Link::between(&boards[boards.len() - 1], last) == Link::Legal);
        boards.extend(last);
        let is_uncopied = |(entry, remark): &&(usize, Remark)| match &remark.says {
            Remarked::Board(start) => remark.field == 0 && boards.get(*entry) == Some(start),
            _ => false,
        };
        let uncopied_rows = game.remarks.iter().filter(is_uncopied).count();
        Self { torn_rows: apart(Role::Board).count(), uncopied_rows, game, boards }
    }

    /// A column's values in this game, each with the index of the board that it is logged with.
    pub(super) fn values<'a>(
        &'a self,
        column: &'a ProbedColumn,
    ) -> impl Iterator<Item = (usize, Value<'a>)> {
        let ordinals =
            self.game.numbers.get(column.place).into_iter().flatten().enumerate().take(MOST_STEPS);
        ordinals
            .filter(|(_, ordinal)| !ordinal.is_nan())
            .map(|(record, &ordinal)| (record, column.values[ordinal as usize]))
    }

    /// The points of the step to each board. None where no legal move explains it.
    pub(super) fn points(&self) -> Vec<Option<u32>> {
        let steps = self.boards.iter().zip(&self.boards[1..]);
        let points = steps.map(|(from, to)| {
            if from == to {
                Some(0)
            } else {
                Some(check_step(Rules::default(), from, None, to)?.points)
            }
        });
        [Some(0)].into_iter().chain(points).collect()
    }
}
