//! The nodes that one replica may run, and whether it shares anything with other replicas or the
//! rest of the model.
//!
//! A *replica* is one of several instances, rounds or firings that run the same nodes. Those nodes
//! are its *region*. The less replicas share, the fewer of them a check needs to look at.

use super::errors::{Fit, fit};
use super::messages::Messages;
use super::shape::Shape;
use crate::data::Data;
use crate::*;
use faultline_base::graph::reachable;
use faultline_check::net::Coupling;
use std::collections::BTreeSet;

pub struct Region<'a> {
    shape: &'a Shape<'a>,
    pub nodes: BTreeSet<NodeId>,
}

impl<'a> Region<'a> {
    /// These nodes, with all that they hold, call, or have for compensation.
    pub fn of(shape: &'a Shape<'a>, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let model = shape.model;
        let held_by = |node: NodeId| {
            let handler = model.nodes[node].event().and_then(|event| event.handler);
            model.content(node).iter().copied().chain(handler)
        };
        let nodes = reachable(nodes, held_by).into_iter().collect();
        Self { shape, nodes }
    }

    /// For instances whose tokens lie in places of their own.
    pub fn coupling(&self, messages: &Messages, data: &Data) -> Coupling {
        let shares = |&node: &NodeId| {
            let channels = messages
                .incoming(node)
                .iter()
                .chain(messages.outgoing(node));
            channels.into_iter().any(|channel| channel.place.is_some())
                || data.inscriptions.writes.contains_key(&node)
                || data.guidance.sharing.contains(&node)
                || self.reaches_out(node)
                || self.updates_outer_variable(node)
        };
        if self.nodes.iter().any(shares) {
            Coupling::Sharing
        } else {
            Coupling::Independent
        }
    }

    /// Whether a throw, a catch or a flow of the node has its other end outside the replica.
    fn reaches_out(&self, id: NodeId) -> bool {
        let (model, node) = (self.shape.model, &self.shape.model.nodes[id]);
        let outside = || {
            model
                .nodes
                .iter_enumerated()
                .filter(|(other, _)| !self.nodes.contains(other))
        };
        let leaves_scope = |&flow: &FlowId| {
            let target = &model.nodes[model.flows[flow].target];
            (target.process, target.parent) != (node.process, node.parent)
        };
        let by_trigger = |trigger: &Trigger| match trigger {
            Trigger::Signal(_) if node.catches() => self.shape.is_thrown(id, trigger),
            Trigger::Signal(_) => model
                .nodes
                .iter()
                .any(|other| other.catches() && other.triggers().contains(trigger)),
            Trigger::Escalation(_) if node.throws() => outside().any(|(other, catcher)| {
                !self.shape.interrupts(other)
                    && catcher
                        .triggers()
                        .iter()
                        .any(|caught| fit(trigger, caught) != Fit::Never)
                    && self
                        .shape
                        .watched(other)
                        .is_some_and(|watched| self.shape.holds_any(watched, |inner| inner == id))
            }),
            Trigger::Compensate(_) | Trigger::Cancel if node.throws() => {
                let mut scopes =
                    std::iter::successors(node.parent, |&scope| model.nodes[scope].parent);
                !scopes
                    .find(|&scope| !model.nodes[scope].is_event_subprocess())
                    .is_some_and(|scope| self.nodes.contains(&scope))
            }
            _ => false,
        };
        node.triggers().iter().any(by_trigger) || node.outgoing.iter().any(leaves_scope)
    }

    /// Whether the node updates an auxiliary variable of which the replicas have no copy each.
    fn updates_outer_variable(&self, id: NodeId) -> bool {
        let model = self.shape.model;
        let is_local = |variable: VariableId| {
            let mut variables = model.inscriptions.aux_variables.iter();
            let scope = variables
                .find(|aux| aux.id == variable)
                .map(|aux| aux.scope);
            matches!(scope, Some(VariableScope::Subprocess(scope)) if self.nodes.contains(&scope))
        };
        let outgoing = model.nodes[id].outgoing.iter();
        let by_flows = outgoing.filter_map(|flow| model.inscriptions.updates.get(flow));
        let by_jump = model.semantics.jumps.get(&id).map(|jump| &jump.updates);
        by_flows
            .chain(by_jump)
            .flatten()
            .any(|update| !is_local(update.variable))
    }
}

