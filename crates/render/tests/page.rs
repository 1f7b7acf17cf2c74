//! Markers and typed diagrams.
#![cfg(feature = "pages")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tileproof_render::page::{Outcome, Page};

const OPEN: &str = "<!-- tileproof render x -->";
const CLOSE: &str = "<!-- /tileproof -->";

fn refilled(text: &str) -> String {
    Page::parse(text).filled(std::iter::repeat("a\n\nb\n"))
}

#[test]
fn filling_keeps_line_endings_and_everything_outside() {
    for end in ["\n", "\r\n", "\r"] {
        let page = |content: &str| format!("é  \n{OPEN} \n{content}{CLOSE}").replace('\n', end);
        assert_eq!(refilled(&page("old\n")), page("a\n\nb\n"));
    }
}

#[test]
fn content_stays_in_its_list_item_or_quote() {
    let page = |content: &str| format!("1. {OPEN}\n{content}   {CLOSE}\n");
    assert_eq!(refilled(&page("")), page("   a\n\n   b\n"));
    let page = |content: &str| format!("> {OPEN}\n{content}> {CLOSE}\n");
    assert_eq!(refilled(&page("")), page("> a\n>\n> b\n"));
}

#[test]
fn markers_shown_as_code_and_other_comments_are_left_alone() {
    for text in [
        format!("```\n{OPEN}\n```\n"),
        format!("````md\n```\n{OPEN}\n```\n{CLOSE}\n````\n"),
        format!("- item\n\n  ~~~\n  {OPEN}\n  ~~~\n"),
        format!("Write `{OPEN}` and `{CLOSE}`.\n"),
        format!("Text.\n\n    {OPEN}\n"),
        "<!-- tileproof keeps these true -->\n<!-- toc -->\n<!-->".into(),
    ] {
        let page = Page::parse(&text);
        assert!(page.markers().is_empty() && page.errors().is_empty(), "{text}");
    }
}

#[test]
fn arguments_may_be_quoted_and_keep_their_backslashes() {
    let open =
        "<!--tileproof  render games\\bob's.json --board \"2 .\"\n --alt='a b' “c d” \"\"-->";
    let text = format!("{open}\n{CLOSE}");
    let args = ["games\\bob's.json", "--board", "2 .", "--alt=a b", "c d", ""];
    assert_eq!(Page::parse(&text).markers()[0].args(), args);
}

#[test]
fn each_broken_marker_is_reported_with_its_line() {
    let pages = [
        format!("{OPEN}\nprose\n{OPEN}\n{CLOSE}"),
        format!("\n{CLOSE}"),
        format!("{OPEN}\n<!-- /tileprof -->"),
        format!("<!-- tileproof rendr x -->\n{CLOSE}"),
        "<!-- TileProof render x -->".into(),
        "<!-- tileproof:draw --board 2 -->".into(),
        format!("<!-- tileproof render x\n{CLOSE}"),
        format!("<!-- tileproof render \"x -->\n{CLOSE}"),
        format!("See {OPEN}\n{CLOSE}"),
    ];
    let report = |text: &String| {
        let page = Page::parse(text);
        page.errors().iter().map(|e| format!("{}: {e}\n", e.line())).collect::<String>()
    };
    insta::assert_snapshot!(pages.iter().map(report).collect::<Vec<_>>().join("\n"));
}

/// Each typed diagram of `text`, as its line and a word or the right tiles.
fn outcomes(text: &str) -> String {
    let page = Page::parse(text);
    let outcomes = page.typed().iter().map(|typed| match &typed.outcome {
        Outcome::Right => format!("{} right", typed.line),
        Outcome::Wrong { expected, .. } => format!("{} should be {expected}", typed.line),
        Outcome::Unchecked(_) => format!("{} unchecked", typed.line),
    });
    outcomes.collect::<Vec<_>>().join(", ")
}

#[test]
fn typed_diagrams_are_checked() {
    for (text, expected) in [
        ("  start   2    2    4    8\n  left    4    4    8    .\n  left  8 8 . .", "1 right"),
        ("> Start:\t2 2 0 0\r\n> RIGHT:\t0 0 0 4   (+4)", "1 right"),
        ("| start | 2 | 2 |\n| left | **4** | . |", "1 right"),
        ("start 2 2 . .\nleft 4 . . .\n2024 was a year", "1 right"),
        ("start 2 2 2 .\nleft 2 4 . .", "2 should be 4 2 . ."),
        ("start 2 2 4 8\nleft 4 4 8 .\nleft 16 . . .", "3 should be 8 8 . ."),
        ("start 2 2 2 .\nleft 6 . . .", "2 should be 4 2 . ."),
        ("start 2 2 . .\nleft 4 . .", "2 should be 4 . . ."),
        ("start 2 2 . .\nleft 4 . . 2", "2 should be 4 . . ."),
        ("start\n2 .\n2 .\n\nup\n4 .\n. 2", "1 right"),
        ("start 2 .\n      2 .\nup    4 .\n      . 8", "3 should be 4 . / . ."),
        ("start 2 .\n      2 .\nleft  2 2\n      2 .", "3 should be 2 . / 2 ."),
        ("start 2 2\nleft 4 .\nstart 2 2\nright 4 .", "1 right, 4 should be . 4"),
        ("2 .\n. 4\n\nstart 2 2 . .\n\n\nleft 4 . . .", "1 unchecked, 4 unchecked, 7 unchecked"),
        ("start 3 3\nleft 6 .\n\nstart 2 2\nup 2 2", "1 unchecked, 4 unchecked"),
        ("start 2 2\nlfet 4 .\n\nstrat 2 2\nleft 4 .", "1 unchecked, 4 unchecked"),
        (
            "<!-- tileproof skip -->\nstart 2 2\nleft 2 2\n\nstart 2 2\nleft 4 .",
            "2 unchecked, 5 right",
        ),
        ("Start 2 games.\nLeft 4 Dead\n\n1 2 3\n4 5 6\n\nstart\n\n- - -", ""),
        (&format!("{OPEN}\nstart 2 2\nleft 2 2\n{CLOSE}"), ""),
    ] {
        assert_eq!(outcomes(text), expected, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_page_is_unchanged_by_a_second_filling(
        text in "(<!-- tileproof render é -->\n|<!-- /tileproof -->\n|<!--|-->|> |`|\r|\n|start 2 2|.){0,12}",
    ) {
        let once = refilled(&text);
        prop_assert_eq!(refilled(&once), once);
    }
}
