//! The peers as a BPMN collaboration: a pool each, with a task per message and a gateway where a
//! state needs one.
//!
//! A peer in a final state may still get a message, and cannot know by itself that none will come.
//! So it waits beside a *closing event*, which fires only once all peers can stop; see
//! `compile/closing.rs`.

use super::Choreography;
use faultline_base::xml::Ids;
use faultline_bpmn::*;
use faultline_check::equivalence::{Action, LtsMove, MinimalDfa};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

struct Builder<'a> {
    stage: &'a Choreography,
    model: Model,
    ids: Ids,
    /// For each event, the nodes that send it and those that receive it.
    ends: BTreeMap<Action, [Vec<NodeId>; 2]>,
}

/// One peer's process, while it is built.
struct Peer<'a> {
    index: usize,
    automaton: &'a MinimalDfa,
    process: ProcessId,
    /// The node that a token enters in each state.
    entries: FxHashMap<u32, NodeId>,
    /// The task for a move, where states can share it.
    tasks: FxHashMap<LtsMove, NodeId>,
    /// Nodes that still lack their flow into a state.
    open: Vec<(NodeId, u32)>,
}

/// `automata` has one for each peer of the stage.
pub fn collaboration(stage: &Choreography, automata: &[MinimalDfa]) -> Model {
    let mut builder = Builder {
        stage,
        model: Model::default(),
        ids: Ids::default(),
        ends: BTreeMap::new(),
    };
    (0..automata.len()).for_each(|index| builder.peer(index, automata));
    let Builder {
        mut model,
        mut ids,
        ends,
        ..
    } = builder;
    for (action, [senders, receivers]) in ends {
        // A task sends on all its message flows. So where several tasks receive an event, only its
        // name joins them.
        let [target] = receivers[..] else { continue };
        for source in senders {
            let (id, name) = (
                ids.fresh("MessageFlow"),
                stage.event(action).message.clone(),
            );
            model.message_flows.push(MessageFlow {
                id,
                name,
                source: Endpoint::Node(source),
                target: Endpoint::Node(target),
            });
        }
    }
    model
}

/// Whether it is a peer that some runs never reach, and that can get only one of its first
/// messages. A second one would start a second instance, where the peer leaves it in its mailbox.
pub(super) fn is_started_by_message(
    stage: &Choreography,
    peer: usize,
    automata: &[MinimalDfa],
) -> bool {
    let firsts = Vec::from_iter(automata[peer].moves[0].iter().map(|it| it.action));
    let Some(sender) = firsts.first().map(|&action| stage.event(action).sender) else {
        return false;
    };
    automata[peer].is_final[0]
        && sender != peer
        && firsts
            .iter()
            .all(|&action| stage.event(action).sender == sender)
        && !automata[sender].can_repeat(&firsts)
}

