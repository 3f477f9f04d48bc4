//! A model as a service: its verdicts, its operating guideline and its partners.
//!
//! A *service* exchanges messages with a *partner* that is not given. It is *controllable* if some
//! partner can work with it, and its *operating guideline* describes all that can.

mod artifacts;
mod partners;
mod pools;
mod view;

pub use artifacts::{Artifact, ArtifactFormat};
pub use partners::{MatchReport, MessageSafety, PartnerAdvice};
pub(crate) use pools::service_of;
pub use pools::{ServicePool, serving_pools};
pub use view::{GuidelineFindings, MatchFinding, ServiceFindings};

pub use faultline_nets::service::{FalseNode, Goal, MAX_BOUND, Requirements};

use crate::Document;
use crate::cache::Loan;
use crate::checks::{CheckId, CheckReport, ServiceCheck, worst};
use crate::findings::Severity;
use crate::wording::Assumption;
use faultline_base::Result;
use faultline_bpmn::compile::Network;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_nets::service::{
    ChannelGrouping, Guideline, PoolSplit, Service, ServiceAnalysis, is_guideline,
};
use serde::{Deserialize, Serialize};

/// Which service is meant, and what its partner has to achieve.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify), tsify(rename = "Brief"))]
#[serde(default)]
pub struct ServiceQuery {
    /// The id or name of a pool. Without it, all that is drawn is the service, and the black boxes
    /// are its partner.
    pub pool: Option<String>,
    pub terms: Requirements,
}

/// The questions about one service of a document.
pub struct ServiceStudy<'a> {
    document: &'a Document,
    query: ServiceQuery,
    search: Loan<'a, ServiceQuery, ServiceSearch>,
}

/// What a document keeps of a service, with all that has been searched.
pub(crate) struct ServiceSearch {
    subject: Subject,
    /// For a BPMN or BPEL model: which pools are the service, and which its partner.
    split: Option<PoolSplit>,
}

enum Subject {
    Service(Box<ServiceAnalysis>),
    /// A guideline that was opened as a file.
    Guideline(Guideline),
}

/// Without the empty node and the edges into it. Where a limit stopped its construction, `unknown`
/// says which.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct GuidelineCount {
    pub nodes: Option<usize>,
    pub edges: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ServiceReport {
    #[serde(flatten)]
    pub report: CheckReport,
    pub guideline: GuidelineCount,
}

impl ServiceSearch {
    fn new(document: &Document, query: &ServiceQuery) -> Result<Self> {
        let split = pools::split(document, query.pool.as_deref(), ChannelGrouping::PerFlow)?;
        let subject = match &document.texts[..] {
            [text] if is_guideline(text) => Subject::Guideline(Guideline::read(text)?),
            _ => {
                let service = pools::service_of_split(document, split.as_ref())?;
                let analysis = ServiceAnalysis::new(service, query.terms, document.budget())?;
                Subject::Service(Box::new(analysis))
            }
        };
        Ok(Self { subject, split })
    }
}

impl<'a> ServiceStudy<'a> {
    pub(crate) fn new(document: &'a Document, query: &ServiceQuery) -> Result<Self> {
        let cache = &document.caches.service;
        let search = || ServiceSearch::new(document, query);
        Ok(Self {
            document,
            query: query.clone(),
            search: cache.lend(query.clone(), document.budget(), search)?,
        })
    }

    /// The service, unless a guideline was opened.
    pub fn service(&self) -> Option<&Service> {
        match &self.search.subject {
            Subject::Service(analysis) => Some(&analysis.service),
            Subject::Guideline(_) => None,
        }
    }

    /// The verdicts that need no more than one partner. Their steps are of [`Self::service`].
    pub fn verdicts(&mut self) -> Vec<(ServiceCheck, Outcome)> {
        let verdicts = match &mut self.search.subject {
            Subject::Guideline(given) => vec![(ServiceCheck::Controllable, given.controllable())],
            Subject::Service(analysis) => vec![
                (ServiceCheck::Controllable, analysis.controllable()),
                (ServiceCheck::WeakSoundness, analysis.weak_soundness()),
                (ServiceCheck::Soundness, analysis.soundness()),
                (ServiceCheck::Usability, analysis.usability()),
            ],
        };
        self.unless_unsupported(verdicts)
    }

