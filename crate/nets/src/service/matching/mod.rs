//! Whether a given partner fits: against a guideline by its annotations, or against the service
//! itself by running both.

mod composition;
mod simulation;

use super::guideline::EventLabel;
use super::inner::{ATTEMPTS, Inner};
use super::interface::{EventId, EventKind, Exchange, Service};
use faultline_base::names::loose;
use faultline_base::text::listed;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::explicit::StepEdge;
use faultline_check::engine::{Bounded, Budget, Limit};
use faultline_check::net::Step;
use std::rc::Rc;

/// The elements and the trace of the outcome are the partner's.
pub struct MatchResult {
    pub outcome: Outcome,
    /// The run on which it fails. Against a guideline, only the partner has steps.
    pub run: Vec<CompositionStep>,
}

#[derive(Clone, Debug)]
pub enum CompositionStep {
    Service(Step),
    Partner(Step),
}

struct Mismatch {
    message: String,
    /// Ids, the most important first.
    elements: Vec<String>,
    run: Vec<CompositionStep>,
}

impl Service {
    /// For each channel, the one of `labels` that it is joined to. A file cannot hold every name as
    /// it is drawn, so case, spaces and punctuation count only where they tell two channels apart.
    fn wiring(&self, labels: &[EventLabel]) -> Vec<Option<EventId>> {
        let find = |name: &str, kind: EventKind| {
            let fitting = || {
                (0..)
                    .zip(labels)
                    .filter(move |(_, label)| label.kind == kind.mirrored())
            };
            let is_taken = |label: &EventLabel| {
                self.channels
                    .iter()
                    .any(|channel| channel.name == label.name)
            };
            let resembles = |(_, label): &(EventId, &EventLabel)| {
                loose(&label.name) == loose(name) && !is_taken(label)
            };
            fitting()
                .find(|(_, label)| label.name == name)
                .or_else(|| fitting().find(resembles))
                .map(|it| it.0)
        };
        self.channels
            .iter()
            .map(|channel| find(&channel.name, channel.kind))
            .collect()
    }

    /// How many of its channels are joined to one of these.
    pub fn shared_channels(&self, labels: &[EventLabel]) -> usize {
        self.wiring(labels).into_iter().flatten().count()
    }
}

/// Searches more of the partner's states for as long as those that were left out stand in the way.
fn search(
    partner: &Rc<Service>,
    budget: &Budget,
    mut attempt: impl FnMut(&Inner) -> Bounded<Option<Mismatch>>,
) -> Result<Option<Mismatch>, (Limit, bool)> {
    let mut attempts = ATTEMPTS.into_iter().peekable();
    loop {
        let inner = Inner::explore(partner, attempts.next().unwrap_or_default(), budget);
        match attempt(&inner) {
            Err(limit) if inner.can_pass(limit) && attempts.peek().is_some() => {}
            found => return found.map_err(|limit| (limit, inner.limit() == Some(limit))),
        }
    }
}

impl MatchResult {
    fn without_run(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            outcome: Outcome::new(verdict, message),
            run: Vec::new(),
        }
    }

    fn failed(
        partner: &Service,
        Mismatch {
            message,
            elements,
            run,
        }: Mismatch,
    ) -> Self {
        let own = run.iter().filter_map(|turn| {
            if let CompositionStep::Partner(step) = turn {
                Some(step)
            } else {
                None
            }
        });
        let trace = own
            .map(|step| {
                partner.net.elements[partner.net.label(step).element]
                    .id
                    .clone()
            })
            .collect();
        Self {
            outcome: Outcome {
                elements,
                trace,
                ..Outcome::new(Verdict::Violated, message)
            },
            run,
        }
    }
}

impl Inner {
    /// The ids of the elements that take these steps.
    fn doers(&self, edges: &[StepEdge]) -> Vec<String> {
        let elements = self.elements(edges).into_iter();
        elements
            .map(|element| self.service.net.elements[element].id.clone())
            .collect()
    }

    /// What a side does in a state in which it cannot move by itself, such as `waits for "Order"`.
    fn waiting(&self, state: u32) -> String {
        let awaited = self.targets(state).map(|link| self.exchange(link));
        let awaited: indexmap::IndexSet<EventId> = awaited
            .flat_map(|it| it.takes.iter().chain(&it.meets))
            .copied()
            .collect();
        match listed(
            awaited.into_iter().map(|event| self.service.quoted(event)),
            "or",
        ) {
            _ if self.is_final(state) => "is finished".to_owned(),
            _ if self
                .targets(state)
                .any(|link| link.exchange == Exchange::SILENT) =>
            {
                "only works by itself".to_owned()
            }
            names if names.is_empty() => "is stuck".to_owned(),
            names => format!("waits for {names}"),
        }
    }
}
