//! Times the whole process on each step log, beside a yardstick. The logs stay in `target/tmp`, for
//! profiling.

use std::fs;
use std::path::{Path, PathBuf};

use tileproof_core::Rules;

use crate::baseline::Baseline;
use crate::checkers::{check_csv, check_json_lines};
use crate::contender::{Contender, medians};
use crate::games::{Games, Log};
use crate::logs::{self, Extra};
use crate::process;

const GAMES: u64 = 4000;
/// Compact logs hold the games several times over, so that no run is mostly the start of a process.
const CSV_COPIES: u64 = 4;
const ARRAY_COPIES: u64 = 20;
const ONE_HOT_GAMES: u64 = 1000;
/// So many copies of the clean JSON log make a stream of over a gigabyte.
const STREAM_COPIES: u64 = 5;

fn saved(name: &str, log: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, log).unwrap();
    path
}

fn bytes(path: &Path) -> u64 {
    path.metadata().unwrap().len()
}

/// Prints a row of the table. The log has `units` of the kind that the yardstick counts.
fn compare(name: &str, yardstick: Contender, log: &Path, units: u64, games: u64) {
    let command = |flags| Contender::new(name, units, games, move || process::run(flags, log));
    let contenders = [yardstick, command("--quiet --jobs 1"), command("--quiet --jobs 2")];
    let [theirs, one, two] = medians(&contenders)[..] else { unreachable!("there are three") };
    let yardstick = &contenders[0].name;
    println!(
        "| {name} | {yardstick} | {theirs:.1} | {one:.1} | {:.2} | {:.2} |",
        theirs / one,
        one / two
    );
}

pub(crate) fn time_all() {
    let games = Games::play(GAMES, Rules::default(), Log::Seed);
    let baseline = Baseline::new();
    println!(
        "\n| Log | Yardstick | Its ns | tileproof's ns | Times the yardstick | Two threads, times one |\n\
         | --- | --- | ---: | ---: | ---: | ---: |"
    );
    for (name, file, extra) in [
        ("JSON Lines", "clean.jsonl", Extra::Nothing),
        ("JSON Lines with a timestamp and text", "timestamp.jsonl", Extra::TimestampAndText),
        ("JSON Lines with a UUID for each game", "uuid.jsonl", Extra::UuidAsGame),
        ("JSON Lines with a null", "null.jsonl", Extra::Null),
        ("JSON Lines with an object on some rows", "nested.jsonl", Extra::NestedOnSomeRows),
    ] {
        let log = saved(file, &logs::json_lines(&games, extra));
        let check = || check_json_lines(&baseline, &log);
        let checker = Contender::new("its checker, for a row", games.moves, GAMES, check);
        compare(name, checker, &log, games.moves, GAMES);
    }
    for (name, file, is_messy) in
        [("CSV", "clean.csv", false), ("CSV with a timestamp and text", "timestamp.csv", true)]
    {
        let log = saved(file, &logs::csv(&games, is_messy).repeat(CSV_COPIES as usize));
        let rows = games.moves * CSV_COPIES;
        let count = GAMES * CSV_COPIES;
        let checker =
            Contender::new("its checker, for a row", rows, count, || check_csv(&baseline, &log));
        compare(name, checker, &log, rows, count);
    }

    let clean = logs::json_lines(&games, Extra::Nothing);
    let json = saved("clean.jsonl", &clean);
    let few_games = Games::play(ONE_HOT_GAMES, Rules::default(), Log::Seed);
    for (name, log, count) in [
        ("Text grids", saved("grids.txt", &logs::text_grids(&games)), GAMES),
        (
            "One-hot boards in CSV",
            saved("one-hot.csv", &logs::one_hot_csv(&few_games)),
            ONE_HOT_GAMES,
        ),
    ] {
        let check = || check_json_lines(&baseline, &json);
        let checker = Contender::new("the JSON checker, for a byte", bytes(&json), GAMES, check);
        compare(name, checker, &log, bytes(&log), count);
    }

    let arrays = saved("steps.npz", "");
    let seeded = games.json_lines();
    logs::write_npz(&games, ARRAY_COPIES as usize, &arrays);
    let verify = || baseline.verify(&seeded);
    let verifier = Contender::new("the baseline, for a move", games.moves, games.points, verify);
    compare("`.npz`", verifier, &arrays, games.moves * ARRAY_COPIES, GAMES * ARRAY_COPIES);

    let peak = process::peak_memory(clean.as_bytes(), STREAM_COPIES, GAMES * STREAM_COPIES);
    let megabytes = bytes(&json) * STREAM_COPIES / 1_000_000;
    println!("\npeak memory on a step log of {megabytes} MB: {peak:.1?} MiB");
}
