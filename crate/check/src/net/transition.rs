//! Transitions: what they need, what they do, and what they stand for in the source.

use super::{ElementId, Guard, Input, InstanceId, PlaceId, TransitionId};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Fires in this order: `takes`, then `effects` one by one, then `branching`. Every guard but
/// `after` reads the state before the step.
#[derive(Clone, Debug)]
pub struct Transition {
    pub label: Rc<Label>,
    /// Distinct places, each with the number of tokens that it must hold and loses.
    pub takes: Vec<(PlaceId, u32)>,
    pub guard: Guard,
    pub effects: Vec<Effect>,
    pub branching: Option<Branching>,
    /// Must hold in the state after the step. True in every net that a reader makes.
    pub after: Guard,
    /// Effects on tallies. The firing rule ignores them; the check that needs them adds them to
    /// `effects`.
    pub observes: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    pub when: Guard,
    pub place: PlaceId,
    pub op: Op,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add(u32),
    /// Adds one unless the value has reached this maximum.
    Raise(u32),
    /// Removes one, if there is one.
    Drop,
    Set(u32),
    Feed(Input),
}

/// A set of places, chosen by the step, that each get a token.
#[derive(Clone, Debug)]
pub struct Branching {
    pub branches: Vec<Branch>,
    pub otherwise: Otherwise,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub place: PlaceId,
    /// The branch is picked exactly when this holds. Without it, it is a free choice.
    pub when: Option<Guard>,
}

/// What happens when no branch is picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Otherwise {
    Impossible,
    Nothing,
    Give(PlaceId),
}

/// One firing of a transition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub transition: TransitionId,
    /// The indices of the picked branches, ascending.
    pub picks: Vec<u32>,
}

/// What a transition means in the source. Two transitions that can fire in one state differ in
/// `element`, `phase`, `instance`, `via`, `chose` or `sets`.
#[derive(Clone, Debug)]
pub struct Label {
    pub element: ElementId,
    pub phase: Phase,
    pub instance: InstanceId,
    /// The incoming sequence flow that it takes, where the element takes any one of them.
    pub via: Vec<ElementId>,
    /// The outgoing flows that it picks among alternatives, or the catcher that an error with a
    /// computed code reaches. The flows of a `Branching` are in the step.
    pub chose: Vec<ElementId>,
    /// The variables that it sets, with their new values.
    pub sets: Vec<(PlaceId, u32)>,
    /// The elements that complete: none when an activity begins, both gateway and event when an
    /// event wins a race.
    pub completes: Vec<ElementId>,
    /// The sequence flows that always get a token. [`super::Net::filled`] adds the picked ones.
    pub fills: Vec<ElementId>,
    /// Message flows, those to the environment included.
    pub sends: Vec<ElementId>,
    /// Message flows, those from the environment included. Part of the step's identity, like `via`.
    pub receives: Vec<ElementId>,
    /// The synchronous labels of an open net, on which its partner moves too.
    pub meets: Vec<ElementId>,
    /// Whether the world outside the model decides when it happens: a timer, a condition, a black
    /// box.
    pub external: bool,
    /// Whether it is a non-interrupting event.
    pub non_interrupting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// The whole element, in one step.
    Fire,
    /// An activity starts to run. The number is how many instances a multi-instance activity makes,
    /// else 1. See also [`Phase::OPEN_ENDED`].
    Begin(u32),
    /// One round or instance of a repeated activity completes, and the activity goes on.
    Again,
    /// An activity completes.
    Finish,
    /// A loop that tests first, or a multi-instance activity without instances, is passed without
    /// running.
    Skip,
    /// No condition of a flow holds, and the token stays in the element for good.
    Stall,
    /// A variable gets its first value. These steps come before all others.
    Setup,
}

impl Phase {
    /// An instance starts, and at least one more will.
    pub const OPEN_ENDED: Phase = Phase::Begin(0);
}

impl Effect {
    pub fn always(place: PlaceId, op: Op) -> Self {
        Self {
            when: Guard::TRUE,
            place,
            op,
        }
    }
}

impl Step {
    pub fn picking(transition: TransitionId, picks: &[u32]) -> Self {
        Self {
            transition,
            picks: picks.to_vec(),
        }
    }

    /// The step that picks no branch.
    #[inline]
    pub fn plain(transition: TransitionId) -> Self {
        Self {
            transition,
            picks: Vec::new(),
        }
    }
}

impl Label {
    pub fn new(element: ElementId, phase: Phase, instance: InstanceId) -> Self {
        Self {
            element,
            phase,
            instance,
            via: Vec::new(),
            chose: Vec::new(),
            sets: Vec::new(),
            completes: Vec::new(),
            fills: Vec::new(),
            sends: Vec::new(),
            receives: Vec::new(),
            meets: Vec::new(),
            external: false,
            non_interrupting: false,
        }
    }

