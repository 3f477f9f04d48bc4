//! The questions about one service. Each search is made when it is first needed, and is kept.

mod advice;
mod partners;
mod soundness;
mod verdicts;

pub use advice::{Conversation, UnsafeStep};
pub use partners::PartnerKind;

use super::guideline::{self, Guideline, GuidelineKind};
use super::inner_graph::InnerGraph;
use super::knowledge::KnowledgeSpace;
use super::synthesis::{
    EventSelection, KnowledgeGraph, PartnerGraph, find_partner, knowledge_graph,
};
use super::{Goal, Requirements, Service};
use faultline_base::{Error, Result};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::{Bounded, Budget, Limit};
use soundness::OrdinaryChecks;
use std::rc::Rc;

const BYTES_PER_MEGABYTE: usize = 1 << 20;

pub struct ServiceAnalysis {
    pub service: Rc<Service>,
    pub requirements: Requirements,
    pub(super) budget: Budget,
    pub(super) space: KnowledgeSpace,
    small_partner: Option<Bounded<Option<PartnerGraph>>>,
    whole_graph: Option<Bounded<Rc<KnowledgeGraph>>>,
    ordinary_checks: Option<OrdinaryChecks>,
}

impl ServiceAnalysis {
    pub fn new(service: Service, requirements: Requirements, budget: &Budget) -> Result<Self> {
        requirements.validate()?;
        let inner = InnerGraph::explore(&Rc::new(service.without_silent_replicas()), budget);
        Ok(Self::on_graph(Rc::new(inner), requirements, budget))
    }

    fn on_graph(inner: Rc<InnerGraph>, requirements: Requirements, budget: &Budget) -> Self {
        Self {
            service: inner.service.clone(),
            requirements,
            budget: budget.clone(),
            space: KnowledgeSpace::new(inner, requirements, budget),
            small_partner: None,
            whole_graph: None,
            ordinary_checks: None,
        }
    }

    /// The `most` nodes nearest to the root.
    pub fn guideline(&mut self, kind: GuidelineKind, most: usize) -> Result<Guideline> {
        let graph = match kind.selection() {
            EventSelection::All => self.whole_graph(),
            selection => self.extending(|analysis| analysis.build_graph(selection).map(Rc::new)),
        };
        graph
            .and_then(|graph| guideline::derive(&graph, &mut self.space, kind, most))
            .map_err(|limit| self.error(limit))
    }

    /// The same service with termination as the goal.
    fn with_termination(&self) -> Self {
        let requirements = Requirements {
            goal: Goal::Terminating,
            ..self.requirements
        };
        Self::on_graph(self.space.inner.clone(), requirements, &self.budget)
    }

    /// Without a loop in the service, termination asks no more than freedom from deadlock.
    fn termination_asks_more(&self) -> bool {
        self.requirements.goal == Goal::DeadlockFree && !self.space.inner.is_acyclic()
    }

    /// Repeats a search on a larger inner graph for as long as cut states stand in its way.
    pub(super) fn extending<T>(
        &mut self,
        mut search: impl FnMut(&mut Self) -> Bounded<T>,
    ) -> Bounded<T> {
        loop {
            match search(self) {
                Ok(found) => return Ok(found),
                Err(limit) => self.extend_past(limit)?,
            }
        }
    }

    fn extend_past(&mut self, limit: Limit) -> Bounded<()> {
        let larger = self
            .space
            .inner
            .extended_past(limit, &self.budget)
            .ok_or(limit)?;
        *self = Self {
            ordinary_checks: self.ordinary_checks.take(),
            ..Self::on_graph(Rc::new(larger), self.requirements, &self.budget)
        };
        Ok(())
    }

    /// `None` if the service is not controllable.
    fn small_partner(&mut self) -> Bounded<Option<PartnerGraph>> {
        if let Some(known) = &self.small_partner {
            return known.clone();
        }
        let found = self.extending(Self::search_small_partner);
        self.small_partner.insert(found).clone()
    }

    /// On the inner graph as it is.
    fn search_small_partner(&mut self) -> Bounded<Option<PartnerGraph>> {
        match self.space.initial_situation() {
            Ok(root) => find_partner(&mut self.space, root),
            Err(_) => Ok(None),
        }
    }

    /// The graph of all events, with its false nodes still in it.
    fn whole_graph(&mut self) -> Bounded<Rc<KnowledgeGraph>> {
        // A small partner that picks its edges was found in the whole graph.
        if let Some(Ok(Some(partner))) = &self.small_partner
            && partner.used_edges.is_some()
        {
            return Ok(partner.graph.clone());
        }
        if let Some(known) = &self.whole_graph {
            return known.clone();
        }
        let built = self.extending(|analysis| analysis.build_graph(EventSelection::All));
        self.whole_graph.insert(built.map(Rc::new)).clone()
    }

    /// On the inner graph as it is.
    fn build_graph(&mut self, selection: EventSelection) -> Bounded<KnowledgeGraph> {
        match self.space.initial_situation() {
            Ok(root) => knowledge_graph(&mut self.space, root, selection),
            Err(_) => Ok(KnowledgeGraph::default()),
        }
    }

    /// A sentence on why a search ended early.
    fn reason(&self, limit: Limit) -> String {
        match limit {
            Limit::Memory(bytes) if self.space.inner.limit() != Some(limit) => format!(
                "The guideline is too large to build within {} MB of memory.",
                bytes / BYTES_PER_MEGABYTE
            ),
            _ => limit.reason(&self.service.net),
        }
    }

    fn unknown(&self, limit: Limit) -> Outcome {
        Outcome::new(Verdict::Unknown, self.reason(limit))
    }

    fn error(&self, limit: Limit) -> Error {
        Error::new(self.reason(limit))
    }
}
