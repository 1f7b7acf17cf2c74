//! Boards with a plane of flags for each tile, as networks take them.

use tileproof_core::Size;

use crate::Planes;

/// Planes up to 1024 at least, and no more than there are tiles.
const PLANE_COUNTS: std::ops::RangeInclusive<usize> = 11..=40;

/// The plane that flags each cell, if any.
type Flagged = (Size, Box<[Option<u8>]>);

/// A flat list can be read both ways, and only a whole log tells which is meant.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct OneHot {
    planes_last: Option<Flagged>,
    planes_first: Option<Flagged>,
}

impl OneHot {
    /// None unless some reading flags no cell twice. `flat_size` is the size, where `dims` do not tell.
    pub(super) fn of(dims: &[usize], flags: &[f64], flat_size: Option<Size>) -> Option<Self> {
        let hot = Vec::from_iter((0..flags.len()).filter(|&at| flags[at] != 0.0));
        if hot.is_empty() || hot.iter().any(|&at| flags[at] != 1.0) {
            return None;
        }
        let read = |is_first: bool| {
            let size = match (dims, is_first) {
                (&[_, rows, cols], true) | (&[rows, cols, _], false) => {
                    Size::new(rows, cols).ok()?
                }
                (&[_, area], true) | (&[area, _], false) => {
                    flat_size.or(square(area)).filter(|size| size.area() == area)?
                }
                ([_], _) => flat_size.unwrap_or(Size::STANDARD),
                _ => return None,
            };
            let (area, planes) = (size.area(), flags.len() / size.area());
            if !PLANE_COUNTS.contains(&planes) || area * planes != flags.len() {
                return None;
            }
            let mut cells = vec![None; area];
            for &at in &hot {
                let (cell, plane) =
                    if is_first { (at % area, at / area) } else { (at / planes, at % planes) };
                if cells[cell].replace(plane as u8).is_some() {
                    return None;
                }
            }
            Some((size, cells.into()))
        };
        let (planes_last, planes_first) = (read(false), read(true));
        (planes_last.is_some() || planes_first.is_some())
            .then_some(Self { planes_last, planes_first })
    }

    /// The same, of a list as JSON, Python or NumPy print it.
    pub(super) fn printed(text: &str, flat_size: Option<Size>) -> Option<Self> {
        /// Two characters for each flag of the smallest board.
        const SHORTEST: usize = 2 * 4 * *PLANE_COUNTS.start();
        let list =
            text.get(text.find('[')?..=text.rfind(']')?).filter(|list| list.len() > SHORTEST)?;
        let mut flags = Vec::new();
        for word in list.split(['[', ']', ',', ' ', '\t', '\r', '\n']) {
            match word {
                "" => {}
                "0" | "0." | "0.0" | "false" | "False" => flags.push(0.0),
                "1" | "1." | "1.0" | "true" | "True" => flags.push(1.0),
                _ => return None,
            }
        }
        // The number of lists at each depth, and last that of the flags.
        let (mut counts, mut depth) = (Vec::new(), 0_usize);
        for bracket in list.matches(['[', ']']) {
            if bracket == "]" {
                depth = depth.checked_sub(1)?;
                continue;
            }
            counts.resize(counts.len().max(depth + 1), 0);
            counts[depth] += 1;
            depth += 1;
        }
        counts.push(flags.len());
        counts.dedup();
        let dims = Vec::from_iter(counts.windows(2).map(|two| two[1] / two[0]));
        (dims.iter().product::<usize>() == flags.len())
            .then(|| Self::of(&dims, &flags, flat_size))?
    }

    pub(super) fn exponents(&self, planes: Planes) -> Option<(Size, Vec<i64>)> {
        use Planes::*;
        let is_first = matches!(planes, First | FirstFromPlane1 | FirstFromPlane0);
        let (size, cells) =
            if is_first { &self.planes_first } else { &self.planes_last }.as_ref()?;
        let exponent = |&plane: &Option<u8>| match (planes, plane) {
            (Last | First, _) => plane,
            (_, None) => Some(0),
            (LastFromPlane1 | FirstFromPlane1, _) => plane.filter(|&plane| plane > 0),
            (_, Some(plane)) => Some(plane + 1),
        };
        let exponents = cells.iter().map(|plane| exponent(plane).map(i64::from));
        Some((*size, exponents.collect::<Option<_>>()?))
    }
}

/// Four cells are likelier one row of a board than all of it.
fn square(area: usize) -> Option<Size> {
    Size::new(area.isqrt(), area.isqrt()).ok().filter(|size| size.rows() > 2)
}
