//! A model as a service: its verdicts, its guideline and its partners.

mod partners;
mod products;

pub use partners::*;
pub use products::*;

use super::{CheckReport, Kind, Session};
use faultline_base::names::loose;
use faultline_base::text::listed;
use faultline_base::{Error, Result};
use faultline_bpmn::PoolId;
use faultline_bpmn::compile::Network;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_nets::service::*;
use serde::{Deserialize, Serialize};

/// Which service is meant, and what its partner has to achieve.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(default)]
pub struct Brief {
    /// The id or name of a pool. Without it, all that is drawn is the service, and the black boxes
    /// are its partner.
    pub pool: Option<String>,
    pub terms: Requirements,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ServicePool {
    pub id: String,
    pub name: String,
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

/// The questions about one service. It keeps what it has searched.
pub struct Inquiry {
    pub brief: Brief,
    subject: Subject,
    budget: Budget,
    /// For a BPMN or BPEL model.
    split: Option<PoolSplit>,
}

enum Subject {
    Service(Box<ServiceAnalysis>),
    /// A guideline that was opened as a file.
    Given(Guideline),
}

impl Session {
    /// The pools that have content and exchange messages with others.
    pub fn serving_pools(&self) -> Vec<ServicePool> {
        let pools = if self.kind == Kind::Bpmn {
            serving_pools(&self.model, &self.net)
        } else {
            Vec::new()
        };
        let named = |pool: PoolId| ServicePool {
            id: self.model.pools[pool].id.clone(),
            name: self.model.pools[pool].name.clone(),
        };
        pools.into_iter().map(named).collect()
    }

    fn find_pool(&self, wanted: &str) -> Result<PoolId> {
        let (pools, all) = (serving_pools(&self.model, &self.net), &self.model.pools);
        let is_it = |&pool: &PoolId| all[pool].id == wanted || all[pool].name == wanted;
        let resembles =
            |&pool: &PoolId| !all[pool].name.is_empty() && loose(&all[pool].name) == loose(wanted);
        let found = pools
            .iter()
            .copied()
            .find(is_it)
            .or_else(|| pools.iter().copied().find(resembles));
        found.ok_or_else(|| {
            let names = listed(pools.iter().map(|&pool| self.model.pool_phrase(pool)), "or");
            let advice = if pools.is_empty() {
                String::new()
            } else {
                format!(" Name {names}.")
            };
            Error::new(format!(
                "There is no pool \"{wanted}\" that has content and exchanges messages.{advice}"
            ))
        })
    }

    /// A BPEL process is always split by name, since one operation may be at several activities.
    fn split(&self, brief: &Brief, grouping: ChannelGrouping) -> Result<Option<PoolSplit>> {
        let pool = brief
            .pool
            .as_deref()
            .map(|wanted| self.find_pool(wanted))
            .transpose()?;
        match self.kind {
            Kind::Bpmn | Kind::Bpel => Ok(Some(PoolSplit::new(
                &self.model,
                &self.net,
                pool,
                if self.kind == Kind::Bpel {
                    ChannelGrouping::ByName
                } else {
                    grouping
                },
            ))),
            Kind::Net | Kind::Lts => Ok(None),
            Kind::Choreography => Err(Error::new(
                "A choreography is no service. Its peers are: save them with `realize`.",
            )),
        }
    }

    fn service_of(&self, split: Option<&PoolSplit>) -> Result<Service> {
        match split {
            Some(split) => split.service(&self.data, &self.options),
            None => Service::of_net(self.net.clone()),
        }
    }

    pub fn service(&self, brief: &Brief) -> Result<Service> {
        self.service_of(self.split(brief, ChannelGrouping::PerFlow)?.as_ref())
    }

    pub fn inquire(&self, brief: &Brief, budget: &Budget) -> Result<Inquiry> {
        let split = self.split(brief, ChannelGrouping::PerFlow)?;
        let subject = match &self.texts[..] {
            [text] if is_guideline(text) => Subject::Given(Guideline::read(text)?),
            _ => Subject::Service(Box::new(ServiceAnalysis::new(
                self.service_of(split.as_ref())?,
                brief.terms,
                budget,
            )?)),
        };
        Ok(Inquiry {
            brief: brief.clone(),
            subject,
            budget: budget.clone(),
            split,
        })
    }
}

impl Inquiry {
    /// The service, unless a guideline was opened.
    pub fn service(&self) -> Option<&Service> {
        match &self.subject {
            Subject::Service(study) => Some(&study.service),
            Subject::Given(_) => None,
        }
    }

    /// The verdicts that need no more than one partner. Their steps are of [`Self::service`].
    pub fn verdicts(&mut self, session: &Session) -> Vec<(&'static str, Outcome)> {
        let verdicts = match &mut self.subject {
            Subject::Given(given) => vec![("controllable", given.controllable())],
            Subject::Service(study) => vec![
                ("controllable", study.controllable()),
                ("weak-soundness", study.weak_soundness()),
                ("soundness", study.soundness()),
                ("usability", study.usability()),
            ],
        };
        if_supported(session, verdicts)
    }

    /// The verdicts on the guideline, which may have to be built for them.
    pub fn guideline_verdicts(&mut self, session: &Session) -> Vec<(&'static str, Outcome)> {
        let (acyclic, no_false_nodes) = match &mut self.subject {
            Subject::Given(given) => (given.acyclic(), given.no_false_nodes()),
            Subject::Service(study) => (study.acyclic(), study.no_false_nodes()),
        };
        if_supported(
            session,
            vec![("acyclic", acyclic), ("no-false-nodes", no_false_nodes)],
        )
    }

    pub fn count(&mut self, session: &Session) -> GuidelineCount {
        let size = match (&mut self.subject, session.unsupported()) {
            (_, Some(unknown)) => Err(unknown.message),
            (Subject::Given(given), _) => Ok(given.size()),
            (Subject::Service(study), _) => study.size(),
        };
        let known = size.as_ref().ok();
        GuidelineCount {
            nodes: known.map(|it| it.nodes),
            edges: known.map(|it| it.edges),
            unknown: size.err(),
        }
    }

    pub fn assumptions(&self, session: &Session) -> Vec<String> {
        let own = self
            .service()
            .filter(|_| self.split.is_some())
            .map_or(&session.assumptions, |it| &it.assumptions);
        let order = (session.options.network != Network::Bag).then(|| {
            "Messages between the service and its partner are taken in any order, whatever the network.".to_owned()
        });
        own.iter().cloned().chain(order).collect()
    }

    pub fn report(&mut self, session: &Session) -> ServiceReport {
        let mut checks = self.verdicts(session);
        checks.splice(1..1, self.guideline_verdicts(session));
        let report = session.report(
            checks
                .into_iter()
                .map(|(name, outcome)| (name.to_owned(), outcome)),
        );
        ServiceReport {
            report: CheckReport {
                assumptions: self.assumptions(session),
                ..report
            },
            guideline: self.count(session),
        }
    }
}

fn if_supported(
    session: &Session,
    verdicts: Vec<(&'static str, Outcome)>,
) -> Vec<(&'static str, Outcome)> {
    let unknown = session.unsupported();
    let judged = |outcome: Outcome| {
        unknown
            .clone()
            .filter(|_| outcome.verdict != Verdict::Unknown)
            .unwrap_or(outcome)
    };
    verdicts
        .into_iter()
        .map(|(name, outcome)| (name, judged(outcome)))
        .collect()
}
