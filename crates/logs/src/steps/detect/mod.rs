//! Finds the layout of a log. It lists the candidates, scores each on a sample by the steps that the
//! kernel accepts, and takes the likeliest that scores nearly as well as the best.

mod agreement;
mod boards;
mod claims;
mod late_fields;
mod layout;
mod moves;
mod pins;
mod probe;
mod reading;
mod refusal;
mod sample;

use std::sync::Arc;

use foldhash::HashSet;
use tileproof_core::{RuleSet, Rules};
use tileproof_record::names::Role;
use tileproof_record::{Note, ReadError, ReadErrorKind};

pub(super) use self::late_fields::LateFields;
use self::layout::Layout;
use self::probe::Probe;
pub(crate) use self::refusal::LayoutRefusal;
use self::sample::Sample;
use super::schema::Schema;
use super::stream::GameStream;
use crate::decoder::Imported;
use crate::parse::{Batches, CHUNK_BYTES, ColumnBatch, Job, KnownFields, Parser, Syntax};
use crate::stream::input::Input;
use crate::stream::split::{Framing, too_large};
use crate::{Order, ReadOptions};

/// The chunks in a sample. The second size is for a log that the first leaves in doubt, and the third
/// for one of very many parallel games.
const SAMPLE_CHUNKS: [usize; 3] = [2, 32, 256];

/// How one log is to be read.
pub(crate) struct Detected {
    pub schema: Schema,
    late_fields: LateFields,
    /// The fields that need not be decoded.
    skipped: HashSet<Arc<str>>,
    /// The fewest chunks of a sample that would leave nothing in doubt.
    wanted_chunks: usize,
}

impl Detected {
    pub(crate) fn of_text(
        input: &mut Input,
        options: &ReadOptions,
    ) -> Result<(Self, Syntax), LayoutRefusal> {
        let syntaxes = Syntax::candidates(input.peek(Input::HEAD), options.size);
        let mut least_bytes = 0;
        if let Some(&Syntax::Json(framing @ Framing::Json { .. })) = syntaxes.first() {
            least_bytes = first_value_length(input, framing, options)?;
        }
        let mut chosen = 0;
        let detected = with_growing_sample(|chunks| {
            let wanted = least_bytes + chunks * CHUNK_BYTES;
            let head = input.peek(wanted);
            let is_whole = head.len() < wanted;
            let last_line_end =
                memchr::memrchr(b'\n', &head[least_bytes.min(head.len())..]).filter(|_| !is_whole);
            let head = last_line_end.map_or(head, |end| &head[..=least_bytes + end]);
            let samples = syntaxes.iter().map(|syntax| {
                let (batch, _) =
                    read_chunks(&mut *syntax.open(Input::new(head), options), usize::MAX);
                Sample::new(batch, is_whole, matches!(syntax, Syntax::Text(_)), options)
            });
            let best = layout::best_of(samples, syntaxes.first().is_some_and(Syntax::is_certain));
            let detected = best.and_then(|(index, sample, layout)| {
                chosen = index;
                Self::new(sample, layout)
            });
            (detected, is_whole)
        })?;
        Ok((detected, syntaxes[chosen].clone()))
    }

