//! What goes wrong in a model and why, as data. `wording` puts it into sentences.

use super::explain::Lack;
use crate::net::Explanation;
use crate::net::{ElementId, Net, PlaceId, Step, Unstated};

/// A fault, with a run that shows it.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub fault: Fault,
    pub run: Vec<Step>,
    pub premise: Option<Premise>,
}

impl Evidence {
    /// Evidence that needs no premise.
    pub fn new(fault: Fault, run: Vec<Step>) -> Self {
        Self {
            fault,
            run,
            premise: None,
        }
    }
}

/// What a fault needs that the files neither state nor rule out, or that is legal and may be meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Premise {
    /// This non-interrupting event brings a second token.
    SideEvent(ElementId),
    /// A loop waits for this event from outside, which comes again before the last round's other
    /// path is done.
    EarlyRound(ElementId),
    /// Two choices in different pools disagree.
    Disagreement([ElementId; 2]),
    /// The file leaves this open about this activity.
    Unstated(ElementId, Unstated),
    /// This pool is not executable.
    Illustration(ElementId),
}

#[derive(Clone, Debug)]
pub enum Fault {
    /// On a flow, or at an end event.
    SecondToken { at: ElementId, origin: Origin },
    /// A deadlock, at the element that is nearest to its cause.
    Stuck { waiter: ElementId, wait: Wait },
    /// A livelock. `entered_at` is the last element before the loop.
    Circling {
        through: Vec<ElementId>,
        entered_at: Option<ElementId>,
    },
    /// The run finishes while the message waits.
    Undelivered { message: ElementId, reason: Refusal },
    /// The activities run in no run, for one cause.
    Dead {
        activities: Vec<ElementId>,
        blockage: Blockage,
    },
    /// `escapes` are the events from outside through which alone a run can finish, if it is so.
    UnreachableEnds {
        ends: Vec<ElementId>,
        blockage: Blockage,
        escapes: Vec<ElementId>,
        stuck: Option<Box<Fault>>,
    },
    /// A deadlock that only one of these events from outside gets the run out of.
    Masked {
        stuck: Box<Fault>,
        escapes: Vec<ElementId>,
    },
    /// A fault that a front end has put in words of its own.
    Worded(Explanation),
}

/// Where two tokens came from, and where their paths met without waiting for each other.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub parting: Parting,
    pub merge: Option<ElementId>,
}

/// Where the paths of two tokens parted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parting {
    Fork(ElementId),
    /// The fork starts a path in each round of a loop.
    Loop(ElementId),
    /// A non-interrupting event.
    SideEvent(ElementId),
    /// The activity gives each flow several tokens.
    Quantity(ElementId),
    /// The paths go on from this element in some other way.
    After(ElementId),
    /// They have no step in common.
    Starts,
}

/// What a stuck element waits for.
#[derive(Clone, Debug)]
pub enum Wait {
    /// The token or message on `missing` does not come. `inputs` are the flows of a join.
    For {
        inputs: Vec<ElementId>,
        missing: Missing,
    },
    /// Nothing more is known than what it lacks.
    Lacks(Vec<Lack>),
    /// A signal that is not thrown while it listens.
    Signal,
}

/// A token or message that does not come.
#[derive(Clone, Debug)]
pub struct Missing {
    pub place: PlaceId,
    /// Whether one has come earlier in the run.
    pub came_before: bool,
    pub cause: Cause,
}

/// Why it does not come.
#[derive(Clone, Debug)]
pub enum Cause {
    /// This split took one path, and the join needs another too.
    OnePath(ElementId),
    Diverted(Diversion),
    /// Nothing in the model can give this element a token.
    Unreachable(ElementId),
    /// The join has fired, and one of its other inputs got a token too many.
    Surplus(Origin),
    /// This element took the last one.
    UsedUp(ElementId),
    /// It would come from this element, which is waiting too.
    Waits(ElementId),
    /// It would come from the waiting element itself.
    OwnLoop,
}

/// A step that sent a token elsewhere.
#[derive(Clone, Debug)]
pub struct Diversion {
    pub by: ElementId,
    pub turn: Turn,
}

/// What the diverting element did.
#[derive(Clone, Debug)]
pub enum Turn {
    Takes(Vec<ElementId>),
    Receives,
    Completes,
    IsSkipped,
    Happens,
    /// It ends the scope that the token was in.
    Interrupts,
}

