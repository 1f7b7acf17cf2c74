//! OispaHalla's paid break, which costs 250 points on 2x3, and 1000 where a log has its spawns.

use tileproof_core::Rules;
use tileproof_record::{Action, Replay};
use tileproof_verify::{CompactError, History, Verifier};

use crate::common::{board, notes, policy, turns};
use crate::{assert_valid, problems, resumed, verify};

const RICH: &str = "128 64 8 / 2 . 2";

#[test]
fn a_break_clears_small_tiles_for_a_price() {
    let replay = resumed(RICH, Some(1100), "BD", &[(0, 0, 2)]);
    let verdict = verify(&replay);
    assert_valid(&verdict);
    assert_eq!((verdict.score(), verdict.board()), (Some(100), Some(&board("2 . . / 128 64 ."))));
    assert!(notes(&verdict).contains("used 1 of 3 times; the highest score was 1100"));
    let first = History::of(&replay).unwrap().steps().next().unwrap();
    assert_eq!((first.before, first.score), (board("128 64 . / . . ."), 100));
    assert_eq!(
        problems(&Verifier::new(policy("rules=classic")).verify(&replay)),
        ["rules_mismatch: the policy requires classic rules, and the game has paid breaks"]
    );
}

#[test]
fn a_break_needs_the_points_a_live_game_and_one_of_three_chances() {
    for (rows, score, moves, problem) in [
        (RICH, 1100, "BBBB", "move 4: a break is not allowed: a game has at most 3"),
        (
            "32 2 . / . . .",
            128,
            "B",
            "move 1: a break is not allowed: it costs 250 points, and the score is 128",
        ),
        (
            "128 64 8 / 2 4 2",
            1100,
            "B",
            "move 1: a break is not allowed: the game was already over",
        ),
    ] {
        let verdict = verify(&resumed(rows, Some(score), moves, &[]));
        assert_eq!(problems(&verdict), [format!("illegal_break: {problem}")]);
    }
}

#[test]
fn the_last_score_or_the_highest_may_be_claimed() {
    let is_valid = |score| {
        let mut replay = resumed(RICH, Some(1100), "BBB", &[]);
        replay.claims.score = Some(score);
        verify(&replay).is_valid()
    };
    assert_eq!([350, 600, 850, 1100, 1104].map(is_valid), [true, false, false, true, false]);
}

/// A game from its opening that ends with a break.
fn whole_game(moves: usize) -> Replay {
    let mut replay = Replay::new(Rules::default(), tileproof_core::Seed::from(1));
    replay.events = turns(1)[..moves].iter().map(|turn| turn.direction).collect();
    replay.events.push(Action::Break, None);
    replay
}

#[test]
fn a_break_may_count_as_a_move_and_cannot_be_compacted() {
    let is_valid = |count| {
        let mut replay = whole_game(130);
        replay.claims.moves = Some(count);
        verify(&replay).is_valid()
    };
    assert_eq!([129, 130, 131, 132].map(is_valid), [false, true, true, false]);
    assert_eq!(History::compact(&whole_game(130)), Err(CompactError::PaidBreak));
}

#[test]
fn a_break_falls_between_two_steps() {
    let history = History::of(&resumed(RICH, Some(1100), "LBD", &[(1, 2, 2), (0, 0, 2)])).unwrap();
    assert_eq!(
        Vec::from_iter(history.steps().map(|step| (step.after, step.score))),
        [(board("128 64 8 / 4 . 2"), 1104), (board("2 . . / 128 64 ."), 104)]
    );
}

#[test]
fn a_break_is_part_of_the_id() {
    let id = |moves| verify(&resumed("128 64 . / . . .", Some(1080), moves, &[(0, 0, 2)])).id();
    assert_ne!(id("BD").unwrap(), id("D").unwrap());
}
