//! Refuses an output that would destroy the user's work, before the command does anything.
//!
//! `check --scenario *.bpmn` makes the first diagram the output, and no input. So what a file holds
//! counts too.

use super::{IS_STDOUT_TAKEN, Output, resolved};
use faultline_api::service::ProductFormat;
use faultline_api::{FileFormat, Format, read_scenarios};
use faultline_base::text::{MAX_FILE_BYTES, decode};
use faultline_base::{Error, Result};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

/// What a file holds. A model or a scenario is replaced only by its like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Model(FileFormat),
    Scenario,
    /// A report, a picture, or a format that Faultline only writes.
    Other,
}

impl From<Format> for Content {
    fn from(format: Format) -> Self {
        match format {
            Format::Bpmn => Self::Model(FileFormat::Bpmn),
            Format::Pnml | Format::Pnml2009 => Self::Model(FileFormat::Pnml),
            Format::Owfn => Self::Model(FileFormat::Owfn),
            Format::Aut | Format::AutMcrl2 => Self::Model(FileFormat::Aut),
            _ => Self::Other,
        }
    }
}

impl From<ProductFormat> for Content {
    fn from(format: ProductFormat) -> Self {
        match format {
            ProductFormat::Svg => Self::Other,
            ProductFormat::Fiona | ProductFormat::Wendy => Self::Model(FileFormat::Guideline),
            ProductFormat::Sa => Self::Model(FileFormat::Automaton),
            ProductFormat::Owfn => Format::Owfn.into(),
            ProductFormat::Pnml => Format::Pnml.into(),
            ProductFormat::Bpmn => Format::Bpmn.into(),
        }
    }
}

/// What a command reads and writes.
#[derive(Default)]
pub struct Files<'a> {
    inputs: Vec<&'a PathBuf>,
    outputs: Vec<(&'a Output, Content)>,
}

impl<'a> Files<'a> {
    pub fn reads(mut self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        self.inputs.extend(paths);
        self
    }

    pub fn writes(
        mut self,
        outputs: impl IntoIterator<Item = &'a Output>,
        content: Content,
    ) -> Self {
        self.outputs
            .extend(outputs.into_iter().map(|output| (output, content)));
        self
    }

    /// Checks that each output may be written, and sets standard output aside if one wants it.
    pub fn claim(self) -> Result<()> {
        let mut taken = Vec::new();
        for &(output, content) in &self.outputs {
            let refusal = |reason: &str| {
                Err(Error::new(format!(
                    "Nothing was written: {output} {reason}"
                )))
            };
            let path = output.path().map(resolved);
            if path
                .as_ref()
                .is_some_and(|path| path.exists() && !path.is_file())
            {
                continue;
            }
            if taken.contains(&path) {
                return refusal("is given for two outputs.");
            }
            taken.push(path.clone());
            let Some(path) = path.filter(|path| path.exists()) else {
                continue;
            };
            if self.inputs.iter().any(|input| resolved(input) == path) {
                return refusal("is also an input. Give the output another name.");
            }
            let held = match content_of(&path) {
                held if held == content => continue,
                Content::Other => continue,
                Content::Scenario => "a scenario",
                Content::Model(_) => "a model",
            };
            return refusal(&format!(
                "holds {held} in another format. Give the output another name, or delete it first."
            ));
        }
        IS_STDOUT_TAKEN.store(taken.contains(&None), Ordering::Relaxed);
        Ok(())
    }
}

/// By its beginning, or by its name if that tells nothing: a broken model is still somebody's work.
fn content_of(path: &Path) -> Content {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes));
    if read.is_ok_and(|length| length == 0) {
        return Content::Other;
    }
    if read_scenarios(&bytes).is_ok() {
        return Content::Scenario;
    }
    let text = decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned());
    let by_name = || match path.extension()?.to_string_lossy().to_lowercase().as_str() {
        "bpmn" | "bpmn2" => Some(FileFormat::Bpmn),
        "dmn" => Some(FileFormat::Dmn),
        "pnml" => Some(FileFormat::Pnml),
        "owfn" => Some(FileFormat::Owfn),
        "bpel" | "wsdl" | "xsd" => Some(FileFormat::Bpel),
        _ => None,
    };
    FileFormat::of(&text)
        .or_else(by_name)
        .map_or(Content::Other, Content::Model)
}
