//! The flows that have a loose end, and where each was probably meant to be attached.

use super::draw::nearest;
use super::repair::Attachment;
use faultline_base::xml::{Xml, attribute, content, tag};
use faultline_bpmn::file::{children_named, id_or_place, name, reference, spellings};
use faultline_bpmn::write::{ElementIndex, Plane};
use faultline_bpmn::{ActivityKind, EventPosition, Model, Node, NodeId, Trigger};
use faultline_draw::{Point, Rect};
use rustc_hash::FxHashMap;

const MAX_GUESSES: usize = 3;
const MAX_FLOWS: usize = 100;
/// A shape that is farther from a line's end, in pixels, was not aimed at.
const MAX_GAP: i32 = 80;
/// A misspelt id has one wrong letter, and one more for each time this many.
const LETTERS_PER_TYPO: usize = 8;

pub struct LooseFlow {
    pub id: String,
    /// The best first.
    pub guesses: Vec<Attachment>,
}

/// An end of a flow.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Source,
    Target,
}

impl End {
    /// The id that the flow has at this end.
    fn reference(self, flow: Xml<'_>) -> &str {
        let name = match self {
            Self::Source => "sourceRef",
            Self::Target => "targetRef",
        };
        reference(flow, name).unwrap_or_default()
    }

    /// The tag by which the node at this end lists the flow.
    fn list(self) -> &'static str {
        match self {
            Self::Source => "outgoing",
            Self::Target => "incoming",
        }
    }

    fn tip(self, line: &[Point]) -> Option<Point> {
        match self {
            Self::Source => line.first().copied(),
            Self::Target => line.last().copied(),
        }
    }

    fn fits_sequence_flow(self, node: &Node) -> bool {
        // A throwing link ends a path, and a catching one starts one.
        let is_far_side_of_link = matches!(node.triggers(), [Trigger::Link(_)])
            && node.throws() == (self == Self::Source);
        let stands_apart = node.activity().is_some_and(|activity| {
            activity.for_compensation || activity.kind == ActivityKind::EventSubprocess
        });
        let is_closed = match node.position() {
            Some(EventPosition::End) => self == Self::Source,
            Some(EventPosition::Start | EventPosition::Boundary(_)) => self == Self::Target,
            _ => false,
        };
        !(is_far_side_of_link || stands_apart || is_closed)
    }

    fn fits_message_flow(self, node: &Node) -> bool {
        node.activity().is_some()
            || match self {
                Self::Source => node.throws(),
                Self::Target => node.catches(),
            }
    }

    fn is_lacking_at(self, node: &Node) -> bool {
        match self {
            Self::Source => lacks_way_out(node),
            Self::Target => lacks_way_in(node),
        }
    }
}

pub fn lacks_way_out(node: &Node) -> bool {
    node.outgoing.is_empty()
        && End::Source.fits_sequence_flow(node)
        && !matches!(node.triggers(), [Trigger::Compensate(_)])
}

pub fn lacks_way_in(node: &Node) -> bool {
    node.incoming.is_empty() && End::Target.fits_sequence_flow(node)
}

pub fn loose_flows(index: &ElementIndex, model: &Model) -> Vec<LooseFlow> {
    let mut nodes = FxHashMap::default();
    for (id, node) in model.nodes.iter_enumerated() {
        if model.processes[node.process].file == 0 {
            nodes.insert(node.id.as_str(), id);
        }
    }
    let guesser = Guesser {
        model,
        index,
        planes: Plane::all(index.root).collect(),
        nodes,
    };
    let problems = model.problems.iter();
    problems
        .filter_map(|problem| index.find(&problem.element))
        .filter(|&xml| matches!(tag(xml), "sequenceFlow" | "messageFlow"))
        .take(MAX_FLOWS)
        .map(|flow| LooseFlow {
            id: id_or_place(flow),
            guesses: guesser.guesses(flow),
        })
        .collect()
}

/// What speaks against a node as the end of a flow. The fields are in the order of their weight, so
/// the least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_unlisted: bool,
    /// From the end of the line to the node's border.
    gap: i32,
    needs_no_flow: bool,
    node: NodeId,
}

