//! LTL formulas, each stored once. Negation is a bit of the handle, so it costs nothing and never
//! nests.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::RefCell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(u32);

impl Formula {
    pub const TRUE: Formula = Formula(0);
    pub const FALSE: Formula = Formula(1);
}

impl std::ops::Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        Formula(self.0 ^ 1)
    }
}

/// The top of a formula, with negation pushed inward.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum View {
    Literal(usize, bool),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Next(Formula),
    Until(Formula, Formula),
    Release(Formula, Formula),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub depth: usize,
    /// Whether it speaks of other steps than the present one.
    pub is_temporal: bool,
    /// Whether it holds now if it holds at any later step, as `F a` and `G F a` do; and whether its
    /// negation does.
    is_eventual: [bool; 2],
}

#[derive(Clone, Debug)]
pub struct Formulas {
    stored: IndexMap<View, Traits, FxBuildHasher>,
    pub(super) implications: RefCell<FxHashMap<(Formula, Formula), bool>>,
}

/// The most parts of a conjunction that are still compared with each other.
const MAX_COMPARED_PARTS: usize = 16;

impl Default for Formulas {
    fn default() -> Self {
        let mut formulas = Self {
            stored: IndexMap::default(),
            implications: RefCell::default(),
        };
        formulas.store(View::All(Vec::new()), &[]);
        formulas
    }
}

impl Formulas {
    fn store(&mut self, view: View, parts: &[Formula]) -> Formula {
        let each = || parts.iter().map(|&part| self.traits(part));
        let is_eventual = match view {
            View::Literal(..) => [false, false],
            View::Until(left, right) => [
                left == Formula::TRUE,
                self.is_eventual(!right) && self.is_eventual(!left),
            ],
            _ => [
                parts.iter().all(|&part| self.is_eventual(part)),
                parts.iter().all(|&part| self.is_eventual(!part)),
            ],
        };
        let traits = Traits {
            depth: each().map(|part| part.depth + 1).max().unwrap_or(0),
            is_temporal: matches!(view, View::Next(_) | View::Until(..))
                || each().any(|part| part.is_temporal),
            is_eventual,
        };
        Formula(self.stored.insert_full(view, traits).0 as u32 * 2)
    }

    pub fn traits(&self, formula: Formula) -> Traits {
        self.stored[formula.0 as usize / 2]
    }

    pub fn view(&self, formula: Formula) -> View {
        let (view, _) = self
            .stored
            .get_index(formula.0 as usize / 2)
            .expect("a handle comes from this store");
        match (formula.0 % 2 == 1, view) {
            (true, View::Literal(atom, _)) => View::Literal(*atom, false),
            (true, View::All(parts)) => View::Any(parts.iter().map(|&part| !part).collect()),
            (true, View::Next(inner)) => View::Next(!*inner),
            (true, View::Until(left, right)) => View::Release(!*left, !*right),
            _ => view.clone(),
        }
    }

    /// The parts of a conjunction, or else the formula itself.
    pub fn conjuncts(&self, formula: Formula) -> Vec<Formula> {
        match self.view(formula) {
            View::All(parts) => parts,
            _ => vec![formula],
        }
    }

    pub fn atom(&mut self, atom: usize) -> Formula {
        self.store(View::Literal(atom, true), &[])
    }

    pub fn all(&mut self, parts: &[Formula]) -> Formula {
        let mut flat: Vec<Formula> = parts
            .iter()
            .flat_map(|&part| self.conjuncts(part))
            .collect();
        flat.sort();
        flat.dedup();
        if flat.len() <= MAX_COMPARED_PARTS {
            if flat
                .iter()
                .any(|&a| flat.iter().any(|&b| self.implies(a, !b)))
            {
                return Formula::FALSE;
            }
            for at in (0..flat.len()).rev() {
                if flat
                    .iter()
                    .any(|&other| other != flat[at] && self.implies(other, flat[at]))
                {
                    flat.remove(at);
                }
            }
        }
        match flat[..] {
            [only] => only,
            [Formula::FALSE, ..] => Formula::FALSE,
            _ if flat.windows(2).any(|pair| pair[0] == !pair[1]) => Formula::FALSE,
            _ => self.store(View::All(flat.clone()), &flat),
        }
    }

    pub fn any(&mut self, parts: &[Formula]) -> Formula {
        !self.all(&parts.iter().map(|&part| !part).collect::<Vec<Formula>>())
    }

    pub fn choose(&mut self, condition: Formula, then: Formula, otherwise: Formula) -> Formula {
        let cases = [
            self.all(&[condition, then]),
            self.all(&[!condition, otherwise]),
        ];
        self.any(&cases)
    }

    pub fn next(&mut self, inner: Formula) -> Formula {
        match inner {
            _ if self.is_eventual(inner) && self.is_eventual(!inner) => inner,
            _ if inner.0 % 2 == 1 => !self.next(!inner),
            _ => self.store(View::Next(inner), &[inner]),
        }
    }

    fn is_eventual(&self, formula: Formula) -> bool {
        self.traits(formula).is_eventual[formula.0 as usize % 2]
    }

    pub fn until(&mut self, left: Formula, right: Formula) -> Formula {
        if right == Formula::FALSE || self.implies(left, right) || self.is_eventual(right) {
            return right;
        }
        let left = if self.implies(!right, left) {
            Formula::TRUE
        } else {
            left
        };
        match self.view(right) {
            View::Until(inner, _) if self.implies(left, inner) => right,
            View::Until(inner, goal) if self.implies(inner, left) => self.until(left, goal),
            _ => self.store(View::Until(left, right), &[left, right]),
        }
    }

    pub fn release(&mut self, left: Formula, right: Formula) -> Formula {
        !self.until(!left, !right)
    }

    pub fn eventually(&mut self, inner: Formula) -> Formula {
        self.until(Formula::TRUE, inner)
    }
}
