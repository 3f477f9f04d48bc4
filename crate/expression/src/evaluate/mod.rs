//! The value of an expression, given the values of its variables.
//!
//! This file walks the tree. What each operator does is in `feel`, `el` and `script`.

mod el;
mod feel;
mod functions;
mod methods;
mod script;

pub(crate) use functions::is_built_in;
pub(crate) use methods::is_known_method;

use crate::{Comparison, Expression, Language, Quantifier, Value};

/// The name of each item within a filter of FEEL.
pub(crate) const FILTERED_ITEM: &str = "item";
/// One evaluation visits at most this many nodes, and builds no longer text or list.
const MAX_WORK: usize = 1_000_000;

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The engine throws an exception, for the reason given. FEEL gives null instead.
    Throws(String),
    /// The value rests on something that is not known here, such as a bean or today's date.
    Unknown,
}

type Evaluated<T = Value> = Result<T, Failure>;

/// What the names in an expression stand for.
pub trait Scope {
    /// `None` for a variable that is not set.
    fn variable(&self, name: &str) -> Evaluated<Option<Value>>;

    /// The value of a function that the model defines, if it has one of this name.
    fn call(&self, _function: &str, _arguments: &[Value]) -> Option<Evaluated> {
        None
    }
}

/// A scope in which these variables are set, and no other. A later entry hides an earlier one.
pub type Variables = Vec<(String, Value)>;

impl Scope for Variables {
    fn variable(&self, name: &str) -> Evaluated<Option<Value>> {
        let entry = self.iter().rfind(|(own, _)| own == name);
        Ok(entry.map(|(_, value)| value.clone()))
    }
}

pub fn evaluate(expression: &Expression, language: Language, scope: &dyn Scope) -> Evaluated {
    let is_informal = language == Language::Informal;
    let language = if is_informal {
        Language::Feel
    } else {
        language
    };
    Evaluator {
        language,
        is_informal,
        scope,
        locals: Vec::new(),
        work: 0,
    }
    .value(expression)
}

/// What a value counts as where an operator needs a truth value. Only FEEL has a third one.
pub(crate) fn truth(value: &Value, language: Language) -> Evaluated<Option<bool>> {
    match language {
        Language::Feel | Language::Informal => Ok(feel::truth(value)),
        Language::El => el::to_boolean(value).map(Some),
        Language::Script(script) => Ok(Some(script::is_truthy(value, script))),
    }
}

struct Evaluator<'a> {
    language: Language,
    /// Whether a comparison that FEEL leaves null has a truth value.
    is_informal: bool,
    scope: &'a dyn Scope,
    /// The names that the expression itself binds, the innermost last.
    locals: Variables,
    work: usize,
}

/// About how much it takes to copy a value.
fn weight(value: &Value) -> usize {
    match value {
        Value::Text(text) => 1 + text.len() / size_of::<Value>(),
        Value::List(items) => 1 + items.iter().map(weight).sum::<usize>(),
        Value::Context(entries) => {
            1 + entries
                .iter()
                .map(|(_, value)| weight(value))
                .sum::<usize>()
        }
        _ => 1,
    }
}

