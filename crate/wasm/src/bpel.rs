//! What the Source tab shows of a BPEL process.

use crate::Checker;
use crate::convert::{Refusal, Reply, reply};
use faultline_api::bpel::Origins;
use faultline_api::export::Notation;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    /// The lines of a BPEL process that each element stands for, and the imports that are missing.
    pub fn origins(&self) -> Reply<Origins> {
        reply(&Origins::of(self.document()))
    }

    /// The Z specification in Unicode. `export('z')` gives it in LaTeX.
    #[wasm_bindgen(js_name = readableZ)]
    pub fn readable_z(&self) -> Result<String, Refusal> {
        Ok(self.document().exporter().z(Notation::Unicode)?)
    }
}
