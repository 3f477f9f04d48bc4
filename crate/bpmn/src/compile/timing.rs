//! When an activity does what, and how many rounds it has.
//!
//! An activity that runs has rounds: one, one per pass of its loop, or one per instance. A round
//! opens and closes, and the last one to close completes the activity.

use super::catch::waits;
use super::messages::Messages;
use super::options::MAX_COUNT;
use super::shape::Shape;
use crate::{ActivityKind, Cardinality, Completion, FlowId, Gateway, NodeId, Repeat};

#[derive(Clone, Copy)]
pub struct Timing {
    /// Whether it has a running state.
    pub runs: bool,
    pub repeat: Repeat,
    pub completion: Option<Completion>,
    /// Whether each round has a frame of its own.
    pub side_by_side: bool,
    /// Whether it may have any number of instances. Each step then chooses whether more follow.
    pub is_open_ended: bool,
    pub receives_first: bool,
    pub sends_first: bool,
    /// Whether a round does anything before it closes.
    pub opens: bool,
    /// Whether even the first round opens in a step after the beginning.
    pub opens_late: bool,
    /// The user's bound on instances.
    max_instances: Option<u32>,
}

impl Timing {
    pub fn of(shape: &Shape<'_>, messages: &Messages, id: NodeId) -> Option<Self> {
        let (model, node) = (shape.model, &shape.model.nodes[id]);
        let activity = node.activity()?;
        let is_handler = node.is_event_subprocess();
        let repeat = if is_handler {
            Repeat::Once
        } else {
            activity.repeat
        };
        let is_scope = !shape.model.content(id).is_empty();
        let sends = !messages.outgoing(id).is_empty();
        let waits = waits(model, messages, id);
        let has_boundary = node
            .boundaries
            .iter()
            .any(|&event| !model.nodes[event].catches_compensation());
        let runs = is_scope || has_boundary || sends && waits || repeat != Repeat::Once;
        let from_race = |&flow: &FlowId| {
            matches!(
                model.nodes[model.flows[flow].source].gateway(),
                Some(Gateway::EventBased { .. })
            )
        };
        let answers = sends && matches!(activity.kind, ActivityKind::Receive { .. });
        let begins_by_message = node.starts_instance() || node.incoming.iter().any(from_race);
        let receives_first = runs && waits && (answers || begins_by_message);
        // Its boundary events are armed while it waits, so it takes its message in a round of its
        // own.
        let opens_late = receives_first && has_boundary && !begins_by_message;
        let one_round = Repeat::MultiInstance {
            sequential: true,
            cardinality: Cardinality::Exactly(1),
        };
        let repeat = if opens_late && repeat == Repeat::Once {
            one_round
        } else {
            repeat
        };
        // An activity that waits for an answer, itself or through what it holds, must have asked
        // first.
        let awaits_answer = || {
            waits
                || shape.holds_any(shape.model.content(id), |inner| {
                    messages.has_modelled_sender(inner)
                })
        };
        let sends_first = runs && sends && !receives_first && !is_handler && awaits_answer();
        let max_instances = shape.options.instances;
        let is_unstated = match repeat {
            Repeat::MultiInstance { cardinality, .. } => cardinality.exact().is_none(),
            _ => false,
        };
        Some(Self {
            runs,
            repeat,
            completion: activity
                .completion
                .filter(|_| matches!(activity.repeat, Repeat::MultiInstance { .. })),
            side_by_side: is_scope
                && matches!(
                    repeat,
                    Repeat::MultiInstance {
                        sequential: false,
                        ..
                    }
                ),
            is_open_ended: is_unstated && max_instances.is_none(),
            receives_first,
            sends_first,
            opens: is_scope || receives_first || sends_first || repeat == Repeat::Once,
            opens_late,
            max_instances,
        })
    }

    /// The numbers of rounds that it can begin with. A loop adds rounds as it goes, and so does an
    /// open-ended activity.
    pub fn counts(&self) -> Vec<u32> {
        let some = 1..=self.max_instances.unwrap_or(1);
        match self.repeat {
            Repeat::Once
            | Repeat::Loop {
                test_before: false, ..
            } => vec![1],
            Repeat::Loop {
                test_before: true, ..
            } => vec![1, 0],
            Repeat::MultiInstance {
                cardinality: Cardinality::Exactly(count),
                ..
            } => vec![count],
            Repeat::MultiInstance {
                cardinality: Cardinality::Unstated,
                ..
            } => some.collect(),
            Repeat::MultiInstance {
                cardinality: Cardinality::Computed,
                ..
            } => some.chain([0]).collect(),
        }
    }

    pub fn most_rounds(&self) -> u32 {
        self.counts().into_iter().max().unwrap_or(1)
    }

    /// Whether several rounds can be open at a time.
    pub fn overlaps(&self) -> bool {
        self.opens
            && matches!(
                self.repeat,
                Repeat::MultiInstance {
                    sequential: false,
                    ..
                }
            )
    }

    /// Whether a step that opens a round also chooses if another is to follow.
    pub fn may_announce_more(&self) -> bool {
        self.is_open_ended && self.overlaps()
    }

    /// Whether more rounds may be open at a time than the net has room for, so that they open one
    /// by one.
    pub fn outgrows_net(&self) -> bool {
        self.may_announce_more() || self.side_by_side && self.most_rounds() > MAX_COUNT
    }

    /// The number of completed rounds after which it ends, whatever else is left.
    pub fn round_limit(&self) -> Option<u32> {
        match (self.repeat, self.completion) {
            (Repeat::Loop { maximum, .. }, _) => maximum,
            (_, Some(Completion::After(count))) => Some(count),
            _ => None,
        }
    }
}
