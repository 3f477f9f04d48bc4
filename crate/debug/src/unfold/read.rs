//! From the nodes of a process or subprocess to a graph in which every split and join is a vertex
//! of its own.

use super::blocks::find_blocks;
use super::graph::{Arc, Block, Gate, Graph, INCLUSIVE, Kind, Leaf, PARALLEL, WIRE, arc};
use super::monitor::Monitor;
use faultline_bpmn::{
    ActivityKind, Cardinality, EventPosition, FlowId, Gateway, Model, Node, NodeId, Repeat, Trigger,
};
use rustc_hash::FxHashMap;

/// The most rounds of a repeated task that are written out.
const MAX_ROUNDS: u32 = 10;

#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub model: &'a Model,
    pub monitor: &'a Monitor,
    /// How many instances a multi-instance task has at most, unless it says.
    pub instances: Option<u32>,
    /// How many nested blocks are told apart at one gateway.
    pub shared: usize,
}

struct Reader<'a> {
    model: &'a Model,
    reading: Reading<'a>,
    graph: Graph,
    entries: FxHashMap<NodeId, usize>,
    exit: usize,
}

impl Reading<'_> {
    /// A subprocess that the rule names stays a leaf, since the rule sees it complete.
    pub fn read(self, nodes: &[NodeId]) -> Graph {
        let model = self.model;
        let mut graph = Graph::default();
        graph.add(WIRE, []);
        let exit = graph.add(Kind::Exit, []);
        let in_flow = || {
            nodes
                .iter()
                .copied()
                .filter(|&node| !stands_apart(&model.nodes[node]))
        };
        let entries = in_flow().map(|node| (node, graph.add(WIRE, []))).collect();
        let mut reader = Reader {
            model,
            reading: self,
            graph,
            entries,
            exit,
        };
        in_flow().for_each(|node| reader.node(node));
        let starts: Vec<NodeId> = in_flow()
            .filter(|&node| model.nodes[node].position() == Some(EventPosition::Start))
            .collect();
        reader.graph.0[0].arcs = if starts.is_empty() {
            let firsts = in_flow().filter(|&node| {
                model.nodes[node].incoming.is_empty() && link(&model.nodes[node]).is_none()
            });
            let arcs: Vec<Arc> = firsts.map(|node| arc(reader.entries[&node])).collect();
            vec![reader.split(PARALLEL, arcs)]
        } else {
            starts
                .iter()
                .map(|start| arc(reader.entries[start]))
                .collect()
        };
        find_blocks(model, reader.graph.without_wires(), self.shared)
    }
}

/// Whether no sequence flow leads to it, by its nature.
pub fn stands_apart(node: &Node) -> bool {
    matches!(node.position(), Some(EventPosition::Boundary(_)))
        || node
            .activity()
            .is_some_and(|it| it.for_compensation || it.kind == ActivityKind::EventSubprocess)
}

/// Whether the graph says all that the node does.
pub fn is_read_fully(model: &Model, node: &Node) -> bool {
    let starts_process = node.activity_kind() == Some(ActivityKind::Receive { instantiate: true });
    let is_misdrawn = match node.position() {
        Some(EventPosition::Start) => !node.incoming.is_empty(),
        Some(EventPosition::End) => !node.outgoing.is_empty(),
        _ => false,
    };
    !(stands_apart(node)
        || starts_process
        || is_misdrawn
        || matches!(node.gateway(), Some(Gateway::EventBased { .. })))
        && node
            .activity()
            .is_none_or(|activity| activity.repeat == Repeat::Once)
        && node.triggers().iter().all(|it| {
            matches!(
                it,
                Trigger::Timer | Trigger::Message(_) | Trigger::Terminate
            )
        })
        && node
            .outgoing
            .iter()
            .all(|&flow| model.nodes[model.flows[flow].target].parent == node.parent)
}

fn link(node: &Node) -> Option<&str> {
    if let [Trigger::Link(name)] = node.triggers() {
        Some(name)
    } else {
        None
    }
}

/// Whether it ends more than its own token.
pub fn ends_abruptly(node: &Node) -> bool {
    node.throws()
        && node
            .triggers()
            .iter()
            .any(|it| matches!(it, Trigger::Terminate | Trigger::Error(_) | Trigger::Cancel))
}

