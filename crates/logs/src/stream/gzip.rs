//! The members of a gzip file, one after another.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

/// A gzip reader. Unlike flate2's own, it skips the zeros with which tapes and archives pad a file.
pub struct GzipMembers<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> GzipMembers<R> {
    /// Unpacks `file` as it is read.
    pub fn new(file: R) -> Self {
        Self(Some(GzDecoder::new(BufReader::new(file))))
    }
}

impl<R: Read> Read for GzipMembers<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.0.take() {
            if let count @ 1.. = member.read(out)? {
                self.0 = Some(member);
                return Ok(count);
            }
            let mut rest = member.into_inner();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            self.0 = (!rest.buffer().is_empty()).then(|| GzDecoder::new(rest));
        }
        Ok(0)
    }
}
