//! A net as XML for the page's viewer. It has the shape of BPMN, so that marks, tokens and sharing
//! work as on any diagram, and `net:` attributes that tell the viewer what to draw. It is never
//! saved.

use super::shapes::{Drawing, PLACE_DIAMETER, Shape, Size, drawing, ends};
use crate::petri::{Arc, ArcKind, PetriNet, PlaceKind, Point, Transition};
use faultline_base::names::DistinctNames;
use faultline_base::xml::Markup;
use faultline_base::{Error, Result};
use faultline_bpmn::namespace::{BPMNDI, DC, DI, MODEL};
use faultline_check::net::{Element, ElementKind, Elements, PlaceId};
use rustc_hash::FxHashSet;

/// A browser takes about a minute to draw this many.
const MAX_DRAWN: usize = 60_000;
const FRAME_MARGIN: f64 = 24.0;
/// Between a place and its name.
const LABEL_GAP: f64 = 2.0;
/// Two arcs that run both ways each keep this far from the middle.
const TWO_WAY_OFFSET: f64 = 6.0;

pub fn draw(net: &PetriNet) -> Result<String> {
    let elements = net.elements();
    if elements.len() > MAX_DRAWN {
        return Err(Error::new(format!(
            "The net has more than {MAX_DRAWN} nodes and arcs, too many to draw."
        )));
    }
    let mut ids = DistinctNames::default();
    for element in &elements {
        ids.fresh(&element.id);
    }
    let process = ids.fresh("drawing");
    let diagram = ids.fresh("diagram");
    let namespaces = [
        ("xmlns", MODEL),
        ("xmlns:bpmndi", BPMNDI),
        ("xmlns:dc", DC),
        ("xmlns:di", DI),
        ("xmlns:net", "urn:faultline:net"),
        ("targetNamespace", "urn:faultline:generated"),
    ];
    let writer = Writer {
        net,
        elements: &elements,
    };
    let mut out = Markup::default();
    out.element("definitions", &namespaces, |out| {
        out.element("process", &[("id", &process), ("name", &net.name)], |out| {
            writer.nodes(out);
            writer.arcs(out);
            writer.parts(out);
        });
        out.element("bpmndi:BPMNDiagram", &[("id", &diagram)], |out| {
            out.element("bpmndi:BPMNPlane", &[("bpmnElement", &process)], |out| {
                let Drawing { shapes, bends } = drawing(net);
                writer.node_shapes(out, &shapes);
                writer.arc_lines(out, &shapes, bends);
                writer.part_frames(out, &shapes);
            });
        });
    });
    Ok(out.finish())
}

struct Writer<'a> {
    net: &'a PetriNet,
    elements: &'a Elements,
}

