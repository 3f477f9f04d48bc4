//! How a token leaves a node.

use super::Compiler;
use super::draft::Draft;
use super::frames::FrameId;
use crate::{FlowId, NodeId};
use faultline_check::net::{Branch, Branching, Otherwise, Phase};

impl Compiler<'_> {
    /// The flow gets a token.
    pub(super) fn fill(&self, mut draft: Draft, frame: FrameId, flow: FlowId) -> Draft {
        draft.label.fills.push(self.ids.flow(flow));
        if let Some(updates) = self.inscriptions.updates.get(&flow) {
            draft = self.update(draft, frame, updates);
        }
        draft.give_all(self.frames.flow(frame, flow))
    }

    fn fill_outgoing(&self, mut draft: Draft, frame: FrameId, node: NodeId) -> Draft {
        for &flow in &self.model.nodes[node].outgoing {
            draft = self.fill(draft, frame, flow);
        }
        draft
    }

    /// The node completes, and sends on its message flows.
    pub(super) fn complete(&self, mut draft: Draft, node: NodeId) -> Draft {
        draft.label.completes.push(self.ids.node(node));
        self.messages.send(draft, node)
    }

    /// The node completes, and each outgoing flow gets a token.
    pub(super) fn pass_on(&self, draft: Draft, frame: FrameId, node: NodeId) -> Draft {
        self.fill_outgoing(self.complete(draft, node), frame, node)
    }

    /// An inclusive split. Any set of the optional flows gets a token, and the default does if that
    /// set is empty. The other flows always get one, and at least one flow must.
    ///
    /// The sets are exponentially many, so they stay in one transition, as its [`Branching`].
    pub(super) fn branch(
        &self,
        mut draft: Draft,
        frame: FrameId,
        id: NodeId,
        is_optional: impl Fn(FlowId) -> bool,
    ) -> Draft {
        let node = &self.model.nodes[id];
        // Beside flows with an expression, one without a condition is always taken.
        let is_optional = |flow: FlowId| match self.data.guidance.splits.get(&id) {
            Some(split) => split.branches.iter().any(|(own, _)| *own == flow),
            None => is_optional(flow),
        };
        let outgoing = node.outgoing.iter().copied();
        let regular = outgoing.filter(|&flow| Some(flow) != node.default);
        if !regular.clone().any(&is_optional) {
            return self.fill_outgoing(draft, frame, id);
        }
        let mut branches = Vec::new();
        let mut otherwise = Otherwise::Impossible;
        for flow in regular {
            if let Some(place) = self.frames.flow(frame, flow)
                && is_optional(flow)
            {
                let when = self.condition(&draft, frame, flow);
                branches.push(Branch { place, when });
            } else {
                draft = self.fill(draft, frame, flow);
                otherwise = Otherwise::Nothing;
            }
        }
        if let Some(default) = node.default.and_then(|flow| self.frames.flow(frame, flow)) {
            otherwise = Otherwise::Give(default);
        }
        draft.branching = Some(Branching {
            branches,
            otherwise,
        });
        if self.data.guidance.splits.contains_key(&id) {
            return draft;
        }
        self.without_forced_choice(draft.clone()).unwrap_or(draft)
    }

    /// The step in which the node's conditions let the token take no flow, if the file calls for values
    /// with which that happens.
    pub(super) fn stall(&self, draft: &Draft, frame: FrameId, node: NodeId) -> Option<Draft> {
        let stalled = self.frames.slot(frame, node).stalled?;
        Some(draft.clone().in_phase(Phase::Stall).give(stalled))
    }
}
