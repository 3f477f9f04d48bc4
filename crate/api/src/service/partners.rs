//! Partners that are given: in a file, in the same diagram, or played by the user.

use super::{Brief, Inquiry, Subject};
use crate::{Decision, Kind, Session, ShownOutcome, resolve};
use faultline_base::{Error, Result};
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::net::Step;
use faultline_executor::decode;
use faultline_nets::service::*;
use serde::Serialize;
use std::rc::Rc;

/// Whether a partner matches. The elements and the trace are the partner's.
#[derive(Clone, Debug, Serialize)]
pub struct MatchReport {
    /// Its steps are of the session, and are there only for a partner that is drawn in it.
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

impl Inquiry {
    pub fn has_drawn_partner(&self) -> bool {
        self.split
            .as_ref()
            .is_some_and(PoolSplit::has_drawn_partner)
    }

    /// All other pools of the diagram together.
    pub fn match_drawn(&self, session: &Session) -> Result<MatchReport> {
        let split = self
            .split
            .as_ref()
            .filter(|split| split.has_drawn_partner());
        let split = split.ok_or_else(|| {
            Error::new("The partner is not drawn in full: some message ends at a black box.")
        })?;
        let partner = Rc::new(
            split
                .partner(&session.data, &session.options)?
                .without_silent_replicas(),
        );
        let found = match session.unsupported() {
            Some(outcome) => MatchResult {
                outcome,
                run: Vec::new(),
            },
            None => ServiceAnalysis::new(
                split.optional_service(&session.data, &session.options)?,
                self.brief.terms,
                &self.budget,
            )?
            .matches(&partner),
        };
        let mut report = self.reported(&partner, &found);
        report.outcome.steps = self
            .in_session(session, Some(&partner), &found.run)
            .unwrap_or_default();
        Ok(report)
    }

    /// Of a collaboration, the pool is taken that has the most channels in common with the service.
    pub fn match_partner(&mut self, session: &Session, other: &Session) -> Result<MatchReport> {
        let labels = match &self.subject {
            Subject::Service(study) => study.service.labels(),
            Subject::Given(given) => given.labels.clone(),
        };
        let pools = other.serving_pools().into_iter().map(|pool| Some(pool.id));
        let candidate = |pool: Option<String>| match other.split(
            &Brief {
                pool,
                ..Brief::default()
            },
            ChannelGrouping::ByName,
        )? {
            Some(split) => split.optional_service(&other.data, &other.options),
            None => Service::of_net(other.net.clone()),
        };
        let mut partner = candidate(None)?;
        for pool in pools {
            partner =
                std::cmp::max_by_key(candidate(pool)?, partner, |it| it.shared_channels(&labels));
        }
        let partner = Rc::new(partner.without_silent_replicas());
        let found = match (
            session.unsupported().or(other.unsupported()),
            &mut self.subject,
        ) {
            (Some(outcome), _) => MatchResult {
                outcome,
                run: Vec::new(),
            },
            (None, Subject::Service(study)) => study.matches(&partner),
            (None, Subject::Given(given)) => given.matches(&partner, &self.budget),
        };
        Ok(self.reported(&partner, &found))
    }

    fn reported(&self, partner: &Service, found: &MatchResult) -> MatchReport {
        let (own, other) = (self.service().map(Service::executor), partner.executor());
        let words = found.run.iter().filter_map(|turn| match turn {
            CompositionStep::Partner(step) => Some(format!("Partner: {}", other.describe(step))),
            CompositionStep::Service(step) => {
                Some(format!("Service: {}", own.as_ref()?.describe(step)))
            }
        });
        MatchReport {
            outcome: found.outcome.clone(),
            run: words.collect(),
        }
    }

    /// The same steps in the whole diagram, if it can take them.
    fn in_session(
        &self,
        session: &Session,
        partner: Option<&Service>,
        run: &[CompositionStep],
    ) -> Option<Vec<Step>> {
        let executors = [
            self.service()?.executor(),
            partner.or(self.service())?.executor(),
        ];
        let mut cursors = executors.each_ref().map(|executor| executor.start());
        let mut recorded = Vec::new();
        for turn in run {
            let (CompositionStep::Service(step) | CompositionStep::Partner(step)) = turn;
            let cursor = &mut cursors[usize::from(matches!(turn, CompositionStep::Partner(_)))];
            recorded.extend(cursor.record_all(std::slice::from_ref(step)).ok()?);
        }
        let executor = session.executor();
        Some(executor.retrace(&recorded).steps).filter(|steps| steps.len() == run.len())
    }

    /// An outcome of the service, with its run where the stepper can show that: a drawn partner may
    /// not play along.
    pub fn finding(&self, session: &Session, outcome: &Outcome) -> ShownOutcome {
        let run: Vec<CompositionStep> = outcome
            .steps
            .iter()
            .cloned()
            .map(CompositionStep::Service)
            .collect();
        let steps = self
            .in_session(session, None, &run)
            .filter(|_| outcome.verdict != Verdict::Holds);
        session.finding(&Outcome {
            steps: steps.unwrap_or_default(),
            ..outcome.clone()
        })
    }

    /// The brief must name no pool, so that the service takes the same steps as the stepper.
    pub fn advise(
        &mut self,
        session: &Session,
        run: &[u32],
        decisions: &[Decision],
    ) -> Result<PartnerAdvice> {
        let (executor, steps) = (session.executor(), decode(run)?);
        let moves = executor
            .after(&steps)?
            .moves(&resolve(&executor, decisions)?);
        let is_played = self.brief.pool.is_none()
            && session.kind != Kind::Lts
            && session.unsupported().is_none();
        let study = match &mut self.subject {
            Subject::Service(study) if is_played && !study.service.channels.is_empty() => study,
            _ => return Ok(PartnerAdvice::default()),
        };
        let now = match study.conversation(&steps)? {
            Ok(now) => now,
            Err(UnsafeStep { position, reason }) => {
                let lost = match study.controllable().verdict {
                    Verdict::Violated => {
                        format!("No message is safe, since no partner can work with this. {reason}")
                    }
                    _ => format!(
                        "Step {} was not safe for a partner, who sees only the messages. {reason}",
                        position + 1
                    ),
                };
                return Ok(PartnerAdvice {
                    lost: Some(lost),
                    ..PartnerAdvice::default()
                });
            }
        };
        let (service, mut advice) = (study.service.clone(), PartnerAdvice::default());
        for event in service
            .events()
            .filter(|&event| service.kind(event) != EventKind::Receive)
        {
            let risk = study.after_events(now.clone(), [event])?.err();
            advice.messages.push(MessageSafety {
                name: service.channel(event).name.clone(),
                risk,
            });
        }
        for transition in moves.iter().map(|found| found.step.transition) {
            let exchange = service.exchange(transition);
            let name = exchange
                .awaited()
                .next()
                .map(|it| service.channel(it).name.clone());
            let risk = study.after_step(&now, transition)?.err();
            advice
                .moves
                .push(name.map(|name| MessageSafety { name, risk }));
        }
        Ok(advice)
    }
}
