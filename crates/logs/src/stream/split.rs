//! Cuts an input into pieces of one game each, without reading them, so that one damaged game
//! hides no other and the pieces can be read on other threads.

use memchr::{memchr, memchr_iter, memmem};

use super::input::{BOM, Input};
use super::json_scan::JsonScan;
use tileproof_record::{ReadError, binary, bytes};

/// What separates one game from the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Framing {
    /// A line break, and the next line starting with this. With an empty start, any line break.
    Lines(&'static [u8]),
    /// The end of a JSON value. `in_list` says that a list holds the values.
    Json { in_list: bool },
    /// A line break, with blank space kept. With `quoted`, not one inside a table's quoted cell.
    #[cfg(feature = "importers")]
    Rows { quoted: bool },
    /// The length that a binary record states.
    Records,
}

/// One game's bytes, or why they cannot be had, and the line on which they start.
pub(crate) struct Piece<'a> {
    pub bytes: Result<&'a [u8], ReadError>,
    pub line: Option<u64>,
    /// Whether it is a row that the input ends in, with no line break, and so may be cut short.
    #[cfg(feature = "importers")]
    pub is_unended: bool,
}

impl<'a> Piece<'a> {
    fn new(bytes: Result<&'a [u8], ReadError>, line: Option<u64>) -> Self {
        Self {
            bytes,
            line,
            #[cfg(feature = "importers")]
            is_unended: false,
        }
    }
}

pub(crate) struct Splitter<'a> {
    input: Input<'a>,
    framing: Framing,
    max_size: usize,
    line: u64,
    list_is_open: bool,
    /// The bytes that may still be checksummed in vain while looking for an intact record.
    patience: usize,
}

/// How many times the size limit is passed over in search of the next game.
const MOST_SKIPPED: usize = 4;

impl<'a> Splitter<'a> {
    pub(crate) fn new(input: Input<'a>, framing: Framing, max_size: usize) -> Self {
        let patience = max_size.saturating_mul(MOST_SKIPPED);
        Self { input, framing, max_size, line: 1, list_is_open: false, patience }
    }

