use tileproof_core::Direction::{self, Down, Left, Right, Up};
use tileproof_core::{MoveError, Position, Rules, SpawnError};

use crate::{board, cell, classic, spawn, tile, tutorial};

fn at(rules: Rules, rows: &str) -> Position {
    Position::resume(rules, board(rows), 100)
}

#[test]
fn a_classic_move_counts_only_if_it_changes_the_board() {
    let start = at(classic("2x2"), "4 4 / . .");
    let mut position = start;
    assert_eq!((position.slide(Up), position), (Err(MoveError::NoChange), start));
    assert_eq!(Vec::from_iter(start.legal_moves().iter()), [Right, Down, Left]);
    assert_eq!((position.slide(Left), position.score()), (Ok(8), 108));
    assert_eq!(*position.board(), board("8 . / . ."));
    assert_eq!(at(classic("2x2"), "2 4 / 4 2").slide(Up), Err(MoveError::GameOver));
}

#[test]
fn every_tutorial_move_counts_until_one_leaves_no_room() {
    let mut position = at(tutorial("2x2"), "2 4 / 4 .");
    assert_eq!((position.slide(Up), position.is_over()), (Ok(0), false));
    position.place(spawn(1, 1, 2)).unwrap();
    assert_eq!(Vec::from_iter(position.legal_moves().iter()), Direction::ALL);
    assert_eq!((position.slide(Up), position.is_over()), (Ok(0), true));
    assert_eq!(position.slide(Up), Err(MoveError::GameOver));
}

#[test]
fn a_refused_spawn_says_why_and_changes_nothing() {
    for (rules, refused, error) in [
        (classic("2x3"), spawn(0, 3, 2), SpawnError::OffBoard),
        (classic("2x3"), spawn(0, 1, 2), SpawnError::Occupied(tile(8))),
        (classic("2x3"), spawn(0, 0, 8), SpawnError::OddValue),
        (tutorial("2x3"), spawn(0, 2, 2), SpawnError::NotLeftmost(cell(0, 0))),
    ] {
        let start = at(rules, ". 8 . / . . .");
        let mut position = start;
        assert_eq!((position.place(refused), position), (Err(error), start));
    }
}

#[test]
fn only_a_tutorials_later_spawns_must_be_leftmost() {
    assert_eq!(Position::new(tutorial("2x3")).place(spawn(1, 2, 2)), Ok(()));
    assert_eq!(at(classic("2x3"), ". 8 . / . . .").place(spawn(0, 2, 2)), Ok(()));
}

#[test]
fn the_rate_of_fours_decides_which_tiles_spawn() {
    let spawnable = |percent| {
        let rules = classic("4x4").with_four_percent(percent).unwrap();
        Vec::from_iter([2, 4, 8].into_iter().filter(|&value| rules.can_spawn(tile(value))))
    };
    assert_eq!([0, 1, 99, 100].map(spawnable), [vec![2], vec![2, 4], vec![2, 4], vec![4]]);
    assert!(classic("4x4").with_four_percent(101).is_err());
    assert_eq!(
        [0, 50].map(|percent| tutorial("4x4").with_four_percent(percent).ok()),
        [Some(tutorial("4x4")), None]
    );
    assert_eq!([classic("2x2"), tutorial("2x2")].map(Rules::four_percent), [10, 0]);
}

#[test]
fn an_opening_has_the_rules_size_count_and_tiles() {
    let opens =
        |rows| [classic("2x2"), tutorial("2x2")].map(|rules| rules.is_opening(&board(rows)));
    assert_eq!(opens("2 . / . 4"), [true, false]);
    assert_eq!(opens(". . / . 2"), [false, true]);
    for rows in ["2 . . / . . 4", "2 2 / 2 .", "2 . / . 8", "4 . / . ."] {
        assert_eq!(opens(rows), [false, false], "{rows}");
    }
}

#[test]
fn a_game_is_won_from_2048_up() {
    let is_won = |value| at(classic("2x2"), &format!("{value} . / . .")).is_won();
    assert_eq!([1024, 2048, 4096].map(is_won), [false, true, true]);
}
