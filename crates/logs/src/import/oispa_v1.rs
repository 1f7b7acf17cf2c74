//! OispaHalla's first format: frames of `BOARD+X,Y.VALUE;DIRECTION` between colons. A frame has
//! the board before its move and the tile spawned after it.

use tileproof_core::kernel::BoardColumn;
use tileproof_core::{Board, Cell, Direction, Size, Spawn, Tile};

use super::{classic, digits, dimensions};
use crate::decoder::{Decoder, EACH_LINE};
use tileproof_record::{Action, Format, PaidBreak, ReadError, Replay, Spawns, StepLog};

pub(crate) const DECODER: Decoder = Decoder {
    format: Format::OispaV1,
    framing: EACH_LINE,
    recognises: |start| {
        let frames = header(start).2;
        let board = &frames
            [..frames.iter().take(1000).take_while(|b| b.is_ascii_digit() || **b == b'.').count()];
        board.split(|&byte| byte == b'.').count() >= 4
            && matches!(frames.get(board.len()), Some(b'+' | b';'))
    },
    decode: |line, _| decode(line.trim_ascii()),
};

/// The rows, the columns and the frames. The writer leaves the size out, even where it is not 4x4.
fn header(text: &[u8]) -> (usize, usize, &[u8]) {
    let sized = dimensions(text)
        .and_then(|(cols, rows, rest)| Some((rows, cols, rest.strip_prefix(b"S")?)));
    sized.unwrap_or_else(|| {
        let board = text.iter().take(1000).take_while(|byte| !b"+;".contains(byte));
        let cells = 1 + board.filter(|&&byte| byte == b'.').count();
        let side =
            Some(cells.isqrt()).filter(|side| *side > 1 && side * side == cells).unwrap_or(4);
        (side, side, text)
    })
}

/// Each frame is kept until its game is judged.
const MOST_FRAMES: usize = 1 << 20;

struct OispaFrame {
    board: Board,
    spawn: Option<Spawn>,
    /// None in the last frame of a lost game.
    direction: Option<Direction>,
    /// Whether it only shows the last board, and claims nothing.
    is_last_board: bool,
}

fn frame(text: &[u8], size: Size) -> Result<OispaFrame, ReadError> {
    let expected =
        || ReadError::found(text, format_args!("{} tiles, then +X,Y.VALUE;DIRECTION", size.area()));
    let mut rest = text;
    // A number, with the mark before it.
    let mut number = |mark: &[u8]| {
        let (number, after) = digits(rest.strip_prefix(mark)?)?;
        rest = after;
        Some(number)
    };
    let mut board = Board::empty(size);
    for (index, cell) in size.cells().enumerate() {
        let value = number(if index == 0 { b"" } else { b"." }).ok_or_else(expected)?;
        board.set(cell, (value != 0).then(|| Tile::from_value(value)).transpose()?);
    }
    let mut spawn = None;
    if let Some(col) = number(b"+") {
        let (row, value) = number(b",").zip(number(b".")).ok_or_else(expected)?;
        let (row, col) = u8::try_from(row).ok().zip(u8::try_from(col).ok()).ok_or_else(expected)?;
        spawn = Some(Spawn { cell: Cell { row, col }, tile: Tile::from_value(value)? });
    }
    let end = rest.strip_prefix(b"+").filter(|_| spawn.is_none()).unwrap_or(rest);
    let direction = match end {
        [b';', digit @ b'0'..=b'3'] => Some(Direction::ALL[usize::from(digit - b'0')]),
        b";f" | b";e" => None,
        _ => return Err(expected()),
    };
    Ok(OispaFrame { board, spawn, direction, is_last_board: end == b";e" && spawn.is_none() })
}

impl OispaFrame {
    /// The board after a move and the frame's spawn, if both are possible.
    fn after(&self, direction: Direction) -> Option<Board> {
        let mut slide = self.board.slide(direction);
        let spawn = self.spawn?;
        let is_possible = slide.changed && slide.board.get(spawn.cell).is_none();
        slide.board.set(spawn.cell, Some(spawn.tile));
        is_possible.then_some(slide.board)
    }

    /// The unlogged last move of a lost game: one that ends it, or else any that fits the spawn.
    fn losing_move(&self) -> Direction {
        let fit = |&direction: &Direction| self.after(direction).map(|board| board.is_stuck());
        Direction::ALL.into_iter().max_by_key(fit).unwrap_or(Direction::Up)
    }
}

fn decode(line: &[u8]) -> Result<Replay, ReadError> {
    let (rows, cols, frames) = header(line);
    let rules = classic(rows, cols)?;
    let frames = frames.strip_suffix(b":").unwrap_or(frames).split(|&byte| byte == b':');
    let mut frames = frames.enumerate().map(|(index, text)| {
        frame(text, rules.size()).map_err(|error| error.at(format_args!("frame {}", index + 1)))
    });
    let mut next = frames.next().transpose()?;
    let first = next.as_ref().map(|first| first.board);
    let mut replay = Replay::new(rules, Spawns::Unknown);
    let mut spawns = Vec::new();
    let mut boards = BoardColumn::new(rules.size());
    first.inspect(|first| boards.push(first));
    while let Some(frame) = next {
        if boards.len() > MOST_FRAMES {
            return Err(ReadError::over_limit(format_args!(
                "the game has more than {MOST_FRAMES} boards"
            )));
        }
        next = frames.next().transpose()?;
        if frame.direction.is_none() {
            if next.is_some() {
                return Err(ReadError::malformed("found frames after the one that ends the game"));
            }
            replay.claims.over = (!frame.is_last_board).then_some(true);
            if frame.is_last_board || frame.board.is_stuck() {
                break;
            }
        }
        let direction = frame.direction.unwrap_or_else(|| frame.losing_move());
        let shown = next.as_ref().map(|next| next.board);
        // A break is not marked: the next frame just shows the board without its small tiles.
        let before_break = frame
            .after(direction)
            .filter(|after| shown != Some(*after) && shown == Some(PaidBreak::clear(after)));
        spawns.push(frame.spawn);
        replay.events.log(Action::Move(direction), None)?;
        if let Some(board) = before_break {
            boards.push(&board);
            replay.events.log(Action::Break, None)?;
        }
        shown.inspect(|board| boards.push(board));
    }
    replay.steps = Some(StepLog { boards, ..StepLog::default() }.into());
    replay.spawns =
        first.map_or(Spawns::Unknown, |first| Spawns::Frames { first, score: None, spawns });
    Ok(replay)
}
