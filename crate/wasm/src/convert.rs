//! Values and errors on their way between Rust and JavaScript.

use faultline_api::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::Display;
use tsify::{Ts, Tsify};
use wasm_bindgen::JsValue;

/// An error of the core, which the page catches as an `InputError`.
pub struct Refusal(Error);

pub type Reply<T> = Result<Ts<T>, Refusal>;
pub type Replies<T> = Result<Vec<Ts<T>>, Refusal>;

impl Refusal {
    pub fn new(reason: impl Display) -> Self {
        Self(Error::new(reason.to_string()))
    }
}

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

pub fn reply<T: Tsify + Serialize>(value: &T) -> Reply<T> {
    value.into_ts().map_err(Refusal::new)
}

pub fn reply_all<T: Tsify + Serialize>(values: &[T]) -> Replies<T> {
    values.iter().map(reply).collect()
}

pub fn receive<T: Tsify + DeserializeOwned>(value: &Ts<T>) -> Result<T, Refusal> {
    serde_wasm_bindgen::from_value(value.js_value()).map_err(Refusal::new)
}

pub fn receive_all<T: Tsify + DeserializeOwned>(values: &[Ts<T>]) -> Result<Vec<T>, Refusal> {
    values.iter().map(receive).collect()
}
