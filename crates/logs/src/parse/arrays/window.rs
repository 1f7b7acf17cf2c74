//! A file or a buffer that is read in several places at once.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

trait Stored: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stored for T {}

/// A part of it, with a position of its own.
#[derive(Clone)]
pub(crate) struct Window<'a> {
    stored: Arc<Mutex<dyn Stored + 'a>>,
    start: u64,
    length: u64,
    position: u64,
}

impl<'a> Window<'a> {
    pub(crate) fn new(mut stored: impl Read + Seek + Send + 'a) -> io::Result<Self> {
        let length = stored.seek(SeekFrom::End(0))?;
        Ok(Self { stored: Arc::new(Mutex::new(stored)), start: 0, length, position: 0 })
    }

    pub(super) fn len(&self) -> u64 {
        self.length
    }

    /// At most `length` bytes from `start` on.
    pub(super) fn part(&self, start: u64, length: u64) -> Self {
        let start = start.min(self.length);
        let length = length.min(self.length - start);
        Self { stored: self.stored.clone(), start: self.start + start, length, position: 0 }
    }
}

impl Read for Window<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let left = self.length.saturating_sub(self.position).min(out.len() as u64);
        let mut stored = self.stored.lock().unwrap_or_else(PoisonError::into_inner);
        stored.seek(SeekFrom::Start(self.start + self.position.min(self.length)))?;
        let count = stored.read(&mut out[..left as usize])?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Window<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
