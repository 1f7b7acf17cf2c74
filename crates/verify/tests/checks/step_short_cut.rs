//! A log of regular rows gets the verdicts that it would get if each row were read in full.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::{Direction, RuleSet, Rules};
use tileproof_record::{ReadOptions, Reader};
use tileproof_verify::Run;

use crate::common::{Turn, flat, game_under, judge_all, nested};

/// A header, and a row of a game. Each has a field `at`, whose value is `@`.
type Shape = (&'static str, fn(usize, &Turn) -> String);

const SHAPES: [Shape; 4] = [
    ("", |game, t| {
        let legal = Vec::from_iter(t.before.legal_moves().iter().map(Direction::name));
        format!(
            r#"{{"game": {game}, "board": {}, "legal_moves": {legal:?}, "move": "{}", "next_board": {}, "reward": {}.0, "score": {}, "over": {}, "at": "@"}}"#,
            nested(&t.before),
            t.direction,
            nested(&t.after),
            t.points,
            t.score,
            t.over
        )
    }),
    ("", |game, t| {
        let mask = Direction::ALL.map(|each| u8::from(t.before.legal_moves().contains(each)));
        let largest = t.before.max_tile().unwrap();
        format!(
            r#"{{"env": {game}, "obs": {}, "mask": {mask:?}, "action": {}, "score": {}, "max_tile": {largest}, "done": {}, "at": "@"}}"#,
            nested(&t.before),
            t.direction as u8,
            t.score - t.points,
            u8::from(t.over)
        )
    }),
    ("game,step,at,board,move,reward,score,won\r\n", |game, t| {
        format!(
            "{game},{},@,\"{}\",{},{},{},False\r",
            t.number,
            nested(&t.after),
            t.direction.letter(),
            t.points + 1,
            t.score
        )
    }),
    ("", |game, t| {
        format!("{game};@;{};{};{}", flat(&t.before, ";"), t.direction as u8 + 1, t.score)
    }),
];

/// The rows of some games, with moves that change nothing among them.
fn rows(
    row: fn(usize, &Turn) -> String,
    size: &str,
    seeds: [u64; 3],
    take_turns: bool,
) -> Vec<String> {
    let mut rows = Vec::new();
    for (game, seed) in seeds.into_iter().enumerate() {
        for turn in
            game_under(Rules::new(RuleSet::Classic, size.parse().unwrap()), seed).1.iter().take(90)
        {
            let idle = Direction::ALL.into_iter().find(|&each| !turn.before.slide(each).changed);
            if let Some(direction) = idle.filter(|_| turn.number % 7 == 0) {
                let score = turn.score - turn.points;
                rows.push((
                    turn.number,
                    row(
                        game,
                        &Turn {
                            direction,
                            after: turn.before,
                            points: 0,
                            score,
                            over: false,
                            ..*turn
                        },
                    ),
                ));
            }
            rows.push((turn.number, row(game, turn)));
        }
    }
    if take_turns {
        rows.sort_by_key(|(number, _)| *number);
    }
    rows.into_iter().map(|(_, row)| row + "\n").collect()
}

fn folded_steps(log: &str) -> usize {
    let entries = Reader::new(log.as_bytes(), "log", &ReadOptions::default()).entries();
    entries.flat_map(|entry| entry.replay).map(|replay| replay.events.folded().1.len()).sum()
}

#[test]
fn whatever_is_corrupted() {
    const WORDS: [&str; 12] =
        ["0", "1", "2", "3", "4", "8", "32768", "2.5", "-1", "true", "left", ""];
    let mut random = ChaCha8Rng::seed_from_u64(19);
    let mut below = |count: usize| random.next_u32() as usize % count;
    for trial in 0..160 {
        let (header, row) = SHAPES[trial % 4];
        let size = if trial % 4 < 3 && trial % 3 == 0 { "3x3" } else { "4x4" };
        let mut rows =
            rows(row, size, [(); 3].map(|()| below(1000) as u64), trial % 5 == 0 && trial % 4 < 3);
        let at = 12 + below(rows.len() - 12);
        match trial / 4 % 8 {
            0 => {}
            1 => drop(rows.remove(at)),
            2 => rows.insert(at, rows[at].clone()),
            _ => {
                let digits =
                    Vec::from_iter(rows[at].match_indices(char::is_numeric).map(|(at, _)| at));
                let digit = digits[below(digits.len())];
                rows[at].replace_range(digit..=digit, WORDS[below(WORDS.len())]);
            }
        }
        // No template takes two words for a value.
        let [regular, plain] =
            ["x", "x y"].map(|value| (header.to_owned() + &rows.concat()).replace('@', value));
        let verdicts = [&regular, &plain].map(|log| {
            Vec::from_iter(judge_all(log).iter().map(|each| serde_json::to_string(each).unwrap()))
        });
        assert_eq!(verdicts[0], verdicts[1], "trial {trial}, line {at}: {}", rows[at]);
        if trial < 4 {
            assert!(judge_all(&regular).iter().all(|verdict| verdict.is_valid()), "{verdicts:?}");
            assert!(
                folded_steps(&regular) * 10 > rows.len() * 8 && folded_steps(&plain) == 0,
                "{trial}"
            );
        }
    }
}

#[test]
fn on_any_number_of_threads() {
    let mut rows = rows(SHAPES[0].1, "4x4", [1, 2, 3], false);
    rows.insert(40, "{\"remark\": \"of another form\"}\n".into());
    rows[150] = rows[150].replace("[[", "[[1");
    let log = rows.concat().replace('@', "x").repeat(12);
    let verdicts = [0, 1, 3].map(|helpers| {
        let mut options = ReadOptions::default();
        options.helpers = helpers;
        let reader = Reader::new(log.as_bytes(), "log", &options);
        Vec::from_iter(Run::default().judge_all(reader, "log"))
    });
    assert_eq!(verdicts[0].iter().filter(|verdict| verdict.is_valid()).count(), 24);
    assert!(verdicts[0] == verdicts[1] && verdicts[0] == verdicts[2]);
}
