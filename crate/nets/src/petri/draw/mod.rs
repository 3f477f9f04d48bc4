//! A net as XML for the page's viewer. It has the shape of BPMN, so that marks, tokens and sharing
//! work as on any diagram, and `net:` attributes that tell the viewer what to draw. It is never
//! saved.

mod shapes;

use super::{ArcKind, PetriNet, PlaceKind, Point};
use faultline_base::xml::Markup;
use faultline_base::{Error, Result};
use faultline_check::net::{Element, ElementKind, Elements, PlaceId};
use rustc_hash::FxHashSet;
use shapes::{PLACE, Shape, Sketch, ends, sketch};

/// A browser takes about a minute to draw this many.
const MAX_DRAWN: usize = 60_000;
const FRAME_MARGIN: f64 = 24.0;

/// The net with a position for every node: the file's own if it has them all, and else those of its
/// drawing.
pub fn placed(mut net: PetriNet) -> PetriNet {
    if net
        .transitions
        .iter()
        .map(|it| it.at)
        .chain(net.places.iter().map(|it| it.at))
        .all(|at| at.is_some())
    {
        return net;
    }
    let Sketch { shapes, bends } = sketch(&net);
    let with_margin = |(x, y): Point| (x.round() + 40.0, y.round() + 40.0);
    for (arc, bends) in net.arcs().collect::<Vec<_>>().into_iter().zip(bends) {
        let look = net
            .arc_graphics
            .entry((arc.transition, arc.place, arc.kind))
            .or_default();
        look.bends = bends.into_iter().map(with_margin).collect();
    }
    let positions = net
        .transitions
        .iter_mut()
        .map(|it| &mut it.at)
        .chain(net.places.iter_mut().map(|it| &mut it.at));
    positions
        .zip(shapes)
        .for_each(|(at, shape)| *at = Some(with_margin(shape.middle)));
    net
}

pub fn draw(net: &PetriNet) -> Result<String> {
    let elements = net.elements();
    if elements.len() > MAX_DRAWN {
        return Err(Error::new(format!(
            "The net has more than {MAX_DRAWN} nodes and arcs, too many to draw."
        )));
    }
    let mut ids = faultline_base::names::DistinctNames::default();
    elements
        .iter()
        .for_each(|element| _ = ids.fresh(&element.id));
    let (process, mut out) = (ids.fresh("drawing"), Markup::default());
    let head = [
        ("xmlns", "http://www.omg.org/spec/BPMN/20100524/MODEL"),
        ("xmlns:bpmndi", "http://www.omg.org/spec/BPMN/20100524/DI"),
        ("xmlns:dc", "http://www.omg.org/spec/DD/20100524/DC"),
        ("xmlns:di", "http://www.omg.org/spec/DD/20100524/DI"),
        ("xmlns:net", "urn:faultline:net"),
        ("targetNamespace", "urn:faultline:generated"),
    ];
    out.element("definitions", &head, |out| {
        out.element("process", &[("id", &process), ("name", &net.name)], |out| {
            meanings(out, net, &elements)
        });
        out.element(
            "bpmndi:BPMNDiagram",
            &[("id", &ids.fresh("diagram"))],
            |out| {
                out.element("bpmndi:BPMNPlane", &[("bpmnElement", &process)], |out| {
                    geometry(out, net, &elements)
                });
            },
        );
    });
    Ok(out.finish())
}

fn pools(elements: &Elements) -> impl Iterator<Item = &Element> {
    elements
        .iter()
        .filter(|element| element.kind == ElementKind::Pool)
}

