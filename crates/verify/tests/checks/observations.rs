//! What a step log shows beside its moves: scores, rewards, legal moves and the end.

use tileproof_verify::{Boards, History, Problem};

use crate::common::{board, codes, judge, nested, notes};
use crate::{assert_valid, problems, resumed, seeded, step, submit, verify};

/// A game from its opening, whose moves score 4, 0, 4 and 8.
const BOARDS: [&str; 5] =
    ["2 2 . / . . .", "4 . . / . . 2", "4 . . / 2 . 2", "4 . . / 4 . 2", "8 . 2 / 2 . ."];
const MOVES: [&str; 4] = ["left", "left", "left", "up"];

/// That game's log, with a value of `field` for each move.
fn logged(field: &str, values: [&str; 4]) -> String {
    let line = |n: usize| {
        step(BOARDS[n], MOVES[n], BOARDS[n + 1], &format!(", \"{field}\": {}", values[n]))
    };
    (0..4).map(line).collect()
}

/// Boards after their moves, each with its score; the first has no move.
fn scored(rows: &[(&str, &str, u64)]) -> String {
    let line = |&(direction, rows, score): &(&str, &str, u64)| {
        let direction = if direction.is_empty() { "null".into() } else { format!("{direction:?}") };
        format!(
            "{{\"move\": {direction}, \"board\": {}, \"score\": {score}}}\n",
            nested(&board(rows))
        )
    };
    rows.iter().map(line).collect()
}

fn in_play(log: &str) -> Vec<String> {
    problems(&judge(log)).into_iter().filter(|problem| problem.contains("move ")).collect()
}

#[test]
fn one_slip_of_the_score_is_one_fault_whether_or_not_it_is_put_right() {
    assert_valid(&judge(logged("score", ["4", "4", "8", "16"])));
    for scores in [["4", "4", "20", "28"], ["4", "4", "20", "16"]] {
        let log = logged("score", scores);
        assert_eq!(
            in_play(&log),
            ["score_mismatch: move 3: the score is logged as 20 and should be 8; \
                if \"score\" is not the running score, pass --score-field none or --reward-field"]
        );
        let verdict = judge(log);
        let Boards { before, logged, .. } = *verdict.problems()[0].boards().unwrap();
        assert_eq!((before, logged), (Some(board(BOARDS[2])), Some(board(BOARDS[3]))));
        assert_eq!(verdict.problems()[0].line(), Some(3));
    }
}

#[test]
fn a_score_is_short_by_a_merge_only_if_some_merges_make_up_the_gap() {
    let code = |score| {
        let first = ("", "4 4 16 16 / 32 . 2 2", 200);
        codes(&judge(scored(&[first, ("left", "8 32 . 2 / 32 4 . .", score)])))[0]
    };
    assert_eq!([240, 236, 212, 204].map(code), ["score_misses_merge"; 4]);
    assert_eq!([242, 228, 180, 248].map(code), ["score_mismatch"; 4]);
}

#[test]
fn points_lost_on_a_skipped_move_are_not_put_down_to_the_move_before() {
    let verdict = judge(scored(&[
        ("", "16 . . / . . 4", 48),
        ("left", "16 . . / 4 . 2", 48),
        ("left", "16 . . / 4 2 2", 48),
        ("down", "16 . . / 4 2 2", 44),
    ]));
    assert_eq!(
        (codes(&verdict)[0], verdict.problems()[0].move_number()),
        ("score_mismatch", Some(3))
    );
}

#[test]
fn a_step_that_breaks_the_rules_is_not_blamed_for_its_score_too() {
    let log = scored(&[
        ("", "4 4 8 / . 2 .", 16),
        ("left", "16 . 2 / 2 . .", 40),
        ("up", "16 . 2 / 2 . .", 40),
        ("down", "16 2 . / 2 . 2", 40),
    ]);
    assert_eq!(in_play(&log).len(), 1, "{:?}", in_play(&log));
    assert_eq!(codes(&judge(log))[0], "double_merge");
}

