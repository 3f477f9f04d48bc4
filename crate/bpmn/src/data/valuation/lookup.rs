//! The values of paths and expressions, as seen from one place in one instance.

use super::Valuation;
use super::store::{Binding, Portion, Store};
use crate::data::program::Viewpoint;
use faultline_expression::classes::implied_truth;
use faultline_expression::{Expression, Failure, Language, Scope, Value, evaluate};
use std::cell::RefCell;

pub struct Lookup<'a> {
    valuation: &'a Valuation<'a>,
    from: Viewpoint,
    frame: usize,
    /// The values read so far.
    reads: RefCell<Vec<(String, Binding)>>,
}

impl<'a> Lookup<'a> {
    pub(super) fn new(valuation: &'a Valuation<'a>, from: Viewpoint, frame: usize) -> Self {
        Self {
            valuation,
            from,
            frame,
            reads: RefCell::default(),
        }
    }

    pub(super) fn rests_on_given(&self) -> bool {
        self.reads
            .borrow()
            .iter()
            .any(|(_, binding)| binding.rests_on_given)
    }

    pub(super) fn into_reads(self) -> Vec<(String, Binding)> {
        self.reads.into_inner()
    }

    fn store(&self, path: &str) -> Option<&'a Store> {
        let valuation = self.valuation;
        let scope = valuation.scopes().of_name(self.from, path);
        valuation
            .stores
            .get(&valuation.trail.holder(self.frame, scope)?)
    }

    /// A constant of the file that code may have changed gives way to a given value. If none at all
    /// is given, it is not known.
    pub fn get(&self, path: &str) -> Option<Binding> {
        let Valuation {
            data,
            given,
            declared,
            ..
        } = self.valuation;
        if let Some(position) = data.variable(path) {
            let mut copied = data.guidance.own_variables.values().flatten();
            let value = declared[position]
                .clone()
                .filter(|_| !copied.any(|&own| own == position))?;
            return Some(Binding {
                rests_on_given: false,
                ..Binding::given(value)
            });
        }
        let own = self.store(path).and_then(|store| store.get(path));
        let binding = match own {
            Some(own) if own.doubt.is_none() || own.rests_on_given => own,
            doubted => given.as_ref()?.get(path).or(doubted)?,
        };
        let mut reads = self.reads.borrow_mut();
        if reads.iter().all(|(known, _)| known != path) {
            reads.push((path.to_owned(), binding.clone()));
        }
        Some(binding)
    }

    pub(super) fn portion(&self, path: &str) -> Portion {
        if let Some(whole) = self.get(path).filter(|_| !path.is_empty()) {
            return vec![(String::new(), Some(whole))];
        }
        // All given variables are visible in every instance anyway.
        let given = self.valuation.given.as_deref().filter(|_| !path.is_empty());
        let stores = given.into_iter().chain(self.store(path));
        let mut portion = Portion::from_iter(stores.flat_map(|store| store.portion(path)));
        portion.retain(|(rest, _)| !rest.is_empty());
        portion
    }

    fn is_object(&self, path: &str) -> bool {
        let mut stores = self
            .valuation
            .given
            .as_deref()
            .into_iter()
            .chain(self.store(path));
        stores.any(|store| store.has_part_of(path))
    }

    /// With each part that has a known value replaced by that.
    fn simplified(&self, expression: &Expression) -> Expression {
        let variables = expression.variables();
        let path_of = |part: &Expression| {
            let path = part.path().filter(|path| variables.contains(&path[0]))?;
            Some(path.join("."))
        };
        let literal = |binding: Binding| Expression::Literal(binding.value);
        let mut simplified = expression.clone();
        simplified.substitute(&mut |part| match part {
            _ if part.path().is_some() => {
                let known = path_of(part).and_then(|path| self.get(&path));
                Some(known.map_or_else(|| part.clone(), literal))
            }
            // In a filter, a name may be a key of each item.
            Expression::Index(..) => Some(part.clone()),
            Expression::Call { .. } | Expression::Method { .. } | Expression::Opaque(..) => self
                .get(&part.to_string())
                .filter(|_| !part.is_understood())
                .map(literal),
            Expression::Compare(comparison, inner, null)
                if **null == Expression::Literal(Value::Null)
                    && path_of(inner).is_some_and(|path| self.is_object(&path)) =>
            {
                let object = Expression::Literal(Value::Context(Vec::new()));
                Some(Expression::compare(*comparison, object, (**null).clone()))
            }
            _ => None,
        });
        simplified
    }

    pub(super) fn value(&self, expression: &Expression, language: Language) -> Option<Value> {
        evaluate(&self.simplified(expression), language, self).ok()
    }

    /// `None` if the values do not tell, nor these facts in FEEL, and also where an engine would throw.
    pub fn truth(
        &self,
        condition: &Expression,
        language: Language,
        facts: &[Expression],
    ) -> Option<bool> {
        let rest = self.simplified(condition);
        match evaluate(&rest, language, self) {
            Ok(value) => Some(value.is_true()),
            Err(Failure::Unknown) => implied_truth(&rest, language, facts),
            Err(Failure::Throws(_)) => None,
        }
    }
}

impl Scope for Lookup<'_> {
    fn variable(&self, name: &str) -> Result<Option<Value>, Failure> {
        Ok(Some(self.get(name).ok_or(Failure::Unknown)?.value))
    }
}
