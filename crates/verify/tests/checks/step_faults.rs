//! Whatever is corrupted in a column that a log is judged by, the log is not valid.

use crate::common::{
    Turn, codes, flat, game_under, judge, judge_under, nested, policy, read_from, rows, turns,
};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tileproof_core::{Board, Direction, Rules, Tile};
use tileproof_logs::{ReadOptions, Reader};
use tileproof_verify::{Policy, Run, Status, Verifier};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Column {
    Before,
    Move,
    Reward,
    After,
    Score,
    MaxTile,
    Mask,
    Over,
}
use Column::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Damage {
    WrongValue,
    WrongType,
    MissingPart,
}
use Damage::*;

/// A shape's name, its columns, and how it writes rows of their names and values, which are JSON.
type Shape = (&'static str, &'static [Column], fn(&[&str], &[Vec<String>]) -> String);

const BOTH_BOARDS: &[Column] = &[Before, Mask, Move, Reward, After, Score, MaxTile, Over];
const BOARD_BEFORE: &[Column] = &[Before, Mask, Move, Reward, Score];
const BOARD_AFTER: &[Column] = &[Move, After, Reward, Score, MaxTile, Over];

const SHAPES: &[Shape] = &[
    ("JSON Lines with both boards", BOTH_BOARDS, json_lines),
    ("JSON Lines with the board before", BOARD_BEFORE, json_lines),
    ("JSON Lines with the board after", BOARD_AFTER, json_lines),
    ("a list of steps in an object", BOTH_BOARDS, |names, rows| {
        format!("{{\"steps\": [{}]}}", json_lines(names, rows).trim_end().replace('\n', ",\n"))
    }),
    ("parallel lists", BOTH_BOARDS, |names, rows| {
        let list =
            |column: usize| Vec::from_iter(rows.iter().map(|row| row[column].as_str())).join(", ");
        let lists = names
            .iter()
            .enumerate()
            .map(|(column, name)| format!("\"{name}\": [{}]", list(column)));
        format!("{{{}}}", Vec::from_iter(lists).join(",\n"))
    }),
    ("CSV with both boards", BOTH_BOARDS, csv),
    ("CSV with the board before", BOARD_BEFORE, csv),
    ("CSV with the board after", BOARD_AFTER, csv),
    ("a logger's lines", &[Before, Move, After, Score, Over], |names, rows| {
        let line = |row: &Vec<String>| {
            let pairs = names
                .iter()
                .zip(row)
                .map(|(name, value)| format!(" {name}={}", value.replace('"', "")));
            format!("INFO{}\n", String::from_iter(pairs))
        };
        rows.iter().map(line).collect()
    }),
    ("drawn boards", &[Move, After, Score], |_, rows| {
        let screen = |row: &Vec<String>| {
            let grid = row[1].replace("], [", "\n").replace(['[', ']', ',', '"'], "");
            format!(
                "Move: {}\n{grid}\nScore: {}\n\n",
                row[0].replace('"', ""),
                row[2].replace('"', "")
            )
        };
        rows.iter().map(screen).collect()
    }),
];

fn json_lines(names: &[&str], rows: &[Vec<String>]) -> String {
    let object = |row: &Vec<String>| {
        let members = names.iter().zip(row).map(|(name, value)| format!("\"{name}\": {value}"));
        format!("{{{}}}\n", Vec::from_iter(members).join(", "))
    };
    rows.iter().map(object).collect()
}

fn csv(names: &[&str], rows: &[Vec<String>]) -> String {
    let line = |row: &Vec<String>| {
        Vec::from_iter(row.iter().map(|value| format!("\"{}\"", value.replace('"', "")))).join(",")
            + "\n"
    };
    format!("{}\n{}", names.join(","), String::from_iter(rows.iter().map(line)))
}

fn name(column: Column, columns: &[Column]) -> &'static str {
    match column {
        After if columns.contains(&Before) => "next_board",
        Before | After => "board",
        Move => "move",
        Reward => "reward",
        Score => "score",
        MaxTile => "max_tile",
        Mask => "legal_moves",
        Over => "game_over",
    }
}

