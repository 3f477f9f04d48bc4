//! The core's api for the page. Each method of [`Checker`] is a call that the page can make to a
//! worker. It converts values and errors, and knows nothing of what a model means.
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
mod decisions;
#[cfg(feature = "full")]
mod edit;
mod limits;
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
mod values;
#[cfg(feature = "full")]
mod vocabulary;

use convert::{Refusal, Reply, receive, reply};
use faultline_api::input::Selection;
use faultline_api::stepper::Summary;
use faultline_api::{Document, OptionChoice, Options};
use js_sys::{Function, Object, Uint8Array};
use limits::{TIME_LIMIT, TimeLimit};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Checker {
    document: Document,
    selection: Selection,
    time_limit: Option<TimeLimit>,
    #[cfg(feature = "full")]
    decisions: std::cell::OnceCell<faultline_api::Result<faultline_api::decisions::Decisions>>,
}

impl Checker {
    /// A new question gets the whole time limit, and is not stopped because an earlier one was.
    fn begin_question(&self) {
        if let Some(time_limit) = &self.time_limit {
            time_limit.restart();
        }
        self.document.budget().resume();
    }

    /// The document, for a new question.
    fn document(&self) -> &Document {
        self.begin_question();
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
        #[wasm_bindgen(
            unchecked_optional_param_type = "Partial<Options> & { timeLimit?: number }"
        )]
        options: Option<Object>,
        #[wasm_bindgen(unchecked_optional_param_type = "(progress: Progress) => boolean | void")]
        on_progress: Option<Function>,
    ) -> Result<Checker, Refusal> {
        console_error_panic_hook::set_once();
        let time_limit = TimeLimit::among(options.as_ref())?;
        let budget = limits::budget(time_limit.clone(), on_progress);
        let options = option_choice(options)?;
        let sources = opening::sources(names, contents)?;
        let (document, selection) = opening::open(sources, options, &budget)?;
        Ok(Self {
            document,
            selection,
            time_limit,
            #[cfg(feature = "full")]
            decisions: std::cell::OnceCell::new(),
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

/// Without any options about the model, those that the main file saves apply.
fn option_choice(options: Option<Object>) -> Result<OptionChoice, Refusal> {
    let is_empty = |options: &Object| {
        options.is_object() && Object::keys(options).iter().all(|key| key == TIME_LIMIT)
    };
    match options {
        Some(options) if !is_empty(&options) => {
            let given: Options = receive(&Ts::new_unchecked(options.into()))?;
            Ok(given.into())
        }
        _ => Ok(OptionChoice::default()),
    }
}
