//! Pages that `docs` filled, as the real documentation tools publish them. `.ci/doc-tools` installs
//! those in the folder that `DOC_TOOLS` names.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::common::{BINARY, Run, Sandbox, repository};

/// Markup of every format, which has to reach the reader as it was typed.
const WORDS: &str = "1. <i>a</i> *b* _c_ `d` ``` {e} [f](g) |h| &amp; #i# $j$ ~k~ x::y[] \\ <1>";
const ROW: &str = "start   2    2    2    .\n";
/// Of the picture of a board of 2x2.
const WIDTH: u32 = 160;

const MARKDOWN: [&str; 2] = ["<!-- tileproof render ARGS -->", "<!-- /tileproof -->"];
const MDX: [&str; 2] = ["{/* tileproof render ARGS */}", "{/* /tileproof */}"];
const RST: [&str; 2] = [".. tileproof render ARGS", ".. /tileproof"];
const ASCIIDOC: [&str; 2] = ["// tileproof render ARGS", "// /tileproof"];

/// A page with each kind of diagram in each of `places`, where a line that ends in `@` stands for a
/// pair of markers.
fn page(places: &[&str], [open, close]: [&str; 2]) -> String {
    let diagrams = [
        format!("--board '2 2 2 .' --moves left --caption '{WORDS}'"),
        format!(
            "--board 2,2/.,4 --moves left --spawn 1,1,2 --table --label '{WORDS}' --label b --caption '{WORDS}'"
        ),
        format!("--board 2,2/.,4 -o 'images/a b.svg' --alt '{WORDS}'"),
        "--board 2,2/.,4 --png".into(),
    ];
    let mut page = String::new();
    for (index, (place, args)) in
        places.iter().flat_map(|place| diagrams.iter().map(move |args| (place, args))).enumerate()
    {
        for line in place.replace('N', &index.to_string()).lines().chain(["", "Between.", ""]) {
            page += &match line.strip_suffix('@') {
                Some(indent) => {
                    format!("{indent}{}\n{indent}{close}\n", open.replace("ARGS", args))
                }
                None => format!("{line}\n"),
            };
        }
    }
    page
}

fn filled(name: &str, page: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let run = sandbox.write(name, page).run(&["docs", "."]);
    assert_eq!(run.status, 0, "{run:?}");
    assert_current(&sandbox);
    sandbox
}

fn assert_current(sandbox: &Sandbox) {
    let run = sandbox.run(&["docs", "--check", "."]);
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
}

fn tool(sandbox: &Sandbox, script: &str) -> String {
    let tools = std::env::var("DOC_TOOLS").expect("DOC_TOOLS names the folder of the tools");
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &format!("PATH=\"$DOC_TOOLS/node_modules/.bin:$DOC_TOOLS/bin:$PATH\"; {script}"),
    ]);
    command.current_dir(sandbox.path("")).env("NODE_PATH", Path::new(&tools).join("node_modules"));
    let run = Run::of(command, b"");
    assert_eq!(run.status, 0, "{script}\n{}{}", run.stdout, run.stderr);
    run.stdout
}

/// `html` without what stands between each `start` and its `end`.
fn without(html: &str, start: &str, end: &str) -> String {
    let mut pieces = html.split(start);
    let first = pieces.next();
    first.into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once(end)?.1))).collect()
}

fn unescaped(html: &str) -> String {
    let mut pieces = html.split('&');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once(';').unwrap_or_default();
        let named = [("lt", '<'), ("gt", '>'), ("amp", '&'), ("quot", '"')];
        let numbered = || char::from_u32(name.strip_prefix('#')?.parse().ok()?);
        match named.iter().find(|named| named.0 == name).map(|named| named.1).or_else(numbered) {
            Some(c) => text += &format!("{c}{rest}"),
            None => text += &format!("&{piece}"),
        }
    }
    text
}