    pub(crate) fn next(&mut self) -> Option<Piece<'_>> {
        if self.framing != Framing::Records {
            self.skip_gap();
        }
        let line = (self.framing != Framing::Records).then_some(self.line);
        if self.input.peek(1).is_empty() {
            let unclosed = std::mem::take(&mut self.list_is_open);
            let unclosed = unclosed.then(|| {
                ReadError::malformed("the list of games is cut short: it has no closing ]")
            });
            return self
                .input
                .take_failure()
                .or(unclosed)
                .map(|error| Piece::new(Err(error), line));
        }
        let length = match self.framing {
            Framing::Records => self.record_length(),
            Framing::Lines(start) => self.measure(|rest, from| line_end(rest, from, start)),
            #[cfg(feature = "importers")]
            Framing::Rows { quoted } => return Some(self.row(quoted)),
            Framing::Json { .. } => {
                let mut scan = JsonScan::default();
                let length = self.measure(|rest, from| scan.value_end(rest, from));
                // One report of a cut is enough.
                self.list_is_open &= scan.is_complete() || length != Ok(self.input.rest().len());
                length
            }
        };
        let bytes = length.map(|length| match self.framing {
            // Neither has a line break to count.
            Framing::Records | Framing::Lines([]) => self.input.consume(length),
            _ => self.pass(length),
        });
        Some(Piece::new(bytes, line))
    }

    #[cfg(feature = "importers")]
    fn row(&mut self, quoted: bool) -> Piece<'_> {
        let line = Some(self.line);
        let length = match self.measure(|rest, from| line_end(rest, from, b"")) {
            Ok(first) if quoted => row_end(self.input.peek(first + MOST_QUOTED), first),
            Ok(first) => first,
            Err(error) => return Piece::new(Err(error), line),
        };
        let is_unended = self.input.peek(length + 1).len() == length;
        let failure = if is_unended { self.input.take_failure() } else { None };
        let row = if quoted { self.pass(length) } else { self.input.consume(length) };
        Piece { bytes: failure.map_or(Ok(row), Err), line, is_unended }
    }

    #[cfg(feature = "importers")]
    pub(crate) fn framing(&self) -> Framing {
        self.framing
    }

    /// The next whole rows or lines, which take about `length` bytes if they are short.
    #[cfg(feature = "importers")]
    pub(crate) fn next_lines(&mut self, length: usize) -> Option<Piece<'_>> {
        let fetched = self.input.peek(length + MOST_QUOTED).len();
        if (1..length + MOST_QUOTED).contains(&fetched) && !self.input.has_failed() {
            // The last row stays with those before it, which show whether it is cut short.
            let line = Some(self.line);
            let is_unended = !self.input.rest().ends_with(b"\n");
            return Some(Piece { bytes: Ok(self.pass(fetched)), line, is_unended });
        }
        let rest = self.input.rest();
        let window = &rest[..rest.len().min(length)];
        let mut end = memchr::memrchr(b'\n', window).filter(|&end| end > 0);
        if self.framing == (Framing::Rows { quoted: true }) && memchr(b'"', window).is_some() {
            let row_after = |start: usize| {
                let line = memchr(b'\n', window.get(start..)?)?;
                let end = start + row_end(&rest[start..], line);
                (end < window.len()).then_some(end)
            };
            end = std::iter::successors(row_after(0), |&end| row_after(end + 1))
                .last()
                .filter(|&end| end > 0);
        }
        let Some(end) = end else { return self.next() };
        let line = Some(self.line);
        Some(Piece::new(Ok(self.pass(end + 1)), line))
    }

    /// Consumes text, and counts its lines.
    fn pass(&mut self, length: usize) -> &[u8] {
        let passed = self.input.consume(length);
        self.line += memchr_iter(b'\n', passed).count() as u64;
        passed
    }

    /// Passes over spacing, comment lines and the punctuation of a list.
    fn skip_gap(&mut self) {
        let in_list = self.framing == Framing::Json { in_list: true };
        let mut skipped = 0;
        let mut in_comment = false;
        while skipped <= self.max_size {
            let step = match self.input.peek(3) {
                [] => return,
                [b'\n', ..] => {
                    self.line += 1;
                    in_comment = false;
                    1
                }
                #[cfg(feature = "importers")]
                _ if matches!(self.framing, Framing::Rows { .. }) => return,
                rest if in_comment => memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => {
                    in_comment = true;
                    1
                }
                [b' ' | b'\t' | b'\r' | 0x1a | 0x1e, ..] => 1,
                [b',', ..] if matches!(self.framing, Framing::Json { .. }) => 1,
                [bracket @ (b'[' | b']'), ..]
                    if in_list && self.list_is_open == (*bracket == b']') =>
                {
                    self.list_is_open = !self.list_is_open;
                    1
                }
                rest if rest.starts_with(BOM) => BOM.len(),
                _ => return,
            };
            self.input.consume(step);
            skipped += step;
        }
        self.give_up();
    }

    fn too_large(&self) -> ReadError {
        too_large("one game", self.max_size)
    }

    fn give_up(&mut self) {
        let error = self.too_large().at("the rest of the input was not read");
        self.input.consume(self.input.rest().len());
        self.input.abandon(error);
    }

    /// The length of the next piece, whose end `find` looks for in the bytes from an offset on.
    /// A piece over the limit is passed over.
    fn measure(
        &mut self,
        mut find: impl FnMut(&[u8], usize) -> Result<usize, usize>,
    ) -> Result<usize, ReadError> {
        let mut from = 0;
        let mut dropped = 0;
        let length = loop {
            match find(self.input.rest(), from) {
                Ok(length) => break length,
                Err(resume) if dropped + resume > self.max_size => {
                    from = 0;
                    dropped += self.pass(resume).len();
                    if dropped / MOST_SKIPPED > self.max_size {
                        self.give_up();
                        return Err(self.input.take_failure().unwrap_or_else(|| self.too_large()));
                    }
                }
                Err(resume) => from = resume,
            }
            if !self.input.fetch() {
                break self.input.rest().len();
            }
        };
        if dropped + length > self.max_size {
            self.pass(length);
            return Err(self.too_large());
        }
        Ok(length)
    }

    /// The length of the next record if it is intact. If not, passes on to the next that may be.
    fn record_length(&mut self) -> Result<usize, ReadError> {
        let damage = match self.intact_record() {
            Ok(length) => return Ok(length),
            Err(damage) => damage,
        };
        let mut skipped = 0;
        self.input.consume(1);
        // The magic turns up by chance too, so it is trusted only with a version after it.
        let start = [&binary::MAGIC[..], &[binary::VERSION]].concat();
        while self.input.peek(start.len()).len() >= start.len() {
            let rest = self.input.rest();
            let found = memmem::find(rest, &start);
            skipped += self.input.consume(found.unwrap_or(rest.len() + 1 - start.len())).len();
            if self.patience == 0 || skipped / MOST_SKIPPED > self.max_size {
                self.input
                    .abandon(ReadError::malformed("the rest of the input is too damaged to read"));
                break;
            } else if found.is_some() {
                return Err(damage);
            }
        }
        self.input.consume(self.input.rest().len());
        Err(damage)
    }

    fn intact_record(&mut self) -> Result<usize, ReadError> {
        let length = binary::record_len(self.input.peek(16))?;
        if length > self.max_size {
            return Err(self.too_large());
        }
        let record = bytes::Bytes(self.input.peek(length)).take(length)?;
        let checked = bytes::checked(record).map(|_| length);
        self.patience = self.patience.saturating_sub(if checked.is_ok() { 0 } else { length });
        checked
    }
}

