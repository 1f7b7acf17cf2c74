//! The web page, built into the binary.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;
use tileproof_core::Tile;
use tileproof_render::Theme;

macro_rules! files {
    ($($name:literal),*) => {
        [$((concat!("/", $name), include_str!(concat!("../web/", $name)))),*]
    };
}

pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let files = files![
        "account.js",
        "api.js",
        "board.js",
        "curve.js",
        "dom.js",
        "entry-card.js",
        "icon.svg",
        "input.js",
        "key-gate.js",
        "leaderboard.js",
        "lobby.js",
        "leaders.js",
        "main.js",
        "match.js",
        "memory.js",
        "moderation.js",
        "notice.js",
        "pages.css",
        "play.css",
        "play.js",
        "player-card.js",
        "reading.js",
        "review.js",
        "slide.js",
        "style.css",
        "table.js",
        "verdict.js",
        "verify.js",
        "viewer.js",
        "watch.js",
        "words.js"
    ];
    let others = [
        ("/", include_str!("../web/index.html").to_owned()),
        ("/palette.css", palette()),
        ("/v1/openapi.json", include_str!("../openapi.json").to_owned()),
    ];
    let files = files.map(|(path, text)| (path, text.to_owned())).into_iter().chain(others);
    files.fold(Router::new(), |router, (path, text)| {
        let media_type = match path.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            Some("json") => "application/json",
            _ => "text/html; charset=utf-8",
        };
        let headers = [(CONTENT_TYPE, media_type), (CACHE_CONTROL, "no-cache")];
        router.route(path, get((headers, axum::body::Bytes::from(text))))
    })
}

/// The colours of the diagrams' classic theme.
fn palette() -> String {
    let theme = Theme::Classic;
    let paper = theme.background();
    let board = theme.board();
    let empty = theme.empty();
    let accent = theme.fill(Tile::WINNING);
    let root = format!(
        ":root {{ --paper: {paper}; --board: {board}; --empty: {empty}; --accent: {accent} }}\n"
    );
    let tiles = (1..).map_while(|exponent| Tile::from_exponent(exponent).ok()).map(|tile| {
        format!(
            "[data-value='{tile}'] {{ --fill: {}; --ink: {} }}\n",
            theme.fill(tile),
            theme.ink(tile)
        )
    });
    std::iter::once(root).chain(tiles).collect()
}
