//! The front ends: JSON, CSV, plain text and arrays.

#[cfg(feature = "numpy")]
pub(crate) mod arrays;
mod csv;
mod gather;
mod json;
mod json_document;
mod json_text;
mod lexicon;
mod line;
mod rows;
mod screen;
mod template;
mod text;
mod typed_lines;

pub(crate) use json_document::is_our_json;
pub(super) use rows::FrontEnd;

use crate::ReadOptions;
use crate::stream::input::Input;
use crate::stream::split::Framing;

pub(super) enum Syntax {
    Json(Framing),
    Csv(csv::Dialect),
    Text(screen::Style),
}

impl Syntax {
    /// The syntaxes that a text may have, likeliest first.
    pub(super) fn candidates(head: &[u8], options: &ReadOptions) -> Vec<Self> {
        let text = || Self::Text(screen::Style::of(&String::from_utf8_lossy(head), options.size));
        let Some(framing) = json::framing(head) else {
            return csv::Dialect::of(head).map(Self::Csv).into_iter().chain([text()]).collect();
        };
        // A program may print its settings as JSON before it prints boards.
        let lines = head.split(|&byte| byte == b'\n').take(64);
        let is_drawn = |line: &&[u8]| {
            line.iter().any(u8::is_ascii_digit) && !line.iter().any(|byte| b"\"{},".contains(byte))
        };
        let is_mostly_text = lines.clone().filter(is_drawn).count() * 2 > lines.count();
        is_mostly_text.then(text).into_iter().chain([Self::Json(framing)]).collect()
    }

    /// Whether a text cannot be in another syntax. One with commas may be prose, unless it has a header.
    pub(super) fn is_certain(&self) -> bool {
        matches!(self, Self::Csv(dialect) if dialect.names_steps())
    }

    pub(super) fn open<'a>(
        &self,
        input: Input<'a>,
        options: &ReadOptions,
    ) -> Box<dyn FrontEnd + 'a> {
        match self {
            Self::Json(framing) => Box::new(json::Json::new(input, *framing, options)),
            Self::Csv(dialect) => Box::new(csv::Csv::new(input, dialect.clone(), options)),
            Self::Text(style) => Box::new(text::Text::new(input, *style, options)),
        }
    }
}
