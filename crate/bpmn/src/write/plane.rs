//! One diagram of a file as shapes and lines that can be moved, and that writes back just what has
//! moved.

use super::pen::{BPMNDI, DC, DI, Pen};
use super::splice::Splicer;
use crate::file::{Xml, attribute, spellings, tag};
use faultline_draw::{Point, Rect};

/// Keeps sums of coordinates far from overflow.
const FARTHEST: f64 = 1e7;

pub struct Shape<'a> {
    /// Of the element that it shows.
    pub id: &'a str,
    pub rect: Rect,
    /// `None` for a new one.
    pub xml: Option<Xml<'a>>,
}

pub struct Line<'a> {
    pub id: &'a str,
    pub points: Vec<Point>,
    /// How far its label has moved.
    pub label_shift: Point,
    pub xml: Option<Xml<'a>>,
}

pub struct Plane<'a> {
    pub xml: Xml<'a>,
    pub shapes: Vec<Shape<'a>>,
    pub lines: Vec<Line<'a>>,
}

fn named<'a>(xml: Xml<'a>, name: &'static str) -> impl Iterator<Item = Xml<'a>> {
    xml.children().filter(move |child| tag(*child) == name)
}

fn number(xml: Xml, name: &str) -> i32 {
    attribute(xml, name)
        .and_then(|text| text.parse::<f64>().ok())
        .unwrap_or(0.0)
        .clamp(-FARTHEST, FARTHEST)
        .round() as i32
}

fn point(xml: Xml) -> Point {
    Point {
        x: number(xml, "x"),
        y: number(xml, "y"),
    }
}

fn rect(bounds: Xml) -> Rect {
    Rect::new(
        number(bounds, "x"),
        number(bounds, "y"),
        number(bounds, "width").max(0),
        number(bounds, "height").max(0),
    )
}

fn label(xml: Xml<'_>) -> Option<Xml<'_>> {
    named(xml, "BPMNLabel")
        .flat_map(|label| named(label, "Bounds"))
        .next()
}

fn shown(xml: Xml<'_>) -> Option<&str> {
    spellings(attribute(xml, "bpmnElement")?).last()
}

/// Sets the numbers that differ, so that the others keep their decimals.
fn update<'a>(splicer: &mut Splicer<'a>, xml: Xml<'a>, values: &[i32]) {
    let changed = ["x", "y", "width", "height"]
        .into_iter()
        .zip(values)
        .filter(|(name, new)| number(xml, name) != **new);
    changed.for_each(|(name, new)| splicer.set(xml, name, &new.to_string()));
}

fn shift_label<'a>(splicer: &mut Splicer<'a>, xml: Xml<'a>, by: Point) {
    label(xml).into_iter().for_each(|label| {
        update(
            splicer,
            label,
            &[point(label).x + by.x, point(label).y + by.y],
        )
    });
}

fn waypoint(pen: &Pen, Point { x, y }: &Point) -> String {
    pen.open(
        DI,
        "waypoint",
        &[("x", &x.to_string()), ("y", &y.to_string())],
    )
    .empty()
}

impl Line<'_> {
    pub fn label(&self) -> Option<Rect> {
        label(self.xml?).map(rect)
    }
}

impl<'a> Plane<'a> {
    pub fn all(root: Xml<'a>) -> impl Iterator<Item = Self> {
        let shape = |xml| {
            Some(Shape {
                id: shown(xml)?,
                rect: rect(named(xml, "Bounds").next()?),
                xml: Some(xml),
            })
        };
        let line = |xml| {
            let points = named(xml, "waypoint").map(point).collect();
            Some(Line {
                id: shown(xml)?,
                points,
                label_shift: Point::default(),
                xml: Some(xml),
            })
        };
        named(root, "BPMNDiagram")
            .flat_map(|diagram| named(diagram, "BPMNPlane"))
            .map(move |xml| Self {
                xml,
                shapes: named(xml, "BPMNShape").filter_map(shape).collect(),
                lines: named(xml, "BPMNEdge").filter_map(line).collect(),
            })
    }

    pub fn shape(&self, id: &str) -> Option<Rect> {
        self.shapes
            .iter()
            .find(|shape| shape.id == id)
            .map(|shape| shape.rect)
    }

    pub fn line(&self, id: &str) -> Option<&[Point]> {
        self.lines
            .iter()
            .find(|line| line.id == id && line.points.len() > 1)
            .map(|line| &line.points[..])
    }

    pub fn set_line(&mut self, id: &'a str, points: Vec<Point>) {
        match self.lines.iter_mut().find(|line| line.id == id) {
            Some(line) => line.points = points,
            None => self.lines.push(Line {
                id,
                points,
                label_shift: Point::default(),
                xml: None,
            }),
        }
    }

    /// `is_marked` tells the exclusive gateways that have just become so, which then show their
    /// cross.
    pub fn write(&self, splicer: &mut Splicer<'a>, is_marked: impl Fn(&str) -> bool) {
        let (pen, last) = (Pen::inside(self.xml), self.xml.last_element_child());
        let open = |tag, id: &str| {
            pen.open(
                BPMNDI,
                tag,
                &[("id", &format!("{id}_di")), ("bpmnElement", id)],
            )
        };
        for Shape { id, rect: new, xml } in &self.shapes {
            let numbers = [new.left, new.top, new.width(), new.height()];
            let Some((xml, bounds)) = xml.and_then(|xml| Some((xml, named(xml, "Bounds").next()?)))
            else {
                let mut shape = open("BPMNShape", id);
                is_marked(id).then(|| shape.set(None, "isMarkerVisible", "true"));
                let [x, y, width, height] = numbers.map(|number| number.to_string());
                let bounds = [
                    ("x", &*x),
                    ("y", &y),
                    ("width", &width),
                    ("height", &height),
                ];
                splicer.insert(
                    self.xml,
                    last,
                    &shape.with_children(|pen| vec![pen.open(DC, "Bounds", &bounds).empty()]),
                );
                continue;
            };
            update(splicer, bounds, &numbers);
            shift_label(
                splicer,
                xml,
                Point {
                    x: new.left - rect(bounds).left,
                    y: new.top - rect(bounds).top,
                },
            );
            is_marked(id).then(|| splicer.set(xml, "isMarkerVisible", "true"));
        }
        for Line {
            id,
            points,
            label_shift,
            xml,
        } in &self.lines
        {
            let Some(xml) = *xml else {
                let edge = open("BPMNEdge", id)
                    .with_children(|pen| points.iter().map(|it| waypoint(pen, it)).collect());
                splicer.insert(self.xml, last, &edge);
                continue;
            };
            let old: Vec<Xml> = named(xml, "waypoint").collect();
            old.iter()
                .zip(points)
                .for_each(|(&old, new)| update(splicer, old, &[new.x, new.y]));
            old.iter()
                .skip(points.len())
                .for_each(|&surplus| splicer.remove(surplus));
            for added in points.iter().skip(old.len()) {
                splicer.insert(
                    xml,
                    old.last().copied(),
                    &waypoint(&Pen::inside(xml), added),
                );
            }
            shift_label(splicer, xml, *label_shift);
        }
    }

    /// Lines may name the shapes at their ends, which is wrong once an end has moved.
    pub fn release(&self, splicer: &mut Splicer<'a>, id: &str) {
        let edges = self
            .lines
            .iter()
            .filter(|line| line.id == id)
            .filter_map(|line| line.xml);
        edges.for_each(|xml| {
            ["sourceElement", "targetElement"]
                .into_iter()
                .for_each(|end| splicer.unset(xml, end))
        });
    }
}
