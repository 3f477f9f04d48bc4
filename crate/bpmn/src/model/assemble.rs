//! For those who build a model that no file has drawn.

use super::{
    ActivityKind, EventPosition, Flow, FlowId, Gateway, Model, Node, NodeId, NodeKind, ProcessId,
};

impl Gateway {
    /// The usual event-based gateway, inside a process: the first event after it wins.
    pub const RACE: Self = Self::EventBased {
        instantiate: false,
        parallel: false,
    };

    /// Whether it starts a process by one event, which then waits for all the others too.
    pub fn awaits_all_events(self) -> bool {
        matches!(
            self,
            Self::EventBased {
                instantiate: true,
                parallel: true
            }
        )
    }
}

impl NodeKind {
    /// The plainest XML element that has this meaning.
    pub fn standard_tag(&self) -> &'static str {
        match self {
            Self::Activity(activity) => match activity.kind {
                ActivityKind::Task => "task",
                ActivityKind::Send => "sendTask",
                ActivityKind::Receive { .. } => "receiveTask",
                ActivityKind::Call(_) => "callActivity",
                ActivityKind::Subprocess | ActivityKind::EventSubprocess => "subProcess",
                ActivityKind::Transaction => "transaction",
                ActivityKind::AdHoc { .. } => "adHocSubProcess",
            },
            Self::Event(event) => match event.position {
                EventPosition::Start => "startEvent",
                EventPosition::Catch => "intermediateCatchEvent",
                EventPosition::Throw => "intermediateThrowEvent",
                EventPosition::End => "endEvent",
                EventPosition::Boundary(_) => "boundaryEvent",
            },
            Self::Gateway(Gateway::Exclusive) => "exclusiveGateway",
            Self::Gateway(Gateway::Parallel) => "parallelGateway",
            Self::Gateway(Gateway::Inclusive) => "inclusiveGateway",
            Self::Gateway(Gateway::Complex) => "complexGateway",
            Self::Gateway(Gateway::EventBased { .. }) => "eventBasedGateway",
        }
    }
}

impl Model {
    /// Adds a node with its [standard tag](NodeKind::standard_tag), directly to the process.
    pub fn add_standard_node(
        &mut self,
        id: String,
        name: &str,
        kind: NodeKind,
        process: ProcessId,
    ) -> NodeId {
        let tag = kind.standard_tag();
        self.add_node(Node::new(id, name.to_owned(), tag, kind, process))
    }

    /// Adds a sequence flow with neither a name nor a condition.
    pub fn connect(&mut self, id: String, source: NodeId, target: NodeId) -> FlowId {
        self.add_flow(Flow {
            id,
            name: String::new(),
            source,
            target,
            condition: None,
        })
    }
}
