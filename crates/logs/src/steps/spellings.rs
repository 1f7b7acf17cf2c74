//! A memory of what a field's values mean.

use foldhash::HashMap;

use super::schema::SchemaField;
use crate::parse::{Array, Value};

/// Moves and masks are spelled in few ways, so each spelling is worked out once.
pub(super) struct Spellings<'a> {
    field: &'a SchemaField,
    of_texts: HashMap<&'a str, f64>,
    /// Of each small number, and then of each four flags. NaN if it is not yet known.
    of_numbers: [f64; SMALL_NUMBERS + 16],
}

const SMALL_NUMBERS: usize = 64;

impl<'a> Spellings<'a> {
    pub(super) fn new(field: &'a SchemaField) -> Self {
        Self { field, of_texts: HashMap::default(), of_numbers: [f64::NAN; _] }
    }

    #[inline(always)]
    pub(super) fn number(&mut self, value: Value<'a>) -> Result<f64, &'static str> {
        let flag = |flag: f32| Value::Number(flag.into()).flag().map(usize::from);
        let place = match value {
            Value::Number(number) if number < SMALL_NUMBERS as f64 => {
                value.count().map(|small| small as i32 as usize)
            }
            Value::Array(Array { numbers: flags @ [_, _, _, _], .. }) => flags
                .iter()
                .try_fold(0, |bits, &next| Some(2 * bits + flag(next)?))
                .map(|bits| SMALL_NUMBERS + bits),
            Value::Text(text) => {
                if let Some(&known) = self.of_texts.get(text) {
                    return Ok(known);
                }
                return self
                    .work_out(Value::Text(text))
                    .inspect(|&number| _ = self.of_texts.insert(text, number));
            }
            _ => None,
        };
        let Some(place) = place else { return self.work_out(value) };
        if self.of_numbers[place].is_nan() {
            self.of_numbers[place] = self.work_out(value)?;
        }
        Ok(self.of_numbers[place])
    }

    #[cold]
    fn work_out(&self, value: Value) -> Result<f64, &'static str> {
        self.field.number(self.field.role, value)
    }
}
