//! Times tileproof beside a textbook verifier and a checker for each step log. The contenders take turns, and
//! every answer is checked.

mod baseline;
mod games;
mod logs;
mod process;

use std::hint::black_box;
use std::time::Instant;

use baseline::Baseline;
use games::{Games, Log};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::{RuleSet, Rules};
use tileproof_verify::{Verdict, Verifier};

const GAMES: u64 = 20_000;
/// A file holds the games this many times over.
const COPIES: u64 = 15;
const ARRAY_COPIES: u64 = 4;
const ROUNDS: usize = 9;

struct Contender<'a> {
    name: &'static str,
    moves: u64,
    answer: u64,
    run: Box<dyn Fn() -> u64 + 'a>,
}

impl<'a> Contender<'a> {
    fn new(name: &'static str, moves: u64, answer: u64, run: impl Fn() -> u64 + 'a) -> Self {
        Self { name, moves, answer, run: Box::new(run) }
    }

    /// The library's batch call, on batches as large as the reader's.
    fn batch(name: &'static str, games: &'a Games, verifier: &'a Verifier) -> Self {
        let run = || {
            games
                .entries
                .chunks(1024)
                .map(|batch| verifier.verify_batch(batch).iter().map(confirmed).sum::<u64>())
                .sum()
        };
        Self::new(name, games.moves, games.points, run)
    }

    fn nanoseconds_a_move(&self) -> f64 {
        let start = Instant::now();
        assert_eq!((self.run)(), self.answer, "{}", self.name);
        start.elapsed().as_nanos() as f64 / self.moves as f64
    }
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

fn main() {
    let sized = |size: &str| Rules::new(RuleSet::Classic, size.parse().unwrap());
    let games = Games::play(GAMES, Rules::default(), Log::Seed);
    let logged = Games::play(GAMES / 10, Rules::default(), Log::Spawns);
    let skipping = Games::play(GAMES / 10, Rules::default(), Log::SkippedMoves);
    let (small, large) =
        (Games::play(GAMES / 2, sized("3x3"), Log::Seed), Games::play(20, sized("6x6"), Log::Seed));
    let (lines, records) = (games.json_lines(), games.binary());
    let folder = tempfile::tempdir().unwrap();
    let (json_file, binary_file) =
        (folder.path().join("games.jsonl"), folder.path().join("games.2048"));
    std::fs::write(&json_file, lines.repeat(COPIES as usize)).unwrap();
    std::fs::write(&binary_file, records.repeat(COPIES as usize)).unwrap();

    let [step_lines, step_table, arrays] =
        ["steps.jsonl", "steps.csv", "steps.npz"].map(|name| folder.path().join(name));
    std::fs::write(&step_lines, logs::json_lines(&games)).unwrap();
    std::fs::write(&step_table, logs::csv(&games)).unwrap();
    logs::write_npz(&games, ARRAY_COPIES as usize, &arrays);

    let (baseline, verifier, with_ids) =
        (Baseline::new(), Verifier::default().without_ids(), Verifier::default());
    let of_copies = |copies, name, flags, file| {
        Contender::new(name, games.moves * copies, GAMES * copies, move || {
            process::run(flags, file)
        })
    };
    let command = |name, flags, file| of_copies(COPIES, name, flags, file);
    let contenders = [
        Contender::new("baseline", games.moves, games.points, || baseline.verify(&lines)),
        Contender::new(
            "floor: keys and rand_chacha in bulk",
            games.moves,
            games.moves + 2 * GAMES,
            || floor(&games),
        ),
        Contender::batch("library batch", &games, &verifier),
        Contender::batch("library batch, with ids", &games, &with_ids),
        Contender::new("one game at a time", games.moves, games.points, || {
            games.replays().map(|game| confirmed(&verifier.verify(game))).sum()
        }),
        command("`.2048`, `--quiet --jobs 1`", "--quiet --jobs 1", &binary_file),
        command("`.2048`, `--json --jobs 1`", "--json --jobs 1", &binary_file),
        command("`.2048`, `--quiet --jobs 2`", "--quiet --jobs 2", &binary_file),
        command("JSON Lines, `--quiet --jobs 1`", "--quiet --jobs 1", &json_file),
        command("JSON Lines, `--json --jobs 1`", "--json --jobs 1", &json_file),
        command("JSON Lines, `--quiet --jobs 2`", "--quiet --jobs 2", &json_file),
        Contender::batch("logged spawns", &logged, &verifier),
        Contender::batch("skipped moves", &skipping, &verifier),
        Contender::batch("3x3", &small, &verifier),
        Contender::batch("6x6", &large, &verifier),
        Contender::new("steps, JSON Lines: its checker", games.moves, GAMES, || {
            logs::check_json_lines(&baseline, &step_lines)
        }),
        of_copies(1, "steps, JSON Lines, `--jobs 1`", "--quiet --jobs 1", &step_lines),
        of_copies(1, "steps, JSON Lines, `--jobs 2`", "--quiet --jobs 2", &step_lines),
        Contender::new("steps, CSV: its checker", games.moves, GAMES, || {
            logs::check_csv(&baseline, &step_table)
        }),
        of_copies(1, "steps, CSV, `--jobs 1`", "--quiet --jobs 1", &step_table),
        of_copies(1, "steps, CSV, `--jobs 2`", "--quiet --jobs 2", &step_table),
        of_copies(ARRAY_COPIES, "steps, `.npz`, `--jobs 1`", "--quiet --jobs 1", &arrays),
        of_copies(ARRAY_COPIES, "steps, `.npz`, `--jobs 2`", "--quiet --jobs 2", &arrays),
    ];

    let rounds = [(); ROUNDS].map(|()| contenders.each_ref().map(Contender::nanoseconds_a_move));
    let median = |contender: usize| {
        let mut times = rounds.map(|round| round[contender]);
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    };
    println!(
        "{GAMES} games of {:.0} moves on average; medians of {ROUNDS} rounds\n",
        games.moves as f64 / GAMES as f64
    );
    println!("| Contender | ns a move | Times the baseline |\n| --- | ---: | ---: |");
    for (index, contender) in contenders.iter().enumerate() {
        let time = median(index);
        println!("| {} | {time:.2} | {:.2} |", contender.name, median(0) / time);
    }
    let peak = process::peak_memory(&std::fs::read(&step_lines).unwrap(), 1, GAMES);
    println!(
        "\npeak memory on the step log of {} MB: {peak:.1?} MiB",
        step_lines.metadata().unwrap().len() / 1_000_000
    );
    for copies in [COPIES, COPIES * 10] {
        let peak = process::peak_memory(lines.as_bytes(), copies, GAMES * copies);
        println!(
            "peak memory at {} games: {}",
            GAMES * copies,
            peak.map_or("unknown".into(), |mib| format!("{mib:.1} MiB"))
        );
    }
}
