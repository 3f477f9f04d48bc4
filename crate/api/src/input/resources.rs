//! The decisions and forms that lie beside a process.

use super::format::FileFormat;
use super::{Source, base_name, blame_file};
use crate::Document;
use faultline_base::Result;
use faultline_bpmn::data::{Form, Resources};
use faultline_bpmn::{Dependencies, Execution};

/// Whether the file is one that a process refers to, and that has no behavior of its own.
pub(crate) fn is_resource(text: &str) -> bool {
    matches!(
        FileFormat::of(text),
        Some(FileFormat::Dmn | FileFormat::Form)
    )
}

pub(crate) fn is_form(text: &str) -> bool {
    FileFormat::of(text) == Some(FileFormat::Form)
}

pub(crate) fn read(all_names: &[String], names: &[String], texts: &[String]) -> Result<Resources> {
    let mut resources = Resources::default();
    for (name, text) in names.iter().zip(texts) {
        add(&mut resources, name, text).map_err(|error| blame_file(all_names, name, error))?;
    }
    Ok(resources)
}

fn add(resources: &mut Resources, name: &str, text: &str) -> Result<()> {
    if is_form(text) {
        resources.forms.push(Form::read(base_name(name), text)?);
    } else {
        let definitions = faultline_decision::read(text)?;
        resources.decisions.extend(definitions.summaries());
        resources.decision_files.push(definitions);
    }
    Ok(())
}

pub(super) fn dependencies(name: &str, text: &str) -> Result<Dependencies> {
    let mut dependencies = Dependencies {
        is_resource: true,
        ..Dependencies::default()
    };
    if is_form(text) {
        let form = Form::read(base_name(name), text)?;
        dependencies.defines = form
            .names
            .iter()
            .map(|name| Dependencies::form(name))
            .collect();
    } else {
        let definitions = faultline_decision::read(text)?;
        dependencies.defines = definitions
            .decisions
            .iter()
            .map(|decision| Dependencies::decision(&decision.id))
            .collect();
    }
    Ok(dependencies)
}

impl Document {
    /// Whether one of its nodes calls a decision or shows a form that one of these files has.
    pub fn refers_to(&self, sources: &[Source]) -> bool {
        let offered = Vec::from_iter(
            sources
                .iter()
                .flat_map(|source| super::dependencies(source).defines),
        );
        let mut needed = self
            .model
            .executions
            .values()
            .flat_map(Execution::resources);
        needed.any(|name| offered.contains(&name))
    }
}
