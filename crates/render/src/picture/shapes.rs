//! The parts of a picture, in whole pixels so that no rounding can differ between machines.

use std::ops::Add;

use tileproof_core::{Cell, Direction, Tile};

use crate::grid::TileGrid;
use crate::palette::{Rgb, Theme};
use crate::panel::{Mark, neighbour};

const CELL: i64 = 64;
pub(super) const GAP: i64 = 10;
/// The side of the badge that holds a move's arrow, and so the height of a title.
pub(super) const BADGE: i64 = 26;
pub(super) const TITLE_SIZE: i64 = 14;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Point(pub(super) i64, pub(super) i64);

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

pub(super) enum Shape {
    Rect {
        at: Point,
        size: Point,
        radius: i64,
        paint: Paint,
    },
    Polygon {
        points: [Point; 7],
        paint: Paint,
    },
    /// `at` is on the baseline, at the text's middle or start.
    Text {
        at: Point,
        size: i64,
        centered: bool,
        color: Rgb,
        text: String,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Paint {
    Fill(Rgb),
    Outline { color: Rgb, width: i64, dashed: bool },
}

/// The lengths of a dash and of the space after it.
pub(super) const DASHES: [u8; 2] = [6, 4];

/// The opaque background of a whole picture.
pub(super) fn card(theme: Theme, size: Point) -> [Shape; 2] {
    let inside = size + Point(-2, -2);
    [
        Shape::Rect { at: Point(0, 0), size, radius: 12, paint: Paint::Fill(theme.palette().edge) },
        Shape::Rect {
            at: Point(1, 1),
            size: inside,
            radius: 11,
            paint: Paint::Fill(theme.background()),
        },
    ]
}

pub(super) fn board_size(grid: &TileGrid) -> Point {
    let length = |cells: usize| GAP + cells as i64 * (CELL + GAP);
    Point(length(grid.cols()), length(grid.rows()))
}

/// The middle of `cell`, from the top left of its board.
pub(super) fn center(cell: Cell) -> Point {
    let offset = |index: u8| GAP + i64::from(index) * (CELL + GAP) + CELL / 2;
    Point(offset(cell.col), offset(cell.row))
}

pub(super) fn board(theme: Theme, at: Point, grid: &TileGrid) -> Shape {
    Shape::Rect { at, size: board_size(grid), radius: 11, paint: Paint::Fill(theme.board()) }
}

pub(super) fn empty_cell(theme: Theme, center: Point) -> Shape {
    square(center, CELL, 7, Paint::Fill(theme.empty()))
}

pub(super) fn tile(theme: Theme, center: Point, tile: Tile) -> [Shape; 2] {
    lettered_square(center, Some(tile), theme.fill(tile), theme.ink(tile))
}

/// A tile without its colour; with none, the mark for any tile.
pub(super) fn muted_tile(theme: Theme, center: Point, tile: Option<Tile>) -> [Shape; 2] {
    lettered_square(center, tile, theme.palette().muted, theme.text())
}

fn lettered_square(center: Point, tile: Option<Tile>, fill: Rgb, color: Rgb) -> [Shape; 2] {
    let (text, size) = lettering(tile);
    let at = center + Point(0, half_height(size));
    [
        square(center, CELL, 7, Paint::Fill(fill)),
        Shape::Text { at, size, centered: true, color, text },
    ]
}

/// What is written on a tile, and how large.
fn lettering(tile: Option<Tile>) -> (String, i64) {
    let text = match tile {
        None => "?".into(),
        Some(tile) if tile.value() < 10_000_000 => tile.to_string(),
        // Past seven digits the number would be too small to read.
        Some(tile) => format!("2^{}", tile.exponent()),
    };
    let size = [30, 28, 24, 19, 16, 14, 12][text.len() - 1];
    (text, size)
}

pub(super) fn cell_frame(theme: Theme, center: Point, mark: Mark) -> Shape {
    frame(theme, center, CELL + 6, mark)
}

/// The frame of a mark. Merged and new tiles differ in more than colour.
pub(super) fn frame(theme: Theme, center: Point, side: i64, mark: Mark) -> Shape {
    let (color, width) = match mark {
        Mark::Merged => (theme.palette().merged, 3),
        Mark::Spawned => (theme.palette().spawned, 3),
        Mark::Chosen => (theme.palette().chosen, 5),
    };
    let paint = Paint::Outline { color, width, dashed: mark == Mark::Spawned };
    square(center, side, side / 7, paint)
}

/// A line of text that starts at `at` and is vertically centred on it.
pub(super) fn text(theme: Theme, at: Point, size: i64, text: &str) -> Shape {
    let at = at + Point(0, half_height(size));
    Shape::Text { at, size, centered: false, color: theme.text(), text: text.into() }
}

/// The room that `text` needs in a wide bold font, since the viewer chooses the font.
pub(super) fn text_width(size: i64, text: &str) -> i64 {
    let percent = |c: char| match c {
        ' ' | ',' | '.' | ':' | 'i' | 'l' | 'j' => 40,
        'f' | 'r' | 't' => 50,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 115,
        'a'..='z' | '0'..='9' => 72,
        _ if c.is_ascii() => 88,
        _ => 105,
    };
    text.chars().map(percent).sum::<i64>() * size / 100
}

/// A round badge with an arrow that points the way the tiles slid, or could not.
pub(super) fn badge(theme: Theme, center: Point, to: Direction, is_no_op: bool) -> [Shape; 2] {
    let points = turned([(-8, -2), (0, -2), (0, -7), (9, 0), (0, 7), (0, 2), (-8, 2)], center, to);
    let color = if is_no_op { theme.palette().chosen } else { theme.text() };
    let badge = square(center, BADGE, BADGE / 2, Paint::Fill(color));
    [badge, Shape::Polygon { points, paint: Paint::Fill(theme.background()) }]
}

/// An arrow from a cell of the board at `corner` to its neighbour, clear of both their numbers.
pub(super) fn path_arrow(
    theme: Theme,
    corner: Point,
    grid: &TileGrid,
    from: Cell,
    direction: Direction,
) -> [Shape; 2] {
    let to = neighbour(from, direction);
    let is_level = to.row == from.row;
    let clearance = |cell| {
        let (text, size) = lettering(grid.get(cell));
        let half = if is_level { text_width(size, &text) / 2 } else { half_height(size) + 3 };
        (half + 3).min(CELL / 2 - 3)
    };
    let tail = clearance(from);
    let tip = CELL + GAP - clearance(to);
    let neck = tip - 11;
    let outline = [(tail, -3), (neck, -3), (neck, -9), (tip, 0), (neck, 9), (neck, 3), (tail, 3)];
    let points = turned(outline, corner + center(from), direction);
    // The rim sets it off from tiles of its own colour.
    let rim = Paint::Outline { color: theme.background(), width: 2, dashed: false };
    [rim, Paint::Fill(theme.palette().chosen)].map(|paint| Shape::Polygon { points, paint })
}

/// An outline that points right from `origin`, turned to point in `direction`.
fn turned(outline: [(i64, i64); 7], origin: Point, direction: Direction) -> [Point; 7] {
    outline.map(|(along, across)| match direction {
        Direction::Right => origin + Point(along, across),
        Direction::Left => origin + Point(-along, across),
        Direction::Down => origin + Point(across, along),
        Direction::Up => origin + Point(across, -along),
    })
}

fn square(center: Point, side: i64, radius: i64, paint: Paint) -> Shape {
    Shape::Rect { at: center + Point(-side / 2, -side / 2), size: Point(side, side), radius, paint }
}

/// Half the height of a digit. Viewers disagree about `dominant-baseline`, so it is not used.
fn half_height(size: i64) -> i64 {
    (size * 36 + 50) / 100
}
