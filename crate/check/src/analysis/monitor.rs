//! A rule as a machine: it remembers the set of automaton states that the run so far reaches.

use crate::net::{Input, Machine};
use crate::property::{Atom, Letter, Property};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;

/// What a transition shows to the rule. Each field has a bit per atom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Observation {
    /// The `Fires` and `HasFired` atoms that it makes true.
    pub fires: Letter,
    /// The atoms whose guard it may change, and of those, the ones whose guard holds after it.
    pub touches: Letter,
    pub holds: Letter,
    pub kind: ObservationKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ObservationKind {
    /// Visible only if it concerns an atom.
    #[default]
    Other,
    Task,
    /// Not a step: the first state.
    First,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    /// Ascending. Just one sink once the automaton has accepted for good.
    pub states: Vec<u32>,
    /// The guards that hold, and the `HasFired` atoms that do.
    pub facts: Letter,
}

#[derive(Debug)]
pub struct Monitor {
    pub property: Property,
    pub sights: Vec<Observation>,
    memories: RefCell<IndexSet<Memory, FxBuildHasher>>,
    known: RefCell<FxHashMap<(u32, u32), u32>>,
}

impl Monitor {
    /// Value 0 is the memory before the first letter.
    pub fn new(property: &Property, sights: Vec<Observation>) -> Self {
        let monitor = Self {
            property: property.clone(),
            sights,
            memories: RefCell::default(),
            known: RefCell::default(),
        };
        monitor.remember(property.automaton.initial.clone(), 0);
        monitor
    }

    pub fn atoms(&self, kind: fn(&Atom) -> bool) -> Letter {
        self.property
            .atoms
            .iter()
            .enumerate()
            .filter(|(_, atom)| kind(atom))
            .map(|(bit, _)| 1 << bit)
            .sum()
    }

    /// How many values it has met so far.
    pub fn values(&self) -> u32 {
        self.memories.borrow().len() as u32
    }

    pub fn memory(&self, value: u32) -> Memory {
        self.memories.borrow()[value as usize].clone()
    }

    pub fn has_accepted(&self, value: u32) -> bool {
        self.memories.borrow()[value as usize]
            .states
            .iter()
            .any(|&state| self.property.automaton.is_sink(state))
    }

    /// The facts after a step, and the letter that it is, if the rule sees it.
    pub fn read(&self, facts: Letter, sight: Observation) -> (Letter, Option<Letter>) {
        let events = self.atoms(|atom| matches!(atom, Atom::Fires(_)));
        let edges = self.atoms(|atom| matches!(atom, Atom::Becomes(_)));
        let next = facts & !sight.touches | sight.holds | sight.fires & !events;
        let step = if sight.kind == ObservationKind::First {
            0
        } else {
            self.atoms(|atom| *atom == Atom::Step)
        };
        let is_visible = sight.kind != ObservationKind::Other || sight.fires != 0 || next != facts;
        (
            next,
            is_visible.then_some(sight.fires | next & !(edges & facts) | step),
        )
    }

    /// The letter that repeats forever after the last visible step.
    pub fn empty_letter(&self, facts: Letter, is_stuck: bool) -> Letter {
        let deadlock = if is_stuck {
            self.atoms(|atom| *atom == Atom::Deadlock)
        } else {
            0
        };
        facts & !self.atoms(|atom| matches!(atom, Atom::Becomes(_)))
            | self.atoms(|atom| *atom == Atom::Empty)
            | deadlock
    }

    /// Whether the automaton accepts a run that has only empty steps from here on.
    pub fn accepts_silence(&self, value: u32, is_stuck: bool) -> bool {
        let (Memory { states, facts }, automaton) = (self.memory(value), &self.property.automaton);
        let letter = self.empty_letter(facts, is_stuck);
        let after = |from: &[u32]| {
            let mut seen: IndexSet<u32, FxBuildHasher> = from
                .iter()
                .flat_map(|&it| automaton.successors(it, letter))
                .collect();
            let mut next = 0;
            while let Some(&state) = seen.get_index(next) {
                seen.extend(automaton.successors(state, letter));
                next += 1;
            }
            seen
        };
        after(&states).into_iter().any(|state| {
            automaton.states[state as usize].accepting && after(&[state]).contains(&state)
        })
    }

    fn remember(&self, mut states: Vec<u32>, facts: Letter) -> u32 {
        let automaton = &self.property.automaton;
        let is_settled = states.iter().any(|&state| automaton.is_sink(state));
        if is_settled {
            states = (0..automaton.states.len() as u32)
                .find(|&state| automaton.is_sink(state))
                .into_iter()
                .collect();
        }
        states.sort_unstable();
        states.dedup();
        let facts = if is_settled || states.is_empty() {
            0
        } else {
            facts
        };
        self.memories
            .borrow_mut()
            .insert_full(Memory { states, facts })
            .0 as u32
    }

    pub fn after(&self, value: u32, sight: u32) -> u32 {
        *self
            .known
            .borrow_mut()
            .entry((value, sight))
            .or_insert_with(|| {
                let Memory { states, facts } = self.memory(value);
                let (facts, Some(letter)) = self.read(facts, self.sights[sight as usize]) else {
                    return value;
                };
                self.remember(
                    states
                        .iter()
                        .flat_map(|&state| self.property.automaton.successors(state, letter))
                        .collect(),
                    facts,
                )
            })
    }
}

impl Machine for Monitor {
    fn next(&self, value: u32, input: Input) -> Option<u32> {
        if let Input::Letter(sight) = input {
            Some(self.after(value, sight))
        } else {
            None
        }
    }
}