fn cell(column: Column, turn: &Turn, damage: Option<Damage>) -> String {
    let largest = turn.after.max_tile().unwrap().value();
    let mut board = if column == Before { turn.before } else { turn.after };
    let names = |is_listed: &dyn Fn(Direction) -> bool| {
        format!(
            "{:?}",
            Vec::from_iter(
                Direction::ALL.into_iter().filter(|&each| is_listed(each)).map(Direction::name)
            )
        )
    };
    let is_legal = |direction| turn.before.legal_moves().contains(direction);
    match (column, damage) {
        (Before | After, None) => nested(&board),
        (Before | After, Some(WrongValue)) => {
            let cell = board.size().cells().nth(turn.number % 16).unwrap();
            board.set(
                cell,
                Some(if turn.number.is_multiple_of(2) {
                    Tile::WINNING
                } else {
                    Tile::from_value(4096).unwrap()
                }),
            );
            nested(&board)
        }
        (Before | After, Some(MissingPart)) => format!("{:?}", &rows(&board)[..3]),
        (Move, None) => format!("\"{}\"", turn.direction),
        (Move, Some(WrongValue)) => {
            let is_another_game =
                |other: &Direction| turn.before.slide(*other).board.spawn_in(&turn.after).is_some();
            let mut others = Direction::ALL.into_iter().cycle().skip(turn.direction as usize + 1);
            format!("\"{}\"", others.find(|other| !is_another_game(other)).unwrap())
        }
        (Move, Some(MissingPart)) => format!("\"{}\"", &turn.direction.name()[1..]),
        (Reward, None) => turn.points.to_string(),
        (Reward, Some(WrongValue)) => (turn.points + 2).to_string(),
        (Score, None) => turn.score.to_string(),
        (Score, Some(WrongValue)) => (turn.score + 4002).to_string(),
        (MaxTile, None) => largest.to_string(),
        (MaxTile, Some(WrongValue)) => (largest * 64).to_string(),
        (Mask, None) => names(&is_legal),
        (Mask, Some(WrongValue)) => {
            names(&|each| is_legal(each) != (each as usize == turn.number % 4))
        }
        (Mask, Some(MissingPart)) => names(&|each| is_legal(each) && each != turn.direction),
        (Over, None) => turn.over.to_string(),
        (Over, Some(WrongValue)) => (!turn.over).to_string(),
        (Reward | Score | MaxTile | Over, Some(MissingPart)) => "-0.5".into(),
        (_, Some(WrongType)) => "\"lots\"".into(),
    }
}

fn write(
    (_, columns, write): Shape,
    game: &[Turn],
    damage: impl Fn(Column, &Turn) -> Option<Damage>,
) -> String {
    let row = |turn: &Turn| {
        Vec::from_iter(columns.iter().map(|&column| cell(column, turn, damage(column, turn))))
    };
    let mut rows = Vec::from_iter(game.iter().map(row));
    if !columns.contains(&Before) {
        let opening = Turn { after: game[0].before, points: 0, score: 0, over: false, ..game[0] };
        let first = columns.iter().map(|&column| {
            if column == Move { "null".into() } else { cell(column, &opening, None) }
        });
        rows.insert(0, first.collect());
    }
    write(&Vec::from_iter(columns.iter().map(|&column| name(column, columns))), &rows)
}

fn status(policy: Policy, log: &str) -> Status {
    let mut run = Run::new(Verifier::new(policy));
    run.read(log.as_bytes(), "log").count();
    run.status()
}

/// `only` is the damaged step, unless all are.
fn gives_another_game(
    (name, columns, _): Shape,
    column: Column,
    damage: Damage,
    only: Option<usize>,
    steps: usize,
) -> bool {
    match (column, damage) {
        // No board shows where the last move led, so any value may stand in its place.
        (Move, _) if only == Some(steps) && !columns.contains(&After) => true,
        // The moves have other names, each its own.
        (Move, MissingPart) => only.is_none(),

        // The log lacks its last board, and has a word of prose.
        (After, WrongType) => only == Some(steps) && name == "drawn boards",
        _ => false,
    }
}

