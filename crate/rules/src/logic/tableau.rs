//! Splits a formula into what the present step must be and what is left for later.

use super::{Alphabet, Cube, Formula, Formulas, Fuel, View};
use faultline_base::Result;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// One way to satisfy a formula.
#[derive(Clone, Debug, Default)]
pub struct Term {
    pub now: Cube,
    /// What must hold from the next step on, ascending.
    pub later: Vec<Formula>,
    /// The untils that it puts off, ascending. A run must not put one off forever.
    pub postponed: Vec<Formula>,
    sketch: Sketch,
}

/// A term's formulas as bits, so that comparing two takes a few instructions. See
/// [`Tableau::listed`].
#[derive(Clone, Copy, Debug, Default)]
struct Sketch {
    later: u128,
    /// What `later` implies, and what it contradicts.
    implied: u128,
    excluded: u128,
    postponed: u128,
    /// Whether the term has a formula without a bit.
    is_partial: bool,
}

/// What making a term costs, in comparisons.
const TERM_COST: usize = 60;
/// And each formula that it leaves for later.
const FORMULA_COST: usize = 4;

fn union(a: &[Formula], b: &[Formula]) -> Vec<Formula> {
    let mut both = [a, b].concat();
    both.sort();
    both.dedup();
    both
}

impl Term {
    fn asks_no_more_than(&self, other: &Term) -> bool {
        let is_subset =
            |a: &[Formula], b: &[Formula]| a.iter().all(|part| b.binary_search(part).is_ok());
        let (own, theirs) = (&self.sketch, &other.sketch);
        (own.later & !theirs.implied) | (own.postponed & !theirs.postponed) == 0
            && other.now.implies(self.now)
            && (!own.is_partial
                || (is_subset(&self.later, &other.later)
                    && is_subset(&self.postponed, &other.postponed)))
    }

    /// The cube and the sketch of the conjunction, unless it is contradictory.
    fn meet(&self, other: &Term) -> Option<(Cube, Sketch)> {
        let (a, b) = (&self.sketch, &other.sketch);
        let sketch = Sketch {
            later: a.later | b.later,
            implied: a.implied | b.implied,
            excluded: a.excluded | b.excluded,
            postponed: a.postponed | b.postponed,
            is_partial: a.is_partial || b.is_partial,
        };
        self.now
            .and(other.now)
            .filter(|_| sketch.implied & sketch.excluded == 0)
            .map(|now| (now, sketch))
    }
}

pub struct Tableau<'a> {
    pub formulas: &'a Formulas,
    pub fuel: Fuel,
    alphabet: &'a Alphabet,
    known: FxHashMap<Formula, Rc<Vec<Term>>>,
    /// The formulas that can be left for later, as far as a sketch has bits for them.
    listed: Vec<Formula>,
}

impl<'a> Tableau<'a> {
    pub fn new(formulas: &'a Formulas, alphabet: &'a Alphabet) -> Self {
        Self {
            formulas,
            alphabet,
            fuel: Fuel::default(),
            known: FxHashMap::default(),
            listed: Vec::new(),
        }
    }

    /// Gives bits to the subformulas of `whole`. Call it before any is expanded.
    pub(super) fn prepare(&mut self, whole: Formula) {
        let (mut open, mut seen) = (vec![whole], rustc_hash::FxHashSet::default());
        while let Some(formula) = open.pop() {
            if !self.formulas.traits(formula).is_temporal || !seen.insert(formula) {
                continue;
            }
            let (parts, later) = match self.formulas.view(formula) {
                View::All(parts) | View::Any(parts) => (parts, Vec::new()),
                View::Until(left, right) | View::Release(left, right) => {
                    (vec![left, right], vec![formula])
                }
                View::Next(inner) => (vec![inner], self.formulas.conjuncts(inner)),
                View::Literal(..) => continue,
            };
            open.extend(parts);
            for formula in later {
                if self.listed.len() < u128::BITS as usize && !self.listed.contains(&formula) {
                    self.listed.push(formula);
                }
            }
        }
    }

    /// The term that puts an until off to the next step.
    fn postpone(&self, until: Formula) -> Term {
        let mut term = self.defer(vec![until]);
        term.postponed = vec![until];
        term.sketch.postponed = term.sketch.later;
        term
    }

