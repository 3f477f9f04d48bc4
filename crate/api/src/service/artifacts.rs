//! Graphs, public views and partners, as files and pictures.

use super::{ServiceStudy, Subject, service_of};
use crate::InputKind;
use crate::input::{FileContent, FileFormat, base_name};
use faultline_base::{Error, Result};
use faultline_nets::petri::{PetriNet, write_owfn, write_pnml};
use faultline_nets::service::{
    FalseNode, Guideline, GuidelineDialect, GuidelineKind, PartnerKind, PartnerPools,
    ServiceAnalysis, ServiceAutomaton,
};
use serde::Deserialize;

/// A picture shows this many of the nodes that are nearest to the root.
const MAX_DRAWN_NODES: usize = 80;
const ALL_NODES: usize = usize::MAX;

/// What can be made from a service.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify), tsify(rename = "Product"))]
#[serde(rename_all = "kebab-case")]
pub enum Artifact {
    Guideline,
    /// The guideline before its false nodes are removed.
    FalseNodes,
    InteractionGraph,
    PublicView,
    SmallPartner,
    MostPermissivePartner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify), tsify(rename = "ProductFormat"))]
#[serde(rename_all = "lowercase")]
pub enum ArtifactFormat {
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

impl Artifact {
    /// Whether it is a graph of conversations. The others are services themselves.
    pub fn is_graph(self) -> bool {
        matches!(
            self,
            Self::Guideline | Self::FalseNodes | Self::InteractionGraph
        )
    }
}

impl From<ArtifactFormat> for FileContent {
    fn from(format: ArtifactFormat) -> Self {
        Self::Model(match format {
            ArtifactFormat::Svg => return Self::Other,
            ArtifactFormat::Fiona | ArtifactFormat::Wendy => FileFormat::Guideline,
            ArtifactFormat::Sa => FileFormat::Automaton,
            ArtifactFormat::Owfn => FileFormat::Owfn,
            ArtifactFormat::Pnml => FileFormat::Pnml,
            ArtifactFormat::Bpmn => FileFormat::Bpmn,
        })
    }
}

impl ServiceStudy<'_> {
    pub fn write(&mut self, artifact: Artifact, format: ArtifactFormat) -> Result<String> {
        self.document.require_runnable()?;
        match artifact {
            Artifact::Guideline => self.write_graph(GuidelineKind::Operating, format),
            Artifact::FalseNodes => self.write_graph(GuidelineKind::WithFalseNodes, format),
            Artifact::InteractionGraph => self.write_graph(GuidelineKind::InteractionGraph, format),
            Artifact::PublicView => {
                let guideline = self.graph(GuidelineKind::Operating, ALL_NODES)?;
                write_automaton(&guideline.public_view(), "Public view", format)
            }
            Artifact::SmallPartner => self.write_partner(PartnerKind::Small, format),
            Artifact::MostPermissivePartner => {
                self.write_partner(PartnerKind::MostPermissive, format)
            }
        }
    }

    /// The nearest ones first.
    pub fn false_nodes(&mut self) -> Result<Vec<FalseNode>> {
        let graph = self.graph(GuidelineKind::WithFalseNodes, MAX_DRAWN_NODES)?;
        Ok(graph.false_nodes(MAX_DRAWN_NODES))
    }

    /// The diagram with black boxes in place of the service's partners.
    pub fn with_black_boxes(&self) -> Result<String> {
        match self.partner_pools() {
            Some(pools) => pools.emptied(),
            None => Err(Error::new("Only a BPMN collaboration has pools to empty.")),
        }
    }

    fn partner_pools(&self) -> Option<PartnerPools> {
        let split = self.search.split.as_ref()?;
        let is_bpmn = self.document.kind == InputKind::Bpmn;
        is_bpmn.then(|| PartnerPools::of(&self.document.texts[0], split))
    }

    fn write_partner(&mut self, kind: PartnerKind, format: ArtifactFormat) -> Result<String> {
        if format != ArtifactFormat::Bpmn {
            let partner = self.with_analysis(|analysis| analysis.partner(kind))?;
            return write_automaton(&partner, "Partner", format);
        }
        let partner = self.with_analysis(|analysis| analysis.ending_partner(kind))?;
        let pools = match self.partner_pools() {
            Some(pools) => pools,
            None => {
                let file = base_name(&self.document.names[0]);
                let title = file.split('.').next().unwrap_or_default();
                PartnerPools::beside_black_box(title, &partner)?
            }
        };
        pools.filled(&partner)
    }

    /// The partners of a given guideline are those of its public view, which is the document's net.
    fn with_analysis<T>(
        &mut self,
        work: impl FnOnce(&mut ServiceAnalysis) -> Result<T>,
    ) -> Result<T> {
        if let Subject::Service(analysis) = &mut self.search.subject {
            return work(analysis);
        }
        let public_view = service_of(self.document, &self.query)?;
        let budget = self.document.budget();
        work(&mut ServiceAnalysis::new(
            public_view,
            self.query.terms,
            budget,
        )?)
    }

    fn graph(&mut self, kind: GuidelineKind, max_nodes: usize) -> Result<Guideline> {
        let given = match &mut self.search.subject {
            Subject::Service(analysis) => return analysis.guideline(kind, max_nodes),
            Subject::Guideline(given) => given,
        };
        match kind {
            GuidelineKind::Operating => Ok(given.pruned()),
            GuidelineKind::WithFalseNodes => Ok(given.clone()),
            GuidelineKind::InteractionGraph => Err(Error::new(
                "An interaction graph is made from a service, and this file is a guideline.",
            )),
        }
    }

    fn write_graph(&mut self, kind: GuidelineKind, format: ArtifactFormat) -> Result<String> {
        let dialect = match format {
            ArtifactFormat::Svg => {
                return Ok(self.graph(kind, MAX_DRAWN_NODES)?.picture(MAX_DRAWN_NODES));
            }
            ArtifactFormat::Fiona => GuidelineDialect::Fiona,
            ArtifactFormat::Wendy => GuidelineDialect::Wendy,
            _ => {
                return Err(Error::new(
                    "A graph is written in Fiona's or Wendy's format, or as .svg.",
                ));
            }
        };
        Ok(self.graph(kind, ALL_NODES)?.write(dialect))
    }
}

/// `name` is that of the net, in the formats that hold one.
fn write_automaton(
    automaton: &ServiceAutomaton,
    name: &str,
    format: ArtifactFormat,
) -> Result<String> {
    let net = || PetriNet {
        name: name.to_owned(),
        ..automaton.to_petri()
    };
    match format {
        ArtifactFormat::Svg => Ok(automaton.picture(MAX_DRAWN_NODES)),
        ArtifactFormat::Sa => Ok(automaton.write()),
        ArtifactFormat::Owfn => write_owfn(&net()),
        ArtifactFormat::Pnml => Ok(write_pnml(&net())),
        _ => Err(Error::new(
            "This is written as .owfn, .pnml, .sa or .svg, and a partner also as .bpmn.",
        )),
    }
}
