//! What a business rule task needs to know of a decision: what it reads, and what it can give.

use crate::analysis::{Reach, reach};
use crate::names::{Bindings, applied};
use crate::{Definitions, Entry, Input, Logic, Table, read};
use faultline_base::Result;
use faultline_expression::{Expression, Language, Value, Variables, evaluate};

/// A test of another decision's output is put in terms of that one's inputs only if it has at most
/// this many outcomes, and the condition at most this many parts.
const MAX_INLINED_OUTCOMES: usize = 32;
const MAX_INLINED_SIZE: usize = 400;

const TRUE: Expression = Expression::Literal(Value::Boolean(true));

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub id: String,
    pub name: String,
    /// A decision without a table has one.
    pub outputs: Vec<String>,
    /// Whether the result has an item for each rule that hits.
    pub is_list: bool,
    /// The variables that it needs from outside.
    pub reads: Vec<String>,
    /// The first whose condition holds decides, and the last always holds. That no rule hits is an
    /// outcome only where the table has a gap or a default. So an input that is null though nothing
    /// tests for it, or that is not allowed, falls to the last rule.
    pub outcomes: Vec<Outcome>,
    /// Whether such an input may hit no rule, since none takes everything.
    pub misses_null: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The row, from 0.
    pub rule: Option<usize>,
    /// FEEL on the variables from outside. `None` if it cannot be stated, and so may or may not hold.
    pub when: Option<Expression>,
    /// For each output, its value if that is a constant.
    pub values: Vec<Option<Value>>,
}

/// One for each decision of a DMN file.
pub fn summaries(text: &str) -> Result<Vec<Summary>> {
    Ok(read(text)?.summaries())
}

impl Definitions {
    pub fn summaries(&self) -> Vec<Summary> {
        let mut outcomes: Vec<Option<Vec<Outcome>>> = vec![None; self.decisions.len()];
        let mut summaries = Vec::new();
        for (index, decision) in self.decisions.iter().enumerate() {
            if decision.parameters.is_some() {
                continue;
            }
            for needed in self.evaluation_order(index) {
                if outcomes[needed].is_none() {
                    let summarizer = Summarizer {
                        definitions: self,
                        bindings: self.bindings(needed),
                        known: &outcomes,
                    };
                    outcomes[needed] = Some(summarizer.outcomes(needed));
                }
            }
            let mut reads: Vec<String> = Vec::new();
            for path in self.outside_paths(index) {
                if !reads.iter().any(|name| name == path[0]) {
                    reads.push(path[0].to_owned());
                }
            }
            let policy = self.table_of(index).and_then(|table| table.hit_policy);
            summaries.push(Summary {
                id: decision.id.clone(),
                name: decision.name.clone(),
                outputs: self
                    .output_names(index)
                    .into_iter()
                    .map(Into::into)
                    .collect(),
                is_list: policy.is_some_and(|policy| policy.gives_list()),
                reads,
                outcomes: outcomes[index].clone().unwrap_or_default(),
                misses_null: self.table_of(index).is_some_and(Table::misses_null),
            });
        }
        summaries
    }
}

/// A literal expression as a list of conditions, of which the first that holds gives the value. The
/// last is `true`.
pub(crate) fn branches(entry: &Entry) -> Vec<(Expression, Option<Value>)> {
    use Expression::{And, Compare, If, Not, Or};
    let constant = |expression: &Expression| {
        let expression = expression.clone();
        Entry {
            expression,
            ..entry.clone()
        }
        .constant()
    };
    let mut branches = Vec::new();
    let mut rest = &entry.expression;
    while let (If(parts), Language::Feel) = (rest, entry.language) {
        branches.push((parts[0].clone(), constant(&parts[1])));
        rest = &parts[2];
    }
    let is_condition = matches!(rest, Compare(..) | And(_) | Or(_) | Not(_));
    if is_condition && entry.language == Language::Feel && !rest.is_constant() {
        branches.push((rest.clone(), Some(Value::Boolean(true))));
        branches.push((Not(Box::new(rest.clone())), Some(Value::Boolean(false))));
        branches.push((TRUE, Some(Value::Null)));
    } else {
        branches.push((TRUE, constant(rest)));
    }
    branches
}

impl Table {
    fn misses_null(&self) -> bool {
        let takes_all = |rule: &crate::Rule| {
            rule.tests
                .iter()
                .all(|test| matches!(test.text.trim(), "" | "-"))
        };
        !self.rules.iter().any(takes_all)
            && self.outputs.iter().all(|output| output.default.is_none())
    }
    /// What it gives if no rule matches.
    pub fn default_constants(&self) -> Vec<Option<Value>> {
        let defaults = self.outputs.iter().map(|output| output.default.as_ref());
        defaults
            .map(|default| default.map_or(Some(Value::Null), Entry::constant))
            .collect()
    }
}

