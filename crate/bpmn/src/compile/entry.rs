//! The ways in which a token reaches a node, before any trigger that the node waits for.
//!
//! A *way* is a draft that takes the token: from a flow, from the start of a scope, or from the
//! activity that a boundary event leaves. A *handler* is an event subprocess.

use super::Compiler;
use super::catch::waits;
use super::draft::{Draft, multisets};
use super::frames::{Clear, FrameId, Owner, Run};
use super::shape::Starter;
use crate::{ActivityKind, EventPosition, FlowId, Gateway, NodeId};
use faultline_check::net::{Guard, Label, Op, Phase, PlaceId};

impl Compiler<'_> {
    pub(super) fn draft(&self, frame: FrameId, node: NodeId) -> Draft {
        Draft::new(Label::new(
            self.ids.node(node),
            Phase::Fire,
            self.frames.all[frame].instance,
        ))
    }

    /// The places of the node's incoming flows.
    pub(super) fn inputs(&self, frame: FrameId, node: NodeId) -> impl Iterator<Item = PlaceId> {
        let incoming = self.model.nodes[node].incoming.iter();
        incoming.filter_map(move |&flow| self.frames.flow(frame, flow))
    }

    /// One draft per alternative.
    pub(super) fn ways_in(&self, frame: FrameId, id: NodeId) -> Vec<Draft> {
        let mut ways = self.ways_in_without_flow(frame, id);
        let node = &self.model.nodes[id];
        if let Some(quantity) = node.threshold {
            for flows in multisets(&node.incoming, quantity) {
                let places = flows
                    .iter()
                    .filter_map(|&flow| self.frames.flow(frame, flow));
                let mut way = self.draft(frame, id).take_all(places);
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
                for way in self.ways_in(frame, source) {
                    ways.push(self.win_race(way, frame, flow));
                }
            }
            if (!races || self.needs_all_events(source))
                && let Some(place) = self.frames.flow(frame, flow)
            {
                let mut way = self.draft(frame, id).take(place);
                way.label.via.push(self.ids.flow(flow));
                ways.push(way);
            }
        }
        ways.into_iter()
            .map(|way| way.when(self.precondition(frame, id)))
            .collect()
    }

    pub(super) fn ways_in_without_flow(&self, frame: FrameId, id: NodeId) -> Vec<Draft> {
        let node = &self.model.nodes[id];
        let slot = self.frames.slot(frame, id);
        let mut ways = Vec::from_iter(slot.entry.map(|entry| self.draft(frame, id).take(entry)));
        if let Some(EventPosition::Boundary(Some(host))) = node.position() {
            for run in self.frames.runs_of(frame, host) {
                ways.push(self.leave_by_boundary(run, id).when(self.is_working(run)));
            }
        } else if node.starts_instance() {
            ways.extend(self.start(frame, id));
        } else if node.is_event_subprocess() && self.shape.handler_starts(id).next().is_none() {
            let mut way = self.draft(frame, id).when(self.accepts_handlers(frame));
            way.label.non_interrupting = true;
            ways.push(Draft {
                counter: slot.counter,
                ..way
            });
        } else if node.is_unconnected() {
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
        if self.needs_all_events(gateway) {
            for &other in &self.model.nodes[gateway].outgoing {
                if other != flow {
                    way = self.fill(way, frame, other);
                }
            }
        }
        way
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
            .find(|&&(counted, _)| counted == event)
            .map(|&(_, counter)| counter);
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
        let cleared = self.frames.clear(&self.net, draft, &run.places, what);
        cleared.op_on_all(gathered.copied(), Op::Set(0))
    }

    pub(super) fn clear_frame(&self, draft: Draft, frame: FrameId, what: Clear) -> Draft {
        self.frames
            .clear(&self.net, draft, &self.frames.all[frame].places, what)
    }

    /// Also forgets the variables of the frame, which outlive an interrupt.
    pub(super) fn clear_instance(&self, draft: Draft, frame: FrameId, what: Clear) -> Draft {
        self.frames
            .clear(&self.net, draft, &self.frames.all[frame].all_places(), what)
    }

    /// The ways into a node that starts its scope.
    fn start(&self, frame: FrameId, node: NodeId) -> Vec<Draft> {
        let run = self.frames.run_of(frame);
        let holder = run.and_then(|run| self.model.nodes[run.node].activity_kind());
        let starter = match holder {
            Some(ActivityKind::Call(_)) => Starter::Call,
            _ => Starter::Itself,
        };
        if !self.shape.may_start(node, starter) {
            return Vec::new();
        }
        if let Owner::Partners { first } = self.frames.all[frame].owner {
            return self.start_by_partner(first, frame, node);
        }
        if let Some(run) = run
            && holder == Some(ActivityKind::EventSubprocess)
        {
            let mut ways = vec![self.start_handler(run, node)];
            ways.extend(self.handler_overflow(run, node));
            let if_accepted = |way: Draft| way.when(self.accepts_handlers(run.frame));
            return ways.into_iter().map(if_accepted).collect();
        }
        match self.frames.all[frame].start {
            Some(start) => vec![self.draft(frame, node).take(start)],
            None => Vec::new(),
        }
    }

    /// A message starts the lowest idle copy of the process. If none is idle, the last overflows.
    fn start_by_partner(&self, first: FrameId, frame: FrameId, node: NodeId) -> Vec<Draft> {
        let is_busy = |copy| Guard::marked(self.frames.tokens(&self.net, copy));
        let lower = self
            .frames
            .copies_of_process(first)
            .take_while(|&copy| copy != frame);
        let way = self
            .draft(frame, node)
            .when(self.sees_message_ahead(node))
            .when(Guard::all(lower.map(is_busy)))
            .when(!self.setting_up.clone());
        let started =
            self.clear_instance(way.clone().when(!is_busy(frame)), frame, Clear::Bookkeeping);
        let mut ways = vec![self.forget_completed(started, frame)];
        if let Some(&overflow) = self.frames.process_overflows.get(&first)
            && self.frames.copies_of_process(first).last() == Some(frame)
        {
            let mut one_too_many = way.when(is_busy(frame));
            one_too_many.overflow = Some(overflow);
            ways.push(one_too_many);
        }
        ways
    }

    /// Holds when a message waits for one of the receivers that this start event looks out for.
    fn sees_message_ahead(&self, start: NodeId) -> Guard {
        let Some(receivers) = self.model.semantics.start_lookaheads.get(&start) else {
            return Guard::TRUE;
        };
        let channels = receivers
            .iter()
            .flat_map(|&node| self.messages.incoming(node));
        Guard::marked(channels.filter_map(|channel| channel.place))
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
            way = self.clear_frame(way, run.frame, Clear::ButCompensable);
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
        let start = self.frames.all[frame].start?;
        let body = run.bodies.iter().find(|body| body.frame == Some(frame))?;
        let downstream = self.shape.downstream([node]);
        let is_ahead = |other: NodeId| sequential || downstream.contains(&other);
        let mut in_the_way = Vec::new();
        for &other in self.frames.all[frame].nodes {
            if !is_ahead(other) {
                continue;
            }
            for &flow in &self.model.nodes[other].incoming {
                if is_ahead(self.model.flows[flow].source) {
                    in_the_way.extend(self.frames.flow(frame, flow));
                }
            }
            in_the_way.extend(self.frames.inside(frame, other));
        }
        let way = self
            .draft(frame, node)
            .when(Guard::at_least(body.busy, 1))
            .when(Guard::empty(in_the_way));
        Some(way.op(start, Op::Set(0)))
    }
}
