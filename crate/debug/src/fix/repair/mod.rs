//! The kinds of repair. `apply` says what each does to a model, and `wording` puts it in words.

mod apply;
mod wording;

use faultline_bpmn::{FlowId, Gateway, NodeId};

pub const EVENT_BASED: Gateway = Gateway::EventBased {
    instantiate: false,
    parallel: false,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Repair {
    /// Changes the type of a gateway.
    Retype { gateway: NodeId, to: Gateway },
    /// A new gateway takes these flows, and leads to the node that they entered.
    Join {
        before: NodeId,
        flows: Vec<FlowId>,
        kind: Gateway,
    },
    /// Attaches one or more loose flows.
    Reconnect(Vec<Attachment>),
    /// A new flow.
    Connect { source: NodeId, target: NodeId },
    /// A timer ends the wait.
    Timeout { wait: NodeId, then: AfterTimeout },
    /// Deletes a flow that has a duplicate between the same two nodes.
    DeleteDuplicate { source: NodeId, flow: FlowId },
    /// Makes a catching event a boundary event of the activity that it lies on.
    Attach { event: NodeId, host: NodeId },
    /// Gives a node a default: this flow, or else a new one to a new end event.
    Default {
        source: NodeId,
        flow: Option<FlowId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AfterTimeout {
    /// The process goes on as if the wait were over.
    GoOn,
    End,
}

/// A loose flow of the file, with both of its ends chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    pub id: String,
    pub name: String,
    pub condition: Option<String>,
    /// Whether its source names it as the default.
    pub is_default: bool,
    pub is_message: bool,
    pub source: NodeId,
    pub target: NodeId,
}

impl Repair {
    /// The node that it is about. Two repairs at one node are variants of one idea.
    pub fn site(&self) -> NodeId {
        match self {
            Self::Retype { gateway: node, .. }
            | Self::Join { before: node, .. }
            | Self::Connect { target: node, .. }
            | Self::DeleteDuplicate { source: node, .. }
            | Self::Attach { event: node, .. }
            | Self::Default { source: node, .. }
            | Self::Timeout { wait: node, .. } => *node,
            Self::Reconnect(attachments) => attachments[0].target,
        }
    }

    /// Whether it mends a slip of the hand in the modeler, and not a mistake in the design.
    pub fn mends_slip(&self) -> bool {
        matches!(
            self,
            Self::Reconnect(_) | Self::Attach { .. } | Self::DeleteDuplicate { .. }
        )
    }
}

/// Whether the flows that leave such a gateway may have conditions and a default.
fn reads_conditions(kind: Gateway) -> bool {
    !matches!(kind, Gateway::Parallel | Gateway::EventBased { .. })
}
