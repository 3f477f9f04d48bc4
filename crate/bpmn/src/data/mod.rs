//! Variables that the user declares, and the conditions that read them.

mod condition;
mod declarations;
mod evaluate;
mod overview;
mod paths;
mod resolve;
mod suggest;
mod tie;
mod values;

pub use condition::Condition;
pub use declarations::holders;
pub use declarations::{Assignment, Declarations, DeclaredCondition, DeclaredVariable, SavedRule};
pub use evaluate::Strangers;
pub use overview::{BranchSummary, ChoiceSummary, DataOverview};

use crate::{FlowId, NodeId};
use faultline_check::net::Guard;
use rustc_hash::FxHashMap;

/// Declarations resolved against a model. Variable `i` is place `i` of the net, and holds an index
/// into its values.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub variables: Vec<Variable>,
    /// What a node sets when it completes: each of these variables, to any one of the listed
    /// values.
    pub sets: FxHashMap<NodeId, Vec<(usize, Vec<u32>)>>,
    /// The conditions that could be read. Any other is a free choice.
    pub conditions: FxHashMap<FlowId, Guard>,
    pub assumptions: Vec<String>,
    /// What all this was resolved from, with the saved rules.
    pub declarations: Declarations,
}

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Variable {
    pub name: String,
    pub values: Vec<String>,
    /// A run begins with any one of these values. Never empty.
    pub first: Vec<u32>,
}

impl Data {
    pub fn variable(&self, name: &str) -> Option<usize> {
        self.variables
            .iter()
            .position(|variable| variable.name == name)
    }
}
