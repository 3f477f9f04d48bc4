//! A rule as a deterministic machine that follows a run.
//!
//! This is the subset construction on the rule's automaton, done on demand. The monitor numbers its
//! [memories](Memory) as it meets them, and such a number is a *value*. It settles the runs that
//! end. Endless ones need the single states of the automaton; see `lasso`.

use crate::net::{Input, Machine};
use crate::property::{Atom, Letter, Property};
use faultline_base::graph::Numbering;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// What a step shows to the rule. Each letter has a bit per atom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Observation {
    /// The `Fires` and `HasFired` atoms that it makes true.
    pub fires: Letter,
    /// The atoms whose guard it may change.
    pub touches: Letter,
    /// Of those, the ones whose guard holds after it.
    pub holds: Letter,
    pub visibility: Visibility,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Visibility {
    /// The rule sees the step only if it concerns an atom.
    #[default]
    IfRelevant,
    Always,
    /// Not a step, but the first state.
    FirstState,
}

/// All that matters of the run so far.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Memory {
    /// The states of the automaton that it reaches, ascending. Just one sink once it reaches any.
    pub states: Vec<u32>,
    /// The *facts*: the atoms whose guard holds, and the `HasFired` atoms that are true.
    pub facts: Letter,
}

/// How a run that takes no further visible step goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    /// It has finished, or takes only steps that the rule does not see.
    NotStuck,
    Stuck,
}

/// The atoms of each kind that is read in a way of its own.
#[derive(Debug)]
struct AtomKinds {
    fires: Letter,
    becomes: Letter,
    step: Letter,
    empty: Letter,
    deadlock: Letter,
}

#[derive(Debug)]
pub struct Monitor {
    pub property: Property,
    /// Its alphabet. An input is a position in this list.
    pub(super) observations: Vec<Observation>,
    kinds: AtomKinds,
    start: u32,
    memories: RefCell<Numbering<Memory>>,
    /// By value and observation.
    successors: RefCell<FxHashMap<(u32, u32), u32>>,
}

impl Monitor {
    /// Value 0 is the memory before the first letter. `first_state` is the observation that the
    /// monitor gets before any step, if there is one.
    pub(super) fn new(
        property: &Property,
        observations: Vec<Observation>,
        first_state: Option<u32>,
    ) -> Self {
        let mut monitor = Self {
            property: property.clone(),
            observations,
            kinds: AtomKinds {
                fires: property.letter_of(|atom| matches!(atom, Atom::Fires(_))),
                becomes: property.letter_of(|atom| matches!(atom, Atom::Becomes(_))),
                step: property.letter_of(|atom| *atom == Atom::Step),
                empty: property.letter_of(|atom| *atom == Atom::Empty),
                deadlock: property.letter_of(|atom| *atom == Atom::Deadlock),
            },
            start: 0,
            memories: RefCell::default(),
            successors: RefCell::default(),
        };
        monitor.start = monitor.value_of(property.automaton.initial.clone(), 0);
        if let Some(observation) = first_state {
            monitor.start = monitor.after(monitor.start, observation);
        }
        monitor
    }

    /// A monitor that needs no net. Its input `i` is a visible step that makes just the atoms
    /// `completions[i]` true; see [`Property::atoms_naming`]. `None` if the rule reads the state.
    pub fn over_completions(property: &Property, completions: &[Letter]) -> Option<Self> {
        if property.atoms.iter().any(|atom| atom.guard().is_some()) {
            return None;
        }
        let completion = |&fires: &Letter| Observation {
            fires,
            visibility: Visibility::Always,
            ..Observation::default()
        };
        let mut observations: Vec<Observation> = completions.iter().map(completion).collect();
        let mut first_state = None;
        if property.sees_first_state() {
            first_state = Some(observations.len() as u32);
            observations.push(Observation {
                visibility: Visibility::FirstState,
                ..Observation::default()
            });
        }
        Some(Self::new(property, observations, first_state))
    }

    /// The value before the first step.
    pub fn start(&self) -> u32 {
        self.start
    }

    /// How many values it has met so far.
    pub fn values(&self) -> u32 {
        self.memories.borrow().len() as u32
    }

    /// The value after one more step.
    pub fn after(&self, value: u32, input: u32) -> u32 {
        let mut successors = self.successors.borrow_mut();
        *successors.entry((value, input)).or_insert_with(|| {
            let Memory { states, facts } = self.memory(value);
            let (facts, Some(letter)) = self.read(facts, input) else {
                return value;
            };
            let automaton = &self.property.automaton;
            let states = states
                .iter()
                .flat_map(|&state| automaton.successors(state, letter));
            self.value_of(states.collect(), facts)
        })
    }

    /// Whether the automaton accepts the run, however it goes on.
    pub fn has_accepted(&self, value: u32) -> bool {
        let memories = self.memories.borrow();
        let mut states = memories[value as usize].states.iter();
        states.any(|&state| self.property.automaton.is_sink(state))
    }

    /// Whether the automaton accepts the run if it has only empty steps from here on.
    pub fn accepts_silence(&self, value: u32, silence: Silence) -> bool {
        let Memory { states, facts } = self.memory(value);
        let mut letter = facts & !self.kinds.becomes | self.kinds.empty;
        if silence == Silence::Stuck {
            letter |= self.kinds.deadlock;
        }
        self.property.automaton.accepts_repetition(&states, letter)
    }

    pub(super) fn memory(&self, value: u32) -> Memory {
        self.memories.borrow()[value as usize].clone()
    }

    /// The facts after a step, and its letter if the rule sees it.
    pub(super) fn read(&self, facts: Letter, input: u32) -> (Letter, Option<Letter>) {
        let observation = self.observations[input as usize];
        let has_fired = observation.fires & !self.kinds.fires;
        let new_facts = facts & !observation.touches | observation.holds | has_fired;
        let is_relevant = observation.fires != 0 || new_facts != facts;
        if observation.visibility == Visibility::IfRelevant && !is_relevant {
            return (new_facts, None);
        }
        let held_before = self.kinds.becomes & facts;
        let mut letter = observation.fires | new_facts & !held_before;
        if observation.visibility != Visibility::FirstState {
            letter |= self.kinds.step;
        }
        (new_facts, Some(letter))
    }

    /// Once the verdict is certain, nothing else is remembered, which keeps the product small.
    fn value_of(&self, mut states: Vec<u32>, mut facts: Letter) -> u32 {
        let automaton = &self.property.automaton;
        let is_sink = |state: &u32| automaton.is_sink(*state);
        if states.iter().any(is_sink) {
            states = Vec::from_iter((0..automaton.states.len() as u32).find(is_sink));
            facts = 0;
        } else if states.is_empty() {
            facts = 0;
        }
        states.sort_unstable();
        states.dedup();
        self.memories.borrow_mut().number(Memory { states, facts }) as u32
    }
}

impl Machine for Monitor {
    fn next(&self, value: u32, input: Input) -> Option<u32> {
        match input {
            Input::Observe(observation) => Some(self.after(value, observation)),
            Input::Send(_) | Input::Receive(_) => None,
        }
    }
}
