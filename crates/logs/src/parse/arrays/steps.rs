//! Tells from their shapes which dimensions of some arrays count steps.

use tileproof_core::Size;
use tileproof_record::ReadError;
use tileproof_record::names::{Certainty, Name, Role};

use super::array::Array;
use super::budget::Budget;
use super::data::Data;
use super::element::Element;
use super::table::{Member, Table};

/// Enough for two boards with a column for each cell.
const MOST_COLUMNS: u64 = 160;

pub(super) fn table(
    mut arrays: Vec<Array>,
    budget: Budget,
    size: Option<Size>,
) -> Result<Table, ReadError> {
    arrays.iter_mut().for_each(split_string_of_moves);
    let mut found = Vec::new();
    for array in &arrays {
        found.extend(
            step_dimensions(array, &budget, size).map_err(|damage| damage.in_field(&array.name))?,
        );
    }
    let has_boards = !found.is_empty();
    let steps =
        found.into_iter().max_by_key(|lengths| lengths.iter().product::<u64>()).or_else(|| {
            // A board is packed into one number, or has a column for each cell.
            let longest = arrays
                .iter()
                .filter(|array| array.elements() > 0)
                .max_by_key(|array| array.elements())?;
            let is_packed = longest.shape.len() == 2 && longest.element == Element::Unsigned(8);
            Some(longest.shape.get(..1 + usize::from(is_packed))?.to_vec())
        });
    let steps = steps.unwrap_or_default();
    let lead = steps.len();
    let is_nested = steps.len() == 2;

    let mut members = Vec::new();
    let mut beside = Vec::new();
    for array in arrays {
        let name = Name::of(&array.name);
        let difference = array
            .shape
            .iter()
            .zip(&steps)
            .fold(0, |sum: u64, (own, all)| sum.saturating_add(own.abs_diff(*all)));
        // A game may have as many steps as its first or last board has rows.
        let is_apart = (name.is_first() || name.is_final())
            && lead == 1
            && matches!(array.shape[..], [2..=8, 2..=8]);
        if lead > 0
            && array.shape.len() >= lead
            && difference <= 1
            && array.elements() > 0
            && !is_apart
        {
            let extent =
                if is_nested { [array.shape[0], array.shape[1]] } else { [1, array.shape[0]] };
            let columns = match array.shape[..] {
                [_, columns @ 5..=MOST_COLUMNS] if !has_boards && lead == 1 => columns,
                _ => 0,
            };
            let stem = if array.name == "board" { "column" } else { &array.name };
            let parts = (1..=columns).map(|column| format!("{stem} {column}")).collect();
            members.push(Member {
                name: array.name.as_str().into(),
                parts,
                extent,
                open: Box::new(move |budget| array.reader(lead, budget)),
            });
        } else if lead > 0 && is_of_steps(&array, &name, &steps) {
            let found = format_args!(
                "found the shape {:?}, expected {steps:?}, as the boards have",
                array.shape
            );
            return Err(ReadError::malformed(found).in_field(&array.name));
        } else {
            let data = if array.elements() == 0 {
                Data::Skipped
            } else {
                array.reader(0, budget.clone())(1)?
            };
            beside.push((array.name, data));
        }
    }
    Ok(Table { members, is_nested, beside: beside.into(), budget })
}

/// Whether an array is surely meant to have a value for each step. A short array of claims may have
/// one for each game.
fn is_of_steps(array: &Array, name: &Name, steps: &[u64]) -> bool {
    let is_claim = [Role::Score, Role::Reward, Role::Done, Role::Over]
        .into_iter()
        .any(|role| name.is(role, Certainty::Sure));
    let is_long = array.elements() > steps.iter().product::<u64>() / 2;
    array.elements() > 1 && (name.is(Role::Move, Certainty::Sure) || is_claim && is_long)
}

/// Makes a string such as `LLUR` an array of its letters.
fn split_string_of_moves(array: &mut Array) {
    if let (Element::Text { bytes, character }, [], None) =
        (array.element, &array.shape[..], &array.within)
        && Name::of(&array.name).is(Role::Move, Certainty::Sure)
    {
        array.shape = vec![(bytes / character) as u64];
        array.element = Element::Text { bytes: character, character };
    }
}

/// The dimensions before those of the board, if the array holds boards.
fn step_dimensions(
    array: &Array,
    budget: &Budget,
    size: Option<Size>,
) -> Result<Option<Vec<u64>>, ReadError> {
    const TRIAL_ROWS: u64 = 8;
    for lead in (1..=array.shape.len().min(2)).filter(|_| array.elements() > 0) {
        let rows = array.shape[..lead].iter().product::<u64>().min(TRIAL_ROWS) as usize;
        let Data::Even { element, shape, bytes } = array.reader(lead, budget.clone())(rows)? else {
            continue;
        };
        let mut numbers = Vec::new();
        element.decode(&bytes, &mut numbers, |number| number);
        let is_board = |numbers: &&[f64]| {
            shape.is_board(numbers.iter().copied(), size)
                && size.is_none_or(|size| shape.len() % size.area() == 0)
        };
        if numbers.chunks(shape.len()).filter(is_board).count() * 2 > rows {
            return Ok(Some(array.shape[..lead].to_vec()));
        }
    }
    Ok(None)
}
