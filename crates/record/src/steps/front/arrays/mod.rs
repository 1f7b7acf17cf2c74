//! Rows from arrays that run side by side: NumPy's files, Parquet's columns, or arrays in memory.

mod data;
mod fortran;
mod npy;
mod npz;
mod observer;
#[cfg(feature = "parquet")]
mod parquet;
mod shape;
mod store;
mod table;

use std::io::Read;

pub use npy::Array;
pub use observer::Observer;
pub(crate) use store::Window;
pub(crate) use table::Arrays;

use crate::{ReadError, ReadOptions};

/// Whether a file that starts so holds arrays.
pub(crate) fn recognises(head: &[u8]) -> bool {
    head.starts_with(npy::MAGIC)
        || head.starts_with(b"PK\x03\x04")
        || head.starts_with(b"PAR1") && cfg!(feature = "parquet")
}

pub(crate) fn open(
    mut file: Window<'static>,
    options: &ReadOptions,
) -> Result<Arrays<'static>, ReadError> {
    let mut magic = [0; 4];
    file.read_exact(&mut magic)?;
    let file = file.part(0, u64::MAX);
    match &magic {
        #[cfg(feature = "parquet")]
        b"PAR1" => parquet::open(file, options),
        b"PK\x03\x04" => of(npz::arrays(&file)?, options),
        _ => of(npy::arrays("board", npy::Stored::Plain(file))?, options),
    }
}

/// The table that some arrays make together.
pub(crate) fn of<'a>(
    arrays: Vec<Array<'a>>,
    options: &ReadOptions,
) -> Result<Arrays<'a>, ReadError> {
    shape::table(arrays, options.size)
}
