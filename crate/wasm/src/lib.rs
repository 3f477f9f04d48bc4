//! The core's api for the page. Each method of [`Checker`] is a call that the page can make to a
//! worker.
//!
//! The crate is built twice. The lean module keeps the first load small, and the page fetches the
//! full one when it first makes a call that the lean one lacks.

#[cfg(feature = "full")]
mod bpel;
#[cfg(feature = "full")]
mod choreography;
#[cfg(feature = "full")]
mod colored;
#[cfg(feature = "full")]
mod compare;
#[cfg(feature = "full")]
mod fix;
mod opening;
#[cfg(feature = "full")]
mod petri;
#[cfg(feature = "full")]
mod rules;
mod run;
#[cfg(feature = "full")]
mod scenarios;
#[cfg(feature = "full")]
mod service;
#[cfg(feature = "full")]
mod vocabulary;

use faultline_api::{Adviser, Selection, Session, Summary};
use faultline_base::Error;
use faultline_check::engine::Budget;
use js_sys::{Function, Object, Uint8Array};
use opening::open;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// An error of the core, which the page catches as an `InputError`.
pub struct Refusal(Error);

type Reply<T> = Result<Ts<T>, Refusal>;
type Replies<T> = Result<Vec<Ts<T>>, Refusal>;

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        serde_wasm_bindgen::to_value(&refusal.0).unwrap_or_else(JsValue::from)
    }
}

fn reply<T: Tsify + Serialize>(value: &T) -> Reply<T> {
    value
        .into_ts()
        .map_err(|error| Error::new(error.to_string()).into())
}

fn receive<T: Tsify + DeserializeOwned>(value: &Ts<T>) -> Result<T, Refusal> {
    serde_wasm_bindgen::from_value(value.js_value())
        .map_err(|error| Error::new(error.to_string()).into())
}

fn receive_all<T: Tsify + DeserializeOwned>(values: &[Ts<T>]) -> Result<Vec<T>, Refusal> {
    values.iter().map(receive).collect()
}

/// A budget that reports progress, and stops the search when the callback returns `false`.
fn reporting(on_progress: Option<Function>) -> Budget {
    Budget::new(move |progress| {
        let call = |callback: &Function| {
            callback
                .call1(&JsValue::NULL, &reply(&progress).ok()?.into())
                .ok()
        };
        on_progress
            .as_ref()
            .and_then(call)
            .and_then(|answer| answer.as_bool())
            .unwrap_or(true)
    })
}

#[wasm_bindgen]
pub struct Checker {
    session: Session,
    selection: Selection,
    adviser: Adviser,
    /// The colors that were last asked for, with their rule.
    #[cfg(feature = "full")]
    colors: std::cell::Cell<Option<(Option<String>, faultline_api::Colored)>>,
    #[cfg(feature = "full")]
    inquiry: Option<faultline_api::service::Inquiry>,
    on_progress: Option<Function>,
}

impl Checker {
    fn budget(&self) -> Budget {
        reporting(self.on_progress.clone())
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
        let given =
            options.filter(|options| !options.is_object() || Object::keys(options).length() > 0);
        let options = given
            .map(|options| receive(&Ts::new_unchecked(options.into())))
            .transpose()?;
        let (session, selection) = open(names, contents, options, &reporting(on_progress.clone()))?;
        Ok(Self {
            session,
            selection,
            adviser: Adviser::default(),
            #[cfg(feature = "full")]
            colors: Default::default(),
            #[cfg(feature = "full")]
            inquiry: None,
            on_progress,
        })
    }

    /// The five checks and the saved rules, or else the given rule alone, as `faultline check
    /// --json` gives them.
    #[cfg(feature = "full")]
    pub fn report(&self, rule: Option<String>) -> Reply<faultline_api::CheckReport> {
        let report = self.session.check_all(rule.as_deref(), &self.budget())?;
        let as_json = report
            .serialize(&serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true));
        Ok(Ts::new_unchecked(
            as_json.map_err(|error| Error::new(error.to_string()))?,
        ))
    }

    /// The exact numbers of states and transitions.
    #[cfg(feature = "full")]
    pub fn states(&self) -> Reply<faultline_api::StateCount> {
        reply(&self.session.states(false, &self.budget()))
    }

    pub fn summary(&self) -> Reply<Summary> {
        reply(&self.session.summary())
    }

    /// The XML of each file, with whatever it lacks of a diagram part.
    #[cfg(feature = "full")]
    pub fn drawings(&self) -> Result<Vec<String>, Refusal> {
        use faultline_api::Kind;
        let count = if matches!(self.session.kind, Kind::Net | Kind::Bpel) {
            1
        } else {
            self.selection.used.len()
        };
        (0..count)
            .map(|file| Ok(self.session.drawable_xml(file)?))
            .collect()
    }

    /// The model as a file for another tool. `rule` becomes the first claim of a Promela model.
    #[cfg(feature = "full")]
    pub fn export(
        &self,
        format: Ts<faultline_api::Format>,
        rule: Option<String>,
    ) -> Result<String, Refusal> {
        Ok(self
            .session
            .export(receive(&format)?, rule.as_deref(), &self.budget())?)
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
