//! Puts a repair in words. The model is the one before the repair.

use super::{AfterTimeout, Attachment, Repair, reads_conditions};
use faultline_base::text::listed;
use faultline_bpmn::{FlowId, Gateway, Model, NodeId};

impl Repair {
    /// What to do, in lower case and without a full stop.
    pub fn title(&self, model: &Model) -> String {
        let phrase = |node: &NodeId| model.phrase(*node);
        let target_of = |flow: &FlowId| model.phrase(model.flows[*flow].target);
        match self {
            Self::Retype { gateway, to } => {
                format!("change {} to {} gateway", phrase(gateway), adjective(*to))
            }
            Self::Join { before, kind, .. } => {
                let role = match kind {
                    Gateway::Exclusive => "merge",
                    _ => "join",
                };
                format!("add {} {role} before {}", adjective(*kind), phrase(before))
            }
            Self::Reconnect(attachments) => match &attachments[..] {
                [one] => format!("reconnect the loose flow {}", route(model, one)),
                all => format!("reconnect {} loose flows", all.len()),
            },
            Self::Connect { source, target } => {
                format!("add a flow from {} to {}", phrase(source), phrase(target))
            }
            Self::DeleteDuplicate { source, flow } => format!(
                "delete the duplicate flow from {} to {}",
                phrase(source),
                target_of(flow)
            ),
            Self::Attach { event, host } => format!("attach {} to {}", phrase(event), phrase(host)),
            Self::Default { source, flow } => {
                let source = phrase(source);
                match flow.as_ref().map(target_of) {
                    None => format!("add a default flow from {source} to a new end event"),
                    Some(target) => {
                        format!("make the flow to {target} the default flow of {source}")
                    }
                }
            }
            Self::Timeout { wait, .. } => format!("add a timeout to {}", phrase(wait)),
        }
    }

    /// A sentence on what comes of it.
    pub fn effect(&self, model: &Model) -> String {
        match self {
            Self::Retype { gateway, to } => retyping_effect(model, *gateway, *to),
            Self::Join { flows, kind, .. } => {
                let source_of = |&flow: &FlowId| model.phrase(model.flows[flow].source);
                let sources = listed(flows.iter().map(source_of), "and");
                format!("It takes the paths from {sources}, and {}.", joining(*kind))
            }
            Self::Reconnect(attachments) if attachments.len() == 1 => {
                "It then counts in every run.".to_owned()
            }
            Self::Reconnect(attachments) => {
                let routes = attachments.iter().map(|flow| route(model, flow));
                format!("They then lead {}.", listed(routes, "and"))
            }
            Self::Connect { target, .. } => {
                format!("A run can then reach {}.", model.phrase(*target))
            }
            Self::DeleteDuplicate { .. } => "The other one stays.".to_owned(),
            Self::Attach { .. } => {
                "It then interrupts that activity, on whose border it is drawn.".to_owned()
            }
            Self::Default { flow: None, .. } => {
                "Where no condition is true, this path then ends.".to_owned()
            }
            Self::Default { flow: Some(_), .. } => {
                "It loses its condition, and is taken where no other is true.".to_owned()
            }
            Self::Timeout { then, .. } => {
                let sequel = match then {
                    AfterTimeout::GoOn => "the process goes on without it",
                    AfterTimeout::End => "this path ends",
                };
                format!("If nothing comes in time, {sequel}.")
            }
        }
    }
}

fn route(model: &Model, flow: &Attachment) -> String {
    let [source, target] = [flow.source, flow.target].map(|end| model.phrase(end));
    format!("from {source} to {target}")
}

fn retyping_effect(model: &Model, gateway: NodeId, to: Gateway) -> String {
    let node = &model.nodes[gateway];
    let mut roles = Vec::new();
    if node.incoming.len() > 1 {
        roles.push(joining(to));
    }
    if node.outgoing.len() > 1 {
        roles.push(splitting(to));
    }
    let mut effect = format!("It then {}.", listed(roles, "and"));
    let is_conditional = |&flow: &FlowId| model.flows[flow].condition.is_some();
    if !reads_conditions(to) && node.outgoing.iter().any(is_conditional) {
        effect += " The conditions on its paths are removed.";
    }
    effect
}

/// With its article.
fn adjective(kind: Gateway) -> &'static str {
    match kind {
        Gateway::Exclusive => "an exclusive",
        Gateway::Parallel => "a parallel",
        Gateway::Inclusive => "an inclusive",
        Gateway::Complex => "a complex",
        Gateway::EventBased { .. } => "an event-based",
    }
}

fn joining(kind: Gateway) -> &'static str {
    match kind {
        Gateway::Parallel => "waits for all of its paths",
        Gateway::Inclusive | Gateway::Complex => "waits for just the paths that were started",
        _ => "lets each path through as it comes",
    }
}

fn splitting(kind: Gateway) -> &'static str {
    match kind {
        Gateway::Exclusive => "takes just one path",
        Gateway::Parallel => "starts all of its paths",
        Gateway::Inclusive | Gateway::Complex => "starts one or more of its paths",
        Gateway::EventBased { .. } => "takes the path whose event comes first",
    }
}
