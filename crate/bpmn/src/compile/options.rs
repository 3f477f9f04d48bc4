//! The choices that, with the diagram, define a model.

use faultline_base::{Error, Result};
use faultline_check::analysis::Fairness;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// The most that `instances` and `repeats` can be, and the most instances that get places of their
/// own.
pub const MAX_COUNT: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(default)]
pub struct Options {
    pub network: Network,
    /// The most instances of a multi-instance activity, and of an activity or process at a time.
    /// Without it there may be any number.
    #[cfg_attr(feature = "js", tsify(optional))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instances: Option<u32>,
    /// How often at most a non-interrupting event without a modelled sender fires per activation.
    /// Without it the event's own definition decides.
    #[cfg_attr(feature = "js", tsify(optional))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<u32>,
    /// Counts every endless run, also one that never takes an exit that it could.
    pub unfair: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            network: Network::Bag,
            instances: None,
            repeats: None,
            unfair: false,
        }
    }
}

impl Options {
    /// The bounds for a job that needs a finite model, such as an export, where the user has set
    /// none.
    pub const FEW_INSTANCES: u32 = 2;
    pub const FEW_REPEATS: u32 = 1;

    /// These options, with a bound wherever they have none.
    pub fn bounded(self) -> Self {
        Self {
            instances: Some(self.instance_bound()),
            repeats: Some(self.repeat_bound()),
            ..self
        }
    }

    pub fn instance_bound(&self) -> u32 {
        self.instances.unwrap_or(Self::FEW_INSTANCES)
    }

    pub fn repeat_bound(&self) -> u32 {
        self.repeats.unwrap_or(Self::FEW_REPEATS)
    }

    pub(super) fn validate(&self) -> Result<()> {
        for (name, value) in [
            ("instances", self.instance_bound()),
            ("repeats", self.repeat_bound()),
        ] {
            if !(1..=MAX_COUNT).contains(&value) {
                return Err(Error::new(format!(
                    "The {name} must be from 1 to {MAX_COUNT}, not {value}."
                )));
            }
        }
        Ok(())
    }
}

/// The order in which messages can be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Network {
    Bag,
    Pair,
    Causal,
    Inbox,
    Outbox,
    Global,
    Single,
}

impl Network {
    pub const ALL: [Network; 7] = [
        Self::Bag,
        Self::Pair,
        Self::Causal,
        Self::Inbox,
        Self::Outbox,
        Self::Global,
        Self::Single,
    ];

    pub fn name(self) -> &'static str {
        [
            "bag", "pair", "causal", "inbox", "outbox", "global", "single",
        ][self as usize]
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Bag => "Messages wait until they are taken, in any order",
            Self::Pair => "Messages from one pool to another are taken in the order of sending",
            Self::Causal => "A pool takes a message only after those to it that led to its sending",
            Self::Inbox => "Each pool takes its messages in the order of sending",
            Self::Outbox => {
                "The messages of each pool are taken in the order in which it sent them"
            }
            Self::Global => "All messages are taken in the order of sending",
            Self::Single => "Nothing is sent while a message is in transit",
        }
    }
}

impl FromStr for Network {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|network| network.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                Error::new(format!(
                    "The networks are {}.",
                    Self::ALL.map(Self::name).join(", ")
                ))
            })
    }
}

impl Options {
    pub fn fairness(&self) -> Fairness {
        if self.unfair {
            Fairness::Unfair
        } else {
            Fairness::Fair
        }
    }
}
