//! Every kind of model as BPMN: for the page to draw, and for other tools to run.
//!
//! The two differ where the drawing only looks like BPMN, as that of a Petri net does.

use super::{ExportFormat, Exporter, write_net};
use crate::InputKind;
use crate::document::{Parsed, no_process};
use crate::edit::preview;
use faultline_base::{Error, Result};
use faultline_bpmn::write::{drawable, write_model};
use faultline_bpmn::{Activity, Model, Node, NodeKind, PICTURE, Process};
use faultline_check::net::{ElementKind, Net};
use faultline_debug::unfold;
use faultline_nets::petri;

impl Exporter<'_> {
    /// What the page draws: one for each file, or for nets and BPEL one for all.
    pub fn drawings(self) -> Result<Vec<String>> {
        let count = match self.document.kind {
            InputKind::Net | InputKind::Bpel => 1,
            InputKind::Decisions => 0,
            _ => self.document.diagrams().len(),
        };
        (0..count).map(|file| self.drawing(file)).collect()
    }

    /// What the page draws of one file. A BPMN file is itself, with a diagram added for whatever
    /// has none.
    pub fn drawing(self, file: usize) -> Result<String> {
        let document = self.document;
        let Some(text) = document.texts.get(file) else {
            return Err(Error::new(format!("The model has no file number {file}.")));
        };
        match document.parsed() {
            Parsed::Bpmn { model, .. } if file == 0 => drawable(text, model),
            Parsed::Bpmn { .. } | Parsed::Choreography { .. } => preview(text),
            Parsed::Lts(net) => write_model(&actions_of_lts(net)),
            Parsed::Net(net) => petri::draw(net),
            Parsed::Decisions => Err(no_process()),
            Parsed::Bpel(_) => bpel_drawing(&document.model),
        }
    }

    /// BPMN that has a diagram, and that means the same as the model.
    pub fn bpmn(self) -> Result<String> {
        let document = self.document;
        match document.parsed() {
            Parsed::Bpmn { .. } | Parsed::Choreography { .. } => self.drawing(0),
            Parsed::Lts(net) => unfold::lts_as_bpmn(&actions_of_lts(net), net, document.budget()),
            Parsed::Decisions => Err(no_process()),
            Parsed::Net(net) => write_net(net, ExportFormat::Bpmn, document.budget()),
            Parsed::Bpel(_) => {
                document.require_runnable()?;
                document.bounded(|bounded| {
                    let budget = bounded.budget();
                    unfold::as_plain_bpmn(&bounded.model, &bounded.net, &bounded.options, budget)
                })
            }
        }
    }
}

/// A drawing that lacks some of the process's meaning is marked as a picture, so that nobody checks
/// it as BPMN.
fn bpel_drawing(model: &Model) -> Result<String> {
    let xml = write_model(model)?;
    if model.is_fully_drawn() {
        return Ok(xml);
    }
    let mark = format!("exporter=\"{PICTURE}\"");
    Ok(xml.replacen("exporter=\"Faultline\"", &mark, 1))
}

/// What is drawn for an LTS: each of its actions once, to be clicked and colored.
fn actions_of_lts(net: &Net) -> Model {
    let mut model = Model::default();
    let process = model.processes.push(Process {
        id: "actions.of.the.lts".to_owned(),
        ..Process::default()
    });
    for action in net.elements.iter() {
        if action.kind != ElementKind::Flow {
            let kind = NodeKind::Activity(Activity::default());
            let (id, name) = (action.id.clone(), action.name.clone());
            model.add_node(Node::new(id, name, "task", kind, process));
        }
    }
    model
}
