//! Partners that are given: in a file, in the same diagram, or played by the user.

use super::{ServiceStudy, Subject, pools, serving_pools};
use crate::checks::{CheckId, CheckReport};
use crate::stepper::{Decision, resolve};
use crate::{Document, InputKind};
use faultline_base::{Error, Result};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::net::Step;
use faultline_executor::decode;
use faultline_nets::service::{
    ChannelGrouping, CompositionStep, EventKind, MatchResult, PoolSplit, Service, ServiceAnalysis,
    UnsafeStep,
};
use serde::Serialize;
use std::rc::Rc;

/// Whether a partner matches. The elements and the trace are the partner's.
#[derive(Clone, Debug, Serialize)]
pub struct MatchReport {
    /// Its steps are of the document, and are there only for a partner that is drawn in it.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The run on which it fails, in words.
    pub run: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct PartnerAdvice {
    /// Each message that the partner can send.
    pub messages: Vec<MessageSafety>,
    /// For each move, in the order of the view. One that needs no partner has none.
    pub moves: Vec<Option<MessageSafety>>,
    /// Since when and why the partner has left the guideline.
    pub lost: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct MessageSafety {
    pub name: String,
    /// Why it is not safe to send now.
    pub risk: Option<String>,
}

impl ServiceStudy<'_> {
    pub(super) fn split_with_drawn_partner(&self) -> Option<&PoolSplit> {
        let split = self.search.split.as_ref()?;
        split.has_drawn_partner().then_some(split)
    }

    /// Takes all other pools of the diagram together as the partner.
    pub fn match_drawn(&self) -> Result<MatchReport> {
        let document = self.document;
        let Document { data, options, .. } = document;
        let Some(split) = self.split_with_drawn_partner() else {
            return Err(Error::new(
                "The partner is not drawn in full: some message ends at a black box.",
            ));
        };
        let partner = Rc::new(split.partner(data, options)?.without_silent_replicas());
        let result = match document.unsupported() {
            Some(unknown) => without_run(unknown),
            None => {
                let service = split.optional_service(data, options)?;
                ServiceAnalysis::new(service, self.query.terms, document.budget())?
                    .matches(&partner)
            }
        };
        let mut report = self.in_words(&partner, &result);
        let steps = self.steps_in_document(Some(&partner), &result.run);
        report.outcome.steps = steps.unwrap_or_default();
        Ok(report)
    }

    /// Of a collaboration, the pool is taken that has the most channels in common with the service.
    pub fn match_partner(&mut self, other: &Document) -> Result<MatchReport> {
        let labels = match &self.search.subject {
            Subject::Service(analysis) => analysis.service.labels(),
            Subject::Guideline(given) => given.labels.clone(),
        };
        let mut partner = as_partner(other, None)?;
        for pool in serving_pools(other) {
            let candidate = as_partner(other, Some(&pool.id))?;
            if candidate.shared_channels(&labels) > partner.shared_channels(&labels) {
                partner = candidate;
            }
        }
        let partner = Rc::new(partner.without_silent_replicas());
        let unsupported = self.document.unsupported().or(other.unsupported());
        let result = match (unsupported, &mut self.search.subject) {
            (Some(unknown), _) => without_run(unknown),
            (None, Subject::Service(analysis)) => analysis.matches(&partner),
            (None, Subject::Guideline(given)) => given.matches(&partner, self.document.budget()),
        };
        Ok(self.in_words(&partner, &result))
    }

    /// A match as the one check of a report, without the trace, which is the partner's.
    pub fn report_match(&self, matched: &MatchReport) -> CheckReport {
        let outcome = Outcome {
            trace: Vec::new(),
            ..matched.outcome.clone()
        };
        let checks = self.document.checks();
        checks.report(vec![(CheckId::Matches, outcome)])
    }

    fn in_words(&self, partner: &Service, result: &MatchResult) -> MatchReport {
        let own = self.service().map(Service::executor);
        let other = partner.executor();
        let mut run = Vec::new();
        for step in &result.run {
            match (step, &own) {
                (CompositionStep::Partner(step), _) => {
                    run.push(format!("Partner: {}", other.describe(step)));
                }
                (CompositionStep::Service(step), Some(own)) => {
                    run.push(format!("Service: {}", own.describe(step)));
                }
                // A guideline has no steps to tell.
                (CompositionStep::Service(_), None) => {}
            }
        }
        MatchReport {
            outcome: result.outcome.clone(),
            run,
        }
    }

    /// The same steps in the whole diagram, if it can take them.
    pub(super) fn steps_in_document(
        &self,
        partner: Option<&Service>,
        run: &[CompositionStep],
    ) -> Option<Vec<Step>> {
        let own = self.service()?.executor();
        let other = partner.map(Service::executor);
        let mut own_cursor = own.start();
        let mut other_cursor = other.as_ref().map(|executor| executor.start());
        let mut recorded = Vec::new();
        for step in run {
            let (cursor, step) = match step {
                CompositionStep::Service(step) => (&mut own_cursor, step),
                CompositionStep::Partner(step) => (other_cursor.as_mut()?, step),
            };
            recorded.extend(cursor.record_all(std::slice::from_ref(step)).ok()?);
        }
        let steps = self.document.executor().retrace(&recorded).steps;
        (steps.len() == run.len()).then_some(steps)
    }

    /// Which messages the user, who plays the partner, can safely send after a run of the stepper.
    /// It is empty if the query names a pool, since the service then takes other steps than the
    /// stepper.
    pub fn advise(&mut self, run: &[u32], decisions: &[Decision]) -> Result<PartnerAdvice> {
        let document = self.document;
        let executor = document.executor();
        let steps = decode(run)?;
        let cursor = executor.after(&steps)?;
        let moves = cursor.moves(&resolve(&executor, decisions)?);

        let mut advice = PartnerAdvice::default();
        let is_played =
            self.query.pool.is_none() && document.kind != InputKind::Lts && document.is_runnable();
        let Subject::Service(analysis) = &mut self.search.subject else {
            return Ok(advice);
        };
        let service = analysis.service.clone();
        if !is_played || service.channels.is_empty() {
            return Ok(advice);
        }
        let knowledge = match analysis.conversation(&steps)? {
            Ok(knowledge) => knowledge,
            Err(UnsafeStep { position, reason }) => {
                advice.lost = Some(lost_since(analysis, position, &reason));
                return Ok(advice);
            }
        };
        for event in service.events() {
            if service.kind(event) != EventKind::Receive {
                advice.messages.push(MessageSafety {
                    name: service.channel(event).name.clone(),
                    risk: analysis.after_events(knowledge.clone(), [event])?.err(),
                });
            }
        }
        for offer in moves {
            let exchange = service.exchange(offer.step.transition);
            let needed = exchange.awaited().next();
            let risk = analysis
                .after_step(&knowledge, offer.step.transition)?
                .err();
            advice.moves.push(needed.map(|event| MessageSafety {
                name: service.channel(event).name.clone(),
                risk,
            }));
        }
        Ok(advice)
    }
}

/// Says that the step with this index has left the guideline.
fn lost_since(analysis: &mut ServiceAnalysis, index: usize, reason: &str) -> String {
    if analysis.controllable().verdict == Verdict::Violated {
        return format!("No message is safe, since no partner can work with this. {reason}");
    }
    let number = index + 1;
    format!("Step {number} was not safe for a partner, who sees only the messages. {reason}")
}

/// The pool with this id, or all that is drawn. Its channels go by their names, since its message
/// flows are not the service's.
fn as_partner(document: &Document, pool: Option<&str>) -> Result<Service> {
    match pools::split(document, pool, ChannelGrouping::ByName)? {
        Some(split) => split.optional_service(&document.data, &document.options),
        None => Service::of_net(document.net.clone()),
    }
}

fn without_run(outcome: Outcome) -> MatchResult {
    MatchResult {
        outcome,
        run: Vec::new(),
    }
}
