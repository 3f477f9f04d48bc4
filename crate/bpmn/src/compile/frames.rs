//! The tree of scope copies, and the places of each.
//!
//! - A [`Frame`] is one copy of the contents of a process or subprocess.
//! - A [`Slot`] has the places of one node in one frame.
//! - A [`Run`] is one copy of an activity that has a running state. It lies in a slot.
//! - A [`Body`] is the part of a run in which a round takes place. That of a subprocess or a call
//!   holds a frame again.
//!
//! The net has room for only so many copies. A step that needs one more marks an *overflow* place
//! instead, so that the checks know that the search was cut short there.
//!
//! Places are added depth first, so everything inside a frame or a run is one range, which an
//! interrupt clears.

mod build;
mod capacity;

pub use build::check_size;

use super::draft::Draft;
use super::trail::TrailFrame;
use crate::{FlowId, NodeId, VariableId};
use crate::{Model, VariableScope};
use faultline_check::net::{Effect, Guard, InstanceId, Net, Op, PlaceId, Role};
use index_vec::{IndexVec, define_index_type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;

define_index_type! { pub struct FrameId = u32; }
define_index_type! { pub struct RunId = u32; }

/// One copy of the contents of a process or subprocess.
pub struct Frame<'a> {
    pub nodes: &'a [NodeId],
    pub owner: Owner,
    pub instance: InstanceId,
    pub places: Range<usize>,
    /// The first place of its variables, which come directly before `places`.
    pub first_variable: usize,
    /// The token that the start events compete for. An ad-hoc subprocess holds it until its first
    /// activity.
    pub start: Option<PlaceId>,
    /// The entries of the nodes that start because the scope has no start event.
    pub implicit: Vec<PlaceId>,
    /// Marked once an activity of an ad-hoc subprocess has completed, so that its completion
    /// condition may hold.
    pub progressed: Option<PlaceId>,
    /// Holds a token while a cancellation from outside waits for its compensation.
    pub cancelling: Option<PlaceId>,
}

#[derive(Clone, Copy)]
pub enum Owner {
    /// A process that starts once.
    Process,
    /// A process that gets an instance per message. `first` is the lowest of its copies.
    Partners {
        first: FrameId,
    },
    Run(RunId),
}

/// One copy of an activity that has a running state.
pub struct Run {
    pub node: NodeId,
    pub frame: FrameId,
    pub instance: InstanceId,
    pub places: Range<usize>,
    pub running: PlaceId,
    /// One, or one per instance of a parallel multi-instance subprocess.
    pub bodies: Vec<Body>,
    /// The rounds or instances that have yet to begin.
    pub unopened: Option<PlaceId>,
    /// The rounds that have completed, where a maximum or a completion condition counts them.
    pub rounds: Option<PlaceId>,
    /// How many rounds can be open at a time, and where one more would go.
    pub capacity: u32,
    pub overflow: Option<PlaceId>,
    /// See [`faultline_check::net::Replicas::OpenEnded`].
    pub spare: Option<PlaceId>,
    /// For each non-interrupting boundary event, how often the environment has triggered it.
    pub counters: Vec<(NodeId, PlaceId)>,
}

pub struct Body {
    /// Counts the rounds that have begun and not completed. It is `running` itself where there is
    /// only one round.
    pub busy: PlaceId,
    pub frame: Option<FrameId>,
    pub places: Range<usize>,
}

/// The places of one node in one frame.
#[derive(Default)]
pub struct Slot {
    /// A token that reached the node without a flow.
    pub entry: Option<PlaceId>,
    /// A token in an event: one that has caught a throw and is about to fire, or one that waits for
    /// compensation.
    pub held: Option<PlaceId>,
    /// A token for which no condition has held.
    pub stalled: Option<PlaceId>,
    /// Counts how often an end event has been reached.
    pub tally: Option<PlaceId>,
    /// The activity has completed, and can be compensated.
    pub done: Option<PlaceId>,
    /// Whether `done` counts, since the activity may complete more than once.
    pub counts_completions: bool,
    /// Where a completion goes that is one too many to count.
    pub uncounted: Option<PlaceId>,
    /// Whether an earlier run of this subprocess would have to be compensated, and is not
    /// remembered.
    pub forgets_runs: bool,
    /// Whether a second token may come while one is here.
    pub is_crowded: bool,
    /// Where one instance, or one token that a signal releases, would go for which the net has no
    /// room.
    pub overflow: Option<PlaceId>,
    /// See [`faultline_check::net::SidePath::spare`].
    pub spare: Option<PlaceId>,
    /// How often the environment has started this event subprocess.
    pub counter: Option<PlaceId>,
    /// For a parallel multiple event, a place per message flow and then per trigger, marked once
    /// that has come. For a complex gateway, a place per incoming flow, marked while it waits for
    /// its reset.
    pub gathered: Vec<PlaceId>,
    pub runs: Vec<RunId>,
    /// Stands for a call that lies deeper than calls are followed.
    pub too_deep: Option<PlaceId>,
}

#[derive(Default)]
pub struct Frames<'a> {
    pub all: IndexVec<FrameId, Frame<'a>>,
    pub runs: IndexVec<RunId, Run>,
    slots: FxHashMap<(FrameId, NodeId), Slot>,
    no_slot: Slot,
    /// A flow's place is in the frame of its target.
    flows: FxHashMap<(FrameId, FlowId), PlaceId>,
    first_copies: FxHashMap<FlowId, PlaceId>,
    done_places: FxHashSet<PlaceId>,
    deep_calls: FxHashSet<PlaceId>,
    /// The place of the first cell of each register, by the frame that holds it and its number.
    pub registers: FxHashMap<(FrameId, usize), PlaceId>,
    /// The overflow of each process that gets an instance per message, by its first copy.
    pub process_overflows: BTreeMap<FrameId, PlaceId>,
    /// The place of each copy of a variable, by the frame that holds it. Those of the whole model
    /// are in none.
    pub variables: FxHashMap<(Option<FrameId>, VariableId), PlaceId>,
}

