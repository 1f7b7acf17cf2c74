//! `tileproof render`.

use crate::common::{Run, Sandbox, repository};

const GAME: &str = r#"{"seed": "42", "moves": "DLUZDR"}"#;

/// Runs `render` with arguments that are separated by spaces, and have `_` for a space of their own.
fn render(sandbox: &Sandbox, args: &str) -> Run {
    let args: Vec<_> =
        format!("render {args}").split(' ').map(|arg| arg.replace('_', " ")).collect();
    sandbox.run(&args.iter().map(String::as_str).collect::<Vec<_>>())
}

fn with_game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.json", GAME);
    sandbox
}

#[test]
fn a_row_diagram_has_a_line_for_each_move() {
    let run = render(&Sandbox::new(), "--board 2_2_4_8 --moves left,left,right");
    let lines = [
        "  start   2    2    4    8\n",
        "  left    4    4    8    .\n",
        "  left    8    8    .    .\n",
        "  right   .    .    .    16\n",
    ];
    assert_eq!((run.status, run.stdout), (0, lines.concat()));
}

#[test]
fn move_n_is_the_board_after_its_spawn_and_the_last_is_the_default() {
    let sandbox = with_game();
    let opening = "  2    2    .    .\n".to_owned() + &"  .    .    .    .\n".repeat(3);
    assert_eq!(render(&sandbox, "game.json --at 0").stdout, opening);
    let last = "  .    .    .    2\n  .    .    2    .\n  .    .    .    4\n  .    .    .    4\n";
    for args in ["game.json", "game.json --at 4", "game.json --at -1", "--seed 42 --moves DLDR"] {
        assert_eq!(render(&sandbox, args).stdout, last, "{args}");
    }
    assert_eq!(sandbox.pipe(&["render", "-"], GAME).stdout, last);
}

#[test]
fn a_range_includes_both_ends() {
    let sandbox = with_game();
    for (range, moves) in [
        ("1..2", "12"),
        ("1-2", "12"),
        ("3..", "34"),
        ("..1", "01"),
        ("4..4", "4"),
        ("-2..", "34"),
        ("2..-2", "23"),
        ("-5..-4", "01"),
    ] {
        let drawn = render(&sandbox, &format!("game.json --at {range}")).stdout;
        let numbers = drawn.lines().filter_map(|line| line.strip_prefix("  move ")?.chars().next());
        assert_eq!(numbers.collect::<String>(), moves, "{range}");
    }
}

#[test]
fn the_name_of_the_file_chooses_the_picture() {
    let sandbox = with_game();
    for (args, name) in
        [("", "a.svg"), ("", "a.PNG"), ("--animate ", "b.svg"), ("--scale 1 ", "c.gif")]
    {
        assert_eq!(render(&sandbox, &format!("game.json {args}-o {name}")).status, 0);
    }
    assert_eq!(sandbox.read("a.svg"), render(&sandbox, "game.json --svg").stdout.as_bytes());
    assert!(sandbox.read("a.PNG").starts_with(b"\x89PNG"));
    assert!(sandbox.read("c.gif").starts_with(b"GIF89a"));
    let animation = String::from_utf8(sandbox.read("b.svg")).unwrap();
    assert!(
        ["<animate", ">move 0<", ">move 4: right, score 8<"]
            .iter()
            .all(|part| animation.contains(part))
    );
}

#[test]
fn boxes_have_colour_only_where_it_can_be_shown() {
    let sandbox = Sandbox::new();
    let args = ["render", "--board", "2 .", "--boxed"];
    assert_eq!(sandbox.run(&args).stdout.lines().nth(1), Some("  │  2   │      │"));
    for (terminal, code) in [("truecolor", "48;2;"), ("", "48;5;")] {
        let mut forced = sandbox.command(&args);
        forced.env("CLICOLOR_FORCE", "1").env("COLORTERM", terminal).env_remove("NO_COLOR");
        assert!(Run::of(forced, b"").stdout.contains(code));
    }
}