struct Guesser<'a> {
    model: &'a Model,
    index: &'a ElementIndex<'a>,
    planes: Vec<Plane<'a>>,
    /// Those of the main file, by id.
    nodes: FxHashMap<&'a str, NodeId>,
}

impl Guesser<'_> {
    fn guesses(&self, flow: Xml) -> Vec<Attachment> {
        let ends = [End::Source, End::Target];
        let ids_at = |end: End| spellings(end.reference(flow));
        let attached = |end| ids_at(end).find_map(|id| self.nodes.get(id).copied());
        let is_pool = |id: &str| self.model.pools.iter().any(|pool| pool.id == id);
        // An end at a pool is not loose, and a flow with both ends is flawed in some other way.
        if ends.into_iter().all(|end| attached(end).is_some())
            || ends.into_iter().flat_map(ids_at).any(is_pool)
        {
            return Vec::new();
        }
        let [sources, targets] = ends.map(|end| match attached(end) {
            Some(node) => vec![node],
            None => self.likely_ends(flow, end),
        });
        let mut guesses = Vec::new();
        for &source in &sources {
            for &target in &targets {
                if source != target && guesses.len() < MAX_GUESSES {
                    guesses.push(self.attachment(flow, source, target));
                }
            }
        }
        guesses
    }

    fn attachment(&self, flow: Xml, source: NodeId, target: NodeId) -> Attachment {
        let id = id_or_place(flow);
        let source_xml = self.index.find(&self.model.nodes[source].id);
        let default = source_xml.and_then(|xml| attribute(xml, "default"));
        let condition = children_named(flow, "conditionExpression").next();
        Attachment {
            is_default: default.into_iter().flat_map(spellings).any(|own| own == id),
            id,
            name: name(flow),
            condition: condition.map(content),
            is_message: tag(flow) == "messageFlow",
            source,
            target,
        }
    }

    /// The best first: a node that lists the flow, one that its line reaches, one that lacks a
    /// flow, and one whose id is nearly that which the flow has.
    fn likely_ends(&self, flow: Xml, end: End) -> Vec<NodeId> {
        let flow_id = id_or_place(flow);
        let mut planes = self.planes.iter();
        let tip = planes.find_map(|plane| Some((plane, end.tip(plane.line(&flow_id)?)?)));
        let is_message = tag(flow) == "messageFlow";
        let mut ranks = Vec::new();
        for (&id, &node) in &self.nodes {
            let Some(xml) = self.index.find(id) else {
                continue;
            };
            let candidate = &self.model.nodes[node];
            let fits = if is_message {
                end.fits_message_flow(candidate)
            } else {
                end.fits_sequence_flow(candidate) && xml.parent() == flow.parent()
            };
            if !fits {
                continue;
            }
            let is_listed = children_named(xml, end.list())
                .any(|entry| spellings(&content(entry)).any(|listed| listed == flow_id));
            let gap = tip
                .and_then(|(plane, tip)| Some(distance_to_border(plane.shape(id)?, tip)))
                .filter(|&gap| gap <= MAX_GAP);
            let needs_flow = !is_message && end.is_lacking_at(candidate);
            if is_listed || gap.is_some() || needs_flow || is_misspelling(end.reference(flow), id) {
                ranks.push(Rank {
                    is_unlisted: !is_listed,
                    gap: gap.unwrap_or(i32::MAX),
                    needs_no_flow: !needs_flow,
                    node,
                });
            }
        }
        ranks.sort_unstable();
        ranks.truncate(MAX_GUESSES);
        ranks.into_iter().map(|rank| rank.node).collect()
    }
}

/// From outside or from inside.
fn distance_to_border(shape: Rect, point: Point) -> i32 {
    let from_outside = point.distance(nearest(shape, point));
    let from_inside = (point.x - shape.left)
        .min(shape.right - point.x)
        .min(point.y - shape.top)
        .min(shape.bottom - point.y);
    from_outside.max(from_inside)
}

fn is_misspelling(written: &str, id: &str) -> bool {
    !written.is_empty() && strsim::levenshtein(written, id) <= 1 + id.len() / LETTERS_PER_TYPO
}
