//! The control-flow graph of a program.
//!
//! Each moment of a node is a chain of *points*: one per operation, and one for its end. Further
//! points, *hubs*, only join edges. Every sequence of operations that one token can cause is a path.
//! No edge leads from one process into another: what a call passes is read at a hub of the one, and
//! arrives at a point of the other.

use crate::data::conditions::Conditions;
use crate::data::program::{Moment, Program, has_flow_moments};
use crate::structure::TokenPaths;
use crate::*;
use faultline_base::graph::strong_components;
use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, define_index_type, index_vec};
use rustc_hash::FxHashMap;

define_index_type! { pub struct PointId = u32; }

#[derive(Clone, Debug, Default)]
pub struct Point {
    pub node: Option<NodeId>,
    pub moment: Option<Moment>,
    /// Among the moment's operations. At the end of the moment it is their number.
    pub position: usize,
    pub successors: Vec<PointId>,
    pub predecessors: Vec<PointId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Chain {
    pub first: PointId,
    pub last: PointId,
}

#[derive(Debug, Default)]
pub struct Graph {
    pub points: IndexVec<PointId, Point>,
    chains: FxHashMap<(NodeId, Moment), Chain>,
    pub of_node: IndexVec<NodeId, Vec<PointId>>,
    /// For the opening and the closing of a call or subprocess, where what it passes is read.
    pub senders: FxHashMap<(NodeId, Moment), PointId>,
    /// Where a process begins when nothing calls it.
    pub own_starts: FxHashMap<ProcessId, PointId>,
    pub cyclic: FixedBitSet,
}

/// The hubs of a process or subprocess.
#[derive(Clone, Copy)]
struct Hubs {
    start: PointId,
    /// Every state inside leads here, and from here whatever can interrupt it.
    watch: PointId,
    end: PointId,
}

struct Builder<'a> {
    model: &'a Model,
    program: &'a Program,
    conditions: &'a Conditions,
    paths: &'a TokenPaths<'a>,
    graph: Graph,
    processes: FxHashMap<ProcessId, Hubs>,
}

impl Graph {
    /// Of these processes.
    pub fn of(
        model: &Model,
        program: &Program,
        conditions: &Conditions,
        paths: &TokenPaths<'_>,
        processes: &[ProcessId],
    ) -> Self {
        let graph = Self {
            of_node: index_vec![Vec::new(); model.nodes.len()],
            ..Self::default()
        };
        let mut builder = Builder {
            model,
            program,
            conditions,
            paths,
            graph,
            processes: FxHashMap::default(),
        };
        for &process in processes {
            let hubs = builder.hubs(None);
            let alone = builder.hub(None);
            builder.edge(alone, hubs.start);
            builder.graph.own_starts.insert(process, alone);
            builder.processes.insert(process, hubs);
        }
        for &process in processes {
            builder.scope(
                &model.processes[process].children,
                builder.processes[&process],
            );
        }
        let mut graph = builder.graph;
        graph.cyclic = FixedBitSet::with_capacity(graph.points.len());
        let points = graph.points.iter_enumerated();
        let mut edges = points.flat_map(|(from, point)| {
            point
                .successors
                .iter()
                .map(move |to| (from.index(), to.index()))
        });
        let components = strong_components(graph.points.len(), &mut edges);
        drop(edges);
        graph.cyclic.extend(
            components
                .into_iter()
                .filter(|members| members.len() > 1)
                .flatten(),
        );
        graph
    }

    pub fn chain(&self, node: NodeId, moment: Moment) -> Option<Chain> {
        self.chains.get(&(node, moment)).copied()
    }

    /// Where the source of an [`Operation::Pass`](crate::data::program::Operation) at this point is read.
    pub fn sender_of(&self, point: PointId) -> Option<PointId> {
        let point = &self.points[point];
        self.senders.get(&(point.node?, point.moment?)).copied()
    }

    /// Whether the point only repeats, for one flow, what its node's [`Moment::Split`] has read.
    pub fn is_outcome(&self, point: PointId, program: &Program) -> bool {
        let point = &self.points[point];
        let is_choice = point
            .node
            .is_some_and(|node| program.choices.contains_key(&node));
        is_choice
            && point.position == 0
            && matches!(point.moment, Some(Moment::Flow(_) | Moment::Branch(_)))
    }
}

