//! The routes are those that `openapi.json` describes.

use serde_json::Value;

use super::description::DESCRIPTION;
use super::site::Site;

#[test]
fn every_described_route_exists() {
    let site = Site::new();
    for (path, item) in site.get("/v1/openapi.json").ok()["paths"].as_object().unwrap() {
        for method in item.as_object().unwrap().keys() {
            let line = format!("{} {}", method.to_uppercase(), path.replace(['{', '}'], ""));
            let answer = site.send(&line, &[], b"");
            assert!(answer.status != 405 && !answer.text().contains("no route"), "{line}");
        }
    }
    assert!(site.get("/v1/nothing").text().contains("no route"));
    assert_eq!(site.post("/v1/health", "").refusal(), "405 method_not_allowed");
}

#[test]
fn every_route_that_is_described_as_the_operators_refuses_others() {
    let site = Site::with(|config| config.open = true);
    let visitor = site.claim("ada");
    let mut count = 0;
    for (path, item) in DESCRIPTION["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            let security = operation["security"].to_string();
            if [r#"[{"operator":[]}]"#, r#"[{"key":[]}]"#].contains(&security.as_str()) {
                let path = path.replace("{entry}", "1").replace("{name}", "ada");
                let line = format!("{} {path}", method.to_uppercase());
                assert_eq!(site.send(&line, &[], b"").refusal(), "401 unauthorized", "{line}");
                assert_eq!(site.with_key(&visitor, &line, Value::Null).refusal(), "403 forbidden");
                count += 1;
            }
        }
    }
    assert!(count > 15);
}
