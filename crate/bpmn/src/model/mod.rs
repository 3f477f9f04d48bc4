//! The drawn structure of one or more BPMN files.

mod assemble;
mod execution;
mod flaw;
mod homonyms;
mod inscriptions;
pub(crate) mod order;
mod phrase;
mod semantics;
mod source_map;

pub use execution::*;
pub use flaw::{Flaw, LooseEnd, Problem};
pub use inscriptions::*;
pub use semantics::*;
pub use source_map::*;

use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashMap;
use std::rc::Rc;

define_index_type! { pub struct NodeId = u32; }
define_index_type! { pub struct FlowId = u32; }
define_index_type! { pub struct MessageFlowId = u32; }
define_index_type! { pub struct ProcessId = u32; }
define_index_type! { pub struct PoolId = u32; }
define_index_type! { pub struct LaneId = u32; }

/// Nodes and flows are in the order of `order.rs`, and the rest in file order. Names have their
/// white space folded, and are empty where the file has none.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub pools: IndexVec<PoolId, Pool>,
    pub processes: IndexVec<ProcessId, Process>,
    pub lanes: IndexVec<LaneId, Lane>,
    pub nodes: IndexVec<NodeId, Node>,
    /// Only flows with both ends: a loose one is in `problems` alone.
    pub flows: IndexVec<FlowId, Flow>,
    pub message_flows: IndexVec<MessageFlowId, MessageFlow>,
    pub problems: Vec<Problem>,
    /// What the reader had to leave out or assume.
    pub assumptions: Vec<String>,
    /// Elements whose behavior is not known to Faultline. No check holds while there is one.
    pub unsupported: Vec<Problem>,
    /// Whether the first file has a diagram part with at least one shape.
    pub has_diagram: bool,
    pub inscriptions: Inscriptions,
    pub semantics: Semantics,
    pub source_map: SourceMap,
    /// By the id of each node or flow that has one.
    pub executions: Rc<FxHashMap<String, Execution>>,
    /// The names of variables in all files that were read together. It is empty without a condition.
    pub vocabulary: Rc<crate::Vocabulary>,
    /// Where each element begins, by its id.
    pub offsets: Rc<FxHashMap<String, Offset>>,
}

/// A position in the text of one of the files that were read together.
#[derive(Clone, Copy, Debug)]
pub struct Offset {
    pub file: usize,
    pub byte: usize,
}

