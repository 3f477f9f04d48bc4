//! The model as a file for other tools.

use super::{Kind, Session, bpel, choreography, petri};
use faultline_base::Result;
use faultline_bpmn as bpmn;
use faultline_bpmn::write::{drawable, write_model};
use faultline_bpmn::{Activity, Model, Node, NodeKind, Process};
use faultline_check::engine::Budget;
use faultline_check::net::ElementKind;
use faultline_export::aut::{AutDialect, write_aut};
use faultline_export::write_lnt;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Bpmn,
    /// With the additions of ProM and Wendy.
    Pnml,
    /// As the standard's grammar allows.
    #[serde(rename = "pnml-2009")]
    Pnml2009,
    Owfn,
    Aut,
    AutMcrl2,
    Promela,
    Lnt,
    Csp,
    Z,
}

impl Session {
    /// `property` becomes the first claim of a Promela model.
    pub fn export(
        &self,
        format: Format,
        property: Option<&str>,
        budget: &Budget,
    ) -> Result<String> {
        match format {
            Format::Bpmn if self.kind == Kind::Net => {
                petri::write_net(&self.petri(budget)?, format, budget)
            }
            Format::Bpmn => self.bpmn(),
            Format::Pnml | Format::Pnml2009 | Format::Owfn => {
                petri::write_net(&self.bounded(|it| it.petri(budget))?, format, budget)
            }
            Format::Aut => self.aut(budget),
            Format::AutMcrl2 => self.aut_for(AutDialect::Mcrl2, budget),
            Format::Promela => self.promela(property),
            Format::Lnt => self.lnt("model"),
            Format::Csp => self.csp(budget),
            Format::Z => self.z(faultline_export::z::Notation::Latex),
        }
    }

    /// The text of one source, with a diagram added for whatever has none.
    pub fn drawable_xml(&self, file: usize) -> Result<String> {
        let text = self.texts.get(file).ok_or_else(|| {
            faultline_base::Error::new(format!("The model has no file number {file}."))
        })?;
        match self.kind {
            Kind::Bpmn if file == 0 => drawable(text, &self.model),
            Kind::Bpmn => drawable(text, &bpmn::read(&[text])?),
            Kind::Choreography => choreography::drawing(self, file),
            Kind::Lts => write_model(&self.actions()),
            Kind::Net => petri::drawing(self),
            Kind::Bpel => bpel::drawing(self, file),
        }
    }

    /// The model as BPMN that has a diagram.
    pub fn bpmn(&self) -> Result<String> {
        match self.kind {
            Kind::Bpmn => self.drawable_xml(0),
            Kind::Choreography => choreography::as_bpmn(self),
            Kind::Lts => {
                faultline_debug::unfold::lts_as_bpmn(&self.actions(), &self.net, &Budget::default())
            }
            Kind::Net => petri::as_bpmn(self),
            Kind::Bpel => bpel::as_bpmn(self),
        }
    }

    /// The state space in the Aldebaran format.
    pub fn aut(&self, budget: &Budget) -> Result<String> {
        self.aut_for(AutDialect::Cadp, budget)
    }

    fn aut_for(&self, dialect: AutDialect, budget: &Budget) -> Result<String> {
        self.require_runnable()?;
        self.bounded(|session| write_aut(&session.net, dialect, budget))
    }

    /// The model for CADP, which wants a module in a file of the same name.
    pub fn lnt(&self, module: &str) -> Result<String> {
        self.require_runnable()?;
        self.bounded(|session| write_lnt(&session.net, module))
    }

    pub(super) fn require_runnable(&self) -> Result<()> {
        self.unsupported().map_or(Ok(()), |unknown| {
            Err(faultline_base::Error::new(unknown.message))
        })
    }

    /// What is drawn for a model that is an LTS: each of its actions once, to be clicked and
    /// colored.
    fn actions(&self) -> Model {
        let mut model = Model::default();
        let process = model.processes.push(Process {
            id: "actions.of.the.lts".to_owned(),
            ..Process::default()
        });
        for action in self
            .net
            .elements
            .iter()
            .filter(|element| element.kind != ElementKind::Flow)
        {
            let kind = NodeKind::Activity(Activity::default());
            model.add_node(Node::new(
                action.id.clone(),
                action.name.clone(),
                "task",
                kind,
                process,
            ));
        }
        model
    }
}
