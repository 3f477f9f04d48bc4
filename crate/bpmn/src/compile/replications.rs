//! Records on the net which of its parts are replicated, and what their replicas share. `region`
//! defines the terms.

use super::Compiler;
use super::frames::{FrameId, Run};
use super::options::MAX_COUNT;
use super::region::{Region, SidePath};
use crate::{Completion, FlowId, Gateway, NodeId, Repeat};
use faultline_check::net;
use faultline_check::net::{
    Copies, Coupling, Demand, Offshoot, Phase, PlaceId, Replicas, Replication, TransitionId,
};

impl Compiler<'_> {
    fn replication(&self, node: NodeId, region: &Region, replicas: Replicas) -> Replication {
        Replication {
            element: self.ids.node(node),
            region: region
                .nodes
                .iter()
                .map(|&node| self.ids.node(node))
                .collect(),
            coupling: region.coupling(&self.messages, self.data),
            replicas,
        }
    }

    /// What this node replicates in this frame. `transitions` are its own.
    pub(super) fn replications_of(
        &self,
        frame: FrameId,
        id: NodeId,
        transitions: &[TransitionId],
    ) -> Vec<Replication> {
        let slot = self.frames.slot(frame, id);
        let mut found = Vec::new();
        if let Some(spare) = slot.spare {
            found.extend(self.side_path(frame, id, transitions, spare));
        }
        found.extend(self.offshoots(frame, id));
        if let Some(overflow) = slot.overflow.filter(|_| !slot.runs.is_empty()) {
            found.extend(self.copies_of_activity(frame, id, overflow));
        }
        for run in self.frames.runs_of(frame, id) {
            found.extend(self.rounds(run));
            found.extend(self.open_ended(run, transitions));
        }
        let handlers = || {
            let region = Region::of(
                &self.shape,
                self.model.nodes[id].boundaries.iter().copied().chain([id]),
            );
            let events = region
                .nodes
                .into_iter()
                .filter(|&node| self.model.nodes[node].catches_compensation());
            let whole = |event: NodeId| {
                self.model.nodes[event]
                    .parent
                    .filter(|_| self.model.nodes[event].starts_instance())
                    .unwrap_or(event)
            };
            Region::of(&self.shape, self.shape.downstream(events.map(whole)))
        };
        if let Some(done) = slot.done.filter(|_| slot.counts_completions) {
            found.push(self.replication(id, &handlers(), Replicas::Completions(done)));
        }
        if slot.forgets_runs {
            found.push(self.replication(id, &handlers(), Replicas::ForgottenRuns));
        }
        found
    }

    pub(super) fn instances_of_processes(&self) -> Vec<Replication> {
        let instances = |(&first, &overflow): (&FrameId, &PlaceId)| {
            let copies = self.frames.copies_of_process(first);
            let places: Vec<_> = copies
                .map(|frame| self.frames.all[frame].all_places())
                .collect();
            let nodes = self.frames.all[first].nodes;
            let start = NodeId::new(self.net.places[overflow].element.index());
            let copies = Copies {
                demand: Demand::Trigger,
                capacity: places.len() as u32,
                places,
                overflow,
            };
            self.replication(
                start,
                &Region::of(&self.shape, nodes.iter().copied()),
                Replicas::Copies(copies),
            )
        };
        self.frames
            .process_overflows
            .iter()
            .map(instances)
            .collect()
    }

    fn tokens_on(&self, frame: FrameId, side: &SidePath) -> Vec<PlaceId> {
        let mut tokens = Vec::new();
        for &node in &side.path {
            tokens.extend(self.inputs(frame, node));
            tokens.extend(self.frames.inside(frame, node));
        }
        tokens
    }

    /// The branches that a fork starts again and again, and that go their own way whatever the
    /// variables are.
    fn offshoots(&self, frame: FrameId, fork: NodeId) -> Vec<Replication> {
        let node = &self.model.nodes[fork];
        let is_fork =
            node.outgoing.len() > 1 && matches!(node.gateway(), None | Some(Gateway::Parallel));
        if !is_fork || !self.shape.paths.is_loop_exit(fork) {
            return Vec::new();
        }
        let offshoot = |&flow: &FlowId| {
            let side = SidePath::of(&self.shape, self.model.flows[flow].target);
            let mut flows = side
                .region
                .nodes
                .iter()
                .flat_map(|&node| &self.model.nodes[node].outgoing);
            let reads_data =
                flows.any(|&flow| self.data.guides(self.model, self.model.flows[flow].source));
            let entry = self
                .frames
                .flow(frame, flow)
                .filter(|_| side.is_closed() && !side.contains(fork) && !reads_data)?;
            let offshoot = Replicas::Offshoot(Offshoot {
                entry,
                tokens: self.tokens_on(frame, &side),
            });
            let coupling = side.coupling(&self.messages, self.data);
            Some(Replication {
                coupling,
                ..self.replication(fork, &side.region, offshoot)
            })
        };
        node.outgoing.iter().filter_map(offshoot).collect()
    }

    fn side_path(
        &self,
        frame: FrameId,
        event: NodeId,
        own: &[TransitionId],
        spare: PlaceId,
    ) -> Vec<Replication> {
        let side = SidePath::of(&self.shape, event);
        let tokens = self.tokens_on(frame, &side);
        let firings = own
            .iter()
            .copied()
            .filter(|&id| self.net.transitions[id].label.external)
            .collect();
        let limit = self.shape.firing_limit(event);
        let path = net::SidePath {
            firings,
            tokens,
            is_closed: side.is_closed(),
            is_endless: limit.is_none(),
            spare,
        };
        let whole = Replication {
            coupling: side.coupling(&self.messages, self.data),
            ..self.replication(event, &side.region, Replicas::SidePath(path))
        };
        let runs = self
            .shape
            .paths
            .flowless_predecessors(event)
            .flat_map(|host| &self.frames.slot(frame, host).runs);
        let counters = runs.flat_map(|&run| &self.frames.runs[run].counters);
        let counters =
            counters.filter(|counter| counter.0 == event && limit.is_some_and(|times| times > 1));
        let mut found: Vec<_> = counters
            .map(|counter| Replication {
                replicas: Replicas::RoundsDone(counter.1),
                ..whole.clone()
            })
            .collect();
        found.push(whole);
        found
    }

    /// The copies of an event subprocess, or of an activity that several tokens may reach.
    fn copies_of_activity(
        &self,
        frame: FrameId,
        id: NodeId,
        overflow: PlaceId,
    ) -> Vec<Replication> {
        let (node, slot) = (&self.model.nodes[id], self.frames.slot(frame, id));
        let has_cause_within = |start| self.shape.has_cause_within(&self.messages, start);
        let demand = if !node.is_event_subprocess() {
            Demand::Token
        } else if self.shape.handler_starts(id).any(has_cause_within) {
            Demand::Trigger
        } else {
            Demand::Optional
        };
        let side_events = node
            .boundaries
            .iter()
            .copied()
            .filter(|&event| !self.shape.interrupts(event));
        let nodes = self
            .shape
            .downstream(side_events)
            .into_iter()
            .chain(node.boundaries.iter().copied())
            .chain([id]);
        let region = Region::of(&self.shape, nodes);
        let places: Vec<_> = slot
            .runs
            .iter()
            .map(|&run| self.frames.runs[run].places.clone())
            .collect();
        let copies = Copies {
            demand,
            capacity: places.len() as u32,
            places,
            overflow,
        };
        let counted = slot
            .counter
            .map(|counter| self.replication(id, &region, Replicas::RoundsDone(counter)));
        counted
            .into_iter()
            .chain([self.replication(id, &region, Replicas::Copies(copies))])
            .collect()
    }

    fn open_ended(&self, run: &Run, own: &[TransitionId]) -> Option<Replication> {
        let (spare, unopened) = run.spare.zip(run.unopened)?;
        let adds_one = |&id: &TransitionId| {
            let transition = &self.net.transitions[id];
            matches!(transition.label.phase, Phase::Again | Phase::OPEN_ENDED)
                && transition.gives().any(|place| place == unopened)
        };
        let more = own.iter().copied().filter(adds_one).collect();
        Some(self.replication(
            run.node,
            &Region::of(&self.shape, [run.node]),
            Replicas::OpenEnded { more, spare },
        ))
    }

    /// The instances of a multi-instance activity, or the rounds of a loop.
    fn rounds(&self, run: &Run) -> Option<Replication> {
        let activity = self.model.nodes[run.node].activity()?;
        let replicas = match (activity.repeat, run.overflow) {
            (Repeat::MultiInstance { cardinality, .. }, Some(overflow)) => {
                let left = run.unopened.filter(|_| cardinality.exact().is_some());
                let demand = left.map_or(Demand::Optional, Demand::Cardinality);
                let places = run
                    .bodies
                    .iter()
                    .filter(|body| body.frame.is_some())
                    .map(|body| body.places.clone());
                Replicas::Copies(Copies {
                    demand,
                    capacity: run.capacity,
                    places: places.collect(),
                    overflow,
                })
            }
            (Repeat::MultiInstance { cardinality, .. }, None)
                if cardinality.exact()? > MAX_COUNT =>
            {
                Replicas::RoundsLeft(run.unopened?)
            }
            (Repeat::Loop { maximum, .. }, _) if maximum? > MAX_COUNT => {
                Replicas::RoundsDone(run.rounds?)
            }
            _ => return None,
        };
        let mut found = self.replication(run.node, &Region::of(&self.shape, [run.node]), replicas);
        if found.coupling == Coupling::Independent
            && matches!(activity.completion, Some(Completion::After(2..)))
        {
            found.coupling = Coupling::Mingling;
        }
        Some(found)
    }
}
