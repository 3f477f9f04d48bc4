//! The flow of one choreography as a plain graph of messages and silent points, with its calls
//! written out. Proofs and repairs read it to learn who may send right after whom, without visiting
//! any state.
//!
//! A *gap* is a message after which a peer may send that took no part in it. A *dispute* is a
//! choice whose branches begin with different senders. At either, some peer cannot know that it is
//! its turn.

use crate::interactions::{Interactions, Peer};
use faultline_base::graph::reachable;
use faultline_bpmn::structure::{Entry, Feature, Join, Split, features};
use faultline_bpmn::{FlowId, MAX_NESTING, Model, NodeId, ProcessId, Repeat, Trigger};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// A recursive call is left out, but calls can still multiply.
const MAX_POINTS: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sending {
    pub sender: Peer,
    pub receiver: Peer,
    pub message: String,
}

impl Sending {
    pub fn involves(&self, peer: Peer) -> bool {
        self.sender == peer || self.receiver == peer
    }
}

/// A point that sends has one silent point before it, and one after it.
#[derive(Clone, Debug)]
pub struct OutlinePoint {
    pub node: NodeId,
    pub sending: Option<Sending>,
    /// A token leaves by some of the edges, not by all.
    pub chooses: bool,
    /// A token from any one edge passes, without waiting for the others.
    pub merges: bool,
    /// Each with its sequence flow, if a task can be put on it.
    pub next: Vec<(usize, Option<FlowId>)>,
    pub previous: Vec<usize>,
    /// Who may send the first message from here on.
    pub senders: BTreeSet<Peer>,
}

impl OutlinePoint {
    pub fn is_dispute(&self) -> bool {
        self.chooses && self.senders.len() > 1
    }
}

pub struct Outline<'a> {
    pub model: &'a Model,
    pub interactions: &'a Interactions,
    pub points: Vec<OutlinePoint>,
    /// Whether the graph, as a Petri net, has just the traces of a choreography that is safe and
    /// ends once.
    pub is_exact: bool,
}

/// The points by which a token enters and leaves a node, or the content of one.
#[derive(Clone, Copy)]
struct Ports {
    entry: usize,
    exit: usize,
}

impl<'a> Outline<'a> {
    pub fn new(model: &'a Model, interactions: &'a Interactions, root: ProcessId) -> Self {
        let mut outline = Self {
            model,
            interactions,
            points: Vec::new(),
            is_exact: true,
        };
        outline.add_scope(&model.processes[root].children, &mut Vec::new(), None);
        outline.find_first_senders();
        outline
    }

    /// Each sender is spread back over the silent points before its messages.
    fn find_first_senders(&mut self) {
        let mut messages_by_sender: FxHashMap<Peer, Vec<usize>> = FxHashMap::default();
        for (point, sending) in self.sendings() {
            let messages = messages_by_sender.entry(sending.sender).or_default();
            messages.push(point);
        }
        for (sender, messages) in messages_by_sender {
            let before = reachable(messages, |point| {
                let previous = self.points[point].previous.iter().copied();
                previous.filter(|&point| self.points[point].sending.is_none())
            });
            for point in before {
                self.points[point].senders.insert(sender);
            }
        }
    }

    fn add_point(&mut self, node: NodeId) -> usize {
        self.points.push(OutlinePoint {
            node,
            sending: None,
            chooses: false,
            merges: false,
            next: Vec::new(),
            previous: Vec::new(),
            senders: BTreeSet::new(),
        });
        self.points.len() - 1
    }

    fn add_point_after(&mut self, before: usize, node: NodeId) -> usize {
        let point = self.add_point(node);
        self.connect(before, point);
        point
    }

    fn connect(&mut self, source: usize, target: usize) {
        self.connect_by(source, target, None);
    }

    fn connect_by(&mut self, source: usize, target: usize, flow: Option<FlowId>) {
        self.points[source].next.push((target, flow));
        self.points[target].previous.push(source);
    }

    /// `calls` has the call activities around these nodes. `around` has the points before and after
    /// them, unless they are the whole choreography.
    fn add_scope(&mut self, nodes: &[NodeId], calls: &mut Vec<NodeId>, around: Option<Ports>) {
        let model = self.model;
        let mut ports = FxHashMap::default();
        for &node in nodes {
            ports.insert(node, self.add_node(node, calls));
        }
        // A task that is added to a called choreography would have other players in each call.
        let casts = &self.interactions.casts;
        let has_own_cast = calls.iter().all(|call| !casts.contains_key(call));
        for &node in nodes {
            let is_editable = has_own_cast && model.processes[model.nodes[node].process].file == 0;
            for &flow in &model.nodes[node].outgoing {
                let Some(target) = ports.get(&model.flows[flow].target) else {
                    self.is_exact = false;
                    continue;
                };
                self.connect_by(ports[&node].exit, target.entry, is_editable.then_some(flow));
            }
        }

        let entry = Entry::of(model, nodes);
        let has_start_events = matches!(entry, Entry::StartEvents(_));
        let mut sinks = nodes.to_vec();
        sinks.retain(|&node| model.nodes[node].outgoing.is_empty());
        self.is_exact &= has_start_events
            && sinks.iter().all(|&sink| model.nodes[sink].is_end_event())
            && (around.is_none() || sinks.len() == 1);
        let Some(&first) = entry.nodes().first() else {
            return;
        };
        let start = self.add_point(first);
        self.points[start].chooses = has_start_events && entry.nodes().len() > 1;
        for node in entry.nodes() {
            self.connect(start, ports[node].entry);
        }
        if let Some(around) = around {
            self.connect(around.entry, start);
            for sink in &sinks {
                self.connect(ports[sink].exit, around.exit);
            }
        }
    }

