//! The binary, as a whole process.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

fn verify(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tileproof"));
    command.arg("verify").args(flags.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The number of games that the summary calls valid.
fn valid_games(output: std::process::Output) -> u64 {
    let summary = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{summary}");
    summary.split(' ').nth(2).unwrap().parse().unwrap()
}

/// Verifies a file. A report of each game is written, and thrown away.
pub(crate) fn run(flags: &str, file: &Path) -> u64 {
    let report = if flags.contains("--quiet") { Stdio::piped() } else { Stdio::null() };
    valid_games(verify(flags).arg(file).stdout(report).output().unwrap())
}

/// The peak memory in MiB, where the system tells it, of verifying `copies` of `games` as one stream.
pub(crate) fn peak_memory(games: &[u8], copies: u64, expected: u64) -> Option<f64> {
    let child = verify("--json -").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    (0..copies).for_each(|_| child.stdin.as_ref().unwrap().write_all(games).unwrap());
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()));
    assert_eq!(valid_games(child.wait_with_output().unwrap()), expected);
    let kib: f64 = status.ok()?.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    Some(kib / 1024.0)
}
