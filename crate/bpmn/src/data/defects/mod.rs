//! What is wrong with the conditions and variables, as far as it shows without a search.

mod choices;
mod gaps;
mod misspelt;
mod unset;
mod words;

pub(super) use choices::Inspector;
pub(super) use unset::unset_variables;
pub use words::cited;

use super::conditions::Invalidity;
use crate::{FlowId, NodeId};

/// Of two, the greater is the graver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    Note,
    Warning,
    Error,
}

/// What holds a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Flow(FlowId),
    Node(NodeId),
}

#[derive(Clone, Debug)]
pub enum Defect {
    Invalid {
        site: Site,
        invalidity: Invalidity,
    },
    /// `likely` is the name that was probably meant.
    Misspelt {
        site: Site,
        name: String,
        likely: String,
    },
    /// A word is read as a variable, where a text was probably meant.
    Unquoted {
        site: Site,
        word: String,
    },
    NeverTaken {
        flow: FlowId,
        reason: Obstruction,
    },
    /// `values` show it, as in `amount = 1000`.
    Gap {
        node: NodeId,
        values: String,
        kind: GapKind,
    },
    /// The earlier flow is first.
    Overlap {
        flows: [FlowId; 2],
        values: String,
        is_exact: bool,
    },
    Unset {
        reader: NodeId,
        variable: String,
        setter: NodeId,
    },
}

/// Why a flow is never taken.
#[derive(Clone, Debug)]
pub enum Obstruction {
    /// Its condition is the literal `false`.
    SwitchedOff,
    NeverTrue,
    /// These come before it. `by_literal` if one of them is the literal `true`.
    Shadowed {
        flows: Vec<FlowId>,
        by_literal: bool,
    },
    /// This is known whenever its condition is read, as in `tier is "gold"`.
    Excluded(String),
}

/// What the values of a gap are, from the gravest to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GapKind {
    /// A number at or between the thresholds.
    Threshold,
    /// The file assigns it, and nothing may change it on the way.
    Assigned,
    /// The file assigns it, and code may change it on the way.
    AssignedEarlier,
    /// A combination, a truth value, null where that is tested, or a number beyond the thresholds.
    Plausible,
    /// It involves declared variables, so the search tells whether a run has it.
    Declared,
    /// A value that the conditions do not list.
    Unlisted,
    /// It rests on what code answers.
    Inexact,
}

impl GapKind {
    pub fn gravity(self) -> Gravity {
        match self {
            Self::Threshold | Self::Assigned => Gravity::Error,
            Self::AssignedEarlier | Self::Plausible => Gravity::Warning,
            Self::Declared | Self::Unlisted | Self::Inexact => Gravity::Note,
        }
    }
}
