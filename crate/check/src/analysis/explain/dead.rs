//! Explains activities that run in no run, and end events that no run reaches.
//!
//! A transition is *live* here if it fires in some run. From an element without one, a walk goes
//! upstream to the first element that tokens do reach, or that nothing leads to.

use super::cause::{Presets, presets};
use super::source;
use crate::analysis::fault::{Blockage, Evidence, Fault, Obstacle};
use crate::net::{
    Element, ElementId, ElementKind, Net, Phase, PlaceId, Role, Transition, TransitionId,
};
use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// One piece of evidence for each cause of dead activities.
pub fn explain(net: &Net, live: &FixedBitSet) -> Vec<Evidence> {
    let dead = unreached(net, live, ElementKind::is_activity);
    let mut found = Vec::new();
    for (blockage, activities) in blockages(net, &dead, live) {
        if !is_unused_entry(net, &blockage) {
            let fault = Fault::Dead {
                activities,
                blockage,
            };
            found.push(Evidence::new(fault, Vec::new()));
        }
    }
    found
}

/// What a called file does after a start event that no call uses is judged with that file.
fn is_unused_entry(net: &Net, blockage: &Blockage) -> bool {
    let element = &net.elements[blockage.at];
    !element.is_in_main_file()
        && element.kind == ElementKind::StartEvent
        && element.parent.is_none()
        && blockage.obstacle == Obstacle::NoTrigger
}

/// The elements of a kind at which, and inside which, none of these transitions lies.
pub fn unreached(
    net: &Net,
    fired: &FixedBitSet,
    is_wanted: fn(ElementKind) -> bool,
) -> Vec<ElementId> {
    let mut reached = FixedBitSet::with_capacity(net.elements.len());
    for id in fired.ones() {
        let label = &net.transitions[id].label;
        if label.phase == Phase::Skip {
            continue;
        }
        for element in net.outward_from(label.element) {
            if reached.put(element.index()) {
                break;
            }
        }
    }
    let originals: Vec<usize> = reached
        .ones()
        .filter_map(|copy| net.elements[copy].copy_of)
        .map(ElementId::index)
        .collect();
    reached.extend(originals);
    let is_unreached = |&id: &ElementId| {
        let element = &net.elements[id];
        is_wanted(element.kind) && element.copy_of.is_none() && !reached.contains(id.index())
    };
    net.elements.indices().filter(is_unreached).collect()
}

/// The elements, grouped by what keeps every token from them.
pub fn blockages(
    net: &Net,
    unreached: &[ElementId],
    live: &FixedBitSet,
) -> Vec<(Blockage, Vec<ElementId>)> {
    if unreached.is_empty() {
        return Vec::new();
    }
    let mut walk = UpstreamWalk::new(net, live);
    let mut groups: IndexMap<Blockage, Vec<ElementId>, FxBuildHasher> = IndexMap::default();
    for &element in unreached {
        let blockage = walk.blockage_of(element);
        groups.entry(blockage).or_default().push(element);
    }
    groups.into_iter().collect()
}

struct UpstreamWalk<'a> {
    net: &'a Net,
    live: &'a FixedBitSet,
    presets: Presets,
    transitions_of: IndexVec<ElementId, Vec<TransitionId>>,
    /// Where the walks through these transitions have ended.
    known: FxHashMap<TransitionId, Blockage>,
}

enum Hop {
    End(Blockage),
    Further {
        /// The transition that would give what is missing.
        giver: TransitionId,
        /// What to say if the walk comes round in a circle.
        wait: Option<Obstacle>,
    },
}

impl<'a> UpstreamWalk<'a> {
    fn new(net: &'a Net, live: &'a FixedBitSet) -> Self {
        let mut transitions_of = index_vec![Vec::new(); net.elements.len()];
        for (id, transition) in net.transitions.iter_enumerated() {
            transitions_of[transition.label.element].push(id);
        }
        Self {
            net,
            live,
            presets: presets(net),
            transitions_of,
            known: FxHashMap::default(),
        }
    }

    fn blockage_of(&mut self, element: ElementId) -> Blockage {
        let Some(mut current) = self.transitions_of[element].first().copied() else {
            return Blockage {
                at: element,
                obstacle: self.why_without_step(element),
            };
        };
        let mut path: IndexMap<TransitionId, Option<Obstacle>, FxBuildHasher> = IndexMap::default();
        let blockage = loop {
            if let Some(known) = self.known.get(&current) {
                break known.clone();
            }
            if let Some(circle) = path.get_index_of(&current) {
                let first_wait = path[circle..]
                    .iter()
                    .find_map(|(&waiter, wait)| Some((waiter, wait.clone()?)));
                let (waiter, obstacle) = first_wait.unwrap_or((current, Obstacle::ClosedLoop));
                let at = self.net.transitions[waiter].label.element;
                break Blockage { at, obstacle };
            }
            match self.hop_from(&self.net.transitions[current]) {
                Hop::End(blockage) => break blockage,
                Hop::Further { giver, wait } => {
                    path.insert(current, wait);
                    current = giver;
                }
            }
        };
        for transition in path.into_keys() {
            self.known.insert(transition, blockage.clone());
        }
        blockage
    }

