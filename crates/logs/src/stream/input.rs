//! A window on a stream of bytes, with its compression and text encoding taken off.

use std::io::{self, Read};

use crate::{Encoding, encoding};
use tileproof_record::ReadError;

const CHUNK: usize = 1 << 16;
pub(crate) const BOM: &[u8] = "\u{feff}".as_bytes();

type Stream<'a> = Box<dyn Read + Send + 'a>;

pub(crate) struct Input<'a> {
    stream: Option<Stream<'a>>,
    buffer: Vec<u8>,
    /// The unread bytes are `buffer[start..end]`.
    start: usize,
    end: usize,

    failure: Option<ReadError>,
    /// Whether lines end in a lone CR.
    old_mac: bool,
}

impl<'a> Input<'a> {
    /// Enough of an input to tell its format.
    pub(crate) const HEAD: usize = CHUNK;

    pub(crate) fn new(stream: impl Read + Send + 'a) -> Self {
        let stream: Stream<'a> = Box::new(stream);
        Self {
            stream: Some(stream),
            buffer: Vec::new(),
            start: 0,
            end: 0,

            failure: None,
            old_mac: false,
        }
    }

    /// Reads on through gzip, if that is what the input starts with.
    #[cfg(feature = "importers")]
    pub(crate) fn decompressed(mut self) -> Self {
        match self.peek(2) {
            [0x1f, 0x8b, ..] => Self::new(super::gzip::GzipMembers::new(self)),
            _ => self,
        }
    }

    /// Reads on as UTF-8 without a byte order mark, in lines that end in LF.
    pub(crate) fn into_text(mut self, encoding: Option<Encoding>) -> Self {
        self = Self::new(encoding::decoded(self, encoding));
        if self.peek(3).starts_with(BOM) {
            self.consume(BOM.len());
        }
        let head = self.peek(Self::HEAD);
        let first_cr = memchr::memchr(b'\r', head);
        self.old_mac = first_cr.is_some_and(|at| at + 1 < head.len()) && !head.contains(&b'\n');
        self.mend_line_ends(self.start);
        self
    }

    fn mend_line_ends(&mut self, from: usize) {
        if self.old_mac {
            for byte in self.buffer[from..self.end].iter_mut().filter(|byte| **byte == b'\r') {
                *byte = b'\n';
            }
        }
    }

    /// The bytes that have been fetched and not consumed.
    #[inline]
    pub(crate) fn rest(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The unread bytes, after fetching until there are `wanted` or the input ends.
    #[inline]
    pub(crate) fn peek(&mut self, wanted: usize) -> &[u8] {
        while self.end - self.start < wanted && self.fetch() {}
        self.rest()
    }

    /// Passes over `count` bytes of [`rest`](Self::rest) and returns them.
    #[inline]
    pub(crate) fn consume(&mut self, count: usize) -> &[u8] {
        self.start += count;
        &self.buffer[self.start - count..self.start]
    }

    /// Fetches some more bytes, unless the input has ended.
    pub(crate) fn fetch(&mut self) -> bool {
        let Some(stream) = &mut self.stream else { return false };
        if self.buffer.len() - self.end < 1024 {
            self.buffer.copy_within(self.start..self.end, 0);

            self.end -= self.start;
            self.start = 0;
            // Small inputs are common, so the window opens by steps.
            let room = (self.buffer.len() * 4).clamp(4096, CHUNK).max(self.end / 4);
            let length = self.buffer.len().max(self.end + room);
            if self.buffer.try_reserve_exact(length - self.buffer.len()).is_err() {
                self.abandon(ReadError::over_limit("it does not fit in memory"));
                return false;
            }
            self.buffer.resize(length, 0);
        }
        match stream.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.stream = None,
            Ok(count) => {
                self.end += count;
                self.mend_line_ends(self.end - count);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => self.abandon(error.downcast().unwrap_or_else(ReadError::from)),
        }
        self.stream.is_some()
    }

    /// Fetches no more, for a reason that is reported after what was read.
    pub(crate) fn abandon(&mut self, reason: ReadError) {
        self.stream = None;
        self.failure = Some(reason);
    }

    #[cfg(feature = "importers")]
    pub(crate) fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Why the input ended early, if it did.
    pub(crate) fn take_failure(&mut self) -> Option<ReadError> {
        self.failure.take()
    }
}

impl Read for Input<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if let (true, false, Some(stream)) =
            (self.start == self.end, self.old_mac, &mut self.stream)
        {
            return stream.read(out);
        }
        let count = self.peek(1).len().min(out.len());
        out[..count].copy_from_slice(self.consume(count));
        match self.failure.take_if(|_| count == 0) {
            Some(failure) => Err(io::Error::other(failure)),
            None => Ok(count),
        }
    }
}
