//! Writes a drawing as a `BPMNDiagram`.

use crate::layout::{BAND, Band, Drawing, Extras, ShapeKind};
use faultline_base::xml::{Ids, Markup};
use faultline_draw::{Point, Rect};

pub const BPMNDI: &str = "http://www.omg.org/spec/BPMN/20100524/DI";
/// Editors expect a margin around the origin.
const OFFSET: i32 = 100;

/// The diagram declares its own prefixes, so it is right in any file.
pub fn write_diagram(
    out: &mut Markup,
    ids: &mut Ids,
    (subject, name): (&str, &str),
    drawing: &Drawing,
    extras: &Extras,
) {
    let id = ids.fresh("Diagram");
    let head = [
        ("xmlns:bpmndi", BPMNDI),
        ("xmlns:dc", "http://www.omg.org/spec/DD/20100524/DC"),
        ("xmlns:di", "http://www.omg.org/spec/DD/20100524/DI"),
        ("id", &id),
        ("name", name),
    ];
    out.element("bpmndi:BPMNDiagram", &head, |out| {
        out.element(
            "bpmndi:BPMNPlane",
            &[("id", &ids.fresh("Plane")), ("bpmnElement", subject)],
            |out| {
                for shape in &drawing.shapes {
                    let flag = match shape.kind {
                        ShapeKind::Band => ("isHorizontal", "true"),
                        ShapeKind::Expanded => ("isExpanded", "true"),
                        ShapeKind::Gateway => ("isMarkerVisible", "true"),
                        _ => ("", ""),
                    };
                    let id = ids.fresh(&format!("{}_di", shape.id));
                    out.element(
                        "bpmndi:BPMNShape",
                        &[("id", &id), ("bpmnElement", &shape.id), flag],
                        |out| {
                            write_bounds(out, shape.bounds);
                            write_label(out, shape.label);
                        },
                    );
                    let bands = extras.bands.get(&shape.id);
                    bands
                        .into_iter()
                        .for_each(|bands| write_bands(out, ids, (&id, shape.bounds), bands));
                }
                for line in &drawing.lines {
                    let id = ids.fresh(&format!("{}_di", line.id));
                    out.element(
                        "bpmndi:BPMNEdge",
                        &[("id", &id), ("bpmnElement", &line.id)],
                        |out| {
                            for Point { x, y } in &line.points {
                                out.empty(
                                    "di:waypoint",
                                    &[
                                        ("x", &(x + OFFSET).to_string()),
                                        ("y", &(y + OFFSET).to_string()),
                                    ],
                                );
                            }
                            write_label(out, line.label);
                        },
                    );
                }
            },
        );
    });
}

fn write_bands(out: &mut Markup, ids: &mut Ids, (activity, bounds): (&str, Rect), bands: &[Band]) {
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
        let head = [
            ("id", &*ids.fresh(&format!("{activity}_band"))),
            ("bpmnElement", &band.participant),
            (
                "participantBandKind",
                &format!(
                    "{side}_{}initiating",
                    if band.initiates { "" } else { "non_" }
                ),
            ),
            (
                "isMessageVisible",
                if band.message.is_some() {
                    "true"
                } else {
                    "false"
                },
            ),
            ("choreographyActivityShape", activity),
        ];
        out.element("bpmndi:BPMNShape", &head, |out| {
            write_bounds(
                out,
                Rect {
                    top,
                    bottom: top + BAND,
                    ..bounds
                },
            )
        });
    }
}

fn write_label(out: &mut Markup, label: Option<Rect>) {
    if let Some(bounds) = label {
        out.element("bpmndi:BPMNLabel", &[], |out| write_bounds(out, bounds));
    }
}

fn write_bounds(out: &mut Markup, bounds: Rect) {
    let numbers = [
        bounds.left + OFFSET,
        bounds.top + OFFSET,
        bounds.width(),
        bounds.height(),
    ];
    let [x, y, width, height] = numbers.map(|number| number.to_string());
    out.empty(
        "dc:Bounds",
        &[("x", &x), ("y", &y), ("width", &width), ("height", &height)],
    );
}
