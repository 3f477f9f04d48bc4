//! Two versions of a process side by side, or a collaboration beside its choreography.

mod alphabet;
mod words;

pub use crate::equivalence::Mode;
pub use alphabet::NameMatch;

use super::choreography::{Notion, Setting};
use super::{Kind, Session};
use crate::Result;
use crate::analysis::{Check, Outcome, Verdict};
use crate::choreography::{Stage, messages_of};
use crate::data::scan::loose;
use crate::engine::Budget;
use crate::equivalence::{Meter, differ};
use crate::lts::{action_name, shown};
use crate::net::{ElementId, ElementKind, Net};
use alphabet::Alphabet;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use words::Words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Old,
    New,
}

/// Names are those of tasks, or of a choreography's events.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(default)]
pub struct Criteria {
    /// By default `conservative`, but `traces` between a choreography and a collaboration.
    pub mode: Option<Mode>,
    pub hide: Vec<String>,
    /// If there are any, all others are hidden.
    pub keep: Vec<String>,
    /// A name, and what it is to be taken for.
    pub rename: Vec<(String, String)>,
    /// The one side to rename in.
    pub renamed: Option<Side>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    /// Its elements and run are those of `side`.
    pub outcome: Outcome,
    pub side: Option<Side>,
    /// What the run shows.
    pub actions: Vec<String>,
    /// The names on each side, before any is hidden or renamed.
    pub names: [Vec<String>; 2],
    pub matching: NameMatch,
    pub assumptions: Vec<String>,
}

/// A model with the element and the name that each transition shows.
struct Version<'a> {
    session: &'a Session,
    /// May have transitions after the session's own, which no run shows.
    net: Rc<Net>,
    shown: Vec<Option<(ElementId, String)>>,
    assumptions: Vec<String>,
}

impl<'a> Version<'a> {
    fn of(session: &'a Session) -> Self {
        let (net, is_choreography) = (session.net.clone(), session.kind == Kind::Choreography);
        let labels = net.transitions.iter().map(|transition| &transition.label);
        let elements = labels.map(|label| if is_choreography { net.exchange(label) } else { shown(&net, label) });
        let shown = elements.map(|element| element.map(|it| (it, action_name(&net, it)))).collect();
        Self { session, net, shown, assumptions: session.assumptions.clone() }
    }

    /// With repeats.
    fn names(&self) -> impl Iterator<Item = &str> {
        self.shown.iter().flatten().map(|(_, name)| &**name)
    }

    fn of_stage(session: &'a Session, stage: &Stage) -> Self {
        let mut version = Self { net: stage.net().clone(), ..Self::of(session) };
        version.shown.iter_mut().zip(&stage.actions).filter(|it| it.1.is_none()).for_each(|it| *it.0 = None);
        version
    }

    fn of_collaboration(session: &'a Session, stage: &Stage, bound: u32) -> Self {
        let messages = messages_of(&session.net, stage, bound);
        let bounded = format!("Checked up to {bound} copies of one message in transit (bound).");
        let assumptions = [session.assumptions.clone(), messages.assumptions, vec![bounded]].concat();
        Self { session, net: Rc::new(messages.net), shown: messages.shown, assumptions }
    }
}

impl Session {
    /// This is the old version. A choreography and a collaboration are compared by the messages that they send.
    pub fn compare(&self, new: &Session, criteria: &Criteria, budget: &Budget) -> Result<Comparison> {
        self.compare_under(new, criteria, &Setting::default(), budget)
    }

