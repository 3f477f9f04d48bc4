//! From a flat graph back to a model.

use super::outcome::Class;
use faultline_base::xml::Ids;
use faultline_bpmn::structure::{Block, Edge, FlowGraph, Leaf, Part, Vertex};
use faultline_bpmn::{
    Activity, EventPosition, Flow, FlowId, Gateway, Model, Node, NodeId, NodeKind, ProcessId,
};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub struct Builder<'a> {
    pub original: &'a Model,
    pub model: Model,
    pub ids: Ids,
    pub nodes: IndexVec<NodeId, Origin<NodeId>>,
    pub flows: IndexVec<FlowId, Origin<FlowId>>,
    /// The leaf for which a new node was made.
    pub leaves: FxHashMap<NodeId, Leaf>,
}

/// What is known of a new node or flow.
pub struct Origin<Id> {
    /// The element of the original that it copies.
    pub source: Option<Id>,
    pub class: Option<Class>,
}

/// Where new nodes go, and their class.
#[derive(Clone, Copy)]
pub struct Site {
    pub process: ProcessId,
    pub parent: Option<NodeId>,
    pub class: Option<Class>,
}

impl Site {
    pub fn top_of(process: ProcessId) -> Self {
        Self {
            process,
            parent: None,
            class: None,
        }
    }

    pub fn inside(self, subprocess: NodeId) -> Self {
        let parent = Some(subprocess);
        Self { parent, ..self }
    }
}

/// What a new node takes its id, name and lane from.
#[derive(Clone, Copy)]
pub enum Identity {
    /// The first copy of a node keeps its id.
    CopyOf(NodeId),
    /// Holds the stem of the id.
    Generated(&'static str),
}

/// The nodes at which the drawing of a vertex is entered and left.
#[derive(Clone, Copy)]
struct Ports {
    entry: NodeId,
    exit: NodeId,
}

impl<'a> Builder<'a> {
    /// `frame` has the processes, pools and lanes, and no nodes.
    pub fn new(original: &'a Model, mut frame: Model) -> Self {
        let mut ids = Ids::default();
        let pools = frame.pools.iter_mut().map(|pool| &mut pool.id);
        let lanes = frame.lanes.iter_mut().map(|lane| &mut lane.id);
        let processes = frame.processes.iter_mut().map(|process| &mut process.id);
        for id in pools.chain(lanes).chain(processes) {
            *id = ids.fresh(id);
        }
        Self {
            original,
            model: frame,
            ids,
            nodes: IndexVec::new(),
            flows: IndexVec::new(),
            leaves: FxHashMap::default(),
        }
    }

    /// Draws a graph whose only blocks are subprocesses.
    pub fn graph(&mut self, graph: &FlowGraph, site: Site) {
        let predecessors = graph.predecessors();
        let site_of = |index: usize| Site {
            class: site.class.or(graph[index].class),
            ..site
        };
        let is_start_event = |index: usize| {
            let leaf = graph[index].part.leaf();
            leaf.is_some_and(|leaf| {
                !leaf.is_bare && self.original.nodes[leaf.node].is_start_event()
            })
        };
        let has_start_events = graph.successors(FlowGraph::ENTRY).all(is_start_event);
        // An exit has no ports, since each edge to it gets an end event of its own.
        let mut ports: Vec<Option<Ports>> = Vec::new();
        for (index, vertex) in graph.vertices.iter().enumerate() {
            ports.push(match index {
                _ if vertex.part == Part::Exit => None,
                FlowGraph::ENTRY if has_start_events => None,
                FlowGraph::ENTRY => Some(self.start(vertex, site_of(index))),
                _ => Some(self.vertex(vertex, predecessors.of(index).len(), site_of(index))),
            });
        }
        for (vertex, own) in graph.vertices.iter().zip(&ports) {
            let Some(own) = own else { continue };
            for &edge in &vertex.edges {
                let source = match edge.boundary_event {
                    Some(event) => self.attach(event, own.exit),
                    None => own.exit,
                };
                let target = match ports[edge.target] {
                    Some(ports) => ports.entry,
                    None => self.end(site_of(edge.target)),
                };
                self.connect(source, target, edge);
            }
        }
    }

    fn start(&mut self, vertex: &Vertex, site: Site) -> Ports {
        let kind = NodeKind::event(EventPosition::Start, Vec::new());
        let entry = self.add(
            Identity::Generated("Generated_start"),
            "startEvent",
            kind,
            site,
        );
        let mut exit = entry;
        if vertex.edges.len() > 1 {
            exit = self.part(&vertex.part, site);
            self.connect(entry, exit, Edge::default());
        }
        Ports { entry, exit }
    }

    fn end(&mut self, site: Site) -> NodeId {
        let kind = NodeKind::event(EventPosition::End, Vec::new());
        self.add(Identity::Generated("Generated_end"), "endEvent", kind, site)
    }

    /// Several inputs get a merging gateway, unless the vertex is a join, a mere merge or an end.
    fn vertex(&mut self, vertex: &Vertex, inputs: usize, site: Site) -> Ports {
        let exit = self.part(&vertex.part, site);
        let takes_several_inputs = match vertex.part {
            Part::Choice(_) | Part::Split(_) => vertex.edges.len() == 1,
            Part::Leaf(_) => vertex.edges.is_empty(),
            _ => vertex.part.is_join(),
        };
        let mut entry = exit;
        if inputs != 1 && !takes_several_inputs {
            entry = self.gateway(Gateway::Exclusive, None, site);
            self.model.nodes[entry].lane = self.model.nodes[exit].lane;
            self.connect(entry, exit, Edge::default());
        }
        Ports { entry, exit }
    }

