//! The options that give a rule.

use crate::inputs;
use faultline_api::text::decode;
use faultline_api::{Error, Origin, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct PropertyArgs {
    /// A rule: a sentence such as '"Ship" happens only after "Pay"', or GPSL, LTL, MCL or a chart
    #[arg(
        long,
        value_name = "TEXT",
        conflicts_with = "property_file",
        allow_hyphen_values = true
    )]
    property: Option<String>,
    /// A file that holds the rule
    #[arg(long, value_name = "FILE")]
    property_file: Option<PathBuf>,
}

impl PropertyArgs {
    /// Call it once, since the file may be a pipe.
    pub fn text(&self) -> Result<Option<String>> {
        match &self.property_file {
            Some(path) => decode(&inputs::read(path)?)
                .map(Some)
                .map_err(|error| self.blame(error)),
            None => Ok(self.property.clone()),
        }
    }

    pub fn file(&self) -> Option<&PathBuf> {
        self.property_file.as_ref()
    }

    /// Says that an error and its position are about the rule, and not about the model's file.
    pub fn blame(&self, error: Error) -> Error {
        error.within(Origin::Text(match &self.property_file {
            Some(path) => path.display().to_string(),
            None => "the rule".to_owned(),
        }))
    }
}
