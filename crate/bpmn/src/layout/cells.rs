//! The room that each node needs, and the links that order the nodes of one scope.

use super::sizes::{Footer, label_size, task_size};
use super::{Artifact, ArtifactKind, BAND, Band, Extras};
use crate::{EventPosition, FlowId, Model, NodeId, NodeKind};
use faultline_draw::geometry::snap;
use faultline_draw::text::{text_width, wrapped};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

pub const GAP: i32 = 50;
pub const EVENT: i32 = 36;
/// How far an envelope and its name reach from their band.
pub const ENVELOPE: i32 = 56;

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
    pub links: Vec<Link>,
    /// Indices into the artifacts.
    pub artifacts: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub to: NodeId,
    /// None for the link to a compensation handler.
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
            let flows = node
                .outgoing
                .iter()
                .map(|&flow| (model.flows[flow].target, Some(flow)));
            for (to, flow) in flows.chain(
                node.event()
                    .and_then(|event| event.handler)
                    .map(|to| (to, None)),
            ) {
                let (from, to) = (cells.host(id), cells.host(to));
                let scope = |node: NodeId| (model.nodes[node].process, model.nodes[node].parent);
                if scope(from) == scope(to) {
                    let gap = flow
                        .map_or(0, |flow| label_size(&model.flows[flow].name).0 + 24)
                        .max(GAP);
                    cells.of[from].links.push(Link {
                        to,
                        flow,
                        gap,
                        aside: from != id,
                        back: false,
                    });
                }
            }
        }
        cells
    }

    /// The activity that carries a boundary event; any other node stands by itself.
    pub fn host(&self, node: NodeId) -> NodeId {
        match self.model.nodes[node].position() {
            Some(EventPosition::Boundary(Some(host))) => host,
            _ => node,
        }
    }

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
                .map(|&event| label_size(&self.model.nodes[event].name).0 + 16)
                .fold(50, i32::max),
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
        let crowded = !node.boundaries.is_empty()
            || matches!(
                &*node.tag,
                "callActivity" | "subProcess" | "callChoreography" | "subChoreography"
            );
        let footer = if crowded {
            Footer::Symbols
        } else {
            Footer::Nothing
        };
        let (mut size, label) = match node.kind {
            NodeKind::Activity(_) => (
                content.unwrap_or_else(|| task_size(&node.name, footer)),
                (0, 0),
            ),
            NodeKind::Event(_) => ((EVENT, EVENT), label_size(&node.name)),
            NodeKind::Gateway(_) => ((50, 50), label_size(&node.name)),
        };
        let bands = self.bands(id);
        if !bands.is_empty() {
            let widest = bands
                .iter()
                .map(|band| text_width(&band.name))
                .fold(0, i32::max)
                .min(180);
            size.0 = size.0.max(2 * snap(widest / 2 + 6));
            size.1 += BAND * bands.len().next_multiple_of(2) as i32
                - if content.is_none() && !crowded {
                    BAND
                } else {
                    0
                };
        }
        let envelope = |band: Option<&Band>| {
            if band.is_some_and(|it| it.message.is_some()) {
                ENVELOPE
            } else {
                0
            }
        };
        let (mut above, mut below) = (
            size.1 / 2 + envelope(bands.first()),
            size.1 / 2 + envelope(bands.last()),
        );
        *(if node.gateway().is_some() {
            &mut above
        } else {
            &mut below
        }) += label.1;
        if let Some(others) = node.boundaries.len().checked_sub(1) {
            size.0 = size
                .0
                .max(2 * snap((others as i32 * self.boundary_pitch(id) + 60) / 2));
            let labels = node
                .boundaries
                .iter()
                .map(|&event| label_size(&self.model.nodes[event].name).1);
            below += EVENT / 2 + labels.max().unwrap_or(0);
        }
        let cell = &mut self.of[id];
        let slots = cell
            .artifacts
            .iter()
            .map(|&index| artifact_slot(&self.extras.artifacts[index]));
        let shelf = slots.fold((0, 0), |shelf, slot| {
            (shelf.0 + slot.0, shelf.1.max(slot.1))
        });
        cell.size = size;
        cell.reach = size.0.max(label.0 - 30).max(shelf.0 - GAP) / 2;
        cell.above = snap(above.max(40) + shelf.1);
        cell.below = snap(below.max(40));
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
