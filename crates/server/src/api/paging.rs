//! Lists that come a page at a time.

use crate::refusal::{Code, Result};

const USUAL_ROWS: usize = 25;
const MAX_ROWS: usize = 100;

pub(super) fn page_size(limit: Option<usize>) -> Result<usize> {
    match limit.unwrap_or(USUAL_ROWS) {
        limit @ 1..=MAX_ROWS => Ok(limit),
        limit => {
            Err(Code::BadRequest.because(format!("found limit {limit}, expected 1 to {MAX_ROWS}")))
        }
    }
}

/// Cuts rows that were fetched with one to spare down to a page, and returns its last row if
/// another page follows.
pub(super) fn cut_page<T>(rows: &mut Vec<T>, size: usize) -> Option<&T> {
    let has_more = rows.len() > size;
    rows.truncate(size);
    rows.last().filter(|_| has_more)
}
