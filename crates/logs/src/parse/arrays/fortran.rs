//! An array whose first index moves fastest, read as if its last did.

use std::io::{self, Cursor, Read};

use super::window::Window;
use tileproof_record::ReadError;

/// The rows are gathered in blocks of about this size, with one read for each element of a row.
const BLOCK_BYTES: u64 = 8 << 20;

pub(super) struct Transposed<'a> {
    file: Window<'a>,
    rows: u64,
    /// The other dimensions, and the bytes of an element.
    dims: Vec<u64>,
    width: usize,
    next_row: u64,
    block: Cursor<Vec<u8>>,
}

impl<'a> Transposed<'a> {
    /// Refuses an array whose rows are so long that each read would get only a few bytes.
    pub(super) fn check(shape: &[u64], width: usize) -> Result<(), ReadError> {
        let row = shape[1..].iter().fold(width as u64, |bytes, &dim| bytes.saturating_mul(dim));
        if row.saturating_mul(shape[0].clamp(1, 4)) > 2 * BLOCK_BYTES {
            return Err(ReadError::over_limit(
                "the array is in Fortran order, with rows of over 4 MiB; save numpy.ascontiguousarray of it",
            ));
        }
        Ok(())
    }

    pub(super) fn new(file: Window<'a>, shape: &[u64], width: usize) -> Self {
        Self {
            file,
            rows: shape[0],
            dims: shape[1..].to_vec(),
            width,
            next_row: 0,
            block: Cursor::default(),
        }
    }

    fn read_block(&mut self) -> io::Result<()> {
        let width = self.width;
        let elements = self.dims.iter().product::<u64>();
        let row_bytes = elements as usize * width;
        let rows = (BLOCK_BYTES / row_bytes.max(1) as u64).max(4).min(self.rows - self.next_row);
        let mut block = vec![0; rows as usize * row_bytes];
        let mut run = vec![0; rows as usize * width];
        for stored in 0..elements {
            let start = (stored * self.rows + self.next_row) * width as u64;
            self.file.part(start, u64::MAX).read_exact(&mut run)?;
            let (place, _) = self
                .dims
                .iter()
                .fold((0, stored), |(place, rest), dim| (place * dim + rest % dim, rest / dim));
            for (row, element) in block.chunks_mut(row_bytes).zip(run.chunks(width)) {
                row[place as usize * width..][..width].copy_from_slice(element);
            }
        }
        self.next_row += rows;
        self.block = Cursor::new(block);
        Ok(())
    }
}

impl Read for Transposed<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 && self.next_row < self.rows {
            self.read_block()?;
        }
        self.block.read(out)
    }
}
