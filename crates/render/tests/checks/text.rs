//! Every merge example of the two rule sets' sources, and the layout of the text styles.

use insta::assert_snapshot;
use tileproof_core::Direction::{self, *};
use tileproof_core::{Board, Cell, Game, Position, Rules};
use tileproof_render::{Colors, Diagram, Film, Frame, Panel, TileGrid};

/// A name, a row, a direction, and the row after each slide in that direction.
const EXAMPLES: [(&str, &str, Direction, &[&str]); 9] = [
    ("pair", "2 2 . .", Left, &["4 . . ."]),
    ("pair_with_gap", "2 . . 2", Left, &["4 . . ."]),
    ("different_tiles", ". 2 . 4", Left, &["2 4 . ."]),
    ("three_left", "2 2 2 .", Left, &["4 2 . ."]),
    ("three_right", "2 2 2 .", Right, &[". . 2 4"]),
    ("four", "2 2 2 2", Left, &["4 4 . ."]),
    ("once_per_move", "2 2 4 8", Left, &["4 4 8 .", "8 8 . .", "16 . . ."]),
    ("no_change", "2 4 8 .", Left, &["2 4 8 ."]),
    ("tutorial", "2 2 2 16", Left, &["4 2 16 ."]),
];

/// `row`, turned so that sliding it `toward` does what sliding it `from` did.
fn turned(row: &str, from: Direction, toward: Direction) -> TileGrid {
    let mut cells: Vec<_> = row.split(' ').collect();
    if matches!(from, Left | Up) != matches!(toward, Left | Up) {
        cells.reverse();
    }
    cells.join(if matches!(toward, Left | Right) { " " } else { "/" }).parse().unwrap()
}

#[test]
fn merge_examples_hold_in_all_four_directions() {
    for (name, start, direction, results) in EXAMPLES {
        let drawn = [Left, Right, Up, Down].map(|toward| {
            let grid = |row| turned(row, direction, toward);
            let drawn = Diagram::slides(grid(start), vec![toward; results.len()]).columns(4);
            let expected = results.iter().map(|row| Panel::new(grid(row)).title(toward.name()));
            let expected = [Panel::new(grid(start)).title("start")].into_iter().chain(expected);
            assert_eq!(drawn.ascii(), Diagram::new(expected).columns(4).ascii(), "{name} {toward}");
            drawn.ascii()
        });
        assert_snapshot!(name, drawn.join("\n"));
    }
}

#[test]
fn last_move_of_a_lost_game_holds_in_all_four_directions() {
    let before: Board = "2 8 2 2 / 4 16 8 4 / 8 64 16 8 / 128 2 64 16".parse().unwrap();
    let after: Board = "2 8 4 2 / 4 16 8 4 / 8 64 16 8 / 128 2 64 16".parse().unwrap();
    let drawn = [Left, Right, Up, Down].map(|direction| {
        let turn = |board: Board| match direction {
            Left => board,
            Right => board.mirrored(),
            Up => board.transposed(),
            Down => board.mirrored().transposed(),
        };
        let mut position = Position::resume(Rules::default(), turn(before), 0);
        assert_eq!(position.slide(direction), Ok(4));
        let opened = position.board().empty_cells().next().unwrap();
        position.place(turn(after).tiles().find(|tile| tile.cell == opened).unwrap()).unwrap();
        assert_eq!(*position.board(), turn(after));
        assert!(position.is_over());
        let moved = Panel::moved(turn(before), direction, position.board());
        Diagram::new([Panel::new(turn(before)).title("start"), moved]).columns(2).ascii()
    });
    assert_snapshot!(drawn.join("\n"));
}

#[test]
fn a_board_is_indented_and_has_no_trailing_spaces() {
    let board: Board = ". . . . / . . . 4 / . . 2 . / . . . .".parse().unwrap();
    let rows = "  .    .    .    .\n  .    .    .    4\n  .    .    2    .\n  .    .    .    .\n";
    assert_eq!(Diagram::board(board).ascii(), rows);
}

#[test]
fn a_wide_tile_widens_every_cell_of_the_diagram() {
    let diagram = Diagram::slides("8192 8192 2".parse().unwrap(), [Left]);
    assert_eq!(diagram.ascii(), "  start   8192  8192  2\n  left    16384 2     .\n");
}

