//! From a flat graph back to a model.

use super::graph::{Arc, Block, Fate, Graph, Kind, Leaf};
use super::reduce::reversed;
use faultline_base::xml::Ids;
use faultline_bpmn::*;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub struct Builder<'a> {
    pub original: &'a Model,
    pub model: Model,
    pub ids: Ids,
    /// What each node and flow copies, and its fate.
    pub nodes: IndexVec<NodeId, (Option<NodeId>, Option<Fate>)>,
    pub flows: IndexVec<FlowId, (Option<FlowId>, Option<Fate>)>,
    pub leaves: FxHashMap<NodeId, Leaf>,
}

/// Where new nodes go, and their fate.
#[derive(Clone, Copy)]
pub struct Site {
    pub process: ProcessId,
    pub parent: Option<NodeId>,
    pub fate: Option<Fate>,
}

impl<'a> Builder<'a> {
    /// `frame` has the processes, pools and lanes, and no nodes.
    pub fn new(original: &'a Model, frame: Model, ids: Ids) -> Self {
        Self {
            original,
            model: frame,
            ids,
            nodes: IndexVec::new(),
            flows: IndexVec::new(),
            leaves: FxHashMap::default(),
        }
    }

    pub fn graph(&mut self, graph: &Graph, site: Site) {
        let inflows = reversed(&graph.successors());
        let at = |index: usize| Site {
            fate: site.fate.or(graph.0[index].fate),
            ..site
        };
        let is_start = |index: usize| {
            matches!(graph.0[index].kind, Kind::Leaf(Leaf { node, bare: false, .. })
                if self.original.nodes[node].position() == Some(EventPosition::Start))
        };
        let has_starts = graph.0[0].arcs.iter().all(|arc| is_start(arc.to));
        // The node where each vertex is entered, and where it is left.
        let mut ends: Vec<Option<(NodeId, NodeId)>> = Vec::new();
        for (index, vertex) in graph.0.iter().enumerate() {
            let is_absent = vertex.kind == Kind::Exit || (index == 0 && has_starts);
            ends.push((!is_absent).then(|| {
                if index == 0 {
                    return self.start(vertex.arcs.len() > 1, &vertex.kind, at(0));
                }
                let node = self.vertex(&vertex.kind, at(index));
                let merges_itself = match vertex.kind {
                    Kind::Choice(_) | Kind::Split(_) => vertex.arcs.len() == 1,
                    Kind::Leaf(_) => vertex.arcs.is_empty(),
                    _ => matches!(vertex.kind, Kind::Join(..)),
                };
                if inflows[index].len() == 1 || merges_itself {
                    return (node, node);
                }
                let merge = self.gateway(Gateway::Exclusive, None, at(index));
                self.model.nodes[merge].lane = self.model.nodes[node].lane;
                self.connect(merge, node, Arc::default());
                (merge, node)
            }));
        }
        for (vertex, (_, node)) in graph
            .0
            .iter()
            .zip(&ends)
            .filter_map(|(vertex, ends)| Some((vertex, (*ends)?)))
        {
            for &arc in &vertex.arcs {
                let from = arc.via.map_or(node, |event| self.attach(event, node));
                let to = ends[arc.to].map_or_else(|| self.end(at(arc.to)), |(entry, _)| entry);
                self.connect(from, to, arc);
            }
        }
    }

    fn start(&mut self, chooses: bool, kind: &Kind, site: Site) -> (NodeId, NodeId) {
        let start = self.add(
            "Generated_start",
            "startEvent",
            NodeKind::event(EventPosition::Start, Vec::new()),
            None,
            site,
        );
        let last = if chooses {
            self.vertex(kind, site)
        } else {
            start
        };
        if chooses {
            self.connect(start, last, Arc::default());
        }
        (start, last)
    }

    fn end(&mut self, site: Site) -> NodeId {
        self.add(
            "Generated_end",
            "endEvent",
            NodeKind::event(EventPosition::End, Vec::new()),
            None,
            site,
        )
    }

