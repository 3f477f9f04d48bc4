//! Synthesized partners, as service automata.

use super::ServiceAnalysis;
use crate::service::automaton::{ServiceAutomaton, ServiceState};
use crate::service::partner_pool::MAX_POOL_STATES;
use crate::service::synthesis::{
    Ending, EventSelection, KnowledgeGraph, NodeId, PartnerGraph, ROOT, Witness,
    remove_non_terminating,
};
use faultline_base::graph::Numbering;
use faultline_base::{Error, Result};
use faultline_check::engine::Bounded;
use std::rc::Rc;

/// Minimizing takes a pass per level of the automaton, so larger ones stay as they are.
const MAX_MINIMIZED_STATES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartnerKind {
    /// It does only what it must.
    Small,
    /// It can do whatever any partner can.
    MostPermissive,
}

/// Which edges of a graph a partner gets.
#[derive(Clone, Copy)]
enum Keep {
    AllEdges,
    /// Only those by which termination was shown.
    Witness,
}

impl ServiceAnalysis {
    pub fn partner(&mut self, kind: PartnerKind) -> Result<ServiceAutomaton> {
        let small = self.require_partner()?;
        if kind == PartnerKind::MostPermissive {
            let graph = self.whole_graph().map_err(|limit| self.error(limit))?;
            return Ok(self.listening_automaton(&PartnerGraph::with_all_edges(graph)));
        }
        // Of the partners that avoid deadlock, one that also comes to an end is the more useful.
        if self.termination_asks_more() {
            let mut stricter = self.with_termination();
            if let Ok(Some(terminating)) = stricter.small_partner() {
                return Ok(stricter.listening_automaton(&terminating));
            }
        }
        Ok(self.listening_automaton(&small))
    }

    /// A partner that is final only where it may end for good, as a BPMN process does.
    pub fn ending_partner(&mut self, kind: PartnerKind) -> Result<ServiceAutomaton> {
        self.require_partner()?;
        let found = self
            .with_termination()
            .extending(|stricter| stricter.search_ending(kind));
        if let Some(partner) = found.map_err(|limit| self.error(limit))? {
            return Ok(partner);
        }
        // Where the conversation need not end, neither need the partner.
        let partner = self.partner(kind)?;
        let goes_on_when_final = |state: &ServiceState| state.is_final && !state.edges.is_empty();
        if partner.states.iter().any(goes_on_when_final) {
            return Err(Error::new(
                "The partner cannot tell when nothing more will arrive, and a BPMN process has to \
                 end for good. Save the partner as a net, which can go on listening.",
            ));
        }
        Ok(partner)
    }

    fn require_partner(&mut self) -> Result<PartnerGraph> {
        match self.small_partner() {
            Ok(Some(partner)) => Ok(partner),
            Ok(None) => {
                let reason = self.controllable().message;
                Err(Error::new(format!("There is no partner. {reason}")))
            }
            Err(limit) => Err(self.error(limit)),
        }
    }

    /// A small one is the drawable partner if that works out, else a part of the small partner,
    /// else a part of the whole graph.
    fn search_ending(&mut self, kind: PartnerKind) -> Bounded<Option<ServiceAutomaton>> {
        let Some(small) = self.search_small_partner()? else {
            return Ok(None);
        };
        let keep = match kind {
            PartnerKind::MostPermissive => Keep::AllEdges,
            PartnerKind::Small => {
                if let Ok(graph) = self.build_graph(EventSelection::Drawable)
                    && let Ok(Some(partner)) = self.ending_automaton(graph, Keep::AllEdges)
                    && partner.states.len() <= MAX_POOL_STATES
                {
                    return Ok(Some(partner));
                }
                if let Some(graph) = Rc::into_inner(small.graph)
                    && let Some(partner) = self.ending_automaton(graph, Keep::Witness)?
                {
                    return Ok(Some(partner));
                }
                Keep::Witness
            }
        };
        let whole = self.build_graph(EventSelection::All)?;
        self.ending_automaton(whole, keep)
    }

    /// The part of the graph in which the partner can always still end for good, if there is one.
    fn ending_automaton(
        &mut self,
        mut graph: KnowledgeGraph,
        keep: Keep,
    ) -> Bounded<Option<ServiceAutomaton>> {
        let Witness { edges, final_nodes } =
            remove_non_terminating(&mut graph, &mut self.space, Ending::ForGood)?;
        if !graph.root_survives() {
            return Ok(None);
        }
        let used_edges = match keep {
            Keep::AllEdges => None,
            Keep::Witness => Some(Rc::new(edges)),
        };
        let partner = PartnerGraph {
            graph: Rc::new(graph),
            used_edges,
        };
        Ok(Some(
            self.automaton(&partner, &|node| final_nodes.contains(&node)),
        ))
    }

    /// It is final wherever the service may be.
    fn listening_automaton(&self, partner: &PartnerGraph) -> ServiceAutomaton {
        self.automaton(partner, &|node| {
            self.space
                .has_final_situation(partner.graph.knowledge(node))
        })
    }

    fn automaton(
        &self,
        partner: &PartnerGraph,
        is_final: &dyn Fn(NodeId) -> bool,
    ) -> ServiceAutomaton {
        let mut nodes = Numbering::starting_at(ROOT);
        let mut states = Vec::new();
        while let Some((_, node)) = nodes.next_open() {
            let edges = partner
                .edges(node)
                .map(|(event, target)| (Some(event), nodes.number(target) as u32))
                .collect();
            states.push(ServiceState {
                is_final: is_final(node),
                edges,
            });
        }
        let automaton = ServiceAutomaton {
            labels: self.service.labels(),
            states,
        };
        if automaton.states.len() > MAX_MINIMIZED_STATES {
            return automaton;
        }
        automaton.minimized()
    }
}
