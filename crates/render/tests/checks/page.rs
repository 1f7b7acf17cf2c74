//! Markers and typed diagrams.
#![cfg(feature = "pages")]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Parser};
use tileproof_render::page::{Outcome, Page};

const OPEN: &str = "<!-- tileproof render --caption a -->";
const CLOSE: &str = "<!-- /tileproof -->";

const DRAWN: &str = "```text\n  2 .\n\n  8 .\n```\n";

fn refilled(text: &str) -> String {
    refilled_as(text, "md")
}

fn refilled_as(text: &str, extension: &str) -> String {
    let page = Page::parse_as(text, extension);
    page.filled(page.markers().iter().map(|marker| marker.code("  2 .\n\n  8 .\n")))
}

/// The errors of a page, each with its line.
fn errors(text: &str, extension: &str) -> String {
    let page = Page::parse_as(text, extension);
    page.errors().iter().map(|error| format!("{}: {error}\n", error.line())).collect()
}

fn indented(indent: &str, text: &str) -> String {
    text.lines().map(|line| [indent, line].concat().trim_end().to_owned() + "\n").collect()
}

#[test]
fn filling_keeps_line_endings_and_everything_outside() {
    for end in ["\n", "\r\n", "\r"] {
        let page = |content: &str| format!("é  \n{OPEN} \n{content}{CLOSE}").replace('\n', end);
        assert_eq!(refilled(&page("![old](a.svg)\n")), page(DRAWN));
    }
}

#[test]
fn content_stays_in_its_container() {
    for (before, indent) in [
        ("1. ", "   "),
        ("> ", "> "),
        ("!!! tip\n\n    ", "    "),
        ("!!! tip\n\n\t", "\t"),
        ("=== \"A\"\n\n    ??? note\n        ", "        "),
        ("[^é]: Text.\n\n    ", "    "),
        ("Term\n\n:   Text.\n\n    ", "    "),
    ] {
        let page =
            |content| format!("{before}{OPEN}\n{}{indent}{CLOSE}\n", indented(indent, content));
        assert_eq!(refilled(&page("")), page(DRAWN));
        assert_eq!(refilled(&page(DRAWN)), page(DRAWN));
    }
}

#[test]
fn a_fence_closes_no_directive_around_it() {
    let page = |content: &str| {
        format!("```{{note}}\n{OPEN}\n{content}{CLOSE}\n```\n\n{OPEN}\n{DRAWN}{CLOSE}")
    };
    assert_eq!(refilled(&page("")), page(&DRAWN.replace('`', "~")));
}

#[test]
fn under_an_html_tag_blank_lines_are_needed_and_elsewhere_kept() {
    let page = |before: &str, content: &str| format!("{before}\n{OPEN}\n{content}{CLOSE}\n");
    let spaced = format!("\n{DRAWN}\n");
    assert_eq!(refilled(&page("<details>", DRAWN)), page("<details>", &spaced));
    assert_eq!(refilled(&page("Text.", &spaced.replace('2', "4"))), page("Text.", &spaced));
}

#[test]
fn each_format_has_its_own_markers_and_blocks() {
    let mdx = (
        "{/* tileproof render --caption a */}\n",
        "\n```text\n  2 .\n\n  8 .\n```\n\n",
        "{/* /tileproof */}",
    );
    let rst = (
        ".. tileproof render\n   --caption a\n",
        "\n.. code-block:: text\n\n   2 .\n\n   8 .\n\n",
        ".. /tileproof",
    );
    let adoc = (
        "// tileproof render --caption a\n",
        "[.tileproof,subs=specialchars]\n----\n  2 .\n\n  8 .\n----\n",
        "// /tileproof",
    );
    for (extensions, (open, content, close)) in
        [("mdx md", mdx), ("RST txt", rst), ("adoc txt", adoc)]
    {
        for extension in extensions.split(' ') {
            let filled = [open, content, close].concat();
            assert_eq!(refilled_as(&[open, close].concat(), extension), filled);
            assert_eq!(refilled_as(&filled.replace("2 .", "4 ."), extension), filled);
            assert_eq!(Page::parse_as(&filled, extension).markers()[0].args(), ["--caption", "a"]);
        }
    }
}

