use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::site::{Site, eventually, played};
use crate::Server;

#[test]
fn a_body_over_the_limit_is_refused() {
    let site = Site::with(|config| config.max_body_bytes = 100);
    let padded = |length| format!("{:length$}", r#"{"seed": "42", "moves": "D"}"#);
    assert_eq!(site.post("/v1/verify", padded(100)).status, 200);
    assert_eq!(site.post("/v1/verify", padded(101)).refusal(), "413 too_large");

    let gzipped = |length| {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        gzip.write_all(padded(length).as_bytes()).unwrap();
        site.send("POST /v1/verify", &[], &gzip.finish().unwrap())
    };
    assert_eq!(gzipped(400).ok()["verdicts"][0]["verdict"], "valid");
    assert_eq!(gzipped(401).refusal(), "413 too_large");
}

#[test]
fn each_address_has_a_rate_and_the_operator_has_none() {
    for behind_proxy in [false, true] {
        let site =
            Site::with(|config| (config.rate_limit, config.behind_proxy) = (1, behind_proxy));
        let from =
            |addresses: &str| site.send("GET /v1/server", &[("x-forwarded-for", addresses)], b"");
        // What a client puts first in the header is no way around the limit.
        let mut answers = (0..100).map(|n| from(&format!("192.0.2.{n}, 198.51.100.1")));
        let refused = answers.find(|answer| answer.status != 200).unwrap();
        assert_eq!(refused.refusal(), "429 rate_limited");
        assert_eq!(refused.headers["retry-after"], "1");
        assert_eq!((2..100).all(|n| from(&format!("198.51.100.{n}")).status == 200), behind_proxy);
        assert!((0..10).all(|_| site.operator("GET /v1/server", Value::Null).status == 200));
    }
}

#[test]
fn a_large_body_counts_as_many_requests() {
    let site = Site::with(|config| config.rate_limit = 1);
    let padded = r#"{"seed": "42", "moves": "D"}"#.to_owned() + &" ".repeat(1 << 20);
    assert_eq!(site.post("/v1/verify", padded).status, 200);
    assert_eq!(site.get("/v1/server").refusal(), "429 rate_limited");
}

#[test]
fn nicknames_are_claimed_slowly() {
    let site = Site::with(|config| (config.rate_limit, config.open) = (1000, true));
    let claim = |length| site.post("/v1/players", json!({ "player": "x".repeat(length) }));
    assert!((1..=20).all(|length| claim(length).status == 201));
    assert_eq!(claim(21).refusal(), "429 rate_limited");
}

#[test]
fn open_games_are_limited_until_one_ends_or_expires() {
    let site = Site::with(|config| config.max_open_games = 2.try_into().unwrap());
    let another = || site.operator("POST /v1/tickets", json!({ "player": "ada" })).refusal();
    let game = site.start(json!({ "player": "ada" }));
    assert_eq!([another(), another()], ["201 accepted", "429 too_many_open_games"]);
    site.finish(&game);
    assert_eq!([another(), another()], ["201 accepted", "429 too_many_open_games"]);
    site.pass(86_400);
    assert_eq!(another(), "201 accepted");
}

fn begin_request(site: &Site, text: &str) -> TcpStream {
    let mut stream = TcpStream::connect(site.address()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    stream.write_all(text.as_bytes()).unwrap();
    stream
}

#[test]
fn a_request_that_stalls_is_ended() {
    let site = Site::with(|config| config.request_timeout = Duration::from_millis(300));
    let in_head = begin_request(&site, "POST /v1/verify HTTP/1.1\r\nHo");
    let in_body = begin_request(&site, "POST /v1/verify HTTP/1.1\r\nContent-Length: 9\r\n\r\n{");
    assert!(std::io::read_to_string(in_body).unwrap().starts_with("HTTP/1.1 408"));
    assert_eq!(std::io::read_to_string(in_head).unwrap(), "");
}

#[test]
fn stalled_uploads_hold_up_no_other_address() {
    let site = Site::with(|config| config.behind_proxy = true);
    let head =
        "POST /v1/verify HTTP/1.1\r\nX-Forwarded-For: 192.0.2.1\r\nContent-Length: 99999\r\n\r\n";
    let padding = " ".repeat(20_000);
    let stalled = [(); 70].map(|()| begin_request(&site, &format!("{head}{padding}")));
    let replay = played(&site.ticket("ada"), 9).to_json().unwrap();
    assert_eq!(site.post("/v1/entries", replay + &padding).status, 201);
    for mut stream in stalled {
        stream.set_nonblocking(true).unwrap();
        assert!(stream.read(&mut [0]).is_err(), "the submission waited for a timeout");
    }
}

#[test]
fn a_request_in_flight_is_answered_before_the_server_stops() {
    let mut site = Site::new();
    let address = site.address();
    let body = r#"{"seed": "42", "moves": "D"}"#;
    let head = format!(
        "POST /v1/verify HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    let mut stream = begin_request(&site, &head);
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| site.stop());
        eventually(|| TcpStream::connect(address).is_err());
        stream.write_all(body.as_bytes()).unwrap();
        assert!(std::io::read_to_string(stream).unwrap().starts_with("HTTP/1.1 200"));
    });
    assert_eq!(
        site.folder.path().read_dir().unwrap().count(),
        1,
        "the log is folded into the file"
    );
}

#[test]
fn only_listed_origins_may_read_answers() {
    let allowed = |site: &Site, origin| {
        let headers = [("origin", origin), ("access-control-request-method", "POST")];
        site.send("OPTIONS /v1/games", &headers, b"")
            .headers
            .contains_key("access-control-allow-origin")
    };
    let mut site =
        Site::with(|config| config.cors_origins = vec!["https://Game.example:443/".into()]);
    assert!(allowed(&site, "https://game.example") && !allowed(&site, "https://other.example"));
    assert!(!allowed(&Site::new(), "https://game.example"));
    assert!(allowed(
        &Site::with(|config| config.cors_origins = vec!["*".into()]),
        "https://game.example"
    ));

    site.config.cors_origins = vec!["game.example".into()];
    let error =
        Server::open(&site.database(), site.keys.clone(), site.config.clone()).err().unwrap();
    assert_eq!(
        error.to_string(),
        r#"found "game.example", expected an origin such as https://example.com, or *"#
    );
}

#[test]
fn a_bad_request_is_told_what_is_wrong() {
    let site = Site::new();
    let start = |body| site.operator("POST /v1/games", body);
    for (answer, expected) in [
        (start(json!({ "player": "a", "size": "9x9" })), "found 9x9, expected a size"),
        (
            start(json!({ "player": "a", "four_percent": "ten" })),
            "body: four_percent: invalid type",
        ),
        (start(json!({ "player": "a", "seed": "42" })), "unknown field `seed`"),
        (start(json!({ "player": "a", "challenge": "daily", "size": "5x5" })), "its own rules"),
        (start(json!(["a"])), "expected a JSON object"),
        (site.get("/v1/leaderboard?limit=101"), "found limit 101, expected 1 to 100"),
        (site.get("/v1/leaderboard?after=1"), "the `next` of an earlier page"),
        (site.get("/v1/leaderboard?mode=fast"), "query: mode: unknown variant `fast`"),
    ] {
        assert_eq!(answer.refusal(), "400 bad_request");
        assert!(answer.text().contains(expected), "{}", answer.text());
    }
    assert_eq!(site.get("/v1/entries/one").refusal(), "404 not_found");
}
