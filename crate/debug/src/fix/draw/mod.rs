//! Brings the diagrams of a file up to date with a repair: `shapes` finds a place for each new
//! node, and `lines` routes the flows that are new or have a new end. Lengths are in pixels.

mod lines;
mod shapes;

pub use lines::nearest;

use super::repair::Repair;
use faultline_base::xml::{Edits, Xml};
use faultline_bpmn::write::Plane;
use faultline_bpmn::{Endpoint, EventPosition, Gateway, Model, Node, NodeId};
use lines::Departure;

pub fn draw<'a>(
    root: Xml<'a>,
    edits: &mut Edits<'a>,
    repair: &Repair,
    before: &'a Model,
    after: &'a Model,
) {
    let mut new_exclusives = Vec::new();
    for (id, node) in after.nodes.iter_enumerated() {
        let is_new = before.nodes.get(id).is_none_or(|old| old.tag != node.tag);
        if is_new && node.gateway() == Some(Gateway::Exclusive) {
            new_exclusives.push(&*node.id);
        }
    }
    for mut plane in Plane::all(root) {
        for node in after.nodes.indices().skip(before.nodes.len()) {
            shapes::place(&mut plane, after, repair.site(), node);
        }
        // Only a new gateway takes over flows.
        for (old, new) in before.flows.iter().zip(&after.flows) {
            if old.target != new.target
                && let Some(line) = plane.line(&new.id)
                && let Some(gateway) = plane.shape(&after.nodes[new.target].id)
            {
                plane.set_line(&new.id, lines::docked(line, gateway));
                plane.release(edits, &new.id);
            }
        }
        let mut connect = |id: &'a str, source: NodeId, target: NodeId| {
            let (source, target) = (&after.nodes[source], &after.nodes[target]);
            let (Some(from), Some(to)) = (plane.shape(&source.id), plane.shape(&target.id)) else {
                return;
            };
            let points = match plane.line(id) {
                Some(loose) => lines::attached(loose, from, to),
                None => lines::route(from, to, departure(source)),
            };
            plane.set_line(id, points);
            plane.release(edits, id);
        };
        for flow in after.flows.iter().skip(before.flows.len()) {
            connect(&flow.id, flow.source, flow.target);
        }
        for flow in after.message_flows.iter().skip(before.message_flows.len()) {
            if let (Endpoint::Node(source), Endpoint::Node(target)) = (flow.source, flow.target) {
                connect(&flow.id, source, target);
            }
        }
        plane.write(edits, |id| new_exclusives.contains(&id));
    }
}

fn departure(source: &Node) -> Departure {
    if matches!(source.position(), Some(EventPosition::Boundary(_))) {
        Departure::Bottom
    } else if source.gateway().is_some() {
        Departure::AnyCorner
    } else {
        Departure::Right
    }
}
