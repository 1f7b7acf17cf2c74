//! Where each part of a diagram goes in its picture.

use super::shapes::{self, BADGE, GAP, Point, Shape, TITLE_SIZE};
use crate::diagram::Diagram;
use crate::palette::Theme;
use crate::panel::{Mark, Panel};

const MARGIN: i64 = 14;
const DEFAULT_COLUMNS: usize = 4;
const LEGEND_SIZE: i64 = 12;
const LEGEND_HEIGHT: i64 = 16;
const CAPTION_SIZE: i64 = 13;
const CAPTION_LINE: i64 = 19;

/// A picture's size and its shapes, from the back to the front.
pub(super) struct Scene {
    pub(super) size: Point,
    pub(super) shapes: Vec<Shape>,
}

/// The room that each panel of a diagram gets.
pub(super) struct Slot {
    size: Point,
    /// The board's top left corner in the slot.
    board: Point,
    /// Where the title starts in the slot.
    title: Point,
    margin: i64,
    theme: Theme,
}

impl Slot {
    pub(super) fn of(diagram: &Diagram) -> Self {
        let largest = |measure: fn(&Panel) -> i64| diagram.panels.iter().map(measure).max();
        let width = largest(|panel| shapes::board_size(&panel.grid).0).unwrap_or(0);
        let height = largest(|panel| shapes::board_size(&panel.grid).1).unwrap_or(0);
        let title_width = largest(title_width).unwrap_or(0);
        let (board, title) = match title_width {
            0 => (Point(0, 0), Point(0, 0)),
            _ if diagram.is_rows() => (Point(title_width + MARGIN, 0), Point(0, height / 2)),
            _ => (Point(0, BADGE + GAP), Point(0, BADGE / 2)),
        };
        let size = Point((board.0 + width).max(title_width), board.1 + height);
        let is_lone_board =
            title_width == 0 && diagram.panels.len() == 1 && diagram.caption.is_empty();
        Self {
            size,
            board,
            title,
            margin: if is_lone_board { 1 } else { MARGIN },
            theme: diagram.theme,
        }
    }

    /// The size of a picture with this many slots across and down.
    pub(super) fn picture_size(&self, across: usize, down: usize) -> Point {
        self.corner(across.max(1), down.max(1))
    }

    pub(super) fn corner(&self, across: usize, down: usize) -> Point {
        let offset = |count: usize, length| self.margin + count as i64 * (length + self.margin);
        Point(offset(across, self.size.0), offset(down, self.size.1))
    }

    pub(super) fn board_corner(&self, corner: Point) -> Point {
        corner + self.board
    }

    /// The title of `panel`, after the arrow of its move.
    pub(super) fn heading(&self, corner: Point, panel: &Panel) -> Vec<Shape> {
        let at = corner + self.title;
        let arrow = panel
            .direction
            .map(|to| shapes::badge(self.theme, at + Point(BADGE / 2, 0), to, panel.is_no_op));
        let title = (!panel.title.is_empty()).then(|| {
            shapes::text(self.theme, at + Point(arrow_width(panel), 0), TITLE_SIZE, &panel.title)
        });
        arrow.into_iter().flatten().chain(title).collect()
    }
}

impl Scene {
    pub(super) fn of(diagram: &Diagram) -> Self {
        let slot = Slot::of(diagram);
        let columns =
            if diagram.is_rows() { 1 } else { diagram.columns.unwrap_or(DEFAULT_COLUMNS) };
        let count = diagram.panels.len();
        let mut size = slot.picture_size(columns.min(count), count.div_ceil(columns));
        let mut parts = Vec::new();
        for (index, panel) in diagram.panels.iter().enumerate() {
            let corner = slot.corner(index % columns, index / columns);
            parts.extend(slot.heading(corner, panel));
            draw_board(&mut parts, diagram.theme, slot.board_corner(corner), panel);
        }
        if diagram.has_legend
            && let Some(width) = draw_legend(&mut parts, size.1 + LEGEND_HEIGHT / 2, diagram)
        {
            size = Point(size.0.max(width), size.1 + LEGEND_HEIGHT + MARGIN);
        }
        parts.extend(caption(diagram, &mut size));
        Self { size, shapes: shapes::card(diagram.theme, size).into_iter().chain(parts).collect() }
    }
}

