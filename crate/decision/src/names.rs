//! What the names in a decision stand for: results of the decisions that it needs, or variables from
//! outside.

use crate::{Definitions, Dialect, Entry, Logic};
use faultline_base::graph::{DepthFirst, Numbering};
use faultline_expression::{Comparison, Expression, INPUT, Value};
use rustc_hash::FxHashMap;

/// The result of a decision, or one of its outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub decision: usize,
    /// `None` for the context of several outputs.
    pub output: Option<usize>,
}

pub type Bindings<'a> = FxHashMap<&'a str, Binding>;

impl Definitions {
    /// A decision and all that it needs, each after those that it needs itself.
    pub fn evaluation_order(&self, decision: usize) -> Vec<usize> {
        let requires = Vec::from_iter(self.decisions.iter().map(|each| each.requires.clone()));
        DepthFirst::new(&requires, [decision]).postorder().to_vec()
    }

    /// Camunda 7 and Flowable make a variable of each output, also of decisions that are needed only
    /// through others. The standard names a result by its variable, and Camunda 8 by its id. A file
    /// that does not tell its engine may do any of these.
    pub(crate) fn bindings(&self, reader: usize) -> Bindings<'_> {
        let mut bindings = Bindings::default();
        let required = &self.decisions[reader].requires;
        let shares_variables = self.dialect.shares_variables();
        let mut givers = required.clone();
        if shares_variables && !required.is_empty() {
            givers = self.evaluation_order(reader);
            givers.pop();
        }
        for &decision in givers.iter().filter(|_| self.dialect != Dialect::Camunda8) {
            for (output, name) in self.output_names(decision).into_iter().enumerate() {
                if shares_variables || !self.input_names.iter().any(|input| input == name) {
                    let output = Some(output);
                    bindings.insert(name, Binding { decision, output });
                }
            }
        }
        for &decision in required.iter().filter(|_| !shares_variables) {
            let output = (self.output_names(decision).len() == 1).then_some(0);
            let giver = &self.decisions[decision];
            for name in [&giver.id, &giver.variable] {
                bindings.insert(name, Binding { decision, output });
            }
        }
        bindings
    }

    /// The output that an expression reads, if it does nothing else.
    pub(crate) fn output_read(
        &self,
        bindings: &Bindings<'_>,
        expression: &Expression,
    ) -> Option<(usize, usize)> {
        let path = expression.path()?;
        let Binding { decision, output } = *bindings.get(path[0])?;
        let output = match (output, &path[1..]) {
            (Some(output), []) => output,
            (None, [key]) => self
                .output_names(decision)
                .iter()
                .position(|name| name == key)?,
            _ => return None,
        };
        Some((decision, output))
    }

    /// The paths into variables from outside that a decision reads, itself or through those that it
    /// needs, in the order of their first use.
    pub fn outside_paths(&self, decision: usize) -> Vec<Vec<&str>> {
        let mut paths = Numbering::default();
        for reader in self.evaluation_order(decision) {
            let bindings = self.bindings(reader);
            let mut own = Vec::new();
            self.collect_paths(&self.decisions[reader].logic, &mut own);
            for path in own {
                if path[0] != INPUT && !bindings.contains_key(path[0]) {
                    paths.number(path);
                }
            }
        }
        paths.into_keys().into_iter().collect()
    }

    /// The texts and truth values that tables allow for a path or compare it with, in the order of
    /// their first use.
    pub fn named_values(&self, path: &[&str]) -> Vec<Value> {
        let mut tests: Vec<&Expression> = Vec::new();
        for table in &self.tables {
            for (index, input) in table.inputs.iter().enumerate() {
                if input.value.expression.path().as_deref() == Some(path) {
                    tests.extend(&input.value_type.allowed);
                    tests.extend(table.rules.iter().map(|rule| &rule.tests[index].expression));
                }
            }
        }
        tests.reverse();
        let (mut texts, mut has_truth) = (Numbering::default(), false);
        while let Some(test) = tests.pop() {
            match test {
                Expression::Compare(_, input, other) if **input == Expression::input() => {
                    if let Expression::Literal(Value::Text(text)) = &**other {
                        texts.number(text);
                    }
                    has_truth |= matches!(**other, Expression::Literal(Value::Boolean(_)));
                }
                _ => tests.extend(test.children().into_iter().rev()),
            }
        }
        let truths = [true, false].into_iter().filter(|_| has_truth);
        let texts = texts.into_keys().into_iter().map(Value::text);
        truths.map(Value::Boolean).chain(texts).collect()
    }

    fn collect_paths<'a>(&'a self, logic: &'a Logic, paths: &mut Vec<Vec<&'a str>>) {
        let mut add = |entry: &'a Entry| paths.extend(paths_in(&entry.expression));
        match logic {
            Logic::Table(table) => {
                let table = &self.tables[*table];
                let inputs = table.inputs.iter().map(|input| &input.value);
                let rules = table.rules.iter();
                let cells = rules.flat_map(|rule| rule.tests.iter().chain(&rule.results));
                let defaults = table.outputs.iter().flat_map(|output| &output.default);
                inputs.chain(cells).chain(defaults).for_each(add);
            }
            Logic::Literal(entry) => add(entry),
            Logic::Context(entries) => {
                let mut earlier = Vec::new();
                for (name, logic) in entries {
                    let mut own = Vec::new();
                    self.collect_paths(logic, &mut own);
                    paths.extend(own.into_iter().filter(|path| !earlier.contains(&path[0])));
                    earlier.extend(name.as_deref());
                }
            }
            Logic::Invocation { arguments, .. } => {
                for (_, argument) in arguments {
                    self.collect_paths(argument, paths);
                }
            }
            Logic::List(parts) => parts
                .iter()
                .for_each(|part| self.collect_paths(part, paths)),
            Logic::Conditional(parts) => {
                parts
                    .iter()
                    .for_each(|part| self.collect_paths(part, paths));
            }
            Logic::Unknown => {}
        }
    }
}

/// The longest paths that it reads.
pub fn paths_in(expression: &Expression) -> Vec<Vec<&str>> {
    let free = expression.variables();
    let mut paths = Vec::new();
    let mut open = vec![expression];
    while let Some(part) = open.pop() {
        match part.path() {
            Some(path) if free.contains(&path[0]) => paths.push(path),
            Some(_) => {}
            None => open.extend(part.children().into_iter().rev()),
        }
    }
    paths
}

/// A test as a condition on what its column reads. A condition that is compared with a truth value
/// stays a condition, so that its parts can be told apart.
pub fn applied(test: &Expression, input: &Expression) -> Expression {
    use Expression::{And, Compare, Literal, Not, Or};
    let is_condition = matches!(input, Compare(..) | And(_) | Or(_) | Not(_));
    let is_input = |part: &Expression| matches!(part, Expression::Variable(name) if name == INPUT);
    let mut condition = test.clone();
    condition.substitute(&mut |part| match part {
        Compare(Comparison::Equal, left, right) if is_condition && is_input(left) => {
            match (&**right, test) {
                // Under a negation, a null condition would differ from one that is not true.
                (_, Not(_)) => None,
                (Literal(Value::Boolean(true)), _) => Some(input.clone()),
                (Literal(Value::Boolean(false)), _) => Some(Not(Box::new(input.clone()))),
                _ => None,
            }
        }
        _ => is_input(part).then(|| input.clone()),
    });
    condition
}
