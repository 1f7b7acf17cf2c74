//! The verdict on the games that were played on a web page.

use tileproof_verify::Verdict;
use wasm_bindgen::prelude::*;

use crate::verifier::Judge;

#[wasm_bindgen]
impl Judge {
    /// The verdict on the page `name` from the log of its games: as JSON, and as a report.
    pub fn test_play(
        &mut self,
        log: &str,
        name: &str,
        remarks: Vec<String>,
    ) -> Result<Vec<String>, JsError> {
        let verdict = self.0.test_play(log.as_bytes(), name).with_driver_remarks(remarks);
        self.json_and_report(&verdict)
    }

    /// The verdict on a page that cannot be read: as JSON, and as a report.
    pub fn unplayable(
        &mut self,
        name: &str,
        cause: &str,
        remarks: Vec<String>,
    ) -> Result<Vec<String>, JsError> {
        let verdict = self.0.add_unplayable(name, cause).with_driver_remarks(remarks);
        self.json_and_report(&verdict)
    }

    fn json_and_report(&self, verdict: &Verdict) -> Result<Vec<String>, JsError> {
        let mut object = Vec::new();
        verdict.write_json(&mut object)?;
        Ok(vec![String::from_utf8(object)?, format!("{verdict}\n{}", self.0)])
    }
}