impl Writer<'_> {
    fn arc_elements(&self) -> impl Iterator<Item = (Arc, &Element)> {
        self.net
            .arcs()
            .zip(&self.elements[self.net.first_arc_element()..])
    }

    /// One for each of the nets that this one is composed of.
    fn part_elements(&self) -> impl Iterator<Item = &Element> {
        let pools = self
            .elements
            .iter()
            .filter(|element| element.kind == ElementKind::Pool);
        pools.take(self.net.parts.len())
    }

    fn transition_kind(&self, transition: &Transition) -> &'static str {
        let touches = |arcs: &[(PlaceId, u32)], kind: PlaceKind| {
            arcs.iter()
                .any(|&(place, _)| self.net.places[place].kind == kind)
        };
        if transition.silent {
            "silent"
        } else if touches(&transition.consumes, PlaceKind::Input) {
            "input"
        } else if touches(&transition.produces, PlaceKind::Output) {
            "output"
        } else if !transition.meets.is_empty() {
            "synchronous"
        } else {
            "internal"
        }
    }

    fn nodes(&self, out: &mut Markup) {
        let net = self.net;
        for (transition, element) in net.transitions.iter().zip(self.elements) {
            let attributes = [
                ("id", &*element.id),
                ("name", &element.name),
                ("net:kind", self.transition_kind(transition)),
            ];
            out.empty("task", &attributes);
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
            let attributes = [
                ("id", &*self.elements[net.place_element(id)].id),
                ("name", &place.name),
                ("net:kind", kind),
                ("net:count", &place.tokens.to_string()),
            ];
            out.empty("intermediateThrowEvent", &attributes);
        }
    }

    fn arcs(&self, out: &mut Markup) {
        for (arc, element) in self.arc_elements() {
            let is_internal = self.net.places[arc.place].kind == PlaceKind::Internal;
            let kind = match arc.kind {
                ArcKind::Consume | ArcKind::Produce if is_internal => "internal",
                ArcKind::Consume | ArcKind::Produce => "message",
                ArcKind::Meet => "synchronous",
                ArcKind::Inhibit => "inhibitor",
                ArcKind::Reset => "reset",
            };
            let (source, target) = ends(self.net, arc);
            let attributes = [
                ("id", &*element.id),
                ("sourceRef", &self.elements[source].id),
                ("targetRef", &self.elements[target].id),
                ("net:kind", kind),
                ("net:count", &arc.weight.to_string()),
            ];
            out.empty("sequenceFlow", &attributes);
        }
    }

    fn parts(&self, out: &mut Markup) {
        for part in self.part_elements() {
            let attributes = [
                ("id", &*part.id),
                ("net:kind", "part"),
                ("net:name", &part.name),
            ];
            out.empty("group", &attributes);
        }
    }

    fn node_shapes(&self, out: &mut Markup, shapes: &[Shape]) {
        for (shape, element) in shapes.iter().zip(self.elements) {
            let (x, y) = shape.middle;
            let corner = (x - shape.size.width / 2.0, y - shape.size.height / 2.0);
            out.element("bpmndi:BPMNShape", &[("bpmnElement", &element.id)], |out| {
                bounds(out, corner, shape.size);
                if let Some(label) = shape.label {
                    let corner = (x - label.width / 2.0, y + PLACE_DIAMETER / 2.0 + LABEL_GAP);
                    out.element("bpmndi:BPMNLabel", &[], |out| bounds(out, corner, label));
                }
            });
        }
    }

    fn arc_lines(&self, out: &mut Markup, shapes: &[Shape], bends: Vec<Vec<Point>>) {
        let net = self.net;
        let joined: FxHashSet<(usize, usize)> = net.arcs().map(|arc| ends(net, arc)).collect();
        for ((arc, element), bends) in self.arc_elements().zip(bends) {
            let (from, to) = ends(net, arc);
            let runs_both_ways = joined.contains(&(to, from));
            let aside = if runs_both_ways { TWO_WAY_OFFSET } else { 0.0 };
            let (source, target) = (&shapes[from], &shapes[to]);
            let first = source.border(*bends.first().unwrap_or(&target.middle), aside);
            let last = target.border(*bends.last().unwrap_or(&source.middle), -aside);
            out.element("bpmndi:BPMNEdge", &[("bpmnElement", &element.id)], |out| {
                for (x, y) in [first].into_iter().chain(bends).chain([last]) {
                    out.empty("di:waypoint", &[("x", &pixels(x)), ("y", &pixels(y))]);
                }
            });
        }
    }

    /// The frames are all as wide as the drawing. Channels lie between them.
    fn part_frames(&self, out: &mut Markup, shapes: &[Shape]) {
        let of_transitions = self
            .net
            .transitions
            .iter()
            .map(|transition| Some(transition.part));
        let of_places = self
            .net
            .places
            .iter()
            .map(|place| (place.kind != PlaceKind::Channel).then_some(place.part));
        let owners: Vec<Option<usize>> = of_transitions.chain(of_places).collect();
        let right_edge =
            |shape: &Shape| shape.middle.0 + shape.label.unwrap_or(shape.size).width / 2.0;
        let width = shapes.iter().map(right_edge).fold(0.0, f64::max);

        for (part, element) in self.part_elements().enumerate() {
            let mut top = f64::MAX;
            let mut bottom = f64::MIN;
            for (shape, _) in shapes
                .iter()
                .zip(&owners)
                .filter(|(_, owner)| **owner == Some(part))
            {
                let (_, y) = shape.middle;
                let label = shape.label.unwrap_or_default();
                top = top.min(y - shape.size.height / 2.0);
                bottom = bottom.max(y + shape.size.height / 2.0 + label.height);
            }
            if top > bottom {
                continue;
            }
            // The frame's name stands at the top, which so gets most of the margin.
            let corner = (FRAME_MARGIN, top - 1.5 * FRAME_MARGIN);
            let height = bottom - top + 2.0 * FRAME_MARGIN;
            out.element("bpmndi:BPMNShape", &[("bpmnElement", &element.id)], |out| {
                bounds(out, corner, Size { width, height });
            });
        }
    }
}

fn pixels(length: f64) -> String {
    length.round().to_string()
}

fn bounds(out: &mut Markup, (left, top): Point, size: Size) {
    let attributes = [
        ("x", &*pixels(left)),
        ("y", &pixels(top)),
        ("width", &pixels(size.width)),
        ("height", &pixels(size.height)),
    ];
    out.empty("dc:Bounds", &attributes);
}
