//! The peers as a BPMN collaboration: a pool each, with a task per message and a gateway where a
//! state needs one.
//!
//! A peer in a final state may still get a message, and cannot know by itself that none will come.
//! So it waits beside a *closing event*, which fires only once all peers can stop.

use crate::Choreography;
use faultline_base::xml::Ids;
use faultline_bpmn::{
    Activity, ActivityKind, Endpoint, EventPosition, Gateway, MessageFlow, Model, NodeId, NodeKind,
    Pool, Process, ProcessId, Trigger,
};
use faultline_check::equivalence::{Action, LtsMove, MinimalDfa};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};

/// What the pools share while they are built.
#[derive(Default)]
struct Draft {
    model: Model,
    ids: Ids,
    ends: BTreeMap<Action, EventEnds>,
}

/// The nodes that send an event, and those that receive it.
#[derive(Default)]
struct EventEnds {
    senders: Vec<NodeId>,
    receivers: Vec<NodeId>,
}

/// Builds the process of one peer.
struct PoolBuilder<'a> {
    draft: &'a mut Draft,
    choreography: &'a Choreography,
    peer: usize,
    automaton: &'a MinimalDfa,
    process: ProcessId,
    /// The node that a token enters in each state.
    entries: FxHashMap<u32, NodeId>,
    /// The task for a move, where states can share it.
    tasks: FxHashMap<LtsMove, NodeId>,
    /// Nodes that still lack their flow into a state.
    unconnected: VecDeque<(NodeId, u32)>,
}

/// `automata` has one for each peer of the choreography.
pub fn collaboration(choreography: &Choreography, automata: &[MinimalDfa]) -> Model {
    let mut draft = Draft::default();
    for (peer, automaton) in automata.iter().enumerate() {
        let mut pool = PoolBuilder {
            process: draft.add_pool(&choreography.peers[peer]),
            draft: &mut draft,
            choreography,
            peer,
            automaton,
            entries: FxHashMap::default(),
            tasks: FxHashMap::default(),
            unconnected: VecDeque::new(),
        };
        if is_started_by_message(choreography, peer, automata) {
            pool.add_message_starts();
        } else {
            pool.add_plain_start();
        }
        pool.add_states();
    }
    draft.add_message_flows(choreography);
    draft.model
}

/// Whether it is a peer that some runs never reach, and that can get only one of its first
/// messages. A second one would start a second instance, where the peer leaves it in its mailbox.
pub(crate) fn is_started_by_message(
    choreography: &Choreography,
    peer: usize,
    automata: &[MinimalDfa],
) -> bool {
    let automaton = &automata[peer];
    let firsts = Vec::from_iter(automaton.moves[0].iter().map(|first| first.action));
    let mut senders = firsts
        .iter()
        .map(|&action| choreography.event(action).sender);
    let Some(sender) = senders.next() else {
        return false;
    };
    automaton.is_final[0]
        && sender != peer
        && senders.all(|other| other == sender)
        && !automata[sender].can_repeat(&firsts)
}

impl Draft {
    fn add_pool(&mut self, name: &str) -> ProcessId {
        let process = self.model.processes.push(Process {
            id: self.ids.fresh(&format!("Process_{name}")),
            pool: Some(self.model.pools.next_idx()),
            ..Process::default()
        });
        self.model.pools.push(Pool {
            id: self.ids.fresh(&format!("Pool_{name}")),
            name: name.to_owned(),
            process: Some(process),
            file: 0,
        });
        process
    }

    fn add_message_flows(&mut self, choreography: &Choreography) {
        for (&action, ends) in &self.ends {
            // A task sends on all its message flows. So where several tasks receive an event, only
            // its name joins them.
            let [receiver] = ends.receivers[..] else {
                continue;
            };
            for &sender in &ends.senders {
                self.model.message_flows.push(MessageFlow {
                    id: self.ids.fresh("MessageFlow"),
                    name: choreography.event(action).message.clone(),
                    source: Endpoint::Node(sender),
                    target: Endpoint::Node(receiver),
                });
            }
        }
    }
}

