//! What is wrong with the text of a process, whatever its runs do.

use super::draw::Drawn;
use super::order::Order;
use super::tree::{Activity, ActivityId, Kind, Link, LinkId, Process};
use faultline_base::text::listed;
use faultline_bpmn::{Problem, Span};

/// The element that shows these lines most closely.
fn element_at(drawn: &Drawn, span: Span) -> String {
    let model = &drawn.model;
    let ids = model
        .nodes
        .iter()
        .map(|node| &node.id)
        .chain(model.pools.iter().map(|pool| &pool.id));
    let around = ids.filter_map(|id| Some((id, model.source_map.origins.get(id)?)));
    let around = around.filter(|(_, lines)| {
        lines.file == span.file && lines.first <= span.first && span.last <= lines.last
    });
    around
        .min_by_key(|(_, lines)| lines.last - lines.first)
        .map(|(id, _)| id.clone())
        .unwrap_or_default()
}

fn at_link(drawn: &Drawn, link: &Link, fault: &str) -> Problem {
    let message = format!(
        "The link \"{}\" (line {}) {fault}.",
        link.name, link.span.first
    );
    let own = drawn
        .links
        .iter()
        .find(|(span, name, _)| (*span, name) == (link.span, &link.name));
    Problem::new(
        own.map_or_else(|| element_at(drawn, link.span), |(_, _, id)| id.clone()),
        message,
    )
}

/// The links that never get a status: each group that wait on each other, and each that has no
/// source.
pub fn undecided(process: &Process, order: &Order, drawn: &Drawn) -> Vec<Vec<Problem>> {
    let in_cycle = |cycle: &Vec<LinkId>, own: LinkId| {
        let others = cycle
            .iter()
            .filter(|&&other| other != own)
            .map(|&other| format!("\"{}\"", process.links[other].name));
        let reason = match listed(others, "and") {
            others if others.is_empty() => {
                "waits for itself: its source cannot end before its target starts".to_owned()
            }
            others => format!(
                "waits for {others} and is waited for in turn, so their targets can never start"
            ),
        };
        at_link(drawn, &process.links[own], &reason)
    };
    let cycles = order
        .cycles
        .iter()
        .map(|cycle| cycle.iter().map(|&link| in_cycle(cycle, link)).collect());
    let loose = process
        .links
        .iter()
        .filter(|link| link.source.is_none() && link.target.is_some());
    cycles
        .chain(loose.map(|link| {
            vec![at_link(
                drawn,
                link,
                "has no source, so its target waits forever",
            )]
        }))
        .collect()
}

/// Links without a target, and activities that stand where they mean nothing.
pub fn problems(process: &Process, drawn: &Drawn) -> Vec<Problem> {
    let mut problems = Vec::new();
    for link in process.links.iter().filter(|link| link.target.is_none()) {
        problems.push(at_link(drawn, link, "has no target"));
    }
    for (id, activity) in process.activities.iter_enumerated() {
        if let Some(reason) = misplacement(process, id) {
            let message = format!(
                "The <{}> in line {} {reason}.",
                activity.tag, activity.span.first
            );
            problems.push(Problem::new(element_at(drawn, activity.span), message));
        }
    }
    problems
}

fn misplacement(process: &Process, id: ActivityId) -> Option<String> {
    match &process.activities[id].kind {
        Kind::Rethrow if !is_in_fault_handler(process, id) => {
            Some("is in no fault handler, so it has nothing to throw".to_owned())
        }
        Kind::Compensate { target } => match (process.handled_scope(id), target) {
            (None, _) => Some(
                "is in no fault, compensation or termination handler, so it does nothing"
                    .to_owned(),
            ),
            (Some(scope), Some(target)) if !can_be_compensated(process, scope, target) => {
                Some(format!(
                    "names \"{target}\", which is no scope directly inside the one that it belongs to"
                ))
            }
            _ => None,
        },
        _ => None,
    }
}

fn is_in_fault_handler(process: &Process, id: ActivityId) -> bool {
    let Some(scope) = process
        .handled_scope(id)
        .and_then(|scope| process.scope(scope))
    else {
        return false;
    };
    scope
        .catches
        .iter()
        .any(|catch| process.contains(catch.body, id))
}

/// An `invoke` is a scope of its own, also if it states no handler.
fn can_be_compensated(process: &Process, scope: ActivityId, name: &str) -> bool {
    let invokes = process
        .subtree(scope)
        .filter(|&id| process.activities[id].tag == "invoke");
    let mut targets = process.child_scopes(scope).into_iter().chain(invokes);
    targets.any(|id| process.activities[id].name == name)
}

pub fn unsupported(process: &Process, drawn: &Drawn) -> Vec<Problem> {
    let unknown = process
        .activities
        .iter()
        .filter(|activity| matches!(activity.kind, Kind::Unknown));
    let problem = |extension: &Activity| {
        let message = format!(
            "The extension <{}> (line {}) holds activities, and Faultline does not know how it runs them.",
            extension.tag, extension.span.first
        );
        Problem::new(element_at(drawn, extension.span), message)
    };
    unknown.map(problem).collect()
}
