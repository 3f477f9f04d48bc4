//! The sentences that say why an answer is unknown.

use crate::analysis::Inconclusive;
use crate::engine::{Limit, UnboundedPlace};
use crate::net::{Net, PlaceId, Replicas, Role};
use faultline_base::text::{capitalized, listed};

const BYTES_PER_MEGABYTE: usize = 1 << 20;

impl Inconclusive {
    pub fn sentence(&self, net: &Net) -> String {
        match self {
            Self::CutShort {
                limit,
                searched_up_to,
                is_beside_violation,
            } => {
                let mut text = limit.reason(net);
                if let Some(most) = searched_up_to {
                    text += &format!(" Nothing was found with up to {most} at a time.");
                }
                if *is_beside_violation {
                    text += " Fixing the violation that was found often settles this too.";
                }
                text
            }
            Self::ForgottenRuns(subprocess) => format!(
                "{} can run more than once before it is compensated, and Faultline compensates \
                 only its latest run. Set repeats to check it that way.",
                capitalized(net.phrase(*subprocess))
            ),
            Self::EndlessCollection(activity) => format!(
                "The run that was found needs endlessly many instances of {}. Set instances to \
                 check a bounded number.",
                net.phrase(*activity)
            ),
            Self::RuleTooLarge(error) => error.message.clone(),
            Self::RunDoesNotReplay => {
                "The run that the search found does not replay. This is a fault in Faultline."
                    .to_owned()
            }
        }
    }
}

impl Limit {
    /// A sentence for the user.
    pub fn reason(self, net: &Net) -> String {
        match self {
            Self::Tokens(place, most) => {
                let name = &net.element_of(place).phrase;
                match net.places[place].role {
                    Role::Overflow => overflow_reason(net, place),
                    Role::Message => {
                        format!("The search stopped where {name} waits more than {most} times.")
                    }
                    _ => format!("The search stopped where more than {most} tokens are on {name}."),
                }
            }
            Self::Endless(place) => {
                let name = &net.element_of(place).phrase;
                let what = match net.places[place].role {
                    Role::Message => "copies of",
                    _ => "tokens on",
                };
                format!("The model has endlessly many states, because {what} {name} pile up.")
            }
            Self::Effort => "The model has too many states to search them all.".to_owned(),
            Self::Memory(bytes) => format!(
                "The model has too many states to search within {} MB of memory.",
                bytes / BYTES_PER_MEGABYTE
            ),
            Self::Stopped => "The search was stopped at its time limit, or cancelled.".to_owned(),
        }
    }
}

/// Why the net does not follow a token into this place.
fn overflow_reason(net: &Net, place: PlaceId) -> String {
    let element = net.places[place].element;
    let kind = net.elements[element].kind;
    let name = net.phrase(element);
    for replication in &net.replications {
        match &replication.replicas {
            _ if replication.element != element => {}
            Replicas::Copies(copies) if copies.overflow == place => {
                let what = if kind.is_activity() {
                    name.to_owned()
                } else {
                    format!("what {name} starts")
                };
                return format!(
                    "Nothing was found with up to {} instances of {what} at a time. There can be \
                     more, and they may affect each other or the rule. Set instances to check a \
                     bounded number.",
                    copies.capacity
                );
            }
            Replicas::Completions(_) => {
                return format!(
                    "{} can complete more often than Faultline counts for its compensation. Set \
                     repeats to check a bounded number.",
                    capitalized(name)
                );
            }
            _ => {}
        }
    }
    if kind.is_event() {
        format!("More tokens can wait at {name} than Faultline lets one signal release.")
    } else {
        format!(
            "The call {name} recurses, and the search follows a process only twice into itself."
        )
    }
}

impl UnboundedPlace {
    pub fn sentence(&self, net: &Net) -> String {
        let name = &net.element_of(self.place).phrase;
        let through = listed(net.landmarks(&self.through), "and");
        match net.places[self.place].role {
            Role::Message => format!("The loop through {through} can send {name} without end."),
            _ => format!("The loop through {through} can pile up tokens on {name} without end."),
        }
    }
}
