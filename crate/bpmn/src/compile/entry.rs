//! The ways in which a token reaches a node, before any trigger that the node waits for.

use super::Compiler;
use super::catch::waits;
use super::draft::{Draft, selections};
use super::frames::{Clear, FrameId, Owner, Run};
use super::shape::{is_event_subprocess, is_start, is_unconnected};
use crate::{ActivityKind, EventPosition, FlowId, Gateway, NodeId};
use faultline_check::net::{Guard, Label, Op, Phase};

impl Compiler<'_> {
    pub(super) fn draft(&self, frame: FrameId, node: NodeId) -> Draft {
        Draft::new(Label::new(
            self.ids.node(node),
            Phase::Fire,
            self.frames.all[frame].instance,
        ))
    }

    /// One draft per alternative.
    pub(super) fn ways_in(&self, frame: FrameId, id: NodeId) -> Vec<Draft> {
        let mut ways = self.ways_in_without_flow(frame, id);
        let node = &self.model.nodes[id];
        if let Some(quantity) = node.threshold {
            for flows in selections(&node.incoming, quantity) {
                let places = flows
                    .iter()
                    .filter_map(|&flow| self.frames.flow(frame, flow));
                let mut way = places.fold(self.draft(frame, id), Draft::take);
                way.label
                    .via
                    .extend(flows.iter().map(|&flow| self.ids.flow(flow)));
                ways.push(way);
            }
            return ways;
        }
        for &flow in &node.incoming {
            let source = self.model.flows[flow].source;
            let races = self.races(flow);
            if races {
                ways.extend(
                    self.ways_in(frame, source)
                        .into_iter()
                        .map(|way| self.win_race(way, frame, flow)),
                );
            }
            if !races || self.needs_all_events(source) {
                ways.extend(self.frames.flow(frame, flow).map(|place| {
                    let mut way = self.draft(frame, id).take(place);
                    way.label.via.push(self.ids.flow(flow));
                    way
                }));
            }
        }
        ways.into_iter()
            .map(|way| self.tested(way, frame, self.model.inscriptions.preconditions.get(&id)))
            .collect()
    }

    pub(super) fn ways_in_without_flow(&self, frame: FrameId, id: NodeId) -> Vec<Draft> {
        let node = &self.model.nodes[id];
        let slot = self.frames.slot(frame, id);
        let mut ways = Vec::from_iter(slot.entry.map(|entry| self.draft(frame, id).take(entry)));
        if let Some(EventPosition::Boundary(Some(host))) = node.position() {
            for &run in &self.frames.slot(frame, host).runs {
                let run = &self.frames.runs[run];
                ways.push(self.leave_by_boundary(run, id).when(self.is_working(run)));
            }
        } else if is_start(node) {
            ways.extend(self.start(frame, id));
        } else if is_event_subprocess(node) && self.shape.handler_starts(id).next().is_none() {
            let mut way = self.draft(frame, id).when(self.accepts_handlers(frame));
            way.label.non_interrupting = true;
            ways.push(Draft {
                counter: slot.counter,
                ..way
            });
        } else if is_unconnected(node) {
            ways.extend(self.ad_hoc_start(frame, id));
        }
        ways
    }

    /// Whether the flow leads from an event-based gateway to a node that fires together with it.
    pub(super) fn races(&self, flow: FlowId) -> bool {
        let flow = &self.model.flows[flow];
        let (source, target) = (
            &self.model.nodes[flow.source],
            &self.model.nodes[flow.target],
        );
        matches!(source.gateway(), Some(Gateway::EventBased { .. }))
            && (source.process, source.parent) == (target.process, target.parent)
            && waits(self.model, &self.messages, flow.target)
    }

    fn needs_all_events(&self, gateway: NodeId) -> bool {
        self.model.nodes[gateway].gateway()
            == Some(Gateway::EventBased {
                instantiate: true,
                parallel: true,
            })
    }

    fn win_race(&self, mut way: Draft, frame: FrameId, flow: FlowId) -> Draft {
        let gateway = self.model.flows[flow].source;
        way.label.element = self.ids.node(self.model.flows[flow].target);
        way.label.completes.push(self.ids.node(gateway));
        way.label.via.push(self.ids.flow(flow));
        way.label.fills.push(self.ids.flow(flow));
        let others = self.model.nodes[gateway]
            .outgoing
            .iter()
            .filter(|&&other| other != flow);
        others
            .filter(|_| self.needs_all_events(gateway))
            .fold(way, |way, &other| self.fill(way, frame, other))
    }

    /// A subprocess is over as soon as its last token is gone, though it completes in a step of its
    /// own. One that waits for a message is not.
    pub(super) fn is_working(&self, run: &Run) -> Guard {
        let only_frame = run
            .bodies
            .first()
            .filter(|_| run.unopened.is_none() && self.messages.incoming(run.node).is_empty())
            .and_then(|body| body.frame);
        let has_tokens =
            only_frame.map(|frame| Guard::marked(self.frames.tokens(&self.net, frame)));
        Guard::at_least(run.running, 1).and(has_tokens.unwrap_or_default())
    }

    pub(super) fn leave_by_boundary(&self, run: &Run, event: NodeId) -> Draft {
        let mut way = self.draft(run.frame, event);
        way.label.instance = run.instance;
        way.counter = run
            .counters
            .iter()
            .find(|counter| counter.0 == event)
            .map(|counter| counter.1);
        if self.shape.interrupts(event) {
            self.stop(way, run, Clear::Everything)
        } else {
            way
        }
    }

    /// Empties the run, and forgets what its parallel multiple boundary events have gathered.
    pub(super) fn stop(&self, draft: Draft, run: &Run, what: Clear) -> Draft {
        let boundaries = self.model.nodes[run.node].boundaries.iter();
        let gathered = boundaries.flat_map(|&event| &self.frames.slot(run.frame, event).gathered);
        gathered.fold(
            self.frames.clear(&self.net, draft, &run.places, what),
            |it, &place| it.op(place, Op::Set(0)),
        )
    }

    fn start(&self, frame: FrameId, node: NodeId) -> Vec<Draft> {
        let (way, copy) = (self.draft(frame, node), &self.frames.all[frame]);
        let holder = self
            .frames
            .run_of(frame)
            .map(|run| &self.model.nodes[run.node]);
        let is_call = holder
            .is_some_and(|holder| matches!(holder.activity_kind(), Some(ActivityKind::Call(_))));
        if !self.shape.may_start(node, is_call) {
            return Vec::new();
        }
        match copy.owner {
            Owner::Partners([first, own]) => {
                let is_busy = |copy| Guard::marked(self.frames.tokens(&self.net, copy));
                let copies = (first.index()..own.index()).map(FrameId::new);
                let lower = Guard::all(
                    copies
                        .filter(|&lower| self.frames.run_of(lower).is_none())
                        .map(is_busy),
                );
                let way = way
                    .when(self.peeked(node))
                    .when(lower)
                    .when(!self.setting_up.clone());
                let is_higher = |owner| matches!(owner, Owner::Partners([same, other]) if same == first && other > own);
                let overflow = self.frames.process_overflows.get(&first).copied();
                let overflow = overflow
                    .filter(|_| !self.frames.all.iter().any(|other| is_higher(other.owner)));
                let beyond = overflow.map(|_| Draft {
                    overflow,
                    ..way.clone().when(is_busy(frame))
                });
                let way = self.frames.clear(
                    &self.net,
                    way.when(!is_busy(frame)),
                    &copy.places,
                    Clear::Notes,
                );
                [self.forget_completed(way, frame)]
                    .into_iter()
                    .chain(beyond)
                    .collect()
            }
            Owner::Run(run)
                if is_event_subprocess(&self.model.nodes[self.frames.runs[run].node]) =>
            {
                let run = &self.frames.runs[run];
                let ways = [self.start_handler(run, node)]
                    .into_iter()
                    .chain(self.handler_overflow(run, node));
                ways.map(|way| way.when(self.accepts_handlers(run.frame)))
                    .collect()
            }
            _ => Vec::from_iter(copy.start.map(|start| way.take(start))),
        }
    }

    /// For the last copy of an event subprocess: the start that finds every copy running.
    pub(super) fn handler_overflow(&self, run: &Run, event: NodeId) -> Option<Draft> {
        let slot = self.frames.slot(run.frame, run.node);
        let is_last = slot
            .runs
            .last()
            .is_some_and(|&last| self.frames.runs[last].running == run.running);
        let overflow = slot
            .overflow
            .filter(|_| is_last && !self.shape.interrupts(event))?;
        let way = Draft::new(Label::new(self.ids.node(event), Phase::Fire, run.instance));
        Some(Draft {
            overflow: Some(overflow),
            counter: slot.counter,
            ..way.when(self.frames.is_full(slot))
        })
    }

    /// A new instance has nothing to compensate.
    pub(super) fn forget_completed(&self, draft: Draft, frame: FrameId) -> Draft {
        self.compensable(frame, None)
            .iter()
            .fold(draft, |draft, target| draft.op(target.done, Op::Set(0)))
    }

    /// Starts this copy of an event subprocess by its start event.
    pub(super) fn start_handler(&self, run: &Run, event: NodeId) -> Draft {
        let mut way = Draft::new(Label::new(self.ids.node(event), Phase::Fire, run.instance));
        if self.shape.interrupts(event) {
            way = self.frames.clear(
                &self.net,
                way,
                &self.frames.all[run.frame].places,
                Clear::ButCompensable,
            );
        } else {
            way = Draft {
                counter: self.frames.slot(run.frame, run.node).counter,
                ..way.when(self.frames.is_free(run))
            };
        }
        way.give(run.running)
    }

    /// A scope starts event subprocesses while it has tokens, until one of them interrupts it.
    fn accepts_handlers(&self, frame: FrameId) -> Guard {
        let handlers = self.frames.all[frame]
            .nodes
            .iter()
            .filter(|&&node| self.shape.is_interrupting_handler(node));
        let running = handlers.flat_map(|&node| self.frames.inside(frame, node));
        Guard::marked(self.frames.tokens(&self.net, frame)).and(Guard::empty(running))
    }

    /// An activity of an ad-hoc subprocess can start again and again, whenever its last token has
    /// left.
    fn ad_hoc_start(&self, frame: FrameId, node: NodeId) -> Option<Draft> {
        let Owner::Run(run) = self.frames.all[frame].owner else {
            return None;
        };
        let run = &self.frames.runs[run];
        let Some(ActivityKind::AdHoc { sequential }) = self.model.nodes[run.node].activity_kind()
        else {
            return None;
        };
        let (start, body) = (
            self.frames.all[frame].start?,
            run.bodies.iter().find(|body| body.frame == Some(frame))?,
        );
        let ahead = self.shape.downstream([node]);
        let is_ahead = |other: &&NodeId| sequential || ahead.contains(other);
        let in_the_way = self.frames.all[frame]
            .nodes
            .iter()
            .filter(is_ahead)
            .flat_map(|&other| {
                let own =
                    |&&flow: &&FlowId| sequential || ahead.contains(&self.model.flows[flow].source);
                let flows = self.model.nodes[other].incoming.iter().filter(own);
                flows
                    .filter_map(move |&flow| self.frames.flow(frame, flow))
                    .chain(self.frames.inside(frame, other))
            });
        let way = self
            .draft(frame, node)
            .when(Guard::at_least(body.busy, 1))
            .when(Guard::empty(in_the_way));
        Some(way.op(start, Op::Set(0)))
    }
}
