//! A process in a small structured language, in which all of BPEL's rules have been spelled out.
//! The diagram and the CSP# are both written from it.

mod slice;
mod tidy;

pub use tidy::*;

use super::tree::ActivityId;
use faultline_bpmn::{Predicate, Span, Update, VariableId};
use index_vec::{IndexVec, define_index_type};
use std::ops::Range;
use std::rc::Rc;

define_index_type! { pub struct Mark = u32; }

pub type Steps = Vec<Step>;

/// The plans of processes that are opened together. Their notes are numbered through.
#[derive(Clone, Default)]
pub struct Plans {
    pub all: Vec<Plan>,
    pub notes: IndexVec<VariableId, Note>,
}

#[derive(Clone)]
pub struct Plan {
    pub tag: Tag,
    pub steps: Steps,
    /// Where other processes start this one: set while no further instance may start.
    pub gate: Option<VariableId>,
}

#[derive(Clone)]
pub struct Note {
    pub name: String,
    /// The block that has a copy of it per instance.
    pub home: Option<Mark>,
}

#[derive(Clone)]
pub struct Tag {
    /// Unique within a plan, or 0.
    pub mark: Mark,
    /// The id that its element should have, if that is free.
    pub id: String,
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
    Act(Act),
    Await(Vec<Wait>),
    /// These links have their status now.
    Release(Vec<VariableId>),
    Parallel(Parallel),
    Choice(Choice),
    /// The first event that comes decides.
    Race(Tag, Vec<(Act, Steps)>),
    Block(Block),
    Jump(Jump),
    /// A handler to draw if nothing runs it, with the indices of its activities.
    Spare(Range<usize>, Block),
}

#[derive(Clone)]
pub struct Act {
    pub tag: Tag,
    pub deed: Deed,
    /// Whether its message creates the instance.
    pub creates: bool,
}

#[derive(Clone)]
pub enum Deed {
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
pub struct Wait {
    pub tag: Tag,
    pub test: Predicate,
    /// The note that holds the status of the link that is awaited.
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

/// Takes any arm whose test holds, and one always does.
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
    pub test: Predicate,
    pub steps: Steps,
    /// Whether it leads back to the choice.
    pub again: bool,
    /// Whether the source has it, so that it stays even if no run takes it.
    pub is_written: bool,
    /// Whether its test is the condition of a fault.
    pub is_check: bool,
}

#[derive(Clone)]
pub struct Block {
    pub tag: Tag,
    pub body: Steps,
    pub instances: Instances,
    pub watchers: Vec<Watcher>,
    pub catchers: Vec<Catcher>,
}

/// How many run side by side.
#[derive(Clone, Copy, PartialEq)]
pub enum Instances {
    Single,
    Exactly(u32),
    /// From one to the number that the options give.
    Some,
}

/// Starts an instance of its block whenever the event comes while `needs` holds.
#[derive(Clone)]
pub struct Watcher {
    pub event: Act,
    pub needs: Predicate,
    /// Once this holds, `needs` does not hold again.
    pub until: Predicate,
    pub block: Block,
}

/// What follows a leap out of a block, in place of the rest of it.
#[derive(Clone)]
pub struct Catcher {
    pub tag: Tag,
    pub cause: Cause,
    pub steps: Steps,
    pub is_written: bool,
}

#[derive(Clone)]
pub struct Jump {
    pub tag: Tag,
    pub cause: Cause,
    /// Without one, the process ends.
    pub catcher: Option<Mark>,
    pub needs: Predicate,
    pub changes: Vec<Update>,
    /// What to report if a run gets here.
    pub problem: Option<String>,
}

#[derive(Clone, PartialEq)]
pub enum Cause {
    /// A catcher without a name takes any.
    Fault(Option<String>),
    Exit,
    /// A `forEach` has met its completion condition.
    Enough,
}

impl Tag {
    /// For an unnamed element that nothing refers to, and that belongs to the same part of the
    /// source.
    pub fn beside(&self, id: &str) -> Self {
        Self {
            mark: Mark::new(0),
            id: id.to_owned(),
            name: String::new(),
            source: None,
            ..self.clone()
        }
    }
}

impl Arm {
    /// An arm that only carries out a rule.
    pub fn new(tag: Tag, test: Predicate, steps: Steps) -> Self {
        Self {
            tag,
            test,
            steps,
            again: false,
            is_written: false,
            is_check: false,
        }
    }
}

impl Block {
    pub fn new(tag: Tag, body: Steps) -> Self {
        Self {
            tag,
            body,
            instances: Instances::Single,
            watchers: Vec::new(),
            catchers: Vec::new(),
        }
    }
}

impl Deed {
    /// Its message, and whether it sends that.
    pub fn message(&self) -> Option<(&Message, bool)> {
        match self {
            Self::Send(message) => Some((message, true)),
            Self::Receive(message) | Self::Catch(message) => Some((message, false)),
            Self::Task | Self::Timer => None,
        }
    }
}

/// Whether some path through the steps ends in no leap.
pub fn returns(steps: &[Step]) -> bool {
    steps.iter().all(|step| match step {
        Step::Jump(_) => false,
        Step::Parallel(parallel) => parallel.branches.iter().all(|branch| returns(branch)),
        Step::Choice(it) => {
            returns(&it.first) && it.arms.iter().any(|arm| !arm.again && returns(&arm.steps))
        }
        Step::Race(_, arms) => arms.iter().any(|(_, steps)| returns(steps)),
        Step::Block(block) => {
            returns(&block.body) || block.catchers.iter().any(|catcher| returns(&catcher.steps))
        }
        _ => true,
    })
}
