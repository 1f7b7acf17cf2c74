//! Many whole lines of a text, which can be parsed on any thread.

use tileproof_record::{ReadError, bytes};

use super::batch::ColumnBatch;
use crate::stream::split::{Piece, row_end};

/// The columns of this much text stay in a core's cache.
pub(crate) const CHUNK_BYTES: usize = 1 << 17;

pub(super) struct Lines {
    bytes: Result<Vec<u8>, ReadError>,
    first_line: u64,
    /// Whether the input ends in the last line, with no line break.
    pub is_unended: bool,
}

impl From<Piece<'_>> for Lines {
    fn from(piece: Piece) -> Self {
        let bytes = piece.bytes.map(<[u8]>::to_vec);
        let first_line = piece.line.unwrap_or(1);
        Self { bytes, first_line, is_unended: piece.is_unended }
    }
}

impl Lines {
    /// Calls `parse` with the number of each line, its text, and all the bytes from its start on.
    /// With `has_quoted_cells`, a line break inside a table's quoted cell does not end the line.
    pub(super) fn parse(
        self,
        batch: &mut ColumnBatch,
        has_quoted_cells: bool,
        mut parse: impl FnMut(&mut ColumnBatch, u64, &str, &[u8]) -> Result<(), ReadError>,
    ) {
        let all = match self.bytes {
            Ok(all) => all,
            Err(damage) => return batch.add_damage(damage.on_line(Some(self.first_line))),
        };
        let has_quotes = has_quoted_cells && memchr::memchr(b'"', &all).is_some();
        let valid = str::from_utf8(&all).ok();
        let mut start = 0;
        let mut line = self.first_line;
        let mut breaks = memchr::memchr_iter(b'\n', &all);
        while start < all.len() {
            let rest = &all[start..];
            let first = breaks.find(|&at| at >= start).unwrap_or(all.len()) - start;
            let length = if has_quotes { row_end(rest, first) } else { first };
            let text = valid.map_or_else(
                || bytes::text(&rest[..length]),
                |valid| Ok(&valid[start..start + length]),
            );
            if let Err(damage) = text.and_then(|text| parse(batch, line, text, rest)) {
                batch.add_damage(damage.on_line(Some(line)));
            }
            line += 1 + rest[first..length].iter().filter(|&&byte| byte == b'\n').count() as u64;
            start += length + 1;
        }
    }
}
