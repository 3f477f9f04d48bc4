//! The core's api for the page. Each method of [`Checker`] is a call that the page can make to a
//! worker.
//!
//! The crate is built twice. The lean module keeps the first load small, and the page fetches the
//! full one when it first makes a call that the lean one lacks.

#[cfg(feature = "full")]
mod admission;
#[cfg(feature = "full")]
mod bpel;
#[cfg(feature = "full")]
mod choreography;
#[cfg(feature = "full")]
mod colors;
#[cfg(feature = "full")]
mod compare;
mod convert;
#[cfg(feature = "full")]
mod edit;
mod opening;
#[cfg(feature = "full")]
mod reports;
#[cfg(feature = "full")]
mod rules;
mod run;
#[cfg(feature = "full")]
mod scenarios;
#[cfg(feature = "full")]
mod service;
#[cfg(feature = "full")]
mod vocabulary;

use convert::{Refusal, Reply, receive, reply};
use faultline_api::input::Selection;
use faultline_api::stepper::Summary;
use faultline_api::{Budget, Document, OptionChoice, Options, Progress};
use js_sys::{Function, Object, Uint8Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Checker {
    document: Document,
    selection: Selection,
}

impl Checker {
    /// The document, for a new question: that an earlier one was cancelled does not stop this one.
    fn document(&self) -> &Document {
        self.document.budget().resume();
        &self.document
    }
}

#[wasm_bindgen]
impl Checker {
    /// Opens a model, with the files that it calls or imports. Throws `{ message, position }` for
    /// bad input.
    #[wasm_bindgen(constructor)]
    pub fn new(
        names: Vec<String>,
        contents: Vec<Uint8Array>,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<Options>")] options: Option<Object>,
        #[wasm_bindgen(unchecked_optional_param_type = "(progress: Progress) => boolean | void")]
        on_progress: Option<Function>,
    ) -> Result<Checker, Refusal> {
        console_error_panic_hook::set_once();
        let options = option_choice(options)?;
        let sources = opening::sources(names, contents)?;
        let (document, selection) = opening::open(sources, options, &budget(on_progress))?;
        Ok(Self {
            document,
            selection,
        })
    }

    pub fn summary(&self) -> Reply<Summary> {
        reply(&self.document().stepper().summary())
    }

    pub fn used(&self) -> Vec<usize> {
        self.selection.used.clone()
    }

    /// Why each of the other files is no part of the model.
    #[wasm_bindgen(js_name = leftOut)]
    pub fn left_out(&self) -> Vec<String> {
        self.selection.left_out.clone()
    }
}

/// Without any options, those that the main file saves apply.
fn option_choice(options: Option<Object>) -> Result<OptionChoice, Refusal> {
    let is_empty = |options: &Object| options.is_object() && Object::keys(options).length() == 0;
    match options {
        Some(options) if !is_empty(&options) => {
            let given: Options = receive(&Ts::new_unchecked(options.into()))?;
            Ok(given.into())
        }
        _ => Ok(OptionChoice::default()),
    }
}

/// A budget that reports progress, and stops the search when the callback returns `false`.
fn budget(on_progress: Option<Function>) -> Budget {
    let answer = move |progress: Progress| {
        let callback = on_progress.as_ref()?;
        let progress = reply(&progress).ok()?;
        callback
            .call1(&JsValue::NULL, &progress.into())
            .ok()?
            .as_bool()
    };
    Budget::new(move |progress| answer(progress) != Some(false))
}
