//! The rules' invariants, and the engine against a naive model of them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tileproof_core::Direction::{Down, Left, Right, Up};
use tileproof_core::*;

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

/// The rule as a person would state it, for one line moving left.
fn naive_slide(line: &[u64]) -> (Vec<u64>, u64) {
    let mut tiles: Vec<u64> = line.iter().copied().filter(|&value| value != 0).collect();
    let mut points = 0;
    let mut at = 0;
    while at + 1 < tiles.len() {
        if tiles[at] == tiles[at + 1] {
            tiles[at] += tiles.remove(at + 1);
            points += tiles[at];
        }
        at += 1;
    }
    tiles.resize(line.len(), 0);
    (tiles, points)
}

#[test]
fn every_line_of_four_matches_the_naive_model_in_every_direction() {
    let value = |exponent: u32| (1u64 << exponent) & !1;
    for code in 0..19u32.pow(4) {
        let line = [0, 1, 2, 3].map(|place| value(code / 19u32.pow(place) % 19));
        let (slid, points) = naive_slide(&line);
        let before = Board::from_rows(&[line, [0; 4]]).unwrap();
        let after = Board::from_rows(&[slid, vec![0; 4]]).unwrap();
        type Turn = fn(Board) -> Board;
        let turns: [(Direction, Turn); 4] = [
            (Left, |b| b),
            (Right, |b| b.mirrored()),
            (Up, |b| b.transposed()),
            (Down, |b| b.mirrored().transposed()),
        ];
        for (direction, turn) in turns {
            let slide = turn(before).slide(direction);
            assert_eq!((slide.board, slide.points), (turn(after), points));
            assert_eq!(slide.changed, before != after);
        }
    }
}

#[test]
fn motions_say_where_each_tile_goes() {
    let motions = board("2 2 2 . / . . . 4").motions(Left);
    let found: Vec<_> =
        motions.iter().map(|m| (m.tile.value(), m.from.col, m.to.col, m.merged)).collect();
    assert_eq!(found, [(2, 0, 0, true), (2, 1, 0, true), (2, 2, 1, false), (4, 3, 0, false)]);
}

#[test]
fn the_largest_tiles_merge_and_score_exactly() {
    let slide = board("1099511627776 1099511627776 / . .").slide(Left);
    assert_eq!(slide.points, 1 << 41);
    assert_eq!(slide.board.max_tile().unwrap().value(), 1 << 41);
}

#[test]
fn bad_values_say_what_was_found_and_expected() {
    let error = |text: &str| text.parse::<Board>().unwrap_err().to_string();
    assert_eq!(error("2 3 / . ."), "found 3, expected a tile: a power of two from 2 to 2^40");
    assert_eq!(
        error("2 2 / ."),
        "found 2 cells in row 0 and 1 in row 1, expected rows of one length"
    );
    assert_eq!(error("2 2"), "found 1x2, expected a size ROWSxCOLS from 2x2 to 8x8");
    assert!(error("2 x / . .").starts_with("found \"x\""));
    for seed in ["", " a", "a ", "é", "a\tb", &"x".repeat(129)] {
        assert!(seed.parse::<Seed>().is_err(), "{seed:?}");
    }
    assert!("x".repeat(128).parse::<Seed>().is_ok());
    assert!(Rules::default().with_four_percent(101).is_err());
    assert!("9x2".parse::<Size>().is_err() && "2x9".parse::<Size>().is_err());
}

