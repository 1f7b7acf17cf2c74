//! `tileproof docs`.

use crate::common::{Sandbox, repository};

const ROW: &str = r#"--board "2 2 2 ." --moves left"#;
const ROW_DRAWN: &str = "```text\n  start   2    2    2    .\n  left    4    2    .    .\n```\n";

fn marked(args: &str, content: &str) -> String {
    format!("# Café\n\n<!-- tileproof render {args} -->\n{content}<!-- /tileproof -->\n\nThe end.")
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn a_check_shows_what_a_refresh_then_fixes() {
    let sandbox = Sandbox::new();
    let stale = marked(ROW, &ROW_DRAWN.replace("4    2", "2    4"));
    sandbox.write("my docs/page.md", &stale);

    let check = sandbox.run(&["docs", "--check", "my docs"]);
    assert_eq!((check.status, text(&sandbox, "my docs/page.md")), (1, stale));
    assert!(check.stdout.contains("\n-  left    2    4    .    .\n+  left    4    2    .    .\n"));
    assert!(check.stdout.replace('"', "'").ends_with("run: tileproof docs 'my docs'\n"));

    for written in ["1 file written", "0 files written"] {
        let refresh = sandbox.run(&["docs", "my docs"]);
        assert!(refresh.status == 0 && refresh.stdout.contains(written), "{refresh:?}");
        assert_eq!(text(&sandbox, "my docs/page.md"), marked(ROW, ROW_DRAWN));
    }
    assert_eq!(sandbox.run(&["docs", "--check", "my docs"]).status, 0);
}

#[test]
fn a_page_keeps_its_byte_order_mark_and_line_endings() {
    let saved = |content| format!("\u{feff}{}", marked(ROW, content).replace('\n', "\r\n"));
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.write("page.md", saved("")).run(&["docs", "page.md"]).status, 0);
    assert_eq!(text(&sandbox, "page.md"), saved(ROW_DRAWN));
}

