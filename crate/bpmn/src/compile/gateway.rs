//! The transitions of gateways.

use super::Compiler;
use super::draft::{Draft, product, selections};
use super::frames::FrameId;
use super::upstream::Inputs;
use crate::{FlowId, Gateway, NodeId};
use faultline_check::net::{Effect, Guard, Op, Phase, PlaceId};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

impl Compiler<'_> {
    pub(super) fn gateway(&mut self, frame: FrameId, id: NodeId, gateway: Gateway) -> Vec<Draft> {
        let node = &self.model.nodes[id];
        if let Some(threshold) = node.threshold.filter(|_| !node.incoming.is_empty()) {
            return self.complex_gateway(frame, id, threshold);
        }
        let inputs = || {
            node.incoming
                .iter()
                .filter_map(|&flow| self.frames.flow(frame, flow))
        };
        let ways = match gateway {
            Gateway::Parallel if node.incoming.len() > 1 => {
                vec![inputs().fold(self.draft(frame, id), Draft::take)]
            }
            Gateway::Inclusive | Gateway::Complex if node.incoming.len() > 1 => {
                let inputs: Vec<PlaceId> = inputs().collect();
                let guard = self.nothing_more_can_come(frame, id, &|input| vec![inputs[input]]);
                let join = self
                    .draft(frame, id)
                    .when(Guard::marked(inputs.iter().copied()))
                    .when(guard);
                vec![
                    inputs
                        .into_iter()
                        .fold(join, |join, input| join.op(input, Op::Drop)),
                ]
            }
            _ => self.ways_in(frame, id),
        };
        let each = |ways: Vec<Draft>, leave: &dyn Fn(Draft) -> Draft| {
            ways.into_iter().map(leave).collect()
        };
        match gateway {
            Gateway::Parallel => each(ways, &|way| self.pass_on(way, frame, id)),
            _ if node.outgoing.is_empty() => each(ways, &|way| self.complete(way, id)),
            Gateway::Inclusive | Gateway::Complex => each(ways, &|way| {
                self.branch(self.complete(way, id), frame, id, |_| true)
            }),
            Gateway::Exclusive | Gateway::EventBased { .. } => {
                let flows: Vec<FlowId> = node
                    .outgoing
                    .iter()
                    .copied()
                    .filter(|&flow| !self.races(flow))
                    .collect();
                product(ways, &flows, |way, flow| {
                    self.choose(self.complete(way, id), frame, id, flow)
                })
            }
        }
    }

    /// It fires once so many tokens wait, and takes one from each filled flow. Before it can fire
    /// again, it resets: it waits like an inclusive join for the other flows, and takes their
    /// tokens too.
    fn complex_gateway(&mut self, frame: FrameId, id: NodeId, threshold: u32) -> Vec<Draft> {
        let flows = self.model.nodes[id].incoming.iter();
        let inputs: Vec<PlaceId> = flows
            .filter_map(|&flow| self.frames.flow(frame, flow))
            .collect();
        let slot = self.frames.slot(frame, id);
        let (Some(waiting), taken) = (slot.held, slot.gathered.clone()) else {
            return Vec::new();
        };
        let is_complete =
            self.nothing_more_can_come(frame, id, &|input| vec![inputs[input], taken[input]]);
        let holds = |same: &[PlaceId]| Guard::at_least(same[0], same.len() as u32);
        let enough = selections(&inputs, threshold)
            .into_iter()
            .map(|it| Guard::all(it.chunk_by(|a, b| a == b).map(holds)));
        let mut fire = self.draft(frame, id).when(Guard::empty([waiting]));
        fire = fire
            .when(Guard::marked(inputs.iter().copied()))
            .when(Guard::any(enough));
        fire.effects.push(Effect {
            when: !is_complete.clone(),
            place: waiting,
            op: Op::Set(1),
        });
        let mut reset = self
            .draft(frame, id)
            .take(waiting)
            .when(is_complete.clone());
        reset.label.phase = Phase::Finish;
        for (&input, &taken) in inputs.iter().zip(&taken) {
            let is_early = Guard::at_least(input, 1).and(!is_complete.clone());
            fire.effects.extend([
                Effect {
                    when: is_early,
                    place: taken,
                    op: Op::Set(1),
                },
                Effect::always(input, Op::Drop),
            ]);
            reset.effects.push(Effect {
                when: Guard::empty([taken]),
                place: input,
                op: Op::Drop,
            });
            reset.effects.push(Effect::always(taken, Op::Set(0)));
        }
        vec![
            self.branch(self.complete(fire, id), frame, id, |_| true),
            reset,
        ]
    }

    fn choose(&self, mut draft: Draft, frame: FrameId, id: NodeId, flow: FlowId) -> Draft {
        let node = &self.model.nodes[id];
        if node.outgoing.len() > 1 {
            draft.label.chose.push(self.ids.flow(flow));
        }
        let guard = if node.default == Some(flow) {
            let others = node.outgoing.iter().filter(|&&other| other != flow);
            !Guard::any(others.filter_map(|&other| self.condition(&draft, other)))
        } else {
            self.condition(&draft, flow).unwrap_or_default()
        };
        self.fill(
            self.tested(
                draft.when(guard),
                frame,
                self.model.inscriptions.conditions.get(&flow),
            ),
            frame,
            flow,
        )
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
        let model = self.model;
        let mut groups: IndexMap<Inputs, Vec<PlaceId>, FxBuildHasher> = IndexMap::default();
        for (id, inputs) in self.upstream.of(&self.shape, join) {
            let flows = model.nodes[id]
                .incoming
                .iter()
                .filter_map(|&flow| self.frames.flow(frame, flow));
            groups
                .entry(inputs)
                .or_default()
                .extend(flows.chain(self.frames.inside(frame, id)));
        }
        Guard::all(groups.into_iter().map(|(inputs, group)| {
            Guard::any([
                Guard::marked(inputs.into_iter().flat_map(places_of)),
                Guard::empty(group),
            ])
        }))
    }
}
