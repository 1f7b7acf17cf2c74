use tileproof_core::{Board, Size};

use crate::{board, cell, spawn, tile};

#[test]
fn a_board_is_the_same_from_text_values_or_exponents() {
    let built = Board::from_rows(&[[2, 0, 8], [0, 0, 4]]).unwrap();
    assert_eq!(Board::from_exponents(built.size(), &[1, 0, 3, 0, 0, 2]), Ok(built));
    for text in ["2 . 8 / . . 4", "2,0,8;-,_,4", "\n2\t.  8\r\n\r\n. . 4\r\n"] {
        assert_eq!(board(text), built, "{text:?}");
    }
    assert_eq!(built.to_string(), "2 . 8 / . . 4");
    assert_eq!(built.exponents(), [1, 0, 3, 0, 0, 2]);
    assert_eq!(Vec::from_iter(built.rows().map(Vec::from_iter)), [[2, 0, 8], [0, 0, 4]]);
}

#[test]
fn a_board_of_the_wrong_shape_or_with_no_such_tile_is_refused() {
    let size = Size::new(2, 2).unwrap();
    for exponents in [&[1, 1, 1][..], &[1; 5], &[0, 41, 0, 0]] {
        assert!(Board::from_exponents(size, exponents).is_err(), "{exponents:?}");
    }
    assert_eq!(Board::from_exponents(size, &[0; 4]), Ok(Board::empty(size)));
    for text in ["2 2 / 2", "2 2 / 2 2 2", "2 1 / . .", "2 x / . .", "2 2", ""] {
        assert!(text.parse::<Board>().is_err(), "{text:?}");
    }
}

#[test]
fn cells_are_read_and_written_only_on_the_board() {
    let mut changed = board("2 . / . 8");
    changed.set(cell(0, 0), None);
    changed.set(cell(0, 1), Some(tile(4)));
    changed.set(cell(0, 2), Some(tile(16)));
    assert_eq!(changed, board(". 4 / . 8"));
    assert_eq!(Vec::from_iter(changed.tiles()), [spawn(0, 1, 4), spawn(1, 1, 8)]);
    assert_eq!(Vec::from_iter(changed.empty_cells()), [cell(0, 0), cell(1, 0)]);
    assert_eq!(changed.get(cell(0, 3)), None);
}

#[test]
fn a_board_gives_its_figures() {
    let figures = |rows| {
        let board = board(rows);
        (board.is_full(), board.max_tile(), board.tile_sum(), board.score_ceiling())
    };
    assert_eq!(figures(". . / . ."), (false, None, 0, 0));
    assert_eq!(figures("2 . / 16 4"), (false, Some(tile(16)), 22, 52));
    assert_eq!(figures("2 2048 / 8 2"), (true, Some(tile(2048)), 2060, 20_496));
}

#[test]
fn a_spawn_is_one_new_tile_and_no_other_change() {
    let start = board(". 2 / . .");
    assert_eq!(start.spawn_in(&board(". 2 / . 4")), Some(spawn(1, 1, 4)));
    for later in [". 2 / . .", "2 2 / . 4", ". 4 / . .", ". . / . .", ". 4 / 2 .", ". 2 4 / . . ."]
    {
        assert_eq!(start.spawn_in(&board(later)), None, "{later}");
    }
    assert_eq!(Vec::from_iter(start.differences(&board(". 4 / 2 ."))), [cell(0, 1), cell(1, 0)]);
}
