//! Parsers for the values of options that several commands have.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use faultline_api::service::Goal;
use serde::de::DeserializeOwned;

/// A choice among the names that the core knows a value by.
pub fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &[&'static str],
) -> impl TypedValueParser<Value = T> + use<T> {
    PossibleValuesParser::new(names.to_vec()).try_map(|name| serde_json::from_value(name.into()))
}

pub fn goal() -> impl TypedValueParser<Value = Goal> {
    one_of(&["deadlock-free", "terminating"])
}