fn meanings(out: &mut Markup, net: &PetriNet, elements: &Elements) {
    for (transition, element) in net.transitions.iter().zip(elements) {
        let has = |arcs: &[(PlaceId, u32)], kind| {
            arcs.iter()
                .any(|&(place, _)| net.places[place].kind == kind)
        };
        let kind = match (
            has(&transition.consumes, PlaceKind::Input),
            has(&transition.produces, PlaceKind::Output),
        ) {
            _ if transition.silent => "silent",
            (true, _) => "input",
            (_, true) => "output",
            _ if !transition.meets.is_empty() => "synchronous",
            _ => "internal",
        };
        out.empty(
            "task",
            &[
                ("id", &element.id),
                ("name", &element.name),
                ("net:kind", kind),
            ],
        );
    }
    for ((id, place), is_final) in net.places.iter_enumerated().zip(net.final_places()) {
        let kind = match place.kind {
            PlaceKind::Internal if is_final => "final",
            PlaceKind::Internal => "internal",
            PlaceKind::Input => "input",
            PlaceKind::Output => "output",
            PlaceKind::Synchronous => "synchronous",
            PlaceKind::Channel => "channel",
        };
        let (id, tokens) = (
            &elements[net.place_element(id)].id,
            place.tokens.to_string(),
        );
        out.empty(
            "intermediateThrowEvent",
            &[
                ("id", id),
                ("name", &place.name),
                ("net:kind", kind),
                ("net:count", &tokens),
            ],
        );
    }
    for (arc, element) in net.arcs().zip(&elements[net.first_arc_element()..]) {
        let kind = match arc.kind {
            ArcKind::Consume | ArcKind::Produce
                if net.places[arc.place].kind != PlaceKind::Internal =>
            {
                "message"
            }
            ArcKind::Consume | ArcKind::Produce => "internal",
            ArcKind::Meet => "synchronous",
            ArcKind::Inhibit => "inhibitor",
            ArcKind::Reset => "reset",
        };
        let ((from, to), weight) = (ends(net, arc), arc.weight.to_string());
        let (source, target) = (
            ("sourceRef", &*elements[from].id),
            ("targetRef", &*elements[to].id),
        );
        out.empty(
            "sequenceFlow",
            &[
                ("id", &element.id),
                source,
                target,
                ("net:kind", kind),
                ("net:count", &weight),
            ],
        );
    }
    for pool in pools(elements).take(net.parts.len()) {
        out.empty(
            "group",
            &[
                ("id", &pool.id),
                ("net:kind", "part"),
                ("net:name", &pool.name),
            ],
        );
    }
}

fn bounds(out: &mut Markup, (left, top): Point, (width, height): (f64, f64)) {
    let [x, y, width, height] = [left, top, width, height].map(|number| number.round().to_string());
    out.empty(
        "dc:Bounds",
        &[("x", &x), ("y", &y), ("width", &width), ("height", &height)],
    );
}

fn geometry(out: &mut Markup, net: &PetriNet, elements: &Elements) {
    let Sketch { shapes, bends } = sketch(net);
    for (
        Shape {
            middle: (x, y),
            size,
            label,
        },
        element,
    ) in shapes.iter().zip(elements)
    {
        out.element("bpmndi:BPMNShape", &[("bpmnElement", &element.id)], |out| {
            bounds(out, (x - size.0 / 2.0, y - size.1 / 2.0), *size);
            if let Some(label) = *label {
                out.element("bpmndi:BPMNLabel", &[], |out| {
                    bounds(out, (x - label.0 / 2.0, y + PLACE / 2.0 + 2.0), label)
                });
            }
        });
    }
    let joined: FxHashSet<(usize, usize)> = net.arcs().map(|arc| ends(net, arc)).collect();
    for ((arc, bends), element) in net
        .arcs()
        .zip(bends)
        .zip(&elements[net.first_arc_element()..])
    {
        let (from, to) = ends(net, arc);
        let aside = if joined.contains(&(to, from)) {
            6.0
        } else {
            0.0
        };
        let first = shapes[from].border(bends.first().copied().unwrap_or(shapes[to].middle), aside);
        let last = shapes[to].border(bends.last().copied().unwrap_or(shapes[from].middle), -aside);
        out.element("bpmndi:BPMNEdge", &[("bpmnElement", &element.id)], |out| {
            for (x, y) in [first].into_iter().chain(bends).chain([last]) {
                out.empty(
                    "di:waypoint",
                    &[("x", &x.round().to_string()), ("y", &y.round().to_string())],
                );
            }
        });
    }
    let places = net
        .places
        .iter()
        .map(|place| (place.kind != PlaceKind::Channel).then_some(place.part));
    let parts: Vec<Option<usize>> = net
        .transitions
        .iter()
        .map(|it| Some(it.part))
        .chain(places)
        .collect();
    let right = shapes
        .iter()
        .map(|it| it.middle.0 + it.label.unwrap_or(it.size).0 / 2.0)
        .fold(0.0, f64::max);
    for (part, pool) in pools(elements).take(net.parts.len()).enumerate() {
        let own = || {
            shapes
                .iter()
                .zip(&parts)
                .filter(|(_, own)| **own == Some(part))
                .map(|(shape, _)| shape)
        };
        let Some(top) = own()
            .map(|it| it.middle.1 - it.size.1 / 2.0)
            .reduce(f64::min)
        else {
            continue;
        };
        let bottom = own()
            .map(|it| it.middle.1 + it.size.1 / 2.0 + it.label.unwrap_or_default().1)
            .fold(top, f64::max);
        out.element("bpmndi:BPMNShape", &[("bpmnElement", &pool.id)], |out| {
            bounds(
                out,
                (FRAME_MARGIN, top - 1.5 * FRAME_MARGIN),
                (right, bottom - top + 2.0 * FRAME_MARGIN),
            );
        });
    }
}
