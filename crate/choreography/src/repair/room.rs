//! Draws a new task on a flow. The diagram is cut there, and all that lies beyond moves aside.

use faultline_base::xml::{Edits, Ids};
use faultline_bpmn::Model;
use faultline_bpmn::file::{Xml, attribute, id, spellings};
use faultline_bpmn::layout::BAND;
use faultline_bpmn::namespace::{BPMNDI, DC};
use faultline_bpmn::write::{Cut, DOWN, Plane, PlaneShape, RIGHT, pen_inside, spread};
use faultline_draw::{Point, Rect};
use rustc_hash::FxHashMap;

const TASK_WIDTH: i32 = 140;
const TASK_HEIGHT: i32 = 90;
/// How much more room is made than the task takes.
const GAP: i32 = 50;
/// A piece of a flow that is no wider than this counts as vertical.
const MAX_SLANT: i32 = 10;

/// Ids: the flow that is cut, the task, the flow that leaves it, and its sender and receiver.
pub(super) struct NewTask<'a> {
    pub flow: &'a str,
    pub id: &'a str,
    pub onward: &'a str,
    pub participants: [&'a str; 2],
}

/// Changes nothing and returns `None` unless the flow is drawn.
pub(super) fn make_room<'a>(
    root: Xml<'a>,
    model: &Model,
    edits: &mut Edits<'a>,
    ids: &mut Ids,
    new: &NewTask<'a>,
) -> Option<()> {
    let mut plane = Plane::all(root).find(|plane| plane.line(new.flow).is_some())?;
    let is_horizontal = |piece: &[Point]| (piece[1].x - piece[0].x).abs() > MAX_SLANT;
    let pieces = plane.line(new.flow)?.windows(2).enumerate();
    let (index, piece) =
        pieces.max_by_key(|(_, piece)| (is_horizontal(piece), piece[0].distance(piece[1])))?;
    let (direction, length) = if is_horizontal(piece) {
        (RIGHT, TASK_WIDTH)
    } else {
        (DOWN, TASK_HEIGHT)
    };
    let along = |point: Point| point.x * direction.x + point.y * direction.y;
    let middle = Rect::spanning(piece[0], piece[1]).center();
    let way = (along(piece[1]) - along(piece[0])).signum();
    let cut = Cut {
        direction,
        position: along(middle),
        distance: length + GAP,
    };
    spread(&mut plane, model, cut);
    stretch_bands(&mut plane);

    let center = middle.moved(direction, (length + GAP) / 2);
    let points = plane.line(new.flow)?.to_vec();
    let [enters, leaves] = [-way, way].map(|side| center.moved(direction, side * length / 2));
    plane.set_line(new.flow, [&points[..=index], &[enters]].concat());
    plane.set_line(new.onward, [&[leaves], &points[index + 1..]].concat());
    plane.release(edits, new.flow);
    let rect = Rect::around(center, (TASK_WIDTH, TASK_HEIGHT));
    plane.shapes.push(PlaneShape {
        id: new.id,
        rect,
        xml: None,
    });
    plane.write(edits, |_| false);
    add_bands(&plane, edits, ids, new, rect);
    Some(())
}

/// The sender's band is at the top of the task, and the receiver's at the bottom.
fn add_bands<'a>(
    plane: &Plane<'a>,
    edits: &mut Edits<'a>,
    ids: &mut Ids,
    new: &NewTask,
    rect: Rect,
) {
    let pen = pen_inside(plane.xml);
    let shape = format!("{}_di", new.id);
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
        let [x, y, width, height] =
            [rect.left, top, TASK_WIDTH, BAND].map(|number| number.to_string());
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
}

/// Bands stay at the edges of their activity, however it has moved or grown.
fn stretch_bands(plane: &mut Plane) {
    let rects: FxHashMap<&str, Rect> = plane
        .shapes
        .iter()
        .filter_map(|shape| Some((id(shape.xml?)?, shape.rect)))
        .collect();
    for band in &mut plane.shapes {
        let Some(xml) = band.xml else { continue };
        let Some(&activity) = attribute(xml, "choreographyActivityShape")
            .and_then(|shape| spellings(shape).find_map(|id| rects.get(id)))
        else {
            continue;
        };
        let kind = attribute(xml, "participantBandKind").unwrap_or("top");
        let top = match kind.split('_').next() {
            Some("top") => activity.top,
            Some("bottom") => activity.bottom - band.rect.height(),
            _ => band.rect.top,
        };
        band.rect = Rect::new(activity.left, top, activity.width(), band.rect.height());
    }
}