#[test]
fn only_what_looks_like_a_diagram_is_replaced() {
    for content in [
        "## A chapter\n\nWe reached 2048",
        "```text\nmy notes\n```",
        "```text\n  2 .\n\nRemark.\n```",
        "```python\nboard = 2\n```",
        "```text\n  2 .\n```\nRemark.\n```text\n  2 .\n```",
        "```text\n  2 .\n```\n\nRemark.",
        "![a](a.svg) and ![b](b.svg)",
        "![a photo](a.jpg)",
        "| Tile | Count |\n| --- | --- |\n| 2 | 4 |",
        "**Bold words**",
        "<img src=\"a.svg\"> Remark <br>",
        ".. image:: a.svg\n   :align: center",
        ".. code-block:: text\n\n   2 .\n\nRemark.",
        "[.tileproof]\nimage::a.svg[]\nRemark.",
    ] {
        let text = format!("{OPEN}\n\n{content}\n{CLOSE}");
        assert_eq!(refilled(&text), text);
        let lines = match content.lines().count() {
            1 => "on line 3,".into(),
            count => format!("on lines 3 to {},", count + 2),
        };
        assert!(errors(&text, "md").contains(&lines), "{text}");
    }
}

#[test]
fn examples_in_the_other_formats_are_left_alone() {
    for (extension, text) in [
        ("mdx", "<Tabs>\n    ```mdx\n    {/* tileproof render x */}\n    ```\n</Tabs>"),
        ("mdx", "export const a = `\n\n{/* tileproof render x */}\n\\`\n{/* /tileproof */}\n`;"),
        ("mdx", "It's `{`.\n\n<Code text={`\n~~~\n{/* tileproof render x */}\n`} />"),
        ("md", "::::{note}\n:::{code-block} md\n<!-- tileproof render x -->\n:::\n::::"),
        ("qmd", "```{julia}\n<!-- tileproof render x -->\n```"),
        (
            "rst",
            "Write::\n\n  .. tileproof render x\n\n.. _tileproof:\n\n.. |tileproof| replace:: x",
        ),
        ("rst", ".. code-block:: rst\n\n   .. /tileproof\n\nOr ``<!-- /tileproof -->``."),
        ("adoc", "Title\n-----\n\n----\n// tileproof render x\n----\n\n[source]\n// /tileproof"),
    ] {
        let page = Page::parse_as(text, extension);
        assert!(page.markers().is_empty() && page.errors().is_empty(), "{text}");
    }
}

#[test]
fn a_marker_is_found_after_what_only_resembles_the_start_of_code() {
    let mdx = "{/* tileproof render --caption ` */}\n{/* /tileproof */}\n".repeat(2);
    let markdown = format!("{OPEN}\n{CLOSE}\n").repeat(2);
    for (extension, before, markers) in [
        ("md", "<preview>", &markdown),
        ("md", "<scripted-demo a>", &markdown),
        ("md", "<pre>\n</script>", &markdown),
        ("md", ":::{note}", &markdown),
        ("qmd", "::: {.callout-tip}", &markdown),
        ("mdx", "export const a = `\n${b}`, c = '`'; // `", &mdx),
        ("mdx", "A lone ` and \\{, and {a && <b>it's</b>}.\n```js\n{`\n```", &mdx),
    ] {
        let text = format!("{before}\n\n{markers}");
        assert_eq!(Page::parse_as(&text, extension).markers().len(), 2, "{text}");
    }
    assert!(errors(&format!("<pre>\n\n{markdown}"), "md").contains("an end to the code block"));
}

#[test]
fn the_folder_of_images_follows_asciidocs_attributes() {
    for (header, folder) in [
        ("ifndef::imagesdir[:imagesdir: ../a]", "../a"),
        (":imagesdir: a\nifndef::imagesdir[:imagesdir: b]", "a"),
        ("ifndef::imagesdir[]\n:imagesdir: a\nendif::[]", "a"),
        ("ifdef::env-github[]\nifndef::x[]\nendif::[]\n:imagesdir: a\nendif::[]", ""),
        (":root: ..\n:imagesdir: {root}/a", "../a"),
        (":imagesdir: a\n:imagesdir!:", ""),
    ] {
        let text = format!("{header}\n\n// tileproof render x\n// /tileproof");
        assert_eq!(Page::parse_as(&text, "adoc").markers()[0].images_folder(), folder, "{header}");
    }
}

