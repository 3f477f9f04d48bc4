//! What a study yields besides verdicts: graphs, partners, and advice during a conversation.

use super::ServiceAnalysis;
use super::automaton::{BuchiState, ServiceAutomaton};
use super::fill::MAX_POOL_STATES;
use super::graph::{KnowledgeGraph, Offer};
use super::guideline::{Guideline, GuidelineKind};
use super::study::Strategy;
use super::termination::{Ending, Used, remove_endless};
use faultline_base::{Error, Result};
use faultline_check::engine::{Bounded, Limit};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// Minimizing takes a pass per level of the automaton, so larger ones stay as they are.
const MOST_MINIMIZED: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartnerKind {
    /// It does only what it must.
    Small,
    /// It can do whatever any partner can.
    MostPermissive,
}

impl ServiceAnalysis {
    pub(super) fn error(&self, limit: Limit) -> Error {
        Error::new(self.reason(limit))
    }

    /// The `most` nodes nearest to the root.
    pub fn guideline(&mut self, view: GuidelineKind, most: usize) -> Result<Guideline> {
        let graph = match view.offer() {
            Offer::All => self.whole(),
            offer => self.deepening(|study| study.graph(offer).map(Rc::new)),
        };
        graph
            .and_then(|graph| Guideline::derive(&graph, &mut self.observer, view, most))
            .map_err(|it| self.error(it))
    }

    pub fn partner(&mut self, breadth: PartnerKind) -> Result<ServiceAutomaton> {
        let small = self.small()?;
        if breadth == PartnerKind::MostPermissive {
            let graph = self.whole().map_err(|limit| self.error(limit))?;
            return Ok(self.automaton(&Strategy { graph, used: None }));
        }
        // Of the partners that avoid deadlock, one that also comes to an end is the more useful.
        let finishing = self
            .goals_differ()
            .then(|| self.terminating())
            .and_then(|mut other| {
                let strategy = other.strategy().ok()??;
                Some(other.automaton(&strategy))
            });
        Ok(finishing.unwrap_or_else(|| self.automaton(&small)))
    }

    /// A partner that is final only where it may leave for good, as a BPMN process does at its end.
    pub fn ending_partner(&mut self, breadth: PartnerKind) -> Result<ServiceAutomaton> {
        self.small()?;
        let found = self
            .terminating()
            .deepening(|study| study.find_leaving(breadth));
        if let Some(found) = found.map_err(|limit| self.error(limit))? {
            return Ok(found);
        }
        // Where the conversation need not end, neither need the partner.
        let endless = self.partner(breadth)?;
        let can_leave = endless
            .states
            .iter()
            .all(|state| !state.is_final || state.edges.is_empty());
        can_leave.then_some(endless).ok_or_else(|| {
            Error::new(
                "The partner cannot tell when nothing more will arrive, and a BPMN process has to end for good. \
                 Save the partner as a net, which can go on listening.",
            )
        })
    }

    fn small(&mut self) -> Result<Strategy> {
        let found = self.strategy().map_err(|limit| self.error(limit))?;
        found.ok_or_else(|| {
            Error::new(format!(
                "There is no partner. {}",
                self.controllable().message
            ))
        })
    }

    /// A small one is tidy if that works out, else the leanest, else a part of the whole guideline.
    fn find_leaving(&mut self, breadth: PartnerKind) -> Bounded<Option<ServiceAutomaton>> {
        let Some(first) = self.strategy_here()? else {
            return Ok(None);
        };
        if breadth == PartnerKind::Small {
            let tidy = self
                .graph(Offer::Tidy)
                .and_then(|graph| self.leaving(graph, false))
                .ok()
                .flatten();
            if let Some(tidy) = tidy.filter(|partner| partner.states.len() <= MAX_POOL_STATES) {
                return Ok(Some(tidy));
            }
            if let Some(lean) =
                Rc::into_inner(first.graph).map_or(Ok(None), |graph| self.leaving(graph, true))?
            {
                return Ok(Some(lean));
            }
        }
        self.graph(Offer::All)
            .and_then(|whole| self.leaving(whole, breadth == PartnerKind::Small))
    }

    /// With `is_sparing`, only the edges by which final states were first reached are kept.
    fn leaving(
        &mut self,
        mut graph: KnowledgeGraph,
        is_sparing: bool,
    ) -> Bounded<Option<ServiceAutomaton>> {
        let Used { edges, exits } = remove_endless(&mut graph, &mut self.observer, Ending::Leaves)?;
        let strategy = Strategy {
            graph: Rc::new(graph),
            used: is_sparing.then(|| Rc::new(edges)),
        };
        Ok(strategy
            .graph
            .root_survives()
            .then(|| self.automaton_ending(&strategy, &|node| exits.contains(&node))))
    }

    fn automaton(&self, strategy: &Strategy) -> ServiceAutomaton {
        self.automaton_ending(strategy, &|node| {
            self.observer.may_be_final(strategy.graph.nodes.get(node))
        })
    }

    fn automaton_ending(
        &self,
        strategy: &Strategy,
        is_final: &dyn Fn(u32) -> bool,
    ) -> ServiceAutomaton {
        let (mut nodes, mut states) = (IndexSet::<u32, FxBuildHasher>::from_iter([0]), Vec::new());
        while let Some(&node) = nodes.get_index(states.len()) {
            let edges = strategy
                .edges(node)
                .map(|(event, target)| (Some(event), nodes.insert_full(target).0 as u32));
            states.push(BuchiState {
                is_final: is_final(node),
                edges: edges.collect(),
            });
        }
        let automaton = ServiceAutomaton {
            labels: self.service.labels(),
            states,
        };
        if automaton.states.len() <= MOST_MINIMIZED {
            automaton.minimized()
        } else {
            automaton
        }
    }
}
