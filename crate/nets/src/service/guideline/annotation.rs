//! The annotation of a node: a formula in conjunctive normal form, without negation.
//!
//! A *literal* is an event or `final`, and a *clause* is a choice of literals. A partner that waits
//! in the node must offer one literal of each clause.

use crate::service::EventId;

/// The literal `final`. Any other is an event.
pub const FINAL: EventId = EventId::MAX;

pub type Clause = Vec<EventId>;

/// The default has no clause, and is true.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotation {
    /// The shortest first, and each ascending.
    clauses: Vec<Clause>,
}

impl Annotation {
    /// Leaves out each clause that another subsumes.
    pub fn new(mut clauses: Vec<Clause>) -> Self {
        for clause in &mut clauses {
            clause.sort_unstable();
            clause.dedup();
        }
        clauses.sort_unstable_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
        let mut kept: Vec<Clause> = Vec::new();
        for clause in clauses {
            let subsumes = |shorter: &Clause| {
                shorter
                    .iter()
                    .all(|literal| clause.binary_search(literal).is_ok())
            };
            if !kept.iter().any(subsumes) {
                kept.push(clause);
            }
        }
        Self { clauses: kept }
    }

    pub fn always_false() -> Self {
        Self {
            clauses: vec![Clause::new()],
        }
    }

    pub fn is_true(&self) -> bool {
        self.clauses.is_empty()
    }

    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    pub fn into_clauses(self) -> Vec<Clause> {
        self.clauses
    }

    pub fn mentions(&self, literal: EventId) -> bool {
        self.clauses.iter().any(|clause| clause.contains(&literal))
    }

    /// The formula with these names for events, and these signs between literals and clauses.
    pub fn written(&self, name: impl Fn(EventId) -> String, or: &str, and: &str) -> String {
        if self.is_true() {
            return "true".to_owned();
        }
        let write_literal = |&literal: &EventId| match literal {
            FINAL => "final".to_owned(),
            event => name(event),
        };
        let write_clause = |clause: &Clause| {
            let literals = Vec::from_iter(clause.iter().map(write_literal)).join(or);
            if clause.is_empty() {
                "false".to_owned()
            } else if clause.len() > 1 && self.clauses.len() > 1 {
                format!("({literals})")
            } else {
                literals
            }
        };
        Vec::from_iter(self.clauses.iter().map(write_clause)).join(and)
    }
}
