//! The transitions of gateways: each way to join, with each way to split.

use super::Compiler;
use super::draft::{Draft, multisets, product};
use super::frames::FrameId;
use super::upstream::Inputs;
use crate::{FlowId, Gateway, NodeId};
use faultline_check::net::{Guard, Op, Phase, PlaceId};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

impl Compiler<'_> {
    pub(super) fn gateway(&mut self, frame: FrameId, id: NodeId, gateway: Gateway) -> Vec<Draft> {
        let node = &self.model.nodes[id];
        if let Some(threshold) = node.threshold
            && !node.incoming.is_empty()
        {
            return self.complex_gateway(frame, id, threshold);
        }
        let mut drafts = Vec::new();
        for way in self.ways_to_join(frame, id, gateway) {
            drafts.extend(self.stall(&way, frame, id));
            match gateway {
                Gateway::Parallel => drafts.push(self.pass_on(way, frame, id)),
                _ if node.outgoing.is_empty() => drafts.push(self.complete(way, id)),
                Gateway::Inclusive | Gateway::Complex => {
                    drafts.push(self.inclusive_split(way, frame, id));
                }
                Gateway::Exclusive | Gateway::EventBased { .. } => {
                    drafts.extend(self.exclusive_split(way, frame, id));
                }
            }
        }
        drafts
    }

    fn ways_to_join(&mut self, frame: FrameId, id: NodeId, gateway: Gateway) -> Vec<Draft> {
        let is_join = self.model.nodes[id].incoming.len() > 1;
        match gateway {
            Gateway::Parallel if is_join => {
                vec![self.draft(frame, id).take_all(self.inputs(frame, id))]
            }
            Gateway::Inclusive | Gateway::Complex if is_join => {
                vec![self.inclusive_join(frame, id)]
            }
            _ => self.ways_in(frame, id),
        }
    }

    fn inclusive_join(&mut self, frame: FrameId, id: NodeId) -> Draft {
        let inputs: Vec<PlaceId> = self.inputs(frame, id).collect();
        let is_complete = self.nothing_more_can_come(frame, id, &|input| vec![inputs[input]]);
        self.draft(frame, id)
            .when(Guard::marked(inputs.iter().copied()))
            .when(is_complete)
            .op_on_all(inputs, Op::Drop)
    }

    fn inclusive_split(&self, way: Draft, frame: FrameId, id: NodeId) -> Draft {
        self.branch(self.complete(way, id), frame, id, |_| true)
    }

    /// A flow that races is left out: the event at its end takes the gateway's token itself.
    fn exclusive_split(&self, way: Draft, frame: FrameId, id: NodeId) -> Vec<Draft> {
        let outgoing = self.model.nodes[id].outgoing.iter().copied();
        let flows: Vec<FlowId> = outgoing.filter(|&flow| !self.races(flow)).collect();
        product(vec![way], &flows, |way, flow| {
            self.choose(self.complete(way, id), frame, id, flow)
        })
    }

    /// The default flow is taken only if no condition of another flow is known to hold.
    fn choose(&self, mut draft: Draft, frame: FrameId, id: NodeId, flow: FlowId) -> Draft {
        let node = &self.model.nodes[id];
        if node.outgoing.len() > 1 {
            draft.label.chose.push(self.ids.flow(flow));
        }
        let guard = if node.default == Some(flow) {
            let others = node.outgoing.iter().filter(|&&other| other != flow);
            !Guard::any(others.filter_map(|&other| self.condition(&draft, frame, other)))
        } else {
            self.condition(&draft, frame, flow).unwrap_or(Guard::TRUE)
        };
        self.fill(draft.when(guard), frame, flow)
    }

    /// It fires once so many tokens wait, and takes one from each filled flow. Before it can fire
    /// again, it resets: it waits like an inclusive join for the other flows, and takes their
    /// tokens too.
    fn complex_gateway(&mut self, frame: FrameId, id: NodeId, threshold: u32) -> Vec<Draft> {
        let inputs: Vec<PlaceId> = self.inputs(frame, id).collect();
        let slot = self.frames.slot(frame, id);
        let Some(awaits_reset) = slot.held else {
            return Vec::new();
        };
        let taken = slot.gathered.clone();
        let is_complete =
            self.nothing_more_can_come(frame, id, &|input| vec![inputs[input], taken[input]]);

        let mut fire = self
            .draft(frame, id)
            .when(Guard::empty([awaits_reset]))
            .when(Guard::marked(inputs.iter().copied()))
            .when(hold_together(&inputs, threshold))
            .op_if(!is_complete.clone(), awaits_reset, Op::Set(1));
        let mut reset = self
            .draft(frame, id)
            .in_phase(Phase::Finish)
            .take(awaits_reset)
            .when(is_complete.clone());
        for (&input, &taken) in inputs.iter().zip(&taken) {
            let is_early = Guard::at_least(input, 1).and(!is_complete.clone());
            fire = fire.op_if(is_early, taken, Op::Set(1)).op(input, Op::Drop);
            reset = reset
                .op_if(Guard::empty([taken]), input, Op::Drop)
                .op(taken, Op::Set(0));
        }
        let stall = self.stall(&fire, frame, id);
        [self.inclusive_split(fire, frame, id), reset]
            .into_iter()
            .chain(stall)
            .collect()
    }

    /// A token holds an inclusive join back while it can reach an empty input, and is not bound for
    /// a filled one. So the places upstream are grouped by their inputs. `places_of` an input are
    /// those that show it filled.
    fn nothing_more_can_come(
        &mut self,
        frame: FrameId,
        join: NodeId,
        places_of: &dyn Fn(usize) -> Vec<PlaceId>,
    ) -> Guard {
        let mut groups: IndexMap<Inputs, Vec<PlaceId>, FxBuildHasher> = IndexMap::default();
        for (node, inputs) in self.upstream.of(&self.shape, join) {
            let group = groups.entry(inputs).or_default();
            group.extend(self.inputs(frame, node));
            group.extend(self.frames.inside(frame, node));
        }
        Guard::all(groups.into_iter().map(|(inputs, group)| {
            let is_filled = Guard::marked(inputs.into_iter().flat_map(places_of));
            Guard::any([is_filled, Guard::empty(group)])
        }))
    }
}

/// The places hold at least so many tokens between them.
fn hold_together(places: &[PlaceId], tokens: u32) -> Guard {
    let holds = |same: &[PlaceId]| Guard::at_least(same[0], same.len() as u32);
    let hold_all = |picked: Vec<PlaceId>| Guard::all(picked.chunk_by(PartialEq::eq).map(holds));
    Guard::any(multisets(places, tokens).into_iter().map(hold_all))
}
