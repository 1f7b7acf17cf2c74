//! Names the bug that turns one logged board into the next.

use tileproof_core::{Board, Cell, Direction, Position, Spawn, SpawnError, Tile};

use super::{Author, Diagnosis};
use crate::Code;

impl Diagnosis {
    /// Whether the tiles slid at all, so that the step counts as a move.
    pub(crate) fn is_move(&self) -> bool {
        !matches!(self.code, Code::MoveIgnored | Code::SpawnAfterNoOp)
    }

    pub(crate) fn of_spawn(author: Author, spawn: Spawn, error: SpawnError) -> Self {
        let code = match error {
            SpawnError::Occupied(_) => Code::SpawnOnOccupiedCell,
            SpawnError::OddValue => Code::OddSpawnValue,
            _ => Code::SpawnMismatch,
        };
        Self::new(code, format!("{} spawns {spawn}, but {error}", author.noun))
    }
}

/// The spawn with which `direction` leads from `position` to `logged`, if it does so by the rules.
/// The last move of a tutorial game has none.
pub(crate) fn legal_step(
    position: &Position,
    direction: Direction,
    logged: &Board,
) -> Option<Option<Spawn>> {
    let mut position = *position;
    position.slide(direction).ok()?;
    if position.board().is_full() {
        return (position.board() == logged).then_some(None);
    }
    let spawn = position.board().spawn_in(logged)?;
    position.place(spawn).is_ok().then_some(Some(spawn))
}

/// The move that best explains a faulty step whose log names none.
pub(crate) fn likeliest_move(position: &Position, logged: &Board) -> Direction {
    let doubt = |&direction: &Direction| {
        let is_vague =
            diagnose(Author::LOG, position, direction, logged, None).code == Code::BoardMismatch;
        (is_vague, position.board().slide(direction).board.differences(logged).count())
    };
    Direction::ALL.into_iter().min_by_key(doubt).unwrap_or(Direction::Up)
}

/// Why `direction` does not lead from `position` to `logged`. The simplest explanation wins.
/// `invalid_cell` is a number on the logged board that is no tile.
pub(crate) fn diagnose(
    author: Author,
    position: &Position,
    direction: Direction,
    logged: &Board,
    invalid_cell: Option<i64>,
) -> Diagnosis {
    let before = position.board();
    let slide = before.slide(direction);
    let slid = &slide.board;
    let differing = Vec::from_iter(slid.differences(logged));
    let is_spawned = |cell: &Cell| logged.get(*cell).is_some_and(|tile| tile <= Tile::FOUR);
    let are_all_new = differing.iter().all(|&cell| slid.get(cell).is_none());

    if let Some(overflow) = overflow(author, before, direction, logged) {
        return overflow;
    }
    if let Some(number) = invalid_cell {
        return match differing[..] {
            [] => Diagnosis::new(
                Code::OddSpawnValue,
                format!("{} spawns a {number}, which is no tile", author.noun),
            ),
            [cell] if !are_all_new => occupied(slid, cell, number),
            _ => Diagnosis::new(
                Code::BoardMismatch,
                format!("the board has a {number}, which is no tile"),
            ),
        };
    }
    if !slide.changed && !position.rules().spawns_after_any_move() {
        if are_all_new {
            let message = format!("a tile appeared after {direction}, which changes nothing");
            return Diagnosis::new(Code::SpawnAfterNoOp, message);
        }
    } else if differing.is_empty() {
        return Diagnosis::new(Code::MissingSpawn, format!("no tile appeared after {direction}"));
    } else if logged == before {
        return ignored(direction);
    } else if let Some(spawn) = slid.spawn_in(logged)
        && let Err(error) = Position::resume(position.rules(), *slid, 0).place(spawn)
    {
        return Diagnosis::of_spawn(author, spawn, error);
    } else if are_all_new && differing.iter().all(is_spawned) {
        let message =
            format!("{} tiles appeared after {direction}; the rules spawn one", differing.len());
        return Diagnosis::new(Code::DoubleSpawn, message);
    }

    let merge_bug = merge_bug(before, direction, logged);
    let fits = |&other: &Direction| legal_step(position, other, logged).is_some();
    match (merge_bug, Direction::ALL.into_iter().find(fits), &differing[..]) {
        (Some(bug), ..) if bug.code != Code::IncompleteSlide => bug,
        (_, Some(other), _) => Diagnosis::new(
            Code::WrongDirection,
            format!("the move is {direction}, but the tiles slid {other}"),
        ),
        (_, _, &[cell]) if is_spawned(&cell) && !are_all_new => {
            occupied(slid, cell, logged.get(cell).map_or(0, Tile::value))
        }
        _ if slide.changed && before.spawn_in(logged).is_some() => ignored(direction),
        (Some(bug), ..) => bug,
        _ => Diagnosis::new(
            Code::BoardMismatch,
            format!("the board is not what {direction} and one new tile give"),
        ),
    }
}

