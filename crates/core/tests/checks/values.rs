use tileproof_core::{Direction, Directions, RuleSet, Seed, Size, Tile};

use crate::{cell, tile};

#[test]
fn tiles_are_powers_of_two_from_2_to_the_largest() {
    for exponent in [1, 5, 40] {
        let tile = tile(1 << exponent);
        assert_eq!((tile.value(), tile.exponent()), (1 << exponent, exponent));
        assert_eq!(Tile::from_exponent(exponent), Ok(tile));
    }
    assert!([0, 1, 6, 1 << 41].iter().all(|&value| Tile::from_value(value).is_err()));
    assert!([0, 41].iter().all(|&exponent| Tile::from_exponent(exponent).is_err()));
}

#[test]
fn sizes_run_from_2x2_to_8x8() {
    for (text, rows, cols) in [("2x8", 2, 8), ("8 X 2", 8, 2), ("3×5", 3, 5), ("5", 5, 5)] {
        let size: Size = text.parse().unwrap();
        assert_eq!((size.rows(), size.cols(), size.area()), (rows, cols, rows * cols));
    }
    for text in ["1x4", "4x1", "9x4", "4x9", "4x", "four"] {
        assert!(text.parse::<Size>().is_err(), "{text}");
    }
}

#[test]
fn cells_are_numbered_in_reading_order() {
    let size = Size::new(3, 5).unwrap();
    assert_eq!(size.cells().count(), 15);
    for (index, cell) in size.cells().enumerate() {
        assert_eq!((size.index(cell), size.cell(index)), (Some(index), cell));
    }
    assert_eq!(size.cell(7), cell(1, 2));
    for outside in [cell(3, 0), cell(0, 5), size.cell(15), size.cell(256)] {
        assert_eq!(size.index(outside), None, "{outside}");
    }
}

#[test]
fn a_seed_is_short_printable_text_with_no_space_at_an_end() {
    for text in ["0", "a b~", &"x".repeat(128)] {
        assert_eq!(text.parse::<Seed>().unwrap().as_str(), text);
    }
    for text in ["", " a", "a ", "é", "a\tb", &"x".repeat(129)] {
        assert!(text.parse::<Seed>().is_err(), "{text:?}");
    }
}

#[test]
fn names_are_read_in_any_case() {
    assert_eq!(Direction::ALL.map(Direction::name), ["up", "right", "down", "left"]);
    assert_eq!(Direction::ALL.map(Direction::letter), ['U', 'R', 'D', 'L']);
    assert_eq!(["UP", "r", "Down", "L"].map(str::parse), Direction::ALL.map(Ok));
    assert_eq!(" Classic ".parse(), Ok(RuleSet::Classic));
    assert_eq!("TUTORIAL".parse(), Ok(RuleSet::Tutorial));
    assert!("north".parse::<Direction>().is_err() && "hex".parse::<RuleSet>().is_err());
}

#[test]
fn a_set_holds_a_direction_once() {
    let set = Directions::from_iter([Direction::Left, Direction::Up, Direction::Left]);
    assert_eq!(set.to_string(), "up, left");
    assert_eq!(Directions::default().to_string(), "none");
}

#[test]
fn an_error_quotes_at_most_40_characters() {
    let error = |length| "é".repeat(length).parse::<Direction>().unwrap_err().to_string();
    let found = format!("found \"{}\"", "é".repeat(40));
    assert_eq!(error(40), format!("{found}, expected up, right, down or left"));
    assert_eq!(error(41), format!("{found}..., expected up, right, down or left"));
}
