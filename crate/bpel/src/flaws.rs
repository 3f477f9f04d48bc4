//! What is wrong with the text of a process, whatever its runs do.

use super::draw::Drawn;
use super::order::Order;
use super::tree::{Kind, Link, LinkId, Process};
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
    let around = around
        .filter(|(_, it)| it.file == span.file && it.first <= span.first && span.last <= it.last);
    around
        .min_by_key(|(_, it)| it.last - it.first)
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
        own.map_or_else(|| element_at(drawn, link.span), |it| it.2.clone()),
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

pub fn problems(process: &Process, drawn: &Drawn) -> Vec<Problem> {
    let loose = process
        .links
        .iter()
        .filter(|link| link.target.is_none())
        .map(|link| at_link(drawn, link, "has no target"));
    let misplaced = process.activities.iter_enumerated().filter_map(|(id, activity)| {
        let scope = process.handled_scope(id);
        let is_in_catch = || {
            scope
                .and_then(|it| process.scope(it))
                .is_some_and(|it| it.catches.iter().any(|catch| process.holds(catch.body, id)))
        };
        let fault = match (&activity.kind, scope) {
            (Kind::Rethrow, _) if !is_in_catch() => "is in no fault handler, so it has nothing to throw".to_owned(),
            (Kind::Compensate { .. }, None) => {
                "is in no fault, compensation or termination handler, so it does nothing".to_owned()
            }
            (Kind::Compensate { target: Some(target) }, Some(scope)) => {
                let inner = process.inner_scopes(scope).into_iter().map(|it| &process.activities[it]);
                let invokes = process.within(scope).map(|it| &process.activities[it]).filter(|it| it.tag == "invoke");
                inner.chain(invokes).all(|it| it.name != *target).then_some(())?;
                format!("names \"{target}\", which is no scope directly inside the one that it belongs to")
            }
            _ => return None,
        };
        let message = format!("The <{}> in line {} {fault}.", activity.tag, activity.span.first);
        Some(Problem::new(element_at(drawn, activity.span), message))
    });
    loose.chain(misplaced).collect()
}

pub fn unsupported(process: &Process, drawn: &Drawn) -> Vec<Problem> {
    let unknown = process
        .activities
        .iter()
        .filter(|activity| matches!(activity.kind, Kind::Unknown));
    let problem = |it: &super::tree::Activity| {
        let message = format!(
            "The extension <{}> (line {}) holds activities, and Faultline does not know how it runs them.",
            it.tag, it.span.first
        );
        Problem::new(element_at(drawn, it.span), message)
    };
    unknown.map(problem).collect()
}
