//! Gives the classifier the tests of a table, and those of the decisions whose outputs it reads.

use crate::names::{Bindings, applied};
use crate::summary::branches;
use crate::temporal::{Scale, constructor_argument};
use crate::{BaseType, Definitions, Logic, Table};
use faultline_base::text::quoted;
use faultline_expression::classes::{Classifier, ConditionId, OperandId};
use faultline_expression::{Expression, Language, Value};
use rustc_hash::FxHashMap;

/// Past these, further decisions that a table needs are taken to give any value.
const MAX_GIVERS: usize = 50;
const MAX_GIVING_RULES: usize = 5_000;

/// What a column reads.
pub struct Column {
    pub operand: OperandId,
    pub base: BaseType,
    pub scale: Option<Scale>,
    pub allowed: Vec<ConditionId>,
}

/// An output of another decision, or its whole result.
pub struct Feed {
    pub decision: usize,
    pub output: Option<usize>,
    /// Of the variable that stands for it. No variable from outside can have it.
    pub name: String,
    pub operand: Option<OperandId>,
}

/// A decision whose outputs are read, as a list in which the first branch that holds decides.
pub struct Giver {
    pub decision: usize,
    pub branches: Vec<Branch>,
}

pub struct Branch {
    pub conditions: Vec<ConditionId>,
    pub values: Vec<Option<Value>>,
}

pub struct Collected {
    pub classifier: Classifier,
    /// The table's own come first.
    pub columns: Vec<Column>,
    /// For each rule, the condition of each test.
    pub rules: Vec<Vec<ConditionId>>,
    pub feeds: Vec<Feed>,
    pub givers: Vec<Giver>,
}

pub fn collect(definitions: &Definitions, index: usize) -> Collected {
    let mut collector = Collector {
        definitions,
        bindings: Bindings::default(),
        collected: Collected {
            classifier: Classifier::default(),
            columns: Vec::new(),
            rules: Vec::new(),
            feeds: Vec::new(),
            givers: Vec::new(),
        },
    };
    let table = &definitions.tables[index];
    // Within other logic, a name may be a local one.
    if matches!(definitions.decisions[table.decision].logic, Logic::Table(own) if own == index) {
        collector.bindings = definitions.bindings(table.decision);
    }
    collector.collected.rules = collector.table(table);
    collector.givers();
    collector.name_given_values();
    collector.collected
}

struct Collector<'a> {
    definitions: &'a Definitions,
    /// Of the decision whose expressions are being collected.
    bindings: Bindings<'a>,
    collected: Collected,
}

