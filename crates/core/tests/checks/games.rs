use tileproof_core::Direction::{Down, Left, Right, Up};
use tileproof_core::{Game, MoveError, Rules};

use crate::{board, classic, spawn};

#[test]
fn a_seed_deals_its_frozen_game() {
    let mut game = Game::new(Rules::default(), 42.into());
    assert_eq!(Vec::from_iter(game.board().tiles()), [spawn(0, 0, 2), spawn(0, 1, 2)]);
    assert_eq!(game.play(Up), Err(MoveError::NoChange));
    let turns = [Down, Left, Down, Right].map(|direction| game.play(direction).unwrap());
    assert_eq!(turns.map(|turn| turn.points), [0, 4, 4, 0]);
    assert_eq!(
        turns.map(|turn| turn.spawn.unwrap()),
        [spawn(2, 1, 2), spawn(1, 0, 2), spawn(0, 0, 2), spawn(1, 2, 2)]
    );
    assert_eq!(*game.board(), board(". . . 2 / . . 2 . / . . . 4 / . . . 4"));
    assert_eq!((game.score(), game.moves()), (8, &[Down, Left, Down, Right][..]));
    assert_eq!((game.seed().as_str(), game.is_won(), game.is_over()), ("42", false, false));
}

#[test]
fn undo_goes_back_through_every_position_from_game_over() {
    let mut game = Game::new(classic("3x4"), 1.into());
    let mut earlier = Vec::new();
    for _ in 0..500 {
        let Some(direction) = game.legal_moves().iter().next() else { break };
        earlier.push((direction, *game.position()));
        game.play(direction).unwrap();
    }
    assert!(game.is_over() && game.moves().len() > 64);
    assert_eq!(game.rules(), classic("3x4"));
    for (direction, position) in earlier.into_iter().rev() {
        assert_eq!((game.undo(), *game.position()), (Some(direction), position));
    }
    assert_eq!(game.undo(), None);
}

#[test]
fn a_game_is_won_by_the_move_that_makes_2048() {
    let mut game = Game::new(classic("6x6").with_four_percent(100).unwrap(), 1.into());
    for direction in [Left, Down, Right, Down].into_iter().cycle().take(800) {
        let _ = game.play(direction);
        assert_eq!(game.is_won(), game.board().exponents().contains(&11));
    }
    assert!(game.is_won());
}