    /// The verdicts on the guideline, which may have to be built for them.
    pub fn guideline_verdicts(&mut self) -> Vec<(ServiceCheck, Outcome)> {
        let (acyclic, no_false_nodes) = match &mut self.search.subject {
            Subject::Guideline(given) => (given.acyclic(), given.no_false_nodes()),
            Subject::Service(analysis) => (analysis.acyclic(), analysis.no_false_nodes()),
        };
        self.unless_unsupported(vec![
            (ServiceCheck::Acyclic, acyclic),
            (ServiceCheck::NoFalseNodes, no_false_nodes),
        ])
    }

    /// A model with an element that cannot be run gets no verdict but unknown.
    fn unless_unsupported(
        &self,
        mut verdicts: Vec<(ServiceCheck, Outcome)>,
    ) -> Vec<(ServiceCheck, Outcome)> {
        if let Some(unknown) = self.document.unsupported() {
            for (_, outcome) in &mut verdicts {
                if outcome.verdict != Verdict::Unknown {
                    *outcome = unknown.clone();
                }
            }
        }
        verdicts
    }

    pub fn guideline_count(&mut self) -> GuidelineCount {
        let size = match (self.document.unsupported(), &mut self.search.subject) {
            (Some(unknown), _) => Err(unknown.message),
            (None, Subject::Guideline(given)) => Ok(given.size()),
            (None, Subject::Service(analysis)) => analysis.size(),
        };
        let known = size.as_ref().ok();
        GuidelineCount {
            nodes: known.map(|size| size.nodes),
            edges: known.map(|size| size.edges),
            unknown: size.err(),
        }
    }

    pub fn assumptions(&self) -> Vec<String> {
        let mut assumptions = match self.service() {
            Some(service) if self.search.split.is_some() => service.assumptions.clone(),
            _ => self.document.assumptions.clone(),
        };
        if self.document.options.network != Network::Bag {
            assumptions.push(Assumption::UnorderedChannels.to_string());
        }
        assumptions
    }

    /// Controllability, the verdicts on the guideline, and then the others.
    pub fn report(&mut self) -> ServiceReport {
        let mut verdicts = self.verdicts();
        verdicts.splice(1..1, self.guideline_verdicts());
        let checks = verdicts
            .into_iter()
            .map(|(check, outcome)| (CheckId::Service(check), outcome));
        ServiceReport {
            report: CheckReport {
                assumptions: self.assumptions(),
                ..self.document.checks().report(checks.collect())
            },
            guideline: self.guideline_count(),
        }
    }
}

impl ServiceReport {
    /// A guideline whose size is not known makes it unknown too.
    pub fn verdict(&self) -> Verdict {
        let of_guideline = if self.has_guideline() {
            Verdict::Holds
        } else {
            Verdict::Unknown
        };
        worst([self.report.verdict(Severity::Error), of_guideline])
    }

    pub fn controllability(&self) -> Verdict {
        let check = CheckId::Service(ServiceCheck::Controllable);
        let outcome = self.report.checks.get(&check);
        outcome.map_or(Verdict::Unknown, |outcome| outcome.verdict)
    }

    /// Whether the guideline could be built within the limits.
    pub fn has_guideline(&self) -> bool {
        self.guideline.unknown.is_none()
    }

    /// Whether these verdicts leave room for the artifact. Only a small partner is made without the
    /// whole guideline.
    pub fn allows(&self, artifact: Artifact) -> bool {
        let has_partner = self.controllability() == Verdict::Holds;
        match artifact {
            Artifact::SmallPartner => has_partner,
            Artifact::MostPermissivePartner => has_partner && self.has_guideline(),
            _ => self.has_guideline(),
        }
    }
}
