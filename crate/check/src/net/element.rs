//! What the net remembers of the diagram: enough to name things in the diagram's own words.

use index_vec::{IndexVec, define_index_type};
use serde::Serialize;

define_index_type! { pub struct ElementId = u32; }

pub type Elements = IndexVec<ElementId, Element>;

#[derive(Clone, Debug)]
pub struct Element {
    /// The file's own id.
    pub id: String,
    /// Empty if it has none.
    pub name: String,
    /// How a sentence refers to it: `"Ship goods"` in quotes, or `the parallel gateway after
    /// "Pack"`.
    pub phrase: String,
    pub kind: ElementKind,
    /// The pool, or the process without a pool, that holds it.
    pub pool: Option<ElementId>,
    pub lane: Option<ElementId>,
    /// The subprocess around it.
    pub parent: Option<ElementId>,
    /// The source and target of a flow or message flow.
    pub ends: Option<(ElementId, ElementId)>,
    /// Which of the files that were read together holds it.
    pub file: usize,
    /// An earlier element that stands for the same activity of the source.
    pub copy_of: Option<ElementId>,
    /// How many tokens it needs from any of its flows, where the file says.
    pub threshold: Option<u32>,
    /// What the file leaves open about an activity.
    pub unstated: Option<Unstated>,
    /// Whether it lies in a pool that no engine runs, in a file that also has one that an engine
    /// does.
    pub is_illustration: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unstated {
    Instances,
    CompletionCondition,
}

impl Element {
    /// An element of the first file that lies in no other.
    pub fn new(id: &str, name: &str, phrase: String, kind: ElementKind) -> Self {
        let (id, name) = (id.to_owned(), name.to_owned());
        let (pool, lane, parent, ends, copy_of, threshold, unstated) = Default::default();
        Self {
            id,
            name,
            phrase,
            kind,
            pool,
            lane,
            parent,
            ends,
            file: 0,
            copy_of,
            threshold,
            unstated,
            is_illustration: false,
        }
    }

    /// Its name, or else its id.
    pub fn title(&self) -> &str {
        if self.name.is_empty() {
            &self.id
        } else {
            &self.name
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ElementKind {
    /// Also a call activity whose process is not loaded, and a subprocess with nothing in it.
    Task,
    Subprocess,
    /// A call activity whose process is loaded.
    Call,
    StartEvent,
    CatchEvent,
    ThrowEvent,
    BoundaryEvent,
    EndEvent,
    ExclusiveGateway,
    ParallelGateway,
    InclusiveGateway,
    EventGateway,
    Flow,
    MessageFlow,
    Pool,
    Lane,
    Variable,
    /// An internal place of a Petri net. Its arcs are flows that never hold a token, and its
    /// channels message flows.
    Place,
}

impl ElementKind {
    pub fn is_activity(self) -> bool {
        matches!(self, Self::Task | Self::Subprocess | Self::Call)
    }

    pub fn is_event(self) -> bool {
        matches!(
            self,
            Self::StartEvent
                | Self::CatchEvent
                | Self::ThrowEvent
                | Self::BoundaryEvent
                | Self::EndEvent
        )
    }

    pub fn is_gateway(self) -> bool {
        matches!(
            self,
            Self::ExclusiveGateway
                | Self::ParallelGateway
                | Self::InclusiveGateway
                | Self::EventGateway
        )
    }
}
