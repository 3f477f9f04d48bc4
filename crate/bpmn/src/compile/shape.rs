//! What the drawing alone says about a node: how it starts, what it holds, where its token can go.

use super::Options;
use super::messages::Messages;
use crate::*;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

pub struct Shape<'a> {
    pub model: &'a Model,
    pub options: Options,
    /// Each throwing link with its catch.
    pub links: FxHashMap<NodeId, NodeId>,
    /// The throwing links that several catches fit equally well.
    pub ambiguous_links: FxHashSet<NodeId>,
    link_sources: FxHashMap<NodeId, Vec<NodeId>>,
    thrown_signals: FxHashSet<&'a Option<String>>,
    /// Whether anything in the model starts a compensation.
    pub compensates: bool,
    /// The processes that start by themselves.
    pub roots: Vec<ProcessId>,
    /// The start events without a trigger or a message flow.
    plain_starts: FxHashSet<NodeId>,
    /// The scopes that have a start event.
    started: FxHashSet<(ProcessId, Option<NodeId>)>,
    called_and_messaged: FxHashSet<ProcessId>,
    cycles: OnceCell<FxHashMap<NodeId, usize>>,
}

/// What starts an instance of a process.
#[derive(Clone, Copy)]
pub enum Starter {
    Call,
    /// The process is not called: it starts at the beginning, or by a partner's message.
    Itself,
}

pub fn link_name(node: &Node) -> Option<&str> {
    node.triggers().iter().find_map(|trigger| {
        if let Trigger::Link(name) = trigger {
            Some(&name[..])
        } else {
            None
        }
    })
}

pub fn starts_compensation(node: &Node) -> bool {
    node.throws()
        && node
            .triggers()
            .iter()
            .any(|trigger| matches!(trigger, Trigger::Compensate(_) | Trigger::Cancel))
}

pub fn catches_compensation(node: &Node) -> bool {
    node.catches() && matches!(node.triggers(), [Trigger::Compensate(_)])
}

pub fn is_event_subprocess(node: &Node) -> bool {
    node.activity_kind() == Some(ActivityKind::EventSubprocess)
}

/// Whether the node can start an instance of its scope, as one of several alternatives.
pub fn is_start(node: &Node) -> bool {
    let instantiates = matches!(
        node.activity_kind(),
        Some(ActivityKind::Receive { instantiate: true })
    ) || matches!(
        node.gateway(),
        Some(Gateway::EventBased {
            instantiate: true,
            ..
        })
    );
    node.position() == Some(EventPosition::Start) || instantiates && node.incoming.is_empty()
}

/// Whether the node has no incoming flow, and nothing else that would give it a token.
pub fn is_unconnected(node: &Node) -> bool {
    let has_other_way = is_start(node)
        || is_event_subprocess(node)
        || matches!(node.position(), Some(EventPosition::Boundary(_)))
        || node.catches() && link_name(node).is_some()
        || node
            .activity()
            .is_some_and(|activity| activity.for_compensation);
    node.incoming.is_empty() && !has_other_way
}

impl<'a> Shape<'a> {
    pub fn new(model: &'a Model, messages: &Messages, options: Options) -> Self {
        let thrown = model
            .nodes
            .iter()
            .filter(|node| node.throws())
            .flat_map(Node::triggers);
        let thrown_signals = thrown
            .filter_map(|it| {
                if let Trigger::Signal(key) = it {
                    Some(key)
                } else {
                    None
                }
            })
            .collect();
        let catches = link_catches(model);
        let links: FxHashMap<NodeId, NodeId> = catches
            .iter()
            .map(|(throw, catches)| (*throw, catches[0]))
            .collect();
        let ambiguous_links = catches
            .iter()
            .filter(|(_, catches)| catches.len() > 1)
            .map(|it| it.0)
            .collect();
        let mut link_sources: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
        catches
            .iter()
            .for_each(|(throw, catches)| link_sources.entry(catches[0]).or_default().push(*throw));
        let compensates = model
            .nodes
            .iter()
            .any(|node| starts_compensation(node) || node.triggers() == [Trigger::Cancel]);
        let is_plain = |&id: &NodeId| {
            model.nodes[id].position() == Some(EventPosition::Start)
                && !super::catch::waits(model, messages, id)
        };
        let plain_starts = model.nodes.indices().filter(is_plain).collect();
        let starts = model
            .nodes
            .iter()
            .filter(|node| node.position() == Some(EventPosition::Start));
        let started = starts.map(|node| (node.process, node.parent)).collect();
        let (roots, called_and_messaged) = roots(model, messages);
        Self {
            model,
            options,
            links,
            ambiguous_links,
            link_sources,
            thrown_signals,
            compensates,
            roots,
            plain_starts,
            started,
            called_and_messaged,
            cycles: OnceCell::new(),
        }
    }

