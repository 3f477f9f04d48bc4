//! Functions that need no model, and answer at once. The page calls them outside its workers.

use crate::convert::{Refusal, Reply, reply};
use faultline_api::rules::forms::{self, Grammar, ItemForm, SentenceForm};
use faultline_api::text::MAX_FILE_BYTES;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

fn read_form<T: DeserializeOwned>(form: JsValue) -> Result<T, Refusal> {
    serde_wasm_bindgen::from_value(form).map_err(Refusal::new)
}

/// The size of the largest file that is read.
#[wasm_bindgen(js_name = maxFileBytes)]
pub fn max_file_bytes() -> usize {
    MAX_FILE_BYTES
}

#[wasm_bindgen(js_name = sentenceGrammar)]
pub fn sentence_grammar() -> Reply<Grammar> {
    reply(&forms::grammar())
}

/// The text of a sentence, once all of its blanks are filled.
#[wasm_bindgen(js_name = sentenceText)]
pub fn sentence_text(
    #[wasm_bindgen(unchecked_param_type = "Sentence")] sentence: JsValue,
) -> Result<Option<String>, Refusal> {
    Ok(read_form::<SentenceForm>(sentence)?.text())
}

/// The text of a chart, once it has an item.
#[wasm_bindgen(js_name = chartText)]
pub fn chart_text(
    #[wasm_bindgen(unchecked_param_type = "ChartItem[]")] items: JsValue,
) -> Result<Option<String>, Refusal> {
    Ok(forms::chart_text(&read_form::<Vec<ItemForm>>(items)?))
}

/// A name as a rule spells it.
#[wasm_bindgen(js_name = quotedName)]
pub fn quoted_name(name: &str) -> String {
    forms::quoted_name(name)
}
