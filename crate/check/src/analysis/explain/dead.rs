//! Explains activities that run in no run, and end events that no run reaches.

use super::cause::{Givers, givers};
use super::source;
use crate::analysis::fault::{Blockage, Obstacle};
use crate::net::{
    ElementId, ElementKind, Guard, Net, Phase, PlaceId, Role, Transition, TransitionId,
};
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The elements, grouped by what keeps every token from them. `fired` has every transition that can
/// fire.
pub fn blockages(
    net: &Net,
    unreached: &[ElementId],
    fired: &FixedBitSet,
) -> Vec<(Blockage, Vec<ElementId>)> {
    let mut own: IndexVec<ElementId, Vec<TransitionId>> =
        net.elements.iter().map(|_| Vec::new()).collect();
    net.transitions
        .iter_enumerated()
        .for_each(|(id, transition)| own[transition.label.element].push(id));
    let mut walk = Walk {
        net,
        fired,
        givers: givers(net),
        own,
        known: FxHashMap::default(),
    };
    let mut groups: IndexMap<Blockage, Vec<ElementId>, FxBuildHasher> = IndexMap::default();
    for &element in unreached {
        groups.entry(walk.from(element)).or_default().push(element);
    }
    groups.into_iter().collect()
}

/// Goes upstream from a dead element, to the first one that tokens do reach or that nothing leads
/// to.
struct Walk<'a> {
    net: &'a Net,
    fired: &'a FixedBitSet,
    givers: Givers,
    own: IndexVec<ElementId, Vec<TransitionId>>,
    known: FxHashMap<TransitionId, Blockage>,
}

enum Upstream {
    Blocked(Blockage),
    /// The transition that would give what is missing, and what to say if the walk comes round in a
    /// circle.
    Further(TransitionId, Option<Obstacle>),
}

impl Walk<'_> {
    fn from(&mut self, element: ElementId) -> Blockage {
        let net = self.net;
        let Some(&first) = self.own[element].first() else {
            return Blockage {
                at: element,
                obstacle: self.never_given(element),
            };
        };
        let mut path: IndexMap<TransitionId, Option<Obstacle>, FxBuildHasher> = IndexMap::default();
        let mut id = first;
        let blockage = loop {
            if let Some(known) = self.known.get(&id) {
                break known.clone();
            }
            if let Some(round) = path.get_index_of(&id) {
                let mut waits = path[round..]
                    .iter()
                    .filter_map(|(&id, obstacle)| Some((id, obstacle.clone()?)));
                let (id, obstacle) = waits.next().unwrap_or((id, Obstacle::ClosedLoop));
                break Blockage {
                    at: net.transitions[id].label.element,
                    obstacle,
                };
            }
            match self.upstream_of(&net.transitions[id]) {
                Upstream::Blocked(blockage) => break blockage,
                Upstream::Further(giver, obstacle) => {
                    _ = path.insert(std::mem::replace(&mut id, giver), obstacle)
                }
            }
        };
        self.known
            .extend(path.into_keys().map(|id| (id, blockage.clone())));
        blockage
    }

    fn is_marked(&self, place: PlaceId) -> bool {
        self.net.initial[place] > 0
            || self.givers[place]
                .iter()
                .any(|giver| self.fired.contains(giver.index()))
    }

    fn has_fired(&self, element: ElementId) -> bool {
        self.own[element]
            .iter()
            .any(|id| self.fired.contains(id.index()))
    }

    fn upstream_of(&self, transition: &Transition) -> Upstream {
        let (net, element) = (self.net, transition.label.element);
        let inputs: Vec<PlaceId> = transition.takes.iter().map(|&(place, _)| place).collect();
        let (there, missing): (Vec<PlaceId>, Vec<PlaceId>) = match inputs.is_empty() {
            true if transition
                .wakers()
                .iter()
                .any(|&place| self.is_marked(place)) =>
            {
                Default::default()
            }
            true => (Vec::new(), transition.wakers()),
            false => inputs.into_iter().partition(|&place| self.is_marked(place)),
        };
        let blocked = |at, obstacle| Upstream::Blocked(Blockage { at, obstacle });
        let Some(&lacking) = missing.first() else {
            return blocked(element, self.never_ready(transition));
        };
        let (from, role) = (source(net, lacking), net.places[lacking].role);
        let wait = match role {
            Role::Message => Some(Obstacle::NeverSent(net.places[lacking].element)),
            Role::Flow if there.iter().any(|&it| net.places[it].role == Role::Flow) => {
                Some(Obstacle::NoTokenFrom(from))
            }
            _ => None,
        };
        match self.givers[lacking].first() {
            Some(&giver) => Upstream::Further(giver, wait),
            None if role == Role::Flow && self.has_fired(from) => {
                blocked(from, Obstacle::PathNeverTaken)
            }
            None if role == Role::Inside && net.elements[from].kind.is_event() => {
                blocked(from, Obstacle::NoTrigger)
            }
            None => blocked(from, self.never_given(from)),
        }
    }

    /// For an element that has no step by which to pass a token on.
    fn never_given(&self, element: ElementId) -> Obstacle {
        let elements = &self.net.elements;
        let has_flow = elements
            .iter()
            .any(|it| it.kind == ElementKind::Flow && it.ends.is_some_and(|it| it.1 == element));
        match elements[element].kind {
            ElementKind::StartEvent | ElementKind::BoundaryEvent => Obstacle::NoTrigger,
            ElementKind::CatchEvent if !has_flow => Obstacle::NoTrigger,
            _ if has_flow => Obstacle::NeverReached,
            _ => Obstacle::NoIncomingFlow,
        }
    }

    /// Each input of the transition is marked in some run, and still it never fires.
    fn never_ready(&self, transition: &Transition) -> Obstacle {
        let net = self.net;
        let mut reads_data = false;
        Guard::reads(&transition.enabling(), &mut |place| {
            reads_data |= net.places[place].role == Role::Variable
        });
        let with_role = |role| {
            transition
                .takes
                .iter()
                .filter(move |it| net.places[it.0].role == role)
        };
        let elements = |role| {
            with_role(role)
                .map(|&(place, _)| net.places[place].element)
                .collect::<Vec<_>>()
        };
        let (flows, messages) = (elements(Role::Flow), elements(Role::Message));
        match (
            net.elements[transition.label.element].threshold,
            flows.len(),
        ) {
            _ if transition.label.phase == Phase::Skip => Obstacle::AlwaysSkipped,
            _ if reads_data => Obstacle::FalseCondition,
            _ if transition.label.phase == Phase::Finish
                && self.has_fired(transition.label.element) =>
            {
                Obstacle::NeverCompletes
            }
            (Some(needed), _) => Obstacle::TooFewTokens(needed),
            (_, 2..) => Obstacle::NeverTogether(flows),
            _ if !messages.is_empty() => Obstacle::NeverTogether(messages),
            _ if !transition.label.chose.is_empty() => Obstacle::PathNeverTaken,
            _ => Obstacle::NeverFires,
        }
    }
}
