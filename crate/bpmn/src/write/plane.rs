//! One diagram of a user's file, as shapes and lines that can be moved. It writes back just what
//! has changed.

use super::index::pen_inside;
use crate::file::spellings;
use crate::namespace::{BPMNDI, DC, DI};
use faultline_base::xml::{
    Edits, Pen, StartTag, Xml, attribute, child_by_local_name, children_by_local_name,
};
use faultline_draw::{Point, Rect};

/// Keeps sums of coordinates far from overflow.
const MAX_COORDINATE: f64 = 1e7;

/// A `BPMNShape`.
pub struct PlaneShape<'a> {
    /// Of the element that it shows.
    pub id: &'a str,
    pub rect: Rect,
    /// `None` for a new one.
    pub xml: Option<Xml<'a>>,
}

/// A `BPMNEdge`.
pub struct PlaneLine<'a> {
    /// Of the element that it shows.
    pub id: &'a str,
    pub points: Vec<Point>,
    /// How far its label has moved.
    pub label_shift: Point,
    /// `None` for a new one.
    pub xml: Option<Xml<'a>>,
}

/// A `BPMNPlane`.
pub struct Plane<'a> {
    pub xml: Xml<'a>,
    pub shapes: Vec<PlaneShape<'a>>,
    pub lines: Vec<PlaneLine<'a>>,
}

impl<'a> PlaneShape<'a> {
    fn read(xml: Xml<'a>) -> Option<Self> {
        Some(Self {
            id: shown_element(xml)?,
            rect: rect(child_by_local_name(xml, "Bounds")?),
            xml: Some(xml),
        })
    }

    fn coordinates(&self) -> [(&'static str, i32); 4] {
        [
            ("x", self.rect.left),
            ("y", self.rect.top),
            ("width", self.rect.width()),
            ("height", self.rect.height()),
        ]
    }

    fn update(&self, edits: &mut Edits, xml: Xml) {
        let Some(bounds) = child_by_local_name(xml, "Bounds") else {
            return;
        };
        update_numbers(edits, bounds, &self.coordinates());
        let old = point(bounds);
        let shift = Point {
            x: self.rect.left - old.x,
            y: self.rect.top - old.y,
        };
        shift_label(edits, xml, shift);
    }
}

impl<'a> PlaneLine<'a> {
    fn read(xml: Xml<'a>) -> Option<Self> {
        Some(Self {
            id: shown_element(xml)?,
            points: children_by_local_name(xml, "waypoint").map(point).collect(),
            label_shift: Point::default(),
            xml: Some(xml),
        })
    }

    /// Where its label was in the file.
    pub fn label(&self) -> Option<Rect> {
        label_bounds(self.xml?).map(rect)
    }

    fn update(&self, edits: &mut Edits<'a>, xml: Xml<'a>) {
        let old: Vec<Xml> = children_by_local_name(xml, "waypoint").collect();
        for (&kept, new) in old.iter().zip(&self.points) {
            update_numbers(edits, kept, &coordinates(*new));
        }
        for &surplus in old.iter().skip(self.points.len()) {
            edits.remove(surplus);
        }
        for &added in self.points.iter().skip(old.len()) {
            let written = waypoint(&pen_inside(xml), added);
            edits.insert(xml, old.last().copied(), &written);
        }
        shift_label(edits, xml, self.label_shift);
    }
}

impl<'a> Plane<'a> {
    pub fn all(root: Xml<'a>) -> impl Iterator<Item = Self> {
        children_by_local_name(root, "BPMNDiagram")
            .flat_map(|diagram| children_by_local_name(diagram, "BPMNPlane"))
            .map(Self::read)
    }

    fn read(xml: Xml<'a>) -> Self {
        let shapes = children_by_local_name(xml, "BPMNShape").filter_map(PlaneShape::read);
        let lines = children_by_local_name(xml, "BPMNEdge").filter_map(PlaneLine::read);
        Self {
            xml,
            shapes: shapes.collect(),
            lines: lines.collect(),
        }
    }

    pub fn shape(&self, id: &str) -> Option<Rect> {
        let shape = self.shapes.iter().find(|shape| shape.id == id)?;
        Some(shape.rect)
    }

