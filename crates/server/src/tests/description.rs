//! Keeps `openapi.json` true: every answer in these tests must be one that it describes.

use std::sync::LazyLock;

use serde_json::Value;
use ureq::http::HeaderMap;

pub(super) static DESCRIPTION: LazyLock<Value> =
    LazyLock::new(|| include_str!("../../openapi.json").parse().unwrap());

fn resolved(node: &Value) -> &Value {
    node["$ref"].as_str().map_or(node, |target| DESCRIPTION.pointer(&target[1..]).unwrap())
}

pub(super) fn check(method: &str, path: &str, status: u16, headers: &HeaderMap, body: &[u8]) {
    let path = path.split('?').next().unwrap();
    if !path.starts_with("/v1/") || method == "OPTIONS" {
        return;
    }
    let fits = |pattern: &str| {
        pattern.split('/').count() == path.split('/').count()
            && pattern.split('/').zip(path.split('/')).all(|(a, b)| a == b || a.starts_with('{'))
    };
    let response = if status < 400 {
        let (_, item) =
            DESCRIPTION["paths"].as_object().unwrap().iter().find(|(p, _)| fits(p)).unwrap();
        &item[method.to_lowercase()]["responses"][status.to_string()]
    } else {
        &DESCRIPTION["components"]["responses"]["Refusal"]
    };
    assert!(response.is_object(), "{method} {path} has no status {status}");
    if let Some(media_type) = headers.get("content-type") {
        let content = &response["content"][media_type.to_str().unwrap()];
        assert!(content.is_object(), "{method} {path} has no {media_type:?}");
        if media_type == "application/json" {
            conform(&serde_json::from_slice(body).unwrap(), &content["schema"]);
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
    for item in value.as_array().into_iter().flatten() {
        conform(item, &schema["items"]);
    }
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
