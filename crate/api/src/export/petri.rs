//! Every kind of model as a Petri net, and a Petri net as a file.

use super::{ExportFormat, Exporter};
use crate::document::Parsed;
use crate::input::stem;
use crate::service::{ServiceQuery, service_of};
use faultline_base::Result;
use faultline_bpmn::write::write_model;
use faultline_check::engine::Budget;
use faultline_nets::petri::{self, PetriNet};
use faultline_nets::service::Service;

impl Exporter<'_> {
    /// The net that was opened, or a place/transition net with the states and steps of any other
    /// model.
    pub fn petri(self) -> Result<PetriNet> {
        let document = self.document;
        document.require_runnable()?;
        let service = match document.parsed() {
            Parsed::Net(net) => return Ok(net.clone()),
            Parsed::Choreography { .. } => Service::of_net(document.net.clone())?,
            _ => service_of(document, &ServiceQuery::default())?,
        };
        Ok(PetriNet {
            name: stem(&document.names[0]).to_owned(),
            ..service.to_petri(document.budget())?
        })
    }
}

/// As BPMN, as `.owfn`, or else as PNML.
pub fn write_net(net: &PetriNet, format: ExportFormat, budget: &Budget) -> Result<String> {
    match format {
        ExportFormat::Bpmn => write_model(&petri::as_process(net, budget)?.model),
        ExportFormat::Owfn => petri::write_owfn(net),
        ExportFormat::Pnml2009 => petri::write_standard_pnml(&petri::placed(net.clone())),
        _ => Ok(petri::write_pnml(&petri::placed(net.clone()))),
    }
}