#[derive(Clone, Debug)]
pub struct Pool {
    pub id: String,
    pub name: String,
    pub process: Option<ProcessId>,
    /// Which of the files that were read together holds it.
    pub file: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Process {
    pub id: String,
    pub name: String,
    pub pool: Option<PoolId>,
    pub children: Vec<NodeId>,
    /// Its `isExecutable`, where the file has one.
    pub executable: Option<bool>,
    /// The engine that some node of it is bound to.
    pub engine: Option<Engine>,
    /// Which of the files that were read together holds it.
    pub file: usize,
}

#[derive(Clone, Debug)]
pub struct Lane {
    pub id: String,
    pub name: String,
    pub process: ProcessId,
    pub parent: Option<LaneId>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub id: String,
    pub name: String,
    /// The local name of the XML element, such as `userTask`.
    pub tag: String,
    pub kind: NodeKind,
    pub process: ProcessId,
    /// The subprocess around it.
    pub parent: Option<NodeId>,
    /// The innermost lane that lists it.
    pub lane: Option<LaneId>,
    pub incoming: Vec<FlowId>,
    pub outgoing: Vec<FlowId>,
    pub default: Option<FlowId>,
    /// The nodes directly inside a subprocess.
    pub children: Vec<NodeId>,
    /// The boundary events of an activity.
    pub boundaries: Vec<NodeId>,
    /// How many tokens it needs: an activity's start quantity above 1, or what activates a complex
    /// gateway.
    pub threshold: Option<u32>,
    /// Among the unnamed nodes of its type, counted from 1. It is 0 for the only one.
    pub number: usize,
    /// A conditional event that fires only once all pools can stop. See `compile/closing.rs`.
    pub is_closing: bool,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Activity(Activity),
    Event(Event),
    Gateway(Gateway),
}

#[derive(Clone, Debug, Default)]
pub struct Activity {
    pub kind: ActivityKind,
    pub repeat: Repeat,
    pub for_compensation: bool,
    /// The message that a send or receive task names.
    pub message: Option<String>,
    /// What a choreography's task sends, in order.
    pub exchange: Vec<ExchangedMessage>,
    /// Those that a sub-choreography or a call of one lists, the initiator first.
    pub participants: Vec<String>,
    /// When a multi-instance activity or an ad-hoc subprocess ends early, and cancels what still
    /// runs.
    pub completion: Option<Completion>,
    /// The tokens that each outgoing flow gets, where that is more than one.
    pub completion_quantity: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    /// Once so many instances have completed.
    After(u32),
    /// The condition may be true or false each time that something completes.
    Unknown,
}

/// A message of a choreography, by the names of its participants.
#[derive(Clone, Debug)]
pub struct ExchangedMessage {
    pub ends: [String; 2],
    pub name: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ActivityKind {
    #[default]
    Task,
    Send,
    Receive {
        instantiate: bool,
    },
    /// Holds the called process where that is loaded.
    Call(Option<ProcessId>),
    Subprocess,
    EventSubprocess,
    Transaction,
    AdHoc {
        sequential: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repeat {
    #[default]
    Once,
    Loop {
        test_before: bool,
        maximum: Option<u32>,
    },
    MultiInstance {
        sequential: bool,
        cardinality: Cardinality,
    },
}

/// How many instances a multi-instance activity has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cardinality {
    Exactly(u32),
    /// The marker says nothing more: one or more.
    Unstated,
    /// A collection or an expression decides: any number, zero included.
    Computed,
}

impl Cardinality {
    pub fn exact(self) -> Option<u32> {
        if let Self::Exactly(count) = self {
            Some(count)
        } else {
            None
        }
    }
}

#[derive(Clone, Debug)]
pub struct Event {
    pub position: EventPosition,
    /// Empty for a none event; several for a multiple event.
    pub triggers: Vec<Trigger>,
    /// A catch that needs all of its triggers.
    pub parallel: bool,
    /// Meaningful for a boundary event and for the start of an event subprocess.
    pub interrupting: bool,
    /// The activity that a compensation boundary event is associated with.
    pub handler: Option<NodeId>,
    /// The definition of a timer that has one.
    pub timer: Option<Timer>,
    /// Whether a throw of a compensation waits for the handlers.
    pub waits_for_completion: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timer {
    pub kind: TimerKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimerKind {
    Date,
    Duration,
    Cycle,
}

impl TimerKind {
    pub const ALL: [Self; 3] = [Self::Cycle, Self::Duration, Self::Date];

    pub fn tag(self) -> &'static str {
        match self {
            Self::Date => "timeDate",
            Self::Duration => "timeDuration",
            Self::Cycle => "timeCycle",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventPosition {
    Start,
    Catch,
    Throw,
    End,
    /// Holds the activity that it is attached to, unless the file names none.
    Boundary(Option<NodeId>),
}

/// A trigger's text is what a throw and a catch must share: a name or code, else the id of the
/// definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trigger {
    Message(Option<String>),
    Timer,
    Conditional,
    Signal(Option<String>),
    Error(Code),
    Escalation(Code),
    Cancel,
    Compensate(Option<NodeId>),
    Link(String),
    Terminate,
    Unspecified,
}

/// Which error or escalation an event throws or catches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    /// The event refers to none.
    Any,
    /// It has no code, only this name or id.
    Named(String),
    Literal(String),
    /// The code is computed, and may be any.
    Expression(String),
}

impl Code {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Any => None,
            Self::Named(text) | Self::Literal(text) | Self::Expression(text) => Some(text),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gateway {
    Exclusive,
    Parallel,
    Inclusive,
    Complex,
    EventBased { instantiate: bool, parallel: bool },
}

#[derive(Clone, Debug)]
pub struct Flow {
    pub id: String,
    pub name: String,
    pub source: NodeId,
    pub target: NodeId,
    /// The text of its condition, which may be empty.
    pub condition: Option<String>,
}

#[derive(Clone, Debug)]
pub struct MessageFlow {
    pub id: String,
    pub name: String,
    pub source: Endpoint,
    pub target: Endpoint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endpoint {
    Node(NodeId),
    Pool(PoolId),
}

impl Endpoint {
    pub fn node(self) -> Option<NodeId> {
        if let Self::Node(node) = self {
            Some(node)
        } else {
            None
        }
    }
}

impl Event {
    /// An event that needs one of its triggers, and interrupts where that has a meaning.
    pub fn new(position: EventPosition, triggers: Vec<Trigger>) -> Self {
        let (handler, timer) = (None, None);
        Self {
            position,
            triggers,
            parallel: false,
            interrupting: true,
            handler,
            timer,
            waits_for_completion: true,
        }
    }
}

impl NodeKind {
    pub fn event(position: EventPosition, triggers: Vec<Trigger>) -> Self {
        Self::Event(Event::new(position, triggers))
    }
}

impl Node {
    /// A node that is not yet connected to anything.
    pub fn new(id: String, name: String, tag: &str, kind: NodeKind, process: ProcessId) -> Self {
        Self {
            id,
            name,
            tag: tag.to_owned(),
            kind,
            process,
            parent: None,
            lane: None,
            incoming: Vec::new(),
            outgoing: Vec::new(),
            default: None,
            children: Vec::new(),
            boundaries: Vec::new(),
            threshold: None,
            number: 0,
            is_closing: false,
        }
    }

    pub fn activity(&self) -> Option<&Activity> {
        match &self.kind {
            NodeKind::Activity(activity) => Some(activity),
            _ => None,
        }
    }

    pub fn event(&self) -> Option<&Event> {
        match &self.kind {
            NodeKind::Event(event) => Some(event),
            _ => None,
        }
    }

    pub fn gateway(&self) -> Option<Gateway> {
        match self.kind {
            NodeKind::Gateway(gateway) => Some(gateway),
            _ => None,
        }
    }

    pub fn position(&self) -> Option<EventPosition> {
        self.event().map(|event| event.position)
    }

    pub fn activity_kind(&self) -> Option<ActivityKind> {
        self.activity().map(|activity| activity.kind)
    }

    /// The process that it calls, if that is loaded.
    pub fn callee(&self) -> Option<ProcessId> {
        match self.activity_kind()? {
            ActivityKind::Call(process) => process,
            _ => None,
        }
    }

    pub fn repeat(&self) -> Repeat {
        self.activity()
            .map_or(Repeat::Once, |activity| activity.repeat)
    }

    /// Whether it is a task that an engine hands to code, or to a person through code.
    pub fn runs_code(&self) -> bool {
        matches!(
            &*self.tag,
            "serviceTask" | "scriptTask" | "sendTask" | "businessRuleTask" | "userTask"
        )
    }

    pub fn triggers(&self) -> &[Trigger] {
        self.event().map_or(&[], |event| &event.triggers)
    }

    pub fn throws(&self) -> bool {
        matches!(
            self.position(),
            Some(EventPosition::Throw | EventPosition::End)
        )
    }

    pub fn catches(&self) -> bool {
        self.event().is_some() && !self.throws()
    }
}

impl Model {
    /// Adds a node to its subprocess, or else to its process.
    pub fn add_node(&mut self, node: Node) -> NodeId {
        let id = self.nodes.push(node);
        self.siblings_mut(id).push(id);
        id
    }

    /// Adds a flow, and lists it at both of its ends.
    pub fn add_flow(&mut self, flow: Flow) -> FlowId {
        let (source, target) = (flow.source, flow.target);
        let id = self.flows.push(flow);
        self.nodes[source].outgoing.push(id);
        self.nodes[target].incoming.push(id);
        id
    }

    /// Where the node's outgoing flows lead, one per flow.
    pub fn targets(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let outgoing = self.nodes[node].outgoing.iter();
        outgoing.map(|&flow| self.flows[flow].target)
    }

    /// Where the node's incoming flows come from, one per flow.
    pub fn sources(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let incoming = self.nodes[node].incoming.iter();
        incoming.map(|&flow| self.flows[flow].source)
    }

    /// The node, and then the subprocesses around it.
    pub fn outward(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&inner| self.nodes[inner].parent)
    }

    /// The nodes that run when an activity does: its own, or those of the process that it calls.
    pub fn content(&self, activity: NodeId) -> &[NodeId] {
        match self.nodes[activity].callee() {
            Some(process) => &self.processes[process].children,
            None => &self.nodes[activity].children,
        }
    }

    /// The nodes that share a subprocess or a process with `node`, itself included.
    pub fn siblings(&self, node: NodeId) -> &[NodeId] {
        match self.nodes[node].parent {
            Some(parent) => &self.nodes[parent].children,
            None => &self.processes[self.nodes[node].process].children,
        }
    }

    pub(crate) fn siblings_mut(&mut self, node: NodeId) -> &mut Vec<NodeId> {
        match self.nodes[node].parent {
            Some(parent) => &mut self.nodes[parent].children,
            None => &mut self.processes[self.nodes[node].process].children,
        }
    }
}
