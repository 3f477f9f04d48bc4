//! A decision, tried on what is known of its inputs where some values are not.

use super::trial::{Trial, rules_in_words, set, trial};
use faultline_base::text::listed;
use faultline_decision::{Candidates, Definitions};
use faultline_expression::{Comparison, Expression, Failure, Scope, Value, Variables};

/// What is known of the variables from outside.
#[derive(Default)]
pub(super) struct Inputs {
    values: Variables,
    /// Conditions in FEEL that hold. Each value is among them too.
    pub facts: Vec<Expression>,
    given: Vec<Vec<String>>,
}

impl Inputs {
    pub fn give(&mut self, path: &[&str], value: Value) {
        set(&mut self.values, path, value.clone());
        self.given
            .push(path.iter().map(|&key| key.to_owned()).collect());
        let (own, value) = (path_expression(path), Expression::Literal(value));
        self.facts
            .push(Expression::compare(Comparison::Equal, own, value));
    }

    pub fn has(&self, path: &[&str]) -> bool {
        let holds =
            |given: &Vec<String>| given.len() <= path.len() && given[..] == path[..given.len()];
        self.given.iter().any(holds)
    }
}

pub(super) fn path_expression(path: &[&str]) -> Expression {
    let root = Expression::Variable(path[0].to_owned());
    let into = |whole, key: &&str| Expression::Member(Box::new(whole), (*key).to_owned());
    path[1..].iter().fold(root, into)
}

/// A variable is unknown unless all that is read of it is known, since a missing key is null.
struct KnownOnly<'a> {
    values: &'a Variables,
    open: &'a [Vec<&'a str>],
}

impl Scope for KnownOnly<'_> {
    fn variable(&self, name: &str) -> Result<Option<Value>, Failure> {
        if self.open.iter().any(|path| path[0] == name) {
            return Err(Failure::Unknown);
        }
        self.values.variable(name)
    }
}

/// `fits` tells whether the decision may have given these outputs, of which those that are constant
/// have a value.
pub(super) fn partial_trial(
    file: &Definitions,
    decision: usize,
    inputs: &Inputs,
    fits: &dyn Fn(&[Option<Value>]) -> bool,
) -> Trial {
    let mut open = file.outside_paths(decision);
    open.retain(|path| !inputs.has(path));
    let scope = KnownOnly {
        values: &inputs.values,
        open: &open,
    };
    let evaluation = file.evaluate(decision, &scope);
    let mut trial = trial(file, decision, &evaluation);
    if open.is_empty() || evaluation.result != Err(Failure::Unknown) {
        return trial;
    }
    let names = Vec::from_iter(open.iter().map(|path| path.join(".")));
    trial.message = format!("The result depends on {}.", listed(names, "and"));
    let mut own = evaluation.tables.iter().zip(&mut trial.tables);
    let own = own.find(|(hits, _)| file.tables[hits.table].decision == decision);
    let (Some(table), Some((hits, shown))) = (file.table_of(decision), own) else {
        return trial;
    };
    let Candidates {
        mut rules,
        mut may_miss,
    } = file.candidates(hits.table, &inputs.facts);
    rules.retain(|row| shown.possible.contains(row));
    if table.hit_policy.is_some_and(|policy| policy.is_single()) {
        rules.retain(|&row| fits(&table.rules[row].constants()));
        may_miss &= fits(&table.default_constants());
    }
    let words = rules_in_words(&rules);
    trial.message = match rules.len() {
        0 => "No rule matches.".to_owned(),
        1 if !may_miss => format!("{words} hits."),
        1 => format!("{words} is the only one that can still hit."),
        _ => format!("{words} can still hit."),
    };
    if rules.len() == 1 && !may_miss {
        shown.hit = std::mem::take(&mut rules);
    }
    shown.possible = rules;
    trial
}
