//! A pipe may give its bytes in pieces of any size, which changes no verdict.

use std::io::{self, Read};

use tileproof_logs::{ReadOptions, Reader};
use tileproof_record::Replay;
use tileproof_verify::{Run, Verdict};

use crate::common::{Turn, flat, nested, turns};
use crate::seeded;

struct Trickle<'a> {
    rest: &'a [u8],
    most_bytes: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.most_bytes);
        self.rest.read(&mut buffer[..length])
    }
}

fn judged(rest: &[u8], most_bytes: usize) -> Vec<Verdict> {
    let reader = Reader::new(Trickle { rest, most_bytes }, "pipe", &ReadOptions::default());
    Vec::from_iter(Run::default().read_from(reader, "pipe"))
}

#[test]
fn in_every_framing() {
    // Enough to pass the bytes that are read ahead to tell the format.
    const GAMES: usize = 5000;
    const LOGGED_GAMES: u64 = 12;
    let json = seeded("DLDR", r#", "score": 8"#);
    let replay: Replay = json.parse().unwrap();
    let steps = |row: fn(&Turn) -> String| {
        String::from_iter((0..LOGGED_GAMES).flat_map(turns).map(|turn| row(&turn) + "\r\n"))
    };
    let texts = [
        format!("{json}\r\n").repeat(GAMES),
        format!("[{}]", vec![json.as_str(); GAMES].join(",\n")),
        format!("{}\n", replay.to_token().unwrap()).repeat(GAMES),
        format!("seed,moves,score\r\n{}", "42,\"D,L,D,R\",8\r\n".repeat(GAMES)),
        steps(|t| format!(r#"{{"board": {}, "move": "{}"}}"#, nested(&t.before), t.direction)),
        steps(|t| format!("{},{}", flat(&t.before, ","), t.direction)),
    ];
    let records = replay.to_binary().unwrap().repeat(GAMES);
    for input in texts.map(String::into_bytes).into_iter().chain([records]) {
        let whole = judged(&input, usize::MAX);
        assert!(whole.len() > 1 && whole.iter().all(Verdict::is_valid), "{}", whole[0]);
        for most_bytes in [1, 13] {
            assert!(judged(&input, most_bytes) == whole, "{most_bytes} at a time: {}", whole[0]);
        }
    }
}
