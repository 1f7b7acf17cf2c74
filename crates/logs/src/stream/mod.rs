//! Bytes, cut into pieces that hold a game or a row each.

#[cfg(feature = "importers")]
mod gzip;
pub(crate) mod input;
pub(crate) mod json_scan;
pub(crate) mod split;
