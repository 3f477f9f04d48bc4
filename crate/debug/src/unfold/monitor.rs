//! A rule as a minimal deterministic automaton over the nodes that complete, with a verdict where a
//! run stops.

use super::graph::{Fate, GREEN, Leaf, RED};
use super::reduce::numbered;
use faultline_bpmn::NodeId;
use faultline_check::net::{ElementId, ElementKind, Elements};
use faultline_check::property::{Atom, BuchiAutomaton, Claim, Letter, Property, named};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_STATES: usize = 2_000;

/// The first state is 0.
pub struct Monitor {
    /// The column of `next` for each node that the rule sees.
    columns: FxHashMap<NodeId, usize>,
    next: Vec<Vec<usize>>,
    /// For a run that finishes in this state, and for one that is stuck in it.
    verdicts: Vec<[Fate; 2]>,
    pub named: FxHashSet<NodeId>,
}

impl Monitor {
    /// None if the rule looks at more than the activities and events that complete.
    pub fn new(property: Option<&Property>, elements: &Elements) -> Option<Self> {
        let Some(property) = property else {
            let (columns, named) = Default::default();
            return Some(Self {
                columns,
                next: vec![Vec::new()],
                verdicts: vec![[GREEN, RED]],
                named,
            });
        };
        let Property {
            atoms,
            automaton,
            claim,
        } = property;
        let is_leaf = |kind: ElementKind| {
            kind.is_activity() || (kind.is_event() && kind != ElementKind::BoundaryEvent)
        };
        let reads_state = atoms
            .iter()
            .any(|atom| matches!(atom, Atom::State(_) | Atom::Becomes(_)));
        if reads_state || !named(Some(property)).all(|element| is_leaf(elements[element].kind)) {
            return None;
        }
        let bits = |test: &dyn Fn(&Atom) -> bool| {
            (0..)
                .zip(atoms)
                .map(|(bit, atom)| Letter::from(test(atom)) << bit)
                .sum()
        };
        let named: FxHashSet<ElementId> = named(Some(property)).collect();
        let (mut letters, mut columns) = (IndexSet::<Letter>::new(), FxHashMap::default());
        for (id, _) in elements
            .iter_enumerated()
            .filter(|(id, it)| it.kind == ElementKind::Task || named.contains(id))
        {
            let letter = bits(&|atom| match atom {
                Atom::Fires(elements) | Atom::HasFired(elements) => elements.contains(&id),
                other => *other == Atom::Step,
            });
            columns.insert(NodeId::new(id.index()), letters.insert_full(letter).0);
        }
        let lasting: Letter = bits(&|atom| matches!(atom, Atom::HasFired(_)));
        let (empty, stuck): (Letter, Letter) = (
            bits(&|it| *it == Atom::Empty),
            bits(&|it| *it == Atom::Deadlock),
        );
        let first = if lasting == 0 {
            automaton.initial.clone()
        } else {
            advance(automaton, &automaton.initial, 0)
        };
        let mut states: IndexSet<(Vec<u32>, Letter)> = IndexSet::from([(first, 0)]);
        let (mut next, mut verdicts) = (Vec::new(), Vec::new());
        while let Some((set, fired)) = states
            .get_index(next.len())
            .cloned()
            .filter(|_| states.len() <= MAX_STATES)
        {
            let mut step = |letter: Letter| {
                states
                    .insert_full((advance(automaton, &set, letter), letter & lasting))
                    .0
            };
            next.push(letters.iter().map(|letter| step(letter | fired)).collect());
            let fate = |letter| {
                if accepts_forever(automaton, &set, letter) == (*claim == Claim::Never) {
                    RED
                } else {
                    GREEN
                }
            };
            verdicts.push([fate(fired | empty), fate(fired | empty | stuck)]);
        }
        let named = named
            .iter()
            .map(|element| NodeId::new(element.index()))
            .collect();
        (states.len() <= MAX_STATES).then(|| {
            Self {
                columns,
                next,
                verdicts,
                named,
            }
            .minimal()
        })
    }

    fn minimal(mut self) -> Self {
        let mut classes = numbered(self.verdicts.iter());
        let moves = |row: &Vec<usize>, classes: &[usize]| {
            row.iter().map(|&to| classes[to]).collect::<Vec<usize>>()
        };
        loop {
            let finer = numbered(
                self.next
                    .iter()
                    .zip(&classes)
                    .map(|(row, class)| (class, moves(row, &classes))),
            );
            if std::mem::replace(&mut classes, finer) == classes {
                break;
            }
        }
        let firsts: Vec<usize> = (0..)
            .map_while(|class| classes.iter().position(|&other| other == class))
            .collect();
        self.verdicts = firsts.iter().map(|&state| self.verdicts[state]).collect();
        self.next = firsts
            .iter()
            .map(|&state| moves(&self.next[state], &classes))
            .collect();
        self
    }

    pub fn after(&self, state: usize, node: NodeId) -> usize {
        self.columns
            .get(&node)
            .map_or(state, |&column| self.next[state][column])
    }

    pub fn is_moved_by(&self, node: NodeId) -> bool {
        (0..self.next.len()).any(|state| self.after(state, node) != state)
    }

    pub fn commute(&self, a: NodeId, b: NodeId) -> bool {
        (0..self.next.len())
            .all(|state| self.after(self.after(state, a), b) == self.after(self.after(state, b), a))
    }

    pub fn verdict(&self, state: usize, stuck: bool) -> Fate {
        self.verdicts[state][usize::from(stuck)]
    }

    pub fn minds_deadlock(&self) -> bool {
        self.verdicts
            .iter()
            .any(|[finished, stuck]| finished != stuck)
    }

    /// Whether a run that never stops is sure to be a violation from this state on.
    pub fn is_hopeless(&self, state: usize) -> bool {
        self.verdict(state, true) == RED && self.next[state].iter().all(|&to| to == state)
    }

    /// Those of the leaves that can move the monitor, if they are all that runs from this state on.
    pub fn seen(&self, state: usize, leaves: &[Leaf]) -> FxHashSet<NodeId> {
        let (mut states, mut seen, mut done) = (IndexSet::from([state]), FxHashSet::default(), 0);
        while let Some(&state) = states.get_index(done) {
            for leaf in leaves
                .iter()
                .filter(|leaf| self.after(state, leaf.node) != state)
            {
                seen.insert(leaf.node);
                states.insert(self.after(state, leaf.node));
            }
            done += 1;
        }
        seen
    }
}

fn advance(automaton: &BuchiAutomaton, set: &[u32], letter: Letter) -> Vec<u32> {
    let mut next: Vec<u32> = set
        .iter()
        .flat_map(|&state| automaton.successors(state, letter))
        .collect();
    next.sort_unstable();
    next.dedup();
    next
}

/// Whether the automaton accepts `letter` repeated forever, from one of these states.
fn accepts_forever(automaton: &BuchiAutomaton, set: &[u32], letter: Letter) -> bool {
    let later = |from: &[u32]| {
        let (mut found, mut done) = (
            IndexSet::<u32>::from_iter(advance(automaton, from, letter)),
            0,
        );
        while let Some(&state) = found.get_index(done) {
            found.extend(automaton.successors(state, letter));
            done += 1;
        }
        found
    };
    later(set)
        .into_iter()
        .any(|state| automaton.states[state as usize].accepting && later(&[state]).contains(&state))
}
