//! Suggests variables from the conditions that a diagram has.

use super::condition::{Condition, Operand, number};
use super::paths::{reach, renewals, successors};
use super::resolve::is_conditional;
use super::{Data, Declarations, DeclaredVariable};
use crate::{Model, NodeId};
use std::cmp::Ordering::{self, Equal, Greater, Less};

const MAX_SUGGESTIONS: usize = 30;

#[derive(Default)]
struct Usage {
    name: String,
    /// Enough values to make each comparison both true and false.
    values: Vec<String>,
    /// Whether some way is open for a value that no condition names.
    has_other_way: bool,
    is_ordered: bool,
    readers: Vec<NodeId>,
}

impl Usage {
    fn note(&mut self, relation: &[Ordering], value: &Operand, is_mirrored: bool) {
        let text = format!(
            "{}{}",
            if value.is_subtracted { "-" } else { "" },
            value.text
        );
        let (below, above) = (relation.contains(&Less), relation.contains(&Greater));
        self.has_other_way |= below && above;
        if let Some(bound) = number(&text).filter(|_| below != above) {
            let bound_is_low = (below == relation.contains(&Equal)) != is_mirrored;
            self.values.push(
                (if bound_is_low {
                    bound.floor() + 1.0
                } else {
                    bound.ceil() - 1.0
                })
                .to_string(),
            );
            self.is_ordered = true;
        }
        self.values.push(text);
    }

    fn values(&self) -> String {
        let mut values: Vec<String> = Vec::new();
        for value in &self.values {
            if !values.contains(value) {
                values.push(value.clone());
            }
        }
        if values
            .iter()
            .all(|value| value == "true" || value == "false")
        {
            return "boolean".to_owned();
        }
        let needs_other = !self.is_ordered && (self.has_other_way || values.len() == 1);
        if let Some(mut numbers) = values
            .iter()
            .map(|value| number(value))
            .collect::<Option<Vec<f64>>>()
        {
            numbers.sort_by(f64::total_cmp);
            numbers.extend(
                numbers
                    .last()
                    .filter(|_| needs_other)
                    .map(|last| last + 1.0),
            );
            values = numbers.iter().map(f64::to_string).collect();
        } else if needs_other {
            values.push("other".to_owned());
        }
        super::values::spelled(&values)
    }

    /// The reader from which the most others are ahead, and nearest.
    fn first_reader(&self, model: &Model) -> NodeId {
        let remoteness = |&reader: &NodeId| {
            let ahead = reach(reader, &|node| successors(model, node));
            self.readers
                .iter()
                .map(|other| ahead.get(other).copied().unwrap_or(model.nodes.len()))
                .sum::<usize>()
        };
        self.readers
            .iter()
            .copied()
            .take(20)
            .min_by_key(remoteness)
            .unwrap_or(self.readers[0])
    }
}

impl Declarations {
    /// A declaration for each variable that a condition reads and that is not declared yet.
    pub fn suggestions(&self, model: &Model) -> Vec<DeclaredVariable> {
        let mut usages: Vec<Usage> = Vec::new();
        for (_, flow) in model
            .flows
            .iter_enumerated()
            .filter(|&(id, _)| is_conditional(model, id))
        {
            // Some tools save a flow's label, such as "Yes", as its condition.
            let is_label = |text: &str| {
                !text.contains(['=', '<', '>', '{', '(', '[', '!', '&', '|'])
                    && !text.starts_with("not ")
            };
            let Some(Ok(condition)) = self
                .condition(flow)
                .filter(|text| !is_label(text))
                .map(Condition::parse)
            else {
                continue;
            };
            condition.comparisons(&mut |left, relation, right| {
                let (variable, value, is_mirrored) = match (&left[..], &right[..]) {
                    ([variable], [value]) if variable.is_name && !value.is_name => {
                        (variable, value, false)
                    }
                    ([value], [variable]) if variable.is_name && !value.is_name => {
                        (variable, value, true)
                    }
                    _ => return,
                };
                let is_new = self
                    .variables
                    .iter()
                    .all(|known| known.name != variable.text);
                if is_new
                    && usages.len() < MAX_SUGGESTIONS
                    && usages.iter().all(|usage| usage.name != variable.text)
                {
                    usages.push(Usage {
                        name: variable.text.clone(),
                        ..Usage::default()
                    });
                }
                if let Some(usage) = usages.iter_mut().find(|usage| usage.name == variable.text) {
                    usage.note(relation, value, is_mirrored);
                    usage.has_other_way |= model.nodes[flow.source].default.is_some();
                    if !usage.readers.contains(&flow.source) {
                        usage.readers.push(flow.source);
                    }
                }
            });
        }
        let declare = |usage: &Usage| DeclaredVariable {
            name: usage.name.clone(),
            values: usage.values(),
            first: String::new(),
            sets: renewals(model, usage.first_reader(model)),
        };
        let is_valid = |variable: &DeclaredVariable| {
            Data::resolve(
                Declarations {
                    variables: vec![variable.clone()],
                    ..Declarations::default()
                },
                model,
            )
            .is_ok()
        };
        usages.iter().map(declare).filter(is_valid).collect()
    }
}
