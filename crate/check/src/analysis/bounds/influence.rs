//! How much a rule sees of the replicas in a model.
//!
//! A step that the automaton reads on a self-loop can be left out of a run, and the rest is
//! accepted as before. So a violation needs only the *movers*: the replicas whose steps take the
//! automaton from one state to another. Those are boundedly many if no such edge lies on a cycle.

use crate::net::{ElementId, Net, Replication, Transition};
use crate::property::{Atom, BuchiAutomaton, BuchiEdge, Letter, Property};
use faultline_base::graph::strong_components;
use fixedbitset::FixedBitSet;
use std::collections::BTreeSet;

/// What some steps can do to a rule.
#[derive(Clone, Copy)]
pub struct Influence {
    /// How many replicas can move the automaton in one run. `None` if there is no such bound.
    pub movers: Option<u32>,
    /// Whether the rule is blind to them: they could come at any other time as well.
    pub is_blind: bool,
}

impl Influence {
    const NONE: Self = Self {
        movers: Some(0),
        is_blind: true,
    };
    const UNBOUNDED: Self = Self {
        movers: None,
        is_blind: false,
    };
}

/// The letters that the steps of a transition can have.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct LetterRange {
    /// The atoms that are true in all of them.
    sure: Letter,
    /// The atoms that may be true in one.
    possible: Letter,
}

impl LetterRange {
    fn may_take(self, edge: &BuchiEdge) -> bool {
        edge.with & !self.possible == 0 && edge.without & self.sure == 0
    }

    fn always_takes(self, edge: &BuchiEdge) -> bool {
        edge.with & !self.sure == 0 && edge.without & self.possible == 0
    }
}

/// A net as a rule sees it. Without a rule, nothing is seen.
pub struct RuleView<'a> {
    net: &'a Net,
    rule: Option<&'a Property>,
    /// The places that the rule's guards read.
    read: FixedBitSet,
}

impl<'a> RuleView<'a> {
    pub fn new(net: &'a Net, rule: Option<&'a Property>) -> Self {
        let mut read = FixedBitSet::with_capacity(net.places.len());
        let atoms = rule.iter().flat_map(|rule| &rule.atoms);
        for guard in atoms.filter_map(Atom::guard) {
            guard.reads(&mut |place| read.insert(place.index()));
        }
        Self { net, rule, read }
    }

    pub fn influence_of_replicas(&self, replication: &Replication) -> Influence {
        let transitions = self.net.transitions.iter();
        self.influence_of(&mut transitions.filter(|own| replication.covers(own.label.element)))
    }

    pub fn is_blind_to(&self, transition: &Transition) -> bool {
        self.influence_of(&mut std::iter::once(transition)).is_blind
    }

    fn influence_of(&self, transitions: &mut dyn Iterator<Item = &Transition>) -> Influence {
        let Some(rule) = self.rule else {
            return Influence::NONE;
        };
        let has_fired = rule.letter_of(|atom| matches!(atom, Atom::HasFired(_)));
        let states = rule.letter_of(|atom| matches!(atom, Atom::State(_)));
        let step = rule.letter_of(|atom| *atom == Atom::Step);
        let mut ranges = BTreeSet::new();
        let mut ever_fired: Letter = 0;
        for transition in transitions {
            let mut written = transition.writes();
            if written.any(|place| self.read.contains(place.index())) {
                return Influence::UNBOUNDED;
            }
            let fired = self.fired_atoms(rule, transition);
            ever_fired |= fired.possible;
            if fired.possible != 0 || self.net.is_visible(&transition.label) {
                ranges.insert(LetterRange {
                    sure: fired.sure | step,
                    possible: fired.possible | step | has_fired | states,
                });
            }
        }
        // Each `HasFired` atom that they can make true is one more change that the rule sees.
        let remembered = (ever_fired & has_fired).count_ones();
        let movers = most_moves(&rule.automaton, &ranges).map(|moves| moves + remembered);
        Influence {
            movers,
            is_blind: movers == Some(0) && can_always_stay(&rule.automaton, &ranges),
        }
    }

    /// The atoms that name something which the transition does.
    fn fired_atoms(&self, rule: &Property, transition: &Transition) -> LetterRange {
        let naming = |element: ElementId| rule.letter_of(|atom| atom.elements().contains(&element));
        let mut fired = LetterRange::default();
        for element in transition.label.happenings() {
            fired.sure |= naming(element);
        }
        fired.possible = fired.sure;
        for place in transition.branch_places() {
            fired.possible |= naming(self.net.places[place].element);
        }
        fired
    }
}

/// Whether each state has a self-loop for all of these letters.
fn can_always_stay(automaton: &BuchiAutomaton, ranges: &BTreeSet<LetterRange>) -> bool {
    (0..).zip(&automaton.states).all(|(own, state)| {
        ranges.iter().all(|range| {
            let mut self_loops = state.edges.iter().filter(|edge| edge.to == own);
            self_loops.any(|edge| range.always_takes(edge))
        })
    })
}

/// The most edges between different states that these letters take on one path of the automaton.
fn most_moves(automaton: &BuchiAutomaton, ranges: &BTreeSet<LetterRange>) -> Option<u32> {
    let mut most_from = vec![0; automaton.states.len()];
    // Each component comes after those that it leads to.
    for component in strong_components(automaton.states.len(), &mut automaton.arcs()) {
        let members: BTreeSet<usize> = component.into_iter().collect();
        let mut most = 0;
        for &source in &members {
            for edge in &automaton.states[source].edges {
                let target = edge.to as usize;
                let is_move = target != source && ranges.iter().any(|range| range.may_take(edge));
                if is_move && members.contains(&target) {
                    return None;
                }
                most = most.max(most_from[target] + u32::from(is_move));
            }
        }
        for member in members {
            most_from[member] = most;
        }
    }
    Some(most_from.into_iter().max().unwrap_or(0))
}
