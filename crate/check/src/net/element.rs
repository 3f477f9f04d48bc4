//! What the net remembers of its source: enough to name things in the source's own words.

use super::{Net, PlaceId, Step};
use index_vec::{IndexVec, define_index_type};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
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
    /// For a message that goes from one participant to another, and not between nodes: a name that
    /// also tells the two, by which rules and traces know it.
    pub event_name: Option<String>,
    /// Whether a step that sends this message is visible, as one that completes a task is.
    pub is_action: bool,
    pub kind: ElementKind,
    /// The pool, or the process without a pool, that holds it.
    pub pool: Option<ElementId>,
    pub lane: Option<ElementId>,
    /// The subprocess around it.
    pub parent: Option<ElementId>,
    /// The source and target of a flow or message flow.
    pub ends: Option<(ElementId, ElementId)>,
    /// Which of the files that were read together holds it. The main file is 0.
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

/// Something about an activity that its behavior depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unstated {
    Instances,
    CompletionCondition,
}

impl Element {
    /// An element of the main file that lies in no other.
    pub fn new(id: &str, name: &str, phrase: String, kind: ElementKind) -> Self {
        Self {
            id: id.to_owned(),
            name: name.to_owned(),
            phrase,
            event_name: None,
            is_action: false,
            kind,
            pool: None,
            lane: None,
            parent: None,
            ends: None,
            file: 0,
            copy_of: None,
            threshold: None,
            unstated: None,
            is_illustration: false,
        }
    }

    pub fn is_in_main_file(&self) -> bool {
        self.file == 0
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
    /// A node that holds tokens itself. The flows at it never hold one.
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

impl Net {
    /// See [`Element::phrase`].
    pub fn phrase(&self, element: ElementId) -> &str {
        &self.elements[element].phrase
    }

    /// The element that a place belongs to.
    pub fn element_of(&self, place: PlaceId) -> &Element {
        &self.elements[self.places[place].element]
    }

    /// Where a flow comes from. Any other element is its own source.
    pub fn source_of(&self, element: ElementId) -> ElementId {
        let ends = self.elements[element].ends;
        ends.map_or(element, |(source, _)| source)
    }

    /// Where a flow leads. Any other element is its own target.
    pub fn target_of(&self, element: ElementId) -> ElementId {
        let ends = self.elements[element].ends;
        ends.map_or(element, |(_, target)| target)
    }

    /// The element, and then the subprocesses around it, the innermost first.
    pub fn outward_from(&self, element: ElementId) -> impl Iterator<Item = ElementId> + '_ {
        std::iter::successors(Some(element), |&inner| self.elements[inner].parent)
    }

    /// The elements that take these steps, each where it first does.
    pub fn distinct_elements(&self, steps: &[Step]) -> IndexSet<ElementId, FxBuildHasher> {
        steps.iter().map(|step| self.label(step).element).collect()
    }

    /// The phrases of the named elements among these, or of all if none has a name.
    pub fn landmarks(&self, elements: &[ElementId]) -> Vec<&str> {
        let elements = elements.iter().map(|&element| &self.elements[element]);
        let is_any_named = elements.clone().any(|element| !element.name.is_empty());
        elements
            .filter(|element| !is_any_named || !element.name.is_empty())
            .map(|element| element.phrase.as_str())
            .collect()
    }
}
