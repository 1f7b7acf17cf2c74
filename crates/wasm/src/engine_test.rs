//! The test of an engine that is a JavaScript function.

use tileproof_core::Tile;
use tileproof_verify::{EngineTest, Run};
use wasm_bindgen::prelude::*;

use crate::engine::rules;

#[wasm_bindgen]
extern "C" {
    /// An object that answers requests in JSON. It throws the reason, as a string, if it cannot.
    pub type Adapter;

    #[wasm_bindgen(method, catch)]
    fn ask(this: &Adapter, request: &str) -> Result<String, JsValue>;
}

/// The verdict on the engine behind `adapter`, as JSON.
#[wasm_bindgen]
pub fn test_engine(
    adapter: &Adapter,
    set: Option<String>,
    size: Option<String>,
    four_percent: Option<u32>,
    max_tile: Option<f64>,
    slides_only: bool,
    deep: bool,
) -> Result<String, JsError> {
    let mut test = EngineTest::default();
    test.rules = rules(set, size, four_percent)?;
    test.max_tile = max_tile.map(|value| Tile::from_value(value as u64)).transpose()?;
    test.slides_only = slides_only;
    test.deep = deep;
    let mut engine = |request: &str| {
        adapter.ask(request).map_err(|thrown| thrown.as_string().unwrap_or_default())
    };
    let mut object = Vec::new();
    Run::default().test_engine(&mut engine, "engine", &test).write_json(&mut object)?;
    Ok(String::from_utf8(object)?)
}
