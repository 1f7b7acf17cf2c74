//! The conformance vectors, through the library alone.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tileproof_verify::{Policy, Verifier};

use crate::common::codes;

#[test]
fn every_vector_gets_its_verdict() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/conformance");
    let vectors = fs::read_to_string(path.join("verdicts.jsonl")).unwrap();
    assert!(vectors.lines().count() > 60);
    for line in vectors.lines() {
        let vector: Value = serde_json::from_str(line).unwrap();
        let policy: Option<Policy> = serde_json::from_value(vector["policy"].clone()).unwrap();
        let verdict = Verifier::new(policy.unwrap_or_default())
            .verify_submission(vector["input"].as_str().unwrap().as_bytes());
        let mut found = json!(verdict);
        (found["codes"], found["move"]) =
            (json!(codes(&verdict)), found["problems"][0]["move"].clone());
        for (key, expected) in vector["expect"].as_object().unwrap() {
            assert_eq!(&found[key], expected, "{key} of {}: {found}", vector["name"]);
        }
    }
}