/// Checks that `html`, which was published in `folder`, shows every diagram of `places`.
fn assert_published(html: &str, folder: &Path, places: &[&str]) {
    let html = without(html, "<!--", "-->");
    let text = unescaped(&without(&without(&html, " alt=\"", "\""), "<", ">"));
    for markup in ["tileproof", "```text", "~~~", "![", "**", "|", ".. ", "----", "\n+"] {
        assert!(!text.replace(WORDS, "").contains(markup), "{markup} in {text}");
    }
    let count = places.len();
    assert_eq!(
        [text.matches(ROW).count(), text.matches(WORDS).count()],
        [count, 3 * count],
        "{text}"
    );
    assert_eq!(html.matches("<pre").count(), count, "{html}");
    let merged = html.matches("<strong>4</strong>").count() + html.matches("<b>4</b>").count();
    assert_eq!(merged, count, "{html}");

    let images: Vec<_> = html.split("<img ").skip(1).collect();
    assert_eq!(images.len(), 2 * count, "{html}");
    for image in images {
        let attribute = |name: &str| Some(image.split_once(name)?.1.split_once('"')?.0);
        let path = attribute("src=\"").unwrap().replace("%20", " ");
        let file = std::fs::read(folder.join(&path)).expect(&path);
        if path.ends_with(".svg") {
            assert_eq!(unescaped(attribute("alt=\"").unwrap()), WORDS);
            continue;
        }
        let tag = image.split('>').next().unwrap();
        let is_sized = tag.contains(&format!("width=\"{WIDTH}\""))
            || tag.contains(&format!("width: {WIDTH}px"));
        let pixels = u32::from_be_bytes(file[16..20].try_into().unwrap());
        assert_eq!(pixels, if is_sized { 2 * WIDTH } else { WIDTH }, "{tag}");
    }
}

#[test]
#[ignore = "needs the documentation tools"]
fn commonmark_before_and_after_prettier() {
    let places = [
        "@",
        "- item\n\n  @",
        "> @",
        "<details>\n<summary>More</summary>\n@\n</details>",
        "<details>\n  <summary>More</summary>\n  @\n</details>",
        "<p align=\"center\">\n  @\n</p>",
        "<div>\n  <div>\n    @\n  </div>\n</div>",
    ];
    let sandbox = filled("page.md", &page(&places, MARKDOWN));
    let compile = "const {gfm, gfmHtml} = require('micromark-extension-gfm');
        const options = {allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()]};
        require('micromark').micromark(fs.readFileSync('page.md'), options)";
    let html = tool(&sandbox, &format!("node -p \"{compile}\""));
    assert_published(&html, &sandbox.path(""), &places);

    for options in ["", "--prose-wrap always"] {
        tool(&sandbox, &format!("prettier --write {options} page.md"));
        assert_current(&sandbox);
    }
}

#[test]
#[ignore = "needs the documentation tools"]
fn a_refresh_keeps_prettier_content() {
    let sandbox = filled("page.md", &page(&["@"], MARKDOWN));
    tool(
        &sandbox,
        "prettier --write page.md && sed -i.old 's/--moves left --caption/--moves right --caption/' page.md",
    );
    assert!(sandbox.run(&["docs", "."]).stdout.contains("1 file written"));
    tool(&sandbox, "prettier --check page.md");
}

#[test]
#[ignore = "needs the documentation tools"]
fn mkdocs_material() {
    let places = [
        "@",
        "!!! tip\n\n    @",
        "??? note \"More\"\n    @",
        "=== \"Tab\"\n\n    !!! tip\n\n        @",
        "1. item\n\n    @",
        "See.[^N]\n\n[^N]: A footnote.\n\n    @",
        "<details markdown>\n<summary>More</summary>\n@\n</details>",
    ];
    let sandbox = filled("docs/guide.md", &page(&places, MARKDOWN));
    let extensions = "admonition, attr_list, footnotes, md_in_html, pymdownx.details, \
                      pymdownx.superfences, pymdownx.tabbed: {alternate_style: true}";
    let settings = format!("site_name: A\ntheme: material\nmarkdown_extensions: [{extensions}]");
    sandbox.write("mkdocs.yml", settings);
    let html = tool(&sandbox, "mkdocs build --quiet >&2 && cat site/guide/index.html");
    let article = html.split_once("<article").unwrap().1.split_once("</article>").unwrap().0;
    assert_published(article, &sandbox.path("site/guide"), &places);
}

fn sphinx(name: &str, page: &str, places: &[&str]) {
    let sandbox = filled(name, page);
    sandbox
        .write("conf.py", "extensions = ['myst_parser']\nmyst_enable_extensions = ['colon_fence']");
    let html = tool(&sandbox, "sphinx-build -q -W . site && cat site/index.html");
    let body = html.split_once("role=\"main\">").unwrap().1.split_once("sphinxsidebar").unwrap().0;
    assert_published(body, &sandbox.path("site"), places);
}

