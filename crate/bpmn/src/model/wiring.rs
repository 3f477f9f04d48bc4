//! What a model read from BPEL needs beyond its drawing: a few hidden numbers, and the tests and
//! changes on them.

use super::{FlowId, Model, NodeId, ProcessId};
use crate::Problem;
use faultline_check::net::Op;
use index_vec::define_index_type;
use rustc_hash::FxHashMap;
use serde::Serialize;

/// The `exporter` of a file that only shows a model, and lacks its wiring.
pub const PICTURE: &str = "Faultline (picture)";

define_index_type! { pub struct NoteId = u32; }

#[derive(Clone, Debug, Default)]
pub struct Wiring {
    pub notes: Vec<Note>,
    /// A node waits until its test holds.
    pub needs: FxHashMap<NodeId, Test>,
    /// An exclusive gateway takes a flow only if its test holds.
    pub tests: FxHashMap<FlowId, Test>,
    /// What happens when a flow gets a token.
    pub changes: FxHashMap<FlowId, Vec<Change>>,
    pub leaps: FxHashMap<NodeId, Leap>,
    /// A start event that fires when a message waits for one of these nodes, and leaves it there.
    pub peeks: FxHashMap<NodeId, Vec<NodeId>>,
    /// Dotted lines, for links that no sequence flow can show.
    pub ties: Vec<(NodeId, NodeId)>,
    /// A handler is drawn at each place that runs it. This leads from a node of a later copy to
    /// that of the first.
    pub copies: FxHashMap<NodeId, NodeId>,
    /// Groups of links that never get a status, as the problems at them.
    pub undecided: Vec<Vec<Problem>>,
    /// The faults that would end a process, and that the short search at its opening neither found
    /// nor ruled out.
    pub open_faults: Vec<(NodeId, Problem)>,
    /// How a finding refers to each node, by its id: in the words of the source.
    pub phrases: FxHashMap<String, String>,
    /// Where each element comes from, by its id.
    pub origins: FxHashMap<String, Span>,
}

/// Lines of one of the files that were read together, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Span {
    pub file: usize,
    pub first: u32,
    pub last: u32,
}

/// A number that starts at 0.
#[derive(Clone, Debug)]
pub struct Note {
    pub id: NoteId,
    pub home: Home,
    /// The node that explanations name for it.
    pub owner: NodeId,
}

/// What has one copy of a note per instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    Model,
    Process(ProcessId),
    Subprocess(NodeId),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// The note is between the two bounds, inclusive.
    Within(NoteId, u32, u32),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub note: NoteId,
    pub op: Op,
}

/// Where an end event sends its token, whatever BPMN would find by the event's name.
#[derive(Clone, Debug)]
pub struct Leap {
    /// A boundary event of a subprocess around it. Without one, the whole process ends.
    pub catcher: Option<NodeId>,
    pub changes: Vec<Change>,
}

impl Wiring {
    /// Whether the model is BPMN as it was drawn.
    pub fn is_plain(&self) -> bool {
        self.origins.is_empty()
    }
}

impl Model {
    /// Whether BPMN's own rules are sure to give the drawing the runs of the model.
    pub fn is_fully_drawn(&self) -> bool {
        let Wiring {
            notes,
            needs,
            tests,
            leaps,
            ..
        } = &self.wiring;
        let has_catchers = self.nodes.iter().any(|node| !node.boundaries.is_empty());
        let is_bare = notes.is_empty() && needs.is_empty() && tests.is_empty() && leaps.is_empty();
        self.wiring.is_plain() || is_bare && !has_catchers && self.processes.len() == 1
    }
}

impl Test {
    pub const TRUE: Test = Test::All(Vec::new());
    pub const FALSE: Test = Test::Any(Vec::new());

    pub fn is(note: NoteId, value: u32) -> Self {
        Self::Within(note, value, value)
    }

    pub fn at_least(note: NoteId, value: u32) -> Self {
        Self::Within(note, value, u32::MAX)
    }

    pub fn set(note: NoteId) -> Self {
        Self::at_least(note, 1)
    }
}

impl From<bool> for Test {
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

impl std::ops::Not for Test {
    type Output = Test;

    fn not(self) -> Test {
        match self {
            Self::Not(inner) => *inner,
            Self::Within(note, 1, u32::MAX) => Self::is(note, 0),
            Self::Within(note, 0, 0) => Self::set(note),
            test => Self::Not(Box::new(test)),
        }
    }
}

impl Change {
    pub fn set(note: NoteId, value: u32) -> Self {
        Self {
            note,
            op: Op::Set(value),
        }
    }

    pub fn add(note: NoteId) -> Self {
        Self {
            note,
            op: Op::Add(1),
        }
    }

    pub fn drop(note: NoteId) -> Self {
        Self { note, op: Op::Drop }
    }
}
