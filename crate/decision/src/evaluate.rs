//! The result of a decision for given values, by sections 8.2 and 10.3.2.10 of DMN 1.5.
//!
//! Allowed values are not enforced, as Camunda and Flowable do not enforce them.

use crate::names::Bindings;
use crate::temporal::{constructor_argument, literal_text};
use crate::{Aggregation, Definitions, Entry, HitPolicy, Input, Logic, Rule, Table};
use faultline_base::text::listed;
use faultline_expression::{
    Expression, Failure, INPUT, Language, Scope, Value, Variables, evaluate,
};
use std::cell::{Cell, RefCell};

/// Business knowledge models call each other at most this deep, and this often in all.
const MAX_CALL_DEPTH: usize = 8;
const MAX_CALLS: usize = 10_000;

type Evaluated<T = Value> = Result<T, Failure>;

#[derive(Clone, Debug)]
pub struct Evaluation {
    /// With several outputs it is a context, or a list of those.
    pub result: Evaluated,
    /// Of each table that was consulted, for the last time that it was.
    pub tables: Vec<Hits>,
}

/// What happened in one table. Rules are rows from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Hits {
    pub table: usize,
    /// The value of each input, where it is known.
    pub inputs: Vec<Option<Value>>,
    pub matching: Vec<usize>,
    /// Those of which it is not known whether they match.
    pub undecided: Vec<usize>,
    /// Those that make the result, in its order.
    pub hit: Vec<usize>,
}

impl Definitions {
    /// The scope has the variables from outside.
    pub fn evaluate(&self, decision: usize, outside: &dyn Scope) -> Evaluation {
        let run = Run {
            definitions: self,
            outside,
            results: RefCell::new(vec![Err(Failure::Unknown); self.decisions.len()]),
            tables: RefCell::default(),
            calls: Cell::new(0),
        };
        for needed in self.evaluation_order(decision) {
            let frame = Frame {
                run: &run,
                bindings: &self.bindings(needed),
                locals: Variables::new(),
                depth: 0,
            };
            let result = frame.logic(&self.decisions[needed].logic);
            run.results.borrow_mut()[needed] = result;
        }
        Evaluation {
            result: run.results.into_inner().swap_remove(decision),
            tables: run.tables.into_inner(),
        }
    }
}

struct Run<'a> {
    definitions: &'a Definitions,
    outside: &'a dyn Scope,
    results: RefCell<Vec<Evaluated>>,
    tables: RefCell<Vec<Hits>>,
    calls: Cell<usize>,
}

/// The names within one decision, or one call of a business knowledge model.
#[derive(Clone)]
struct Frame<'a> {
    run: &'a Run<'a>,
    bindings: &'a Bindings<'a>,
    locals: Variables,
    depth: usize,
}

impl Scope for Frame<'_> {
    fn variable(&self, name: &str) -> Evaluated<Option<Value>> {
        if let Some(local) = self.locals.variable(name)? {
            return Ok(Some(local));
        }
        let Some(binding) = self.bindings.get(name) else {
            return self.run.outside.variable(name);
        };
        let result = self.run.results.borrow()[binding.decision].clone()?;
        let outputs = self.run.definitions.output_names(binding.decision);
        Ok(Some(match binding.output {
            Some(output) if outputs.len() > 1 => {
                let pick = |row: &Value| row.get(outputs[output]).cloned().unwrap_or_default();
                match &result {
                    Value::List(rows) => Value::List(rows.iter().map(pick).collect()),
                    row => pick(row),
                }
            }
            _ => result,
        }))
    }

    fn call(&self, function: &str, arguments: &[Value]) -> Option<Evaluated> {
        let (parameters, body) = self.function(function)?;
        if parameters.len() != arguments.len() {
            return Some(Ok(Value::Null));
        }
        let locals = parameters.iter().cloned().zip(arguments.iter().cloned());
        Some(self.invoke(body, locals.collect()))
    }
}

/// Within a test, `?` is the input.
struct Tested<'a> {
    frame: &'a Frame<'a>,
    input: &'a Evaluated,
}

impl Scope for Tested<'_> {
    fn variable(&self, name: &str) -> Evaluated<Option<Value>> {
        match name {
            INPUT => self.input.clone().map(Some),
            _ => self.frame.variable(name),
        }
    }

    fn call(&self, function: &str, arguments: &[Value]) -> Option<Evaluated> {
        self.frame.call(function, arguments)
    }
}