#[test]
#[ignore = "needs the documentation tools"]
fn sphinx_with_restructuredtext() {
    let places = ["@", ".. note::\n\n   @", ".. tip::\n   @", "- item\n\n  @"];
    sphinx("index.rst", &format!("Title\n=====\n{}", page(&places, RST)), &places);
}

#[test]
#[ignore = "needs the documentation tools"]
fn sphinx_with_myst() {
    let places = [
        "````{note}\n@\n````",
        "`````{admonition} More\n\n````{tip}\n@\n````\n`````",
        ":::{note}\n@\n:::",
        "See.[^N]\n\n[^N]: A footnote.\n\n    @",
        "<details>\n<summary>More</summary>\n@\n</details>",
    ];
    // MyST finds no image with a space in its name.
    sphinx(
        "index.md",
        &format!("# Title\n{}", page(&places, MARKDOWN).replace("a b.svg", "a.svg")),
        &places,
    );
}

#[test]
#[ignore = "needs the documentation tools"]
fn mdx_before_and_after_prettier() {
    let places = ["Text.\n@", "<div>\n  <div>\n    @\n  </div>\n</div>", "- item\n\n  @"];
    let sandbox = filled("page.mdx", &page(&places, MDX));
    let compile = "const options = {...require('preact/jsx-runtime'), remarkPlugins: [require('remark-gfm').default]};
        const page = require('@mdx-js/mdx').evaluateSync(fs.readFileSync('page.mdx'), options).default;
        require('preact-render-to-string').render(page())";
    let html = tool(&sandbox, &format!("node -p \"{compile}\""));
    assert_published(&html, &sandbox.path(""), &places);

    sandbox.write("page.mdx", page(&["@"], MDX)).run(&["docs", "."]);
    tool(&sandbox, "prettier --write page.mdx");
    assert_current(&sandbox);
}

#[test]
#[ignore = "needs the documentation tools"]
fn asciidoctor() {
    let places = ["Text.\n@\nText.", "[TIP]\n====\n@\n====", ". item\n+\n@\n. next"];
    for header in [
        "",
        ":imagesdir: ./images\n\n",
        ":imagesdir: ../art\n\n",
        "ifndef::imagesdir[:imagesdir: art]\n\n",
    ] {
        let sandbox = filled("docs/page.adoc", &format!("{header}{}", page(&places, ASCIIDOC)));
        sandbox.write("art/logo.svg", "").write("docs/art/logo.svg", "");
        let html =
            tool(&sandbox, "asciidoctor --embedded --failure-level WARN -o - docs/page.adoc");
        assert_published(&html, &sandbox.path("docs"), &places);
        assert_eq!(html.matches("<ol").count(), 4, "a diagram cut a list in two: {html}");
    }
}

#[test]
#[ignore = "needs the documentation tools"]
fn pre_commit_hooks() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "hooks/.pre-commit-hooks.yaml",
        std::fs::read(repository(".pre-commit-hooks.yaml")).unwrap(),
    );
    let setup = format!(
        "export PATH=\"{}:$PATH\" PRE_COMMIT_HOME=\"$PWD/cache\"
         commit() {{ git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a; }}",
        Path::new(BINARY).parent().unwrap().display()
    );
    let shell = |script: &str| tool(&sandbox, &format!("{setup}\n{script}"));
    let revision = shell("cd hooks && git init -q && commit && git rev-parse HEAD");
    // The hooks run the binary under test, which saves building another.
    let config = "repos:\n- repo: ../hooks\n  rev: 'REV'\n  hooks:\n  - {id: tileproof-docs-check, language: system}\n  \
                  - {id: tileproof-docs, language: system}\n";
    sandbox.write("site/.pre-commit-config.yaml", config.replace("REV", revision.trim()));
    sandbox.write("site/docs/plain.md", "No diagram.\n");
    shell("cd site && git init -q && pre-commit install && commit");

    let marker = MARKDOWN.join("\n").replace("ARGS", "game.json -o ../img/a.svg");
    sandbox.write("site/docs/guide.md", marker);
    for moves in ["D", "DL"] {
        sandbox.write("site/docs/game.json", format!(r#"{{"seed": "42", "moves": "{moves}"}}"#));
        let refused = shell("cd site && ! commit 2>&1");
        assert!(refused.contains("a.svg: written"), "{refused}");
        shell("cd site && commit");
    }
}
