//! The flow of one choreography as a plain graph of messages and silent points, with its calls
//! written out. Proofs and repairs read it to learn who may send right after whom, without visiting
//! any state.

use super::script::{Interactions, Peer};
use faultline_bpmn::{
    ActivityKind, EventPosition, FlowId, Gateway, MAX_NESTING, Model, Node, NodeId, ProcessId,
    Repeat, Trigger,
};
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

/// Two points that send are never neighbors.
#[derive(Clone, Debug)]
pub struct Point {
    pub node: NodeId,
    pub sending: Option<Sending>,
    /// A token leaves by some of the ways, not by all.
    pub chooses: bool,
    /// A token from any one way passes, without waiting for the others.
    pub merges: bool,
    /// Each with its sequence flow, if a task can be put on it.
    pub next: Vec<(usize, Option<FlowId>)>,
    pub previous: Vec<usize>,
    /// Who may send the first message from here on.
    pub senders: BTreeSet<Peer>,
}

pub struct Outline<'a> {
    pub model: &'a Model,
    pub script: &'a Interactions,
    pub points: Vec<Point>,
    /// Whether the graph, as a Petri net, has just the traces of a choreography that is safe and
    /// ends once.
    pub is_exact: bool,
}

impl<'a> Outline<'a> {
    pub fn new(model: &'a Model, script: &'a Interactions, root: ProcessId) -> Self {
        let mut outline = Self {
            model,
            script,
            points: Vec::new(),
            is_exact: true,
        };
        outline.scope(&model.processes[root].children, &mut Vec::new(), None);
        for start in 0..outline.points.len() {
            let Some(sender) = outline.points[start].sending.as_ref().map(|it| it.sender) else {
                continue;
            };
            outline.points[start].senders.insert(sender);
            let mut open = outline.points[start].previous.clone();
            while let Some(at) = open.pop() {
                if outline.points[at].sending.is_none() && outline.points[at].senders.insert(sender)
                {
                    open.extend(&outline.points[at].previous);
                }
            }
        }
        outline
    }

    fn add(&mut self, node: NodeId, after: Option<usize>) -> usize {
        let (next, previous, senders) = Default::default();
        self.points.push(Point {
            node,
            sending: None,
            chooses: false,
            merges: false,
            next,
            previous,
            senders,
        });
        let point = self.points.len() - 1;
        after
            .into_iter()
            .for_each(|before| self.link(before, point, None));
        point
    }

    fn link(&mut self, from: usize, to: usize, flow: Option<FlowId>) {
        self.points[from].next.push((to, flow));
        self.points[to].previous.push(from);
    }

    /// `around` is the activity that holds these nodes, with the points before and after them.
    fn scope(&mut self, nodes: &[NodeId], calls: &mut Vec<NodeId>, around: Option<(usize, usize)>) {
        let model = self.model;
        let ends: FxHashMap<NodeId, (usize, usize)> = nodes
            .iter()
            .map(|&node| (node, self.node(node, calls)))
            .collect();
        let is_editable = calls
            .iter()
            .all(|call| !self.script.casts.contains_key(call));
        for (flow, drawn) in nodes
            .iter()
            .flat_map(|&it| &model.nodes[it].outgoing)
            .map(|&it| (it, &model.flows[it]))
        {
            let is_editable =
                is_editable && model.processes[model.nodes[drawn.source].process].file == 0;
            match ends.get(&drawn.target) {
                Some(target) => {
                    self.link(ends[&drawn.source].1, target.0, is_editable.then_some(flow))
                }
                None => self.is_exact = false,
            }
        }
        let those = |test: fn(&Node) -> bool| {
            Vec::from_iter(nodes.iter().copied().filter(|&it| test(&model.nodes[it])))
        };
        let (events, sinks) = (
            those(|it| it.position() == Some(EventPosition::Start)),
            those(|it| it.outgoing.is_empty()),
        );
        let starts = if events.is_empty() {
            those(|it| it.incoming.is_empty())
        } else {
            events.clone()
        };
        self.is_exact &= sinks
            .iter()
            .all(|&sink| model.nodes[sink].position() == Some(EventPosition::End));
        self.is_exact &= events
            .iter()
            .all(|&start| model.nodes[start].incoming.is_empty());
        self.is_exact &= !events.is_empty() && (around.is_none() || sinks.len() == 1);
        let Some(&first) = starts.first() else { return };
        let entry = self.add(first, around.map(|(before, _)| before));
        self.points[entry].chooses = events.len() > 1;
        starts
            .iter()
            .for_each(|start| self.link(entry, ends[start].0, None));
        for (sink, (_, after)) in sinks.iter().flat_map(|sink| Some(sink).zip(around)) {
            self.link(ends[sink].1, after, None);
        }
    }