impl Frame<'_> {
    fn function(&self, name: &str) -> Option<(&[String], &Logic)> {
        self.run.definitions.decisions.iter().find_map(|model| {
            let parameters = model.parameters.as_deref()?;
            (model.variable == name).then_some((parameters, &model.logic))
        })
    }

    fn invoke(&self, body: &Logic, locals: Variables) -> Evaluated {
        self.run.calls.set(self.run.calls.get() + 1);
        if self.depth == MAX_CALL_DEPTH || self.run.calls.get() > MAX_CALLS {
            return Err(Failure::Unknown);
        }
        let callee = Frame {
            locals,
            depth: self.depth + 1,
            ..*self
        };
        callee.logic(body)
    }

    fn entry(&self, entry: &Entry) -> Evaluated {
        match literal_text(&entry.expression) {
            Some(date) => Ok(Value::text(date)),
            None => evaluate(&entry.expression, entry.language, self),
        }
    }

    fn logic(&self, logic: &Logic) -> Evaluated {
        match logic {
            Logic::Table(table) => self.table(*table),
            Logic::Literal(entry) => self.entry(entry),
            Logic::Context(entries) => {
                let mut inner = self.clone();
                for (name, logic) in entries {
                    let value = inner.logic(logic)?;
                    match name {
                        Some(name) => inner.locals.push((name.clone(), value)),
                        None => return Ok(value),
                    }
                }
                Ok(Value::Context(inner.locals.split_off(self.locals.len())))
            }
            Logic::Invocation {
                function,
                arguments,
            } => {
                let (parameters, body) = self.function(function).ok_or(Failure::Unknown)?;
                let mut locals = Variables::new();
                for parameter in parameters {
                    let value = match arguments.iter().find(|(name, _)| name == parameter) {
                        Some((_, argument)) => self.logic(argument)?,
                        None => Value::Null,
                    };
                    locals.push((parameter.clone(), value));
                }
                self.invoke(body, locals)
            }
            Logic::List(items) => {
                let values = items.iter().map(|item| self.logic(item));
                values.collect::<Evaluated<_>>().map(Value::List)
            }
            Logic::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let holds = self.logic(condition)?.is_true();
                self.logic(if holds { then } else { otherwise })
            }
            Logic::Unknown => Err(Failure::Unknown),
        }
    }

    fn input(&self, input: &Input) -> Evaluated {
        match constructor_argument(&input.value.expression) {
            Some(text) if input.scale.is_some() => evaluate(text, input.value.language, self),
            _ => self.entry(&input.value),
        }
    }

    fn passes(&self, column: &Input, input: &Evaluated, test: &Entry) -> Evaluated<bool> {
        let truth = match column.scale {
            Some(scale) => {
                let input = &input.clone().map(|value| match value {
                    Value::Text(text) => scale.place(&text).map_or(Value::Null, Value::whole),
                    _ => Value::Null,
                });
                let scope = Tested { frame: self, input };
                evaluate(&scale.lower(&test.expression), test.language, &scope)
            }
            None => {
                let scope = Tested { frame: self, input };
                evaluate(&test.expression, test.language, &scope)
            }
        };
        Ok(truth?.is_true())
    }

    /// A test that fails decides, also after one that is not known.
    fn matches(&self, table: &Table, inputs: &[Evaluated], rule: &Rule) -> Evaluated<bool> {
        let mut result = Ok(true);
        for ((column, input), test) in table.inputs.iter().zip(inputs).zip(&rule.tests) {
            match self.passes(column, input, test) {
                Ok(true) => {}
                Err(Failure::Unknown) => result = Err(Failure::Unknown),
                decided => return decided,
            }
        }
        result
    }

    fn table(&self, index: usize) -> Evaluated {
        let table = &self.run.definitions.tables[index];
        let inputs = Vec::from_iter(table.inputs.iter().map(|input| self.input(input)));
        let mut hits = Hits {
            table: index,
            inputs: inputs.iter().map(|input| input.clone().ok()).collect(),
            matching: Vec::new(),
            undecided: Vec::new(),
            hit: Vec::new(),
        };
        let mut failure = None;
        for (row, rule) in table.rules.iter().enumerate() {
            let is_too_late =
                table.hit_policy == Some(HitPolicy::First) && !hits.matching.is_empty();
            match self.matches(table, &inputs, rule) {
                Ok(true) => hits.matching.push(row),
                Ok(false) => {}
                Err(cause) => {
                    hits.undecided.push(row);
                    if !is_too_late {
                        failure.get_or_insert(cause);
                    }
                }
            }
        }
        let is_conflict = table.hit_policy == Some(HitPolicy::Unique) && hits.matching.len() > 1;
        let result = match failure.filter(|_| !is_conflict) {
            Some(failure) => Err(failure),
            None => self.result(table, &mut hits),
        };
        let mut tables = self.run.tables.borrow_mut();
        tables.retain(|earlier| earlier.table != index);
        tables.push(hits);
        result
    }

    /// Applies the hit policy to the matching rules, and notes which of them hit.
    fn result(&self, table: &Table, hits: &mut Hits) -> Evaluated {
        let policy = table.hit_policy.ok_or(Failure::Unknown)?;
        if hits.matching.is_empty() {
            return self.without_a_match(table, policy);
        }
        let conflict = |reason: &str| {
            let rows = hits.matching.iter().map(|row| (row + 1).to_string());
            Failure::Throws(format!("rules {} match, {reason}", listed(rows, "and")))
        };
        match policy {
            HitPolicy::Unique if hits.matching.len() > 1 => {
                return Err(conflict("and UNIQUE allows only one"));
            }
            HitPolicy::First => hits.hit = vec![hits.matching[0]],
            HitPolicy::Priority | HitPolicy::OutputOrder | HitPolicy::Any => {}
            _ => hits.hit = hits.matching.clone(),
        }
        let rows = if hits.hit.is_empty() {
            &hits.matching
        } else {
            &hits.hit
        };
        let mut results = Vec::new();
        for &row in rows {
            let values = table.rules[row]
                .results
                .iter()
                .map(|entry| self.entry(entry));
            results.push((row, values.collect::<Evaluated<Vec<_>>>()?));
        }
        if policy == HitPolicy::Any && results.iter().any(|(_, own)| *own != results[0].1) {
            return Err(conflict("and ANY allows no different outputs"));
        }
        if matches!(policy, HitPolicy::Priority | HitPolicy::OutputOrder) {
            results.sort_by_cached_key(|(_, values)| table.rank(values));
        }
        if policy == HitPolicy::Priority {
            results.truncate(1);
        }
        hits.hit = results.iter().map(|&(row, _)| row).collect();
        let mut items = Vec::from_iter(results.into_iter().map(|(_, values)| item(table, values)));
        match policy {
            HitPolicy::Collect(Some(aggregation)) => aggregate(aggregation, items),
            _ if policy.gives_list() => Ok(Value::List(items)),
            _ => Ok(items.swap_remove(0)),
        }
    }

    fn without_a_match(&self, table: &Table, policy: HitPolicy) -> Evaluated {
        if table.has_default() {
            let values = table.outputs.iter().map(|output| match &output.default {
                Some(default) => self.entry(default),
                None => Ok(Value::Null),
            });
            return Ok(item(table, values.collect::<Evaluated<_>>()?));
        }
        let dialect = self.run.definitions.dialect;
        Ok(match policy {
            HitPolicy::Collect(Some(Aggregation::Count)) => Value::whole(0),
            _ if policy.gives_list() && dialect.shares_variables() => Value::List(Vec::new()),
            _ => Value::Null,
        })
    }
}

/// The outputs of one rule.
fn item(table: &Table, mut values: Vec<Value>) -> Value {
    if values.len() == 1 {
        return values.swap_remove(0);
    }
    let names = table.outputs.iter().map(|output| output.name.clone());
    Value::Context(names.zip(values).collect())
}

fn aggregate(aggregation: Aggregation, mut items: Vec<Value>) -> Evaluated {
    let function = match aggregation {
        Aggregation::Sum => "sum",
        Aggregation::Min => "min",
        Aggregation::Max => "max",
        Aggregation::Count => "count",
    };
    // An empty output adds nothing.
    items.retain(|item| !item.is_null());
    let call = Expression::Call {
        function: function.to_owned(),
        arguments: vec![Expression::Literal(Value::List(items))],
    };
    evaluate(&call, Language::Feel, &Variables::new())
}
