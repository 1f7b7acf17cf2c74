//! The limit on what a file of arrays may unpack to, so that a small file cannot take much time.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tileproof_record::ReadError;

use crate::ReadOptions;

/// The bytes that are left for one pass over a file. Clones share them.
#[derive(Clone)]
pub(super) struct Budget {
    total: u64,
    spent: Arc<AtomicU64>,
    /// The most that may be unpacked in one piece.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    max_size: usize,
    /// Whether the total was set for files from strangers, and does not depend on the file.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    pub is_fixed: bool,
}

impl Budget {
    pub(super) fn new(file_bytes: u64, options: &ReadOptions) -> Self {
        Self {
            total: options.most_unpacked(file_bytes),
            spent: Arc::default(),
            max_size: options.max_size,
            is_fixed: options.max_unpacked.is_some(),
        }
    }

    /// The whole budget again, for another pass.
    pub(super) fn renewed(&self) -> Self {
        Self { spent: Arc::default(), ..*self }
    }

    /// Call it before the bytes are unpacked.
    pub(super) fn spend(&self, bytes: u64) -> Result<(), ReadError> {
        let bytes = bytes.min(self.total.saturating_add(1));
        if self.spent.fetch_add(bytes, Ordering::Relaxed).saturating_add(bytes) > self.total {
            return Err(ReadError::over_limit(format_args!(
                "the file unpacks to more than {} bytes, which is the limit",
                self.total
            )));
        }
        Ok(())
    }

    /// Spends bytes that are held in memory all at once, which have a lower limit too.
    #[cfg(feature = "parquet")]
    pub(super) fn spend_at_once(&self, bytes: u64) -> Result<(), ReadError> {
        if bytes > self.max_size as u64 {
            return Err(crate::stream::split::too_large("one page of the file", self.max_size));
        }
        self.spend(bytes)
    }
}
