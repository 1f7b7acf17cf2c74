//! SVG, animated SVG, PNG and the palette.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use roxmltree::{Document, Node};
use tileproof_core::Direction::*;
use tileproof_core::{Board, Cell, Game, Rules, Tile};
use tileproof_render::palette::{Rgb, Theme};
use tileproof_render::{Diagram, Panel, TileGrid, is_generated};

fn merge_and_spawn() -> Diagram {
    let [before, after] = ["2 2 / . 8", "4 2 / 8 ."].map(|text| text.parse::<TileGrid>().unwrap());
    Diagram::new([Panel::new(before).title("start"), Panel::moved(before, Left, after)])
}

#[test]
fn a_move_has_an_arrow_and_marks() {
    insta::assert_snapshot!(merge_and_spawn().svg());
}

#[test]
fn every_tile_is_legible_and_those_of_a_4x4_game_differ() {
    let luminance = |Rgb(red, green, blue)| {
        let linear = |channel: u8| match f64::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        };
        0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05
    };
    let tiles: Vec<_> = (1..=40).map(|exponent| Tile::from_exponent(exponent).unwrap()).collect();
    for theme in [Theme::Dark, Theme::Light] {
        let on_tiles = tiles.iter().map(|&tile| (theme.fill(tile), theme.ink(tile)));
        let elsewhere = [theme.background(), theme.empty()].map(|fill| (fill, theme.text()));
        for (fill, ink) in on_tiles.chain(elsewhere) {
            let ratio = luminance(fill) / luminance(ink);
            assert!(ratio.max(1.0 / ratio) >= 4.5, "{ink} on {fill}");
        }
    }
    let fills: std::collections::HashSet<_> =
        tiles[..17].iter().map(|&t| Theme::Dark.fill(t)).collect();
    assert_eq!(fills.len(), 17);
}

#[test]
fn the_classic_numerals_are_the_originals() {
    let ink = |exponent| Theme::Classic.ink(Tile::from_exponent(exponent).unwrap()).to_string();
    assert_eq!([2, 3, 11, 12].map(ink), ["#776e65", "#f9f6f2", "#f9f6f2", "#f9f6f2"]);
}

#[test]
fn the_description_has_sentences_for_boards_highlights_and_paths() {
    let cell = |row, col| Cell { row, col };
    let diagram = Diagram::slides("2 2 / ? ? / . .".parse().unwrap(), [Left]);
    let diagram =
        diagram.highlight(&[cell(0, 0)]).unwrap().path(&[cell(1, 1), cell(0, 1), cell(0, 0)]);
    assert_eq!(
        diagram.unwrap().caption("A pair.").unwrap().description(),
        "A 2048 diagram with 2 boards. \
         At the start, row 1 is 2, 2; row 2 is any tile, any tile; row 3 is empty. \
         After a move left, row 1 is 4, empty; row 2 is any tile, any tile; row 3 is empty. \
         The cell at row 1, column 1 is highlighted. \
         A path starts at row 2, column 2 and goes up, left. A pair."
    );
}

#[cfg(feature = "png")]
#[test]
fn a_gif_shows_each_board_in_its_own_colours_for_its_time() {
    for theme in [Theme::Dark, Theme::Light, Theme::Classic] {
        let mut file = Vec::new();
        merge_and_spawn().theme(theme).gif(Duration::from_millis(400), 1, &mut file).unwrap();
        assert!(is_generated(&file));
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(file.as_slice()).unwrap();
        let width = usize::from(decoder.width());
        let mut shown = Vec::new();
        let mut color = Rgb(0, 0, 0);
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            // A pixel of the top left tile, beside its number.
            if let [red, green, blue, 255] = frame.buffer[4 * (70 * width + 34)..][..4] {
                color = Rgb(red, green, blue);
            }
            shown.push((color, frame.delay));
        }
        let [two, four] = [Tile::TWO, Tile::FOUR].map(|tile| theme.fill(tile));
        assert_eq!(shown, [(two, 32), (two, 4), (two, 4), (four, 200)]);
    }
}