#[test]
fn a_claim_with_no_moves_shows_its_board() {
    let run = Sandbox::new().pipe(&["render", "-"], r#"{"board": [[4, 2], [0, 0]], "score": 4}"#);
    assert_eq!(run.stdout, "  4    2\n  .    .\n");
}

#[test]
fn a_fault_that_leaves_the_boards_true_is_a_warning() {
    let run =
        render(&Sandbox::new(), &format!("--seed 1 --size 2x2 --moves {}", "LURD".repeat(50)));
    assert!(run.status == 0 && run.stderr.starts_with("warning: the game is not valid"), "{run:?}");
    assert_eq!(run.stdout.lines().count(), 2);
}

#[test]
fn options_are_the_four_moves_from_one_board() {
    let lines = [
        "  start         left: +4      right: +4     up: no-op     down: +0\n",
        "  2    2        4    .        .    4        2    2        .    .\n",
        "  .    .        .    .        .    .        .    .        2    2\n",
    ];
    assert_eq!(render(&Sandbox::new(), "--board [[2,2],[0,0]] --options").stdout, lines.concat());
    let of_game = render(&with_game(), "game.json --at 0 --options").stdout;
    assert!(of_game.contains("left: +4") && of_game.contains("up: no-op"), "{of_game}");
}

#[test]
fn compared_moves_have_the_figures_of_a_review() {
    let sandbox = Sandbox::new();
    let small = render(&sandbox, "--board 32_16_4/._2_8 --compare all").stdout;
    let titles = Vec::from_iter(
        small.lines().next().unwrap().split("  ").map(str::trim).filter(|title| !title.is_empty()),
    );
    assert_eq!(
        titles,
        ["start", "down: 100% risk, 0.00 points", "left: 90.00% risk, 30.97 points"]
    );
    let board = "4_32_8_./64_512_256_128/8_1024_2048_4096/8_128_8_2";
    let large = render(&sandbox, &format!("--board {board} --compare right,up,left")).stdout;
    assert!(
        ["right: 97.57% risk", "up: 51.62% risk", "left: no-op"]
            .iter()
            .all(|title| large.contains(title)),
        "{large}"
    );
}

#[test]
fn unknown_tiles_slide_if_no_line_mixes_them_with_numbers() {
    let drawn = render(&Sandbox::new(), "--board 2_2_4_8/._?_._? --moves left").stdout;
    assert!(drawn.ends_with("  left\n  4    4    8    .\n  ?    ?    .    .\n"), "{drawn}");
}

#[test]
fn a_flag_overrides_the_projects_defaults() {
    let args = "--board 2_2 --moves left --svg";
    let project = Sandbox::new();
    let defaults =
        std::fs::read_to_string(repository("fixtures/frozen/docs-defaults.toml")).unwrap();
    project.write("tileproof-docs.toml", format!("\u{feff}{defaults}").replace('\n', "\r\n"));
    let plain = render(&Sandbox::new(), args).stdout;
    let flagged = render(&Sandbox::new(), &format!("{args} --theme classic --no-legend")).stdout;
    assert!(plain.contains(">merged<") && !flagged.contains(">merged<"));
    assert_eq!(render(&project, args).stdout, flagged);
    assert_eq!(render(&project, &format!("{args} --theme dark --legend")).stdout, plain);
    assert_eq!(render(&project, "--board 2_2").status, 0);

    let run = render(project.write("tileproof-docs.toml", "\nthem = 'light'"), args);
    assert!(run.status == 2 && run.stderr.contains("line 2: unknown field `them`"), "{run:?}");
}

#[test]
fn marks_and_words_show_in_every_style() {
    let args = "--board 8_4/?_2 --board 2_./._. --highlight 0,0 --path 1,1_0,1_0,0 --label good --label <bad> --caption A_snake";
    let lines = [
        "  good          <bad>\n",
        "  8*   4←       2*   .←\n",
        "  ?    2↑       .    .↑\n",
        "\n  A snake\n",
    ];
    assert_eq!(render(&Sandbox::new(), &format!("{args} --columns 2")).stdout, lines.concat());
    let picture = [">?<", "&lt;bad&gt;<", ">A snake<", "<polygon", "stroke-width=\"5\"", "#eee4da"];
    for (style, parts) in [
        ("--boxed", &["8*", "4←", "?", "<bad>", "A snake"][..]),
        ("--table", &["**8**", "4←", "?", "&lt;bad", "_A snake_"]),
        ("--svg --theme classic", &picture),
        ("--animate --theme classic", &picture),
    ] {
        let drawn = render(&Sandbox::new(), &format!("{args} {style}")).stdout;
        assert!(parts.iter().all(|part| drawn.contains(part)), "{drawn}");
    }
}

#[test]
fn a_board_that_is_not_as_expected_exits_with_1() {
    let sandbox = with_game();
    for (subject, truth, falsehoods) in [
        ("--board 2_4/8_2048", "over,won", ["not-over", "not-won"]),
        ("--board 2_4/2_8", "not_over,not-won", ["over", "won"]),
        ("--board 2_2_4 --moves LL", "score=12", ["score=8", "won"]),
        ("game.json --at ..2", "score=4,not-over", ["score=8", "over"]),
        ("--board 2_2/8_16 --moves L --spawn 0,1,2", "over,score=4", ["not-over", "score=0"]),
    ] {
        assert_eq!(render(&sandbox, &format!("{subject} --expect {truth}")).status, 0, "{subject}");
        for falsehood in falsehoods {
            let run = render(&sandbox, &format!("{subject} --expect {falsehood}"));
            assert!(run.status == 1 && run.stderr.contains("not as expected"), "{run:?}");
        }
    }
}

#[test]
fn what_cannot_be_drawn_is_refused_with_the_cause() {
    let sandbox = with_game();
    let faulty = r#"{"spawns": [[0,0,2],[0,1,2],[0,0,2],[3,0,2]], "moves": "DL"}"#;
    sandbox.write("two.jsonl", [GAME, GAME].join("\n")).write("faulty.json", faulty);
    assert_eq!(render(&sandbox, "two.jsonl --game 2").status, 0);
    assert_eq!(render(&sandbox, "faulty.json --at ..1").status, 0);
    let many = format!("--board 2_. --svg --moves {}", "L".repeat(1000));
    for (args, cause) in [
        ("--board 2_3", "found 3, expected a tile"),
        ("--board 2_2 --moves up", "no room to slide up"),
        ("--board 2_2 --moves LZ", "found an undo"),
        ("--board 2_2/._. --moves L --spawn 0,0,2", "that cell holds a 4"),
        ("--board 2_2/._. --moves LR --spawn 1,0,2", "one for each move"),
        ("game.json --at 5", "found move 5, expected a move from 0 to 4"),
        ("game.json --at -6..", "or from -5 to -1"),
        ("game.json --at 1..2 --options", "not a range"),
        ("game.json --highlight 0,4", "a column from 0 to 3"),
        ("game.json --highlight 0", "a row and a column"),
        ("game.json --path 0,0_1,1", "in the row or the column"),
        ("game.json --at 1..2 --label a", "found 1, expected 2"),
        ("game.json --theme classic", "--theme is for a picture"),
        ("game.json --png --caption 左", "an SVG picture can show it"),
        ("--board 2_? --moves left", "depends on which tile"),
        ("--board 2_2/?_? --moves left,up", "the move up depends"),
        ("--board 2_2 --compare all", "expected a whole board"),
        ("game.json --options -o a.gif", "not for an animation"),
        ("game.json --delay 9", "--delay is for"),
        ("game.json --alt a", "--alt is for a picture"),
        ("game.json -o a.html", "found a .html file"),
        ("--board 2_4/4_? --expect over", "depends on which tile"),
        ("--board 2_4 --expect over", "only a whole board"),
        ("--board 2_4 --expect score=0", "has no score"),
        ("--board 2_4 --board 2_2 --options", "for one --board"),
        ("game.json --at 3..1", "a rising range"),
        ("game.json --svg -o a.png", "ends in .png"),
        ("game.json -o a.tex", "expected .svg, .png or .gif"),
        ("game.json --scale 2", "--scale is for a PNG"),
        ("two.jsonl", "choose one with --game"),
        ("faulty.json", "move 1 is the last one"),
        ("missing.json", "missing.json"),
        (&many, "expected at most 1000"),
    ] {
        let run = render(&sandbox, args);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{run:?}");
    }
}
