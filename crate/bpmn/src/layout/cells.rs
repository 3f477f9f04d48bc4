//! The room that each node needs, and the connections that order the nodes of one scope.
//!
//! A *cell* is a node with all that stands around it: its label, its boundary events and its
//! artifacts. A *connection* is a flow, or the association to a compensation handler, between two
//! cells.

use super::sizes::{Footer, label_size, task_size};
use super::{Artifact, ArtifactKind, BAND, Band, Extras};
use crate::{FlowId, Model, NodeId, NodeKind};
use faultline_draw::geometry::snap;
use faultline_draw::text::{text_width, wrapped};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

pub const GAP: i32 = 50;
pub const EVENT: i32 = 36;
/// How far an envelope and its name reach from their band.
pub const ENVELOPE: i32 = 56;

/// How far a cell reaches up and down at least.
pub const MIN_REACH: i32 = 40;
/// From a corner of an activity to the middle of the nearest boundary event.
pub const BOUNDARY_INSET: i32 = 30;
const GATEWAY: i32 = 50;
const MIN_BOUNDARY_PITCH: i32 = 50;
/// What the label of a flow, and that of a boundary event, need on both sides together.
const FLOW_LABEL_MARGINS: i32 = 24;
const BOUNDARY_LABEL_MARGINS: i32 = 16;
/// How much of a label's width may hang into the gaps beside its cell.
const LABEL_OVERHANG: i32 = 30;
const MAX_BAND_NAME: i32 = 180;
const BAND_NAME_MARGIN: i32 = 6;

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub size: (i32, i32),
    /// How far the node, with its label and artifacts, reaches from its center: sideways, up and
    /// down.
    pub reach: i32,
    pub above: i32,
    pub below: i32,
    /// The center, from the corner of its scope's content; for y, of its band.
    pub x: i32,
    pub y: i32,
    /// The position of its lane among the innermost lanes.
    pub band: usize,
    pub connections: Vec<Connection>,
    /// Indices into the artifacts.
    pub artifacts: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Connection {
    pub to: NodeId,
    /// None for the connection to a compensation handler.
    pub flow: Option<FlowId>,
    /// The room that it needs between the two nodes.
    pub gap: i32,
    /// It leaves a boundary event.
    pub aside: bool,
    /// It closes a loop.
    pub back: bool,
}

pub struct Cells<'a> {
    pub model: &'a Model,
    pub extras: &'a Extras,
    pub of: IndexVec<NodeId, Cell>,
    /// For a flow that passes by other nodes: how far below its source a track is kept free for it.
    pub tracks: FxHashMap<FlowId, i32>,
}

impl<'a> Cells<'a> {
    pub fn new(model: &'a Model, extras: &'a Extras) -> Self {
        let of = index_vec![Cell::default(); model.nodes.len()];
        let mut cells = Self {
            model,
            extras,
            of,
            tracks: FxHashMap::default(),
        };
        for (index, artifact) in extras.artifacts.iter().enumerate() {
            if let Some(anchor) = artifact.anchor {
                let anchor = cells.host(anchor);
                cells.of[anchor].artifacts.push(index);
            }
        }
        for (id, node) in model.nodes.iter_enumerated() {
            for &flow in &node.outgoing {
                cells.connection(id, model.flows[flow].target, Some(flow));
            }
            if let Some(handler) = node.event().and_then(|event| event.handler) {
                cells.connection(id, handler, None);
            }
        }
        cells
    }

    /// The activity that carries a boundary event; any other node stands by itself.
    pub fn host(&self, node: NodeId) -> NodeId {
        self.model.nodes[node].host().unwrap_or(node)
    }

    fn connection(&mut self, source: NodeId, target: NodeId, flow: Option<FlowId>) {
        let (from, to) = (self.host(source), self.host(target));
        if !self.model.nodes[from].is_sibling_of(&self.model.nodes[to]) {
            return;
        }
        let label_width = flow.map_or(0, |flow| label_size(&self.model.flows[flow].name).0);
        self.of[from].connections.push(Connection {
            to,
            flow,
            gap: GAP.max(label_width + FLOW_LABEL_MARGINS),
            aside: from != source,
            back: false,
        });
    }

    /// The nodes that have cells of their own.
    pub fn standing(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        nodes
            .iter()
            .copied()
            .filter(|&node| self.host(node) == node)
            .collect()
    }

