//! Changes to the main file: quick fixes, a modeler's edits, and what the diagram declares. Each
//! gives the new text, and leaves the document as it is.

mod fixes;
mod renaming;

pub use fixes::{Suggestion, preview};

pub use faultline_bpmn::data::{DataOverview, Declarations};
pub use faultline_debug::fix::Fix;

use crate::document::options_to_save;
use crate::{Document, InputKind};
use faultline_base::{Error, Result};
use faultline_debug::fix::carry_over;

/// Writes changed versions of a document's main file.
#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub(crate) document: &'a Document,
}

impl<'a> Editor<'a> {
    /// The variables and conditions as they are.
    pub fn data_overview(self) -> DataOverview {
        DataOverview::new(&self.document.model, &self.document.data)
    }

    /// With the edit that a modeler made, given what that saved before and after it. Saved rules
    /// follow the elements that were renamed.
    pub fn with_edit(self, before: &str, after: &str) -> Result<String> {
        let drawn = self.document.exporter().drawing(0)?;
        self.following_elements(carry_over(&drawn, before, after)?)
    }

    /// With these declarations in place of its own. What uses a renamed variable follows it.
    pub fn with_declarations(self, declarations: &Declarations) -> Result<String> {
        let document = self.document;
        if !matches!(document.kind, InputKind::Bpmn | InputKind::Choreography) {
            return Err(Error::new("Only a BPMN file can hold rules and variables."));
        }
        declarations.check_values(self.declarations())?;
        self.following_variables(
            &self
                .document
                .data
                .with_declarations(declarations.clone(), &document.model)?,
        )
    }

    /// With the two gateways tied to one new variable.
    pub fn with_tie(self, first: &str, second: &str) -> Result<String> {
        let mut declarations = self.declarations().clone();
        declarations.tie(&self.document.model, [first, second])?;
        self.with_declarations(&declarations)
    }

    /// With those of the document's options saved in it that are not at their defaults.
    pub fn with_options_saved(self) -> Result<String> {
        let options = options_to_save(&self.document.options);
        if options == self.declarations().options {
            return Ok(self.document.texts[0].clone());
        }
        self.with_declarations(&Declarations {
            options,
            ..self.declarations().clone()
        })
    }

    fn declarations(self) -> &'a Declarations {
        &self.document.data.declarations
    }
}