impl Reader<'_> {
    fn node(&mut self, id: NodeId) {
        let (model, at) = (self.model, self.entries[&id]);
        let node = &model.nodes[id];
        let (kind, arcs) = match node.gateway() {
            Some(Gateway::Exclusive | Gateway::EventBased { .. }) if !node.outgoing.is_empty() => {
                (Kind::Choice(Some(id)), self.flows(node))
            }
            Some(gateway @ (Gateway::Parallel | Gateway::Inclusive | Gateway::Complex)) => {
                let gate = Gate {
                    inclusive: gateway != Gateway::Parallel,
                    node: Some(id),
                };
                (
                    Kind::Join(gate, node.incoming.len()),
                    vec![self.split(gate, self.flows(node))],
                )
            }
            Some(_) => (WIRE, vec![arc(self.exit)]),
            None if link(node).is_some() && !self.reading.monitor.named.contains(&id) => {
                let catches = |other: &&NodeId| {
                    model.nodes[**other].catches() && link(&model.nodes[**other]) == link(node)
                };
                let target = model
                    .siblings(id)
                    .iter()
                    .find(catches)
                    .filter(|_| node.throws());
                let target = target.and_then(|it| self.entries.get(it)).copied();
                (WIRE, vec![target.map_or_else(|| self.way_out(node), arc)])
            }
            None => {
                let mut arcs = vec![self.way_out(node)];
                for &event in node
                    .boundaries
                    .iter()
                    .filter(|&&event| !model.nodes[event].outgoing.is_empty())
                {
                    arcs.push(Arc {
                        via: Some(event),
                        ..self.way_out(&model.nodes[event])
                    });
                }
                (
                    self.scope(id)
                        .or_else(|| self.rounds(id))
                        .unwrap_or(Kind::Leaf(Leaf {
                            node: id,
                            mark: 0,
                            bare: false,
                        })),
                    arcs,
                )
            }
        };
        (self.graph.0[at].kind, self.graph.0[at].arcs) = (kind, arcs);
    }

    /// A subprocess that runs once, from its start until its tokens have ended.
    fn scope(&self, id: NodeId) -> Option<Kind> {
        let (node, nodes) = (&self.model.nodes[id], &self.model.nodes);
        let children = || node.children.iter().map(|&child| &nodes[child]);
        let simple = node
            .activity()
            .is_some_and(|it| it.kind == ActivityKind::Subprocess && it.repeat == Repeat::Once)
            && node.boundaries.is_empty()
            && !node.children.is_empty()
            && !self.reading.monitor.named.contains(&id)
            && children()
                .filter(|child| child.position() == Some(EventPosition::Start))
                .count()
                <= 1
            && !children().any(|child| {
                ends_abruptly(child) || (child.activity().is_some() && stands_apart(child))
            });
        let body = simple.then(|| self.reading.read(&node.children))?;
        let ends = body
            .reaches(|_, vertex| vertex.kind == Kind::Exit)
            .iter()
            .all(|&ends| ends);
        (ends && !body.any(&mut Kind::may_stick)).then(|| Block::Scope(id, body).into())
    }

    /// A repeated task that the rule sees, with its rounds written out.
    fn rounds(&self, id: NodeId) -> Option<Kind> {
        let node = Some(&self.model.nodes[id])
            .filter(|it| it.children.is_empty() && it.boundaries.is_empty())?;
        let (least, most) = match node
            .activity()
            .filter(|_| self.reading.monitor.is_moved_by(id))?
            .repeat
        {
            Repeat::Once => return None,
            Repeat::Loop {
                test_before,
                maximum,
            } => (
                u32::from(!test_before),
                maximum.filter(|&most| most <= MAX_ROUNDS),
            ),
            Repeat::MultiInstance {
                cardinality: Cardinality::Exactly(count),
                ..
            } => (count.min(MAX_ROUNDS), Some(count.min(MAX_ROUNDS))),
            Repeat::MultiInstance { cardinality, .. } => (
                u32::from(cardinality == Cardinality::Unstated),
                self.reading.instances,
            ),
        };
        let round = Kind::Leaf(Leaf {
            node: id,
            mark: 0,
            bare: true,
        });
        let mut graph = Graph::line((0..most.unwrap_or(1)).flat_map(|_| [round.clone(), WIRE]));
        let exit = graph.0.len() - 1;
        (2 * least as usize..exit - 1)
            .step_by(2)
            .for_each(|at| graph.0[at].arcs.push(arc(exit)));
        graph.0[exit - 1]
            .arcs
            .extend(most.is_none().then_some(arc(1)));
        Some(Block::Group(graph, Vec::new()).into())
    }

    fn flows(&self, node: &Node) -> Vec<Arc> {
        let copy = |&flow: &FlowId| {
            let to = self
                .entries
                .get(&self.model.flows[flow].target)
                .copied()
                .unwrap_or(self.exit);
            Arc {
                flow: Some(flow),
                default: node.default == Some(flow),
                ..arc(to)
            }
        };
        node.outgoing.iter().map(copy).collect()
    }

    fn split(&mut self, gate: Gate, mut arcs: Vec<Arc>) -> Arc {
        let has_default = gate.inclusive && arcs.len() > 1;
        arcs.iter_mut().for_each(|arc| arc.default &= has_default);
        match arcs[..] {
            [] => arc(self.exit),
            [only] => only,
            _ => arc(self.graph.add(Kind::Split(gate), arcs)),
        }
    }

    /// The one arc out of an activity or event, with the gateways that its several or conditional
    /// flows imply.
    fn way_out(&mut self, node: &Node) -> Arc {
        let is_conditional = |arc: &Arc| {
            arc.flow
                .is_some_and(|flow| self.model.flows[flow].condition.is_some())
        };
        let (mut optional, mut always): (Vec<Arc>, Vec<Arc>) = self
            .flows(node)
            .into_iter()
            .partition(|arc| node.activity().is_some() && (arc.default || is_conditional(arc)));
        if !optional.is_empty() {
            let may_take_none = !always.is_empty() && !optional.iter().any(|arc| arc.default);
            optional.extend(may_take_none.then_some(Arc {
                default: true,
                ..arc(self.exit)
            }));
            always.push(self.split(INCLUSIVE, optional));
        }
        self.split(PARALLEL, always)
    }
}
