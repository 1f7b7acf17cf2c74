//! Arrays that run side by side: NumPy's files, Parquet's columns, or arrays in memory.

mod array;
mod budget;
mod data;
mod element;
mod fortran;
mod npy;
mod npz;
#[cfg(feature = "parquet")]
mod parquet;
mod steps;
mod stored;
mod table;
mod window;

use std::io::Read;

use tileproof_record::ReadError;

pub use self::array::Array;
pub(crate) use self::array::RowReader;
use self::budget::Budget;
use self::stored::Stored;
pub(crate) use self::table::Table;
pub(crate) use self::window::Window;
use crate::ReadOptions;

/// Whether a file that starts so holds arrays.
pub(crate) fn recognises(head: &[u8]) -> bool {
    head.starts_with(npy::MAGIC)
        || head.starts_with(b"PK\x03\x04")
        || head.starts_with(b"PAR1") && cfg!(feature = "parquet")
}

pub(crate) fn of_file(
    mut file: Window<'static>,
    options: &ReadOptions,
) -> Result<Table<'static>, ReadError> {
    let mut magic = [0; 4];
    file.read_exact(&mut magic)?;
    let budget = Budget::new(file.len(), options);
    let file = file.part(0, u64::MAX);
    match &magic {
        #[cfg(feature = "parquet")]
        b"PAR1" => parquet::open(&file, budget),
        b"PK\x03\x04" => steps::table(npz::arrays(&file, &budget)?, budget, options.size),
        _ => {
            steps::table(npy::arrays("board", Stored::Plain(file), &budget)?, budget, options.size)
        }
    }
}

/// The table of some `.npy` files, each of which holds the field that it is named for.
pub(crate) fn of_field_files(
    files: Vec<(String, Window<'static>)>,
    options: &ReadOptions,
) -> Result<Table<'static>, ReadError> {
    let budget = Budget::new(files.iter().map(|(_, file)| file.len()).sum(), options);
    let mut arrays = Vec::new();
    for (name, file) in files {
        arrays.extend(
            npy::arrays(&name, Stored::Plain(file), &budget)
                .map_err(|error| error.in_field(&name))?,
        );
    }
    steps::table(arrays, budget, options.size)
}

pub(crate) fn of_arrays<'a>(
    arrays: Vec<Array<'a>>,
    options: &ReadOptions,
) -> Result<Table<'a>, ReadError> {
    let budget = Budget::new(arrays.iter().map(|array| array.stored.len()).sum(), options);
    steps::table(arrays, budget, options.size)
}

fn damaged(cause: impl std::fmt::Display) -> ReadError {
    ReadError::malformed(format_args!("the file is damaged: {cause}"))
}
