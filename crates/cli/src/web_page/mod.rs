//! The frame of a report that is one web page, with no script and nothing fetched.

mod chart;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub(crate) use self::chart::Chart;

pub(crate) fn web_page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string()
}
