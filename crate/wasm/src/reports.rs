//! The calls whose results are those of the command line.

use crate::Checker;
use crate::convert::{Refusal, Reply, receive, reply};
use faultline_api::InputKind;
use faultline_api::checks::CheckReport;
use faultline_api::export::{ExportDetails, ExportFormat};
use faultline_api::states::StateCount;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Checker {
    /// The five checks and the saved rules, or else the given rule alone, as `faultline check
    /// --json` gives them. The findings include those of the DMN files.
    pub fn report(&self, rule: Option<String>) -> Reply<CheckReport> {
        let mut report = self.document().checks().all(rule.as_deref())?;
        if self.document.kind != InputKind::Decisions {
            self.read_decisions()?.add_to(&mut report);
        }
        let as_json = report.serialize(&Serializer::new().serialize_maps_as_objects(true));
        Ok(Ts::new_unchecked(as_json.map_err(Refusal::new)?))
    }

    /// The exact numbers of states and transitions.
    pub fn states(&self) -> Reply<StateCount> {
        reply(&self.document().states().count())
    }

    /// The XML of each file, with whatever it lacks of a diagram part.
    pub fn drawings(&self) -> Result<Vec<String>, Refusal> {
        Ok(self.document().exporter().drawings()?)
    }

    /// The model as a file for another tool. `rule` becomes the first claim of a Promela model.
    pub fn export(
        &self,
        format: Ts<ExportFormat>,
        rule: Option<String>,
    ) -> Result<String, Refusal> {
        let details = ExportDetails {
            rule: rule.as_deref(),
            ..ExportDetails::default()
        };
        Ok(self
            .document()
            .exporter()
            .write_with(receive(&format)?, details)?)
    }
}
