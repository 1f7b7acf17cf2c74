//! The limit on what a request's log may unpack to, whatever its format.

use std::io::Read;

use axum::body::Bytes;

use tileproof_logs::{GzipMembers, ReadOptions};
use tileproof_verify::Policy;

use crate::refusal::{Code, Result};

const MAGIC: &[u8] = &[0x1f, 0x8b];
/// How many times the largest body a log may unpack to.
const MAX_GROWTH: u64 = 4;

fn most_unpacked(max_body_bytes: usize) -> u64 {
    (max_body_bytes as u64).saturating_mul(MAX_GROWTH)
}

/// The options under which arrays keep to the same limit as gzip.
pub(super) fn read_options(policy: &Policy, max_body_bytes: usize) -> ReadOptions {
    let mut options = policy.read_options();
    options.max_unpacked = Some(most_unpacked(max_body_bytes));
    options
}

/// A log without its gzip. The readers would limit each game in it, and this limits the whole.
pub(super) fn unpacked(body: Bytes, max_body_bytes: usize) -> Result<Bytes> {
    if !body.starts_with(MAGIC) {
        return Ok(body);
    }
    let mut log = Vec::new();
    let most = most_unpacked(max_body_bytes);
    match GzipMembers::new(&body[..]).take(most.saturating_add(1)).read_to_end(&mut log) {
        Ok(length) if length as u64 > most => {
            Err(Code::TooLarge.because(format_args!("the log unpacks to more than {most} bytes")))
        }
        Ok(_) if log.starts_with(MAGIC) => {
            Err(Code::BadRequest.because("the log is gzipped twice"))
        }
        Ok(_) => Ok(log.into()),
        Err(error) => Err(Code::BadRequest.because(format_args!("the gzip is damaged: {error}"))),
    }
}