impl Builder<'_> {
    fn peer(&mut self, index: usize, automata: &[MinimalDfa]) {
        let (name, automaton) = (&self.stage.peers[index], &automata[index]);
        let (id, pool) = (
            self.ids.fresh(&format!("Process_{name}")),
            Some(self.model.pools.next_idx()),
        );
        let process = self.model.processes.push(Process {
            id,
            pool,
            ..Process::default()
        });
        let id = self.ids.fresh(&format!("Pool_{name}"));
        self.model.pools.push(Pool {
            id,
            name: name.clone(),
            process: Some(process),
            file: 0,
        });
        let (entries, tasks, open) = Default::default();
        let mut peer = Peer {
            index,
            automaton,
            process,
            entries,
            tasks,
            open,
        };
        if is_started_by_message(self.stage, index, automata) {
            for &next in &automaton.moves[0] {
                let kind = NodeKind::event(
                    EventPosition::Start,
                    vec![Trigger::Message(Some(self.stage.event_name(next.action)))],
                );
                let start = self.node(
                    &peer,
                    "startEvent",
                    &self.stage.event(next.action).message,
                    kind,
                );
                self.ends.entry(next.action).or_default()[1].push(start);
                peer.open.push((start, next.to));
            }
        } else {
            let start = self.node(
                &peer,
                "startEvent",
                "",
                NodeKind::event(EventPosition::Start, Vec::new()),
            );
            peer.open.push((start, 0));
        }
        let mut done = 0;
        while let Some(&(source, state)) = peer.open.get(done) {
            let entry = peer
                .entries
                .get(&state)
                .copied()
                .unwrap_or_else(|| self.state(&mut peer, state));
            peer.entries.insert(state, entry);
            self.flow(source, entry);
            done += 1;
        }
    }

    fn sends(&self, peer: &Peer, next: LtsMove) -> bool {
        self.stage.event(next.action).sender == peer.index
    }

    fn node(&mut self, peer: &Peer, tag: &str, name: &str, kind: NodeKind) -> NodeId {
        let id = self.ids.fresh(&format!(
            "{}_{}",
            self.stage.peers[peer.index],
            if name.is_empty() { tag } else { name }
        ));
        self.model
            .add_node(Node::new(id, name.to_owned(), tag, kind, peer.process))
    }

    fn flow(&mut self, source: NodeId, target: NodeId) {
        let id = self.ids.fresh("Flow");
        self.model.add_flow(Flow {
            id,
            name: String::new(),
            source,
            target,
            condition: None,
        });
    }

    fn state(&mut self, peer: &mut Peer, state: u32) -> NodeId {
        let (moves, is_final) = (
            &peer.automaton.moves[state as usize],
            peer.automaton.is_final[state as usize],
        );
        let end = |builder: &mut Self, peer: &Peer| {
            builder.node(
                peer,
                "endEvent",
                "",
                NodeKind::event(EventPosition::End, Vec::new()),
            )
        };
        match moves[..] {
            [] if is_final => return end(self, peer),
            [] => return self.dead_end(peer),
            [only] if !is_final => return self.shared_task(peer, only),
            _ => {}
        }
        let races = is_final || moves.iter().any(|&it| !self.sends(peer, it));
        let (tag, kind) = match races {
            true => (
                "eventBasedGateway",
                Gateway::EventBased {
                    instantiate: false,
                    parallel: false,
                },
            ),
            false => ("exclusiveGateway", Gateway::Exclusive),
        };
        let gateway = self.node(peer, tag, "", NodeKind::Gateway(kind));
        for &next in moves {
            if !self.sends(peer, next) {
                let task = self.task(peer, next);
                self.flow(gateway, task);
                continue;
            }
            // Only a catch may follow an event-based gateway.
            let source = if races {
                self.condition(peer, gateway, "Ready to send")
            } else {
                gateway
            };
            let task = self.shared_task(peer, next);
            self.flow(source, task);
        }
        if is_final {
            let (closing, end) = (
                self.condition(peer, gateway, "All are done"),
                end(self, peer),
            );
            self.model.nodes[closing].is_closing = true;
            self.flow(closing, end);
        }
        gateway
    }

    fn condition(&mut self, peer: &Peer, gateway: NodeId, name: &str) -> NodeId {
        let kind = NodeKind::event(EventPosition::Catch, vec![Trigger::Conditional]);
        let event = self.node(peer, "intermediateCatchEvent", name, kind);
        self.flow(gateway, event);
        event
    }

    /// Where the choreography itself is stuck: a join that gets only one of its two tokens.
    fn dead_end(&mut self, peer: &Peer) -> NodeId {
        let split = self.node(
            peer,
            "exclusiveGateway",
            "",
            NodeKind::Gateway(Gateway::Exclusive),
        );
        let join = self.node(
            peer,
            "parallelGateway",
            "Stuck",
            NodeKind::Gateway(Gateway::Parallel),
        );
        self.flow(split, join);
        self.flow(split, join);
        split
    }

    fn shared_task(&mut self, peer: &mut Peer, next: LtsMove) -> NodeId {
        let task = peer
            .tasks
            .get(&next)
            .copied()
            .unwrap_or_else(|| self.task(peer, next));
        *peer.tasks.entry(next).or_insert(task)
    }

    fn task(&mut self, peer: &mut Peer, next: LtsMove) -> NodeId {
        let (happening, sends) = (self.stage.event(next.action), self.sends(peer, next));
        let (tag, verb, kind) = match sends {
            true => ("sendTask", "Send", ActivityKind::Send),
            false => (
                "receiveTask",
                "Receive",
                ActivityKind::Receive { instantiate: false },
            ),
        };
        let activity = Activity {
            kind,
            message: Some(self.stage.event_name(next.action)),
            ..Activity::default()
        };
        let task = self.node(
            peer,
            tag,
            &format!("{verb} {}", happening.message),
            NodeKind::Activity(activity),
        );
        self.ends.entry(next.action).or_default()[usize::from(!sends)].push(task);
        peer.open.push((task, next.to));
        task
    }
}
