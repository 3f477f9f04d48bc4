//! Whether a given partner fits: against a guideline by simulation, or against the service itself
//! by running both.

mod composition;
mod simulation;
mod wiring;

use super::inner_graph::{InnerGraph, InnerState};
use super::interface::{EventId, Service};
use faultline_base::text::listed;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::explicit::StepEdge;
use faultline_check::engine::{Bounded, Budget};
use faultline_check::net::Step;
use indexmap::IndexSet;
use std::rc::Rc;

pub struct MatchResult {
    /// Its elements and its trace are the partner's.
    pub outcome: Outcome,
    /// The run on which it fails. Against a guideline, only the partner has steps.
    pub run: Vec<CompositionStep>,
}

#[derive(Clone, Debug)]
pub enum CompositionStep {
    Service(Step),
    Partner(Step),
}

impl MatchResult {
    fn without_run(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            outcome: Outcome::new(verdict, message),
            run: Vec::new(),
        }
    }

    /// `blamed` are steps of the partner.
    fn mismatch(
        partner: &InnerGraph,
        sentence: String,
        blamed: &[StepEdge],
        run: Vec<CompositionStep>,
    ) -> Self {
        let service = &partner.service;
        let mut trace = Vec::new();
        for step in &run {
            if let CompositionStep::Partner(step) = step {
                trace.push(service.element_id(service.net.label(step).element));
            }
        }
        let elements = partner.elements(blamed).into_iter();
        let outcome = Outcome {
            elements: elements
                .map(|element| service.element_id(element))
                .collect(),
            trace,
            ..Outcome::new(Verdict::Violated, sentence)
        };
        Self { outcome, run }
    }
}

/// Repeats a search for a mismatch on a larger inner graph of the partner, for as long as its cut
/// states stand in the way. `service` is the other side, which a limit may be about.
fn find_mismatch(
    partner: &Rc<Service>,
    service: &Service,
    budget: &Budget,
    mut search: impl FnMut(&InnerGraph) -> Bounded<Option<MatchResult>>,
) -> Option<MatchResult> {
    let mut inner = InnerGraph::explore(partner, budget);
    loop {
        let limit = match search(&inner) {
            Ok(mismatch) => return mismatch,
            Err(limit) => limit,
        };
        let Some(larger) = inner.extended_past(limit, budget) else {
            let limited = if inner.limit() == Some(limit) {
                partner
            } else {
                service
            };
            return Some(MatchResult::without_run(
                Verdict::Unknown,
                limit.reason(&limited.net),
            ));
        };
        inner = larger;
    }
}

/// What a side does in a state in which it gets no further by itself, such as `waits for "Order"`.
fn describe_waiting(side: &InnerGraph, state: InnerState) -> String {
    if side.is_final(state) {
        return "is finished".to_owned();
    }
    if side.silent_successors(state).next().is_some() {
        return "only works by itself".to_owned();
    }
    let awaited: IndexSet<EventId> = side
        .exchanges_from(state)
        .flat_map(|exchange| exchange.awaited())
        .collect();
    if awaited.is_empty() {
        return "is stuck".to_owned();
    }
    let names = awaited.into_iter().map(|event| side.service.quoted(event));
    format!("waits for {}", listed(names, "or"))
}