    fn vertex(&mut self, kind: &Kind, site: Site) -> NodeId {
        match kind {
            Kind::Leaf(leaf) => {
                let node = if leaf.bare {
                    self.bare(leaf.node, site)
                } else {
                    self.copy(leaf.node, site)
                };
                self.leaves.insert(node, *leaf);
                node
            }
            Kind::Choice(source) => {
                let gateway = source.and_then(|source| self.original.nodes[source].gateway());
                self.gateway(gateway.unwrap_or(Gateway::Exclusive), *source, site)
            }
            Kind::Split(gate) | Kind::Join(gate, _) => self.gateway(
                if gate.inclusive {
                    Gateway::Inclusive
                } else {
                    Gateway::Parallel
                },
                gate.node,
                site,
            ),
            Kind::Block(block) => {
                let Block::Scope(source, body) = &**block else {
                    unreachable!("a flat graph has no other blocks")
                };
                let node = self.shell(*source, site);
                self.graph(
                    body,
                    Site {
                        parent: Some(node),
                        ..site
                    },
                );
                node
            }
            // A parallel join that also waits for what comes after it.
            Kind::Stuck(source) => {
                let (join, never) = (
                    self.gateway(Gateway::Parallel, *source, site),
                    Site { fate: None, ..site },
                );
                let (choice, end) = (
                    self.gateway(Gateway::Exclusive, None, never),
                    self.end(never),
                );
                if self.model.nodes[join].name.is_empty() {
                    self.model.nodes[join].name = "Waits forever".to_owned();
                }
                for (from, to) in [(join, choice), (choice, end), (choice, join)] {
                    self.connect(from, to, Arc::default());
                }
                join
            }
            Kind::Exit => self.end(site),
        }
    }

    fn gateway(&mut self, gateway: Gateway, source: Option<NodeId>, site: Site) -> NodeId {
        let tag = match gateway {
            Gateway::Parallel => "parallelGateway",
            Gateway::Inclusive => "inclusiveGateway",
            Gateway::EventBased { .. } => "eventBasedGateway",
            _ => "exclusiveGateway",
        };
        self.add(
            "Generated_gateway",
            tag,
            NodeKind::Gateway(gateway),
            source,
            site,
        )
    }

    /// A plain task, of the original's type if that is one, or a plain event.
    fn bare(&mut self, source: NodeId, site: Site) -> NodeId {
        let node = &self.original.nodes[source];
        let (tag, kind) = match node.activity() {
            Some(Activity {
                exchange,
                participants,
                ..
            }) => {
                let plain = Activity {
                    exchange: exchange.clone(),
                    participants: participants.clone(),
                    ..Activity::default()
                };
                (
                    if node.tag.ends_with("Task") {
                        &*node.tag
                    } else {
                        "task"
                    },
                    NodeKind::Activity(plain),
                )
            }
            None => (
                "intermediateThrowEvent",
                NodeKind::event(EventPosition::Throw, Vec::new()),
            ),
        };
        self.add("", tag, kind, Some(source), site)
    }

    /// The first copy of a node keeps its id. A node that copies nothing is named after `stem`.
    pub fn add(
        &mut self,
        stem: &str,
        tag: &str,
        kind: NodeKind,
        source: Option<NodeId>,
        site: Site,
    ) -> NodeId {
        let original = source.map(|source| &self.original.nodes[source]);
        let id = self.ids.fresh(original.map_or(stem, |node| &node.id));
        let name = original.map(|node| node.name.clone()).unwrap_or_default();
        self.nodes.push((source, site.fate));
        let lane = original.and_then(|node| node.lane);
        self.model.add_node(Node {
            parent: site.parent,
            lane,
            ..Node::new(id, name, tag, kind, site.process)
        })
    }

    pub fn connect(&mut self, source: NodeId, target: NodeId, arc: Arc) -> FlowId {
        let original = arc.flow.map(|flow| &self.original.flows[flow]);
        let id = self
            .ids
            .fresh(original.map_or("Generated_flow", |flow| &flow.id));
        let winner = arc
            .winner
            .map(|node| &self.original.nodes[node].name)
            .filter(|name| !name.is_empty());
        let name = winner
            .map(|name| format!("{name} first"))
            .or(original.map(|flow| flow.name.clone()))
            .unwrap_or_default();
        let gateway = self.model.nodes[source].gateway();
        let chooses = matches!(gateway, Some(Gateway::Exclusive | Gateway::Inclusive));
        let condition = original
            .filter(|_| chooses)
            .and_then(|flow| flow.condition.clone());
        self.flows
            .push((arc.flow, self.nodes[source].1.and(self.nodes[target].1)));
        let flow = self.model.add_flow(Flow {
            id,
            name,
            source,
            target,
            condition,
        });
        if arc.default && gateway == Some(Gateway::Inclusive) {
            self.model.nodes[source].default = Some(flow);
        }
        flow
    }
}