    /// It has two points at least.
    pub fn line(&self, id: &str) -> Option<&[Point]> {
        let mut drawn = self.lines.iter().filter(|line| line.points.len() > 1);
        Some(&drawn.find(|line| line.id == id)?.points)
    }

    pub fn set_line(&mut self, id: &'a str, points: Vec<Point>) {
        match self.lines.iter_mut().find(|line| line.id == id) {
            Some(line) => line.points = points,
            None => self.lines.push(PlaneLine {
                id,
                points,
                label_shift: Point::default(),
                xml: None,
            }),
        }
    }

    /// Lines may name the shapes at their ends, which is wrong once an end has moved.
    pub fn release(&self, edits: &mut Edits, id: &str) {
        let lines = self.lines.iter().filter(|line| line.id == id);
        for xml in lines.filter_map(|line| line.xml) {
            edits.unset(xml, "sourceElement");
            edits.unset(xml, "targetElement");
        }
    }

    /// `gets_marker` tells the gateways that have just become exclusive, which then show their
    /// cross.
    pub fn write(&self, edits: &mut Edits<'a>, gets_marker: impl Fn(&str) -> bool) {
        let pen = pen_inside(self.xml);
        let last = self.xml.last_element_child();
        let open = |tag, id: &str| {
            let head = [("id", &*format!("{id}_di")), ("bpmnElement", id)];
            pen.open(BPMNDI, tag, &head)
        };
        for shape in &self.shapes {
            if let Some(xml) = shape.xml {
                shape.update(edits, xml);
                if gets_marker(shape.id) {
                    edits.set(xml, "isMarkerVisible", "true");
                }
            } else {
                let mut tag = open("BPMNShape", shape.id);
                if gets_marker(shape.id) {
                    tag.set("isMarkerVisible", "true");
                }
                let written = tag.with_children(|pen| {
                    let bounds = pen.open(DC, "Bounds", &[]);
                    vec![with_numbers(bounds, &shape.coordinates())]
                });
                edits.insert(self.xml, last, &written);
            }
        }
        for line in &self.lines {
            if let Some(xml) = line.xml {
                line.update(edits, xml);
            } else {
                let written = open("BPMNEdge", line.id).with_children(|pen| {
                    Vec::from_iter(line.points.iter().map(|&point| waypoint(pen, point)))
                });
                edits.insert(self.xml, last, &written);
            }
        }
    }
}

fn shown_element(xml: Xml<'_>) -> Option<&str> {
    spellings(attribute(xml, "bpmnElement")?).last()
}

fn label_bounds(xml: Xml<'_>) -> Option<Xml<'_>> {
    children_by_local_name(xml, "BPMNLabel").find_map(|label| child_by_local_name(label, "Bounds"))
}

fn number(xml: Xml, name: &str) -> i32 {
    let value = attribute(xml, name).and_then(|text| text.parse::<f64>().ok());
    let value = value.unwrap_or_default();
    value.clamp(-MAX_COORDINATE, MAX_COORDINATE).round() as i32
}

fn point(xml: Xml) -> Point {
    Point {
        x: number(xml, "x"),
        y: number(xml, "y"),
    }
}

fn rect(bounds: Xml) -> Rect {
    let Point { x, y } = point(bounds);
    let [width, height] = ["width", "height"].map(|name| number(bounds, name).max(0));
    Rect::new(x, y, width, height)
}

fn coordinates(point: Point) -> [(&'static str, i32); 2] {
    [("x", point.x), ("y", point.y)]
}

/// Sets only the numbers that differ, so that the others keep their decimals.
fn update_numbers(edits: &mut Edits, xml: Xml, numbers: &[(&str, i32)]) {
    for &(name, new) in numbers {
        if number(xml, name) != new {
            edits.set(xml, name, &new.to_string());
        }
    }
}

fn shift_label(edits: &mut Edits, xml: Xml, shift: Point) {
    if let Some(bounds) = label_bounds(xml) {
        update_numbers(edits, bounds, &coordinates(point(bounds).moved(shift, 1)));
    }
}

fn with_numbers(mut tag: StartTag, numbers: &[(&str, i32)]) -> String {
    for (name, number) in numbers {
        tag.set(name, &number.to_string());
    }
    tag.empty()
}

fn waypoint(pen: &Pen, point: Point) -> String {
    with_numbers(pen.open(DI, "waypoint", &[]), &coordinates(point))
}