#[test]
fn a_picture_that_an_editor_saved_is_not_ours() {
    let svg = merge_and_spawn().svg();
    assert!(is_generated(format!("\u{feff}{}", svg.replace('\n', "\r\n")).as_bytes()));
    assert!(!is_generated(format!("<?xml version=\"1.0\"?>\n{svg}").as_bytes()));
    assert!(!is_generated(b"<svg><!-- Drawn by tileproof's biggest fan --></svg>"));
}

/// The texts that an animation displays at `time`, a fraction of its loop.
fn displayed<'a>(svg: &'a Document<'_>, time: f64) -> Vec<&'a str> {
    let hides = |node: Node<'_, '_>| {
        let list = |name| node.attribute(name).unwrap().split(';');
        node.has_tag_name("animate") && {
            let passed = list("keyTimes").take_while(|key| key.parse::<f64>().unwrap() <= time);
            list("values").nth(passed.count() - 1) == Some("none")
        }
    };
    let texts = svg.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter(|text| !text.prev_siblings().any(hides)).filter_map(|text| text.text()).collect()
}

#[test]
fn an_animation_shows_each_board_of_a_game_in_turn() {
    let mut game = Game::new(Rules::default(), 1.into());
    let mut boards = vec![*game.board()];
    let mut panels = vec![Panel::new(game.board()).title("0")];
    while let Some(direction) = game.legal_moves().iter().last() {
        let before = *game.board();
        game.play(direction).unwrap();
        panels.push(Panel::moved(before, direction, game.board()).title(boards.len().to_string()));
        boards.push(*game.board());
    }
    let svg = Diagram::new(panels).animated_svg(Duration::from_millis(100));
    let svg = Document::parse(&svg).unwrap();
    let timed = svg.descendants().find(|node| node.has_tag_name("animate")).unwrap();
    let millis: f64 = timed.attribute("dur").unwrap().trim_end_matches("ms").parse().unwrap();
    for (index, board) in boards.iter().enumerate() {
        let tiles = board.tiles().map(|found| found.tile.to_string());
        let expected: Vec<_> = tiles.chain([index.to_string()]).collect();
        assert_eq!(displayed(&svg, (index as f64 + 0.5) * 100.0 / millis), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

    #[test]
    fn any_board_and_title_give_plain_well_formed_svg(
        exponents in prop::collection::vec(0..=40u8, 6),
        title in "(<script>|]]>|&|\"|\0|\u{ffff}|.){0,12}",
    ) {
        let board = Board::from_exponents("2x3".parse().unwrap(), &exponents).unwrap();
        let moved = Panel::moved(board, Up, board.slide(Up).board);
        let corners = [Cell { row: 1, col: 2 }, Cell { row: 1, col: 0 }, Cell { row: 0, col: 0 }];
        let diagram = Diagram::new([Panel::new(board).title(&title), moved]).caption(&title)?;
        let diagram = diagram.path(&corners)?.highlight(&corners)?;
        for svg in [diagram.svg(), diagram.animated_svg(Duration::from_secs(1))] {
            prop_assert!(is_generated(svg.as_bytes()));
            let document = Document::parse(&svg).unwrap();
            prop_assert!(document.root_element().has_attribute("viewBox"));
            for node in document.descendants().filter(Node::is_element) {
                let known = "svg desc g rect polygon text animate animateTransform";
                prop_assert!(known.split(' ').any(|name| node.has_tag_name(name)));
                prop_assert!(!["id", "class", "style"].iter().any(|&name| node.has_attribute(name)));
            }
        }
    }
}

#[cfg(feature = "png")]
#[test]
fn a_png_has_the_same_bytes_on_every_machine() {
    let png = merge_and_spawn().png(1).unwrap();
    assert!(is_generated(&png));
    insta::assert_binary_snapshot!("move.png", png);
}

#[cfg(feature = "png")]
#[test]
fn an_empty_or_huge_png_is_refused() {
    for scale in [0, 255] {
        assert!(matches!(
            merge_and_spawn().png(scale),
            Err(tileproof_render::RasterError::Size { .. })
        ));
    }
}
