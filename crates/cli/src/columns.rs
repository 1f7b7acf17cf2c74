//! Figures in columns, for people.

use std::io::{self, Write};

/// Aligns the first column left, and the others right.
pub(crate) fn write_rows(out: &mut impl Write, rows: &[Vec<String>]) -> io::Result<()> {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    for row in rows {
        write!(out, "{:1$}", row[0], width(0))?;
        (1..row.len())
            .try_for_each(|column| write!(out, "   {:>1$}", row[column], width(column)))?;
        writeln!(out)?;
    }
    Ok(())
}

/// A time in minutes and seconds, or a dash if there is none.
pub(crate) fn clock(millis: Option<u64>) -> String {
    millis
        .map_or("-".into(), |ms| format!("{}:{:02}.{:03}", ms / 60_000, ms / 1000 % 60, ms % 1000))
}
