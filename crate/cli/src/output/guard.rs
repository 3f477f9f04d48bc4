//! Refuses an output that would destroy the user's work, before the command does anything.
//!
//! `check --scenario *.bpmn` makes the first diagram the output, and no input. So what a file holds
//! counts too.

use super::{IS_STDOUT_TAKEN, Output, resolved};
use faultline_api::input::FileContent;
use faultline_api::text::MAX_FILE_BYTES;
use faultline_api::{Error, Result};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

/// What a command reads and writes.
#[derive(Default)]
pub struct Files<'a> {
    inputs: Vec<&'a PathBuf>,
    outputs: Vec<(&'a Output, FileContent)>,
}

impl<'a> Files<'a> {
    pub fn reads(mut self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        self.inputs.extend(paths);
        self
    }

    pub fn writes(
        mut self,
        outputs: impl IntoIterator<Item = &'a Output>,
        content: FileContent,
    ) -> Self {
        self.outputs
            .extend(outputs.into_iter().map(|output| (output, content)));
        self
    }

    /// Checks that each output may be written, and sets standard output aside if one wants it.
    pub fn claim(self) -> Result<()> {
        // `None` stands for standard output.
        let mut taken: Vec<Option<PathBuf>> = Vec::new();
        for &(output, content) in &self.outputs {
            let path = output.path().map(resolved);
            let is_device = |path: &PathBuf| path.exists() && !path.is_file();
            if path.as_ref().is_some_and(is_device) {
                continue;
            }
            let objection = match &path {
                _ if taken.contains(&path) => Some("is given for two outputs.".to_owned()),
                Some(path) if path.exists() => self.objection_to_replacing(path, content),
                _ => None,
            };
            if let Some(reason) = objection {
                return Err(Error::new(format!(
                    "Nothing was written: {output} {reason}"
                )));
            }
            taken.push(path);
        }
        IS_STDOUT_TAKEN.store(taken.contains(&None), Ordering::Relaxed);
        Ok(())
    }

    /// A model or a scenario is replaced only by its like.
    fn objection_to_replacing(&self, path: &Path, content: FileContent) -> Option<String> {
        if self.inputs.iter().any(|input| resolved(input) == path) {
            return Some("is also an input. Give the output another name.".to_owned());
        }
        let held = match content_of(path) {
            held if held == content => return None,
            FileContent::Other => return None,
            FileContent::Scenario => "a scenario",
            FileContent::Model(_) => "a model",
        };
        Some(format!(
            "holds {held} in another format. Give the output another name, or delete it first."
        ))
    }
}

fn content_of(path: &Path) -> FileContent {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes));
    if read.is_ok_and(|length| length == 0) {
        return FileContent::Other;
    }
    FileContent::of(
        &bytes,
        &path.extension().unwrap_or_default().to_string_lossy(),
    )
}
