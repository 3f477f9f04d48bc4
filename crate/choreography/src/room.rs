//! Draws a new task on a flow. The diagram is cut there, and all that lies beyond moves aside.

use faultline_base::xml::{Edits, Ids};
use faultline_bpmn::Model;
use faultline_bpmn::file::{Xml, attribute, id, spellings};
use faultline_bpmn::layout::BAND;
use faultline_bpmn::namespace::{BPMNDI, DC};
use faultline_bpmn::write::{Cut, DOWN, Plane, PlaneShape, RIGHT, pen_inside, spread};
use faultline_draw::{Point, Rect};
use rustc_hash::FxHashMap;

const TASK: (i32, i32) = (140, 90);
const GAP: i32 = 50;

/// Ids: the flow that is cut, the task, the flow that leaves it, and its sender and receiver.
pub(super) struct Newcomer<'a> {
    pub flow: &'a str,
    pub task: &'a str,
    pub onward: &'a str,
    pub participants: [&'a str; 2],
}

/// Changes nothing and returns `None` unless the flow is drawn.
pub(super) fn make_room<'a>(
    root: Xml<'a>,
    model: &Model,
    edits: &mut Edits<'a>,
    ids: &mut Ids,
    new: &Newcomer<'a>,
) -> Option<()> {
    let mut plane = Plane::all(root).find(|plane| plane.line(new.flow).is_some())?;
    let is_level = |piece: &[Point]| (piece[1].x - piece[0].x).abs() > 10;
    let pieces = plane.line(new.flow)?.windows(2).enumerate();
    let (index, piece) =
        pieces.max_by_key(|(_, piece)| (is_level(piece), piece[0].distance(piece[1])))?;
    let (direction, length) = if is_level(piece) {
        (RIGHT, TASK.0)
    } else {
        (DOWN, TASK.1)
    };
    let along = |point: Point| point.x * direction.x + point.y * direction.y;
    let (middle, way) = (
        Rect::spanning(piece[0], piece[1]).center(),
        (along(piece[1]) - along(piece[0])).signum(),
    );
    let cut = Cut {
        direction,
        position: along(middle),
        distance: length + GAP,
    };
    spread(&mut plane, model, cut);
    stretch_bands(&mut plane);

    let (center, points) = (
        middle.moved(direction, (length + GAP) / 2),
        plane.line(new.flow)?.to_vec(),
    );
    let [enters, leaves] = [-way, way].map(|side| center.moved(direction, side * length / 2));
    plane.set_line(new.flow, [&points[..=index], &[enters]].concat());
    plane.set_line(new.onward, [&[leaves], &points[index + 1..]].concat());
    plane.release(edits, new.flow);
    let rect = Rect::around(center, TASK);
    plane.shapes.push(PlaneShape {
        id: new.task,
        rect,
        xml: None,
    });
    plane.write(edits, |_| false);

    let (pen, shape) = (pen_inside(plane.xml), format!("{}_di", new.task));
    let bands = [
        ("top_initiating", rect.top),
        ("bottom_non_initiating", rect.bottom - BAND),
    ];
    for (participant, (kind, top)) in new.participants.into_iter().zip(bands) {
        let id = ids.fresh(&format!("{shape}_band"));
        let head = [
            ("id", &*id),
            ("bpmnElement", participant),
            ("participantBandKind", kind),
            ("choreographyActivityShape", &shape),
        ];
        let [x, y, width, height] = [rect.left, top, TASK.0, BAND].map(|number| number.to_string());
        let bounds = [
            ("x", &*x),
            ("y", &y),
            ("width", &width),
            ("height", &height),
        ];
        let band = pen
            .open(BPMNDI, "BPMNShape", &head)
            .with_children(|pen| vec![pen.open(DC, "Bounds", &bounds).empty()]);
        edits.insert(plane.xml, plane.xml.last_element_child(), &band);
    }
    Some(())
}

/// Bands stay at the edges of their activity, however it has moved or grown.
fn stretch_bands(plane: &mut Plane) {
    let rects: FxHashMap<&str, Rect> = plane
        .shapes
        .iter()
        .filter_map(|it| Some((id(it.xml?)?, it.rect)))
        .collect();
    for band in &mut plane.shapes {
        let Some(xml) = band.xml else { continue };
        let Some(&activity) = attribute(xml, "choreographyActivityShape")
            .and_then(|it| spellings(it).find_map(|id| rects.get(id)))
        else {
            continue;
        };
        let top = match attribute(xml, "participantBandKind")
            .unwrap_or("top")
            .split('_')
            .next()
        {
            Some("top") => activity.top,
            Some("bottom") => activity.bottom - band.rect.height(),
            _ => band.rect.top,
        };
        band.rect = Rect::new(activity.left, top, activity.width(), band.rect.height());
    }
}
