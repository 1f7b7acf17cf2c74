//! The page that both screens share: lines of text above and below a board.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Flex, Layout, Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};
use tileproof_core::{Board, Cell};
use tileproof_render::Colors;
use tileproof_render::palette::{Rgb, Theme};

pub(crate) struct ScreenLayout<'a> {
    pub(crate) header: Vec<Line<'a>>,
    pub(crate) board: &'a Board,
    /// The cell to point out as the newest tile.
    pub(crate) spawned: Option<Cell>,
    pub(crate) footer: Vec<Line<'a>>,
    pub(crate) colors: Colors,
}

/// The measures of a drawn board, in characters.
#[derive(Clone, Copy)]
struct Scale {
    cell: Size,
    gap: Size,
}

impl ScreenLayout<'_> {
    pub(crate) fn draw(self, frame: &mut Frame) {
        let area = frame.area();
        let [above, below] = [&self.header, &self.footer].map(|lines| lines.len() as u16);
        let room = Size::new(area.width, area.height.saturating_sub(above + below));
        let Some(scale) = self.scale(room) else {
            let advice = Paragraph::new("The window is too small. Enlarge it, or press q to quit.");
            return frame.render_widget(advice.wrap(Wrap { trim: true }), area);
        };
        let size = self.size(scale);
        let heights = [above, size.height, below].map(Constraint::Length);
        let [header, middle, footer] = Layout::vertical(heights).flex(Flex::Center).areas(area);
        let board = middle.centered_horizontally(Constraint::Length(size.width));
        self.draw_board(scale, board, frame.buffer_mut());
        frame.render_widget(Paragraph::new(self.header).centered(), header);
        frame.render_widget(Paragraph::new(self.footer).centered(), footer);
    }

    /// The roomiest scale that fits.
    fn scale(&self, room: Size) -> Option<Scale> {
        let digits = self.board.max_tile().map_or(1, |tile| tile.value().ilog10() as u16 + 1);
        let scale = |width: u16, height, gap: (u16, u16)| Scale {
            cell: Size::new(width.max(digits + 1), height),
            gap: gap.into(),
        };
        let fits = |&scale: &Scale| {
            let size = self.size(scale);
            size.width <= room.width && size.height <= room.height
        };
        [scale(8, 3, (2, 1)), scale(6, 1, (2, 1)), scale(6, 1, (1, 0)), scale(2, 1, (0, 0))]
            .into_iter()
            .find(fits)
    }

    fn size(&self, Scale { cell, gap }: Scale) -> Size {
        let rows = self.board.size().rows() as u16;
        let cols = self.board.size().cols() as u16;
        Size::new(
            cols * (cell.width + gap.width) + gap.width,
            rows * (cell.height + gap.height) + gap.height,
        )
    }

    fn draw_board(&self, Scale { cell: size, gap }: Scale, area: Rect, buffer: &mut Buffer) {
        buffer.set_style(area, Style::new().bg(self.color(Theme::Dark.board())));
        for cell in self.board.size().cells() {
            let x = area.x + gap.width + u16::from(cell.col) * (size.width + gap.width);
            let y = area.y + gap.height + u16::from(cell.row) * (size.height + gap.height);
            let (mut label, ink, fill) = match self.board.get(cell) {
                Some(tile) => {
                    (tile.to_string().bold(), Theme::Dark.ink(tile), Theme::Dark.fill(tile))
                }
                None => (".".dim(), Theme::Dark.text(), Theme::Dark.empty()),
            };
            if self.spawned == Some(cell) {
                label = label.underlined();
            }
            let style = Style::new().fg(self.color(ink)).bg(self.color(fill));
            buffer.set_style(Rect::new(x, y, size.width, size.height), style);
            let middle_row = Rect::new(x, y + size.height / 2, size.width, 1);
            Line::from(label).centered().render(middle_row, buffer);
        }
    }

    fn color(&self, color @ Rgb(red, green, blue): Rgb) -> Color {
        match self.colors {
            Colors::Rgb => Color::Rgb(red, green, blue),
            Colors::Indexed => Color::Indexed(color.indexed()),
            _ => Color::Reset,
        }
    }
}

fn pairs<'a>(pairs: impl IntoIterator<Item = (Span<'a>, Span<'a>)>) -> Line<'a> {
    let spans = pairs.into_iter().flat_map(|(a, b)| ["   ".into(), a, " ".into(), b]);
    spans.skip(1).collect()
}

/// A line of keys, each with what it does.
pub(crate) fn keys(keys: &[(&'static str, &'static str)]) -> Line<'static> {
    pairs(keys.iter().map(|&(key, action)| (key.bold(), action.dim())))
}

/// A line of labels, each with its figure.
pub(crate) fn figures(figures: impl IntoIterator<Item = (&'static str, String)>) -> Line<'static> {
    pairs(figures.into_iter().map(|(label, figure)| (label.dim(), figure.bold())))
}