impl Collector<'_> {
    fn feed_name(&mut self, decision: usize, output: Option<usize>) -> String {
        let feeds = &mut self.collected.feeds;
        let is_same = |feed: &&Feed| (feed.decision, feed.output) == (decision, output);
        if let Some(known) = feeds.iter().find(is_same) {
            return known.name.clone();
        }
        let giver = &self.definitions.decisions[decision];
        let own = output.map(|output| self.definitions.output_names(decision)[output]);
        let part = own.filter(|&own| own != giver.variable);
        let mut name = format!(
            "{} of {}",
            part.unwrap_or("the result"),
            quoted(&giver.name)
        );
        while feeds.iter().any(|feed| feed.name == name) {
            name.push('\'');
        }
        feeds.push(Feed {
            decision,
            output,
            name: name.clone(),
            operand: None,
        });
        name
    }

    /// With a variable of its own for each result of another decision, however it is spelled here.
    fn resolved(&mut self, expression: &Expression) -> Expression {
        let mut expression = expression.clone();
        if self.bindings.is_empty() {
            return expression;
        }
        expression.substitute(&mut |part| {
            let (decision, output) =
                match (self.definitions.output_read(&self.bindings, part), part) {
                    (Some((decision, output)), _) => (decision, Some(output)),
                    (None, Expression::Variable(name)) => {
                        (self.bindings.get(&**name)?.decision, None)
                    }
                    _ => return None,
                };
            Some(Expression::Variable(self.feed_name(decision, output)))
        });
        expression
    }

    fn table(&mut self, table: &Table) -> Vec<Vec<ConditionId>> {
        let mut rules = vec![Vec::new(); table.rules.len()];
        for (index, input) in table.inputs.iter().enumerate() {
            let written = &input.value.expression;
            let converted = constructor_argument(written).filter(|_| input.scale.is_some());
            let mut value = self.resolved(converted.unwrap_or(written));
            if input.value.language != Language::Feel && !value.is_constant() {
                // Its parts have the meaning of another language than the tests around it.
                value = Expression::Opaque(input.value.text.clone(), vec![value]);
            }
            // Places on a scale are other values than the variable's own.
            let scope = input.scale.map_or(0, Scale::number);
            let operand = self.collected.classifier.operand(&value, scope);
            let base = input.value_type.base;
            if input.scale.is_some() || base == BaseType::Integer {
                self.collected.classifier.restrict_to_whole_numbers(operand);
            }
            let mut condition = |test: &Expression, language: Language| {
                let test = match input.scale {
                    Some(scale) => scale.lower(test),
                    None => self.resolved(test),
                };
                let classifier = &mut self.collected.classifier;
                classifier.condition_in(&applied(&test, &value), language, &|_| scope)
            };
            let mut known: FxHashMap<_, (&Expression, ConditionId)> = FxHashMap::default();
            for (rule, conditions) in table.rules.iter().zip(&mut rules) {
                let test = &rule.tests[index];
                let key = (&test.text, test.language);
                conditions.push(match known.get(&key) {
                    Some(&(expression, same)) if *expression == test.expression => same,
                    _ => {
                        let new = condition(&test.expression, test.language);
                        known.insert(key, (&test.expression, new));
                        new
                    }
                });
            }
            let bounds = input.scale.and_then(Scale::bounds);
            let allowed = input.value_type.allowed.iter().chain(&bounds);
            let allowed = allowed
                .map(|test| condition(test, Language::Feel))
                .collect();
            self.collected.columns.push(Column {
                operand,
                base: input.scale.map_or(base, |_| BaseType::Integer),
                scale: input.scale,
                allowed,
            });
        }
        rules
    }

    /// Each may add further feeds.
    fn givers(&mut self) {
        let mut rules_left = MAX_GIVING_RULES;
        let mut next = 0;
        while let Some(feed) = self.collected.feeds.get(next) {
            next += 1;
            let (decision, givers) = (feed.decision, &self.collected.givers);
            let table = self.definitions.table_of(decision);
            let size = table.map_or(0, |table| table.rules.len());
            let is_known = givers.iter().any(|giver| giver.decision == decision);
            if feed.output.is_none() || is_known || givers.len() == MAX_GIVERS || size > rules_left
            {
                continue;
            }
            rules_left -= size;
            self.bindings = self.definitions.bindings(decision);
            if let Some(branches) = self.branches(decision) {
                self.collected.givers.push(Giver { decision, branches });
            }
        }
    }

    fn branches(&mut self, decision: usize) -> Option<Vec<Branch>> {
        if let Logic::Literal(entry) = &self.definitions.decisions[decision].logic {
            let branch = |(condition, value)| {
                let condition = self.resolved(&condition);
                let classifier = &mut self.collected.classifier;
                Branch {
                    conditions: vec![classifier.condition(&condition, Language::Feel)],
                    values: vec![value],
                }
            };
            return Some(branches(entry).into_iter().map(branch).collect());
        }
        let table = self.definitions.table_of(decision)?;
        table.hit_policy.filter(|policy| policy.is_single())?;
        let order = table.precedence()?.concat();
        let mut conditions = self.table(table);
        let branch = |row: usize| Branch {
            conditions: std::mem::take(&mut conditions[row]),
            values: table.rules[row].constants(),
        };
        let mut branches: Vec<Branch> = order.into_iter().map(branch).collect();
        branches.push(Branch {
            conditions: Vec::new(),
            values: table.default_constants(),
        });
        Some(branches)
    }

    fn name_given_values(&mut self) {
        let Collected {
            classifier,
            feeds,
            givers,
            ..
        } = &mut self.collected;
        for feed in feeds {
            let operand = classifier.operand(&Expression::Variable(feed.name.clone()), 0);
            feed.operand = Some(operand);
            let giver = givers.iter().find(|giver| giver.decision == feed.decision);
            let (Some(giver), Some(output)) = (giver, feed.output) else {
                continue;
            };
            for value in giver
                .branches
                .iter()
                .flat_map(|branch| &branch.values[output])
            {
                classifier.name_value(operand, value);
            }
        }
    }
}
