//! The values that a `.form` file lets a person enter: Camunda's form-js, and Flowable's own format.

use crate::{Dependencies, Mapping, MappingSource};
use faultline_base::Result;
use faultline_base::text::parse_json;
use serde_json::Value as Json;

#[derive(Clone, Debug, Default)]
pub struct Form {
    /// Its id or key, and the name of its file.
    pub names: Vec<String>,
    /// Each with whether it is always shown.
    pub fields: Vec<(Mapping, bool)>,
}

impl Form {
    pub fn read(file_name: &str, text: &str) -> Result<Self> {
        let json: Json = parse_json(text, "This form is not valid JSON")?;
        let own = ["id", "key"]
            .into_iter()
            .filter_map(|name| json[name].as_str());
        let mut form = Self {
            names: own.chain([file_name]).map(str::to_owned).collect(),
            fields: Vec::new(),
        };
        form.add_components(&json, "", true);
        for field in items(&json["fields"]).chain(items(&json["editorJson"]["fields"])) {
            form.add_flowable_field(field);
        }
        Ok(form)
    }

    pub fn is_named(&self, reference: &str) -> bool {
        self.names
            .iter()
            .any(|name| Dependencies::form(name) == Dependencies::form(reference))
    }

    fn add_components(&mut self, holder: &Json, prefix: &str, is_shown: bool) {
        for component in items(&holder["components"]) {
            let is_shown = is_shown
                && component["conditional"]["hide"]
                    .as_str()
                    .is_none_or(str::is_empty);
            let is_locked = |name: &str| component[name] == true;
            let is_editable = is_shown && !component["readonly"].is_string();
            let options = items(&component["values"])
                .map(|option| option["value"].as_str().map(str::to_owned));
            let source = match (
                component["type"].as_str(),
                options.collect::<Option<Vec<String>>>(),
            ) {
                _ if is_locked("disabled") || is_locked("readonly") => continue,
                (Some("group"), _) => {
                    let path = component["path"].as_str().filter(|path| !path.is_empty());
                    self.add_components(
                        component,
                        &path.map_or(prefix.to_owned(), |path| format!("{prefix}{path}.")),
                        is_shown,
                    );
                    continue;
                }
                (Some("checkbox"), _) => MappingSource::Boolean,
                (Some("select" | "radio"), Some(options)) if !options.is_empty() => {
                    MappingSource::OneOf {
                        options,
                        is_required: component["validate"]["required"] == true
                            || !component["defaultValue"].is_null(),
                    }
                }
                (Some("number"), _) if component["decimalDigits"] == 0 => {
                    MappingSource::WholeNumber
                }
                _ => MappingSource::Unknown,
            };
            if let Some(key) = component["key"].as_str().or(component["path"].as_str()) {
                self.fields.push((
                    Mapping {
                        target: format!("{prefix}{key}"),
                        source,
                    },
                    is_editable,
                ));
            }
        }
    }

    /// Whether a list's value is an option's id or its name depends on the version, so it is unknown.
    fn add_flowable_field(&mut self, field: &Json) {
        let source = match field["type"].as_str() {
            Some("boolean") => MappingSource::Boolean,
            Some("integer") => MappingSource::WholeNumber,
            _ => MappingSource::Unknown,
        };
        if let Some(id) = field["id"].as_str().filter(|_| field["readOnly"] != true) {
            self.fields.push((
                Mapping {
                    target: id.to_owned(),
                    source,
                },
                true,
            ));
        }
    }
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}