#[test]
fn a_first_score_that_comes_after_a_move_is_bounded_too() {
    let verdict = |score| {
        judge(step("8 8 . / . . 16", "left", "16 . 2 / 16 . .", &format!(", \"score\": {score}")))
    };
    assert_eq!((verdict(96).is_valid(), verdict(96).score()), (true, Some(96)));
    assert!(problems(&verdict(104))[0].ends_with("a score of 104: it gives at most 96"));
    assert_eq!(codes(&verdict(34))[0], "score_mismatch");
}

#[test]
fn a_wrong_reward_is_a_note_unless_the_policy_checks_it() {
    assert_valid(&submit("check_rewards", &logged("reward", ["4", "0", "4", "8"])));
    let log = logged("reward", ["4", "-1", "4", "8"]);
    let doubt = "move 2: the reward is -1, but the move scores 0";
    assert_valid(&judge(&log));
    assert!(notes(&judge(&log)).contains(doubt));
    assert_eq!(problems(&submit("check_rewards", &log)), [format!("reward_mismatch: {doubt}")]);
    assert_eq!(codes(&submit("check_legal_moves", &log)), ["legal_moves_mismatch"]);
}

#[test]
fn a_check_fails_on_a_game_that_logs_nothing_to_check() {
    for (setting, code) in
        [("check_rewards", "reward_mismatch"), ("check_legal_moves", "legal_moves_mismatch")]
    {
        assert_eq!(codes(&submit(setting, &seeded("DLDR", ""))), [code]);
    }
}

#[test]
fn checked_rewards_take_their_place_among_the_faults_in_order_of_play() {
    let scores = ["4, \"score\": 4", "1, \"score\": 4", "4, \"score\": 20", "8, \"score\": 16"];
    let verdict = submit("check_rewards", &logged("reward", scores));
    assert_eq!(
        Vec::from_iter(verdict.problems().iter().map(Problem::move_number)),
        [Some(2), Some(3)]
    );
}

