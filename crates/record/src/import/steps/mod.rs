//! Any program's log of boards, step by step.
//!
//! [`rows`] turns JSON, a table or plain text into rows of named values. [`infer`] tries readings
//! on the first rows, and keeps the one under which the boards follow from each other. That one
//! reading then holds for the whole file: [`intervals`] puts each game's boards in order, and
//! [`games`] makes replays of them.

mod game;
mod games;
mod infer;
mod intervals;
mod link;
mod names;
mod packed;
mod rows;
mod summary;

use infer::Mismatch;
use rows::Syntax;
pub(super) use rows::is_our_json;

use super::Games;
use crate::read::input::Input;
use crate::read::split::too_large;
use crate::{ReadError, ReadErrorKind, ReadOptions};

/// The reading is chosen on this much of a log.
const SAMPLE_BYTES: usize = 4 << 20;
const SAMPLE_ROWS: usize = 20_000;
const SAMPLE_FIELDS: usize = 1 << 19;

/// Reads a step log. A text with no boards is handed back, and so is one that `may_be_claims`.
pub(super) fn open<'a>(
    mut input: Input<'a>,
    options: &ReadOptions,
    may_be_claims: bool,
) -> Result<Games<'a>, Input<'a>> {
    let mut refusal = is_event_log(input.rest()).then(|| {
        ReadError::unsupported("found moves, but no sequence of boards as lists of whole numbers")
    });
    for syntax in Syntax::candidates(input.rest(), options) {
        let mut sample = take_sample(&mut input, &syntax, options, SAMPLE_BYTES);
        if sample.len() < 2
            && matches!(syntax, Syntax::Json { .. })
            && input.rest().len() >= SAMPLE_BYTES
        {
            // One document has to be read whole.
            sample = take_sample(&mut input, &syntax, options, options.max_size.saturating_add(1));
            if sample.len() < 2 && input.rest().len() > options.max_size {
                refusal = Some(too_large(options.max_size));
            }
        }
        match infer::layout(&sample, options) {
            Ok(layout) => {
                let rows = syntax.rows(input, options);
                return Ok(Box::new(games::Games::new(rows, layout, options.max_size)));
            }
            Err(Mismatch::NoBoards) => {}
            Err(Mismatch::Unjoined { has_moves: false, .. }) if may_be_claims => {}
            Err(mismatch) => refusal = Some(mismatch.into()),
        }
    }
    match refusal.or_else(|| options.reading.format.map(|_| Mismatch::NoBoards.into())) {
        Some(refusal) => Ok(Box::new(std::iter::once((None, Err(refusal))))),
        None => Err(input),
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

fn take_sample(
    input: &mut Input,
    syntax: &Syntax,
    options: &ReadOptions,
    bytes: usize,
) -> Vec<rows::Row> {
    let head = input.peek(bytes);
    let is_cut = head.len() >= bytes;
    let mut fields = 0;
    let rows =
        syntax.rows(Input::new(head), options).flatten().take(SAMPLE_ROWS).take_while(|row| {
            fields += row.fields.len();
            fields < SAMPLE_FIELDS
        });
    let mut sample = Vec::from_iter(rows);
    sample.truncate(sample.len().saturating_sub(is_cut.into()));
    sample
}

impl From<Mismatch> for ReadError {
    fn from(mismatch: Mismatch) -> Self {
        match mismatch {
            Mismatch::NoBoards => Self::malformed("found no sequence of boards"),
            Mismatch::OnlySlides => Self::unsupported(
                "in each step a tile appears before the slide, not after it: either the log shows boards before their spawns, or the engine spawns too early",
            ),
            Mismatch::NoField(name) => {
                Self::malformed(format_args!("the log has no usable field {name:?}"))
            }
            Mismatch::Unjoined { links, joined, .. } if joined == links => Self::new(
                ReadErrorKind::NotAGameLog,
                "not a game log: it shows no move from one board to the next",
            ),
            Mismatch::Unjoined { joined, links, .. } => Self::new(
                ReadErrorKind::NotAGameLog,
                format_args!(
                    "not a game log: only {joined} of {links} boards follow from the one before, as when rows are shuffled or left out"
                ),
            ),
        }
    }
}
