//! Claims about the end of a game that was replayed.

use serde_json::json;
use tileproof_verify::{ClaimKind, Verdict};

use crate::common::{board, codes, judge, notes};
use crate::{assert_valid, listed, problems, resumed, seeded, verify};

fn checked(verdict: &Verdict) -> Vec<&'static str> {
    verdict.checked().map(ClaimKind::name).collect()
}

#[test]
fn a_false_claim_is_shown_beside_the_truth() {
    for (claim, name, problem) in [
        (r#""score": 4"#, "score", "score_mismatch: score: claimed 4, computed 8"),
        (r#""score": 0"#, "score", "score_mismatch: score: claimed 0, computed 8"),
        (r#""score": 12"#, "score", "score_mismatch: score: claimed 12, computed 8"),
        (r#""max_tile": 2"#, "max_tile", "max_tile_mismatch: max_tile: claimed 2, computed 4"),
        (r#""over": true"#, "over", "end_state_mismatch: over: claimed true, computed false"),
        (r#""won": true"#, "won", "end_state_mismatch: won: claimed true, computed false"),
        (r#""move_count": 3"#, "moves", "move_count_mismatch: moves: claimed 3, computed 4"),
    ] {
        let verdict = judge(seeded("DLDR", &format!(", {claim}")));
        assert_eq!(problems(&verdict), [problem]);
        assert_eq!(checked(&verdict), [name]);
    }
}

#[test]
fn a_problem_carries_the_claimed_and_computed_values() {
    let verdict = judge(seeded("", r#", "size": "2x2", "score": 4, "board": [[8, 8], [8, 8]]"#));
    let found = json!(verdict.problems());
    assert_eq!([&found[0]["claimed"], &found[0]["computed"]], [4, 0]);
    let boards = verdict.problems()[1].boards().unwrap();
    assert_eq!(
        (boards.expected.as_ref(), boards.logged),
        (verdict.board(), Some(board("8 8 / 8 8")))
    );
    assert_eq!(found[1]["logged"], json!([[8, 8], [8, 8]]));
}

#[test]
fn a_count_of_moves_takes_in_all_skipped_moves_or_none() {
    let is_valid =
        |count| judge(seeded("UUDLDR", &format!(", \"move_count\": {count}"))).is_valid();
    assert_eq!(Vec::from_iter((0..10).filter(|&count| is_valid(count))), [4, 6]);
}

#[test]
fn the_score_of_a_partial_log_may_have_begun_at_up_to_the_first_boards_ceiling() {
    let claiming = |score| {
        // The first board gives at most 80, and the move scores 16.
        let mut replay = resumed("8 8 . / . . 16", None, "L", &[(0, 2, 2)]);
        replay.claims.score = Some(score);
        replay.claims.moves = Some(999);
        verify(&replay)
    };
    for possible in [16, 20, 96] {
        let verdict = claiming(possible);
        assert_valid(&verdict);
        assert_eq!(verdict.checked().count(), 0);
        assert_eq!(verdict.unchecked(), ["score", "moves"]);
    }
    for impossible in [12, 18, 100] {
        assert_eq!(codes(&claiming(impossible)), ["score_mismatch"], "{impossible}");
    }
}

#[test]
fn without_the_last_spawn_the_board_and_the_end_are_not_confirmed() {
    let mut replay = resumed("2 2 / . .", None, "L", &[]);
    let claims = &mut replay.claims;
    claims.score = Some(4);
    claims.over = Some(true);
    claims.board = Some(board("8 8 / 8 8"));
    let verdict = verify(&replay);
    assert_valid(&verdict);
    assert_eq!(checked(&verdict), ["score"]);
    assert_eq!(verdict.unchecked(), ["over", "board"]);
    assert!(notes(&verdict).contains("lacks its last board"));
}

#[test]
fn claims_are_not_held_against_a_replay_that_lost_track() {
    let verdict = judge(listed("DL", "[[0, 0, 2], [0, 1, 2]]", r#", "score": 4"#));
    assert_eq!((codes(&verdict), checked(&verdict)), (vec!["missing_spawn"], vec![]));
}
