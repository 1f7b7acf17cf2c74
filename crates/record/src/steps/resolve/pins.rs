//! What the user has said about a log's columns.

use crate::steps::mismatch::Mismatch;
use crate::steps::schema::Role;
use crate::steps::table::{Column, Columns, Scope};
use crate::{ReadError, Reading};

#[derive(Default)]
pub(in crate::steps) struct Pins {
    /// The columns whose role is given.
    given: Vec<(usize, Role)>,
    /// The roles that no other column of the steps has.
    settled: Vec<Role>,
    ignored: Vec<String>,
    pub(super) board: Option<usize>,
    /// The inner none says that there is no such column.
    pub(super) next_board: Option<Option<usize>>,
    /// The columns that are about the board before the move.
    pub(super) before: Option<Vec<usize>>,
}

/// Whether `name` is a column's path, or the last part of that.
fn names(name: &str, column: &Column) -> bool {
    [column.path.as_str(), column.path.rsplit('.').next().unwrap_or("")]
        .iter()
        .any(|own| own.eq_ignore_ascii_case(name))
}

/// The column of this name, or none for `none`.
fn find(name: &str, columns: &Columns) -> Result<Option<usize>, Mismatch> {
    let named = columns.list.iter().enumerate().filter(|(_, column)| names(name, column));
    match named.min_by_key(|(_, column)| (column.scope != Scope::Step, column.path.len())) {
        Some((index, _)) => Ok(Some(index)),
        None if name.eq_ignore_ascii_case("none") => Ok(None),
        None => Err(Mismatch::NoField(
            name.into(),
            columns.list.iter().map(|column| column.path.to_string()).collect(),
        )),
    }
}

impl Pins {
    pub(in crate::steps) fn new(reading: &Reading, columns: &Columns) -> Result<Self, Mismatch> {
        let find = |name: &String| find(name, columns);
        let mut pins = Self {
            board: reading.board_field.as_ref().map(find).transpose()?.flatten(),
            next_board: reading.next_board_field.as_ref().map(find).transpose()?,
            ignored: reading.ignore_field.clone(),
            ..Self::default()
        };
        for (role, names) in [
            (Role::Move, reading.move_field.as_slice()),
            (Role::Score, reading.score_field.as_slice()),
            (Role::Reward, reading.reward_field.as_slice()),
            (Role::Done, reading.done_field.as_slice()),
            (Role::LegalMoves, reading.legal_moves_field.as_slice()),
            (Role::Game, &reading.game_field),
        ] {
            for name in names {
                pins.settled.push(role);
                pins.given.extend(find(name)?.map(|index| {
                    let column = &columns.list[index];
                    match role {
                        Role::Done if column.words.is_over() => (index, Role::Over),
                        Role::Score if column.scope != Scope::Step => (index, Role::FinalScore),
                        _ => (index, role),
                    }
                }));
            }
        }
        for mapping in &reading.field {
            let (name, role) = mapping.rsplit_once('=').unwrap_or((mapping, ""));
            let role =
                role.parse().map_err(|error: ReadError| Mismatch::Refused(error.in_field(name)))?;
            match (find(&name.into())?, role) {
                (index, Role::Board) => pins.board = index,
                (index, role) => pins.given.extend(index.map(|index| (index, role))),
            }
        }
        if !reading.before_field.is_empty() {
            let before = reading.before_field.iter().map(find).collect::<Result<Vec<_>, _>>()?;
            pins.before = Some(before.into_iter().flatten().collect());
        }
        Ok(pins)
    }

    pub(super) fn columns_of(&self, role: Role) -> Vec<usize> {
        self.given.iter().filter(|(_, given)| *given == role).map(|(index, _)| *index).collect()
    }

    pub(super) fn is_settled(&self, role: Role) -> bool {
        self.settled.contains(if role == Role::Over { &Role::Done } else { &role })
    }

    /// The role that the user gave a column.
    pub(super) fn role_of(&self, index: usize, column: &Column) -> Option<Role> {
        let given = self.given.iter().find(|(given, _)| *given == index).map(|(_, role)| *role);
        given
            .or_else(|| self.ignored.iter().any(|name| names(name, column)).then_some(Role::Unused))
    }
}
