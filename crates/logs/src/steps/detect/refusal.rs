//! Why an input is not read as a step log. A message names only a cause that the sample shows.

use tileproof_core::kernel::check_step;
use tileproof_core::{Board, Direction, Rules};
use tileproof_record::names::{Certainty, Role};
use tileproof_record::{ReadError, ReadErrorKind, is_nearly_all};

use super::moves::MoveColumn;
use super::probe::Probe;
use super::sample::Sample;
use crate::parse::Value;
use crate::spelling::direction_in;
use crate::steps::link::{Link, Links, is_bare_slide};
use crate::steps::schema::{Schema, symbol};

/// With fewer steps than this, a pattern may be one fault.
const FEWEST_FOR_PATTERN: usize = 8;

pub(crate) enum LayoutRefusal {
    /// The input may be in another format.
    NoBoards,
    /// The boards do not follow from each other. Without moves, they may be a list of claims.
    Unjoined {
        why: String,
        has_moves: bool,
    },
    /// The boards follow from each other backwards, and the sample is not the whole log.
    NewestFirst,
    Other(ReadError),
}

impl From<ReadError> for LayoutRefusal {
    fn from(error: ReadError) -> Self {
        Self::Other(error)
    }
}

impl From<LayoutRefusal> for ReadError {
    fn from(refusal: LayoutRefusal) -> Self {
        match refusal {
            LayoutRefusal::NoBoards => Self::malformed("found no sequence of boards"),
            LayoutRefusal::Unjoined { why, .. } => no_game(&why),
            LayoutRefusal::NewestFirst => {
                no_game("its newest board comes first, and it is too long to be read backwards")
            }
            LayoutRefusal::Other(error) => error,
        }
    }
}

fn no_game(why: &str) -> ReadError {
    ReadError::new(ReadErrorKind::NotAGameLog, format_args!("not a game log: {why}"))
}

/// The refusal of a sample with no boards.
pub(super) fn lack_of_boards(mut sample: Sample) -> LayoutRefusal {
    let is_move = |value: Value| {
        matches!(value, Value::Number(0.0..4.0)) || direction_in(value.text()).is_some()
    };
    let has_moves = |column: usize| {
        sample.names[column].is(Role::Move, Certainty::Sure)
            && sample.batch.values(column).filter(|&(_, value)| is_move(value)).nth(2).is_some()
    };
    if sample.batch.is_too_deep {
        ReadError::over_limit("the JSON is nested more than 32 levels deep, which is the limit")
            .into()
    } else if sample.free_columns().any(has_moves) {
        let message = "found moves, but no sequence of boards as lists of whole numbers; a flat \
            board that is not square needs --size";
        ReadError::unsupported(message).into()
    } else {
        let is_no_damage_to_text =
            |error: &ReadError| error.kind() != ReadErrorKind::Malformed || error.field().is_some();
        let damage =
            sample.batch.damage.drain(..).map(|(_, damage)| damage).find(is_no_damage_to_text);
        damage.map_or(LayoutRefusal::NoBoards, LayoutRefusal::Other)
    }
}

/// A faulty engine's boards still follow from each other, if badly. Those of a wrong layout do not.
pub(super) fn check_steps(
    probe: &Probe,
    schema: &Schema,
    moves: Option<&MoveColumn>,
) -> Result<(), LayoutRefusal> {
    let is_buffer = probe.sample.options.reading.transitions;
    if is_buffer && !probe.has_pairs {
        let expected = "those before and after the move for --transitions";
        return Err(ReadError::malformed(format_args!(
            "found one board in each row, expected {expected}"
        ))
        .into());
    } else if schema.key.is_each_row && !is_buffer {
        return Ok(());
    }
    let links = Links::of(probe.steps());
    let changes = links.count() - links.same;
    let torn: usize = probe.games.iter().map(|game| game.torn_rows).sum();
    let seams = probe.games.iter().map(|game| game.boards.len().saturating_sub(2)).sum::<usize>();
    let is_torn = torn > 2 && torn * 3 > seams;
    if let Some(cause) = other_kind_of_log(probe, &links, moves, is_torn || is_buffer) {
        return Err(cause.into());
    }

    let joined = links.legal + links.near;
    let is_mostly_joined = joined * 3 >= changes * 2;
    let has_moves = moves.is_some() || probe.has_pairs;
    let is_joined = match has_moves {
        true if links.count() == 0 => {
            moves.is_some_and(|moves| moves.covered > 0) && probe.games.len() <= 2
        }
        true => is_mostly_joined || changes - joined <= 1 + usize::from(joined > 1),
        // A leaderboard's boards can be alike by chance.
        false => {
            is_mostly_joined
                && changes > 0
                && (links.legal * 2 >= changes || links.near >= FEWEST_FOR_PATTERN)
        }
    };
    let why = match () {
        _ if is_joined && !is_torn => return Ok(()),
        _ if is_joined => format!(
            "only {} of {seams} rows start from the board that the one before left; --transitions judges each row of a replay \
            buffer by itself, and for parallel games, pass --game-field or --environments",
            seams.saturating_sub(torn)
        ),
        _ if changes == 0 => "it shows no move from one board to the next".into(),
        _ => format!(
            "only {joined} of {changes} boards follow from the one before{}",
            unjoined_details(probe)
        ),
    };
    Err(LayoutRefusal::Unjoined { why, has_moves })
}

