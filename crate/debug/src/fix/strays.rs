//! Catching events that lie on the border of an activity in the picture, and are not attached to it
//! in the file.

use super::repair::Repair;
use faultline_bpmn::file::Xml;
use faultline_bpmn::write::plane::Plane;
use faultline_bpmn::{EventPosition, Model, Node, NodeId, Trigger};

fn is_stray(node: &Node) -> bool {
    let is_link = node
        .triggers()
        .iter()
        .any(|trigger| matches!(trigger, Trigger::Link(_)));
    let is_catch = matches!(
        node.position(),
        Some(EventPosition::Catch | EventPosition::Boundary(None))
    );
    is_catch && node.incoming.is_empty() && !node.triggers().is_empty() && !is_link
}

pub fn any(model: &Model) -> bool {
    model.nodes.iter().any(is_stray)
}

pub fn attachments(root: Xml, model: &Model) -> Vec<Repair> {
    let planes: Vec<Plane> = Plane::all(root).collect();
    let lies_on = |event: NodeId, host: NodeId| {
        planes.iter().any(|plane| {
            let shapes = plane
                .shape(&model.nodes[event].id)
                .zip(plane.shape(&model.nodes[host].id));
            shapes.is_some_and(|(event, host)| {
                let is_within = host.left < event.left
                    && event.right < host.right
                    && host.top < event.top
                    && event.bottom < host.bottom;
                event.overlaps(host) && !is_within
            })
        })
    };
    let attachment = |event: NodeId| {
        let mut activities = model
            .siblings(event)
            .iter()
            .copied()
            .filter(|&it| model.nodes[it].activity().is_some());
        Some(Repair::Attach {
            event,
            host: activities.find(|&host| lies_on(event, host))?,
        })
    };
    model
        .nodes
        .indices()
        .filter(|&node| is_stray(&model.nodes[node]))
        .filter_map(attachment)
        .collect()
}