impl PoolBuilder<'_> {
    fn add_plain_start(&mut self) {
        let start = self.add_node("", NodeKind::event(EventPosition::Start, Vec::new()));
        self.unconnected.push_back((start, 0));
    }

    fn add_message_starts(&mut self) {
        for &first in &self.automaton.moves[0] {
            let trigger = Trigger::Message(Some(self.choreography.event_name(first.action)));
            let kind = NodeKind::event(EventPosition::Start, vec![trigger]);
            let start = self.add_node(&self.choreography.event(first.action).message, kind);
            self.assign(start, first);
        }
    }

    fn add_states(&mut self) {
        while let Some((source, state)) = self.unconnected.pop_front() {
            if !self.entries.contains_key(&state) {
                let entry = self.add_state(state);
                self.entries.insert(state, entry);
            }
            self.connect(source, self.entries[&state]);
        }
    }

    /// Returns the node that a token enters.
    fn add_state(&mut self, state: u32) -> NodeId {
        let moves = &self.automaton.moves[state as usize];
        let is_final = self.automaton.is_final[state as usize];
        match moves[..] {
            [] if is_final => return self.add_end(),
            [] => return self.add_dead_end(),
            [only] if !is_final => return self.shared_task(only),
            _ => {}
        }
        let is_race = is_final || moves.iter().any(|&next| !self.sends(next));
        let kind = if is_race {
            Gateway::RACE
        } else {
            Gateway::Exclusive
        };
        let gateway = self.add_node("", NodeKind::Gateway(kind));
        for &next in moves {
            if !self.sends(next) {
                let task = self.add_task(next);
                self.connect(gateway, task);
                continue;
            }
            // Only a catch may follow an event-based gateway.
            let source = if is_race {
                self.add_condition(gateway, "Ready to send")
            } else {
                gateway
            };
            let task = self.shared_task(next);
            self.connect(source, task);
        }
        if is_final {
            let closing = self.add_condition(gateway, "All are done");
            self.draft.model.nodes[closing].is_closing = true;
            let end = self.add_end();
            self.connect(closing, end);
        }
        gateway
    }

    fn add_end(&mut self) -> NodeId {
        self.add_node("", NodeKind::event(EventPosition::End, Vec::new()))
    }

    fn add_condition(&mut self, gateway: NodeId, name: &str) -> NodeId {
        let kind = NodeKind::event(EventPosition::Catch, vec![Trigger::Conditional]);
        let event = self.add_node(name, kind);
        self.connect(gateway, event);
        event
    }

    /// Where the choreography itself is stuck: a join that gets only one of its two tokens.
    fn add_dead_end(&mut self) -> NodeId {
        let split = self.add_node("", NodeKind::Gateway(Gateway::Exclusive));
        let join = self.add_node("Stuck", NodeKind::Gateway(Gateway::Parallel));
        self.connect(split, join);
        self.connect(split, join);
        split
    }

    fn shared_task(&mut self, next: LtsMove) -> NodeId {
        if let Some(&task) = self.tasks.get(&next) {
            return task;
        }
        let task = self.add_task(next);
        self.tasks.insert(next, task);
        task
    }

    fn add_task(&mut self, next: LtsMove) -> NodeId {
        let (verb, kind) = if self.sends(next) {
            ("Send", ActivityKind::Send)
        } else {
            ("Receive", ActivityKind::Receive { instantiate: false })
        };
        let activity = Activity {
            kind,
            message: Some(self.choreography.event_name(next.action)),
            ..Activity::default()
        };
        let name = format!("{verb} {}", self.choreography.event(next.action).message);
        let task = self.add_node(&name, NodeKind::Activity(activity));
        self.assign(task, next);
        task
    }

    /// Notes that the node makes this move.
    fn assign(&mut self, node: NodeId, next: LtsMove) {
        let sends = self.sends(next);
        let ends = self.draft.ends.entry(next.action).or_default();
        if sends {
            ends.senders.push(node);
        } else {
            ends.receivers.push(node);
        }
        self.unconnected.push_back((node, next.to));
    }

    fn sends(&self, next: LtsMove) -> bool {
        self.choreography.event(next.action).sender == self.peer
    }

    fn add_node(&mut self, name: &str, kind: NodeKind) -> NodeId {
        let peer = &self.choreography.peers[self.peer];
        let stem = if name.is_empty() {
            kind.standard_tag()
        } else {
            name
        };
        let id = self.draft.ids.fresh(&format!("{peer}_{stem}"));
        self.draft
            .model
            .add_standard_node(id, name, kind, self.process)
    }

    fn connect(&mut self, source: NodeId, target: NodeId) {
        let id = self.draft.ids.fresh("Flow");
        self.draft.model.connect(id, source, target);
    }
}
