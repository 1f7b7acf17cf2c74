//! Claims of a board and a score, with no moves.

use std::collections::HashSet;

use crate::common::{board, codes, flat, game_under, judge, nested, read_from};
use tileproof_core::{Board, Direction, Position, RuleSet, Rules, Spawn, Tile};
use tileproof_record::{Replay, Spawns};
use tileproof_verify::{Status, Verdict, Verifier};

fn claim(board: Board, score: u64) -> Verdict {
    let mut replay = Replay::new(Rules::new(RuleSet::Classic, board.size()), Spawns::Unknown);
    replay.claims.board = Some(board);
    replay.claims.score = Some(score);
    Verifier::default().verify(&replay)
}

#[test]
fn every_position_of_a_game_is_consistent_and_implies_its_moves() {
    for (seed, size) in (1..=12).zip(["4x4", "3x3", "2x4", "4x5"].into_iter().cycle()) {
        for turn in game_under(Rules::new(RuleSet::Classic, size.parse().unwrap()), seed).1 {
            let verdict = claim(turn.after, turn.score);
            assert_eq!(
                (verdict.status(), verdict.moves()),
                (Status::Consistent, Some(turn.number as u64)),
                "{}",
                turn.after
            );
        }
    }
}

#[test]
fn on_2x2_every_reachable_claim_passes_with_few_others() {
    let rules = Rules::new(RuleSet::Classic, "2x2".parse().unwrap());
    let spawned = |position: Position| {
        let spawns = Vec::from_iter(
            position
                .board()
                .empty_cells()
                .flat_map(|cell| [Tile::TWO, Tile::FOUR].map(|tile| Spawn { cell, tile })),
        );
        spawns.into_iter().filter_map(move |spawn| {
            let mut next = position;
            next.place(spawn).ok().map(|()| next)
        })
    };
    let mut reached = HashSet::new();
    let mut waiting = Vec::from_iter(spawned(Position::new(rules)).flat_map(spawned));
    while let Some(position) = waiting.pop() {
        if !reached.insert((*position.board(), position.score())) {
            continue;
        }
        for direction in Direction::ALL {
            let mut slid = position;
            waiting.extend(slid.slide(direction).ok().into_iter().flat_map(|_| spawned(slid)));
        }
    }
    let boards = (0..7u32.pow(4)).map(|code| {
        Board::from_exponents(
            rules.size(),
            &[0, 1, 2, 3].map(|cell| (code / 7u32.pow(cell) % 7) as u8),
        )
        .unwrap()
    });
    let claims = boards.flat_map(|board| (0..=200).step_by(4).map(move |score| (board, score)));
    let accepted = HashSet::from_iter(
        claims.filter(|&(board, score)| claim(board, score).status() == Status::Consistent),
    );
    assert!(reached.is_subset(&accepted));
    assert_eq!((reached.len(), accepted.len() - reached.len()), (4560, 1766));
}

#[test]
fn the_top_score_of_4x4_needs_sixteen_fours() {
    let top = board("131072 65536 32768 16384 / 1024 2048 4096 8192 / 512 256 128 64 / 4 8 16 32");
    assert_eq!(claim(top, 3_932_100).fours(), Some(16));
    assert_eq!(codes(&claim(top, 3_932_104)), ["impossible_score"]);
}

#[test]
fn boards_that_no_game_reaches() {
    for rows in [
        "2048 . . . / . . . . / . . . . / . . . .",
        "262144 2 . . / . . . . / . . . . / . . . .",
        "131072 131072 2 . / . . . . / . . . . / . . . .",
        "8 16 32 64 / 16 2 4 8 / 32 4 2 16 / 64 8 16 32",
        ". . . . / . 8 . . / . . 2 . / . . . .",
    ] {
        assert!(
            codes(&claim(board(rows), board(rows).score_ceiling() - 8))
                .contains(&"impossible_board"),
            "{rows}"
        );
    }
}

#[test]
fn the_rules_bound_the_claim() {
    let with = |more| codes(&judge(format!(r#"{{"board": "8 2 / 4 .", {more}}}"#)));
    assert!(with(r#""score": 20, "four_percent": 0, "moves": 5, "max_tile": 8"#).is_empty());
    assert_eq!(with(r#""score": 16, "four_percent": 0"#), ["impossible_score"]);
    assert_eq!(with(r#""score": 20, "four_percent": 100"#), ["impossible_score"]);
    assert_eq!(with(r#""score": 20, "moves": 6"#), ["move_count_mismatch"]);
    assert_eq!(with(r#""score": 20, "size": "4x4""#), ["impossible_board"]);
    assert_eq!(with(r#""score": 20, "rules": "tutorial""#), ["unsupported"]);
}

#[test]
fn a_leaderboards_export_is_read_as_claims() {
    let games = [1, 2, 3].map(|seed| game_under(Rules::default(), seed).0);
    let cells = Vec::from_iter((0..16).map(|cell| format!("t{cell}"))).join(",");
    let rows = |row: &dyn Fn(&tileproof_core::Game) -> String| games.each_ref().map(row).join("\n");
    for export in [
        format!(
            "Rank,Name,Score,Board\n{}",
            rows(&|g| format!(
                "1,x,\"{},{:03}\",\"{}\"",
                g.score() / 1000,
                g.score() % 1000,
                nested(g.board())
            ))
        ),
        format!(
            "seed\tmoves\tscore\tboard\n{}",
            rows(&|g| format!("{}\t{}\t{}\t{}", g.seed(), g.moves().len(), g.score(), g.board()))
        ),
        format!("score,{cells}\n{}", rows(&|g| format!("{},{}", g.score(), flat(g.board(), ",")))),
        rows(&|g| format!(r#"{{"score": {}, "board": [{}]}}"#, g.score(), flat(g.board(), ","))),
    ] {
        let found = Vec::from_iter(
            read_from(&export).iter().map(|verdict| (verdict.status(), verdict.moves())),
        );
        assert_eq!(
            found,
            games.each_ref().map(|game| (Status::Consistent, Some(game.moves().len() as u64))),
            "{export}"
        );
    }
}

#[test]
fn a_claim_that_is_stated_twice_must_be_true_both_times() {
    let further = |claims: &str| {
        let first = r#"{"board": "8 2 / 4 .", "score": 20, "max_tile": 8, "moves": 5}"#;
        let replay = first.parse::<Replay>().unwrap().with_claims(claims).unwrap();
        codes(&Verifier::default().verify(&replay))
    };
    assert_eq!(further(r#"{"score": 20, "board": "8 2 / 4 ."}"#), [""; 0]);
    assert_eq!(further(r#"{"score": 16}"#), ["score_mismatch"]);
    assert_eq!(further(r#"{"max_tile": 16}"#), ["max_tile_mismatch"]);
    assert_eq!(further(r#"{"move_count": 4}"#), ["move_count_mismatch"]);
    assert_eq!(further(r#"{"board": "8 4 / 2 ."}"#), ["board_mismatch"]);
}
