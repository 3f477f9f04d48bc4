//! *Stray* events: catching events that lie on the border of an activity in the picture, and are
//! not attached to it in the file.

use super::repair::Repair;
use faultline_base::xml::Xml;
use faultline_bpmn::write::Plane;
use faultline_bpmn::{EventPosition, Model, Node, NodeId, Trigger};
use faultline_draw::Rect;

/// Whether the model has an event that may be a stray, which only the picture can tell.
pub fn any(model: &Model) -> bool {
    model.nodes.iter().any(may_be_stray)
}

/// For each stray, the repair that attaches it.
pub fn attachments(root: Xml, model: &Model) -> Vec<Repair> {
    let planes: Vec<Plane> = Plane::all(root).collect();
    let lies_on = |event: &Node, host: &Node| {
        planes.iter().any(|plane| {
            let shapes = plane.shape(&event.id).zip(plane.shape(&host.id));
            shapes.is_some_and(|(event, host)| touches_border(event, host))
        })
    };
    let mut repairs = Vec::new();
    for (event, node) in model.nodes.iter_enumerated() {
        let is_host = |&&host: &&NodeId| {
            model.nodes[host].activity().is_some() && lies_on(node, &model.nodes[host])
        };
        if may_be_stray(node)
            && let Some(&host) = model.siblings(event).iter().find(is_host)
        {
            repairs.push(Repair::Attach { event, host });
        }
    }
    repairs
}

fn may_be_stray(node: &Node) -> bool {
    let mut triggers = node.triggers().iter();
    let is_link = triggers.any(|trigger| matches!(trigger, Trigger::Link(_)));
    let is_unattached_catch = matches!(
        node.position(),
        Some(EventPosition::Catch | EventPosition::Boundary(None))
    );
    is_unattached_catch && node.incoming.is_empty() && !node.triggers().is_empty() && !is_link
}

fn touches_border(event: Rect, host: Rect) -> bool {
    let is_well_inside = host.contains(event.grown(1));
    event.overlaps(host) && !is_well_inside
}