    /// The nodes that run when the activity does: its own, or those of the process that it calls.
    pub fn content(&self, node: NodeId) -> &'a [NodeId] {
        match self.model.nodes[node].activity_kind() {
            Some(ActivityKind::Call(Some(process))) => &self.model.processes[process].children,
            _ => &self.model.nodes[node].children,
        }
    }

    /// Whether one of the nodes, or of what they hold at any depth, passes the test.
    pub fn holds_any(&self, nodes: &[NodeId], test: impl Fn(NodeId) -> bool) -> bool {
        let (mut open, mut called) = (nodes.to_vec(), FxHashSet::default());
        while let Some(node) = open.pop() {
            if test(node) {
                return true;
            }
            if !matches!(self.model.nodes[node].activity_kind(), Some(ActivityKind::Call(it)) if !called.insert(it))
            {
                open.extend(self.content(node));
            }
        }
        false
    }

    pub fn start_events(&self, nodes: &'a [NodeId]) -> impl Iterator<Item = NodeId> + use<'a> {
        let model = self.model;
        nodes
            .iter()
            .copied()
            .filter(move |&node| model.nodes[node].position() == Some(EventPosition::Start))
    }

    pub fn has_start_event_beside(&self, node: NodeId) -> bool {
        let node = &self.model.nodes[node];
        self.started.contains(&(node.process, node.parent))
    }

    /// A call uses the plain start events of a process that has any. A partner starts it by the
    /// others.
    pub fn may_start(&self, start: NodeId, starter: Starter) -> bool {
        let node = &self.model.nodes[start];
        let is_plain = |&node: &NodeId| self.plain_starts.contains(&node);
        let starts = || self.start_events(self.model.siblings(start));
        match starter {
            _ if node.parent.is_some() => true,
            Starter::Call => is_plain(&start) || !starts().any(|other| is_plain(&other)),
            Starter::Itself => {
                !is_plain(&start) || !self.called_and_messaged.contains(&node.process)
            }
        }
    }

    /// The start events of an event subprocess. Any other node has none.
    pub fn handler_starts(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let node = &self.model.nodes[node];
        self.start_events(if is_event_subprocess(node) {
            &node.children
        } else {
            &[]
        })
    }

    pub fn interrupts(&self, event: NodeId) -> bool {
        self.model.nodes[event]
            .event()
            .is_some_and(|event| event.interrupting)
    }

    pub fn is_interrupting_handler(&self, node: NodeId) -> bool {
        self.handler_starts(node)
            .any(|start| self.interrupts(start))
    }

    pub fn is_in_ad_hoc(&self, node: NodeId) -> bool {
        let scope = self.model.nodes[node]
            .parent
            .and_then(|scope| self.model.nodes[scope].activity_kind());
        matches!(scope, Some(ActivityKind::AdHoc { .. }))
    }

    /// Whether the message that it takes starts its process.
    pub fn receives_at_start(&self, id: NodeId) -> bool {
        let (model, node) = (self.model, &self.model.nodes[id]);
        let mut sources = node
            .incoming
            .iter()
            .map(|&flow| &model.nodes[model.flows[flow].source]);
        is_start(node) || sources.any(|source| is_start(source) && source.gateway().is_some())
    }

    /// How often at most the environment sets off a non-interrupting event per activation.
    pub fn firing_limit(&self, event: NodeId) -> Option<u32> {
        let event = self.model.nodes[event]
            .event()
            .filter(|event| event.triggers == [Trigger::Timer]);
        let by_definition = event.and_then(|event| event.timer.as_ref()?.times());
        by_definition.into_iter().chain(self.options.repeats).min()
    }

    /// Whether a sender or a throw in the model can set off the event.
    pub fn has_cause_within(&self, messages: &Messages, event: NodeId) -> bool {
        messages.has_modelled_sender(event)
            || self.model.nodes[event]
                .triggers()
                .iter()
                .any(|it| self.is_thrown(event, it))
    }

    pub fn catches_thrown_signal(&self, id: NodeId) -> bool {
        let is_thrown = |trigger: &Trigger| {
            matches!(trigger, Trigger::Signal(_)) && self.is_thrown(id, trigger)
        };
        self.model.nodes[id].catches() && self.model.nodes[id].triggers().iter().any(is_thrown)
    }

    /// Whether the activity has a compensation handler of its own, and anything could start that.
    pub fn is_compensable(&self, id: NodeId) -> bool {
        let inner = self
            .content(id)
            .iter()
            .flat_map(|&node| self.handler_starts(node));
        let mut events = self.model.nodes[id].boundaries.iter().copied().chain(inner);
        self.compensates && events.any(|event| catches_compensation(&self.model.nodes[event]))
    }

    fn holds_compensable(&self, nodes: &[NodeId]) -> bool {
        self.compensates && self.holds_any(nodes, |node| self.is_compensable(node))
    }

    /// Whether the environment can cancel by this boundary event, and there may then be something
    /// to compensate.
    pub fn compensates_from_outside(&self, event: NodeId) -> bool {
        self.model.nodes[event].triggers() == [Trigger::Cancel]
            && !self.is_thrown(event, &Trigger::Cancel)
            && self
                .watched(event)
                .is_some_and(|nodes| self.holds_compensable(nodes))
    }

    /// Whether a compensation can start within a run of the scope, and so concerns that run alone.
    pub fn compensates_itself(&self, scope: NodeId) -> bool {
        self.holds_any(self.content(scope), |node| {
            starts_compensation(&self.model.nodes[node])
        }) || self.model.nodes[scope]
            .boundaries
            .iter()
            .any(|&event| self.compensates_from_outside(event))
    }

    /// Whether a throw around the scope may start handlers inside it.
    pub fn is_compensated_within_from_outside(&self, scope: NodeId) -> bool {
        let throws = |&node: &NodeId| {
            let node = &self.model.nodes[node];
            let in_handler = node
                .children
                .iter()
                .map(|&it| &self.model.nodes[it])
                .filter(|_| is_event_subprocess(node));
            in_handler.chain([node]).any(starts_compensation)
        };
        let mut outward = std::iter::successors(Some(scope), |&node| self.model.nodes[node].parent);
        self.model.semantics.compensation == CompensationMemory::EveryCompletion
            && self.holds_compensable(&[scope])
            && !self.content(scope).is_empty()
            && outward.any(|node| self.model.siblings(node).iter().any(throws))
    }

    /// The nodes from which a boundary event or the start of an event subprocess can catch.
    pub fn watched(&self, event: NodeId) -> Option<&'a [NodeId]> {
        let node = &self.model.nodes[event];
        match (node.position()?, node.parent) {
            (EventPosition::Boundary(Some(host)), _) => Some(self.content(host)),
            (EventPosition::Start, Some(parent))
                if is_event_subprocess(&self.model.nodes[parent]) =>
            {
                Some(self.model.siblings(parent))
            }
            _ => None,
        }
    }

    /// Whether the model has a throw for this trigger of a catching event.
    pub fn is_thrown(&self, event: NodeId, trigger: &Trigger) -> bool {
        let throws_same_kind = |node: NodeId| {
            let same_kind =
                |thrown| std::mem::discriminant(thrown) == std::mem::discriminant(trigger);
            self.model.nodes[node].throws()
                && self.model.nodes[node].triggers().iter().any(same_kind)
        };
        match trigger {
            Trigger::Signal(key) => self.thrown_signals.contains(key),
            Trigger::Error(_) | Trigger::Escalation(_)
                if self.model.semantics.faults == FaultRouting::ByJumps =>
            {
                true
            }
            Trigger::Error(_) | Trigger::Escalation(_) | Trigger::Cancel => {
                // What a handler throws never comes back to its own start.
                let others = self
                    .watched(event)
                    .into_iter()
                    .flatten()
                    .filter(|&&it| Some(it) != self.model.nodes[event].parent);
                self.holds_any(&others.copied().collect::<Vec<_>>(), throws_same_kind)
            }
            Trigger::Link(_) => true,
            Trigger::Compensate(_) => self.watched(event).is_some(),
            _ => false,
        }
    }

    /// Where a token can go next: along flows, through a link, or out by a boundary event.
    pub fn successors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let node = &self.model.nodes[id];
        let targets = node
            .outgoing
            .iter()
            .map(|&flow| self.model.flows[flow].target);
        targets
            .chain(node.boundaries.iter().copied())
            .chain(self.links.get(&id).copied())
    }

    /// The nodes that hand this one a token without a flow.
    pub fn jumps_into(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let node = &self.model.nodes[id];
        let host = match node.position() {
            Some(EventPosition::Boundary(host)) if !catches_compensation(node) => host,
            _ => None,
        };
        self.link_sources
            .get(&id)
            .into_iter()
            .flatten()
            .copied()
            .chain(host)
    }

    /// For each node that lies on a cycle, the number of its strongly connected component.
    fn cycles(&self) -> &FxHashMap<NodeId, usize> {
        self.cycles.get_or_init(|| {
            let edges = self
                .model
                .nodes
                .indices()
                .flat_map(|id| self.successors(id).map(move |next| (id.raw(), next.raw())));
            let graph = DiGraph::<(), ()>::from_edges(edges);
            let components = kosaraju_scc(&graph)
                .into_iter()
                .filter(|it| it.len() > 1 || graph.contains_edge(it[0], it[0]));
            let numbered = components
                .enumerate()
                .flat_map(|(number, nodes)| nodes.into_iter().map(move |it| (it, number)));
            numbered
                .map(|(node, number)| (NodeId::new(node.index()), number))
                .collect()
        })
    }

    pub fn is_on_cycle(&self, node: NodeId) -> bool {
        self.cycles().contains_key(&node)
    }

    /// Whether the node lies on a cycle, and has a successor that never leads back to it.
    pub fn leaves_its_cycle(&self, node: NodeId) -> bool {
        let own = self.cycles().get(&node);
        own.is_some()
            && self
                .successors(node)
                .any(|next| self.cycles().get(&next) != own)
    }

    /// These nodes, and all that their tokens can reach.
    pub fn downstream(&self, from: impl IntoIterator<Item = NodeId>) -> FxHashSet<NodeId> {
        let (mut open, mut seen) = (Vec::from_iter(from), FxHashSet::default());
        while let Some(node) = open.pop() {
            if seen.insert(node) {
                open.extend(self.successors(node));
            }
        }
        seen
    }
}

