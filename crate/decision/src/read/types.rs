//! Types: the built-in ones of each engine, and item definitions with their allowed values.

use super::{text_of, variable_name};
use crate::{BaseType, Type};
use faultline_base::xml::{
    Xml, attribute, child_by_local_name, children_by_local_name, content, split_qualified,
};
use faultline_expression::{Expression, INPUT, parse_unary_tests};
use rustc_hash::FxHashMap;

/// Item definitions are followed this far, which also ends a cycle of them.
const MAX_ALIASES: usize = 16;

pub struct Types<'a> {
    definitions: FxHashMap<&'a str, Xml<'a>>,
    /// The name of the type of each input data's variable.
    inputs: FxHashMap<&'a str, &'a str>,
}

impl<'a> Types<'a> {
    pub fn new(root: Xml<'a>) -> Self {
        let definitions = children_by_local_name(root, "itemDefinition")
            .filter_map(|xml| Some((attribute(xml, "name")?, xml)));
        let inputs = children_by_local_name(root, "inputData").filter_map(|xml| {
            let variable = child_by_local_name(xml, "variable")?;
            Some((variable_name(xml)?, attribute(variable, "typeRef")?))
        });
        Self {
            definitions: definitions.collect(),
            inputs: inputs.collect(),
        }
    }

    /// Adds what is declared of the input data at this path.
    pub fn add_declared(&self, path: &[&str], to: &mut Type) {
        if let Some(name) = self.inputs.get(path[0]) {
            self.add_named(name, &path[1..], to);
        }
    }

    /// Adds what a type says of its component at `path`, or of itself if that is empty.
    pub fn add_named(&self, name: &str, mut path: &[&str], to: &mut Type) {
        let mut name = name.to_owned();
        for _ in 0..MAX_ALIASES {
            // DMN 1.1 writes `feel:string` and `tns:tLoan`.
            let (_, local) = split_qualified(&name);
            let Some(mut item) = self.definitions.get(local).copied() else {
                if path.is_empty() && matches!(to.base, BaseType::Other | BaseType::Number) {
                    to.base = built_in(local).unwrap_or(to.base);
                }
                return;
            };
            while let Some(inner) = path.first().and_then(|key| component(item, key)) {
                (item, path) = (inner, &path[1..]);
            }
            if is_collection(item) {
                return;
            }
            if path.is_empty() {
                for list in ["allowedValues", "typeConstraint"] {
                    add_allowed(item, list, to);
                }
            }
            match child_by_local_name(item, "typeRef") {
                Some(reference) => name = content(reference),
                None => return,
            }
        }
    }
}

/// Adds the tests in a child, such as `inputValues`. Those that do not parse say nothing.
pub fn add_allowed(parent: Xml<'_>, child: &str, to: &mut Type) {
    let text = child_by_local_name(parent, child).map(text_of);
    let tests = text.filter(|text| !text.is_empty());
    let parsed = tests.and_then(|tests| parse_unary_tests(&tests, &[]).ok());
    // A bare word is a text that lacks its quotes, which would allow nothing.
    let reads_only_input = |tests: &Expression| {
        let variables = tests.variables();
        variables.iter().all(|name| *name == INPUT)
    };
    to.allowed.extend(parsed.filter(reads_only_input));
}

fn is_collection(item: Xml<'_>) -> bool {
    attribute(item, "isCollection") == Some("true")
}

fn component<'a>(item: Xml<'a>, name: &str) -> Option<Xml<'a>> {
    let mut components = children_by_local_name(item, "itemComponent");
    let found = components.find(|component| attribute(*component, "name") == Some(name));
    found.filter(|_| !is_collection(item))
}

fn built_in(name: &str) -> Option<BaseType> {
    match &*name.to_ascii_lowercase() {
        "number" | "double" | "decimal" => Some(BaseType::Number),
        "integer" | "int" | "long" => Some(BaseType::Integer),
        "string" => Some(BaseType::Text),
        "boolean" => Some(BaseType::Boolean),
        _ => None,
    }
}
