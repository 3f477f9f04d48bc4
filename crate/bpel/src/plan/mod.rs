//! A *plan* is a process in a small structured language, in which all of BPEL's rules have been
//! spelled out. The diagram and the CSP# are both written from it.
//!
//! It has sequences, guarded choices, parallel branches, and blocks that a jump can leave. Its only
//! data are auxiliary variables: small numbers that start at 0.

mod prune;
mod simplify;
mod slice;
mod visit;

pub(crate) use visit::visit_steps_mut;
pub use visit::{can_complete, visit_steps};

use crate::tree::ActivityId;
use faultline_bpmn::{Predicate, Span, Update, VariableId};
use index_vec::{IndexVec, define_index_type};
use std::ops::Range;
use std::rc::Rc;

define_index_type! { pub struct TagId = u32; }

pub type Steps = Vec<Step>;

/// The plans of processes that are opened together. Their variables are numbered through.
#[derive(Clone, Default)]
pub struct Plans {
    pub all: Vec<Plan>,
    pub variables: IndexVec<VariableId, AuxVariable>,
}

#[derive(Clone)]
pub struct Plan {
    pub tag: Tag,
    pub steps: Steps,
    /// Where other processes start this one: set while no further instance may start.
    pub start_lock: Option<VariableId>,
}

#[derive(Clone)]
pub struct AuxVariable {
    pub name: String,
    /// The block that has a copy of it per instance.
    pub home: Option<TagId>,
}

/// Identifies a part of a plan, and ties it to the source.
#[derive(Clone)]
pub struct Tag {
    /// Unique within a plan, or 0.
    pub id: TagId,
    /// The id that its element should have, if that is free.
    pub element_id: String,
    pub name: String,
    /// How a finding refers to it: by what the source has there, and not by what is drawn for that.
    pub subject: Rc<str>,
    pub span: Span,
    /// The activity that it stands for, unless it only carries out a rule.
    pub source: Option<ActivityId>,
}

#[derive(Clone)]
pub enum Step {
    /// Happens together with the step before it.
    Set(Vec<Update>),
    Action(Action),
    /// Waits until these links have a status.
    AwaitLinks(Vec<LinkWait>),
    /// These links have their status now.
    ReleaseLinks(Vec<VariableId>),
    Parallel(Parallel),
    Choice(Choice),
    /// The first event that comes decides.
    Pick(Tag, Vec<(Action, Steps)>),
    Block(Block),
    Jump(Jump),
    /// A handler to draw if nothing runs it, with the indices of its activities.
    UnusedHandler(Range<usize>, Block),
}

/// A step that a user can see.
#[derive(Clone)]
pub struct Action {
    pub tag: Tag,
    pub kind: ActionKind,
    /// Whether its message creates the instance.
    pub creates_instance: bool,
}

