//! Boards as fast engines keep them: 16 exponents of four bits each in one number.

use tileproof_core::Size;

use super::rows::{Grid, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Packing {
    /// That of numbers without `0x`.
    radix: u32,
    starts_low: bool,
}

impl Packing {
    /// Each radix, with the order of cells that is usual in it.
    pub(super) const USUAL: [Self; 2] =
        [Self { radix: 10, starts_low: true }, Self { radix: 16, starts_low: false }];

    /// The same with the board upside down, which only the names of moves can tell apart.
    pub(super) fn reversed(self) -> Self {
        Self { starts_low: !self.starts_low, ..self }
    }

    pub(super) fn grid(self, value: &Value) -> Option<Grid> {
        let text = value.symbol()?;
        let bits = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
            Some(digits) => u64::from_str_radix(digits, 16).ok()?,
            // Fewer hexadecimal digits may have been read as a number already, as in `1e5`.
            None if self.radix == 16 && text.len() != 16 => return None,
            // Languages with no unsigned type print the same bits as a negative number.
            None => i128::from_str_radix(&text, self.radix)
                .ok()
                .filter(|bits| (i64::MIN.into()..=u64::MAX.into()).contains(bits))?
                as u64,
        };
        let place = |cell| if self.starts_low { cell } else { 15 - cell };
        let numbers = (0..16).map(|cell| (bits >> (4 * place(cell)) & 15) as i64).collect();
        Some(Grid { size: Size::STANDARD, numbers })
    }

    pub(super) fn description(self) -> &'static str {
        if self.starts_low {
            " of four bits, the lowest first"
        } else {
            " of four bits, the highest first"
        }
    }
}
