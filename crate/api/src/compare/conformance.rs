//! A collaboration beside its choreography.
//!
//! The collaboration runs with a bound on its messages in transit. Where that holds a sender back,
//! a pass says so, and a sequence that only the bound takes away is no difference.

use super::{Alphabet, Comparison, Criteria, Mode, Side, Version, Words, compare_versions};
use crate::checks::{PeerCheck, Results, worst};
use crate::choreography::{ChoreographyQuery, TraceRelation};
use crate::wording::{Assumption, Remark, TransitLimit};
use crate::{Document, InputKind, Network};
use faultline_base::names::loose;
use faultline_base::{Error, Result};
use faultline_check::analysis;
use faultline_check::analysis::{Check, Outcome, Verdict};
use faultline_check::engine::Budget;
use faultline_check::equivalence::{Dependencies, Difference, Meter, QUICK_EFFORT, TraceView};
use faultline_check::net::{ElementKind, Net};
use faultline_choreography::{
    Choreography, TransitBound, message_net, pools_are_peers, without_closing,
};
use faultline_nets::petri::{SearchEffort, can_reach};
use std::rc::Rc;

/// What may be spent on telling whether the pools are the choreography's peers.
const PEER_EFFORT: u64 = 20 * QUICK_EFFORT;

pub(super) struct Pair<'a> {
    choreography: &'a Document,
    collaboration: &'a Document,
    /// Of the file's choreographies, the one that shares the most participants with the
    /// collaboration.
    chosen: Choreography,
    has_alternatives: bool,
    /// A net of the collaboration that has its sequences of messages.
    net: Net,
    bound: u32,
}

/// Whether a collaboration sends what its choreography says.
#[derive(Clone, Debug)]
pub struct Conformance {
    pub comparison: Comparison,
    /// Whether its pools never get stuck, and leave no message behind.
    pub own_checks: Results<PeerCheck>,
}

impl Conformance {
    pub fn verdict(&self) -> Verdict {
        worst([
            self.comparison.outcome.verdict,
            self.own_checks.worst_verdict(),
        ])
    }
}

/// It runs under the limits of the choreography.
pub fn conformance(
    choreography: &Document,
    collaboration: &Document,
    query: &ChoreographyQuery,
    criteria: &Criteria,
) -> Result<Conformance> {
    let pair = Pair::new(choreography, collaboration, query)?;
    let mut events = pair.chosen.events.iter();
    if !has_message_flows(collaboration) && events.any(|event| event.sender != event.receiver) {
        let name = &collaboration.names[0];
        return Err(Error::new(format!(
            "{name} is no collaboration: it has no pools that exchange messages."
        )));
    }
    let mode = match query.notion {
        TraceRelation::Same => Mode::Traces,
        TraceRelation::NoMore => Mode::NoMore,
        TraceRelation::NoLess => Mode::NoLess,
    };
    let criteria = Criteria {
        mode: Some(mode),
        ..criteria.clone()
    };
    let budget = choreography.budget();
    Ok(Conformance {
        comparison: pair.compare(Side::Old, &criteria, budget)?,
        own_checks: pair.own_checks(budget),
    })
}

pub(super) fn has_message_flows(document: &Document) -> bool {
    let mut elements = document.net.elements.iter();
    document.kind == InputKind::Bpmn
        && elements.any(|element| element.kind == ElementKind::MessageFlow)
}

impl<'a> Pair<'a> {
    pub fn new(
        choreography: &'a Document,
        collaboration: &'a Document,
        query: &ChoreographyQuery,
    ) -> Result<Self> {
        let pools: Vec<String> = collaboration
            .model
            .pools
            .iter()
            .map(|pool| loose(&pool.name))
            .collect();
        let mut candidates = choreography.choreography(query)?.choreographies;
        let shared_participants = |&index: &usize| {
            let peers = candidates[index].peers.iter();
            peers.filter(|peer| pools.contains(&loose(peer))).count()
        };
        // `max_by_key` takes the last among equals.
        let best = (0..candidates.len()).rev().max_by_key(shared_participants);
        let has_alternatives = candidates.len() > 1;
        let chosen = candidates.swap_remove(best.unwrap_or(0));
        let net = without_closing(&collaboration.model, &collaboration.net);
        Ok(Self {
            choreography,
            collaboration,
            chosen,
            has_alternatives,
            net,
            bound: query.bound,
        })
    }

    fn room(&self) -> TransitBound {
        match self.collaboration.options.network {
            Network::Inbox => TransitBound::PerMailbox(self.bound),
            _ => TransitBound::PerFlow(self.bound),
        }
    }

    fn limit(&self) -> TransitLimit {
        match self.room() {
            TransitBound::PerMailbox(most) => TransitLimit::PerMailbox(most),
            _ => TransitLimit::PerFlow(self.bound),
        }
    }

    /// The pass, saying that the bound may have helped it.
    fn qualified(&self, pass: Outcome) -> Outcome {
        Remark::OnlyUpTo(self.limit()).on(pass)
    }

