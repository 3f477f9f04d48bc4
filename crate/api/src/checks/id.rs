//! Every check that Faultline has, and results listed by check.

use faultline_check::analysis::{Check, Outcome, Verdict};
use serde::{Serialize, Serializer};
use std::fmt;
use std::ops::Index;

/// It displays as its key in JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckId {
    /// One of the five checks of every model.
    Standard(Check),
    /// No fault ends a BPEL process. It is listed only if a limit leaves that open.
    NoFatalFaults,
    /// The rule that was given with the question.
    Property,
    /// A rule that a diagram saves, by a name that is unique in its report.
    SavedRule(String),
    Peers(PeerCheck),
    Service(ServiceCheck),
    /// A given partner works with a service.
    Matches,
    /// Two versions agree.
    Compare,
    /// A collaboration sends what its choreography says.
    Conforms,
    /// The baseline of an admission keeps its rules by itself.
    Baseline,
    /// An adapter exists.
    Adaptable,
}

/// The checks of a choreography's peers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PeerCheck {
    Synchronous,
    Asynchronous,
    Synchronizable,
    NoDeadlock,
    NoOrphans,
}

/// The checks of a service, and of its operating guideline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServiceCheck {
    Controllable,
    WeakSoundness,
    Soundness,
    Usability,
    Acyclic,
    NoFalseNodes,
}

impl CheckId {
    pub fn is_rule(&self) -> bool {
        matches!(self, Self::Property | Self::SavedRule(_))
    }

    /// Its key in JSON, but the same for all saved rules.
    pub(crate) fn kind_name(&self) -> &'static str {
        match self {
            Self::Standard(check) => check.name(),
            Self::NoFatalFaults => "no-fatal-faults",
            Self::Property => "property",
            Self::SavedRule(_) => "rule",
            Self::Peers(check) => check.name(),
            Self::Service(check) => check.name(),
            Self::Matches => "matches",
            Self::Compare => "compare",
            Self::Conforms => "conforms",
            Self::Baseline => "baseline",
            Self::Adaptable => "adaptable",
        }
    }
}

impl fmt::Display for CheckId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SavedRule(name) => write!(out, "rule: {name}"),
            other => out.write_str(other.kind_name()),
        }
    }
}

impl Serialize for CheckId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl PeerCheck {
    /// In the order of showing.
    pub const ALL: [Self; 5] = [
        Self::Synchronous,
        Self::Asynchronous,
        Self::Synchronizable,
        Self::NoDeadlock,
        Self::NoOrphans,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Synchronous => "sync",
            Self::Asynchronous => "async",
            Self::Synchronizable => "synchronizable",
            Self::NoDeadlock => "no-deadlock",
            Self::NoOrphans => "no-orphans",
        }
    }
}

impl fmt::Display for PeerCheck {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl ServiceCheck {
    pub fn name(self) -> &'static str {
        match self {
            Self::Controllable => "controllable",
            Self::WeakSoundness => "weak-soundness",
            Self::Soundness => "soundness",
            Self::Usability => "usability",
            Self::Acyclic => "acyclic",
            Self::NoFalseNodes => "no-false-nodes",
        }
    }
}

impl fmt::Display for ServiceCheck {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// A result for each of some checks, in the order of showing. In JSON it is an object.
#[derive(Clone, Debug)]
pub struct Results<Id = CheckId, Value = Outcome>(Vec<(Id, Value)>);

impl<Id: PartialEq, Value> Results<Id, Value> {
    pub fn get(&self, check: &Id) -> Option<&Value> {
        let (_, value) = self.0.iter().find(|(id, _)| id == check)?;
        Some(value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Id, &Value)> {
        self.0.iter().map(|(id, value)| (id, value))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (&Id, &mut Value)> {
        self.0.iter_mut().map(|(check, outcome)| (&*check, outcome))
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().map(|(_, value)| value)
    }
}

impl<Id: PartialEq> Results<Id> {
    pub fn worst_verdict(&self) -> Verdict {
        worst(self.values().map(|outcome| outcome.verdict))
    }
}

impl<Id, Value> From<Vec<(Id, Value)>> for Results<Id, Value> {
    fn from(entries: Vec<(Id, Value)>) -> Self {
        Self(entries)
    }
}

impl<Id, Value> IntoIterator for Results<Id, Value> {
    type Item = (Id, Value);
    type IntoIter = std::vec::IntoIter<(Id, Value)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// By the key in JSON, as a script or a test names a check. Panics if it is not there.
impl<Id: fmt::Display, Value> Index<&str> for Results<Id, Value> {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        match self.0.iter().find(|(id, _)| id.to_string() == key) {
            Some((_, value)) => value,
            None => panic!("there is no result for `{key}`"),
        }
    }
}

impl<Id: Serialize, Value: Serialize> Serialize for Results<Id, Value> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, value)| (id, value)))
    }
}

/// Of two verdicts, the one with the greater gravity promises less.
pub(crate) fn gravity(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Holds => 0,
        Verdict::Unknown => 1,
        Verdict::Violated => 2,
    }
}

/// Violated if one is, else unknown if one is.
pub fn worst(verdicts: impl IntoIterator<Item = Verdict>) -> Verdict {
    let gravest = verdicts.into_iter().max_by_key(|&verdict| gravity(verdict));
    gravest.unwrap_or(Verdict::Holds)
}