    /// The term that asks nothing now, and these formulas from the next step on.
    fn defer(&self, later: Vec<Formula>) -> Term {
        let bits = |is_in: &dyn Fn(Formula, Formula) -> bool| {
            let listed = self.listed.iter().enumerate();
            listed
                .filter(|&(_, &other)| later.iter().any(|&own| is_in(own, other)))
                .map(|(bit, _)| 1 << bit)
                .sum::<u128>()
        };
        let own = bits(&|own, other| own == other);
        let sketch = Sketch {
            later: own,
            implied: bits(&|own, other| self.formulas.implies(own, other)),
            excluded: bits(&|own, other| self.formulas.implies(own, !other)),
            postponed: 0,
            is_partial: (own.count_ones() as usize) < later.len(),
        };
        Term {
            now: Cube::TRUE,
            postponed: Vec::new(),
            later,
            sketch,
        }
    }

    /// A formula without temporal operators, as a disjunction.
    pub fn cubes(&mut self, formula: Formula) -> Result<Vec<Cube>> {
        Ok(self.expand(formula)?.iter().map(|term| term.now).collect())
    }

    /// The ways to satisfy all of `parts`.
    pub fn expand_all(&mut self, parts: &[Formula]) -> Result<Vec<Term>> {
        let mut factors = parts
            .iter()
            .map(|&part| self.expand(part))
            .collect::<Result<Vec<Rc<Vec<Term>>>>>()?;
        factors.sort_by_key(|factor| factor.len());
        factors
            .iter()
            .try_fold(vec![Term::default()], |terms, factor| {
                self.product(&terms, factor)
            })
    }

    fn expand(&mut self, formula: Formula) -> Result<Rc<Vec<Term>>> {
        if let Some(known) = self.known.get(&formula) {
            return Ok(known.clone());
        }
        let terms = match self.formulas.view(formula) {
            View::Literal(atom, value) => vec![Term {
                now: self.alphabet.literal(atom, value),
                ..Term::default()
            }],
            View::All(parts) => self.expand_all(&parts)?,
            View::Any(parts) => {
                let mut terms = Vec::new();
                for part in parts {
                    let more = self.expand(part)?;
                    self.fuel.burn(more.len() * TERM_COST)?;
                    terms.extend_from_slice(&more);
                }
                self.prune(terms)?
            }
            View::Next(inner) => vec![self.defer(self.formulas.conjuncts(inner))],
            View::Until(left, right) => {
                let (left, right) = (self.expand(left)?, self.expand(right)?);
                let waiting = self.product(&left, &[self.postpone(formula)])?;
                self.prune([&right[..], &waiting].concat())?
            }
            View::Release(left, right) => {
                let (left, right) = (self.expand(left)?, self.expand(right)?);
                self.product(&right, &[&left[..], &[self.defer(vec![formula])]].concat())?
            }
        };
        let terms = Rc::new(terms);
        self.known.insert(formula, terms.clone());
        Ok(terms)
    }

    fn product(&mut self, left: &[Term], right: &[Term]) -> Result<Vec<Term>> {
        self.fuel.burn(left.len().saturating_mul(right.len()))?;
        let mut terms = Vec::new();
        for a in left {
            // If the term satisfies the other side by itself, each of its products would only ask
            // more.
            if right
                .iter()
                .any(|b| b.asks_no_more_than(a) && b.sketch.later & !a.sketch.later == 0)
            {
                self.fuel.burn(TERM_COST)?;
                terms.push(a.clone());
                continue;
            }
            for (b, (now, sketch)) in right.iter().filter_map(|b| Some((b, a.meet(b)?))) {
                self.fuel
                    .burn(TERM_COST + FORMULA_COST * (a.later.len() + b.later.len()))?;
                terms.push(Term {
                    now,
                    later: union(&a.later, &b.later),
                    postponed: union(&a.postponed, &b.postponed),
                    sketch,
                });
            }
        }
        self.prune(terms)
    }

    /// Drops each term that asks more than another one.
    fn prune(&mut self, mut terms: Vec<Term>) -> Result<Vec<Term>> {
        let weight = |term: &Term| {
            (term.now.size() + term.sketch.implied.count_ones()) as usize + term.postponed.len()
        };
        terms.sort_by_cached_key(|term| (weight(term), term.later.len()));
        let mut kept: Vec<Term> = Vec::new();
        for term in terms {
            let weaker = kept.iter().position(|other| other.asks_no_more_than(&term));
            self.fuel.burn(weaker.unwrap_or(kept.len()))?;
            if weaker.is_none() {
                kept.push(term);
            }
        }
        Ok(kept)
    }
}
