//! Two versions of a process side by side, or a collaboration beside its choreography.

mod alphabet;
mod conformance;
mod open_counts;
mod words;

pub use alphabet::NameMatch;
pub use faultline_check::equivalence::Mode;

use super::choreography::Setting;
use super::{Kind, Session};
use alphabet::Alphabet;
use conformance::Pair;
use faultline_base::Result;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::{Bounded, Budget, Want, search};
use faultline_check::equivalence::{Difference, Meter, find_difference};
use faultline_check::net::{ElementId, Net};
use faultline_check::net::{action_name, shown};
use indexmap::IndexSet;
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
        let elements = labels.map(|label| {
            if is_choreography {
                net.exchange(label)
            } else {
                shown(&net, label)
            }
        });
        let shown = elements
            .map(|element| element.map(|it| (it, action_name(&net, it))))
            .collect();
        Self {
            session,
            net,
            shown,
            assumptions: session.assumptions.clone(),
        }
    }

    /// With repeats.
    fn names(&self) -> impl Iterator<Item = &str> {
        self.shown.iter().flatten().map(|(_, name)| &**name)
    }
}

impl Comparison {
    fn agreeing(versions: &[Version; 2], alphabet: &Alphabet, mode: Mode, words: &Words) -> Self {
        let names = |version: &Version| {
            Vec::from_iter(IndexSet::<String>::from_iter(
                version.names().map(str::to_owned),
            ))
        };
        let assumptions = versions
            .iter()
            .flat_map(|it| &it.assumptions)
            .chain(&alphabet.assumptions)
            .cloned();
        Self {
            outcome: Outcome::new(
                Verdict::Holds,
                words.agreement(mode, alphabet.is_any_hidden),
            ),
            side: None,
            actions: Vec::new(),
            names: versions.each_ref().map(names),
            matching: NameMatch::new(versions),
            assumptions: Vec::from_iter(IndexSet::<String>::from_iter(assumptions)),
        }
    }
}

impl Session {
    /// Whether this is a choreography, and the other a collaboration that should keep to it.
    pub fn prescribes(&self, other: &Session) -> bool {
        self.kind == Kind::Choreography && other.has_message_flows()
    }

    /// This is the old version. A choreography and a collaboration are compared by the messages
    /// that they send.
    pub fn compare(
        &self,
        new: &Session,
        criteria: &Criteria,
        budget: &Budget,
    ) -> Result<Comparison> {
        let sessions = [self, new];
        let script = (0..2).find(|&at| sessions[at].prescribes(sessions[1 - at]));
        if let Some(script) = script {
            let pair = Pair::new(sessions[script], sessions[1 - script], &Setting::default())?;
            return pair.compare([Side::Old, Side::New][script], criteria, budget);
        }
        let (versions, mode) = (
            sessions.map(Version::of),
            criteria.mode.unwrap_or(Mode::Conservative),
        );
        let mut comparison = match open_counts::compare_bounded(&versions, criteria, mode, budget)?
        {
            Some(comparison) => comparison,
            None => compare(&versions, criteria, mode, &Words::VERSIONS, budget)?.0,
        };
        if comparison.outcome.verdict == Verdict::Holds {
            let stuck = sessions.map(|session| can_get_stuck(&session.net, budget));
            if let Some(side) =
                (0..2).find(|&side| stuck[side] == Ok(true) && stuck[1 - side] == Ok(false))
            {
                let name = Words::VERSIONS.sides[side];
                comparison.outcome.message +=
                    &format!(" But only {name} can get stuck, which a comparison does not see.");
            }
        }
        Ok(comparison)
    }
}

/// Gives up after milliseconds.
fn can_get_stuck(net: &Rc<Net>, budget: &Budget) -> Bounded<bool> {
    let mut is_stuck = false;
    let searched = search(net, &net.initial, budget, |mut space| {
        let ends = space.terminal()?;
        let stuck = space.select(ends, &!net.at_rest())?;
        is_stuck = !space.is_empty(stuck);
        Ok(if is_stuck {
            Want::Nothing
        } else {
            Want::WhatIsCheap
        })
    });
    searched.map(|()| is_stuck)
}

/// Also returns the difference that the comparison tells of.
fn compare(
    versions: &[Version; 2],
    criteria: &Criteria,
    mode: Mode,
    words: &Words,
    budget: &Budget,
) -> Result<(Comparison, Option<Difference>)> {
    let alphabet = Alphabet::new(versions, criteria)?;
    let mut comparison = Comparison::agreeing(versions, &alphabet, mode, words);
    if let Some(unknown) = versions
        .iter()
        .find_map(|version| version.session.unsupported())
    {
        return Ok((
            Comparison {
                outcome: Outcome::new(Verdict::Unknown, unknown.message),
                ..comparison
            },
            None,
        ));
    }
    match find_difference(&alphabet.subjects, mode, &Meter::new(budget)) {
        Ok(None) => {}
        Err((side, limit)) => {
            comparison.outcome = Outcome::new(Verdict::Unknown, limit.reason(&versions[side].net))
        }
        Ok(Some(difference)) => {
            (comparison.outcome, comparison.actions) =
                words.difference(&difference, versions, &alphabet);
            comparison.side = Some([Side::Old, Side::New][difference.side]);
            return Ok((comparison, Some(difference)));
        }
    }
    Ok((comparison, None))
}
