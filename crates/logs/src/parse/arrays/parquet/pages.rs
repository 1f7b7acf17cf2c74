//! The pages of one column. Each is charged to the budget before it is unpacked.

use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result as Parsed};
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::properties::ReaderProperties;
use parquet::file::reader::{ChunkReader, Length, SerializedPageReader};
use tileproof_record::ReadError;

use crate::parse::arrays::budget::Budget;
use crate::parse::arrays::damaged;
use crate::parse::arrays::window::Window;

/// What a value counts for against the budget, however few bits it is stored in.
const VALUE_BYTES: u64 = 8;

pub(super) fn external(error: ReadError) -> ParquetError {
    ParquetError::External(error.into())
}

pub(super) fn open(
    file: &Window<'static>,
    group: &RowGroupMetaData,
    column: usize,
    budget: &Budget,
) -> Parsed<Box<dyn PageReader>> {
    let chunk =
        Arc::new(Chunk { file: file.clone(), budget: budget.clone(), last_page: Arc::default() });
    // The library lets these grow past the size that a page states, so it is told that they are plain.
    let mut metadata = group.column(column).clone();
    let stream = Some(metadata.compression())
        .filter(|codec| matches!(codec, Compression::GZIP(_) | Compression::BROTLI(_)));
    if stream.is_some() {
        metadata = metadata.into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
    }
    let properties = ReaderProperties::builder().set_backward_compatible_lz4(false).build().into();
    let pages = SerializedPageReader::new_with_properties(
        chunk.clone(),
        &metadata,
        group.num_rows().try_into()?,
        None,
        properties,
    )?;
    Ok(Box::new(Pages { pages, chunk, stream }))
}

impl Length for Window<'_> {
    fn len(&self) -> u64 {
        self.len()
    }
}

impl ChunkReader for Window<'static> {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Parsed<Self::T> {
        Ok(BufReader::new(self.part(start, u64::MAX)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Parsed<Bytes> {
        let mut part = self.part(start, length as u64);
        if part.len() < length as u64 {
            return Err(ParquetError::EOF("it is cut short".into()));
        }
        let mut bytes = vec![0; length];
        part.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// The file as the library reads pages from it: a header as a stream, and then the body as bytes.
struct Chunk {
    file: Window<'static>,
    budget: Budget,
    last_page: Arc<LastPage>,
}

/// Where the header of the last page starts, and the size that it states for the page unpacked.
#[derive(Default)]
struct LastPage {
    start: AtomicU64,
    size: AtomicU64,
}

/// A stream that records its start if it is read at all.
struct PageHeaderStream {
    bytes: BufReader<Window<'static>>,
    start: u64,
    last_page: Arc<LastPage>,
}

impl Read for PageHeaderStream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.last_page.start.store(self.start, Relaxed);
        self.bytes.read(out)
    }
}

impl Length for Chunk {
    fn len(&self) -> u64 {
        self.file.len()
    }
}

impl ChunkReader for Chunk {
    type T = PageHeaderStream;

    fn get_read(&self, start: u64) -> Parsed<PageHeaderStream> {
        Ok(PageHeaderStream {
            bytes: self.file.get_read(start)?,
            start,
            last_page: self.last_page.clone(),
        })
    }

    fn get_bytes(&self, start: u64, length: usize) -> Parsed<Bytes> {
        /// Thrift's mark for the next field as a 32-bit number. A header starts with two: the page's
        /// type and its unpacked size.
        const NEXT_NUMBER: u8 = 0x15;
        let header = self.last_page.start.load(Relaxed);
        let [NEXT_NUMBER, _, NEXT_NUMBER, size @ ..] = &self.file.get_bytes(header, 8)?[..] else {
            return Err(external(damaged("a page does not start with its size")));
        };
        let twice_the_size = tileproof_record::bytes::Bytes(size).number().map_err(external)?;
        self.budget.spend_at_once(twice_the_size / 2).map_err(external)?;
        self.last_page.size.store(twice_the_size / 2, Relaxed);
        self.file.get_bytes(start, length)
    }
}

struct Pages {
    pages: SerializedPageReader<Chunk>,
    chunk: Arc<Chunk>,
    /// The compression, if the pages are still to be unpacked.
    stream: Option<Compression>,
}

impl Pages {
    fn unpack(&self, page: &mut Page, codec: Compression) -> Parsed<()> {
        let (packed, levels) = match page {
            Page::DataPageV2 { is_compressed: false, .. } => return Ok(()),
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                (buf, *def_levels_byte_len + *rep_levels_byte_len)
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
        };
        let (levels, values) = packed.split_at(packed.len().min(levels as usize));
        let values: Box<dyn Read> = match codec {
            Compression::GZIP(_) => Box::new(MultiGzDecoder::new(values)),
            _ => Box::new(brotli::Decompressor::new(values, 1 << 12)),
        };
        let mut bytes = vec![0; self.chunk.last_page.size.load(Relaxed) as usize];
        levels.chain(values).read_exact(&mut bytes)?;
        *packed = bytes.into();
        Ok(())
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Parsed<Option<Page>> {
        let Some(mut page) = self.pages.get_next_page()? else { return Ok(None) };
        let budget = &self.chunk.budget;
        budget.spend_at_once(VALUE_BYTES * u64::from(page.num_values())).map_err(external)?;
        // The library takes room for as many of these as the page's own data says.
        if budget.is_fixed
            && matches!(
                page.encoding(),
                Encoding::DELTA_LENGTH_BYTE_ARRAY | Encoding::DELTA_BYTE_ARRAY
            )
        {
            let message =
                "its text is in a delta encoding, whose unpacked size cannot be limited here";
            return Err(external(ReadError::over_limit(message)));
        }
        self.stream.map_or(Ok(()), |codec| self.unpack(&mut page, codec))?;
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Parsed<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Parsed<()> {
        self.pages.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = Parsed<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