#[test]
fn a_page_that_is_not_utf8_is_refused_with_the_cause() {
    let page = marked(ROW, "");
    let utf16 = format!("\u{feff}{page}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = page.chars().map(|c| c as u8).collect();
    for (bytes, cause) in [(utf16, "found UTF-16"), (latin1, "line 1: found the byte 0xe9")] {
        let sandbox = Sandbox::new();
        let run = sandbox.write("page.md", &bytes).run(&["docs", "page.md"]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
        assert_eq!(sandbox.read("page.md"), bytes);
    }
}

#[test]
fn a_linked_picture_that_is_not_ours_is_kept() {
    for (name, link) in [("hand.svg", "hand.svg"), ("a.png", "data.png")] {
        let sandbox = Sandbox::new();
        sandbox
            .write("page.md", marked(&format!("{ROW} -o {name}"), &format!("![mine]({link})\n")));
        let run = sandbox.write(name, "mine").run(&["docs", "."]);
        assert!(run.status == 2 && run.stderr.contains("was not drawn by tileproof"), "{run:?}");
        assert_eq!(text(&sandbox, name), "mine");
    }
}

#[test]
fn a_picture_that_was_edited_as_text_is_stale_and_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("page.md", marked("--board 2,2 -o a.svg", "")).run(&["docs", "."]);
    let drawn = text(&sandbox, "a.svg");
    let edits = [
        ("</svg>", "<text>mine</text></svg>"),
        ("role=", "class=\"mine\" role="),
        ("<!-- crc32", "<title>mine</title>\n<!-- crc32"),
    ];
    for (old, new) in edits {
        let edited = drawn.replace(old, new);
        assert_eq!(sandbox.write("a.svg", &edited).run(&["docs", "--check", "."]).status, 1);
        assert_eq!((sandbox.run(&["docs", "."]).status, text(&sandbox, "a.svg")), (2, edited));
    }

    let saved_on_windows = format!("\u{feff}{}", drawn.replace('\n', "\r\n"));
    sandbox.write("a.svg", saved_on_windows).write("page.md", marked("--board 4,4 -o a.svg", ""));
    assert_eq!(sandbox.run(&["docs", "."]).status, 0);
    sandbox.write("page.md", marked("--board 2,2 -o a.svg", ""));

    // The pictures of earlier releases have no checksum.
    let earlier = Vec::from_iter(drawn.lines().filter(|line| !line.contains("crc32"))).join("\n");
    sandbox.write("a.svg", earlier).run(&["docs", "."]);
    assert_eq!(text(&sandbox, "a.svg"), drawn);
}

#[test]
fn whatever_a_marker_drew_can_be_redrawn_in_every_format() {
    let markers = [
        ("a.md", "<!-- tileproof render ARGS -->\n<!-- /tileproof -->\n"),
        ("b.md", "<div>\n    <!-- tileproof render ARGS -->\n    <!-- /tileproof -->\n</div>\n"),
        ("c.mdx", "{/* tileproof render ARGS */}\n{/* /tileproof */}\n"),
        ("d.rst", ".. tileproof render ARGS\n.. /tileproof\n"),
        ("e.adoc", "* item\n+\n// tileproof render ARGS\n// /tileproof\n"),
    ];
    let subjects =
        ["--board 2,2/.,8 --options --path 0,0,0,1", "--board 2,? --highlight 0,1", "--board 2/2"];
    let mut drawings = vec!["--board 2,2 --png".to_owned(), "--board 2,2 -o PAGE.gif".into()];
    for style in ["", "--boxed", "--table", "--svg"] {
        for caption in ["", "--caption 'So it goes.'"] {
            drawings.extend(subjects.map(|subject| format!("{subject} {style} {caption}")));
        }
    }
    let page = |name: &str, pair: &str| {
        drawings
            .iter()
            .map(|args| pair.replace("ARGS", args).replace("PAGE", name) + "\n")
            .collect::<String>()
    };
    let edited = Sandbox::new();
    let fresh = Sandbox::new();
    let edit = |text: String| {
        text.replace("--board 2", "--board 4").replace("--caption 'So it goes.'", "")
    };
    for (name, pair) in markers {
        edited.write(name, page(name, pair));
        fresh.write(name, edit(page(name, pair)));
    }
    assert_eq!([&edited, &fresh].map(|sandbox| sandbox.run(&["docs", "."]).status), [0, 0]);
    for (name, _) in markers {
        let run = edited.write(name, edit(text(&edited, name))).run(&["docs", name]);
        assert_eq!((run.stderr, text(&edited, name)), (String::new(), text(&fresh, name)));
    }
}

#[test]
fn a_png_in_markdown_has_its_own_size_and_one_as_render_draws_it_stays_current() {
    let sandbox = Sandbox::new();
    sandbox.write("page.md", marked("--board 2,2 -o a.png", "")).run(&["docs", "."]);
    sandbox.run(&["render", "--board", "2,2", "--scale", "1", "-o", "small.png"]);
    assert_eq!(sandbox.read("a.png"), sandbox.read("small.png"));
    for (board, status) in [("2,2", 0), ("2,4", 1)] {
        sandbox.run(&["render", "--board", board, "-o", "a.png"]);
        assert_eq!(sandbox.run(&["docs", "--check", "."]).status, status);
    }
}

#[test]
fn a_board_that_is_not_as_expected_is_wrong() {
    let sandbox = Sandbox::new();
    let run = sandbox
        .write("page.md", marked(&format!("{ROW} --expect score=8"), ROW_DRAWN))
        .run(&["docs", "."]);
    assert_eq!(run.status, 1);
    assert!(
        run.stdout.starts_with("page.md:3: wrong: `4 2 . .` has a score of 4, not 8\n"),
        "{run:?}"
    );
}

#[test]
fn strict_fails_on_what_is_not_checked_unless_it_is_skipped() {
    for (skip, status) in [("", 1), ("<!-- tileproof skip -->", 0)] {
        let sandbox = Sandbox::new();
        sandbox.write("page.md", format!("start 2 2\nleft 4 .\n\n{skip}\nstart 2 2\nlfet 4 .\n"));
        assert_eq!(sandbox.run(&["docs", "."]).status, 0);
        assert_eq!(sandbox.run(&["docs", "--strict", "."]).status, status);
    }
}

#[test]
fn pictures_follow_their_replay_with_paths_from_the_page() {
    let sandbox = Sandbox::new();
    let args = r#"..\games\a.json -o img\a.svg --alt "The [end]""#;
    sandbox.write("games/a.json", r#"{"seed": "42", "moves": "DL"}"#);
    sandbox.write("docs/page.md", marked(args, ""));
    assert_eq!(sandbox.run(&["docs", "--check", "docs"]).status, 1);
    assert!(!sandbox.path("docs/img").exists());

    assert_eq!(sandbox.run(&["docs", "docs"]).status, 0);
    assert_eq!(text(&sandbox, "docs/page.md"), marked(args, "![The \\[end\\]](img/a.svg)\n"));
    let picture = text(&sandbox, "docs/img/a.svg");
    assert_eq!(
        picture,
        sandbox.run(&["render", "games/a.json", "--svg", "--alt", "The [end]"]).stdout
    );

    sandbox.write("docs/img/a.svg", picture.replace('\n', "\r\n"));
    assert_eq!(sandbox.run(&["docs", "--check", "docs"]).status, 0);

    sandbox.write("games/a.json", r#"{"seed": "42", "moves": "DLD"}"#);
    let check = sandbox.run(&["docs", "--check", "docs"]);
    assert!(check.status == 1 && check.stdout.contains("a.svg: stale"), "{check:?}");
}

#[test]
fn a_picture_that_no_page_shows_is_reported_and_kept() {
    let sandbox = Sandbox::new();
    let pictures = ["--svg", "--png", "--svg"].map(|style| marked(&format!("{ROW} {style}"), ""));
    sandbox.write("page.md", pictures.join("\n")).write("images/logo.svg", "<svg/>");
    assert_eq!(sandbox.run(&["docs", "."]).status, 0);
    assert!(
        text(&sandbox, "page.md").contains("the row is 4, 2, empty, empty.](images/page-1.svg)")
    );

    sandbox.write("page.md", marked(ROW, ROW_DRAWN) + r#"<img src="images/page-3.svg">"#);
    let check = sandbox.run(&["docs", "--check", "."]);
    let unused = check
        .stdout
        .lines()
        .filter_map(|line| Some(line.split_once(": unused")?.0.replace('\\', "/")));
    assert_eq!(unused.collect::<Vec<_>>(), ["images/page-1.svg", "images/page-2.png"]);
    assert!(check.status == 0 && sandbox.path("images/page-1.svg").exists());
}

#[test]
fn a_broken_page_is_left_alone_and_hides_no_other() {
    let draw_into = |name: &str| marked(&format!("{ROW} --svg -o {name}"), "");
    for (page, cause) in [
        (marked(ROW, "prose\n").replace("<!-- /tileproof -->", ""), "to close it"),
        (marked(ROW, "# A chapter\n\nProse.\n"), "on lines 4 to 6"),
        (marked(ROW, "").replace("render", "rendr"), "rendr"),
        (marked("--bord 2", ""), "a similar argument exists: '--board'"),
        (marked("gone.json", ""), "found no replay at"),
        (marked("-", ""), "standard input"),
        (draw_into("../out.svg"), "outside the folder given"),
        (draw_into("new/../../out.svg"), "outside the folder given"),
        (draw_into("C:\\out.svg"), "relative to the page"),
        (draw_into("good.md"), "expected a .svg, .png or .gif file"),
        (draw_into("logo.svg"), "was not drawn by tileproof"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("docs/bad.md", &page).write("docs/good.md", marked(ROW, ""));
        sandbox.write("docs/logo.svg", "<svg/>");
        let run = sandbox.run(&["docs", "docs"]);
        assert!(
            run.status == 2 && run.stderr.contains("bad.md:3: ") && run.stderr.contains(cause),
            "{run:?}"
        );
        assert_eq!(text(&sandbox, "docs/bad.md"), page);
        assert_eq!(text(&sandbox, "docs/good.md"), marked(ROW, ROW_DRAWN));
        assert_eq!(text(&sandbox, "docs/logo.svg"), "<svg/>");
        assert!(!sandbox.path("out.svg").exists());
    }
}

#[test]
fn two_markers_cannot_draw_different_pictures_into_one_file() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.md", marked("--board 2,2 -o x.svg", ""))
        .write("b.md", marked("--board 4,4 -o x.svg", ""));
    let run = sandbox.run(&["docs", "."]);
    assert!(run.status == 2 && run.stderr.contains("b.md:3: another marker"), "{run:?}");
}

#[cfg(unix)]
#[test]
fn a_link_is_no_way_out_of_the_folder() {
    let sandbox = Sandbox::new();
    sandbox
        .write("docs/page.md", marked(&format!("{ROW} --svg"), ""))
        .write("other/page.md", marked(ROW, ""));
    std::os::unix::fs::symlink("../other", sandbox.path("docs/images")).unwrap();
    std::os::unix::fs::symlink("../other/page.md", sandbox.path("docs/linked.md")).unwrap();
    assert!(sandbox.run(&["docs", "docs"]).stderr.contains("outside the folder given"));
    assert_eq!(std::fs::read_dir(sandbox.path("other")).unwrap().count(), 1);
    assert_eq!(text(&sandbox, "other/page.md"), marked(ROW, ""));
}

#[test]
fn a_caption_goes_with_its_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("page.md", marked(&format!("{ROW} --caption Pair"), "")).run(&["docs", "."]);
    sandbox.write("page.md", text(&sandbox, "page.md").replace(" --caption Pair", ""));
    assert_eq!(sandbox.run(&["docs", "."]).status, 0);
    assert_eq!(text(&sandbox, "page.md"), marked(ROW, ROW_DRAWN));
}

#[test]
fn ignored_and_excluded_pages_are_skipped_but_ignored_logs_are_verified() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".gitignore", "site/\nlogs/\n")
        .write("logs/a.json", r#"{"seed": "42", "moves": "D"}"#);
    sandbox.write("docs/tileproof-docs.toml", "exclude = ['/old']");
    for page in [
        "docs/a.qmd",
        "site/a.md",
        "docs/_build/a.md",
        "docs/old/a.md",
        "old/a.md",
        "drafts/b/a.md",
    ] {
        sandbox.write(page, marked(ROW, ""));
    }
    let run = sandbox.run(&["docs", "--exclude", "./drafts/", ".", "drafts/b/a.md"]);
    let written =
        Vec::from_iter(run.stdout.lines().filter_map(|line| line.strip_suffix(": written")));
    assert_eq!(written.join(" ").replace('\\', "/"), "docs/a.qmd old/a.md");
    assert_eq!(sandbox.run(&["docs", "--check", "site/a.md"]).status, 1);
    assert_eq!(sandbox.run(&["verify", "--quiet", "logs"]).stdout, "1 game: 1 valid\n");
}

#[test]
fn a_named_page_draws_anywhere_in_its_repository_with_its_projects_defaults() {
    let sandbox = Sandbox::new();
    sandbox.write("tileproof-docs.toml", "not read");
    sandbox
        .write("repo/.git/HEAD", "")
        .write("repo/docs/page.md", marked("--board 2,2 -o ../img/a.svg", ""));
    assert_eq!(sandbox.run(&["docs", "repo/docs/page.md"]).status, 0);
    sandbox
        .write("repo/tileproof-docs.toml", "theme = 'classic'")
        .run(&["docs", "repo/docs/page.md"]);
    assert!(text(&sandbox, "repo/img/a.svg").contains("#eee4da"));
}

#[test]
fn a_page_that_cannot_hold_a_diagram_is_refused() {
    let rooted = ":imagesdir: /art\n\n// tileproof render --board 2,2 --svg\n// /tileproof\n";
    for (name, page, cause) in [
        ("a.html", marked(ROW, ""), "found markers in a .html file"),
        ("a.tex", "% tileproof render --board 2,2\n% /tileproof\n".into(), "in a .tex file"),
        ("a.adoc", rooted.into(), "found the imagesdir /art"),
    ] {
        let sandbox = Sandbox::new();
        let run = sandbox.write(name, &page).run(&["docs", name]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
        assert_eq!(text(&sandbox, name), page);
    }
}

#[test]
fn nothing_to_check_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/page.md", format!("```\n{}\n```\n\n  2  .\n  .  4\n", marked(ROW, "")));
    for (path, cause) in [("docs", "nothing to check"), ("dcos", "dcos")] {
        let run = sandbox.run(&["docs", "--check", path]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
    assert_eq!(sandbox.run(&["docs", "--check", "--allow-empty", "docs"]).status, 0);
}

#[test]
fn a_wrong_typed_diagram_fails_with_its_line_and_the_right_row() {
    let sandbox = Sandbox::new();
    let page = "start 2 2 2 .\nleft 2 4 . .\n\nstart 2 2\nleft 4 .\n\n2 .\n. 4\n";
    sandbox.write("notes.txt", page);
    let run = sandbox.run(&["docs", "notes.txt"]);
    let report = [
        "notes.txt:2: wrong: left on `2 2 2 .` gives `4 2 . .`, not `2 4 . .`\n",
        "  left    4    2    .    .\n",
        "notes.txt:7: not checked: a board with no `start` line and no move\n",
        "2 diagrams in 1 page (0 marked, 2 typed): 1 wrong, 0 files written; 1 not checked\n",
    ];
    assert_eq!((run.status, run.stdout), (1, report.concat()));
    assert_eq!(text(&sandbox, "notes.txt"), page);
}

#[test]
fn our_own_pages_are_true() {
    let pages = ["docs/rules.md", "docs/diagrams.md", "docs/strategy.md"]
        .map(|page| repository(page).display().to_string());
    let run = Sandbox::new().run(&["docs", "--check", &pages[0], &pages[1], &pages[2]]);
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
}
