//! The members of a gzip file, one after another.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

/// Unlike flate2's own, this passes over the zeros with which tapes and archives pad a file.
pub(super) struct Members<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> Members<R> {
    pub(super) fn new(file: R) -> Self {
        Self(Some(GzDecoder::new(BufReader::new(file))))
    }
}

impl<R: Read> Read for Members<R> {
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
