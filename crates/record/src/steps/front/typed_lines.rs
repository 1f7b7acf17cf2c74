//! Reads the lines that match a template in blocks, on other threads if there are any.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use memchr::{memchr, memrchr};

use super::template::Template;
use crate::steps::typed::{Form, TypedRow};
use crate::stream::input::Input;
use crate::stream::split::Splitter;

/// Small enough to stay in a core's cache.
const BLOCK_BYTES: usize = 1 << 17;
const HAS_THREADS: bool = !cfg!(target_family = "wasm");
const BLOCKS_AHEAD_OF_A_HELPER: usize = 3;

/// The lines of a block that match, and where each starts and ends in the input.
#[derive(Default)]
struct Block {
    rows: Vec<TypedRow>,
    spans: Vec<(u64, u64)>,
    end: u64,
}

impl Block {
    /// `text` starts at `start` in the input. Its last line is left to the next block, and at the end
    /// of the input to the full reader, which can tell whether that is cut short.
    fn read(template: &Template, text: &[u8], start: u64) -> Self {
        let (length, mut at) = (without_last_line(text), 0);
        let mut block = Self { end: start + length as u64, ..Self::default() };
        while at < length {
            let mut row = TypedRow::default();
            let Some(end) = template.read(text, at, &mut row) else {
                at = memchr(b'\n', &text[at..]).map_or(length, |line| at + line + 1);
                continue;
            };
            if block.rows.is_empty() {
                let expected = length / (end - at) + 1;
                block.rows.reserve(expected);
                block.spans.reserve(expected);
            }
            block.rows.push(row);
            block.spans.push((start + at as u64, start + end as u64));
            at = end;
        }
        block
    }
}

fn without_last_line(text: &[u8]) -> usize {
    let whole = memrchr(b'\n', text).unwrap_or(0);
    memrchr(b'\n', &text[..whole]).map_or(0, |end| end + 1)
}

/// A thread that reads the texts that it is sent, until it is dropped.
struct Helper(Sender<(Vec<u8>, u64)>, Receiver<Block>);

impl Helper {
    fn start(template: Arc<Template>) -> Option<Self> {
        let ((send_text, texts), (send_block, blocks)) = (channel::<(Vec<u8>, u64)>(), channel());
        let work = move || {
            texts
                .iter()
                .all(|(text, start)| send_block.send(Block::read(&template, &text, start)).is_ok())
        };
        std::thread::Builder::new().spawn(work).ok().map(|_| Self(send_text, blocks))
    }
}

pub(super) struct TypedLines {
    /// None until it has been looked for, and then none inside if the log has none.
    template: Option<Option<Arc<Template>>>,
    wanted_helpers: usize,
    helpers: Vec<Helper>,
    /// The helpers that have the next blocks, and where the text after those starts.
    waiting: VecDeque<usize>,
    uncut: u64,
    block: Block,
    taken: usize,
}

impl TypedLines {
    pub(super) fn new(wanted_helpers: usize) -> Self {
        let (template, helpers, waiting, uncut, block, taken) = Default::default();
        Self { template, wanted_helpers, helpers, waiting, uncut, block, taken }
    }

    /// Takes the lines at the splitter's position into `rows`, as far as they match.
    pub(super) fn read(
        &mut self,
        lines: &mut Splitter,
        form: &Arc<Form>,
        rows: &mut Vec<TypedRow>,
    ) {
        rows.clear();
        let (input, line) = lines.at_line();
        if self.template.is_none() && *line == 1 {
            let model = input
                .rest()
                .split_inclusive(|&byte| byte == b'\n')
                .nth(form.model.line as usize - 1);
            let template = model
                .filter(|model| model.ends_with(b"\n"))
                .and_then(|model| Template::of(model, form));
            self.template = Some(template.map(Arc::new));
        }
        let Some(Some(template)) = self.template.clone() else { return };
        let start = input.position();
        while start >= self.block.end {
            if !self.next_block(input, &template) {
                return;
            }
        }
        let mut end = start;
        for (row, span) in self.block.rows.iter().zip(&self.block.spans).skip(self.taken) {
            if span.0 > end {
                break;
            }
            self.taken += 1;
            if span.0 == end {
                rows.push(TypedRow { line: u32::try_from(*line).unwrap_or(0), ..*row });
                (end, *line) = (span.1, *line + 1);
            }
        }
        input.consume((end - start) as usize);
    }

    fn next_block(&mut self, input: &mut Input, template: &Arc<Template>) -> bool {
        self.uncut = self.uncut.max(input.position());
        if self.uncut > BLOCK_BYTES as u64 && self.wanted_helpers > 0 && HAS_THREADS {
            let wanted = 0..std::mem::take(&mut self.wanted_helpers);
            self.helpers = wanted.filter_map(|_| Helper::start(template.clone())).collect();
        }
        while HAS_THREADS
            && self.waiting.len() < self.helpers.len() * BLOCKS_AHEAD_OF_A_HELPER
            && let (text, start) = self.cut(input)
            && self.uncut > start
        {
            let helper = self.waiting.back().map_or(0, |last| (last + 1) % self.helpers.len());
            drop(self.helpers[helper].0.send((text.to_vec(), start)));
            self.waiting.push_back(helper);
        }
        self.taken = 0;
        self.block = match self.waiting.pop_front().filter(|_| HAS_THREADS) {
            Some(helper) => self.helpers[helper].1.recv().unwrap_or_default(),
            None => {
                let (text, start) = self.cut(input);
                Block::read(template, text, start)
            }
        };
        self.block.end > input.position() || !self.waiting.is_empty()
    }

    /// The text of the next block, and where it starts.
    fn cut<'a>(&mut self, input: &'a mut Input) -> (&'a [u8], u64) {
        let (start, ahead) = (self.uncut, (self.uncut - input.position()) as usize);
        let text = &input.peek(ahead + BLOCK_BYTES)[ahead..];
        let text = &text[..text.len().min(BLOCK_BYTES)];
        self.uncut += without_last_line(text) as u64;
        (text, start)
    }
}
