//! Reads an annotation, in which `+` is "or" and `*` is "and", into conjunctive normal form.

use super::reader::Reader;
use crate::service::guideline::{Annotation, Clause, FINAL};
use faultline_base::Result;

const MAX_NESTING: usize = 100;
const MAX_CLAUSES: usize = 4096;

impl Reader<'_> {
    pub fn annotation(&mut self) -> Result<Annotation> {
        self.disjunction(0)
    }

    fn disjunction(&mut self, depth: usize) -> Result<Annotation> {
        let mut clauses = self.conjunction(depth)?;
        while self.scanner.eat("+") {
            let others = self.conjunction(depth)?;
            self.check_size(clauses.len().saturating_mul(others.len()))?;
            clauses = distributed(clauses, &others);
        }
        Ok(Annotation::new(clauses))
    }

    fn conjunction(&mut self, depth: usize) -> Result<Vec<Clause>> {
        let mut clauses = self.operand(depth)?;
        while self.scanner.eat("*") {
            clauses.extend(self.operand(depth)?);
            // The tools write a clause per state, and many of them are the same.
            if clauses.len() > 2 * MAX_CLAUSES {
                clauses = Annotation::new(clauses).into_clauses();
                self.check_size(clauses.len())?;
            }
        }
        Ok(clauses)
    }

    fn operand(&mut self, depth: usize) -> Result<Vec<Clause>> {
        if depth > MAX_NESTING {
            let message = format!("An annotation may be nested at most {MAX_NESTING} deep.");
            return Err(self.scanner.error(message));
        }
        if self.scanner.eat("(") {
            let inner = self.disjunction(depth + 1)?;
            self.scanner.expect(")")?;
            Ok(inner.into_clauses())
        } else if self.scanner.eat("true") {
            Ok(Vec::new())
        } else if self.scanner.eat("false") {
            Ok(vec![Clause::new()])
        } else if self.scanner.eat("final") {
            Ok(vec![vec![FINAL]])
        } else {
            // Of several events in a row, a partner has to offer the first.
            let first = self.events()?[0];
            Ok(vec![vec![first]])
        }
    }

    fn check_size(&self, clauses: usize) -> Result<()> {
        if clauses <= MAX_CLAUSES {
            return Ok(());
        }
        Err(self.scanner.error(format!(
            "An annotation may have at most {MAX_CLAUSES} clauses."
        )))
    }
}

/// The disjunction of two conjunctions, by the distributive law: a clause for each pair.
fn distributed(mut left: Vec<Clause>, right: &[Clause]) -> Vec<Clause> {
    // Growing the clauses in place keeps a long row of literals linear.
    if let [only] = right {
        for clause in &mut left {
            clause.extend(only);
        }
        return left;
    }
    let mut clauses = Vec::new();
    for one in &left {
        clauses.extend(right.iter().map(|other| [&one[..], other].concat()));
    }
    clauses
}