#[derive(Clone)]
pub enum ActionKind {
    Task,
    Timer,
    Send(Message),
    Receive(Message),
    /// As `Receive`, drawn as an event.
    Catch(Message),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Message {
    pub partner: String,
    /// The operation, followed by `response` or the name of a fault if it is the answer.
    pub name: String,
}

#[derive(Clone)]
pub struct LinkWait {
    pub tag: Tag,
    pub guard: Predicate,
    /// The variable that holds the status of the link that is awaited.
    pub link: VariableId,
}

#[derive(Clone)]
pub struct Parallel {
    pub tag: Tag,
    pub branches: Vec<Steps>,
    pub links: Vec<VariableId>,
    /// Whether some of its links wait on each other.
    pub has_cycle: bool,
}

/// Takes any arm whose guard holds, and one always does.
#[derive(Clone)]
pub struct Choice {
    pub tag: Tag,
    /// Runs before the choice, also each time that an arm leads back.
    pub first: Steps,
    pub arms: Vec<Arm>,
}

#[derive(Clone)]
pub struct Arm {
    pub tag: Tag,
    pub guard: Predicate,
    pub steps: Steps,
    /// Whether it leads back to the choice.
    pub loops_back: bool,
    /// Whether the source has it, so that it stays even if no run takes it.
    pub is_in_source: bool,
    /// Whether its guard is the condition of a fault.
    pub is_check: bool,
}

#[derive(Clone)]
pub struct Block {
    pub tag: Tag,
    pub body: Steps,
    pub instances: Instances,
    pub event_handlers: Vec<EventHandler>,
    pub catchers: Vec<Catcher>,
}

/// How many run side by side.
#[derive(Clone, Copy, PartialEq)]
pub enum Instances {
    Single,
    Exactly(u32),
    /// From one to the number that the options give.
    Unknown,
}

/// Starts an instance of its block whenever the event comes while `guard` holds.
#[derive(Clone)]
pub struct EventHandler {
    pub event: Action,
    pub guard: Predicate,
    /// Once this holds, `guard` does not hold again.
    pub until: Predicate,
    pub block: Block,
}

/// What follows a jump out of a block, in place of the rest of it.
#[derive(Clone)]
pub struct Catcher {
    pub tag: Tag,
    pub cause: Cause,
    pub steps: Steps,
    pub is_in_source: bool,
}

#[derive(Clone)]
pub struct Jump {
    pub tag: Tag,
    pub cause: Cause,
    /// Without one, the process ends.
    pub catcher: Option<TagId>,
    pub guard: Predicate,
    pub updates: Vec<Update>,
    /// What to report if a run gets here.
    pub problem: Option<String>,
}

#[derive(Clone, PartialEq)]
pub enum Cause {
    /// A catcher without a name takes any.
    Fault(Option<String>),
    Exit,
    /// A `forEach` has met its completion condition.
    CompletionCondition,
}

impl Tag {
    /// For an unnamed element that nothing refers to, and that belongs to the same part of the
    /// source.
    pub(crate) fn beside(&self, element_id: &str) -> Self {
        Self {
            id: TagId::new(0),
            element_id: element_id.to_owned(),
            name: String::new(),
            source: None,
            ..self.clone()
        }
    }
}

impl Step {
    pub(crate) const NOTHING: Self = Self::Set(Vec::new());

    pub(crate) fn set(updates: impl IntoIterator<Item = Update>) -> Self {
        Self::Set(updates.into_iter().collect())
    }

    pub(crate) fn reset(variables: impl IntoIterator<Item = VariableId>) -> Self {
        Self::set(
            variables
                .into_iter()
                .map(|variable| Update::set(variable, 0)),
        )
    }

    pub(crate) fn choice(tag: Tag, arms: Vec<Arm>) -> Self {
        Self::Choice(Choice {
            tag,
            first: Vec::new(),
            arms,
        })
    }
}

impl Action {
    pub(crate) fn new(tag: Tag, kind: ActionKind) -> Self {
        Self {
            tag,
            kind,
            creates_instance: false,
        }
    }
}

impl Arm {
    pub(crate) fn looping_back(self) -> Self {
        Self {
            loops_back: true,
            ..self
        }
    }

    /// An arm that only carries out a rule.
    pub(crate) fn new(tag: Tag, guard: Predicate, steps: Steps) -> Self {
        Self {
            tag,
            guard,
            steps,
            loops_back: false,
            is_in_source: false,
            is_check: false,
        }
    }
}

impl Block {
    pub(crate) fn new(tag: Tag, body: Steps) -> Self {
        Self {
            tag,
            body,
            instances: Instances::Single,
            event_handlers: Vec::new(),
            catchers: Vec::new(),
        }
    }
}

impl ActionKind {
    /// Its message, and whether it sends that.
    pub fn message(&self) -> Option<(&Message, bool)> {
        match self {
            Self::Send(message) => Some((message, true)),
            Self::Receive(message) | Self::Catch(message) => Some((message, false)),
            Self::Task | Self::Timer => None,
        }
    }
}