#[test]
fn no_corruption_of_a_cell_or_a_column_is_valid() {
    const TRIALS: usize = 5;
    let mut random = ChaCha8Rng::seed_from_u64(2048);
    let mut below = |count: usize| random.next_u32() as usize % count;
    let mut passed = Vec::new();
    for &shape in SHAPES {
        for (&column, damage) in shape
            .1
            .iter()
            .flat_map(|column| [WrongValue, WrongType, MissingPart].map(|damage| (column, damage)))
        {
            for trial in 0..TRIALS {
                let mut game = turns(below(1000) as u64);
                game.truncate(if trial == 4 { usize::MAX } else { 8 + below(24) });
                let only =
                    [None, Some(1), Some(game.len()), Some(1 + below(game.len()))][trial.min(3)];
                if gives_another_game(shape, column, damage, only, game.len()) {
                    continue;
                }
                let log = write(shape, &game, |each, turn| {
                    (each == column && only.is_none_or(|only| only == turn.number))
                        .then_some(damage)
                });
                if status(policy(if column == Reward { "check_rewards" } else { "" }), &log)
                    == Status::Valid
                {
                    passed.push(format!(
                        "{}: {damage:?} in {column:?} at {only:?} of {}",
                        shape.0,
                        game.len()
                    ));
                }
            }
        }
    }
    assert!(passed.is_empty(), "{}", passed.join("\n"));
}

