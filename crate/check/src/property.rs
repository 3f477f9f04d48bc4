//! The one automaton type that every rule language compiles to. The analyses know no other.
//!
//! An *atom* is a statement about one step of a run, and a *letter* says which atoms are true of a
//! step. A run is thus a word, which a Büchi automaton reads (Vardi and Wolper).

use crate::net::{ElementId, Guard};
use faultline_base::graph::reachable;

/// Bit `i` tells whether atom `i` is true at a step.
pub type Letter = u128;

pub const MAX_ATOMS: usize = Letter::BITS as usize;

/// A rule, bound to one net.
///
/// It sees a step that is [visible](crate::net::Net::is_visible), makes an [`Atom::Fires`] true, or
/// changes the value of a guard in one of its atoms. With an [`Atom::State`], [`Atom::Becomes`] or
/// [`Atom::HasFired`] it also sees the first state. After the last step that it sees, a run goes on
/// with *empty steps* forever.
#[derive(Clone, Debug)]
pub struct Property {
    pub atoms: Vec<Atom>,
    pub automaton: BuchiAutomaton,
    pub claim: Claim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The automaton accepts the violations.
    Never,
    /// Some run must take the automaton to a sink, as in "can happen" and `< R > true`.
    Possible,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Atom {
    /// The step completes one of these nodes, gives one of these flows a token, or sends on one of
    /// these message flows.
    Fires(Vec<ElementId>),
    /// [`Atom::Fires`] is true of this step or was of an earlier one.
    HasFired(Vec<ElementId>),
    /// The guard holds after the step.
    State(Guard),
    /// The guard holds after the step, and did not before it.
    Becomes(Guard),
    /// An empty step of a run that is stuck.
    Deadlock,
    /// A real step: neither an empty step nor the first state.
    Step,
    /// An empty step.
    Empty,
}

impl Atom {
    /// The elements that it names.
    pub fn elements(&self) -> &[ElementId] {
        match self {
            Self::Fires(elements) | Self::HasFired(elements) => elements,
            _ => &[],
        }
    }

    pub fn guard(&self) -> Option<&Guard> {
        match self {
            Self::State(guard) | Self::Becomes(guard) => Some(guard),
            _ => None,
        }
    }
}

impl Property {
    /// Each atom, with its bit in a letter.
    pub fn atom_bits(&self) -> impl Iterator<Item = (Letter, &Atom)> {
        let numbered = self.atoms.iter().enumerate();
        numbered.map(|(index, atom)| (1 << index, atom))
    }

    /// The letter in which just the atoms that pass the test are true.
    pub fn letter_of(&self, test: impl Fn(&Atom) -> bool) -> Letter {
        let passing = self.atom_bits().filter(|(_, atom)| test(atom));
        passing.map(|(bit, _)| bit).sum()
    }

    /// The atoms that a step makes true by completing the element.
    pub fn atoms_naming(&self, element: ElementId) -> Letter {
        self.letter_of(|atom| atom.elements().contains(&element))
    }

    pub fn named_elements(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.atoms.iter().flat_map(Atom::elements).copied()
    }

    /// Whether the first state of a run is a letter too.
    pub fn sees_first_state(&self) -> bool {
        let is_lasting = |atom: &Atom| atom.guard().is_some() || matches!(atom, Atom::HasFired(_));
        self.atoms.iter().any(is_lasting)
    }
}

/// The elements that a rule names, if there is a rule.
pub fn named(property: Option<&Property>) -> impl Iterator<Item = ElementId> + '_ {
    property.into_iter().flat_map(Property::named_elements)
}

/// The numbers of the atoms that are true in a letter, ascending.
pub fn atoms_of(mut letter: Letter) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if letter == 0 {
            return None;
        }
        let lowest = letter.trailing_zeros() as usize;
        letter &= letter - 1;
        Some(lowest)
    })
}

/// A conjunction of atoms and negated atoms. It stands for the letters that have all atoms of
/// `with` and none of `without`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cube {
    pub with: Letter,
    pub without: Letter,
}

impl Cube {
    pub const TRUE: Cube = Cube {
        with: 0,
        without: 0,
    };

