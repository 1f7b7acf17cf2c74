//! The bounds on a board and a score that come with no moves.

use tileproof_core::{RuleSet, Rules};
use tileproof_record::{Replay, Spawns};
use tileproof_verify::{Status, Verdict};

use crate::common::{board, codes, game_under};
use crate::{problems, verify};

fn claim(rows: &str, score: u64, four_percent: u64) -> Verdict {
    let rules = Rules::new(RuleSet::Classic, board(rows).size());
    let mut replay = Replay::new(rules.with_four_percent(four_percent).unwrap(), Spawns::Unknown);
    replay.claims.board = Some(board(rows));
    replay.claims.score = Some(score);
    verify(&replay)
}

#[test]
fn the_scores_of_a_board_run_from_all_fours_to_the_fewest() {
    for (rows, four_percent, least, most) in [
        ("16 2 . / 8 . .", 10, 40, 64),
        ("16 2 . / 8 . .", 0, 64, 64),
        ("16 4 . / 8 . .", 100, 40, 40),
        ("2 2 . / . . .", 10, 0, 0),
        ("4 4 . / . . .", 10, 0, 4),
        ("4 2 . / . . .", 10, 0, 4),
        // Each tile sum that would fill the board with different tiles was jumped by a 4.
        ("32 2 / 4 .", 10, 96, 128),
        ("32 16 / 4 8", 10, 136, 180),
        ("128 64 32 / 4 8 16", 10, 1032, 1260),
    ] {
        let passes = |&score: &u64| claim(rows, score, four_percent).status() == Status::Consistent;
        let passing = Vec::from_iter((least.max(8) - 8..most + 8).step_by(2).filter(passes));
        assert_eq!(passing, Vec::from_iter((least..=most).step_by(4)), "{rows}");
    }
}

#[test]
fn an_impossible_score_is_told_its_bound() {
    for (score, reason) in [
        (36, "it gives at least 40"),
        (68, "it gives at most 64"),
        (42, "every score is a multiple of 4"),
    ] {
        let verdict = claim("16 2 . / 8 . .", score, 10);
        let expected = format!("this board cannot show a score of {score}: {reason}");
        assert_eq!(problems(&verdict), [format!("impossible_score: {expected}")]);
        assert_eq!(verdict.problems()[0].boards().unwrap().logged.as_ref(), verdict.board());
        assert_eq!((verdict.score(), verdict.moves()), (None, None));
    }
    assert!(problems(&claim("32 16 / 4 8", 184, 10))[0].ends_with("at most 180"));
}

#[test]
fn an_impossible_board_is_told_its_flaw() {
    let no_last_move = "no slide and spawn can leave it";
    for (rows, score, flaw) in [
        ("4 . / . .", 4, "a game always has at least two tiles"),
        ("64 2 / . .", 280, "a 2x2 board has no room to make its 64"),
        ("32 32 / 2 .", 220, "a 2x2 board has no room to make its 32"),
        ("16 16 / 16 2", 120, "a 2x2 board has no room to make its 16"),
        ("16 8 / . .", 60, no_last_move),
        (". . . / . 8 . / . . 2", 16, no_last_move),
        // These would be openings, but their scores tell of a move.
        (". . . / . 4 . / . . 2", 4, no_last_move),
        // The last spawn was a 4, and the score leaves room for none.
        ("8 . / 4 .", 20, no_last_move),
        // Without the 2 every row is full or empty, so no tile can have slid along one.
        (". . / 8 16 / . 2", 60, no_last_move),
        // Equal neighbours need a merge to have parted them, and a merge leaves a cell empty.
        ("16 . / 8 8 / . 2", 76, no_last_move),
        (". . . . . / 16 8 8 8 . / . . . . 2", 92, ""),
        // Two 2s that a slide leaves side by side would have merged; a 4 can be newly made.
        (". . . . . / 4 4 2 . . / . . . . . / . . . . .", 4, ""),
        (". . . . . / 2 2 2 . . / . . . . . / . . . . .", 0, no_last_move),
    ] {
        let verdict = claim(rows, score, 10);
        let expected = format!("impossible_board: no game reaches this board: {flaw}");
        let expected = (!flaw.is_empty()).then_some(expected);
        assert_eq!(problems(&verdict), expected.as_slice(), "{rows}");
        assert_eq!(verdict.score().is_some(), flaw.is_empty(), "{rows}");
    }
}

#[test]
fn one_spawned_four_is_no_game() {
    assert_eq!(codes(&claim("4 . / . .", 0, 10)), ["impossible_score", "impossible_board"]);
}

#[test]
fn an_opening_needs_no_last_move_even_with_a_false_score() {
    let opening = ". . . . / . 4 . . / . . 2 . / . . . .";
    assert_eq!(claim(opening, 0, 10).status(), Status::Consistent);
    assert_eq!(codes(&claim(opening, 8, 10)), ["impossible_score"]);
}

#[test]
fn a_true_claim_implies_the_moves_and_fours_of_its_game() {
    for size in ["2x2", "2x3", "3x3"] {
        let turns = game_under(Rules::new(RuleSet::Classic, size.parse().unwrap()), 5).1;
        for turn in turns {
            let verdict = claim(&turn.after.to_string(), turn.score, 10);
            let fours = (turn.after.score_ceiling() - turn.score) / 4;
            assert_eq!(
                (verdict.moves(), verdict.fours(), verdict.over(), verdict.won()),
                (Some(turn.number as u64), Some(fours), Some(turn.over), Some(false))
            );
        }
    }
    assert_eq!(claim("2048 2 . . / . . . . / . . . .", 20_000, 10).won(), Some(true));
}
