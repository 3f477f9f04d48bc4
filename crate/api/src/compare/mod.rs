//! Two versions of a process side by side, or a collaboration beside its choreography.

mod alphabet;
mod conformance;
mod open_counts;
mod values;
mod view;
mod words;

pub use alphabet::NameMatch;
pub use conformance::{Conformance, conformance};
pub use faultline_check::equivalence::Mode;
pub use view::Compared;

use crate::choreography::ChoreographyQuery;
use crate::wording::{Assumption, Remark};
use crate::{Document, InputKind, OptionChoice, Options};
use alphabet::Alphabet;
use conformance::{Pair, has_message_flows};
use faultline_base::Result;
use faultline_check::analysis::{Outcome, Verdict};
use faultline_check::engine::{Bounded, Budget, Want, search};
use faultline_check::equivalence::{Difference, Meter, find_difference};
use faultline_check::net::{ElementId, Net};
use faultline_check::net::{action_name, shown};
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use values::{TellingValues, ValuedPair};
use words::Words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Old,
    New,
}

impl Side {
    const BOTH: [Self; 2] = [Self::Old, Self::New];

    /// This side's one of an old and a new thing.
    pub fn pick<T>(self, [old, new]: [T; 2]) -> T {
        match self {
            Self::Old => old,
            Self::New => new,
        }
    }

    fn opposite(self) -> Self {
        self.pick([Self::New, Self::Old])
    }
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

enum Answer {
    Alike,
    /// With the values for which it shows, if it depends on any.
    Different(Difference, Option<TellingValues>),
    /// With the reason.
    Unknown(String),
}

/// A model with the element and the name that each transition shows.
struct Version<'a> {
    document: &'a Document,
    /// May have transitions after the document's own, which no run shows.
    net: Rc<Net>,
    shown: Vec<Option<(ElementId, String)>>,
    assumptions: Vec<String>,
}

impl<'a> Version<'a> {
    fn of(document: &'a Document) -> Self {
        let (net, is_choreography) = (
            document.net.clone(),
            document.kind == InputKind::Choreography,
        );
        let labels = net.transitions.iter().map(|transition| &transition.label);
        let elements = labels.map(|label| {
            if is_choreography {
                net.exchange(label)
            } else {
                shown(&net, label)
            }
        });
        let shown = elements
            .map(|element| element.map(|element| (element, action_name(&net, element))))
            .collect();
        Self {
            document,
            net,
            shown,
            assumptions: document.assumptions.clone(),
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
            .flat_map(|version| &version.assumptions)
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

/// Compares two versions under the limits of the old one. A choreography and a collaboration are
/// compared by the messages that they send.
pub fn compare(old: &Document, new: &Document, criteria: &Criteria) -> Result<Comparison> {
    let documents = [old, new];
    let budget = old.budget();
    if let Some(side) = prescribing_side(documents) {
        let collaboration = side.opposite().pick(documents);
        let query = ChoreographyQuery::default();
        return Pair::new(side.pick(documents), collaboration, &query)?
            .compare(side, criteria, budget);
    }
    let versions = documents.map(Version::of);
    let mode = criteria.mode.unwrap_or(Mode::Conservative);
    let mut comparison = match open_counts::compare_bounded(&versions, criteria, mode, budget)? {
        Some(comparison) => comparison,
        None => compare_versions(&versions, criteria, mode, &Words::VERSIONS, budget)?.0,
    };
    if comparison.outcome.verdict == Verdict::Holds
        && let Some(side) = only_stuck_side(documents, budget)
    {
        let name = side.pick(Words::VERSIONS.sides);
        comparison.outcome = Remark::OnlyOneGetsStuck(name).on(comparison.outcome);
    }
    Ok(comparison)
}

/// Two versions run under the same options, and `other` has been opened under those of `first`. But
/// a choreography has no network, so beside one a file gets that which `choice` gives it alone.
pub fn beside(first: &Document, other: Document, choice: OptionChoice) -> Result<Document> {
    if first.kind != InputKind::Choreography {
        return Ok(other);
    }
    let own = choice.resolve(&other.data.declarations.options)?;
    other.under(Options {
        network: own.network,
        ..first.options
    })
}

/// The side that is a choreography, if the other is a collaboration that should keep to it.
fn prescribing_side(documents: [&Document; 2]) -> Option<Side> {
    Side::BOTH.into_iter().find(|side| {
        side.pick(documents).kind == InputKind::Choreography
            && has_message_flows(side.opposite().pick(documents))
    })
}

/// The side that can get stuck, if the other is known not to.
fn only_stuck_side(documents: [&Document; 2], budget: &Budget) -> Option<Side> {
    match documents.map(|document| can_get_stuck(&document.net, budget)) {
        [Ok(true), Ok(false)] => Some(Side::Old),
        [Ok(false), Ok(true)] => Some(Side::New),
        _ => None,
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
fn compare_versions(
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
        .find_map(|version| version.document.unsupported())
    {
        return Ok((
            Comparison {
                outcome: Outcome::new(Verdict::Unknown, unknown.message),
                ..comparison
            },
            None,
        ));
    }
    let by_nets = |mode: Mode| match find_difference(&alphabet.subjects, mode, &Meter::new(budget))
    {
        Ok(None) => Answer::Alike,
        Ok(Some(difference)) => Answer::Different(difference, None),
        Err((side, limit)) => Answer::Unknown(limit.reason(&versions[side].net)),
    };
    let answer = match ValuedPair::of(versions, &alphabet) {
        Some(pair) => {
            comparison
                .assumptions
                .push(Assumption::SameValues.to_string());
            pair.compare(mode, by_nets(mode.on_traces()), budget)
        }
        None => by_nets(mode),
    };
    match answer {
        Answer::Alike => {}
        Answer::Unknown(reason) => comparison.outcome = Outcome::new(Verdict::Unknown, reason),
        Answer::Different(difference, values) => {
            let (outcome, actions) = words.difference(&difference, versions, &alphabet);
            comparison.outcome = match values {
                Some(values) => values.added_to(outcome),
                None => outcome,
            };
            if comparison.outcome.verdict == Verdict::Violated {
                comparison.actions = actions;
                comparison.side = Some(Side::BOTH[difference.side]);
                return Ok((comparison, Some(difference)));
            }
        }
    }
    Ok((comparison, None))
}
