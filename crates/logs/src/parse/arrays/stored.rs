//! The bytes of an array, however they are stored.

use std::io::{self, Read};
use std::sync::Arc;

use flate2::CrcReader;
use flate2::read::DeflateDecoder;

use super::window::Window;

#[derive(Clone)]
pub(super) enum Stored<'a> {
    Plain(Window<'a>),
    /// Parts of a file, one after another.
    Joined(Arc<[Window<'a>]>),
    Zipped {
        packed: Window<'a>,
        is_deflated: bool,
        length: u64,
        checksum: u32,
    },
}

impl<'a> Stored<'a> {
    pub(super) fn len(&self) -> u64 {
        match self {
            Self::Plain(file) => file.len(),
            Self::Joined(parts) => parts.iter().map(Window::len).sum(),
            Self::Zipped { length, .. } => *length,
        }
    }

    pub(super) fn open(&self) -> Box<dyn Read + Send + 'a> {
        match self.clone() {
            Self::Plain(file) => Box::new(file),
            Self::Joined(parts) => Box::new(Joined(parts.iter().rev().cloned().collect())),
            Self::Zipped { packed, is_deflated, length, checksum } => {
                let bytes: Box<dyn Read + Send> = if is_deflated {
                    Box::new(DeflateDecoder::new(packed))
                } else {
                    Box::new(packed)
                };
                Box::new(ChecksumReader { bytes: CrcReader::new(bytes).take(length), checksum })
            }
        }
    }
}

/// The parts that are still to be read, the next one last.
struct Joined<'a>(Vec<Window<'a>>);

impl Read for Joined<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(part) = self.0.last_mut() {
            if let count @ 1.. = part.read(out)? {
                return Ok(count);
            }
            self.0.pop();
        }
        Ok(0)
    }
}

/// Fails with its last byte if the checksum is wrong.
struct ChecksumReader<R> {
    bytes: io::Take<CrcReader<R>>,
    checksum: u32,
}

impl<R: Read> Read for ChecksumReader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(out)?;
        if self.bytes.limit() == 0 && self.bytes.get_ref().crc().sum() != self.checksum {
            return Err(io::Error::other("its checksum is wrong"));
        }
        Ok(count)
    }
}
