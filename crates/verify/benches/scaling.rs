//! How time and memory grow, for each format, with ten times the games or ten times the moves.

#[path = "../tests/checks/common/mod.rs"]
mod common;

use std::time::Instant;

use common::writers::{oispa_v1, rpl1, tcg, verse_new, verse_old};
use common::{Turn, flat, game_under, nested};
use tileproof_core::{RuleSet, Rules};
use tileproof_record::Replay;
use tileproof_verify::{Run, Status};

/// A format's name, whether it holds a long game on a large board, and a game in it.
type Writer = (&'static str, bool, fn(u64, &[Turn]) -> Vec<u8>);

fn replay(seed: u64, turns: &[Turn]) -> Replay {
    let mut replay = Replay::new(
        Rules::new(RuleSet::Classic, turns[0].before.size()),
        tileproof_core::Seed::from(seed),
    );
    replay.events = turns.iter().map(|turn| turn.direction).collect();
    replay
}

fn line(text: String) -> Vec<u8> {
    (text + "\n").into()
}

fn lines(turns: &[Turn], text: impl Fn(&Turn) -> String) -> Vec<u8> {
    turns.iter().flat_map(|turn| line(text(turn))).collect()
}

const WRITERS: &[Writer] = &[
    ("json", true, |seed, turns| line(replay(seed, turns).to_json().unwrap())),
    ("binary", true, |seed, turns| replay(seed, turns).to_binary().unwrap()),
    ("token", true, |seed, turns| line(replay(seed, turns).to_token().unwrap())),
    ("table", true, |seed, turns| {
        let moves = String::from_iter(turns.iter().map(|turn| turn.direction.letter()));
        line(format!("seed,size,moves\n{seed},{},{moves}", turns[0].before.size()))
    }),
    ("verse-new", true, |_, turns| line(verse_new(turns))),
    ("verse-old", false, |_, turns| line(verse_old(turns))),
    ("next-rpl1", true, |_, turns| line(rpl1(turns, &[]))),
    ("oispa-v1", true, |_, turns| line(oispa_v1(turns))),
    ("tcg", false, |_, turns| line(tcg(turns))),
    ("gamestate", false, |_, turns| {
        let cells = common::rows(&turns[9].after.transposed()).into_iter().map(|column| {
            Vec::from_iter(
                column
                    .into_iter()
                    .map(|value| (value > 0).then(|| serde_json::json!({"value": value}))),
            )
        });
        line(
            serde_json::json!({"grid": {"cells": Vec::from_iter(cells)}, "score": turns[9].score})
                .to_string(),
        )
    }),
    ("steps, JSON Lines", true, |_, turns| {
        lines(turns, |t| {
            format!(r#"{{"board": {}, "move": "{}"}}"#, nested(&t.before), t.direction)
        })
    }),
    ("steps, CSV", true, |_, turns| {
        lines(turns, |t| format!("{},{}", flat(&t.before, ","), t.direction))
    }),
    ("steps, text", true, |_, turns| {
        lines(turns, |t| format!("{}\n{}", t.before.to_string().replace(" / ", "\n"), t.direction))
    }),
];

/// The least seconds of three runs, and the most bytes held at once.
fn cost(file: &[u8], games: u64) -> [f64; 2] {
    let run = || {
        let mut run = Run::default();
        run.read(file, "file").for_each(drop);
        assert_eq!(run.count(Status::Valid) + run.count(Status::Consistent), games);
    };
    let seconds = [(); 3].map(|()| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64()
    });
    [
        seconds.into_iter().fold(f64::MAX, f64::min),
        allocation_counter::measure(run).bytes_max as f64,
    ]
}

fn growth(usual: [f64; 2], tenfold: [f64; 2]) -> String {
    format!(
        "{:.1} | {:.1} | {:.1}",
        tenfold[0] / usual[0],
        tenfold[1] / usual[1],
        tenfold[1] / f64::from(1 << 20)
    )
}

fn main() {
    let games = Vec::from_iter((1..=200).map(common::turns));
    let long = game_under(Rules::new(RuleSet::Classic, "8x8".parse().unwrap()), 1).1;
    println!(
        "| Format | 10x the games: time | memory | MiB | 10x the moves: time | memory | MiB |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (name, holds_long_games, write) in WRITERS {
        let file =
            Vec::from_iter(games.iter().zip(1..).flat_map(|(turns, seed)| write(seed, turns)));
        let more_games = growth(cost(&file, 200), cost(&file.repeat(10), 2000));
        let more_moves = holds_long_games
            .then(|| growth(cost(&write(1, &long[..2000]), 1), cost(&write(1, &long), 1)));
        println!("| {name} | {more_games} | {} |", more_moves.unwrap_or("| |".into()));
    }
}
