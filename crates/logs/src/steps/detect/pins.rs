//! What the user has said about a log's columns.

use tileproof_record::names::{Certainty, Name, Role};
use tileproof_record::{ReadError, quote};

use crate::Reading;
use crate::parse::{ColumnBatch, Scope, is_called};

#[derive(Default)]
pub(super) struct Pins {
    /// The columns whose role is given.
    given: Vec<(usize, Role)>,
    /// The roles that no other column of the steps has.
    pub settled: Vec<Role>,
    pub board: Option<usize>,
    /// The inner none says that there is no such column.
    pub next_board: Option<Option<usize>>,
    /// The columns that are about the board before the move.
    pub before: Option<Vec<usize>>,
}

/// The column of this name, or none for `none`.
fn find(name: &str, batch: &ColumnBatch) -> Result<Option<usize>, ReadError> {
    const MOST_LISTED: usize = 40;
    let named =
        batch.columns.iter().enumerate().filter(|(_, column)| is_called(&column.name, name));
    match named.min_by_key(|(_, column)| (column.scope != Scope::Step, column.name.len())) {
        Some((index, _)) => Ok(Some(index)),
        None if name.eq_ignore_ascii_case("none") => Ok(None),
        None => {
            let columns = batch.columns.iter().take(MOST_LISTED).map(|column| quote(&*column.name));
            let columns = Vec::from_iter(columns).join(", ");
            Err(ReadError::malformed(format_args!("the log has no such field; it has {columns}"))
                .in_field(name))
        }
    }
}

impl Pins {
    pub(super) fn new(reading: &Reading, batch: &ColumnBatch) -> Result<Self, ReadError> {
        let find = |name: &String| find(name, batch);
        let mut pins = Self {
            board: reading.board_field.as_ref().map(find).transpose()?.flatten(),
            next_board: reading.next_board_field.as_ref().map(find).transpose()?,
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
                let is_over =
                    role == Role::Done && Name::of(name).is(Role::Over, Certainty::Likely);
                pins.settled.push(role);
                pins.settled.extend((role == Role::Done).then_some(Role::Over));
                pins.given.extend(
                    find(name)?.map(|column| (column, if is_over { Role::Over } else { role })),
                );
            }
        }
        for mapping in &reading.field {
            let (name, role) = mapping.rsplit_once('=').unwrap_or((mapping, ""));
            let role = role.parse().map_err(|error| ReadError::from(error).in_field(name))?;
            match (find(&name.into())?, role) {
                (column, Role::Board) => pins.board = column,
                (column, role) => pins.given.extend(column.map(|column| (column, role))),
            }
        }
        for (index, column) in batch.columns.iter().enumerate() {
            let is_ignored = reading.ignore_field.iter().any(|name| is_called(&column.name, name));
            pins.given.extend(is_ignored.then_some((index, Role::Unused)));
        }
        if !reading.before_field.is_empty() {
            let before = reading.before_field.iter().map(find).collect::<Result<Vec<_>, _>>()?;
            pins.before = Some(before.into_iter().flatten().collect());
        }
        Ok(pins)
    }

    pub(super) fn columns_of(&self, role: Role) -> impl Iterator<Item = usize> {
        self.given.iter().filter(move |&&(_, given)| given == role).map(|&(column, _)| column)
    }

    pub(super) fn role_of(&self, column: usize) -> Option<Role> {
        self.given.iter().find(|&&(given, _)| given == column).map(|&(_, role)| role)
    }
}