/// Why a message is not taken.
#[derive(Clone, Debug)]
pub enum Refusal {
    SentTooOften {
        receiver: ElementId,
    },
    ReceiverNotReached {
        receiver: ElementId,
        missing: Missing,
    },
    Queued,
    NoLongerAwaited {
        receiver: ElementId,
    },
    NoReceiver,
}

/// The element upstream at which every token stops, and why.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Blockage {
    pub at: ElementId,
    pub obstacle: Obstacle,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Obstacle {
    NoIncomingFlow,
    NeverReached,
    ClosedLoop,
    NeverSent(ElementId),
    NoTokenFrom(ElementId),
    PathNeverTaken,
    NoTrigger,
    FalseCondition,
    /// Each of these flows and messages gets a token in some run.
    NeverTogether(Vec<ElementId>),
    TooFewTokens(u32),
    AlwaysSkipped,
    NeverCompletes,
    NeverFires,
}

impl Parting {
    pub fn element(self) -> Option<ElementId> {
        match self {
            Self::Fork(element)
            | Self::Loop(element)
            | Self::SideEvent(element)
            | Self::Quantity(element)
            | Self::After(element) => Some(element),
            Self::Starts => None,
        }
    }
}

impl Origin {
    fn culprits(&self) -> Vec<ElementId> {
        self.merge
            .into_iter()
            .chain(self.parting.element())
            .collect()
    }
}

impl Cause {
    pub fn culprits(&self) -> Vec<ElementId> {
        match self {
            Self::OnePath(element)
            | Self::Unreachable(element)
            | Self::UsedUp(element)
            | Self::Waits(element) => vec![*element],
            Self::Diverted(diversion) => vec![diversion.by],
            Self::Surplus(origin) => origin.culprits(),
            Self::OwnLoop => Vec::new(),
        }
    }
}

impl Fault {
    pub fn is_masked_deadlock(&self) -> bool {
        matches!(
            self,
            Self::Masked { .. } | Self::UnreachableEnds { stuck: Some(_), .. }
        )
    }

    /// The elements at which it could be mended. Faults that share one have one cause.
    pub fn culprits(&self) -> Vec<ElementId> {
        match self {
            Self::SecondToken { origin, .. } => origin.culprits(),
            Self::Stuck {
                waiter,
                wait: Wait::For { missing, .. },
            } => [vec![*waiter], missing.cause.culprits()].concat(),
            Self::Stuck { waiter, .. } => vec![*waiter],
            Self::Circling {
                through,
                entered_at,
            } => through.iter().chain(entered_at).copied().collect(),
            Self::Undelivered {
                message,
                reason: Refusal::ReceiverNotReached { missing, .. },
            } => [vec![*message], missing.cause.culprits()].concat(),
            Self::Undelivered { message, .. } => vec![*message],
            Self::Dead { blockage, .. } => vec![blockage.at],
            Self::UnreachableEnds {
                blockage, stuck, ..
            } => stuck
                .iter()
                .flat_map(|stuck| stuck.culprits())
                .chain([blockage.at])
                .collect(),
            Self::Masked { stuck, .. } => stuck.culprits(),
            Self::Worded(explanation) => explanation.elements.clone(),
        }
    }

    /// The elements that it is about, the most important first.
    pub fn subjects(&self, net: &Net) -> Vec<ElementId> {
        let element_of = |place: PlaceId| net.places[place].element;
        let mut culprits = self.culprits();
        match self {
            Self::SecondToken { at, .. } => [vec![*at], culprits].concat(),
            Self::Stuck { wait, .. } => {
                match wait {
                    Wait::For { missing, .. } => culprits.push(element_of(missing.place)),
                    Wait::Lacks(lacks) => {
                        let places = lacks.iter().filter_map(|lack| lack.place());
                        culprits.extend(places.map(element_of));
                    }
                    Wait::Signal => {}
                }
                culprits
            }
            Self::Undelivered { message, .. } => {
                let mut subjects = vec![*message];
                if let Some((sender, receiver)) = net.elements[*message].ends {
                    subjects.extend([sender, receiver]);
                }
                [subjects, culprits].concat()
            }
            Self::Dead { activities, .. } => [activities.clone(), culprits].concat(),
            Self::UnreachableEnds {
                ends,
                escapes,
                stuck,
                ..
            } => {
                if stuck.is_none() && escapes.is_empty() {
                    [ends.clone(), culprits].concat()
                } else {
                    [culprits, ends.clone(), escapes.clone()].concat()
                }
            }
            Self::Masked { stuck, escapes } => [stuck.subjects(net), escapes.clone()].concat(),
            Self::Circling { .. } | Self::Worded(_) => culprits,
        }
    }
}