/// Which of a scope's places are emptied.
#[derive(Clone, Copy, PartialEq)]
pub enum Clear {
    Everything,
    /// All but the record of which activities can be compensated.
    ButCompensable,
    /// As `ButCompensable`, for a scope that has no tokens left: only counters and variables.
    Bookkeeping,
}

/// The scope whose own nodes these are.
fn scope_of(model: &Model, nodes: &[NodeId]) -> Option<VariableScope> {
    let first = &model.nodes[*nodes.first()?];
    Some(first.parent.map_or(
        VariableScope::Process(first.process),
        VariableScope::Subprocess,
    ))
}

impl Frame<'_> {
    pub fn all_places(&self) -> Range<usize> {
        self.first_variable..self.places.end
    }

    /// The places that get a token when the scope begins.
    pub fn first_tokens(&self) -> impl Iterator<Item = PlaceId> {
        self.start.iter().chain(&self.implicit).copied()
    }
}

impl Frames<'_> {
    pub fn slot(&self, frame: FrameId, node: NodeId) -> &Slot {
        self.slots.get(&(frame, node)).unwrap_or(&self.no_slot)
    }

    pub fn run_of(&self, frame: FrameId) -> Option<&Run> {
        if let Owner::Run(run) = self.all[frame].owner {
            Some(&self.runs[run])
        } else {
            None
        }
    }

    /// The copies of an activity.
    pub fn runs_of(&self, frame: FrameId, activity: NodeId) -> impl Iterator<Item = &Run> {
        self.slot(frame, activity)
            .runs
            .iter()
            .map(|&run| &self.runs[run])
    }

    /// The runs that hold the frame, innermost first.
    pub fn runs_around(&self, frame: FrameId) -> impl Iterator<Item = &Run> {
        self.outward(frame).filter_map(|frame| self.run_of(frame))
    }

    /// The frame itself, then those around it.
    pub fn outward(&self, frame: FrameId) -> impl Iterator<Item = FrameId> {
        std::iter::successors(Some(frame), |&frame| {
            self.run_of(frame).map(|run| run.frame)
        })
    }

    /// A flow that wrongly leaves its scope leads to the nearest frame of its target, or else to
    /// the first.
    pub fn flow(&self, frame: FrameId, flow: FlowId) -> Option<PlaceId> {
        self.outward(frame)
            .find_map(|frame| self.flows.get(&(frame, flow)))
            .or(self.first_copies.get(&flow))
            .copied()
    }

    pub fn on_trail(&self, model: &Model, id: FrameId) -> TrailFrame {
        let frame = &self.all[id];
        TrailFrame {
            scope: scope_of(model, frame.nodes),
            around: self.run_of(id).map(|run| run.frame.index()),
            instance: frame.instance,
        }
    }

    /// The places that hold a token while it is in this node.
    pub fn inside(&self, frame: FrameId, node: NodeId) -> impl Iterator<Item = PlaceId> {
        let slot = self.slot(frame, node);
        [slot.entry, slot.held, slot.stalled]
            .into_iter()
            .flatten()
            .chain(slot.runs.iter().map(|&run| self.runs[run].running))
    }

    pub fn tokens(&self, net: &Net, frame: FrameId) -> impl Iterator<Item = PlaceId> {
        self.all[frame]
            .places
            .clone()
            .map(PlaceId::new)
            .filter(|&place| {
                matches!(net.places[place].role, Role::Flow | Role::Inside)
                    || self.deep_calls.contains(&place)
            })
    }

    /// The copies of a process that gets an instance per message, lowest first.
    pub fn copies_of_process(&self, first: FrameId) -> impl Iterator<Item = FrameId> {
        self.all.indices().skip(first.index()).filter(move |&frame| {
            matches!(self.all[frame].owner, Owner::Partners { first: lowest } if lowest == first)
        })
    }

    /// The run is the lowest copy of its activity that does not run.
    pub fn is_free(&self, run: &Run) -> Guard {
        let copies = self.runs_of(run.frame, run.node).map(|copy| copy.running);
        let lower = copies
            .take_while(|&running| running != run.running)
            .map(|running| Guard::at_least(running, 1));
        Guard::all(lower.chain([Guard::empty([run.running])]))
    }

    /// Every copy of the activity runs.
    pub fn is_full(&self, slot: &Slot) -> Guard {
        Guard::all(
            slot.runs
                .iter()
                .map(|&copy| Guard::at_least(self.runs[copy].running, 1)),
        )
    }

    pub fn clear(&self, net: &Net, mut draft: Draft, places: &Range<usize>, what: Clear) -> Draft {
        for place in places.clone().map(PlaceId::new) {
            let (role, effect) = (net.places[place].role, Effect::always(place, Op::Set(0)));
            let kept = what != Clear::Everything && self.done_places.contains(&place)
                || what == Clear::Bookkeeping && role.is_token();
            match role {
                Role::Overflow if !self.deep_calls.contains(&place) => {}
                Role::Tally => draft.observes.push(effect),
                _ if kept => {}
                _ => draft.effects.push(effect),
            }
        }
        draft
    }
}
