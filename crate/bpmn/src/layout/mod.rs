//! Draws a model as a person would: the main path straight from left to right, branches below it,
//! loops above.
//!
//! Nodes get an x from their order (`columns`), then a y chain by chain (`rows`); `frames` stacks
//! lanes and pools. Lines are routed around what stands (`route`), and labels take the room that is
//! left (`labels`). A layered layout in the manner of Sugiyama was rejected: it knows no lanes, and
//! centers each layer instead of keeping a path straight.

mod cells;
mod columns;
mod detour;
mod frames;
mod labels;
mod lanes;
mod lines;
mod ports;
mod route;
mod rows;
mod sizes;
mod skyline;
mod space;

use faultline_draw::{Point, Rect, text_width};

use crate::{Model, NodeId, PoolId, ProcessId};
use rustc_hash::FxHashMap;

/// What one diagram shows.
#[derive(Clone, Debug)]
pub enum Sheet {
    Pools(Vec<PoolId>),
    Process(ProcessId),
    /// The inside of a subprocess that is drawn collapsed elsewhere.
    Subprocess(NodeId),
}

/// What a file holds beside its [`Model`]: things to draw that have no behavior.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub artifacts: Vec<Artifact>,
    pub associations: Vec<Association>,
    /// The participants of each activity of a choreography, by its id, from top to bottom.
    pub bands: FxHashMap<String, Vec<Band>>,
}

/// The height of a [`Band`].
pub const BAND: i32 = 20;

/// The strip on a choreography's activity that names a participant. The upper half of them is at
/// the top.
#[derive(Clone, Debug)]
pub struct Band {
    pub participant: String,
    pub name: String,
    pub initiates: bool,
    /// The name of the message that it sends, which is drawn as an envelope beside the band.
    pub message: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Artifact {
    pub id: String,
    pub text: String,
    pub kind: ArtifactKind,
    /// The node that it stands above. Without one, it stands below the diagram.
    pub anchor: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArtifactKind {
    DataObject,
    DataStore,
    Annotation,
}

/// A dotted line between the elements with these ids.
#[derive(Clone, Debug)]
pub struct Association {
    pub id: String,
    pub source: String,
    pub target: String,
}

/// A frame comes before what it holds.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub shapes: Vec<Shape>,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub id: String,
    pub kind: ShapeKind,
    pub bounds: Rect,
    pub label: Option<Rect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    /// A pool or a lane.
    Band,
    /// A subprocess that shows its content.
    Expanded,
    Activity,
    Event,
    Boundary,
    Gateway,
    Artifact,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub id: String,
    pub points: Vec<Point>,
    pub label: Option<Rect>,
}

pub fn lay_out(model: &Model, sheet: &Sheet, extras: &Extras) -> Drawing {
    let mut cells = cells::Cells::new(model, extras);
    let placed = frames::place(&mut cells, sheet);
    let (mut space, lines) = lines::connect(model, extras, &placed, &cells.tracks);
    labels::label(&mut space, placed.shapes, lines)
}
