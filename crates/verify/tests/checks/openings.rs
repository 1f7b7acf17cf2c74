//! Whether a first board is an opening, and what score it can have.

use tileproof_verify::History;

use crate::common::{codes, notes};
use crate::{assert_valid, problems, resumed, verify};

#[test]
fn a_board_that_looks_like_an_opening_is_one_unless_its_score_tells_of_a_merge() {
    for (rows, score, is_partial, computed, code) in [
        ("4 2 . / . . .", None, false, 0, None),
        ("4 2 . / . . .", Some(0), false, 0, None),
        ("4 2 . / . . .", Some(4), true, 4, None),
        ("4 2 . / . . .", Some(6), false, 0, Some("score_mismatch")),
        ("4 4 . / . . .", Some(8), false, 0, Some("score_mismatch")),
        ("4 2 . / . . .", Some(40), false, 0, Some("score_mismatch")),
        ("8 2 . / . . .", None, true, 0, None),
        ("8 2 . / . . .", Some(10), true, 0, Some("score_mismatch")),
        // This score is both the sum of the tiles and one that the board can show.
        ("8 4 . / . . .", Some(12), true, 12, None),
    ] {
        let verdict = verify(&resumed(rows, score, "", &[]));
        assert_eq!(
            (verdict.is_partial(), verdict.score(), codes(&verdict)),
            (is_partial, Some(computed), Vec::from_iter(code)),
            "{rows} with {score:?}"
        );
    }
}

#[test]
fn the_first_score_is_at_most_the_boards_ceiling() {
    let replay = |score| resumed("16 2 . / 8 . .", Some(score), "", &[]);
    assert_valid(&verify(&replay(64)));
    assert!(notes(&verify(&replay(64))).ends_with("counts on from 64, the first one logged"));
    assert!(notes(&verify(&replay(4))).ends_with("though no whole game has it on that board"));
    assert_eq!(History::of(&replay(64)).unwrap().opening_score(), 64);
    let verdict = verify(&replay(72));
    assert_eq!(
        problems(&verdict),
        ["impossible_score: move 0: the board cannot show a score of 72: it gives at most 64"]
    );
    assert_eq!(verdict.problems()[0].boards().unwrap().logged.as_ref(), verdict.board());
}
