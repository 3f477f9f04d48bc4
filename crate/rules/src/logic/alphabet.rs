//! The atoms of a rule, and which of them can be true together.
//!
//! A step completes one task, so most event atoms exclude each other. Knowing that keeps a formula
//! over n tasks at n + 1 cases where free atoms would need 2^n.

use faultline_check::net::{ElementId, Net, Transition};
use faultline_check::property::{Atom, Cube, MAX_ATOMS};
use fixedbitset::FixedBitSet;

/// Into how many cases [`Alphabet::covers`] splits a cube before it gives up.
const MAX_CASES: usize = 500;

/// The cubes that it makes are *closed*: they list all literals that they imply.
#[derive(Default)]
pub struct Alphabet {
    pub atoms: Vec<Atom>,
    /// How GPSL writes each atom.
    pub spellings: Vec<String>,
    /// What follows from each atom being false, and from its being true.
    follows: Vec<[Cube; 2]>,
    /// For an event atom, the transitions that can make it true.
    causes: Vec<FixedBitSet>,
}

/// Whether some step of the transition fires one of `elements`, which are ascending.
pub fn can_fire(net: &Net, transition: &Transition, elements: &[ElementId]) -> bool {
    let branches = transition
        .branch_places()
        .map(|place| net.places[place].element);
    let mut fired = transition.label.happenings().chain(branches);
    fired.any(|element| elements.binary_search(&element).is_ok())
}

impl Alphabet {
    /// The number of the atom, or `None` if there are too many.
    pub fn add(&mut self, net: &Net, atom: Atom, spelling: &dyn Fn() -> String) -> Option<usize> {
        if let Some(known) = self.atoms.iter().position(|known| *known == atom) {
            return Some(known);
        }
        let new = self.atoms.len();
        if new == MAX_ATOMS {
            return None;
        }
        self.causes.push(match &atom {
            Atom::Fires(elements) => (0..net.transitions.len())
                .filter(|&at| can_fire(net, &net.transitions[at], elements))
                .collect(),
            _ => FixedBitSet::new(),
        });
        self.atoms.push(atom);
        self.spellings.push(spelling());
        self.follows.push([
            Cube {
                with: 0,
                without: 1 << new,
            },
            Cube {
                with: 1 << new,
                without: 0,
            },
        ]);
        for old in 0..new {
            self.relate(old, new);
            self.relate(new, old);
        }
        Some(new)
    }

    fn relate(&mut self, a: usize, b: usize) {
        let excludes = match (&self.atoms[a], &self.atoms[b]) {
            (Atom::Fires(_), Atom::Fires(_)) => self.causes[a].is_disjoint(&self.causes[b]),
            (Atom::Fires(_) | Atom::Step, Atom::Empty | Atom::Deadlock) => true,
            (Atom::Fires(_), Atom::Step) | (Atom::Deadlock, Atom::Empty) => {
                self.follows[a][1].with |= 1 << b;
                self.follows[b][0].without |= 1 << a;
                false
            }
            _ => false,
        };
        if excludes {
            self.follows[a][1].without |= 1 << b;
            self.follows[b][1].without |= 1 << a;
        }
    }

    pub fn literal(&self, atom: usize, value: bool) -> Cube {
        self.follows[atom][usize::from(value)]
    }

    /// The cube with all that it implies.
    pub fn close(&self, cube: Cube) -> Cube {
        cube.literals().fold(cube, |closed, (atom, value)| {
            closed.and(self.literal(atom, value)).unwrap_or(closed)
        })
    }

    /// The cube without the literals that its others imply.
    pub fn strip(&self, cube: Cube) -> Cube {
        let positive = cube.literals().filter(|&(_, value)| value);
        let negative = cube.literals().filter(|&(_, value)| !value);
        let mut stripped = cube;
        for (atom, value) in positive.chain(negative) {
            let bit = 1 << atom;
            if (stripped.with | stripped.without) & bit != 0 {
                let implied = self.literal(atom, value);
                stripped = stripped.forget((implied.with | implied.without) & !bit);
            }
        }
        stripped
    }

    /// Whether each letter of `cube` is in one of `cubes`. It gives up with a no where that is hard
    /// to tell.
    pub fn covers(&self, cubes: &[Cube], cube: Cube) -> bool {
        let mut open = vec![cube];
        for _ in 0..MAX_CASES {
            let Some(part) = open.pop() else { return true };
            if cubes.iter().any(|&other| part.implies(other)) {
                continue;
            }
            let Some(near) = cubes.iter().find(|other| other.and(part).is_some()) else {
                return false;
            };
            let unsettled = near.forget(part.with | part.without);
            let atom = if unsettled.with != 0 {
                unsettled.with
            } else {
                unsettled.without
            }
            .trailing_zeros() as usize;
            open.extend(
                [true, false]
                    .into_iter()
                    .filter_map(|value| part.and(self.literal(atom, value))),
            );
        }
        false
    }
}
