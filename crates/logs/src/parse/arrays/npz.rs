//! A zip archive of `.npy` files.

use zip::{CompressionMethod, ZipArchive};

use super::array::Array;
use super::budget::Budget;
use super::stored::Stored;
use super::window::Window;
use super::{damaged, npy};
use tileproof_record::ReadError;

/// Each is read through buffers of its own.
const MOST_ARRAYS: usize = 256;

pub(super) fn arrays<'a>(file: &Window<'a>, budget: &Budget) -> Result<Vec<Array<'a>>, ReadError> {
    let mut archive = ZipArchive::new(std::io::BufReader::new(file.clone())).map_err(damaged)?;
    let mut arrays = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).map_err(damaged)?;
        let path = member.name().map_err(damaged)?;
        let Some(name) = path.strip_suffix(".npy") else {
            return Err(ReadError::malformed(if path.ends_with(".pkl") {
                "found a pickle in a zip archive, as PyTorch saves it, which is never loaded; save the arrays with numpy.savez"
            } else {
                "found a zip archive or a spreadsheet; unpack it, or save it as CSV"
            }));
        };
        let is_deflated = member.compression() == CompressionMethod::DEFLATE;
        if member.encrypted() || !is_deflated && member.compression() != CompressionMethod::STORE {
            return Err(ReadError::unsupported(
                "found an archive that is encrypted, or neither stored nor deflated",
            ));
        }
        let packed = file.part(member.data_start().unwrap_or(u64::MAX), member.compressed_size());
        let stored =
            Stored::Zipped { packed, is_deflated, length: member.size(), checksum: member.crc32() };
        arrays.extend(npy::arrays(name, stored, budget).map_err(|error| error.in_field(name))?);
        if arrays.len() > MOST_ARRAYS {
            return Err(ReadError::over_limit(format_args!(
                "the file has more than {MOST_ARRAYS} arrays; save one array for each field, with all games in it"
            )));
        }
    }
    Ok(arrays)
}
