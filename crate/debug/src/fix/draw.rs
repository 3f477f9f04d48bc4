//! Gives what a repair adds a place in the diagram. Where there is no room, it moves the rest
//! aside, as a person would.

use super::repair::Repair;
use faultline_bpmn::file::Xml;
use faultline_bpmn::write::plane::{Plane, Shape};
use faultline_bpmn::write::room::{self, DOWN, RIGHT};
use faultline_bpmn::write::splice::Splicer;
use faultline_bpmn::{EventPosition, Gateway, Model, NodeId};
use faultline_draw::{Point, Rect};

mod lines;

pub use lines::nearest;

const GATEWAY: (i32, i32) = (50, 50);
const EVENT: (i32, i32) = (36, 36);

pub fn draw<'a>(
    root: Xml<'a>,
    splicer: &mut Splicer<'a>,
    repair: &Repair,
    before: &'a Model,
    after: &'a Model,
) {
    let anchor = repair.place();
    let is_marked = |id: &str| {
        let is_new = |at: NodeId| {
            before
                .nodes
                .get(at)
                .is_none_or(|old| old.tag != after.nodes[at].tag)
        };
        let mut near = [anchor, before.nodes.next_idx()]
            .into_iter()
            .filter(|&at| at < after.nodes.next_idx());
        near.any(|at| {
            after.nodes[at].id == id
                && after.nodes[at].gateway() == Some(Gateway::Exclusive)
                && is_new(at)
        })
    };
    for mut plane in Plane::all(root) {
        for node in after.nodes.indices().skip(before.nodes.len()) {
            place(&mut plane, after, anchor, node);
        }
        let redirected = after
            .flows
            .iter()
            .zip(&before.flows)
            .filter(|(new, old)| new.target != old.target);
        for (flow, _) in redirected {
            if let Some((line, gateway)) = plane
                .line(&flow.id)
                .zip(plane.shape(&after.nodes[flow.target].id))
            {
                plane.set_line(&flow.id, lines::docked(line, gateway));
                plane.release(splicer, &flow.id);
            }
        }
        let attached = if let Repair::Reconnect(all) = repair {
            &all[..]
        } else {
            &[]
        };
        let messages = after.message_flows.iter().skip(before.message_flows.len());
        let messages = messages
            .filter_map(|flow| Some((&flow.id, attached.iter().find(|it| it.id == flow.id)?.ends)));
        let flows = after
            .flows
            .iter()
            .skip(before.flows.len())
            .map(|flow| (&flow.id, [flow.source, flow.target]));
        for (id, ends) in flows.chain(messages) {
            let [source, target] = ends.map(|end| &after.nodes[end]);
            let Some((from, to)) = plane.shape(&source.id).zip(plane.shape(&target.id)) else {
                continue;
            };
            let hangs = matches!(source.position(), Some(EventPosition::Boundary(_)));
            let line = plane.line(id).map(|line| lines::attached(line, from, to));
            plane.set_line(
                id,
                line.unwrap_or_else(|| lines::link(from, to, hangs, source.gateway().is_some())),
            );
            plane.release(splicer, id);
        }
        plane.write(splicer, is_marked);
    }
}

/// A gateway goes in front of the anchor, a timer on or below it, and an end event after the timer
/// or below the anchor.
fn place<'a>(plane: &mut Plane<'a>, model: &'a Model, anchor: NodeId, node: NodeId) -> Option<()> {
    let (anchor_id, new) = (&model.nodes[anchor].id, &model.nodes[node]);
    let at = plane.shape(anchor_id)?;
    let rect = match new.position() {
        None => {
            let wanted = Rect {
                left: at.left - 120,
                right: at.left - 20,
                ..Rect::around(at.center(), (0, 70))
            };
            room::clear(plane, model, at, wanted, (at.left, RIGHT, 110));
            Rect::around(
                Point {
                    x: plane.shape(anchor_id)?.left - 70,
                    y: at.center().y,
                },
                GATEWAY,
            )
        }
        Some(EventPosition::Boundary(_)) => {
            let spots = [at.right - 22, at.left + 22, at.center().x]
                .map(|x| Rect::around(Point { x, y: at.bottom }, EVENT));
            let taken = || {
                model.nodes[anchor]
                    .boundaries
                    .iter()
                    .filter_map(|&it| plane.shape(&model.nodes[it].id))
            };
            let spot = spots
                .into_iter()
                .find(|&spot| !taken().any(|it| it.overlaps(spot)))
                .unwrap_or(spots[0]);
            room::clear(
                plane,
                model,
                at,
                Rect::new(spot.left, spot.bottom + 1, 150, 95),
                (spot.bottom, DOWN, 110),
            );
            spot
        }
        Some(position)
            if position == EventPosition::Catch
                || model.flows[*new.incoming.first()?].source == anchor =>
        {
            let x = at.center().x
                + if model.nodes[anchor].gateway().is_some() {
                    100
                } else {
                    0
                };
            room::clear(
                plane,
                model,
                at,
                Rect::new(x - 30, at.bottom + 45, 170, 80),
                (at.bottom + 35, DOWN, 110),
            );
            Rect::around(
                Point {
                    x,
                    y: at.bottom + 75,
                },
                EVENT,
            )
        }
        Some(_) => {
            let timer = plane.shape(&model.nodes[model.flows[*new.incoming.first()?].source].id)?;
            let drop = if timer.overlaps(at) { 65 } else { 0 };
            Rect::around(timer.center().moved(RIGHT, 90).moved(DOWN, drop), EVENT)
        }
    };
    plane.shapes.push(Shape {
        id: &new.id,
        rect,
        xml: None,
    });
    Some(())
}
