//! A collaboration beside its choreography.
//!
//! The collaboration runs with a bound on its messages in transit. Where that holds a sender back,
//! a pass says so, and a sequence that only the bound takes away is no difference.

use super::{Alphabet, Comparison, Criteria, Mode, Side, Version, Words, compare};
use crate::choreography::{Setting, TraceRelation};
use crate::{Kind, Network, Session};
use faultline_base::names::loose;
use faultline_base::text::counted;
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

pub(super) struct Pair<'a> {
    choreography: &'a Session,
    collaboration: &'a Session,
    /// Of the file's choreographies, the one that shares the most participants with the
    /// collaboration.
    stage: Choreography,
    is_only_stage: bool,
    /// A net of the collaboration that has its sequences of messages.
    net: Net,
    bound: u32,
}

impl Session {
    /// Whether the collaboration sends what this choreography says, under the name `conforms`, and
    /// then the collaboration's own `no-deadlock` and `no-orphans`.
    pub fn conformance(
        &self,
        collaboration: &Session,
        setting: &Setting,
        criteria: &Criteria,
        budget: &Budget,
    ) -> Result<(Comparison, [(&'static str, Outcome); 2])> {
        let pair = Pair::new(self, collaboration, setting)?;
        if !collaboration.has_message_flows()
            && pair.stage.events.iter().any(|it| it.sender != it.receiver)
        {
            let name = &collaboration.names[0];
            return Err(Error::new(format!(
                "{name} is no collaboration: it has no pools that exchange messages."
            )));
        }
        let mode = match setting.notion {
            TraceRelation::Same => Mode::Traces,
            TraceRelation::NoMore => Mode::NoMore,
            TraceRelation::NoLess => Mode::NoLess,
        };
        let comparison = pair.compare(
            Side::Old,
            &Criteria {
                mode: Some(mode),
                ..criteria.clone()
            },
            budget,
        )?;
        Ok((comparison, pair.own_checks(budget)))
    }

    pub(super) fn has_message_flows(&self) -> bool {
        self.kind == Kind::Bpmn
            && self
                .net
                .elements
                .iter()
                .any(|element| element.kind == ElementKind::MessageFlow)
    }
}

impl<'a> Pair<'a> {
    pub fn new(
        choreography: &'a Session,
        collaboration: &'a Session,
        setting: &Setting,
    ) -> Result<Self> {
        let pools: Vec<String> = collaboration
            .model
            .pools
            .iter()
            .map(|pool| loose(&pool.name))
            .collect();
        let mut stages = choreography.cast(setting)?.stages;
        let shared = |&at: &usize| {
            stages[at]
                .peers
                .iter()
                .filter(|peer| pools.contains(&loose(peer)))
                .count()
        };
        let (best, is_only_stage) = (
            (0..stages.len()).rev().max_by_key(shared).unwrap_or(0),
            stages.len() == 1,
        );
        let (stage, net) = (
            stages.swap_remove(best),
            without_closing(&collaboration.model, &collaboration.net),
        );
        Ok(Self {
            choreography,
            collaboration,
            stage,
            is_only_stage,
            net,
            bound: setting.bound,
        })
    }

    fn room(&self) -> TransitBound {
        match self.collaboration.options.network {
            Network::Inbox => TransitBound::PerMailbox(self.bound),
            _ => TransitBound::PerFlow(self.bound),
        }
    }

    /// The bound in words.
    fn reach(&self) -> String {
        let place = if matches!(self.room(), TransitBound::PerMailbox(_)) {
            "in a mailbox"
        } else {
            "on a flow"
        };
        format!("{} {place}", counted(self.bound as usize, "message"))
    }

    fn qualify(&self, pass: &mut Outcome) {
        pass.message += &format!(" This was checked only up to {}.", self.reach());
    }

    /// The two versions, with the choreography on the side `script`.
    fn versions(&self, script: Side, room: TransitBound) -> [Version<'a>; 2] {
        let mut drawn = Version {
            net: self.stage.net().clone(),
            ..Version::of(self.choreography)
        };
        for (shown, action) in drawn.shown.iter_mut().zip(&self.stage.actions) {
            // A message to itself is a peer's own step, which no message flow shows.
            if action
                .map(|action| self.stage.event(action))
                .is_none_or(|event| event.sender == event.receiver)
            {
                *shown = None;
            }
        }
        if !self.is_only_stage {
            drawn
                .assumptions
                .push(format!("The choreography is \"{}\".", self.stage.title));
        }
        let (session, messages) = (
            self.collaboration,
            message_net(&self.net, &self.stage, room),
        );
        let assumptions = [session.assumptions.clone(), messages.assumptions].concat();
        let mut versions = [
            drawn,
            Version {
                session,
                net: Rc::new(messages.net),
                shown: messages.shown,
                assumptions,
            },
        ];
        versions.rotate_left(script as usize);
        versions
    }

    pub fn compare(
        &self,
        script: Side,
        criteria: &Criteria,
        budget: &Budget,
    ) -> Result<Comparison> {
        let (mut words, mode) = (Words::CONFORMANCE, criteria.mode.unwrap_or(Mode::Traces));
        words.sides.rotate_left(script as usize);
        let versions = self.versions(script, self.room());
        if let Some(is_bounded) = self.conforms_as_peers(mode, criteria, budget) {
            let mut comparison = Comparison::agreeing(
                &versions,
                &Alphabet::new(&versions, criteria)?,
                mode,
                &words,
            );
            if is_bounded {
                self.qualify(&mut comparison.outcome);
            }
            return Ok(comparison);
        }
        let (mut comparison, difference) = compare(&versions, criteria, mode, &words, budget)?;
        let bounded = message_net(&self.net, &self.stage, self.room());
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
            .push(format!("Checked up to {} (bound).", self.reach()));
        match difference {
            None if comparison.outcome.verdict == Verdict::Holds => {
                self.qualify(&mut comparison.outcome)
            }
            Some(difference) if !self.is_real(&difference, script, criteria, budget)? => {
                let message = format!(
                    "The two differ with up to {}, but may not with a higher bound.",
                    self.reach()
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
        (is_plain && self.collaboration.options.network == Network::Inbox).then_some(())?;
        let meter = Meter::new(budget);
        meter
            .within(20 * QUICK_EFFORT, || {
                pools_are_peers(&self.net, &self.stage, &meter)
            })
            .ok()?
            .then_some(())?;
        let setting = Setting {
            bound: self.bound,
            choreography: Some(self.stage.id.clone()),
            ..Setting::default()
        };
        let judged = self.choreography.with_mailboxes(&setting, budget).ok()?;
        (judged.outcome.verdict == Verdict::Holds).then_some(judged.all_sizes != Some(true))
    }

    /// Whether it is a difference without the bound too.
    fn is_real(
        &self,
        difference: &Difference,
        script: Side,
        criteria: &Criteria,
        budget: &Budget,
    ) -> Result<bool> {
        if difference.offers.is_some() || difference.side != script as usize {
            return Ok(difference.offers.is_none());
        }
        let subjects =
            Alphabet::new(&self.versions(script, TransitBound::Unlimited), criteria)?.subjects;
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
    fn own_checks(&self, budget: &Budget) -> [(&'static str, Outcome); 2] {
        let checks = self.collaboration.check(budget).checks;
        let bounded = std::cell::LazyCell::new(|| {
            analysis::check(
                &Rc::new(message_net(&self.collaboration.net, &self.stage, self.room()).net),
                budget,
            )
        });
        [
            ("no-deadlock", Check::Completes),
            ("no-orphans", Check::MessagesDelivered),
        ]
        .map(|(name, check)| {
            let mut outcome = checks[check.name()].clone();
            let is_open =
                outcome.verdict == Verdict::Unknown && self.collaboration.unsupported().is_none();
            // A run that the bound leaves stuck could have finished with a message left.
            if is_open
                && [Check::Completes, check]
                    .iter()
                    .all(|&it| bounded[it as usize].verdict == Verdict::Holds)
            {
                outcome = bounded[check as usize].clone();
                self.qualify(&mut outcome);
            }
            (name, outcome)
        })
    }
}
