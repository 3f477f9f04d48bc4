//! How a single node takes its tokens in and sends them on.
//!
//! Every node is a join followed by a split. A gateway draws them. An activity or event with
//! several flows implies them: its incoming flows merge, and its outgoing flows run in parallel.

use crate::{
    ActivityKind, Cardinality, EventPosition, FlowId, Gateway, Model, Node, NodeId, NodeKind,
    Repeat, Trigger,
};

/// What a node needs of its incoming flows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    /// A token on any one of them.
    Merge,
    /// A token on each.
    Parallel,
    /// A token on each that can still get one.
    Inclusive,
}

/// Which of its outgoing flows a node gives a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// One, which the process chooses.
    Exclusive,
    /// One: that whose event happens first.
    EventBased,
    /// All.
    Parallel,
    /// At least one.
    Inclusive,
    /// All that are not [optional](is_optional), and an inclusive choice of those that are.
    Conditional,
}

impl Join {
    pub fn of(node: &Node) -> Self {
        match node.kind {
            NodeKind::Gateway(Gateway::Parallel) => Self::Parallel,
            NodeKind::Gateway(Gateway::Inclusive | Gateway::Complex) => Self::Inclusive,
            NodeKind::Gateway(Gateway::Exclusive | Gateway::EventBased { .. })
            | NodeKind::Activity(_)
            | NodeKind::Event(_) => Self::Merge,
        }
    }
}

impl Split {
    pub fn of(model: &Model, node: &Node) -> Self {
        let has_condition = |&flow: &FlowId| model.flows[flow].condition.is_some();
        match node.kind {
            NodeKind::Gateway(Gateway::Exclusive) => Self::Exclusive,
            NodeKind::Gateway(Gateway::EventBased { .. }) => Self::EventBased,
            NodeKind::Gateway(Gateway::Inclusive | Gateway::Complex) => Self::Inclusive,
            NodeKind::Activity(_) if node.outgoing.iter().any(has_condition) => Self::Conditional,
            NodeKind::Gateway(Gateway::Parallel) | NodeKind::Activity(_) | NodeKind::Event(_) => {
                Self::Parallel
            }
        }
    }

    /// The join that brings the branches of this split back to one token.
    pub fn matching_join(self) -> Join {
        match self {
            Self::Exclusive | Self::EventBased => Join::Merge,
            Self::Parallel => Join::Parallel,
            Self::Inclusive | Self::Conditional => Join::Inclusive,
        }
    }
}

/// Whether the flow leaves an activity, and has a condition or is its default. A condition on a
/// flow from an event has no effect.
pub fn is_optional(model: &Model, id: FlowId) -> bool {
    let flow = &model.flows[id];
    let source = &model.nodes[flow.source];
    source.activity().is_some() && (flow.condition.is_some() || source.default == Some(id))
}

/// Where the tokens of a process or subprocess begin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// At any one of these start events.
    StartEvents(Vec<NodeId>),
    /// The scope has no start event. Each of these nodes, to which nothing leads, gets a token.
    Implicit(Vec<NodeId>),
}

impl Entry {
    /// `scope` has the nodes directly inside the process or subprocess.
    pub fn of(model: &Model, scope: &[NodeId]) -> Self {
        let select = |test: fn(&Node) -> bool| -> Vec<NodeId> {
            let nodes = scope.iter().copied();
            nodes.filter(|&node| test(&model.nodes[node])).collect()
        };
        let start_events = select(Node::is_start_event);
        if start_events.is_empty() {
            Self::Implicit(select(Node::is_source))
        } else {
            Self::StartEvents(start_events)
        }
    }

    pub fn nodes(&self) -> &[NodeId] {
        match self {
            Self::StartEvents(nodes) | Self::Implicit(nodes) => nodes,
        }
    }
}

/// How often an activity completes for one token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rounds {
    pub least: u32,
    /// `None` if the file sets no bound.
    pub most: Option<u32>,
}

impl Rounds {
    pub fn of(repeat: Repeat) -> Self {
        let (least, most) = match repeat {
            Repeat::Once => (1, Some(1)),
            Repeat::Loop {
                test_before,
                maximum,
            } => (u32::from(!test_before), maximum),
            Repeat::MultiInstance { cardinality, .. } => match cardinality {
                Cardinality::Exactly(count) => (count, Some(count)),
                Cardinality::Unstated => (1, None),
                Cardinality::Computed => (0, None),
            },
        };
        Self { least, most }
    }
}

impl Node {
    pub fn is_start_event(&self) -> bool {
        self.position() == Some(EventPosition::Start)
    }

    pub fn is_end_event(&self) -> bool {
        self.position() == Some(EventPosition::End)
    }

    pub fn is_boundary_event(&self) -> bool {
        matches!(self.position(), Some(EventPosition::Boundary(_)))
    }

    /// The activity that a boundary event is attached to.
    pub fn host(&self) -> Option<NodeId> {
        match self.position()? {
            EventPosition::Boundary(host) => host,
            _ => None,
        }
    }

    pub fn is_event_subprocess(&self) -> bool {
        self.activity_kind() == Some(ActivityKind::EventSubprocess)
    }

    pub fn is_ad_hoc(&self) -> bool {
        matches!(self.activity_kind(), Some(ActivityKind::AdHoc { .. }))
    }

    /// Whether both lie directly in the same process or subprocess.
    pub fn is_sibling_of(&self, other: &Node) -> bool {
        self.process == other.process && self.parent == other.parent
    }

    /// Whether the node can start an instance of its scope, as one of several alternatives.
    pub fn starts_instance(&self) -> bool {
        let instantiates = match &self.kind {
            NodeKind::Activity(activity) => {
                activity.kind == ActivityKind::Receive { instantiate: true }
            }
            NodeKind::Gateway(Gateway::EventBased { instantiate, .. }) => *instantiate,
            NodeKind::Gateway(_) | NodeKind::Event(_) => false,
        };
        self.is_start_event() || instantiates && self.incoming.is_empty()
    }

    /// Whether a trigger starts the node, by its nature, and no sequence flow: it is a boundary
    /// event, an event subprocess or a compensation handler.
    pub fn is_outside_flow(&self) -> bool {
        let compensates = self
            .activity()
            .is_some_and(|activity| activity.for_compensation);
        self.is_boundary_event() || self.is_event_subprocess() || compensates
    }

    /// Whether the node is part of the flow, and neither a flow nor a link leads to it.
    fn is_source(&self) -> bool {
        let catches_link = self.catches() && self.link_name().is_some();
        self.incoming.is_empty() && !self.is_outside_flow() && !catches_link
    }

    /// Whether the node has no incoming flow, and nothing else that would give it a token.
    pub fn is_unconnected(&self) -> bool {
        self.is_source() && !self.starts_instance()
    }

    /// Whether the node ends other tokens than its own.
    pub fn ends_abruptly(&self) -> bool {
        self.throws() && self.triggers().iter().any(Trigger::interrupts_when_thrown)
    }

    pub fn starts_compensation(&self) -> bool {
        let compensates = |trigger: &_| matches!(trigger, Trigger::Compensate(_) | Trigger::Cancel);
        self.throws() && self.triggers().iter().any(compensates)
    }

    pub fn catches_compensation(&self) -> bool {
        self.catches() && matches!(self.triggers(), [Trigger::Compensate(_)])
    }
}

impl Trigger {
    /// Whether its throw always ends the scope around it.
    pub fn interrupts_when_thrown(&self) -> bool {
        matches!(self, Self::Terminate | Self::Error(_) | Self::Cancel)
    }
}
