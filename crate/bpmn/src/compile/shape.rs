//! What the drawing alone says about a node: how it starts, what it holds, where its token can go.

use super::Options;
use super::messages::Messages;
use super::roots::Roots;
use crate::structure::TokenPaths;
use crate::*;
use faultline_base::graph::reachable;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub type NodeSet = IndexSet<NodeId, FxBuildHasher>;

pub struct Shape<'a> {
    pub model: &'a Model,
    pub options: Options,
    pub paths: TokenPaths<'a>,
    pub roots: Roots,
    /// Whether anything in the model starts a compensation.
    pub compensates: bool,
    thrown_signals: FxHashSet<&'a Option<String>>,
    /// The start events without a trigger or a message flow.
    plain_starts: FxHashSet<NodeId>,
    scopes_with_start_event: FxHashSet<(ProcessId, Option<NodeId>)>,
}

/// What starts an instance of a process.
#[derive(Clone, Copy)]
pub enum Starter {
    Call,
    /// The process is not called: it starts at the beginning, or by a partner's message.
    Itself,
}

impl<'a> Shape<'a> {
    pub fn new(model: &'a Model, messages: &Messages, options: Options) -> Self {
        let mut shape = Self {
            model,
            options,
            paths: TokenPaths::of(model),
            roots: Roots::of(model, messages),
            compensates: false,
            thrown_signals: FxHashSet::default(),
            plain_starts: FxHashSet::default(),
            scopes_with_start_event: FxHashSet::default(),
        };
        for (id, node) in model.nodes.iter_enumerated() {
            shape.compensates |= node.starts_compensation() || node.triggers() == [Trigger::Cancel];
            for trigger in node.triggers() {
                if let Trigger::Signal(key) = trigger
                    && node.throws()
                {
                    shape.thrown_signals.insert(key);
                }
            }
            if node.is_start_event() {
                shape
                    .scopes_with_start_event
                    .insert((node.process, node.parent));
                if !super::catch::waits(model, messages, id) {
                    shape.plain_starts.insert(id);
                }
            }
        }
        shape
    }

    /// Whether one of the nodes, or of what they hold at any depth, passes the test.
    pub fn holds_any(&self, nodes: &[NodeId], test: impl Fn(NodeId) -> bool) -> bool {
        let (mut open, mut called) = (nodes.to_vec(), FxHashSet::default());
        while let Some(node) = open.pop() {
            if test(node) {
                return true;
            }
            // A process is entered only once, however often it is called.
            if self.model.nodes[node]
                .callee()
                .is_none_or(|callee| called.insert(callee))
            {
                open.extend(self.model.content(node));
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
        self.scopes_with_start_event
            .contains(&(node.process, node.parent))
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
            Starter::Itself => !is_plain(&start) || !self.roots.also_called.contains(&node.process),
        }
    }

    /// The start events of an event subprocess. Any other node has none.
    pub fn handler_starts(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<'a> {
        let node = &self.model.nodes[node];
        self.start_events(if node.is_event_subprocess() {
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
        node.starts_instance()
            || sources.any(|source| source.starts_instance() && source.gateway().is_some())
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
                .any(|trigger| self.is_thrown(event, trigger))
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
            .model
            .content(id)
            .iter()
            .flat_map(|&node| self.handler_starts(node));
        let mut events = self.model.nodes[id].boundaries.iter().copied().chain(inner);
        self.compensates && events.any(|event| self.model.nodes[event].catches_compensation())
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
        self.holds_any(self.model.content(scope), |node| {
            self.model.nodes[node].starts_compensation()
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
                .map(|&child| &self.model.nodes[child])
                .filter(|_| node.is_event_subprocess());
            in_handler.chain([node]).any(Node::starts_compensation)
        };
        let mut outward = self.model.outward(scope);
        self.model.semantics.compensation == CompensationMemory::EveryCompletion
            && self.holds_compensable(&[scope])
            && !self.model.content(scope).is_empty()
            && outward.any(|node| self.model.siblings(node).iter().any(throws))
    }

    /// The nodes from which a boundary event or the start of an event subprocess can catch.
    pub fn watched(&self, event: NodeId) -> Option<&'a [NodeId]> {
        let node = &self.model.nodes[event];
        match (node.position()?, node.parent) {
            (EventPosition::Boundary(Some(host)), _) => Some(self.model.content(host)),
            (EventPosition::Start, Some(parent))
                if self.model.nodes[parent].is_event_subprocess() =>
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
                    .filter(|&&other| Some(other) != self.model.nodes[event].parent);
                self.holds_any(&others.copied().collect::<Vec<_>>(), throws_same_kind)
            }
            Trigger::Link(_) => true,
            Trigger::Compensate(_) => self.watched(event).is_some(),
            _ => false,
        }
    }

    /// These nodes, and all that their tokens can reach.
    pub fn downstream(&self, from: impl IntoIterator<Item = NodeId>) -> NodeSet {
        reachable(from, |node| self.paths.successors(node))
    }
}