#[test]
fn markers_shown_as_code_and_other_comments_are_left_alone() {
    for text in [
        format!("```\n{OPEN}\n```\n"),
        format!("````md\n```\n{OPEN}\n```\n{CLOSE}\n````\n"),
        format!("- item\n\n  ~~~\n  {OPEN}\n  ~~~\n"),
        format!("Write `{OPEN}` and `{CLOSE}`.\n"),
        format!("!!! tip\n\n    ```\n    {OPEN}\n    ```\n"),
        format!("```{{code-block}} md\n{OPEN}\n```\n"),
        format!("<pre>\n\n{OPEN}\n</pre>\n"),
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
        format!("Text.\n\n    {OPEN}\n    {CLOSE}"),
        format!("```\nnever closed\n\n{OPEN}\n{CLOSE}"),
        "% tileproof render x\n% /tileproof".into(),
        "// tileproof render x".into(),
    ];
    let others = [
        ("mdx", OPEN),
        ("rst", OPEN),
        ("rst", "Text.\n.. tileproof render x\n.. /tileproof"),
        ("rst", ".. tileproof:: render x"),
        ("adoc", " // tileproof render x\n // /tileproof"),
    ];
    let pages = pages.iter().map(|text| ("md", text.as_str())).chain(others);
    let reports: Vec<_> = pages.map(|(extension, text)| errors(text, extension)).collect();
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn a_page_of_unclosed_markers_is_not_read_to_its_end() {
    assert_eq!(Page::parse(&format!("{OPEN}\n").repeat(10_000)).errors().len(), 100);
}

#[test]
fn an_image_link_keeps_its_text_and_path_from_being_markdown() {
    let text = format!("{OPEN}\n{CLOSE}");
    let link = Page::parse(&text).markers()[0].image("a ](x) <b>", "my images/é (1).svg", None);
    assert_eq!(link, "![a \\](x) &lt;b\\>](my%20images/é%20%281%29.svg)\n");
}

/// Each typed diagram of `text`, as its line and a word or the right tiles.
fn outcomes(text: &str) -> String {
    let page = Page::parse(text);
    let outcomes = page.typed().map(|typed| match &typed.outcome {
        Outcome::Right => format!("{} right", typed.line),
        Outcome::Wrong { expected, .. } => format!("{} should be {expected}", typed.line),
        Outcome::Unchecked(_) | Outcome::Skipped => format!("{} unchecked", typed.line),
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
        ("start 2 2 4 ?\nleft 4 4 ? .", "1 unchecked"),
        ("start 3 3\nleft 6 .\n\nstart 2 2\nup 2 2", "1 unchecked, 4 unchecked"),
        ("start 2 2\nlfet 4 .\n\nstrat 2 2\nleft 4 .", "1 unchecked, 4 unchecked"),
        (
            "<!-- tileproof skip -->\nstart 2 2\nleft 2 2\n\nstart 2 2\nleft 4 .",
            "2 unchecked, 5 right",
        ),
        ("Start 2 games.\nLeft 4 Dead\n\n1 2 3\n4 5 6\n\nstart\n\n- - -", ""),
        (&format!("{OPEN}\n```text\nstart 2 2\nleft 2 2\n```\n{CLOSE}"), ""),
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

    #[test]
    fn a_marker_is_filled_just_where_commonmark_does_not_show_it(
        before in r"((( {0,2}(- |1\. |> )){0,2} {0,5}(text|# title|```|~~~|<div>|---|<preview>|<preview> a|<pre>a</pre>|<search>|<!a>|<b))?\n){0,4}",
        indent in "(> )? {0,6}",
    ) {
        let text = format!("{before}{indent}{OPEN}\n{indent}{CLOSE}\n");
        let is_html = |event: &Event<'_>| matches!(event, Event::Html(html) if html.contains(OPEN));
        let is_hidden = Parser::new(&text).any(|event| is_html(&event));
        prop_assert_eq!(Page::parse(&text).markers().len(), usize::from(is_hidden), "{}", text);
    }
}
