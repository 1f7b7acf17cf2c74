//! The test of an engine that is a JavaScript function.

use tileproof_core::{Rules, Tile};
use tileproof_verify::{EngineTest, Policy, Run, Verifier};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// An object that answers requests in JSON. It throws the reason, as a string, if it cannot.
    pub type Adapter;

    #[wasm_bindgen(method, catch)]
    fn ask(this: &Adapter, request: &str) -> Result<String, JsValue>;
}

/// The verdict on the engine behind `adapter`, as JSON. `policy` is JSON too.
#[wasm_bindgen]
pub fn test_engine(
    adapter: &Adapter,
    policy: &str,
    max_tile: Option<f64>,
    slides_only: bool,
    deep: bool,
) -> Result<String, JsError> {
    let policy: Policy = serde_json::from_value(serde_json::from_str(policy)?)?;
    let mut test = EngineTest::default();
    test.rules = Rules::from_parts(policy.rules, policy.size, policy.four_percent)?;
    test.max_tile = max_tile.map(|value| Tile::from_value(value as u64)).transpose()?;
    test.slides_only = slides_only;
    test.deep = deep;
    let mut engine = |request: &str| {
        adapter.ask(request).map_err(|thrown| thrown.as_string().unwrap_or_default())
    };
    let mut object = Vec::new();
    Run::new(Verifier::new(policy))
        .test_engine(&mut engine, "engine", &test)
        .write_json(&mut object)?;
    Ok(String::from_utf8(object)?)
}