    /// `open` gives a parser at the start of the log.
    #[cfg(feature = "numpy")]
    pub(crate) fn of_arrays<'a>(
        open: impl Fn() -> Box<dyn Parser + 'a>,
        options: &ReadOptions,
    ) -> Result<Self, LayoutRefusal> {
        with_growing_sample(|chunks| {
            let (batch, is_whole) = read_chunks(&mut *open(), chunks);
            let best =
                layout::best_of([Sample::new(batch, is_whole, false, options)].into_iter(), true);
            (best.and_then(|(_, sample, layout)| Self::new(sample, layout)), is_whole)
        })
    }

    fn new(mut sample: Sample, mut layout: Layout) -> Result<Self, LayoutRefusal> {
        let options = sample.options;
        let mut schema = layout.schema(&mut sample);
        let mut probe = Probe::new(&sample, &schema);
        let mut moves = if layout.key.is_each_row { Vec::new() } else { moves::find(&probe) };
        if let Some(turned) = moves.first().and_then(|first| first.better_layout(&schema.coding))
            && options.reading.layout.is_none()
        {
            schema.coding.layout = turned;
            probe = Probe::new(&sample, &schema);
            moves = moves::find(&probe);
        }
        if let Err(refusal) = refusal::check_steps(&probe, &schema, moves.first()) {
            if moves.is_empty() && probe.may_be_final_boards(&schema) {
                layout.key.is_each_row = true;
                return Self::new(sample, layout);
            }
            // A limit that cut the sample short is the real cause.
            let limit = sample
                .batch
                .damage
                .iter()
                .find(|(_, damage)| damage.kind() == ReadErrorKind::OverLimit);
            return Err(limit.map_or(refusal, |(_, damage)| damage.clone().into()));
        }

        let is_tutorial = sample.batch.has_tutorial_prompt || probe.spawns_as_the_tutorial();
        let set =
            options.rules.unwrap_or(if is_tutorial { RuleSet::Tutorial } else { RuleSet::Classic });
        schema.rules = Rules::new(set, probe.usual_size());
        if let Some(percent) = options.four_percent {
            schema.rules =
                schema.rules.with_four_percent(percent.into()).map_err(ReadError::from)?;
        }
        let late_fields = claims::bind(&probe, &mut moves, &mut schema);
        schema.reading = reading::of(&schema, &sample);
        schema.notes.insert(0, Note::StepLog(schema.summary().into()));
        if schema.coding.layout == crate::Layout::Columns && options.reading.layout.is_none() {
            schema.notes.push(Note::ByColumns);
        }

        // Numbered moves need each number to be seen, and flags need a game that ends.
        let games = probe.games.len();
        let steps = probe.steps().count();
        let is_settled = games > 2 && moves.iter().all(|column| column.orders.len() == 1);
        let wanted_chunks = match () {
            _ if games * 2 > steps && !schema.key.is_each_row => SAMPLE_CHUNKS[2],
            _ if !is_settled => SAMPLE_CHUNKS[1],
            _ => 0,
        };
        let is_read = |name: &&Arc<str>| {
            schema.is_part_of_layout(name) || schema.fields.iter().any(|field| field.name == **name)
        };
        let skipped = late_fields.seen().filter(|name| !is_read(name)).cloned().collect();
        Ok(Self { schema, late_fields, skipped, wanted_chunks })
    }

    /// Whether each row claims the end of a game, and has no step.
    pub(crate) fn is_of_final_boards(&self) -> bool {
        self.schema.key.is_each_row
            && self.schema.fields.iter().filter(|field| field.role == Role::Board).count() == 1
    }

    /// Reads the games. `parser` is at the start of the log.
    pub(crate) fn read<'a>(
        self,
        mut parser: Box<dyn Parser + 'a>,
        name: &str,
        options: &ReadOptions,
    ) -> Imported<'a> {
        if self.schema.reading.order == Some(Order::NewestFirst) {
            parser = Box::new(Backwards(Some(parser)));
        }
        let batches = Batches::new(
            parser,
            KnownFields { skipped: self.skipped, joins: self.schema.joins.clone() },
            options.parser_threads,
        );
        Box::new(GameStream::new(batches, self.schema, self.late_fields, name, options))
    }
}

/// `detect` tries a sample of so many chunks, and also says whether that was the whole log.
fn with_growing_sample(
    mut detect: impl FnMut(usize) -> (Result<Detected, LayoutRefusal>, bool),
) -> Result<Detected, LayoutRefusal> {
    let mut chunks = SAMPLE_CHUNKS[0];
    loop {
        let (detected, is_whole) = detect(chunks);
        let wanted = match &detected {
            Ok(detected) => detected.wanted_chunks,
            Err(LayoutRefusal::Unjoined { .. } | LayoutRefusal::NewestFirst) => SAMPLE_CHUNKS[2],
            Err(_) => SAMPLE_CHUNKS[1],
        };
        match SAMPLE_CHUNKS.into_iter().find(|&more| chunks < more && more <= wanted) {
            Some(more) if !is_whole => chunks = more,
            _ => return detected,
        }
    }
}

/// The length of a text up to the end of its first JSON value, which a sample must hold whole.
fn first_value_length(
    input: &mut Input,
    framing: Framing,
    options: &ReadOptions,
) -> Result<usize, ReadError> {
    let mut wanted = Input::HEAD;
    loop {
        let head = input.peek(wanted);
        let mut values = crate::stream::split::Splitter::new(Input::new(head), framing, usize::MAX);
        let length = values.next().and_then(|value| value.bytes.ok()).map_or(0, <[u8]>::len);
        if length > options.max_size {
            return Err(too_large(
                "the file is one JSON value, with no step or game on a line of its own, and it",
                options.max_size,
            ));
        }
        if head.len() < wanted
            || values.next().is_some_and(|value| value.bytes.is_ok())
            || length * 2 < head.len()
        {
            return Ok(length);
        }
        wanted = wanted
            .saturating_mul(4)
            .min(options.max_size.saturating_add(head.len() / 4 + Input::HEAD));
        wanted = wanted.max(head.len() + 1);
    }
}

/// At most so many chunks as one batch, and whether they are all that the parser has.
fn read_chunks(parser: &mut dyn Parser, chunks: usize) -> (ColumnBatch, bool) {
    let mut batch = ColumnBatch::default();
    for _ in 0..chunks {
        let Some(job) = parser.read(&mut batch) else { return (batch, true) };
        job(&mut batch);
    }
    (batch, false)
}

/// Gives a whole log as one batch, with its last row first.
struct Backwards<'a>(Option<Box<dyn Parser + 'a>>);

impl Parser for Backwards<'_> {
    fn read(&mut self, batch: &mut ColumnBatch) -> Option<Job> {
        (*batch, _) = read_chunks(&mut *self.0.take()?, usize::MAX);
        Some(Box::new(ColumnBatch::reverse))
    }
}
