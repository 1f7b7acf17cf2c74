//! Times tileproof beside a textbook verifier and a checker for each step log. The contenders take turns, and
//! every answer is checked.

mod baseline;
mod checkers;
mod contender;
mod games;
mod logs;
mod process;
mod step_logs;

use std::hint::black_box;

use baseline::Baseline;
use contender::{Contender, ROUNDS, medians};
use games::{Games, Log};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::{RuleSet, Rules};
use tileproof_verify::{Verdict, Verifier};

const GAMES: u64 = 20_000;
/// A file holds the games this many times over.
const COPIES: u64 = 15;

/// The library's batch call, on batches as large as the reader's.
fn batch<'a>(name: &str, games: &'a Games, verifier: &'a Verifier) -> Contender<'a> {
    let confirm = |batch| verifier.verify_batch(batch).iter().map(confirmed).sum::<u64>();
    Contender::new(name, games.moves, games.points, move || {
        games.entries.chunks(1024).map(confirm).sum()
    })
}

fn confirmed(verdict: &Verdict) -> u64 {
    verdict.score().filter(|_| verdict.is_valid()).unwrap_or(0)
}

/// What no verifier can skip: each game's key, and a word for each spawn.
fn floor(games: &Games) -> u64 {
    let mut words = vec![0; 1 << 16];
    let spawns = games.replays().map(|replay| {
        let words = &mut words[..(replay.events.len() + 2) * 4];
        ChaCha8Rng::from_seed(replay.seed().unwrap().key()).fill_bytes(words);
        black_box(words).len() as u64 / 4
    });
    spawns.sum()
}

/// `seeded` or `steps` as an argument runs that half alone.
fn main() {
    let wants_only = |half: &str| std::env::args().any(|argument| argument == half);
    if !wants_only("steps") {
        time_seeded_games();
    }
    if !wants_only("seeded") {
        step_logs::time_all();
    }
}

fn time_seeded_games() {
    let sized = |size: &str| Rules::new(RuleSet::Classic, size.parse().unwrap());
    let games = Games::play(GAMES, Rules::default(), Log::Seed);
    let logged = Games::play(GAMES / 10, Rules::default(), Log::Spawns);
    let skipping = Games::play(GAMES / 10, Rules::default(), Log::SkippedMoves);
    let small = Games::play(GAMES / 2, sized("3x3"), Log::Seed);
    let large = Games::play(20, sized("6x6"), Log::Seed);
    let lines = games.json_lines();
    let records = games.binary();
    let folder = tempfile::tempdir().unwrap();
    let json_file = folder.path().join("games.jsonl");
    let binary_file = folder.path().join("games.2048");
    std::fs::write(&json_file, lines.repeat(COPIES as usize)).unwrap();
    std::fs::write(&binary_file, records.repeat(COPIES as usize)).unwrap();

    let baseline = Baseline::new();
    let verifier = Verifier::default().without_ids();
    let with_ids = Verifier::default();
    let command = |name, flags, file| {
        Contender::new(name, games.moves * COPIES, GAMES * COPIES, move || {
            process::run(flags, file)
        })
    };
    let contenders = [
        Contender::new("baseline", games.moves, games.points, || baseline.verify(&lines)),
        Contender::new(
            "floor: keys and rand_chacha in bulk",
            games.moves,
            games.moves + 2 * GAMES,
            || floor(&games),
        ),
        batch("library batch", &games, &verifier),
        batch("library batch, with ids", &games, &with_ids),
        Contender::new("one game at a time", games.moves, games.points, || {
            games.replays().map(|game| confirmed(&verifier.verify(game))).sum()
        }),
        command("`.2048`, `--quiet --jobs 1`", "--quiet --jobs 1", &binary_file),
        command("`.2048`, `--json --jobs 1`", "--json --jobs 1", &binary_file),
        command("`.2048`, `--quiet --jobs 2`", "--quiet --jobs 2", &binary_file),
        command("JSON Lines, `--quiet --jobs 1`", "--quiet --jobs 1", &json_file),
        command("JSON Lines, `--json --jobs 1`", "--json --jobs 1", &json_file),
        command("JSON Lines, `--quiet --jobs 2`", "--quiet --jobs 2", &json_file),
        batch("logged spawns", &logged, &verifier),
        batch("skipped moves", &skipping, &verifier),
        batch("3x3", &small, &verifier),
        batch("6x6", &large, &verifier),
    ];
    let times = medians(&contenders);
    println!(
        "{GAMES} games of {:.0} moves on average; medians of {ROUNDS} rounds\n",
        games.moves as f64 / GAMES as f64
    );
    println!("| Contender | ns a move | Times the baseline |\n| --- | ---: | ---: |");
    for (contender, time) in contenders.iter().zip(&times) {
        println!("| {} | {time:.2} | {:.2} |", contender.name, times[0] / time);
    }
    println!();
    for copies in [COPIES, COPIES * 10] {
        let peak = process::peak_memory(lines.as_bytes(), copies, GAMES * copies);
        println!(
            "peak memory at {} games: {}",
            GAMES * copies,
            peak.map_or("unknown".into(), |mib| format!("{mib:.1} MiB"))
        );
    }
}
