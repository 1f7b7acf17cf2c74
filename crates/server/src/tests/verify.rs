use serde_json::json;

use super::site::{Site, column};

const GAME: &str = r#"{"seed": "42", "moves": "DLDR", "score": 8}"#;

#[test]
fn each_game_of_a_log_gets_a_verdict_and_nothing_is_stored() {
    let site = Site::new();
    let log = format!("{GAME}\n{}\n{{\"seed\": \"1\"}}\n", GAME.replace('8', "80"));
    let verdicts = site.post("/v1/verify?name=a.jsonl", log).ok()["verdicts"].clone();
    assert_eq!(column(&verdicts, "verdict"), json!(["valid", "invalid", "unreadable"]));
    assert_eq!(verdicts[1]["source"], "a.jsonl:2");
    assert_eq!(site.get("/v1/entries").ok()["entries"], json!([]));
}

#[test]
fn the_query_is_the_policy() {
    let site = Site::new();
    let verdict = |query| {
        site.post(&format!("/v1/verify?{query}"), GAME).ok()["verdicts"][0]["verdict"].clone()
    };
    assert_eq!(verdict("ranked=true&seed=42&size=4x4&four_percent=10"), "valid");
    for broken in ["seed=042", "size=5x5", "four_percent=0", "rules=tutorial", "signed=true"] {
        assert_eq!(verdict(broken), "invalid", "{broken}");
    }
    for mistyped in ["rankd=true", "size=1x1", "signed=maybe"] {
        assert_eq!(site.post(&format!("/v1/verify?{mistyped}"), GAME).refusal(), "400 bad_request");
    }
}

#[test]
fn no_game_and_too_many_games_are_refused() {
    let site = Site::new();
    assert_eq!(site.post("/v1/verify", " \n").refusal(), "400 bad_request");
    assert_eq!(site.post("/v1/verify", format!("{GAME}\n").repeat(1000)).status, 200);
    assert_eq!(
        site.post("/v1/verify", format!("{GAME}\n").repeat(1001)).refusal(),
        "413 too_large"
    );
}

#[test]
fn arrays_may_unpack_to_no_more_than_gzip_may() {
    /// 200,000 boards of zeros, deflated into 4 KB.
    const ARRAYS: &[u8] = include_bytes!("zeros.npz");
    let site = Site::with(|config| config.max_body_bytes = 1 << 16);
    for route in ["POST /v1/verify", "POST /v1/entries"] {
        let answer = site.send(route, &[], ARRAYS);
        assert!(answer.text().contains("over_limit"), "{}", answer.text());
    }
}
