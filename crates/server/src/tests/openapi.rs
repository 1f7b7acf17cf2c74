//! Keeps `openapi.json` true: every answer in these tests must be one that it describes.

use std::sync::LazyLock;

use serde_json::Value;

use super::site::{Answer, Site};

static DESCRIPTION: LazyLock<Value> =
    LazyLock::new(|| include_str!("../../openapi.json").parse().unwrap());

fn resolved(node: &Value) -> &Value {
    node["$ref"].as_str().map_or(node, |target| DESCRIPTION.pointer(&target[1..]).unwrap())
}

pub(super) fn check(method: &str, path: &str, answer: &Answer) {
    let path = path.split('?').next().unwrap();
    if !path.starts_with("/v1/") || method == "OPTIONS" {
        return;
    }
    let fits = |pattern: &str| {
        pattern.split('/').count() == path.split('/').count()
            && pattern.split('/').zip(path.split('/')).all(|(a, b)| a == b || a.starts_with('{'))
    };
    let response = if answer.status < 400 {
        let (_, item) =
            DESCRIPTION["paths"].as_object().unwrap().iter().find(|(p, _)| fits(p)).unwrap();
        &item[method.to_lowercase()]["responses"][answer.status.to_string()]
    } else {
        &DESCRIPTION["components"]["responses"]["Refusal"]
    };
    assert!(response.is_object(), "{method} {path} has no status {}", answer.status);
    if let Some(media_type) = answer.headers.get("content-type") {
        let content = &response["content"][media_type.to_str().unwrap()];
        assert!(content.is_object(), "{method} {path} has no {media_type:?}");
        if media_type == "application/json" {
            conform(&answer.json(), &content["schema"]);
        }
    }
}

fn conform(value: &Value, schema: &Value) {
    let schema = resolved(schema);
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let kinds = schema["type"].to_string().replace("number", "integer");
    assert!(kinds.contains(kind), "{value} is not {schema}");
    for list in ["enum", "examples"] {
        let is_listed = schema[list].as_array().is_none_or(|all| all.contains(value));
        assert!(is_listed, "{value} is not {schema}");
    }
    value.as_array().into_iter().flatten().for_each(|item| conform(item, &schema["items"]));
    for required in schema["required"].as_array().into_iter().flatten() {
        assert!(value.get(required.as_str().unwrap()).is_some(), "{value} lacks {required}");
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        match schema["properties"].get(key) {
            Some(schema) => conform(field, schema),
            None => assert!(
                schema["additionalProperties"] == true || schema["properties"].is_null(),
                "{key} is not described"
            ),
        }
    }
}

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
    let (visitor, mut count) = (site.claim("ada"), 0);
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
