//! The parts of a model that may run any number of times, or more often than a search could follow.
//!
//! The net itself never lies about a count: where it has no room for one more instance, a step
//! leads to a place of role [`Role::Overflow`](super::Role::Overflow), and a search stops there.
//! What is recorded here lets an analysis prove that a small count stands for all.

use super::{ElementId, PlaceId, TransitionId};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Replication {
    /// The event or activity that makes the replicas.
    pub element: ElementId,
    /// The nodes that a replica may run, ascending.
    pub region: Vec<ElementId>,
    pub coupling: Coupling,
    pub replicas: Replicas,
}

impl Replication {
    /// Whether a replica may run this node.
    pub fn covers(&self, node: ElementId) -> bool {
        self.region.binary_search(&node).is_ok()
    }

    /// Whether there can be any number of replicas at a time, so that the model has endlessly many
    /// states.
    pub fn is_endless(&self) -> bool {
        match &self.replicas {
            Replicas::SidePath(path) => path.is_endless,
            Replicas::Copies(copies) => copies.demand == Demand::Optional,
            _ => false,
        }
    }
}

/// What replicas have to do with each other, and with the rest of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coupling {
    /// A replica changes nothing outside itself, except that it may end its whole scope.
    Independent,
    /// The same, but the tokens of several replicas may meet, in a way that never keeps them from
    /// finishing.
    Mingling,
    /// A replica sends, receives, signals, sets a variable or joins other tokens.
    Sharing,
}

#[derive(Clone, Debug)]
pub enum Replicas {
    /// The tokens that a non-interrupting boundary event brings when the environment fires it.
    SidePath(SidePath),
    /// The tokens that a fork in a loop sends down a path that never comes back.
    Offshoot(Offshoot),
    /// Instances that each have places of their own.
    Copies(Copies),
    /// The instances of an activity that may have any number. `more` are the steps that decide for
    /// another one, and `spare` is a place that is cleared with the activity, for an analysis to
    /// count in.
    OpenEnded {
        more: Vec<TransitionId>,
        spare: PlaceId,
    },
    /// The rounds of an activity that has a large literal cardinality. The place counts those that
    /// are left.
    RoundsLeft(PlaceId),
    /// The rounds of a loop with a large maximum, or the firings of a timer's cycle. The place
    /// counts those so far.
    RoundsDone(PlaceId),
    /// The completions of an activity that are yet to be compensated.
    Completions(PlaceId),
    /// The runs of a repeated subprocess, of which the net compensates only the latest.
    ForgottenRuns,
}

#[derive(Clone, Debug)]
pub struct SidePath {
    pub firings: Vec<TransitionId>,
    /// The places that its tokens can reach.
    pub tokens: Vec<PlaceId>,
    /// Whether no other token reaches those.
    pub is_closed: bool,
    /// Whether the event can fire without end while its activity runs.
    pub is_endless: bool,
    /// A place that is cleared with the event's scope, for an analysis to count in. The net leaves
    /// it alone.
    pub spare: PlaceId,
}

#[derive(Clone, Debug)]
pub struct Offshoot {
    /// The first flow of the path.
    pub entry: PlaceId,
    /// The places that its tokens can reach. No other token does.
    pub tokens: Vec<PlaceId>,
}

#[derive(Clone, Debug)]
pub struct Copies {
    pub demand: Demand,
    /// How many can run at a time.
    pub capacity: u32,
    /// The places of each. Empty for the instances of a task, which are only counted.
    pub places: Vec<Range<usize>>,
    /// Gets a token when one more is needed.
    pub overflow: PlaceId,
}

impl Copies {
    /// The places of all instances, and the one for an instance more.
    pub fn all_places(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let of_instances = self.places.iter().cloned().flatten().map(PlaceId::new);
        of_instances.chain([self.overflow])
    }
}

/// What calls for another instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// The environment or a collection, so that there may as well be fewer.
    Optional,
    /// A literal cardinality. The place counts the instances that have yet to begin.
    Cardinality(PlaceId),
    /// A further token on an incoming flow.
    Token,
    /// A message, signal or escalation from within the model.
    Trigger,
}
