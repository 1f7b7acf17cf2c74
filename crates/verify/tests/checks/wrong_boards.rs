//! The exact finding for a logged board that a move does not give.

use tileproof_verify::History;

use crate::common::{board, codes, judge};
use crate::{assert_valid, problems, step, submit};

/// Each line is a board, a move, the logged board and the finding. `64` stands for a 3.
const FINDINGS: &str = "\
. 16 8 / . . . | left | . 16 8 / . . . | move_ignored: no tile moved, though left moves some
. 16 8 / . . . | left | . 16 8 / 2 . . | move_ignored: no tile moved, though left moves some
16 8 . / . . . | left | 16 8 . / 2 . . | spawn_after_no_op: a tile appeared after left, which changes nothing
16 8 . / . . . | left | 2 16 8 / . . . | wrong_direction: the move is left, but the tiles slid right
16 8 . / . . . | left | 16 2 . / . . . | spawn_on_occupied_cell: a new tile landed on the 8 at row 0, column 1, which shows 2
. 16 8 / . . . | left | 16 8 . / . . . | missing_spawn: no tile appeared after left
. 16 8 / . . . | left | 16 8 2 / 4 . . | double_spawn: 2 tiles appeared after left; the rules spawn one
. 16 8 / . . . | left | 16 8 2 / 8 . . | board_mismatch: the board is not what left and one new tile give
. 16 8 / . . . | left | 16 8 8 / . . . | odd_spawn_value: the log spawns an 8 at row 0, column 2, but these rules never spawn that tile
. 16 8 / . . . | left | 16 32 . / . . . | board_mismatch: the board is not what left and one new tile give
. 16 8 / . . . | left | 16 8 64 / . . . | odd_spawn_value: the log spawns a 3, which is no tile
. 16 8 / . . . | left | 16 64 . / . . . | spawn_on_occupied_cell: a new tile landed on the 8 at row 0, column 1, which shows 3
. 16 8 / . . . | left | 16 8 2 / 64 . . | board_mismatch: the board has a 3, which is no tile
16 8 . / . . . | left | 16 8 . / 64 . . | odd_spawn_value: the log spawns a 3, which is no tile
8 4 4 / . . . | right | . . 16 / 2 . . | double_merge: a tile merged twice in one move: right turns `8 4 4` into `. 8 8`, not `. . 16`
4 4 8 / . . . | left | 16 . . / . . . | double_merge: a tile merged twice in one move: left turns `4 4 8` into `8 8 .`, not `16 . .`
. 8 8 / . . . | left | 8 8 . / . 2 . | missed_merge: two equal tiles met and did not merge: left turns `. 8 8` into `16 . .`, not `8 8 .`
4 4 8 / . . . | left | 4 4 8 / . 2 . | missed_merge: two equal tiles met and did not merge: left turns `4 4 8` into `8 8 .`, not `4 4 8`
. 8 8 2 . / . . . . . | left | 8 8 2 . 2 / . . . . . | missed_merge: two equal tiles met and did not merge: left turns `. 8 8 2 .` into `16 2 . . .`, not `8 8 2 . .`
8 8 8 / . . . | left | 8 16 . / . 2 . | wrong_pair_merged: the pair nearest the wall did not merge first: left turns `8 8 8` into `16 8 .`, not `8 16 .`
. . 16 / . 8 . | left | . 16 . / 8 . 2 | incomplete_slide: tiles stopped short of the wall: left turns `. . 16` into `16 . .`, not `. 16 .`
. 8 8 / . . 16 | left | 8 8 2 / . 16 . | incomplete_slide: tiles stopped short of the wall: left turns `. . 16` into `16 . .`, not `. 16 .`
. 8 16 / . . . | left | 16 8 . / . 2 . | board_mismatch: the board is not what left and one new tile give
32768 32768 128 . / . . . . / . . . . / . . . . | left | . 128 2 . / . . . . / . . . . / . . . . | tile_overflow: two 32768s make 65536 at row 0, column 0, but the log has 0
32768 32768 . . / . . . . / . . . . / . . . . | left | 32768 . 2 . / . . . . / . . . . / . . . . | tile_overflow: two 32768s make 65536 at row 0, column 0, but the log has 32768
32768 32768 . . / 65536 . . . / . . . . / . . . . | left | . . 2 . / 65536 . . . / . . . . / . . . . | tile_overflow: two 32768s make 65536 at row 0, column 0, but the log has 0
32768 32768 . . / . . . . / . . . . / . . . . | left | 65536 . . . / . . . . / . . . . / . . . . | missing_spawn: no tile appeared after left
32768 8 8 . / . . . . / . . . . / . . . . | left | 32768 . 2 . / . . . . / . . . . / . . . . | board_mismatch: the board is not what left and one new tile give
2 4 / 8 16 | left | 2 4 / 8 32 | move_after_game_over: the game was already over";

#[test]
fn each_wrong_board_gets_its_finding() {
    for line in FINDINGS.lines() {
        let [before, direction, after, finding] = Vec::from_iter(line.split(" | "))[..] else {
            panic!("{line}");
        };
        let verdict =
            submit("cells=values", &step(before, direction, after, "").replace("64", "3"));
        assert_eq!(problems(&verdict), [finding.replacen(": ", ": move 1: ", 1)], "{line}");
    }
}

#[test]
fn a_faulty_step_is_in_the_history_only_if_tiles_slid() {
    for (before, after, code, is_a_step) in [
        ("4 4 8 / . . .", "16 . . / . 2 .", "double_merge", true),
        (". 4 8 / . . .", ". 4 8 / . 2 .", "move_ignored", false),
        ("16 8 . / . . .", "16 8 . / . 2 .", "spawn_after_no_op", false),
        ("16 8 . / . . .", "2 16 8 / . . .", "wrong_direction", true),
    ] {
        let log = step(before, "left", after, "");
        let verdict = judge(&log);
        let history = History::of(&crate::common::read(&log)).unwrap();
        assert_eq!((codes(&verdict), verdict.moves()), (vec![code], Some(0)));
        assert_eq!(verdict.board(), Some(&board(after)));
        let steps = Vec::from_iter(history.steps().map(|step| (step.is_faulty, step.after)));
        assert_eq!(steps, is_a_step.then(|| (true, board(after))).as_slice(), "{code}");
    }
}

#[test]
fn the_last_move_of_a_tutorial_game_leaves_its_board_as_it_was() {
    let verdict = |last| {
        let log =
            step("4 8 / . 16", "left", "4 8 / 16 2", "") + &step("4 8 / 16 2", "up", last, "");
        submit("rules=tutorial", &log)
    };
    assert_valid(&verdict("4 8 / 16 2"));
    assert_eq!(verdict("4 8 / 16 2").over(), Some(true));
    assert_eq!(codes(&verdict("4 8 / 32 2")), ["board_mismatch"]);
}
