//! Any program's log of boards, step by step.
//!
//! ```text
//! front ends ──> table ── resolve(sample, pins) ──> schema ── bind ──> replays
//! ```
//!
//! A [front end](front) knows syntax alone. [`resolve`] tries readings on the first rows, and is the
//! only place that guesses. [`bind`] applies that one reading to the whole file: it passes each value
//! on as an entry or a statement, and judges none.

mod bind;
mod front;
mod lanes;
mod link;
mod mismatch;
mod names;
mod resolve;
mod schema;
mod source;
mod table;
mod value;

pub(crate) use front::is_our_json;
pub(crate) use mismatch::Mismatch;

use self::bind::Binder;
use self::front::Syntax;
use self::resolve::{Head, Pins};
use self::schema::Schema;
use self::table::{Columns, FrontEnd, Row};
use crate::decoder::{Imported, OnLine};
use crate::stream::input::Input;
use crate::stream::split::too_large;
use crate::{Order, ReadOptions, Replay};

/// The reading is chosen on this much of a log.
const SAMPLE_BYTES: usize = 4 << 20;
const SAMPLE_ROWS: usize = 20_000;
const SAMPLE_FIELDS: usize = 1 << 19;
/// A sample in which no game goes on may be of very many parallel ones, and is made this much larger.
const LARGER_SAMPLE: usize = 8;

/// How one log is to be read.
pub(crate) struct Plan {
    syntax: Syntax,
    columns: Columns,
    pins: Pins,
    schema: Schema,
    /// All the rows in order of play, of a log that has the newest first.
    turned_rows: Option<Vec<Row>>,
}

impl Plan {
    pub(crate) fn of(input: &mut Input, options: &ReadOptions) -> Result<Self, Mismatch> {
        let mut refusal =
            if is_event_log(input.rest()) { Mismatch::OnlyMoves } else { Mismatch::NoBoards };
        for syntax in Syntax::candidates(input.rest(), options) {
            let is_certain = syntax.is_certain();
            match Self::in_syntax(syntax, input, options) {
                Ok(plan) => return Ok(plan),
                Err(Mismatch::NoBoards) => {}
                Err(mismatch) if is_certain => return Err(mismatch),
                Err(Mismatch::NoField(..)) if matches!(refusal, Mismatch::NoField(..)) => {}
                Err(mismatch) => refusal = mismatch,
            }
        }
        Err(refusal)
    }

    fn in_syntax(
        syntax: Syntax,
        input: &mut Input,
        options: &ReadOptions,
    ) -> Result<Self, Mismatch> {
        let (mut options, mut scale) = (options.clone(), 1);
        loop {
            let (mut rows, columns, is_whole) = sample(&syntax, input, &options, scale)?;
            let is_turned = options.reading.order == Some(Order::NewestFirst);
            if is_turned {
                rows.reverse();
            }
            let pins = Pins::new(&options.reading, &columns)?;
            let is_prose = matches!(syntax, Syntax::Text(_));
            let resolved =
                Head { rows: &rows, columns: &columns, pins: &pins, options: &options, is_prose }
                    .resolve(is_whole || scale > 1);
            match resolved {
                Ok(schema) if is_whole || !is_turned => {
                    return Ok(Self {
                        syntax,
                        columns,
                        pins,
                        schema,
                        turned_rows: is_turned.then_some(rows),
                    });
                }
                Err(Mismatch::NewestFirst) => options.reading.order = Some(Order::NewestFirst),
                Ok(_) | Err(Mismatch::Unjoined { has_moves: true, .. })
                    if !is_whole && scale == 1 =>
                {
                    scale = LARGER_SAMPLE
                }
                other => return Err(other.err().unwrap_or(Mismatch::NewestFirst)),
            }
        }
    }

    pub(crate) fn read<'a>(
        self,
        input: Input<'a>,
        name: &str,
        options: &ReadOptions,
    ) -> Imported<'a> {
        let Self { syntax, columns, pins, schema, turned_rows } = self;
        let rows = turned_rows
            .map_or_else(|| syntax.open(input, options), |rows| Box::new(rows.into_iter()));
        let binder = Binder::new(schema, options.max_size);
        Box::new(Games {
            rows: Some(rows),
            columns,
            pins,
            binder,
            name: name.into(),
            options: options.clone(),
        })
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

/// The first rows of an input, their columns, and whether they are all of it.
fn sample(
    syntax: &Syntax,
    input: &mut Input,
    options: &ReadOptions,
    scale: usize,
) -> Result<(Vec<Row>, Columns, bool), Mismatch> {
    let mut bytes = SAMPLE_BYTES * scale;
    loop {
        let head = input.peek(bytes);
        let (mut rows, mut columns, mut fields) = (Vec::new(), Columns::default(), 0);
        let (mut front_end, mut is_whole, mut damage) =
            (syntax.open(Input::new(head), options), head.len() < bytes, None);
        while let Some(row) = front_end.next_row(&mut columns) {
            match row {
                Ok(row) => {
                    fields += row.fields.len();
                    rows.push(row);
                }
                Err(error) => damage = damage.or(Some(error)),
            }
            if rows.len() >= SAMPLE_ROWS * scale || fields >= SAMPLE_FIELDS * scale {
                is_whole = false;
                break;
            }
        }
        let is_one_value =
            rows.is_empty() && head.len() >= bytes && matches!(syntax, Syntax::Json(_));
        if !is_one_value {
            // The last row may have been cut where the sample ends.
            rows.truncate(rows.len() - usize::from(!is_whole && rows.len() > 1));
            let is_whole =
                is_whole && (damage.is_none() || options.reading.order != Some(Order::NewestFirst));
            let has_boards = rows.is_empty() && memchr::memmem::find(head, b"[[").is_some();
            return damage
                .filter(|_| has_boards)
                .map_or(Ok((rows, columns, is_whole)), |damage| Err(Mismatch::Refused(damage)));
        }
        if bytes > options.max_size {
            let what = "the file is one JSON value, which is read whole; write a step or a game on each line, since it";
            return Err(Mismatch::Refused(too_large(what, options.max_size)));
        }
        bytes = options.max_size.saturating_add(1);
    }
}

impl FrontEnd for std::vec::IntoIter<Row> {
    fn next_row(&mut self, _: &mut Columns) -> Option<Result<Row, crate::ReadError>> {
        self.next().map(Ok)
    }
}

/// The games of a log, in the order in which they begin.
struct Games<'a> {
    rows: Option<Box<dyn FrontEnd + 'a>>,
    columns: Columns,
    pins: Pins,
    binder: Binder,
    name: String,
    options: ReadOptions,
}

impl Iterator for Games<'_> {
    type Item = OnLine<Replay>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(game) = self.binder.next_game() {
                return Some(game);
            }
            let row = self.rows.as_mut()?.next_row(&mut self.columns);
            let bindings = &mut self.binder.schema.bindings;
            for (index, column) in self.columns.list.iter().enumerate().skip(bindings.len()) {
                bindings.push(resolve::by_name(index, column, &self.pins));
            }
            match row {
                Some(Ok(row)) => self.binder.push(row, &self.columns),
                // The games so far are judged up to the damage, and taken up again after it.
                Some(Err(damage)) => {
                    self.binder.close(&self.columns);
                    self.binder.add_damage(damage);
                }
                None => {
                    self.binder.close(&self.columns);
                    self.rows = None;
                    self.options.explain(&self.name, || {
                        self.binder.ledger.explanation(&self.binder.schema, &self.columns)
                    });
                }
            }
        }
    }
}