/// The nodes that the tokens of a non-interrupting boundary event can reach, or those of one branch
/// of a fork.
pub struct SidePath<'a> {
    pub region: Region<'a>,
    /// Those in the scope where it begins, in which all its tokens lie on the same flows.
    pub path: Vec<NodeId>,
    /// The event, or the first node of the branch.
    head: NodeId,
}

impl<'a> SidePath<'a> {
    pub fn of(shape: &'a Shape<'a>, head: NodeId) -> Self {
        let mut path = Vec::from_iter(shape.downstream([head]));
        path.sort_unstable();
        Self {
            region: Region::of(shape, path.iter().copied()),
            path,
            head,
        }
    }

    pub fn contains(&self, node: NodeId) -> bool {
        self.path.binary_search(&node).is_ok()
    }

    /// Whether no other token comes this way.
    pub fn is_closed(&self) -> bool {
        let (shape, model) = (self.region.shape, self.region.shape.model);
        self.path.iter().all(|&node| {
            let strangers = model
                .sources(node)
                .chain(shape.paths.flowless_predecessors(node))
                .filter(|&source| !self.contains(source));
            strangers.count() == usize::from(node == self.head)
        })
    }

    /// Tokens of several firings may meet at a join. That is harmless in two cases. Inclusive joins
    /// that lie on no cycle never block for good. And a sound free-choice net is sound for any
    /// number of tokens (van Hee, Sidorova and Voorhoeve call that generalised soundness), which
    /// covers exclusive and parallel gateways.
    pub fn coupling(&self, messages: &Messages, data: &Data) -> Coupling {
        let (shape, model) = (self.region.shape, self.region.shape.model);
        let nodes = || self.path.iter().map(|&node| &model.nodes[node]);
        if self.region.coupling(messages, data) == Coupling::Sharing
            || shape.is_in_ad_hoc(self.head)
            || nodes().any(|node| node.threshold.is_some())
        {
            return Coupling::Sharing;
        }
        let is_inclusive =
            |node: &Node| matches!(node.gateway(), Some(Gateway::Inclusive | Gateway::Complex));
        let has_parallel_join = nodes()
            .any(|node| node.incoming.len() > 1 && node.gateway() == Some(Gateway::Parallel));
        let mut inclusive_joins = self
            .path
            .iter()
            .filter(|&&id| model.nodes[id].incoming.len() > 1 && is_inclusive(&model.nodes[id]));
        if !has_parallel_join && inclusive_joins.clone().next().is_none() {
            let returns_to_host = shape
                .paths
                .flowless_predecessors(self.head)
                .any(|host| self.contains(host));
            return if returns_to_host {
                Coupling::Mingling
            } else {
                Coupling::Independent
            };
        }
        let may_end_scope = self
            .region
            .nodes
            .iter()
            .map(|&node| &model.nodes[node])
            .any(|node| {
                let ends = |trigger: &Trigger| {
                    matches!(
                        trigger,
                        Trigger::Terminate | Trigger::Error(_) | Trigger::Escalation(_)
                    )
                };
                node.throws() && node.triggers().iter().any(ends)
            });
        let is_free_choice = |node: &Node| {
            let is_conditional = |flow: &FlowId| model.flows[*flow].condition.is_some();
            let reads_data = node
                .outgoing
                .iter()
                .any(|&flow| data.guides(model, model.flows[flow].source));
            !(is_inclusive(node)
                || reads_data
                || node.activity().is_some() && node.outgoing.iter().any(is_conditional))
        };
        let never_blocks = if has_parallel_join {
            self.is_closed() && nodes().all(is_free_choice)
        } else {
            !inclusive_joins.any(|&join| shape.paths.is_on_loop(join))
        };
        if never_blocks && !may_end_scope {
            Coupling::Mingling
        } else {
            Coupling::Sharing
        }
    }
}
