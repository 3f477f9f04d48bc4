//! Annotations, read into clauses.

use super::read::Reader;
use crate::service::guideline::{Annotation, FINAL};
use faultline_base::Result;

const MAX_NESTING: usize = 100;
const MAX_CLAUSES: usize = 4096;

impl Reader<'_> {
    pub fn annotation(&mut self) -> Result<Annotation> {
        self.alternatives(0)
    }

    fn alternatives(&mut self, depth: usize) -> Result<Annotation> {
        let mut clauses = self.conjunction(depth)?.0;
        while self.scanner.eat("+") {
            let more = self.conjunction(depth)?.0;
            self.check_size(clauses.len().saturating_mul(more.len()))?;
            clauses = match &more[..] {
                [only] => clauses
                    .into_iter()
                    .map(|clause| clause.into_iter().chain(only.iter().copied()).collect())
                    .collect(),
                _ => clauses
                    .iter()
                    .flat_map(|left| more.iter().map(move |right| [&left[..], right].concat()))
                    .collect(),
            };
        }
        Ok(Annotation::new(clauses))
    }

    fn conjunction(&mut self, depth: usize) -> Result<Annotation> {
        let mut clauses = self.operand(depth)?.0;
        while self.scanner.eat("*") {
            clauses.extend(self.operand(depth)?.0);
            // The tools write a clause per state, and many of them are the same.
            if clauses.len() > 2 * MAX_CLAUSES {
                clauses = Annotation::new(clauses).0;
                self.check_size(clauses.len())?;
            }
        }
        Ok(Annotation(clauses))
    }

    fn operand(&mut self, depth: usize) -> Result<Annotation> {
        if depth > MAX_NESTING {
            return Err(self.scanner.error(format!(
                "An annotation may be nested at most {MAX_NESTING} deep."
            )));
        }
        if self.scanner.eat("(") {
            let inner = self.alternatives(depth + 1)?;
            return self.scanner.expect(")").map(|()| inner);
        }
        Ok(Annotation(match () {
            () if self.scanner.eat("true") => Vec::new(),
            () if self.scanner.eat("false") => vec![Vec::new()],
            () if self.scanner.eat("final") => vec![vec![FINAL]],
            () => vec![vec![self.events()?[0]]],
        }))
    }

    fn check_size(&self, clauses: usize) -> Result<()> {
        match clauses {
            ..=MAX_CLAUSES => Ok(()),
            _ => Err(self.scanner.error(format!(
                "An annotation may have at most {MAX_CLAUSES} clauses."
            ))),
        }
    }
}
