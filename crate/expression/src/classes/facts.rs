//! What is known of an operand as a condition, and what follows from such facts.

use super::{Cases, Class, Classifier, Operand, OperandKind};
use crate::{Comparison, Expression, Language, Number, Value};

impl Operand {
    /// A condition in FEEL that holds where it has one of these classes. There is none for an order,
    /// or for a stretch of ordered texts.
    pub fn condition_of(&self, classes: &[usize]) -> Option<Expression> {
        if self.kind == OperandKind::Order {
            return None;
        }
        let is = |comparison: Comparison, value: Value| {
            Expression::compare(
                comparison,
                self.expression.clone(),
                Expression::Literal(value),
            )
        };
        let number = |decimal| Value::Number(Number::Decimal(decimal));
        let of_class = |&class: &usize| match &self.classes[class] {
            Class::Named(value) => Some(is(Comparison::Equal, value.clone())),
            Class::Null | Class::Unset => Some(is(Comparison::Equal, Value::Null)),
            Class::Range { above, below, .. } => {
                let above = above.map(|above| is(Comparison::Greater, number(above)));
                let below = below.map(|below| is(Comparison::Less, number(below)));
                Some(Expression::And(above.into_iter().chain(below).collect()))
            }
            Class::OtherText(_) if self.is_ordered => None,
            Class::OtherText(_) => {
                let named = self.classes.iter().filter_map(|class| match class {
                    Class::Named(text @ Value::Text(_)) => Some(text.clone()),
                    _ => None,
                });
                let excluded = named.chain([Value::Null]);
                Some(Expression::And(
                    excluded
                        .map(|value| is(Comparison::Unequal, value))
                        .collect(),
                ))
            }
        };
        let alternatives = classes.iter().map(of_class).collect::<Option<_>>()?;
        Some(Expression::Or(alternatives))
    }
}

/// Whether the condition holds for all values that meet the facts, which are in FEEL, or for none.
pub fn implied_truth(
    condition: &Expression,
    language: Language,
    facts: &[Expression],
) -> Option<bool> {
    let mut classifier = Classifier::default();
    let asked = classifier.condition(condition, language);
    let facts = facts
        .iter()
        .map(|fact| classifier.condition(fact, Language::Feel));
    let facts = Vec::from_iter(facts);
    let mut space = classifier.finish().ok()?;
    let mut known = Cases::ALL;
    for fact in facts {
        known = space.sets.intersection(known, space.may_hold(fact)).ok()?;
    }
    let must_hold = space.must_hold(asked).ok()?;
    let holding = space.sets.intersection(known, space.may_hold(asked)).ok()?;
    let failing = space.sets.difference(known, must_hold).ok()?;
    (holding.is_empty() != failing.is_empty()).then_some(failing.is_empty())
}