    fn add_node(&mut self, id: NodeId, calls: &mut Vec<NodeId>) -> Ports {
        let model = self.model;
        let node = &model.nodes[id];
        let repeats = node.repeat() != Repeat::Once;
        let entry = self.add_point(id);
        let inputs = node.incoming.len() + usize::from(repeats);
        self.points[entry].merges = inputs > 1 && Join::of(node) != Join::Parallel;
        let mut last = self.add_messages(id, entry, calls);

        let content = model.content(id);
        if calls.contains(&id) || calls.len() > MAX_NESTING || self.points.len() > MAX_POINTS {
            self.is_exact = false;
        } else if !content.is_empty() {
            last = self.add_point(id);
            let outer_calls = calls.len();
            if node.callee().is_some() {
                calls.push(id);
            }
            self.add_scope(content, calls, Some(Ports { entry, exit: last }));
            calls.truncate(outer_calls);
        }
        if repeats {
            last = self.add_point_after(last, id);
            self.points[last].chooses = true;
            self.connect(last, entry);
        }
        let exit = self.add_point_after(last, id);
        self.points[exit].chooses =
            node.outgoing.len() > 1 && Split::of(model, node) != Split::Parallel;
        self.is_exact &= is_petri_transition(model, id);
        Ports { entry, exit }
    }

    /// Adds a task's messages after the point `last`, and returns the new last point.
    fn add_messages(&mut self, task: NodeId, mut last: usize, calls: &[NodeId]) -> usize {
        let interactions = self.interactions;
        for message in interactions.messages.get(&task).into_iter().flatten() {
            let point = self.add_point_after(last, task);
            self.points[point].sending = Some(Sending {
                sender: interactions.player(message.sender, calls),
                receiver: interactions.player(message.receiver, calls),
                message: message.name.clone(),
            });
            last = self.add_point_after(point, task);
        }
        last
    }

    pub fn sendings(&self) -> impl Iterator<Item = (usize, &Sending)> {
        let points = self.points.iter().enumerate();
        points.filter_map(|(index, point)| Some((index, point.sending.as_ref()?)))
    }

    /// The silent point before one that sends.
    pub fn point_before(&self, sending: usize) -> usize {
        self.points[sending].previous[0]
    }

    /// The silent point after one that sends.
    pub fn point_after(&self, sending: usize) -> usize {
        let (after, _) = self.points[sending].next[0];
        after
    }

    /// The id of the node that a point belongs to.
    pub fn node_id(&self, point: usize) -> &str {
        &self.model.nodes[self.points[point].node].id
    }

    /// The points that send first after a silent one.
    pub fn next_sendings(&self, start: usize) -> Vec<(usize, &Sending)> {
        self.nearest_sendings(start, |point| {
            point.next.iter().map(|&(next, _)| next).collect()
        })
    }

    /// The points that send last before a silent one.
    pub fn previous_sendings(&self, start: usize) -> Vec<(usize, &Sending)> {
        self.nearest_sendings(start, |point| point.previous.clone())
    }

    /// The search is depth-first, and repairs break their ties by its order.
    fn nearest_sendings(
        &self,
        start: usize,
        neighbors: fn(&OutlinePoint) -> Vec<usize>,
    ) -> Vec<(usize, &Sending)> {
        let mut seen = FxHashSet::from_iter([start]);
        let mut open = vec![start];
        let mut found = Vec::new();
        while let Some(index) = open.pop() {
            let point = &self.points[index];
            match &point.sending {
                Some(sending) => found.push((index, sending)),
                None => open.extend(
                    neighbors(point)
                        .into_iter()
                        .filter(|&next| seen.insert(next)),
                ),
            }
        }
        found
    }

    /// Each point that sends, with a peer that may send next though it took no part.
    pub fn gaps(&self) -> impl Iterator<Item = (usize, Peer)> {
        self.sendings().flat_map(move |(index, sending)| {
            let senders = self.points[self.point_after(index)].senders.iter();
            senders
                .filter(|&&peer| !sending.involves(peer))
                .map(move |&peer| (index, peer))
        })
    }

    /// The choices whose branches begin with different senders.
    pub fn disputes(&self) -> impl Iterator<Item = usize> {
        (0..self.points.len()).filter(|&index| self.points[index].is_dispute())
    }
}

/// Whether the node moves tokens as the transitions of a Petri net do, and as its points show.
fn is_petri_transition(model: &Model, node: NodeId) -> bool {
    let is_shown = |feature: Feature| match feature {
        Feature::Subprocess | Feature::Call => true,
        Feature::Trigger(trigger) => matches!(trigger, Trigger::Timer | Trigger::Conditional),
        Feature::Repetition(repeat) => matches!(
            repeat,
            Repeat::Loop {
                test_before: false,
                maximum: None
            }
        ),
        Feature::TokenCount | Feature::Closing | Feature::FlowFromEnd => true,
        Feature::Messaging
        | Feature::SpecialSubprocess
        | Feature::EarlyCompletion
        | Feature::AllEvents
        | Feature::OutsideFlow
        | Feature::Instantiation
        | Feature::DefaultFlow
        | Feature::Inscription
        | Feature::FlowIntoStart
        | Feature::FlowAcrossScopes => false,
    };
    let is_local = match Split::of(model, &model.nodes[node]) {
        Split::Exclusive | Split::EventBased | Split::Parallel => true,
        Split::Inclusive | Split::Conditional => false,
    };
    is_local && features(model, node).into_iter().all(is_shown)
}
