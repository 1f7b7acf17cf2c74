//! Tells from their shapes which dimensions of some arrays count steps.

use tileproof_core::Size;

use super::data::Element;
use super::npy::Array;
use super::table::{Arrays, Member};
use crate::ReadError;
use crate::steps::table::Scope;
use crate::steps::value::Value;
use crate::vocabulary::Words;

/// Enough for two boards with a column for each cell.
const MOST_COLUMNS: u64 = 160;

pub(super) fn table<'a>(
    mut arrays: Vec<Array<'a>>,
    size: Option<Size>,
) -> Result<Arrays<'a>, ReadError> {
    let mut found = Vec::new();
    for array in &arrays {
        found.extend(step_dims(array, size)?);
    }
    let mut steps = found.into_iter().max_by_key(|dims| dims.iter().product::<u64>());
    if steps.is_none() {
        // A board is packed into one number, or has a column for each cell.
        let longest =
            arrays.iter().filter(|array| array.elements() > 0).max_by_key(|array| array.elements());
        steps = longest.and_then(|array| match array.shape[..] {
            [_, _] if array.element == Element::Unsigned(8) => Some(array.shape.clone()),
            _ => Some(vec![*array.shape.first()?]),
        });
        if steps.as_ref().is_some_and(|steps| steps.len() == 1) {
            let is_matrix = |array: &Array| matches!(array.shape[..], [_, 5..=MOST_COLUMNS]);
            let split =
                |array: Array<'a>| if is_matrix(&array) { array.columns() } else { vec![array] };
            arrays = arrays.into_iter().flat_map(split).collect();
        }
    }
    let steps = steps.unwrap_or_default();
    let (lead, is_nested) = (steps.len(), steps.len() == 2);
    let mut table = Arrays { members: Vec::new(), is_nested, beside: Vec::new(), size };
    for array in arrays {
        let difference = array
            .shape
            .iter()
            .zip(&steps)
            .fold(0, |sum: u64, (own, all)| sum.saturating_add(own.abs_diff(*all)));
        if lead > 0
            && array.shape.len() >= lead
            && difference <= 1
            && array.elements() > 0
            && !is_apart(&array, lead)
        {
            let extent =
                if is_nested { [array.shape[0], array.shape[1]] } else { [1, array.shape[0]] };
            let name = array.name.clone();
            table.members.push(Member { name, extent, open: Box::new(move || array.reader(lead)) });
        } else if Words::of(&array.name).is_move() && array.elements() > 1 && lead > 0 {
            let found = format_args!(
                "found the shape {:?}, expected {steps:?}, as the boards have",
                array.shape
            );
            return Err(ReadError::malformed(found).in_field(&array.name));
        } else {
            // Of parallel games, nothing says which one it is about.
            let scope = if is_nested { Scope::File } else { Scope::Game };
            let value =
                if array.elements() == 0 { None } else { array.reader(0)(1)?.value(0, size) };
            table.beside.insert(0, (array.name, scope, value.unwrap_or(Value::other("[]"))));
        }
    }
    Ok(table)
}

/// Whether it is the first or last board of a game that has as many steps as a board has rows.
fn is_apart(array: &Array, lead: usize) -> bool {
    let words = Words::of(&array.name);
    (words.is_first() || words.is_final()) && lead == 1 && matches!(array.shape[..], [2..=8, 2..=8])
}

/// The dimensions before those of the board, if the array holds boards.
fn step_dims(array: &Array, size: Option<Size>) -> Result<Option<Vec<u64>>, ReadError> {
    const TRIAL_ROWS: u64 = 8;
    if array.elements() == 0 {
        return Ok(None);
    }
    for lead in 1..=array.shape.len().min(2) {
        let rows = array.shape[..lead].iter().product::<u64>().min(TRIAL_ROWS) as usize;
        let data = array.reader(lead)(rows).map_err(|damage| damage.in_field(&array.name))?;
        let is_board = |value: Value| match value {
            Value::Grid(own, _) | Value::Fractions(own, _) => {
                size.is_none_or(|size| size.area() == own.area())
            }
            other => other.is_board(),
        };
        if (0..rows).filter(|&row| data.value(row, size).is_some_and(is_board)).count() * 2 > rows {
            return Ok(Some(array.shape[..lead].to_vec()));
        }
    }
    Ok(None)
}