struct Summarizer<'a> {
    definitions: &'a Definitions,
    bindings: Bindings<'a>,
    /// The outcomes of the decisions that this one needs are among them.
    known: &'a [Option<Vec<Outcome>>],
}

impl Summarizer<'_> {
    fn outcomes(&self, decision: usize) -> Vec<Outcome> {
        let known = match &self.definitions.decisions[decision].logic {
            Logic::Table(table) => self.of_table(*table),
            Logic::Literal(entry) => {
                let outcome = |(when, value)| Outcome {
                    rule: None,
                    when: self.on_outside(when),
                    values: vec![value],
                };
                let mut branches = branches(entry);
                // A condition is null only of inputs that are, which are not counted.
                if let [
                    ..,
                    (negation @ Expression::Not(_), Some(Value::Boolean(false))),
                    (_, Some(Value::Null)),
                ] = &mut branches[..]
                    && !matches!(entry.expression, Expression::If(_))
                {
                    *negation = TRUE;
                    branches.pop();
                }
                Some(branches.into_iter().map(outcome).collect())
            }
            _ => None,
        };
        known.unwrap_or_else(|| {
            vec![Outcome {
                rule: None,
                when: Some(TRUE),
                values: vec![None; self.definitions.output_names(decision).len()],
            }]
        })
    }

    fn of_table(&self, index: usize) -> Option<Vec<Outcome>> {
        let table = &self.definitions.tables[index];
        table.hit_policy.filter(|policy| policy.is_single())?;
        let Reach { can_hit, may_miss } = reach(self.definitions, index);
        let order = table.precedence().map(|groups| groups.concat());
        let is_ordered = order.is_some();
        let mut outcomes = Vec::new();
        for row in order.unwrap_or_else(|| (0..table.rules.len()).collect()) {
            let rule = &table.rules[row];
            if can_hit[row] {
                let tests = table.inputs.iter().zip(&rule.tests);
                outcomes.push(Outcome {
                    rule: Some(row),
                    when: self.conjunction(tests).filter(|_| is_ordered),
                    values: rule.constants(),
                });
            }
        }
        match outcomes.last_mut() {
            Some(last) if !may_miss => last.when = Some(TRUE),
            _ => outcomes.push(Outcome {
                rule: None,
                when: Some(TRUE),
                values: table.default_constants(),
            }),
        }
        Some(outcomes)
    }

    fn conjunction<'a>(
        &self,
        tests: impl Iterator<Item = (&'a Input, &'a Entry)>,
    ) -> Option<Expression> {
        let mut parts = Vec::new();
        for (input, test) in tests.filter(|(_, test)| !test.is_dash()) {
            if (input.value.language, test.language) != (Language::Feel, Language::Feel) {
                return None;
            }
            parts.push(self.on_outside(applied(&test.expression, &input.value.expression))?);
        }
        match parts.len() {
            0 => Some(TRUE),
            1 => parts.pop(),
            _ => Some(Expression::And(parts)),
        }
    }

    /// The condition without the outputs of other decisions. One that tests such an output, and
    /// nothing else, asks which of that decision's outcomes applies.
    fn on_outside(&self, condition: Expression) -> Option<Expression> {
        let is_bound = |name: &&str| self.bindings.contains_key(name);
        if !condition.variables().iter().any(is_bound) {
            return Some(condition);
        }
        let mut open = vec![&condition];
        let (decision, output) = loop {
            let part = open.pop()?;
            match self.definitions.output_read(&self.bindings, part) {
                Some(read) => break read,
                None => open.extend(part.children()),
            }
        };
        let holds_for = |outcome: &Outcome| {
            let value = outcome.values[output].clone()?;
            let mut test = condition.clone();
            test.substitute(&mut |part| {
                let read = self.definitions.output_read(&self.bindings, part);
                (read == Some((decision, output))).then(|| Expression::Literal(value.clone()))
            });
            let test = Some(test).filter(Expression::is_constant)?;
            let truth = evaluate(&test, Language::Feel, &Variables::new()).ok()?;
            Some(Expression::Literal(Value::Boolean(truth.is_true())))
        };
        let outcomes = self.known[decision].as_ref()?;
        let (last, earlier) = outcomes.split_last()?;
        if outcomes.len() > MAX_INLINED_OUTCOMES {
            return None;
        }
        let mut inlined = holds_for(last)?;
        for outcome in earlier.iter().rev() {
            let holds = holds_for(outcome)?;
            if holds != inlined {
                inlined = Expression::If(Box::new([outcome.when.clone()?, holds, inlined]));
            }
        }
        (size(&inlined) <= MAX_INLINED_SIZE).then_some(inlined)
    }
}

fn size(expression: &Expression) -> usize {
    1 + expression.children().into_iter().map(size).sum::<usize>()
}
