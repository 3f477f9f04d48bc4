//! Graphs, public views and partners, as files and pictures.

use super::{Inquiry, Subject};
use crate::{Kind, Session};
use faultline_base::{Error, Result};
use faultline_nets::petri::{PetriNet, write_owfn, write_pnml};
use faultline_nets::service::*;
use serde::Deserialize;

/// A picture shows this many of the nodes that are nearest to the root.
pub const MOST_DRAWN: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Product {
    Guideline,
    /// The guideline before its false nodes are removed.
    FalseNodes,
    InteractionGraph,
    PublicView,
    SmallPartner,
    MostPermissivePartner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ProductFormat {
    Svg,
    /// For graphs.
    Fiona,
    Wendy,
    /// For public views and partners.
    Sa,
    Owfn,
    Pnml,
    /// For partners.
    Bpmn,
}

impl Inquiry {
    pub fn write(
        &mut self,
        session: &Session,
        product: Product,
        format: ProductFormat,
    ) -> Result<String> {
        if let Some(unknown) = session.unsupported() {
            return Err(Error::new(unknown.message));
        }
        let (breadth, name) = match product {
            Product::Guideline => return self.write_graph(GuidelineKind::Operating, format),
            Product::FalseNodes => return self.write_graph(GuidelineKind::WithFalseNodes, format),
            Product::InteractionGraph => {
                return self.write_graph(GuidelineKind::InteractionGraph, format);
            }
            Product::PublicView => (None, "Public view"),
            Product::SmallPartner => (Some(PartnerKind::Small), "Partner"),
            Product::MostPermissivePartner => (Some(PartnerKind::MostPermissive), "Partner"),
        };
        if let Some(breadth) = breadth.filter(|_| format == ProductFormat::Bpmn) {
            return self.filled(session, breadth);
        }
        let automaton = match breadth {
            Some(breadth) => self.with_study(session, |study| study.partner(breadth))?,
            None => self
                .graph(GuidelineKind::Operating, usize::MAX)?
                .public_view(),
        };
        let net = || PetriNet {
            name: name.to_owned(),
            ..automaton.to_petri()
        };
        match format {
            ProductFormat::Svg => Ok(automaton.picture(MOST_DRAWN)),
            ProductFormat::Sa => Ok(automaton.write()),
            ProductFormat::Owfn => write_owfn(&net()),
            ProductFormat::Pnml => Ok(write_pnml(&net())),
            _ => Err(Error::new(
                "This is written as .owfn, .pnml, .sa or .svg, and a partner also as .bpmn.",
            )),
        }
    }

    /// The nearest ones first.
    pub fn false_nodes(&mut self) -> Result<Vec<FalseNode>> {
        Ok(self
            .graph(GuidelineKind::WithFalseNodes, MOST_DRAWN)?
            .false_nodes(MOST_DRAWN))
    }

    /// The diagram with black boxes in place of the service's partners.
    pub fn emptied(&self, session: &Session) -> Result<String> {
        self.outside(session)
            .ok_or_else(|| Error::new("Only a BPMN collaboration has pools to empty."))?
            .emptied()
    }

    fn outside(&self, session: &Session) -> Option<PartnerPools> {
        self.split
            .as_ref()
            .filter(|_| session.kind == Kind::Bpmn)
            .map(|split| PartnerPools::of(&session.texts[0], split))
    }

    fn filled(&mut self, session: &Session, breadth: PartnerKind) -> Result<String> {
        let partner = self.with_study(session, |study| study.ending_partner(breadth))?;
        let stem = session.names[0]
            .rsplit(['/', '\\'])
            .next()
            .and_then(|file| file.split('.').next());
        let outside = self.outside(session).map_or_else(
            || PartnerPools::beside_black_box(stem.unwrap_or_default(), &partner),
            Ok,
        );
        outside?.filled(&partner)
    }

    /// The partners of a given guideline are those of its public view, which is the session's net.
    fn with_study<T>(
        &mut self,
        session: &Session,
        work: impl FnOnce(&mut ServiceAnalysis) -> Result<T>,
    ) -> Result<T> {
        match &mut self.subject {
            Subject::Service(study) => work(study),
            Subject::Given(_) => work(&mut ServiceAnalysis::new(
                session.service(&self.brief)?,
                self.brief.terms,
                &self.budget,
            )?),
        }
    }

    fn graph(&mut self, view: GuidelineKind, most: usize) -> Result<Guideline> {
        match (&mut self.subject, view) {
            (Subject::Service(study), _) => study.guideline(view, most),
            (Subject::Given(given), GuidelineKind::Operating) => Ok(given.pruned()),
            (Subject::Given(given), GuidelineKind::WithFalseNodes) => Ok(given.clone()),
            (Subject::Given(_), GuidelineKind::InteractionGraph) => Err(Error::new(
                "An interaction graph is made from a service, and this file is a guideline.",
            )),
        }
    }

    fn write_graph(&mut self, view: GuidelineKind, format: ProductFormat) -> Result<String> {
        match format {
            ProductFormat::Svg => Ok(self.graph(view, MOST_DRAWN)?.picture(MOST_DRAWN)),
            ProductFormat::Fiona => {
                Ok(self.graph(view, usize::MAX)?.write(GuidelineDialect::Fiona))
            }
            ProductFormat::Wendy => {
                Ok(self.graph(view, usize::MAX)?.write(GuidelineDialect::Wendy))
            }
            _ => Err(Error::new(
                "A graph is written in Fiona's or Wendy's format, or as .svg.",
            )),
        }
    }
}
