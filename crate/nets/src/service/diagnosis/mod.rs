//! Why a check on a service fails, as data. `wording` alone turns that into sentences.

mod dead_end;
mod false_nodes;
mod hidden_choice;
mod overflow;
mod uncontrollable;
mod wording;

pub use dead_end::dead_end;
pub use false_nodes::{of_defect, of_violation};
pub use uncontrollable::why_uncontrollable;

use super::EventId;
use super::inner_graph::InnerState;
use faultline_check::engine::explicit::StepEdge;
use faultline_check::net::ElementId;

pub struct Diagnosis {
    cause: Cause,
    /// A path of the inner graph, from its initial state to the cause.
    run: Vec<StepEdge>,
    /// For an endless run: the position to which it returns after its last step.
    loop_start: Option<usize>,
}

pub enum Cause {
    /// No final state can be reached after the turning point, or from the start if there is none.
    /// The run goes on until it is stuck or loops.
    DeadEnd {
        turning_point: Option<StepEdge>,
        is_unavoidable: bool,
    },
    /// These transitions or activities happen in no run.
    DeadSteps(Vec<ElementId>),
    /// A partner can repeat these events forever.
    Cycle(Vec<EventId>),

    // Why a service has no partner.
    InitialOverflow {
        channel: EventId,
        bound: u32,
    },
    Overflow(Overflow),
    HiddenChoice(HiddenChoice),
    /// After the run, the service can no longer both take this message and finish.
    LeftoverMessage(EventId),
    /// Every way on from this state comes to harm in the end.
    NoSafeWay(InnerState),
    /// A limit ended the search for the cause.
    Unexplained,

    // Why one node is false.
    MayOverflow {
        channel: EventId,
        bound: u32,
    },
    MayStayUnread(EventId),
    /// Each of the events that would move this state on leads to a false node.
    MayDeadlock {
        state: InnerState,
        events: Vec<EventId>,
    },
    MayNotTerminate(InnerState),
}

/// The service overfills a channel, and no partner can slow it down.
pub struct Overflow {
    channel: EventId,
    bound: u32,
    /// The step that sends one message too many.
    sending: StepEdge,
    /// Steps with this sending that can be repeated forever, so that no bound would do.
    round: Option<Vec<StepEdge>>,
}

/// A partner could cope with each of several steps, if it knew which one the service has taken.
pub struct HiddenChoice {
    /// Whether the first option is the service's own, and the others wait for the partner.
    is_race: bool,
    options: Vec<StepEdge>,
    /// For the first few options: what the partner has to do at the first point where that depends
    /// on the option. `None` is to do nothing more.
    duties: Vec<Option<EventId>>,
}

impl From<Cause> for Diagnosis {
    fn from(cause: Cause) -> Self {
        Self {
            cause,
            run: Vec::new(),
            loop_start: None,
        }
    }
}