#[test]
fn an_honest_log_of_any_length_is_valid() {
    let mut refused = Vec::new();
    for &shape in SHAPES {
        for (seed, length) in (0..).zip((1..=12).cycle().take(36).chain([usize::MAX; 2])) {
            let game = turns(seed);
            let verdicts = read_from(write(shape, &game[..length.min(game.len())], |_, _| None));
            if verdicts.len() != 1 || !verdicts[0].is_valid() || !verdicts[0].unchecked().is_empty()
            {
                refused.push(format!("{}, seed {seed}, {length} moves: {}", shape.0, verdicts[0]));
            }
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}

#[test]
fn the_explained_reading_gives_the_same_verdicts_as_a_policy() {
    for &shape in SHAPES {
        let log = write(shape, &turns(3), |column, turn| {
            (column == Score && turn.number == 9).then_some(WrongValue)
        });
        let mut options = ReadOptions::default();
        let (sender, explanations) = std::sync::mpsc::channel();
        options.explanations = Some(sender);
        Reader::new(log.as_bytes(), "log", &options).count();
        let explanation = explanations.try_recv().unwrap();
        let pinned = Policy::from_toml(explanation.as_bytes()).unwrap();
        // A field that the policy names gets no advice on how else to read it.
        let without_advice = |verdicts: Vec<tileproof_verify::Verdict>| {
            let mut json = serde_json::json!(verdicts);
            for verdict in json.as_array_mut().unwrap() {
                for problem in verdict["problems"].as_array_mut().unwrap() {
                    problem["message"].take();
                }
            }
            json
        };
        assert_eq!(
            without_advice(judge_under(pinned, &log)),
            without_advice(read_from(&log)),
            "{}\n{explanation}",
            shape.0
        );
    }
}

#[test]
fn a_file_cut_anywhere_blames_no_engine() {
    for &shape in
        SHAPES.iter().filter(|shape| !shape.0.contains("drawn") && !shape.0.contains("logger"))
    {
        let log = write(shape, &turns(4)[..20], |_, _| None);
        for cut in (log.len() - 250..log.len() - 1).step_by(3) {
            let verdicts = read_from(&log[..cut]);
            let blamed = verdicts.iter().find(|verdict| verdict.status() == Status::Invalid);
            assert!(
                blamed.is_none(),
                "{}: {:?}\n{}",
                shape.0,
                &log[cut - 60..cut],
                blamed.unwrap()
            );
        }
    }
}

#[test]
fn thousands_of_environments_are_told_apart_with_or_without_an_id() {
    const ENVIRONMENTS: usize = 16_384;
    let opening = |seed: usize| {
        let mut game = tileproof_core::Game::new(Rules::default(), (seed as u64).into());
        [(); 2].map(|()| {
            let before = *game.board();
            let direction = game.legal_moves().iter().next().unwrap();
            game.play(direction).unwrap();
            format!("{},{direction},{}", flat(&before, " "), flat(game.board(), " "))
        })
    };
    let games = Vec::from_iter((0..ENVIRONMENTS).map(opening));
    for (id, environments) in [("env", 2048), ("w", 2048), ("", ENVIRONMENTS)] {
        let mut log = format!("{id},board,move,next_board\n");
        for (step, env) in (0..2).flat_map(|step| (0..environments).map(move |env| (step, env))) {
            let env_cell = if id.is_empty() { String::new() } else { env.to_string() };
            log += &format!("{env_cell},{}\n", games[env][step]);
        }
        let verdicts = read_from(log);
        assert_eq!(verdicts.len(), environments, "{id:?}: {}", verdicts[0]);
        assert!(verdicts.iter().all(|verdict| verdict.is_valid() && verdict.moves() == Some(2)));
    }
}

#[test]
fn one_json_value_over_the_limit_is_refused_as_a_file() {
    let step = write(SHAPES[0], &turns(1)[..1], |_, _| None).replace('\n', ",");
    let log = format!("{{\"steps\": [{}{{}}]}}", step.repeat((5 << 20) / step.len()));
    let mut options = ReadOptions::default();
    options.max_size = 1 << 20;
    let error = Reader::new(log.as_bytes(), "log", &options).single().unwrap_err();
    assert!(error.to_string().contains("the file is one JSON value"), "{error}");
}

#[test]
fn boards_that_were_logged_without_a_copy_are_named_as_such() {
    let game = turns(1);
    let last = game[30].after;
    let all_the_last =
        Vec::from_iter(game[..31].iter().map(|turn| Turn { before: last, after: last, ..*turn }));
    let each_the_next =
        Vec::from_iter(game[..31].iter().map(|turn| Turn { before: turn.after, ..*turn }));
    for game in [all_the_last, each_the_next] {
        let verdict = judge(write(SHAPES[0], &game, |_, _| None));
        assert!(verdict.to_string().contains("without a copy"), "{verdict}");
    }
}

#[test]
fn one_score_that_is_the_sum_of_the_tiles_is_no_pattern() {
    let mut game = turns(2)[..30].to_vec();
    game[20].score = game[20].after.tile_sum();
    assert!(!codes(&judge(write(SHAPES[0], &game, |_, _| None))).contains(&"score_is_tile_sum"));
    for turn in &mut game {
        turn.score = turn.after.tile_sum();
    }
    assert_eq!(codes(&judge(write(SHAPES[0], &game, |_, _| None)))[0], "score_is_tile_sum");
}

#[test]
fn spawns_that_chance_does_not_give_are_a_problem_unless_allowed() {
    let play = |pick: fn(&Board, &Board, usize) -> usize, seed| {
        let mut board = game_under(Rules::default(), seed).1[0].before;
        let mut log = String::new();
        for number in 0..150 {
            let Some(direction) =
                board.legal_moves().iter().nth(number % board.legal_moves().iter().count().max(1))
            else {
                break;
            };
            let before = board;
            let mut after = board.slide(direction).board;
            let cell =
                after.empty_cells().nth(pick(&before, &after, number * 7919 % 1009)).unwrap();
            after.set(cell, Some(if number % 10 == 3 { Tile::FOUR } else { Tile::TWO }));
            log += &format!(
                "{{\"game\": {seed}, \"board\": {}, \"next_board\": {}}}\n",
                nested(&before),
                nested(&after)
            );
            board = after;
        }
        log
    };
    let last_cell = play(|_, slid, _| slid.empty_cells().count() - 1, 1);
    assert_eq!(codes(&judge(&last_cell)), ["spawn_cell_bias"]);
    assert_eq!(status(policy("allow=spawn_cell_bias"), &last_cell), Status::Valid);

    let by_old_count =
        |seed| play(|before, _, draw| draw % before.empty_cells().count().max(1), seed);
    assert_eq!(
        status(Policy::default(), &String::from_iter((0..60).map(by_old_count))),
        Status::Invalid
    );
}