    fn part(&mut self, part: &Part, site: Site) -> NodeId {
        match part {
            Part::Leaf(leaf) => {
                let node = if leaf.is_bare {
                    self.bare(leaf.node, site)
                } else {
                    self.copy(leaf.node, site)
                };
                self.leaves.insert(node, *leaf);
                node
            }
            Part::Choice(source) => {
                let drawn = source.and_then(|source| self.original.nodes[source].gateway());
                self.gateway(drawn.unwrap_or(Gateway::Exclusive), *source, site)
            }
            Part::Split(gate) | Part::Join { gate, .. } => {
                let gateway = if gate.is_inclusive {
                    Gateway::Inclusive
                } else {
                    Gateway::Parallel
                };
                self.gateway(gateway, gate.node, site)
            }
            Part::Block(block) => {
                let Block::Subprocess(source, body) = &**block else {
                    unreachable!("a flat graph has no other blocks")
                };
                let node = self.shell(*source, site);
                self.graph(body, site.inside(node));
                node
            }
            Part::Stuck(source) => self.deadlock(*source, site),
            Part::Exit => self.end(site),
        }
    }

    /// A parallel join that also waits for what comes after it.
    fn deadlock(&mut self, source: Option<NodeId>, site: Site) -> NodeId {
        let join = self.gateway(Gateway::Parallel, source, site);
        if self.model.nodes[join].name.is_empty() {
            self.model.nodes[join].name = "Waits forever".to_owned();
        }
        let never_reached = Site {
            class: None,
            ..site
        };
        let choice = self.gateway(Gateway::Exclusive, None, never_reached);
        let end = self.end(never_reached);
        for (source, target) in [(join, choice), (choice, end), (choice, join)] {
            self.connect(source, target, Edge::default());
        }
        join
    }

    fn gateway(&mut self, gateway: Gateway, source: Option<NodeId>, site: Site) -> NodeId {
        let tag = match gateway {
            Gateway::Parallel => "parallelGateway",
            Gateway::Inclusive => "inclusiveGateway",
            Gateway::EventBased { .. } => "eventBasedGateway",
            _ => "exclusiveGateway",
        };
        let identity = source.map_or(Identity::Generated("Generated_gateway"), Identity::CopyOf);
        self.add(identity, tag, NodeKind::Gateway(gateway), site)
    }

    /// A plain task, of the original's type if that is one, or a plain event.
    fn bare(&mut self, source: NodeId, site: Site) -> NodeId {
        let node = &self.original.nodes[source];
        let identity = Identity::CopyOf(source);
        let Some(activity) = node.activity() else {
            let kind = NodeKind::event(EventPosition::Throw, Vec::new());
            return self.add(identity, "intermediateThrowEvent", kind, site);
        };
        let plain = Activity {
            exchange: activity.exchange.clone(),
            participants: activity.participants.clone(),
            ..Activity::default()
        };
        let tag = if node.tag.ends_with("Task") {
            &node.tag
        } else {
            "task"
        };
        self.add(identity, tag, NodeKind::Activity(plain), site)
    }

    pub fn add(&mut self, identity: Identity, tag: &str, kind: NodeKind, site: Site) -> NodeId {
        let (source, mut node) = match identity {
            Identity::CopyOf(source) => {
                let original = &self.original.nodes[source];
                let id = self.ids.fresh(&original.id);
                let mut node = Node::new(id, original.name.clone(), tag, kind, site.process);
                node.lane = original.lane;
                (Some(source), node)
            }
            Identity::Generated(stem) => {
                let id = self.ids.fresh(stem);
                (None, Node::new(id, String::new(), tag, kind, site.process))
            }
        };
        node.parent = site.parent;
        let class = site.class;
        self.nodes.push(Origin { source, class });
        self.model.add_node(node)
    }

    /// The flow has its target's class, if its source has any.
    pub fn connect(&mut self, source: NodeId, target: NodeId, edge: Edge) -> FlowId {
        let original = edge.flow.map(|flow| &self.original.flows[flow]);
        let id = self
            .ids
            .fresh(original.map_or("Generated_flow", |flow| &flow.id));
        let name = match edge.winner.map(|node| &self.original.nodes[node].name) {
            Some(winner) if !winner.is_empty() => format!("{winner} first"),
            _ => original.map(|flow| flow.name.clone()).unwrap_or_default(),
        };
        let gateway = self.model.nodes[source].gateway();
        let condition = match (gateway, original) {
            (Some(Gateway::Exclusive | Gateway::Inclusive), Some(flow)) => flow.condition.clone(),
            _ => None,
        };
        self.flows.push(Origin {
            source: edge.flow,
            class: self.nodes[source].class.and(self.nodes[target].class),
        });
        let flow = self.model.add_flow(Flow {
            id,
            name,
            source,
            target,
            condition,
        });
        if edge.is_default && gateway == Some(Gateway::Inclusive) {
            self.model.nodes[source].default = Some(flow);
        }
        flow
    }
}
