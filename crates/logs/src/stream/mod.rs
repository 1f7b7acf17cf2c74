//! Bytes, cut into pieces that hold a game or a row each.

#[cfg(feature = "importers")]
pub(crate) mod gzip;
pub(crate) mod input;
pub(crate) mod json_scan;
pub(crate) mod split;