/// The error for a log whose boards are related in another way than by whole steps.
fn other_kind_of_log(
    probe: &Probe,
    links: &Links,
    moves: Option<&MoveColumn>,
    are_rows_alone: bool,
) -> Option<ReadError> {
    /// A player may try a few moves that a program refuses before each one that it makes.
    const MOST_MOVES_FOR_A_BOARD: usize = 8;
    let changes = links.count() - links.same;
    let count = |is: fn(&Board, &Board) -> bool| {
        probe.steps().filter(|(from, to)| from != to && is(from, to)).count()
    };
    let logged = moves.map_or(0, |moves| probe.columns[moves.column].values.len());
    let boards = links.count() + probe.games.len();
    if logged > boards * MOST_MOVES_FOR_A_BOARD && !links.fits_well() {
        return Some(ReadError::unsupported(format_args!(
            "found {logged} moves and only {boards} boards, expected a board for each move"
        )));
    }
    let uncopied: usize = probe.games.iter().map(|game| game.uncopied_rows).sum();
    let is_still = changes == 0
        && links.same > 2
        && moves.is_none_or(|moves| are_most_moves_possible(probe, moves));
    if is_still || uncopied > 2 && is_nearly_all(uncopied, changes) {
        return Some(no_game(
            "no move changes the board; was it logged without a copy, so that each record shows \
             it as it was later?",
        ));
    }
    if links.near + links.broken <= links.legal.max(FEWEST_FOR_PATTERN) {
        return None;
    }
    let frames = count(|from, to| from.tile_sum() == to.tile_sum());
    let cause = if are_rows_alone && is_nearly_all(links.bare_slides, changes) {
        "the rows are unrelated boards and their slides, with no new tiles, as test vectors are; \
         test-engine --slides-only checks an engine's slides"
    } else if is_nearly_all(count(is_spawn_then_slide), changes) {
        "in each step a tile appears before the slide, not after it: either the log shows boards \
         before their spawns, or the engine spawns too early"
    } else if frames > links.spawns
        && links.spawns * 10 > changes
        && is_nearly_all(frames + links.spawns + links.legal, changes)
        && !links.shows_slides()
    {
        "the log shows tiles part of the way through their slides, as an animation does; log one \
         board for each move"
    } else {
        return None;
    };
    Some(ReadError::unsupported(cause))
}

/// Whether most logged moves would change their board, whatever their numbers mean.
fn are_most_moves_possible(probe: &Probe, moves: &MoveColumn) -> bool {
    let field = moves.field(probe);
    let column = &probe.columns[moves.column];
    let played = probe
        .games
        .iter()
        .flat_map(|game| game.values(column).map(|(_, value)| (&game.boards[0], value)));
    let is_idle = |&(board, value): &(&Board, Value)| {
        symbol(value)
            .and_then(|symbol| field.direction(&symbol))
            .is_some_and(|direction| !board.slide(direction).changed)
    };
    played.filter(is_idle).count() * 2 <= column.values.len()
}

fn is_spawn_then_slide(from: &Board, to: &Board) -> bool {
    let tiles = [tileproof_core::Tile::TWO, tileproof_core::Tile::FOUR];
    from.empty_cells().flat_map(|cell| tiles.map(|tile| (cell, tile))).any(|(cell, tile)| {
        let mut board = *from;
        board.set(cell, Some(tile));
        Direction::ALL.into_iter().any(|direction| board.slide(direction).board == *to)
    })
}

/// The first two boards that do not follow, as they were read, and any cause that the sample shows.
fn unjoined_details(probe: &Probe) -> String {
    const TRIAL_STEPS: usize = 32;
    let broken = Vec::from_iter(
        probe
            .steps()
            .filter(|(from, to)| Link::between(from, to) == Link::Broken)
            .take(TRIAL_STEPS),
    );
    let is_most = |is: &dyn Fn(&Board, &Board) -> bool| {
        broken.iter().filter(|(from, to)| is(from, to)).count() * 3 > broken.len() * 2
    };
    let boards = || probe.games.iter().flat_map(|game| &game.boards);
    let cause = if is_most(&|from, _| {
        boards()
            .any(|other| other != from && check_step(Rules::default(), from, None, other).is_some())
    }) {
        "; the boards that follow them are in other rows, so the rows are shuffled, or mix parallel games; for those, pass --game-field or --environments; --transitions judges \
         shuffled rows that have both boards"
    } else if is_most(&|from, to| to.tile_sum() > from.tile_sum() + 4) {
        "; the tiles grow by more than one new tile from each to the next, so steps are left out"
    } else if is_most(&|from, _| boards().any(|other| is_bare_slide(from, other))) {
        "; they are unrelated boards and their slides, with no new tiles, as test vectors are"
    } else {
        ""
    };
    let one_line = |board: &Board| {
        let rows = board.exponents().chunks(board.size().cols());
        let row = |cells: &[u8]| {
            Vec::from_iter(cells.iter().map(|&cell| ((1_u64 << cell) & !1).to_string())).join(" ")
        };
        Vec::from_iter(rows.map(row)).join(" / ")
    };
    let shown = broken.first().copied().or(probe.steps().next());
    let shown = shown.map(|(from, to)| {
        format!(
            "; the first two that do not are read as `{}` and `{}`",
            one_line(from),
            one_line(to)
        )
    });
    shown.unwrap_or_default() + cause
}