#[test]
fn spawns_must_be_ones_the_rules_could_deal() {
    let spawn =
        |row, col, value| Spawn { cell: Cell { row, col }, tile: Tile::from_value(value).unwrap() };
    let start = board(". 8 . / . . .");
    let place = |rules, spawn| Position::resume(rules, start, 0).place(spawn);
    let classic = Rules::new(RuleSet::Classic, start.size());
    let tutorial = Rules::new(RuleSet::Tutorial, start.size());
    assert_eq!(place(classic, spawn(0, 2, 4)), Ok(()));
    assert_eq!(place(classic, spawn(2, 0, 2)), Err(SpawnError::OffBoard));
    assert_eq!(place(classic, spawn(0, 3, 2)), Err(SpawnError::OffBoard));
    assert!(matches!(place(classic, spawn(0, 1, 2)), Err(SpawnError::Occupied(_))));
    assert_eq!(place(classic, spawn(0, 0, 8)), Err(SpawnError::OddValue));
    assert_eq!(
        place(classic.with_four_percent(100).unwrap(), spawn(0, 0, 2)),
        Err(SpawnError::OddValue)
    );
    assert_eq!(place(tutorial, spawn(0, 0, 4)), Err(SpawnError::OddValue));
    assert_eq!(
        place(tutorial, spawn(0, 2, 2)),
        Err(SpawnError::NotLeftmost(Cell { row: 0, col: 0 }))
    );
    assert!(classic.is_opening(&board("2 . 4 / . . .")));
    for not_an_opening in ["2 . . / . . .", "2 8 . / . . .", "2 2 / . ."] {
        assert!(!classic.is_opening(&board(not_an_opening)));
    }
}

#[test]
fn a_tutorial_game_ends_on_a_slide_that_leaves_no_room() {
    let start = board("2 4 / 2 8");
    let mut position = Position::resume(Rules::new(RuleSet::Tutorial, start.size()), start, 0);
    assert!(!position.is_over());
    assert_eq!(position.slide(Left), Ok(0));
    assert!(position.is_over());
    assert_eq!(position.slide(Up), Err(MoveError::GameOver));
}

#[test]
fn won_and_over_are_independent() {
    let facts = |text: &str| {
        let position = Position::resume(Rules::default(), board(text), 0);
        (position.is_won(), position.is_over())
    };
    assert_eq!(facts("2048 2 / 8 16"), (true, true));
    assert_eq!(facts("2048 . / 8 16"), (true, false));
    assert_eq!(facts("1024 2 / 8 16"), (false, true));
    assert_eq!(facts("2 4 / 2 8"), (false, false));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(2048), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_move_keeps_the_invariants(
        seed: u64, rows in 2..=8usize, cols in 2..=8usize, percent in 0..=100u64,
        moves in prop::collection::vec(0..4usize, 0..300),
    ) {
        let rules = Rules::new(RuleSet::Classic, Size::new(rows, cols)?).with_four_percent(percent)?;
        let mut game = Game::new(rules, seed.into());
        prop_assert!(rules.is_opening(game.board()));
        let mut fours = game.board().tiles().filter(|t| t.tile == Tile::FOUR).count() as u64;
        for direction in moves.into_iter().map(|number| Direction::ALL[number]) {
            let before = *game.position();
            prop_assert_eq!(game.is_over(), game.board().legal_moves().is_empty());
            prop_assert_eq!(game.legal_moves(), game.board().legal_moves());
            let Ok(turn) = game.play(direction) else {
                prop_assert_eq!(game.position(), &before);
                continue;
            };
            let tile = turn.spawn.unwrap().tile;
            fours += u64::from(tile == Tile::FOUR);
            prop_assert_eq!(game.board().tile_sum(), before.board().tile_sum() + tile.value());
            prop_assert_eq!(game.score(), game.board().score_ceiling() - 4 * fours);
            prop_assert_eq!(game.board().to_string().parse::<Board>()?, *game.board());
        }
    }

    #[test]
    fn a_finished_game_has_moves_minus_14_merges_and_undo_cannot_reroll(seed: u64) {
        let mut game = Game::new(Rules::default(), seed.into());
        let mut merges = 0;
        while let Some(direction) = game.legal_moves().iter().cycle().nth(merges % 3) {
            merges += usize::from(game.board().slide(direction).merges);
            game.play(direction)?;
        }
        prop_assert_eq!(merges, game.moves().len() - 14);
        let end = *game.position();
        let last = game.undo().unwrap();
        prop_assert!(!game.is_over());
        game.play(last)?;
        prop_assert_eq!(game.position(), &end);
    }
}