#[test]
fn legal_moves_must_be_right_but_on_the_last_board() {
    let is_valid = |legal: [&str; 4]| {
        submit("check_legal_moves", &logged("next_legal_moves", legal)).is_valid()
    };
    let true_one = |n: usize| {
        format!(
            "{:?}",
            Vec::from_iter(board(BOARDS[n]).legal_moves().iter().map(|each| each.name()))
        )
    };
    let [first, second, third, last] = [1, 2, 3, 4].map(true_one);
    assert!(
        is_valid([&first, &second, &third, &last]) && is_valid([&first, &second, &third, "[]"])
    );
    assert!(!is_valid([&first, r#"["left"]"#, &third, &last]));
}

#[test]
fn the_end_is_declared_when_no_move_is_left_and_no_sooner() {
    let found = |after, done| {
        in_play(&step(". 4 / 8 16", "left", after, &format!(", \"game_over\": {done}")))
    };
    assert!(found("4 2 / 8 16", true).is_empty() && found("4 4 / 8 16", false).is_empty());
    assert_eq!(
        found("4 4 / 8 16", true),
        ["game_over_early: move 1: the game is declared over, with moves left: right, left"]
    );
    assert_eq!(
        found("4 2 / 8 16", false),
        ["game_over_late: move 1: no move is left, and the game is not declared over"]
    );
    let verdict = judge(step(". 4 / 8 16", "left", "4 4 / 8 16", r#", "game_over": true"#));
    assert_eq!(verdict.problems()[0].boards().unwrap().logged, Some(board("4 4 / 8 16")));
}

#[test]
fn a_step_starts_where_the_one_before_it_ended() {
    let log = logged("reward", ["4", "0", "4", "8"])
        + &step("8 . 2 / 4 . .", "left", "8 2 . / 4 . 2", r#", "reward": 0"#);
    let verdict = judge(&log);
    assert_eq!(
        problems(&verdict),
        [
            "board_mismatch: move 5: the step does not start from the board that the previous step ended with"
        ]
    );
    let last = History::of(&crate::common::read(&log)).unwrap().steps().last().unwrap();
    assert_eq!((last.before, last.is_faulty), (board("8 . 2 / 4 . ."), false));
}

#[test]
fn moves_are_found_between_boards_and_a_board_shown_twice_is_a_skipped_move() {
    let verdict = |boards: &[&str]| {
        judge(String::from_iter(
            boards.iter().map(|rows| format!("{{\"board\": {}}}\n", nested(&board(rows)))),
        ))
    };
    let [a, b, c, d, e] = BOARDS;
    let repeating = verdict(&[a, b, b, c, c, d, d, e]);
    assert_valid(&repeating);
    assert_eq!((repeating.moves(), repeating.skipped(), repeating.score()), (Some(4), 3, Some(16)));
    assert_eq!(
        problems(&verdict(&[a, b, c, d, "8 . 2 / . . ."])),
        ["missing_spawn: move 4: no tile appeared after up"]
    );
}

#[test]
fn a_stated_spawn_must_be_the_one_that_the_next_board_shows() {
    // OispaHalla's frames: a board, then the column, row and value of a spawn, and the move.
    let verdict = |spawn, next| judge(format!("2x2S2.2.0.0+{spawn};3:{next}+0,0.2;1"));
    assert_eq!(codes(&verdict("1,0.2", "4.2.0.0"))[..], ["spawn_after_no_op"]);
    assert_valid(&verdict("1,1.2", "4.0.0.2"));
    assert_eq!(
        problems(&verdict("0,1.2", "4.0.0.2")),
        ["board_mismatch: move 1: the next board does not follow from this move"]
    );
    assert_eq!(codes(&verdict("1,1.2", "8.0.0.2")), ["board_mismatch"]);
    assert_eq!(codes(&verdict("1,1.2", "4.0.2.2")), ["double_spawn"]);
    assert_eq!(codes(&verdict("0,0.2", "4.0.0.2")), ["spawn_on_occupied_cell"]);
}

#[test]
fn a_win_and_a_largest_tile_must_be_true_at_each_step() {
    let first = |field, values| problems(&judge(logged(field, values))).remove(0);
    assert_valid(&judge(logged("won", ["false"; 4])));
    assert!(first("won", ["false", "true", "false", "false"]).contains("is logged as won"));
    assert!(first("max_tile", ["4", "8", "4", "8"]).contains("logged as 8, and is 4"));
}

#[test]
fn only_the_last_step_may_be_cut_off_or_end_on_a_goal() {
    let flags =
        |done: bool, truncated: bool| format!(r#", "done": {done}, "truncated": {truncated}"#);
    let log = |before, after, done, truncated| {
        let row = |tile| format!("{tile} {tile} . / . . .");
        step(&row(before), "left", after, &flags(done, truncated))
    };
    assert_valid(&judge(log(64, "128 . . / . . 2", true, false)));
    assert_eq!(codes(&judge(log(32, "64 . . / . . 2", true, false))), ["game_over_early"]);
    assert_valid(&judge(log(32, "64 . . / . . 2", true, true)));
}

#[test]
fn a_goal_may_lack_its_spawn_only_on_the_last_step() {
    let win = step(
        "1024 1024 . . / . . . . / . . . . / . . 2 .",
        "left",
        "2048 . . . / . . . . / . . . . / 2 . . .",
        "",
    );
    let more = step(
        "2048 . . . / . . . . / . . . . / 2 . . .",
        "up",
        "2048 . . . / 2 . . . / . . . . / . . . 2",
        "",
    );
    assert_valid(&judge(&win));
    assert_eq!(codes(&judge(win + &more)), ["missing_spawn"]);
}

#[test]
fn no_move_follows_one_whose_spawn_is_not_shown() {
    assert_valid(&verify(&resumed("2 2 . / . . .", None, "L", &[])));
    assert_eq!(codes(&verify(&resumed("2 2 . / . . .", None, "LD", &[]))), ["malformed"]);
}