#[test]
fn boards_of_different_sizes_line_up() {
    let panel = |text: &str| Panel::new(text.parse::<TileGrid>().unwrap());
    let diagram = Diagram::new([
        panel("2 . / . 4").title("a title wider than its board"),
        panel("2048 . / . 4 / 8 .").title("a\u{1b}b").mark([Cell { row: 0, col: 0 }]),
        panel("2 2 / . ."),
    ]);
    assert_snapshot!(diagram.columns(2).ascii());
}

#[test]
fn text_that_is_no_grid_is_refused_with_the_cause() {
    let errors = ["", "2", "2 2 2 2 2 2 2 2 2", "2 3", "2 y", "2 2 / 2"]
        .map(|text| text.parse::<TileGrid>().unwrap_err().to_string());
    assert_snapshot!(errors.join("\n"));
}

#[test]
fn boxed_boards_and_tables() {
    let row = Diagram::slides("2 2 16384".parse().unwrap(), [Left]);
    let [before, after] = ["2 2 / . 8", "4 2 / 8 ."].map(|text| text.parse::<TileGrid>().unwrap());
    let boards = [Panel::new(before).title("a|*b*"), Panel::moved(before, Left, after)];
    let boards = Diagram::new(boards).columns(2);
    let drawn = [row.boxed(Colors::None), boards.boxed(Colors::None), row.table(), boards.table()];
    assert_snapshot!(drawn.join("\n"));
}

#[test]
fn colour_adds_escape_codes_and_moves_nothing() {
    let diagram = Diagram::board("2048 . / . .".parse::<TileGrid>().unwrap());
    for (colors, code) in [
        (Colors::Rgb, "\x1b[1;38;2;20;26;35;48;2;255;210;48m"),
        (Colors::Indexed, "\x1b[1;38;5;16;48;5;221m"),
    ] {
        let expected =
            diagram.boxed(Colors::None).replace(" 2048 ", &format!("{code} 2048 \x1b[0m"));
        assert_eq!(diagram.boxed(colors), expected);
    }
}

#[test]
fn a_board_is_read_as_programs_print_it() {
    for (printed, board) in [
        ("[[2, 0], [null, 4]]", "2 . / . 4"),
        ("((2, None), (0, 4))", "2 . / . 4"),
        ("[[   2    0]\n [   0 1024]]", "2 . / . 1024"),
        ("array([[2.000e+00, 0.], [0., 1.024e+03]], dtype=float32)", "2 . / . 1024"),
        ("[[np.int64(2), np.int64(0)], ['', '4']]", "2 . / . 4"),
        ("[2, 0, 0, 4]", "2 . . 4"),
        ("tensor([2, 0, 0, 0, 4, 0,\n 0, 0, 8], device='cuda:0')", "2 . . / . 4 . / . . 8"),
        ("x / 2 / ?", "? / 2 / ?"),
    ] {
        assert_eq!(printed.parse::<TileGrid>().unwrap().to_string(), board);
    }
    for wrong in ["[[2, 0], [4]]", "[2, 2.5]", "[[2, 2], [4, 4]", "[2, -2]", "[]", "{'a': [2, 2]}"]
    {
        assert!(wrong.parse::<TileGrid>().is_err(), "{wrong}");
    }
}

#[test]
fn wide_characters_keep_the_columns_in_line() {
    let diagram =
        Diagram::slides("2 2".parse().unwrap(), [Left]).labels(&["開始", "left"]).unwrap();
    assert_eq!(diagram.ascii(), "  開始    2    2\n  left    4    .\n");
}

#[test]
fn a_film_gives_back_every_frame_even_after_a_jump() {
    let mut game = Game::new(Rules::default(), 1.into());
    let opening = *game.position();
    let mut frames = Vec::new();
    while let Some(direction) = game.legal_moves().iter().last() {
        let before = *game.board();
        game.play(direction).unwrap();
        frames.push(Frame { before, direction, after: *game.board(), score: game.score() });
    }
    frames.drain(40..45);
    let film = Film::new(opening, frames.clone(), *game.position());
    let expected: Vec<_> =
        [None].into_iter().chain(frames.into_iter().map(Some)).chain([None]).collect();
    assert_eq!((0..expected.len()).map(|number| film.frame(number)).collect::<Vec<_>>(), expected);
}

#[test]
fn a_cell_that_is_pointed_out_again_takes_no_more_room() {
    let cell = Cell { row: 0, col: 1 };
    let once = Diagram::slides("2 2".parse().unwrap(), [Left]).highlight(&[cell]).unwrap();
    let again = once.clone().highlight(&[cell, cell]).unwrap();
    assert_eq!(format!("{again:?}"), format!("{once:?}"));
}
