use std::sync::Arc;

use crate::ReadError;
use crate::steps::table::{Columns, Row};
use crate::steps::typed::{Form, TypedRow};

/// Knows one syntax, and nothing of roles.
pub(in crate::steps) trait FrontEnd: Send {
    /// The next row, or the damage in its place, with its line.
    fn next_row(&mut self, columns: &mut Columns) -> Option<Result<Row, ReadError>>;

    /// Replaces `rows` with the next ones, as far as they have the usual form and it can read that.
    fn typed_rows(&mut self, _: &Arc<Form>, rows: &mut Vec<TypedRow>) {
        rows.clear();
    }
}

impl FrontEnd for std::vec::IntoIter<Row> {
    fn next_row(&mut self, _: &mut Columns) -> Option<Result<Row, ReadError>> {
        self.next().map(Ok)
    }
}
