//! Tells from their shapes that one formula implies another, by the rules of Somenzi and Bloem. It
//! may miss a case.

use super::{Formula, Formulas, View};

/// The rules try pairs of subformulas, so deeper formulas are only compared for equality.
const MAX_DEPTH: usize = 24;
const MAX_KNOWN_PAIRS: usize = 200_000;

impl Formulas {
    pub fn implies(&self, a: Formula, b: Formula) -> bool {
        if a == b || a == Formula::FALSE || b == Formula::TRUE {
            return true;
        }
        if let Some(&known) = self.implications.borrow().get(&(a, b)) {
            return known;
        }
        let is_deep = self.traits(a).depth.max(self.traits(b).depth) > MAX_DEPTH;
        if is_deep || self.implications.borrow().len() > MAX_KNOWN_PAIRS {
            return false;
        }
        // The second half of the rules is the first one, contraposed.
        let found = self.leads_to(a, b) || self.leads_to(!b, !a);
        self.implications
            .borrow_mut()
            .extend([((a, b), found), ((!b, !a), found)]);
        found
    }

    fn leads_to(&self, a: Formula, b: Formula) -> bool {
        match (self.view(a), self.view(b)) {
            (_, View::All(parts)) => {
                !parts.is_empty() && parts.iter().all(|&part| self.implies(a, part))
            }
            (_, View::Any(parts)) => parts.iter().any(|&part| self.implies(a, part)),
            (View::Next(inner), View::Next(other)) => self.implies(inner, other),
            (View::Release(Formula::FALSE, _), View::Next(other)) => self.implies(a, other),
            (View::Until(left, right), View::Until(other, _))
                if self.implies(left, other) && self.implies(right, b) =>
            {
                true
            }
            (_, View::Until(_, right)) => self.implies(a, right),
            (_, View::Release(left, right)) => self.implies(a, left) && self.implies(a, right),
            _ => false,
        }
    }
}