    /// The distance between the boundary events of an activity, which leaves room for their labels.
    pub fn boundary_pitch(&self, host: NodeId) -> i32 {
        let events = self.model.nodes[host].boundaries.iter();
        snap(
            events
                .map(|&event| label_size(&self.model.nodes[event].name).0 + BOUNDARY_LABEL_MARGINS)
                .fold(MIN_BOUNDARY_PITCH, i32::max),
        )
    }

    pub fn bands(&self, node: NodeId) -> &'a [Band] {
        self.extras
            .bands
            .get(&self.model.nodes[node].id)
            .map_or(&[], Vec::as_slice)
    }

    /// Sets the size of a node, given that of its content if it shows any.
    pub fn measure(&mut self, id: NodeId, content: Option<(i32, i32)>) {
        let node = &self.model.nodes[id];
        let (mut width, height) = self.shape_size(id, content);
        let (label_width, label_height) = match node.kind {
            NodeKind::Activity(_) => (0, 0),
            _ => label_size(&node.name),
        };
        let envelope = |band: Option<&Band>| match band {
            Some(band) if band.message.is_some() => ENVELOPE,
            _ => 0,
        };
        let mut above = height / 2 + envelope(self.bands(id).first());
        let mut below = height / 2 + envelope(self.bands(id).last());
        if node.gateway().is_some() {
            above += label_height;
        } else {
            below += label_height;
        }
        if !node.boundaries.is_empty() {
            let row = (node.boundaries.len() as i32 - 1) * self.boundary_pitch(id);
            width = width.max(2 * snap(row / 2 + BOUNDARY_INSET));
            let events = node.boundaries.iter();
            let label_heights = events.map(|&event| label_size(&self.model.nodes[event].name).1);
            below += EVENT / 2 + label_heights.max().unwrap_or(0);
        }
        let (shelf_width, shelf_height) = self.shelf_size(&self.of[id].artifacts);
        let cell = &mut self.of[id];
        cell.size = (width, height);
        cell.reach = width
            .max(label_width - LABEL_OVERHANG)
            .max(shelf_width - GAP)
            / 2;
        cell.above = snap(above.max(MIN_REACH) + shelf_height);
        cell.below = snap(below.max(MIN_REACH));
    }

    /// With the bands of its participants, if it is part of a choreography.
    fn shape_size(&self, id: NodeId, content: Option<(i32, i32)>) -> (i32, i32) {
        let node = &self.model.nodes[id];
        let has_marker = matches!(
            &*node.tag,
            "callActivity" | "subProcess" | "callChoreography" | "subChoreography"
        );
        let footer = if has_marker || !node.boundaries.is_empty() {
            Footer::Symbols
        } else {
            Footer::Nothing
        };
        let (mut width, mut height) = match node.kind {
            NodeKind::Activity(_) => content.unwrap_or_else(|| task_size(&node.name, footer)),
            NodeKind::Event(_) => (EVENT, EVENT),
            NodeKind::Gateway(_) => (GATEWAY, GATEWAY),
        };
        let bands = self.bands(id);
        if let Some(widest) = bands.iter().map(|band| text_width(&band.name)).max() {
            width = width.max(2 * snap(widest.min(MAX_BAND_NAME) / 2 + BAND_NAME_MARGIN));
            height += BAND * bands.len().next_multiple_of(2) as i32;
            // A plain task has room to spare for one band.
            if content.is_none() && footer == Footer::Nothing {
                height -= BAND;
            }
        }
        (width, height)
    }

    /// The room for these artifacts side by side.
    pub fn shelf_size(&self, artifacts: &[usize]) -> (i32, i32) {
        let (mut width, mut height) = (0, 0);
        for &index in artifacts {
            let (slot_width, slot_height) = artifact_slot(&self.extras.artifacts[index]);
            width += slot_width;
            height = height.max(slot_height);
        }
        (width, height)
    }
}

pub fn artifact_size(artifact: &Artifact) -> (i32, i32) {
    match artifact.kind {
        ArtifactKind::DataObject => (36, 50),
        ArtifactKind::DataStore => (50, 50),
        ArtifactKind::Annotation => {
            let (width, height) = wrapped(&artifact.text, 150);
            (2 * snap(width / 2 + 10), snap(height + 16))
        }
    }
}

/// The room for an artifact with its label above it and its association below.
pub fn artifact_slot(artifact: &Artifact) -> (i32, i32) {
    let size = artifact_size(artifact);
    let label = if artifact.kind == ArtifactKind::Annotation {
        (0, 0)
    } else {
        label_size(&artifact.text)
    };
    (
        2 * snap(size.0.max(label.0) / 2 + 10),
        size.1 + label.1 + GAP,
    )
}