/// Each throwing link with the catches in its scope that fit it best: by the same name, else by
/// that name in another case. Where a scope has one catch and one of the two has no name, as some
/// tools save them, they belong together too.
fn link_catches(model: &Model) -> Vec<(NodeId, Vec<NodeId>)> {
    let links = model
        .nodes
        .iter_enumerated()
        .filter_map(|(id, node)| Some((id, node, link_name(node)?)));
    let (throws, catches): (Vec<_>, Vec<_>) = links.partition(|link| link.1.throws());
    let mut in_scope: FxHashMap<_, Vec<(NodeId, &str)>> = FxHashMap::default();
    for (id, node, name) in catches {
        in_scope
            .entry((node.process, node.parent))
            .or_default()
            .push((id, name));
    }
    let pair = |(throw, node, name): (NodeId, &Node, &str)| {
        let catches = in_scope.get(&(node.process, node.parent))?;
        let tests: [&dyn Fn(&str) -> bool; 3] = [
            &|other| other == name,
            &|other| other.to_lowercase() == name.to_lowercase(),
            &|other| catches.len() == 1 && (other.is_empty() || name.is_empty()),
        ];
        let mut fitting = tests.iter().map(|fits| {
            catches
                .iter()
                .filter(|it| fits(it.1))
                .map(|it| it.0)
                .collect()
        });
        Some((
            throw,
            fitting.find(|found: &Vec<NodeId>| !found.is_empty())?,
        ))
    };
    throws.into_iter().filter_map(pair).collect()
}