    /// The two versions, with the choreography on the side `prescribing`.
    fn versions(&self, prescribing: Side, room: TransitBound) -> [Version<'a>; 2] {
        let mut drawn = Version {
            net: self.chosen.net().clone(),
            ..Version::of(self.choreography)
        };
        for (shown, action) in drawn.shown.iter_mut().zip(&self.chosen.actions) {
            // A message to itself is a peer's own step, which no message flow shows.
            if action
                .map(|action| self.chosen.event(action))
                .is_none_or(|event| event.sender == event.receiver)
            {
                *shown = None;
            }
        }
        if self.has_alternatives {
            drawn
                .assumptions
                .push(Assumption::Choreography(self.chosen.title.clone()).to_string());
        }
        let (document, messages) = (
            self.collaboration,
            message_net(&self.net, &self.chosen, room),
        );
        let assumptions = [document.assumptions.clone(), messages.assumptions].concat();
        let mut versions = [
            drawn,
            Version {
                document,
                net: Rc::new(messages.net),
                shown: messages.shown,
                assumptions,
            },
        ];
        versions.rotate_left(prescribing as usize);
        versions
    }

    pub fn compare(
        &self,
        prescribing: Side,
        criteria: &Criteria,
        budget: &Budget,
    ) -> Result<Comparison> {
        let (mut words, mode) = (Words::CONFORMANCE, criteria.mode.unwrap_or(Mode::Traces));
        words.sides.rotate_left(prescribing as usize);
        let versions = self.versions(prescribing, self.room());
        if let Some(is_bounded) = self.conforms_as_peers(mode, criteria, budget) {
            let mut comparison = Comparison::agreeing(
                &versions,
                &Alphabet::new(&versions, criteria)?,
                mode,
                &words,
            );
            if is_bounded {
                comparison.outcome = self.qualified(comparison.outcome);
            }
            return Ok(comparison);
        }
        let (mut comparison, difference) =
            compare_versions(&versions, criteria, mode, &words, budget)?;
        let bounded = message_net(&self.net, &self.chosen, self.room());
        if can_reach(
            &Rc::new(bounded.net),
            &bounded.is_held_back,
            SearchEffort::Brief,
            budget,
        ) == Ok(false)
        {
            return Ok(comparison);
        }
        comparison
            .assumptions
            .push(Assumption::InTransit(self.limit()).to_string());
        match difference {
            None if comparison.outcome.verdict == Verdict::Holds => {
                comparison.outcome = self.qualified(comparison.outcome);
            }
            Some(difference) if !self.is_real(&difference, prescribing, criteria, budget)? => {
                let message = format!(
                    "The two differ with up to {}, but may not with a higher bound.",
                    self.limit()
                );
                let outcome = Outcome::new(Verdict::Unknown, message);
                comparison = Comparison {
                    outcome,
                    side: None,
                    actions: Vec::new(),
                    ..comparison
                };
            }
            _ => {}
        }
        Ok(comparison)
    }

    /// If the pools are the peers of a realizable choreography: whether that is known only up to
    /// the bound.
    fn conforms_as_peers(&self, mode: Mode, criteria: &Criteria, budget: &Budget) -> Option<bool> {
        let is_plain = !mode.is_branching()
            && criteria.rename.is_empty()
            && self.collaboration.unsupported().is_none();
        if !is_plain || self.collaboration.options.network != Network::Inbox {
            return None;
        }
        let meter = Meter::new(budget);
        let are_peers = meter.within(PEER_EFFORT, || {
            pools_are_peers(&self.net, &self.chosen, &meter)
        });
        if are_peers != Ok(true) {
            return None;
        }
        let query = ChoreographyQuery {
            bound: self.bound,
            choreography: Some(self.chosen.id.clone()),
            ..ChoreographyQuery::default()
        };
        let judged = self
            .choreography
            .choreography(&query)
            .ok()?
            .with_mailboxes();
        (judged.outcome.verdict == Verdict::Holds).then_some(judged.all_sizes != Some(true))
    }

    /// Whether it is a difference without the bound too.
    fn is_real(
        &self,
        difference: &Difference,
        prescribing: Side,
        criteria: &Criteria,
        budget: &Budget,
    ) -> Result<bool> {
        if difference.offers.is_some() || difference.side != prescribing as usize {
            return Ok(difference.offers.is_none());
        }
        let subjects = Alphabet::new(
            &self.versions(prescribing, TransitBound::Unlimited),
            criteria,
        )?
        .subjects;
        let (drawn, pools, meter) = (
            &subjects[difference.side],
            &subjects[1 - difference.side],
            Meter::new(budget),
        );
        let trace = Vec::from_iter(
            difference
                .steps
                .iter()
                .filter_map(|step| drawn.actions[step.transition]),
        );
        let view = TraceView::new(
            &Dependencies::new(pools.net.clone()),
            pools.actions.clone(),
            &meter,
        );
        Ok(matches!(view.run(&view.markings(0), &trace), Ok(None)))
    }

    /// Where messages can pile up, a check that is open gets the bound, as those of `realize` do.
    fn own_checks(&self, budget: &Budget) -> Results<PeerCheck> {
        let exact = self.collaboration.checks().outcomes();
        let bounded = std::cell::LazyCell::new(|| {
            let messages = message_net(&self.collaboration.net, &self.chosen, self.room());
            analysis::check(&Rc::new(messages.net), budget)
        });
        let holds_bounded = |check: Check| bounded[check as usize].verdict == Verdict::Holds;
        let outcome = |check: Check| {
            let outcome = &exact[check as usize];
            let is_open = outcome.verdict == Verdict::Unknown && self.collaboration.is_runnable();
            // A run that the bound leaves stuck could have finished with a message left.
            if is_open && holds_bounded(Check::Completes) && holds_bounded(check) {
                self.qualified(bounded[check as usize].clone())
            } else {
                outcome.clone()
            }
        };
        Results::from(vec![
            (PeerCheck::NoDeadlock, outcome(Check::Completes)),
            (PeerCheck::NoOrphans, outcome(Check::MessagesDelivered)),
        ])
    }
}