    fn has_live(&self, transitions: &[TransitionId]) -> bool {
        transitions.iter().any(|id| self.live.contains(id.index()))
    }

    fn is_ever_marked(&self, place: PlaceId) -> bool {
        self.net.initial[place] > 0 || self.has_live(&self.presets[place])
    }

    fn ever_fires(&self, element: ElementId) -> bool {
        self.has_live(&self.transitions_of[element])
    }

    /// A place that the transition needs and that no run marks.
    fn never_marked_input(&self, transition: &Transition) -> Option<PlaceId> {
        if !transition.takes.is_empty() {
            let mut taken = transition.taken_places();
            return taken.find(|&place| !self.is_ever_marked(place));
        }
        let wakers = transition.wakers();
        if wakers.iter().any(|&place| self.is_ever_marked(place)) {
            return None;
        }
        wakers.first().copied()
    }

    fn hop_from(&self, transition: &Transition) -> Hop {
        let net = self.net;
        let end = |at, obstacle| Hop::End(Blockage { at, obstacle });
        let Some(lacking) = self.never_marked_input(transition) else {
            return end(transition.label.element, self.why_never_ready(transition));
        };
        let sender = source(net, lacking);
        let role = net.places[lacking].role;
        let Some(&giver) = self.presets[lacking].first() else {
            let obstacle = match role {
                Role::Flow if self.ever_fires(sender) => Obstacle::PathNeverTaken,
                Role::Inside if net.elements[sender].kind.is_event() => Obstacle::NoTrigger,
                _ => self.why_without_step(sender),
            };
            return end(sender, obstacle);
        };
        let is_marked_flow =
            |place: PlaceId| net.places[place].role == Role::Flow && self.is_ever_marked(place);
        let wait = match role {
            Role::Message => Some(Obstacle::NeverSent(net.places[lacking].element)),
            Role::Flow if transition.taken_places().any(is_marked_flow) => {
                Some(Obstacle::NoTokenFrom(sender))
            }
            _ => None,
        };
        Hop::Further { giver, wait }
    }

    /// For an element that has no step by which to pass a token on.
    fn why_without_step(&self, element: ElementId) -> Obstacle {
        let leads_in = |flow: &Element| {
            flow.kind == ElementKind::Flow && flow.ends.is_some_and(|(_, target)| target == element)
        };
        let has_incoming_flow = self.net.elements.iter().any(leads_in);
        match self.net.elements[element].kind {
            ElementKind::StartEvent | ElementKind::BoundaryEvent => Obstacle::NoTrigger,
            _ if has_incoming_flow => Obstacle::NeverReached,
            ElementKind::CatchEvent => Obstacle::NoTrigger,
            _ => Obstacle::NoIncomingFlow,
        }
    }

    /// Each input of the transition is marked in some run, and still it never fires.
    fn why_never_ready(&self, transition: &Transition) -> Obstacle {
        let net = self.net;
        let label = &transition.label;
        let inputs = |role: Role| -> Vec<ElementId> {
            let places = transition.taken_places().map(|place| &net.places[place]);
            let with_role = places.filter(|place| place.role == role);
            with_role.map(|place| place.element).collect()
        };
        let flows = inputs(Role::Flow);
        let messages = inputs(Role::Message);
        let is_no_variable = |place: PlaceId| !net.places[place].role.is_data();
        if label.phase == Phase::Skip {
            Obstacle::AlwaysSkipped
        } else if !transition.enabling().reads_only(is_no_variable) {
            Obstacle::FalseCondition
        } else if label.phase == Phase::Finish && self.ever_fires(label.element) {
            Obstacle::NeverCompletes
        } else if let Some(needed) = net.elements[label.element].threshold {
            Obstacle::TooFewTokens(needed)
        } else if flows.len() > 1 {
            Obstacle::NeverTogether(flows)
        } else if !messages.is_empty() {
            Obstacle::NeverTogether(messages)
        } else if !label.chose.is_empty() {
            Obstacle::PathNeverTaken
        } else {
            Obstacle::NeverFires
        }
    }
}
