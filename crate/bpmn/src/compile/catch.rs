//! What a node waits for, and the transitions of catching events.

use super::Compiler;
use super::draft::{Draft, product};
use super::frames::FrameId;
use super::messages::Messages;
use super::shape::Shape;
use crate::{ActivityKind, FaultRouting, Model, NodeId, Trigger};
use faultline_check::net::{ElementId, Guard, Op, Phase, PlaceId};

/// One alternative that lets a node fire. A throw in the model is none: it puts a token into the
/// event.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// The node waits for nothing.
    Free,
    Message(PlaceId),
    /// The environment acts, by this message flow if one is drawn.
    Outside(Option<ElementId>),
    /// Every trigger of a parallel multiple event has come.
    Gathered,
}

/// Whether the node needs more than a token to fire.
pub fn waits(model: &Model, messages: &Messages, id: NodeId) -> bool {
    let node = &model.nodes[id];
    // The condition of such an event is the model's own business.
    let is_inscribed = node.triggers() == [Trigger::Conditional]
        && model.inscriptions.preconditions.contains_key(&id);
    node.catches() && !node.triggers().is_empty() && !is_inscribed
        || matches!(node.activity_kind(), Some(ActivityKind::Receive { .. }))
        || !messages.incoming(id).is_empty()
}

/// The alternatives that the node waits for.
pub fn ways(shape: &Shape<'_>, messages: &Messages, id: NodeId) -> Vec<Way> {
    let node = &shape.model.nodes[id];
    if !waits(shape.model, messages, id) {
        return vec![if shape.watched(id).is_some() {
            Way::Outside(None)
        } else {
            Way::Free
        }];
    }
    let (channels, triggers) = (messages.incoming(id), node.triggers());
    let thrown = |trigger: &Trigger| shape.is_thrown(id, trigger);
    let several = triggers.len() > 1;
    let needs_all =
        node.event().is_some_and(|event| event.parallel) && channels.len().max(triggers.len()) > 1;
    if needs_all && (messages.has_modelled_sender(id) || triggers.iter().any(thrown)) {
        return vec![Way::Gathered];
    }
    let by_flow = channels.iter().map(|channel| {
        channel
            .place
            .map_or(Way::Outside(Some(channel.element)), Way::Message)
    });
    let by_failing_work = matches!(triggers, [Trigger::Error(_) | Trigger::Escalation(_)])
        && shape.model.semantics.faults == FaultRouting::ByCode;
    let open = |trigger: &Trigger| {
        (by_failing_work || !thrown(trigger))
            && (channels.is_empty() || several && !matches!(trigger, Trigger::Message(_)))
    };
    let outside = triggers.iter().any(open) || triggers.is_empty() && channels.is_empty();
    by_flow
        .chain(outside.then_some(Way::Outside(None)))
        .collect()
}

