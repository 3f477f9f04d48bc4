//! The calls behind quick fixes and the modeler.

use crate::Checker;
use crate::convert::{Refusal, Replies, reply_all};
use faultline_api::edit::{Suggestion, preview};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    /// The fixes that the checker has confirmed, those that do most first.
    pub fn fixes(&self) -> Replies<Suggestion> {
        reply_all(&self.document().editor().suggestions()?)
    }

    /// A suggestion's text, with whatever it lacks of a diagram part.
    #[wasm_bindgen(js_name = previewFix)]
    pub fn preview_fix(&self, text: &str) -> Result<String, Refusal> {
        Ok(preview(text)?)
    }

    /// The main file with the edit that a modeler made, given what that saved before and after it.
    #[wasm_bindgen(js_name = withEdit)]
    pub fn with_edit(&self, before: &str, after: &str) -> Result<String, Refusal> {
        Ok(self.document().editor().with_edit(before, after)?)
    }
}