    /// What each step with this label completes, fills or sends, whatever it picks.
    pub fn happenings(&self) -> impl Iterator<Item = ElementId> + '_ {
        let all = self.completes.iter().chain(&self.fills).chain(&self.sends);
        all.copied()
    }

    /// Whether it is a non-interrupting event from outside, which happens beside the run.
    pub fn is_side_event(&self) -> bool {
        self.external && self.non_interrupting
    }
}

impl Transition {
    pub fn new(label: Label) -> Self {
        Self {
            label: Rc::new(label),
            takes: Vec::new(),
            guard: Guard::TRUE,
            effects: Vec::new(),
            branching: None,
            after: Guard::TRUE,
            observes: Vec::new(),
        }
    }

    /// Adds a condition on the state before the step.
    pub fn require(&mut self, guard: Guard) {
        self.guard = std::mem::take(&mut self.guard).and(guard);
    }

    /// Adds a condition on the state after the step.
    pub fn require_after(&mut self, guard: Guard) {
        self.after = std::mem::take(&mut self.after).and(guard);
    }

    /// Empty without a branching.
    #[inline]
    pub fn branches(&self) -> &[Branch] {
        match &self.branching {
            Some(branching) => &branching.branches,
            None => &[],
        }
    }

    pub fn taken_places(&self) -> impl Iterator<Item = PlaceId> + '_ {
        self.takes.iter().map(|&(place, _)| place)
    }

    /// The places whose tokens it works on: those that it takes from, or else its
    /// [wakers](Self::wakers).
    pub fn needed_places(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let wakers = if self.takes.is_empty() {
            self.wakers()
        } else {
            Vec::new()
        };
        self.taken_places().chain(wakers)
    }

    /// The places that the branching gives a token under these picks.
    pub fn picked<'a>(&'a self, picks: &'a [u32]) -> impl Iterator<Item = PlaceId> + 'a {
        self.branching.iter().flat_map(move |branching| {
            let default = match branching.otherwise {
                Otherwise::Give(place) if picks.is_empty() => Some(place),
                _ => None,
            };
            picks
                .iter()
                .map(|&pick| branching.branches[pick as usize].place)
                .chain(default)
        })
    }

    /// The places that the branching can give a token: the branches in order, then the default.
    pub fn branch_places(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let branches = self.branches().iter();
        branches.map(|branch| branch.place).chain(self.picked(&[]))
    }

    /// The places that can gain a token.
    pub fn gives(&self) -> impl Iterator<Item = PlaceId> + '_ {
        let adding = self
            .effects
            .iter()
            .filter(|effect| matches!(effect.op, Op::Add(_) | Op::Raise(_) | Op::Set(1..)));
        adding
            .map(|effect| effect.place)
            .chain(self.branch_places())
    }

    /// The places whose value can change.
    pub fn writes(&self) -> impl Iterator<Item = PlaceId> + '_ {
        self.taken_places()
            .chain(self.effects.iter().map(|effect| effect.place))
            .chain(self.branch_places())
    }

    /// Holds in the states where the transition has a step, leaving `after` aside.
    pub fn enabling(&self) -> Guard {
        let mut conditions = Vec::new();
        for &(place, count) in &self.takes {
            conditions.push(Guard::at_least(place, count));
        }
        conditions.push(self.guard.clone());
        if let Some(branching) = &self.branching
            && branching.otherwise == Otherwise::Impossible
        {
            let branches = branching.branches.iter();
            let can_pick = branches.map(|branch| branch.when.clone().unwrap_or(Guard::TRUE));
            conditions.push(Guard::any(can_pick));
        }
        Guard::all(conditions)
    }

    /// Its *wakers*: places of which one must be marked for it to fire, so that a search need try
    /// it only then. Empty if no such set is known.
    pub fn wakers(&self) -> Vec<PlaceId> {
        match self.takes.first() {
            Some(&(place, _)) => vec![place],
            None => one_must_be_marked(&self.guard).unwrap_or_default(),
        }
    }
}

/// A small set of places of which one is marked wherever the guard holds.
fn one_must_be_marked(guard: &Guard) -> Option<Vec<PlaceId>> {
    match guard {
        Guard::Within(place, 1.., _) => Some(vec![*place]),
        Guard::Not(inner) => match &**inner {
            Guard::Empty(places) => Some(places.to_vec()),
            _ => None,
        },
        Guard::All(parts) => parts
            .iter()
            .filter_map(one_must_be_marked)
            .min_by_key(Vec::len),
        _ => None,
    }
}
