//! The flows that have a loose end, and where each was probably meant to be attached.

use super::repair::Attachment;
use faultline_bpmn::file::{
    Xml, attribute, children_named, content, id_or_place, name, reference, spellings, tag,
};
use faultline_bpmn::write::plane::Plane;
use faultline_bpmn::write::splice::Index;
use faultline_bpmn::{ActivityKind, EventPosition, Model, Node, NodeId, Trigger};
use faultline_draw::Point;
use rustc_hash::FxHashMap;

const GUESSES: usize = 3;
const MOST_FLOWS: usize = 100;
/// A shape that is farther from a line's end, in pixels, was not aimed at.
const REACH: i32 = 80;

pub struct Loose {
    pub id: String,
    /// The best first.
    pub guesses: Vec<Attachment>,
}

/// Whether a sequence flow may leave the node (end 0) or enter it (end 1).
fn takes_flow(node: &Node, end: usize) -> bool {
    let is_link = matches!(node.triggers(), [Trigger::Link(_)]) && node.throws() == (end == 0);
    let is_apart = node
        .activity()
        .is_some_and(|it| it.for_compensation || it.kind == ActivityKind::EventSubprocess);
    let is_closed = match node.position() {
        Some(EventPosition::End) => end == 0,
        Some(EventPosition::Start | EventPosition::Boundary(_)) => end == 1,
        _ => false,
    };
    !(is_link || is_apart || is_closed)
}

pub fn lacks_way_out(node: &Node) -> bool {
    node.outgoing.is_empty()
        && takes_flow(node, 0)
        && !matches!(node.triggers(), [Trigger::Compensate(_)])
}

pub fn lacks_way_in(node: &Node) -> bool {
    node.incoming.is_empty() && takes_flow(node, 1)
}

struct Guesser<'a> {
    model: &'a Model,
    index: &'a Index<'a>,
    planes: Vec<Plane<'a>>,
    nodes: FxHashMap<&'a str, NodeId>,
}

pub fn loose_flows(index: &Index, model: &Model) -> Vec<Loose> {
    let own = model
        .nodes
        .iter_enumerated()
        .filter(|(_, node)| model.processes[node.process].file == 0);
    let nodes = own.map(|(id, node)| (node.id.as_str(), id)).collect();
    let guesser = Guesser {
        model,
        index,
        planes: Plane::all(index.root).collect(),
        nodes,
    };
    let flawed = model
        .problems
        .iter()
        .filter_map(|problem| index.find(&problem.element));
    let flows = flawed
        .filter(|xml| matches!(tag(*xml), "sequenceFlow" | "messageFlow"))
        .take(MOST_FLOWS);
    flows
        .map(|xml| Loose {
            id: id_or_place(xml),
            guesses: guesser.guesses(xml),
        })
        .collect()
}

impl Guesser<'_> {
    fn guesses(&self, flow: Xml) -> Vec<Attachment> {
        let ends = ["sourceRef", "targetRef"].map(|end| reference(flow, end).unwrap_or_default());
        let known = ends.map(|end| spellings(end).find_map(|id| self.nodes.get(id).copied()));
        // An end at a pool is not loose, and a flow with both ends is flawed in some other way.
        let is_pool =
            |end: &&str| spellings(end).any(|id| self.model.pools.iter().any(|pool| pool.id == id));
        if known.iter().all(Option::is_some) || ends.iter().any(is_pool) {
            return Vec::new();
        }
        let [sources, targets] = [0, 1]
            .map(|end| known[end].map_or_else(|| self.ends(flow, end, ends[end]), |it| vec![it]));
        let pairs = sources
            .iter()
            .flat_map(|&source| targets.iter().map(move |&target| [source, target]));
        let id = id_or_place(flow);
        let attachment = |ends: [NodeId; 2]| {
            let default = self
                .index
                .find(&self.model.nodes[ends[0]].id)
                .and_then(|source| attribute(source, "default"));
            Attachment {
                is_default: default.is_some_and(|default| spellings(default).any(|it| it == id)),
                id: id.clone(),
                name: name(flow),
                condition: children_named(flow, "conditionExpression")
                    .next()
                    .map(content),
                is_message: tag(flow) == "messageFlow",
                ends,
            }
        };
        pairs
            .filter(|[source, target]| source != target)
            .take(GUESSES)
            .map(attachment)
            .collect()
    }

    /// By the evidence: a node that lists the flow, one that its line reaches, then one that lacks
    /// a flow.
    fn ends(&self, flow: Xml, end: usize, written: &str) -> Vec<NodeId> {
        let id = id_or_place(flow);
        let plane = self.planes.iter().find(|plane| plane.line(&id).is_some());
        let line = plane.and_then(|plane| plane.line(&id)).unwrap_or_default();
        let tip: Option<Point> = [line.first(), line.last()][end].copied();
        let evidence = |(&name, &node): (&&str, &NodeId)| {
            let (xml, drawn) = (self.index.find(name)?, &self.model.nodes[node]);
            let fits = match tag(flow) {
                "messageFlow" => {
                    drawn.activity().is_some() || [drawn.throws(), drawn.catches()][end]
                }
                _ => takes_flow(drawn, end) && xml.parent() == flow.parent(),
            };
            let mut list = children_named(xml, ["outgoing", "incoming"][end]);
            let lists_it = list.any(|entry| spellings(&content(entry)).any(|it| it == id));
            let gap = tip
                .zip(plane.and_then(|plane| plane.shape(name)))
                .map(|(tip, shape)| {
                    let inside = (tip.x - shape.left)
                        .min(shape.right - tip.x)
                        .min(tip.y - shape.top)
                        .min(shape.bottom - tip.y);
                    tip.distance(super::draw::nearest(shape, tip)).max(inside)
                });
            let gap = gap.filter(|&gap| gap <= REACH);
            let lacks = tag(flow) == "sequenceFlow" && [lacks_way_out, lacks_way_in][end](drawn);
            let is_misspelt =
                || !written.is_empty() && strsim::levenshtein(written, name) <= 1 + name.len() / 8;
            let rank = (!lists_it, gap.unwrap_or(i32::MAX), !lacks, node);
            (fits && (lists_it || gap.is_some() || lacks || is_misspelt())).then_some(rank)
        };
        let mut found: Vec<_> = self.nodes.iter().filter_map(evidence).collect();
        found.sort_unstable();
        found
            .into_iter()
            .take(GUESSES)
            .map(|(.., node)| node)
            .collect()
    }
}