fn draw_board(parts: &mut Vec<Shape>, theme: Theme, corner: Point, panel: &Panel) {
    parts.push(shapes::board(theme, corner, &panel.grid));
    for cell in panel.grid.cells() {
        let center = corner + shapes::center(cell);
        match panel.grid.get(cell) {
            Some(tile) if !panel.is_no_op => parts.extend(shapes::tile(theme, center, tile)),
            None if !panel.grid.is_unknown(cell) => parts.push(shapes::empty_cell(theme, center)),
            tile => parts.extend(shapes::muted_tile(theme, center, tile)),
        }
        parts.extend(panel.mark_at(cell).map(|mark| shapes::cell_frame(theme, center, mark)));
    }
    parts.extend(path_arrows(theme, corner, panel).flatten());
}

/// The arrows of the paths on the board at `corner`.
pub(super) fn path_arrows(
    theme: Theme,
    corner: Point,
    panel: &Panel,
) -> impl Iterator<Item = [Shape; 2]> {
    let arrow = move |&(from, to)| shapes::path_arrow(theme, corner, &panel.grid, from, to);
    panel.arrows.iter().map(arrow)
}

/// The lines of the caption, under a picture of `size`, which grows to hold them.
pub(super) fn caption(diagram: &Diagram, size: &mut Point) -> Vec<Shape> {
    let room = size.0 - 2 * MARGIN;
    let fits = |text: &str| shapes::text_width(CAPTION_SIZE, text) <= room;
    let mut lines: Vec<String> = Vec::new();
    for word in diagram.caption.split(' ').filter(|word| !word.is_empty()) {
        if let Some(line) = lines.last_mut().filter(|line| fits(&format!("{line} {word}"))) {
            *line += &format!(" {word}");
            continue;
        }
        // A word that is wider than the picture, or a script without spaces, breaks anywhere.
        let mut line = String::new();
        for c in word.chars() {
            if !fits(&format!("{line}{c}")) {
                lines.push(std::mem::take(&mut line));
            }
            line.push(c);
        }
        lines.push(line);
    }
    let mut shapes = Vec::new();
    for line in &lines {
        let start = Point(MARGIN, size.1 + CAPTION_LINE / 4);
        shapes.push(shapes::text(diagram.theme, start, CAPTION_SIZE, line));
        size.1 += CAPTION_LINE;
    }
    if !lines.is_empty() {
        size.1 += MARGIN / 2;
    }
    shapes
}

/// Explains the marks in use, if there are any, and returns the picture width that this needs.
fn draw_legend(parts: &mut Vec<Shape>, middle: i64, diagram: &Diagram) -> Option<i64> {
    let mut left = MARGIN;
    for (mark, name) in [(Mark::Merged, "merged"), (Mark::Spawned, "new")] {
        let uses_it = |panel: &Panel| panel.grid.cells().any(|c| panel.mark_at(c) == Some(mark));
        if diagram.panels.iter().any(uses_it) {
            parts.push(shapes::frame(
                diagram.theme,
                Point(left + LEGEND_HEIGHT / 2, middle),
                LEGEND_HEIGHT,
                mark,
            ));
            left += LEGEND_HEIGHT + 8;
            parts.push(shapes::text(diagram.theme, Point(left, middle), LEGEND_SIZE, name));
            left += shapes::text_width(LEGEND_SIZE, name) + MARGIN;
        }
    }
    (left > MARGIN).then_some(left)
}

fn arrow_width(panel: &Panel) -> i64 {
    panel.direction.map_or(0, |_| BADGE + 8)
}

fn title_width(panel: &Panel) -> i64 {
    arrow_width(panel) + shapes::text_width(TITLE_SIZE, &panel.title)
}