    /// The points by which a token enters and leaves the node.
    fn node(&mut self, id: NodeId, calls: &mut Vec<NodeId>) -> (usize, usize) {
        let (model, node) = (self.model, &self.model.nodes[id]);
        let repeat = node
            .activity()
            .map_or(Repeat::Once, |activity| activity.repeat);
        let entry = self.add(id, None);
        let ways_in = node.incoming.len() + usize::from(repeat != Repeat::Once);
        self.points[entry].merges = ways_in > 1 && node.gateway() != Some(Gateway::Parallel);
        let mut last = entry;
        for message in self.script.messages.get(&id).into_iter().flatten() {
            let [sender, receiver] =
                [message.sender, message.receiver].map(|peer| self.script.player(peer, calls));
            let point = self.add(id, Some(last));
            self.points[point].sending = Some(Sending {
                sender,
                receiver,
                message: message.name.clone(),
            });
            last = self.add(id, Some(point));
        }
        let (content, is_call) = match node.activity_kind() {
            Some(ActivityKind::Call(Some(callee))) => (&model.processes[callee].children, true),
            _ => (&node.children, false),
        };
        if calls.contains(&id) || calls.len() > MAX_NESTING || self.points.len() > MAX_POINTS {
            self.is_exact = false;
        } else if !content.is_empty() {
            last = self.add(id, None);
            calls.extend(is_call.then_some(id));
            self.scope(content, calls, Some((entry, last)));
            calls.truncate(calls.len() - usize::from(is_call));
        }
        if repeat != Repeat::Once {
            last = self.add(id, Some(last));
            self.points[last].chooses = true;
            self.link(last, entry, None);
        }
        let exit = self.add(id, Some(last));
        let is_conditional = node.activity().is_some()
            && node
                .outgoing
                .iter()
                .any(|&it| model.flows[it].condition.is_some());
        let splits = is_conditional
            || node
                .gateway()
                .is_some_and(|gateway| gateway != Gateway::Parallel);
        self.points[exit].chooses = splits && node.outgoing.len() > 1;
        self.is_exact &= !is_conditional && is_plain(node, repeat);
        (entry, exit)
    }

    pub fn sendings(&self) -> impl Iterator<Item = (usize, &Sending)> {
        self.points
            .iter()
            .enumerate()
            .filter_map(|(at, point)| Some((at, point.sending.as_ref()?)))
    }

    /// The points that send and lie nearest to a silent one, before it or after it.
    pub fn nearest(&self, start: usize, forward: bool) -> Vec<(usize, &Sending)> {
        let (mut seen, mut open, mut found) =
            (FxHashSet::from_iter([start]), vec![start], Vec::new());
        while let Some(at) = open.pop() {
            let point = &self.points[at];
            match &point.sending {
                Some(sending) => found.push((at, sending)),
                None if forward => open.extend(
                    point
                        .next
                        .iter()
                        .map(|it| it.0)
                        .filter(|&it| seen.insert(it)),
                ),
                None => open.extend(point.previous.iter().copied().filter(|&it| seen.insert(it))),
            }
        }
        found
    }

    /// Each point that sends, with a peer that may send next though it took no part.
    pub fn gaps(&self) -> impl Iterator<Item = (usize, Peer)> {
        self.sendings().flat_map(move |(at, sending)| {
            let next = self.points[at]
                .next
                .iter()
                .flat_map(|&(next, _)| &self.points[next].senders);
            next.filter(|&&peer| !sending.involves(peer))
                .map(move |&peer| (at, peer))
        })
    }

    /// The choices whose ways begin with different senders.
    pub fn disputes(&self) -> impl Iterator<Item = usize> {
        (0..self.points.len())
            .filter(|&at| self.points[at].chooses && self.points[at].senders.len() > 1)
    }
}

/// Whether the node moves tokens as a transition of a Petri net does.
fn is_plain(node: &Node, repeat: Repeat) -> bool {
    let is_waiting = |trigger: &Trigger| matches!(trigger, Trigger::Timer | Trigger::Conditional);
    let is_race = node.gateway()
        == Some(Gateway::EventBased {
            instantiate: false,
            parallel: false,
        });
    let is_simple = |kind| {
        matches!(
            kind,
            ActivityKind::Task | ActivityKind::Subprocess | ActivityKind::Call(_)
        )
    };
    matches!(
        repeat,
        Repeat::Once
            | Repeat::Loop {
                test_before: false,
                maximum: None
            }
    ) && (is_race
        || matches!(
            node.gateway(),
            None | Some(Gateway::Exclusive | Gateway::Parallel)
        ))
        && node
            .activity()
            .is_none_or(|activity| is_simple(activity.kind) && !activity.for_compensation)
        && node.triggers().iter().all(is_waiting)
        && !matches!(node.position(), Some(EventPosition::Boundary(_)))
        && (node.gateway().is_some() || node.default.is_none() || node.outgoing.len() == 1)
}