/// A called process starts by itself only if a message flow starts it, or if no process that runs
/// leads to it. The set has those of the first kind.
fn roots(model: &Model, messages: &Messages) -> (Vec<ProcessId>, FxHashSet<ProcessId>) {
    let mut callees: FxHashMap<ProcessId, Vec<ProcessId>> = FxHashMap::default();
    for node in &model.nodes {
        if let Some(ActivityKind::Call(Some(callee))) = node.activity_kind() {
            callees.entry(node.process).or_default().push(callee);
        }
    }
    let called: FxHashSet<ProcessId> = callees.values().flatten().copied().collect();
    let by_message =
        |&node: &NodeId| is_start(&model.nodes[node]) && !messages.incoming(node).is_empty();
    let in_flow_order = |process: &ProcessId| model.processes[*process].children.first().copied();
    let mut processes: Vec<ProcessId> = model.processes.indices().collect();
    processes.sort_by_key(in_flow_order);
    let (sure, others): (Vec<_>, Vec<_>) = processes.into_iter().partition(|id| {
        !called.contains(id) || model.processes[*id].children.iter().any(by_message)
    });
    let both = sure
        .iter()
        .copied()
        .filter(|process| called.contains(process))
        .collect();
    let (mut roots, mut running) = (Vec::new(), FxHashSet::default());
    for (process, sure) in sure
        .into_iter()
        .map(|it| (it, true))
        .chain(others.into_iter().map(|it| (it, false)))
    {
        if sure || !running.contains(&process) {
            roots.push(process);
        }
        let mut open = vec![process];
        while let Some(next) = open.pop() {
            if running.insert(next) {
                open.extend(callees.get(&next).into_iter().flatten());
            }
        }
    }
    roots.sort_by_key(in_flow_order);
    (roots, both)
}
