//! Values of variables that give an operand a wanted class, found by generate and test.

use super::{Operand, OperandKind};
use crate::{Comparison, Expression, Language, Value, Variables, evaluate};

/// How many combinations of values are tried.
const MAX_TRIALS: usize = 4000;
/// No longer list or text is made.
const MAX_LENGTH: usize = 1000;

impl Operand {
    /// A value for each of its paths that is not among the `fixed`. Where it runs code, the result of
    /// that is given instead, under the operand's name.
    pub fn witness(&self, class: usize, fixed: &Variables) -> Option<Variables> {
        let example = self.classes[class].example();
        if self.expression.path().is_some() || self.kind == OperandKind::Foreign {
            return Some(Variables::from_iter(
                example.map(|value| (self.name.clone(), value)),
            ));
        }
        let mut free = self.expression.paths();
        free.retain(|path| fixed.iter().all(|(name, _)| name != path));
        let pool = self.likely_values(example, fixed);
        let combinations = pool.len().saturating_pow(free.len() as u32);
        let combination = |mut number: usize| {
            let mut values = Variables::new();
            for path in &free {
                values.push((path.clone(), pool[number % pool.len()].clone()));
                number /= pool.len();
            }
            values
        };
        let mut trials = (0..combinations.min(MAX_TRIALS)).map(combination);
        trials.find(|values| self.class_under(&[&fixed[..], values].concat()) == Some(class))
    }

    /// Its class where the paths have these values. `None` if they do not tell.
    pub fn class_under(&self, values: &[(String, Value)]) -> Option<usize> {
        let value_of = |name: &str| Some(&values.iter().rfind(|(own, _)| own == name)?.1);
        if let Some(own) = value_of(&self.name) {
            return self.class_of(Some(own));
        }
        let mut known = self.expression.clone();
        known.substitute(&mut |part| {
            value_of(&part.path()?.join("."))
                .cloned()
                .map(Expression::Literal)
        });
        if !known.is_constant() {
            return None;
        }
        let value = |expression: &Expression| {
            let in_language = |language| evaluate(expression, language, &Variables::new()).ok();
            in_language(Language::Feel).or_else(|| in_language(Language::El))
        };
        if let (OperandKind::Order, Expression::List(sides)) = (self.kind, &known) {
            let holds = |comparison: Comparison| {
                let test = Expression::compare(comparison, sides[0].clone(), sides[1].clone());
                value(&test).is_some_and(|truth| truth.is_true())
            };
            let orders = [Comparison::Less, Comparison::Equal, Comparison::Greater];
            return orders.into_iter().position(holds);
        }
        self.class_of(Some(&value(&known)?))
    }

    /// The wanted value, those in the expression and the fixed ones, and their neighbors.
    fn likely_values(&self, wanted: Option<Value>, fixed: &Variables) -> Vec<Value> {
        let mut seeds = Vec::from_iter(wanted.clone());
        let mut open = vec![&self.expression];
        while let Some(part) = open.pop() {
            if let Expression::Literal(value) = part {
                seeds.push(value.clone());
            }
            open.extend(part.children());
        }
        let paths = self.expression.paths();
        let own = fixed.iter().filter(|(name, _)| paths.contains(name));
        seeds.extend(own.map(|(_, value)| value.clone()));

        let mut pool = Vec::new();
        if let (OperandKind::Count, Some(Value::Number(count))) = (self.kind, wanted) {
            let length = count
                .to_whole()
                .map_or(0, |whole| whole as usize)
                .min(MAX_LENGTH);
            pool.push(Value::List((1..=length as i64).map(Value::whole).collect()));
            pool.push(Value::text("a".repeat(length)));
        }
        pool.extend([1, 2, 0].map(Value::whole));
        for seed in seeds {
            if let Value::Number(number) = seed
                && let Some(whole) = number.to_whole()
            {
                pool.extend([whole.saturating_sub(1), whole.saturating_add(1)].map(Value::whole));
            }
            pool.extend([seed.clone(), Value::List(vec![seed])]);
        }
        pool.extend([Value::text("other"), Value::List(Vec::new())]);
        pool
    }
}
