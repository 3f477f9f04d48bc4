//! What the page shows of a diagram's data.

use super::conditions::{Invalidity, Reading, is_conditional};
use super::tie::likely_ties;
use super::{Data, Declarations, DeclaredVariable, Variable};
use crate::{FlowId, Model, Node};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct DataOverview {
    pub declarations: Declarations,
    pub variables: Vec<Variable>,
    pub suggestions: Vec<DeclaredVariable>,
    /// The ids of gateways that seem meant to agree.
    pub ties: Vec<(String, String)>,
    pub choices: Vec<ChoiceSummary>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct ChoiceSummary {
    pub node: String,
    pub branches: Vec<BranchSummary>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BranchSummary {
    pub flow: String,
    pub target: String,
    pub is_default: bool,
    /// The condition that applies, and the diagram's own. Each is empty if there is none.
    pub text: String,
    pub own: String,
    /// The variables that the condition reads, by their place in the list.
    pub reads: Vec<usize>,
    /// Why the condition stays a free choice.
    pub problem: Option<String>,
}

fn branch(model: &Model, data: &Data, id: FlowId) -> BranchSummary {
    let flow = &model.flows[id];
    let text = data
        .declarations
        .condition(flow)
        .filter(|_| is_conditional(model, id));
    let reading = data.conditions.flows.get(id);
    let expression = reading.and_then(Reading::expression);
    let names = expression
        .map(|(expression, _)| expression.variables())
        .unwrap_or_default();
    let reads = names
        .into_iter()
        .filter_map(|name| data.variable(name))
        .collect();
    let problem = match reading {
        Some(Reading::Unreadable(error) | Reading::Invalid(Invalidity::Syntax(error))) => {
            Some(error.message.clone())
        }
        Some(Reading::Invalid(_)) => Some("It is never true or false.".to_owned()),
        Some(Reading::Words) if text.is_some() => {
            Some("These are words, and no expression.".to_owned())
        }
        _ => None,
    };
    BranchSummary {
        flow: flow.id.clone(),
        target: model.nodes[flow.target].id.clone(),
        is_default: model.nodes[flow.source].default == Some(id),
        text: text.unwrap_or_default().to_owned(),
        own: flow
            .condition
            .as_deref()
            .unwrap_or_default()
            .trim()
            .to_owned(),
        reads,
        problem,
    }
}

impl DataOverview {
    pub fn new(model: &Model, data: &Data) -> Self {
        let is_choice = |node: &&Node| {
            let is_split = node.gateway().is_some() && node.outgoing.len() > 1;
            let is_guided = |&flow: &FlowId| {
                is_split || data.declarations.condition(&model.flows[flow]).is_some()
            };
            node.outgoing
                .iter()
                .any(|flow| is_conditional(model, *flow) && is_guided(flow))
        };
        let choice = |node: &Node| ChoiceSummary {
            node: node.id.clone(),
            branches: node
                .outgoing
                .iter()
                .map(|&flow| branch(model, data, flow))
                .collect(),
        };
        Self {
            declarations: data.declarations.clone(),
            variables: data.variables.clone(),
            suggestions: data.suggestions(model),
            ties: likely_ties(model, data),
            choices: model.nodes.iter().filter(is_choice).map(choice).collect(),
        }
    }
}
