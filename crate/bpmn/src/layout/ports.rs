//! Where a line can meet a shape. Each such *port* has a cost, which says how odd it looks.

use super::lines::LineKind;
use super::{Shape, ShapeKind};
use faultline_draw::geometry::{Point, Rect, point};

/// A line runs straight for this far at both ends.
pub const STUB: i32 = 20;
/// A port keeps this far from a corner.
const CORNER: i32 = 15;
/// Where a message may meet a wide shape, measured from the middle of its other end.
const SHIFTS_IN_LINE: [i32; 7] = [0, -20, 20, -40, 40, -70, 70];
/// The further ports of an activity, measured from its middle.
const SHIFTS_OFF_CENTER: [i32; 2] = [-20, 20];

const IN_LINE_COST: i32 = 15;
const OFF_CENTER_COST: i32 = 50;
const ENTERS_UPRIGHT_COST: i32 = 60;
const SIDEWAYS_MESSAGE_COST: i32 = 100;
const LEAVES_UPRIGHT_COST: i32 = 170;
const AGAINST_THE_FLOW_COST: i32 = 400;

#[derive(Clone, Copy)]
pub struct Port {
    pub at: Point,
    pub outward: Point,
    pub cost: i32,
}

impl Port {
    /// The nearest point at which the line may bend.
    pub fn stub(self) -> Point {
        self.at.moved(self.outward, STUB)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineEnd {
    Source,
    Target,
}

/// The ports of the shape at one end of a line, whose other end is at `other`.
pub fn ports(kind: LineKind, end: LineEnd, shape: &Shape, other: Rect) -> Vec<Port> {
    let bounds = shape.bounds;
    let center = bounds.center();
    let top_and_bottom = |x: i32, cost: i32| {
        [(bounds.top, -1), (bounds.bottom, 1)].map(|(y, down)| Port {
            at: point(x, y),
            outward: point(0, down),
            cost,
        })
    };
    let side = |right: i32, cost: i32| Port {
        at: point(center.x + right * bounds.width() / 2, center.y),
        outward: point(right, 0),
        cost,
    };
    let is_activity = matches!(shape.kind, ShapeKind::Expanded | ShapeKind::Activity);
    let mut ports = Vec::new();
    if kind != LineKind::Sequence && (is_activity || shape.kind == ShapeKind::Band) {
        for shift in SHIFTS_IN_LINE {
            let x = other.center().x + shift;
            if (bounds.left + CORNER..=bounds.right - CORNER).contains(&x) {
                ports.extend(top_and_bottom(x, IN_LINE_COST));
            }
        }
    }
    let upright_cost = match end {
        _ if kind != LineKind::Sequence || shape.kind == ShapeKind::Gateway => 0,
        LineEnd::Source => LEAVES_UPRIGHT_COST,
        LineEnd::Target => ENTERS_UPRIGHT_COST,
    };
    ports.extend(top_and_bottom(center.x, upright_cost));
    let usual_side = match end {
        LineEnd::Source => 1,
        LineEnd::Target => -1,
    };
    let (usual_cost, opposite_cost) = match kind {
        LineKind::Sequence => (0, AGAINST_THE_FLOW_COST),
        _ => (SIDEWAYS_MESSAGE_COST, SIDEWAYS_MESSAGE_COST),
    };
    match shape.kind {
        ShapeKind::Boundary => ports.retain(|port| port.outward.y > 0),
        ShapeKind::Band => {}
        _ => ports.extend([
            side(usual_side, usual_cost),
            side(-usual_side, opposite_cost),
        ]),
    }
    if is_activity {
        for shift in SHIFTS_OFF_CENTER {
            ports.extend(top_and_bottom(
                center.x + shift,
                upright_cost + OFF_CENTER_COST,
            ));
        }
    }
    ports
}