fn ignored(direction: Direction) -> Diagnosis {
    Diagnosis::new(Code::MoveIgnored, format!("no tile moved, though {direction} moves some"))
}

fn occupied(slid: &Board, cell: Cell, shown: impl std::fmt::Display) -> Diagnosis {
    let held = slid.get(cell).map_or(0, Tile::value);
    let message = format!("a new tile landed on the {held} at {cell}, which shows {shown}");
    Diagnosis::new(Code::SpawnOnOccupiedCell, message)
}

/// A merge whose sum does not fit four bits a cell, or sixteen, and is not where it should be.
fn overflow(
    author: Author,
    before: &Board,
    direction: Direction,
    logged: &Board,
) -> Option<Diagnosis> {
    const LARGEST_IN_FOUR_BITS: u8 = 15;
    before.max_tile().filter(|tile| tile.exponent() >= LARGEST_IN_FOUR_BITS)?;
    let lost = before.motions(direction).into_iter().find(|motion| {
        let exponent = motion.tile.exponent();
        let is_on_board =
            logged.tiles().any(|found| found.tile.exponent() > exponent && found.cell == motion.to);
        motion.merged && exponent >= LARGEST_IN_FOUR_BITS && !is_on_board
    })?;
    let tile = lost.tile;
    let shown = logged.get(lost.to).map_or(0, Tile::value);
    let message = format!(
        "two {tile}s make {} at {}, but {} has {shown}",
        tile.value() * 2,
        lost.to,
        author.noun
    );
    Some(Diagnosis::new(Code::TileOverflow, message))
}

/// The bug, if but for a spawn each line holds its old tiles, summed in some other way.
fn merge_bug(before: &Board, direction: Direction, logged: &Board) -> Option<Diagnosis> {
    let slid = before.slide(direction).board;
    let spawned = logged.tile_sum().checked_sub(before.tile_sum())?;
    let without_spawn = logged.tiles().filter(|found| found.tile.value() == spawned).map(|spawn| {
        let mut board = *logged;
        board.set(spawn.cell, None);
        board
    });
    let explanations = without_spawn.chain((spawned == 0).then_some(*logged)).filter_map(|board| {
        let mut bugs = Vec::new();
        for line in before.size().lines(direction) {
            let [was, right, is] = [before, &slid, &board]
                .map(|of| Vec::from_iter(line.clone().map(|at| of.exponents()[at])));
            if is != right {
                bugs.push((line_bug(&was, &right, &is)?, [was, right, is]));
            }
        }
        let has_gaps = bugs.iter().any(|(code, _)| *code == Code::IncompleteSlide);
        Some((
            (has_gaps, bugs.len()),
            bugs.into_iter().min_by_key(|(code, _)| *code != Code::IncompleteSlide)?,
        ))
    });
    let (_, (code, lines)) = explanations.min_by_key(|(doubt, _)| *doubt)?;
    let what = match code {
        Code::DoubleMerge => "a tile merged twice in one move",
        Code::MissedMerge => "two equal tiles met and did not merge",
        Code::WrongPairMerged => "the pair nearest the wall did not merge first",
        _ => "tiles stopped short of the wall",
    };
    let [was, right, is] = lines.map(|mut line| {
        if matches!(direction, Direction::Right | Direction::Down) {
            line.reverse();
        }
        let cell = |&exponent: &u8| {
            if exponent == 0 { ".".into() } else { (1u64 << exponent).to_string() }
        };
        Vec::from_iter(line.iter().map(cell)).join(" ")
    });
    Some(Diagnosis::new(
        code,
        format!("{what}: {direction} turns `{was}` into `{right}`, not `{is}`"),
    ))
}

/// How a line that `was` became what it `is`, in place of what is `right`; all from the wall on.
fn line_bug(was: &[u8], right: &[u8], is: &[u8]) -> Option<Code> {
    let tiles = |line: &[u8]| Vec::from_iter(line.iter().filter(|&&e| e != 0).map(|&e| 1u64 << e));
    let mut old = tiles(was).into_iter();
    let new = tiles(is);
    let right = tiles(right);
    let mut most_parts = 0;
    for &tile in &new {
        let mut sum = 0;
        let mut parts = 0;
        while sum < tile {
            sum += old.next()?;
            parts += 1;
        }
        most_parts = most_parts.max((sum == tile).then_some(parts)?);
    }
    old.next().is_none().then_some(match () {
        _ if most_parts > 2 => Code::DoubleMerge,
        _ if is[..new.len()].contains(&0) => Code::IncompleteSlide,
        _ if new.len() > right.len() => Code::MissedMerge,
        _ => Code::WrongPairMerged,
    })
}