impl Evaluator<'_> {
    fn value(&mut self, expression: &Expression) -> Evaluated {
        let value = self.compute(expression)?;
        self.work += weight(&value);
        if self.work > MAX_WORK {
            Err(Failure::Unknown)
        } else {
            Ok(value)
        }
    }

    fn values(&mut self, expressions: &[Expression]) -> Evaluated<Vec<Value>> {
        expressions
            .iter()
            .map(|expression| self.value(expression))
            .collect()
    }

    fn truth(&mut self, expression: &Expression) -> Evaluated<Option<bool>> {
        truth(&self.value(expression)?, self.language)
    }

    fn compute(&mut self, expression: &Expression) -> Evaluated {
        let language = self.language;
        match expression {
            Expression::Literal(value) => Ok(value.clone()),
            Expression::Variable(name) => match self.lookup(name)? {
                Some(value) => Ok(value),
                None if language == Language::Feel => Ok(Value::Null),
                None => Err(Failure::Throws(format!("{name} is not set"))),
            },
            Expression::GetVariable(name) => Ok(self.lookup(name)?.unwrap_or_default()),
            Expression::HasVariable(name) => Ok(Value::Boolean(self.lookup(name)?.is_some())),
            Expression::Member(inner, key) => {
                let inner = self.value(inner)?;
                match language {
                    Language::Feel => Ok(feel::member(&inner, key)),
                    _ => el::property(&inner, &Value::text(key)),
                }
            }
            Expression::Index(inner, index) => match (self.value(inner)?, language) {
                (inner, Language::Feel) => self.filter(inner, index),
                (Value::Null, Language::El) => Ok(Value::Null),
                (inner, _) => el::property(&inner, &self.value(index)?),
            },
            Expression::List(items) => self.values(items).map(Value::List),
            Expression::Context(entries) => self.context(entries),
            Expression::Negate(inner) => match language {
                Language::Feel => feel::negate(&self.value(inner)?),
                _ => el::negate(&self.value(inner)?),
            },
            Expression::Arithmetic(operator, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                match language {
                    Language::Feel | Language::Informal => {
                        feel::arithmetic(*operator, &left, &right)
                    }
                    Language::El => el::arithmetic(*operator, &left, &right),
                    Language::Script(_) => script::arithmetic(*operator, &left, &right),
                }
            }
            Expression::Compare(comparison, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                Ok(match language {
                    Language::Feel | Language::Informal => {
                        let otherwise = self
                            .is_informal
                            .then_some(*comparison == Comparison::Unequal);
                        feel::compare(*comparison, &left, &right)
                            .or(otherwise)
                            .into()
                    }
                    Language::El => Value::Boolean(el::compare(*comparison, &left, &right)?),
                    Language::Script(script) => {
                        Value::Boolean(script::compare(*comparison, &left, &right, script)?)
                    }
                })
            }
            Expression::Not(inner) => Ok(self.truth(inner)?.map(|truth| !truth).into()),
            Expression::And(parts) => self.junction(parts, Junction::All),
            Expression::Or(parts) => self.junction(parts, Junction::Any),
            Expression::Empty(inner) => Ok(Value::Boolean(el::is_empty(&self.value(inner)?))),
            Expression::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let holds = self.truth(condition)? == Some(true);
                self.value(if holds { then } else { otherwise })
            }
            Expression::In(value, test) => {
                Ok(feel::passes(&self.value(value)?, &self.value(test)?).into())
            }
            Expression::InstanceOf(inner, name) => feel::is_instance(&self.value(inner)?, name),
            Expression::Call {
                function,
                arguments,
            } => self.call(function, arguments),
            Expression::Method {
                receiver,
                name,
                arguments,
            } => {
                if !is_known_method(name, arguments.len()) {
                    return Err(Failure::Unknown);
                }
                match self.value(receiver)? {
                    Value::Null => methods::on_null(name, &self.values(arguments)?, language),
                    receiver => methods::call(&receiver, name, &self.values(arguments)?),
                }
            }
            Expression::Iterate {
                quantifier,
                name,
                list,
                body,
            } => self.iterate(*quantifier, name, list, body),
            Expression::Opaque(..) => Err(Failure::Unknown),
        }
    }

    fn lookup(&self, name: &str) -> Evaluated<Option<Value>> {
        match self.locals.variable(name)? {
            Some(value) => Ok(Some(value)),
            None => self.scope.variable(name),
        }
    }

    fn with_locals(&mut self, locals: Variables, expression: &Expression) -> Evaluated {
        let outer = self.locals.len();
        self.locals.extend(locals);
        let value = self.value(expression);
        self.locals.truncate(outer);
        value
    }

    /// From left to right, until one part decides. In FEEL a part that is not known does not keep a
    /// later one from deciding, since no part can throw.
    fn junction(&mut self, parts: &[Expression], junction: Junction) -> Evaluated {
        let mut result = Ok(Value::Boolean(!junction.deciding()));
        for part in parts {
            match self.truth(part) {
                Ok(Some(truth)) if truth == junction.deciding() => {
                    return Ok(Value::Boolean(truth));
                }
                Ok(Some(_)) => {}
                Ok(None) => result = result.and(Ok(Value::Null)),
                Err(failure) if self.language == Language::Feel => result = Err(failure),
                Err(failure) => return Err(failure),
            }
        }
        result
    }

    /// Each entry sees those before it.
    fn context(&mut self, entries: &[(String, Expression)]) -> Evaluated {
        let mut values: Variables = Vec::new();
        for (key, expression) in entries {
            self.work += values.len();
            let value = self.with_locals(values.clone(), expression)?;
            values.push((key.clone(), value));
        }
        Ok(Value::Context(values))
    }

    /// A number picks one item, from 1 at the front or from -1 at the back. A condition keeps those
    /// of which it is true.
    fn filter(&mut self, list: Value, filter: &Expression) -> Evaluated {
        let items = match list {
            Value::Null => return Ok(Value::Null),
            Value::List(items) => items,
            single => vec![single],
        };
        if items.is_empty() && matches!(self.value(filter), Ok(Value::Number(_))) {
            return Ok(Value::Null);
        }
        let mut kept = Vec::new();
        for item in &items {
            let mut locals = vec![(FILTERED_ITEM.to_owned(), item.clone())];
            if let Value::Context(entries) = item {
                locals.extend(entries.iter().cloned());
            }
            match self.with_locals(locals, filter)? {
                Value::Number(position) => return Ok(feel::item_at(&items, position)),
                Value::Boolean(true) => kept.push(item.clone()),
                _ => {}
            }
        }
        Ok(Value::List(kept))
    }

    fn iterate(
        &mut self,
        quantifier: Quantifier,
        name: &str,
        list: &Expression,
        body: &Expression,
    ) -> Evaluated {
        let Value::List(items) = self.value(list)? else {
            return Ok(Value::Null);
        };
        let mut results = Vec::new();
        for item in items {
            results.push(self.with_locals(vec![(name.to_owned(), item)], body)?);
        }
        Ok(match quantifier {
            Quantifier::Some => Junction::Any.of(results.iter().map(feel::truth)).into(),
            Quantifier::Every => Junction::All.of(results.iter().map(feel::truth)).into(),
            Quantifier::For => Value::List(results),
        })
    }

    fn call(&mut self, name: &str, arguments: &[Expression]) -> Evaluated {
        let arguments = self.values(arguments);
        if let Ok(arguments) = &arguments
            && let Some(value) = self.scope.call(name, arguments)
        {
            return value;
        }
        match arguments {
            Ok(arguments) if is_built_in(name, arguments.len()) => functions::call(name, arguments),
            // Only FEEL has functions that are known, and nothing throws there.
            _ => Err(Failure::Unknown),
        }
    }
}

#[derive(Clone, Copy)]
enum Junction {
    All,
    Any,
}

impl Junction {
    /// The truth value of which one is enough.
    fn deciding(self) -> bool {
        matches!(self, Self::Any)
    }

    /// In Kleene's logic of three values, which FEEL has.
    fn of(self, truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
        let mut result = Some(!self.deciding());
        for truth in truths {
            match truth {
                Some(truth) if truth == self.deciding() => return Some(truth),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }
}
