//! State spaces. The analyses see one interface, [`Space`], and [`search`] picks the engine behind
//! it.

mod budget;
pub mod explicit;
mod ladder;
pub mod symbolic;
mod unbounded;
mod walk;

pub use budget::{Budget, Engines, Limit, Progress};
pub use ladder::{
    Want, Widest, count, count_explicitly, search, search_widest, search_with_unbounded,
};
pub use unbounded::UnboundedPlace;
pub use walk::{Walker, random_index, shorten};

use crate::net::{Guard, Net, PlaceId, Role, State, Step, TransitionId};
use fixedbitset::FixedBitSet;
use num_bigint::BigUint;
use std::rc::Rc;
use walk::step_with_free_picks;

/// A set of states. It means something only to the space that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateSet(u32);

/// An answer, or the limit that cut the work on it short.
pub type Bounded<T> = Result<T, Limit>;

/// The states that a search reached from its start, and the steps between them.
///
/// The search may have left steps out. Their sources are [`Space::cut`], and nothing is known of
/// what follows them.
pub trait Space {
    fn net(&self) -> &Rc<Net>;
    fn start(&self) -> &State;
    fn caps(&self) -> Caps;
    /// Why steps were left out, if any were.
    fn limit(&self) -> Option<Limit>;

    fn all(&self) -> StateSet;
    fn none(&self) -> StateSet;
    fn cut(&self) -> StateSet;
    /// The states with a step that was left out because it puts too many tokens on a place with
    /// this role.
    fn overflowing(&self, role: Role) -> StateSet;
    /// The states in which no step is possible.
    fn terminal(&mut self) -> Bounded<StateSet>;
    fn select(&mut self, among: StateSet, guard: &Guard) -> Bounded<StateSet>;

    fn union(&mut self, a: StateSet, b: StateSet) -> Bounded<StateSet>;
    fn intersection(&mut self, a: StateSet, b: StateSet) -> Bounded<StateSet>;
    fn difference(&mut self, a: StateSet, b: StateSet) -> Bounded<StateSet>;
    fn is_empty(&self, set: StateSet) -> bool;
    fn contains(&self, set: StateSet, state: &State) -> bool;

    /// The states with a step into `targets`.
    fn before(&mut self, targets: StateSet) -> Bounded<StateSet>;
    /// The states from which `targets` can be reached, those included.
    fn leading_to(&mut self, targets: StateSet) -> Bounded<StateSet>;
    /// The states from which one of these steps leads into `targets`.
    fn before_steps(&mut self, steps: &StepFilter, targets: StateSet) -> Bounded<StateSet>;
    fn steps_between(&mut self, sources: StateSet, targets: StateSet) -> Bounded<StepSummary>;
    /// A run from the start into `targets`: a shortest one in a small space, else a short one.
    fn run_to(&mut self, targets: StateSet) -> Bounded<Option<Vec<Step>>>;
    /// One of these steps that leads from the state into `targets`.
    fn step_into(&mut self, state: &State, steps: &StepFilter, targets: StateSet) -> Option<Step>;
    fn size(&mut self) -> Bounded<Size>;

    /// Lifts the bound on effort that the ladder set. The limits on time and memory stay.
    fn keep_for_questions(&mut self) {}

    fn contents(&mut self) -> Contents<'_>;
}

/// The engine behind a space, for the search for loops, which differs between them.
pub enum Contents<'a> {
    Explicit(&'a mut explicit::ReachabilityGraph),
    Symbolic(&'a mut symbolic::SymbolicSpace),
}

/// How many steps of a state are tried for one that overfills a place.
const MOST_STEPS_TRIED: usize = 64;

impl dyn Space + '_ {
    /// A step that the search left out because it overfills a place with this role.
    pub fn overfilling_step(&self, state: &State, role: Role) -> Option<Step> {
        let net = self.net();
        let overfills = |step: &Step| {
            let Some(next) = net.fire(state, step) else {
                return false;
            };
            net.transitions[step.transition].gives().any(|place| {
                net.places[place].role == role
                    && next[place] > self.caps().of(net, self.start(), place)
            })
        };
        // Picking every free branch overfills whatever picking some of them does.
        let widest = net
            .ready(state)
            .map(|transition| step_with_free_picks(net, transition, state, || true));
        net.steps(state, MOST_STEPS_TRIED)
            .into_iter()
            .chain(widest)
            .find(overfills)
    }

    /// A short run whose last step passes the filter, starts in `sources` and ends in `targets`.
    pub fn run_by(
        &mut self,
        sources: StateSet,
        last: &StepFilter,
        targets: StateSet,
    ) -> Bounded<Option<Vec<Step>>> {
        let before = self.before_steps(last, targets)?;
        let before = self.intersection(before, sources)?;
        let Some(mut run) = self.run_to(before)? else {
            return Ok(None);
        };
        let state = self.net().run(self.start(), &run);
        let Some(step) = state.and_then(|state| self.step_into(&state, last, targets)) else {
            return Ok(None);
        };
        run.push(step);
        Ok(Some(run))
    }
}

/// The steps of one transition whose branching gives a token to all of `with` and to none of
/// `without`.
#[derive(Clone, Debug)]
pub struct StepFilter {
    pub transition: TransitionId,
    pub with: Vec<PlaceId>,
    pub without: Vec<PlaceId>,
}

impl StepFilter {
    pub fn any(transition: TransitionId) -> Self {
        Self {
            transition,
            with: Vec::new(),
            without: Vec::new(),
        }
    }

    pub fn passes(&self, net: &Net, step: &Step) -> bool {
        let is_picked = |place: &PlaceId| {
            net.transitions[self.transition]
                .picked(&step.picks)
                .any(|picked| picked == *place)
        };
        step.transition == self.transition
            && self.with.iter().all(is_picked)
            && !self.without.iter().any(is_picked)
    }
}

/// What some steps have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepSummary {
    /// By transition: whether one of the steps fires it.
    pub fired: FixedBitSet,
    /// By place: whether one of the steps gives it a token through a branching.
    pub picked: FixedBitSet,
}

impl StepSummary {
    /// Whether no step of this transition could add anything.
    fn has_all_of(&self, net: &Net, transition: TransitionId) -> bool {
        let mut places = net.transitions[transition].branch_places();
        self.fired.contains(transition.index())
            && places.all(|place| self.picked.contains(place.index()))
    }

    pub fn none(net: &Net) -> Self {
        Self {
            fired: FixedBitSet::with_capacity(net.transitions.len()),
            picked: FixedBitSet::with_capacity(net.places.len()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Size {
    pub states: BigUint,
    pub steps: BigUint,
}

/// The roles of the places that have a cap.
const CAPPED: [Role; 4] = [Role::Flow, Role::Inside, Role::Message, Role::Overflow];

/// The most tokens that a search lets a place hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caps {
    pub tokens: u32,
    pub messages: u32,
}

impl Caps {
    /// No search lets a place hold more.
    pub const MOST: Self = Self::all(255);

    pub const fn all(most: u32) -> Self {
        Self {
            tokens: most,
            messages: most,
        }
    }

    /// A place that starts out fuller keeps that much room.
    pub fn of(self, net: &Net, start: &State, place: PlaceId) -> u32 {
        start[place].max(match net.places[place].role {
            Role::Flow => self.tokens,
            // A scope's parallel instances each put a token here, with no flow being unsafe.
            Role::Inside => self.tokens.max(self.messages),
            Role::Message => self.messages,
            Role::Overflow => 0,
            Role::Queue | Role::Variable | Role::Knowledge | Role::Auxiliary | Role::Tally => {
                u32::MAX
            }
        })
    }
}
