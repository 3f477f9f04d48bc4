//! How a token leaves a node.

use super::Compiler;
use super::draft::Draft;
use super::frames::FrameId;
use crate::{FlowId, NodeId};
use faultline_check::net::{Branch, Branching, Guard, Otherwise};

impl Compiler<'_> {
    pub(super) fn fill(&self, mut draft: Draft, frame: FrameId, flow: FlowId) -> Draft {
        draft.label.fills.push(self.ids.flow(flow));
        if let Some(changes) = self.model.inscriptions.updates.get(&flow) {
            draft = self.changed(draft, frame, changes);
        }
        self.frames
            .flow(frame, flow)
            .into_iter()
            .fold(draft, Draft::give)
    }

    /// The node completes, and sends on its message flows.
    pub(super) fn complete(&self, mut draft: Draft, node: NodeId) -> Draft {
        draft.label.completes.push(self.ids.node(node));
        self.messages.send(draft, node)
    }

    /// The node completes, and each outgoing flow gets a token.
    pub(super) fn pass_on(&self, draft: Draft, frame: FrameId, node: NodeId) -> Draft {
        let outgoing = self.model.nodes[node].outgoing.iter();
        outgoing.fold(self.complete(draft, node), |draft, &flow| {
            self.fill(draft, frame, flow)
        })
    }

    /// The condition of a flow, where the declared variables decide it, once the draft has set its
    /// own.
    pub(super) fn condition(&self, draft: &Draft, flow: FlowId) -> Option<Guard> {
        let condition = self.data.conditions.get(&flow)?.clone();
        Some(
            draft
                .label
                .sets
                .iter()
                .fold(condition, |guard, &(variable, value)| {
                    guard.given(variable, value)
                }),
        )
    }

    /// Any set of the `optional` flows gets a token, and the default does if that set is empty. The
    /// other flows always get one, and at least one flow must.
    pub(super) fn branch(
        &self,
        mut draft: Draft,
        frame: FrameId,
        id: NodeId,
        optional: impl Fn(FlowId) -> bool,
    ) -> Draft {
        let node = &self.model.nodes[id];
        let (mut branches, mut otherwise) = (Vec::new(), Otherwise::Impossible);
        if !node
            .outgoing
            .iter()
            .any(|&flow| Some(flow) != node.default && optional(flow))
        {
            return node
                .outgoing
                .iter()
                .fold(draft, |draft, &flow| self.fill(draft, frame, flow));
        }
        for &flow in node
            .outgoing
            .iter()
            .filter(|&&flow| Some(flow) != node.default)
        {
            match self.frames.flow(frame, flow).filter(|_| optional(flow)) {
                Some(place) => branches.push(Branch {
                    place,
                    when: self.condition(&draft, flow),
                }),
                None => (draft, otherwise) = (self.fill(draft, frame, flow), Otherwise::Nothing),
            }
        }
        if let Some(default) = node.default.and_then(|flow| self.frames.flow(frame, flow)) {
            otherwise = Otherwise::Give(default);
        }
        if let ([Branch { place, when: None }], Otherwise::Impossible) = (&branches[..], otherwise)
        {
            draft.label.fills.push(self.net.places[*place].element);
            return draft.give(*place);
        }
        Draft {
            branching: Some(Branching {
                branches,
                otherwise,
            }),
            ..draft
        }
    }
}