    /// Whether the collaboration sends what this choreography says, under the name `conforms`, and then the
    /// collaboration's own `no-deadlock` and `no-orphans`.
    pub fn conformance(
        &self,
        collaboration: &Session,
        setting: &Setting,
        criteria: &Criteria,
        budget: &Budget,
    ) -> Result<(Comparison, [(&'static str, Outcome); 2])> {
        self.cast(setting)?;
        if !collaboration.has_message_flows() {
            return Err(crate::Error::new(format!(
                "{} is no collaboration: it has no pools that exchange messages.",
                collaboration.names[0]
            )));
        }
        let mode = match setting.notion {
            Notion::Same => Mode::Traces,
            Notion::NoMore => Mode::NoMore,
            Notion::NoLess => Mode::NoLess,
        };
        let criteria = Criteria { mode: Some(mode), ..criteria.clone() };
        let comparison = self.compare_under(collaboration, &criteria, setting, budget)?;
        let checks = collaboration.check(budget).checks;
        let own = [("no-deadlock", Check::Completes), ("no-orphans", Check::MessagesDelivered)];
        Ok((comparison, own.map(|(name, check)| (name, checks[check.name()].clone()))))
    }

    fn has_message_flows(&self) -> bool {
        self.kind == Kind::Bpmn && self.net.elements.iter().any(|element| element.kind == ElementKind::MessageFlow)
    }

    fn compare_under(
        &self,
        new: &Session,
        criteria: &Criteria,
        setting: &Setting,
        budget: &Budget,
    ) -> Result<Comparison> {
        let sessions = [self, new];
        let script = (0..2).find(|&at| sessions[at].kind == Kind::Choreography && sessions[1 - at].has_message_flows());
        let Some(script) = script else {
            return compare(
                &sessions.map(Version::of),
                criteria,
                criteria.mode.unwrap_or(Mode::Conservative),
                &Words::VERSIONS,
                budget,
            );
        };
        let (choreography, collaboration) = (sessions[script], sessions[1 - script]);
        let pools: Vec<String> = collaboration.model.pools.iter().map(|pool| loose(&pool.name)).collect();
        let stages = choreography.cast(setting)?.stages;
        let shared = |stage: &&Stage| stage.peers.iter().filter(|peer| pools.contains(&loose(peer))).count();
        let stage = stages.iter().rev().max_by_key(shared).unwrap_or(&stages[0]);
        let mut versions =
            [Version::of_stage(choreography, stage), Version::of_collaboration(collaboration, stage, setting.bound)];
        versions[0].assumptions.extend((stages.len() > 1).then(|| format!("The choreography is \"{}\".", stage.title)));
        let mut words = Words::CONFORMANCE;
        versions.rotate_left(script);
        words.sides.rotate_left(script);
        compare(&versions, criteria, criteria.mode.unwrap_or(Mode::Traces), &words, budget)
    }
}

fn compare(
    versions: &[Version; 2],
    criteria: &Criteria,
    mode: Mode,
    words: &Words,
    budget: &Budget,
) -> Result<Comparison> {
    let alphabet = Alphabet::new(versions, criteria)?;
    let names = |side: usize| {
        let names = versions[side].names().map(str::to_owned);
        names.collect::<indexmap::IndexSet<String>>().into_iter().collect()
    };
    let assumptions = versions.iter().flat_map(|it| &it.assumptions).chain(&alphabet.assumptions).cloned();
    let mut comparison = Comparison {
        outcome: Outcome::new(Verdict::Holds, words.agreement(mode, alphabet.is_any_hidden)),
        side: None,
        actions: Vec::new(),
        names: [0, 1].map(names),
        matching: NameMatch::new(versions),
        assumptions: assumptions.collect::<indexmap::IndexSet<String>>().into_iter().collect(),
    };
    if let Some(unknown) = versions.iter().find_map(|version| version.session.unsupported()) {
        return Ok(Comparison { outcome: Outcome::new(Verdict::Unknown, unknown.message), ..comparison });
    }
    match differ(&alphabet.subjects, mode, &Meter::new(budget)) {
        Ok(None) => {}
        Err((side, limit)) => comparison.outcome = Outcome::new(Verdict::Unknown, limit.reason(&versions[side].net)),
        Ok(Some(difference)) => {
            (comparison.outcome, comparison.actions) = words.difference(&difference, versions, &alphabet);
            comparison.side = Some([Side::Old, Side::New][difference.side]);
        }
    }
    Ok(comparison)
}
