//! Every reader but that of step logs, by name. That one is slow enough to starve the others.

#![no_main]

mod common;

use tileproof_record::Format;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for &format in Format::ALL.iter().filter(|&&format| format != Format::Steps) {
        common::check(input, Some(format));
    }
});
