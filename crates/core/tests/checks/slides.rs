use tileproof_core::Direction::{self, Down, Left, Right, Up};

use crate::{board, cell};

#[test]
fn an_oblong_board_slides_each_way() {
    let start = board("2 2 2 . / 2 8 . 8 / . 8 4 4");
    for (direction, after, points, merges) in [
        (Up, "4 2 2 8 / . 16 4 4 / . . . .", 20, 2),
        (Right, ". . 2 4 / . . 2 16 / . . 8 8", 28, 3),
        (Down, ". . . . / . 2 2 8 / 4 16 4 4", 20, 2),
        (Left, "4 2 . . / 2 16 . . / 8 8 . .", 28, 3),
    ] {
        let slide = start.slide(direction);
        assert_eq!(
            (slide.board, slide.points, slide.merges, slide.changed),
            (board(after), points, merges, true),
            "{direction}"
        );
    }
}

#[test]
fn a_tile_merges_once_in_a_move() {
    assert_eq!(board("2 2 4 8 / 4 4 4 4").slide(Left).board, board("4 4 8 . / 8 8 . ."));
}

#[test]
fn motions_mark_both_tiles_of_a_merge() {
    let motions = board("2 8 / 2 .").motions(Down);
    assert_eq!(
        Vec::from_iter(motions.iter().map(|m| (m.tile.value(), m.from, m.to, m.merged))),
        [
            (2, cell(1, 0), cell(1, 0), true),
            (2, cell(0, 0), cell(1, 0), true),
            (8, cell(0, 1), cell(1, 1), false)
        ]
    );
}

#[test]
fn a_board_is_stuck_exactly_when_no_move_changes_it() {
    let cases: [(&str, &[Direction]); 5] = [
        ("2 4 8 / 8 2 4", &[]),
        ("2 4 8 / 8 2 .", &[Right, Down]),
        ("2 4 8 / 8 2 2", &[Right, Left]),
        ("2 4 8 / 4 2 8", &[Up, Down]),
        (". 4 8 / 4 2 4", &[Up, Left]),
    ];
    for (rows, legal) in cases {
        assert_eq!(Vec::from_iter(board(rows).legal_moves().iter()), legal, "{rows}");
        assert_eq!(board(rows).legal_moves().is_empty(), legal.is_empty(), "{rows}");
        assert_eq!(board(rows).is_stuck(), legal.is_empty(), "{rows}");
    }
}

#[test]
fn a_move_turns_with_its_board() {
    assert_eq!(Direction::ALL.map(Direction::transposed), [Left, Down, Right, Up]);
    assert_eq!(Direction::ALL.map(Direction::mirrored), [Up, Left, Down, Right]);
    assert_eq!(board("2 4 8 / . 16 .").transposed(), board("2 . / 4 16 / 8 ."));
    assert_eq!(board("2 4 8 / . 16 .").mirrored(), board("8 4 2 / . 16 ."));
}
