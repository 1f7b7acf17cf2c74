//! The formats that have a checksum or a header, which is made right so that the parsers behind it are reached.

#![no_main]

mod common;

use base64::Engine;

fn sealed(head: &[u8], body: &[u8]) -> Vec<u8> {
    let record = [head, body].concat();
    [&record[..], &crc32fast::hash(&record).to_le_bytes()].concat()
}

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    if body.len() < 128 {
        let record = sealed(&[0xdb, 0x4e, 0x3c, 1, body.len() as u8], body);
        if let Ok(replay) = &common::check(&record, None)[0].replay {
            assert_eq!(replay.to_binary().unwrap(), record, "a replay has one record");
        }
    }
    let digits = base64::engine::general_purpose::STANDARD.encode(sealed(b"RPL1", body));
    common::check(format!("REPLAY_v1RPL_B64_{digits}").as_bytes(), None);
    common::check(&sealed(b"RPL1", body), None);
    for version in [1, 2] {
        let seed = "9e3779b9243f6a88b7e1516212345678";
        let header =
            format!(r#"{{"version":{version},"rules_version":1,"variant":"3x3","seed":"{seed}"}}"#);
        let mark = format!("HPR{version}");
        let length = (header.len() as u32).to_le_bytes();
        common::check(&[mark.as_bytes(), &length, header.as_bytes(), body].concat(), None);
    }
});
