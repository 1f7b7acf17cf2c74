//! The bugs that real engines have had, each in all four directions.

use crate::common::{board, codes, judge, judge_under, nested, policy};
use tileproof_core::Board;
use tileproof_core::Direction::{self, Down, Left, Right, Up};
use tileproof_verify::Verdict;

/// The log of one move to the left, turned each way. Rows not given are empty.
fn logs(before: &str, after: &str, more: &str) -> [String; 4] {
    let padded = |rows: &str| {
        let is_short = rows.split('/').next().unwrap().split_whitespace().count() == 4;
        board(
            &(rows.to_owned()
                + &" / . . . .".repeat(if is_short { 3 - rows.matches('/').count() } else { 0 })),
        )
    };
    type Turning = (Direction, fn(Board) -> Board);
    let turnings: [Turning; 4] = [
        (Left, |b| b),
        (Right, |b| b.mirrored()),
        (Up, |b| b.transposed()),
        (Down, |b| b.mirrored().transposed()),
    ];
    turnings.map(|(direction, turn)| {
        let before = nested(&turn(padded(before)));
        let after = nested(&turn(padded(after)));
        format!(r#"{{"board": {before}, "move": "{direction}", "next_board": {after}{more}}}"#)
    })
}

#[track_caller]
fn assert_finds(code: &str, before: &str, after: &str, more: &str) -> Verdict {
    let verdicts = logs(before, after, more).map(judge);
    for verdict in &verdicts {
        let in_play = verdict.problems().iter().filter(|problem| problem.move_number() == Some(1));
        assert_eq!(
            Vec::from_iter(in_play.map(|problem| problem.code().name())).join(" "),
            code,
            "{:?}",
            verdict.problems()
        );
        assert_eq!(verdict.is_valid(), code.is_empty(), "{:?}", verdict.problems());
    }
    verdicts[0].clone()
}

#[test]
fn a_new_tile_merges_again() {
    let verdict = assert_finds("double_merge", "4 4 8 16", "32 . . . / . . . 2", "");
    insta::assert_snapshot!(verdict.problems()[0], @"move 1: a tile merged twice in one move: left turns `4 4 8 16` into `8 8 16 .`, not `32 . . .`");
    assert_eq!(assert_finds("", "4 4 8 16", "8 8 16 2", "").score(), Some(8));
}

#[test]
fn only_one_pair_of_a_line_merges() {
    assert_finds("missed_merge", "8 8 8 8", "16 8 8 2", "");
    assert_finds("missed_merge", ". 2 . 2", "2 2 . . / . 2 . .", "");
    assert_eq!(assert_finds("", "8 8 8 8", "16 16 . 2", "").score(), Some(32));
}

#[test]
fn the_wrong_pair_merges() {
    assert_finds("wrong_pair_merged", "16 16 16 .", "16 32 . 2", "");
    assert_eq!(assert_finds("", "16 16 16 .", "32 16 . 2", "").score(), Some(32));
}

#[test]
fn a_tile_spawns_after_a_move_that_changes_nothing() {
    assert_finds("spawn_after_no_op", "4 2 . . / 8 . . .", "4 2 . . / 8 . . 2", "");
    let skipped = assert_finds("", "4 2 . . / 8 . . .", "4 2 . . / 8 . . .", "");
    assert_eq!((skipped.moves(), skipped.skipped()), (Some(0), 1));
}

#[test]
fn a_move_that_changes_nothing_is_listed_as_legal() {
    let codes_with = |legal| {
        codes(
            &judge_under(
                policy("check_legal_moves"),
                &logs("4 2 . . / 8 . . .", "4 2 . . / 8 . . .", legal)[0],
            )[0],
        )
    };
    assert_eq!(
        codes_with(r#", "legal_moves": ["left", "down", "right"]"#),
        ["legal_moves_mismatch"]
    );
    assert!(codes_with(r#", "legal_moves": ["down", "right"]"#).is_empty());
}

#[test]
fn the_end_is_judged_before_the_spawn() {
    assert_finds("game_over_late", ". 4 / 8 16", "4 2 / 8 16", r#", "done": false"#);
    assert_eq!(
        assert_finds("", ". 4 / 8 16", "4 2 / 8 16", r#", "done": true"#).over(),
        Some(true)
    );
}

#[test]
fn a_full_board_is_taken_for_a_stuck_one() {
    assert_finds("game_over_early", "2 4 / . 2", "2 4 / 2 2", r#", "done": true"#);
    assert_finds("game_over_early", "2 4 / . 2", "2 4 / 2 2", r#", "game_over": true"#);
}

#[test]
fn nothing_spawns_after_a_merge_on_a_full_board() {
    assert_finds("missing_spawn", "2 4 / 8 8", "2 4 / 16 .", "");
}

#[test]
fn the_score_misses_a_merge() {
    let scored = |score: u64| {
        let rows = [("4 4 16 16", "null", 100), ("8 32 . 2", "\"left\"", score)].map(
            |(row, direction, score)| {
                format!(
                    "{{\"board\": {}, \"move\": {direction}, \"score\": {score}}}\n",
                    nested(&board(&format!("{row} / 8 . . . / . . . . / . . . .")))
                )
            },
        );
        codes(&judge(rows.concat()))
    };
    assert!(scored(140).is_empty());
    assert_eq!(scored(132), ["score_misses_merge", "score_mismatch"]);
    assert_eq!(scored(120), ["score_mismatch", "score_mismatch"]);
}

#[test]
fn a_game_is_won_and_lost_by_one_move() {
    let verdict = assert_finds("", "1024 1024 / 8 16", "2048 4 / 8 16", "");
    assert_eq!((verdict.won(), verdict.over()), (Some(true), Some(true)));
}

#[test]
fn a_merge_overflows() {
    assert_finds("tile_overflow", "32768 32768 . .", "32768 . . 2", "");
    assert_finds("tile_overflow", "32768 32768 . 64", ". 64 . 2", "");
    assert_eq!(assert_finds("", "32768 32768 . .", "65536 . . 2", "").score(), Some(65536));
}

#[test]
fn a_board_need_not_be_square() {
    let log = format!(
        r#"{{"board": {}, "move": "down", "next_board": {}}}"#,
        nested(&board("2 . 4 / 2 8 4")),
        nested(&board(". 2 . / 4 8 8"))
    );
    assert_eq!(judge(log).score(), Some(12));
}

#[test]
fn an_undo_cannot_roll_again() {
    let verdict = |moves| judge(format!(r#"{{"seed": "7", "moves": "{moves}"}}"#));
    assert_eq!((verdict("DLZL").board(), verdict("DLZL").undos()), (verdict("DL").board(), 1));
}

#[test]
fn spawns_go_wrong() {
    assert_finds("spawn_on_occupied_cell", ". 16 . 64", "2 64 . .", "");
    assert_finds("odd_spawn_value", ". 16 . 8", "16 8 . 8", "");
    assert_finds("double_spawn", ". 16 . 8", "16 8 . 2 / . 2 . .", "");
    let three = logs(". 16 . 8", "16 8 . 64", "")[0].replace("64", "3");
    assert_eq!(codes(&judge(three)), ["odd_spawn_value"]);
}

#[test]
fn slides_go_wrong() {
    assert_finds("move_ignored", ". 16 . 8", ". 16 . 8", "");
    assert_finds("move_ignored", ". 16 . 8", ". 16 2 8", "");
    assert_finds("wrong_direction", ". 16 . 8", "2 . 16 8", "");
    assert_finds("incomplete_slide", ". . 16 8", ". 16 8 . / 2 . . .", "");
    assert_finds("board_mismatch", ". 16 . 8", "16 64 . 2", "");
    assert_eq!(assert_finds("", "2 4 / 8 16", "2 4 / 8 16", "").skipped(), 1);
    assert_finds("move_after_game_over", "2 4 / 8 16", "4 2 / 8 16", "");
}

#[test]
fn repeats_are_grouped_and_the_replay_carries_on() {
    let boards = [
        "2 . . / . . 2",
        "2 . . / 2 . .",
        "2 4 . / 2 . .",
        "2 4 . / 2 2 .",
        "2 4 . / 4 . .",
        "2 4 2 / 4 . .",
    ];
    let verdict = judge(
        boards
            .map(|rows| format!("{{\"board\": {}, \"move\": \"left\"}}\n", nested(&board(rows))))
            .concat(),
    );
    let found = Vec::from_iter(verdict.problems().iter().map(|problem| problem.to_string()));
    insta::assert_snapshot!(found.join("\n"), @r"
    no tile appeared after left (2 times, first at move 1)
    a tile appeared after left, which changes nothing (3 times, first at move 2)
    ");
}
