//! Ties two choices that must agree to one variable.

use super::paths::{messages, reach, renewals, successors};
use super::{Data, Declarations, DeclaredCondition, DeclaredVariable, Variable};
use crate::{FlowId, Gateway, Model, NodeId};
use faultline_base::names::loose;
use faultline_base::scan::quote;
use faultline_base::{Error, Result};
use rustc_hash::FxHashMap;

/// Looking for pairs takes time in the square of the choices.
const MAX_CHOICES: usize = 60;

struct Choice<'a> {
    gateway: NodeId,
    flows: &'a [FlowId],
    /// The nodes that only one branch leads to, with that branch.
    branch_of: FxHashMap<NodeId, Option<usize>>,
}

impl<'a> Choice<'a> {
    fn at(model: &'a Model, gateway: NodeId) -> Option<Self> {
        let flows = &model.nodes[gateway].outgoing[..];
        if model.nodes[gateway].gateway() != Some(Gateway::Exclusive)
            || !(2..=MAX_CHOICES).contains(&flows.len())
        {
            return None;
        }
        let mut branch_of = FxHashMap::default();
        for (branch, &flow) in flows.iter().enumerate() {
            let onward = |node: NodeId| {
                if node == gateway {
                    Vec::new()
                } else {
                    successors(model, node)
                }
            };
            for node in reach(model.flows[flow].target, &onward).into_keys() {
                branch_of
                    .entry(node)
                    .and_modify(|only| *only = None)
                    .or_insert(Some(branch));
            }
        }
        Some(Self {
            gateway,
            flows,
            branch_of,
        })
    }

    /// The pairs of branches, one of each choice, between which a message goes.
    fn links(&self, other: &Choice, model: &Model) -> Vec<(usize, usize)> {
        let link = |own: NodeId, theirs: NodeId| {
            Some((
                (*self.branch_of.get(&own)?)?,
                (*other.branch_of.get(&theirs)?)?,
            ))
        };
        messages(model)
            .filter_map(|(sender, receiver)| link(sender, receiver).or(link(receiver, sender)))
            .collect()
    }

    /// For each branch, the other choice's branch that it exchanges a message with, else the one
    /// with the same label, else the first that is left.
    fn partners(&self, other: &Choice, model: &Model) -> Vec<usize> {
        let label = |choice: &Choice, branch: usize| loose(&model.flows[choice.flows[branch]].name);
        let all = || {
            (0..self.flows.len())
                .flat_map(|own| (0..other.flows.len()).map(move |theirs| (own, theirs)))
        };
        let alike = all().filter(|&(own, theirs)| {
            !label(self, own).is_empty() && label(self, own) == label(other, theirs)
        });
        let mut partners = vec![usize::MAX; self.flows.len()];
        // Two questions may be opposites, such as "Accepted?" and "Rejected?", so messages say more
        // than labels.
        for (own, theirs) in self
            .links(other, model)
            .into_iter()
            .chain(alike)
            .chain(all())
        {
            if partners[own] == usize::MAX && !partners.contains(&theirs) {
                partners[own] = theirs;
            }
        }
        partners
    }
}

/// The words of a name, in lower case.
fn words(name: &str) -> String {
    let words = name
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words
        .take(6)
        .collect::<Vec<&str>>()
        .join(" ")
        .to_lowercase()
}

fn unused(wanted: String, is_taken: &dyn Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number: usize| format!("{wanted}_{number}"));
    std::iter::once(wanted.clone())
        .chain(numbered)
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}

/// The ids of the pairs of free choices that seem meant to agree: they have the same name, or their
/// branches exchange messages.
pub fn likely_ties(model: &Model, data: &Data) -> Vec<(String, String)> {
    let is_free = |&node: &NodeId| {
        !model.nodes[node]
            .outgoing
            .iter()
            .any(|&flow| data.is_read(model, flow))
    };
    let choices: Vec<Choice> = model
        .nodes
        .indices()
        .filter(is_free)
        .filter_map(|node| Choice::at(model, node))
        .take(MAX_CHOICES)
        .collect();
    let pairs = choices
        .iter()
        .enumerate()
        .flat_map(|(at, a)| choices[at + 1..].iter().map(move |b| (a, b)));
    let likely = pairs.filter(|(a, b)| {
        let (one, other) = (&model.nodes[a.gateway], &model.nodes[b.gateway]);
        let have_same_name = !loose(&one.name).is_empty() && loose(&one.name) == loose(&other.name);
        a.flows.len() == b.flows.len()
            && (have_same_name || (one.process != other.process && !a.links(b, model).is_empty()))
    });
    likely
        .map(|(a, b)| {
            (
                model.nodes[a.gateway].id.clone(),
                model.nodes[b.gateway].id.clone(),
            )
        })
        .collect()
}

impl Declarations {
    /// Adds a variable with a value for each branch, and conditions that make both gateways follow
    /// it.
    pub fn tie(&mut self, model: &Model, ids: [&str; 2]) -> Result<()> {
        let choice = |id: &str| Choice::at(model, model.nodes.position(|node| node.id == id)?);
        let (Some(mut first), Some(mut second)) =
            (choice(ids[0]), choice(ids[1]).filter(|_| ids[0] != ids[1]))
        else {
            return Err(Error::new(
                "Only two different exclusive gateways that each have a choice can be tied.",
            ));
        };
        if first.flows.len() != second.flows.len() {
            return Err(Error::new(
                "These choices have different numbers of branches. Add a variable, and give their flows conditions.",
            ));
        }
        let onward = |node: NodeId| {
            let receivers = messages(model)
                .filter(|message| message.0 == node)
                .map(|message| message.1);
            successors(model, node)
                .into_iter()
                .chain(receivers)
                .collect()
        };
        let distance = |from: &Choice, to: &Choice| {
            reach(from.gateway, &onward)
                .get(&to.gateway)
                .copied()
                .unwrap_or(usize::MAX)
        };
        if distance(&second, &first) < distance(&first, &second) {
            std::mem::swap(&mut first, &mut second);
        }

        let names = [&first, &second]
            .map(|choice| words(&model.nodes[choice.gateway].name).replace(' ', "_"));
        let name = names
            .into_iter()
            .find(|name| Variable::is_usable_name(name))
            .unwrap_or_else(|| "choice".to_owned());
        let name = unused(name, &|name| {
            self.variables.iter().any(|variable| variable.name == name)
        });
        let mut values: Vec<String> = Vec::new();
        for (&own, partner) in first.flows.iter().zip(first.partners(&second, model)) {
            let flows = [&model.flows[own], &model.flows[second.flows[partner]]];
            let labels = [
                &flows[0].name,
                &model.nodes[flows[0].target].name,
                &flows[1].name,
            ]
            .map(|label| words(label));
            let label = labels
                .into_iter()
                .find(|label| !label.is_empty())
                .unwrap_or_else(|| "branch".to_owned());
            let value = unused(label, &|value| values.iter().any(|known| known == value));
            for flow in flows {
                self.conditions
                    .retain(|condition| condition.flow != flow.id);
                self.conditions.push(DeclaredCondition {
                    flow: flow.id.clone(),
                    text: format!("{name} = {}", quote(&value)),
                });
            }
            values.push(value);
        }
        self.variables.push(DeclaredVariable {
            name,
            values: super::values::spelled(&Vec::from_iter(
                values.iter().map(faultline_expression::Value::text),
            )),
            first: String::new(),
            sets: renewals(model, first.gateway),
        });
        Ok(())
    }
}
