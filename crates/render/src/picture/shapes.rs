//! The parts of a picture, in whole pixels so that no rounding can differ between machines.

use std::ops::Add;

use tileproof_core::{Cell, Direction, Tile};

use crate::Grid;
use crate::diagram::Mark;
use crate::palette::{Rgb, Theme};

pub(super) const CELL: i64 = 64;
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
        color: Rgb,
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
pub(super) fn card(size: Point) -> [Shape; 2] {
    let inside = size + Point(-2, -2);
    [
        Shape::Rect {
            at: Point(0, 0),
            size,
            radius: 12,
            paint: Paint::Fill(Theme::Dark.palette().edge),
        },
        Shape::Rect {
            at: Point(1, 1),
            size: inside,
            radius: 11,
            paint: Paint::Fill(Theme::Dark.background()),
        },
    ]
}

pub(super) fn board_size(grid: &Grid) -> Point {
    let length = |cells: usize| GAP + cells as i64 * (CELL + GAP);
    Point(length(grid.cols()), length(grid.rows()))
}

/// The middle of `cell`, from the top left of its board.
pub(super) fn center(cell: Cell) -> Point {
    let offset = |index: u8| GAP + i64::from(index) * (CELL + GAP) + CELL / 2;
    Point(offset(cell.col), offset(cell.row))
}

pub(super) fn board(at: Point, grid: &Grid) -> Shape {
    Shape::Rect { at, size: board_size(grid), radius: 11, paint: Paint::Fill(Theme::Dark.board()) }
}

pub(super) fn empty_cell(center: Point) -> Shape {
    square(center, CELL, 7, Paint::Fill(Theme::Dark.empty()))
}

pub(super) fn tile(center: Point, tile: Tile) -> [Shape; 2] {
    // Past seven digits the number would be too small to read.
    let text = match tile.value() {
        ..10_000_000 => tile.to_string(),
        _ => format!("2^{}", tile.exponent()),
    };
    let size = [30, 28, 24, 19, 16, 14, 12][text.len() - 1];
    let at = center + Point(0, half_height(size));
    [
        square(center, CELL, 7, Paint::Fill(Theme::Dark.fill(tile))),
        Shape::Text { at, size, centered: true, color: Theme::Dark.ink(tile), text },
    ]
}

/// The frame around a marked cell. Merged and new tiles differ in more than colour.
pub(super) fn frame(center: Point, side: i64, mark: Mark) -> Shape {
    let (color, width) = match mark {
        Mark::Merged => (Theme::Dark.palette().merged, 3),
        Mark::Spawned => (Theme::Dark.palette().spawned, 3),
        Mark::Chosen => (Theme::Dark.palette().chosen, 5),
    };
    let paint = Paint::Outline { color, width, dashed: mark == Mark::Spawned };
    square(center, side, side / 7, paint)
}

/// A line of text that starts at `at` and is vertically centred on it.
pub(super) fn text(at: Point, size: i64, text: &str) -> Shape {
    let at = at + Point(0, half_height(size));
    Shape::Text { at, size, centered: false, color: Theme::Dark.text(), text: text.into() }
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

/// A round badge with an arrow that points the way the tiles slid.
pub(super) fn arrow(center: Point, direction: Direction) -> [Shape; 2] {
    let pointing_right = [(-8, -2), (0, -2), (0, -7), (9, 0), (0, 7), (0, 2), (-8, 2)];
    let points = pointing_right.map(|(along, across)| match direction {
        Direction::Right => center + Point(along, across),
        Direction::Left => center + Point(-along, across),
        Direction::Down => center + Point(across, along),
        Direction::Up => center + Point(across, -along),
    });
    let badge = square(center, BADGE, BADGE / 2, Paint::Fill(Theme::Dark.text()));
    [badge, Shape::Polygon { points, color: Theme::Dark.background() }]
}

fn square(center: Point, side: i64, radius: i64, paint: Paint) -> Shape {
    Shape::Rect { at: center + Point(-side / 2, -side / 2), size: Point(side, side), radius, paint }
}

/// Half the height of a digit. Viewers disagree about `dominant-baseline`, so it is not used.
fn half_height(size: i64) -> i64 {
    (size * 36 + 50) / 100
}
