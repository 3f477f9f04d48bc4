//! The rule as a minimal deterministic automaton, whose letters are the nodes that complete.
//!
//! The checker's [`Monitor`] finds its states as a search meets them. Here it is explored to the
//! end and minimized, since each state that is left may cost a copy of the diagram.

use super::outcome::{Class, Ending, GREEN, Outcome, RED};
use faultline_base::automata::Partition;
use faultline_base::graph::{Numbering, reachable};
use faultline_bpmn::NodeId;
use faultline_bpmn::structure::Part;
use faultline_check::analysis::{Monitor, Silence};
use faultline_check::net::{ElementId, ElementKind, Elements};
use faultline_check::property::{Claim, Property, named};
use rustc_hash::{FxHashMap, FxHashSet};

/// Before minimization.
const MAX_STATES: usize = 2_000;

pub struct RuleDfa {
    /// The letter of each node that the rule observes. Nodes that look the same to it share one.
    letters: FxHashMap<NodeId, usize>,
    states: Vec<State>,
    named: FxHashSet<NodeId>,
}

struct State {
    /// By letter.
    next: Vec<usize>,
    /// The colors of the runs that stop here.
    if_finished: Class,
    if_stuck: Class,
}

impl RuleDfa {
    pub const INITIAL: usize = 0;

    /// `None` if the rule looks at more than the activities and events that complete, or has too
    /// many states.
    pub fn new(property: Option<&Property>, elements: &Elements) -> Option<Self> {
        let Some(property) = property else {
            return Some(Self::never_stuck());
        };
        let named: FxHashSet<ElementId> = named(Some(property)).collect();
        let is_leaf = |&element: &ElementId| {
            let kind = elements[element].kind;
            kind.is_activity() || (kind.is_event() && kind != ElementKind::BoundaryEvent)
        };
        if !named.iter().all(is_leaf) {
            return None;
        }
        let as_node = |element: ElementId| NodeId::new(element.index());
        let mut completions = Numbering::default();
        let mut letters = FxHashMap::default();
        for (id, element) in elements.iter_enumerated() {
            if element.kind == ElementKind::Task || named.contains(&id) {
                letters.insert(as_node(id), completions.number(property.atoms_naming(id)));
            }
        }
        let completions = Vec::from_iter(completions.into_keys());
        let monitor = Monitor::over_completions(property, &completions)?;
        let states = explore(&monitor, completions.len() as u32)?;
        Some(Self {
            letters,
            states: minimized(&states),
            named: named.into_iter().map(as_node).collect(),
        })
    }

    /// The rule that stands where the user has none.
    fn never_stuck() -> Self {
        Self {
            letters: FxHashMap::default(),
            states: vec![State {
                next: Vec::new(),
                if_finished: GREEN,
                if_stuck: RED,
            }],
            named: FxHashSet::default(),
        }
    }

    pub fn named(&self) -> &FxHashSet<NodeId> {
        &self.named
    }

    pub fn after(&self, state: usize, node: NodeId) -> usize {
        match self.letters.get(&node) {
            Some(&letter) => self.states[state].next[letter],
            None => state,
        }
    }

    /// Whether the node changes some state.
    pub fn is_moved_by(&self, node: NodeId) -> bool {
        (0..self.states.len()).any(|state| self.after(state, node) != state)
    }

    /// Whether the order of the two nodes never matters.
    pub fn commute(&self, one: NodeId, other: NodeId) -> bool {
        let after_both = |state, first, second| self.after(self.after(state, first), second);
        (0..self.states.len())
            .all(|state| after_both(state, one, other) == after_both(state, other, one))
    }

    pub fn color(&self, outcome: Outcome) -> Class {
        let state = &self.states[outcome.state];
        match outcome.ending {
            Ending::Finished => state.if_finished,
            Ending::Stuck => state.if_stuck,
        }
    }

    /// Whether the ending of a run ever changes its color.
    pub fn minds_deadlock(&self) -> bool {
        let mut states = self.states.iter();
        states.any(|state| state.if_finished != state.if_stuck)
    }

    /// Whether a run that never stops is sure to break the rule from this state on.
    pub fn is_hopeless(&self, state: usize) -> bool {
        let State { next, if_stuck, .. } = &self.states[state];
        *if_stuck == RED && next.iter().all(|&target| target == state)
    }

    /// The nodes in a part that can change the state, if the part is entered in `start` and nothing
    /// else runs meanwhile.
    pub fn relevant_nodes(&self, start: usize, part: &Part) -> FxHashSet<NodeId> {
        let leaves = part.leaves();
        let nodes = || leaves.iter().map(|leaf| leaf.node);
        let states = reachable([start], |state| {
            nodes().map(move |node| self.after(state, node))
        });
        nodes()
            .filter(|&node| states.iter().any(|&state| self.after(state, node) != state))
            .collect()
    }
}

/// All states of the monitor, whose inputs are the letters.
fn explore(monitor: &Monitor, letter_count: u32) -> Option<Vec<State>> {
    let color = |value: u32, ending: Ending| {
        let silence = match ending {
            Ending::Finished => Silence::NotStuck,
            Ending::Stuck => Silence::Stuck,
        };
        if monitor.accepts_silence(value, silence) == (monitor.property.claim == Claim::Never) {
            RED
        } else {
            GREEN
        }
    };
    let mut values = Numbering::starting_at(monitor.start());
    let mut states = Vec::new();
    while let Some((_, value)) = values.next_open() {
        let next = (0..letter_count).map(|letter| values.number(monitor.after(value, letter)));
        states.push(State {
            next: next.collect(),
            if_finished: color(value, Ending::Finished),
            if_stuck: color(value, Ending::Stuck),
        });
        if values.len() > MAX_STATES {
            return None;
        }
    }
    Some(states)
}

/// By Moore's algorithm. The first state stays first.
fn minimized(states: &[State]) -> Vec<State> {
    let next_blocks = |state: usize, partition: &Partition| -> Vec<usize> {
        let targets = states[state].next.iter();
        targets.map(|&target| partition.block_of(target)).collect()
    };
    let colors = states
        .iter()
        .map(|state| (state.if_finished, state.if_stuck));
    let partition = Partition::by_key(colors).refined(next_blocks);
    let representatives = partition.representatives().into_iter();
    representatives
        .map(|state| State {
            next: next_blocks(state, &partition),
            ..states[state]
        })
        .collect()
}
