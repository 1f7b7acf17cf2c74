//! Joins the fields that spell one value: a flag for each move, or the parts of a vector.

use crate::steps::names::direction_in;
use crate::steps::table::{Columns, Field, Row};
use crate::steps::value::Value;
use crate::vocabulary::Words;

/// The path of a value, and the value.
type Joined = (String, Value);

pub(super) fn gather(row: &mut Row, columns: &mut Columns) {
    let mut at = 0;
    while let Some(first) = row.fields.get(at) {
        let (rest, scope) = (&row.fields[at..], columns.list[first.column].scope);
        let flags = || Some((4, four_flags(rest.first_chunk()?, columns)?));
        if let Some((parts, (path, value))) =
            flags().or_else(|| Some((2, vector(rest.first_chunk()?, columns)?)))
        {
            let joined = Field { column: columns.index(&path, scope), line: first.line, value };
            row.fields.splice(at..at + parts, [joined]);
        }
        at += 1;
    }
}

/// As in `mask_0` to `mask_3`, or `legal.up` to `legal.left`.
fn four_flags(four: &[Field; 4], columns: &Columns) -> Option<Joined> {
    // Two flags are enough to know that the others should be flags too.
    if four.iter().filter(|field| field.value.flag().is_some()).count() < 2 {
        return None;
    }
    let paths = four.each_ref().map(|field| columns.list[field.column].path.as_str());
    let trimmed = |stem: &str| stem.trim_end_matches(|c: char| !c.is_alphanumeric()).to_owned();
    let list = Value::List(four.iter().map(|field| field.value.clone()).collect());
    if let Some(stem) = paths[0].strip_suffix('0') {
        let is_numbered =
            paths[1..].iter().map(|path| path.strip_prefix(stem)).eq(["1", "2", "3"].map(Some));
        let words = is_numbered.then(|| Words::of(&trimmed(stem)))?;
        return (words.may_be_mask() || words.is_move()).then(|| (trimmed(stem), list));
    }
    let named = paths.iter().map(|path| direction_in(path)).collect::<Option<Vec<_>>>()?;
    let stem = trimmed(paths[0].get(..paths[0].len().checked_sub(named[0].name().len())?)?);
    let path = if stem.is_empty() { paths.join("/") } else { stem };
    let Some(flags) = four.iter().map(|field| field.value.flag()).collect::<Option<Vec<_>>>()
    else {
        return Some((path, Value::other(&list.to_string())));
    };
    let set = named.into_iter().zip(flags).filter(|(_, flag)| *flag);
    Some((
        path,
        Value::List(set.map(|(direction, _)| Value::Word(direction.name().into())).collect()),
    ))
}

/// As in `move.x` and `move.y`.
fn vector([x, y]: &[Field; 2], columns: &Columns) -> Option<Joined> {
    let stem = columns.list[x.column].path.strip_suffix(".x")?;
    let is_move =
        columns.list[y.column].path.strip_suffix(".y") == Some(stem) && Words::of(stem).is_move();
    is_move.then(|| (stem.into(), Value::Word(format!("({}, {})", x.value, y.value).into())))
}
