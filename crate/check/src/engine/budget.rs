//! What a search may spend, and what it says when that runs out.

use crate::net::{Net, Place, PlaceId, Replicas, Role};
use faultline_base::text::capitalized;
use serde::Serialize;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Progress {
    /// The states stored so far, or for decision diagrams, their nodes.
    pub states: u32,
    /// The share of the memory limit in use, from 0 to 1.
    pub memory: f32,
}

/// The tests pin one engine, to compare it with the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engines {
    Both,
    Explicit,
    Symbolic,
}

#[derive(Clone)]
pub struct Budget {
    /// The most memory that one search may use.
    pub bytes: usize,
    pub engines: Engines,
    report: Rc<dyn Fn(Progress) -> bool>,
    stopped: Rc<Cell<bool>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(|_| true)
    }
}

impl Budget {
    /// A browser tab can count on about twice this much.
    pub const DEFAULT_BYTES: usize = 512 << 20;

    /// `report` is called every few milliseconds of a search. Once it returns false, every search
    /// stops.
    pub fn new(report: impl Fn(Progress) -> bool + 'static) -> Self {
        Self {
            bytes: Self::DEFAULT_BYTES,
            engines: Engines::Both,
            report: Rc::new(report),
            stopped: Rc::default(),
        }
    }

    /// Whether the host has said stop.
    pub fn is_stopped(&self) -> bool {
        self.stopped.get()
    }

    /// Lets searches run again after a stop, also those that hold a clone of this budget.
    pub fn resume(&self) {
        self.stopped.set(false);
    }

    /// Tells the host how far a search is, and whether the search must end.
    pub fn spend(&self, states: usize, bytes: usize) -> Result<(), Limit> {
        let progress = Progress {
            states: states as u32,
            memory: (bytes as f32 / self.bytes as f32).min(1.0),
        };
        self.stopped
            .set(self.stopped.get() || !(self.report)(progress));
        match (self.stopped.get(), bytes > self.bytes) {
            (true, _) => Err(Limit::Stopped),
            (_, true) => Err(Limit::Memory(self.bytes)),
            _ => Ok(()),
        }
    }
}

/// Why a search did not see everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// A step would put more than this many tokens on the place.
    Tokens(PlaceId, u32),
    /// A loop fills the place without end.
    Endless(PlaceId),
    /// The effort set aside for one attempt is spent.
    Effort,
    /// The limit in bytes.
    Memory(usize),
    /// The host said stop.
    Stopped,
}

impl Limit {
    /// A sentence for the user.
    pub fn reason(self, net: &Net) -> String {
        match self {
            Self::Tokens(place, most) => {
                let name = &net.elements[net.places[place].element].phrase;
                match net.places[place].role {
                    Role::Overflow => beyond(net, place),
                    Role::Message => {
                        format!("The search stopped where {name} waits more than {most} times.")
                    }
                    _ => format!("The search stopped where more than {most} tokens are on {name}."),
                }
            }
            Self::Endless(place) => {
                let Place { role, element, .. } = net.places[place];
                let what = if role == Role::Message {
                    "copies of"
                } else {
                    "tokens on"
                };
                format!(
                    "The model has endlessly many states, because {what} {} pile up.",
                    net.elements[element].phrase
                )
            }
            Self::Effort => "The model has too many states to search them all.".to_owned(),
            Self::Memory(bytes) => {
                format!(
                    "The model has too many states to search within {} MB of memory.",
                    bytes >> 20
                )
            }
            Self::Stopped => "The search was stopped at its time limit, or cancelled.".to_owned(),
        }
    }
}

/// Why the net does not follow a token into this place.
fn beyond(net: &Net, place: PlaceId) -> String {
    let element = net.places[place].element;
    let mut own = net
        .replications
        .iter()
        .filter(|replication| replication.element == element);
    let name = &net.elements[element].phrase;
    let of_replicas = own.find_map(|replication| match &replication.replicas {
        Replicas::Copies(copies) if copies.overflow == place => {
            let what = if net.elements[element].kind.is_activity() { name.clone() } else { format!("what {name} starts") };
            Some(format!(
                "Nothing was found with up to {} instances of {what} at a time. There can be more, and they may affect \
                 each other or the rule. Set instances to check a bounded number.",
                copies.capacity
            ))
        }
        Replicas::Completions(_) => Some(format!(
            "{} can complete more often than Faultline counts for its compensation. Set repeats to check a bounded number.",
            capitalized(name)
        )),
        _ => None,
    });
    of_replicas.unwrap_or_else(|| match net.elements[element].kind.is_event() {
        true => format!("More tokens can wait at {name} than Faultline lets one signal release."),
        false => format!(
            "The call {name} recurses, and the search follows a process only twice into itself."
        ),
    })
}
