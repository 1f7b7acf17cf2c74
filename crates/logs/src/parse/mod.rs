//! The parsers. Each knows one syntax, and appends what it reads to a [`ColumnBatch`].

#[cfg(feature = "numpy")]
pub(crate) mod arrays;
mod batch;
mod batches;
mod cell;
pub(crate) mod csv;
mod digits;
pub(crate) mod json;
mod lines;
mod search;
mod shape;
pub(crate) mod text;
mod value;

use tileproof_core::Size;

pub(crate) use self::batch::{ColumnBatch, Join, KnownFields, Scope, is_called};
pub(crate) use self::batches::{Batches, Job, Parser};
pub(crate) use self::lines::CHUNK_BYTES;
pub(crate) use self::shape::Shape;
pub(crate) use self::value::{Array, Value};
use crate::ReadOptions;
use crate::stream::input::Input;
use crate::stream::split::{Framing, Splitter};

/// The syntax of a text.
#[derive(Clone)]
pub(crate) enum Syntax {
    Json(Framing),
    Csv(csv::Dialect),
    Text(text::GridStyle),
}

impl Syntax {
    /// The syntaxes that a text may have, likeliest first.
    pub(crate) fn candidates(head: &[u8], size: Option<Size>) -> Vec<Self> {
        let is_object = head.trim_ascii_start().starts_with(b"{");
        let dialect = (!is_object)
            .then(|| csv::Dialect::of_steps(&csv::Dialect::candidates(head)).cloned())
            .flatten();
        // A table's first column may hold JSON.
        let framing = json::framing(head).filter(|_| {
            !dialect.as_ref().is_some_and(|table| table.names_steps() && table.header.len() > 2)
        });
        // Prose may start with a line of JSON, and JSON Lines may have a program's prints among them.
        let lines = || head.split(|&byte| byte == b'\n');
        let is_prose = |line: &&[u8]| line.first().is_some_and(u8::is_ascii_alphabetic);
        let is_json = |line: &&[u8]| line.iter().any(|byte| b"{\"".contains(byte));
        if let Some(framing) = framing
            .filter(|_| lines().filter(is_prose).count() <= lines().filter(is_json).count().max(1))
        {
            return vec![Self::Json(framing)];
        }
        let texts = text::GridStyle::candidates(head, size)
            .into_iter()
            .map(Self::Text)
            .chain(framing.map(Self::Json));

        // A logger's lines may have commas between their labelled values.
        let (logger, table): (Vec<_>, _) = dialect.into_iter().partition(csv::Dialect::has_labels);
        table
            .into_iter()
            .map(Self::Csv)
            .chain(texts)
            .chain(logger.into_iter().map(Self::Csv))
            .collect()
    }

    /// Whether the text can hardly have another syntax.
    pub(crate) fn is_certain(&self) -> bool {
        matches!(self, Self::Json(_)) || matches!(self, Self::Csv(dialect) if dialect.names_steps())
    }

    pub(crate) fn open<'a>(&self, input: Input<'a>, options: &ReadOptions) -> Box<dyn Parser + 'a> {
        let pieces = |input, framing| Splitter::new(input, framing, options.max_size);
        match self {
            Self::Json(framing) => {
                Box::new(json::JsonParser::new(pieces(input, *framing), options))
            }
            Self::Csv(dialect) => Box::new(csv::CsvParser::new(
                pieces(input, Framing::Rows { quoted: true }),
                dialect,
            )),
            Self::Text(style) => Box::new(text::TextParser::new(input, style, options)),
        }
    }
}