/// The error for `what`, which takes more than `max_size`.
pub(crate) fn too_large(what: &str, max_size: usize) -> ReadError {
    let limit = match max_size % (1 << 20) {
        0 => format!("{} MiB", max_size >> 20),
        _ => format!("{max_size} bytes"),
    };
    ReadError::over_limit(format_args!(
        "{what} takes more than {limit}, the limit that --max-size raises"
    ))
}

/// The first line break that is followed by `start`, or else the offset from which to look again.
#[inline]
fn line_end(rest: &[u8], from: usize, start: &[u8]) -> Result<usize, usize> {
    let mut breaks = memchr_iter(b'\n', &rest[from..]).map(|at| from + at);
    let found = breaks.find(|at| start.is_empty() || rest[at + 1..].starts_with(start));
    found.ok_or(rest.len().saturating_sub(start.len()))
}

/// How far past its first line a quoted cell may run. Beyond that its quote is a stray one, which
/// must not swallow the rows after it.
#[cfg(feature = "importers")]
const MOST_QUOTED: usize = 1 << 14;

/// The end of a table's row whose first line has the length `line`.
#[cfg(feature = "importers")]
pub(crate) fn row_end(rest: &[u8], line: usize) -> usize {
    let rest = &rest[..rest.len().min(line + MOST_QUOTED)];
    let is_edge = |at: usize| rest.get(at).is_none_or(|byte| b",;\t|\r\n\" ".contains(byte));
    let mut is_quoted = false;
    for at in memchr::memchr2_iter(b'"', b'\n', rest) {
        match rest[at] {
            b'\n' if !is_quoted => return at,
            b'"' if is_quoted && !is_edge(at + 1) => return line,
            b'"' => is_quoted = !is_quoted && is_edge(at.wrapping_sub(1)),
            _ => {}
        }
    }
    if is_quoted || rest.len() == line + MOST_QUOTED { line } else { rest.len() }
}
