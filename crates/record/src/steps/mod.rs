//! Any program's log of boards, step by step.
//!
//! ```text
//! front ends ──> table ── resolve(sample, pins) ──> schema ── bind ──> replays
//! ```
//!
//! A [front end](front) knows syntax alone. [`resolve`] tries readings on the first rows, and is the
//! only place that guesses. [`bind`] applies that one reading to the whole file: it passes each value
//! on as an entry or a statement, and judges none. Rows of the usual [form](typed) take a short cut.

mod bind;
mod chain;
mod front;
mod games;
mod lanes;
mod link;
mod mismatch;
mod names;
mod one_hot;
mod plan;
mod resolve;
mod schema;
mod source;
mod table;
mod typed;
mod value;

#[cfg(feature = "numpy")]
pub(crate) use front::arrays::{self, Arrays};
#[cfg(feature = "numpy")]
pub use front::arrays::{Array, Observer};
pub(crate) use front::is_our_json;
pub(crate) use mismatch::Mismatch;

use self::front::Syntax;
use self::games::Games;
use self::plan::{Plan, Sampled};
use crate::ReadOptions;
use crate::decoder::Imported;
use crate::stream::input::Input;
use crate::stream::split::too_large;

/// The reading of a text is chosen on at most this much of it.
const SAMPLE_BYTES: usize = 4 << 20;

/// How one text is to be read.
pub(crate) struct TextPlan(Syntax, Plan);

impl TextPlan {
    pub(crate) fn of(input: &mut Input, options: &ReadOptions) -> Result<Self, Mismatch> {
        let mut refusal = None;
        for syntax in Syntax::candidates(input.rest(), options) {
            let is_prose = matches!(syntax, Syntax::Text(_));
            match Plan::of(&mut Text { syntax: &syntax, input, options }, is_prose, options) {
                Ok(plan) => return Ok(Self(syntax, plan)),
                Err(Mismatch::NoBoards) => {}
                Err(mismatch) if syntax.is_certain() => return Err(mismatch),
                Err(Mismatch::NoField(..)) if matches!(refusal, Some(Mismatch::NoField(..))) => {}
                Err(mismatch) => refusal = Some(mismatch),
            }
        }
        let head = &input.rest()[..input.rest().len().min(Input::HEAD)];
        Err(refusal.unwrap_or_else(|| {
            if is_event_log(head) { Mismatch::OnlyMoves } else { Mismatch::NoBoards }
        }))
    }

    pub(crate) fn read<'a>(
        self,
        input: Input<'a>,
        name: &str,
        options: &ReadOptions,
    ) -> Imported<'a> {
        Box::new(Games::new(self.1, self.0.open(input, options), name, options))
    }
}

/// The games of some arrays.
#[cfg(feature = "numpy")]
pub(crate) fn of_arrays<'a>(
    mut arrays: Arrays<'a>,
    name: &str,
    options: &ReadOptions,
) -> Result<Imported<'a>, Mismatch> {
    let plan = Plan::of(&mut arrays, false, options)?;
    Ok(Box::new(Games::new(plan, Box::new(arrays.rows()), name, options)))
}

#[cfg(feature = "numpy")]
impl plan::Log for Arrays<'_> {
    fn sample(&mut self, most_rows: usize) -> Result<Sampled, Mismatch> {
        // Each of many parallel games must be seen to go on.
        let sampled = Sampled::of(&mut self.rows(), most_rows.max(self.rows_for_two_steps()));
        match sampled.damage {
            Some(damage) => Err(Mismatch::Refused(damage)),
            None => Ok(sampled),
        }
    }

    fn start(&mut self) -> Box<dyn front::FrontEnd + '_> {
        Box::new(self.rows())
    }
}

/// Whether JSON logs moves one by one and has no seed, so that it is no list of our games.
fn is_event_log(head: &[u8]) -> bool {
    let squeezed = Vec::from_iter(head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()));
    let has = |text: &str| memchr::memmem::find(&squeezed, text.as_bytes()).is_some();
    let has_moves =
        [r#""moves":[{"#, r#""move":"#, r#""action":"#, r#""direction":"#].into_iter().any(has);
    has_moves && !has(r#""seed""#) && !has(r#""spawns""#) && !has(r#""meta""#)
}

struct Text<'a, 'b> {
    syntax: &'a Syntax,
    input: &'a mut Input<'b>,
    options: &'a ReadOptions,
}

impl plan::Log for Text<'_, '_> {
    fn sample(&mut self, most_rows: usize) -> Result<Sampled, Mismatch> {
        let mut bytes = SAMPLE_BYTES * most_rows.div_ceil(plan::SAMPLE_ROWS);
        loop {
            let head = self.input.peek(bytes);
            let mut sampled =
                Sampled::of(&mut *self.syntax.open(Input::new(head), self.options), most_rows);
            let is_cut = head.len() >= bytes;
            if !(sampled.rows.is_empty() && is_cut && matches!(self.syntax, Syntax::Json(_))) {
                sampled.is_whole &= !is_cut;
                // The last row may have been cut where the sample ends.
                if !sampled.is_whole && sampled.rows.len() > 1 {
                    sampled.rows.pop();
                }
                let has_boards =
                    sampled.rows.is_empty() && memchr::memmem::find(head, b"[[").is_some();
                return match sampled.damage {
                    Some(damage) if has_boards => Err(Mismatch::Refused(damage)),
                    _ => Ok(sampled),
                };
            }
            if bytes > self.options.max_size {
                let what = "the file is one JSON value, which is read whole; write a step or a game on each line, since it";
                return Err(Mismatch::Refused(too_large(what, self.options.max_size)));
            }
            bytes = self.options.max_size.saturating_add(1);
        }
    }

    fn start(&mut self) -> Box<dyn front::FrontEnd + '_> {
        let mut input = Input::new(self.input.rest());
        input.peek(SAMPLE_BYTES / 4);
        self.syntax.open(input, &ReadOptions { helpers: 0, ..self.options.clone() })
    }
}
