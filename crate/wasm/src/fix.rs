//! The calls behind quick fixes and the modeler.

use crate::{Checker, Refusal, Replies, reply};
use faultline_api::fix::{Fix, preview};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct Suggestion {
    fix: Fix,
    /// The main file with the fix in it.
    text: String,
}

#[wasm_bindgen]
impl Checker {
    /// The fixes that the checker has confirmed, those that do most first.
    pub fn fixes(&self) -> Replies<Suggestion> {
        let budget = self.budget();
        let fixes = self
            .session
            .fixes(&self.session.check_all(None, &budget)?, &budget);
        fixes
            .into_iter()
            .map(|mut fix| {
                reply(&Suggestion {
                    text: std::mem::take(&mut fix.text),
                    fix,
                })
            })
            .collect()
    }

    /// A suggestion's text, with whatever it lacks of a diagram part.
    #[wasm_bindgen(js_name = previewFix)]
    pub fn preview_fix(&self, text: &str) -> Result<String, Refusal> {
        Ok(preview(text)?)
    }

    /// The main file with the edit that a modeler made, given what that saved before and after it.
    #[wasm_bindgen(js_name = withEdit)]
    pub fn with_edit(&self, before: &str, after: &str) -> Result<String, Refusal> {
        Ok(self.session.with_edit(before, after)?)
    }
}