    #[inline]
    pub fn matches(self, letter: Letter) -> bool {
        letter & self.with == self.with && letter & self.without == 0
    }

    /// The conjunction, unless it is contradictory.
    #[inline]
    pub fn and(self, other: Cube) -> Option<Cube> {
        let both = Cube {
            with: self.with | other.with,
            without: self.without | other.without,
        };
        (both.with & both.without == 0).then_some(both)
    }

    #[inline]
    pub fn implies(self, other: Cube) -> bool {
        other.with & !self.with == 0 && other.without & !self.without == 0
    }

    /// How many literals it has.
    #[inline]
    pub fn size(self) -> u32 {
        (self.with | self.without).count_ones()
    }

    /// Each atom, and whether it must be true.
    pub fn literals(self) -> impl Iterator<Item = (usize, bool)> {
        atoms_of(self.with | self.without).map(move |atom| (atom, self.with >> atom & 1 == 1))
    }

    /// The cube without its literals on these atoms.
    #[inline]
    pub fn forget(self, atoms: Letter) -> Cube {
        Cube {
            with: self.with & !atoms,
            without: self.without & !atoms,
        }
    }

    #[inline]
    pub fn edge(self, to: u32) -> BuchiEdge {
        BuchiEdge {
            with: self.with,
            without: self.without,
            to,
        }
    }
}

/// It accepts an endless word on which some path visits accepting states forever.
#[derive(Clone, Debug, Default)]
pub struct BuchiAutomaton {
    pub states: Vec<BuchiState>,
    pub initial: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct BuchiState {
    pub accepting: bool,
    pub edges: Vec<BuchiEdge>,
}

/// Can be taken on the letters of its [`Cube`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuchiEdge {
    pub with: Letter,
    pub without: Letter,
    pub to: u32,
}

impl BuchiEdge {
    #[inline]
    pub fn cube(&self) -> Cube {
        Cube {
            with: self.with,
            without: self.without,
        }
    }

    #[inline]
    pub fn matches(&self, letter: Letter) -> bool {
        self.cube().matches(letter)
    }
}

impl BuchiAutomaton {
    /// Adds a state without edges.
    pub fn add_state(&mut self, accepting: bool) -> u32 {
        let edges = Vec::new();
        self.states.push(BuchiState { accepting, edges });
        self.states.len() as u32 - 1
    }

    /// Adds an edge for each cube.
    pub fn connect(&mut self, from: u32, cubes: &[Cube], to: u32) {
        let edges = cubes.iter().map(|cube| cube.edge(to));
        self.states[from as usize].edges.extend(edges);
    }

    pub fn make_sink(&mut self, state: u32) {
        self.states[state as usize] = BuchiState {
            accepting: true,
            edges: vec![Cube::TRUE.edge(state)],
        };
    }

    pub fn is_accepting(&self, state: u32) -> bool {
        self.states[state as usize].accepting
    }

    /// A *sink* accepts whatever follows, so a counterexample ends as soon as it reaches one.
    pub fn is_sink(&self, state: u32) -> bool {
        let BuchiState { accepting, edges } = &self.states[state as usize];
        *accepting && edges.contains(&Cube::TRUE.edge(state))
    }

    pub fn successors(&self, state: u32, letter: Letter) -> impl Iterator<Item = u32> + '_ {
        let edges = self.states[state as usize].edges.iter();
        edges
            .filter(move |edge| edge.matches(letter))
            .map(|edge| edge.to)
    }

    /// Each edge, as its source and target.
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.states.iter().enumerate().flat_map(|(from, state)| {
            let edges = state.edges.iter();
            edges.map(move |edge| (from, edge.to as usize))
        })
    }

    /// Whether it accepts the word that repeats one letter forever, from one of these states.
    pub fn accepts_repetition(&self, from: &[u32], letter: Letter) -> bool {
        let after_some_steps = |states: &[u32]| {
            let next = |state: u32| self.successors(state, letter);
            reachable(states.iter().copied().flat_map(next), next)
        };
        after_some_steps(from)
            .into_iter()
            .any(|state| self.is_accepting(state) && after_some_steps(&[state]).contains(&state))
    }
}
