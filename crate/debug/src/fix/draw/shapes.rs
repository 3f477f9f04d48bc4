//! Gives a new node a place beside the *anchor*, the shape that the repair is about. Where there is
//! no room, it moves the rest aside, as a person would.

use faultline_bpmn::write::{Cut, DOWN, Plane, PlaneShape, RIGHT, clear};
use faultline_bpmn::{EventPosition, Model, Node, NodeId};
use faultline_draw::geometry::{Point, Rect, point};

const GATEWAY_SIZE: (i32, i32) = (50, 50);
const EVENT_SIZE: (i32, i32) = (36, 36);
/// How far the rest of the diagram moves aside: by one column or one row.
const SHIFT: i32 = 110;

/// A gateway goes in front of the anchor, a timer on or below it, and an end event after the timer
/// or below the anchor. Nothing is drawn in a diagram that does not show the anchor.
pub fn place<'a>(plane: &mut Plane<'a>, model: &'a Model, anchor: NodeId, node: NodeId) {
    let Some(anchor_rect) = plane.shape(&model.nodes[anchor].id) else {
        return;
    };
    let mut site = Site {
        plane,
        model,
        anchor: &model.nodes[anchor],
        rect: anchor_rect,
    };
    let new = &model.nodes[node];
    let predecessor = new.incoming.first().map(|&flow| model.flows[flow].source);
    let rect = match (new.position(), predecessor) {
        (None, _) => site.in_front(),
        (Some(EventPosition::Boundary(_)), _) => Some(site.on_border()),
        (Some(EventPosition::Catch), _) => Some(site.below()),
        (_, Some(source)) if source == anchor => Some(site.below()),
        (_, Some(timer)) => site.after(&model.nodes[timer]),
        (_, None) => None,
    };
    if let Some(rect) = rect {
        plane.shapes.push(PlaneShape {
            id: &new.id,
            rect,
            xml: None,
        });
    }
}

struct Site<'a, 'b> {
    plane: &'b mut Plane<'a>,
    model: &'a Model,
    anchor: &'a Node,
    /// Where the anchor was before any room was made.
    rect: Rect,
}

impl Site<'_, '_> {
    /// Cuts the diagram at `position`, unless `wanted` is free.
    fn make_room(&mut self, wanted: Rect, direction: Point, position: i32) {
        let cut = Cut {
            direction,
            position,
            distance: SHIFT,
        };
        clear(self.plane, self.model, self.rect, wanted, cut);
    }

    fn in_front(&mut self) -> Option<Rect> {
        /// From the gateway's center to the anchor.
        const DISTANCE: i32 = 70;
        const ROOM: (i32, i32) = (100, 70);
        let y = self.rect.center().y;
        let wanted = Rect::around(point(self.rect.left - DISTANCE, y), ROOM);
        self.make_room(wanted, RIGHT, self.rect.left);
        let moved = self.plane.shape(&self.anchor.id)?;
        Some(Rect::around(point(moved.left - DISTANCE, y), GATEWAY_SIZE))
    }

    /// On the lower border: at the right, the left or the middle, whichever is free first.
    fn on_border(&mut self) -> Rect {
        /// From a corner of the anchor to the event's center.
        const INSET: i32 = 22;
        /// Under the event, for its flow and an end event.
        const ROOM_WIDTH: i32 = 150;
        const ROOM_HEIGHT: i32 = 95;
        let host = self.rect;
        let spots = [host.right - INSET, host.left + INSET, host.center().x]
            .map(|x| Rect::around(point(x, host.bottom), EVENT_SIZE));
        let is_free = |spot: &Rect| {
            let events = self.anchor.boundaries.iter();
            let mut taken = events.filter_map(|&id| self.plane.shape(&self.model.nodes[id].id));
            !taken.any(|event| event.overlaps(*spot))
        };
        let spot = spots.into_iter().find(is_free).unwrap_or(spots[0]);
        let wanted = Rect::new(spot.left, spot.bottom + 1, ROOM_WIDTH, ROOM_HEIGHT);
        self.make_room(wanted, DOWN, spot.bottom);
        spot
    }

    fn below(&mut self) -> Rect {
        /// An event after a gateway stands in the next column.
        const COLUMN: i32 = 100;
        /// From the bottom of the anchor to the cut, which leaves a label above it, and to the
        /// event's center.
        const TO_CUT: i32 = 35;
        const TO_CENTER: i32 = 75;
        /// Around the event and an end event after it, from this far left of and above its center.
        const ROOM_MARGIN: i32 = 30;
        const ROOM_WIDTH: i32 = 170;
        const ROOM_HEIGHT: i32 = 80;
        let mut center = point(self.rect.center().x, self.rect.bottom + TO_CENTER);
        if self.anchor.gateway().is_some() {
            center.x += COLUMN;
        }
        let corner = point(center.x - ROOM_MARGIN, center.y - ROOM_MARGIN);
        let wanted = Rect::new(corner.x, corner.y, ROOM_WIDTH, ROOM_HEIGHT);
        self.make_room(wanted, DOWN, self.rect.bottom + TO_CUT);
        Rect::around(center, EVENT_SIZE)
    }

    /// In the room that was made for the timer.
    fn after(&self, timer: &Node) -> Option<Rect> {
        const TO_THE_RIGHT: i32 = 90;
        const BELOW_BOUNDARY_EVENT: i32 = 65;
        let timer = self.plane.shape(&timer.id)?;
        let mut center = timer.center().moved(RIGHT, TO_THE_RIGHT);
        if timer.overlaps(self.rect) {
            center.y += BELOW_BOUNDARY_EVENT;
        }
        Some(Rect::around(center, EVENT_SIZE))
    }
}
