//! Where a model departs from BPMN's rules.
//!
//! A front end that translates another language into a [`Model`] states here what its drawing
//! means. The compiler asks for these properties, and never which front end it was. The defaults
//! are BPMN's own.

use super::{Model, NodeId, Update};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Semantics {
    /// The front end guarantees that no flow ever holds two tokens, so one copy of each activity's
    /// places is enough. Without this, the compiler works out where tokens may pile up.
    pub is_safe: bool,
    pub faults: FaultRouting,
    pub compensation: CompensationMemory,
    pub channels: Channels,
    /// By the end event that makes the jump.
    pub jumps: FxHashMap<NodeId, Jump>,
    /// A start event that fires when a message waits for one of these receivers, and leaves the
    /// message for that receiver to take.
    pub start_lookaheads: FxHashMap<NodeId, Vec<NodeId>>,
}

/// What sets off an event that catches errors or escalations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FaultRouting {
    /// A throw with a matching code, or any work in its scope, since work can fail.
    #[default]
    ByCode,
    /// A [`Jump`] that names it, and nothing else.
    ByJumps,
}

/// Which completions of an activity a compensation undoes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CompensationMemory {
    /// Each of them, also those from earlier runs of the scopes around the activity.
    #[default]
    EveryCompletion,
    /// At most one: a scope forgets what has completed in it whenever it begins. A front end that
    /// needs more counts with auxiliary variables.
    CurrentRun,
}

/// Which message flows carry the same messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Channels {
    /// Each message flow is a channel of its own.
    #[default]
    PerFlow,
    /// The flows of one operation share a channel, from which any of its receivers may take.
    PerOperation,
}

/// Where an end event sends its token, whatever BPMN would find by the event's code.
#[derive(Clone, Debug, PartialEq)]
pub struct Jump {
    /// A boundary event of a subprocess around it. Without one, the whole process ends.
    pub catcher: Option<NodeId>,
    pub updates: Vec<Update>,
}

impl Semantics {
    /// Whether BPMN's rules hold throughout.
    pub fn is_standard(&self) -> bool {
        *self == Self::default()
    }
}

impl Model {
    /// Whether BPMN's own rules are sure to give the drawing the runs of the model, so that it can
    /// be written as a BPMN file with nothing lost.
    pub fn is_fully_drawn(&self) -> bool {
        let inscriptions = &self.inscriptions;
        let has_hidden_rules = !inscriptions.aux_variables.is_empty()
            || !inscriptions.preconditions.is_empty()
            || !inscriptions.conditions.is_empty()
            || !self.semantics.jumps.is_empty();
        // Faults and compensation need a boundary event, and channels a second process.
        let has_boundary_events = self.nodes.iter().any(|node| !node.boundaries.is_empty());
        let is_unaffected = !has_boundary_events && self.processes.len() == 1;
        !has_hidden_rules && (self.semantics.is_standard() || is_unaffected)
    }
}