impl Compiler<'_> {
    /// Extends each draft by each alternative that the node waits for.
    pub(super) fn triggered(&self, drafts: Vec<Draft>, frame: FrameId, node: NodeId) -> Vec<Draft> {
        product(
            drafts,
            &ways(&self.shape, &self.messages, node),
            |mut draft, way| match way {
                Way::Free => self.count_firing(draft),
                Way::Message(place) => self.receive(draft, place),
                Way::Outside(flow) => {
                    draft.label.receives.extend(flow);
                    let may_fail = if flow.is_none() {
                        self.may_fail(&draft, frame, node)
                    } else {
                        Guard::TRUE
                    };
                    self.by_environment(draft.when(may_fail))
                }
                Way::Gathered => {
                    let parts = self.gathered_messages(frame, node).map(|(_, part)| part);
                    parts
                        .chain(self.gathered_signals(frame, node).map(|(_, part)| part))
                        .fold(draft, |draft, part| {
                            draft.when(Guard::at_least(part, 1)).op(part, Op::Set(0))
                        })
                }
            },
        )
    }

    fn receive(&self, mut draft: Draft, place: PlaceId) -> Draft {
        draft.label.receives.push(self.net.places[place].element);
        self.messages.receive(draft, place)
    }

    /// A way that starts a side path is the environment's doing. Any other stays as it is.
    pub(super) fn count_firing(&self, draft: Draft) -> Draft {
        if draft.counter.is_some() {
            self.by_environment(draft)
        } else {
            draft
        }
    }

    /// Marks the step as the environment's, and counts it against the event's limit.
    pub(super) fn by_environment(&self, mut draft: Draft) -> Draft {
        draft.label.external = true;
        let limit = self
            .shape
            .firing_limit(NodeId::new(draft.label.element.index()));
        match draft.counter.zip(limit) {
            Some((_, 0)) => draft.when(Guard::FALSE),
            Some((counter, most)) => draft
                .when(Guard::Within(counter, 0, most - 1))
                .give(counter),
            None => draft,
        }
    }

    /// Each message place of a parallel multiple event, with the place that records its message.
    fn gathered_messages(
        &self,
        frame: FrameId,
        node: NodeId,
    ) -> impl Iterator<Item = (PlaceId, PlaceId)> {
        let parts = self
            .messages
            .incoming(node)
            .iter()
            .zip(&self.frames.slot(frame, node).gathered);
        parts.filter_map(|(channel, &part)| Some((channel.place?, part)))
    }

    pub(super) fn gathered_signals(
        &self,
        frame: FrameId,
        node: NodeId,
    ) -> impl Iterator<Item = (&Trigger, PlaceId)> {
        let parts = self
            .frames
            .slot(frame, node)
            .gathered
            .iter()
            .copied()
            .skip(self.messages.incoming(node).len());
        let parts = self.model.nodes[node].triggers().iter().zip(parts);
        parts.filter(move |(trigger, _)| {
            matches!(trigger, Trigger::Signal(_)) && self.shape.is_thrown(node, trigger)
        })
    }

    pub(super) fn catch_event(&self, frame: FrameId, id: NodeId) -> Vec<Draft> {
        let node = &self.model.nodes[id];
        let ways_in = self.ways_in(frame, id);
        let is_waiting = || Guard::any(ways_in.iter().map(Draft::condition));
        let mut gathering = Vec::new();
        for (message, part) in self.gathered_messages(frame, id) {
            let mut draft = self.receive(self.draft(frame, id), message);
            draft.label.phase = Phase::Begin(1);
            gathering.push(
                draft
                    .when(is_waiting())
                    .when(Guard::empty([part]))
                    .op(part, Op::Set(1)),
            );
        }
        let mut drafts = self.triggered(ways_in, frame, id);
        if self.shape.compensates_from_outside(id) {
            (gathering, drafts) = self.cancel_from_outside(frame, id);
        }
        if let Some(held) = self.frames.slot(frame, id).held {
            let mut caught = self.draft(frame, id).take(held);
            caught.label.phase = Phase::Finish;
            if let [flow] = node.incoming[..]
                && self.races(flow)
            {
                caught
                    .label
                    .completes
                    .push(self.ids.node(self.model.flows[flow].source));
                caught.label.fills.push(self.ids.flow(flow));
            }
            drafts.push(if node.catches_compensation() {
                self.start_compensation(caught, frame, id)
            } else {
                caught
            });
        }
        let handler = node.event().and_then(|event| event.handler);
        let handler_entry = handler.and_then(|handler| self.frames.slot(frame, handler).entry);
        let non_interrupting =
            self.shape.watched(id).is_some() && !self.shape.interrupts(id) && handler.is_none();
        let fired = drafts.into_iter().map(|mut draft| {
            draft.label.non_interrupting = non_interrupting;
            self.pass_on(draft, frame, id).give_all(handler_entry)
        });
        fired.chain(gathering).collect()
    }
}