impl Builder<'_> {
    fn point(&mut self, node: Option<NodeId>, moment: Option<Moment>, position: usize) -> PointId {
        let point = self.graph.points.push(Point {
            node,
            moment,
            position,
            ..Point::default()
        });
        if let Some(node) = node {
            self.graph.of_node[node].push(point);
        }
        point
    }

    fn hub(&mut self, node: Option<NodeId>) -> PointId {
        self.point(node, None, 0)
    }

    fn hubs(&mut self, node: Option<NodeId>) -> Hubs {
        let hubs = Hubs {
            start: self.hub(node),
            watch: self.hub(node),
            end: self.hub(node),
        };
        self.edge(hubs.start, hubs.watch);
        hubs
    }

    fn edge(&mut self, from: PointId, to: PointId) {
        self.graph.points[from].successors.push(to);
        self.graph.points[to].predecessors.push(from);
    }

    fn chain(&mut self, node: NodeId, moment: Moment) -> Chain {
        if let Some(chain) = self.graph.chain(node, moment) {
            return chain;
        }
        let first = self.point(Some(node), Some(moment), 0);
        let mut last = first;
        for position in 1..=self.program.at(node, moment).len() {
            let next = self.point(Some(node), Some(moment), position);
            self.edge(last, next);
            last = next;
        }
        self.graph
            .chains
            .insert((node, moment), Chain { first, last });
        Chain { first, last }
    }

    /// Adds the moment after a point, and returns its end.
    fn then(&mut self, from: PointId, node: NodeId, moment: Moment) -> PointId {
        let chain = self.chain(node, moment);
        self.edge(from, chain.first);
        chain.last
    }

    fn has(&self, node: NodeId, moment: Moment) -> bool {
        !self.program.at(node, moment).is_empty()
    }

    fn scope(&mut self, nodes: &[NodeId], around: Hubs) {
        let model = self.model;
        let has_start_event = nodes.iter().any(|&node| model.nodes[node].is_start_event());
        for &id in nodes {
            let node = &model.nodes[id];
            let entry = self.chain(id, Moment::Entry);
            if node.starts_instance() || node.is_unconnected() && !has_start_event {
                self.edge(around.start, entry.first);
            } else if node.is_event_subprocess() {
                self.edge(around.watch, entry.first);
            }
            let split = self.node(id, entry.last, around);
            self.flows(id, split, around);
        }
        let ends_early = |node: &Node| {
            node.ends_abruptly()
                || node
                    .parent
                    .is_some_and(|outer| is_cut_short(&model.nodes[outer]))
        };
        if nodes.iter().any(|&node| ends_early(&model.nodes[node])) {
            self.edge(around.watch, around.end);
        }
    }

    /// From the end of its entry to the end of its split, which is returned.
    fn node(&mut self, id: NodeId, entered: PointId, around: Hubs) -> PointId {
        let node = &self.model.nodes[id];
        let split = self.chain(id, Moment::Split);
        let mut begun = entered;
        match node.repeat() {
            Repeat::Loop {
                test_before: true, ..
            } => {
                let skipped = self.then(entered, id, Moment::Pretest(false));
                self.edge(skipped, split.first);
                begun = self.then(entered, id, Moment::Pretest(true));
            }
            Repeat::MultiInstance {
                cardinality: Cardinality::Computed | Cardinality::Exactly(0),
                ..
            } => self.edge(entered, split.first),
            _ => {}
        }
        let is_plain = node.repeat() == Repeat::Once
            && node.boundaries.is_empty()
            && self.model.content(id).is_empty();
        let (round, done) = if is_plain {
            (begun, begun)
        } else {
            self.inside(id, begun, around)
        };
        let worked = self.then(done, id, Moment::Work);

        let [holds, fails] = [true, false].map(|truth| {
            if self.has(id, Moment::Test(truth)) {
                self.then(worked, id, Moment::Test(truth))
            } else {
                worked
            }
        });
        let (repeats, leaves) = match node.repeat() {
            Repeat::Loop { maximum, .. } => (
                Some(holds),
                [fails, if maximum.is_some() { worked } else { fails }],
            ),
            Repeat::MultiInstance { .. } => (Some(fails), [holds, worked]),
            Repeat::Once if node.activity().is_some() => (None, [holds, worked]),
            Repeat::Once => (None, [holds, holds]),
        };
        if let Some(repeats) = repeats {
            self.edge(repeats, round);
        }
        self.edge(leaves[0], split.first);
        if leaves[1] != leaves[0] {
            self.edge(leaves[1], split.first);
        }
        split.last
    }

    /// The hubs at which a round of the activity begins and ends.
    fn inside(&mut self, id: NodeId, begun: PointId, around: Hubs) -> (PointId, PointId) {
        let node = &self.model.nodes[id];
        let round = self.hub(Some(id));
        let own = self.hubs(Some(id));
        self.edge(begun, round);
        self.edge(own.watch, around.watch);
        self.graph.senders.insert((id, Moment::Opening), round);
        for &event in &node.boundaries {
            self.then(own.watch, event, Moment::Entry);
        }
        if !node.children.is_empty() {
            let opened = self.then(round, id, Moment::Opening);
            self.edge(opened, own.start);
            self.scope(&node.children, own);
            if node.is_ad_hoc() {
                self.edge(own.watch, own.start);
            }
            return (round, own.end);
        }
        self.edge(round, own.start);
        self.edge(own.start, own.end);
        if let Some(&callee) = node
            .callee()
            .and_then(|process| self.processes.get(&process))
        {
            let opening = self.chain(id, Moment::Opening);
            self.edge(opening.last, callee.start);
            self.graph.senders.insert((id, Moment::Closing), callee.end);
        }
        (round, self.then(own.end, id, Moment::Closing))
    }

    fn flows(&mut self, id: NodeId, split: PointId, around: Hubs) {
        let (model, node) = (self.model, &self.model.nodes[id]);
        let has_moments = has_flow_moments(model, self.conditions, node);
        let departs = self.has(id, Moment::Departure);
        let left = if departs {
            self.then(split, id, Moment::Departure)
        } else {
            split
        };
        for &flow in &node.outgoing {
            let moment = if has_moments {
                Moment::Flow(flow)
            } else {
                Moment::Branch(flow)
            };
            let filled = if departs {
                left
            } else {
                self.then(left, id, moment)
            };
            self.edge(filled, around.watch);
            self.then(filled, model.flows[flow].target, Moment::Entry);
        }
        let handler = node.event().and_then(|event| event.handler);
        let next = self.paths.links.catch_of(id).or(handler);
        if let Some(next) = next {
            self.then(left, next, Moment::Entry);
        }
        if node.outgoing.is_empty() {
            self.edge(left, around.watch);
            if next.is_none() {
                self.edge(left, around.end);
            }
        }
    }
}

fn is_cut_short(scope: &Node) -> bool {
    scope.is_ad_hoc()
        || scope
            .activity()
            .is_some_and(|activity| activity.completion.is_some())
}
