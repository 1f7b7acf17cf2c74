//! A request to draw, as the command and both packages make it.

use std::time::Duration;

use tileproof_core::Direction;

use crate::{Colors, Diagram, Film, Situation, SituationError, Span, SpanError, Theme, TileGrid};

tileproof_core::named! {
    /// How a diagram is drawn.
    #[derive(Default)]
    pub enum Style {
        /// Plain text.
        #[default]
        Ascii = "ascii",
        /// Text with box-drawn boards.
        Boxed = "boxed",
        /// Markdown tables.
        Table = "table",
        /// An SVG picture.
        Svg = "svg",
        /// An SVG picture that plays.
        Animated = "animated",
        /// A PNG picture.
        Png = "png",
        /// A GIF picture that plays.
        Gif = "gif",
    }
}

/// The extensions of the files that pictures go in.
pub const PICTURE_EXTENSIONS: [&str; 3] = ["svg", "png", "gif"];

impl Style {
    /// The extension of a picture's file; none for text.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Ascii | Self::Boxed | Self::Table => None,
            Self::Svg | Self::Animated => Some("svg"),
            Self::Png => Some("png"),
            Self::Gif => Some("gif"),
        }
    }

    /// Whether the boards are shown one after another.
    pub fn plays(self) -> bool {
        matches!(self, Self::Animated | Self::Gif)
    }

    /// Whether the picture is made of pixels, and so has a scale.
    pub fn is_raster(self) -> bool {
        matches!(self, Self::Png | Self::Gif)
    }

    /// The most boards in one diagram, which bounds its memory and a viewer's work.
    pub fn most_boards(self) -> usize {
        match self {
            Self::Ascii | Self::Boxed | Self::Table => 100_000,
            Self::Svg | Self::Png => 1_000,
            Self::Animated | Self::Gif => 10_000,
        }
    }
}

/// How to draw a board or a game. Each part that is left out has its default.
#[derive(Clone, Copy, Debug, Default)]
pub struct DrawRequest {
    /// The style.
    pub style: Style,
    /// The colours of a picture or of boxed boards.
    pub theme: Theme,
    /// How many boards stand side by side.
    pub columns: Option<usize>,
    /// The milliseconds that each move of an animation takes.
    pub delay: Option<u32>,
}

/// Why a board or a game cannot be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The moves asked for are not there, or are too many.
    #[error(transparent)]
    Span(#[from] SpanError),
    /// A move cannot be made on the board.
    #[error(transparent)]
    Move(#[from] SituationError),
    /// The replay has no moves.
    #[error("found no moves to draw")]
    NoMoves,
    /// The game has this fault after the move with this number.
    #[error("the game breaks the rules ({0}); move {1} is the last one that can be drawn")]
    Fault(String, usize),
}

impl DrawRequest {
    /// The diagram of a board and of what each of `moves` makes of it, and its last board.
    pub fn board(
        &self,
        grid: TileGrid,
        moves: &[Direction],
    ) -> Result<(Diagram, Situation), DrawError> {
        Span::ALL.bounds(moves.len(), self.style.most_boards())?;
        let last = Situation::after(grid, moves)?;
        let diagram = match moves {
            [] => Diagram::board(grid),
            _ => Diagram::slides(grid, moves.iter().copied()),
        };
        Ok((diagram, last))
    }

    /// The diagram of the moves `at`, and its last board. The default is the end of the game, or all
    /// of it in an animation.
    pub fn game(&self, film: &Film, at: Option<Span>) -> Result<(Diagram, Situation), DrawError> {
        if at.is_some() && !film.has_play() {
            return Err(DrawError::NoMoves);
        }
        let plays = self.style.plays() && film.has_play();
        let span = at.unwrap_or(if plays { Span::ALL } else { Span::END });
        let (_, last) = span.bounds(film.moves(), usize::MAX)?;
        match &film.fault {
            Some((fault, Some(last_true))) if last > *last_true => {
                Err(DrawError::Fault(fault.clone(), *last_true))
            }
            _ => Ok((film.diagram(span, self.style.most_boards())?, film.situation(last))),
        }
    }

    /// Gives a diagram the request's theme and columns.
    pub fn arrange(&self, diagram: Diagram) -> Diagram {
        self.columns.into_iter().fold(diagram.theme(self.theme), Diagram::columns)
    }

    /// How long each move of an animation takes.
    pub fn move_time(&self) -> Duration {
        const USUAL_DELAY: u32 = 400;
        Duration::from_millis(self.delay.unwrap_or(USUAL_DELAY).into())
    }

    /// A diagram as text in the request's style. A PNG or a GIF is no text, so it gives its SVG.
    pub fn text(&self, diagram: &Diagram, colors: Colors) -> String {
        match self.style {
            Style::Ascii => diagram.ascii(),
            Style::Boxed => diagram.boxed(colors),
            Style::Table => diagram.table(),
            Style::Svg | Style::Png => diagram.svg(),
            Style::Animated | Style::Gif => diagram.animated_svg(self.move_time()),
        }
    }
}
