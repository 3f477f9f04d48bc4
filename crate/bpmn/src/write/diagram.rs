//! Writes a drawing as a `BPMNDiagram`.

use crate::layout::{BAND, Band, Drawing, Extras, ShapeKind};
use crate::namespace::{BPMNDI, DC, DI};
use faultline_base::xml::{Ids, Markup};
use faultline_draw::Rect;

/// Editors expect a margin around the origin.
const OFFSET: i32 = 100;

pub struct Diagram<'a> {
    /// The id of the collaboration, process or subprocess that it shows.
    pub subject: &'a str,
    pub name: &'a str,
    pub drawing: &'a Drawing,
    pub extras: &'a Extras,
}

impl Diagram<'_> {
    /// The diagram declares its own prefixes, so it is right in any file.
    pub fn write(&self, out: &mut Markup, ids: &mut Ids) {
        let head = [
            ("xmlns:bpmndi", BPMNDI),
            ("xmlns:dc", DC),
            ("xmlns:di", DI),
            ("id", &ids.fresh("Diagram")),
            ("name", self.name),
        ];
        out.element("bpmndi:BPMNDiagram", &head, |out| {
            let head = [("id", &*ids.fresh("Plane")), ("bpmnElement", self.subject)];
            out.element("bpmndi:BPMNPlane", &head, |out| {
                self.write_shapes(out, ids);
                self.write_edges(out, ids);
            });
        });
    }

    fn write_shapes(&self, out: &mut Markup, ids: &mut Ids) {
        for shape in &self.drawing.shapes {
            let id = ids.fresh(&format!("{}_di", shape.id));
            let mut head = vec![("id", &*id), ("bpmnElement", &shape.id)];
            match shape.kind {
                ShapeKind::Band => head.push(("isHorizontal", "true")),
                ShapeKind::Expanded => head.push(("isExpanded", "true")),
                ShapeKind::Gateway => head.push(("isMarkerVisible", "true")),
                _ => {}
            }
            out.element("bpmndi:BPMNShape", &head, |out| {
                write_bounds(out, shape.bounds);
                write_label(out, shape.label);
            });
            if let Some(bands) = self.extras.bands.get(&shape.id) {
                write_bands(out, ids, &id, shape.bounds, bands);
            }
        }
    }

    fn write_edges(&self, out: &mut Markup, ids: &mut Ids) {
        for line in &self.drawing.lines {
            let id = ids.fresh(&format!("{}_di", line.id));
            let head = [("id", &*id), ("bpmnElement", &line.id)];
            out.element("bpmndi:BPMNEdge", &head, |out| {
                for point in &line.points {
                    let [x, y] = [point.x, point.y].map(|value| (value + OFFSET).to_string());
                    out.empty("di:waypoint", &[("x", &x), ("y", &y)]);
                }
                write_label(out, line.label);
            });
        }
    }
}

/// The participants' bands of a choreography activity: the first half at the top of its shape, and
/// the others at the bottom.
fn write_bands(out: &mut Markup, ids: &mut Ids, shape_id: &str, bounds: Rect, bands: &[Band]) {
    let count = bands.len() as i32;
    for (index, band) in (0..).zip(bands) {
        let top = if 2 * index < count {
            bounds.top + index * BAND
        } else {
            bounds.bottom - (count - index) * BAND
        };
        let side = match index {
            0 => "top",
            _ if index == count - 1 => "bottom",
            _ => "middle",
        };
        let role = if band.initiates {
            "initiating"
        } else {
            "non_initiating"
        };
        let head = [
            ("id", &*ids.fresh(&format!("{shape_id}_band"))),
            ("bpmnElement", &band.participant),
            ("participantBandKind", &format!("{side}_{role}")),
            ("isMessageVisible", &band.message.is_some().to_string()),
            ("choreographyActivityShape", shape_id),
        ];
        out.element("bpmndi:BPMNShape", &head, |out| {
            write_bounds(out, Rect::new(bounds.left, top, bounds.width(), BAND));
        });
    }
}

fn write_label(out: &mut Markup, label: Option<Rect>) {
    if let Some(bounds) = label {
        out.element("bpmndi:BPMNLabel", &[], |out| write_bounds(out, bounds));
    }
}

fn write_bounds(out: &mut Markup, bounds: Rect) {
    let head = [
        ("x", &*(bounds.left + OFFSET).to_string()),
        ("y", &(bounds.top + OFFSET).to_string()),
        ("width", &bounds.width().to_string()),
        ("height", &bounds.height().to_string()),
    ];
    out.empty("dc:Bounds", &head);
}
